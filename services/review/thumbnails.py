"""A post's picture for a page. It is always decoded and written anew, so no file's own bytes are sent."""

import io
from contextlib import closing
from threading import Semaphore

from cutline.core.errors import NotFound
from cutline.graph.review.contact_sheet import locate
from cutline.models.vision.picture_cache import PictureCache
from cutline.models.vision.picture_files import UnreadablePicture, open_picture
from cutline.services.library.workspace import Workspace

SIDES = {"small": 480, "large": 1_600}
_DECODERS = Semaphore(2)  # A scan can take a gigabyte.


def picture_of(workspace: Workspace, ref: str, size: str) -> bytes:
    """A post's picture as a JPEG without metadata. If its drive is not connected, the last one cached."""
    if size not in SIDES or not (path := locate(workspace.database, ref).image):
        raise NotFound("This photo has no such picture.")
    with closing(PictureCache(workspace.folder.previews, workspace.settings.cache_mb)) as cache:
        return cache.last(size, path) or cache.put(size, path, _rendered(path, SIDES[size]))


def _rendered(path: str, side: int) -> bytes:
    with _DECODERS:
        try:
            picture = open_picture(path, side)
        except UnreadablePicture as cause:
            raise NotFound(f"{str(cause)[:1].upper()}{str(cause)[1:]}.") from cause
        picture.thumbnail((side, side))
    colours = picture.info.get("icc_profile")
    picture.info = {}
    picture.save(
        out := io.BytesIO(),
        "JPEG",
        quality=84,
        icc_profile=colours if b"RGB " in (colours or b"")[:20] else None,
    )
    return out.getvalue()
