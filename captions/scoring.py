"""Score the names of captions against the human captions that were hidden."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline.captions.archive import Record
from cutline.core.records import Mention
from cutline.core.spelling import spaced
from cutline.ingest.shapes import without_suffix


@dataclass(frozen=True)
class Judged:
    """One photo's human post, a caption for it, and the names that a tagger finds in that caption."""

    photo: Record
    caption: str
    names: Sequence[Mention]


def names_it(text: str, name: str, is_person: bool) -> bool:
    """Whether a name's words stand in a text. For a person, the surname is enough."""
    return spaced(without_suffix(name.split())[-1] if is_person else name) in spaced(text)


def name_scores(judged: Sequence[Judged]) -> dict[str, float | None]:
    """Precision is judged on the whole human text, and recall on its first sentence."""
    said: list[tuple[bool, bool]] = []
    wanted: list[tuple[bool, bool]] = []
    for one in judged:
        for found, names, text in (
            (said, one.names, one.photo.source.text),
            (wanted, [mention for _, mention in one.photo.in_lead], one.caption),
        ):
            for name in {mention.alias: mention for mention in names}.values():
                person = name.kind == "Person"
                found.append((person, names_it(text, name.text, person)))
    precision, recall = (percent([hit for _, hit in rows]) or 0.0 for rows in (said, wanted))
    return {
        "entity_f1": 2 * precision * recall / (precision + recall or 1),
        "person_precision": percent([hit for person, hit in said if person]),
        "person_recall": percent([hit for person, hit in wanted if person]),
    }


def percent(hits: Sequence[bool]) -> float | None:
    return 100 * sum(hits) / len(hits) if hits else None
