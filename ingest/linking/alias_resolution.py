"""Which spellings are one entity. These functions are pure, so the order of loading cannot matter."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from cutline.core.records import Entity, Kind
from cutline.core.spelling import squash
from cutline.graph.names.alias_merging import LabelledResource, Vote
from cutline.graph.names.name_decisions import Ruling
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.text.name_types import is_acronym, without_suffix

T = TypeVar("T", bound=Hashable)
# A knowledge base outvotes guesses from spelling, but not a role in the text or a field of the post.
_KB_WEIGHT = 2.5
_RULED = 1e12


@dataclass(frozen=True)
class AliasMeaning:
    """What all the uses of one alias say together."""

    name: str
    stem: str  # Aliases with one stem are one entity, unless their middle names differ.
    kinds: dict[Kind, float]
    fines: dict[str, float]  # Keyed "Kind:Fine".
    frames: dict[str, float]
    written: int  # How often a sentence spells it so.
    surname: str | None = None
    middle: str = ""
    resource: str | None = None
    leads: bool = False  # An editor has chosen it as the entity's name.


def winner(counts: Mapping[T, float]) -> T | None:
    return min(counts, key=lambda item: (-round(counts[item], 6), str(item)), default=None)


def weigh(
    key: str,
    votes: Sequence[Vote],
    resources: Sequence[LabelledResource],
    taxonomy: Taxonomy,
    rulings: Mapping[str, Ruling],
) -> AliasMeaning | None:
    """A spelling with no ruling of its own follows that of the spelling which it would join."""
    if not votes:
        return None
    reading = _voted(key, votes, resources, taxonomy, ruling := rulings.get(key))
    if ruling:
        return replace(reading, stem=ruling.stem, middle="", leads=ruling.leads)
    return replace(reading, stem=rulings[reading.stem].stem) if reading.stem in rulings else reading


def _voted(
    key: str,
    votes: Sequence[Vote],
    resources: Sequence[LabelledResource],
    taxonomy: Taxonomy,
    ruling: Ruling | None,
) -> AliasMeaning:
    kinds: dict[Kind, float] = {}
    fines: dict[str, float] = {}
    frames: dict[str, float] = {}
    spellings: dict[str, float] = {}
    meanings: dict[str, float] = {}
    for vote in votes:
        count, weight = vote.count, vote.weight
        # A few sure votes outweigh many weak ones.
        strength = weight**2 * count**0.5
        _add(kinds, vote.kind, strength)
        _add(fines, vote.fine and f"{vote.kind}:{vote.fine}", strength)
        _add(frames, vote.frame, count)
        _add(meanings, vote.stands_for, count)
        if squash(vote.text) == key:
            typed = {"description": 100, "field": 100, "title": 10}.get(vote.field, 1)
            _add(spellings, vote.text, count * typed * (0.001 if vote.text.isupper() else 1))
    if ruling and ruling.kind:
        kinds, fines = {ruling.kind: _RULED}, {f"{ruling.kind}:{ruling.fine or ''}": _RULED}
    name = winner(spellings) or min(vote.text for vote in votes)
    written = sum(vote.count for vote in votes if vote.field != "tag")
    reading = AliasMeaning(name, key, kinds, fines, frames, written)
    meaning = winner(meanings)
    if meaning and meanings[meaning] >= 0.8 * sum(meanings.values()):
        reading = replace(reading, stem=meaning)
    reading = _with_resource(reading, resources, taxonomy)
    parts = name.split()
    proper = without_suffix(parts)
    if winner(kinds) != "Person" or len(proper) < 2:
        return reading
    short = squash("".join((proper[0], *parts[len(proper) - 1 :])))
    return replace(
        reading,
        stem=short if reading.stem == key else reading.stem,
        surname=squash(proper[-1]),
        middle="".join(squash(word)[:1] for word in proper[1:-1] if not word.islower()),
    )


def _add(counts: dict[T, float], item: T | None, amount: float) -> None:
    if item:
        counts[item] = counts.get(item, 0.0) + amount


def _with_resource(
    reading: AliasMeaning, resources: Sequence[LabelledResource], taxonomy: Taxonomy
) -> AliasMeaning:
    """Link to the one best-ranked resource with this label whose type does not contradict the posts."""
    kind = winner(reading.kinds) or "Miscellaneous"
    sure = reading.kinds.get(kind, 0) >= 1
    fitting = []
    for resource in resources:
        known, fine = taxonomy.classify(resource.classes)
        clashes = known not in (None, kind) and (sure or known == "Person")
        # One word is too little to go on, unless the posts agree on what sort of thing it is.
        slight = len(reading.name.split()) == 1 and (known != kind or kind in ("Person", "Miscellaneous"))
        if not (clashes or slight):
            fitting.append((resource.rank, resource.id, resource.name, known, fine))
    fitting.sort(key=lambda found: found[:2])
    if not fitting or (len(fitting) > 1 and fitting[0][0] == fitting[1][0]):
        return reading
    rank, identifier, name, known, fine = fitting[0]
    _add(reading.kinds, known, _KB_WEIGHT**2)
    _add(reading.fines, known and fine and f"{known}:{fine}", _KB_WEIGHT**2 * (2 if known == "Person" else 1))
    stem = reading.stem
    if rank:  # Another name for the resource: it joins the resource's own.
        parts = name.split()
        proper = without_suffix(parts)
        stem = squash(
            "".join((proper[0], *parts[len(proper) - 1 :])) if known == "Person" and len(proper) > 1 else name
        )
    return replace(reading, stem=stem, resource=identifier)


def group(stem: str, readings: Mapping[str, AliasMeaning]) -> dict[str, dict[str, AliasMeaning]]:
    """The entities of one stem, by id. George W. Bush and George H. W. Bush are two; George Bush, a third."""
    middles = {reading.middle for reading in readings.values()} - {""}
    groups: dict[str, dict[str, AliasMeaning]] = {}
    for key, reading in readings.items():
        apart = len(middles) > 1 and reading.middle
        groups.setdefault(f"{stem}~{reading.middle}" if apart else stem, {})[key] = reading
    return groups


def describe(identifier: str, readings: Mapping[str, AliasMeaning]) -> Entity:
    ordered = sorted(
        readings.values(), key=lambda one: (not one.leads, is_acronym(one.name), -one.written, one.name)
    )
    kinds = _total(reading.kinds for reading in ordered)
    kind = winner(kinds) or "Miscellaneous"
    fines = _total(reading.fines for reading in ordered)
    best = winner({fine: weight for fine, weight in fines.items() if fine.startswith(f"{kind}:")})
    borne_out = best and (kind == "Person" or fines[best] > sum(kinds.values()) / 4)
    fine = (best.partition(":")[2] if best and borne_out else None) or None
    frame = None if kind == "Person" else winner(ordered[0].frames)
    return Entity(identifier, ordered[0].name, kind, fine, frame, tuple(one.name for one in ordered))


def _total(counts: Iterable[Mapping[T, float]]) -> dict[T, float]:
    total: Counter[T] = Counter()
    for count in counts:
        total.update(count)
    return dict(total)
