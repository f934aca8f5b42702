"""Split a raw text into words, and test what the words around a name say about it."""

import html
import re
from functools import lru_cache
from typing import Literal

from cutline.core.spelling import squash
from cutline.models.text import lexicon

# Whether a name, with the words around it, is that of a thing.
Thing = Literal["yes", "maybe", "no"]

_ESCAPED_LETTER = r"&(?:[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|slash|ring|caron)|szlig|#2[0-5]\d);"
_SPACER = r"</?(?:b|i|u|em|strong|span)>|%20"
_PIECE = re.compile(
    rf"((?>(?:[^\W\d_][\u0300-\u036f]*+|{_ESCAPED_LETTER})+))|{_SPACER}|&(?:nbsp|amp|quot|[lr][sd]quo);"
)
_INSIDE_NAME = re.compile(r"""[ _+-]|\n|['’]|\.? ?["“”'‘’()] ?""")
_HULL_NUMBER = re.compile(r" ?\([A-Z]{2,5}[ -]?\d{1,4}\)")
_MODAL_NAMES = ("will", "may")
_REACH = 6  # Words.


class Passage:
    """A text split into words. A `label` is a keyword or field. Offsets into the text count its markup."""

    def __init__(self, text: str, label: bool) -> None:
        self.text, self.label = text, label
        self.spans = [found.span() for found in _PIECE.finditer(text) if found[1]]
        self.words = [html.unescape(text[start:end]) for start, end in self.spans]
        self.keys = list(map(squash, self.words))

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def joined(self, first: int, last: int) -> str:
        return "".join(self.keys[first : last + 1])

    def separator_before(self, at: int) -> str:
        """What stands between this word and the one before."""
        if not 0 < at < len(self.words):
            return "|"
        between = re.sub(_SPACER, " ", self.text[self.spans[at - 1][1] : self.spans[at][0]])
        return re.sub(r"[^\S\n]+", " ", html.unescape(between))

    def is_adjacent(self, at: int) -> bool:
        """Whether no punctuation parts this word from the one before."""
        joint = self.separator_before(at)
        if joint in (".", ". "):
            return self.is_initial(at - 1) or self.key(at - 1) in lexicon.ABBREVIATIONS
        return joint in (" ", "_") or (
            joint == "-" and (" " not in self.text or self.words[at - 1].islower())
        )

    def continues_name(self, at: int) -> bool:
        joint = self.separator_before(at)
        dotted = joint in (".", ". ") and (joint == "." or self.is_initial(at))
        return dotted or self.is_adjacent(at) or bool(_INSIDE_NAME.fullmatch(joint))

    def is_initial(self, at: int) -> bool:
        """Whether the word is an initial. The last letter of "Pad 9A" or of "VANE'S" is not."""
        joint = self.separator_before(at) if len(self.key(at)) == 1 and self.is_capital(at) else "'"
        return joint not in ("'", "’") and not joint[-1:].isdigit()

    def is_capital(self, at: int) -> bool:
        """Whether the word is capitalised, or is in a lower-case label or a script without capitals."""
        return bool(self.key(at)) and (
            not self.words[at][0].islower() or (self.label and self.text.islower())
        )

    def is_function_word(self, at: int) -> bool:
        key = self.key(at)
        return (key in lexicon.function_words() or key == "vs") and not (
            key in _MODAL_NAMES and self.is_capital(at)
        )

    def is_adverb(self, at: int) -> bool:
        return "ADV" in lexicon.parts_of_speech(self.key(at))

    def is_hashtag(self, at: int) -> bool:
        return self.text.endswith(("#", "@"), 0, self.spans[at][0])

    def is_title(self, at: int) -> bool:
        key = self.key(at)
        return key in lexicon.TITLES or key in lexicon.LOOSE_ROLES or lexicon.role_noun(key) is not None

    def is_name(self, at: int) -> bool:
        """Whether the word could be a part of somebody's name."""
        key = self.key(at)
        if (
            not self.is_capital(at)
            or self.is_function_word(at)
            or key in lexicon.CALENDAR_WORDS - {*_MODAL_NAMES}
        ):
            return False
        # The tables of names cover many languages, and so have words like "Later".
        listed = (lexicon.is_given_name(key) or lexicon.is_surname(key)) and not self.is_adverb(at)
        return key not in lexicon.TITLES and (listed or not lexicon.is_common(key))

    def title_before(self, first: int) -> str:
        """The role or title directly before a name."""
        titled = self.is_adjacent(first) and self.is_title(first - 1)
        return (lexicon.role_noun(self.key(first - 1)) or self.key(first - 1)) if titled else ""

    def thing(self, first: int, last: int) -> tuple[Thing, int, int]:
        """Whether these words are part of a thing's name, and that name's first and last word."""
        before = self.key(first - 1) if self.is_adjacent(first) else ""
        placed = before in lexicon.PLACE_PREFIXES and self.is_capital(first - 1)
        # That word may end another name: "At Heron Lake Ada Vane waves".
        ends_name = (
            self.is_adjacent(first - 1)
            and self.is_capital(first - 2)
            and not self.is_function_word(first - 2)
        )
        if placed or before in (lexicon.SHIP_PREFIXES | lexicon.VESSELS) - lexicon.TITLES:
            return "maybe" if placed and ends_name else "yes", first - 1, last
        if _HULL_NUMBER.match(self.text, self.spans[last][1]):
            return "yes", first, last
        thing, end = self._thing_after(first, last)
        heads = lexicon.HEADS.get(before) == "Facility" and self.is_capital(first - 1)
        leads = (heads or before in lexicon.LOOSE_HEADS) and not (ends_name or self.is_title(first - 1))
        with_article = before == "the" and self.key(last + 1) not in lexicon.GROUPS | lexicon.PICTURES
        return "maybe" if thing == "no" and (leads or with_article) else thing, first, end

    def _thing_after(self, first: int, last: int) -> tuple[Thing, int]:
        end = self._run_end(last)
        if end == last:
            return "maybe" if self._has_lower_case_head(first, last) else "no", last
        run = self.keys[last + 1 : end + 1]
        head = next((at for at, key in enumerate(run) if is_firm_head(key)), None)
        headline, titled = self._is_headline(first, last), bool(self.title_before(first))
        verb = headline and head != 0 and _is_inflected(run[0])
        dated = run[0] in lexicon.CALENDAR_WORDS
        if head is not None and not (verb and titled):
            # In a keyword, "Ada Vane Rowing Club" tells of no action.
            acts = verb and not (self.label and run[0].endswith("ing"))
            # A comma may be missing: "Adm. Ada Vane U.S. Naval Academy Superintendent".
            posted = head > 0 and (self.is_initial(last + 1) or (titled and not self.label))
            plain = not posted and (not headline or all(map(lexicon.is_common, run[:head])))
            return "yes" if plain and not (acts or dated) else "maybe", last + 1 + head
        if verb or dated or self.is_title(last + 1) or run[0] in lexicon.PICTURES or (headline and titled):
            return "no", last
        with_article = "the" in (self.key(first - 1), self.key(first - 2))
        if with_article and not headline and lexicon.is_common(run[-1]) and run[-1] not in lexicon.GROUPS:
            return "yes", end
        return "maybe", last

    def _run_end(self, last: int) -> int:
        """The index of the last capitalised word that follows, as in "Operations and Checkout Building"."""
        end = last
        while end - last < _REACH:
            linked = end > last and self.key(end + 1) == "and" and self.is_adjacent(end + 1)
            at = end + 1 + linked
            joined = self.is_adjacent(at) or (end > last and self.separator_before(at) in (" & ", "-"))
            slug = self.words[last].islower() and self.separator_before(at) in ("-", "_")
            if not joined or self.is_function_word(at) or not (self.is_capital(at) or slug):
                break
            end = at
        return end

    def _has_lower_case_head(self, first: int, last: int) -> bool:
        """Whether a lower-case head noun follows the name, as in "at Ada Vane primary school"."""
        for at in (last + 1, last + 2):
            if not self.is_adjacent(at) or self.is_function_word(at) or _is_inflected(self.key(at)):
                break
            if is_firm_head(self.key(at)):
                return self.label or self.key(first - 1) in ("the", "at", "in", "on", "to", "from", "outside")
        return False

    def _is_headline(self, first: int, last: int) -> bool:
        """Whether the text is a label, or the words nearby are all in title case or upper case."""
        nearby = range(max(first - _REACH, 0), min(last + _REACH, len(self.words)))
        return self.label or all(
            self.is_capital(at) or self.is_function_word(at) or self.key(at) in lexicon.PARTICLES
            for at in nearby
        )


def is_firm_head(key: str) -> bool:
    """Whether a name ending in this noun is a thing's. Somebody's wedding or team is still about them."""
    lasting = lexicon.HEADS.get(key, "Event") != "Event" and key not in lexicon.GROUPS | lexicon.LOOSE_HEADS
    return lasting or key in lexicon.NAMED_AFTER


def _is_inflected(key: str) -> bool:
    return lexicon.verb_of(key) not in (None, key)


@lru_cache(maxsize=4_096)
def passage(text: str, label: bool) -> Passage:
    return Passage(text, label)
