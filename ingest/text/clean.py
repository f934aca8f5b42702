"""Reduce posted text to the caption in it: no markup, links, dateline or credit.

Every pattern takes linear time: each repeat is bounded, or can start only once in a run of its characters.
"""

import html
import re
from collections.abc import Collection, Iterator
from pathlib import PurePath, PurePosixPath

import nh3

from cutline.core.records import Post
from cutline.core.spelling import printable, squash
from cutline.ingest.text.placeholders import PLACEHOLDER, with_placeholders
from cutline.ingest.text.wire_wrapping import dateline_end, without_notes
from cutline.models.text import lexicon

_BREAK = re.compile(r"<br\s*+/?>|</(?:p|div|li|h\d)>", re.I)
_NOT_A_TAG = re.compile(r"<(?![a-zA-Z/!][^<>]*+>)")
_TAG = re.compile(r"<[^<>]*+>")
_MAX_PARSED_TAGS = 1_000
# Mail-style wrapping breaks lines inside a sentence.
_WRAP = re.compile(r"\n(?:(?<=[\w,]\n)|(?<=[\w,] \n))(?= ?[a-z]++(?!:))")

_LINK = re.compile(
    r"""(?<![\w.@+-])(?:
        [\w.+-]{1,64}+@(?:[\w-]{1,63}+\.){1,5}[a-z]{2,24}
      | (?:[\w-]{1,63}+\.){1,5}[a-z]{2,12}+/(?:\S*[^\s.,;:!?)])?
    ) | \b(?i:https?://|www\.)\S*[^\s.,;:!?)]""",
    re.VERBOSE,
)
_GAP = "\0"  # Where a link stood.
# A sentence that is there for its link.
_POINTER = re.compile(
    r"\b(?:more (?:info\w*|details|photos|pictures|about)|(?:read|learn|see|find out) more|web ?site|click"
    r"|follow|check out)\b|\b(?:visit|see|go to|(?:available|found|online) (?:at|on|from)|here)[: ]{1,3}\0",
    re.I,
)
_HASHTAG = re.compile(r"#(?<![\w&/]#)([^\W\d]\w+)")

