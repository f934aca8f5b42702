"""Assigns faces to people, from photos that say only who is in them.

The faces in a person's photos are grouped by likeness. Each photo shares one vote among its possible pairs of
face and name. A group that clearly has the most votes for a name is given it. That face and that name then
leave those photos, which makes the others easier.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cutline.captions.recognition.face_examples import REGION, FaceExample, LabelledPhoto
from cutline.core.boxes import Box

ENOUGH = 1.0  # Votes. One photo with one face and one name has as many.
_ONE_PERSON = 0.52  # The mean distance within a group.
_CLEARLY, _LEAD = 1.3, 0.7  # The winner has this many times the votes of the next, or this many more.
_LATER = 0.3  # The share of a name that follows the subject's, and may be only of the occasion.
_ELSEWHERE = 0.4  # A face this near is the same person's, though its photo does not name them.
_NAMED_THERE, _FURTHER = 0.5, 0.25  # The distance and the vote of a known person's further faces.
_AGAINST = 0.5
_MOST_FACES = 1_500

Spot = tuple[int, int]  # An example, and a face in it.


@dataclass(frozen=True, eq=False)
class KnownFace:
    labelled: LabelledPhoto
    box: Box
    vector: NDArray[np.float32]
    votes: float


def votes_of(examples: Iterable[KnownFace]) -> float:
    """The sum of the faces' votes, in which copies of one caption count once."""
    by_source: dict[str, float] = {}
    for one in examples:
        by_source[one.labelled.source_key] = max(by_source.get(one.labelled.source_key, 0.0), one.votes)
    return sum(by_source.values())


