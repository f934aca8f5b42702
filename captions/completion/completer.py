"""Offers up to three ways in which a caption may go on."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from cutline.captions.completion.candidates import Candidates
from cutline.captions.completion.ranker import Ranker
from cutline.captions.completion.tokens import END, FIRST, LATER, TOKEN, plain, typed_tokens
from cutline.ingest.text.clean import sentences

OFFERS = 3
_BRANCHES = 5
_SURE = 0.45, 0.55  # The first offer, and any other, ends before a token that is less likely than this.
_LONGEST = 80  # Tokens.
_READ = 1_000  # Of the last characters that have been typed.
_UNFINISHED = re.compile(r" ?\w+$| $")

History = tuple[str, ...]


@dataclass(frozen=True)
class _Path:
    tokens: History
    chances: tuple[float, ...]  # That it is right up to each token.


class Completer:
    """Completes one photo's caption. `forbids` says which texts must not be offered."""

    def __init__(self, candidates: Candidates, ranker: Ranker, forbids: Callable[[str], bool]) -> None:
        self._candidates, self._ranker, self._forbids = candidates, ranker, forbids
        self._next = lru_cache(2_000)(self._ranked)

    def complete(self, typed: str, following: str = "") -> list[str]:
        """What may follow the typed text, the most useful first. `following` stands after the caret."""
        history, prefix = self._read(typed := plain(typed[-_READ:]))
        rest = plain(following[:_READ])
        if (
            (word := re.match(r"\w+", rest))
            and prefix.strip()
            and self._candidates.is_known(prefix + word[0])
        ):
            return []  # The caret is within a word.
        offers: dict[str, float] = {}
        for at, path in enumerate(self._paths(history, prefix)):
            text, gain = self._offer(path, prefix, typed)
            if not at and path.tokens == (END,):
                break
            if (text := _up_to(rest, text)).strip():
                offers.setdefault(text, gain)
        return sorted(offers, key=lambda text: -offers[text])[:OFFERS]

    def _read(self, typed: str) -> tuple[History, str]:
        """The whole tokens of the sentence that is being typed, and the start of the next."""
        unfinished = _UNFINISHED.search(typed := f" {typed.lstrip()}")
        prefix = unfinished[0] if unfinished else ""
        # A sentence has ended only once the next has begun.
        *earlier, last = sentences(
            typed[: len(typed) - len(prefix)] + (prefix.rstrip() or " The" * bool(prefix))
        ) or [""]
        last = last.removesuffix(prefix.strip() or "The" * bool(prefix))
        return (LATER if earlier else FIRST, *typed_tokens(last, self._candidates.dates)), prefix

    def _ranked(self, history: History, prefix: str) -> list[tuple[str, float]]:
        tokens, signals = self._candidates.after(history, prefix)
        chances = self._ranker.probabilities(signals).tolist()
        return sorted(zip(tokens, chances, strict=False), key=lambda pair: -pair[1])[:_BRANCHES]

    def _paths(self, history: History, prefix: str) -> Iterator[_Path]:
        """The likeliest continuations. They branch only at the start, as an editor can accept part of one."""
        branches = [_Path((token,), (chance,)) for token, chance in self._next(history, prefix)]
        if prefix.strip() and all(self._candidates.text_of(one.tokens[0]) != prefix for one in branches):
            rest = max(1 - sum(one.chances[0] for one in branches), 0) / 4
            branches.append(_Path((prefix,), (rest,)))  # It may be a whole word that nobody has written yet.
        for at in range(_BRANCHES):
            if not branches:
                return
            branches.remove(path := max(branches, key=lambda one: one.chances[-1]))
            while path.tokens[-1] != END and len(path.tokens) < _LONGEST:
                ranked = self._next((*history, *path.tokens), "")
                longer = [
                    _Path((*path.tokens, token), (*path.chances, path.chances[-1] * chance))
                    for token, chance in ranked
                ]
                is_short = len("".join(map(self._candidates.text_of, path.tokens))) < len(prefix) + 2
                if not ranked or (ranked[0][1] < _SURE[bool(at)] and not is_short):
                    break
                path, branches = longer[0], branches + longer[1:] * is_short
            yield path

    def _offer(self, path: _Path, prefix: str, typed: str) -> tuple[str, float]:
        """A path's text up to anything forbidden, and the characters that it is expected to save."""
        text, gain, before = "", 0.0, typed[-80:]
        for at, (token, chance) in enumerate(zip(path.tokens, path.chances, strict=True)):
            piece = "" if token == END else self._candidates.text_of(token)[0 if at else len(prefix) :]
            if self._forbids(before + text + piece) and not self._forbids(before):
                break
            text, gain = text + piece, gain + chance * len(piece)
        return text, gain - path.chances[0]


def _up_to(following: str, offer: str) -> str:
    """Cut an offer where it would repeat the text after the caret, and add a space if a word follows."""
    if not (tokens := TOKEN.findall(following)[:2]):
        return offer
    opening = "".join(tokens).strip()
    for repeat in (rf"{re.escape(opening)}(?!\w)", rf"{re.escape(tokens[0].strip())}$", r"\.$"):
        if found := re.search(rf"(?:(?<!\w)|(?=\W)){repeat}", offer):
            offer = offer[: found.start()]
            break
    return offer.rstrip() + " " * following[0].isalnum()
