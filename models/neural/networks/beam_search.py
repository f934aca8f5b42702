"""Beam search with banned and required phrases.

Sentences compete only with those that have said as much of what is wanted (Hokamp and Liu 2017, "Lexically
Constrained Decoding for Sequence Generation Using Grid Beam Search"), so a likely sentence without a wanted
word cannot crowd out the others.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import torch

from cutline.models.neural.networks.caption_network import CaptionNetwork, EncoderOutput
from cutline.models.neural.vocabulary import END, MAX_WORDS, PAD, START, UNKNOWN

BEAM = 5
_LEAST_WORDS = 2
_LENGTH = 0.5  # A finished sentence's cost is divided by this power of its length, or the shortest wins.

Phrase = tuple[int, ...]


@dataclass(frozen=True)
class Constraints:
    wanted: Sequence[Sequence[Phrase]] = ()  # One form of each must be said.
    banned: Sequence[Phrase] = ()

    def met_by(self, words: Phrase) -> bool:
        said = all(_says(words, forms) for forms in self.wanted)
        return said and not _says(words, self.banned)

    def progress(self, words: Phrase) -> int:
        """How many words of the wanted phrases the sentence has so far."""
        return sum(
            max(map(len, forms)) if _says(words, forms) else max(_overlap(words, form) for form in forms)
            for forms in self.wanted
        )

    def next_wanted(self, words: Phrase) -> set[int]:
        return {
            form[_overlap(words, form)] for forms in self.wanted if not _says(words, forms) for form in forms
        }


@dataclass(frozen=True)
class Hypothesis:
    words: Phrase
    log_probability: float


def search(
    network: CaptionNetwork,
    memory: EncoderOutput,
    rules: Constraints,
    never: Collection[int],
    slots: Collection[int],
) -> list[Hypothesis]:
    """One photo's likeliest sentences that keep the rules, best first. There may be none."""
    state = memory.state
    device = state[0].device
    unsayable = torch.tensor([PAD, START, UNKNOWN, *never], device=device)
    live, finished = [Hypothesis((), 0.0)], list[Hypothesis]()
    for length in range(MAX_WORDS + 1):
        last = torch.tensor([one.words[-1:] or (START,) for one in live], device=device)
        logits, state, _ = network.decode(memory, last, state)
        scores = logits[:, 0].float().log_softmax(-1).index_fill(1, unsayable, -torch.inf).cpu()
        for row, one in enumerate(live):
            scores[row, list(_barred(one.words, rules, slots))] = -torch.inf
        likeliest = scores.topk(min(BEAM + 1, scores.shape[1])).indices.tolist()
        banks: dict[int, list[tuple[Hypothesis, int]]] = {}
        for row, one in enumerate(live):
            options = (
                [END] if length == MAX_WORDS else sorted({*likeliest[row], *rules.next_wanted(one.words)})
            )
            for word, score in zip(options, scores[row, options].tolist(), strict=True):
                if score > -torch.inf:
                    longer = Hypothesis((*one.words, word), one.log_probability + score)
                    banks.setdefault(rules.progress(longer.words), []).append((longer, row))
        kept = [
            pair for bank in banks.values() for pair in sorted(bank, key=lambda pair: _cost(pair[0]))[:BEAM]
        ]
        finished += [
            Hypothesis(one.words[:-1], one.log_probability) for one, _ in kept if one.words[-1] == END
        ]
        finished = sorted(finished, key=_cost)[:BEAM]
        # A sentence only gets less likely as it grows.
        floor = finished[-1].log_probability if len(finished) == BEAM else -torch.inf
        kept = [(one, row) for one, row in kept if one.words[-1] != END and one.log_probability > floor]
        if not kept:
            break
        live, state = [one for one, _ in kept], tuple(part[:, [row for _, row in kept]] for part in state)
    return sorted(finished, key=lambda one: _cost(one) / (len(one.words) + 1) ** _LENGTH)


def _cost(found: Hypothesis) -> float:
    return -found.log_probability


def _barred(words: Phrase, rules: Constraints, slots: Collection[int]) -> Iterator[int]:
    """The words that cannot come next. No trigram may repeat, unless it has a slot in it."""
    if len(words) < _LEAST_WORDS or not rules.met_by(words):
        yield END
    yield from (form[-1] for form in rules.banned if _ends_with(words, form[:-1]))
    for at in range(len(words) - 2):
        if words[at : at + 2] == words[-2:] and not any(word in slots for word in words[at : at + 3]):
            yield words[at + 2]


def _ends_with(words: Phrase, ending: Phrase) -> bool:
    return not ending or words[-len(ending) :] == ending


def _overlap(words: Phrase, form: Phrase) -> int:
    return max(count for count in range(len(form)) if _ends_with(words, form[:count]))


def _says(words: Phrase, forms: Sequence[Phrase]) -> bool:
    return any(words[at : at + len(form)] == form for form in forms for at in range(len(words)))
