"""Delete what is stored of one person's face, or of all faces. No model is run for it."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from cutline.captions.archive import Archive
from cutline.captions.see.face_gallery import Gallery
from cutline.captions.see.face_lessons import every_told, lesson_of
from cutline.models.reading.close_looks import CloseLooks
from cutline.models.reading.findings import Face
from cutline.services.library.workspace import Workspace

_MAY_BE = 0.56  # Wider than any match, since here a doubt is a reason to delete.


def forget_face(workspace: Workspace, people: Collection[str], dry_run: bool) -> int:
    """Blank every stored face that may be of these entities, and return how many.

    The place of each is kept, so that it is not measured again. It must run while captions still name them.
    """
    if not workspace.folder.faces.exists():
        return 0
    with closing(CloseLooks(workspace.folder, workspace.settings, workspace.progress, print)) as looks:
        stored = dict(looks.store.all())
        told = [
            one for one in every_told(Archive(workspace.database)) if stored.get(one.record.post.image or "")
        ]
        paths = [one.record.post.image or "" for one in told]
        gallery = Gallery(
            [
                lesson_of(one, stored[path], looks.known_figures(path))
                for one, path in zip(told, paths, strict=True)
            ]
        )
        named = {path for one, path in zip(told, paths, strict=True) if set(people) & set(one.people)}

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
            looks.store.blank(changed)
    return count


def forget_all_faces(workspace: Workspace) -> bool:
    """Returns whether there was any face data."""
    file = workspace.folder.faces
    existed = file.exists()
    for one in (file, file.with_name(f"{file.name}-journal")):
        one.unlink(missing_ok=True)
    return existed


def _resembles(face: Face, own: Sequence[np.ndarray]) -> bool:
    return bool(own) and np.linalg.norm(np.array(own) - face.vector, axis=1).min() < _MAY_BE
