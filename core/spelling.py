"""Normalise text, so that spellings compare equal whatever the case, accents, spacing and punctuation."""

import hashlib
import re
from functools import lru_cache

from anyascii import anyascii

_ACCENTED_LATIN = re.compile(r"[\u00c0-\u024f\u0300-\u036f\u1e00-\u1eff]+")
_WORD = re.compile(r"[^\W_]+")
# Controls but for white space, and the invisible marks that no script needs in order to spell a word.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc\ufffe\uffff]"
)
_ESCAPE = re.compile(r"\x1b\[[\d;]{0,20}[A-Za-z]")  # A terminal's colours.


def printable(text: str) -> str:
    """The text without control characters, as from pasting. One that ends a line becomes a newline."""
    if text.isprintable():
        return text
    return re.sub("[\x0b\x0c\x1c-\x1f\x85]", "\n", _UNPRINTABLE.sub("", _ESCAPE.sub("", text)))


def words(text: str) -> list[str]:
    """Lower-case words without Latin accents. Other scripts stay as they are."""
    return _WORD.findall(_ACCENTED_LATIN.sub(lambda found: anyascii(found[0]), text).casefold())


@lru_cache(maxsize=100_000)
def squash(text: str) -> str:
    """The key of a name or a tag: "Victor Glover" and "#victorglover" share one."""
    return "".join(words(text))


def spaced(text: str) -> str:
    """Words between single spaces, so that `spaced(a) in spaced(b)` matches whole words."""
    return f" {' '.join(words(text))} "


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def is_position(keyword: str) -> bool:
    """Whether a keyword is one of Flickr's machine tags for a position, such as geo:lat=53.8."""
    return bool(re.match(r"geo(?:lat|long?)\d", squash(keyword)))
