"""Finds what an edit has removed or replaced in a draft, and makes the same change in another draft."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from os.path import commonprefix
from typing import Literal

from cutline.captions.text.date_wording import DATE
from cutline.captions.text.grammar import cut, tidy
from cutline.captions.text.sentence import Edit, Sentence
from cutline.core.spelling import digest, spaced, squash
from cutline.graph.review.edit_history import Replacement
from cutline.graph.review.stored_draft import StoredDraft
from cutline.models.text import lexicon

Subject = Literal["place", "occasion", "spelling", "role"]

_WORD = re.compile(r"\w+(?:['’-]\w+)*|\S")
_OPENERS = {
    "where": re.compile(r"\b(?:at|in|inside|aboard|onboard|on|near|outside|off|within) "),
    "occasion": re.compile(r"\b(?:during|as part of|at|after|ahead of|before|following|prior to|against) "),
}
_PHRASE_END = re.compile(
    r"[,;:] (?![A-Z])|\.$|\. (?=[A-Z][a-z]* [a-z])| (?:as|while|when|after|before|during|with|and|to|for) "
)
_PREPOSITION = re.compile(r"^(?:as part of|ahead of|prior to|\w+) (?:the |an? )?")
_ALIKE = 0.8  # Of the letters of two spellings of one name.
_LONGEST = 1_500  # Only so many characters of an edit are compared.


@dataclass(frozen=True)
class Change:
    """A replacement that an edit has made. Where `new` only adds to `old`, `added` has those words.

    They are not added to a draft that says `unless`.
    """

    subject: Subject
    old: str
    new: str
    added: str = ""
    unless: str = ""


def phrase_key(phrase: str) -> str:
    """A hash of a phrase without its preposition. It holds no name that may have to be forgotten."""
    return digest(squash(_PREPOSITION.sub("", phrase)))


def struck_keys(draft: StoredDraft, edited: str) -> tuple[str, ...]:
    """The keys of the places and occasions that an edit has taken out, and hashes of their entities' ids."""
    gone = [
        one.old for one in changes_of(draft, edited) if one.subject in ("place", "occasion") and not one.added
    ]
    names = (
        digest(weighed.entity)
        for name, weighed in zip(draft.names, draft.cast, strict=False)
        if weighed.entity
        and any(name.text in one for one in gone)
        and spaced(name.text) not in spaced(edited)
    )
    return *map(phrase_key, gone), *names


def changes_of(draft: StoredDraft, edited: str) -> list[Change]:
    alignment = _Alignment((draft.caption or "")[:_LONGEST], edited[:_LONGEST])
    names = list(_name_changes(draft, alignment))
    settings = _setting_changes(draft, alignment)
    return names + [
        one for one in settings if not any(each.old in one.old and each.new in one.new for each in names)
    ]


def says(text: str, words: str) -> bool:
    return bool(_pattern(words).search(text))


def replaced(sentence: Sentence, replacements: Iterable[Replacement]) -> Sentence:
    """Apply the replacements and tidy up. A name that is respelled or gets another role stays marked."""
    return sentence if (new := replaced_in_phrase(sentence, replacements)) == sentence else tidy(new)


def replaced_in_phrase(words: Sentence, replacements: Iterable[Replacement]) -> Sentence:
    for one in replacements:
        found = _pattern(one.old).search(words.text)
        if found and not (one.old in one.new and says(words.text, one.new)):
            words = words.edit([_edit(words, found, one.new)])
    return words


def _pattern(words: str) -> re.Pattern[str]:
    """A pattern for these whole words, with the first letter in either case."""
    return re.compile(rf"(?<![\w-])(?i:{re.escape(words[:1])}){re.escape(words[1:])}(?![\w-])")


def _edit(sentence: Sentence, found: re.Match[str], new: str) -> Edit:
    start, end = found.span()
    if not new:
        # "In Boise, Idaho" keeps its preposition for what is left.
        follows = re.match(r", (?=\x02)", sentence.masked[end:])
        return Edit(start, end + 2, "in ") if follows else cut(sentence, start, end)
    if name := next((one for one in sentence.names if (one.start, one.end) == (start, end)), None):
        return Edit(start, end, Sentence.name(new, name.kind, name.entity, name.fine))
    kept = len(" ".join(commonprefix([found[0].split()[::-1], new.split()[::-1]])))  # noqa: RUF071
    return Edit(start, end - kept, new[: len(new) - kept])


