"""Ranks a picture's people, to tell its subjects from its background."""

from collections.abc import Sequence

from cutline.core.boxes import Box
from cutline.models.detection.detections import DetectedPerson, Face

_MAIN = 0.65  # Of the subject's prominence.
_BACKGROUND = 0.4
_MAIN_FACE = 0.5  # Of the largest face's width.
_SOFT = 1.5  # Blur below this radius is the lens's or the file's, and not that of another distance.
_OUT_OF_FOCUS = 1.6  # Times the subject's blur.
_EDGE = 0.01


def prominence(figure: DetectedPerson, among: Sequence[DetectedPerson]) -> float:
    """A person's score for being large, central, in focus and not cut by the frame, as a passer-by is."""
    sharpest = max(min(one.blur for one in among if one.size >= figure.size / 2), _SOFT / _OUT_OF_FOCUS)
    focus = min(1.0, _OUT_OF_FOCUS * sharpest / max(figure.blur, 0.1)) ** 2
    cut = figure.box.left < _EDGE or figure.box.right > 1 - _EDGE
    return figure.size * (1 - 0.6 * abs(figure.box.x - 0.5)) * focus * (0.85 if cut else 1)


def ranked(figures: Sequence[DetectedPerson]) -> dict[DetectedPerson, float]:
    """Each person's prominence as a share of the highest, in descending order."""
    found = {one: prominence(one, figures) for one in figures}
    best = max(found.values(), default=0) or 1
    return {one: found[one] / best for one in sorted(found, key=lambda one: -found[one])}


def main_figures(figures: Sequence[DetectedPerson]) -> list[DetectedPerson]:
    return [one for one, share in ranked(figures).items() if share >= _MAIN]


def _is_background(figure: DetectedPerson, figures: Sequence[DetectedPerson]) -> bool:
    shares = ranked(figures)
    subject = next(iter(shares))
    return figure != subject and (shares[figure] < _BACKGROUND or is_softer(figure.blur, subject.blur))


def is_softer(blur: float, other: float) -> bool:
    """Whether one thing is out of focus beside another."""
    return blur > max(_SOFT, _OUT_OF_FOCUS * other)


def owner(face: Box, figures: Sequence[DetectedPerson]) -> DetectedPerson | None:
    """The detected person to whom a face belongs: the one at the top of whose box it is."""
    bodies = [one for one in figures if one.box.holds(face) and face.top - one.box.top < 1.5 * face.height]
    return min(
        bodies,
        key=lambda one: (
            abs(face.x - one.box.x) / one.box.width + abs(face.top - one.box.top) / one.box.height
        ),
        default=None,
    )


def main_faces(faces: Sequence[Face], figures: Sequence[DetectedPerson]) -> list[Face]:
    """The large faces outside the background. A back row's bodies are hidden, so a sharp face can suffice."""
    widest = max((one.box.width for one in faces), default=0)

    def is_main(face: Face) -> bool:
        body = owner(face.box, figures)
        near = face.box.width >= 0.75 * widest and any(
            owner(one.box, figures) in main_figures(figures) for one in faces
        )
        behind = body is not None and _is_background(body, figures)
        return face.box.width >= _MAIN_FACE * widest and (
            not behind or (near and body is not None and body.blur <= _SOFT)
        )

    return list(filter(is_main, faces))


def faceless(figures: Sequence[DetectedPerson], faces: Sequence[Box]) -> list[DetectedPerson]:
    """The main people whose face is not among these: it is turned away, hidden or not meant."""
    left = list(faces)
    found = []
    for figure in main_figures(figures):
        own = [face for face in left if owner(face, [figure])]
        if face := min(own, key=lambda face: abs(face.x - figure.box.x), default=None):
            left.remove(face)
        else:
            found.append(figure)
    return found
