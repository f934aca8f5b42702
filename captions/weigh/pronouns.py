"""Finds a person's pronoun in their captions. It is never guessed from a name."""

import re

from cutline.captions.weigh.scored_names import Scored

_POSSESSIVES = {"he": "his", "she": "her", "his": "his", "her": "her"}


def possessive_of(person: Scored) -> str | None:
    """The possessive, "his" or "her", if the captions that name this person first agree on it."""
    found = set()
    for photo in (witness.photo for witness in person.candidate.witnesses):
        people = [(entity, mention) for entity, mention in photo.in_lead if mention.kind == "Person"]
        if people and people[0][0] == person.entity.id:
            own = photo.lead[people[0][1].end : people[1][1].start if people[1:] else None]
            pronouns = re.findall(r"\b(?:after|as|before|while) (s?he)\b|\b(his|her) (?!and\b)[a-z]", own)
            found |= {_POSSESSIVES[subject or owner] for subject, owner in pronouns}
    return found.pop() if len(found) == 1 else None
