"""Rosters: a table with a header, or Photo Mechanic's code replacements, which have none."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from pathlib import Path

from cutline.core.errors import CutlineError, Problem, plain_os_errors
from cutline.core.records import Member
from cutline.core.spelling import squash
from cutline.ingest.formats.read_options import ReadOptions, whole_text
from cutline.ingest.formats.tables.spreadsheet_rows import WORKBOOKS, plain_cell, workbook_sheets
from cutline.ingest.knowledge.code_replacements import Layout, infer_layout, names_a_person
from cutline.ingest.knowledge.roster_rows import member

MAX_BYTES = 5_000_000
_USUAL = ReadOptions()
_SEPARATORS = "\t,;|"
_HEADER_WITHIN = 30
_BLANKS = frozenset({"-", "--", "–", "—", "?", "n/a", "#n/a", "null", "nan", "none", "tba", "tbc", "tbd"})
# Each field's headings, squashed. Where a table has several, the earlier group is the surer.
_HEADINGS = {
    "name": (
        "fullname playername athletename studentname displayname",
        "name names",
        "player players athlete student pupil member person",
    ),
    "first": ("first firstname firstnames given givenname givennames forename forenames",),
    "last": ("last lastname surname family familyname",),
    "number": (
        "shirt shirtno shirtnumber jersey jerseyno jerseynumber squadno squadnumber "
        "uniform uniformno uniformnumber bib bibno bibnumber",
        "number playernumber playerno",
        "no nr num #",
    ),
    "code": ("code shortcode",),
    "role": ("position pos", "role", "title jobtitle"),
    "team": ("team teamname", "club clubname", "squad organisation organization"),
}
_FIELDS = {
    heading: (field, rank)
    for field, groups in _HEADINGS.items()
    for rank, group in enumerate(groups)
    for heading in group.split()
}

Rows = list[tuple[int, list[str]]]  # Each row that is not empty, with its line.


def read_roster(file: Path, reading: ReadOptions = _USUAL) -> tuple[tuple[Member, ...], list[Problem]]:
    """The members in the file's order, and the rows that were left out."""
    text = _text(file, reading)
    try:
        table = _table(text)
        layout, rows = table or _code_replacements(text)
    except (ValueError, csv.Error) as cause:
        raise CutlineError(f"{file}: {cause}.") from None
    members: list[Member] = []
    problems = []
    for line, cells in rows:
        try:
            if any(cells[layout.width :]):
                raise ValueError(
                    "the row has more cells than the header; quote a name that has a comma in it"
                )
            found = member({field: cells[at] for field, at in layout.columns.items() if at < len(cells)})
            if not table and not names_a_person(found):
                raise ValueError(f"{found.name!r} has no number or role and does not read as a person's name")
            alone = table and len(layout.columns) > 1 and found == Member(found.name)
            if alone and not (" " in found.name and names_a_person(found)):
                raise ValueError(f"{found.name!r} alone in its row reads as a heading, not a member")
            members.append(found)
        except ValueError as cause:
            problems.append(Problem(str(file), f"line {line}", str(cause)))
    if not members:
        raise CutlineError(
            f"{problems[0]}." if problems else f"{file}: the roster has a header but no members."
        )
    return tuple(dict.fromkeys(members)), problems


def count_headings(cells: Iterable[str]) -> int:
    """How many of a roster's fields a row names, or 0 if a person's name is not among them."""
    fields = {known[0] for known in map(_heading, cells) if known}
    return len(fields) if fields & {"name", "first", "last"} else 0


def _heading(cell: str) -> tuple[str, int] | None:
    return _FIELDS.get(squash(cell) or cell.strip())


def _text(file: Path, reading: ReadOptions) -> str:
    with plain_os_errors():
        if file.stat().st_size > MAX_BYTES:
            raise CutlineError(f"{file}: a roster may have at most {MAX_BYTES // 1_000_000} MB; split it.")
        try:
            return _sheet(file) if file.suffix.lower() in WORKBOOKS else _lines(file, reading)
        except ValueError as cause:
            raise CutlineError(f"{file}: {cause}.") from None


def _lines(file: Path, reading: ReadOptions) -> str:
    return re.sub(r"\r\n?", "\n", whole_text(file, reading))


def _sheet(file: Path) -> str:
    """The only sheet that has a list of people, with each row on the line of its number."""
    sheets = [rows for _, rows in workbook_sheets(file) if rows]
    listing = [rows for rows in sheets if any(count_headings(row.cells) for row in rows[:_HEADER_WITHIN])]
    if len(listing) > 1:
        raise ValueError("several sheets have a list of people; put them on one, with a column Team")
    cells = {row.end: row.cells for rows in (listing or sheets)[:1] for row in rows}
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(
        [" ".join(cell.split()) for cell in cells.get(line, ())]
        for line in range(1, max(cells, default=0) + 1)
    )
    return text.getvalue()


def _rows(text: str, separator: str, check: bool = True) -> Rows:
    """A stray quotation mark would swallow the rows after it; `check` refuses a cell that holds one."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    for row in reader:
        if check and any(cell.partition("\n")[2].count(separator) >= max(len(row) - 1, 1) for cell in row):
            raise ValueError(f"a quotation mark on line {line} is not closed in its row")
        cells = ["" if cell.lower() in _BLANKS else " ".join(cell.split()) for cell in map(plain_cell, row)]
        if any(cells):
            rows.append((line, cells))
        line = reader.line_num + 1
    return rows


def _table(text: str) -> tuple[Layout, Rows] | None:
    """The header is the row that names the most fields, under whichever separator."""
    top = "\n".join([line for line in text.split("\n") if line.strip(f" {_SEPARATORS}")][:_HEADER_WITHIN])
    headers = [
        (separator, cells) for separator in _SEPARATORS for _, cells in _rows(top, separator, check=False)
    ]
    separator, header = max(headers, key=lambda found: count_headings(found[1]), default=("", []))
    if not count_headings(header):
        return None
    rows = _rows(text, separator)
    at = [cells for _, cells in rows].index(header)
    # A long table repeats its header on each page.
    body = [(line, cells) for line, cells in rows[at + 1 :] if count_headings(cells) < count_headings(header)]
    return Layout(_columns(header, rows[at][0]), len(header)), body


def _columns(header: Sequence[str], line: int) -> dict[str, int]:
    ranked = sorted((known, at) for at, cell in enumerate(header) if (known := _heading(cell)))
    columns: dict[str, int] = {}
    for (field, rank), at in ranked:
        if _heading(header[columns.setdefault(field, at)]) == (field, rank) and columns[field] != at:
            raise ValueError(
                f"line {line} has two columns for the {field}, {header[columns[field]]!r} "
                f"and {header[at]!r}; rename one"
            )
    if "name" in columns and ("first" in columns) != ("last" in columns):
        # Beside "Surname", "Name" is the given name.
        columns["last" if "first" in columns else "first"] = columns.pop("name")
    if "name" not in columns and not {"first", "last"} <= columns.keys():
        raise ValueError(
            f"line {line} has a column for only half of the name; add the other, or call it Name"
        )
    return columns


def _code_replacements(text: str) -> tuple[Layout, Rows]:
    uncommented = [row for row in _rows(text, "\t") if not row[1][0].startswith("//")]
    rows = list(dropwhile(lambda row: not any(row[1][1:]), uncommented))  # A title has no replacement.
    coded = [cells for _, cells in rows if any(cells[1:]) and " " not in cells[0]]
    if len(coded) * 2 <= len(rows):
        raise ValueError(
            "this is no knowledge-base file, no table with a Name column and no tab-separated list of codes"
        )
    return infer_layout(coded), rows
