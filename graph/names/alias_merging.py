"""Read and write aliases as the linker weighs them and merges those of one stem into entities.

An alias's `reading` is the linker's own account of it, as JSON.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from cutline.core.records import FIRM_WEIGHT, Entity, Field, Kind
from cutline.graph.database import Database, Row

_CHUNK = 2_000
_EXAMPLES_PER_TYPE = 40


@dataclass(frozen=True)
class Vote:
    """One way in which an alias is used, and by how many posts and rosters."""

    text: str
    field: Field
    kind: Kind
    weight: float
    count: int
    fine: str | None = None
    frame: str | None = None
    stands_for: str | None = None
    surname: str | None = None
    born: int | None = None


@dataclass(frozen=True)
class LabelledResource:
    """A resource that has the alias as a label. Its own name has rank 0."""

    id: str
    name: str
    rank: int
    classes: list[str]


@dataclass(frozen=True)
class UnweighedAlias:
    key: str
    votes: list[Vote]
    resources: list[LabelledResource]


@dataclass(frozen=True)
class WeighedAlias:
    key: str
    stem: str
    surname: str | None
    reading: str | None


@dataclass(frozen=True)
class UngroupedAlias:
    key: str
    reading: str | None
    linked: str | None


@dataclass(frozen=True)
class Sense:
    """One of the entities that an alias may mean, and what in a post selects it."""

    entity: str
    kinds: Sequence[Kind] = ()  # Those of the mentions that show their type.
    namesake: int | None = None  # A number that an editor's choice of photos gave, or a year of birth.
    main: bool = True


@dataclass(frozen=True)
class AliasLink:
    """An alias with its senses. When `linked` changes, the posts that use it are linked again."""

    key: str
    senses: Sequence[Sense]
    linked: str | None


@dataclass(frozen=True)
class SenseExample:
    """A post that shows which entity it means by a spelling. `company` holds its tags and other aliases."""

    key: str
    time: float
    company: list[str]
    kind: Kind
    fine: str | None
    born: int | None


def mark_all_aliases(database: Database) -> None:
    """Mark every alias to be weighed again, as after a change in how types are read."""
    after = ""
    while after := database.write("linking/aliases_mark_all", after=after, limit=_CHUNK)[0]["last"]:
        pass


def unweighed_aliases(database: Database, bare: Collection[str]) -> list[UnweighedAlias]:
    """Claim the next batch of aliases to weigh. Uses as a lone surname vote only for those in `bare`."""
    database.write("linking/aliases_claim", limit=_CHUNK)
    return [
        UnweighedAlias(
            row["key"],
            [Vote(**one) for one in row["votes"]],
            [LabelledResource(**one) for one in row["resources"]],
        )
        for row in database.read("linking/aliases_unweighed", limit=_CHUNK, bare=list(bare))
    ]


def write_weighed(database: Database, aliases: Iterable[WeighedAlias]) -> None:
    database.write(
        "linking/aliases_weigh", aliases=[vars(one) for one in sorted(aliases, key=lambda one: one.key)]
    )


def ungrouped_aliases(database: Database) -> dict[str, list[UngroupedAlias]]:
    """The aliases of the next batch of stems to be merged, by stem."""
    rows = database.read("linking/aliases_ungrouped", limit=_CHUNK)
    return {row["stem"]: [UngroupedAlias(**one) for one in row["aliases"]] for row in rows}


def merge_aliases(
    database: Database,
    keys: Sequence[str],
    entities: Iterable[tuple[Entity, str | None]],
    changed: Iterable[AliasLink],
) -> None:
    """Write the entities that these aliases make, each with the id of its resource."""
    rows = [
        {"id": entity.id, "properties": _properties(entity), "resource": resource}
        for entity, resource in entities
    ]
    links = [vars(one) | {"senses": list(map(vars, one.senses))} for one in changed]
    database.write("linking/aliases_merge", entities=rows, changed=links, keys=keys)


def aliases_of_stem(database: Database, stem: str) -> list[str]:
    return [row["key"] for row in database.read("senses/stem_aliases", stem=stem)]


def read_sense_examples(
    database: Database, aliases: Sequence[str], chosen: Sequence[str]
) -> list[SenseExample]:
    """The `chosen` posts, and a fixed sample for each type, so that one more post seldom changes them."""
    rows = database.read(
        "senses/witnesses", aliases=aliases, chosen=chosen, firm=FIRM_WEIGHT, limit=_EXAMPLES_PER_TYPE
    )
    return [SenseExample(**row) for row in rows]


def name_hashtags(database: Database) -> bool:
    """Link a batch of new or affected hashtags to the entities they spell. Returns whether more wait."""
    return bool(database.write("linking/hashtags_name", limit=_CHUNK)[0]["done"] == _CHUNK)


def sweep_entities(database: Database) -> bool:
    """Delete a batch of entities that have no alias or mention left. Returns whether more wait."""
    return bool(database.write("linking/entities_sweep", limit=_CHUNK)[0]["done"] == _CHUNK)


def linker_has_work(database: Database) -> bool:
    return bool(database.read("linking/work_waiting")[0]["waiting"])


def _properties(entity: Entity) -> Row:
    return {name: getattr(entity, name) for name in ("name", "kind", "fine", "type", "frame", "aliases")}