class FaceLabeller:
    def __init__(self, examples: Sequence[FaceExample]) -> None:
        self._examples = examples
        self._vectors = {
            (at, index): face.vector
            for at, example in enumerate(examples)
            for index, face in enumerate(example.faces)
            if face.vector is not None
        }
        self._spots = list(self._vectors)
        self._table = np.array(list(self._vectors.values()), np.float32)
        self._lengths = (self._table**2).sum(axis=-1)
        self._owners: dict[Spot, str] = {}
        self._known: set[str] = set()

    def learn(self) -> tuple[dict[str, list[KnownFace]], list[KnownFace]]:
        """Each known person's faces, and the faces that are left."""
        photos: dict[str, list[Spot]] = {}
        for spot in self._spots:
            for person in self._examples[spot[0]].labelled.people:
                photos.setdefault(person, []).append(spot)
        groups = {person: self._groups(spots[:_MOST_FACES]) for person, spots in sorted(photos.items())}
        known: dict[str, list[KnownFace]] = {}
        waiting = set(groups)
        while waiting:
            found = {
                person: best for person in sorted(waiting) if (best := self._best(person, groups[person]))
            }
            waiting = set()
            for person in sorted(found, key=lambda one: -self._votes(found[one], one)):
                if self._owners.keys().isdisjoint(found[person]):
                    known[person] = [self._example(spot, person) for spot in found[person]]
                    self._known.add(person)
                    self._owners |= dict.fromkeys(found[person], person)
                    waiting |= {one for at, _ in found[person] for one in self._examples[at].labelled.people}
            waiting -= known.keys()
        for spot, person in self._further_faces(known):
            known[person].append(replace(self._example(spot, person), votes=_FURTHER))
            self._owners[spot] = person
        return known, [self._example(spot, "") for spot in self._spots if spot not in self._owners]

    def _further_faces(self, known: Mapping[str, Sequence[KnownFace]]) -> list[tuple[Spot, str]]:
        """Known people's further faces, such as profiles, matched more loosely in photos that name them."""
        centres = {person: np.mean([one.vector for one in found], axis=0) for person, found in known.items()}
        there = {(at, person) for (at, _), person in self._owners.items()}
        pairs = sorted(
            (float(np.linalg.norm(vector - centres[person])), spot, person)
            for spot, vector in self._vectors.items()
            for person in self._examples[spot[0]].labelled.people
            if person in known and spot not in self._owners
        )
        found: dict[Spot, str | None] = {}
        for gap, spot, person in pairs:
            if gap < _NAMED_THERE and spot not in found:
                marked = self._examples[spot[0]].placed.get(spot[1], ("", 0))[1] == REGION
                found[spot] = None if marked or (spot[0], person) in there else person
                there.add((spot[0], person))
        return [(spot, person) for spot, person in found.items() if person]

    def _groups(self, spots: Sequence[Spot]) -> list[list[Spot]]:
        from scipy.cluster.hierarchy import fcluster, linkage

        if len(spots) == 1:
            return [list(spots)]
        table = np.array([self._vectors[spot] for spot in spots])
        groups: dict[int, list[int]] = {}
        for at, label in enumerate(fcluster(linkage(table, "average"), _ONE_PERSON, "distance")):
            groups.setdefault(label, []).append(at)
        found = []
        for members in groups.values():  # Nobody is in a photo twice, so the more typical face stays.
            gaps = np.linalg.norm(table[members] - table[members].mean(axis=0), axis=1)
            kept = {spots[members[at]][0]: spots[members[at]] for at in np.argsort(-gaps)}
            found += [
                sorted(kept.values()),
                *([spots[at]] for at in members if spots[at] not in kept.values()),
            ]
        return found

    def _best(self, person: str, groups: Sequence[Sequence[Spot]]) -> list[Spot]:
        free = [
            [spot for spot in group if spot not in self._owners and self._vote(spot, person)]
            for group in groups
        ]
        best, *others = sorted(filter(None, free), key=lambda group: -self._net_votes(group, person)) or [[]]
        # What a person has marked is theirs, however different it looks.
        marked = [spot for group in free for spot in group if self._vote(spot, person) == REGION]
        if marked:
            return sorted({*marked, *(best if set(best) & set(marked) else ())})
        if self._votes(best, person) < ENOUGH - 1e-6:
            return []
        company = {one for at, _ in best for one in self._examples[at].labelled.people} - {person}
        rivals = [
            *(self._net_votes(one, person) for one in others[:1]),
            *(self._net_votes(best, one) for one in company),
        ]
        standing, rival = self._net_votes(best, person), max([0, *rivals])
        return best if standing > 0 and standing >= min(_CLEARLY * rival, rival + _LEAD) else []

    def _net_votes(self, group: Sequence[Spot], person: str) -> float:
        """A group's votes for a person, less a penalty for photos that have the face without the name."""
        votes = self._votes(group, person)
        return votes - _AGAINST * self._count_without_name(group, person) if votes >= ENOUGH / 2 else votes

    def _count_without_name(self, group: Sequence[Spot], person: str) -> int:
        """How many sources have the group's face without the name, as with a host or a bodyguard."""
        centre = np.mean([self._vectors[spot] for spot in group], axis=0)
        near = np.flatnonzero(self._lengths - 2 * self._table @ centre + centre @ centre < _ELSEWHERE**2)
        photos = (self._examples[self._spots[at][0]].labelled for at in near)
        return len({one.source_key for one in photos if person not in one.people})

    def _votes(self, group: Sequence[Spot], person: str) -> float:
        return votes_of(self._example(spot, person) for spot in group)

    def _example(self, spot: Spot, person: str) -> KnownFace:
        example = self._examples[spot[0]]
        return KnownFace(
            example.labelled, example.faces[spot[1]].box, self._vectors[spot], self._vote(spot, person)
        )

    def _vote(self, spot: Spot, person: str) -> float:
        at, index = spot
        example = self._examples[at]
        owners: Mapping[int, str] = {
            one: self._owners[at, one] for one in range(len(example.faces)) if (at, one) in self._owners
        }
        if person not in example.labelled.people or person in self._known:
            return 0.0
        # A list that puts a known face under another name is wrong, and its other places count for nothing.
        sound = all(owners.get(one, name) == name for one, (name, _) in example.placed.items())
        placed = {one: pair for one, pair in example.placed.items() if sound or pair[1] == REGION}
        if index in placed:
            return placed[index][1] * (placed[index][0] == person)
        taken = {**owners, **{one: name for one, (name, _) in placed.items()}}
        if person in taken.values():
            return 0.0
        shares = {
            one: _LATER if one in example.labelled.later else 1.0
            for one in example.labelled.people
            if one not in taken.values() and one not in self._known
        }
        return shares[person] / max(sum(shares.values()), len(example.faces) - len(taken) + example.unseen, 1)
