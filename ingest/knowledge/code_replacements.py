"""Which column is which in Photo Mechanic's code replacements.

The format fixes only that the code comes first, so the other columns are told by what they hold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from cutline.core.records import Member
from cutline.core.spelling import words
from cutline.ingest.knowledge.roster_columns import Column, is_full_name, share
from cutline.ingest.knowledge.roster_rows import is_plural, is_role, phrase_parts, shirt_number
from cutline.models.text import lexicon


@dataclass(frozen=True)
class Layout:
    columns: dict[str, int]  # By field.
    width: int


def infer_layout(rows: Sequence[Sequence[str]]) -> Layout:
    """Infer which column holds each field. Raises ValueError if that is ambiguous or none has names."""
    codes, *others = zip_longest(*rows, fillvalue="")
    left = {at: column for at, column in enumerate(others, 1) if any(column)}
    columns = {"code": 0}

    numbers = [at for at in left if share(left[at], shirt_number) > 0.5]
    shirts = numbers if len(numbers) == 1 else [at for at in numbers if _codes_end_in(codes, left[at])][:1]
    if numbers and not shirts:
        raise _ambiguous("shirt number", numbers)
    if shirts:
        columns["number"] = shirts[0]
    left = {at: column for at, column in left.items() if at not in numbers}

    names = _name_columns(left)
    columns |= names
    written = [" ".join(cells) for cells in zip(*(left[at] for at in names.values()), strict=True)]
    left = {at: column for at, column in left.items() if not _repeats_name(column, written)}

    if roles := [at for at in left if share(left[at], is_role) >= 0.5]:
        columns["role"] = roles[0]
    teams = [at for at in left if at not in roles and _is_team(left[at])]
    if len(teams) > 1:
        raise _ambiguous("team", teams)
    if teams:
        columns["team"] = teams[0]
    # What is left and in lower case, or as short as "GK", is a role that the lexicon lacks.
    for at in sorted(left.keys() - {*roles, *teams}):
        if share(left[at], lambda cell: cell.islower() or len(cell) <= 3) > 0.5:
            columns.setdefault("role", at)
    return Layout(columns, len(others) + 1)


def names_a_person(member: Member) -> bool:
    """Whether an entry is a person, since the same file also has codes for actions, teams and grounds."""
    first, *rest = member.name.split()
    if member.role or member.team or any(map(str.isdigit, member.codes)):
        return True
    if not rest or words(member.name)[-1] in lexicon.HEADS:
        return lexicon.is_given_name(first) and bool(rest)
    is_known = lexicon.is_given_name(first) or (lexicon.is_surname(rest[-1]) and not is_plural(rest[-1]))
    is_numbered = any(map(str.isdigit, "".join(member.codes)))
    return is_known or is_numbered or not any(map(lexicon.is_common, (first, *rest)))


def is_wording(cells: Sequence[str]) -> bool:
    """Whether a code's first replacement is words of a sentence, such as an action, and no name."""
    text = cells[1]
    return (
        text[:1].islower()
        and not is_full_name(phrase_parts(text)["name"])
        and not any(map(is_full_name, cells[2:]))
    )


def _name_columns(columns: Mapping[int, Column]) -> dict[str, int]:
    """The first column that holds a different full name in each row, or else two that make one."""
    distinct = {
        at: [phrase_parts(cell)["name"] for cell in column]
        for at, column in columns.items()
        if share(column, lambda cell: is_role(cell) and not is_full_name(cell)) < 0.5
    }
    full = {at: column for at, column in distinct.items() if share(column, lambda cell: " " in cell) >= 0.5}
    personal = [at for at in full if share(full[at], is_full_name) >= 0.3]
    if personal:
        best = max(personal, key=lambda at: (round(_variety(full[at]) + share(full[at], is_full_name)), -at))
        if _variety(full[best]) > 0.5 or len(columns) == 1:
            return {"name": best}
    singles = sorted(distinct.keys() - full.keys())[:2]
    if len(singles) == 2 and all(_variety(distinct[at]) > 0.5 for at in singles):
        given = [share(distinct[at], lexicon.is_given_name) for at in singles]
        if abs(given[0] - given[1]) < 0.3:
            raise _ambiguous("given name", singles)
        return dict(zip(("first", "last"), singles if given[0] > given[1] else singles[::-1], strict=True))
    varied = [at for at in distinct if _variety(distinct[at]) > 0.5 or len(columns) == 1]
    if not varied:
        raise ValueError(
            "no column holds people's names; add a header row such as Code, Name, Number, Role, Team"
        )
    return {"name": varied[0]}


def _is_team(column: Column) -> bool:
    """Whether a column looks like teams: mostly capitalised, and longer than a position's abbreviation."""
    named = share(column, lambda cell: not cell.islower() and any(map(str.isalpha, cell))) > 0.5
    return named and share(column, lambda cell: len(cell) > 3) > 0.5


def _variety(column: Column) -> float:
    return len(set(column) - {""}) / len(column)


def _codes_end_in(codes: Column, numbers: Column) -> bool:
    """Whether the codes end in these numbers, as "owl7" does in 7."""
    ends = [code.endswith(shirt_number(number) or " ") for code, number in zip(codes, numbers, strict=True)]
    return sum(ends) * 2 > len(ends)


def _repeats_name(column: Column, names: Column) -> bool:
    """Whether a column is the name again: the surname alone, or a phrase with the name in it."""
    pairs = [(set(words(cell)), set(words(name))) for cell, name in zip(column, names, strict=True) if cell]
    return sum(cell <= name or name <= cell for cell, name in pairs) * 2 > len(pairs)


def _ambiguous(what: str, columns: Sequence[int]) -> ValueError:
    return ValueError(
        f"column {columns[0] + 1} or {columns[1] + 1} could be the {what}; "
        "add a header row such as Code, Name, Number, Role, Team"
    )
