"""A person with the words that are their own: a role, a team, a post."""

import re

from cutline.captions.groups import find_groups
from cutline.captions.scored import Names, Scored
from cutline.captions.sentence import Mark, Sentence
from cutline.models import lexicon

_WITNESSES = 5


def introduce(person: Scored, names: Names) -> Sentence:
    """As a nearby caption does it, or else with the role after the team. It may end in a closing comma."""
    entity = person.entity
    if "roster" not in person.candidate.own and (written := _as_written(person, names)):
        return written
    name = Sentence.name(entity.name, "Person", entity.id, entity.fine)
    if not person.role:
        return name
    for team in (names.scored.get(one) for one in person.teams[:1]):
        if team and team.accepted and team.entity.kind != "Location":
            side = Sentence.name(team.entity.name, team.entity.kind, team.entity.id, team.entity.fine)
            return side + f" {person.role} " + name
    return f"{person.role} " + name


def pronoun_of(person: Scored) -> str:
    """ "He" or "she" where the captions that open with this person agree on it, and otherwise "they"."""
    found = set()
    for record in (witness.record for witness in person.candidate.witnesses):
        people = [(entity, mention) for entity, mention in record.in_lead if mention.kind == "Person"]
        if people and people[0][0] == person.entity.id:
            end = people[1][1].start if people[1:] else None
            found |= set(
                re.findall(r"\b(?:after|as|before|while) (s?he)\b", record.lead[people[0][1].end : end])
            )
    return found.pop() if len(found) == 1 else "they"


def _as_written(person: Scored, names: Names) -> Sentence | None:
    """The first description that fits one person and holds no name that may not be printed."""
    allowed = {one.entity.id for one in names.accepted}
    for record in (witness.record for witness in person.candidate.witnesses[:_WITNESSES]):
        marks = (Mark(m.start, m.end, m.kind, entity, m.fine, m.role) for entity, m in record.in_lead)
        sentence = Sentence(record.lead, tuple(marks))
        for member in (member for group in find_groups(sentence) for member in group.members):
            if member.mark.entity != person.entity.id or " " not in sentence.spelling(member.mark):
                continue
            part = sentence.part(member.start, member.end)
            own = re.search(r"\w", part.masked) and not re.search(r"\d", part.masked)
            if own and not lexicon.names_several(part.masked) and set(part.entities) <= allowed:
                if member.start == 0 and part.masked[0].isupper() and re.match(r"\w+ [a-z]", part.masked):
                    part = Sentence(part.text[0].lower() + part.text[1:], part.marks)
                return part + "," * ("," in part.masked)
    return None
