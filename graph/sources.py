"""Write and read the sources: posts as read, with their raw mentions, and rosters."""

from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter

from cutline.core.records import Mention, Roster, Source
from cutline.core.spelling import digest, squash
from cutline.graph.database import Database, Row

_SOURCE = TypeAdapter(Source)
_ROSTER = TypeAdapter(Roster)
# A first sentence shorter than this is a label, and teaches nothing about captions.
_USABLE_WORDS = 5


def parse_source(stored: str) -> Source:
    return _SOURCE.validate_json(stored)


def stored_posts(database: Database, keys: Sequence[str]) -> dict[str, tuple[str, Source]]:
    """The digest and the source of each of these posts that the graph has."""
    return {
        row["key"]: (row["digest"], parse_source(row["source"]))
        for row in database.read("posts_stored", keys=keys)
    }


def write_posts(database: Database, sources: Iterable[tuple[str, Source]]) -> None:
    """Write each (digest, source) in place of any earlier self, and leave it for the linker."""
    database.write(
        "posts_write", posts=[_post_row(*pair) for pair in sorted(sources, key=lambda pair: pair[0])]
    )


def _post_row(fingerprint: str, source: Source) -> Row:
    post = source.post.completed()
    tags = {key: tag for tag in reversed(post.keywords) if (key := squash(tag))}
    return {
        "key": post.key,
        "captioned": bool(source.text),
        "written": post.time if source.text or source.title else None,
        "tags": [{"key": key, "text": tag} for key, tag in sorted(tags.items())],
        "uses": _uses(source.mentions),
        "properties": {
            "id": post.id,
            "collection": post.collection,
            "title": post.title,
            "caption": source.text or None,
            "caption_state": "human" if source.text else None,
            "tags": sorted(tags),
            "taken": str(post.taken) if post.taken else None,
            "precision": post.taken.precision if post.taken else None,
            "time": post.time,
            "owner": post.owner,
            "url": post.url,
            "image": post.image,
            "lat": post.lat,
            "lon": post.lon,
            "language": source.language,
            "story": digest(squash(source.lead or source.title)),
            "usable": source.language == "en" and len(source.lead.split()) >= _USABLE_WORDS,
            "digest": fingerprint,
            "source": _SOURCE.dump_json(source, exclude_defaults=True).decode(),
        },
    }


def _uses(mentions: Iterable[Mention]) -> list[Row]:
    """One vote for each distinct way in which a post uses an alias."""
    votes = {
        (mention.alias, mention.text, mention.surname_only): {
            "alias": mention.alias,
            "vote": {
                "text": mention.text,
                "field": mention.field,
                "kind": mention.kind,
                "fine": mention.fine,
                "weight": mention.weight,
                "frame": mention.frame,
                "stands_for": mention.stands_for,
                "surname": mention.alias if mention.surname_only else None,
            },
        }
        for mention in sorted(mentions, key=lambda mention: (mention.field != "tag", mention.weight))
    }
    return list(votes.values())


def write_roster(database: Database, roster: Roster, mentions: Iterable[Mention]) -> None:
    """Write a roster in place of the one with the same name and scope."""
    key = digest(repr((roster.name, roster.collection, roster.since, roster.until)))
    source = _ROSTER.dump_json(roster).decode()
    database.write("roster_write", key=key, name=roster.name, source=source, uses=_uses(mentions))


def read_rosters(database: Database) -> list[Roster]:
    return [_ROSTER.validate_json(row["source"]) for row in database.read("rosters_load")]
