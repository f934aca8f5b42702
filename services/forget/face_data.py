"""Delete what is stored of one person's face, or of all faces. No model is run for it."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from cutline.captions.graph_reader import GraphReader
from cutline.captions.recognition.face_examples import face_example, labelled_photos
from cutline.captions.recognition.face_matching import Gallery
from cutline.core.folders import LibraryFolder
from cutline.models.detection.cached_detectors import CachedDetectors
from cutline.models.detection.detections import Face
from cutline.services.library.workspace import Workspace

_MAX_DISTANCE = 0.56  # Wider than any match, since here a doubt is a reason to delete.


def forget_face(workspace: Workspace, people: Collection[str], dry_run: bool) -> int:
    """Blank every stored face that may be of these entities, and return how many.

    The place of each is kept, so that it is not measured again. It must run while captions still name them.
    """
    if not workspace.folder.faces.exists():
        return 0
    with closing(
        CachedDetectors(workspace.folder, workspace.settings, workspace.progress, print)
    ) as detectors:
        stored = dict(detectors.store.all())
        labelled = [
            one
            for one in labelled_photos(GraphReader(workspace.database))
            if stored.get(one.photo.post.image or "")
        ]
        paths = [one.photo.post.image or "" for one in labelled]
        gallery = Gallery(
            [
                face_example(one, stored[path], detectors.cached_people(path))
                for one, path in zip(labelled, paths, strict=True)
            ]
        )
        named = {path for one, path in zip(labelled, paths, strict=True) if set(people) & set(one.people)}

        def may_be(face: Face) -> bool:
            return face.vector is not None and gallery.nearest(face.vector) in (None, *people)

        own = [one.vector for person in people for one in gallery.known.get(person, ())]
        own = own or [
            face.vector for path in named for face in filter(may_be, stored[path]) if face.vector is not None
        ]
        changed, count = {}, 0
        for path, faces in stored.items():
            going = [may_be(face) and (path in named or _resembles(face, own)) for face in faces]
            if any(going):
                count += sum(going)
                changed[path] = [
                    replace(face, vector=None) if goes else face
                    for face, goes in zip(faces, going, strict=True)
                ]
        if not dry_run:
            detectors.store.blank(changed)
    return count


def forget_all_faces(folder: LibraryFolder) -> bool:
    """Delete all face data, and return whether there was any."""
    file = folder.faces
    existed = file.exists()
    for one in (file, file.with_name(f"{file.name}-journal")):
        one.unlink(missing_ok=True)
    return existed


def _resembles(face: Face, own: Sequence[np.ndarray]) -> bool:
    return bool(own) and np.linalg.norm(np.array(own) - face.vector, axis=1).min() < _MAX_DISTANCE
