"""The two teams of a match: as the desk gives them, or as the shoot's captions and keywords show them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cutline.captions.gather.candidates import Candidate, own_names
from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.roster_members import is_team, members_for
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.weigh.scored_names import STATED, Names, Scored
from cutline.core.dates import DAY
from cutline.core.records import Entity
from cutline.core.spelling import squash

AGAINST = re.compile(r"\b(?:against|versus|vs?\.?) (?:the )?$", re.IGNORECASE)
_FROM_CAPTIONS = 0.98
_MATCH_SECONDS = 3 * 3_600


def with_match(graph: GraphReader, context: Context, names: Names, mask: Mask) -> Names:
    post = context.photo.post
    rostered = {member.team for member in members_for(graph.rosters, post) if member.team}
    given = [
        max((one for one in sorted(rostered) if is_team(one, team)), key=len, default=team)
        for team in post.batch.teams
    ]
    teams = given or sorted(rostered)
    named = graph.named(teams, "Organization") if teams else {}
    ids = [one for team in teams for one in named.get(squash(team), ())]
    if not given:
        ids = list(_teams_seen(context, set(ids)))
    sides = _distinct(graph.entities(ids).values())
    if len(sides) != 2:
        return names
    scored = dict(names.scored)
    for team in sides:
        known = scored.get(team.id) or Scored(Candidate(team, {}, frozenset(), ()), 0.0, 0.5)
        chance = max(known.probability, STATED if given else _FROM_CAPTIONS)
        scored[team.id] = replace(
            known, probability=chance, barred="it is excluded" if mask.excludes(team) else None
        )
    return replace(names, scored=scored, sides=tuple(team.id for team in sides))


def side_of(person: Scored, names: Names) -> str | None:
    teams = [names.scored[one].entity.name if one in names.scored else one for one in person.teams]
    sides = (
        one for one in names.sides if any(is_team(names.scored[one].entity.name, team) for team in teams)
    )
    return next((one for one in names.sides if one in person.teams), None) or next(sides, None)


def _teams_seen(context: Context, rostered: set[str]) -> Iterator[str]:
    yield from rostered & own_names(context.photo, context).keys()
    for other in (one.photo for one in context.neighbours if _same_match(context.photo, one.photo)):
        yield from rostered & (other.lead_entities | own_names(other, context).keys())
        opponents = [one for one, mention in other.in_lead if AGAINST.search(other.lead, 0, mention.start)]
        by_alias = {mention.alias: entity for entity, mention in other.in_lead}
        playing = [by_alias[one.affiliation] for _, one in other.in_lead if one.affiliation in by_alias]
        if opponents and (playing or rostered & other.lead_entities):
            yield from (*playing, *opponents)


def _same_match(photo: LinkedPost, other: LinkedPost) -> bool:
    first, second = photo.post.taken, other.post.taken
    if not (first and second) or first.is_vague or second.is_vague:
        return False
    if first.precision == second.precision == "second":
        return abs(first.time - second.time) <= _MATCH_SECONDS
    return first.time // DAY == second.time // DAY


def _distinct(teams: Iterable[Entity]) -> list[Entity]:
    """The teams in the order given, without those that are a shorter name for another."""
    found = list(teams)
    return [
        one
        for one in found
        if not any(len(other.name) > len(one.name) and is_team(one.name, other.name) for other in found)
    ]
