"""Step 4, second half: put places and things in their slots, and close the gaps of those left empty."""

import re
from collections.abc import Iterator

from cutline.captions.grammar import Parser, article, cut, cut_phrase, extent, optional_part, tidy
from cutline.captions.sentence import Edit, Mark, Sentence
from cutline.core.records import Entity
from cutline.ingest.shapes import bare, head_word
from cutline.models import lexicon
from cutline.models.parse import Parse

_GENERAL = {
    "BodyOfWater": "the water",
    "Event": "an event",
    "Ship": "a ship",
    "SportsTeam": "a team",
}
# These say nothing without their "of".
_PARTS = {
    "view",
    "image",
    "photo",
    "photograph",
    "picture",
    "part",
    "portion",
    "region",
    "area",
    "side",
    "end",
}
_PARTS |= {"coast", "city", "state", "north", "south", "east", "west", "member", "one", "front", "top"}
_MODIFIERS = ("compound", "nmod", "amod", "npadvmod", "nummod")
_THE = re.compile(r"(?:\b[Tt]he )?$")


def framed(entity: Entity) -> Sentence:
    """A name as a sentence holds it: "the Royal Albert Hall", "the Apollo 14 mission"."""
    before, _, after = (entity.frame or "{}").partition("{}")
    if entity.frame is None and head_word(entity.name.split()) in lexicon.TAKES_THE:
        before = "the "
    if bare(entity.name.split()[0]) == "the":
        before = ""
    return before + Sentence.name(entity.name, entity.kind, entity.id, entity.fine) + after


def substitution(sentence: Sentence, mark: Mark, entity: Entity, keep_article: bool) -> Edit:
    """Put another name in a slot, with its own article where the slot is a whole phrase."""
    name = Sentence.name(entity.name, entity.kind, entity.id, entity.fine)
    masked = sentence.masked
    opening = re.search(
        r"(?:^|\b(?:at|in|of|for|during|from|against|to|on|near|with) )([Tt]he )?$", masked[: mark.start]
    )
    following = re.match(r" ([\w\x01\x02]+)", masked[mark.end :])
    modifies = following and following[1] not in lexicon.function_words() and following[1] != "\3"
    if not opening or modifies or (opening[1] and (keep_article or entity.frame is None)):
        return Edit(mark.start, mark.end, name)
    the = "the " if framed(entity).text.startswith("the ") else ""
    return Edit(mark.start - len(opening[1] or ""), mark.end, the + name)


def close_gaps(sentence: Sentence, keep: set[str], parser: Parser) -> Sentence | None:
    """Remove every name but those to keep. None where the sentence cannot stand without one."""
    while empty := [mark for mark in sentence.names if mark.entity not in keep]:
        edit = _removal(sentence, empty[-1], keep, parser(sentence.text))
        if edit is None:
            return None
        sentence = tidy(sentence.edit([edit]))
    return sentence


def _removal(sentence: Sentence, mark: Mark, keep: set[str], parse: Parse) -> Edit | None:
    masked = sentence.masked
    before, after = masked[: mark.start], masked[mark.end :]
    index = parse.head_of(mark.start, mark.end)
    token = parse.tokens[index]
    the = _THE.search(before)
    start = the.start() if the else mark.start
    if before.endswith("(") and after.startswith(")"):
        return Edit(mark.start - 1, mark.end + 1)
    if inner := re.match(r" \((\x02+)\)", after):
        return Edit(
            mark.start, mark.end + inner.end(), sentence.part(mark.end + 2, mark.end + inner.end() - 1)
        )
    if before[-1:] in ("-", "/") or after[:1] in ("-", "/") or (mark.fine == "Unread" and before[-1:] != " "):
        return cut_phrase(sentence, parse, index)
    if re.match(r"['’]s?[,;]", after):
        return cut_phrase(sentence, parse, index)
    if possessive := re.match(r"['’]s? ", after):
        bare_name = after[possessive.end() :][:1] == "\2" and not re.match(
            r"\x02+(?: \(\x02+\))? [a-z]+", after[possessive.end() :]
        )
        return Edit(start, mark.end + possessive.end(), "" if bare_name else "the ")
    if token.dep in _MODIFIERS and token.head > index and after[:1] == " " and after[1:5] != "and ":
        noun = parse.tokens[token.head]
        opens_phrase = re.search(r"(?:^|\b(?:at|in|of|for|during|from|to|on|with|by|aboard) )$", before)
        lone = opens_phrase and noun.tag == "NN" and masked[noun.start] >= " "
        if noun.pos not in ("NOUN", "PROPN") or (
            noun.tag == "NN" and not (lone or _is_determined(parse, token.head))
        ):
            return cut_phrase(sentence, parse, index)
        return Edit(mark.start, mark.end + 1, "a " if lone else "")
    if not before or any(parse.tokens[one].dep.startswith("nsubj") for one in _phrase_heads(parse, index)):
        return None  # The sentence is about this name.
    if re.search(r"\x02\)?, $", before) and re.match(r"[,;.]|$| (?:in|on|at|during|as|and|\x03)", after):
        return cut(sentence, mark.start, mark.end)  # The last of "Hall, Town, County".
    if re.match(r"(?:,| and| &) (?:the )?\x02", after) and (token.dep != "appos" or before.endswith(", ")):
        joint = re.match(r"(?:,| and| &) ", after)
        assert joint is not None
        return Edit(start, mark.end + joint.end())
    if token.dep == "appos" or (index and re.search(r"[a-z] $", before) and _follows_noun(parse, mark)):
        if before.endswith(", "):
            return cut(sentence, mark.start, mark.end)
        return Edit(mark.start - 1, mark.end) if before.endswith(" ") else None
    part = optional_part(parse, index)
    general = _general(sentence, mark, parse, index)
    if part is not None:
        first, last = extent(parse, part)
        needed = (
            parse.tokens[part].lemma in ("of", "to", "with", "into")
            and parse.tokens[part].head == token.head - 1
        )
        loses = any(other.entity in keep and first <= other.start < last for other in sentence.marks)
        nearest = part in (index, token.head)
        if nearest and loses and re.match(r" (?:at|in|on|during|near|for|off) ", after) and not needed:
            return Edit(first, mark.end + 1)  # What depended on the name moves up.
        if not (general and (loses or needed or not nearest)):
            governor = parse.tokens[parse.tokens[part].head]
            emptied = parse.tokens[part].lemma == "of" and (governor.head < 0 or governor.lemma in _PARTS)
            if emptied and governor.head >= 0:
                return cut_phrase(sentence, parse, parse.tokens[part].head)
            return None if emptied else cut(sentence, first, last)
    return general


def _is_determined(parse: Parse, noun: int) -> bool:
    return any(parse.tokens[child].dep in ("det", "poss") for child in parse.children(noun))


def _phrase_heads(parse: Parse, index: int) -> Iterator[int]:
    """A word, and the words above it that it is tied to by "of" alone: "a view of the bay of Naples"."""
    yield index
    while (above := parse.tokens[index].head) >= 0 and parse.tokens[above].text == "of":
        if (index := parse.tokens[above].head) < 0:
            return
        yield index


def _follows_noun(parse: Parse, mark: Mark) -> bool:
    """As in "the orbiter Atlantis"."""
    previous = parse.tokens[parse.covering(mark.start, mark.end)[0] - 1]
    return previous.tag == "NN" and previous.dep in ("compound", "nmod")


def _general(sentence: Sentence, mark: Mark, parse: Parse, index: int) -> Edit | None:
    head = head_word(sentence.spelling(mark).split()) if mark.entity else None
    words = _GENERAL.get(mark.fine or "")
    if head and mark.fine in ("Facility", "Event", "NaturalPlace") and not head.endswith("s"):
        words = f"{article(head)} {head}"
    if words is None or parse.tokens[index].head < 0:
        return None
    modifiers = [
        one
        for one in parse.children(index)
        if one < index and parse.tokens[one].dep in ("det", "poss", "amod", "compound", "nmod")
    ]
    return Edit(min([mark.start, *(extent(parse, one)[0] for one in modifiers)]), mark.end, words)
