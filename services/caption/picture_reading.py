"""Open what reads numbers, text and faces for a run, and teach it the library's faces."""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from cutline.captions.archive import Archive
from cutline.captions.see.face_gallery import Gallery
from cutline.captions.see.face_lessons import Lesson, Told, gather_lessons, lesson_of
from cutline.captions.see.viewer import Viewer
from cutline.core.progress import Progress
from cutline.graph.library_record import read_library
from cutline.models.reading.close_looks import CloseLooks
from cutline.services.library.workspace import Workspace
from cutline.services.select_posts import Report

_LAST: dict[object, Gallery] = {}  # A worker's next chunk, or the admin's next draft, need not learn again.


@contextmanager
def open_viewer(
    workspace: Workspace, archive: Archive, wanted: bool, report: Report
) -> Iterator[Viewer | None]:
    """None unless a roster or a setting asks for pictures to be read."""
    settings = workspace.settings
    if not (wanted and (archive.rosters or settings.read_text or settings.faces)):
        yield None
        return
    with closing(CloseLooks(workspace.folder, settings, workspace.progress, report)) as looks:
        gallery = partial(_gallery, workspace, archive, looks) if settings.faces else None
        yield Viewer(archive, looks, settings.read_text, gallery)


def _gallery(workspace: Workspace, archive: Archive, looks: CloseLooks) -> Gallery:
    library = read_library(archive.database)
    key = (library.id, library.revision, archive.hidden, workspace.settings.face_models, looks.store.edition)
    if (gallery := _LAST.get(key)) is None:
        _LAST.clear()
        gallery = _LAST[key] = Gallery(gather_lessons(archive, partial(_lessons, looks, workspace.progress)))
    return gallery


def _lessons(looks: CloseLooks, progress: Progress, photos: Sequence[Told]) -> Iterator[Lesson]:
    """Workers go through the pictures in different orders, and so share the first look at them."""
    for done, told in enumerate(random.sample(photos, len(photos)), 1):
        path = told.record.post.image or ""
        if faces := looks.faces([path]).get(path):
            yield lesson_of(told, faces, looks.figures([path]).get(path, []))
        progress("Learning faces", done, len(photos))
