"""Take out of a borrowed sentence what is true only of the photo that it was written for."""

import re
from dataclasses import replace

from cutline.captions.dates import CLOCK, DATE, is_full_date, states
from cutline.captions.grammar import Parser, cut, extent, is_sound, optional_part, tidy
from cutline.captions.sentence import Edit, Sentence
from cutline.core.taken import Taken
from cutline.models import lexicon
from cutline.models.parse import Parse

_SIDE = r"(?:left|right|cent(?:er|re)|middle|front|back|rear|top|bottom|foreground|background)"
_POSITION = rf"""(?:(?:seated|standing|kneeling|pictured|shown|seen|clockwise),?\ )?
    (?:(?:second|third|fourth|fifth)\ )?(?:(?:at|on|in|to|from)\ )?(?:the\ )?(?:(?:far|upper|lower)\ )?
    {_SIDE}(?:(?:[\ -]to[\ -]|[\ -]){_SIDE})?(?:\ row)? | l\ ?(?:-|to)\ ?r"""
_SET_OFF = re.compile(rf"(?:^|,\ )(?:{_POSITION})(?:[,:]|(?=[;.]|$))", re.VERBOSE | re.IGNORECASE)
_INLINE = re.compile(
    r"(?i:,? ?\b(?:from )?left[ -]to[ -]right\b[,:]?| (?:at|on|to|from|in) (?:the )?(?:far |upper |lower )?"
    r"(?:left|right|foreground|background)\b(?! of)(?=[,;.]|$| (?:is|are|and|in|at|on)\b))"
)
_ASIDE = re.compile(r" ?\((?!\x02+(?:[/ ]\x02+)*\))[^()]*\)| ?\[[^\[\]]*\]")
_SHIRT_NUMBER = re.compile(r"(?<=\x01),? (?:#|[Nn]o\. ?)\d+")
# "In this black and white image, " describes the other picture.
_THIS_PICTURE = re.compile(
    r"^In this [^,]{0,60}(?:image|photo|photograph|view|picture|exposure|frame)\b[^,]{0,30}, "
)
_PERSONAL = {"i", "we", "me", "us", "my", "our", "you", "your"}
_ORDINAL = re.compile(
    r"\d+(?:st|nd|rd|th)|first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th|final|winning"
)
# "a 70mm camera", "the 40 x 80 foot tunnel".
_SIZE = re.compile(
    rf"(?:(?<=\b[Tt]he )|(?<=\b[Aa] )|(?<=\b[Aa]n )|(?<=\x02 )|^)\d[\d.,/]*(?:[ -]?(?:x|by)[ -]?\d+)?"
    rf"(?:[ -]?(?:mm|cm|km|ft\.?|{'|'.join(sorted(lexicon.UNITS))})|(?<=\d/\d))"
    r" (?!of\b|in\b|at\b)(?=[a-z\x02])"
)
_OF_SO_MANY = re.compile(r"\b([Oo]ne of )(?:the )?(?:two|three|four|five|six|seven|eight|nine|ten|\d+) ")
_SERIAL = re.compile(r"(?<=[a-z]) (?:number|[Nn]o\.) ?\d[\d,]*\b")
_NAMED_PLACE = re.compile(r"\b(?:above|over|near|off|at|in|on) (?:the )?\x02")
_MOST_CUTS = 12


def scrub(sentence: Sentence, taken: Taken | None, parser: Parser) -> Sentence | None:
    """The sentence without position words, times, other dates, counts, scores, harm and blame.

    Where it states `taken`, the day of its own photo, a mark stays. None where too little would be left.
    """
    if re.search(r"[?!]|\.\.\.|…|_|[^\w\s\x01-\x03,;:.'’\"“”()\[\]&/#%–—-]", sentence.masked):
        return None
    sentence = sentence.sub(_THIS_PICTURE).sub(_SHIRT_NUMBER).sub(_ASIDE).sub(CLOCK).sub(_ASIDE)
    masked = sentence.masked
    sentence = sentence.edit(
        Edit(
            *found.span(),
            "," if re.match(r" (?:and )?[\x01\x02A-Z]", masked[found.end() :]) and found.start() else "",
        )
        for found in _SET_OFF.finditer(masked)
    ).sub(_INLINE)
    sentence = tidy(_without_dates(sentence, taken).sub(_SIZE).sub(_SERIAL).sub(_OF_SO_MANY, r"\1the "))
    for _ in range(_MOST_CUTS):
        if not sentence:
            break
        parse = parser(sentence.text)
        index = _first_fact(sentence, parse)
        if index is None:
            return sentence if is_sound(sentence) and not _is_command(parse) else None
        edit = _removal(sentence, parse, index)
        if edit is None:
            break
        sentence = tidy(sentence.edit([edit]))
    return None


def _is_command(parse: Parse) -> bool:
    """Such as "See the whole album"."""
    first = parse.tokens[:2]
    return (
        first[0].tag == "VB" and first[0].head < 0 and first[-1].pos in ("DET", "PRON", "ADV", "ADP", "PART")
    )


