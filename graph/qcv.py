"""Quantified Collective Validation: the names that belong together best, chosen in Cypher."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import mul
from typing import Any

from cutline.graph.database import Database

MAX_CANDIDATES = 5  # For each slot, as in the paper.
EXACT_SLOTS = 6
BEAM_WIDTH = 200
_AT_ONCE = (MAX_CANDIDATES + 1) * BEAM_WIDTH

_Option = tuple[int, float, list[tuple[int, int]]]


@dataclass(frozen=True)
class ForbiddenPair:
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
    bans: Collection[ForbiddenPair] = (),
    coherence: float = 1.0,
) -> Choice:
    """Fill each slot with one of its candidates, or with none, and use no entity twice.

    `context` holds post keys, and each slot maps at most five entity ids to their priors. The winner
    has the largest sum of priors plus `coherence` times the sum of H over its pairs; between equal
    sums, the largest summed frequency, and then the one that fills the earlier slots with the earlier
    candidates. With zero priors this is the paper's equation 2.

    Up to six slots every combination is scored. Beyond, the best 200 partial choices go on whenever
    there would be more than 1,200, so the cost is linear in the slots and the result may not be the best.
    """
    if any(len(slot) > MAX_CANDIDATES for slot in slots):
        raise ValueError(f"a slot takes at most {MAX_CANDIDATES} candidates")
    entities = list(dict.fromkeys(entity for slot in slots for entity in slot))
    if not entities:
        return Choice((None,) * len(slots), 0.0)
    options = _options(entities, slots, bans, _uncontested(slots, bans) if coherence >= 0 else set())
    job = {"posts": sorted(set(context)), "entities": entities, "coherence": float(coherence)}
    choices: list[Any] = [[[], 0.0, 0]]
    while options:
        sizes = accumulate(map(len, options), mul, initial=len(choices))
        count = (
            len(options) if len(slots) <= EXACT_SLOTS else max(sum(size <= _AT_ONCE for size in sizes) - 1, 1)
        )
        step, options = options[:count], options[count:]
        rows = database.read(
            "context/qcv", job=job | {"slots": step, "choices": choices}, keep=BEAM_WIDTH if options else 1
        )
        choices = [row["choice"] for row in rows]
    chosen, score, _ = choices[0]
    return Choice(tuple([*entities, None][number] for number in chosen), score)


def _uncontested(slots: Sequence[Mapping[str, float]], bans: Collection[ForbiddenPair]) -> set[str]:
    """The candidates that conflict with no other choice. Their slots never score better empty."""
    offers = Counter(entity for slot in slots for entity in slot)
    banned = {entity for ban in bans for entity in (ban.entity, ban.other_entity)}
    free = {entity for slot in slots for entity, prior in slot.items() if prior >= 0 and offers[entity] == 1}
    return free - banned


def _options(
    entities: Sequence[str],
    slots: Sequence[Mapping[str, float]],
    bans: Collection[ForbiddenPair],
    settled: set[str],
) -> list[list[_Option]]:
    """Each slot's candidates by index, and then the option of leaving it empty."""
    index = {entity: number for number, entity in enumerate(entities)}
    banned: defaultdict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for ban in bans:
        (earlier, entity), later = sorted([(ban.slot, ban.entity), (ban.other_slot, ban.other_entity)])
        if earlier != later[0] and entity in index:
            banned[later].append((earlier, index[entity]))
    return [
        [(index[entity], float(prior), banned[number, entity]) for entity, prior in slot.items()]
        + [(len(entities), 0.0, [])] * settled.isdisjoint(slot)
        for number, slot in enumerate(slots)
    ]
