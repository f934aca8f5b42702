"""A trained model's slots: as marks to fill, or as general words where no name fills them."""

import re
from collections.abc import Iterable, Mapping

from cutline.captions.templates.parse import STAND_INS
from cutline.captions.text.grammar import article, tidy
from cutline.captions.text.sentence import Edit, Mark, Sentence
from cutline.core.records import Kind
from cutline.models.neural.vocabulary import SLOT
from cutline.models.text import lexicon

_NOUNS = {"Location": "place", "Miscellaneous": "subject", "NaturalPlace": "place", "SportsTeam": "team"}
_DETERMINED = re.compile(r"(?:\b(?:an?|the|his|her|its|their)|['’]s) $", re.IGNORECASE)


def with_marks(template: str, kinds: Mapping[str, Kind]) -> Sentence:
    """The template as a sentence with a marked stand-in name in each slot, so that it can be parsed."""
    edits = []
    for slot in SLOT.finditer(template):
        name = slot[0][1:-1]
        kind = kinds.get(name, "Miscellaneous")
        edits.append(
            Edit(*slot.span(), Sentence.name(STAND_INS[kind], kind, None, None if name == kind else name))
        )
    return Sentence(template.removesuffix(".")).edit(edits)


def generalised(sentence: Sentence, empty: Iterable[Mark]) -> Sentence:
    """Put "an athlete" for an empty <Athlete> (Lu et al., section 4.3). Drop a slot that is a modifier."""
    edits = []
    for mark in empty:
        before, after = sentence.masked[: mark.start], sentence.masked[mark.end :]
        following = re.match(r"(?:['’]s)?[ -]([a-z]+|[\x01\x02])", after)
        describes = following and (
            following[1] in "\1\2"
            or (
                mark.kind != "Person"
                and before
                and following[1] not in lexicon.function_words()
                and _DETERMINED.search(before)
            )
        )
        if following and describes:
            edits.append(Edit(mark.start, mark.end + following.start(1)))
            continue
        name = mark.fine or mark.kind or ""
        noun = _NOUNS.get(name) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
        edits.append(
            Edit(mark.start, mark.end, noun if _DETERMINED.search(before) else f"{article(noun)} {noun}")
        )
    return tidy(sentence.edit(edits))


def in_general_words(template: str, kinds: Mapping[str, Kind]) -> str:
    """The template with general words in all its slots, for when there is no library to take names from."""
    sentence = with_marks(template, kinds)
    return f"{generalised(sentence, sentence.names).text}." if sentence.names else template
