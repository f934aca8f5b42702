"""The library's captions as arrays of tokens, with an index that finds what has followed some words."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cutline.captions.completion.tokens import folded

Ints = NDArray[np.intp]
Floats = NDArray[np.float32]
GIVEN_NAME, SURNAME = "<given>", "<surname>"
LONGEST_MATCH = 8


@dataclass(frozen=True)
class CorpusPost:
    """A photo with a caption. `lead_key` is the same for copies of one."""

    lead_key: str
    sentences: Sequence[tuple[str, ...]]
    tags: Sequence[str]
    time: float
    owner: str | None
    image: str | None


class SuffixIndex:
    """Finds the places in a stream of ids at which the end of a history has occurred."""

    def __init__(self, ids: Ints, size: int) -> None:
        self.ids = ids
        self._places = np.argsort(ids, kind="stable")
        self._starts = np.concatenate(([0], np.cumsum(np.bincount(ids, minlength=size))))

    def places(self, one: int) -> Ints:
        return self._places[self._starts[one] : self._starts[one + 1]] if one >= 0 else self._places[:0]

    def matches(self, history: Sequence[int]) -> tuple[Ints, Ints]:
        """The place after each occurrence of its last id, and how many of its ids match there."""
        after = self.places(history[-1]) + 1
        lengths, alive = np.ones(len(after), np.intp), np.arange(len(after))
        for back in range(2, min(len(history), LONGEST_MATCH) + 1):
            if not len(alive := alive[self.ids[after[alive] - back] == history[-back]]):
                break
            lengths[alive] = back
        return after, lengths


class Corpus:
    """The distinct sentences as token ids. The ids are in alphabetical order, so a prefix is a range.

    A token's word is its text in lower case. Its class is its word, or else that it is a given name or a
    surname, so that one person's caption shows what may follow another's name.
    """

    def __init__(
        self, posts: Mapping[str, CorpusPost], names: Mapping[str, str], dictionary: Sequence[str]
    ) -> None:
        """`names` has the class of each word of a name, and `dictionary` the commonest words first."""
        self.posts, self.names = list(posts.values()), names
        self.post_numbers = {key: at for at, key in enumerate(posts)}
        numbers: dict[tuple[str, ...], int] = {}
        pairs = [
            (numbers.setdefault(one, len(numbers)), at)
            for at, post in enumerate(self.posts)
            for one in post.sentences
        ]
        self.sentences = len(numbers)
        self._sentence_of_pair, self._post_of_pair = np.array(pairs, np.intp).reshape(-1, 2).T
        self.tokens = sorted({*chain(*numbers), *(f" {word}" for word in dictionary)})
        self.token_ids = {token: at for at, token in enumerate(self.tokens)}
        self.word_ids: dict[str, int] = {}
        words = list(map(folded, self.tokens))
        self.word_of = _numbered(words, self.word_ids)
        self.class_of = _numbered(
            (self._class(token, word) for token, word in zip(self.tokens, words, strict=True)), self.word_ids
        )
        ids = np.fromiter(map(self.token_ids.__getitem__, chain(*numbers)), np.intp)
        self.sentence_at = np.repeat(np.arange(len(numbers)), list(map(len, numbers)))
        self.by_token, self.by_class = (
            SuffixIndex(ids, len(self.tokens)),
            SuffixIndex(self.class_of[ids], len(self.word_ids)),
        )
        self.commonness = np.zeros(len(self.word_ids), np.float32)
        self.commonness[[self.word_ids[word.lower()] for word in dictionary]] = np.log(
            len(dictionary) / np.arange(1, len(dictionary) + 1)
        )
        self.token_counts = _incidence(ids, self.sentence_at, (len(self.tokens), len(numbers)))
        self.word_counts = _incidence(self.word_of[ids], self.sentence_at, (len(self.word_ids), len(numbers)))
        self._tag_ids: dict[str, int] = {}
        tags = _numbered(chain(*(post.tags for post in self.posts)), self._tag_ids)
        holders = np.repeat(np.arange(len(self.posts)), [len(post.tags) for post in self.posts])
        self._tagged = _incidence(holders, tags, (len(self.posts), len(self._tag_ids)))
        self._tag_weights = np.log(
            (len(self.posts) + 2) / (np.bincount(tags, minlength=len(self._tag_ids)) + 0.5)
        )
        self.times = np.array([post.time for post in self.posts])

    def prefix_range(self, prefix: str) -> tuple[int, int]:
        return bisect_left(self.tokens, prefix), bisect_left(self.tokens, prefix + "\U0010ffff")

    def class_id(self, token: str) -> int:
        return self.word_ids.get(self._class(token, folded(token)), -1)

    def tag_likeness(self, tags: Collection[str]) -> Floats:
        """The cosine of each post's tags with these, the rare ones counting more."""
        own = np.zeros(len(self._tag_ids))
        known = [self._tag_ids[tag] for tag in tags if tag in self._tag_ids]
        own[known] = self._tag_weights[known]
        whole = own.sum() + (len(tags) - len(known)) * np.log(2 * len(self.posts) + 4)
        return np.asarray(
            self._tagged @ own / np.sqrt(whole * (self._tagged @ self._tag_weights) + 1e-6), np.float32
        )

    def of_sentences(self, weights: Floats) -> Floats:
        """Turn the posts' weights into sentences' weights, taking the highest of each sentence's posts."""
        highest = np.zeros((self.sentences, weights.shape[1]), np.float32)
        np.maximum.at(highest, self._sentence_of_pair, weights[self._post_of_pair])
        return highest

    def _class(self, token: str, word: str) -> str:
        return self.names.get(word, word) if token.strip()[:1].isupper() else word


def _numbered(texts: Iterable[str], ids: dict[str, int]) -> Ints:
    return np.fromiter((ids.setdefault(text, len(ids)) for text in texts), np.intp)


def _incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    matrix = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix
