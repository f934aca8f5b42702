"""Puts a name in a sentence with its usual words: "the Royal Albert Hall", "the Apollo 14 mission"."""

import re
from dataclasses import replace

from cutline.captions.text.sentence import Edit, Mark, Sentence
from cutline.core.records import Entity
from cutline.ingest.text.name_types import bare, head_word
from cutline.models.text import lexicon


def named(entity: Entity) -> Sentence:
    return Sentence.name(entity.name, entity.kind, entity.id, entity.fine)


def framed(entity: Entity) -> Sentence:
    before, _, after = (entity.frame or "{}").partition("{}")
    if entity.frame is None and head_word(entity.name.split()) in lexicon.TAKES_THE:
        before = "the "
    if bare(entity.name.split()[0]) == "the":
        before = ""
    return before + named(entity) + after


def with_preposition(entity: Entity, use: str) -> Sentence:
    """An occasion or a place with its preposition: "during the Spring Fair", "at Heron Quay"."""
    if use == "event":
        common = entity.frame is None and re.fullmatch(r"(?!The )[^'’\d]+ [^'’\d]+", entity.name)
        return "during " + ("the " + named(entity) if common else framed(entity))
    # Captions may have a place only as in "the Leeds team".
    alone = (entity.frame or "{}").endswith("{}")
    place = framed(entity if alone else replace(entity, frame=None))
    return ("at " if use == "venue" and entity.fine != "BodyOfWater" else "in ") + place


def substitution(sentence: Sentence, mark: Mark, entity: Entity, keep_article: bool) -> Edit:
    """Put another name in a slot, with its own article where the slot is a whole phrase."""
    masked = sentence.masked
    opening = re.search(
        r"(?:^|\b(?:at|in|of|for|during|from|against|to|on|near|with) )([Tt]he )?$", masked[: mark.start]
    )
    following = re.match(r" ([\w\x01\x02]+)", masked[mark.end :])
    modifies = following and following[1] not in lexicon.function_words() and following[1] != "\3"
    if not opening or modifies or (opening[1] and (keep_article or entity.frame is None)):
        return Edit(mark.start, mark.end, named(entity))
    the = "the " if framed(entity).text.startswith("the ") else ""
    return Edit(mark.start - len(opening[1] or ""), mark.end, the + named(entity))
