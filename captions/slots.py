"""Step 4, first half: which name goes in which slot. QCV decides among what types and relations allow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cutline.captions.groups import Group
from cutline.captions.names import Names, Scored
from cutline.captions.sentence import Mark, Sentence
from cutline.captions.templates import Template
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.qcv import MAX_CANDIDATES, Ban, validate

_AGAINST = re.compile(r"\b(?:against|versus|vs?\.?|over|beats?|defeats?|faces?|hosts?|past) (?:the )?$", re.I)
_FOR = re.compile(r"\b(?:for|of|with) (?:the )?$")
_IN_PLACE = 1.0  # The prior's bonus for the name that the sentence was written about.
_ANY_NAME = 0.05
_COHERENCE = 0.3
_AREAS = {"Region", "Country"}


@dataclass(frozen=True)
class Slot:
    marks: tuple[Mark, ...]  # One name may stand several times.
    options: dict[str, float]
    side: str | None = None  # "own" or "opponent", for a team.


@dataclass(frozen=True)
class Chooser:
    database: Database
    context: Sequence[str]
    names: Names
    qcv: bool = True
    relations: bool = True

    def choose(self, template: Template, groups: Sequence[Group]) -> dict[Mark, str | None]:
        slots = list(self._slots(template, groups))
        bans = list(self._bans(slots)) if self.relations else []
        options = [slot.options for slot in slots]
        offered = [entity for slot in options for entity in slot]
        if not bans and len(offered) == len(set(offered)) == sum(map(bool, options)):
            chosen: Sequence[str | None] = [next(iter(slot), None) for slot in options]  # Nothing to decide.
        else:
            chosen = validate(self.database, self.context, options, bans, _COHERENCE * self.qcv).entities
        return {mark: entity for slot, entity in zip(slots, chosen, strict=True) for mark in slot.marks}

    def _slots(self, template: Template, groups: Sequence[Group]) -> Iterator[Slot]:
        sentence = template.sentence
        sizes = {member.mark: len(group.members) for group in groups for member in group.members}
        same: dict[object, list[Mark]] = {}
        for mark in sentence.names:
            # A team in "the Reds' keeper Ann Lee" goes with its person, and is no slot.
            describes = mark not in sizes and any(group.start <= mark.start < group.end for group in groups)
            if not describes:
                same.setdefault(mark.entity or mark, []).append(mark)
        for marks in same.values():
            mark = marks[0]
            before = sentence.text[: mark.start]
            side = None
            if mark.kind == "Organization" or mark.fine in (None, "City", "Country"):
                side = "opponent" if _AGAINST.search(before) else "own" if _FOR.search(before) else None
            several = sizes.get(mark, 0) > 1 or mark.fine == "People"
            options = {
                one.entity.id: _ANY_NAME
                + one.probability
                + _IN_PLACE * (one.entity.id == mark.entity)
                + one.required
                for one in self.names.accepted
                if (
                    self._may_act(one, mark, several, template)
                    if mark.kind == "Person"
                    else self._may_stand(one, mark, sentence, side)
                )
            }
            best = sorted(options, key=lambda entity: -options[entity])[:MAX_CANDIDATES]
            yield Slot(tuple(marks), {entity: options[entity] for entity in best}, side)

    def _may_act(self, one: Scored, mark: Mark, several: bool, template: Template) -> bool:
        """Only the photo's own tags and fields can put a person into another's sentence."""
        if not one.is_person or not (one.entity.id == mark.entity or one.candidate.own or one.required):
            return False
        if one.entity.id in self.names.shortlist and not one.required:
            return several and not (self.names.shown_singly and template.origin != "scene")
        return True

    def _may_stand(self, one: Scored, mark: Mark, sentence: Sentence, side: str | None) -> bool:
        entity = one.entity
        if entity.id == mark.entity:
            return True
        if one.is_person or mark.fine == "Unread":
            return False
        if side and mark.kind == entity.kind == "Organization":
            teams = {team for other in self.names.scored.values() for team in other.teams}
            return entity.fine == mark.fine or entity.id in teams
        if mark.entity is None:
            return entity.fine == mark.fine if mark.fine else entity.kind == mark.kind
        if entity.id in sentence.entities:
            return False
        numbered = [
            squash(re.sub(r"\d+\w?|\b[IVX]+$", "0", name)) for name in (entity.name, sentence.spelling(mark))
        ]
        return (
            numbered[0] == numbered[1]
            or (mark.fine is not None and entity.fine == mark.fine)
            or {entity.fine, mark.fine} <= _AREAS
        )

    def _bans(self, slots: Sequence[Slot]) -> Iterator[Ban]:
        """Nobody plays against their own team, or for another."""
        people = [(index, slot) for index, slot in enumerate(slots) if slot.marks[0].kind == "Person"]
        for index, slot in enumerate(slots):
            before = [pair for pair in people if pair[1].marks[0].start < slot.marks[0].start]
            if not (slot.side and before):
                continue
            # The last person before "for" is on that team; the first in the sentence is against the other.
            other, person = before[0] if slot.side == "opponent" else before[-1]
            for team in slot.options:
                is_team = self.names.scored[team].entity.kind == "Organization"
                for actor in person.options:
                    teams = self._teams(self.names.scored[actor])
                    replaced = actor != person.marks[0].entity or team != slot.marks[0].entity
                    if (
                        team in teams
                        if slot.side == "opponent"
                        else is_team and teams and team not in teams and replaced
                    ):
                        yield Ban(other, actor, index, team)

    def _teams(self, person: Scored) -> set[str]:
        """A person's teams under every name that the candidates have for them: "Red Sox" too."""
        known = self.names.scored
        keys = {squash(known[team].entity.name) if team in known else team for team in person.teams}
        return set(person.teams) | {
            identifier
            for identifier, one in known.items()
            if one.entity.kind != "Person"
            and any(
                key.endswith(squash(alias)) or squash(alias).endswith(key)
                for key in keys
                for alias in one.entity.aliases
            )
        }
