"""Draft one photo again, under an editor's choices."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.captions.gather.roster_members import members_for
from cutline.captions.graph_reader import GraphReader
from cutline.captions.mask import Mask
from cutline.core.caption_request import MethodName, Request
from cutline.core.errors import Conflict
from cutline.core.spelling import words
from cutline.graph.library_record import LibraryRecord
from cutline.graph.names.knowledge_base import read_rosters
from cutline.graph.review.contact_sheet import SheetPost, locate
from cutline.graph.review.draft_store import write_steered
from cutline.graph.review.edit_history import BoxLabel, Review, decisions_are_unlinked
from cutline.graph.review.stored_draft import StoredDraft
from cutline.services import arguments
from cutline.services.caption.chat_model import open_chat_writer
from cutline.services.caption.draft_captions import MODEL_LOCK, begin_drafting, draft_with_review
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.review import choices
from cutline.services.review.optimistic_locking import stored_post
from cutline.services.review.photo_details import Photo, photo_of
from cutline.services.review.refresh import logged, refresh
from cutline.services.run_options import with_checkpoint


def steer(
    workspace: Workspace,
    ref: str,
    on: Sequence[str] = (),
    off: Sequence[str] = (),
    reset: bool = False,
    method: MethodName | None = None,
    vision: bool | None = None,
    alternative: int | None = None,
    naming: BoxLabel | None = None,
) -> list[str]:
    """Draft this photo with the options of its last draft, and with an editor's new choices.

    `alternative` counts the draft's other wordings from 1. `naming` says who is in a box of the picture.
    Returns the names that were switched on, and that the draft still lacks.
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
    members = members_for(read_rosters(database), stored.post.completed())
    on = [name for one in arguments.texts(on) for name in choices.meant_by(one, members, stored.post)]
    if naming and naming.name:
        naming = replace(naming, name=choices.meant_by(naming.name, members, stored.post)[0])
    if reset:
        review, last = choices.dropped(review), None
    if alternative:
        last = last if last and last.wordings else _draft(workspace, key, request, review)[0]
        review = choices.with_alternative(review, last, alternative)
    if naming:
        review = choices.with_naming(review, last, naming)
    review = choices.switched(review, last, arguments.texts(on), arguments.texts(off))
    choices.check(database, review)
    draft, begun = _draft(workspace, key, request, review)
    with workspace.writing():
        now = stored_post(database, key)
        if (now.review, now.post.decided) != (stored.review, None):
            raise Conflict("Somebody has just changed this caption. Read it again.")
        write_steered(database, key, review, draft, begun)
    said = set(words(" ".join([draft.caption or "", *(one.name for one in draft.cast)])))
    asked = [*arguments.texts(on), *([naming.name] if naming else [])]
    return [one for one in asked if not (Mask.is_type(one) or said.issuperset(words(one)))]


def fresh_photo(workspace: Workspace, found: SheetPost) -> Photo:
    """A photo's details, after making its draft again if that is stale."""
    if found.stale:
        refresh(workspace, [found.key])
    return photo_of(workspace, found)


def link_waiting(store: GraphStore) -> None:
    """Link the captions that editors have decided. An ingest's posts are left to the ingest."""
    if decisions_are_unlinked(store.database):
        store.linked()


def _draft(
    workspace: Workspace, key: str, request: Request, review: Review
) -> tuple[StoredDraft, LibraryRecord]:
    request = with_checkpoint(workspace.folder.path, request)
    workspace.linked()
    begun, graph = begin_drafting(workspace, [key]), GraphReader(workspace.database)
    photo = workspace.linked_photos(graph, [key])[0]
    with MODEL_LOCK, open_chat_writer(workspace, request, logged, keeps=True) as writing:
        return draft_with_review(workspace, graph, photo, request, review, logged, writing).stored(), begun
