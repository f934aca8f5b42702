"""Whether wording is borne out for this photo, or tells only of another."""

import re
from collections.abc import Iterable
from functools import lru_cache

from cutline.captions.archive import Record
from cutline.captions.context import Context, Neighbour
from cutline.captions.sentence import Sentence
from cutline.core.spelling import words
from cutline.models import lexicon

_STEM = 5  # Letters that two forms of one word share: "compete" and "competition".
_PEERS = 10
_ENOUGH_PEERS = 3
_LEAST = 0.4
_OPENING = 3  # Words. They hold the subject.


def is_borne_out(sentence: Sentence, source: Neighbour, context: Context) -> bool:
    """Whether the words outside the names are, on the whole, likely to be true of this photo.

    The photo's tags vouch for a word, and the source's other tags speak against it. Any other word is as
    likely as the source is close, or else as common as it is in the captions around. Where those are too
    few to tell, the share of the source's tags that the photo has stands in for them.
    """
    masked = sentence.masked
    own = _stems(" ".join(context.photo.tag_words))
    theirs = _stems(" ".join(source.record.tag_words))
    foreign = theirs - own
    peers = [one for one in context.neighbours[:_PEERS] if one is not source]
    weight = sum(one.closeness for one in peers) + 0.1
    sparse = len(peers) < _ENOUGH_PEERS
    shared = len(theirs & own) / len(theirs) if sparse and theirs else 0.0

    def agreement(stem: str) -> float:
        return sum(one.closeness for one in peers if stem in _stems(one.record.lead)) / weight

    def chance(stem: str) -> float:
        if stem in own or stem in foreign:
            return float(stem in own)
        return source.closeness + (1 - source.closeness) * max(shared, agreement(stem))

    if any(not agreement(stem) for stem in foreign & _stems(" ".join(masked.split()[:_OPENING]))):
        return False
    # Capitalised words that no other caption has are the title of something: a talk, a work.
    titles = _stems(" ".join(re.findall(r"(?<= )[A-Z][a-z]+(?: [A-Z][a-z]+)+(?! \x01)\b", masked))) - own
    if not sparse and sum(not agreement(stem) for stem in titles) > 1:
        return False
    said = _stems(masked)
    return sum(map(chance, said)) >= _LEAST * len(said)


def is_witnessed(sentence: Sentence, photo: Record, texts: Iterable[str]) -> bool:
    """Whether enough of a trained model's words are in the photo's tags, or in texts about what it shows.

    Such a model writes its training captions' sentences as surely for a photo like none of them.
    """
    said = _stems(sentence.masked)
    return len(said & _stems(" ".join([*photo.tag_words, *texts]))) >= _LEAST * len(said)


@lru_cache(maxsize=20_000)
def _stems(text: str) -> frozenset[str]:
    content = (word for word in words(text) if word.isalpha() and word not in lexicon.function_words())
    return frozenset(word.removesuffix("s")[:_STEM] for word in content)
