"""Training examples for face recognition: a photo's faces, and the people who are said to be in it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.recognition.picture_order import rows_of
from cutline.captions.recognition.prominence import faceless, main_faces
from cutline.captions.text.positions import OTHER_PLACES, direction
from cutline.core.boxes import Box
from cutline.core.spelling import squash
from cutline.graph.posts.pictured_posts import with_people
from cutline.ingest.text.headings import given_name_first
from cutline.models.detection.detections import DetectedPerson, Face

_PHOTOS = 20  # For each person.
_ROUNDS = 4
_GAP = 100  # Characters between two names.
_CHUNK = 500
REGION, LISTED = 3.0, 1.0  # The weight of a named region, and of a place in a list.
_SIDE = re.compile(r"[^;()]{0,40}?(?:, |\()(?:at |on (?:the )?)?(left|right)\b(?! to)[,;).]")


@dataclass(frozen=True)
class LabelledPhoto:
    """A photo and the people who are said to be in it. Photos with one `source_key` count as one source."""

    photo: LinkedPost
    people: tuple[str, ...]
    written: bool  # Its caption counts.
    later: frozenset[str] = frozenset()  # Those whom it names only after its subject and a long way on.

    @property
    def source_key(self) -> str:
        return self.photo.lead_key if self.written else self.photo.post.key


@dataclass(frozen=True)
class FaceExample:
    """A photo's faces. `placed` maps a face's index to a person and weight. `unseen` counts turned heads."""

    labelled: LabelledPhoto
    faces: tuple[Face, ...]
    unseen: int
    placed: Mapping[int, tuple[str, float]]


def labelled_photos(graph: GraphReader) -> Iterator[LabelledPhoto]:
    keys = with_people(graph.database)
    for start in range(0, len(keys), _CHUNK):
        yield from _labelled(graph, graph.photos(keys[start : start + _CHUNK]))


def gather_face_examples(
    graph: GraphReader, detect_faces: Callable[[Sequence[LabelledPhoto]], Iterable[FaceExample]]
) -> list[FaceExample]:
    """Examples from each person's best photos: those with regions or lists, then with the fewest names.

    `detect_faces` gives an example for each photo that has a face. Others are tried in place of the rest.
    """

    def rank(labelled: LabelledPhoto) -> tuple[bool, bool, int, bool]:
        photo = labelled.photo
        return not photo.post.regions, not direction(photo.lead), len(labelled.people), not labelled.written

    left = sorted(labelled_photos(graph), key=rank)
    examples: list[FaceExample] = []
    for _ in range(_ROUNDS):
        taken = Counter(person for one in examples for person in one.labelled.people)
        chosen, waiting, left = [], left, []
        for labelled in waiting:
            if any(taken[one] < _PHOTOS for one in labelled.people):
                taken.update(labelled.people)
                chosen.append(labelled)
            else:
                left.append(labelled)
        examples += detect_faces(chosen)
    return sorted(examples, key=lambda one: one.labelled.photo.post.key)


def _labelled(graph: GraphReader, photos: Sequence[LinkedPost]) -> Iterator[LabelledPhoto]:
    """The photos that name people. Drafts, even accepted ones, and batch descriptions do not count."""
    entities = graph.entities(sorted({one for photo in photos for one in photo.links}))
    for photo in photos:
        human = photo.source.state in ("human", "edited") and photo.lead_key not in graph.hidden
        written = human and not graph.has_batch_description(photo)
        ids = [one for one, _ in photo.in_lead] if written else []
        ids += [one for one, mention in photo.mentions if mention.field in ("tag", "field")]
        people = [one for one in ids if one in entities and entities[one].kind == "Person"]
        if people:
            yield LabelledPhoto(
                photo,
                tuple(dict.fromkeys(people)),
                written,
                _later(photo, people) if written else frozenset(),
            )


def _later(photo: LinkedPost, people: Collection[str]) -> frozenset[str]:
    mentions = [pair for pair in photo.in_lead if pair[0] in people]
    gaps = (at for at, (one, other) in enumerate(pairwise(mentions), 1) if other[1].start - one[1].end > _GAP)
    at = next(gaps, len(mentions))
    stated = {one for one, mention in photo.mentions if mention.field in ("tag", "field")}
    return frozenset(one for one, _ in mentions[at:]) - {one for one, _ in mentions[:at]} - stated


def marked_people(photo: LinkedPost) -> list[tuple[Box, str | None]]:
    """The box of each of the photo's face regions, with the entity id of its name."""
    ids = {squash(mention.text): one for one, mention in photo.mentions if mention.field == "field"}
    return [
        (one.box, ids.get(squash(given_name_first(one.name or ""))) or ids.get(squash(one.name or "")))
        for one in photo.post.regions
    ]


def face_example(
    labelled: LabelledPhoto, faces: Sequence[Face], figures: Sequence[DetectedPerson]
) -> FaceExample:
    marked = [(box, person) for box, person in marked_people(labelled.photo) if person in labelled.people]
    main = main_faces(faces, figures)
    kept = tuple(one for one in faces if one in main or any(one.box.meets(box) for box, _ in marked))
    unseen = len(faceless(figures, [one.box for one in kept]))
    unseen += (
        labelled.written and labelled.photo.source.has_gaps
    )  # The one face may be the forgotten person's.
    placed = {at: (person, LISTED) for at, person in _by_caption(labelled, kept, unseen)}
    placed |= {
        at: (person, REGION)
        for at, face in enumerate(kept)
        for box, person in marked
        if person and face.box.meets(box)
    }
    return FaceExample(labelled, kept, unseen, placed)


def _by_caption(labelled: LabelledPhoto, faces: Sequence[Face], unseen: int) -> list[tuple[int, str]]:
    """Pair faces with people by a list from left or right, or by "left" and "right" beside two names."""
    photo, rows = labelled.photo, rows_of(dict(enumerate(one.box for one in faces)))
    if not labelled.written or unseen or len(rows) != 1:
        return []
    order, lead = rows[0], photo.lead
    mentions = [pair for pair in photo.in_lead if pair[0] in labelled.people]
    people = list(dict.fromkeys(one for one, _ in mentions))
    if (way := direction(lead)) and len(people) == len(order) and not OTHER_PLACES.search(lead):
        return list(zip(order, people[::way], strict=True))
    ends = [mention.start for _, mention in mentions[1:]] + [len(lead)]
    sides = [
        (one, _SIDE.match(lead, mention.end, end))
        for (one, mention), end in zip(mentions, ends, strict=False)
    ]
    return [(order[-(side[1] == "right")], one) for one, side in sides if side and len(order) == 2]
