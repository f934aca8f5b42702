"""Map a roster table's columns to fields, by the user's mapping, their headings or their contents."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from cutline.core.spelling import squash, words
from cutline.ingest.knowledge.roster_rows import is_role, shirt_number
from cutline.models.text import lexicon

HEADER_WITHIN = 30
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
FIELDS = tuple(_HEADINGS)
_KNOWN = {
    heading: (field, rank)
    for field, groups in _HEADINGS.items()
    for rank, group in enumerate(groups)
    for heading in group.split()
}
_NAMES = {"name", "first", "last"}
_CODE = re.compile(r"#?[A-Z]{0,3} ?\d{1,6}(?:[A-Z]|[-.,]\d+)?")
_SAMPLE = 200

Rows = list[tuple[int, list[str]]]  # Each row that is not empty, with its line.
Column = Sequence[str]


@dataclass(frozen=True)
class Block:
    """The columns of one list, by field. `crew` has those of a row's several people, each with their role."""

    columns: dict[str, int]
    crew: Mapping[int, str]
    team: str | None = None


@dataclass(frozen=True)
class Table:
    """A roster's header and rows, with a block for each list, as a team sheet has several side by side."""

    header: Sequence[str]
    rows: Rows
    blocks: Sequence[Block]


def count_headings(cells: Iterable[str]) -> int:
    """How many of a roster's fields a row names, or 0 if a person's name is not among them."""
    fields = {known[0] for known in map(_heading, cells) if known}
    return len(fields) if fields & _NAMES else 0


def header_strength(rows: Rows, at: int, separator: str, mapped: Mapping[str, str]) -> int:
    """How much a row looks like a header, or 0. A code whose text is "player" or "first" is no header."""
    cells = rows[at][1]
    if given := sum(squash(one) in map(squash, cells) for one in mapped.values() if one):
        return len(FIELDS) + given
    if any(map(_CODE.fullmatch, cells)):
        return 0
    if (count := count_headings(cells)) > 1:
        return count + 1
    below = _columns_of(rows[at + 1 :], len(cells))
    if count:
        is_code = (
            separator == "\t"
            and not _heading(cells[0])
            and any(one.islower() and _heading(one) for one in cells)
        )
        return (
            0 if is_code or any(all(one[:2]) and one[1:] for _, one in rows[:at] if separator == "\t") else 2
        )
    # In another language, it is the row of words above the first numbers.
    is_full = len(cells) > 1 and all(cells) and not any(map(is_full_name, cells))
    return int(is_full and any(_is_numbers(one) and _CODE.fullmatch(one[0]) is not None for one in below))


def table_from(rows: Rows, at: int, mapped: Mapping[str, str]) -> Table:
    """The table whose header is row `at`. Raises ValueError if its columns are missing or ambiguous."""
    line, header = rows[at]
    # A long table repeats its header on each page.
    body = [row for row in rows[at + 1 :] if row[1] != header and count_headings(row[1]) < 2]
    columns = _columns_of(body, len(header))
    first = next(one for one in header if one)
    starts = [place for place, one in enumerate(header) if one == first]
    if len(starts) == 1:
        return Table(header, body, [_block(header, columns, range(len(header)), mapped, line)])
    above, blocks = rows[at - 1][1] if at else [], []
    for start, end in pairwise([*starts, len(header)]):
        block = _block(header, columns, range(start, end), mapped, line)
        blocks.append(Block(block.columns, block.crew, next(filter(None, above[start:end]), None)))
    return Table(header, body, blocks)


def share(column: Column, test: Callable[[str], object]) -> float:
    cells = [cell for cell in column if cell]
    return sum(bool(test(cell)) for cell in cells) / max(len(cells), 1)


def is_full_name(cell: str) -> bool:
    parts = cell.replace(",", " ").split()
    return len(parts) > 1 and any(map(lexicon.is_given_name, parts[:2])) and not parts[0].islower()


def _heading(cell: str) -> tuple[str, int] | None:
    return _KNOWN.get(squash(cell) or cell.strip())


