"""What the readers share: the user's options, what they yield, and their limits."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from bs4 import UnicodeDammit

from cutline.core.dates import DateOrder, common_order
from cutline.core.errors import Problem
from cutline.core.progress import Say
from cutline.core.records import Post

T = TypeVar("T")

MAX_FAULTS = 1_000
MAX_LINE = 1_000_000
MAX_WHOLE = 256_000_000  # Bytes of a file that is held in memory whole.


@dataclass(frozen=True)
class ReadOptions:
    """The user's options for reading. `columns` maps a field to a heading. `say` reports assumptions."""

    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    century: int | None = None
    encoding: str | None = None
    say: Say = logging.getLogger("cutline").info
    passed_over: frozenset[Path] = frozenset()  # Files in a folder that are not to be read.
    all_statuses: bool = False  # Mastodon's private ones too, and those with no picture.

    def ordered_by(self, dates: Iterable[str], file: Path) -> "ReadOptions":
        """These options with the day and month order inferred from a file's dates, unless one is set."""
        if self.date_order or not (order := common_order(dates)):
            return self
        first = "day" if order == "dmy" else "month"
        self.say(f"{file}: dates are read with the {first} first, since some can be read in no other way.")
        return replace(self, date_order=order)


@dataclass(frozen=True)
class EditedRow:
    """A caption in a spreadsheet. `check` is its checksum when exported, and empty in a user's own table."""

    key: str
    text: str
    accepted: bool
    check: str
    alt_text: str | None


class Entry(NamedTuple):
    file: str
    place: str | None
    content: Post | EditedRow
    repeats: bool = False  # Its source lists a photo more than once, so a copy is no fault.
    numbered: bool = False  # Its id may be no more than its row's number.
    returned: EditedRow | None = None  # The caption that Cutline added to its row. It has no key.


Found = Entry | Problem


def until_too_many_problems(found: Iterable[T]) -> Iterator[T | Problem]:
    """Yield a file's results, giving up after `MAX_FAULTS` problems in a row."""
    faults = 0
    for one in found:
        yield one
        faults = faults + 1 if isinstance(one, Problem) else 0
        if isinstance(one, Problem) and faults == MAX_FAULTS:
            yield Problem(one.file, None, f"after {MAX_FAULTS:,} faults in a row, the rest is not read")
            return


def decoded(data: bytes, encoding: str | None = None) -> UnicodeDammit:
    given = [encoding] if encoding else None
    return UnicodeDammit(data, known_definite_encodings=given, user_encodings=["utf-8", "windows-1252"])


def whole_text(file: Path, reading: ReadOptions) -> str:
    """Read and decode a whole file. Raises ValueError if it is too large or is not text."""
    if file.stat().st_size > MAX_WHOLE:
        raise ValueError(f"the file is larger than {MAX_WHOLE // 1_000_000} MB; split it, or use JSON Lines")
    found = decoded(file.read_bytes(), reading.encoding)
    text = found.unicode_markup or ""
    if "\0" in text:
        raise ValueError("the file is not text; save it as UTF-8")
    if text and not (reading.encoding or (found.original_encoding or "").startswith("utf")):
        reading.say(
            f"{file} is not UTF-8 and was read as {found.original_encoding}; --encoding names another."
        )
    return text
