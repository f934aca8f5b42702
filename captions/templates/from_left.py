"""Says where people stand, if the picture has placed them all, and never otherwise."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from cutline.captions.gather.style import HouseStyle
from cutline.captions.templates.introductions import introduce_all
from cutline.captions.text.grammar import tidy
from cutline.captions.text.positions import LIST_MARKER, SIDE_MARKER, direction
from cutline.captions.text.sentence import Edit, Sentence
from cutline.captions.weigh.scored_names import Names, Scored

_ROWS = {2: ("front", "back"), 3: ("front", "middle", "back")}
_OWN_ROWS = re.compile(r"(?<= )\((?:front|middle|back) row, from left\)")
_ROW_WORDS = re.compile(
    r"(?i)\b(?:front|middle|back|top|bottom|first|second|third) row\b[,:]? ?|\bclockwise "
)


def listed(people: Sequence[Scored], names: Names, style: HouseStyle) -> Sentence:
    """The people as a list that opens a sentence, with their positions if the picture gives them."""
    introduce = partial(introduce_all, names=names, style=style.introduction)
    if names.rows != (tuple(one.entity.id for one in people),):
        return in_rows(people, names, introduce) or introduce(people)
    words = introduce(people)
    form, first = style.lists, next(one for one in words.marks if one.kind == "Person")
    number = re.match(r" \((?:#|No\. ?)?\w{1,7}\)| #\w+", words.text[first.end :])
    end = first.end + (number.end() if number else 0)
    if len(people) == 2 and form.pair:
        return words.edit([Edit(end, end, form.pair)])
    if form.place == "first":
        return words.edit([Edit(end, end, form.marker)])
    return form.marker + words if form.place == "before" else words.sub(",$") + form.marker


def in_rows(
    people: Sequence[Scored], names: Names, introduce: Callable[[list[Scored]], Sentence]
) -> Sentence:
    """The people listed row by row. Empty unless they are all of a picture's people, in two or three rows."""
    result = Sentence()
    if len(names.rows) not in _ROWS or [one.entity.id for one in people] != [
        one for row in names.rows for one in row
    ]:
        return result
    for at, (row, label) in enumerate(zip(names.rows, _ROWS[len(names.rows)], strict=True)):
        joint = "" if not at else ", and " if at == len(names.rows) - 1 else ", "
        words = introduce([names.scored[one] for one in row]).sub(",$")
        result += joint + words + (f" ({label} row, from left)" if row[1:] else f" ({label})")
    return result


def has_positions(template: Sentence) -> bool:
    return any(pattern.search(template.masked) for pattern in (LIST_MARKER, SIDE_MARKER))


def in_picture_order(casts: Sequence[list[Scored]], template: Sentence, names: Names) -> list[list[Scored]]:
    """Sort each list's people into the picture's order, across lists if the template gives positions."""
    places = {one: at for at, one in enumerate(names.order)}
    side = SIDE_MARKER.search(template.masked)
    backward = direction(template.masked) < 0 or bool(side and (side[1] or side[2])[0] in "rR")
    sign = -1 if backward and len(names.rows) == 1 else 1

    def ordered(people: Iterable[Scored]) -> list[Scored]:
        return sorted(people, key=lambda one: sign * places.get(one.entity.id, len(places)))

    if not (has_positions(template) and names.rows):
        return list(map(ordered, casts))
    dealt = iter(ordered(one for cast in casts for one in cast))
    return [[next(dealt) for _ in cast] for cast in casts]


def with_true_positions(sentence: Sentence, rows: Sequence[Sequence[str]]) -> Sentence:
    """The sentence without any "from left" or "left" that the picture's rows do not confirm."""
    masked = sentence.masked
    if rows[1:]:  # These are `in_rows`' own.
        masked = _OWN_ROWS.sub(lambda found: "_" * len(found[0]), masked)
    people = [one for one in sentence.marks if one.kind == "Person"]
    line = list(rows[0]) if len(rows) == 1 else []
    edits = [Edit(*found.span()) for found in _ROW_WORDS.finditer(masked)] if has_positions(sentence) else []
    for found in LIST_MARKER.finditer(masked):
        if edits or not line or [one.entity for one in people][:: direction(found[0])] != line:
            edits.append(Edit(*found.span(), _punctuation_for(found, masked)))
    for found in SIDE_MARKER.finditer(masked):
        person = next((one.entity for one in reversed(people) if one.end <= found.start()), None)
        side = (found[1] or found[2])[0].lower()
        there = line[:1] if side == "l" else line[-1:] if side == "r" else line[1:2] * (len(line) == 3)
        if [person] != there:
            edits.append(Edit(*found.span()))
    return tidy(sentence.edit(edits).sub(r"^[ ,:]+")) if edits else sentence


def _punctuation_for(marker: re.Match[str], masked: str) -> str:
    """The punctuation that replaces a removed marker: a list's comma, a colon or nothing."""
    between = masked[: marker.start()].endswith("\1") and re.match(
        r" (?!and\b)[^,]*?\x01", masked[marker.end() :]
    )
    colon = ":" in marker["before"] + marker["after"]
    return (
        ""
        if not marker.start()
        else ":"
        if colon
        else ","
        if between and marker["after"].endswith(",")
        else ""
    )
