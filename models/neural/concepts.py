"""Concepts: the things that training captions mention. They are the second paper's visual entities."""

from collections import Counter
from collections.abc import Collection, Sequence

import torch
from torch import Tensor

from cutline.models.neural.vocabulary import PAD, Vocabulary
from cutline.models.neural.word_vectors import Vectors, unit_rows, width_of
from cutline.models.text import lexicon
from cutline.models.text.parse import Parse, Token

PAPER_CONCEPTS = 812


def noun_of(token: Token) -> str | None:
    """The token in the singular if it is a common noun, or else None."""
    if not (token.pos == "NOUN" and (word := token.text.lower()).isalpha() and len(word) > 1):
        return None
    return lexicon.singular(word) if token.tag == "NNS" else word


def nouns_of(parse: Parse) -> list[str]:
    """The distinct common nouns of a parse, except those in a preposition such as "in front of"."""
    words = ["", *(token.text.lower() for token in parse.tokens), ""]
    return list(
        dict.fromkeys(
            noun
            for token, before, after in zip(parse.tokens, words, words[2:], strict=False)
            if (noun := noun_of(token)) and not (before in ("in", "on") and after == "of")
        )
    )


def choose_concepts(photos: Sequence[Collection[str]], least: int) -> tuple[str, ...]:
    """The commonest nouns among those that occur in the captions of at least `least` photos."""
    counts = Counter(noun for nouns in photos for noun in nouns)
    ranked = sorted(counts, key=lambda noun: (-counts[noun], noun))
    return tuple(noun for noun in ranked[:PAPER_CONCEPTS] if counts[noun] >= least)


def concept_words(concepts: Sequence[str], vocabulary: Vocabulary) -> Tensor:
    """Concepts × 2: each one's own word and its plural. A word that is missing, or is another's, is PAD."""
    free = dict(vocabulary.ids)
    own = [free.pop(concept, PAD) for concept in concepts]
    others = (sorted(lexicon.noun_forms(concept) & free.keys()) for concept in concepts)
    return torch.tensor([own, [free.pop(forms[0]) if forms else PAD for forms in others]]).T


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
