"""The faces that a library knows, and how likely it is that a new face is one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.captions.graph_reader import LinkedPost
from cutline.captions.recognition.face_examples import FaceExample
from cutline.captions.recognition.face_labelling import ENOUGH, FaceLabeller, KnownFace, votes_of
from cutline.models.logistic import probability

# The distance from a person's mean face at which a match is as likely as not, at most and at least.
_LIMITS = (0.48, 0.36)
_STRANGERS = 5  # The percentile of a stranger's distances that the limit keeps below.
_CLEARANCE = 0.03
_SCALE = 0.02  # This much nearer multiplies the odds by e.
_MARGIN = 0.04  # By which the nearest person must lead the next.
FRONTAL, _PROFILE = 0.35, 0.2  # Profiles are all rather alike, so a turned face must be nearer.
_UNLIKE = 0.12
_SAMPLE = 2_000
_NEAREST = 3

Vector = NDArray[np.float32]


@dataclass(frozen=True)
class Match:
    person: str
    chance: float
    like: tuple[LinkedPost, ...]


class Gallery:
    def __init__(self, examples: Sequence[FaceExample]) -> None:
        self.known, self._unnamed = FaceLabeller(examples).learn()
        self._people = list(self.known)
        self._centres = np.array([_centre(self.known[one]) for one in self._people])
        self._others = np.array([one.vector for one in self._unnamed])
        self.limit = self._limit()

    def match(self, face: Vector, photo: LinkedPost, turn: float = 0) -> Match | None:
        """The nearest known person, leaving out the photo's own examples, which would confirm themselves."""
        nearest = sorted(self._nearest(face, photo), key=lambda found: found[0])
        if not nearest:
            return None
        gap, person, examples = nearest[0]
        limit = self.limit - _PROFILE * max(turn - FRONTAL, 0)
        leads = [limit - gap, *(other - gap - _MARGIN for other, _, _ in nearest[1:2])]
        if self._unnamed:
            # One who is unnamed but like this person may be this person, in a photo that does not say so.
            apart = _distances(self._others, _centre(examples)) > self.limit
            foreign = [not _is_own(one, photo) for one in self._unnamed]
            leads += [float(one) - gap for one in _distances(self._others[apart & foreign], face)]
        chance = probability({"lead": 1 / _SCALE}, {"lead": min(leads)})
        learned = min(1 - 0.12 ** votes_of(examples), 0.98)
        like = sorted(examples, key=lambda one: float(np.linalg.norm(one.vector - face)))[:_NEAREST]
        return Match(person, chance * learned, tuple(one.labelled.photo for one in like))

    def nearest(self, face: Vector) -> str | None:
        """The known person whose mean face is nearest, if it is within the limit."""
        gaps = _distances(self._centres, face) if self._people else np.array([np.inf])
        return self._people[int(gaps.argmin())] if gaps.min() < self.limit else None

    def unlike(self, faces: Sequence[Vector], photo: LinkedPost) -> frozenset[str]:
        """The people with enough examples whom none of these faces could be."""
        if not (faces and self._people):
            return frozenset()
        gaps = np.min([_distances(self._centres, face) for face in faces], axis=0)
        far = (self._people[at] for at in np.flatnonzero(gaps > self.limit + _UNLIKE))
        return frozenset(
            one
            for one in far
            if len(examples := self._examples(one, photo)) > 1 and votes_of(examples) >= 1.5
        )

    def _nearest(self, face: Vector, photo: LinkedPost) -> Iterator[tuple[float, str, list[KnownFace]]]:
        for at in np.argsort(_distances(self._centres, face))[: _NEAREST + 1] if self._people else ():
            examples = self._examples(self._people[at], photo)
            if votes_of(examples) >= ENOUGH - 1e-6:
                yield float(np.linalg.norm(_centre(examples) - face)), self._people[at], examples

    def _examples(self, person: str, photo: LinkedPost) -> list[KnownFace]:
        return [one for one in self.known[person] if not _is_own(one, photo)]

    def _limit(self) -> float:
        """The distance threshold for a match, from how near known faces come to other people's mean faces.

        Strangers come nearer in a library of many people, of old prints, or of one family.
        """
        faces = [(at, one) for at, person in enumerate(self._people) for one in self.known[person]]
        if len(self._people) < 2:
            return _LIMITS[0]
        nearest = [
            np.delete(_distances(self._centres, one.vector), at).min()
            for at, one in faces[:: len(faces) // _SAMPLE + 1]
        ]
        return float(np.clip(np.percentile(nearest, _STRANGERS) - _CLEARANCE, _LIMITS[1], _LIMITS[0]))


def _is_own(example: KnownFace, photo: LinkedPost) -> bool:
    labelled = example.labelled
    return labelled.photo.post.key == photo.post.key or (
        bool(photo.source.text) and labelled.source_key == photo.lead_key
    )


def _centre(examples: Sequence[KnownFace]) -> Vector:
    return np.asarray(np.mean([one.vector for one in examples], axis=0), np.float32)


def _distances(table: Vector, vector: Vector) -> Vector:
    return np.asarray(np.linalg.norm(table - vector, axis=-1), np.float32)
