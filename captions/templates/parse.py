"""Makes sentences with slots from captions and from a model's output, and checks a template's slots."""

import re
from collections.abc import Callable, Iterable, Mapping

from cutline.captions.gather.phrases import LONGEST, marked_lead
from cutline.captions.graph_reader import LinkedPost
from cutline.captions.text.date_wording import STAND_IN_DATE, matches_date
from cutline.captions.text.grammar import Parser, cut, extent, root_of, subject_of, tidy
from cutline.captions.text.prepare import prepared
from cutline.captions.text.sentence import Edit, Sentence
from cutline.core.errors import CutlineError
from cutline.core.records import Entity, Kind
from cutline.core.spelling import squash
from cutline.ingest.text.placeholders import PLACEHOLDER, find_gaps
from cutline.models.text import lexicon

_GAP = re.compile(rf"(\b(?:on|in) )?{PLACEHOLDER.pattern}")
# Each slot holds a name while the sentence is parsed.
STAND_INS: dict[Kind, str] = {
    "Person": "John",
    "Location": "London",
    "Organization": "Acme",
    "Miscellaneous": "Omega",
}
_SLOT_TYPES: dict[str, tuple[Kind, str | None]] = {
    **{role: ("Person", role.capitalize()) for role in lexicon.ROLES},
    **{fine.lower(): (kind, fine) for fine, kind in lexicon.KIND_OF_FINE.items()},
    **{kind.lower(): (kind, None) for kind in STAND_INS},
    **dict.fromkeys(("people", "persons"), ("Person", "People")),
    "organisation": ("Organization", None),
    "town": ("Location", "City"),
    "place": ("Location", None),
    "team": ("Organization", "SportsTeam"),
    "venue": ("Location", "Facility"),
}


def from_caption(photo: LinkedPost, entities: Mapping[str, Entity]) -> Sentence | None:
    """A caption's first sentence as a template, without positions, clock times or others' dates."""
    lead = photo.lead
    if photo.source.language != "en" or len(lead) > LONGEST:
        return None
    gaps = (Edit(*gap.span(), _slot(gap[2], gap[1] or "")) for gap in _GAP.finditer(lead))
    sentence = prepared(marked_lead(photo, entities).edit(gaps))
    dates = [mark for mark in sentence.marks if mark.kind is None]
    own = [
        one
        for one in dates
        if STAND_IN_DATE in sentence.spelling(one) or matches_date(sentence.spelling(one), photo.post.taken)
    ]
    return tidy(sentence.edit(cut(sentence, one.start, one.end) for one in dates if one not in own[:1]))


def _slot(placeholder: str, preposition: str) -> Sentence:
    if placeholder == "date":
        return Sentence.name(preposition + STAND_IN_DATE, None, None)
    kind, fine = _SLOT_TYPES.get(placeholder, ("Person", None))
    return preposition + Sentence.name(STAND_INS[kind], kind, None, fine)


def check_template(text: str, types: Callable[[], Iterable[str]]) -> None:
    """Raise if a slot is unknown. `types` gives the library's own types, and is called only if needed."""
    slots = (one for one in find_gaps(text, in_template=True) if one.form == "slot" and not one.field)
    unusual = [one.text for one in slots if squash(one.text) not in _SLOT_TYPES]
    known = set(map(squash, types())) if unusual else set()
    if unknown := next((one for one in unusual if squash(one) not in known), None):
        raise CutlineError(
            f"The template has an unknown slot {unknown}; use <Person>, <People>, <Action>, <Number>, "
            "<Position>, <Team>, <Opponent>, <Event>, <Venue>, <City>, <State>, <Date> or any type that the "
            "library has."
        )


def slot_types(types: Mapping[str, Kind]) -> dict[str, tuple[Kind, str | None]]:
    """The kind and the type that each slot asks for, by its key. `types` are the library's own."""
    return {**{squash(fine): (kind, fine) for fine, kind in types.items()}, **_SLOT_TYPES}


def with_subject_slot(sentence: Sentence, parser: Parser) -> Sentence:
    """Turn a subject such as "a man" or "a group of people" into a slot that keeps its words."""
    parse = parser(sentence.text)
    root = root_of(parse)
    index = root if (subject := subject_of(parse, root)) is None else subject
    token = parse.tokens[index]
    human = token.lemma.lower() in lexicon.PEOPLE or lexicon.role_noun(token.text)
    if not human or any(parse.tokens[child].dep == "conj" for child in parse.children(index)):
        return sentence
    collective = re.match(r" of (?:\w+ )?(?:people|men|women|\w+s)\b", sentence.text[token.end :])
    start, end = extent(parse, index)[0], token.end + (collective.end() if collective else 0)
    several = collective or token.tag == "NNS" or token.lemma in ("couple", "crew", "crowd", "group", "team")
    if "\2" in sentence.masked[start:end]:
        return sentence
    slot = Sentence.name(sentence.text[start:end], "Person", None, "People" if several else None)
    return sentence.edit([Edit(start, end, slot)])
