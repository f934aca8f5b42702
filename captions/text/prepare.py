"""Removes from a caption what holds only for its own photo: left and right, asides and clock times."""

import re

from cutline.captions.text.date_wording import CLOCK, DATE, is_full_date
from cutline.captions.text.finishing import alt_text, shortened
from cutline.captions.text.grammar import tidy
from cutline.captions.text.sentence import Edit, Sentence
from cutline.core.spelling import squash
from cutline.ingest.text.clean import clean
from cutline.ingest.text.name_types import abbreviates

_SIDE = r"(?:left|right|cent(?:er|re)|middle|front|back|rear|top|bottom|foreground|background)"
_POSITION = rf"""(?:(?:seated|standing|kneeling|pictured|shown|seen|clockwise),?\ )?
    (?:(?:second|third|fourth|fifth)\ )?(?:(?:at|on|in|to|from)\ )?(?:the\ )?(?:(?:far|upper|lower)\ )?
    {_SIDE}(?:(?:[\ -]to[\ -]|[\ -]){_SIDE})?(?:\ row)? | l\ ?(?:-|to)\ ?r"""
_SET_OFF = re.compile(rf"(?:^|,\ )(?:{_POSITION})(?:[,:]|(?=[;.]|$))", re.VERBOSE | re.IGNORECASE)
_INLINE = re.compile(
    r"(?i:,? ?\b(?:from )?left[ -]to[ -]right\b[,:]?| (?:at|on|to|from|in) (?:the )?(?:far |upper |lower )?"
    r"(?:left|right|foreground|background)\b(?! of)(?=[,;.]|$| (?:is|are|and|in|at|on)\b))"
)
_ASIDE = re.compile(r" ?\([^()]*\)| ?\[[^\[\]]*\]")
_BRACKETED_END = re.compile(r"(?<=[.!?]) \([^()]*\)$")  # A credit in AP style.
_SHIRT_NUMBER = re.compile(r"(?<=\x01),? (?:#|[Nn]o\. ?)\d+|(?:#|\b[Nn]o\. ?)\d+ (?=\x01)")
# "In this black and white image, " describes the other picture.
_THIS_PICTURE = re.compile(
    r"^In this [^,]{0,60}(?:image|photo|photograph|view|picture|exposure|frame)\b[^,]{0,30}, "
)


def prepared(caption: Sentence) -> Sentence:
    """The caption without positions, asides, shirt numbers and clock times, and with its dates marked."""
    sentence = _without_asides(caption.sub(_THIS_PICTURE).sub(_SHIRT_NUMBER)).sub(CLOCK)
    masked = sentence.masked
    sentence = sentence.edit(
        Edit(
            *found.span(),
            "," if re.match(r" (?:and )?[\x01\x02A-Z]", masked[found.end() :]) and found.start() else "",
        )
        for found in _SET_OFF.finditer(masked)
    )
    return tidy(_with_date_marks(sentence.sub(_INLINE)))


def _without_asides(sentence: Sentence) -> Sentence:
    """Remove bracketed asides. A name's acronym or long form stays, as a part of the name."""
    ending = {mark.end: mark for mark in sentence.names if mark.kind != "Person"}
    starting = {mark.start: mark for mark in sentence.names}
    edits = []
    for aside in _ASIDE.finditer(sentence.masked):
        name, inner = ending.get(aside.start()), starting.get(aside.start() + 2)
        if name and inner and inner.end == aside.end() - 1:
            spellings = sorted((sentence.spelling(name), sentence.spelling(inner)), key=len)
            if name.entity == inner.entity or abbreviates(spellings[0], spellings[1].split()):
                whole = sentence.text[name.start : aside.end()]
                edits.append(
                    Edit(name.start, aside.end(), Sentence.name(whole, name.kind, name.entity, name.fine))
                )
                continue
        edits.append(Edit(*aside.span()))
    return sentence.edit(edits)


def _with_date_marks(sentence: Sentence) -> Sentence:
    edits = []
    masked = sentence.masked
    for found in DATE.finditer(masked):
        start, end = found.span()
        after = masked[end:]
        modifies = re.search(r"(?:\b(?:[Tt]he|[Aa]n?|[Tt]his|its)|['’]s) $", masked[:start]) or (
            not is_full_date(found[0]) and re.match(r" (?:\x02|[A-Z])", after)
        )
        if modifies and (start or not found["lead"]):  # An opening "In 1970" is a phrase of its own.
            edits.append(Edit(found.start("date"), end + after.startswith(",")))
        else:
            edits.append(Edit(start, end, Sentence.name(sentence.text[start:end], None, None)))
    return sentence.edit(edits)


def alt_text_of(caption: str) -> str:
    """An alt text for a caption that a person has typed: the same words, without the date and the credit."""
    text = _BRACKETED_END.sub("", clean(caption).replace("\n", " ") or caption)
    text = alt_text(_with_date_marks(Sentence(text).sub(CLOCK)))
    return shortened(caption) if squash(text) in ("", squash(caption)) else text
