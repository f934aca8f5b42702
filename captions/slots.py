"""Step 4, first half: which name goes in which slot. QCV decides among what types and relations allow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cutline.captions.groups import Group
from cutline.captions.scored import Names, Scored
from cutline.captions.sentence import Mark, Sentence
from cutline.captions.templates import Template
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.qcv import MAX_CANDIDATES, Ban, validate
from cutline.ingest.shapes import head_word

_AGAINST = re.compile(r"\b(?:against|versus|vs?\.?|over|beats?|defeats?|faces?|hosts?|past) (?:the )?$", re.I)
_FOR = re.compile(r"\b(?:for|of|with) (?:the )?$")
_IN_PLACE = 1.0  # The prior's bonus for the name that the sentence was written about.
_ANY_NAME = 0.05
_COHERENCE = 0.3
_SAME_ROLE = 0.2
_CREW = 3
# Two names of one such type need not be the same sort of thing: a launch pad and a library.
_LOOSE_TYPES = {"Facility", "NaturalPlace", "Organization", "Event"}
_WHOLE = re.compile(r"\b(?:at|in|during) (?:the )?$")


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
        homes = {member.mark: group for group in groups for member in group.members}
        same: dict[object, list[Mark]] = {}
        for mark in sentence.names:
            # A team in "the Reds' keeper Ann Lee" goes with its person, and is no slot.
            describes = mark not in homes and any(group.start <= mark.start < group.end for group in groups)
            if not describes:
                same.setdefault(mark.entity or mark, []).append(mark)
        for marks in same.values():
            mark = marks[0]
            before = sentence.text[: mark.start]
            side = None
            if mark.kind == "Organization" or mark.fine in (None, "City", "Country"):
                side = "opponent" if _AGAINST.search(before) else "own" if _FOR.search(before) else None
            if mark in homes:
                bonuses = self._actors(mark, homes[mark], template)
            else:
                bonuses = {
                    one.entity.id: _IN_PLACE * (one.entity.id == mark.entity)
                    for one in self.names.accepted
                    if self._may_stand(one, mark, sentence, side)
                }
            scored = self.names.scored
            options = {
                entity: _ANY_NAME + bonus + scored[entity].probability + scored[entity].required
                for entity, bonus in bonuses.items()
            }
            best = sorted(options, key=lambda entity: -options[entity])[:MAX_CANDIDATES]
            yield Slot(tuple(marks), {entity: options[entity] for entity in best}, side)

    def _actors(self, mark: Mark, group: Group, template: Template) -> dict[str, float]:
        """Who may stand in a person's slot, each with a bonus.

        Only the photo's own tags and fields can put a person into another's sentence, and they oust those
        whom that sentence shows.
        """
        names = self.names
        people = [one for one in names.accepted if one.is_person]
        own = {one.entity.id for one in people if one.candidate.own or one.required}
        featured = template.features(group)
        ousted = featured and (
            mark.entity in template.tagged or (own and not own.intersection(group.entities))
        )
        # Where the context offers a whole crew and no tag picks one, a lone subject would be a guess.
        crew = sum(one.is_person and one.probability >= one.threshold / 2 for one in names.scored.values())
        left = sum(one.entity.id in group.entities for one in people)
        if (left == 1 if group.several else featured) and not own and crew >= _CREW:
            return {}
        bonuses = {}
        for one in people:
            identifier = one.entity.id
            listed = identifier in names.shortlist and not one.required
            if listed and (not group.several or (names.shown_singly and template.origin != "scene")):
                continue
            if identifier == mark.entity and (identifier in own or not ousted):
                bonuses[identifier] = _IN_PLACE * (1 + 2 * featured)
            elif identifier in own and (featured or mark.entity not in {one.entity.id for one in people}):
                bonuses[identifier] = _IN_PLACE * 2 * featured + _SAME_ROLE * (one.entity.fine == mark.fine)
        return bonuses

    def _may_stand(self, one: Scored, mark: Mark, sentence: Sentence, side: str | None) -> bool:
        entity = one.entity
        if entity.id == mark.entity:
            return True
        if one.is_person or mark.fine == "Unread":
            return False
        if side and mark.kind == entity.kind == "Organization":
            teams = {team for other in self.names.scored.values() for team in other.teams}
            if mark.entity is None or side == "opponent" or mark.fine == "SportsTeam" or mark.entity in teams:
                return entity.fine == mark.fine or entity.id in teams
        if mark.entity is None:
            return entity.fine == mark.fine if mark.fine else entity.kind == mark.kind
        if entity.id in sentence.entities or not (one.candidate.own or one.required):
            return False
        numbered = [
            squash(re.sub(r"\d+\w?|\b[IVX]+$", "0", name)) for name in (entity.name, sentence.spelling(mark))
        ]
        if mark.fine in _LOOSE_TYPES and "field" not in one.candidate.own:
            heads = {head_word(name.split()) for name in (entity.name, sentence.spelling(mark))}
            whole = _WHOLE.search(sentence.masked[: mark.start])
            return numbered[0] == numbered[1] or bool(whole and len(heads) == 1 and entity.fine == mark.fine)
        return numbered[0] == numbered[1] or (mark.fine is not None and entity.fine == mark.fine)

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
