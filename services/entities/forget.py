"""Remove a person from the library for good."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse

from cutline.captions.archive import Archive
from cutline.core.errors import CutlineError
from cutline.core.spelling import squash
from cutline.graph.analytics.stored_events import delete_events
from cutline.graph.names.knowledge_base import read_rosters
from cutline.graph.names.name_decisions import (
    ForgottenPerson,
    delete_forgotten,
    read_rulings,
    replace_rulings,
    traces_of,
    write_forgotten,
)
from cutline.graph.posts.sources import Stored, all_posts
from cutline.graph.review.draft_store import write_drafts
from cutline.graph.review.edit_history import Review, write_reviews
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.forgotten_names import Forgotten, hashed
from cutline.ingest.text.keyword_names import upright
from cutline.ingest.text.name_types import without_suffix
from cutline.services.ingest.load_knowledge import drop_resources, store_roster
from cutline.services.jobs.job_files import forget_in_jobs
from cutline.services.library.workspace import Workspace


@dataclass(frozen=True)
class ForgetReport:
    """How many posts lost the name, and how many drafts were dropped."""

    posts: int
    drafts: int


def forget(workspace: Workspace, name: str) -> ForgetReport:
    """The decision is stored first, so that running it again finishes an interrupted run."""
    database = workspace.linked()
    person = _person(Archive(database), upright(name.strip()))
    write_forgotten(database, person)
    posts = drafts = 0
    with workspace.writing() as loader:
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
        replace_rulings(database, [one.alias for one in ruled], [])
        delete_events(database)
        forget_in_jobs(workspace.folder, forgotten)
        shutil.rmtree(workspace.folder.texts, ignore_errors=True)
    return ForgetReport(posts, drafts)


def remember(workspace: Workspace, name: str) -> None:
    database, key = workspace.database, squash(upright(name))
    if not Forgotten.of(database).is_spelling(key):
        raise CutlineError(f"Nobody named {name!r} has been forgotten.")
    delete_forgotten(database, hashed(key))


def _drafts_without(
    posts: Iterable[Stored], forgotten: Forgotten
) -> Iterator[tuple[str, StoredDraft | None]]:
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


def _person(archive: Archive, name: str) -> ForgottenPerson:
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
        traces = traces_of(archive.database, one.id, surname)
        keys |= set(traces.spellings) - {surname}
        posts |= set(traces.posts)
    spellings = {*map(hashed, keys), *(one for known in earlier for one in known.spellings)}
    lengths = {*map(len, keys), *(one for known in earlier for one in known.lengths)}
    return ForgottenPerson(
        sorted(spellings), sorted(lengths), earlier[0].surname if earlier else hashed(surname), sorted(posts)
    )
