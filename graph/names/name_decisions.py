"""What people have decided about names: rulings on spellings, and who is to be forgotten."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from cutline.core.records import Kind
from cutline.graph.database import Database
from cutline.graph.review.stale_drafts import CORRECTION, STALE_SPELLINGS


@dataclass(frozen=True)
class Ruling:
    """What an editor has decided about a spelling. With a `kind`, the type is decided too."""

    alias: str
    stem: str
    kind: Kind | None = None
    fine: str | None = None
    leads: bool = False
    bare: bool = False  # It also holds where the spelling is a surname that the window cannot explain.
    was: Kind | None = None  # Where a photo shows another type than this, the decided type does not hold.
    photos: Sequence[str] = ()  # Where namesakes are parted, the posts that an editor has placed.
    namesakes: Sequence[int] = ()  # Which of them each of `photos` shows.
    merged: str | None = None  # The name of the entity that a merge has brought it from.


@dataclass(frozen=True)
class ForgottenPerson:
    """A forgotten person, hashed except for `lengths` and `posts`. Old records have only four fields."""

    spellings: Sequence[str]
    lengths: Sequence[int]  # Those of the spellings and surnames, so that few runs of words need hashing.
    surname: str  # Its last word.
    posts: Sequence[str]  # Those that named this person, so that the surname alone may mean them there.
    surnames: Sequence[str] = ()  # With and without particles.
    middles: Sequence[str] = ()  # Initials. With none, any middle name is theirs.
    titles: Sequence[str] = ()  # The titles, roles and initials that no other bearer of the surname has.
    nicknames: Sequence[str] = ()  # The middle names and nicknames that photos have given them.
    taken: Sequence[str] = ()  # Each is a photo, and a form that means the person there.
    spared: Sequence[str] = ()  # Each is a photo, and a form of their name that is another's there.
    apart: Sequence[str] = ()  # The like names that a photo has had beside theirs, and so are other people's.


def read_rulings(database: Database) -> dict[str, Ruling]:
    return {row["alias"]: Ruling(**row) for row in database.read("decisions/rulings_load")}


def replace_rulings(database: Database, aliases: Sequence[str], rulings: Iterable[Ruling]) -> None:
    """Replace the rulings on these aliases, and mark all that they affect for the linker."""
    if (rows := list(map(asdict, rulings))) or aliases:
        database.write(*STALE_SPELLINGS, "decisions/rulings_write", keys=aliases, rulings=rows)


def read_forgotten(database: Database) -> list[ForgottenPerson]:
    return [ForgottenPerson(**row["person"]) for row in database.read("decisions/forgotten_load")]


def write_forgotten(database: Database, person: ForgottenPerson, replaced: Iterable[ForgottenPerson]) -> None:
    earlier = [one.spellings for one in replaced]
    database.write("decisions/forgotten_write", CORRECTION, replaced=earlier, people=[asdict(person)])


def delete_forgotten(database: Database, person: ForgottenPerson) -> None:
    database.write("decisions/forgotten_write", CORRECTION, replaced=[person.spellings], people=[])


def resource_names(database: Database, entity: str) -> list[str]:
    """What knowledge bases call the entity."""
    return [row["name"] for row in database.read("entities/entity_resource_names", id=entity)]


def read_links(database: Database, keys: Sequence[str]) -> dict[str, list[str]]:
    """For each post, the entity of each of its mentions."""
    return {row["key"]: row["links"] for row in database.read("entities/posts_links", keys=keys)}
