"""What people have decided about names: rulings on spellings, and who is to be forgotten."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from cutline.core.dates import HALF_WINDOW
from cutline.core.records import Kind
from cutline.graph.database import Database


@dataclass(frozen=True)
class Ruling:
    """What an editor has decided about a spelling. With a `kind`, the type is decided too."""

    alias: str
    stem: str
    kind: Kind | None = None
    fine: str | None = None
    leads: bool = False
    bare: bool = False  # It also holds where the spelling is a surname that the window cannot explain.


@dataclass(frozen=True)
class ForgottenPerson:
    """The spellings and the surname are hashes."""

    spellings: Sequence[str]
    lengths: Sequence[int]  # Those of the spellings, so that few runs of words need hashing.
    surname: str
    posts: Sequence[str]  # Those in which the surname alone meant this person.


@dataclass(frozen=True)
class Traces:
    spellings: list[str]
    posts: list[str]  # Those that mean the person by a surname alone.


def read_rulings(database: Database) -> dict[str, Ruling]:
    return {row["alias"]: Ruling(**row) for row in database.read("linking/rulings_load")}


def replace_rulings(database: Database, aliases: Sequence[str], rulings: Iterable[Ruling]) -> None:
    """Drop those on these aliases, and leave all that they bear on for the linker."""
    database.write("linking/rulings_write", aliases=aliases, rulings=list(map(asdict, rulings)))


def read_forgotten(database: Database) -> list[ForgottenPerson]:
    return [ForgottenPerson(**row) for row in database.read("linking/forgotten_load")]


def write_forgotten(database: Database, person: ForgottenPerson) -> None:
    """In place of any who share a spelling."""
    database.write("linking/forgotten_write", spellings=person.spellings, people=[asdict(person)])


def delete_forgotten(database: Database, spelling: str) -> None:
    database.write("linking/forgotten_write", spellings=[spelling], people=[])


def traces_of(database: Database, person: str, surname: str) -> Traces:
    [row] = database.read("linking/person_traces", id=person, surname=surname, half_window=HALF_WINDOW)
    return Traces(row["keys"], row["posts"])
