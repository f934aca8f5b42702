"""Open the reader of numbers, text and faces for a run, and build the library's face gallery."""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from cutline.captions.graph_reader import GraphReader
from cutline.captions.recognition.face_examples import (
    FaceExample,
    LabelledPhoto,
    face_example,
    gather_face_examples,
)
from cutline.captions.recognition.face_matching import Gallery
from cutline.captions.recognition.picture_reader import PictureReader
from cutline.core.errors import Report
from cutline.core.progress import Progress
from cutline.core.settings import Settings
from cutline.graph.library_record import read_library
from cutline.models.detection.cached_detectors import CachedDetectors
from cutline.services.library.workspace import Workspace

_CACHE: dict[object, Gallery] = {}  # A worker's next chunk, or the admin's next draft, need not learn again.


@contextmanager
def open_picture_reader(
    workspace: Workspace, graph: GraphReader, wanted: bool, report: Report
) -> Iterator[PictureReader | None]:
    """Open the picture reader, or yield None unless it is `wanted` and a roster or a setting needs it."""
    settings = workspace.settings
    if not (wanted and (graph.rosters or settings.read_text or settings.faces)):
        yield None
        return
    with closing(CachedDetectors(workspace.folder, settings, workspace.progress, report)) as detectors:
        gallery = (
            partial(_gallery, workspace.progress, workspace.settings, graph, detectors)
            if settings.faces
            else None
        )
        yield PictureReader(graph, detectors, settings.read_text, gallery)


def _gallery(
    progress: Progress, settings: Settings, graph: GraphReader, detectors: CachedDetectors
) -> Gallery:
    library = read_library(graph.database)
    key = (
        library.id,
        library.revision,
        graph.hidden,
        settings.face_models,
        detectors.store.edition,
    )
    if (gallery := _CACHE.get(key)) is None:
        _CACHE.clear()
        gallery = _CACHE[key] = Gallery(gather_face_examples(graph, partial(_examples, detectors, progress)))
    return gallery


def _examples(
    detectors: CachedDetectors, progress: Progress, photos: Sequence[LabelledPhoto]
) -> Iterator[FaceExample]:
    """Yield the photos' face examples in random order, so that parallel workers share the detection work."""
    for done, labelled in enumerate(random.sample(photos, len(photos)), 1):
        path = labelled.photo.post.image or ""
        if faces := detectors.faces([path]).get(path):
            yield face_example(labelled, faces, detectors.figures([path]).get(path, []))
        progress("Learning faces", done, len(photos))
