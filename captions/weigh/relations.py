"""What the library's captions say of a photo's names: a person's role and team, and where a place lies."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cutline.captions.gather.candidates import Candidate
from cutline.captions.gather.neighbours import Context, Neighbour
from cutline.captions.graph_reader import GraphReader
from cutline.captions.weigh.scored_names import Scored
from cutline.core.dates import DAY
from cutline.graph.names.entity_edges import StatedRelation
from cutline.models.text import lexicon

_AGREED = 0.8  # The share of the captions that must say the same.
_CUSTOMARY = 0.5
_SURROUNDS = 0.97
_SEASON = 120 * DAY  # People change their teams and posts, so older captions count for less.
_TEAM_OF_SEASON = 0.85
_STEPS = 3  # From a room to its building, its town and its state.
_EVIDENCE = 5


def agreeing_facts(facts: Sequence[StatedRelation], predicate: str) -> list[StatedRelation]:
    """The facts with this predicate that give the commonest value, if nearly all of them do."""
    said = [one for one in facts if one.predicate == predicate]
    tail, count = next(iter(Counter(one.tail for one in said).most_common(1)), ("", 0))
    return [one for one in said if one.tail == tail] if count >= _AGREED * len(said) else []


def add_surroundings(
    graph: GraphReader, context: Context, scored: dict[str, Scored], threshold: float
) -> None:
    """Add to `scored` the places that captions agree a place lies in: a venue's town, a town's state."""
    post = context.photo.post
    places = [one for one in scored.values() if one.accepted and one.near and one.entity.kind == "Location"]
    for _ in range(_STEPS):
        places = [one for one in places if one.entity.fine not in ("Region", "Country")]
        facts = graph.facts(post, [one.entity.id for one in places], context.hidden)
        outer = []
        for place in places:
            agreeing = agreeing_facts(facts[place.entity.id], "lies in")
            # Many towns have a Main Street, so one caption of another year is too little.
            enough = agreeing[1:] or any(abs(one.time - post.time) <= _SEASON for one in agreeing)
            found = _related_entity(graph, context, scored, agreeing, threshold) if enough else None
            if found and not found.barred:
                chance = max(
                    found.probability, min(_SURROUNDS, place.chance_correct) * _is_customary(place, found)
                )
                scored[place.entity.id] = replace(scored[place.entity.id], within=found.entity.id)
                scored[found.entity.id] = replace(found, probability=chance, near=True)
                outer += [scored[found.entity.id]] * scored[found.entity.id].accepted
        places = outer


def _is_customary(place: Scored, outer: Scored) -> bool:
    """Whether the place is stated, or at least half of its captions also name the place around it."""
    leads = [one.photo.lead_entities for one in place.candidate.witnesses]
    placed = [outer.entity.id in one for one in leads if place.entity.id in one]
    return place.is_stated or sum(placed) >= _CUSTOMARY * len(placed)


def describe_people(
    graph: GraphReader, context: Context, scored: dict[str, Scored], threshold: float
) -> None:
    """Give each of the photo's people the role and the team that this season's captions agree on.

    What is written that week has come first, and a knowledge base, which may be years old, comes last.
    """
    post = context.photo.post
    people = [one for one in scored.values() if one.is_person and one.candidate.own and not one.listed]
    facts: Mapping[str, list[StatedRelation]] = graph.facts(
        post, [one.entity.id for one in people], context.hidden
    )
    for person in people:
        known = facts[person.entity.id]
        recent = [one for one in known if abs(one.time - post.time) <= _SEASON]
        roles = [one.tail for one in recent if one.predicate == "role"]
        role = person.role or _shared_role(roles)
        teams = person.teams
        member = agreeing_facts(recent, "member of")
        if member and teams in ((), person.entity.teams, (member[0].tail,)):
            teams = (member[0].tail,)
            if person.accepted and (team := _related_entity(graph, context, scored, member, threshold)):
                scored[team.entity.id] = replace(team, probability=max(team.probability, _TEAM_OF_SEASON))
        scored[person.entity.id] = replace(person, role=role, teams=teams)


def _shared_role(roles: Sequence[str]) -> str | None:
    """The shortest wording of the role that nearly all of these end in."""
    nouns = Counter(lexicon.role_noun(role.split()[-1]) for role in roles)
    noun, count = next(iter(nouns.most_common(1)), (None, 0))
    matching = [role for role in roles if noun and role.endswith(noun)]
    return min(matching, key=len) if matching and count >= _AGREED * len(roles) else None


def _related_entity(
    graph: GraphReader,
    context: Context,
    scored: Mapping[str, Scored],
    facts: Sequence[StatedRelation],
    threshold: float,
) -> Scored | None:
    """The entity that these facts lead to. If it is no candidate yet, their captions are its evidence."""
    identifier = facts[0].tail
    if identifier in scored or not (entity := graph.entities([identifier]).get(identifier)):
        return scored.get(identifier)
    others = graph.photos([one.post for one in facts[:_EVIDENCE]])
    witnesses = (Neighbour(one, {}, 0.0, context.photo.tags & one.tags, None, False) for one in others)
    return Scored(Candidate(entity, {}, frozenset(), tuple(witnesses)), 0.0, threshold, near=False)
