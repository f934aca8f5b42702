"""The shorter forms of a phrase. It may end at a clause and lose a modifier, and is never spliced."""

from collections.abc import Callable, Iterator, Sequence

from cutline.captions.text.phrase import NAME, Phrase, Word
from cutline.captions.text.tagging import in_noun_phrase, is_ordinal
from cutline.models.text import lexicon

Test = Callable[[Word], bool]

_OPEN_ENDS = ("CC", "DT", "TO", "POS", "PRP$", "W", "MD", ",", ":", "-", "``")
_A, _THE = Word("a", "DT"), Word("the", "DT")


def cuts(phrase: Phrase, allowed: Test, likely: Test) -> Iterator[Phrase]:
    """From the shortest on, as far as its words are allowed. A modifier stays only if it is likely."""
    words = phrase.words
    changes: dict[int, Sequence[Word]] = {}
    for at, word in enumerate(words):
        once = is_ordinal(word) and phrase.part == "action"
        if (
            word.spare
            and at != phrase.head
            and (word.private or once or not (allowed(word) and likely(word)))
        ):
            inside = word.private and at > 0 and words[at - 1].is_noun  # "The mine 400 ft. level"
            if inside or (word.marks and _is_half_a_name(words[at + 1 : at + 2])):
                return
            changes |= _without(words, at, changes)
        elif _is_loose_owner(words, at):
            changes[at] = ()
        elif word.private or once or not allowed(word):
            return
        if (
            at >= phrase.head
            and at not in changes
            and (word.stop or (at + 1 == len(words) and _can_end(words)))
        ):
            found = phrase.upto(at + 1).rewritten(changes.items())
            if sum(one.text in '"“”' for one in found.words) % 2 == 0:
                yield found


def _can_end(words: Sequence[Word]) -> bool:
    word = words[-1]
    if words[1:] and words[-2].tag in ("DT", "PRP$") and not word.is_noun:
        return False  # "The scheduled" has lost its noun.
    return not word.tag.startswith(_OPEN_ENDS) and (word.tag != "IN" or word.text in ("aboard", "onboard"))


def _is_half_a_name(rest: Sequence[Word]) -> bool:
    """What is left of "the Commander's Challenge" or "the Apollo mission's end" without its first name."""
    return any(
        (one.tag == "POS" and not one.marks) or (one.tag == NAME and lexicon.is_common(one.text))
        for one in rest
    )


def _is_loose_owner(words: Sequence[Word], at: int) -> bool:
    """ "The club's" points back to a name that the draft may not have."""
    named_next = at + 1 < len(words) and words[at + 1].tag == NAME
    return words[at].tag == "POS" and not words[at].marks and named_next and words[at - 1].text == "the"


def _without(words: Sequence[Word], at: int, changes: dict[int, Sequence[Word]]) -> dict[int, Sequence[Word]]:
    """What singled the noun out has gone, so "the opening goal" becomes "a goal"."""
    word, first, last = words[at], at, at
    while first and in_noun_phrase(words[first - 1]) and words[first].tag not in ("DT", "PRP$"):
        first -= 1
    while last + 1 < len(words) and in_noun_phrase(words[last + 1]) and words[last + 1].tag != "DT":
        last += 1
    noun, determined = words[last], words[first].tag in ("DT", "PRP$")
    if not (word.marks or word.tag == "POS" or is_ordinal(word)) or noun.tag == NAME:
        return {at: ()}
    identified = any(one.marks and index not in changes for index, one in enumerate(words[first:at], first))
    identified |= any(one.marks for one in words[at + 1 : last])
    owned = last + 1 < len(words) and words[last + 1].text == "of"
    article = (_THE,) if identified or owned else () if noun.is_plural else (_A,)
    if determined:
        return {at: ()} | (
            {first: article} if words[first].text.lower() == "the" and not noun.is_plural else {}
        )
    return {at: article if at == first else ()}
