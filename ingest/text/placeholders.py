"""What stands in a text where a name is still to come, or has been taken out."""

import re

from cutline.core.spelling import words

REMOVED = "[name removed]"
PLACEHOLDER = re.compile(r"\[(name removed|name|team|event|venue|city|date)\]")

_SLOTS = {
    "team": "team club opponent opponents",
    "event": "event competition headline",
    "venue": "venue location sublocation stadium place",
    "city": "city town state country",
    "date": "date datesort day day0 dow iptcdow iptcday iptcdate iptcmonthname iptcyear4 "
    "month monthname year year4",
    "name": "name names player players person persons personshown people athlete subject caption description",
}
_SLOT_OF = {word: slot for slot, listed in _SLOTS.items() for word in listed.split()}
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
_UNFILLED = re.compile(
    r"""\{\{?[\w :-]{1,40}\}\}? | \[[A-Za-z _]{3,40}\] | <[A-Za-z _]{3,40}> | (?<!\S)\\\w{1,20}(?:\#\d)?\\
      | \b(?:PLAYER|ATHLETE|TEAM|INSERT|FIRST)[ _]?NAME\b | (?<![\w-])(?:X{4,}|(?:TK){1,3})(?![\w-])
      # As a numeral, XXX follows the name that it numbers.
      | (?:^|(?<=[^\w\s]\ )|(?<=\band\ )|(?<=\bby\ )|(?<=\bwith\ ))XXX(?![\w-])(?!\ [A-Z][a-z])
      | _{3,}+(?=\ [a-z])""",
    re.VERBOSE,
)


def with_placeholders(text: str) -> str:
    """The text with each unfilled variable, code or blank written as `PLACEHOLDER` finds it."""
    return _UNFILLED.sub(_written, text)


def _written(found: re.Match[str]) -> str:
    parts = [word for word in words(found[0]) if word not in _FILLERS]
    slots = [_SLOT_OF[word] for word in parts if word in _SLOT_OF]
    if found[0][0] in "[<" and not (slots and len(slots) == len(parts)):
        return found[0]  # An archivist's aside, or markup.
    return f"[{slots[0] if slots else 'name'}]"
