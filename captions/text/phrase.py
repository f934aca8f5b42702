"""A caption as words, and the phrases that they make."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from cutline.captions.text.sentence import Mark, Sentence
from cutline.core.spelling import words
from cutline.models.text import lexicon

# A "thing" is any noun phrase, wherever it stands. A "viewpoint" says what the photo was made with or from,
# and a "framing" what sort of picture it is: "an aerial view of".
Part = Literal[
    "subject", "thing", "action", "opponent", "occasion", "stage", "place", "viewpoint", "framing", "when"
]

# Beside the Penn Treebank's tags.
NAME, PEOPLE, DATE = "NAME", "PEOPLE", "DATE"
_CONTENT = ("NN", "VB", "JJ", "RB", "CD", "FW", NAME, PEOPLE)
_POSITIONS = ("outside", "inside", "near", "above", "over", "atop", "behind", "under")


@lru_cache(maxsize=40_000)
def stems(text: str) -> tuple[str, ...]:
    """The stems of the words that say something, in order and each once."""
    return tuple(dict.fromkeys(lexicon.stem(word) for word in words(text) if word not in lexicon.EMPTY_WORDS))


@dataclass(frozen=True)
class Word:
    """A word, a whole name, or a list of people with their roles."""

    text: str
    tag: str
    lemma: str = ""
    marks: tuple[Mark, ...] = ()
    glued: bool = False  # No space stands before it.
    spare: bool = False  # Its phrase is still true and sound without it.
    private: bool = False  # It is true of its own photo alone: a count, a score, an injury.
    stop: bool = False  # A phrase may end here.
    agrees: bool = False  # A verb that takes the number of the subject.

    @classmethod
    def of(cls, name: Sentence) -> "Word":
        return cls(name.text, NAME, marks=name.marks)

    @property
    def sentence(self) -> Sentence:
        return Sentence(self.text, self.marks)

    @cached_property
    def entities(self) -> tuple[str, ...]:
        return tuple(self.sentence.entities)

    @cached_property
    def stems(self) -> tuple[str, ...]:
        return stems(self.text) if self.tag.startswith(_CONTENT) or self.text in _POSITIONS else ()

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith(("NN", NAME, PEOPLE))

    @property
    def is_plural(self) -> bool:
        if self.tag == PEOPLE:
            return sum(mark.kind == "Person" for mark in self.marks) > 1
        return self.tag in ("NNS", "NNPS")

    def spelled(self, text: str) -> "Word":
        return replace(self, text=text)


@dataclass(frozen=True)
class Phrase:
    """`head` is the index of the main noun, or of an action's verb. `start` orders a caption's phrases."""

    part: Part
    words: tuple[Word, ...]
    head: int
    start: int = 0

    @property
    def main(self) -> Word:
        return self.words[self.head]

    @property
    def ends_at_head(self) -> bool:
        return self.head + 1 == len(self.words)

    @cached_property
    def key(self) -> tuple[str, ...]:
        """Phrases with one key say much the same."""
        return self.main.entities or self.main.stems

    @cached_property
    def entities(self) -> frozenset[str]:
        return frozenset(entity for word in self.words for entity in word.entities)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stem for word in self.words for stem in word.stems)

    @cached_property
    def sentence(self) -> Sentence:
        return joined(self.words)

    def upto(self, end: int) -> "Phrase":
        return replace(self, words=self.words[:end])

    def rewritten(self, changes: Iterable[tuple[int, Sequence[Word]]]) -> "Phrase":
        """With other words, or none, at these indexes. The head stays where it is."""
        new = dict(changes)
        pieces = [new.get(at, (word,)) for at, word in enumerate(self.words)]
        head = sum(map(len, pieces[: self.head + 1])) - 1
        return (
            replace(self, words=tuple(word for piece in pieces for word in piece), head=head) if new else self
        )


def joined(found: Iterable[Word]) -> Sentence:
    result = Sentence()
    for word in found:
        result += " " * bool(result and not word.glued) + word.sentence
    return result


def plain_words(text: str, tag: str) -> tuple[Word, ...]:
    return tuple(Word(word, tag, word.lower()) for word in text.split())
