"""Posts from a table with a header, and corrections from Cutline's own table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PureWindowsPath

from cutline.core.errors import Problem
from cutline.core.spelling import squash
from cutline.ingest.formats.read_options import Correction, Entry, Found, ReadOptions
from cutline.ingest.formats.tables.columns import find_columns
from cutline.ingest.formats.tables.fields import post_from
from cutline.ingest.formats.tables.spreadsheet_rows import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Row,
    text_rows,
    workbook_sheets,
)

WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS)
FORMULA = ("=", "+", "-", "@", "\t", "\r")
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
_CONTENT = frozenset({"title", "description", "tags", "people", "image"})


def read_table(file: Path, collection: str, reading: ReadOptions) -> Iterator[Found]:
    def score(cells: Sequence[str]) -> int:
        columns = find_columns(cells[:MAX_COLUMNS], reading.columns)
        return len(columns) + len(columns.keys() & reading.columns.keys()) if _CONTENT & columns.keys() else 0

    try:
        workbook = file.suffix.lower() in WORKBOOKS
        sheets = list(workbook_sheets(file)) if workbook else [("", text_rows(file, reading, score))]
    except ValueError as cause:
        yield Problem(str(file), None, str(cause))
        return
    headed = {title: rows for title, rows in sheets if any(score(row.cells) for row in rows[:HEADER_WITHIN])}
    if not headed:
        cause_text = "no header names a column of captions, keywords or files; name them with --map"
        yield Problem(
            str(file), None, cause_text if any(rows for _, rows in sheets) else "the table is empty"
        )
    for title, rows in sheets:
        if title in headed:
            at = max(range(min(len(rows), HEADER_WITHIN)), key=lambda at: score(rows[at].cells))
            yield from _table(
                file, rows[at], rows[at + 1 :], collection, reading, title if len(headed) > 1 else ""
            )
        elif headed and rows:
            reading.say(f"{file}: the sheet {title!r} has no header that Cutline knows, and is passed over.")


def _table(
    file: Path, header: Row, rows: Sequence[Row], collection: str, reading: ReadOptions, sheet: str
) -> Iterator[Found]:
    headings = [squash(cell) for cell in header.cells]
    own = {"caption", "check", "key"} <= set(headings)
    columns = (
        {name: at for at, name in enumerate(headings)} if own else find_columns(header.cells, reading.columns)
    )
    absent = [name for field, name in reading.columns.items() if name and field not in columns and not own]
    if absent or ("needsreview" in headings and not own):
        lost = "these are Cutline's drafts without their columns key and check; export them again"
        yield Problem(str(file), header.place, f"the header has no column {absent[0]!r}" if absent else lost)
        return
    # A long table repeats its header on each page.
    rows = [row for row in rows if row.cells != header.cells]
    if not own:
        reading = _told(file, header, rows, columns, reading)
    full = file.resolve()
    for number, row in enumerate(rows, 1):
        cells = {field: row.cells[at] for field, at in columns.items() if at < len(row.cells)}
        cells = {field: _unguarded(cell) for field, cell in cells.items() if cell.lower() not in _BLANKS}
        try:
            if row.fault or (any(row.cells[len(headings) :]) and file.suffix.lower() not in WORKBOOKS):
                raise ValueError(
                    row.fault
                    or "the row has more cells than the header; quote a cell that has the separator in it"
                )
            if own:
                yield Entry(str(file), row.place, _correction(cells))
                continue
            if "id" not in columns:
                named = PureWindowsPath(cells.get("image", "")).as_posix().rsplit(".", 1)[0]
                cells["id"] = named or f"{sheet} {number}".strip()
            elif (
                len(columns) > 2
                and sum(map(bool, row.cells)) == 1
                and not re.fullmatch(r"\S*\d\S*", cells.get("id", "0"))
            ):
                raise ValueError("one cell alone in its row reads as a heading or a note, not a photo")
            elif squash(cells.get("id", "")) in ("total", "totals"):
                raise ValueError("the row is a total, not a photo")
            yield Entry(str(file), row.place, post_from(cells, collection, full, reading))
        except ValueError as cause:
            yield Problem(str(file), row.place, str(cause))


def _told(
    file: Path, header: Row, rows: Sequence[Row], columns: Mapping[str, int], reading: ReadOptions
) -> ReadOptions:
    """Say what is assumed of a table, and take the order of day and month from the dates that show it."""
    if unused := [cell for at, cell in enumerate(header.cells) if cell and at not in columns.values()]:
        reading.say(f"{file}: columns passed over: {', '.join(unused[:20])}; --map gives one a field.")
    if not columns.keys() & {"id", "image"}:
        reading.say(
            f"{file}: with no column of ids or files, photos are numbered by row; keep the rows' order."
        )
    dated = columns.get("taken", MAX_COLUMNS)
    return reading.ordered_by((row.cells[dated] for row in rows if dated < len(row.cells)), file)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip("'").startswith(FORMULA) else cell


def _correction(cells: Mapping[str, str]) -> Correction:
    status = squash(cells.get("status", ""))
    if not (cells.get("key") and cells.get("check")):
        raise ValueError("the row has lost its key or its check")
    if status not in (*_ACCEPTING, "", "draft", "human", "stamped", "no", "false"):
        raise ValueError(f"the status {cells['status'][:40]!r} is neither draft nor accepted")
    return Correction(
        cells["key"],
        cells.get("caption", ""),
        status in _ACCEPTING,
        cells["check"],
        cells.get("alttext") or None,
    )
