"""Which language a text is in."""

import re

import py3langid

from cutline.models.text import lexicon

_WORD = re.compile(r"[^\W\d_]{2,}")
_LATIN = re.compile(r"[a-zA-Z\u00c0-\u024f\u1e00-\u1eff]+")
# Enough of a text to tell.
_SAMPLE = 400

# The identifier thinks Latin or Aragonese as likely as Spanish. This many nats correct that.
_RARE_PENALTY = 8.0
_WIDELY_WRITTEN = frozenset(
    "ar bg ca cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split()  # noqa: SIM905
)
# The lead over English that another language needs, in nats, by the number of words that suggest one.
_LEAD = (25.0, 12.0, 4.0)


def language_of(text: str) -> str:
    """An ISO 639-1 code. A text that gives too little to go on counts as English.

    A statistical identifier is unsure of short texts and misled by names, so it is asked only when the
    dictionary does not recognise the text's ordinary words, and believed only when it is sure.
    """
    sample = text[:_SAMPLE]
    words = _WORD.findall(sample)
    if sum(len(word) for word in words if _LATIN.fullmatch(word)) < sum(map(len, words)) / 2:
        return _likeliest(sample)[0]
    lower = [word for word in words if word.islower()]
    ordinary = lower if len(lower) > 1 else words
    known = sum(len(word) for word in ordinary if lexicon.is_common(word))
    # A few capitalised words and no more are names: "Paris, France".
    if known >= 0.6 * sum(map(len, ordinary)) or (not lower and len(words) <= 4):
        return "en"
    language, lead = _likeliest(sample)
    strange = sum(not lexicon.is_common(word) for word in lower)
    return language if lead >= _LEAD[min(strange, len(_LEAD) - 1)] else "en"


def _likeliest(text: str) -> tuple[str, float]:
    """The best language that has a two-letter code, and its lead over English."""
    scores: dict[str, float] = {
        code: score - (0 if code in _WIDELY_WRITTEN else _RARE_PENALTY)
        for code, score in py3langid.rank(text)
        if len(code) == 2
    }
    best = max(scores, key=scores.__getitem__)
    return best, scores[best] - scores["en"]
