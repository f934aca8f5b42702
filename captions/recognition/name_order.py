"""The order in which a picture's people are named."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.captions.gather.picture_evidence import PictureEvidence, PictureReading
from cutline.captions.graph_reader import LinkedPost
from cutline.captions.recognition.face_examples import marked_people
from cutline.captions.recognition.picture_order import rows_of
from cutline.captions.recognition.prominence import faceless, main_faces, ranked
from cutline.captions.weigh.scored_names import STATED, Names

_MAIN_REGION = 0.5  # Of the smallest named face's width. A smaller face is a passer-by's.


def region_sightings(photo: LinkedPost, names: Names) -> Iterator[PictureEvidence]:
    for box, person in marked_people(photo):
        if person in names.scored and names.scored[person].is_person:
            yield PictureEvidence(names.scored[person].entity, "region", box, STATED, "face marked here")


def with_picture_order(names: Names, photo: LinkedPost, view: PictureReading) -> Names:
    """Order the names by where their faces are, and else by prominence.

    `rows` is set only if everybody who is named has one face, and every main face has a name.
    """
    cast = names.cast
    faces = {
        one.entity.id: [
            seen
            for seen in one.seen
            if seen.sign in ("region", "face") and (seen.sign == "region" or "face" in one.candidate.own)
        ]
        for one in cast
    }
    boxes = {person: max(found, key=lambda seen: seen.chance).box for person, found in faces.items() if found}
    shares = ranked(view.figures)
    standing = {
        one.entity.id: max((shares[seen.figure] for seen in one.seen if seen.figure), default=0)
        for one in cast
    }
    if len(cast) < 2 or len(boxes) < len(cast):
        order = sorted(
            standing, key=lambda one: (one not in boxes, boxes[one].x if one in boxes else -standing[one])
        )
        return replace(names, order=tuple(order))
    rows = rows_of(boxes)
    order = [one for row in rows for one in row] or sorted(boxes, key=lambda one: boxes[one].x)
    smallest = min(box.width for box in boxes.values())
    marked = [one.box for one in photo.post.regions if one.box.width >= _MAIN_REGION * smallest]
    found = [one.box for one in main_faces(view.faces, view.figures)]
    unnamed = [box for box in (*marked, *found) if not any(box.meets(own) for own in boxes.values())]
    shared = any(one != other and boxes[one].meets(boxes[other]) for one in boxes for other in boxes)
    whole = not (unnamed or shared or faceless(view.figures, list(boxes.values())))
    return replace(names, order=tuple(order), rows=tuple(map(tuple, rows)) if whole else ())
