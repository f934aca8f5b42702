"""Splits captions into the tokens that completion predicts. A token keeps the space before it.

The parts of a date become placeholders, so that a caption lends its date's form and never its day.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime

from cutline.captions.text.date_wording import DATE, DateStyle, is_full_date, write_date
from cutline.core.dates import Taken
from cutline.ingest.text.clean import sentences
from cutline.ingest.text.placeholders import PLACEHOLDER
from cutline.models.text.lexicon import MONTHS, WEEKDAYS, role_noun

# No text has these, since each has both a bracket and letters.
FIRST, LATER, END, GAP = "<first>", "<later>", "<end>", "<gap>"
WEEKDAY, MONTH, SHORT_MONTH, DAY, ORDINAL, YEAR = "<weekday>", "<month>", "<mon>", "<day>", "<nth>", "<year>"
_IN_FIGURES = ("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y")
_CLOCK = "%H:%M:%S"
TOKEN = re.compile(r" ?(?:\w+|[^\w\s])")
SIDES = frozenset({"left", "right"})
_SENTENCES, _LENGTH = 4, 1_200
_QUOTES = str.maketrans("’‘“”", "''\"\"")
_POSITION = re.compile(
    r"(?i),? \(?(?:(?:second|third) )?(?:(?:from|at|on) )?(?:the |far )?"
    r"(?:left to right|left|right|cent(?:er|re))"
    r"(?:\)|,(?= \w)|(?=[.;,]|$))"
)


def plain(text: str) -> str:
    """The text with straight quotation marks and single spaces. A trailing space stays."""
    return re.sub(r"\s+", " ", text.translate(_QUOTES))


def folded(token: str) -> str:
    return token.strip().lower()


def caption_tokens(caption: str, taken: str | None) -> list[tuple[str, ...]]:
    """The tokens of each of a caption's first sentences. `taken` is its photo's date, year first."""
    found = [one for line in caption[:_LENGTH].splitlines() for one in sentences(line)]
    whole = found[:-1] if len(caption) > _LENGTH and found[1:] else found
    return [
        (
            LATER if at else FIRST,
            *_sentence_tokens(without_sides(plain(one).strip()), taken or "", not at),
            END,
        )
        for at, one in enumerate(whole[:_SENTENCES])
    ]


def without_sides(text: str) -> str:
    """Remove positions such as "left" and "centre", which do not carry over to another picture."""

    def joint(found: re.Match[str]) -> str:
        following = re.match(r" (\w+)", text[found.end() :])
        is_listed = following and (following[1][0].isupper() or role_noun(following[1]))
        return "," if is_listed and found[0][0] == found[0][-1] == "," else ""

    return _POSITION.sub(joint, text)


def date_tokens(taken: Taken | None) -> dict[str, str]:
    """The text of each date placeholder for a photo, as far as its date is known."""
    if not taken or taken.doubt or taken.until or taken.period or taken.is_decade:
        return {}
    moment = taken.moment
    ordinal, short, _ = write_date(Taken(moment, "day"), DateStyle(False, True, True, False, True)).split()
    parts = {YEAR: str(moment.year), MONTH: MONTHS[moment.month - 1], SHORT_MONTH: short}
    parts |= {DAY: str(moment.day), ORDINAL: ordinal, WEEKDAY: WEEKDAYS[moment.weekday()]}
    parts |= {f"<{form}>": moment.strftime(form) for form in _IN_FIGURES}
    parts |= {f"<{_CLOCK}>": moment.strftime(_CLOCK)} if taken.precision == "second" else {}
    return dict(list(parts.items())[: {"year": 1, "month": 3}.get(taken.precision)])


def typed_tokens(text: str, dates: Mapping[str, str]) -> list[str]:
    """The tokens of one typed sentence, with the photo's own date as placeholders."""
    text = " " + without_sides(text).lstrip() if text.strip() else ""
    return list(_split(_with_placeholders(text, dates)))


def _with_placeholders(text: str, dates: Mapping[str, str]) -> str:
    for placeholder, part in sorted(dates.items(), key=lambda pair: -len(pair[1])):
        text = re.sub(rf"(?<= ){re.escape(part)}(?!\w)", f"\0{placeholder}\0", text)
    return text


def _sentence_tokens(sentence: str, taken: str, is_first: bool) -> Iterator[str]:
    own = _own_date(taken)

    def placeholders(date: re.Match[str]) -> str:
        written, head = date["date"], date[0][: date.start("date") - date.start()]
        if not re.search(r"[A-Z0-9]", written):  # "Today", or "this morning".
            return date[0]
        if written.isdecimal():
            return head + f"\0{YEAR}\0" if written == taken[:4] else date[0]
        if re.fullmatch(r"\d{4}['’]?s|[A-Z][a-z]+", written) and written not in (*WEEKDAYS, *MONTHS):
            return date[0]
        if not (_is_own(written, own) or (is_first and is_full_date(written))) or not re.search(
            "[A-Z]", written
        ):
            return f"{head}\0{GAP}\0"
        return head + re.sub(r"\d+[a-z]*|[A-Z][a-z]{2,4}\.|[A-Z][a-z]+", _placeholder, written)

    in_figures = {name: part for name, part in own.items() if "%" in name}
    text = _with_placeholders(" " + PLACEHOLDER.sub(f"\0{GAP}\0", sentence.replace("\0", "")), in_figures)
    return _split(DATE.sub(placeholders, text))


def _own_date(taken: str) -> dict[str, str]:
    try:
        return date_tokens(Taken(datetime.fromisoformat(taken[:19]), "second" if "T" in taken else "day"))
    except ValueError:
        return {}


def _is_own(written: str, own: Mapping[str, str]) -> bool:
    known = {part if part.isdecimal() else part[:3] for part in own.values()}
    return bool(own) and known.issuperset(re.findall(r"[1-9]\d*|[A-Z][a-z]{2}", written))


def _placeholder(part: re.Match[str]) -> str:
    text, stop = part[0], ""
    if text[0].isdigit():
        name = ORDINAL if not text.isdecimal() else YEAR if len(text) == 4 else DAY
    elif text.rstrip(".") in (*WEEKDAYS, *MONTHS):
        name, stop = WEEKDAY if text.rstrip(".") in WEEKDAYS else MONTH, "." * text.endswith(".")
    else:
        name = SHORT_MONTH
    return f"\0{name}\0{stop}"


def _split(text: str) -> Iterator[str]:
    """Split a text into tokens. A placeholder, which stands between NULs, is one token."""
    for at, part in enumerate(text.split("\0")):
        yield from [part] if at % 2 else TOKEN.findall(part)
