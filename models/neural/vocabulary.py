"""A model's words: text to numbers, and numbers back to a sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from cutline.models.text import lexicon

PAD, START, END, UNKNOWN = range(4)
MAX_WORDS = 60  # A longer caption is cut.
SLOT = re.compile(r"<[A-Z]\w*>")
_SPECIAL = ("<pad>", "<start>", "<end>", "<unknown>")
_INITIALS = r"(?:[^\W\d]\.){2,}|[A-Z]\.(?= [A-Z])"
_TOKEN = re.compile(rf"{SLOT.pattern}|{_INITIALS}|['’]s\b|\w+(?:['’](?!s\b)\w+)?|,|(?<=[\w>])-(?=[\w<])")
_TIGHT = re.compile(r" (?=,|['’]s\b|-)|(?<=-) ")


def tokens(text: str) -> list[str]:
    """Words, initials, slots, commas, possessives and hyphens, as they are spelled."""
    return _TOKEN.findall(text)[:MAX_WORDS]


def key_of(token: str) -> str:
    return token if SLOT.fullmatch(token) else token.lower().replace("’", "'")


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """Each word's commonest spelling, not counting a text's first word or texts all in capitals."""
    counts = Counter(token for text in texts if not text.isupper() for token in tokens(text)[1:])
    return {key_of(token): token for token, _ in reversed(counts.most_common())}


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = tuple(words)
        self.ids = {key_of(word): number for number, word in enumerate(self.words) if number > UNKNOWN}

    @classmethod
    def of(cls, texts: Sequence[str], least: int, base: Sequence[str] = ()) -> "Vocabulary":
        """The words of `base` in their places, then the slots and the words seen `least` times."""
        counts = Counter(key_of(token) for text in texts for token in tokens(text))
        known, spelled = set(map(key_of, base)), spellings(texts)
        new = [
            spelled.get(key) or (key if SLOT.fullmatch(key) or lexicon.is_common(key) else key.capitalize())
            for key, count in counts.most_common()
            if key not in known and (count >= least or SLOT.fullmatch(key))
        ]
        return cls([*(base or _SPECIAL), *new])

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, text: str) -> list[int]:
        return [self.ids.get(key_of(token), UNKNOWN) for token in tokens(text)]

    def decode(self, numbers: Iterable[int]) -> str:
        text = _TIGHT.sub("", " ".join(self.words[number] for number in numbers)).strip(",- ")
        return f"{text[:1].upper()}{text[1:].removesuffix('.')}." if text else ""

    @property
    def slots(self) -> list[int]:
        return [number for word, number in self.ids.items() if SLOT.fullmatch(word)]

    @property
    def facts(self) -> list[int]:
        """The ids of names and numbers. They were true of a training photo, so must not be generated."""
        return [
            number
            for number in self.ids.values()
            if not SLOT.fullmatch(word := self.words[number])
            and (word != word.lower() or any(map(str.isdigit, word)))
        ]

    @cached_property
    def _singulars(self) -> frozenset[str]:
        return frozenset({*self.ids, *map(lexicon.singular, self.ids)})

    def all_phrases(self, terms: Iterable[str]) -> list[tuple[int, ...]]:
        """The phrases of all these terms. Unknown terms are skipped early, as there may be thousands."""
        known = (term for term in terms if self._singulars.issuperset(map(key_of, tokens(term)[-1:])))
        return sorted({form for term in known for form in self.phrases(term)})

    def phrases(self, term: str) -> list[tuple[int, ...]]:
        """Each way in which the model can say a thing: in either number, with or without hyphens."""
        parts = [key_of(token) for token in tokens(term) if token != "-"]
        if not parts:
            return []
        forms = [(*parts[:-1], last) for last in sorted(lexicon.noun_forms(parts[-1]))]
        written = dict.fromkeys(joint.join(form) for form in forms for joint in (" ", "-"))
        return [numbers for text in written if UNKNOWN not in (numbers := tuple(self.encode(text)))]
