"""Read the meanings of keywords from a table that a person has edited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.spelling import squash
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.formats.tables.spreadsheet_rows import (
    HEADER_WITHIN,
    WORKBOOKS,
    text_table,
    workbook_sheets,
)
from cutline.ingest.formats.tables.table_posts import unguarded

COLUMNS = ("keyword", "photos", "meaning", "listed as")
_HEADINGS = {"keyword": 0, "keywords": 0, "tag": 0, "meaning": 1, "type": 1, "listedas": 2}


@dataclass(frozen=True)
class KeywordRow:
    place: str
    keyword: str
    meaning: str
    listed: str  # The meaning that the row had when Cutline wrote it.


def keyword_rows(file: Path, reading: ReadOptions) -> Iterator[KeywordRow | Problem]:
    try:
        workbook = file.suffix.lower() in WORKBOOKS
        sheets = (
            [rows for _, rows in workbook_sheets(file)]
            if workbook
            else [text_table(file, reading, _score).rows]
        )
    except ValueError as error:
        raise CutlineError(f"{file}: {error}.") from None
    headers = [
        (rows, at) for rows in sheets for at, row in enumerate(rows[:HEADER_WITHIN]) if _score(row.cells)
    ]
    if not headers:
        raise CutlineError(f"{file}: no header has the two columns keyword and meaning.")
    rows, at = headers[0]
    columns, width = _columns(rows[at].cells), len(rows[at].cells)
    for row in rows[at + 1 :]:
        if row.fault or any(row.cells[width:]):
            cause = (
                row.fault or "the row has more cells than the header; quote a keyword that has a comma in it"
            )
            yield Problem(str(file), row.place, cause)
        elif not _score(row.cells):
            cells = dict(enumerate(row.cells))
            keyword, meaning, listed = (cells.get(columns.get(one, -1), "") for one in range(3))
            yield KeywordRow(row.place, unguarded(keyword), meaning, listed)


def _columns(cells: Sequence[str]) -> dict[int, int]:
    named = [(_HEADINGS[key], at) for at, key in enumerate(map(squash, cells)) if key in _HEADINGS]
    return dict(reversed(named))


def _score(cells: Sequence[str]) -> int:
    columns = _columns(cells)
    return len(columns) if {0, 1} <= columns.keys() else 0
