"""Which spellings are one entity. These functions are pure, so the order of loading cannot matter."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from cutline.core.records import DECIDED_WEIGHT, FIRM_WEIGHT, IDLE_WEIGHT, STATED_WEIGHT, Entity, Kind
from cutline.core.spelling import squash
from cutline.graph.names.alias_merging import LabelledResource, Vote
from cutline.graph.names.name_decisions import Ruling
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.text.name_types import is_acronym, is_initial, surname_key, without_suffix

T = TypeVar("T", bound=Hashable)
# A knowledge base outvotes guesses from spelling, but not a role in the text or a field of the post.
_KB_WEIGHT = 2.5
_RULED = 1e12
_MAP_TYPES = ("City", "Region", "Country", "HeavenlyBody")
_MIN_NAME_SHARE = 0.25  # Of a spelling's uses, the share that must show it to be a name.
_USUAL = 5  # An acronym is the name if it is written so many times as often as its long form.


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
    # The kinds that some post surely means by it, each with those of the mentions that select it.
    senses: dict[Kind, list[Kind]] = field(default_factory=dict)
    births: tuple[int, ...] = ()


def winner(counts: Mapping[T, float]) -> T | None:
    return min(counts, key=lambda item: (-round(counts[item], 6), str(item)), default=None)


def weigh(
    key: str,
    votes: Sequence[Vote],
    resources: Sequence[LabelledResource],
    taxonomy: Taxonomy,
    rulings: Mapping[str, Ruling],
) -> AliasMeaning | None:
    """Combine a spelling's votes, resources and ruling into its meaning, or None if it is no name.

    A spelling with no ruling of its own follows that of the spelling which it would join.
    """
    ruling = rulings.get(key)
    if any(abs(vote.weight) == DECIDED_WEIGHT for vote in votes):  # Guesses from the keyword no longer count.
        votes = [vote for vote in votes if vote.field != "tag" or vote.weight == DECIDED_WEIGHT]
    if not votes or not (ruling or _is_name(votes)):
        return None
    reading = _voted(key, votes, resources, taxonomy, ruling)
    if ruling:
        return replace(reading, stem=ruling.stem, middle="", leads=ruling.leads)
    return replace(reading, stem=rulings[reading.stem].stem) if reading.stem in rulings else reading


def _is_name(votes: Sequence[Vote]) -> bool:
    """Whether more uses show a spelling to be a name than have it in lower case. Capitals are no proof."""
    if any(vote.weight >= STATED_WEIGHT for vote in votes):
        return True
    shown = sum(
        vote.count * (1 + (vote.weight >= 1))
        for vote in votes
        if vote.weight > IDLE_WEIGHT or not vote.weight
    )
    idle = sum(vote.count for vote in votes if vote.weight == IDLE_WEIGHT)
    against = sum(vote.count * (_USUAL if is_acronym(vote.text) else 1) for vote in votes if vote.weight < 0)
    return shown > against and shown >= _MIN_NAME_SHARE * idle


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
        strength = max(weight, 0) ** 2 * count**0.5
        _add(kinds, vote.kind, strength)
        _add(fines, vote.fine and f"{vote.kind}:{vote.fine}", strength)
        _add(frames, vote.frame, count)
        _add(meanings, vote.stands_for, count)
        if squash(vote.text) == key:
            typed = {"description": 100, "field": 100, "title": 10}.get(vote.field, 1)
            shouted = vote.text.isupper() and any(word.isalpha() for word in vote.text.split())
            _add(spellings, vote.text, count * typed * (0.001 if shouted else 1))
    senses: dict[Kind, list[Kind]] = {vote.kind: [vote.kind] for vote in votes if _shows_sense(vote)}
    if ruling and ruling.kind:
        _overrule(ruling, ruling.kind, kinds, fines, senses)
    name = winner(spellings) or min(vote.text for vote in votes)
    written = sum(vote.count for vote in votes if vote.field != "tag")
    births = tuple(sorted({vote.born for vote in votes if vote.born}))
    reading = AliasMeaning(name, key, kinds, fines, frames, written, senses=senses, births=births)
    meaning = winner(meanings)
    if meaning and meanings[meaning] >= 0.8 * sum(meanings.values()):
        reading = replace(reading, stem=meaning)
    reading = _with_resource(reading, resources, taxonomy)
    proper = _used_name_words(name)
    if "Person" not in (winner(kinds), *senses) or len(proper) < 2:
        return reading
    return replace(
        reading,
        stem=_person_stem(name) if reading.stem == key else reading.stem,
        surname=surname_key(name),
        middle="".join(squash(word)[:1] for word in proper[1:-1] if not word.islower()),
    )


def _shows_sense(vote: Vote) -> bool:
    mapped = vote.fine in _MAP_TYPES and vote.weight >= 1.5
    return vote.weight >= FIRM_WEIGHT or mapped


def _overrule(
    ruling: Ruling,
    kind: Kind,
    kinds: dict[Kind, float],
    fines: dict[str, float],
    senses: dict[Kind, list[Kind]],
) -> None:
    """Put the decided type in place of the one that it corrects. Other senses stay."""
    spared = {one for one in senses if ruling.was and one not in (ruling.was, kind)}
    main = ruling.was not in senses or winner(kinds) not in spared
    strength = _RULED if main else kinds.get(ruling.was or kind, 0.0)
    selecting = sorted({kind, *(one for one in senses if one not in spared)})
    for one in set(kinds) - spared:
        del kinds[one]
        senses.pop(one, None)
    kinds[kind], senses[kind], fines[f"{kind}:{ruling.fine or ''}"] = strength, selecting, _RULED


def _used_name_words(name: str) -> Sequence[str]:
    """The words of a person's name, from the given name that they go by: "C. Michael Vane" is a Michael."""
    proper = without_suffix(name.split())
    return (
        proper[1:]
        if len(proper) > 2 and is_initial(proper[0]) and proper[1].istitle() and not is_initial(proper[1])
        else proper
    )


