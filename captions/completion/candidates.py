"""The tokens that may come next in one photo's caption, each with the signals that the ranker weighs."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from cutline.captions.completion.corpus import LONGEST_MATCH, Corpus, Floats, Ints, SuffixIndex
from cutline.captions.completion.photo_features import (
    ANY,
    CHANNELS,
    KEYWORD,
    KINDS,
    TYPED,
    PhotoFeatures,
    sentence_weights,
)
from cutline.captions.completion.tokens import (
    END,
    LATER,
    SIDES,
    date_tokens,
    folded,
    plain,
    typed_tokens,
)

_ORDERS = np.array([0, 0, 1, 2, 2, 3, 3, 3, 4])  # By the length of a match.
_CLASS_ORDERS = np.minimum(_ORDERS, 2)
_BOOST = 3.0 ** np.arange(LONGEST_MATCH + 1)
# How many candidates come from the n-grams, from the words of like captions, and from the photo's own.
_FOLLOWING, _LIKELY, _OWN = 16, 10, 24
_RUN_TOGETHER = 3  # Letters of a word that is looked for within a hashtag.
_PLACES = 3  # A word opens a phrase, stands later in it, or opens one that has been typed already.
_FIXED = TYPED + KINDS * _PLACES + 13
_NO_PHRASE = [0.0] * KINDS
_FLOOR = 1e-4


class _CandidateToken(NamedTuple):
    text: str
    word: str
    id: int
    class_id: int
    is_offered: bool


class Candidates:
    """Proposes next tokens with their signals. `is_barred` says which tokens are never offered."""

    def __init__(self, corpus: Corpus, features: PhotoFeatures, is_barred: Callable[[str], bool]) -> None:
        self._corpus, self._is_barred = corpus, is_barred
        self.dates = date_tokens(features.taken)
        self._weights = sentence_weights(corpus, features)
        shares = self._weights[:, :TYPED] / (self._weights[:, :TYPED].sum(axis=0) + 0.01)
        self._word_shares: Floats = corpus.word_counts @ shares
        self._counts: Floats = corpus.token_counts @ self._weights[:, ANY]
        self._word_counts: Floats = corpus.word_counts @ self._weights[:, ANY]
        self._slots = np.zeros(max(len(corpus.tokens), len(corpus.word_ids)) + 1, np.intp)
        self._hashtags = " ".join(features.tags)
        self._phrases = [(typed_tokens(plain(one.text), self.dates), one) for one in features.phrases]
        self._words = [list(map(folded, tokens)) for tokens, _ in self._phrases]
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)  # Each word's, in the phrases.
        self._own: dict[str, float] = dict.fromkeys(self.dates, 1.0)
        for number, (tokens, phrase) in enumerate(self._phrases):
            for at, token in enumerate(tokens):
                self._places[folded(token)].append((number, at))
                for form in _forms(token) if phrase.kind == KEYWORD or not at else [token]:
                    self._own[form] = max(self._own.get(form, 0), phrase.weight * (0.3 if at else 1))
        self._own = dict(sorted(self._own.items(), key=lambda pair: -pair[1]))
        self._prior = self._priors(features)
        self._joined = [" ".join(words) for words in self._words]
        self._typed_weights = lru_cache(256)(self._typed_weights_of)
        self._beginning = lru_cache(64)(self._beginning_with)
        self._token = lru_cache(None)(self._token_of)
        self._fixed = lru_cache(20_000)(self._fixed_signals)

    def text_of(self, token: str) -> str:
        return f" {self.dates[token]}" if token in self.dates else token

    def is_known(self, token: str) -> bool:
        return folded(token) in self._corpus.word_ids or folded(token) in self._places

    def after(self, history: Sequence[str], prefix: str) -> tuple[list[str], Floats]:
        """The tokens that begin with `prefix`, and a row of signals for each.

        A last row stands for all others.
        """
        corpus, before = self._corpus, list(map(self._token, history))
        words, last = [one.word for one in before], before[-LONGEST_MATCH:]
        places, lengths = corpus.by_token.matches([one.id for one in last])
        class_places, class_lengths = corpus.by_class.matches([one.class_id for one in last])
        going_on = self._phrase_continuations(words)
        texts = self._tokens(prefix, class_places, class_lengths, going_on)
        tokens = list(map(self._token, texts))
        self._weights[:, TYPED] = self._typed_weights(frozenset(words))
        said = f" {' '.join(words)} "
        used = frozenset(at for at, phrase in enumerate(self._joined) if phrase in said)
        ids, classes = [one.id for one in tokens], [one.class_id for one in tokens]
        others = np.zeros(_FIXED, np.float32)
        others[-1] = 1
        return texts, np.concatenate(
            [
                self._ngrams(corpus.by_token, places, _ORDERS[lengths], ids, 5),
                self._ngrams(corpus.by_class, class_places, _CLASS_ORDERS[class_lengths], classes, 3),
                [*(self._fixed(one, used) for one in texts), others],
                [*(going_on.get(one.word, _NO_PHRASE) for one in tokens), _NO_PHRASE],
                [*(self._context_signals(one, words, said, prefix) for one in tokens), (False,) * 4],
                np.tile(_position(words, prefix), (len(texts) + 1, 1)),
            ],
            axis=1,
            dtype=np.float32,
        )

    def _token_of(self, token: str) -> _CandidateToken:
        word, text = folded(token), self.text_of(token)
        if token.startswith("<") and token[1:]:
            offered = token in self.dates or token == END
        else:
            offered = word not in SIDES and not self._is_barred(token)
        return _CandidateToken(
            text, word, self._corpus.token_ids.get(token, -1), self._corpus.class_id(token), offered
        )

    def _priors(self, features: PhotoFeatures) -> Floats:
        """A rough chance of each token, whatever comes before it."""
        corpus = self._corpus
        of_words = self._word_shares.sum(axis=1) + 1e-6 * np.exp(corpus.commonness) * (corpus.commonness > 0)
        for tag in (tag[:40] for tag in features.tags):
            parts = {
                tag[start:end]
                for start in range(len(tag))
                for end in range(start + _RUN_TOGETHER + 1, len(tag) + 1)
            }
            of_words[[corpus.word_ids[part] for part in parts & corpus.word_ids.keys()]] += 0.05
        is_lower = np.array(corpus.word_of == corpus.class_of)
        known = self._counts + 0.3 * (corpus.commonness[corpus.word_of] > 0) * is_lower
        return np.asarray(
            of_words[corpus.word_of] * known / (self._word_counts[corpus.word_of] + 0.3), np.float32
        )

    def _tokens(
        self, prefix: str, places: Ints, lengths: Ints, going_on: dict[str, list[float]]
    ) -> list[str]:
        corpus = self._corpus
        low, high = corpus.prefix_range(prefix)
        following, weights = corpus.by_token.ids[places], self._weights[corpus.sentence_at[places]]
        scores = (weights[:, :ANY].sum(axis=1) + 0.003 * weights[:, ANY]) * _BOOST[lengths]
        kept = (following >= low) & (following < high)
        ids, slots = np.unique(following[kept], return_inverse=True)
        best = ids[_highest(np.bincount(slots, scores[kept], len(ids)), _FOLLOWING)]
        likely, more = self._beginning(prefix)
        found = (
            *(corpus.tokens[one] for one in best),
            *likely,
            *(one for word in going_on for one in more.get(word, ())),
        )
        return [
            one
            for one in dict.fromkeys(found)
            if (token := self._token(one)).is_offered and token.text.startswith(prefix)
        ]

    def _beginning_with(self, prefix: str) -> tuple[list[str], dict[str, list[str]]]:
        """The likeliest tokens whatever comes before them, and the photo's other tokens by their words."""
        low, high = self._corpus.prefix_range(prefix)
        likely = low + _highest(self._prior[low:high], _LIKELY) if prefix[1:] else ()
        own, more = [one for one in self._own if self.text_of(one).startswith(prefix)], defaultdict(list)
        for one in own[_OWN:]:
            more[folded(one)].append(one)
        return [*(self._corpus.tokens[one] for one in likely), *own[:_OWN]], more

    def _ngrams(self, index: SuffixIndex, places: Ints, orders: Ints, ids: list[int], size: int) -> Floats:
        """For each n-gram order and channel, the weight and share of the matches that continue so."""
        slots = {one: at for at, one in enumerate(dict.fromkeys([-1, *ids]))}
        self._slots[list(slots)] = range(len(slots))
        cells = self._slots[index.ids[places]] * size + orders
        self._slots[list(slots)] = 0
        counts = coo_array(
            (np.ones(len(cells), np.float32), (cells, self._corpus.sentence_at[places])),
            (len(slots) * size, len(self._weights)),
        )
        sums = (counts @ self._weights).reshape(-1, size, CHANNELS)[:, ::-1].cumsum(axis=1)
        total, rows = sums.sum(axis=0), np.array([*map(slots.__getitem__, ids), 0])
        sums = sums[rows]
        sums[:-1][rows[:-1] == 0] = 0
        signals = np.concatenate([np.log1p(sums / 0.003) / 5, np.sqrt(sums / (total + 0.003))], axis=1)
        return signals.reshape(len(rows), -1)

    def _typed_weights_of(self, words: frozenset[str]) -> Floats:
        """Weigh each sentence by the rare words that it shares with the typed text, such as a name."""
        corpus, scores = self._corpus, np.zeros(self._corpus.sentences, np.float32)
        counts, whole = corpus.word_counts, 1.0
        for word in sorted(corpus.word_ids[one] for one in words if one in corpus.word_ids):
            if 0 < (having := self._word_counts[word]) < 0.3 * corpus.sentences + 3:
                rarity = math.log((corpus.sentences + 3) / having)
                scores[counts.indices[counts.indptr[word] : counts.indptr[word + 1]]] += rarity
                whole += rarity
        return np.asarray((scores / whole) ** 3 * self._weights[:, ANY], np.float32)

    def _phrase_continuations(self, words: Sequence[str]) -> dict[str, list[float]]:
        """The next word of each own phrase that has been begun, with the longest match of each kind."""
        found: dict[str, list[float]] = defaultdict(lambda: [0.0] * KINDS)
        for number, at in self._places.get(words[-1], ()):
            own, kind, length = self._words[number], self._phrases[number][1].kind, 1
            while length <= min(at, len(words) - 1) and own[at - length] == words[-1 - length]:
                length += 1
            if own[at + 1 :]:
                found[own[at + 1]][kind] = max(found[own[at + 1]][kind], math.log1p(length) + (length > at))
        return found

    def _fixed_signals(self, token: str, used: frozenset[int]) -> Floats:
        """A token's signals that do not depend on the last words. `used` are the own phrases typed so far."""
        corpus, (text, word, number, class_id, _) = self._corpus, self._token(token)
        in_phrases = [0.0] * (KINDS * _PLACES)
        for phrase_number, at in self._places.get(word, ()):
            phrase = self._phrases[phrase_number][1]
            place = phrase.kind * _PLACES + (1 if at else 2 if phrase_number in used else 0)
            in_phrases[place] = max(in_phrases[place], phrase.weight)
        word_id = corpus.word_ids.get(word, -1)
        count, word_count = _at(self._counts, number), _at(self._word_counts, word_id)
        signals = [
            *np.log1p(_at(self._word_shares, word_id) / _FLOOR) / 5,
            math.log1p(count) / 3,
            (count + 0.1) / (word_count + 0.3),
            _at(corpus.commonness, word_id) / 5,
            word_id >= 0 and class_id != word_id,
            *in_phrases,
            _may_be_joined(word) and word in self._hashtags,
            token in self._own,
            token in self.dates,
            token == END,
            text[1:2].isupper(),
            text[1:].isupper() and len(text) > 2,
            not text.strip().isalnum(),
            math.log(len(text)) / 2,
            False,  # It is true of the row for all other tokens.
        ]
        return np.array(signals, np.float32)

    def _context_signals(
        self, token: _CandidateToken, words: Sequence[str], said: str, prefix: str
    ) -> tuple[bool, ...]:
        word = token.word
        return (
            words[-1] + word in self._hashtags and _may_be_joined(word) and words[-1].isalnum(),
            f" {word} " in said,
            f" {words[-1]} {word} " in said,
            token.text == prefix,
        )


def _may_be_joined(word: str) -> bool:
    return len(word) >= _RUN_TOGETHER and word.isalnum()


def _position(words: Sequence[str], prefix: str) -> list[float]:
    """The signals for the position in the sentence. They tell the ranker which other signals count."""
    return [
        math.log(len(words)) / 3,
        len(words) == 1,
        words[0] == LATER,
        math.log1p(len(prefix)),
        words[-1].isalnum(),
        words[-1] in ("the", "a", "an"),
        words[-1] in ("at", "in", "of", "on", "from", "with", "and", "to", "for", "during", "by"),
    ]


def _forms(token: str) -> list[str]:
    """A token as it is, in lower case and in title case, since captions may not keep a keyword's case."""
    return [token] if token.startswith("<") else list(dict.fromkeys((token, token.lower(), token.title())))


def _at(values: Floats, number: int) -> Any:
    """The value for an id, or zero for the id -1."""
    return values[number] * (number >= 0)


def _highest(scores: NDArray[Any], most: int) -> Ints:
    best = np.argpartition(-scores, most)[:most] if len(scores) > most else np.arange(len(scores))
    return best[scores[best] > 0]
