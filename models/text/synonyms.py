"""Expand a noun to its synonyms and hyponyms, and find them in a text."""

import re
from dataclasses import dataclass
from functools import lru_cache

from cutline.core.spelling import words
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

_WORD = re.compile(r"\w+")
_LONGEST = 4  # Words in a term.


@dataclass(frozen=True)
class Thing:
    terms: frozenset[str]  # In lower case, with single spaces.
    verbs: frozenset[str]  # Those of the terms that are more often verbs.

    @classmethod
    @lru_cache(256)
    def called(cls, typed: str, wordnet: WordNet) -> "Thing":
        *first, last = words(typed) or [""]
        own = {" ".join([*first, form]) for form in lexicon.noun_forms(last)} if last else set()
        # The plural of a word may be another thing, as glasses are, so it counts only if it was typed.
        meant = {" ".join([*first, form]) for form in (last, lexicon.singular(last))} if last else set()
        terms = frozenset(own.union(*map(wordnet.narrower, meant | (own & {"person"}))))
        return cls(terms, frozenset(one for one in terms - own if not wordnet.is_mostly_noun(one)))

    def is_said_in(self, text: str) -> bool:
        """Whether a text has one of the terms. A capital inside a sentence marks a name, as in Labrador."""
        written = _WORD.findall(text)
        lower = [word.lower() for word in written]
        opens = len(written) > 1 and written[1].islower()
        return any(
            " ".join([*lower[start:at], last]) in self.terms
            for at, word in enumerate(written)
            if word.islower() or (opens and not at)
            for last in {lower[at], lexicon.singular(lower[at])}
            if last not in self.verbs or (at and _opens_noun(lower[at - 1]))
            for start in range(max(at + 1 - _LONGEST, 0), at + 1)
        )


def _opens_noun(word: str) -> bool:
    return word in ("a", "an", "the", "two", "some") or "ADJ" in lexicon.parts_of_speech(word)
