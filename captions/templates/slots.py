"""Chooses a name for each slot of a sentence. QCV decides among those that types and relations allow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cutline.captions.gather.roster_members import is_team
from cutline.captions.text.people_lists import Group
from cutline.captions.text.sentence import Mark, Sentence
from cutline.captions.weigh.scored_names import USES, Names, Scored
from cutline.graph.database import Database
from cutline.graph.qcv import MAX_CANDIDATES, ForbiddenPair, validate

_AGAINST = re.compile(r"\b(?:against|versus|vs?\.?|over|beats?|defeats?|faces?|hosts?|past) (?:the )?$", re.I)
_FOR = re.compile(r"\b(?:for|of|with) (?:the )?$")
_BEFORE_PLAYER = re.compile(r"(?:['’]s?)? (?:[a-z]+ ){0,2}\x01")
_IN_PLACE = 1.0  # The prior's bonus for the name that the sentence was written about.
_ANY_NAME = 0.05
_COHERENCE = 0.3
_SAME_ROLE = 0.2


@dataclass(frozen=True)
class Slot:
    marks: tuple[Mark, ...]  # One name may stand several times.
    options: dict[str, float]
    side: str | None = None  # "own" or "opponent", for a team.


@dataclass(frozen=True)
class SlotFiller:
    database: Database
    context: Sequence[str]
    names: Names
    qcv: bool = True
    relations: bool = True

    def choose(self, sentence: Sentence, groups: Sequence[Group]) -> dict[Mark, str | None]:
        slots = list(self._slots(sentence, groups))
        bans = list(self._bans(slots)) if self.relations else []
        options = [slot.options for slot in slots]
        offered = [entity for slot in options for entity in slot]
        if not bans and len(offered) == len(set(offered)) == sum(map(bool, options)):
            chosen: Sequence[str | None] = [next(iter(slot), None) for slot in options]  # Nothing to decide.
        else:
            chosen = validate(self.database, self.context, options, bans, _COHERENCE * self.qcv).entities
        return {mark: entity for slot, entity in zip(slots, chosen, strict=True) for mark in slot.marks}

    def _slots(self, sentence: Sentence, groups: Sequence[Group]) -> Iterator[Slot]:
        homes = {member.mark: group for group in groups for member in group.members}
        same: dict[object, list[Mark]] = {}
        for mark in sentence.names:
            # A team in "the Reds' keeper Ann Lee" goes with its person, and is no slot.
            describes = mark not in homes and any(group.start <= mark.start < group.end for group in groups)
            if not describes:
                same.setdefault(mark.entity or mark, []).append(mark)
        for marks in same.values():
            mark, side = marks[0], None
            if mark.kind == "Organization":
                before = sentence.text[: mark.start]
                own = _FOR.search(before) or _BEFORE_PLAYER.match(sentence.masked, mark.end)
                side = "opponent" if _AGAINST.search(before) else "own" if own else None
            matching = self._people(mark, homes[mark]) if mark in homes else self._things(mark)
            options = {
                one.entity.id: _ANY_NAME
                + one.probability
                + one.is_stated
                + _IN_PLACE * (one.entity.id == mark.entity)
                + _SAME_ROLE * (one.entity.fine == mark.fine)
                for one in matching
            }
            best = sorted(options, key=lambda entity: -options[entity])[:MAX_CANDIDATES]
            yield Slot(tuple(marks), {entity: options[entity] for entity in best}, side)

    def _people(self, mark: Mark, group: Group) -> list[Scored]:
        """The candidates for a person's slot: the photo's own people, or else the one already in it."""
        names = self.names
        own = [
            one for one in names.cast if one.required or group.several or one.entity.id not in names.shortlist
        ]
        kept = [
            one
            for one in names.accepted
            if one.entity.id == mark.entity and not (one.absent or one.entity.id in names.shortlist)
        ]
        return own or kept

    def _things(self, mark: Mark) -> list[Scored]:
        things = [one for one in self.names.accepted if not one.is_person]
        if kept := [one for one in things if one.entity.id == mark.entity]:
            return kept
        if mark.entity:  # A stamp's name gives way only to what the desk has stated.
            things = [one for one in things if one.is_stated and mark.fine]
        if mark.fine == "SportsTeam":
            teams = {*self.names.sides, *(team for one in self.names.cast for team in one.teams)}
            return [one for one in things if one.entity.id in teams or one.entity.fine == mark.fine]
        if mark.fine:
            return [one for one in things if mark.fine == one.entity.fine or USES.get(mark.fine) == one.use]
        return [one for one in things if one.entity.kind == mark.kind]

    def _bans(self, slots: Sequence[Slot]) -> Iterator[ForbiddenPair]:
        """Yield the pairs that would have a person play against their own team, or for another."""
        people = [(index, slot) for index, slot in enumerate(slots) if slot.marks[0].kind == "Person"]
        for index, slot in enumerate(slots):
            if not (slot.side and people):
                continue
            # A team goes with the nearest person, and the first person is against the other team.
            nearest = min(people, key=lambda pair: abs(pair[1].marks[0].start - slot.marks[0].start))
            other, person = people[0] if slot.side == "opponent" else nearest
            for team in slot.options:
                for actor in person.options:
                    scored = self.names.scored
                    teams = [scored[one].entity.name if one in scored else one for one in scored[actor].teams]
                    plays_for = (
                        any(is_team(scored[team].entity.name, one) for one in teams)
                        or team in scored[actor].teams
                    )
                    if plays_for if slot.side == "opponent" else teams and not plays_for:
                        yield ForbiddenPair(other, actor, index, team)
