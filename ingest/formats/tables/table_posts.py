"""Posts from a table with a header, and corrections from Cutline's own table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path, PureWindowsPath

from cutline.core.errors import Problem
from cutline.core.spelling import squash
from cutline.ingest.formats.read_options import EditedRow, Entry, Found, ReadOptions
from cutline.ingest.formats.tables.columns import CONTENT, all_columns, find_columns
from cutline.ingest.formats.tables.fields import joined, post_from
from cutline.ingest.formats.tables.spreadsheet_rows import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    WORKBOOKS,
    SheetRow,
    text_table,
    workbook_sheets,
)

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS)
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
ADDED = ("Cutline caption", "Review level", "Review reason")  # To a table that is given back.
_BLANKS = frozenset(
    {
        "-",
        "--",
        "–",
        "—",
        "n/a",
        "#n/a",
        "#div/0!",
        "#ref!",
        "#value!",
        "#name?",
        "#num!",
        "null",
        "nan",
        "none",
    }
)
_ACCEPTING = frozenset({"accepted", "accept", "approved", "ok", "yes", "y", "x", "true", "edited"})


@dataclass(frozen=True)
class Sheet:
    """A table's header and rows. If no header is recognised, the fullest of the first rows is used."""

    title: str
    header: SheetRow
    rows: list[SheetRow]
    is_known: bool

    @property
    def added(self) -> list[int]:
        """The indices of the caption columns that Cutline has added, one for each export of the table."""
        return [
            at
            for at, cell in enumerate(self.header.cells)
            if squash(cell).rstrip("0123456789") == squash(ADDED[0])
        ]

    @property
    def is_own(self) -> bool:
        """Whether this is Cutline's own table of drafts."""
        return {"caption", "check", "key"} <= set(map(squash, self.header.cells))


def header_score(mapped: Mapping[str, str], cells: Sequence[str]) -> int:
    columns = find_columns(cells[:MAX_COLUMNS], mapped)
    return len(columns) + len(columns.keys() & mapped.keys()) if CONTENT & columns.keys() else 0


def sheets_of(file: Path, reading: ReadOptions) -> list[Sheet]:
    """A file's non-empty sheets. Raises ValueError with the cause."""
    if file.suffix.lower() in WORKBOOKS:
        return [headed(title, rows, reading) for title, rows in workbook_sheets(file) if rows]
    rows = text_table(file, reading, partial(header_score, reading.columns)).rows
    return [headed("", rows, reading)] if rows else []


def headed(title: str, rows: Sequence[SheetRow], reading: ReadOptions) -> Sheet:
    scores = [header_score(reading.columns, row.cells) for row in rows[:HEADER_WITHIN]]
    ranks = scores if any(scores) else [sum(map(bool, row.cells)) for row in rows[:HEADER_WITHIN]]
    at = ranks.index(max(ranks))
    # A long table repeats its header on each page.
    return Sheet(title, rows[at], [row for row in rows[at + 1 :] if row.cells != rows[at].cells], any(scores))


def read_table(file: Path, collection: str, reading: ReadOptions) -> Iterator[Found]:
    try:
        sheets = sheets_of(file, reading)
    except ValueError as cause:
        yield Problem(str(file), None, str(cause))
        return
    known = [sheet for sheet in sheets if sheet.is_known]
    if not known:
        cause_text = "no header names a column of captions, keywords or files; name them with --map"
        yield Problem(str(file), None, cause_text if sheets else "the table is empty")
    headings = {squash(cell) for sheet in known for cell in sheet.header.cells}
    for sheet in sheets:
        if sheet.is_known:
            elsewhere = headings - set(map(squash, sheet.header.cells))
            mapped = {field: name for field, name in reading.columns.items() if squash(name) not in elsewhere}
            titled = replace(sheet, title=sheet.title if len(known) > 1 else "")
            yield from _table(file, titled, collection, replace(reading, columns=mapped))
        elif known:
            reading.say(
                f"{file}: the sheet {sheet.title!r} has no header that Cutline knows, and is passed over."
            )


def cells_of(row: SheetRow, columns: Mapping[str, int], sheet: str, number: int) -> dict[str, str]:
    """A row's cells by field. With no id column, the id is the picture's name, or else the row's number."""
    cells = {field: cell for field, at in columns.items() for cell in _values(row, [at])}
    if "id" not in columns:
        named = PureWindowsPath(cells.get("image", "")).as_posix().rsplit(".", 1)[0]
        cells["id"] = named or f"{sheet} {number}".strip()
    return cells


