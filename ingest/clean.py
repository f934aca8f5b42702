"""Reduce posted text to the caption in it: no markup, links, dateline or credit."""

import html
import re
from collections.abc import Collection
from pathlib import PurePosixPath

import nh3

from cutline.core.spelling import squash
from cutline.models import lexicon

_BREAK = re.compile(r"<br\s*/?>|</(?:p|div|li|h\d)>", re.I)
_LINK = re.compile(r"(?:\bhttps?://|\bwww\.)\S*[^\s.,;:!?)]|(?<![\w.+-])[\w.+-]{1,64}@\w[\w-]*\.[\w.]+")
_HASHTAG = re.compile(r"(?<![\w&/])#([^\W\d]\w+)")
_TRAILING_HASHTAGS = re.compile(r"(?:(?<!\S)#\w+[ ,]*){1,100}$")
# "S70-29505 (13 Feb. 1970) --- ", "LONDON, ENGLAND - MAY 01: ", "OSLO (Reuters) - ", "NORFOLK, Va. -- "
_DATELINE = re.compile(
    r"""^(?:
        (?:[^\s()]+[,.]?\s*){0,6}?(?:\([^()]{1,30}\)\S{0,8}\s*)?\([^()]{0,40}\d{4}[^()]{0,10}\)\s*(?:[-–—:]+|(?=[A-Z]))
      | [A-Z][A-Z\d.,'’/ ()-]{2,60}?(?:,\s*[A-Z][\w.]{1,14}(?:\s[A-Z][\w.]{1,14})?)?\s*(?:\(\w+\)\s*)?(?:--+|\s[-–—]\s|[–—])
        (?:\s*[A-Z]{3,9}\.?\s\d{1,2}(?:,\s\d{4})?:)?
      | (?:[^\s()]+\s){1,5}?-{2,3}(?=\s)
    )\s*""",
    re.VERBOSE,
)
_CREDIT = re.compile(
    r"""\s*(?:
        [(\[][^()\[\]]{0,80}?(?:\b(?:photo(?:graph)?s?|images?|pictures?)\s*(?:by\b|/|:|credit|courtesy)
                          |\bcredit\b|\bcourtesy\b|©|\bphoto(?=[)\]]))[^()\[\]]{0,120}[)\]]\.?
      | (?:\b(?:photo(?:graph)?|image|picture)s?\s+)?\b(?:credits?|photographer)\s*:.*
      | (?:(?<=[.!?])|^|[,;–—|-])\s*(?:[\w.]+\s){0,5}?(?:photo(?:graph)?|foto|image|picture)s?(?:\s+by\b|\s*:|\s+courtesy\b|/).*
      | (?:©|\bcopyright\b\s*(?:©|\(c\)|:|\d{4})|\ball\ rights\ reserved\b).*
      | (?<=[.!?])\s*\([^()]{1,60}/[^()]{1,60}\)$
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# What a camera or a file manager writes when nobody has written anything.
_MACHINE_MADE = re.compile(
    r"(?:[\w ]{0,30}\bdigital (?:still )?camera|sony dsc|dcim[\\/]\S+|\S+\.(?:jpe?g|png|tiff?|heic)|"
    r"(?:img|dsc[a-z]?|pxl|p)[_-]?\d[\d_-]*|default|untitled|hdr)",
    re.I,
)
_SENTENCE_END = re.compile(r"""(\w*)[.!?]+["”’)]*(?=\s+["“(]?[^\W_a-z])""")


def clean(text: str | None, names: Collection[str] = ()) -> str:
    """The caption's paragraphs, one a line. Text that only repeats one of `names` (an id, a path) is none."""
    if not text:
        return ""
    plain = html.unescape(nh3.clean(_BREAK.sub("\n", text), tags=set()))
    # Mail-style wrapping breaks lines inside a sentence.
    plain = re.sub(r"(?<=[\w,]) ?\r?\n ?(?=[a-z])", " ", plain)
    lines: list[str] = []
    for raw in plain.splitlines():
        line = _TRAILING_HASHTAGS.sub("", " ".join(_LINK.sub("", raw).split()))
        if not lines:
            line = _without_dateline(line)
        line = _HASHTAG.sub(r"\1", _CREDIT.sub("", line)).replace("()", "").strip(" -–—|:;,")
        if any(map(str.isalpha, line)) and not _MACHINE_MADE.fullmatch(line):
            lines.append(" ".join(line.split()))
    cleaned = "\n".join(lines)
    repeats = {squash(form) for name in names for form in (name, PurePosixPath(name).stem)}
    return "" if squash(cleaned) in repeats else cleaned


def _without_dateline(line: str) -> str:
    for _ in range(2):  # A frame number may come before the place.
        found = _DATELINE.match(line)
        rest = line[found.end() :] if found else ""
        # A dateline has no prose in it, and a sentence comes after it.
        if (
            not found
            or len(rest.split()) < 4
            or re.search(r"(?<!\S)[a-z]{2,} ", re.sub(r"\(.*\)", "", found[0]))
        ):
            break
        line = rest
    return line


def hashtags_in(text: str | None) -> list[str]:
    return (
        _HASHTAG.findall(_LINK.sub("", html.unescape(nh3.clean(text, tags=set()))))
        if text and "#" in text
        else []
    )


def sentences(text: str) -> list[str]:
    """Split cleaned text at line ends, and at full stops that end no abbreviation or initial."""
    found = []
    for line in text.splitlines():
        start = 0
        for end in _SENTENCE_END.finditer(line):
            word = end[1]
            short = (len(word) == 1 and word.isalpha()) or word.lower() in lexicon.ABBREVIATIONS
            if not (short and end[0] == f"{word}."):
                found.append(line[start : end.end()].strip())
                start = end.end()
        found.append(line[start:].strip())
    return found
