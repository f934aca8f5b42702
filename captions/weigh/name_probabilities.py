"""A probability for each candidate, and which of them may be named."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from cutline.captions.gather.candidates import Candidate, find_candidates, own_names, surname_of
from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.roster_members import (
    are_together,
    members_for,
    number_of,
    role_of,
    shirt_tags,
    tagged_members,
)
from cutline.captions.graph_reader import GraphReader
from cutline.captions.mask import Mask, Term
from cutline.captions.weigh.own_facts import apply_own_facts, rule_out_rivals
from cutline.captions.weigh.relations import add_surroundings, describe_people
from cutline.captions.weigh.scored_names import STATED, Names, Scored
from cutline.captions.weigh.stamps_and_paths import apply_path, apply_stamp
from cutline.captions.weigh.word_probabilities import WordScorer
from cutline.core.records import Member, Post
from cutline.core.spelling import spaced, squash
from cutline.ingest.linking.senses import NAMESAKE_MARK, UNDECIDED
from cutline.ingest.text.name_types import could_be_person, is_acronym, is_bare_surname, without_suffix
from cutline.models.logistic import Weights, log_odds, probability
from cutline.models.text import lexicon
from cutline.models.text.lexicon import stems

_BURST = 0.95
_EDITED = 0.6
_GPS = 0.8  # The nearest town may lie across a border from the photo.
_BATCH_FRAMES = 3
_LEAST_PERSON = 0.5
_LEAST_OTHER = 0.28
_BOLDNESS_RANGE = 9.0  # Boldness 0 asks for nine times the odds of the default, and 1 for a ninth.


def threshold_for(usual: float, boldness: float) -> float:
    """The probability threshold for printing at this boldness. `usual` is the threshold at the default."""
    odds = usual / (1 - usual) * _BOLDNESS_RANGE ** (1 - 2 * boldness)
    return float(odds / (1 + odds))


def named_candidates(
    graph: GraphReader, context: Context, words: WordScorer, qcv: bool = True
) -> list[Candidate]:
    """Each candidate, with the chance of its words as one more signal."""
    candidates = []
    for one in find_candidates(graph, context, qcv):
        person = one.entity.kind == "Person"
        parts = stems(without_suffix(one.entity.name.split())[-1] if person else one.entity.name)
        signal = log_odds(min(map(words.chance, parts), default=0.5)) / 2
        name = f"{'person' if person else 'other'}.{'own_' * bool(one.own)}words"
        candidates.append(replace(one, features=one.features | {name: signal}))
    return candidates


def choose_names(
    graph: GraphReader,
    words: WordScorer,
    weights: Weights,
    mask: Mask,
    boldness: float,
    roster_only: bool,
    relations: bool = True,
    qcv: bool = True,
) -> Names:
    context = words.context
    for_people, for_others = (threshold_for(one, boldness) for one in (_LEAST_PERSON, _LEAST_OTHER))
    burst = next((one.photo.lead_entities for one in context.neighbours if one.burst), frozenset())
    decided = (context.hashtags.get(key) for key in context.photo.tags if key in context.photo.meanings)
    typed = context.photo.typed_entities | {tag.entity for tag in decided if tag}
    edited = {one for edit in context.scene_edits for one in edit.photo.lead_entities}
    scored: dict[str, Scored] = {}
    for candidate in named_candidates(graph, context, words, qcv):
        entity = candidate.entity
        chance = (
            STATED
            if "field" in candidate.own or entity.id in typed
            else probability(weights, candidate.features)
        )
        if entity.id in burst:
            chance = max(chance, _BURST)
        if "gps" in candidate.own:
            chance = max(chance, _GPS)
        if entity.kind != "Person" and entity.id in edited:
            chance = max(chance, _EDITED)
        threshold = for_people if entity.kind == "Person" else for_others
        scored[entity.id] = _described(Scored(candidate, chance, threshold, typed=entity.id in typed), graph)
    apply_path(graph, context, scored)
    add_included(scored, mask, for_people)
    members = members_for(graph.rosters, context.photo.post)
    listed, unsure, notes = _apply_rosters(graph, context, members, scored, for_people)
    _bar_shirts(context, members, scored)
    unsure += apply_stamp(context, scored, burst)
    apply_own_facts(context, scored)
    for identifier, one in scored.items():
        if (
            one.candidate.own == {"tag"}
            and not one.typed
            and is_photographer(one.entity.name, context.photo.post)
        ):
            scored[identifier] = replace(one, probability=0.0)
    if relations:
        describe_people(graph, context, scored, for_others)
        add_surroundings(graph, context, scored, for_others)
    rule_out_rivals(context, scored)
    notes += [
        f"several people are named {one.entity.name}, and nothing says which this is"
        for one in scored.values()
        if one.accepted and one.entity.id.endswith(f"{NAMESAKE_MARK}{UNDECIDED}")
    ]
    apply_mask(scored, mask, listed if roster_only else None)
    shortlist, singly = _shortlist(graph, context, scored) if not burst else ((), False)
    notes += require(scored, mask, (*shortlist, *unsure))
    offered = tuple(one for one in dict.fromkeys((*shortlist, *unsure)) if not scored[one].barred)
    if any(scored[one].required for one in shortlist):
        for left in (one for one in shortlist if one in offered and not scored[one].required):
            scored[left] = replace(scored[left], barred="somebody else is picked from the shortlist")
    ordered = dict(sorted(scored.items(), key=lambda item: (-item[1].probability, item[0])))
    typed_order = [
        squash(one.name) for _, meant in tagged_members(members, context.photo.post) for one in meant
    ]
    people = {
        squash(one.entity.name): key for key, one in scored.items() if one.is_person and one.candidate.own
    }
    return Names(
        ordered,
        offered,
        singly,
        tuple(notes),
        order=tuple(people[one] for one in dict.fromkeys(typed_order) if one in people),
    )


def add_included(scored: dict[str, Scored], mask: Mask, threshold: float) -> None:
    for term in mask.include:
        alike = len({one.name for one in term.entities}) == 1 and not any(
            one.id in scored for one in term.entities
        )
        for entity in term.entities[:1] if alike else ():
            scored.setdefault(entity.id, Scored(Candidate(entity, {}, frozenset(), ()), 0.0, threshold))


def apply_mask(scored: dict[str, Scored], mask: Mask, listed: set[str] | None) -> None:
    """Bar the excluded names in `scored`. With `listed`, bar all other people too."""
    surnames = {surname_of(one.entity) for one in scored.values() if one.is_person}
    for identifier, one in scored.items():
        if mask.excludes(one.entity):
            scored[identifier] = replace(one, barred="it is excluded")
        elif _may_be_person(one, surnames, listed is not None or mask.hides_people):
            scored[identifier] = replace(one, barred="it may be a person's name")
        elif listed is not None and one.is_person and identifier not in listed:
            scored[identifier] = replace(one, barred="roster_only is set and no roster has this person")


def require(scored: dict[str, Scored], mask: Mask, shortlist: Sequence[str]) -> list[str]:
    """Mark what the includes ask for in `scored`, and say of any that cannot be met why not."""
    return list(filter(None, (_require(term, scored, shortlist) for term in mask.include)))


def unplaced(names: Names, said: Collection[str]) -> Names:
    """The names, with a note for each included one that the sentence could not take."""
    left = [one.entity.name for one in names.accepted if one.required and one.entity.id not in said]
    notes = (f"cannot include {name}: the model's sentence has no place for it" for name in left)
    return replace(names, notes=(*names.notes, *notes))


def is_photographer(name: str, post: Post) -> bool:
    """Whether a name is that of the photo's creator, whom a catalogue may list among the subjects."""
    return sorted(spaced(name).split()) == sorted(spaced(post.creator or "").split())


