"""Step 3: sentences with slots, from the desk, from neighbours' captions and from the picture."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from cutline.captions.archive import Record
from cutline.captions.dates import STAND_IN_DATE
from cutline.captions.grammar import Parser, extent, is_sound, root_of, subject_of, tidy
from cutline.captions.groups import Group
from cutline.captions.scrub import scrub
from cutline.captions.sentence import Edit, Mark, Sentence
from cutline.core.errors import CutlineError
from cutline.core.records import Entity, Kind
from cutline.core.spelling import squash
from cutline.ingest.placeholders import PLACEHOLDER
from cutline.models import lexicon

Origin = Literal["batch", "neighbour", "model", "scene", "plain"]

LONGEST = 600  # Characters. A longer first sentence is an essay.
_SLOT = re.compile(r"<([A-Za-z ]{1,40})>|\{([A-Za-z ]{1,40})\}")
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
    "place": ("Location", None),
    "team": ("Organization", "SportsTeam"),
    "venue": ("Location", "Facility"),
}
_PREPOSITION = re.compile(r"\b(?:with|by|for|to|after|as|from|carrying)\b")
_PREAMBLE = re.compile(
    r"^(?:(?:in )?(?:this|the) (?:\w+ ){0,3}?(?:image|photo|photograph|picture),? "
    r"(?:we can see|i can see|there (?:is|are)|shows|depicts|captures|features|is of)? ?|there (?:is|are) )",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Template:
    sentence: Sentence
    origin: Origin
    fit: float  # How well the wording is expected to suit the photo, from 0 to 1.
    post: Record | None = None
    tagged: frozenset[str] = frozenset()  # The entities in that post's own tags and fields.

    def features(self, group: Group) -> bool:
        """Whether these are the people whom the sentence shows, and not ones that it speaks of."""
        before = self.sentence.masked[: group.start]
        opens = "\1" not in before and not _PREPOSITION.search(before.rpartition(", ")[2])
        return self.post is None or (opens and len(before.split()) < 12) or self._singles_out(group)

    def _singles_out(self, group: Group) -> bool:
        people = {mark.entity for mark in self.sentence.marks if mark.kind == "Person"}
        return bool(self.tagged.intersection(group.entities)) and not (
            group.several and people <= self.tagged
        )


def from_caption(record: Record, entities: Mapping[str, Entity], parser: Parser) -> Sentence | None:
    """A neighbour's first sentence, without what is true only of its own photo."""
    lead = record.lead
    if (
        record.source.language != "en"
        or len(lead) > LONGEST
        or sum(map(str.isupper, lead)) > sum(map(str.islower, lead))
    ):
        return None
    marks = tuple(
        Mark(mention.start, mention.end, entities[one].kind, one, entities[one].fine, mention.role)
        for one, mention in record.in_lead
    )
    gaps = (Edit(*gap.span(), _slot(gap[2], gap[1] or "")) for gap in _GAP.finditer(lead))
    return scrub(Sentence(lead, marks).edit(gaps), record.post.taken, parser)


def _slot(placeholder: str, preposition: str) -> Sentence:
    if placeholder == "date":
        return Sentence.name(preposition + STAND_IN_DATE, None, None)
    kind, fine = _SLOT_TYPES.get(placeholder, ("Person", None))
    return preposition + Sentence.name(STAND_INS[kind], kind, None, fine)


def from_batch(text: str) -> Sentence:
    """The desk's own wording, with slots such as <Person>, <Event>, <Venue>, <City> and <Date>."""
    if len(text) > LONGEST:
        raise CutlineError(f"A template may have at most {LONGEST} characters.")
    text = " ".join(text.split())
    edits = []
    for slot in _SLOT.finditer(text):
        key = squash(slot[0])
        if key == "date":
            lead = re.search(r"\b(?:on|in) $", text[: slot.start()])
            start = lead.start() if lead else slot.start()
            edits.append(
                Edit(start, slot.end(), Sentence.name(text[start : slot.start()] + STAND_IN_DATE, None, None))
            )
        elif key in _SLOT_TYPES:
            kind, fine = _SLOT_TYPES[key]
            edits.append(Edit(*slot.span(), Sentence.name(STAND_INS[kind], kind, None, fine)))
        else:
            raise CutlineError(
                f"The template has an unknown slot {slot[0]}; use <Person>, <People>, <Team>, "
                "<Organization>, <Event>, <Venue>, <City>, <Location> or <Date>."
            )
    return Sentence(text).edit(edits)


def from_scene(description: str, parser: Parser) -> Sentence | None:
    """A vision model's sentence with its people as a slot. Whatever it names or quotes is taken out."""
    text = _PREAMBLE.sub("", re.split(r"(?<=[.!?])\s", " ".join(description.split()))[0])
    if not text.endswith("."):  # The model ran on.
        text = text.rpartition(",")[0]
    text = text.rstrip(".")
    if not text:
        return None
    text = text[0].upper() + text[1:]
    opening = r"^(?!\w+ [a-z])" if lexicon.is_common(re.split(r"\W", text)[0]) else "^"
    named = re.finditer(
        rf"""(?:(?<=\s)|{opening})(?:["“'][^"”]*["”']?|[A-Z\d][\w.-]*(?: [A-Z\d][\w.-]*)*)""", text
    )
    marks = tuple(Mark(*found.span(), "Miscellaneous", None, "Unread") for found in named)
    sentence = Sentence(text, marks).sub(
        r",? (?:that|which) (?:says|reads)\b.*|,? (?:named|called|labell?ed) \x02+"
    )
    if any(token.lemma.lower() in lexicon.SENSITIVE for token in parser(sentence.text).tokens):
        return None
    sentence = with_subject_slot(sentence, parser)
    return tidy(sentence) if is_sound(sentence) else None


def with_subject_slot(sentence: Sentence, parser: Parser) -> Sentence:
    """A subject such as "a man" or "a group of people" as a slot that holds its own words."""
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
