"""Runs OCR and the person and face detectors on photos, if a roster or a setting asks for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from cutline.captions.gather.picture_evidence import UNREAD, PictureEvidence, PictureReading
from cutline.captions.gather.roster_members import members_for
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.recognition.face_matching import FRONTAL, Gallery
from cutline.captions.recognition.number_lookup import NumberLookup
from cutline.captions.recognition.numbers import number_sightings
from cutline.captions.recognition.prominence import faceless, main_faces, owner
from cutline.captions.recognition.team_colours import TeamColours, learn_kits
from cutline.captions.recognition.text_evidence import text_sightings
from cutline.captions.recognition.worn_numbers import worn_numbers
from cutline.captions.weigh.scored_names import Names
from cutline.core.records import Member
from cutline.core.spelling import squash
from cutline.models.detection.cached_detectors import CachedDetectors
from cutline.models.detection.detections import DetectedPerson

_KIT_SECONDS = 1_800  # The frames of half an hour learn their colours together.
_COUNTS = {1: "this photo", 2: "these two photos", 3: "these three photos"}
_LEAST_MATCH = 0.05


class _Entrants:
    """The members of the rosters that cover a photo."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members, self.listed = members, NumberLookup(members)
        self.teams = {one.team for one in members if one.team}
        self.names = {squash(one.name) for one in members}


class PictureReader:
    """Finds the text, people and faces in photos. `gallery` is None while face recognition is off."""

    def __init__(
        self,
        graph: GraphReader,
        detectors: CachedDetectors,
        read_text: bool,
        gallery: Callable[[], Gallery] | None,
    ) -> None:
        self._graph, self._detectors, self._read_text = graph, detectors, read_text
        self._gallery = cache(gallery) if gallery else None
        self._entrants: dict[object, _Entrants] = {}
        self._kits: dict[object, TeamColours] = {}

    def readings(self, photos: Sequence[LinkedPost]) -> list[PictureReading]:
        """A reading for each photo, empty if it is not read. Each detector takes all the pictures in turn."""
        detectors, pictured = (
            self._detectors,
            [(one.post.image, self._entrants_of(one)) for one in photos if one.post.image],
        )
        lines = detectors.lines_and_numbers(path for path, entrants in pictured if entrants.listed)
        numbered = list(lines)
        lines |= detectors.lines(
            path
            for path, entrants in pictured
            if not entrants.listed and (entrants.members or self._read_text or self._gallery)
        )
        faces = detectors.faces(path for path, _ in pictured) if self._gallery else {}
        figures = detectors.figures(dict.fromkeys([*numbered, *(path for path in faces if faces[path])]))
        views = []
        for photo in photos:
            path = photo.post.image or ""
            view = PictureReading(
                (), tuple(lines.get(path, ())), tuple(figures.get(path, ())), tuple(faces.get(path, ()))
            )
            view = replace(view, sightings=tuple(self._numbers(photo, view)))
            views.append(self._with_faces(photo, view))
        return views

    def with_text(self, photo: LinkedPost, view: PictureReading, names: Names) -> PictureReading:
        """The reading with the names in its text, whose chances depend on the weighed `names`."""
        path = photo.post.image or ""

        def figures() -> tuple[DetectedPerson, ...]:
            return tuple(self._detectors.figures([path]).get(path, ()))

        found = tuple(text_sightings(self._graph, view.lines, figures, names, self.rostered(photo)))
        return replace(
            view,
            sightings=(*view.sightings, *found),
            figures=figures() if any(one.figure for one in found) else view.figures,
        )

    def rostered(self, photo: LinkedPost) -> set[str]:
        """The keys of the names on the photo's rosters."""
        return self._entrants_of(photo).names

    def _entrants_of(self, photo: LinkedPost) -> _Entrants:
        post = photo.post
        key = (tuple(roster.covers(post) for roster in self._graph.rosters), post.batch.teams)
        if key not in self._entrants:
            self._entrants[key] = _Entrants(members_for(self._graph.rosters, post))
        return self._entrants[key]

    def _numbers(self, photo: LinkedPost, view: PictureReading) -> Iterator[PictureEvidence]:
        if view.lines and (entrants := self._entrants_of(photo)).listed:
            year = photo.post.taken.moment.year if photo.post.taken else None
            worn = worn_numbers(view.lines, view.figures, entrants.listed, year)
            kits = partial(self._kits_of, photo, entrants)
            yield from number_sightings(self._graph, photo, worn, entrants.teams, kits)

    def _kits_of(self, photo: LinkedPost, entrants: _Entrants) -> TeamColours:
        key = (id(entrants), photo.post.collection, photo.post.time // _KIT_SECONDS)
        if key not in self._kits:
            middle = (key[-1] + 0.5) * _KIT_SECONDS
            self._kits[key] = learn_kits(self._graph, self._detectors, photo, middle, entrants.listed)
        return self._kits[key].without(photo)

    def _with_faces(self, photo: LinkedPost, view: PictureReading) -> PictureReading:
        if not (self._gallery and view.faces):
            return view
        gallery, main = self._gallery(), main_faces(view.faces, view.figures)
        found = []
        for face in main:
            match = None if face.vector is None else gallery.match(face.vector, photo, face.turn)
            if match and match.chance >= _LEAST_MATCH:
                words, figure = f"face like {_COUNTS[len(match.like)]}", owner(face.box, view.figures)
                found += [
                    PictureEvidence(
                        entity, "face", face.box, match.chance, words, figure=figure, like=match.like
                    )
                    for entity in self._graph.entities([match.person]).values()
                ]
        vectors = [one.vector for one in view.faces if one.vector is not None]
        whole = all(one.vector is not None and one.turn <= FRONTAL for one in main) and not faceless(
            view.figures, [one.box for one in main]
        )
        strangers = gallery.unlike(vectors, photo) if whole and main else frozenset()
        return replace(view, sightings=(*view.sightings, *found), strangers=strangers)


def leads_with_readings(
    reader: PictureReader | None, photos: Sequence[LinkedPost], leads: Sequence[LinkedPost]
) -> tuple[list[LinkedPost], list[PictureReading]]:
    """The frame to draft for each photo, and its picture's reading.

    Two runners can pass one spot within a burst. So where either frame shows somebody, the photo keeps its
    lead's keywords and is drafted with its own picture.
    """
    frames = {one.post.key: one for one in (*photos, *leads)}
    views = dict(zip(frames, reader.readings(list(frames.values())), strict=True)) if reader else {}
    drafted, seen = [], []
    for photo, lead in zip(photos, leads, strict=True):
        own, other = (views.get(one.post.key, UNREAD) for one in (photo, lead))
        apart = own.sightings or other.sightings or photo.post.regions != lead.post.regions
        if apart and photo.post.key != lead.post.key:
            post = replace(lead.source.post, image=photo.post.image, regions=photo.post.regions)
            drafted.append(
                photo if photo.tags == lead.tags else replace(lead, source=replace(lead.source, post=post))
            )
        else:
            drafted.append(frames[lead.post.key])
        seen.append(own if apart else other)
    return drafted, seen
