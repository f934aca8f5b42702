"""Which language a text is in."""

import re

import py3langid

from cutline.models import lexicon

_WORD = re.compile(r"[^\W\d_]{2,}")
_LATIN = re.compile(r"[a-zA-Z\u00c0-\u024f]+")
# Enough of a text to tell.
_SAMPLE = 400


def language_of(text: str) -> str:
    """An ISO 639-1 code.

    A statistical identifier is unsure of short texts and misled by names, so it is asked only when the
    dictionary does not recognise the text's ordinary words.
    """
    sample = text[:_SAMPLE]
    words = _WORD.findall(sample)
    if sum(len(word) for word in words if _LATIN.fullmatch(word)) >= sum(map(len, words)) / 2:
        lower = [word for word in words if word.islower()]
        ordinary = lower if len(lower) > 1 else words
        known = sum(len(word) for word in ordinary if lexicon.is_common(word))
        # A few capitalised words and no more are names: "Paris, France".
        if known >= 0.6 * sum(map(len, ordinary)) or (not lower and len(words) <= 4):
            return "en"
    return str(py3langid.classify(sample)[0])
