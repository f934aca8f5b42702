"""Google Takeout: one JSON file beside each photo, and one for each album."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any
from zoneinfo import ZoneInfo

from cutline.core.dates import Taken
from cutline.core.records import Post
from cutline.ingest.formats.read_options import UPLOADED
from cutline.ingest.formats.tables.fields import items_of, position, text_of

_LONGEST_NAME = 46  # Takeout cuts a name to this many characters before ".json".
_SUFFIX = ".supplemental-metadata"
_COPY = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_FAVOURITE = 5


def companion(photo: Path, records: Mapping[str, Path]) -> Path | None:
    """The file for a photo, among its folder's by lower-case name. "a(1).jpg" has "a.jpg(1).json"."""
    stem = photo.stem.lower().removesuffix("-edited")
    numbered = _COPY.fullmatch(stem)
    for base, copy in dict.fromkeys([(stem, ""), numbered.groups("") if numbered else (stem, "")]):
        name = base + photo.suffix.lower()
        for form in (name + _SUFFIX, name, base):
            for cut in (form, form[:_LONGEST_NAME]):
                if found := records.get(f"{cut}{copy}.json"):
                    return found
    return None


def album_title(document: Mapping[str, Any]) -> str | None:
    album = document.get("albumData", document)
    is_album = (
        isinstance(album, dict) and {"title", "date"} <= album.keys() and isinstance(album["date"], dict)
    )
    return text_of(album["title"], "title") or "" if is_album else None


def takeout_post(record: Mapping[str, Any], collection: str, file: Path) -> Post:
    name = PurePosixPath((text_of(record.get("title"), "title") or file.stem).replace("\\", "/"))
    places: Sequence[Mapping[str, Any]] = [record.get(field) or {} for field in ("geoData", "geoDataExif")]
    where = next(filter(None, (position(one.get("latitude"), one.get("longitude")) for one in places)), {})
    return Post(
        key=f"takeout#{file.as_posix()}",
        collection=collection,
        id=name.stem or file.stem,
        description=text_of(record.get("description"), "description"),
        people=items_of([person["name"] for person in record.get("people") or ()], "people"),
        taken=_taken(record, where),
        url=text_of(record.get("url"), "url"),
        rating=_FAVOURITE if record.get("favorited") else None,
        origin=str(file),
        **where,
    )


def _taken(record: Mapping[str, Any], where: Mapping[str, float]) -> Taken | None:
    """Takeout gives UTC. Only the position tells the local time."""
    import tzfpy

    seconds = int(record["photoTakenTime"]["timestamp"])
    if not seconds:
        return None
    zone = tzfpy.get_tz(where["lon"], where["lat"]) if where else None
    moment = datetime.fromtimestamp(seconds, ZoneInfo(zone) if zone else UTC)
    offset = moment.utcoffset()
    taken = Taken(moment.replace(tzinfo=None), "second", round(offset.total_seconds() / 60) if offset else 0)
    if str(seconds) == str((record.get("creationTime") or {}).get("timestamp")):
        return replace(taken, doubt=UPLOADED)
    return taken if zone else replace(taken, doubt="its time is known only in UTC")
