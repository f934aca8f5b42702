"""The weights of the two rankers, and how a library learns its own.

The library is its own training set: each sampled caption is hidden in turn, and the rankers learn which
neighbours resembled it and which candidates it named.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files

from cutline.captions.archive import Archive, Record
from cutline.captions.candidates import Candidate, find_candidates, is_said
from cutline.captions.closeness import likeness
from cutline.captions.context import Context, find_context
from cutline.core.progress import Progress
from cutline.core.spelling import digest
from cutline.models.logistic import Features, Weights, fit
from cutline.models.vision import Vision

Example = tuple[Features, float, float]

LEAST_CAPTIONS = 30
SAMPLE = 400
_RIVALS = 12
_CONTEST = 3.0  # The order of the neighbours matters more than their likeness.
_REFIT_GROWTH = 1.25
_PULL = 4.0  # Towards the built-in weights.


@dataclass(frozen=True)
class Rankers:
    neighbours: Weights
    names: Weights


def built_in() -> Rankers:
    return Rankers(**json.loads(files(__package__).joinpath("weights.json").read_text("utf-8")))


def library_rankers(archive: Archive, start: Rankers, progress: Progress) -> Rankers:
    """The library's own weights. They are fitted again once it has a quarter more captions, or fewer."""
    if archive.captioned < LEAST_CAPTIONS:
        return start
    basis = digest(repr(start))
    stored = json.loads(archive.database.read("stamp_read")[0]["weights"] or "{}")
    current = stored.get("basis") == basis and not archive.hidden
    if current and 1 / _REFIT_GROWTH < archive.captioned / stored["captioned"] < _REFIT_GROWTH:
        return Rankers(**stored["rankers"])
    rankers = _refit(archive, start, progress)
    if not archive.hidden:
        stored = {"basis": basis, "captioned": archive.captioned, "rankers": asdict(rankers)}
        archive.database.write("stamp_set", properties={"weights": json.dumps(stored)})
    return rankers


def _refit(archive: Archive, start: Rankers, progress: Progress) -> Rankers:
    """Pictures are left out, so that fitting takes seconds: the weight of `look` stays as built in."""
    photos = sample(archive, SAMPLE)
    if len(photos) < LEAST_CAPTIONS:
        return start
    examples: list[Example] = []
    for done, context in enumerate(contexts(archive, photos, start.neighbours, None), 1):
        examples += name_examples(archive, context)
        progress("Learning from your captions", done, len(photos))
    return Rankers(start.neighbours, fit(examples, start.names, _PULL))


def sample(archive: Archive, size: int) -> list[Record]:
    """Tagged posts with distinct captions, in a fixed shuffle."""
    rows = archive.database.read("posts_sample", limit=size + len(archive.hidden))
    return archive.records([row["key"] for row in rows if row["story"] not in archive.hidden][:size])


def contexts(
    archive: Archive, photos: Sequence[Record], weights: Weights, vision: Vision | None
) -> Iterator[Context]:
    return (find_context(archive, photo, weights, vision) for photo in photos)


def neighbour_examples(context: Context) -> list[Example]:
    """Each neighbour with its likeness, and the best one against each of the others."""
    near = [
        (one.features, likeness(context.photo.lead, one.record.lead)) for one in context.neighbours[:_RIVALS]
    ]
    if not near:
        return []
    share = len(near) ** -0.5
    best, most = max(near, key=lambda pair: pair[1])
    contests: list[Example] = [
        (
            {name: best.get(name, 0) - one.get(name, 0) for name in {*best, *one}},
            1.0,
            _CONTEST * share * (most - alike),
        )
        for one, alike in near
    ]
    return [(features, alike, share) for features, alike in near] + contests


def name_examples(archive: Archive, context: Context) -> list[Example]:
    return [(one.features, truth(context.photo, one), 1.0) for one in find_candidates(archive, context)]


def truth(photo: Record, candidate: Candidate) -> float:
    """A person whom only the background text names may or may not be in the picture."""
    if is_said(candidate.entity, photo.lead, photo.led):
        return 1.0
    if not is_said(candidate.entity, photo.source.text, frozenset(photo.written)):
        return 0.0
    return 0.6 if candidate.entity.kind == "Person" else 1.0
