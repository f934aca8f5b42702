"""Quantified Collective Validation: the names that belong together best, chosen in Cypher."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from cutline.graph.database import Database

MAX_CANDIDATES = 5  # For each slot, as in the paper.
EXACT_SLOTS = 6
BEAM_WIDTH = 200


@dataclass(frozen=True)
class Ban:
    """Two choices that cannot stand together."""

    slot: int
    entity: str
    other_slot: int
    other_entity: str


@dataclass(frozen=True)
class Choice:
    entities: tuple[str | None, ...]
    score: float


def validate(
    database: Database,
    context: Collection[str],
    slots: Sequence[Mapping[str, float]],
    bans: Collection[Ban] = (),
    coherence: float = 1.0,
) -> Choice:
    """Fill each slot with one of its candidates, or with none, and use no entity twice.

    `context` holds post keys, and each slot maps at most five entity ids to their priors. The winner
    has the largest sum of priors plus `coherence` times the sum of H over its pairs; between equal
    sums, the largest summed frequency. With zero priors this is the paper's equation 2.

    Up to six slots every combination is scored. Beyond, the best 200 partial choices go on after each
    slot, so the cost is linear in the slots and the result may not be the best.
    """
    if any(len(slot) > MAX_CANDIDATES for slot in slots):
        raise ValueError(f"a slot takes at most {MAX_CANDIDATES} candidates")
    entities = sorted({entity for slot in slots for entity in slot})
    if not entities:
        return Choice((None,) * len(slots), 0.0)
    index = {entity: number for number, entity in enumerate(entities)}
    banned: list[list[list[int]]] = [[] for _ in slots]
    for ban in bans:
        earlier, later = sorted([(ban.slot, index[ban.entity]), (ban.other_slot, index[ban.other_entity])])
        banned[later[0]].append([later[1], *earlier])
    [best] = database.read(
        "qcv",
        posts=sorted(set(context)),
        entities=entities,
        index=index,
        slots=[[*([index[entity], prior] for entity, prior in slot.items()), [-1, 0.0]] for slot in slots],
        banned=banned,
        coherence=coherence,
        width=(MAX_CANDIDATES + 1) ** (EXACT_SLOTS - 1) if len(slots) <= EXACT_SLOTS else BEAM_WIDTH,
    )
    return Choice(
        tuple(entities[number] if number >= 0 else None for number in best["chosen"]), best["score"]
    )
