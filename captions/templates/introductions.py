"""Introduces a person by name, with their role, team and number."""

import re
from collections.abc import Iterator, Sequence

from cutline.captions.gather.style import Introduction
from cutline.captions.graph_reader import LinkedPost
from cutline.captions.text.name_frames import framed, named
from cutline.captions.text.people_lists import ListedPerson, find_groups
from cutline.captions.text.prepare import prepared
from cutline.captions.text.sentence import Mark, Sentence, series
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.records import Entity
from cutline.models.text import lexicon

_WITNESSES = 5


def introduce_all(people: Sequence[Scored], names: Names, style: Introduction) -> Sentence:
    """Introduce the people as a caption of that week lists exactly them, or else one by one."""
    wanted = {one.entity.id for one in people}
    as_written = people[1:] and not (people[0].listed or any(one.role_is_ruled for one in people))
    for sentence in _captions(people[0], this_week=True) if as_written else ():
        for group in find_groups(sentence):
            part = sentence.part(group.start, group.end)
            ordered = not names.order or group.entities == [one.entity.id for one in people]
            is_whole = re.search(r" (?:and|&|with) ", part.masked)  # "A, B" is the start of a longer list.
            if (
                set(group.entities) == wanted
                and ordered
                and is_whole
                and all(map(names.admits, part.entities))
            ):
                return _for_reuse(part)
    each = [introduce(one, names, style) for one in people]
    if each[2:] and any(one.text.endswith(",") for one in each):
        listed = [one.sub(",$") for one in each]
        return sum((one + "; " for one in listed[:-1]), Sentence()) + "and " + each[-1]
    return series(each)


def introduce(person: Scored, names: Names, style: Introduction) -> Sentence:
    """Introduce a player in the house style, and anybody else as their captions do. It may end in a comma."""
    if not (person.listed or person.role_is_ruled) and (written := _as_written(person, names)):
        return written
    name = Sentence.name(person.entity.name, "Person", person.entity.id, person.entity.fine)
    teams = [names.scored[one].entity for one in person.teams[:1] if names.admits(one)]
    if person.phrase and (teams or not person.teams) and (written := in_phrase(name, person.phrase)):
        return written
    team = teams[0] if teams and (person.listed or teams[0].kind != "Location") else None
    return in_house_style(name, person.role, person.number, team, style)


def in_phrase(name: Sentence, phrase: str) -> Sentence:
    """The phrase with the name marked and a description's comma closed, or empty if it lacks the name."""
    before, found, after = phrase.partition(name.text)
    return (
        before + name + after + "," * (after.startswith(",") and not after.endswith(","))
        if found
        else Sentence()
    )


def in_house_style(
    name: Sentence, role: str | None, number: str | None, team: Entity | None, style: Introduction
) -> Sentence:
    role = style.role.format(role) if role else ""
    if number:
        name = style.number_before.format(number) + name + style.number_after.format(number)
    if team and style.team_before:
        joint = style.team_before.removeprefix("{}") if role or style.team_before != "{} " else "’s "
        return (
            named(team)
            + (joint[0] + " " if joint != " " and team.name.endswith("s") else joint)
            + role
            + name
        )
    if team and style.team_after:
        joint = style.team_after.removesuffix("{}")
        return (
            role
            + name
            + joint
            + (named(team) if joint.endswith("the ") else framed(team))
            + "," * ("," in joint)
        )
    return role + name


def _captions(person: Scored, this_week: bool) -> Iterator[Sentence]:
    for witness in person.candidate.witnesses[:_WITNESSES]:
        if bool(witness.closeness) == this_week and person.entity.id in witness.photo.lead_entities:
            yield prepared(_marked(witness.photo))


def _marked(photo: LinkedPost) -> Sentence:
    marks = (Mark(m.start, m.end, m.kind, entity, m.fine, m.role) for entity, m in photo.in_lead)
    return Sentence(photo.lead, tuple(marks))


def _as_written(person: Scored, names: Names) -> Sentence | None:
    """The person as a caption introduces them, if that fits one person and has only printable names.

    A job may have changed since another week, so such captions give only a role on which they agree.
    """
    for sentence, member in _members(person, this_week=True):
        part = sentence.part(member.start, member.end)
        own = re.search(r"\w", part.masked) and not re.search(r"\d", part.masked)
        if own and not lexicon.names_several(part.masked) and all(map(names.admits, part.entities)):
            return _for_reuse(part)
    earlier = [(sentence, member.mark) for sentence, member in _members(person, this_week=False)]
    roles = {
        mark.role.lower(): mark.role
        for _, mark in earlier
        if mark.role and not lexicon.names_several(mark.role)
    }
    if len(roles) == 1 and not person.role:
        name = Sentence.name(person.entity.name, "Person", person.entity.id, person.entity.fine)
        return _for_reuse(f"{roles.popitem()[1]} " + name)
    return None


def _members(person: Scored, this_week: bool) -> Iterator[tuple[Sentence, ListedPerson]]:
    for sentence in _captions(person, this_week):
        for member in (member for group in find_groups(sentence) for member in group.members):
            if member.mark.entity == person.entity.id and " " in sentence.spelling(member.mark):
                yield sentence, member


def _for_reuse(part: Sentence) -> Sentence:
    """Fit an introduction for reuse: lower-case an opening role, and close a description with a comma."""
    first = part.masked.partition(" ")[0]
    ordinary = first.istitle() and lexicon.is_common(first) and first.lower() not in lexicon.TITLES
    if ordinary and re.match(r"\w+ [a-z]", part.masked):
        part = Sentence(part.text[0].lower() + part.text[1:], part.marks)
    return part + "," * bool(re.search(r", [^\x01]+$", part.masked))
