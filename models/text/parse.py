"""What a tagger or parser says of a text, in terms that spaCy and Stanza share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    end: int
    pos: str = ""  # Universal part of speech.
    tag: str = ""  # The treebank's own tag.
    lemma: str = ""
    dep: str = ""
    head: int = -1  # The index of the governor; a root has -1.


@dataclass(frozen=True, slots=True)
class Span:
    """A name as the tagger saw it, under the tagger's own label."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Parse:
    text: str
    tokens: tuple[Token, ...]
    spans: tuple[Span, ...] = ()

    def children(self, index: int) -> list[int]:
        return [child for child, token in enumerate(self.tokens) if token.head == index]

    def ancestors(self, index: int) -> Iterator[int]:
        while (index := self.tokens[index].head) >= 0:
            yield index

    def subtree(self, index: int) -> list[int]:
        return [
            other for other in range(len(self.tokens)) if other == index or index in self.ancestors(other)
        ]

    def covering(self, start: int, end: int) -> list[int]:
        """The tokens that overlap a range of characters."""
        return [index for index, token in enumerate(self.tokens) if token.start < end and token.end > start]

    def head_of(self, start: int, end: int) -> int:
        """The token of a range that stands highest in the tree; of equals, the last."""
        return min(reversed(self.covering(start, end)), key=lambda index: len(list(self.ancestors(index))))


class Tagger(Protocol):
    """One language's models."""

    def tag(self, texts: Sequence[str]) -> list[Parse]:
        """Tokens with parts of speech, and names."""

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """Tokens with parts of speech, lemmas and dependencies."""
