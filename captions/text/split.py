"""Split a caption into phrases: its subject, its action, the occasion, the places and the date.

A parser is sure of words and unsure of where a long sentence's phrases attach. So the sentence is cut
before each preposition, clause and comma, and each stretch either begins a phrase or lengthens the last.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from cutline.captions.text.phrase import DATE, NAME, PEOPLE, Part, Phrase, Word
from cutline.captions.text.tagging import Tagged, in_noun_phrase
from cutline.models.text import lexicon

_BREAKS = {",", ";", ":", ".", "-", "–", "—", "|"}
_LONG_OPENERS = (
    "as part of",
    "ahead of",
    "prior to",
    "next to",
    "in front of",
    "out of",
    "along with",
    "such as",
)
_AT_THE_TIME = {"during", "as part of"}
_AT_ANOTHER_TIME = {"ahead of", "prior to", "before", "after", "following"}
_PLACING = {
    "at",
    "in",
    "inside",
    "aboard",
    "onboard",
    "on",
    "near",
    "outside",
    "off",
    "above",
    "over",
    "atop",
}
_MEANS = ("by", "from", "with")
_CLAUSES = {"as", "while", "when", "which", "who", "that", "where", "because"}
_PRESENT = ("VBZ", "VBP")
_STAGES = lexicon.UNITS | {
    "start",
    "end",
    "beginning",
    "stage",
    "leg",
    "phase",
    "session",
    "morning",
    "night",
}


@dataclass(frozen=True)
class PhraseSpan:
    part: Part
    start: int
    end: int
    head: int


@dataclass(frozen=True)
class Split:
    words: tuple[Word, ...] = ()
    spans: tuple[PhraseSpan, ...] = ()

    def phrases(self) -> tuple[Phrase, ...]:
        return tuple(
            Phrase(one.part, self.words[one.start : one.end], one.head - one.start, one.start)
            for one in self.spans
        )


@dataclass(frozen=True)
class _Stretch:
    """From one cut to the next. `start` lies after its comma, and `body` after its opening words."""

    start: int
    body: int
    end: int
    opener: str
    after_break: bool


def is_of_another_time(occasion: Phrase) -> bool:
    """As "ahead of the final" is, which does not say that the final is shown."""
    return _opener(occasion.words, 0)[1] in _AT_ANOTHER_TIME


def split(tagged: Tagged) -> Split:
    words = list(tagged.words)
    stretches = list(_stretches(words, tagged.verb))
    for stretch, following in pairwise(stretches):
        last = words[stretch.end - 1]
        # "The port side | to the pier" is whole before its cut, and "from Leeds | to York" is not.
        paired = stretch.opener in ("from", "between") and following.opener in ("to", "and")
        # "Celebrates | after a goal" is whole too.
        alone = stretch.end - 1 == tagged.verb and following.opener in ("after", "before", "as", "while")
        if (last.is_noun or alone) and not paired and following.start != tagged.verb:
            words[stretch.end - 1] = replace(last, stop=True)
    spans = [*_spans(words, stretches, tagged.verb), *_things(words)]
    spans += [*_took_it(words, spans), *_spots(words, stretches)]
    return Split(tuple(words), tuple(part for span in spans for part in _with_stage(words, span)))


def _stretches(words: Sequence[Word], verb: int | None) -> Iterator[_Stretch]:
    start, body, opener = 0, *_opener(words, 0)
    for at in range(1, len(words) + 1):
        if at < body and at < len(words):
            continue
        if at == len(words) or words[start].text in _BREAKS or _begins(words, at, verb):
            if words[start].text not in _BREAKS:
                yield _Stretch(
                    start, min(body, at), at, opener, start > 0 and words[start - 1].text in _BREAKS
                )
            start, (body, opener) = at, _opener(words, at)


def _opener(words: Sequence[Word], at: int) -> tuple[int, str]:
    texts = " ".join(word.text.lower() for word in words[at : at + 3])
    if long := next((one for one in _LONG_OPENERS if f"{texts} ".startswith(f"{one} ")), None):
        return at + len(long.split()), long
    first = texts.partition(" ")[0]
    opens = at < len(words) and (words[at].tag in ("IN", "TO", "CC") or first in _CLAUSES | _PLACING)
    return (at + 1, first) if opens or first in ("following", "vs", "versus") else (at, "")


def _begins(words: Sequence[Word], at: int, verb: int | None) -> bool:
    word, before = words[at], words[at - 1]
    if at == verb or word.text in _BREAKS or DATE in (word.tag, before.tag):
        return True
    if word.tag == "CC":
        return at + 1 < len(words) and words[at + 1].tag.startswith("VB")
    if word.tag in ("VBG", "VBN") and word.lemma != "follow":
        return before.is_noun
    opener = _opener(words, at)[1]
    has_object = at + 1 < len(words) and words[at + 1].tag != "IN" and words[at + 1].text not in _BREAKS
    return opener not in ("", "of") and word.tag != "RP" and (has_object or " " in opener)


def _spans(words: Sequence[Word], stretches: Sequence[_Stretch], verb: int | None) -> list[PhraseSpan]:
    spans: list[PhraseSpan] = []
    growing = False  # Whether the last phrase can take another stretch.
    bound = False  # Inside a clause, a place is that of what the clause tells.
    for stretch in stretches:
        first, last = words[stretch.start], spans[-1] if spans and growing else None
        parts = {span.part for span in spans}
        freed = stretch.opener == "during" or (stretch.after_break and stretch.opener in _PLACING)
        bound = bound and first.tag != DATE and not freed
        head = _head(words, stretch.body, stretch.end)
        acts = stretch.start == verb or (
            verb is None
            and first.tag in ("VBG", "VBN")
            and last is not None
            and _is_bare_subject(words, last)
        )
        new: PhraseSpan | None = None
        if first.tag == DATE:
            new = PhraseSpan("when", stretch.start, stretch.end, stretch.start)
        elif first.tag.startswith(("VB", "MD")) and (acts or _only_shows(words, stretch)):
            new, bound = _action(words, stretch), False
            if new is None:
                growing = False
                continue
        elif "subject" not in parts and not stretch.opener and head is not None and "action" not in parts:
            if verb is None or stretch.start < verb:
                new = PhraseSpan("subject", stretch.start, stretch.end, head)
        elif "action" not in parts and verb is not None and stretch.start > verb and _seen_as(words, stretch):
            new = PhraseSpan("action", stretch.body + 1, stretch.end, stretch.body + 1)
        elif not bound and (part := _setting(words, stretch, head, last)) and head is not None:
            new = PhraseSpan(part, stretch.start, stretch.end, head)
        if new:
            spans.append(new)
            growing, bound = new.part != "when", stretch.opener in _AT_ANOTHER_TIME
            continue
        bound |= first.tag == "TO" or stretch.opener in _CLAUSES | _AT_ANOTHER_TIME
        growing = last is not None and _lengthens(words, stretch, last)
        if last and growing:
            seen_from = last.part == "viewpoint" and not words[last.head].is_noun and head is not None
            spans[-1] = replace(last, end=stretch.end, head=head or 0 if seen_from else last.head)
    return [one for one in spans if one.part != "viewpoint" or words[one.head].is_noun]


def _is_bare_subject(words: Sequence[Word], span: PhraseSpan) -> bool:
    """In "a town with smoke rising", it is not the town that rises."""
    return span.part == "subject" and not any(word.text == "with" for word in words[span.start : span.end])


def _head(words: Sequence[Word], start: int, end: int) -> int | None:
    """The last noun of the noun phrase that begins here."""
    head = None
    for at in range(start, end):
        word = words[at]
        quoted = word.text in '"“”'
        if not (in_noun_phrase(word) or quoted or (head is None and word.tag.startswith(("RB", "CC")))):
            break
        if head is not None and word.tag in ("DT", "PRP$"):
            break
        head = at if word.is_noun else head
    return head


def _only_shows(words: Sequence[Word], stretch: _Stretch) -> bool:
    """As in "is seen" and "photographed"."""
    found = [word for word in words[stretch.start : stretch.end] if word.lemma not in ("be", "here")]
    return len(found) == 1 and found[0].lemma in lexicon.IMAGING and found[0].tag in ("VBN", "VBD")


def _action(words: Sequence[Word], stretch: _Stretch) -> PhraseSpan | None:
    at = stretch.start
    while at + 1 < stretch.end and words[at].lemma == "be" and words[at + 1].tag.startswith("VB"):
        at += 1
    if _only_shows(words, stretch):
        return PhraseSpan("viewpoint", at, at + 1, at) if at + 1 == stretch.end else None
    if words[at].tag == "VBN" and words[at].lemma in lexicon.IMAGING:  # "is seen sitting"
        at = next((one for one in range(at, stretch.end) if words[one].tag == "VBG"), None) or 0
        return PhraseSpan("action", at, stretch.end, at) if at else None
    return PhraseSpan("action", stretch.start, stretch.end, at)


def _seen_as(words: Sequence[Word], stretch: _Stretch) -> bool:
    """The action of "are seen as they leave" is "leave"."""
    found = words[stretch.body : stretch.end]
    return stretch.opener == "as" and len(found) > 1 and found[0].tag == "PRP" and found[1].tag in _PRESENT


def _setting(
    words: Sequence[Word], stretch: _Stretch, head: int | None, last: PhraseSpan | None
) -> Part | None:
    if head is None:
        return None
    opener, main, body = stretch.opener, words[head], words[stretch.body : stretch.end]
    names = [mark for word in body for mark in word.marks]
    if any(word.tag == PEOPLE for word in body):
        return None
    after_verb = last is not None and last.part == "action" and not words[last.end - 1].is_noun
    if last and last.part == "viewpoint" and not words[last.head].is_noun and opener in _MEANS:
        return None
    if opener in ("by", "from") and last and words[last.head].lemma in lexicon.PICTURES and names:
        return "viewpoint"
    if opener in ("against", "versus", "vs") and main.tag == NAME:
        return "opponent"
    if opener in _AT_THE_TIME | _AT_ANOTHER_TIME:
        return None if any(word.tag.startswith("VB") for word in body) else "occasion"
    if opener in ("as", "while"):
        return "occasion" if any(word.tag in (*_PRESENT, "VBD") for word in body) else None
    event = any(mark.fine == "Event" for mark in main.marks) or lexicon.HEADS.get(main.lemma) == "Event"
    if event and opener in ("at", "on", "in", "for"):
        return None if after_verb and opener != "at" else "occasion"
    located = any(mark.kind == "Location" or mark.fine in lexicon.CRAFT for mark in names)
    if opener in _PLACING and (located or (names and (opener in ("aboard", "onboard") or not after_verb))):
        return "place"
    alone = stretch.after_break and len(body) == 1 and not opener
    return "place" if alone and located and not (last and last.part == "place") else None


def _lengthens(words: Sequence[Word], stretch: _Stretch, last: PhraseSpan) -> bool:
    first = words[stretch.start]
    if stretch.after_break and words[stretch.start - 1].text != ",":
        return False
    if last.part == "place":  # Only "Leeds, England".
        body = words[stretch.start : stretch.end]
        return stretch.after_break and all(word.tag == NAME for word in body)
    if last.part == "viewpoint":
        return stretch.opener in _MEANS and not words[last.head].is_noun
    if last.part == "occasion":
        return not stretch.after_break and (bool(stretch.opener) or first.tag in ("VBG", "VBN"))
    return last.part in ("subject", "action") and not (stretch.after_break and first.tag == NAME)


def _took_it(words: Sequence[Word], spans: Sequence[PhraseSpan]) -> list[PhraseSpan]:
    """The subject of "Voyager took this picture" is no subject of the picture."""
    acts = [one for one in spans if one.part == "action" and words[one.head].lemma in lexicon.IMAGING]
    took = any(word.lemma in lexicon.PICTURES for one in acts for word in words[one.start : one.end])
    return [replace(one, part="viewpoint") for one in spans if took and one.part == "subject"]


def _spots(words: Sequence[Word], stretches: Sequence[_Stretch]) -> Iterator[PhraseSpan]:
    """A place with no name, such as "on the flight deck", is also a part of its action."""
    for one in stretches:
        nameless = not any(word.marks for word in words[one.start : one.end])
        if nameless and one.opener in _PLACING and _head(words, one.body, one.end) == one.end - 1:
            yield PhraseSpan("place", one.start, one.end, one.end - 1)


def _things(words: Sequence[Word]) -> Iterator[PhraseSpan]:
    """Each noun phrase with its "of", unless "and" leaves it unclear where it ends."""
    for at, word in enumerate(words):
        before = words[at - 1] if at else None
        begins = word.tag in ("DT", "PRP$") or before is None or not in_noun_phrase(before)
        head = _head(words, at, len(words)) if begins and in_noun_phrase(word) else None
        if head is None or (
            before and before.tag in ("CC", "RB", "VBN", "VBG") and word.tag.startswith("JJ")
        ):
            continue
        end = head + 1
        if any(one.tag in (PEOPLE, "PRP$") for one in words[at:end]):
            continue
        if words[head].tag != NAME and end + 1 < len(words) and words[end].tag == "CC":
            continue
        yield PhraseSpan("thing", at, end, head)
        while end < len(words) and words[end].text == "of":
            if (inner := _head(words, end + 1, len(words))) is None:
                break
            yield PhraseSpan("thing", at, end := inner + 1, head)


def _with_stage(words: Sequence[Word], span: PhraseSpan) -> Iterator[PhraseSpan]:
    """In "during the first half of a match", the half is a claim of its own."""
    if span.part != "occasion" or words[span.head].lemma not in _STAGES:
        yield span
        return
    yield PhraseSpan("stage", span.start, span.head + 1, span.head)
    of = span.head + 1
    if of < span.end and words[of].text == "of" and (head := _head(words, of + 1, span.end)) is not None:
        yield PhraseSpan("occasion", of, span.end, head)
