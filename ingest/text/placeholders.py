"""Find the gaps in a template, and write the placeholders for missing or removed names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cutline.core.records import Post
from cutline.core.spelling import words
from cutline.models.text import lexicon

REMOVED = "[name removed]"
PLACEHOLDER = re.compile(r"\[(name removed|name|team|event|venue|city|date)\]")

Form = Literal["variable", "marker", "slot", "aside", "code", "blank"]

# What a word in brackets or braces can ask for. The shortened ones are Photo Mechanic's.
_FIELDS = {
    "name": "name names player players person persons personshown personsshown people athlete subject",
    "caption": "caption description capt",
    "action": "action",
    "number": "number",
    "position": "position",
    "team": "team club",
    "opponent": "opponent opponents",
    "event": "event competition",
    "headline": "headline head",
    "venue": "venue location sublocation stadium place loc",
    "city": "city town",
    "state": "state province stat",
    "country": "country ctry",
    "date": "date",
    "photographer": "photographer photog byline creator author",
    "credit": "credit cred",
    "copyright": "copyright",
}
_FIELD_OF = {word: field for field, listed in _FIELDS.items() for word in listed.split()}
_ONLY_IN_TEMPLATES = ("photographer", "credit", "copyright", "headline")
_FILLERS = {
    "insert",
    "enter",
    "add",
    "here",
    "first",
    "last",
    "full",
    "home",
    "away",
    "of",
    "in",
    "shown",
    "s",
}
_GAP = re.compile(
    r"""(?P<variable>\{\{?[\w ,:-]{1,40}\}\}?) | (?P<marker><<[^<>\n]{1,60}>>) | (?P<slot><[A-Za-z _]{3,40}>)
      | (?P<aside>\[[A-Za-z _]{3,40}\])
      | (?<![\w=\\])(?P<code>(?P<mark>[=\\])[\w.-]{1,20}(?:\#\d)?(?P=mark))(?![\w\\])
      | (?P<blank>\b(?:PLAYER|ATHLETE|TEAM|INSERT|FIRST)[ _]?NAME\b | (?<![\w-])(?:X{3,}|(?:TK){1,3})(?![\w-])
        | _{3,}+(?=\ [a-z]))""",
    re.VERBOSE,
)
_AS_PLACEHOLDER = {
    "team": "team",
    "opponent": "team",
    "event": "event",
    "headline": "event",
    "venue": "venue",
}
_AS_PLACEHOLDER |= dict.fromkeys(("city", "state", "country"), "city")


@dataclass(frozen=True)
class Gap:
    """An unfilled gap in a text. `field` is what it asks for, where its own words say so."""

    start: int
    end: int
    text: str
    form: Form
    field: str | None

    @property
    def code(self) -> str:
        return self.text[1:-1].partition("#")[0]


def find_gaps(text: str, in_template: bool = False) -> Iterator[Gap]:
    """Yield the gaps in a text. With `in_template`, any words in angle brackets count as one."""
    for found in _GAP.finditer(text):
        form: Form = next(
            one for one in ("variable", "marker", "slot", "aside", "code", "blank") if found[one]
        )
        parts = [word for word in words(found[0].partition(":")[0]) if word not in _FILLERS]
        fields = [_FIELD_OF[word] for word in parts if word in _FIELD_OF]
        is_named = bool(fields) and len(fields) == len(parts)
        # "[photographer]" may be an archivist's aside, and "<head>" markup.
        is_plain = is_named and (in_template or fields[0] not in _ONLY_IN_TEMPLATES)
        if form == "aside" and not (is_plain or found[0] == "[XXX]"):
            continue
        if (form == "slot" and not (is_plain or in_template)) or (found[0] == "XXX" and _is_numeral(found)):
            continue
        yield Gap(*found.span(), found[0], form, fields[0] if is_named and form != "code" else None)


def open_gap(caption: str, post: Post) -> str | None:
    """The first gap that a caption still has. Without a template, only Cutline's own "[name]" is one."""
    description = post.description or ""
    template = post.batch.template or (description if any(find_gaps(description)) else "")
    gaps = find_gaps(caption, in_template=True)
    return next(
        (
            one.text
            for one in gaps
            if PLACEHOLDER.fullmatch(one.text) or (template and (one.form == "aside" or one.text in template))
        ),
        None,
    )


def codes_in(text: str | None) -> list[str]:
    return [one.code for one in find_gaps(text or "") if one.form == "code"]


def with_placeholders(text: str) -> str:
    """The text with each gap written as `PLACEHOLDER` finds it."""
    pieces, position = [], 0
    for gap in find_gaps(text):
        is_date = gap.field == "date" or (gap.form == "variable" and not gap.field)
        pieces += [
            text[position : gap.start],
            f"[{'date' if is_date else _AS_PLACEHOLDER.get(gap.field or '', 'name')}]",
        ]
        position = gap.end
    return "".join(pieces) + text[position:]


def _is_numeral(found: re.Match[str]) -> bool:
    """Whether "XXX" is a Roman numeral, as in "Super Bowl XXX" or "the XXX Olympiad", and not a gap."""
    before = found.string[max(found.start() - 60, 0) : found.start()]
    if before.endswith("the ") and re.match(r" [A-Z][a-z]", found.string[found.end() : found.end() + 3]):
        return True
    name = re.search(r"(?:(\S+) )?([A-Z][a-z]+) $", before)
    return bool(name and lexicon.is_common(name[2]) and not lexicon.is_given_name(name[1] or ""))