class _Alignment:
    """Two texts, and the runs of words that they share."""

    def __init__(self, before: str, after: str) -> None:
        self.before, self.after = before, after
        old, new = list(_WORD.finditer(before)), list(_WORD.finditer(after))
        matcher = SequenceMatcher(None, [one[0] for one in old], [one[0] for one in new], autojunk=False)
        # A lone "in" or comma that both have is no landmark.
        self._pairs = [
            (old[first + at], new[second + at])
            for first, second, size in matcher.get_matching_blocks()
            if any(lexicon.stems(one[0]) for one in old[first : first + size])
            for at in range(size)
        ]

    def between(self, start: int, end: int) -> str:
        """What the edited text has between the words that are kept on either side of a stretch."""
        first = max((new.end() for old, new in self._pairs if old.end() <= start), default=0)
        last = min((new.start() for old, new in self._pairs if old.start() >= end), default=len(self.after))
        return self.after[first:last].strip()


def _name_changes(draft: StoredDraft, alignment: _Alignment) -> Iterator[Change]:
    before, after = alignment.before, alignment.after
    said = [one.text for one in draft.names]
    for name, weighed in zip(said, draft.cast, strict=False):
        if name not in after and (spelling := _respelled(name, after)) and spelling not in before:
            yield Change("spelling", name, spelling)
        elif weighed.kind == "Person" and name in after:
            old, new = (_role(text[: text.index(name)]) if name in text else "" for text in (before, after))
            if old and old.lower() != new.lower():
                yield Change("role", f"{old} {name}", f"{new} {name}".strip())


def _respelled(name: str, text: str) -> str | None:
    """The words in the text that are most like the name, if close enough. Pier 9 is no spelling of Pier 4."""
    words, size = list(_WORD.finditer(text)), len(_WORD.findall(name))
    spans = (text[first.start() : last.end()] for first, last in zip(words, words[size - 1 :], strict=False))
    likeness, spelling = max(
        ((SequenceMatcher(None, name, one).ratio(), one) for one in spans), default=(0, "")
    )
    same_numbers = re.findall(r"\d+|\b[A-Z]+\b", name) == re.findall(r"\d+|\b[A-Z]+\b", spelling)
    return spelling if likeness >= _ALIKE and same_numbers else None


def _role(before: str) -> str:
    """The words directly before a name that say what the person is, such as "mission specialist"."""
    words = re.split(r"[^\w\s-]", before)[-1].split()[-3:]
    ended = [at for at, word in enumerate(words) if word.lower() in lexicon.function_words()]
    words = words[ended[-1] + 1 :] if ended else words
    if not (words and lexicon.role_noun(words[-1])):
        return ""
    # "NASA astronaut" and "Otters keeper" open with a name, and "Launch Director" does not.
    names = [
        at for at, word in enumerate(words[:-1]) if word.isupper() or word.istitle() != words[-1].istitle()
    ]
    return " ".join(words[names[-1] + 1 :] if names else words)


def _setting_changes(draft: StoredDraft, alignment: _Alignment) -> Iterator[Change]:
    before, after, offered = alignment.before, alignment.after, set()
    claims = [
        (one, found)
        for one in draft.claims
        if one.part in _OPENERS and (found := _pattern(one.text).search(before))
    ]
    kept = [one.text for one, _ in claims if spaced(_PREPOSITION.sub("", one.text)) in spaced(after)]
    for claim, found in claims:
        subject: Subject = "place" if claim.part == "where" else "occasion"
        stretch = alignment.between(*found.span())
        if claim.text in kept:
            room = _phrase(stretch.partition(claim.text)[0], "where", before)
            if room != room.lower() and room not in offered and f"{room} {claim.text}" in after:
                yield Change("place", claim.text, f"{room} {claim.text}", room)
            continue
        new = _phrase(stretch, claim.part, before)
        yield Change(subject, claim.text, new := "" if new in offered else new)
        offered.add(new)
        # The drafts of its own scene have lost the old words already.
        beside = (
            (one, words)
            for one in kept
            for words in (f"{new} {one}", f"{one} {new}")
            if new and words in after
        )
        for anchor, words in islice(beside, 1):
            yield Change(subject, anchor, words, new, claim.text)


def _phrase(stretch: str, part: str, before: str) -> str:
    """The last run of place or occasion phrases in `stretch` that the draft, `before`, lacked."""
    phrases: Sequence[str] = [
        _PHRASE_END.split(piece[found.start() :])[0].strip(" ,")
        for piece in re.split(
            r"\x03| (?=(?:as|while|when|with|and|to|for) (?!part of))", DATE.sub("\x03", stretch)
        )
        if (found := _OPENERS[part].search(piece))
    ]
    return next((one for one in reversed(phrases) if " " in one and one not in before), "")
