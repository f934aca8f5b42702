"""Extract names from face labels, which may also hold counters, notes or a word such as "Unknown"."""

import re
from collections.abc import Iterable

from cutline.core.spelling import squash, words

# Whole words, in the languages that the common photo managers speak.
_UNKNOWN = re.compile(
    r"""unknowns?|un(?:identified|named|confirmed|recogni[sz]ed|tagged|assigned|labell?ed)|ignored?|nameless
      |anonym(?:ous|e|o|a)?|noname|nobody|tb[acd]|unid|stranger
      |un(?:bekannt|benannt|bestatigt)(?:e[rsn]?)?|ignoriert|namenlos|onbekende?|naamloos|onbevestigd|genegeerd
      |inconnue?s?|ignoree?s?|desconocid[oa]s?|desconhecid[oa]s?|ignorad[oa]s?|sconosciut[oaie]|ignorat[oaie]
      |ignot[oa]|okanda?|namnlos|ukendte?|ukjente?|tuntematon|nimeton|nieznan[yae]|neznam[yae]|ismeretlen
      |bilinmeyen|necunoscuta?|неизвестн\w+|невідом\w+|άγνωστ\w+|不明\w{0,3}|未知\w{0,3}|未命名\w{0,3}|名称未設定""",
    re.VERBOSE,
)
_NEGATED = re.compile(
    r"""\b(?:not|non|no|nao|nicht|niet|sans|sin|sem|senza|ohne|zonder|bez|без|to\ be|needs?|add)
      \ (?:yet\ |a\ )?
      (?:identifi\w+|confirm\w+|conferm\w+|known|named?|naam|nom|nome|nombre|namen|nazwy|имени|bestatigt)\b
      |알\ 수\ 없\w+|이름\ 없\w+""",
    re.VERBOSE,
)
_SOMEBODY = frozenset(
    """person persons people face faces man men woman women boy girl child baby male female guest someone
    somebody other others name subject individual cluster personen gesicht gesichter personne personnes visage
    visages persona personas persone rostro rostros volto volti pessoa pessoas rosto persoon gezicht ansikte
    ansigt ansikt henkilo kasvot osoba twarz человек лицо 人物 顔 人脸""".split()  # noqa: SIM905
)
_BLANKS = frozenset({"na", "nn", "none", "null", "nil", "who", "x", "xx", "xxx"})
_CODE = re.compile(r"(?=.*\d)[\da-f-]{8,}|f{8,}", re.IGNORECASE)
_LIFE_DATES = re.compile(r",.*\b\d{4}\b")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\s[-–—]\s.*")
_COUNTER = re.compile(r"(?:[\s_-]+(?:#|[Nn][or]\.? ?)?|#|(?<=[a-z]{2}))\d+$|^#?\d+[\s_.-]+")
_MARKS = " _*?!~#@+-"


def name_in(label: str) -> str | None:
    """The name in a person's label: "Ada Vane (2)" and "Ada Vane?" give "Ada Vane", and "Face 12" none."""
    if _LIFE_DATES.search(label):
        return label  # A library's heading, whose asides and numbers have a meaning.
    plain = " ".join(_ASIDE.sub(" ", label).replace("_", " ").replace("?", " ").split())
    name = _COUNTER.sub("", plain.strip(_MARKS)).strip(_MARKS + ",")
    marker, rest = _parts(name)
    nobody = marker or not rest or squash(name) in _BLANKS or _CODE.fullmatch(label.strip())
    return None if nobody else name


def names_in(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(name_in, labels))))


def stands_for_nobody(keyword: str) -> bool:
    """Whether a keyword is a placeholder for a person, like "Unknown man" but not "Unknown Pleasures"."""
    marker, rest = _parts(keyword)
    numbered = re.fullmatch(r"[^\W\d_]+[ _#-]*\d{1,3}", keyword)
    return not rest and bool(marker or numbered)


def _parts(text: str) -> tuple[bool, list[str]]:
    """Whether it says that the name is not known, and its words that could be a name's."""
    plain, negated = _NEGATED.subn("", " ".join(words(re.sub(r"\d+", " ", text))))
    known = [word for word in plain.split() if not _UNKNOWN.fullmatch(word)]
    return bool(negated) or known != plain.split(), [word for word in known if word not in _SOMEBODY]