def _may_be_person(name: Scored, surnames: set[str], strict: bool) -> bool:
    """Whether a name of unknown type could be a person's."""
    entity = name.entity
    if name.is_person or entity.fine or (entity.frame or "").startswith("the "):
        return False
    parts = entity.name.split()
    if strict:
        return could_be_person(parts) and not is_acronym(entity.name)
    unwritten = len(parts) == 1 and not name.candidate.witnesses and entity.frame is None
    return unwritten and (squash(entity.name) in surnames or is_bare_surname(entity.name))


def _described(scored: Scored, graph: GraphReader) -> Scored:
    """A person with the role and the teams that the context and the knowledge base give them."""
    if not scored.is_person:
        return scored
    roles, teams = [], []
    for photo in (neighbour.photo for neighbour in scored.candidate.witnesses if neighbour.closeness):
        by_alias = {mention.alias: entity for entity, mention in photo.mentions}
        for entity, mention in photo.mentions:
            if entity == scored.entity.id:
                roles += [mention.role] if mention.role and not lexicon.names_several(mention.role) else []
                teams += [by_alias[mention.affiliation]] if mention.affiliation in by_alias else []
    ruled = graph.ruled_role(scored.entity)
    if ruled and not (roles and squash(ruled) in squash(roles[0])):
        scored, roles = replace(scored, role_is_ruled=True), [ruled]
    # What is written that week outranks a knowledge base, which may be years old.
    return replace(
        scored, role=next(iter(roles), None), teams=tuple(dict.fromkeys(teams)) or scored.entity.teams
    )


def _bar_shirts(context: Context, members: Sequence[Member], scored: dict[str, Scored]) -> None:
    post = context.photo.post
    teams = {*post.batch.teams, *(one.team for one in members if one.team)}
    shirts = set(map(squash, shirt_tags(post, teams)))
    for identifier, one in scored.items():
        if squash(one.entity.name) in shirts:
            scored[identifier] = replace(one, barred="it is a team with a shirt number")


