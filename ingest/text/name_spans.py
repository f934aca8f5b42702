"""Where the names of an English sentence begin and end.

A statistical tagger misses names and cuts them short, and a name that is missed would be copied into
another photo's caption unchecked. So every run of capitalised words counts, and the tagger and the
post's own tags only decide the doubtful edges.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from cutline.core.spelling import squash
from cutline.ingest.text.name_types import abbreviates, bare, head_word, is_acronym, is_initial, is_role
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type
from cutline.models.text.parse import Parse, Token

_NICKNAME = re.compile(r"""(?<=[\w.] )["“'‘(][A-Z][a-z]++(?: [A-Z][a-z]++)?["”'’)](?= [A-Z])""")
_WORD = re.compile(r"(?:[A-Z]\.){2,}|(?<=\s)&(?=\s)|[^\W_]+(?:(?:[-&]|['’](?![sS]\b))[^\W_]+)*")
# What turns a name into a description: "Leeds-based".
DESCRIBING = re.compile(r"(?<=[a-z]{3})-(?:[a-z]{3,}(?:ed|ing|al)|born|bound|built|made|led)$")
_NUMBER = re.compile(r"\d{1,3}(?:-?[A-Z])?")
_ORDINAL = re.compile(r"[\d-]+(?:st|nd|rd|th)")
_NOT_NAMES = re.compile(r"I|OK|V[Ss]\.?|[AP]\.?M\.?|[A-Z]{1,2}[DS]T|GMT|UTC")
_NUMERIC_LABELS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_OWNED = re.compile(r"['’]s ([A-Z][a-z]+)\b(?! [A-Z])")  # "Hanley's Hotel" is one name.
_OWNED_TYPES = ("Facility", "NaturalPlace", "BodyOfWater")
_LONGEST_TAG = 9


@dataclass(frozen=True, slots=True)
class NameWord:
    text: str
    start: int
    end: int
    pos: str
    tag: str
    span: int  # The index of the tagger's name that holds it, or -1.
    joined: bool  # Only a space lies between it and the word before.


def split_words(parse: Parse, start: int, end: int) -> list[NameWord]:
    """The words of one sentence. An initial or an abbreviation keeps its full stop."""
    text = parse.text
    tokens = {token.end: token for token in _within(parse, start, end)}
    spans = [
        (index, span)
        for index, span in enumerate(parse.spans)
        if start <= span.start < end and span.label not in _NUMERIC_LABELS
    ]
    words: list[NameWord] = []
    # 'Edwin E. "Buzz" Aldrin' is one name, and its nickname no word of it.
    nicknames = {found.start() + 1: found.end() for found in _NICKNAME.finditer(text, start, end)}
    skipped = -1
    for found in _WORD.finditer(text, start, end):
        first, last = found.span()
        if first in nicknames and _begins_name(words, quoted=text[first - 1] != "("):
            skipped = nicknames[first] + 1
        if first < skipped:
            continue
        token = tokens.get(last) or tokens.get(last + 1)
        short = is_initial(found[0]) or found[0].lower() in lexicon.ABBREVIATIONS
        if short and text[last : last + 1] == "." and (last + 1 < end or found[0] in ("Jr", "Sr", "Inc")):
            last += 1
        span = next((index for index, span in spans if span.start <= first < span.end), -1)
        joined = bool(words) and (text[words[-1].end : first] == " " or first == skipped)
        owned = _OWNED.match(text, last, end)
        last += 2 * bool(found[0].istitle() and owned and lexicon.HEADS.get(owned[1].lower()) in _OWNED_TYPES)
        skipped = max(skipped, last)
        pos, tag = (token.pos, token.tag) if token else ("", "")
        words.append(NameWord(text[first:last], first, last, pos, tag, span, joined))
    return words


def _begins_name(words: Sequence[NameWord], quoted: bool) -> bool:
    """Whether the words end in a given name or, before quotation marks, in a middle name after one."""
    middle = quoted and bool(words) and words[-1].joined and words[-1].text[0].isupper()
    return any(is_initial(one.text) or lexicon.is_given_name(one.text) for one in words[-1 - middle :])


def _within(parse: Parse, start: int, end: int) -> Sequence[Token]:
    low, high = (bisect_left(parse.tokens, edge, key=lambda token: token.start) for edge in (start, end))
    return parse.tokens[low:high]


def is_headline(words: Sequence[str]) -> bool:
    """Whether ordinary words are capitalised too, so that a capital says nothing."""
    ordinary = [word for word in words if word.isalpha() and lexicon.parts_of_speech(word.lower())]
    content = [word for word in ordinary if word.lower() not in lexicon.function_words()]
    return len(content) > 1 and sum(word[0].islower() for word in content) < len(content) / 5


def find_runs(words: Sequence[NameWord], tags: Collection[str]) -> Iterator[tuple[int, int]]:
    """Ranges of words that make a name, perhaps with roles and titles in them. `tags` holds keys."""
    tagged = [*_tag_ranges(words, tags), *_abbreviated_ranges(words)]
    named = _name_word_flags(words, tagged)
    inside = {index for first, last in tagged for index in range(first + 1, last)}
    index = 0
    while index < len(words):
        if not named[index]:
            index += 1
            continue
        end = index + 1
        while step := _words_to_extend(words, named, inside, index, end):
            end += step
        numbered = index and words[index].joined and _ORDINAL.fullmatch(words[index - 1].text)
        yield index - bool(numbered and head_word([word.text for word in words[index:end]])), end
        index = end


def _tag_ranges(words: Sequence[NameWord], tags: Collection[str]) -> list[tuple[int, int]]:
    """Where the sentence spells out one of the post's tags, with capitals at both ends."""
    keys = [squash(word.text) for word in words]
    return [
        (first, last)
        for first, word in enumerate(words)
        if word.text[0].isupper()
        for last in range(first + 2, min(len(words), first + _LONGEST_TAG) + 1)
        if "".join(keys[first:last]) in tags
        and (words[last - 1].text[0].isupper() or words[last - 1].text[0].isdigit())
        and all(other.joined for other in words[first + 1 : last])
    ]


def _abbreviated_ranges(words: Sequence[NameWord]) -> Iterator[tuple[int, int]]:
    """The words whose initials follow in brackets: "Centre for Art and Media (CAM)"."""
    for last, word in enumerate(words):
        if not (last and is_acronym(word.text) and word.start - words[last - 1].end == 2):
            continue
        for first in reversed(range(max(0, last - _LONGEST_TAG), last - 1)):
            if not words[first + 1].joined:
                break
            texts = [other.text for other in words[first:last]]
            if texts[0][0].isupper() and texts[-1][0].isupper() and abbreviates(word.text, texts):
                yield first, last
                break


def _name_word_flags(words: Sequence[NameWord], tagged: Sequence[tuple[int, int]]) -> list[bool]:
    texts = [word.text for word in words]
    headline = is_headline(texts)
    shouted = headline and sum(map(str.isupper, texts)) > len(texts) / 2
    in_tag = {index for first, last in tagged for index in range(first, last)}
    named: list[bool] = []
    for index, word in enumerate(words):
        text, lower = word.text, bare(word.text)
        after = words[index + 1] if index + 1 < len(words) and words[index + 1].joined else None
        before_name = after is not None and after.text[0].isupper()
        follows_name = word.joined and named[-1]
        if not (text[0].isupper() or (text[0].islower() and text[1:2].isupper())):
            verdict = False
        elif index in in_tag:
            verdict = True
        elif lower in lexicon.CALENDAR_WORDS:
            dated = after is not None and after.text[0].isdigit()
            personal = lexicon.is_given_name(text) and text not in lexicon.WEEKDAYS
            verdict = not dated and personal and (follows_name or before_name)
        elif _NOT_NAMES.fullmatch(text):
            verdict = follows_name and text == "I"
        elif is_initial(text):
            verdict = follows_name or len(text) > 1
        elif lower in ("aboard", "onboard"):
            verdict = False
        elif not word.joined and index + 1 < len(words) and _is_region_after(word, words[index + 1]):
            verdict = lower not in lexicon.function_words() and word.pos not in ("ADV", "VERB")
        elif not lexicon.is_common(text) or (is_acronym(text) and not shouted and len(text) < 6):
            verdict = True
        elif lower in lexicon.function_words() and not lexicon.is_given_name(text):
            opens = not word.joined or words[index - 1].text.endswith(".") or word.pos == "DET"
            verdict = not (headline or opens) and (follows_name or before_name) and lower != "the"
        elif headline:
            known = is_role(text) or lexicon.is_given_name(text) or lower in lexicon.PLACE_PREFIXES
            ending = lower in lexicon.HEADS or lexicon.is_surname(text)
            ending |= after is not None and before_name and bare(after.text) in lexicon.HEADS
            verdict = (known and before_name) or (follows_name and ending) or (word.span >= 0 and not shouted)
        elif index == 0:
            verdict = before_name and (word.pos == "PROPN" or word.span >= 0 or is_role(text))
        else:
            verdict = True
        named.append(verdict)
    return named


def _is_region_after(word: NameWord, after: NameWord) -> bool:
    """Whether a region follows the word, as in "Gem, Idaho", where the town's name is an everyday word."""
    return after.start == word.end + 2 and place_type(after.text, 10**7) == "Region"


def _words_to_extend(
    words: Sequence[NameWord], named: Sequence[bool], inside: Collection[int], start: int, end: int
) -> int:
    """How many more words the run from `start` takes at `end`."""
    if end >= len(words):
        return 0
    word = words[end]
    if not word.joined:
        return int(
            word.text in ("Jr.", "Sr.", "Jr", "Sr", "D.C.", "DC") and word.start - words[end - 1].end == 2
        )
    if end in inside:
        return 1
    if DESCRIBING.search(words[end - 1].text):
        return 0
    if _NUMBER.fullmatch(words[end - 1].text):
        return 0
    if end - 1 > start and words[end - 1].text == "D.C." and bare(word.text) not in lexicon.HEADS:
        return 0  # Its full stop may end the sentence too.
    if named[end]:
        return 1
    after = words[end + 1].text if end + 1 < len(words) else ""
    if _NUMBER.fullmatch(word.text):
        dated = bare(after) in lexicon.CALENDAR_WORDS and words[end + 1].joined
        measured = lexicon.singular(bare(after)) in lexicon.UNITS and after.islower() if after else False
        return int(not (dated or measured or after[:1].isdigit()))
    link = 1 + (bare(after) == "the" or bare(after) in lexicon.PARTICLES)
    beyond = end + link
    if beyond >= len(words) or not named[beyond] or not all(w.joined for w in words[end : beyond + 1]):
        return 0
    left = [other.text for other in words[start:end]]
    if word.text in lexicon.PARTICLES:
        return link + 1
    if word.text == "of" and bare(left[-1]) in lexicon.HEADS:
        whole = len(left) == 1 or (word.span >= 0 and word.span == words[beyond].span)
        return (link + 1) * whole
    if word.text in ("and", "&") and link == 1 and not head_word(left):
        right = beyond
        while right < len(words) and named[right] and words[right].joined:
            right += 1
        headed = head_word([other.text for other in words[beyond:right]])
        together = word.span >= 0 and word.span == words[end - 1].span == words[beyond].span
        firm = word.text == "&" and len(left) == right - beyond == 1 and not lexicon.is_given_name(left[0])
        classed = bare(words[right - 1].text).removesuffix("s") in lexicon.CLASSES and together
        return 2 * bool(firm or classed or (headed and (together or lexicon.is_common(left[-1]))))
    return 0
