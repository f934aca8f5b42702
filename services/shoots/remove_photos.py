"""Take photos out of the library, with all that has been derived from them."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace

from cutline.graph.database import Database
from cutline.graph.library_record import write_weights
from cutline.graph.names.name_decisions import read_rulings, replace_rulings
from cutline.graph.posts.post_store import delete_posts, in_chunks
from cutline.graph.posts.shoot_records import ShootPost
from cutline.graph.review.draft_store import dependents, write_drafts
from cutline.graph.review.stale_drafts import mark_stale
from cutline.ingest.load import CHUNK
from cutline.models.vision.picture_cache import PictureCache
from cutline.services.jobs.job_files import drop_from_jobs
from cutline.services.library.graph_store import GraphStore
from cutline.services.review.empty_drafts import emptied

_WITHDRAWN = "a photo that it drew on has been deleted, so it is being drafted again"


def remove_photos(store: GraphStore, posts: Sequence[ShootPost]) -> int:
    """Delete posts, and return how many other drafts drew on them. The caller links afterwards.

    The posts go last, so that running it again finishes an interrupted run.
    """
    folder, keys = store.folder, [one.key for one in posts]
    with store.writing(stop_linker=True) as database:
        drawing = in_chunks(database, sorted(set(dependents(database, keys)) - set(keys)))
        withdrawn = emptied((one for chunk in drawing for one in chunk if one.pending), _WITHDRAWN)
        mark_stale(database, withdrawn)
        write_drafts(database, withdrawn)
        _drop_from_rulings(database, set(keys))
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
            store.progress("Deleting photos", min(start + CHUNK, len(keys)), len(keys))
    return len(withdrawn)


def _drop_from_rulings(database: Database, keys: Collection[str]) -> None:
    """Remove these photos from the rulings that say which namesake each photo shows."""
    changed = []
    for ruling in read_rulings(database).values():
        kept = {key: at for key, at in zip(ruling.photos, ruling.namesakes, strict=True) if key not in keys}
        if len(kept) < len(ruling.photos):
            changed.append(replace(ruling, photos=list(kept), namesakes=list(kept.values())))
    replace_rulings(database, [one.alias for one in changed], changed)
