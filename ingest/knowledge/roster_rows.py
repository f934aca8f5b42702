"""From the cells of a roster's row to a member."""

import re
import unicodedata
from collections.abc import Mapping

from cutline.core.records import Member
from cutline.core.spelling import squash, words
from cutline.models.text import lexicon

_NUMBER = re.compile(r"'?(?:#|no\.?|nr\.?)?\s*(\d{1,6}(?:[.,]\d*)?(?:e\+?0?\d)?)", re.IGNORECASE)
# Two numbers, a fraction, or what a spreadsheet has made of "1/7".
_NOT_ONE_NUMBER = re.compile(r",|^\d+ ?[-/.&; ] ?\d|^\d\d?[-. ]+[A-Z][a-z]{2}\b|^[A-Z][a-z]{2}-\d\d$")
_INLINE_NUMBER = re.compile(r"\(#?([0-9]{1,3})\)|#([0-9]{1,3})\b")
_ASIDE = re.compile(r"\([^()]*\)|[*†]")  # "(c)" marks the captain.
_OF_TEAM = re.compile(r",? of (?:the )?")
_MAX_WORDS = 8


def shirt_number(cell: str) -> str | None:
    """The number without its dress: "#07" and "7.0" are 7. "00" is a shirt of its own."""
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
    if _NOT_ONE_NUMBER.search(number) and not shirt_number(number):
        raise ValueError(f"{number[:20]!r} is not one shirt number")
    codes = (shirt_number(number) or number or shirt_number(code), code)
    return Member(name, tuple(dict.fromkeys(filter(None, codes))), fields.get("role"), fields.get("team"))


def phrase_parts(phrase: str) -> dict[str, str]:
    """Take apart a caption-ready name: "Owls pitcher Ada Vane (7)", "Ada Vane #7 of the Owls"."""
    parts = {}
    if number := _INLINE_NUMBER.search(phrase):
        parts["number"] = number[1] or number[2]
    name, *team = _OF_TEAM.split(_ASIDE.sub("", _INLINE_NUMBER.sub("", phrase)), maxsplit=1)
    tokens = name.split()
    roles = [at for at, token in enumerate(tokens[:-1]) if token.islower() and is_role(token)]
    if roles and not name.islower():
        start = next(at for at, token in enumerate(tokens) if token.islower())
        team = team or [" ".join(tokens[:start])]
        parts["role"] = " ".join(tokens[start : roles[-1] + 1])
        tokens = tokens[roles[-1] + 1 :]
    if any(team):
        parts["team"] = team[0].strip(" ,")
    return parts | {"name": " ".join(tokens)}


def is_role(cell: str) -> bool:
    last = (words(cell) or [""])[-1]
    return last in lexicon.LOOSE_ROLES or last in ("back", "end", "wing") or bool(lexicon.role_noun(last))


def _belongs_in_name(character: str) -> bool:
    return character in "'\"`\u00b4.·" or unicodedata.category(character).startswith(
        ("L", "M", "Z", "Cf", "Pd", "Pi", "Pf")
    )


def _joined(first: str, last: str) -> str:
    """A column called Name may hold the given name, or repeat the surname beside it."""
    if set(words(last)) < set(words(first)):
        return first
    return last if set(words(first)) < set(words(last)) else f"{first} {last}"


def _person_name(written: str) -> str:
    """Given name first and suffix last, in a caption's letter case."""
    parts = [part.strip() for part in written.split(",")]
    suffixes = [part for part in parts[1:] if squash(part) in lexicon.SUFFIXES]
    tokens = " ".join([*reversed([part for part in parts if part not in suffixes]), *suffixes]).split()
    return " ".join(_recased(token, at, written) for at, token in enumerate(tokens))


def _recased(token: str, at: int, name: str) -> str:
    shouted = token.removeprefix("Mc").isupper() and (at > 0 or len(token) > 2)  # "CJ" stays.
    if not (shouted or name.islower()):
        return token
    if re.fullmatch("i{2,3}|iv", token, re.IGNORECASE):
        return token.upper()
    return re.sub(r"\bMc(\w)", lambda found: f"Mc{found[1].upper()}", token.title())
