"""Splits a caption's first sentence into its opening clause and the phrases that say where and when.

A parser is unsure where a long sentence's phrases attach, so the sentence is cut at prepositions and commas.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from cutline.captions.archive import Archive, Record
from cutline.captions.text.grammar import is_sound
from cutline.captions.text.people_lists import find_groups
from cutline.captions.text.prepare import prepared
from cutline.captions.text.sentence import Mark, Sentence
from cutline.core.records import Entity
from cutline.models.text import lexicon

Part = Literal["where", "occasion", "when"]

LONGEST = 600  # Characters. A longer first sentence is an essay.
_MOST_WORDS = 5  # In a phrase, besides its names.
_NOT_PROSE = re.compile(r"[?!]|\.\.\.|…|_|[^\w\s\x01-\x03,;:.'’\"“”()\[\]&/#%|–—-]")
_PLACING = ("at", "in", "inside", "aboard", "onboard", "on", "near", "outside", "off", "within")
_DURING = ("during", "as part of")
# A place after one of these is that of another moment: "after landing in Leeds".
_CLAUSES = "after|ahead of|as|before|following|prior to|that|when|where|which|while|who"
_CUT = re.compile(
    rf"(?i)[,;:] |\x03+| [-–—]+ |(?<![\w-])(?:as part of|{_CLAUSES}|{'|'.join((*_PLACING, *_DURING))}"
    r"|against|and|by|for|from|into|through|to|with)(?![\w-])"
)


@dataclass(frozen=True)
class Phrase:
    """`head` is the entity that it is about. `stems` are those of its words that are no names."""

    part: Part
    sentence: Sentence
    head: str | None = None
    stems: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Split:
    """`opening` is the subject with its action. Where it opens with people, they end at `people_end`."""

    opening: Sentence
    people_end: int = 0
    phrases: tuple[Phrase, ...] = ()


class CaptionSplitter:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.split = lru_cache(20_000)(self._split)

    def _split(self, record: Record) -> Split:
        caption = marked_lead(record, self._archive.entities(sorted(record.lead_entities)))
        masked = caption.masked
        shouted = sum(map(str.isupper, masked)) > sum(map(str.islower, masked))
        english = record.source.language == "en" and not record.source.has_gaps
        is_prose = english and len(masked) <= LONGEST and not shouted and not _NOT_PROSE.search(masked)
        return split(prepared(caption).sub(r"\.$")) if is_prose else Split(Sentence())


def marked_lead(record: Record, entities: Mapping[str, Entity]) -> Sentence:
    marks = (
        Mark(mention.start, mention.end, entities[one].kind, one, entities[one].fine, mention.role)
        for one, mention in record.in_lead
        if one in entities
    )
    return Sentence(record.lead, tuple(marks))


def split(sentence: Sentence) -> Split:
    masked, groups = sentence.masked, find_groups(sentence)
    for group in groups:
        masked = masked[: group.start] + "\1" * (group.end - group.start) + masked[group.end :]
    opens = groups and not re.search(r"\b[a-z]{2,}\b", masked[: groups[0].start])
    people_end = groups[0].end + masked.startswith(",", groups[0].end) if opens else 0
    cuts = [one for one in _CUT.finditer(masked) if one.start() >= people_end]
    phrases: list[Phrase] = []
    end = len(masked)
    in_clause = follows_place = False
    for cut, following in pairwise([*cuts, None]):
        assert cut is not None
        word, stop = cut[0].lower(), following.start() if following else len(masked)
        after_comma = masked.endswith(", ", 0, cut.start())
        in_clause &= not (word[0] == "\3" or word in _DURING or (after_comma and word in _PLACING))
        piece = sentence.part(cut.start(), stop).sub(r" +$")
        if word == ", " and follows_place and re.fullmatch(r", \x02+", piece.masked):
            piece = "in " + piece.part(2, len(piece.text))  # "Boise, Idaho"
        found = [Phrase("when", piece)] if word[0] == "\3" else [] if in_clause else list(_phrases(piece))
        is_clause = bool(re.fullmatch(_CLAUSES, word))
        if found or is_clause or not word[0].isalpha() or word == "against":
            end = min(end, cut.start())
        in_clause |= is_clause or word in ("to", "from", "into")
        phrases += found
        follows_place = bool(found) and found[0].part == "where"
    opening = sentence.part(0, end).sub(r" +$")
    return Split(opening if is_sound(opening) else Sentence(), people_end, tuple(phrases))


def _phrases(piece: Sentence) -> Iterator[Phrase]:
    """The phrase, and then what follows its "of": "during the first half of a match" has two forms."""
    opener = next((one for one in (*_DURING, *_PLACING) if piece.text.lower().startswith(f"{one} ")), None)
    if not opener or "\1" in piece.masked or not is_sound(piece):
        return
    body = piece.part(len(opener) + 1, len(piece.text))
    words = re.findall(r"[^\W\d_][\w-]*|\d\w*", re.sub(r"\x02+['’]s?", "", body.masked))
    names = [one for one in body.names if not body.text.startswith(("'", "’"), one.end)]
    last = re.split(r" of ", body.masked)[0].rpartition(" ")[2]
    has_verb = any(one.islower() and lexicon.parts_of_speech(one) == {"VERB"} for one in words)
    if len(words) > _MOST_WORDS or has_verb or not (names or words):
        return
    is_event = lexicon.HEADS.get(last) == "Event" or (names and names[0].fine == "Event" and "\2" in last)
    stems = frozenset(lexicon.stems(" ".join(words)))
    if opener in _DURING or is_event:
        lead = "at " if opener == "at" else "during "
        yield Phrase("occasion", lead + body, names[-1].entity if names else None, stems)
        if of := re.search(r" of (?=an? |the )", body.masked):
            yield from _phrases("during " + body.part(of.end(), len(body.text)))
    elif names and not re.search(r"\x02 \w+(?:s|ed|ing)$", body.masked):
        yield Phrase("where", f"{opener} " + body, names[-1].entity, stems)
