"""Migrations from each format of the graph to the next."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import PurePath, PurePosixPath

from cutline.core.dates import UPLOADED
from cutline.core.records import Post
from cutline.graph.database import Database, Row
from cutline.graph.names.alias_merging import mark_all_aliases
from cutline.graph.names.knowledge_base import amend_roster, keyed_rosters
from cutline.graph.posts.post_lookup import keys_by_id
from cutline.graph.posts.post_store import StoredPost, all_posts, amend_posts, indexed_properties, source_json
from cutline.graph.posts.shoot_records import read_records
from cutline.graph.review.draft_store import dependencies_of, write_drafts
from cutline.graph.review.edit_history import HistoryEntry, review_properties
from cutline.graph.review.history import change_of
from cutline.graph.review.stored_draft import StoredDraft, WeighedName

_OTHER_SERVICES = ("flickr#", "takeout#")


def create_indexes(database: Database) -> None:
    database.write("schema/indexes_create")
    database.read("schema/indexes_await")


def _add_indexed_properties(database: Database) -> None:
    create_indexes(database)
    for chunk in all_posts(database):
        amend_posts(database, {one.post.key: indexed_properties(one.source) for one in chunk})
        write_drafts(database, {one.post.key: _with_level(one.draft) for one in chunk if one.draft})


def _add_review_levels(database: Database) -> None:
    create_indexes(database)
    for chunk in all_posts(database):
        amend_posts(
            database,
            {one.post.key: {"draft": _with_level(one.draft).to_json()} for one in chunk if one.draft},
        )


def _with_level(draft: StoredDraft) -> StoredDraft:
    """Give an old draft a review level from `needs_review`. It gets no confidence, as none was computed."""
    if "review" in draft.model_fields_set:
        return draft
    level = "ready" if not draft.needs_review else "check" if draft.caption else "doubtful"
    return draft.changed(review=level, confidence=None, claims=(), alternatives=(), background=None)


def _with_cast(draft: StoredDraft) -> StoredDraft:
    """Fill in the `cast` of a format 1 draft from its `names`."""
    cast = (WeighedName(name=one.text, type=one.type, confidence=one.confidence) for one in draft.names)
    return draft.changed(cast=tuple(cast))


def _add_relations(database: Database) -> None:
    """Mark every alias, so that the next linking derives all entities again, with their relations."""
    create_indexes(database)
    mark_all_aliases(database)


def _add_grounds(database: Database) -> None:
    """Tie each draft to its evidence, and record who wrote the histories, alt texts and rosters."""
    create_indexes(database)
    statuses = []
    for chunk in all_posts(database):
        claimed = {one.post.key: _claimed_ids(one.draft) for one in chunk if one.draft}
        keys = keys_by_id(database, set().union(*claimed.values()))
        grounds = [
            dependencies_of(
                key, draft.changed(leans=(*draft.leans, *chain(*map(keys.__getitem__, claimed[key]))))
            )
            for one in chunk
            if (draft := one.draft) and (key := one.post.key)
        ]
        database.write("review/grounds_write", grounds=grounds)
        amend_posts(
            database,
            {one.post.key: _authorship(one) for one in chunk if one.post.decided or one.review.steps},
        )
        bare = {
            one.post.key: one.draft for one in chunk if one.draft and one.draft.names and not one.draft.cast
        }
        amend_posts(database, {key: {"draft": _with_cast(draft).to_json()} for key, draft in bare.items()})
        statuses += [one.post.key for one in chunk if _may_be_status(one.post)]
    for shoot in read_records(database):
        unread = {PurePosixPath(key).name for key, one in shoot.choices.items() if one.role == "unread"}
        for key, roster in keyed_rosters(database).items():
            if roster.collection == shoot.collection and roster.name in unread:
                amend_roster(database, key, replace(roster, added=roster.members))
    database.write("schema/grounds_migrate", statuses=statuses)


def _claimed_ids(draft: StoredDraft) -> set[str]:
    return {one for claim in draft.model_dump().get("claims") or () for one in claim["evidence"]}


def _authorship(stored: StoredPost) -> Row:
    """A post's properties with a history (format 2 had only steps) and the author of its alt text.

    An alt text that is neither the draft's nor the start of the caption is a person's.
    """
    review, post = stored.review, stored.post
    history = review.history or tuple(
        HistoryEntry(change_of(one.after), one.after, one.editor) for one in review.steps
    )
    if (decided := post.decided) and (alt_text := decided.alt_text):
        made = alt_text == (stored.draft and stored.draft.alt_text) or decided.text.startswith(
            alt_text.rstrip(".…")
        )
        post = replace(post, decision=replace(decided, alt_by_person=not made))
    return {
        **review_properties(replace(review, history=history)),
        "source": source_json(replace(stored.source, post=post)),
    }


def _may_be_status(post: Post) -> bool:
    """Whether a post may have been read from Mastodon. Only the file can say whether it is private."""
    listed = post.taken and post.taken.doubt == UPLOADED and not post.key.startswith(_OTHER_SERVICES)
    pictured = post.url and "media_attachments" in PurePath(post.image or "").parts
    return bool((listed and post.origin) or pictured)


Migration = Callable[[Database], None]
# MIGRATIONS[n] takes a graph from format n to n + 1. It must be safe to run again after a crash.
MIGRATIONS: Mapping[int, Migration] = {
    1: _add_indexed_properties,
    2: _add_review_levels,
    3: _add_relations,
    4: _add_grounds,
}


def unscreened_statuses(database: Database) -> list[str]:
    """The keys of the posts that a migration has taken for Mastodon's, and that may be private."""
    return [row["key"] for row in database.read("schema/statuses_unscreened")]


def end_screening(database: Database) -> None:
    database.write("schema/statuses_screened")
