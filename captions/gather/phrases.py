"""Splits a caption's first sentence into its opening clause and the phrases that say where and when.

A parser is unsure where a long sentence's phrases attach, so the sentence is cut at prepositions and commas.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.text.grammar import is_well_formed
from cutline.captions.text.people_lists import find_groups
from cutline.captions.text.prepare import prepared
from cutline.captions.text.sentence import Edit, Mark, Sentence
from cutline.captions.text.us_states import is_state, spelled
from cutline.core.records import Entity
from cutline.models.text import lexicon

# A "circumstance" is a whole clause: "after the launch of the Wren", "as the crews prepare to race".
# A "viewpoint" is what the picture was taken from.
Part = Literal["where", "viewpoint", "occasion", "circumstance", "when"]

LONGEST = 600  # Characters. A longer first sentence is an essay.
_MOST_WORDS = 5  # In a phrase, besides its names.
_NOT_PROSE = re.compile(r"[?!]|\.\.\.|…|_|[^\w\s\x01-\x03,;:.'’\"“”()\[\]&/#%|–—-]")
_PLACING = ("at", "in", "inside", "aboard", "onboard", "on", "near", "outside", "off", "within")
_LINKING_WORDS = {"a", "an", "the", "of"}
_DURING = ("during", "as part of")
# A place after one of these is that of another moment: "after landing in Leeds".
_OTHER_TIME = "after|ahead of|before|following|prior to"
_CLAUSES = f"{_OTHER_TIME}|as|that|when|where|which|while|who"
_CUT = re.compile(
    rf"(?i)[,;:] |\x03+| [-–—]+ |(?<![\w-])(?:as part of|{_CLAUSES}|{'|'.join((*_PLACING, *_DURING))}"
    r"|against|and|by|for|from|into|through|to|with)(?![\w-])"
)
_CIRCUMSTANCE = re.compile(
    rf"\b({_OTHER_TIME}|as|while) (?:an? |the |(?=\x02)).*?(?=\x03|\b(?:{_CLAUSES}|during)\b|$)"
)
_VIEWING = re.compile(r"\b(?:seen|taken|captured|photographed|views?)\b")
_PRONOUN = re.compile(r"\b(?:he|her|his|its?|she|their|them|they|this)\b")


@dataclass(frozen=True)
class Phrase:
    """A phrase of a caption. `head` is the entity that it is about, and `stems` are of its other words."""

    part: Part
    sentence: Sentence
    head: str | None = None
    stems: frozenset[str] = frozenset()


@dataclass(frozen=True)
class SplitCaption:
    """A first sentence, split into its `opening` (the subject with its action) and its phrases.

    People who open it end at `people_end`. `present` has the entities outside clauses about another time.
    """

    opening: Sentence
    people_end: int = 0
    phrases: tuple[Phrase, ...] = ()
    present: frozenset[str] = frozenset()


class CaptionSplitter:
    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self.split = lru_cache(20_000)(self._split)

    def _split(self, photo: LinkedPost) -> SplitCaption:
        caption = marked_lead(photo, self._graph.entities(sorted(photo.lead_entities)))
        masked = caption.masked
        shouted = sum(map(str.isupper, masked)) > sum(map(str.islower, masked))
        english = photo.source.language == "en" and not photo.source.has_gaps
        is_prose = english and len(masked) <= LONGEST and not shouted and not _NOT_PROSE.search(masked)
        return split(prepared(caption).sub(r"\.$")) if is_prose else SplitCaption(Sentence())


def marked_lead(photo: LinkedPost, entities: Mapping[str, Entity]) -> Sentence:
    marks = (
        Mark(mention.start, mention.end, entities[one].kind, one, entities[one].fine, mention.role)
        for one, mention in photo.in_lead
        if one in entities
    )
    lead = Sentence(photo.lead, tuple(marks))
    # A short form's full stop is easily lost. Each run has its own spelling of the states.
    short = (one for one in lead.marks if one.fine == "Region" and is_state(lead.spelling(one)))
    return lead.edit(
        Edit(
            one.start,
            one.end + (lead.text.startswith(".", one.end) and one.end + 1 < len(lead.text)),
            Sentence.name(spelled(lead.spelling(one), "full"), one.kind, one.entity, one.fine),
        )
        for one in short
    )


def split(sentence: Sentence) -> SplitCaption:
    masked, groups = sentence.masked, find_groups(sentence)
    for group in groups:
        masked = masked[: group.start] + "\1" * (group.end - group.start) + masked[group.end :]
    opens = groups and not re.search(r"\b[a-z]{2,}\b", masked[: groups[0].start])
    people_end = groups[0].end + masked.startswith(",", groups[0].end) if opens else 0
    cuts = [one for one in _CUT.finditer(masked) if one.start() >= people_end]
    phrases: list[Phrase] = []
    end = len(masked)
    present = set(sentence.part(0, cuts[0].start() if cuts else end).entities)
    other_time = aside = follows_place = False
    for cut, stop in zip(cuts, [*(one.start() for one in cuts[1:]), len(masked)], strict=False):
        word, piece = cut[0].lower(), sentence.part(cut.start(), stop).sub(r" +$")
        if word[0] == "\3" or word in _DURING or (masked.endswith(", ", 0, cut.start()) and word in _PLACING):
            other_time = aside = False
        other_time |= bool(re.fullmatch(_OTHER_TIME, word))
        aside |= word == "to" and lexicon.is_base_verb([*piece.text.split(), ""][1])  # "To board at Pier 4"
        aside |= word in ("that", "which", "who")
        if word == ", " and follows_place and re.fullmatch(r", \x02+", piece.masked):
            piece = "in " + piece.part(2, len(piece.text))  # "Boise, Idaho"
        found = (
            [Phrase("when", piece)] if word[0] == "\3" else [*_phrases(piece)] * (not (other_time or aside))
        )
        if found or re.fullmatch(rf"{_CLAUSES}|against|\W+", word):
            end = min(end, cut.start())
        if (
            word in ("from", "through")
            and _VIEWING.search(masked, 0, cut.start())
            and not (other_time or aside)
        ):
            phrases += [Phrase("viewpoint", piece, one) for one in piece.entities[:1]]
        phrases += found
        present.update(() if other_time else piece.entities)
        follows_place = bool(found) and found[0].part == "where"
    phrases += _circumstances(sentence, masked, people_end)
    opening = sentence.part(0, end).sub(r" +$")
    return SplitCaption(
        opening if is_well_formed(opening) else Sentence(), people_end, tuple(phrases), frozenset(present)
    )


def _circumstances(sentence: Sentence, masked: str, start: int) -> Iterator[Phrase]:
    """Clauses such as "after the launch", except those with a pronoun, which fit only their own photo."""
    for found in _CIRCUMSTANCE.finditer(masked, start):
        clause = sentence.part(*found.span()).sub(r"[, ]+$")
        long_enough = found[1] not in ("as", "while") or found[0].count(" ") > _MOST_WORDS
        if long_enough and is_well_formed(clause) and not _PRONOUN.search(found[0]):
            yield Phrase(
                "circumstance", clause, None, frozenset(lexicon.stems(clause.masked.removeprefix(found[1])))
            )


def _phrases(piece: Sentence) -> Iterator[Phrase]:
    """A piece as a place or an occasion, if it is one. "During the half of a match" also gives the match."""
    opener = next((one for one in (*_DURING, *_PLACING) if piece.text.lower().startswith(f"{one} ")), None)
    if (
        not opener
        or re.search(r"\x01", piece.masked)
        or _PRONOUN.search(piece.masked)
        or not is_well_formed(piece)
    ):
        return
    body = piece.part(len(opener) + 1, len(piece.text))
    words = re.findall(r"[^\W\d_][\w-]*|\d\w*", re.sub(r"\x02+['’]s?", "", body.masked))
    names = [one for one in body.names if not body.text.startswith(("'", "’"), one.end)]
    last = re.split(r" of ", body.masked)[0].rpartition(" ")[2]
    has_verb = any(one.islower() and lexicon.parts_of_speech(one) == {"VERB"} for one in words)
    runs_on = any(
        one in lexicon.function_words() and not lexicon.parts_of_speech(one) & {"NOUN", "ADJ"}
        for one in set(words) - _LINKING_WORDS
    )
    if len(set(words) - _LINKING_WORDS) > _MOST_WORDS or has_verb or runs_on or not (names or words):
        return
    is_event = (
        lexicon.HEADS.get(last) == "Event"
        or any(one.fine == "Mission" for one in names)
        or (names and names[0].fine == "Event" and "\2" in last)
    )
    stems = frozenset(lexicon.stems(" ".join(words)))
    if opener in _DURING or (is_event and opener == "at"):
        yield Phrase("occasion", f"{opener} " + body, names[-1].entity if names else None, stems)
        if of := re.search(r" of (?=an? |the )", body.masked):
            yield from _phrases("during " + body.part(of.end(), len(body.text)))
    elif names and not is_event and not re.search(r"\x02 \w+(?:s|ed|ing)$", body.masked):
        yield Phrase("where", f"{opener} " + body, names[-1].entity, stems)
