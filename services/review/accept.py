"""Accept many drafts at once: those that a command selects, or the `ready` ones of a contact sheet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cutline.core.errors import Conflict, Report
from cutline.core.progress import Say
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, stored_posts
from cutline.graph.posts.selection import LACKING
from cutline.graph.review.contact_sheet import View, sheet_keys
from cutline.graph.review.post_cards import cards_by_key
from cutline.ingest.load import CHUNK
from cutline.ingest.text.placeholders import open_gap
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.review.change_captions import (
    CaptionChange,
    change_captions,
    decision_for,
    draft_of,
    group_of,
)
from cutline.services.review.refresh import refresh
from cutline.services.review.undo import undo_accepted

BY_COMMAND = "the command line"
MAX_DRAFTS = 1_000


@dataclass(frozen=True)
class ReadyDrafts:
    """The captions of a sheet's first ready drafts, by key. `version` changes if any of them does."""

    captions: Mapping[str, str | None]

    @property
    def count(self) -> int:
        return len(self.captions)

    @property
    def version(self) -> str:
        return digest(repr(sorted(self.captions.items())))


def accept_selected(
    workspace: Workspace,
    states: Mapping[str, str | None],
    named: bool,
    doubtful: bool,
    report: Report,
    say: Say,
) -> int:
    """Accept drafts, and return how many. Those that need review are left, unless `named` or `doubtful`."""
    keys, left = [key for key, state in states.items() if named or state in LACKING], set()
    unfinished: set[str] = set()
    refresh(workspace, keys, report, say)

    def is_wanted(stored: StoredPost, text: str) -> bool:
        if open_gap(text, stored.post):
            unfinished.add(stored.post.key)
            return False
        if not (sure := named or doubtful or bool(stored.draft and not stored.draft.needs_review)):
            left.add(stored.post.key)
        return sure

    accepted = _accept(workspace, keys, is_wanted, group_of(keys), BY_COMMAND)
    workspace.linked()
    if unfinished:
        say(f"Drafts that still have a gap, and were left for you to finish: {len(unfinished)}.")
    if left:
        say(f"Drafts that need review, and were left: {len(left)}. --doubtful accepts them too.")
    return accepted


def unaccept_selected(store: GraphStore, states: Mapping[str, str | None], say: Say) -> int:
    """Turn accepted captions back into drafts, and return how many. Edited captions stay."""
    undone = undo_accepted(store, [key for key, state in states.items() if state == "accepted"], BY_COMMAND)
    store.linked()
    if undone.retracted:
        say(f"Accepted on the strength of them, and now to be reviewed again: {', '.join(undone.retracted)}.")
    return len(undone.posts)


def ready_drafts(database: Database, view: View) -> ReadyDrafts:
    found = cards_by_key(
        database, sheet_keys(database, replace(view, show="drafts", level="ready"), 0, MAX_DRAFTS)
    )
    return ReadyDrafts({key: one.caption for key, one in found.items() if not one.stale})


def accept_ready(store: GraphStore, view: View, version: str, editor: str) -> int:
    """Accept a sheet's ready drafts, and return how many. They count as one source, the group `version`."""
    if (ready := ready_drafts(store.database, view)).version != version:
        raise Conflict("The ready drafts have changed since you looked, so none was accepted. Look again.")
    return _accept(
        store, list(ready.captions), lambda one, text: ready.captions[one.post.key] == text, version, editor
    )


def _accept(
    store: GraphStore,
    keys: Sequence[str],
    is_wanted: Callable[[StoredPost, str], bool],
    group: str,
    editor: str,
) -> int:
    def plan(chunk: Sequence[str]) -> list[CaptionChange]:
        return [
            CaptionChange(one, decision_for(draft, draft.text, None, group), in_bulk=True)
            for one in stored_posts(store.database, chunk).values()
            if (draft := draft_of(one)) and is_wanted(one, draft.text)
        ]

    chunks = (keys[start : start + CHUNK] for start in range(0, len(keys), CHUNK))
    return sum(len(change_captions(store, editor, partial(plan, chunk))) for chunk in chunks)