def _person_stem(name: str) -> str:
    parts = name.split()
    return squash("".join((_used_name_words(name)[0], *parts[len(without_suffix(parts)) - 1 :])))


def _add(counts: dict[T, float], item: T | None, amount: float) -> None:
    if item:
        counts[item] = counts.get(item, 0.0) + amount


def _with_resource(
    reading: AliasMeaning, resources: Sequence[LabelledResource], taxonomy: Taxonomy
) -> AliasMeaning:
    """Link to the one best-ranked resource with this label whose type does not contradict the posts."""
    kind = winner(reading.kinds) or "Miscellaneous"
    sure = reading.kinds.get(kind, 0) >= 1
    matching = []
    for resource in resources:
        known, fine = taxonomy.classify(resource.classes)
        clashes = known not in (None, kind) and (sure or known == "Person")
        # One word is too little to go on, unless the posts agree on what sort of thing it is.
        slight = len(reading.name.split()) == 1 and (known != kind or kind in ("Person", "Miscellaneous"))
        if not (clashes or slight):
            matching.append((resource.rank, resource.id, resource.name, known, fine))
    matching.sort(key=lambda found: found[:2])
    if not matching or (len(matching) > 1 and matching[0][0] == matching[1][0]):
        return reading
    rank, identifier, name, known, fine = matching[0]
    _add(reading.kinds, known, _KB_WEIGHT**2)
    _add(reading.fines, known and fine and f"{known}:{fine}", _KB_WEIGHT**2 * (2 if known == "Person" else 1))
    stem = reading.stem
    if rank:  # Another name for the resource: it joins the resource's own.
        stem = _person_stem(name) if known == "Person" and len(_used_name_words(name)) > 1 else squash(name)
    return replace(reading, stem=stem, resource=identifier)


def group(stem: str, readings: Mapping[str, AliasMeaning]) -> dict[str, dict[str, AliasMeaning]]:
    """The entities of one stem, by id. George W. Bush and George H. W. Bush are two; George Bush, a third."""
    middles = {reading.middle for reading in readings.values()} - {""}
    groups: dict[str, dict[str, AliasMeaning]] = {}
    for key, reading in readings.items():
        apart = len(middles) > 1 and reading.middle
        groups.setdefault(f"{stem}~{reading.middle}" if apart else stem, {})[key] = reading
    return groups


def total_kinds(readings: Mapping[str, AliasMeaning]) -> dict[Kind, float]:
    return _total(reading.kinds for reading in readings.values())


def describe(identifier: str, readings: Mapping[str, AliasMeaning], kind: Kind) -> Entity:
    """The entity of this kind that the spellings mean."""
    ordered = sorted(readings.values(), key=lambda one: (not one.leads, -_name_score(one), one.name))
    kinds = total_kinds(readings)
    rivals = {one for reading in ordered for one in reading.senses} - {kind}
    fines = _total(reading.fines for reading in ordered)
    best = winner({fine: weight for fine, weight in fines.items() if fine.startswith(f"{kind}:")})
    borne_out = best and (
        kind == "Person" or fines[best] > sum(kinds[one] for one in kinds.keys() - rivals) / 4
    )
    fine = (best.partition(":")[2] if best and borne_out else None) or None
    frame = None if kind == "Person" else winner(ordered[0].frames)
    return Entity(identifier, ordered[0].name, kind, fine, frame, tuple(one.name for one in ordered))


def _name_score(reading: AliasMeaning) -> float:
    return (reading.written + 0.5) / (_USUAL if is_acronym(reading.name) else 1)


def _total(counts: Iterable[Mapping[T, float]]) -> dict[T, float]:
    total: Counter[T] = Counter()
    for count in counts:
        total.update(count)
    return dict(total)
