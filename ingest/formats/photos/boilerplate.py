"""Detects the text that a phone or an app has put in the Exif description."""

import re
from collections.abc import Collection, Sequence

from cutline.core.spelling import words
from cutline.ingest.formats.photos.tagset import TagSet
from cutline.models.text import lexicon

_LONGEST = 2_000  # Characters that are looked at.
_SHORT = 10  # The words of a label.
_DESIGNATION = 6  # The characters of a short name such as "SpaceX".
_MARKUP = re.compile(r"""\[?\s*+\{\s*+(?:["'][^"']*+["']\s*+:|\w++\s*+[:=])|<\?xml|<plist""")
_SETTING = re.compile(r"\s*+[A-Za-z][\w.-]*+(?: [\w.-]++)? ?[:=](?!//)\s*+(.*)")
_MADE = re.compile(
    r"""(?:(?:this\ )?(?:file|image|photo|picture)\ (?:was\ )?)?
    (?:shot|taken|made|written|sent|(?:captur|creat|process|edit|generat|optimi[sz]|compress|convert|export|power
        |scann|stitch|resiz|encod|enhanc|sav|develop|render|record|photograph|upload|shar|retouch|produc)ed)
    \ (?:(?P<means>with|using|via)|by|on|in|from)\ (?P<tool>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_VERSION = re.compile(r"\b(?:v|version )\d|(?<=[A-Za-z] )\d\d?\.\d(?!\d?\.\d\d)|\(R\)|[®™]")
# "G900F", "iPhone": spelt as no word or name is. "1944", "3rd" and "McKay" are words of a caption.
_CODE = re.compile(r"(?!\d++(?:s|st|nd|rd|th)?$)(?=.*\d)|(?!Ma?c|[DL][aei][A-Z])\w*[a-z][A-Z]")
_GEAR = frozenset(
    {"camera", "cam", "dsc", "dslr", "exif", "jpeg", "jpg", "app", "preset", "lens", "software"}
)
_MODES = frozenset(
    """digital still front back rear main wide dual triple quad smart action pro plus max mini ultra lite mode
    raw image photo picture editor library version filter inc corp co ltd""".split()  # noqa: SIM905
)


def is_boilerplate(text: str, files: Sequence[TagSet]) -> bool:
    """Whether a text is a device's or app's Exif description, even if copied to XMP or IPTC."""
    if not any(text in tags.every("ImageDescription") for tags in files):
        return False
    if _MARKUP.match(text) or _is_settings(text[:_LONGEST]):
        return True
    spelt = _split_words(text[:_LONGEST])
    if len(text.split()) > _SHORT or not all(map(str.isascii, spelt)):
        return False
    makers = {
        word for tags in files for one in tags.every("Make", "Model", "Software") for word in words(one)
    }
    if made := _MADE.fullmatch(text):
        return _names_a_tool(made["tool"], makers, bool(made["means"]))
    if len(text.split()) == 1 and re.search(r"[_=\\^]|[a-z]\d{5}", text):
        return True
    # A program in which a person types a caption writes it to another field as well.
    typed = any(text in tags.every("Description", "Caption-Abstract", "XPTitle") for tags in files)
    if len(text.split()) == 1 and not typed and (makers or (_CODE.match(text) and len(text) > _DESIGNATION)):
        return True
    others = [one for one in spelt if not (_is_gear(one, makers) or one.lower() in _MODES or one.isdecimal())]
    marked = any(_is_gear(one, makers) for one in spelt) or bool(_VERSION.search(text))
    marked |= not typed and sum(bool(_CODE.match(one)) for one in spelt) > 1
    return marked and not any(map(_is_known, others))


def _split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _is_settings(text: str) -> bool:
    """Whether a text lists settings, like "filter: 0; module: photo" but not "Left: Ada, right: Tom"."""
    parts = [one for one in re.split(r"[;|\n]|,(?! ?[-\d])", text) if one.strip()]
    values = [found[1].strip() for one in parts if (found := _SETTING.fullmatch(one))]
    coded = sum(
        bool(_VERSION.search(one)) or not re.search(r"^[A-Z][a-z]+$|[a-z] [A-Za-z]", one) for one in values
    )
    is_prose = any(
        len(one.split()) > _SHORT or (":" not in one.replace("=", ":") and " " in one.strip())
        for one in parts
    )
    return coded > 1 and 3 * coded > 2 * len(parts) and not is_prose


def _names_a_tool(text: str, makers: Collection[str], is_means: bool) -> bool:
    """Whether the text after "Taken with" or the like names a tool: "Hipstamatic", but not "Grandma"."""
    spelt = _split_words(text)
    if text.split()[0] in lexicon.function_words() - {"a", "an"} or lexicon.is_given_name(text.split()[0]):
        return False
    named = any(_is_gear(one, makers) or (one.isalpha() and _CODE.match(one)) for one in spelt)
    return named or bool(_VERSION.search(text)) or (is_means and not any(map(_is_known, spelt[:1])))


def _is_gear(word: str, makers: Collection[str]) -> bool:
    return word.lower() in _GEAR or (word.lower() in makers and word.isalpha() and len(word) > 2)


def _is_known(word: str) -> bool:
    if len(word) < 3 or _CODE.match(word):
        return word.lower() in lexicon.function_words() and word.islower()
    return lexicon.is_common(word) or lexicon.is_given_name(word.title()) or lexicon.is_surname(word.title())
