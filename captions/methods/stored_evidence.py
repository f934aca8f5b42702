"""What is stored with a draft beside its row, so that an editor can question it with no model loaded."""

from dataclasses import asdict
from typing import Any

from cutline.captions.graph_reader import GraphReader
from cutline.captions.mark.review_level import seen_rows, witnesses
from cutline.captions.mask import NEW_PERSON
from cutline.captions.methods.explanation import verdict
from cutline.captions.methods.method import Outcome
from cutline.captions.weigh.scored_names import Scored

_RIVALS = 10
_RIVAL_WITNESSES = 3
_WITNESSES = 10


def stored_evidence(graph: GraphReader, outcome: Outcome) -> dict[str, Any]:
    """The evidence to store with a draft. `cast` is in the order of the row's names. Posts are keys.

    Each list of `rests` holds decided captions that are together the only ground for one of its names, or
    for one of its claims.
    """
    photo, names = outcome.context.photo, outcome.names
    chosen = next(iter(outcome.drafts), None)
    said = dict.fromkeys(mark.entity or "" for mark in (chosen.sentence.names if chosen else ()))
    cast = [
        (one, [each for each in witnesses(graph, photo, one) if not (one.is_read and each is photo)])
        for one in map(names.scored.__getitem__, said)
    ]
    others = sorted(
        (
            one
            for entity, one in names.scored.items()
            if entity not in said and (entity in names.shortlist or not one.barred)
        ),
        key=lambda one: (one.entity.id not in names.shortlist, not (one.is_person and one.candidate.own)),
    )
    rivals = [
        _described(
            one,
            [photo.post.key] * bool(one.candidate.own and not one.is_read) + _keys(one)[:_RIVAL_WITNESSES],
        )
        | {"note": verdict(one, names)}
        for one in others[: _RIVALS + len(names.shortlist)]
    ]
    leans = [one.photo.post.key for one in outcome.context.sources if one.photo.post.decided]
    taught = (each.post for one, _ in cast for seen in one.seen for each in seen.like)
    leans = list(dict.fromkeys([*leans, *(post.key for post in taught if post.decided)]))
    claimed = [list(claim.evidence) for claim in (chosen.claims if chosen else ()) if claim.ground != "own"]
    grounds = [
        *claimed,
        *(_keys(one) for one, _ in cast if not (one.candidate.own or one.required)),
        *([each.post.key for seen in one.seen for each in seen.like] for one, _ in cast if one.is_read),
    ]
    return {
        "people": outcome.people,
        "wordings": [one.wording for one in outcome.drafts],
        "cast": [_described(one, [each.post.key for each in found[:_WITNESSES]]) for one, found in cast],
        "rivals": rivals,
        "borrowed": chosen and chosen.source,
        "reply": outcome.reply and outcome.reply.model_dump(),
        "leans": list(dict.fromkeys([*leans, *(key for keys in claimed for key in keys)])),
        "rests": [keys for keys in grounds if keys and set(keys) <= set(leans)],
    }


def _keys(scored: Scored) -> list[str]:
    return [one.photo.post.key for one in scored.candidate.witnesses]


def _described(scored: Scored, evidence: list[str]) -> dict[str, Any]:
    entity = scored.entity
    return {
        "entity": None if entity.id.startswith(NEW_PERSON) else entity.id,
        "name": entity.name,
        "kind": entity.kind,
        "type": entity.type,
        "confidence": round(scored.confidence, 2),
        "evidence": list(
            dict.fromkeys([*(photo.post.key for one in scored.seen for photo in one.like), *evidence])
        ),
        "seen": list(map(asdict, seen_rows(scored))),
    }
