"""Keep a sentence true when its subject is excluded: "an animal" for "a dog", and never "a boy".

People always name a picture's main subject. A network that has seen only their captions puts another subject
in the place of one that it may not say.
"""

from collections.abc import Collection, Iterable, Sequence

import torch

from cutline.models.neural.vocabulary import PAD, Vocabulary
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

_SHARE = 0.08
_PLURALS = {"person": "people", "animal": "animals"}


class Hypernyms:
    """Maps the words for people and animals to their hypernyms, "person" and "animal"."""

    def __init__(self, concepts: Iterable[str], vocabulary: Vocabulary, wordnet: WordNet) -> None:
        self._vocabulary, ids = vocabulary, vocabulary.ids
        self._broader: dict[int, int] = {}
        self._kinds: dict[str, str] = {}
        for concept in filter(wordnet.is_mostly_noun, concepts):
            kind = wordnet.sort(concept) or ""
            if kind in _PLURALS and kind != concept and wordnet.is_a(concept, kind):
                self._kinds[concept] = kind
                pairs = (concept, kind), (lexicon.inflect(concept, "NNS"), _PLURALS[kind])
                self._broader |= {ids[old]: ids[new] for old, new in pairs if old in ids and new in ids}
        self._kinds |= {word: kind for kind, plural in _PLURALS.items() for word in (kind, plural)}

    def vary(self, words: Sequence[int]) -> tuple[Sequence[int], int]:
        """Sometimes swap a training caption's word for its hypernym. Also returns that word, or PAD."""
        old = next((word for word in words if word in self._broader), PAD)
        if old == PAD or torch.rand(()) >= _SHARE:
            return words, PAD
        ids, new, changed = self._vocabulary.ids, self._broader[old], list(words)
        article = ids.get("an" if self._vocabulary.words[new].startswith("a") else "a")
        for at in (at for at, word in enumerate(words) if word == old):
            changed[at] = new
            if at and article and words[at - 1] in (ids.get("a"), ids.get("an")):
                changed[at - 1] = article
        return changed, old

    def stand_ins(self, seen: Collection[str], excluded: Collection[str]) -> set[str]:
        """The people and animals that are not in the picture, to ban if one that is has been excluded."""
        if not any(one in self._kinds and one in excluded for one in seen):
            return set()
        kinds = {self._kinds[one] for one in seen if one in self._kinds}
        return self._kinds.keys() - {*seen, *kinds, *(_PLURALS[kind] for kind in kinds)}
