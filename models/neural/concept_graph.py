"""The concepts' own graph: what each is a kind of, how captions use it, and what it is seen with."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import permutations

from cutline.models.neural.concepts import noun_of
from cutline.models.text.parse import Parse
from cutline.models.text.wordnet import WordNet

Triple = tuple[str, str, str]

CO_OCCURS = "co-occurs with"
_STRONGEST = 4  # For each concept and relation.
_TO_HEAD = {"nsubj": "does", "dobj": "undergoes", "nsubjpass": "undergoes", "pobj": "follows"}
_FROM_CHILD = {"acl": "does", "relcl": "does", "amod": "looks"}


def uses_of(parse: Parse) -> list[Triple]:
    """(Noun, relation, word) triples from a parse: "a wet dog" gives ("dog", "looks", "wet")."""
    found = []
    for token in (one for one in parse.tokens if one.head >= 0):
        head = parse.tokens[token.head]
        if token.dep in _TO_HEAD and (noun := noun_of(token)):
            found.append((noun, _TO_HEAD[token.dep], head.lemma.lower()))
        elif token.dep in _FROM_CHILD and (noun := noun_of(head)):
            found.append((noun, _FROM_CHILD[token.dep], token.lemma.lower()))
    return found


def concept_triples(
    concepts: Sequence[str],
    photos: Iterable[Collection[str]],
    uses: Iterable[Sequence[str]],
    wordnet: WordNet,
) -> Iterator[Triple]:
    """The concept graph's triples. Other nodes have brackets, so that the verb "run" is not the noun."""
    known = set(concepts)
    pairs: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for nouns in photos:
        pairs[CO_OCCURS].update(permutations(known.intersection(nouns), 2))
    for noun, relation, word in uses:
        if noun in known:
            pairs[relation][noun, f"<{relation} {word}>"] += 1
    for relation in sorted(pairs):
        yield from ((head, relation, tail) for head, tail in _strongest(pairs[relation]))
    for concept in concepts:
        # With a kind that all share, a concept that has no other link gets a vector too.
        kinds = {"concept", *wordnet.broader(concept)}
        yield from ((concept, "is a", f"<{kind}>") for kind in sorted(kinds))


def _strongest(pairs: Mapping[tuple[str, str], int]) -> Iterator[tuple[str, str]]:
    """Each head with the tails that it has most beyond chance, by local mutual information."""
    heads, tails, total = Counter[str](), Counter[str](), sum(pairs.values())
    for (head, tail), count in pairs.items():
        heads[head] += count
        tails[tail] += count
    ranked = defaultdict(list)
    for (head, tail), count in pairs.items():
        ranked[head].append((-count * math.log(count * total / (heads[head] * tails[tail])), tail))
    for head in sorted(ranked):
        yield from ((head, tail) for _, tail in sorted(ranked[head])[:_STRONGEST])
