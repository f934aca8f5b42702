"""The ways in which the American states are spelled after a town."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Literal

from cutline.models.text.gazetteer import state_codes
from cutline.models.text.lexicon import REGION_OF_SHORT

Spelling = Literal["full", "ap", "postal"]

_NEVER_SHORT = ("Alaska", "Hawaii", "Idaho", "Iowa", "Maine", "Ohio", "Texas", "Utah")  # In AP's style.


@cache
def _spellings() -> dict[str, dict[Spelling, str]]:
    """All the spellings of each state, keyed by any one of them."""
    short = {state: f"{word.title()}." for word, state in REGION_OF_SHORT.items()} | {
        "West Virginia": "W.Va."
    }
    found: dict[str, dict[Spelling, str]] = {}
    for code, state in state_codes().items():
        ap = state if state in _NEVER_SHORT else short.get(state, f"{code[0]}.{code[1]}.")
        forms: dict[Spelling, str] = {"full": state, "ap": ap, "postal": code}
        found |= dict.fromkeys(forms.values(), forms)
    return found


@cache
def state_pattern() -> str:
    return rf"(?:{'|'.join(map(re.escape, sorted(_spellings(), key=len, reverse=True)))})(?![\w-])"


@cache
def _after_town() -> re.Pattern[str]:
    town = r"\b[Ii]n (?:[A-Z][\w.'’-]* ){0,3}[A-Z][\w.'’-]*, "
    return re.compile(rf"({town})({state_pattern()})(?=[,;.:)]|$| [a-z(]|(?<=\.) )")


def is_state(text: str) -> bool:
    return _known(text) is not None


def spelled(state: str, spelling: Spelling) -> str:
    """The state in this spelling. Any other region comes back as it is."""
    return known[spelling] if (known := _known(state)) else state


def split_place(place: str) -> tuple[str, str | None]:
    """Split a place such as "Vancouver, Wash." into its town and its state, if it has one."""
    town, _, state = place.rpartition(", ")
    return (town, state) if town and is_state(state) else (place, None)


def usual_spelling(texts: Iterable[str]) -> Spelling | None:
    found = Counter(
        spelling
        for text in texts
        for one in _after_town().finditer(text)
        for spelling, written in _spellings()[one[2]].items()
        if written == one[2] and written not in _NEVER_SHORT
    )
    return max(sorted(found), key=found.__getitem__, default=None)


def with_states(text: str, spelling: Spelling) -> str:
    """Respell each state that follows a town. A short form's full stop may end the sentence too."""

    def respelled(found: re.Match[str]) -> str:
        new, after = spelled(found[2], spelling), text[found.end() :]
        ends = found[2].endswith(".") and re.match(r"$| [A-Z(]", after)
        return (
            found[1]
            + new.removesuffix("." * after.startswith("."))
            + "." * bool(ends and not new.endswith("."))
        )

    return _after_town().sub(respelled, text)


def _known(text: str) -> dict[Spelling, str] | None:
    return next(filter(None, map(_spellings().get, (text, text.title(), f"{text.title()}."))), None)
