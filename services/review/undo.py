"""Undo a decision, and retract the accepted captions that depended on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cutline.core.errors import CutlineError
from cutline.core.records import Decision
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, stored_posts
from cutline.graph.posts.selection import boilerplate_wordings
from cutline.graph.review.contact_sheet import accepted_together
from cutline.graph.review.draft_store import dependents
from cutline.graph.review.edit_history import Change
from cutline.models.text.lexicon import stems
from cutline.services.library.graph_store import GraphStore
from cutline.services.review.change_captions import CaptionChange, change_captions
from cutline.services.review.optimistic_locking import check_version, last_step, stored_post


@dataclass(frozen=True)
class Undone:
    """The ids of the posts whose decision was undone, and of those accepted on the strength of it."""

    posts: list[str]
    retracted: list[str]


def undo(
    store: GraphStore, ref: str, version: str, editor: str, alone: bool = False, dry_run: bool = False
) -> Undone:
    """Take back a post's last decision.

    Unless `alone`, its burst's go too, and the acceptances that rest on it.
    """
    database = store.database

    def plan() -> list[CaptionChange]:
        check_version(stored := stored_post(database, ref), version, "")
        if not stored.post.decided:
            raise CutlineError("This caption has no decision to undo.")
        if alone:
            return [_undo_change(database, stored, "undone")]
        together = stored_posts(database, step.frames).values() if (step := last_step(stored)) else [stored]
        return _undo_cascade(database, [one for one in together if one.post.decided == stored.post.decided])

    return _undone(plan() if dry_run else change_captions(store, editor, plan))


def undo_accepted(store: GraphStore, keys: Sequence[str], editor: str) -> Undone:
    """Undo the acceptance of these captions. Those that have been edited since stay as they are."""

    def plan() -> list[CaptionChange]:
        posts = stored_posts(store.database, keys).values()
        return _undo_cascade(store.database, [one for one in posts if one.source.state == "accepted"])

    return _undone(change_captions(store, editor, plan))


def undo_group(store: GraphStore, group: str, editor: str) -> Undone:
    if not (keys := accepted_together(store.database, group)):
        raise CutlineError("None of those captions is still as it was accepted.")
    return undo_accepted(store, keys, editor)


def _undo_cascade(database: Database, posts: Sequence[StoredPost]) -> list[CaptionChange]:
    changes = [_undo_change(database, one, "undone") for one in posts]
    while True:
        lost = {
            one.stored.post.key: _stems(one.stored.post.decided) - _stems(one.decision) for one in changes
        }
        leaning = stored_posts(database, dependents(database, sorted(lost))).values()
        if not (resting := [one for one in leaning if _depends_on(one, lost)]):
            return changes
        changes += [_undo_change(database, one, "retracted") for one in resting]


def _undone(changes: Sequence[CaptionChange]) -> Undone:
    return Undone(
        *([one.stored.post.id for one in changes if one.kind == kind] for kind in ("undone", "retracted"))
    )


def _undo_change(database: Database, stored: StoredPost, kind: Change) -> CaptionChange:
    """The change that undoes a post's last decision. Its draft is reopened if no caption is left."""
    before = step.before if (step := last_step(stored)) else None
    lacking = not stored.source.replaced or stored.wording in boilerplate_wordings(database, [stored.wording])
    return CaptionChange(stored, before, kind, reopens=lacking and not before)


def _stems(decision: Decision | None) -> set[str]:
    return set(stems(decision.text)) if decision and decision.state != "draft" else set()


def _depends_on(stored: StoredPost, lost: Mapping[str, set[str]]) -> bool:
    """Whether an accepted draft has a claim whose supporting captions have all lost words that it uses."""
    decided, draft = stored.post.decided, stored.draft
    if not (draft and decided and decided.state == "accepted" and decided.text == draft.caption):
        return False
    said = _stems(decided)
    fallen = {key for key, words in lost.items() if words & said}
    return stored.post.key not in lost and any(map(fallen.issuperset, draft.rests))
