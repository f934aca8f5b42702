"""Score the names and the words of captions against the human captions that were hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from cutline.captions.graph_reader import LinkedPost
from cutline.core.records import Mention
from cutline.core.spelling import spaced, words
from cutline.ingest.text.name_types import without_suffix
from cutline.models.text import lexicon


@dataclass(frozen=True)
class ScoredCaption:
    """One photo's human post, a caption for it, and the names that a tagger finds in that caption."""

    photo: LinkedPost
    caption: str
    names: Sequence[Mention]


def names_it(text: str, name: str, is_person: bool) -> bool:
    """Whether a text contains a name. For a person, the surname is enough."""
    return spaced(without_suffix(name.split())[-1] if is_person else name) in spaced(text)


def name_scores(judged: Sequence[ScoredCaption]) -> dict[str, float | None]:
    """Entity F1, with people's precision (on the whole human text) and recall (on its first sentence)."""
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


def wording_scores(judged: Sequence[ScoredCaption]) -> dict[str, float | None]:
    """The percentage of supported captions, and `said`: the recall of the hidden lead's content words."""
    said = [_content_stems(one.photo.lead) for one in judged]
    shares = [
        len(wanted & _content_stems(one.caption)) / len(wanted)
        for one, wanted in zip(judged, said, strict=True)
        if wanted
    ]
    return {
        "supported": percent([is_supported(one.caption, one.photo) for one in judged if one.caption]),
        "said": 100 * fmean(shares) if shares else None,
    }


def is_supported(caption: str, photo: LinkedPost) -> bool:
    """Whether at most one of its words is in neither the photo's hidden text nor its keywords."""
    return len(_content_stems(caption) - photo.text_stems - photo.tag_stems) <= 1


def _content_stems(text: str) -> set[str]:
    plain = lexicon.function_words() | lexicon.CALENDAR_WORDS | lexicon.PICTURES
    return {
        lexicon.stem(word) for word in words(text) if word.isalpha() and word not in plain and len(word) > 2
    }


def percent(hits: Sequence[bool]) -> float | None:
    return 100 * sum(hits) / len(hits) if hits else None
