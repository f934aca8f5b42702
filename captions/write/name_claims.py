"""The claims that every kind of draft makes: its names and its date."""

import math
from collections.abc import Sequence

from cutline.captions.drafts import ClaimPart, DraftClaim
from cutline.captions.text.date_wording import DateStyle
from cutline.captions.text.sentence import Sentence
from cutline.captions.weigh.scored_names import Names, Scored

_PLAIN = DateStyle()
_LEAST_DATE = 0.5


def name_claim(part: ClaimPart, sentence: Sentence, names: Sequence[Scored]) -> DraftClaim:
    borrowed = [one for one in names if not (one.candidate.own or one.required)]
    evidence = dict.fromkeys(witness.record for one in borrowed for witness in one.candidate.witnesses)
    chance = math.prod(one.truth for one in names)
    return DraftClaim(part, sentence, chance, "captions" if borrowed else "own", tuple(evidence))


def name_claims(sentence: Sentence, names: Names) -> list[DraftClaim]:
    """One for each name of a sentence that was not composed from claims."""
    claims = []
    for mark in {mark.entity: mark for mark in reversed(sentence.names) if mark.entity}.values():
        one = names.scored[mark.entity or ""]
        use = "who" if one.is_person else one.use
        part: ClaimPart = (
            "who"
            if use == "who"
            else "subject"
            if use == "thing"
            else "occasion"
            if use == "event"
            else "where"
        )
        claims.append(name_claim(part, sentence.part(mark.start, mark.end), [one]))
    return claims[::-1]


def date_claims(chance: float, style: DateStyle = _PLAIN) -> list[DraftClaim]:
    """None for a date that is probably not the photo's. The stand-in shows how the desk writes one."""
    date = Sentence.name(style.example, None, None)
    return [DraftClaim("when", date + "," if style.has_preposition else ", " + date + ",", chance, "own")] * (
        chance >= _LEAST_DATE
    )
