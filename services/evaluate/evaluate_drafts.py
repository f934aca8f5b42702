"""Hide some of the library's captions, draft them again, and score the drafts beside three baselines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import log
from pathlib import Path
from statistics import fmean
from typing import get_args

from cutline.captions.evaluation.scoring import (
    ScoredCaption,
    is_supported,
    name_scores,
    names_it,
    percent,
    wording_scores,
)
from cutline.captions.evaluation.sumbasic import sumbasic
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.methods.method import Outcome
from cutline.captions.rows import Caption
from cutline.captions.weigh.calibration import sample
from cutline.core.caption_request import Request
from cutline.core.errors import CutlineError, Report
from cutline.core.records import Post, ReviewLevel
from cutline.ingest.annotate import Annotator
from cutline.models.metrics import score_captions
from cutline.models.plots import plot_precision_coverage
from cutline.models.text.taggers import Taggers
from cutline.services.caption.draft_captions import GROUP, open_captioner
from cutline.services.library.workspace import Workspace

_MOST_HIDDEN = 1 / 3  # Of the distinct captions; the rest must serve as context.
_LEAST_CAPTIONS = 3


@dataclass(frozen=True)
class Evaluation:
    """The result of drafting hidden captions again.

    `scores` maps each method to its metrics, times 100. A metric with nothing to count is None.

    `curves` holds (coverage, precision) for "people" and "all names", as the least confidence falls.
    Coverage is the share of the hidden first sentences' names that the drafts get right.

    `levels` has, for each review level, its number of drafts, their mean confidence and the share of them
    that is supported. `drafts` holds the rows themselves.
    """

    photos: int
    scores: dict[str, dict[str, float | None]]
    curves: dict[str, list[tuple[float, float]]]
    levels: dict[str, dict[str, float | None]] = field(default_factory=dict)
    drafts: tuple[Caption, ...] = ()


def evaluate(workspace: Workspace, size: int, vision: bool, plot: Path | None, report: Report) -> Evaluation:
    if size < 1:
        raise CutlineError("The number of captions to hide must be 1 or more.")
    if plot and (plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir()):
        raise CutlineError(f"The plot {plot} must be a .png, .svg or .pdf file in a folder that exists.")
    usable = sample(GraphReader(workspace.linked()), round(size / _MOST_HIDDEN))
    if len(usable) < _LEAST_CAPTIONS:
        raise CutlineError(
            f"Evaluation needs {_LEAST_CAPTIONS} or more tagged photos with distinct English captions, "
            f"and the library has {len(usable)}."
        )
    photos = usable[: round(len(usable) * _MOST_HIDDEN)]
    graph = GraphReader(workspace.database, {photo.lead_key for photo in photos})
    outcomes: list[Outcome] = []
    # With no trained model, which may have learned the hidden captions.
    with open_captioner(workspace, graph, Request(style="plain", vision=vision), report, None) as captioner:
        for start in range(0, len(photos), GROUP):
            outcomes += captioner.captions(photos[start : start + GROUP])
            workspace.progress("Captioning", len(outcomes), len(photos))
    methods = {
        "cutline": [outcome.caption.caption or "" for outcome in outcomes],
        "keywords": [", ".join(photo.post.keywords) for photo in photos],
        "neighbour": [_nearest_caption(graph, outcome) for outcome in outcomes],
        "sumbasic": [
            sumbasic([one.photo.lead for one in outcome.context.neighbours]) for outcome in outcomes
        ],
    }
    workspace.progress("Scoring", 0, 1)
    keys = [photo.post.key for photo in photos]
    overlaps = score_captions(
        {photo.post.key: [photo.lead] for photo in photos},
        *(dict(zip(keys, captions, strict=True)) for captions in methods.values()),
    )
    scores = {
        method: _scores(workspace.taggers, photos, captions, overlap)
        for (method, captions), overlap in zip(methods.items(), overlaps, strict=True)
    }
    workspace.progress("Scoring", 1, 1)
    curves = {"people": _curve(outcomes, True), "all names": _curve(outcomes, False)}
    if plot:
        plot_precision_coverage(
            {name: curve for name, curve in curves.items() if curve}, _points(scores), plot
        )
    return Evaluation(len(photos), scores, curves, _levels(outcomes), tuple(one.caption for one in outcomes))


def _levels(outcomes: Sequence[Outcome]) -> dict[str, dict[str, float | None]]:
    levels: dict[str, dict[str, float | None]] = {}
    for level in get_args(ReviewLevel):
        rows = [
            (one.caption, one.context.photo)
            for one in outcomes
            if one.caption.review == level and one.caption.caption
        ]
        supported = percent([is_supported(row.caption or "", photo) for row, photo in rows])
        levels[level] = {
            "drafts": len(rows),
            "confidence": round(100 * fmean(row.confidence or 0 for row, _ in rows), 1) if rows else None,
            "supported": None if supported is None else round(supported, 1),
        }
    return levels


def _nearest_caption(graph: GraphReader, outcome: Outcome) -> str:
    """The copy-and-paste baseline: the caption with most rare tags in common, then nearest in time."""
    context = outcome.context

    def nearness(other: LinkedPost) -> tuple[float, float]:
        rarity = sum(
            log(graph.posts / context.hashtags[tag].posts) for tag in other.tags & context.photo.tags
        )
        return round(rarity, 6), -abs(other.post.time - context.photo.post.time)

    others = [neighbour.photo for neighbour in context.neighbours]
    return max(others, key=nearness).lead if others else ""


def _scores(
    taggers: Taggers, photos: Sequence[LinkedPost], captions: Sequence[str], overlap: Mapping[str, float]
) -> dict[str, float | None]:
    """One method's metrics. The same tagger finds the names in every method's text, for a fair comparison."""
    posts = [Post("", "", "", description=caption) for caption in captions]
    sources = Annotator(taggers).annotate(posts)
    judged = [
        ScoredCaption(photo, caption, source.mentions)
        for photo, caption, source in zip(photos, captions, sources, strict=True)
    ]
    scores = {**overlap, **name_scores(judged), **wording_scores(judged)}
    return {metric: None if value is None else round(value, 1) for metric, value in scores.items()}


def _curve(outcomes: Sequence[Outcome], people: bool) -> list[tuple[float, float]]:
    said = []
    wanted = 0
    for outcome in outcomes:
        photo = outcome.context.photo
        wanted += len({one for one, mention in photo.in_lead if mention.kind == "Person" or not people})
        for identifier in outcome.drafts[0].sentence.entities if outcome.drafts else ():
            one = outcome.names.scored[identifier]
            if one.is_person or not people:
                right = identifier in photo.written or names_it(
                    photo.source.text, one.entity.name, one.is_person
                )
                said.append((round(one.probability, 2), right, identifier in photo.lead_entities))
    curve = []
    for least in sorted({confidence for confidence, _, _ in said}, reverse=True):
        kept = [row for row in said if row[0] >= least]
        coverage = 100 * sum(row[2] for row in kept) / (wanted or 1)
        curve.append((round(min(coverage, 100), 1), round(percent([row[1] for row in kept]) or 0, 1)))
    return curve


def _points(scores: Mapping[str, Mapping[str, float | None]]) -> dict[str, tuple[float, float]]:
    return {
        f"{method} (people)": (recall, precision)
        for method, row in scores.items()
        if method != "cutline"
        and (recall := row["person_recall"]) is not None
        and (precision := row["person_precision"]) is not None
    }