def _without_dates(sentence: Sentence, taken: Taken | None) -> Sentence:
    edits: list[Edit] = []
    masked = sentence.masked
    placed = any(mark.kind is None for mark in sentence.marks)
    for found in DATE.finditer(masked):
        start, end = found.span()
        lead = (found["lead"] or "").strip().lower()
        after = masked[end:]
        modifies = re.search(r"(?:\b(?:[Tt]he|[Aa]n?|[Tt]his|its)|['’]s) $", masked[:start]) or (
            not is_full_date(found[0]) and re.match(r" (?:\x02|[A-Z])", after)
        )
        if modifies and (start or not lead):  # An opening "In 1970" is a phrase of its own.
            edits.append(Edit(found.start("date"), end + after.startswith(",")))
        elif lead in ("", "on", "in") and not placed and start and states(found[0], taken):
            edits.append(Edit(start, end, Sentence.name(sentence.text[start:end], None, None)))
            placed = True
        else:
            edit = cut(sentence, start, end)
            edits.append(replace(edit, end=end + 1) if "," in found[0] and after[:1] == "," else edit)
    return sentence.edit(edits)


def _first_fact(sentence: Sentence, parse: Parse) -> int | None:
    masked = sentence.masked
    for index, token in enumerate(parse.tokens):
        if masked[token.start] < " ":
            continue
        lower, lemma = token.text.lower(), token.lemma.lower()
        passive = token.tag == "VBN" and lemma in lexicon.SENSITIVE_PASSIVES
        harm = lemma in lexicon.SENSITIVE or lower in lexicon.SENSITIVE
        harm &= not (lemma in ("fine", "foul", "sentence") and token.pos == "ADJ")
        number = token.tag == "CD" or any(map(str.isdigit, lower)) or _ORDINAL.fullmatch(lower)
        if re.match(r"one of |zero[ -][a-z]", masked[token.start : token.start + 7].lower()):
            continue
        if passive or harm or number or lower in _PERSONAL or lower in ("left", "right"):
            return index
    return None


def _removal(sentence: Sentence, parse: Parse, index: int) -> Edit | None:
    token = parse.tokens[index]
    text = sentence.text
    start = text.rfind(" ", 0, token.start) + 1
    end = token.start + len(re.split(r"[,;:.]?(?:\s|$)", text[token.start :])[0])
    hyphenated = "-" in text[start:end] and not text[start:end].replace("-", "").isdigit()
    head = parse.tokens[parse.head_of(start, end)]
    noun = parse.tokens[head.head] if head.head >= 0 else None
    if noun and noun.pos in ("NOUN", "PROPN") and noun.start >= end and token.lemma.lower() not in _PERSONAL:
        if head.dep in ("amod", "compound", "nmod", "nummod") and hyphenated:
            return Edit(start, end + 1)
        if head.dep == "nummod" and noun.lemma.lower() not in lexicon.UNITS:
            first, last = extent(parse, parse.head_of(start, end))
            single = token.text.lower() == "one" and not any(
                parse.tokens[child].dep == "det" for child in parse.children(head.head)
            )
            things = noun.tag in ("NNS", "NNPS") and lexicon.parts_of_speech(noun.text.lower())
            whole = re.fullmatch(r"[A-Za-z]+|\d[\d,]*", token.text)
            if first < last <= noun.start and ((things and whole) or single):
                return Edit(first, last + 1, "a " if single else "")
        if head.dep == "amod" and token.text.lower() in ("left", "right"):
            return Edit(start, end + 1)
        if head.dep == "amod" and _ORDINAL.fullmatch(token.text.lower()) and noun.lemma not in lexicon.UNITS:
            determiner = re.search(r"\b(?:[Tt]he|his|her|its|their) $", text[:start])
            if not start:
                return Edit(0, end + 1, "a " * (noun.tag == "NN"))
            if determiner and noun.tag == "NN" and text[noun.end : noun.end + 4] != " of ":
                return Edit(determiner.start(), end + 1, "a ")
    return _cut_measure(sentence, parse, index)


def _cut_measure(sentence: Sentence, parse: Parse, index: int) -> Edit | None:
    """A number takes along what it measures: "at a height of 30 m", "was 2 miles from the shore"."""
    counted = parse.tokens[index]
    while (part := optional_part(parse, index)) is not None:
        token = parse.tokens[part]
        measures = token.dep == "npadvmod" and parse.tokens[token.head].pos in ("ADP", "ADV", "ADJ", "AUX")
        if not (measures or token.text == "of"):
            first, last = extent(parse, part)
            # The place stays: "at a height of 30 m above the Thames" becomes "above the Thames".
            place = _NAMED_PLACE.search(sentence.masked, counted.end, last)
            if place and token.dep == "prep" and counted.tag == "CD":
                return Edit(first, place.start())
            return cut(sentence, first, last)
        index = token.head
    return None
