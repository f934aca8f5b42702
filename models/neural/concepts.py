"""Concepts: the things that training captions mention. They are the second paper's visual entities."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import torch
from torch import Tensor

from cutline.models.neural.word_vectors import Vectors, unit_rows, width_of
from cutline.models.text import lexicon
from cutline.models.text.parse import Parse

PAPER_CONCEPTS = 812
CO_OCCURS = "co-occurs with"
_PARTNERS = 10


def nouns_of(parse: Parse) -> list[str]:
    """Common nouns in the singular, without those that only make a preposition: "in front of"."""
    words = ["", *(token.text.lower() for token in parse.tokens), ""]
    return list(
        dict.fromkeys(
            lexicon.singular(word) if token.tag == "NNS" else word
            for token, before, word, after in zip(parse.tokens, words, words[1:], words[2:], strict=False)
            if token.pos == "NOUN"
            and word.isalpha()
            and len(word) > 1
            and not (before in ("in", "on") and after == "of")
        )
    )


def choose_concepts(photos: Sequence[Collection[str]], least: int) -> tuple[str, ...]:
    """The commonest nouns, of those that the captions of `least` photos have."""
    counts = Counter(noun for nouns in photos for noun in nouns)
    ranked = sorted(counts, key=lambda noun: (-counts[noun], noun))
    return tuple(noun for noun in ranked[:PAPER_CONCEPTS] if counts[noun] >= least)


def co_occurrences(
    photos: Sequence[Collection[str]], concepts: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    """Each concept with the ten that it is seen with most beyond chance, by local mutual information."""
    known = set(concepts)
    counts = Counter(noun for nouns in photos for noun in nouns)
    pairs = Counter(pair for nouns in photos for pair in combinations(sorted(known.intersection(nouns)), 2))
    partners: dict[str, list[tuple[float, str]]] = {concept: [] for concept in concepts}
    for (one, other), together in pairs.items():
        strength = together * math.log(together * len(photos) / (counts[one] * counts[other]))
        partners[one].append((-strength, other))
        partners[other].append((-strength, one))
    for concept, ranked in partners.items():
        yield concept, "is a", "<Concept>"  # So that one with no partner gets a vector too.
        yield from ((concept, CO_OCCURS, other) for _, other in sorted(ranked)[:_PARTNERS])


def nearness_table(nouns: Sequence[str], concepts: Sequence[str], vectors: Vectors) -> Tensor:
    """Nouns × concepts: the cosines for Algorithm 1, and a last row of -inf for padding.

    A noun is nearest to itself even where vectors are shared; with no vector it is near nothing else.
    """
    width = width_of(vectors)
    rows, columns = unit_rows([*nouns, ""], vectors, width), unit_rows(concepts, vectors, width)
    table = (rows @ columns.T).masked_fill(~(rows.any(1)[:, None] & columns.any(1)), -torch.inf)
    places = {noun: place for place, noun in enumerate(nouns)}
    table[[places[concept] for concept in concepts], range(len(concepts))] = 2.0
    return table
