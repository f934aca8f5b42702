"""Rosters: a table with a header, Photo Mechanic's code replacements, or a list from a web page."""

import csv
import io
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile
from pathlib import Path

from cutline.core.errors import CutlineError, Problem, plain_os_errors
from cutline.core.records import Code, Member
from cutline.core.spelling import squash
from cutline.ingest.formats.read_options import ReadOptions, whole_text
from cutline.ingest.formats.tables.spreadsheet_rows import WORKBOOKS, plain_cell, workbook_sheets
from cutline.ingest.knowledge.code_replacements import Layout, infer_layout, is_wording, names_a_person
from cutline.ingest.knowledge.roster_columns import (
    HEADER_WITHIN,
    Block,
    Rows,
    Table,
    count_headings,
    header_strength,
    is_full_name,
    table_from,
)
from cutline.ingest.knowledge.roster_rows import is_role, member
from cutline.models.text import lexicon

MAX_BYTES = 5_000_000
_DEFAULT_OPTIONS = ReadOptions()
_SEPARATORS = "\t,;|"
_BLANKS = frozenset({"-", "--", "–", "—", "?", "n/a", "#n/a", "null", "nan", "none", "tba", "tbc", "tbd"})
# In a list from a web page, a name follows its number on the same line or on the next.
_LISTED = re.compile(r"(?m)^[ \t]*(?:#|No\.? ?)?(\d{1,5})\b[.):]?[\s,;|–—-]+(\D.*)$")
_LISTED_AFTER = re.compile(r"(?m)^[ \t]*([^\W\d_][^\d\n]*?)[ \t,;|–—(-]+#?(\d{1,5})\)?[ \t]*$")


_Read = Callable[[], Sequence[Member | Code]]  # Reads one row, or raises ValueError with the cause.


@dataclass(frozen=True)
class RosterFile:
    members: tuple[Member, ...]
    problems: list[Problem]
    codes: tuple[Code, ...] = ()


def read_roster(file: Path, reading: ReadOptions = _DEFAULT_OPTIONS) -> RosterFile:
    """Read a roster's members in file order, with its other codes and a problem for each skipped row."""
    text, members, codes, problems = _text(file, reading), list[Member](), list[Code](), list[Problem]()
    try:
        table = _table(text, reading.columns)
        for line, read in _table_rows(table) if table else _headerless_rows(text):
            try:
                for one in read():
                    members.append(one) if isinstance(one, Member) else codes.append(one)
            except ValueError as cause:
                problems.append(Problem(str(file), f"line {line}", str(cause)))
    except (ValueError, csv.Error) as cause:
        raise CutlineError(f"{file}: {cause}.") from None
    if not (members or codes):
        raise CutlineError(
            f"{problems[0]}." if problems else f"{file}: the roster has a header but no members."
        )
    if table and not any(one.codes for one in members) and "number" not in reading.columns:
        reading.say(
            f"{file}: no column was taken for the numbers, so a number names nobody. "
            "If one has them, say which with --map number=COLUMN."
        )
    return RosterFile(tuple(dict.fromkeys(members)), problems, tuple(codes))


def roster_columns(file: Path, reading: ReadOptions) -> list[tuple[str, str | None, Sequence[str]]]:
    """Each heading with its field, if it has one, and its cells, for the user to correct the mapping."""
    rows, at = _header(_text(file, reading), reading.columns)
    if at is None:
        return []
    try:
        blocks = table_from(rows, at, reading.columns).blocks
    except ValueError:
        blocks = []
    fields = {place: field for block in blocks for field, place in block.columns.items()}
    found: dict[str, tuple[str, str | None, Sequence[str]]] = {}
    for place, heading in enumerate(rows[at][1]):
        found.setdefault(
            heading,
            (
                heading,
                fields.get(place),
                [one for _, cells in rows[at + 1 :] for one in cells[place : place + 1]],
            ),
        )
    return [one for one in found.values() if one[0]]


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
    """The workbook's one sheet of people as tab-separated text, with line numbers equal to row numbers."""
    sheets = [rows for _, rows in workbook_sheets(file) if rows]
    listing = [rows for rows in sheets if any(count_headings(row.cells) for row in rows[:HEADER_WITHIN])]
    if len(listing) > 1:
        raise ValueError("several sheets have a list of people; put them on one, with a column Team")
    cells = {row.end: row.cells for rows in (listing or sheets)[:1] for row in rows}
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(
        [" ".join(cell.split()) for cell in cells.get(line, ())]
        for line in range(1, max(cells, default=0) + 1)
    )
    return text.getvalue()


def _rows(text: str, separator: str, check: bool = True) -> Rows:
    """Parse the non-empty rows. With `check`, raise ValueError if a stray quote has swallowed later rows."""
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