_PICTURE = r"(?:photo(?:graph)?s?|photography|fotos?|images?|pictures?)"
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]{1,200}+)[)\]]")
_BRACKETED_CREDIT = re.compile(
    rf"\b{_PICTURE} ?(?:by\b|[/:])|\b(?:credits?|courtesy)\b|©"
    r"|(?-i:[A-Z]\S{0,30} (?:photo|[A-Z]\S{0,30} Photo)(?:graph)?|[A-Z]\.?[A-Z]\.? Photo)$|^photographer\b",
    re.I,
)
_CREDIT = re.compile(
    rf"""(?P<certain>
        (?:\b{_PICTURE}\ )?\b(?:credits?|photographer)\ ?:
      | © | \bcopyright\ ?(?:©|\(c\)|:|\d{{4}}) | \ball\ rights\ reserved\b
    ) | \b{_PICTURE}(?:\ (?:taken\ )?by\b|\ ?:|\ courtesy\b|\ credits?\b|/(?=(?-i:[A-Z])))
      | ^(?:photographed\ by|courtesy|copyright)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_BYLINE = re.compile(
    r"""(?i:photographer|author\ ?:|instagram|twitter|facebook)(?:\ [A-Z@][\w.'’-]*+){1,4}
      | \([^()/]{1,60}+/[^()]{1,60}+\)\.?
      | (?i:licen[cs]e:?\ )?CC(?:0|[ -]BY)\b.{0,60}""",
    re.VERBOSE,
)
# Most lines have none of these, and are spared the search for credits.
_HINTS = (_GAP, "@", "©", "photo", "foto", "image", "picture", "credit", "courtesy", "right", "author", "/")
_CLAUSE_END = re.compile(r"[,;–—|]| - ")
_LOWER_WORD = re.compile(r"(?<!\S)[a-z]{2,}+(?![^\s,.;])")

# What a camera or a file manager writes when nobody has written anything, and bare labels.
_NO_CAPTION = re.compile(
    r"""[\w ]{0,30}\bdigital\ (?:still\ )?camera | sony\ dsc | dcim[\\/]\S+ | default | untitled | hdr(?:pl)?
      # The modes of Huawei's and Honor's phones, and the comments of encoders.
      | (?-i:(?:dav|sdr|cof|rhdr|rbt|rpt|ptr|btr|bty|bmd|mde|nfd|qrf|edf|fbt|oznor|smacap)(?:_\w++)?)
      | (?:created|made|processed|edited)\ with\ [\w .]{1,40} | \(?binary\ (?:data|comment)\b.{0,60}
      | lead\ technologies\ inc\b.{0,10}
      | <?(?:samsung\ (?:csc|camera\ pictures)|exif_jpeg_\w++|screenshot|camera|my\ beautiful\ picture)>?
      | (?:(?:enter|add|insert|type|your)\ ){0,3}(?:an?\ )?(?:caption|description)(?:\ goes)?(?:\ here)?\.?
      | (?:img|dsc[a-z]?|pxl|p)[_-]?\d[\d_-]*+
      | \S{1,200}\.(?:jpe?g|png|gif|webp|tiff?|hei[cf]|psd|mov|mp4
                     |dng|raf|raw|cr[23w]|nef|nrw|arw|orf|rw2|pef|srw)
      | (?:[\w-]{1,63}+\.){1,4}(?:com|org|net|edu|gov|info|co)(?:\.[a-z]{2})?
      | (?>(?:[\w'’-]{1,30}+\ ?){0,3}):(?>(?:[ ,|]*+(?:@[\w.]++|\0))*)[ .]*+
      | (?>(?:@[\w.]++[ ,]*+)+)""",
    re.VERBOSE | re.IGNORECASE,
)
_LEADING = lexicon.TITLES | {"vs"}  # Abbreviations that never come last.
_SENTENCE_END = re.compile(r"""[.!?](?<![.!?]{2})[.!?]*+["”’)]*+(?=\s++["“(]?[^\W_a-z])""")
# After one of these words, a letter with a full stop was no initial: "... on stand B. The ...".
_OPENER = re.compile(
    r"\s++(?:(?:The|This|These) \w|(?:That|It|Its|In|On|At|From|For|As|After|When|They|There) [a-z\d])"
)
_SUBJECT = re.compile(r"\s++([A-Z][a-z]*+) [a-z]")  # "... in Louisville, Ky. Riders from ...".
_LAST_WORD = re.compile(r"(?:(?<=\w)['’])?\w*+$")
_ABBREVIATION_LENGTH = 12
_EDGES = " -–—|:;,"


def clean(text: str | None, names: Collection[str] = ()) -> str:
    """The caption's paragraphs, one a line. Text that only repeats one of `names` (an id, a path) is none."""
    if not text:
        return ""
    lines: list[str] = []
    for raw in filter(
        None, _WRAP.sub(" ", _mark_links(_without_markup(with_placeholders(text)))).splitlines()
    ):
        line = _without_trailing_hashtags(raw)
        if not lines:
            line = line[dateline_end(line) :]
        line = without_notes(line)
        lower = line.lower()
        if any(hint in lower for hint in _HINTS):
            line = " ".join(_caption_sentences(_without_bracketed_credits(line), opens_text=not lines))
        line = _HASHTAG.sub(r"\1", line)
        if any(map(str.isalpha, PLACEHOLDER.sub("", line))) and not (
            _NO_CAPTION.fullmatch(line) or _BYLINE.fullmatch(line)
        ):
            lines.append(line.strip(_EDGES))
    cleaned = "\n".join(lines)
    repeats = {squash(form) for name in names for form in (name, PurePosixPath(name).stem)}
    return "" if repeats and squash(cleaned) in repeats else cleaned


def file_names(post: Post) -> list[str]:
    return [post.id, *(PurePath(file).name for file in (post.image, *post.files) if file)]


def hashtags_in(text: str | None) -> list[str]:
    return _HASHTAG.findall(_mark_links(_without_markup(text))) if text and "#" in text else []


def sentences(text: str) -> list[str]:
    """Split cleaned text at line ends, and at full stops that end no abbreviation or initial."""
    found = []
    for line in text.splitlines():
        start = 0
        for end in _SENTENCE_END.finditer(line):
            last = _LAST_WORD.search(line, max(0, end.start() - _ABBREVIATION_LENGTH), end.start())
            word = last[0] if last else ""
            short = (len(word) == 1 and word.isalpha()) or word.lower() in lexicon.ABBREVIATIONS
            opens = word.lower() not in _LEADING and bool(_OPENER.match(line, end.end()))
            if word.lower() in lexicon.SHORT_REGIONS and (subject := _SUBJECT.match(line, end.end())):
                opens = opens or lexicon.is_common(subject[1])
            if opens or not (short and end[0] == "."):
                found.append(line[start : end.end()].strip())
                start = end.end()
        found.append(line[start:].strip())
    return found


def _without_markup(text: str) -> str:
    text = printable(text.replace("\r\n", "\n"))
    if "<" in text:
        text = _NOT_A_TAG.sub("&lt;", _BREAK.sub("\n", text))
        # An HTML parser takes quadratic time over deep nesting.
        text = nh3.clean(text, tags=set()) if text.count("<") <= _MAX_PARSED_TAGS else _TAG.sub("", text)
    # Python refuses to convert a character reference of thousands of digits.
    return printable(html.unescape(re.sub(r"&#\d{20,}+;?", "", text)))


def _mark_links(text: str) -> str:
    if not ("/" in text or "@" in text or "www." in text.lower()):
        return text
    return " ".join(_LINK.sub(_GAP, word) if "." in word or "/" in word else word for word in text.split(" "))


def _without_trailing_hashtags(line: str) -> str:
    words = line.split()
    end = len(words)
    while end and words[end - 1].startswith(("#", _GAP)) and not words[end - 1].endswith("."):
        end -= 1
    # "#7" is a shirt number or a place in a series.
    return " ".join(words[:end] + [word for word in words[end:] if not _HASHTAG.match(word)])


def _without_bracketed_credits(line: str) -> str:
    return _BRACKETS.sub(lambda found: "" if _BRACKETED_CREDIT.search(found[1]) else found[0], line)


def _caption_sentences(line: str, opens_text: bool) -> Iterator[str]:
    """The line's sentences without their links and credits."""
    in_credit = False
    for sentence in sentences(line):
        if _NO_CAPTION.fullmatch(sentence) or _BYLINE.fullmatch(sentence):
            continue
        if _GAP in sentence:
            sentence = _without_links(sentence)
        # A credit runs on over full stops until prose begins again.
        if in_credit and not _is_prose(sentence, 3):
            continue
        kept = _without_credit(sentence, opens_text)
        opens_text = False
        in_credit = kept != sentence
        if any(map(str.isalnum, kept)):
            yield kept


def _without_links(sentence: str) -> str:
    # A link that follows a full stop is no part of the sentence before it.
    parts = re.split(r"(?<=[.!?]) (?=\0)", sentence)
    kept = " ".join(part for part in parts if not (_GAP in part and _POINTER.search(part)))
    return " ".join(re.sub(r" ?[(\[] ?\0 ?[)\]]|(?::| at)? ?\0", "", kept).split())


def _without_credit(sentence: str, opens_text: bool) -> str:
    found = _CREDIT.search(sentence)
    if not found:
        return sentence
    before, after = sentence[: found.start()], sentence[found.end() :]
    if found["certain"]:
        return "" if re.fullmatch(_PICTURE, before.strip(_EDGES), re.I) else before.rstrip(_EDGES + "([")
    leads = opens_text and not before
    if _is_prose(after, 3 if leads else 5):
        # With no full stop after an opening credit, only an acronym shows where its name ends.
        opening = re.match(r" ?[A-Z]{2,}+ (?=[A-Z])", after) if leads else None
        return after[opening.end() :] if opening else sentence
    clause = max((end.end() for end in _CLAUSE_END.finditer(before)), default=0)
    lead_in = before[clause:].split()
    capital = found[0][0].isupper()
    # "Harbour Board photo by ..." is all credit, and "She holds a photo by ..." is none.
    if len(lead_in) <= (1 if capital and opens_text else 5) and not any(word.islower() for word in lead_in):
        return before[:clause].rstrip(_EDGES)
    return before.rstrip(_EDGES) if capital else sentence


def _is_prose(text: str, lower_case_words: int) -> bool:
    return len(_LOWER_WORD.findall(text)) >= lower_case_words