def _values(row: SheetRow, places: Sequence[int]) -> list[str]:
    cells = (row.cells[at] for at in places if at < len(row.cells))
    return [unguarded(cell) for cell in cells if cell.lower() not in _BLANKS]


def _table(file: Path, sheet: Sheet, collection: str, reading: ReadOptions) -> Iterator[Found]:
    header, own = sheet.header, sheet.is_own
    headings = [squash(cell) for cell in header.cells]
    columns = (
        {name: at for at, name in enumerate(headings)} if own else find_columns(header.cells, reading.columns)
    )
    absent = [name for field, name in reading.columns.items() if name and field not in columns and not own]
    if absent or ("needsreview" in headings and not own):
        lost = "these are Cutline's drafts without their columns key and check; export them again"
        yield Problem(str(file), header.place, f"the header has no column {absent[0]!r}" if absent else lost)
        return
    fed = all_columns(header.cells, reading.columns)
    short = [at for field in fed.keys() - {"title", "description"} for at in fed[field]]
    has_bars = any("||" in cell for row in sheet.rows for cell in _values(row, short))
    if not own:
        reading = _report_assumptions(file, sheet, fed, reading)
    full, numbered, added = file.resolve(), "id" not in columns, sheet.added
    for number, row in enumerate(sheet.rows, 1):
        cells = cells_of(row, columns, sheet.title, number)
        try:
            if row.fault or (any(row.cells[len(headings) :]) and file.suffix.lower() not in WORKBOOKS):
                raise ValueError(
                    row.fault
                    or "the row has more cells than the header; quote a cell that has the separator in it"
                )
            if own:
                yield Entry(str(file), row.place, _correction(cells))
                continue
            if not numbered:
                _check_is_photo(row, cells, columns)
            for field in fed.keys() - {"id"}:
                cells[field] = joined(field, _values(row, fed[field]), has_bars)
            post = post_from(cells, collection, full, reading)
            yield Entry(str(file), row.place, post, numbered=numbered, returned=_returned(row, added))
        except ValueError as cause:
            yield Problem(str(file), row.place, str(cause))


def _check_is_photo(row: SheetRow, cells: Mapping[str, str], columns: Mapping[str, int]) -> None:
    alone = len(columns) > 2 and sum(map(bool, row.cells)) == 1
    if alone and not re.fullmatch(r"\S*\d\S*", cells.get("id", "0")):
        raise ValueError("one cell alone in its row reads as a heading or a note, not a photo")
    if squash(cells.get("id", "")) in ("total", "totals"):
        raise ValueError("the row is a total, not a photo")


def _report_assumptions(
    file: Path, sheet: Sheet, columns: Mapping[str, Sequence[int]], reading: ReadOptions
) -> ReadOptions:
    """Say what is assumed of a table, and take the order of day and month from the dates that show it."""
    rows, read = (
        sheet.rows,
        {*chain(*columns.values()), *(at + step for at in sheet.added for step in range(len(ADDED)))},
    )
    if unused := [cell for at, cell in enumerate(sheet.header.cells) if cell and at not in read]:
        reading.say(f"{file}: columns passed over: {', '.join(unused[:20])}; --map gives one a field.")
    if not columns.keys() & {"id", "image"}:
        reading.say(f"{file}: with no column of ids or files, photos are numbered by row.")
    dated = columns.get("taken", [MAX_COLUMNS])[0]
    return reading.ordered_by((row.cells[dated] for row in rows if dated < len(row.cells)), file)


def is_formula(cell: str) -> bool:
    return cell.lstrip("' ").startswith(_FORMULA)


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if is_formula(cell) else cell


def _returned(row: SheetRow, added: Sequence[int]) -> EditedRow | None:
    if not added:
        return None
    text, level, *_ = *row.cells[added[-1] :], "", ""
    return EditedRow("", unguarded(text), squash(level) in _ACCEPTING, "", None)


def _correction(cells: Mapping[str, str]) -> EditedRow:
    status = squash(cells.get("status", ""))
    if not (cells.get("key") and cells.get("check")):
        raise ValueError("the row has lost its key or its check")
    if status not in (*_ACCEPTING, "", "draft", "human", "stamped", "no", "false"):
        raise ValueError(f"the status {cells['status'][:40]!r} is neither draft nor accepted")
    return EditedRow(
        cells["key"],
        cells.get("caption", ""),
        status in _ACCEPTING,
        cells["check"],
        cells.get("alttext") or None,
    )
