"""Makes stale drafts again. Whatever shows, accepts or exports a draft calls `refresh` first."""

import logging
from collections import defaultdict, deque
from collections.abc import Sequence

from cutline.core.errors import CutlineError, Problem, Report, one_line
from cutline.core.progress import Say, ignore_message
from cutline.graph.database import Unreachable
from cutline.graph.posts.post_store import StoredPost, in_chunks
from cutline.graph.review.draft_store import write_drafts
from cutline.graph.review.stale_drafts import next_stale, stale_among
from cutline.graph.review.stored_draft import StoredDraft
from cutline.services.caption.draft_captions import MODEL_LOCK, begin_drafting, stored_drafts
from cutline.services.library.workspace import Workspace
from cutline.services.review.empty_drafts import emptied
from cutline.services.run_options import with_checkpoint

_AT_ONCE = 4  # Between an editor's requests.


def logged(problem: Problem) -> None:
    logging.getLogger("cutline").warning("%s", problem)


def refresh(
    workspace: Workspace,
    keys: Sequence[str],
    report: Report = logged,
    say: Say = ignore_message,
    verify: bool = False,
) -> None:
    """Make these posts' stale drafts again, with the options that they had. One that fails is emptied.

    `verify` is for drafts that are exported unread: it also redoes any from before the library's last change.
    """
    if verify:
        workspace.linked()
        begin_drafting(workspace, keys)
    if not (stale := stale_among(workspace.database, keys, verify)):
        return
    say(f"Drafts that are out of date, and are made again first: {len(stale):,}.")
    alike: dict[str, list[tuple[StoredPost, StoredDraft]]] = defaultdict(list)
    for chunk in in_chunks(workspace.linked(), stale):
        for one, draft in ((one, one.draft) for one in chunk if one.draft):
            alike[draft.request.model_dump_json()].append((one, draft))
    for group in alike.values():
        try:
            request = with_checkpoint(workspace.folder.path, group[0][1].request)
            with MODEL_LOCK:
                again = stored_drafts(
                    workspace, [one.post.key for one, _ in group], request, report, again=True
                )
                deque(again, maxlen=0)
        except Unreachable:
            raise
        except CutlineError as error:
            reason = f"it was out of date, and could not be drafted again: {one_line(error)}"
            left = set(stale_among(workspace.database, [one.post.key for one, _ in group], verify))
            begun = begin_drafting(workspace, ())
            with workspace.writing():
                write_drafts(
                    workspace.database,
                    emptied((one for one, _ in group if one.post.key in left), reason),
                    begun,
                )
            report(Problem("the library", f"{len(left):,} drafts", reason))


def refresh_next(workspace: Workspace) -> bool:
    """Make the next few stale drafts again, and return whether there were any."""
    refresh(workspace, keys := next_stale(workspace.database, _AT_ONCE))
    return bool(keys)