def _columns_of(rows: Rows, width: int) -> list[Column]:
    found: list[Column] = list(zip_longest(*(cells for _, cells in rows[:_SAMPLE]), fillvalue=""))
    return [*found, *[()] * width][:width]


def _is_numbers(column: Column) -> bool:
    return share(column, lambda cell: shirt_number(cell) or _CODE.fullmatch(cell)) > 0.5


def _block(
    header: Sequence[str], cells: Sequence[Column], places: range, mapped: Mapping[str, str], line: int
) -> Block:
    keys = {squash(header[at]): at for at in reversed(places)}
    if lacking := next((one for one in mapped.values() if one and squash(one) not in keys), None):
        raise ValueError(f"line {line} has no column {lacking!r}")
    columns = {field: keys[squash(one)] for field, one in mapped.items() if one}
    free = [at for at in places if at not in columns.values()]
    for (field, rank), at in sorted((known, at) for at in free if (known := _heading(header[at]))):
        is_placing = field == "role" and _is_numbers(cells[at])  # "Pos" in a list of results.
        if field in mapped or is_placing or (field in _NAMES and "name" in mapped.keys() & columns.keys()):
            continue
        if _heading(header[columns.setdefault(field, at)]) == (field, rank) and columns[field] != at:
            raise _unsure(
                f"line {line} has two columns for the {field}, {header[columns[field]]!r} and {header[at]!r}",
                field,
            )
    unknown = [at for at in free if header[at] and not _heading(header[at])]
    if "number" not in columns.keys() | mapped.keys():
        columns |= _number_column(header, cells, unknown, places.start)
    crew = {
        at: header[at].lower()
        for at in unknown
        if is_role(header[at]) and share(cells[at], is_full_name) >= 0.3
    }
    if "name" in columns and ("first" in columns) != ("last" in columns):
        # Beside "Surname", "Name" is the given name.
        columns["last" if "first" in columns else "first"] = columns.pop("name")
    if _NAMES.isdisjoint(columns):
        if crew:
            return Block(columns, crew)
        columns |= _name_columns(cells, [at for at in unknown if at not in columns.values()], line)
    if "name" not in columns and not {"first", "last"} <= columns.keys():
        raise _unsure(
            f"line {line} has a column for only half of the name", "last" if "first" in columns else "first"
        )
    return Block(columns, {})


def _number_column(
    header: Sequence[str], cells: Sequence[Column], unknown: Sequence[int], start: int
) -> dict[str, int]:
    """The numeric column whose heading ends like "No", or else the first column, unless it counts rows."""
    numeric = [at for at in unknown if _is_numbers(cells[at])]
    ends = {at: (words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[at])) or [""])[-1] for at in numeric}
    found = [at for at in numeric if _KNOWN.get(ends[at], ("",))[0] == "number"]
    is_rank = [one.rstrip(".") for one in cells[start]] == [str(at + 1) for at in range(len(cells[start]))]
    found = found or [start] * (
        start in numeric and not is_rank and len(set(cells[start])) == len(cells[start])
    )
    return {"number": found[0]} if len(found) == 1 else {}


def _name_columns(cells: Sequence[Column], unknown: Sequence[int], line: int) -> dict[str, int]:
    """The first columns of words: one of full names, or a given name and a surname side by side."""
    worded = [at for at in unknown if share(cells[at], lambda cell: re.fullmatch(r"\D{2,}", cell)) > 0.8][:2]
    if worded and share(cells[worded[0]], is_full_name) >= 0.5:
        return {"name": worded[0]}
    given = [share(cells[at], lambda cell: lexicon.is_given_name(cell.split()[0].title())) for at in worded]
    if (
        len(worded) == 2
        and worded[1] - worded[0] == 1
        and max(given) > 0.5
        and abs(given[0] - given[1]) >= 0.3
    ):
        return dict(zip(("first", "last"), worded if given[0] > given[1] else worded[::-1], strict=True))
    raise _unsure(f"no heading on line {line} says which column has the names", "name")


def _unsure(cause: str, field: str) -> ValueError:
    return ValueError(f"{cause}; say which it is with --map {field}=COLUMN")
