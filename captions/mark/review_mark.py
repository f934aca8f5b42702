"""How far a draft can be trusted, why not further, and the evidence for what it says."""

from collections.abc import Iterator
from dataclasses import dataclass

from cutline.captions import rows
from cutline.captions.archive import Archive, Record
from cutline.captions.drafts import Draft, DraftClaim
from cutline.captions.gather.candidates import author
from cutline.captions.gather.roster_members import shirt_tags
from cutline.captions.rows import Evidence, Name, Seen
from cutline.captions.see.sightings import COMPANY
from cutline.captions.text.grammar import with_articles
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.records import ReviewLevel
from cutline.core.spelling import words
from cutline.graph.names.entity_edges import posts_spelling

_SOURCES = 10
READY = 0.8
DOUBTFUL = 0.5
_WEAK_GROUNDS = {
    "scene": "a vision model saw “{}”",
    "model": "a trained model wrote “{}”",
    "stamp": "the wording is the description of the whole batch, and may not fit this photo",
    "picture": "“{}” is from a photo that looks like this one",
    "keyword": "“{}” is a guess at what one of the keywords means",
}


@dataclass(frozen=True)
class ReviewMark:
    level: ReviewLevel
    confidence: float
    reasons: tuple[str, ...]


def review_of(photo: Record, draft: Draft, names: Names) -> ReviewMark:
    """A draft that is likely to be true still needs an editor if it leaves out what it should say."""
    confidence = round(draft.chance, 2)
    reasons = [*names.notes, *draft.doubts, *_omissions(photo, draft, names)]
    if confidence < READY:
        reasons.insert(0, _doubt(min(draft.claims, key=lambda claim: claim.chance), names))
    level: ReviewLevel = "doubtful" if confidence < DOUBTFUL else "check" if reasons else "ready"
    return ReviewMark(level, confidence, tuple(reasons))


def claim_rows(photo: Record, draft: Draft, date: str) -> tuple[rows.Claim, ...]:
    def row(claim: DraftClaim) -> rows.Claim:
        own = [photo] * (claim.ground in ("own", "keyword", "picture", "scene", "model"))
        evidence = tuple(dict.fromkeys(one.post.id for one in (*own, *claim.evidence)))[:_SOURCES]
        return rows.Claim(
            claim.part, date if claim.part == "when" else _text(claim), round(claim.chance, 2), evidence
        )

    return tuple(map(row, draft.claims))


def name_rows(archive: Archive, photo: Record, draft: Draft, names: Names) -> tuple[Name, ...]:
    spellings: dict[str, str] = {}
    for mark in draft.sentence.names:
        spellings.setdefault(mark.entity or "", draft.sentence.spelling(mark))
    return tuple(_name(archive, photo, names.scored[entity], text) for entity, text in spellings.items())


def witnesses(archive: Archive, photo: Record, scored: Scored) -> list[Record]:
    records = [photo] * bool(scored.candidate.own) + [record for one in scored.seen for record in one.like]
    records = list(
        {
            one.post.key: one for one in (*records, *(one.record for one in scored.candidate.witnesses))
        }.values()
    )
    if not records:  # The editor asked for it, and the context does not have it.
        keys = posts_spelling(archive.database, scored.entity.id, _SOURCES)
        records = archive.records(keys) or [photo]
    return records


def _name(archive: Archive, photo: Record, scored: Scored, text: str) -> Name:
    records = witnesses(archive, photo, scored)
    sources = tuple(Evidence(one.post.id, one.post.owner, one.post.url) for one in records[:_SOURCES])
    authors = len({author(one) for one in records})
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
        Seen(one.sign, one.words, (*one.box,), tuple(record.post.id for record in one.like))
        for one in scored.seen
    )


def _text(claim: DraftClaim) -> str:
    return with_articles(claim.sentence.sub(r"[, ]*\x03+")).text.strip(", :")


def _doubt(claim: DraftClaim, names: Names) -> str:
    text = _text(claim)
    read = [names.scored[one] for one in claim.sentence.entities if names.scored[one].is_read]
    if read and claim.ground == "own":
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
    source = f" from {claim.evidence[0].post.id}" if claim.evidence else " from other photos"
    fault = {"who": "show somebody else", "action": "show another moment", "where": "be of another place"}
    return f"“{text}” comes{source}, which may {fault.get(claim.part, 'show something else')}"


def _omissions(photo: Record, draft: Draft, names: Names) -> Iterator[str]:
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
        and not _is_photographer(one.entity.name, photo)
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
    elif not draft.is_dated:
        yield "the date is left out, since captions nearby give another than their photo's"


def _is_photographer(name: str, photo: Record) -> bool:
    """A catalogue lists its photographers among its subjects."""
    return sorted(words(name)) == sorted(words(photo.post.creator or ""))
