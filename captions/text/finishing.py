"""Finishes a sentence: writes its date, puts it in the present tense, and makes alt text of it."""

import re
import textwrap

from cutline.captions.text.date_wording import DateStyle, lead_in, write_date
from cutline.captions.text.grammar import Parser, cut, present, root_of, subject_of, tidy
from cutline.captions.text.sentence import Edit, Sentence
from cutline.core.dates import Taken
from cutline.models.text import lexicon

ALT_TEXT_LENGTH = 250  # IPTC's limit.
_SHORTEST = 40
_BREAKS = (r"(?<=[a-z]{3})\. ", r"(?<=\w)[,;]? (?=(?:at|in|on|during|as|while|after|before|with) )", r"[,;] ")


def undotted(sentence: Sentence) -> Sentence:
    """The sentence without its last full stop, unless that ends an abbreviation."""
    if sentence.text.rpartition(" ")[2].lower().removesuffix(".") in lexicon.SHORT_REGIONS:
        return sentence
    return sentence.sub(r"(?<!\b[A-Z])(?<!\b[a-z]\.[a-z])\.+$|,+$")


def finish(sentence: Sentence, taken: Taken | None, style: DateStyle | None) -> Sentence:
    """Write the date in the place of its stand-in, or else at the end, and add a full stop.

    Without a `style`, the date is written as its stand-in is.
    """
    sentence = tidy(_dated(undotted(sentence), taken, style))
    return sentence if re.search(r"[.!?][\"”]?$", sentence.text) else sentence + "."


def _dated(sentence: Sentence, taken: Taken | None, style: DateStyle | None) -> Sentence:
    mark = next((mark for mark in sentence.marks if mark.kind is None), None)
    if taken is None:
        return sentence.edit([cut(sentence, mark.start, mark.end)]) if mark else sentence
    written = sentence.spelling(mark) if mark else ""
    date = write_date(taken, style or DateStyle.of(written))
    preposition = lead_in(taken)
    # An estimate means something else without its preposition.
    estimated = bool(taken.bound or taken.until or taken.period)
    if mark is None:
        return sentence + ", " + preposition * estimated + Sentence.name(date, None, None)
    led = written.startswith(("on ", "in ")) or not re.search(r"[,:–—-] $", sentence.text[: mark.start])
    closing = "," if "," in date and re.match(r" [\w\x01\x02]", sentence.masked[mark.end :]) else ""
    end = mark.end + ("," not in date and led and sentence.text[mark.end : mark.end + 1] == ",")
    return sentence.edit(
        [Edit(mark.start, end, preposition * (led or estimated) + Sentence.name(date, None, None) + closing)]
    )


def in_present_tense(sentence: Sentence, parser: Parser) -> Sentence:
    """Put the main verbs, and those of clauses with "as" or "while", in the present tense."""
    parse = parser(sentence.text)
    masked = sentence.masked
    verbs = [(root_of(parse), False)]
    edits = []
    for verb, plural in verbs:
        children = parse.children(verb)
        if (subject := subject_of(parse, verb)) is not None:
            noun = parse.tokens[subject]
            several = any(parse.tokens[child].dep == "conj" for child in parse.children(subject))
            common_plural = noun.tag in ("NNS", "NNPS") and masked[noun.start] != "\1"
            plural = several or common_plural or noun.text.lower() in ("they", "these", "those")
        for child in children:
            marks = {
                parse.tokens[one].text.lower()
                for one in parse.children(child)
                if parse.tokens[one].dep == "mark"
            }
            if parse.tokens[child].dep == "conj" or marks & {"as", "while"}:
                verbs.append((child, plural))
        helpers = [child for child in children if parse.tokens[child].dep in ("aux", "auxpass")]
        token = parse.tokens[(helpers or [verb])[0]]
        if token.tag == "VBD" and masked[token.start] >= " " and (subject is not None or verb != verbs[0][0]):
            plural = token.text == "were" or (plural and token.text != "was")
            edits.append(Edit(token.start, token.end, present(token.lemma, plural)))
    return sentence.edit(edits)


def alt_text(sentence: Sentence) -> str:
    """The sentence without its date, and no longer than IPTC allows."""
    dates = (cut(sentence, mark.start, mark.end) for mark in sentence.marks if mark.kind is None)
    return shortened(finish(undotted(sentence.edit(dates)).sub(r" (?:on|in)$"), None, None).text)


def shortened(text: str) -> str:
    """Shorten alt text to IPTC's limit, ending with the last sentence or phrase that fits."""
    if len(text) <= ALT_TEXT_LENGTH:
        return text
    for joint in _BREAKS:
        if ends := [
            found.start() for found in re.finditer(joint, text[:ALT_TEXT_LENGTH]) if found.start() > _SHORTEST
        ]:
            return text[: ends[-1]].rstrip(",;:.") + "."
    return textwrap.shorten(text, ALT_TEXT_LENGTH, placeholder="…")
