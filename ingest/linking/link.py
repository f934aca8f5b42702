"""Derive entities, links and co-occurrence from the stored sources. No tagger runs here.

Writers leave a label on what they touched, and each step clears one label and sets the next:
Unweighed → Ungrouped → Unnamed and Unlinked → Loose. An interrupted pass goes on where it stopped.
"""

from collections.abc import Collection, Mapping, Sequence

from pydantic import TypeAdapter

from cutline.core.progress import Progress
from cutline.core.records import TEXT_FIELDS, Mention
from cutline.core.spelling import digest, squash
from cutline.graph.database import Database
from cutline.graph.library_record import revise
from cutline.graph.names.alias_merging import (
    AliasLink,
    WeighedAlias,
    merge_aliases,
    name_hashtags,
    sweep_entities,
    ungrouped_aliases,
    unweighed_aliases,
    write_weighed,
)
from cutline.graph.names.co_occurrence import (
    PostLinks,
    UnlinkedPost,
    count_unlinked,
    unlinked_posts,
    write_co_occurrence,
)
from cutline.graph.names.knowledge_base import class_parents
from cutline.graph.names.name_decisions import Ruling, read_rulings
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.linking.alias_resolution import AliasMeaning, describe, group, weigh, winner

_READING = TypeAdapter(AliasMeaning)


def link(database: Database, progress: Progress) -> None:
    revise(database)
    rulings = read_rulings(database)
    bare = {alias for alias, ruling in rulings.items() if ruling.bare}
    _weigh_aliases(database, rulings, bare)
    _group_aliases(database)
    name_hashtags(database)
    _link_posts(database, bare, progress)
    sweep_entities(database)


def _weigh_aliases(database: Database, rulings: Mapping[str, Ruling], bare: Collection[str]) -> None:
    taxonomy = None
    while aliases := unweighed_aliases(database, bare):
        taxonomy = taxonomy or Taxonomy(class_parents(database))
        readings = {one.key: weigh(one.key, one.votes, one.resources, taxonomy, rulings) for one in aliases}
        write_weighed(database, [_weighed(key, reading) for key, reading in readings.items()])


def _weighed(key: str, reading: AliasMeaning | None) -> WeighedAlias:
    if not reading:
        return WeighedAlias(key, key, None, None)
    return WeighedAlias(key, reading.stem, reading.surname, _READING.dump_json(reading).decode())


def _group_aliases(database: Database) -> None:
    while stems := ungrouped_aliases(database):
        entities, changed = [], []
        for stem, aliases in stems.items():
            readings = {one.key: _READING.validate_json(one.reading) for one in aliases if one.reading}
            links = {one.key: AliasLink(one.key, None, None) for one in aliases}
            for identifier, members in group(stem, readings).items():
                entity = describe(identifier, members)
                resource = winner({one.resource: one.written for one in members.values() if one.resource})
                entities.append((entity, resource))
                # The kind is part of the link, because it decides which entities are paired.
                links |= {key: AliasLink(key, identifier, f"{identifier} {entity.kind}") for key in members}
            changed += [links[one.key] for one in aliases if links[one.key].linked != one.linked]
        keys = [one.key for aliases in stems.values() for one in aliases]
        merge_aliases(database, keys, entities, changed)


def _link_posts(database: Database, bare: Collection[str], progress: Progress) -> None:
    done, total = 0, count_unlinked(database)
    while posts := unlinked_posts(database):
        surnames: dict[str, str] = {}
        links = [_link_post(post, surnames, bare) for post in posts]
        write_co_occurrence(database, links, surnames)
        done += len(posts)
        progress("Linking names", min(done, total), total)


def _link_post(post: UnlinkedPost, surnames: dict[str, str], bare: Collection[str]) -> PostLinks:
    mentions, people = post.mentions, set(post.people)
    links = []
    for mention in mentions:
        if not mention.surname_only:
            links.append(post.entities[mention.alias])
            continue
        # A surname alone means the one person of that name in the window, or else somebody unknown.
        meant = {identifier for surname, identifier in post.bearers if surname == mention.alias}
        if len(meant) != 1 and mention.alias in bare:  # An editor has said what it means.
            links.append(post.entities[mention.alias])
            continue
        identifier = meant.pop() if len(meant) == 1 else f"{mention.alias}?"
        if identifier.endswith("?"):
            surnames[identifier] = mention.text.title() if mention.text.isupper() else mention.text
        people.add(identifier)
        links.append(identifier)
    written = dict.fromkeys(
        one for one, mention in zip(links, mentions, strict=True) if mention.field in TEXT_FIELDS
    )
    people_first = sorted(written, key=lambda identifier: identifier not in people)
    return PostLinks(post.key, links, people_first, _cast(links, mentions, people))


def _cast(links: Sequence[str], mentions: Sequence[Mention], people: set[str]) -> str | None:
    """A key for the set of people that a post is tagged with, where they are several."""
    tagged = {
        one for one, mention in zip(links, mentions, strict=True) if mention.field == "tag" and one in people
    }
    return digest(squash(" ".join(sorted(tagged)))) if len(tagged) > 1 else None
