"""Derive entities, links and co-occurrence from the stored sources. No tagger runs here.

Writers leave a label on what they touched, and each step clears one label and sets the next:
Unweighed → Ungrouped → Unnamed and Unlinked → Loose. An interrupted pass goes on where it stopped.
"""

from collections.abc import Collection, Mapping, Sequence

from pydantic import TypeAdapter

from cutline.core.progress import Progress
from cutline.core.records import TEXT_FIELDS, Mention
from cutline.core.spelling import digest, squash
from cutline.core.taken import HALF_WINDOW
from cutline.graph.database import Database, Row
from cutline.graph.sources import parse_source
from cutline.ingest.readings import Reading, Ruling, describe, group, weigh, winner
from cutline.ingest.taxonomy import Taxonomy

PAIRED = 20  # Entities of one post that get co-occurrence edges, people first.
_ALIASES = 2_000
_POSTS = 500
_READING = TypeAdapter(Reading)


def link(database: Database, progress: Progress) -> None:
    database.write("stamp_revise", always=False)
    rulings = read_rulings(database)
    bare = {alias for alias, ruling in rulings.items() if ruling.bare}
    _weigh_aliases(database, rulings, bare)
    _group_aliases(database)
    while database.write("hashtags_name", limit=_ALIASES)[0]["done"]:
        pass
    total = database.read("posts_unlinked_count")[0]["count"]
    done = 0
    while rows := database.read("posts_unlinked", limit=_POSTS, half_window=HALF_WINDOW):
        surnames: dict[str, str] = {}
        posts = [_link_post(row, surnames, bare) for row in rows]
        unknown = [{"id": identifier, "name": name} for identifier, name in sorted(surnames.items())]
        database.write("posts_link", posts=posts, surnames=unknown, paired=PAIRED)
        done += len(rows)
        progress("Linking names", min(done, total), total)
    while database.write("entities_sweep", limit=_ALIASES)[0]["done"]:
        pass


def read_rulings(database: Database) -> dict[str, Ruling]:
    return {row["alias"]: Ruling(**row) for row in database.read("rulings_load")}


def mark_everything(database: Database) -> None:
    """Leave every alias for the next pass, as after a change in how types are read."""
    after = ""
    while after := database.write("aliases_mark_all", after=after, limit=_ALIASES)[0]["last"]:
        pass


def _weigh_aliases(database: Database, rulings: Mapping[str, Ruling], bare: Collection[str]) -> None:
    taxonomy = None
    while rows := database.read("aliases_unweighed", limit=_ALIASES, bare=list(bare)):
        taxonomy = taxonomy or Taxonomy({row["name"]: row["parent"] for row in database.read("kb_classes")})
        readings = {
            row["key"]: weigh(row["key"], row["votes"], row["resources"], taxonomy, rulings) for row in rows
        }
        database.write(
            "aliases_weigh",
            aliases=[
                {
                    "key": key,
                    "stem": reading.stem if reading else key,
                    "surname": reading and reading.surname,
                    "reading": reading and _READING.dump_json(reading).decode(),
                }
                for key, reading in sorted(readings.items())
            ],
        )


def _group_aliases(database: Database) -> None:
    while rows := database.read("aliases_ungrouped", limit=_ALIASES):
        entities, changed = [], []
        keys: list[str] = []
        for row in rows:
            aliases = {alias["key"]: alias for alias in row["aliases"]}
            readings = {
                key: _READING.validate_json(a["reading"]) for key, a in aliases.items() if a["reading"]
            }
            linked: dict[str, tuple[str, str]] = {}
            for identifier, members in group(row["stem"], readings).items():
                properties = describe(members)
                resource = winner({one.resource: one.written for one in members.values() if one.resource})
                entities.append({"id": identifier, "properties": properties, "resource": resource})
                # The kind is part of the link, because it decides which entities are paired.
                linked |= dict.fromkeys(members, (identifier, f"{identifier} {properties['kind']}"))
            for key, alias in aliases.items():
                entity, state = linked.get(key, (None, None))
                if state != alias["linked"]:
                    changed.append({"key": key, "entity": entity, "linked": state})
            keys += aliases
        database.write("aliases_group", entities=entities, changed=changed, keys=keys)


def _link_post(row: Row, surnames: dict[str, str], bare: Collection[str]) -> Row:
    mentions = parse_source(row["source"]).mentions
    by_alias = {alias: identifier for alias, identifier, _ in row["aliases"]}
    people = {identifier for _, identifier, kind in row["aliases"] if kind == "Person"}
    links = []
    for mention in mentions:
        if not mention.surname_only:
            links.append(by_alias[mention.alias])
            continue
        # A surname alone means the one person of that name in the window, or else somebody unknown.
        meant = {identifier for surname, identifier in row["surnames"] if surname == mention.alias}
        if len(meant) != 1 and mention.alias in bare:  # An editor has said what it means.
            links.append(by_alias[mention.alias])
            continue
        identifier = meant.pop() if len(meant) == 1 else f"{mention.alias}?"
        if identifier.endswith("?"):
            surnames[identifier] = mention.text.title() if mention.text.isupper() else mention.text
        people.add(identifier)
        links.append(identifier)
    written = dict.fromkeys(
        one for one, mention in zip(links, mentions, strict=True) if mention.field in TEXT_FIELDS
    )
    return {
        "key": row["key"],
        "links": links,
        "mentioned": sorted(written, key=lambda identifier: identifier not in people),
        "cast": _cast(links, mentions, people),
    }


def _cast(links: Sequence[str], mentions: Sequence[Mention], people: set[str]) -> str | None:
    """A key for the set of people that a post is tagged with, where they are several."""
    tagged = {
        one for one, mention in zip(links, mentions, strict=True) if mention.field == "tag" and one in people
    }
    return digest(squash(" ".join(sorted(tagged)))) if len(tagged) > 1 else None
