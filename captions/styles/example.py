"""Makes a style from one of the desk's captions."""

import re

from cutline.captions.gather.style import Introduction
from cutline.captions.styles.caption_parts import Parts, dateline_place, parts_of, photographer_in
from cutline.captions.styles.style import CaptionStyle
from cutline.captions.text.date_wording import DATE, is_full_date
from cutline.captions.text.us_states import usual_spelling
from cutline.core.errors import CutlineError
from cutline.models.text.lexicon import MONTHS, WEEKDAYS

_LONGEST = 2_000
_NAME = r"[A-Z][\w'’-]+"
_MONTH = rf"(?:{'|'.join(one[:3] for one in MONTHS)})[a-z]*\.?(?= \d)"
_DATE_PART = re.compile(rf"(?i)\b(?:{'|'.join(WEEKDAYS)}|{_MONTH}|\d{{4}}|\d\d?(?:st|nd|rd|th)?)(?!\w)")
_PLAYER = re.compile(
    rf"(?P<before>(?:#|No\. ?)\d+ )?{_NAME} {_NAME}(?(before)|(?P<after> \((?:#|No\. ?)?\d+\)| #\d+))"
    r"(?P<of>,? of (?:the )?(?=[A-Z]))?"
)


def style_like(name: str, example: str) -> CaptionStyle:
    """Make a style from an example caption, whose place, date, photographer and sentence become gaps."""
    if not 0 < len(example) <= _LONGEST:
        raise CutlineError(f"Give one whole caption as the example, of up to {_LONGEST:,} characters.")
    town = re.search(rf" in ({_NAME}(?: {_NAME})*)$", parts_of(example).lead)  # One that no map has.
    parts = parts_of(example, town[1] if town else None)
    if not (parts.date or parts.dateline or parts.credit):
        raise CutlineError(
            "The example has no date, dateline or credit, so there is no style to learn from it."
        )
    ending = []
    if parts.city and parts.ends:
        place = f" in {parts.city}"
        fuller = [
            *[f" in <Place>, <US state>, {parts.country}"] * bool(parts.state and parts.country),
            *[" in <Place>, <State>"] * bool(parts.state and not parts.country),
            *[" in <Place>, <Country>"] * bool(parts.country),
        ]
        ending.append((parts.first.rindex(place), (*fuller, " in <Place>")))
    elif not parts.dateline:
        ending.append((0, (" in <Place>, <State>", " in <Place>")))
    if date := next((one for one in DATE.finditer(parts.first) if is_full_date(one[0])), None):
        joint = ", " if parts.first[: date.start()].endswith(", ") else " "
        ending.append((date.start(), (joint + _with_date_gaps(date[0]), ", <Date>")))
    credit = parts.credit.replace(photographer_in(parts.credit) or "\0", "{photographer}")
    caption: tuple[str | tuple[str, ...], ...] = (
        *_dateline(parts),
        "<Caption>",
        *(part for _, part in sorted(ending)),
        ".",
        " <Background>",
        *[f" {credit}"] * bool(credit),
    )
    states = usual_spelling([parts.first]) or "full"
    return CaptionStyle(name, caption, states, _introduction(parts.lead))


def _with_date_gaps(text: str) -> str:
    """Replace the parts of a date with variables, guessing the form where the example fits two."""

    def gap(found: re.Match[str]) -> str:
        word = found[0]
        if word[0].isdigit():
            return (
                "{year4}" if len(word) == 4 and word.isdecimal() else "{day0}" if word[0] == "0" else "{day}"
            )
        full = word.title() in MONTHS and not (word.title() in MONTHS[2:7] and "day, " in text)
        month = (
            "monthname"
            if full
            else "monthnameap"
            if word.endswith(".") or word.title() in MONTHS
            else "monthname3"
        )
        return f"{{{'dow' if word.title() in WEEKDAYS else month}{':UC' * word.isupper()}}}"

    return _DATE_PART.sub(gap, text)


def _dateline(parts: Parts) -> list[tuple[str, ...]]:
    """The style's part for the dateline: alternatives with a state, a country or the town alone."""
    line = parts.dateline
    if not (place := dateline_place(line)):
        return [(f"{_with_date_gaps(line)} ",)] * bool(line)
    before, after = _with_date_gaps(line[: place.start()]), _with_date_gaps(line[place.end() :])
    town = f"{{city{':UC' * place[1].isupper()}}}"
    case = ":UC" * bool(place[2] and place[2].isupper())
    regions = [f", {{{one}{case}}}" for one in ("state", "country") if place[2]]
    return [tuple(f"{before}{town}{one}{after} " for one in (*regions, ""))]


def _introduction(lead: str) -> Introduction | None:
    """How the example introduces a player, or None unless it has a player with a number."""
    if not (found := _PLAYER.search(lead)):
        return None
    opening = lead[: found.start()]
    has_role = bool(re.search(r"\b[a-z]+ $", opening))
    team = re.search(r"\b[A-Z]\w*(['’]s?)? (?:[a-z]+ ){0,2}$", opening)
    return Introduction(
        "" if not team else f"{{}}{team[1][0]}s " if team[1] else "{} ",
        "{} " * has_role,
        re.sub(r"\d+", "{}", found["before"] or ""),
        re.sub(r"\d+", "{}", found["after"] or ""),
        f"{found['of']}{{}}" if found["of"] else "",
    )
