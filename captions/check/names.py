"""Finds a brief's names in a text, and the words that look like a name or a number and are none of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from cutline.captions.brief.brief import Brief, BriefName
from cutline.captions.text.date_wording import CLOCK, DATE
from cutline.captions.text.sentence import Edit, Sentence
from cutline.core.spelling import spaced, squash
from cutline.ingest.text.name_types import surname_key
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

_WORD = re.compile(r"[^\W_]+")
_LONGEST_NAME = 12  # Words.
_PREFERRED = ("accepted", "group", "possible", "candidate", "barred")


class NameFinder:
    def __init__(self, names: Sequence[BriefName]) -> None:
        self._by_key: dict[str, list[BriefName]] = {}
        for one in sorted(names, key=lambda one: _PREFERRED.index(one.status)):
            entity = one.entity
            keys = {squash(text) for text in (entity.name, *entity.aliases)}
            for key in keys | ({surname_key(entity.name)} if entity.kind == "Person" else set()):
                self._by_key.setdefault(key, []).append(one)

    def marked(self, sentence: Sentence) -> Sentence:
        """The sentence with each name marked, longest match first, and spelled as the graph spells it."""
        words, edits, at = list(_WORD.finditer(sentence.masked)), [], 0
        while at < len(words):
            for last in reversed(range(at, min(at + _LONGEST_NAME, len(words)))):
                start, end = words[at].start(), words[last].end()
                if edit := self._edit(sentence.text, start, end):
                    edits.append(edit)
                    at = last
                    break
            at += 1
        return sentence.edit(edits)

    def _edit(self, text: str, start: int, end: int) -> Edit | None:
        written = text[start:end]
        for one in self._by_key.get(squash(written), ()):
            entity = one.entity
            spellings = [each for each in (entity.name, *entity.aliases) if squash(each) == squash(written)]
            is_person = entity.kind == "Person"
            # "Rose" is a name, and "rose" is a word. A name in lower case counts if its words are no others.
            ordinary = all(map(lexicon.is_common, _WORD.findall(written)))
            opens = not text[:start].strip() and " " not in written and one.status != "accepted"
            if ordinary and (written.islower() or opens) and not (is_person and " " in written):
                continue
            if re.search("[,;:]", written) and not any(written.lower() == each.lower() for each in spellings):
                continue
            if whole := next((each for each in spellings if text.startswith(each, start)), None):
                written, end = whole, start + len(whole)  # It may end in a full stop or a bracket.
            right = entity.name if squash(entity.name) == squash(written) else next(iter(spellings), written)
            if not is_person and written[0] == right[0] and written.lower() == right.lower():
                right = written  # "The Wren spacecraft" keeps its small letter.
            return Edit(start, end, Sentence.name(right, entity.kind, entity.id, entity.fine))
        return None


class KnownWords:
    """The capitalised words and the numbers of a brief, without its people and other photos' times."""

    def __init__(self, brief: Brief, finder: NameFinder, wordnet: WordNet) -> None:
        facts = (brief.subject and brief.subject.fact, *brief.setting, *(one.fact for one in brief.actions))
        actors = (one.subject.fact for one in brief.actions)
        texts = [
            *brief.keywords,
            *(one.text for one in (*facts, *actors) if one),
            *(one.introduction or one.entity.name for one in brief.names if one.status != "barred"),
        ]
        others = [DATE.sub("|", CLOCK.sub("|", one.text)) for one in brief.close_captions]
        self._wordnet, self._finder, self._own, self._texts = wordnet, finder, texts, [*texts, *others]
        self._refused = {one.entity.id for one in brief.names if one.status == "barred" and not one.own}
        self._plain = cache(self._plain_text)

    def _plain_text(self, text: str) -> str:
        marked = self._finder.marked(Sentence(text))
        hidden = (one for one in marked.names if one.kind == "Person" or one.entity in self._refused)
        return spaced(marked.edit(Edit(one.start, one.end, " 0x0 ") for one in hidden).text)

    def has(self, words: str, own: bool = False) -> bool:
        """Whether the brief contains these words. With `own`, the close captions do not count."""
        wanted, texts = spaced(words), self._own if own else self._texts
        return any(wanted in spaced(text) and wanted in self._plain(text) for text in texts)

    def unknown_name(self, sentence: Sentence) -> str | None:
        """The first run of capitalised words that the brief lacks, or a personal name in lower case."""
        for run in _runs(sentence):
            words = sentence.text[run[0].start() : run[-1].end()]
            opens = bool(re.search(r"(?:^|[.:!?]\s+)[\"“(]?$", sentence.text[: run[0].start()]))
            if not self._is_known([one[0] for one in run], opens):
                return words
        lower = (one for one in _WORD.findall(sentence.masked) if one.islower() and len(one) > 2)
        return next((one for one in lower if self._is_personal(one) and not self.has(one)), None)

    def _is_personal(self, word: str) -> bool:
        listed = lexicon.is_given_name(word.title()) or lexicon.is_surname(word.title())
        named = listed or self._wordnet.is_name(word)
        return named and not (lexicon.is_common(word) or self._wordnet.is_ordinary(word))

    def _is_known(self, run: Sequence[str], opens: bool) -> bool:
        """Whether the brief has a run of capitalised words, whole or in parts: "Navy Flight Director"."""
        if not run:
            return True
        first = run[0].lower()
        everyday = lexicon.is_common(first) or self._wordnet.is_ordinary(first)
        personal = lexicon.is_given_name(run[0]) and first not in lexicon.function_words()
        if ((opens and everyday and not personal) or first in lexicon.SKY) and self._is_known(run[1:], False):
            return True
        for end in range(len(run), 0, -1):
            # A part of "the Ann Lee Hall" must not pass for a person.
            if self.has(" ".join(run[:end])) and not (personal and self._is_person_like(run[:end])):
                rest = run[end:]
                if not rest or (
                    any(map(lexicon.role_noun, (run[end - 1], rest[-1]))) and self._is_known(rest, False)
                ):
                    return True
        return False

    def _is_person_like(self, run: Sequence[str]) -> bool:
        words = " ".join(run)
        whole = any(spaced(words) == spaced(text) for text in self._texts)
        return not whole and run[-1].lower() not in lexicon.HEADS and not all(map(lexicon.is_common, run))

    def unknown_number(self, sentence: Sentence) -> str | None:
        """The first number that the photo's own facts lack with the same word beside it, as in "Pier 4"."""
        from spacy.lang.en.lex_attrs import like_num

        words = list(_WORD.finditer(sentence.text))
        for at, word in enumerate(words):
            lower = sentence.masked[word.start() : word.end()].lower()
            spelled = lower.isalpha() and (
                like_num(lower) or like_num(lower.removesuffix("s")) or lower.startswith("dozen")
            )
            if (spelled and lower not in ("one", "ones", "seconds")) or any(map(str.isnumeric, lower)):
                pairs = _pairs([one[0] for one in words], at)
                if not (
                    any(self.has(one, own=True) for one in pairs)
                    or (not lower.isnumeric() and not spelled and self.has(lower))
                ):
                    return word[0]
        return None


def _pairs(words: Sequence[str], at: int) -> Iterable[str]:
    others = (one for one in (at - 1, at + 1) if 0 <= one < len(words))
    telling = (one for one in others if words[one].lower() not in lexicon.function_words())
    return (" ".join(words[min(at, one) : max(at, one) + 1]) for one in telling)


def _runs(sentence: Sentence) -> Iterator[list[re.Match[str]]]:
    """Each run of adjacent words that have a capital, or are in a script without letter case."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(sentence.masked):
        capitalised = not word[0].islower() and not any(map(str.isdigit, word[0]))
        joined = run and re.fullmatch(
            r"[ &-]|\. ?" if len(run[-1][0]) == 1 else r"[ &-]", sentence.masked[run[-1].end() : word.start()]
        )
        if run and not (capitalised and joined):
            yield run
            run = []
        run += [word] * capitalised
    if run:
        yield run
