"""Remove a person from the library for good."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import filterfalse

from cutline.captions.archive import Archive
from cutline.core.errors import CutlineError
from cutline.core.spelling import squash
from cutline.core.taken import HALF_WINDOW
from cutline.graph.database import Row
from cutline.graph.drafts import Review, write_drafts, write_reviews
from cutline.graph.sources import Stored, all_posts, read_rosters
from cutline.ingest.forgotten import Forgotten, Person, hashed
from cutline.ingest.link import read_rulings
from cutline.ingest.shapes import without_suffix
from cutline.ingest.tags import upright
from cutline.services.jobs.files import forget_in_jobs
from cutline.services.knowledge import drop_resources, store_roster
from cutline.services.workspace import Workspace


@dataclass(frozen=True)
class ForgetReport:
    """How many posts lost the name, and how many drafts were dropped."""

    posts: int
    drafts: int


def forget(workspace: Workspace, name: str) -> ForgetReport:
    """The decision is stored first, so that running it again finishes an interrupted run."""
    workspace.link()
    database = workspace.database
    person = _person(Archive(database), upright(name.strip()))
    database.write("forgotten_write", spellings=person.spellings, people=[asdict(person)])
    posts = drafts = 0
    loader = workspace.loader()
    with loader.lock:
        forgotten = Forgotten.of(database)
        for chunk in all_posts(database):
            changed = [one.post for one in chunk if forgotten.without(one.post) != one.post]
            left = dict(_drafts_without(chunk, forgotten))
            write_drafts(database, left)
            reviews = {one.post.key: (one.review, _without(one.review, forgotten, one)) for one in chunk}
            write_reviews(database, {key: now for key, (was, now) in reviews.items() if now != was})
            posts, drafts = posts + loader.write(changed), drafts + list(left.values()).count(None)
        for roster in read_rosters(database):
            store_roster(database, roster, forgotten)
        drop_resources(database, forgotten)
        ruled = [
            one
            for one in read_rulings(database).values()
            if any(map(forgotten.is_spelling, (one.alias, one.stem)))
        ]
        database.write("rulings_write", aliases=[one.alias for one in ruled], rulings=[])
        database.write("events_sweep", all=True, placed=None)
        forget_in_jobs(workspace.folder, forgotten)
        shutil.rmtree(workspace.folder.texts, ignore_errors=True)
    workspace.link()
    return ForgetReport(posts, drafts)


def remember(workspace: Workspace, name: str) -> None:
    database, key = workspace.database, squash(upright(name))
    if not Forgotten.of(database).is_spelling(key):
        raise CutlineError(f"Nobody named {name!r} has been forgotten.")
    database.write("forgotten_write", spellings=[hashed(key)], people=[])


def _drafts_without(posts: Iterable[Stored], forgotten: Forgotten) -> Iterator[tuple[str, Row | None]]:
    """The drafts that change, by key. One that names them is dropped."""
    for key, draft in ((one.post.key, one.draft) for one in posts if one.draft):
        if (kept := None if forgotten.in_draft(draft) else forgotten.unrivalled(draft)) != draft:
            yield key, kept


def _without(review: Review, forgotten: Forgotten, stored: Stored) -> Review:
    """Steps go together, since each undoes to the one before."""
    include, exclude = (
        tuple(filterfalse(forgotten.named_in, terms)) for terms in (review.include, review.exclude)
    )
    earlier = (
        replace(stored.post, decision=one) for step in review.steps for one in (step.before, step.after)
    )
    return Review(include, exclude, review.steps * all(forgotten.without(one) == one for one in earlier))


def _person(archive: Archive, name: str) -> Person:
    key = squash(name)
    entities = archive.entities(archive.named([name]).get(key, [])).values()
    people = [one for one in entities if one.kind == "Person"]
    if (typed := next((one for one in entities if one.fine), None)) and not people:
        raise CutlineError(
            f"{typed.name} is a {typed.fine} in this library, and only people can be forgotten."
        )
    earlier = [one for one in Forgotten.of(archive.database).people if hashed(key) in one.spellings]
    if len(name.split()) < 2 and not (earlier or any(not one.id.endswith("?") for one in people)):
        raise CutlineError(f"Give the full name: {name!r} may mean many people.")
    parts = without_suffix((people[0].name if people else name).split())
    surname = squash(parts[-1])
    keys, posts = (
        {key, squash(parts[0]) + surname * (len(parts) > 1)},
        {one for known in earlier for one in known.posts},
    )
    for one in people:
        [row] = archive.database.read("person_traces", id=one.id, surname=surname, half_window=HALF_WINDOW)
        keys |= set(row["keys"]) - {surname}
        posts |= set(row["posts"])
    spellings = {*map(hashed, keys), *(one for known in earlier for one in known.spellings)}
    lengths = {*map(len, keys), *(one for known in earlier for one in known.lengths)}
    return Person(
        sorted(spellings), sorted(lengths), earlier[0].surname if earlier else hashed(surname), sorted(posts)
    )