def _apply_rosters(
    graph: GraphReader,
    context: Context,
    members: Sequence[Member],
    scored: dict[str, Scored],
    threshold: float,
) -> tuple[set[str], list[str], list[str]]:
    """Update `scored`. Returns who is on a roster, who shares a tagged number, and notes on the latter."""
    if not members:
        return set(), [], []
    ids = graph.named((member.team for member in members if member.team), "Organization")
    named = graph.named((member.name for member in members), "Person")
    # Of namesakes, the one whom the photo or its neighbours have.
    people = {
        member: max(found, key=lambda one: (one in scored and bool(scored[one].candidate.own), one in scored))
        for member in members
        if (found := named.get(squash(member.name)))
    }
    unsure: list[str] = []
    notes = []
    for tag, meant in tagged_members(members, context.photo.post):
        for entity in graph.entities([people[member] for member in meant if member in people]).values():
            known = scored.get(entity.id) or Scored(Candidate(entity, {}, frozenset(), ()), 0.0, threshold)
            if are_together(meant):
                known = replace(
                    known,
                    candidate=replace(known.candidate, own=known.candidate.own | {"roster"}),
                    probability=STATED,
                )
            elif not known.candidate.own:
                known = replace(known, probability=min(known.probability, threshold / len(meant)))
                unsure.append(entity.id)
            scored[entity.id] = known
        if not are_together(meant):
            notes.append(f"the tag {tag!r} fits {len(meant)} people on the rosters")
    for member, identifier in people.items():
        if known_person := scored.get(identifier):
            teams = tuple(ids.get(squash(member.team), ())) if member.team else known_person.teams
            chance = STATED if "tag" in known_person.candidate.own else known_person.probability
            scored[identifier] = replace(
                known_person,
                role=role_of(member) or known_person.role,
                teams=teams,
                probability=chance,
                number=number_of(member),
                listed=True,
                phrase=member.phrase,
            )
            if member.team and chance >= threshold and not known_person.barred:
                for team in graph.entities(teams).values():
                    side = scored.get(team.id) or Scored(
                        Candidate(team, {}, frozenset({"roster"}), ()), 0.0, threshold
                    )
                    candidate = replace(side.candidate, own=side.candidate.own | {"roster"})
                    scored[team.id] = replace(
                        side, candidate=candidate, probability=max(side.probability, chance)
                    )
    return set(people.values()), unsure, notes


def _shortlist(
    graph: GraphReader, context: Context, scored: dict[str, Scored]
) -> tuple[tuple[str, ...], bool]:
    """The people tagged on a batch that need not show them all, and whether a like photo names only some."""
    cast = {
        one for one, found in scored.items() if found.is_person and found.candidate.own & {"tag", "field"}
    }
    if len(cast) < 2:
        return (), False
    ordered = tuple(sorted(cast, key=lambda one: scored[one].entity.name))
    # The picture tells one person from a group better than the tags, which are the same for both.
    for neighbour in sorted(context.neighbours, key=lambda one: -(one.similarity or 0)):
        shown = cast & neighbour.photo.lead_entities
        tagged = own_names(neighbour.photo, context).keys() & scored.keys()
        if shown and cast == {one for one in tagged if scored[one].is_person}:
            if shown != cast:
                return ordered, True
            if all(
                cast <= other.photo.lead_entities or not cast & other.photo.lead_entities
                for other in context.neighbours
            ):
                return (), False
            return ordered, False
    return (ordered if graph.frames(context.photo, _BATCH_FRAMES) >= _BATCH_FRAMES else ()), False


def _require(term: Term, scored: dict[str, Scored], shortlist: Sequence[str]) -> str | None:
    meant = sorted(
        (one for one in scored.values() if term.matches(one.entity)), key=lambda one: -one.probability
    )
    allowed = [one for one in meant if not one.barred]
    if term.type:
        # Asking for "a person" does not say who: only one that could be named anyway will do.
        sure = [one for one in allowed if one.accepted and one.entity.id not in shortlist]
        allowed = sure or [one for one in allowed if not one.is_person]
    elif len(allowed) > 1 or (not meant and term.entities):
        allowed = [one for one in allowed if one.candidate.own]
        if len(allowed) != 1:
            rivals = ", ".join(entity.name for entity in term.entities[:5])
            return f"cannot include {term.typed}: it may mean any of {rivals}"
    if allowed:
        scored[allowed[0].entity.id] = replace(allowed[0], required=True)
        return None
    if meant and meant[0].barred:
        return f"cannot include {term.typed}: {meant[0].barred}"
    cause = (
        "no name of that type is sure enough"
        if term.type
        else "no photo, field or roster in the library has that name"
    )
    return f"cannot include {term.typed}: {cause}"
