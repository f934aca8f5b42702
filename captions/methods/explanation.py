"""How one caption came about, as plain values."""

from dataclasses import asdict
from typing import Any

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mark.review_level import seen_rows
from cutline.captions.methods.method import Method
from cutline.captions.weigh.scored_names import Names, Scored


def explanation(graph: GraphReader, captioner: Method, photo: LinkedPost) -> dict[str, Any]:
    outcome, post = captioner.caption(photo), photo.post
    used = outcome.drafts[0].sentence.entities if outcome.drafts else []
    return {
        "id": post.id,
        "taken": str(post.taken) if post.taken else None,
        "tags": list(post.keywords),
        "context": [
            {
                "id": one.photo.post.id,
                "closeness": round(one.closeness, 2),
                "look": None if one.similarity is None else round(one.similarity, 2),
                "burst": one.burst,
                "shared_tags": sorted(one.shared),
                "caption": one.photo.lead,
            }
            for one in outcome.context.neighbours
        ],
        "candidates": [
            {
                "name": one.entity.name,
                "type": one.entity.type,
                "probability": round(one.probability, 2),
                "verdict": "named" if identifier in used else verdict(one, outcome.names),
                "own": sorted(one.candidate.own),
                "evidence": [witness.photo.post.id for witness in one.candidate.witnesses],
                "seen": list(map(asdict, seen_rows(one))),
                "signals": {name: round(value, 2) for name, value in one.candidate.features.items()},
            }
            for identifier, one in outcome.names.scored.items()
        ],
        "drafts": [
            {
                "score": round(draft.chance, 2),
                "origin": draft.origin,
                "from": next((one.post.id for one in graph.photos([draft.source or ""])), None),
                "template": draft.template or draft.sentence.with_slots(),
                "filled": captioner.worded(draft, post),
            }
            for draft in outcome.drafts
        ],
        "choice": outcome.caption.to_dict(),
    }


def verdict(scored: Scored, names: Names) -> str:
    if scored.barred:
        return f"left out: {scored.barred}"
    if scored.absent:
        return "the faces in the picture are other people's"
    if scored.entity.id in names.shortlist:
        return "on the shortlist"
    return "no phrase for it" if scored.accepted else f"below {scored.threshold:.2f}"
