"""Flickr's records: the replies of its API, and the files of an account's export."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from cutline.core.date_notation import says_undated
from cutline.core.dates import UPLOADED, Taken, parse_taken
from cutline.core.records import Post
from cutline.ingest.formats.tables.fields import dated, items_of, position, text_of

FLICKR = "flickr"  # Its ids are unique, so every file shares one collection.
_MILLIONTHS = 1_000_000
# The API's numbers, from flickr.photos.licenses.getInfo.
_LICENSES = {
    "0": "All Rights Reserved",
    **{
        str(at): f"CC {terms} 2.0"
        for at, terms in enumerate(("BY-NC-SA", "BY-NC", "BY-NC-ND", "BY", "BY-SA", "BY-ND"), 1)
    },
    "7": "No known copyright restrictions",
    "8": "United States Government Work",
    "9": "CC0 1.0",
    "10": "Public Domain Mark",
    **{
        str(at): f"CC {terms} 4.0"
        for at, terms in enumerate(("BY", "BY-SA", "BY-ND", "BY-NC", "BY-NC-SA", "BY-NC-ND"), 11)
    },
}


def id_in_name(photo: Path) -> str | None:
    """The Flickr id in a name like `title_ID_o.jpg` or `ID_secret_o.jpg`. A title may be a number too."""
    found = re.match(r"(\d{4,})_(?=\d*[a-f])[0-9a-f]{10}_o$", photo.stem) or re.search(
        r"(?:^|_)(\d{4,})(?:_o)?$", photo.stem
    )
    return found[1] if found else None


def photos_in(reply: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The photos of a search, a stream, an album or `getInfo`. Raises ValueError for a refusal."""
    if reply.get("stat") == "fail":
        raise ValueError(f"Flickr refused the request: {str(reply.get('message'))[:200]}")
    listing = reply.get("photos") or reply.get("photoset") or {"photo": [reply["photo"]]}
    shared = {name: listing[name] for name in ("owner", "ownername") if name in listing}
    for photo in listing["photo"]:
        yield shared | {"album": listing.get("title")} | photo


def api_post(photo: Mapping[str, Any], origin: str | None) -> Post:
    owner, dates, place = (
        one if isinstance(one := photo.get(name), dict) else {} for name in ("owner", "dates", "location")
    )
    tags = photo.get("tags") or ""
    user = owner.get("nsid") or photo.get("owner")
    licence = _text(photo.get("license"))
    post = replace(
        _post(photo["id"], origin),
        title=_text(photo.get("title")),
        description=_text(photo.get("description")),
        tags=items_of(
            tags.split() if isinstance(tags, str) else [tag.get("raw") or _text(tag) for tag in tags["tag"]],
            "tags",
        ),
        owner=_text(owner.get("realname") or owner.get("username") or photo.get("ownername") or user),
        url=f"https://www.flickr.com/photos/{user}/{photo['id']}/" if user else None,
        license=_LICENSES.get(licence or "", licence),
        city=_text(place.get("locality")),
        albums=items_of([_text(photo.get("album"))], "album"),
        **position((place or photo).get("latitude"), (place or photo).get("longitude")),
    )
    written, granularity, unknown = (
        dates.get(f"taken{part}") or photo.get(f"datetaken{part}") for part in ("", "granularity", "unknown")
    )
    return dated(post, lambda: _taken(written, granularity, str(unknown) == "1"))


def export_post(record: Mapping[str, Any], origin: str) -> Post:
    geo = record.get("geo") or {}
    geo = geo[0] if isinstance(geo, list) else geo
    degrees = [str(geo.get(name) or 0) for name in ("latitude", "longitude")]
    url = _text(record.get("photopage"))
    post = replace(
        _post(record["id"], origin),
        title=_text(record.get("name")),
        description=_text(record.get("description")),
        tags=items_of([tag["tag"] for tag in record.get("tags") or ()], "tags"),
        owner=found[1] if (found := re.search(r"/photos/([^/]+)/", url or "")) else None,
        url=url,
        license=_text(record.get("license")),
        albums=items_of([album.get("title") for album in record.get("albums") or ()], "albums"),
        **position(*(int(one) / _MILLIONTHS if re.fullmatch(r"-?\d{1,12}", one) else one for one in degrees)),
    )
    written = record.get("date_taken")
    return dated(post, lambda: _taken(written, 0, written == record.get("date_imported")))


def _post(written: object, origin: str | None) -> Post:
    if not (identifier := text_of(written, "id")):
        raise ValueError("the photo has no id")
    return Post(f"{FLICKR}#{identifier}", FLICKR, identifier, origin=origin, partial=True)


def _text(value: object) -> str | None:
    return text_of(value.get("_content") if isinstance(value, dict) else value, "a field")


def _taken(written: object, granularity: object, unknown: bool) -> Taken | None:
    """Parse a date at Flickr's granularity: 0 (exact), 4 (a month), 6 (a year) or 8 (circa)."""
    if not written or says_undated(str(written)):
        return None
    taken = parse_taken(str(written))
    year = Taken(datetime(taken.moment.year, 1, 1), "year")
    month = Taken(datetime(taken.moment.year, taken.moment.month, 1), "month")
    taken = {"4": month, "6": year, "8": replace(year, bound="circa")}.get(str(granularity), taken)
    return replace(taken, doubt=UPLOADED) if unknown else taken