def _header(text: str, mapped: Mapping[str, str]) -> tuple[Rows, int | None]:
    """The rows and the index of the header, using the separator that gives the strongest header."""
    top = "\n".join([line for line in text.split("\n") if line.strip(f" {_SEPARATORS}")][: 2 * HEADER_WITHIN])
    strength, separator, at = max(
        (
            (header_strength(rows, at, separator, mapped), separator, at)
            for separator in _SEPARATORS
            for rows in [_rows(top, separator, check=False)]
            for at in range(min(len(rows), HEADER_WITHIN))
            if not rows[at][1][0].startswith("//")
        ),
        key=lambda found: found[0],
        default=(0, "", 0),
    )
    return (_rows(text, separator), at) if strength else ([], None)


def _table(text: str, mapped: Mapping[str, str]) -> Table | None:
    rows, at = _header(text, mapped)
    return None if at is None else table_from(rows, at, mapped)


def _table_rows(table: Table) -> Iterator[tuple[int, _Read]]:
    for block in table.blocks:
        for line, cells in table.rows:
            own = {field: cells[at] for field, at in block.columns.items() if at < len(cells)}
            if any(own.values()) or not table.blocks[1:]:
                yield line, partial(_table_members, cells, own, block, len(table.header))


def _table_members(cells: Sequence[str], own: dict[str, str], block: Block, width: int) -> list[Member]:
    if any(cells[width:]):
        raise ValueError("the row has more cells than the header; quote a name that has a comma in it")
    crew = [
        own | {"name": cells[at], "role": role} for at, role in block.crew.items() if any(cells[at : at + 1])
    ]
    found = [replace(member(one), in_crew=bool(crew[1:])) for one in crew or [own]]
    alone = len(block.columns) > 1 and found == [Member(found[0].name)]
    if alone and not (" " in found[0].name and names_a_person(found[0])):
        raise ValueError(f"{found[0].name!r} alone in its row reads as a heading, not a member")
    return [replace(one, team=one.team or block.team) for one in found]


def _headerless_rows(text: str) -> Iterator[tuple[int, _Read]]:
    """The rows of a file with no header: code replacements, or else a list of numbers and names."""
    uncommented = [row for row in _rows(text, "\t") if not row[1][0].startswith("//")]
    rows = list(dropwhile(lambda row: not any(row[1][1:]), uncommented))  # A title has no replacement.
    coded = [cells for _, cells in rows if any(cells[1:]) and " " not in cells[0]]
    if len(coded) * 2 > len(rows):
        people = [cells for cells in coded if not is_wording(cells)]
        layout = infer_layout(people) if people else Layout({}, 0)
        return ((line, partial(_replacement, cells, layout)) for line, cells in rows)
    listed = [(one.start(), one[1], one[2]) for one in _LISTED.finditer(text)]
    listed = max(listed, [(one.start(), one[2], one[1]) for one in _LISTED_AFTER.finditer(text)], key=_named)
    if not listed or 2 * _named(listed) < len(listed):
        raise ValueError(
            "this is no knowledge-base file, no table with a Name column, no tab-separated list of codes "
            "and no list of numbers and names"
        )
    ends = [one.start() for one in re.finditer("\n", text)]
    return ((bisect_left(ends, start) + 1, partial(_listed, number, rest)) for start, number, rest in listed)


def _named(listed: Sequence[tuple[int, str, str]]) -> int:
    return sum(is_full_name(rest) for _, _, rest in listed)


def _replacement(cells: Sequence[str], layout: Layout) -> list[Member | Code]:
    if not any(cells[1:]):
        raise ValueError("the line has no tab between a code and its text")
    code = Code(cells[0], tuple(cells[1:]))
    if is_wording(cells):
        return [code]
    fields = {field: cells[at] for field, at in layout.columns.items() if at < len(cells)}
    try:
        found = member(fields)
    except ValueError:
        return [code]
    return [replace(found, cells=code.cells) if names_a_person(found) else code]


def _listed(number: str, rest: str) -> list[Member]:
    """The member for a list entry. The name ends at punctuation, a digit or a role, which is kept."""
    name, *after = re.split(r"\s*(?:[\t,;|(–—/]| - |  +|(?=\b\d))\s*", rest.strip())
    tokens = name.split()
    ends = (
        at for at, one in enumerate(tokens) if at > 1 and (is_role(one) or re.fullmatch("[A-Z]{1,3}", one))
    )
    end = next(
        (at for at in ends if squash(tokens[at]) not in lexicon.SUFFIXES and not name.isupper()), len(tokens)
    )
    if len(tokens) == 1 and after:  # "Vane, Ada"
        tokens, end, after = [f"{name},", after[0]], 2, after[1:]
    role = " ".join(tokens[end : end + 1]) or next(iter(after), "")
    role = role if is_role(role) or re.fullmatch("[A-Z]{1,3}", role) else ""
    found = member({"number": number, "name": " ".join(tokens[:end]), "role": role})
    if not (" " in found.name and names_a_person(Member(found.name))):
        raise ValueError(f"{found.name!r} does not read as a person's name")
    return [found]
