"""General words for people who cannot be named."""

from collections import Counter

from cutline.captions.choose.weighed import Weighed
from cutline.captions.gather.offers import PhraseOffer
from cutline.captions.text.phrase import Phrase, Word
from cutline.captions.weigh.phrase_chances import Option
from cutline.models.text import lexicon

_ROLE = 0.6


def in_general(people: Phrase | None, evidence: Weighed) -> Option:
    """As in "a rower", where the photo's keywords, its shortlist or all the captions bear the role out."""
    marks = [mark for mark in (people.main.marks if people else ()) if mark.kind == "Person"]
    listed = [evidence.names.scored[one] for one in evidence.names.shortlist]
    shared = set.intersection(*(_roles(one.role, one.entity.fine) for one in listed)) if listed else set()
    roles = shared.union(*(_roles(mark.role, mark.fine) for mark in marks[:1]))
    held = Counter(role for one in listed for role in _roles(one.role, one.entity.fine))
    # A role that only one of a shortlist has would name that person.
    roles = {role for role in roles | held.keys() if held[role] != 1}
    roles |= {
        role
        for tag in evidence.photo.post.keywords
        if listed and (role := lexicon.role_noun(tag.rpartition(" ")[2])) and not held[role]
    }
    words = evidence.words
    chances = {
        role: 1.0 if role in shared or lexicon.stem(role) in words.own else words.chance(lexicon.stem(role))
        for role in sorted(roles)
    }
    likely = [role for role, chance in chances.items() if chance >= _ROLE]
    noun = max(likely, key=lambda role: words.chance(lexicon.stem(role)), default="person")
    if len(marks) > 1:
        found = [Word("people" if noun == "person" else lexicon.inflect(noun, "NNS"), "NNS", noun)]
    else:
        found = [Word("a", "DT"), Word(noun, "NN", noun)]
    phrase = Phrase("subject", tuple(found), len(found) - 1)
    return Option(PhraseOffer(phrase, "keyword"), phrase, chances.get(noun, 1.0), "own")


def _roles(*texts: str | None) -> set[str]:
    return set(filter(None, map(lexicon.role_noun, " ".join(filter(None, texts)).split())))
