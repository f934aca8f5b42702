"""Derive entities, links, co-occurrence and relations from the stored sources. No tagger runs here.

Writers leave a label on what they touched, and each step clears one label and sets the next:
Unweighed → Weighing → Ungrouped → Unnamed and Unlinked → Loose. An interrupted pass goes on where it stopped.
Posts may be written during a pass. What they touch is labelled again, for the next.
"""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache, partial

from pydantic import TypeAdapter

from cutline.core.progress import Progress
from cutline.graph.database import Database, Unreachable
from cutline.graph.library_record import revise
from cutline.graph.names.alias_merging import (
    AliasLink,
    WeighedAlias,
    aliases_of_stem,
    linker_has_work,
    merge_aliases,
    name_hashtags,
    read_sense_examples,
    sweep_entities,
    ungrouped_aliases,
    unweighed_aliases,
    write_weighed,
)
from cutline.graph.names.co_occurrence import (
    count_unlinked,
    named_with_keyword,
    unlinked_keys,
    unlinked_posts,
    write_co_occurrence,
)
from cutline.graph.names.keyword_decisions import read_keyword_decisions
from cutline.graph.names.knowledge_base import class_parents
from cutline.graph.names.name_decisions import Ruling, read_rulings
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.linking.alias_resolution import AliasMeaning, group, weigh, winner
from cutline.ingest.linking.post_links import PostLinker
from cutline.ingest.linking.senses import SenseChooser, chosen_namesakes, senses_of

_THREADS = min((os.cpu_count() or 1) + 1, 4)
_ROUNDS = 4
_READING = TypeAdapter(AliasMeaning)


def link(database: Database, writing: AbstractContextManager[object], progress: Progress) -> None:
    """Run a linking pass. The caller holds the link lock, and `writing` is held only for short writes."""
    if not linker_has_work(database):
        return
    rulings = read_rulings(database)
    bare = {alias for alias, ruling in rulings.items() if ruling.bare}
    _weigh_aliases(database, rulings, bare)
    _group_aliases(database, rulings, writing)
    _repeat_with_lock(partial(name_hashtags, database), writing)
    _link_posts(database, rulings, bare, progress)
    revise(database)
    _repeat_with_lock(partial(sweep_entities, database), writing)


def _repeat_with_lock(step: Callable[[], bool], writing: AbstractContextManager[object]) -> None:
    while True:
        with writing:
            if not step():
                return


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


def _group_aliases(
    database: Database, rulings: Mapping[str, Ruling], writing: AbstractContextManager[object]
) -> None:
    while stems := ungrouped_aliases(database):
        entities, changed = [], []
        for stem, aliases in stems.items():
            readings = {one.key: _READING.validate_json(one.reading) for one in aliases if one.reading}
            links = {one.key: AliasLink(one.key, (), None) for one in aliases}
            for identifier, members in group(stem, readings).items():
                senses = senses_of(identifier, members, rulings, partial(read_sense_examples, database))
                resource = winner({one.resource: one.written for one in members.values() if one.resource})
                entities += [(one, resource if one.id == identifier else None) for one in senses.entities]
                # The kinds are part of the link, because they decide what is paired and what is related.
                linked = " ".join((senses.basis, *(f"{one.id}:{one.kind}" for one in senses.entities)))
                links |= {key: AliasLink(key, found, linked) for key, found in senses.by_alias.items()}
            changed += [links[one.key] for one in aliases if links[one.key].linked != one.linked]
        keys = [one.key for aliases in stems.values() for one in aliases]
        with writing:
            merge_aliases(database, keys, entities, changed)


def _link_posts(
    database: Database, rulings: Mapping[str, Ruling], bare: Collection[str], progress: Progress
) -> None:
    @cache
    def chooser(stem: str) -> SenseChooser:
        aliases = aliases_of_stem(database, stem)
        placed = chosen_namesakes(aliases, rulings)
        return SenseChooser(
            frozenset(aliases), read_sense_examples(database, aliases, sorted(placed)), placed
        )

    done, total = 0, count_unlinked(database)
    decisions = read_keyword_decisions(database) if total else {}
    keyworded: dict[str, dict[str, int]] = {}

    def link_share(keys: Sequence[str]) -> int:
        posts = unlinked_posts(database, keys)
        surnames = {one.alias for post in posts for one in post.source.mentions if one.surname_only}
        keyworded.update(named_with_keyword(database, {one for one in surnames if one not in keyworded}))
        linker = PostLinker(bare, keyworded, decisions, chooser)
        write_co_occurrence(database, list(map(linker.link, posts)), linker.strangers)
        return len(posts)

    # No post's links depend on another's, so Neo4j writes several shares at once.
    threads = _THREADS
    while total and (shares := unlinked_keys(database, _ROUNDS * threads)):
        with ThreadPoolExecutor(threads) as pool:
            try:
                for count in pool.map(link_share, shares):
                    progress("Linking names", min(done := done + count, total), total)
            except Unreachable:  # The shares may have wanted each other's locks, or all the memory.
                if threads == 1:
                    raise
                threads = 1
