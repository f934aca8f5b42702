"""Draft one photo again: under a changed mask, or because a caption near it has changed."""

import logging
from collections.abc import Sequence

from cutline.captions.archive import Archive
from cutline.core.caption_request import MethodName, Request
from cutline.core.errors import Conflict, CutlineError, Problem
from cutline.graph.database import Unreachable
from cutline.graph.review.contact_sheet import locate
from cutline.graph.review.draft_store import write_drafts
from cutline.graph.review.edit_history import Naming, Review, decisions_are_unlinked, write_reviews
from cutline.graph.review.stale_drafts import clear_stale, next_stale
from cutline.graph.review.stored_draft import StoredDraft
from cutline.services import arguments
from cutline.services.caption.chosen_writer import open_writing
from cutline.services.caption.draft_captions import MODELS, steered_draft
from cutline.services.library.workspace import Workspace
from cutline.services.orders import with_checkpoint
from cutline.services.review import choices
from cutline.services.review.photo_details import Photo, photo_of
from cutline.services.review.versions import stored_post

_LOG = logging.getLogger("cutline")


def steer(
    workspace: Workspace,
    ref: str,
    on: Sequence[str] = (),
    off: Sequence[str] = (),
    reset: bool = False,
    method: MethodName | None = None,
    vision: bool | None = None,
    alternative: int | None = None,
    naming: Naming | None = None,
) -> None:
    """Draft this photo with the options of its last draft, and with an editor's new choices.

    `alternative` counts the draft's other wordings from 1. `naming` says who is in a box of the picture.
    """
    database = workspace.database
    stored = stored_post(database, key := locate(database, ref).key)
    if stored.post.decided:
        raise Conflict("This caption has been decided; undo that to draft it again.")
    request = stored.draft.request if stored.draft else Request(vision=False)
    if method and method != request.method:
        request = request.model_copy(update={"method": method, "model": None, "vision": True})
    if vision is not None:
        request = request.model_copy(update={"vision": vision})
    review, last = stored.review, stored.draft
    if reset:
        review, last = choices.dropped(review), None
    if alternative:
        last = last if last and last.wordings else _draft(workspace, key, request, review)
        review = choices.with_alternative(review, last, alternative)
    if naming:
        review = choices.with_naming(review, last, naming)
    review = choices.switched(review, last, arguments.texts(on), arguments.texts(off))
    choices.check(database, review)
    draft = _draft(workspace, key, request, review)
    with workspace.folder.lock("write"):
        now = stored_post(database, key)
        if (now.review, now.post) != (stored.review, stored.post):
            raise Conflict("Somebody has just changed this caption. Read it again.")
        write_reviews(database, {key: review})
        write_drafts(database, {key: draft})


def fresh_photo(workspace: Workspace, ref: str) -> Photo:
    """A stale draft is made again before it is shown."""
    if (found := locate(workspace.database, ref)).stale:
        refresh(workspace, found.key, found.stale)
    return photo_of(workspace, found)


def refresh(workspace: Workspace, key: str, stale: str) -> None:
    """A draft that cannot be made again stays as it is."""
    database = workspace.database
    try:
        stored = stored_post(database, key)
        if stored.draft and not stored.post.decided:
            draft = _draft(workspace, key, stored.draft.request, stored.review)
            with workspace.folder.lock("write"):
                if stored_post(database, key) == stored:
                    write_drafts(database, {key: draft})
    except Unreachable:
        raise
    except CutlineError as error:
        _LOG.warning("A draft could not be made again: %s", error)
    clear_stale(database, key, stale)


def refresh_next(workspace: Workspace) -> bool:
    """Returns whether there was a stale draft."""
    if found := next_stale(workspace.database):
        refresh(workspace, *found)
    return bool(found)


def link_waiting(workspace: Workspace) -> None:
    """Link the captions that editors have decided. An ingest's posts are left to the ingest."""
    if decisions_are_unlinked(workspace.database):
        workspace.linked()


def _draft(workspace: Workspace, key: str, request: Request, review: Review) -> StoredDraft:
    def note(problem: Problem) -> None:
        _LOG.warning("%s", problem)

    request, archive = with_checkpoint(workspace.folder.path, request), Archive(workspace.database)
    link_waiting(workspace)
    photo = workspace.linked_records(archive, [key])[0]
    with MODELS, open_writing(workspace, request, note, keeps=True) as writing:
        return steered_draft(workspace, archive, photo, request, review, note, writing).stored()
