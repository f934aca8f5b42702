"""Disambiguate a spelling that names several entities, such as a ship and a town, or two people.

A post that shows the type settles it. Otherwise co-occurring names and keywords, and dates, decide.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from cutline.core.dates import DAY, UNDATED
from cutline.core.records import FIRM_WEIGHT, Entity, Kind, Mention
from cutline.core.spelling import digest
from cutline.graph.names.alias_merging import Sense, SenseExample
from cutline.graph.names.co_occurrence import Meaning
from cutline.graph.names.name_decisions import Ruling
from cutline.ingest.linking.alias_resolution import AliasMeaning, describe, total_kinds, winner

KIND_MARK, NAMESAKE_MARK = "@", "^"  # In an id: "florence@location", "annlee^2".
UNDECIDED = 0  # The namesake of the photos that are left to the editor.
FIRST = 1

_SAME_WEEK, _SAME_YEARS, _LONG_AFTER = 7 * DAY, 730 * DAY, 3_650 * DAY
_LEAST_STRENGTH = 1.0

T = TypeVar("T")
ReadWitnesses = Callable[[Sequence[str], Sequence[str]], list[SenseExample]]


@dataclass(frozen=True)
class Senses:
    """The entities of some spellings. `basis` changes when a post could choose otherwise among them."""

    entities: list[Entity]
    by_alias: dict[str, list[Sense]]
    basis: str


def chosen_namesakes(aliases: Iterable[str], rulings: Mapping[str, Ruling]) -> dict[str, int]:
    """The namesake that an editor has chosen for each post."""
    ruled = (rulings[one] for one in sorted(aliases) if one in rulings)
    return {key: number for one in ruled for key, number in zip(one.photos, one.namesakes, strict=True)}


def senses_of(
    identifier: str, readings: Mapping[str, AliasMeaning], rulings: Mapping[str, Ruling], read: ReadWitnesses
) -> Senses:
    strengths = total_kinds(readings)
    shown = {kind for reading in readings.values() for kind in reading.senses}
    main = winner(strengths) or "Miscellaneous"
    if shown and main not in shown and strengths[main] < 2 * max(strengths.get(one, 0) for one in shown):
        main = winner({one: strengths.get(one, 0) for one in shown}) or main
    entities, by_alias = [], {key: list[Sense]() for key in readings}
    for kind in (main, *sorted(shown - {main})):
        own = identifier if kind == main else f"{identifier}{KIND_MARK}{kind.lower()}"
        meaning = {key: one for key, one in readings.items() if _may_mean(key, one, kind, main, shown)}
        entities.append(describe(own, meaning, kind))
        for key, reading in meaning.items():
            first = kind == main or not by_alias[key]
            by_alias[key].append(Sense(own, reading.senses.get(kind, [kind]), main=first))
    placed = chosen_namesakes(readings, rulings)
    births = sorted({year for reading in readings.values() for year in reading.births})
    numbers = sorted(set(placed.values())) if placed else births if births[1:] else []
    if len(entities) == 1 and not numbers:
        return Senses(entities, by_alias, "")
    witnesses = read(sorted(readings), sorted(placed))
    senses = Senses(entities, by_alias, digest(repr((witnesses, sorted(placed.items())))))
    person = next((one for one in entities if one.kind == "Person"), None)
    return _with_namesakes(senses, person, numbers, witnesses, placed) if person and numbers else senses


def _may_mean(key: str, reading: AliasMeaning, kind: Kind, main: Kind, shown: Collection[Kind]) -> bool:
    """Whether a spelling can mean this kind. "Ferry Alma" is never the town, but "Alma" may be either."""
    if key == reading.stem or kind in reading.senses:
        return True
    own = winner(reading.kinds)
    return not reading.senses and kind == (own if own in shown else main)


def _with_namesakes(
    senses: Senses,
    person: Entity,
    numbers: Sequence[int],
    witnesses: Sequence[SenseExample],
    placed: Mapping[str, int],
) -> Senses:
    """Split a person into namesakes, plus one for undecided photos. The first keeps the person's id."""
    ids = {number: f"{person.id}{NAMESAKE_MARK}{number}" for number in (*numbers, UNDECIDED)}
    ids[numbers[0]] = person.id
    entities = [one for one in senses.entities if one is not person]
    for number, identifier in ids.items():
        roles = Counter(one.fine for one in witnesses if one.fine and _namesake(one, placed) == number)
        entities.append(replace(person, id=identifier, fine=winner(roles)))

    def parted(sense: Sense) -> list[Sense]:
        if sense.entity != person.id:
            return [sense]
        return [Sense(one, sense.kinds, at, sense.main and at == UNDECIDED) for at, one in ids.items()]

    by_alias = {key: [new for one in found for new in parted(one)] for key, found in senses.by_alias.items()}
    return Senses(entities, by_alias, senses.basis)


