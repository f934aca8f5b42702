"""What a wire service puts around a caption: datelines, slugs, editors' notes, image ids and sign-offs."""

import re

_DATELINE_LENGTH = 240
_DATELINE = re.compile(
    r"""(?:
        # "A12-345 (13 Feb. 1970) --- "
        (?>(?:[^\s()]++\s?){0,6})(?:\([^()]{1,30}+\)[^\s(]{0,8}+\s?)?\((?=[^()]{0,40}\d{4})[^()]{4,54}+\)
        \s?(?:[-–—:]+|(?=[A-Z]))
        # "LEEDS, ENGLAND - MAY 01: ", "OSLO (Agency) - ", "NORFOLK, Va. -- "
      | [A-Z][A-Z\d.,'’/ ()-]{2,60}?(?:,\s?[A-Z][\w.]{1,14}+(?:\s[A-Z][\w.]{1,14}+)?)?\s?(?:\(\w++\)\s?)?
        (?:--+|(?<=[\s.])-\s|[–—])(?:\s?[A-Z]{3,9}\.?\s\d{1,2}(?:,\s\d{4})?:)?
        # "Nov 1, 2025; Leeds, England, GBR; "
      | [A-Z][a-z]{2,8}\.?\ \d\d?,\ \d{4};\ [^;]{2,70}+;
        # "Soccer Football - League Cup - Leeds v York - Elland Road, Leeds - May 1, 2025 "
      | (?:[^\s-](?>(?:[^-]|(?<!\ )-){1,70})(?<=\ )-\ ){2,5}[A-Z][a-z]{2,8}\ \d\d?,\ \d{4}\.?(?=\ )
        # "OSLO, May 1, 2024 (Agency) -- "
      | [A-Z][A-Z ]{2,30}+,\ [A-Z][a-z]{2,8}\.?\ \d\d?,\ \d{4}\ \(\w++\)\ --
        # "Leeds, England -- "
      | (?:[^\s()]++\s){1,5}?-{2,3}(?=\s)
    )\s?""",
    re.VERBOSE,
)

_LOWER_WORD = re.compile(r"(?<!\S)(?!(?:of|vs|de|upon|on|the)\b)[a-z]{2,}+(?![^\s,.;])")
_BRACKETS = re.compile(r"\([^()]{1,200}+\)")
_SLUG = re.compile(
    r"(?:\*\*[^*]{1,80}+\*\*|FILE(?: PHOTO)?:|[a-z]{0,4}\d{6,}+[A-Z\d-]{0,20}+(?= [A-Z][a-z.])) ?"
)
_NOTE = re.compile(
    r""" \ ?[(\[](?i:ed(?:itor)?['’]?s?['’]?\ note|eds|note\ to\ (?:editors?|users?))\b
        [^()\[\]]{0,400}+[)\]]:?
      | \ ?\((?:[A-Z]{2,}+[\ ,.-]*+){1,12}(?:(?<=OUT)|(?<=ONLY))\)
      | \ ?\b(?:NOTE\ TO\ USER:|ORG\ XMIT:|Mandatory\ Credit:|REUTERS/|(?<=\.\ )[A-Z]{3,8}/[A-Z]{2,}\ ).*+
      | (?<=[a-z])\ \([A-Z]{2,4}[\ -]\d{1,4}\)(?=.)""",
    re.VERBOSE,
)
_SHIP = re.compile(r"\bUS(?:S|NS|CGC) [^()]{1,40}$")
_FILE_PHOTO = re.compile(r"^In this ([^,]{3,20}, (?:[^,]{3,12}, )?\d{4}),? (?:file )?photo, ")
_SIGN_OFF = re.compile(
    r"""(?<=[.!?"”])\ (?:\([^()]{1,200}+\)\.?$ | (?:Photo(?:graph)?(?:\ by\ |:|\ credit:|/)|Credit:).{1,120}$)
      | \ (?:Mandatory\ Credit:|REUTERS/).*+""",
    re.VERBOSE,
)


def dateline_end(line: str) -> int:
    """The offset where the caption begins, after any slug, frame number and dateline."""
    end = 0
    for _ in range(3):
        found = _SLUG.match(line, end) or _DATELINE.match(line, end, end + _DATELINE_LENGTH)
        # A dateline has no prose in it, and a sentence comes after it.
        if not found or line.count(" ", found.end()) < 3 or _LOWER_WORD.search(_BRACKETS.sub("", found[0])):
            break
        end = found.end()
    return end


def without_notes(line: str) -> str:
    """The line without editors' notes, wire credits, a file photo's opening and ships' hull numbers."""

    def kept(found: re.Match[str]) -> str:
        is_code = re.fullmatch(r" \([A-Z]+[ -]\d+\)", found[0])
        return (
            found[0] if is_code and not _SHIP.search(line, max(found.start() - 50, 0), found.start()) else ""
        )

    return _FILE_PHOTO.sub("", _NOTE.sub(kept, line).lstrip())


def unwrapped(caption: str) -> tuple[str, str, str]:
    """Split a caption into its dateline, its sentences and its credit, each as it is written."""
    start = dateline_end(caption)
    credit = _SIGN_OFF.search(caption, start)
    end = credit.start() if credit else len(caption)
    return caption[:start].strip(), caption[start:end], caption[end:].strip()
