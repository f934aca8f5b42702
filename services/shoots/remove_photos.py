"""Take photos out of the library, with all that has been derived from them."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace

from cutline.graph.database import Database
from cutline.graph.library_record import write_weights
from cutline.graph.names.name_decisions import read_rulings, replace_rulings
from cutline.graph.posts.shoot_records import ShootPost, pending_drafts
from cutline.graph.posts.sources import delete_posts, in_chunks
from cutline.graph.review.draft_store import write_drafts
from cutline.graph.review.stale_drafts import mark_stale
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.load import CHUNK
from cutline.models.vision.picture_cache import PictureCache
from cutline.services.jobs.job_files import drop_from_jobs
from cutline.services.library.workspace import Workspace
from cutline.services.review.undo import emptied_draft

_WITHDRAWN = "a photo that it drew on has been deleted, so it is being drafted again"


def remove_photos(workspace: Workspace, posts: Sequence[ShootPost]) -> int:
    """The caller holds the write lock, and links afterwards. Returns how many other drafts drew on them.

    The posts go last, so that running it again finishes an interrupted run.
    """
    database, folder, keys = workspace.database, workspace.folder, [one.key for one in posts]
    withdrawn = _withdraw_drafts(database, set(keys), {one.id for one in posts if one.state})
    _unplace(database, set(keys))
    if any(one.state for one in posts):
        write_weights(database, None)
    drop_from_jobs(folder, set(keys))
    paths = sorted({path for one in posts for path in one.paths})
    for file in folder.picture_caches:
        if file.exists():
            with closing(PictureCache(file)) as cache:
                cache.drop(paths)
    for start in range(0, len(keys), CHUNK):
        delete_posts(database, keys[start : start + CHUNK])
        workspace.progress("Deleting photos", min(start + CHUNK, len(keys)), len(keys))
    return withdrawn


def _withdraw_drafts(database: Database, keys: Collection[str], ids: Collection[str]) -> int:
    """They are emptied at once, so that no export carries what only a deleted photo bore out."""
    citing = [key for key, draft in pending_drafts(database) if key not in keys and _cites(draft, keys, ids)]
    emptied = {
        one.post.key: emptied_draft(one.post, one.draft, _WITHDRAWN)
        for chunk in in_chunks(database, citing)
        for one in chunk
        if one.draft
    }
    write_drafts(database, emptied)
    mark_stale(database, emptied)
    return len(emptied)


def _cites(draft: StoredDraft, keys: Collection[str], ids: Collection[str]) -> bool:
    """Names give their evidence by key, and claims by id."""
    named = (one for name in (*draft.cast, *draft.rivals) for one in name.evidence)
    claimed = (one for claim in draft.model_dump().get("claims") or () for one in claim["evidence"])
    return any(one in keys for one in (*named, *draft.leans, draft.borrowed)) or any(
        one in ids for one in claimed
    )


def _unplace(database: Database, keys: Collection[str]) -> None:
    """Where namesakes have been parted, these photos show neither any more."""
    changed = []
    for ruling in read_rulings(database).values():
        kept = {key: at for key, at in zip(ruling.photos, ruling.namesakes, strict=True) if key not in keys}
        if len(kept) < len(ruling.photos):
            changed.append(replace(ruling, photos=list(kept), namesakes=list(kept.values())))
    replace_rulings(database, [one.alias for one in changed], changed)
