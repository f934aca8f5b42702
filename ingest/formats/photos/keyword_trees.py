"""Keywords as photo managers write them: flat, and as paths in a hierarchy."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from cutline.core.records import Kind
from cutline.core.spelling import squash
from cutline.ingest.formats.photos.face_labels import name_in, stands_for_nobody
from cutline.ingest.text.headings import DATED_HEADING, is_person_heading
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

_BRANCHES: dict[str, Kind] = {
    **dict.fromkeys(
        ("people", "person", "persons", "who", "faces", "personen", "personnes", "personas", "persone"),
        "Person",
    ),
    **dict.fromkeys(
        ("places", "place", "location", "locations", "where", "orte", "lieux", "lugares", "luoghi"),
        "Location",
    ),
}
# An aside, and the years of a subject: "World War, 1939-1945".
_KEEPS_COMMAS = re.compile(r"\([^()]{1,80}\)|, \d{4}-\d{4}(?= ?--)|, etc\.")
SEPARATOR = re.compile(r"\|\||[;\n\uff1b\u061b]")  # With the Chinese and the Arabic semicolon.
_OTHER_COMMAS = re.compile("[\uff0c\u3001\u060c]")
_HOUSEKEEPING = frozenset({"darktable", "digikaminternaltags", "digikamroottag"})
_ROOTS = {*_BRANCHES, *_HOUSEKEEPING, "events", "what", "when", "subjects", "things", "animals", "sports"}


def split_list(text: str) -> list[str]:
    """Split a cell into items. Commas and bars do not separate where there is a stronger separator."""
    if SEPARATOR.search(text):
        return SEPARATOR.split(text)
    text = _OTHER_COMMAS.sub(",", text)
    if "," in text and "|" not in text and (items := _split_around_headings(text)):
        return items
    if "|" in text and not any(squash(item.partition("|")[0]) in _ROOTS for item in text.split(",")):
        return re.split(
            r"[,|]" if "," in text.partition("|")[0] and "," in text.rpartition("|")[2] else r"\|", text
        )
    return re.split(r",|\s(?=#)", text)


def _split_around_headings(text: str) -> list[str] | None:
    """Split at commas, except those inside catalogue headings or brackets. None if it has neither."""
    if is_person_heading(text) and len(DATED_HEADING.findall(text)) < 2 and _is_single_heading(text):
        return [text]
    kept = [one.span() for one in DATED_HEADING.finditer(text) if is_person_heading(one[0])]
    kept += [one.span() for one in _KEEPS_COMMAS.finditer(text)]
    inside = {at for start, end in kept for at in range(start, end) if text[at] == ","}
    cuts = [-1, *(at for at, letter in enumerate(text) if letter == "," and at not in inside), len(text)]
    return [text[start + 1 : end] for start, end in pairwise(cuts)] if inside else None


def _is_single_heading(heading: str) -> bool:
    dated = DATED_HEADING.search(heading)
    return dated is None or (not dated.start() and "," not in heading[dated.end() :].partition("--")[2])


def keyword_fields(
    flat: Iterable[str], hierarchical: Iterable[str] = (), people: Iterable[str] = ()
) -> dict[str, Any]:
    """A post's `tags` and `typed`. Each path gives its leaf, and flat keywords are kept beside them.

    `people` are the labels of its faces, which managers copy into the keywords.
    """
    paths = [_parts(path, "|" if "|" in path else "/") for path in hierarchical]
    flat = list(flat)
    whole = {path[-1] for path in paths if len(path) > 1}  # "Bands|AC/DC" shows that "AC/DC" is one word.
    paths = [[tag] if tag in whole else _path(tag) for tag in flat] + paths
    paths = [path[path[0] == "_Digikam_root_tag_" :] for path in paths if path]
    dropped = [path for path in paths if len(path) > 1 and _is_housekeeping(path)]
    kept = [path for path in paths if path and path not in dropped]
    # Managers copy each step of a path into the flat list too.
    steps = {step for path in dropped for step in path}
    steps |= {path[0] for path in kept if len(path) > 1 and squash(path[0]) in _BRANCHES}
    kept = [path for path in kept if len(path) > 1 or path[0] not in steps]
    labels = {*people, *(path[-1] for path in kept if len(path) > 1 and _is_of_people(path))}
    leaves = [name_in(path[-1]) if path[-1] in labels else path[-1] for path in kept]
    kept = [
        [*path[:-1], leaf]
        for path, leaf in zip(kept, leaves, strict=True)
        if leaf and not stands_for_nobody(leaf)
    ]
    typed: dict[str, Kind] = {}
    for root, *_, leaf in (path for path in kept if len(path) > 1):
        if (kind := _BRANCHES.get(squash(root))) and _is_name(leaf, kind):
            typed[leaf] = kind
    return {"tags": tuple(dict.fromkeys(path[-1] for path in kept)), "typed": tuple(typed.items())}


def _is_of_people(path: list[str]) -> bool:
    """Whether a keyword path is a person's label. "People|woman" is an ordinary keyword."""
    return _BRANCHES.get(squash(path[0])) == "Person" and not (
        path[-1].isalpha() and name_in(path[-1]) is None
    )


def _is_housekeeping(path: list[str]) -> bool:
    """Whether a keyword path is a program's own, or only its guess, as under "People|Unconfirmed"."""
    guessed = _BRANCHES.get(squash(path[0])) == "Person" and any(map(stands_for_nobody, path[1:-1]))
    return guessed or squash(path[0]) in _HOUSEKEEPING


def _parts(path: str, separator: str) -> list[str]:
    return list(filter(None, map(str.strip, path.split(separator))))


def _path(tag: str) -> list[str]:
    """Split a keyword into its path. Slashes need a known root or three steps, so "AC/DC" stays whole."""
    if "|" in tag:
        return _parts(tag, "|")
    parts = _parts(tag, "/")
    deep = len(parts) > 2 and ":" not in tag and all(re.search("[a-z]{2}", part) for part in parts)
    return parts if len(parts) > 1 and (deep or squash(parts[0]) in _ROOTS) else [tag]


def _is_name(leaf: str, kind: Kind) -> bool:
    """Whether a path's leaf is a proper name, unlike those of "People|crowd" and "Places|Beach"."""
    parts = leaf.split()
    if not squash(leaf) or (kind == "Person" and not name_in(leaf)):
        return False
    if not all(map(lexicon.is_common, parts)):
        return True
    if kind == "Person":
        return leaf.istitle() and lexicon.is_given_name(parts[0])
    return leaf[0].isupper() and (parts[-1].istitle() if parts[1:] else bool(place_type(leaf, 50_000)))
