"""Build a roster member from the cells of a row."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import takewhile

from cutline.core.records import Member
from cutline.core.spelling import squash, words
from cutline.models.text import lexicon

_NUMBER = re.compile(r"'?(?:#|no\.?|nr\.?)?\s*(\d{1,6}(?:[.,]\d*)?(?:e\+?0?\d)?)", re.IGNORECASE)
# Two numbers, a fraction, or what a spreadsheet has made of "1/7".
_NOT_ONE_NUMBER = re.compile(r",|^\d+ ?[-/.&; ] ?\d|^\d\d?[-. ]+[A-Z][a-z]{2}\b|^[A-Z][a-z]{2}-\d\d$")
_RELAY = re.compile(r"\d{2,}[-.][1-9]")  # A team and its leg.
_INLINE_NUMBER = re.compile(r"\((?:#|No\. ?)?([0-9]{1,3})\)|(?:#|\bNo\. ?)([0-9]{1,3})\b")
_ASIDE = re.compile(r"\([^()]*\)|[*†]")  # "(c)" marks the captain.
_OF_TEAM = re.compile(r",? of (?:the )?")
_NO_TEAM = re.compile(r"(?i)unatt(?:ached|\.)?|unaffiliated|independent|individual|no (?:club|team)|u/a|una")
_INITIALS = re.compile(r"[A-Z]J|[^AEIOUY]{2,3}|(?:[A-Z]\.)+")
_MAX_WORDS = 8


def shirt_number(cell: str) -> str | None:
    """A cell's shirt number, normalised: "#07" and "7.0" are 7, but "00" stays. None if it is no number."""
    if re.fullmatch(r"[1-9]\d{0,2}(?:[\s'’]|\.(?!000))\d{3}", cell):  # A bib, with a mark for its thousands.
        return re.sub(r"\D", "", cell)
    if not (found := _NUMBER.fullmatch(cell)):
        return None
    if found[1] == "00":
        return "00"
    number = float(found[1].replace(",", "."))
    return str(int(number)) if number.is_integer() else None


def member(cells: Mapping[str, str]) -> Member:
    """Read a row's cells, given by field. Raises ValueError with the cause where they hold nobody."""
    written = cells.get("name") or _joined(cells.get("first", ""), cells.get("last", ""))
    fields = phrase_parts(written) | {
        field: cell for field, cell in cells.items() if cell and field != "name"
    }
    name = _person_name(fields["name"])
    if not name:
        raise ValueError("the row has no name")
    if not squash(name) or not all(map(_belongs_in_name, name)) or len(name.split()) > _MAX_WORDS:
        raise ValueError(f"{written[:60]!r} is not a name")
    if squash(name) in ("total", "totals"):
        raise ValueError("the row is a total, not a member")
    number, code = fields.get("number", ""), fields.get("code", "")
    if _NOT_ONE_NUMBER.search(number) and not (shirt_number(number) or _RELAY.fullmatch(number)):
        raise ValueError(f"{number[:20]!r} is not one shirt number")
    codes = (shirt_number(number) or number or shirt_number(code), code)
    team = None if _NO_TEAM.fullmatch(fields.get("team", "")) else fields.get("team")
    return Member(name, tuple(dict.fromkeys(filter(None, codes))), fields.get("role"), team)


def phrase_parts(phrase: str) -> dict[str, str]:
    """Take apart a name with the words around it: "Owls pitcher Ada Vane (7)", "Ada Vane, Coach of Ashby"."""
    parts = {}
    if number := _INLINE_NUMBER.search(phrase):
        parts["number"] = number[1] or number[2]
    head, *team = _OF_TEAM.split(_ASIDE.sub("", _INLINE_NUMBER.sub("", phrase)), maxsplit=1)
    name, _, after = head.strip(" ,").rpartition(", ")
    if " " in name and is_role(after):
        head, parts["role"] = name, after
    tokens = head.strip(" ,").split()
    start = _name_start(tokens) if not head.islower() and "," not in head else 0
    role = start
    while role and _is_role_word(tokens[:role]):
        role -= 1
    if role < start:
        parts["role"] = " ".join(tokens[role:start])
    if side := next(iter(team), re.sub(r"['’]s?$", "", " ".join(tokens[:role]))).strip(" ,"):
        parts["team"] = side
    return parts | {"name": " ".join(tokens[start:])}


def _name_start(tokens: Sequence[str]) -> int:
    """The index where the name begins: after the last role, possessive or team, leaving two words or more."""
    for at in range(len(tokens) - 2, 0, -1):
        word = tokens[at - 1]
        is_team = is_plural(word) and lexicon.is_given_name(tokens[at]) and not lexicon.is_given_name(word)
        is_name = word.istitle() and at == 1 and lexicon.is_given_name(word)
        if re.search(r"['’]s?$", word) or is_team or (_is_role_word(tokens[:at]) and not is_name):
            return at
    return 0


def _is_role_word(tokens: Sequence[str]) -> bool:
    """Whether the last token is part of a role. "QB" could be initials, unless a team comes before it."""
    word, follows_team = tokens[-1], not all(map(str.isupper, tokens))
    is_ordinary = word.islower() and word[0].isalpha() and word not in lexicon.PARTICLES
    is_short = follows_team and re.fullmatch(r"[A-Z]{1,2}|\d[A-Z]", word) and word not in ("FC", "SC", "AC")
    return is_ordinary or bool(is_short) or (word.istitle() and is_role(word))


def is_plural(word: str) -> bool:
    return lexicon.is_common(word) and lexicon.singular(word.lower()) != word.lower()


def is_role(cell: str) -> bool:
    last = (words(cell) or [""])[-1]
    return last in lexicon.LOOSE_ROLES or last in ("back", "end", "wing") or bool(lexicon.role_noun(last))


def _belongs_in_name(character: str) -> bool:
    return character in "'\"`\u00b4.·" or unicodedata.category(character).startswith(
        ("L", "M", "Z", "Cf", "Pd", "Pi", "Pf")
    )


def _joined(first: str, last: str) -> str:
    """Join the given name and surname, unless one already contains the other, as a Name column may."""
    if set(words(last)) < set(words(first)):
        return first
    return last if set(words(first)) < set(words(last)) else f"{first} {last}"


def _person_name(written: str) -> str:
    """The name with the given name first and any suffix last, in a caption's letter case."""
    parts = [part.strip() for part in written.split(",")]
    suffixes = [part for part in parts[1:] if squash(part) in lexicon.SUFFIXES]
    tokens = " ".join([*reversed([part for part in parts if part not in suffixes]), *suffixes]).split()
    surname = len(list(takewhile(_is_in_capitals, tokens)))
    if "," not in written and 0 < surname < len(tokens) and not _INITIALS.fullmatch(tokens[0]):
        tokens = [*tokens[surname:], *tokens[:surname]]  # A start list has "VANE Ada".
    return " ".join(_recased(token, at, written) for at, token in enumerate(tokens))


def _is_in_capitals(token: str) -> bool:
    return re.sub(r"^Ma?c", "", token).isupper() or token in lexicon.PARTICLES


def _recased(token: str, at: int, name: str) -> str:
    shouted = re.sub(r"^Ma?c", "", token).isupper() and (at > 0 or len(token) > 2)  # "CJ" stays.
    if not (shouted or name.islower()):
        return token
    if re.fullmatch("i{2,3}|iv", token, re.IGNORECASE):
        return token.upper()
    prefix = "Mac" if token.startswith("Mac") else "Mc"
    return re.sub(rf"\b{prefix}(\w)", lambda found: prefix + found[1].upper(), token.title())
