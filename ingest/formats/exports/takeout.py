"""Google Takeout: one JSON file beside each photo, and one for each album."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import Any
from zoneinfo import ZoneInfo

from cutline.core.dates import UPLOADED, Taken
from cutline.core.records import Post
from cutline.ingest.formats.photos.file_groups import SUFFIXES
from cutline.ingest.formats.tables.fields import best_position, dated, items_of, position, text_of
from cutline.models.text import lexicon

_LONGEST_NAME = 46  # Takeout cuts a name to this many characters before ".json".
_SUFFIX = ".supplemental-metadata"
_COPY = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(r"(?P<original>.+)-(?P<word>[^-(]{1,30})(?P<copy>\(\d+\))?", re.DOTALL)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # Windows refuses a timestamp before it.
_FAVOURITE = 5


def companion(photo: Path, records: Mapping[str, Path]) -> Path | None:
    """A photo's JSON file among `records`, keyed by `name_key`. "a(1).jpg" has "a.jpg(1).json"."""
    stem, suffix = unicodedata.normalize("NFC", photo.stem), photo.suffix.lower()
    if found := _record_of(stem, suffix, records):
        return found
    # An edited photo shares its original's record, and is a JPEG even where that was not.
    if records and (edited := _EDITED.fullmatch(stem)):
        original = edited["original"] + (edited["copy"] or "")
        found = next(filter(None, (_record_of(original, one, records) for one in (suffix, *SUFFIXES))), None)
        return found if found and _says_edited(edited["word"]) else None
    return None


def _record_of(stem: str, suffix: str, records: Mapping[str, Path]) -> Path | None:
    stem = stem.lower()
    numbered = _COPY.fullmatch(stem)
    for base, copy in dict.fromkeys([(stem, ""), numbered.groups("") if numbered else (stem, "")]):
        for form in (base + suffix + _SUFFIX, base + suffix, base):
            for cut in (form, form[:_LONGEST_NAME]):
                if found := records.get(f"{cut}{copy}.json"):
                    return found
    return None


def _says_edited(word: str) -> bool:
    """Whether a suffix could be Takeout's "edited", translated or cut short, and not a name or "party"."""
    lower = word.lower()
    if "edited".startswith(lower):
        return True
    is_word = all(one.isalpha() or one == " " or unicodedata.category(one)[0] == "M" for one in word)
    known = word.isascii() and (lexicon.is_common(word) or lexicon.is_given_name(word.title()))
    return is_word and word == lower and not known


def album_title(document: Mapping[str, Any]) -> str | None:
    album = document.get("albumData", document)
    is_album = isinstance(album, dict) and "title" in album and isinstance(album.get("date"), dict)
    if not is_album or isinstance(album["title"], dict | list | bool):
        return None
    return text_of(album["title"], "title") or ""


def takeout_post(record: Mapping[str, Any], collection: str, file: Path) -> Post:
    name = PurePosixPath((text_of(record.get("title"), "title") or file.stem).replace("\\", "/"))
    places: Sequence[Mapping[str, Any]] = [record.get(field) or {} for field in ("geoData", "geoDataExif")]
    where = best_position(position(one.get("latitude"), one.get("longitude")) for one in places)
    post = Post(
        key=f"takeout#{file.as_posix()}",
        collection=collection,
        id=name.stem or file.stem,
        description=text_of(record.get("description"), "description"),
        people=items_of([person["name"] for person in record.get("people") or ()], "people"),
        url=text_of(record.get("url"), "url"),
        rating=_FAVOURITE if record.get("favorited") else None,
        origin=str(file),
        **where,
    )
    return dated(post, lambda: _taken(record, where))


def _taken(record: Mapping[str, Any], where: Mapping[str, float]) -> Taken | None:
    """The capture time. Takeout gives UTC, so it is made local only if the photo has a position."""
    import tzfpy

    given = record["photoTakenTime"] or {}
    written = str(given.get("timestamp", 0) if isinstance(given, dict) else given)
    if not re.fullmatch(r"-?\d{1,10}", written):
        raise ValueError(f"{written[:40]!r} is not a time in seconds")
    if not (seconds := int(written)):
        return None
    zone = tzfpy.get_tz(where["lon"], where["lat"]) if "lat" in where else None
    moment = (_EPOCH + timedelta(seconds=seconds)).astimezone(ZoneInfo(zone) if zone else UTC)
    offset = moment.utcoffset()
    taken = Taken(moment.replace(tzinfo=None), "second", round(offset.total_seconds() / 60) if offset else 0)
    if str(seconds) == str((record.get("creationTime") or {}).get("timestamp")):
        return replace(taken, doubt=UPLOADED)
    return taken if zone else replace(taken, doubt="its time is known only in UTC")