def _namesake(witness: SenseExample, placed: Mapping[str, int]) -> int | None:
    return placed.get(witness.key) if placed else witness.born


@dataclass(frozen=True)
class MentionContext:
    """A post's key, time, keywords and names, which are used to disambiguate its mentions."""

    key: str
    time: float
    company: frozenset[str]


@dataclass(frozen=True)
class SenseChooser:
    """Chooses among the entities that the spellings of one stem can mean."""

    aliases: frozenset[str]
    witnesses: Sequence[SenseExample]
    placed: Mapping[str, int]

    def choose(
        self, post: MentionContext, mentions: Sequence[Mention], meanings: Sequence[Meaning]
    ) -> Meaning:
        """The meaning of the first of `mentions`. The others are the post's other uses of these spellings."""
        firm = sorted((one for one in mentions if one.weight >= FIRM_WEIGHT), key=lambda one: -one.weight)
        shown = mentions[0] if mentions[0].weight >= FIRM_WEIGHT else next(iter(firm), None)
        matching = [one for one in meanings if shown and shown.kind in one.sense.kinds]
        if post.key in self.placed and not matching:
            matching = [one for one in meanings if one.kind == "Person"]
        matching = matching or self._of_likeliest_kind(post, mentions[0], meanings)
        if len(matching) == 1:
            return matching[0]
        by_number = {one.sense.namesake: one for one in matching}
        born = None if self.placed else next((one.born for one in mentions if one.born), None)
        number = self.placed.get(post.key) or born
        if number is None:
            witnesses = {
                at: [one for one in self.witnesses if _namesake(one, self.placed) == at] for at in by_number
            }
            number = self._clear_winner(post, {at: found for at, found in witnesses.items() if at})
        return by_number.get(number) or by_number.get(UNDECIDED) or matching[0]

    def _of_likeliest_kind(
        self, post: MentionContext, mention: Mention, meanings: Sequence[Meaning]
    ) -> list[Meaning]:
        witnesses = {
            one.kind: [each for each in self.witnesses if each.kind in one.sense.kinds] for one in meanings
        }
        spelled = mention.kind if mention.kind in witnesses and mention.weight >= _LEAST_STRENGTH else None
        main = next((one.kind for one in meanings if one.sense.main), meanings[0].kind)
        # With no witness of the usual sense, any keyword that the library shares would speak for the other.
        least = 1 if all(witnesses.values()) else 3
        kind = self._clear_winner(post, witnesses, least) or (
            spelled if not witnesses.get(spelled or main) else None
        )
        return [one for one in meanings if one.kind == (kind or main)]

    def _clear_winner(
        self, post: MentionContext, witnesses: Mapping[T, Sequence[SenseExample]], least: int = 1
    ) -> T | None:
        """The sense clearly favoured by the post's date and by names unique to its examples, or None."""
        company = {
            sense: post.company.intersection(key for one in found for key in one.company) - self.aliases
            for sense, found in witnesses.items()
        }
        gaps = {sense: _gap(post.time, found) for sense, found in witnesses.items()}
        scores = {}
        for sense in witnesses:
            others = [one for one in witnesses if one != sense]
            nearest = min((gaps[one] for one in others), default=0)
            dated = (gaps[sense] <= _SAME_WEEK and nearest > _SAME_YEARS) or (
                gaps[sense] <= _SAME_YEARS and nearest > _LONG_AFTER
            )
            scores[sense] = len(company[sense].difference(*(company[one] for one in others))) + dated
        best, second, *_ = (*sorted(scores.values(), reverse=True), 0, 0)
        return max(scores, key=scores.__getitem__) if best >= least and best > 2 * second else None


def _gap(time: float, witnesses: Iterable[SenseExample]) -> float:
    """Seconds to the nearest dated example, or a neutral value if dates are missing."""
    gaps = [abs(time - one.time) for one in witnesses if one.time > UNDATED and time > UNDATED]
    return min(gaps, default=_SAME_YEARS)
