"""Score the names of drafts against hidden captions.

The names on both sides are model-labelled, by a tagger that Cutline does not use. A draft's name is right if
the hidden text has it anywhere. A name of the hidden first sentence is found if the draft has it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from cutline.core.spelling import spaced, squash
from cutline.ingest.text.name_types import without_suffix

TAGGER = "dslim/bert-base-NER"
_READ_LENGTH = 800

Name = tuple[str, bool]  # Its words, and whether it is a person.


@cache
def _tagger() -> Any:
    from transformers import pipeline

    return pipeline("ner", model=TAGGER, aggregation_strategy="first")


@cache
def names_in(text: str) -> list[Name]:
    spans = _tagger()(text[:_READ_LENGTH]) if text.strip() else []
    found = ((text[one["start"] : one["end"]], one["entity_group"] == "PER") for one in spans)
    return list({squash(name[0]): name for name in found if len(squash(name[0])) > 2}.values())


def has_name(text: str, name: Name) -> bool:
    """A surname is enough for a person."""
    words, is_person = name
    return spaced(without_suffix(spaced(words).split())[-1] if is_person else words) in spaced(text)


def name_scores(references: Sequence[Mapping[str, Any]], captions: Mapping[str, str]) -> dict[str, float]:
    """Percentages. `pictured_precision` holds a draft's people against the hidden first sentence alone."""
    printed, wanted, pictured = [], [], []
    for reference in references:
        draft = captions.get(reference["id"], "")
        for name in names_in(draft):
            printed.append((name[1], has_name(reference["text"], name)))
            pictured += [(True, has_name(reference["caption"], name))] * name[1]
        wanted += [(name[1], has_name(draft, name)) for name in names_in(reference["caption"])]

    def percent(rows: Sequence[tuple[bool, bool]], people: bool = False) -> float:
        hits = [hit for is_person, hit in rows if is_person or not people]
        return round(100 * sum(hits) / (len(hits) or 1), 1)

    precision, recall = percent(printed), percent(wanted)
    return {
        "person_precision": percent(printed, people=True),
        "pictured_precision": percent(pictured),
        "person_recall": percent(wanted, people=True),
        "name_f1": round(2 * precision * recall / (precision + recall or 1), 1),
    }
