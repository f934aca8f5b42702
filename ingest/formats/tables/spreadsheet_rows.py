"""The rows of a CSV, TSV or xlsx file, as text."""

import csv
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from cutline.core.spelling import printable
from cutline.ingest.formats.read_options import MAX_LINE, ReadOptions, whole_text
from cutline.ingest.formats.tables.columns import find_columns
from cutline.ingest.formats.zips import check_expansion

HEADER_WITHIN = 30
MAX_COLUMNS = 1_000
WORKBOOKS = (".xlsx", ".xlsm")
_KEPT_AS_TEXT = re.compile(r"""="([\w .:/-]+)"|'(\d[\d.:/-]*)""")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)"')
_SEPARATORS = "\t,;|"


class SheetRow(NamedTuple):
    place: str
    cells: list[str]
    fault: str | None = None
    end: int = 0  # The number of its last line, or of its row in a sheet.


class TextTable(NamedTuple):
    lines: list[str]
    separator: str
    rows: list[SheetRow]


def text_table(file: Path, reading: ReadOptions, score: Callable[[Sequence[str]], int]) -> TextTable:
    """The rows that are not empty, under the separator that gives the best header by `score`."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = re.findall(r"[^\r\n]*+(?:\r\n?|\n|$)", whole_text(file, reading))

    def best(separator: str) -> tuple[int, int]:
        return max(
            ((score(row.cells), len(row.cells)) for row in islice(_rows(lines, separator), HEADER_WITHIN)),
            default=(0, 0),
        )

    separator = max(_SEPARATORS, key=best)
    return TextTable(lines, separator, list(_rows(lines, separator)))


def _rows(lines: Sequence[str], separator: str) -> Iterator[SheetRow]:
    """Parse the non-empty rows. A line with a stray quote is split as typed, to spare the rows after it."""
    at = 0
    while at < len(lines):
        place, fault = f"line {at + 1}", None
        if len(lines[at]) > MAX_LINE:
            at += 1
            yield SheetRow(place, [], f"the line is longer than {MAX_LINE:,} characters", at)
            continue
        reader = csv.reader(
            (lines[one] for one in range(at, len(lines))),
            delimiter=separator,
            strict=True,
            skipinitialspace=True,
        )
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = lines[at].split(separator), 1
            if separator != "\t" and any(cell.count('"') % 2 for cell in cells):
                fault = "a quotation mark is not closed in its cell"
            cells = [cell[1:-1] if re.fullmatch(r'"[^"]*"', cell) else cell for cell in map(str.strip, cells)]
        at += used
        if any(cells := list(map(plain_cell, cells))):
            yield SheetRow(place, cells, fault, at)


def plain_cell(cell: str) -> str:
    """A cell's trimmed text, without the ="007" or '007 wrapping that keeps leading zeros."""
    cell = printable(cell).strip()
    return found[1] or found[2] if (found := _KEPT_AS_TEXT.fullmatch(cell)) else cell


def workbook_sheets(file: Path) -> Iterator[tuple[str, list[SheetRow]]]:
    """Each visible sheet's title and rows. Raises ValueError with the cause."""
    import openpyxl

    try:
        with file.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            check_expansion(zipfile.ZipFile(stream), file.stat().st_size)
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Programs misstate them.
                    rows = (
                        SheetRow(
                            f"sheet {sheet.title!r}, row {number}",
                            _texts(cells[:MAX_COLUMNS]),
                            end=number,
                        )
                        for number, cells in enumerate(sheet.iter_rows(), 1)
                    )
                    yield sheet.title, _unmerged([row for row in rows if any(row.cells)], sheet)
    except (zipfile.BadZipFile, KeyError, SyntaxError, TypeError, OSError) as error:
        raise ValueError(f"not a readable workbook ({error}); save it as .xlsx with no password") from error


def _unmerged(rows: list[SheetRow], sheet: Any) -> list[SheetRow]:
    """Copy each vertically merged cell into all its rows, which openpyxl's read-only mode does not do."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        merges = _MERGED.findall(source.read())
    numbers, filled = [row.end for row in rows], dict[int, int]()
    for letters, top, bottom in sorted(merges, key=lambda merge: int(merge[1])):
        at, first = column_index_from_string(letters.decode()) - 1, bisect_left(numbers, int(top))
        text = rows[first].cells[at : at + 1] if numbers[first : first + 1] == [int(top)] else []
        if (
            any(text) and not find_columns(text, {}) and filled.get(at, 0) < int(top)
        ):  # A heading stays in its row.
            filled[at] = int(bottom)
            for row in rows[first + 1 : bisect_right(numbers, int(bottom))]:
                row.cells.extend([""] * (at + 1 - len(row.cells)))
                row.cells[at] = text[0]
    return rows


def _texts(cells: Sequence[Any]) -> list[str]:
    width = max((at for at, cell in enumerate(cells, 1) if cell.value is not None), default=0)
    return list(map(_text, cells[:width]))


def _text(cell: Any) -> str:
    """The value as the sheet shows it, with dates in ISO's form."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    shown = re.sub(r'"[^"]*"|\[[^]]*\]', "", cell.number_format or "").lower()
    if isinstance(value, datetime):
        length = 19 if value.time() != time.min else 10 if "d" in shown else 7 if "m" in shown else 4
        return value.isoformat()[:length]
    if isinstance(value, int | float) and value == int(value):
        return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)
    if isinstance(value, float) and re.fullmatch(r"0\.0+", shown):  # "1998.10" is not the number "1998.1".
        return padded if float(padded := f"{value:.{len(shown) - 2}f}") == value else str(value)
    return plain_cell(str(value).replace("_x000D_", ""))  # Excel's way to store a carriage return.
