"""Works out a draft's confidence and review level, with the reasons and the evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

from cutline.captions import rows
from cutline.captions.drafts import Draft
from cutline.captions.facts import Fact
from cutline.captions.gather.candidates import author
from cutline.captions.gather.picture_evidence import COMPANY
from cutline.captions.gather.roster_members import shirt_tags
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.rows import Evidence, Name, Seen
from cutline.captions.weigh.name_probabilities import is_photographer
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.records import ReviewLevel
from cutline.graph.names.entity_edges import posts_spelling

_SOURCES = 10
READY = 0.8
DOUBTFUL = 0.5
_WEAK_GROUNDS = {
    "picture": "“{}” is what a small vision model sees",
    "model": "a trained model wrote “{}”",
    "stamp": "the wording is the description of the whole batch, and may not fit this photo",
    "keyword": "“{}” is a guess at what one of the keywords means",
}


@dataclass(frozen=True)
class ReviewMark:
    level: ReviewLevel
    confidence: float
    reasons: tuple[str, ...]


def review_of(graph: GraphReader, photo: LinkedPost, draft: Draft, names: Names) -> ReviewMark:
    """A draft's level, confidence and reasons. Even a likely draft needs a check if it omits something."""
    confidence = round(draft.chance, 2)
    reasons = [*names.notes, *draft.doubts, *_omissions(photo, draft, names)]
    weakest = min(draft.claims, key=lambda claim: claim.probability, default=None)
    if weakest and confidence < READY and weakest.ground != "writer":
        reasons.insert(0, _doubt(graph, weakest, draft, names))
    level: ReviewLevel = (
        "doubtful" if confidence < DOUBTFUL else "check" if reasons or confidence < READY else "ready"
    )
    return ReviewMark(level, confidence, tuple(reasons))


def claim_rows(graph: GraphReader, photo: LinkedPost, draft: Draft) -> tuple[rows.Claim, ...]:
    def row(claim: Fact) -> rows.Claim:
        own = [photo] * (claim.ground not in ("captions", "burst", "stamp"))
        evidence = dict.fromkeys(one.post.id for one in (*own, *graph.photos(claim.evidence[:_SOURCES])))
        return rows.Claim(
            claim.part, claim.text.strip(", "), round(claim.probability, 2), tuple(evidence)[:_SOURCES]
        )

    return tuple(map(row, draft.claims))


def name_rows(graph: GraphReader, photo: LinkedPost, draft: Draft, names: Names) -> tuple[Name, ...]:
    spellings: dict[str, str] = {}
    for mark in draft.sentence.names:
        spellings.setdefault(mark.entity or "", draft.sentence.spelling(mark))
    return tuple(_name(graph, photo, names.scored[entity], text) for entity, text in spellings.items())


def witnesses(graph: GraphReader, photo: LinkedPost, scored: Scored) -> list[LinkedPost]:
    others = [photo] * bool(scored.candidate.own) + [other for one in scored.seen for other in one.like]
    others = list(
        {one.post.key: one for one in (*others, *(one.photo for one in scored.candidate.witnesses))}.values()
    )
    if not others:  # The editor asked for it, and the context does not have it.
        keys = posts_spelling(graph.database, scored.entity.id, _SOURCES)
        others = graph.photos(keys) or [photo]
    return others


def _name(graph: GraphReader, photo: LinkedPost, scored: Scored, text: str) -> Name:
    others = witnesses(graph, photo, scored)
    sources = tuple(Evidence(one.post.id, one.post.owner, one.post.url) for one in others[:_SOURCES])
    authors = len({author(one) for one in others})
    confidence = round(scored.confidence, 2)
    return Name(
        text,
        scored.entity.type,
        confidence,
        tuple(one.id for one in sources),
        sources,
        authors,
        seen_rows(scored),
    )


def seen_rows(scored: Scored) -> tuple[Seen, ...]:
    return tuple(
        Seen(one.sign, one.words, (*one.box,), tuple(photo.post.id for photo in one.like))
        for one in scored.seen
    )


def _doubt(graph: GraphReader, claim: Fact, draft: Draft, names: Names) -> str:
    text = claim.text.strip(", ")
    said = (
        names.scored[one.entity or ""] for one in draft.sentence.names if draft.sentence.spelling(one) in text
    )
    if (read := [one for one in said if one.is_read]) and claim.ground == "own":
        weakest = min(read, key=lambda one: one.probability)
        unseen = f"{weakest.entity.name} may be somebody else"
        return max(weakest.seen, key=lambda one: one.chance).reason if weakest.seen else unseen
    if claim.part == "when":
        return "the date may not be that of the shot, since captions nearby give another than their photo's"
    if claim.ground in _WEAK_GROUNDS:
        return _WEAK_GROUNDS[claim.ground].format(text)
    if claim.ground == "own":
        shown = "where the photo was taken" if claim.part == "where" else "what the picture shows"
        return f"“{text}” rests on the photo's own record alone, and may not be {shown}"
    source = next((one.post.id for one in graph.photos(claim.evidence[:1])), "other photos")
    fault = {"who": "show somebody else", "action": "show another moment", "where": "be of another place"}
    return f"“{text}” comes from {source}, which may {fault.get(claim.part, 'show something else')}"


def _omissions(photo: LinkedPost, draft: Draft, names: Names) -> Iterator[str]:
    used = [names.scored[entity] for entity in draft.sentence.entities]
    shortlist = [one for one in names.shortlist if names.scored[one].candidate.own]
    if shortlist and not any(one.entity.id in shortlist and one.required for one in used):
        named = any(one.entity.id in shortlist for one in used)
        yield "the same people are tagged on a batch of photos; " + (
            "check that this one shows them all" if named else "pick from the shortlist"
        )
    left_out = [
        one.entity.name
        for one in names.scored.values()
        if one.is_person
        and one.candidate.own
        and not (one.barred or one.is_read)
        and one not in used
        and one.entity.id not in names.shortlist
        and not is_photographer(one.entity.name, photo.post)
    ]
    if left_out:
        yield f"tagged but not named: {', '.join(left_out)}"
    if not (names.shortlist or any(one.is_person for one in names.scored.values() if one.candidate.own)):
        yield from (
            f"the keyword “{tag}” names nobody, since no roster has that number"
            for tag in shirt_tags(photo.post, photo.post.batch.teams)
        )
    if company := [one.entity.name for one in used if COMPANY in one.candidate.own]:
        yield f"not recognised, but with the others in nearby photos: {', '.join(company)}"
    if photo.post.taken is None:
        yield "the photo has no date; give --taken"
    elif photo.post.taken.doubt:
        yield f"the date is left out, since {photo.post.taken.doubt}; give --taken"
    elif all(one.part != "when" for one in draft.claims):
        yield "the date is left out, since captions nearby give another than their photo's"
