"""Accept all the `ready` drafts of a contact sheet at once, and take that back."""

from dataclasses import dataclass, replace

from cutline.core.errors import Conflict, CutlineError
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.sources import in_chunks
from cutline.graph.review.contact_sheet import View, accepted_together, sheet_keys
from cutline.graph.review.post_cards import cards
from cutline.services.library.workspace import Workspace
from cutline.services.review.decide import with_step
from cutline.services.review.history import change_captions, draft_of
from cutline.services.review.undo import Undone, take_back

MAX_DRAFTS = 1_000


@dataclass(frozen=True)
class ReadyDrafts:
    """The first of a sheet's. `version` changes if any of them does."""

    count: int
    version: str


def ready_drafts(database: Database, view: View) -> ReadyDrafts:
    return _ready(database, view)[1]


def accept_ready(workspace: Workspace, view: View, version: str, editor: str) -> int:
    """Returns how many. They count as one source, under the group `version`."""
    database = workspace.database
    with workspace.deciding() as loader:
        keys, ready = _ready(database, view)
        if ready.version != version:
            raise Conflict(
                "The ready drafts have changed since you looked, so none was accepted. Look again."
            )
        for chunk in in_chunks(database, keys):
            changes = [
                with_step(one, replace(draft, state="accepted", group=version), editor, (one.post.key,))
                for one in chunk
                if (draft := draft_of(one))
            ]
            change_captions(database, loader, changes, editor)
    return ready.count


def undo_accepted(workspace: Workspace, version: str, editor: str) -> Undone:
    """Those that somebody has edited since stay as they are."""
    database = workspace.database
    with workspace.deciding() as loader:
        posts = [one for chunk in in_chunks(database, accepted_together(database, version)) for one in chunk]
        if not posts:
            raise CutlineError("None of those captions is still as it was accepted.")
        return take_back(database, loader, posts, editor)


def _ready(database: Database, view: View) -> tuple[list[str], ReadyDrafts]:
    keys = sheet_keys(database, replace(view, show="drafts", level="ready"), 0, MAX_DRAFTS)
    seen = sorted((one.ref, one.caption) for one in cards(database, keys))
    return keys, ReadyDrafts(len(keys), digest(repr(seen)))
