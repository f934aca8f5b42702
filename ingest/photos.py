"""Photos with embedded captions, keywords, people, date and position."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.core.taken import Taken, parse_taken
from cutline.ingest.exiftool import read_tags

SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".heic", ".heif"})
_BATCH = 100
_UNDECODED = re.compile("[\ud800-\udfff]")
_TAGS = (
    *(f"MWG:{tag}" for tag in ("Description", "Keywords", "Creator", "Copyright", "Location", "City")),
    *("MWG:DateTimeOriginal", "MWG:CreateDate", "Composite:GPSLatitude", "Composite:GPSLongitude"),
    *("XMP:GPSLatitude", "XMP:GPSLongitude", "Title", "ObjectName", "PersonInImage", "RegionName"),
    *("Event", "Credit", "ImageDataHash"),
)


def read_photos(
    exiftool: Sequence[str], files: Sequence[Path], root: Path, collection: str
) -> Iterator[tuple[Path, Post] | Problem]:
    """Each file's post. Its id is its path below `root`; its key is a hash of the picture data alone."""
    for start in range(0, len(files), _BATCH):
        batch = files[start : start + _BATCH]
        for file, tags in zip(
            batch, read_tags(exiftool, [file.resolve() for file in batch], _TAGS), strict=True
        ):
            if "Error" in tags or "ImageDataHash" not in tags:
                yield Problem(
                    str(file), None, f"not a readable photo ({tags.get('Error', 'no picture data')})"
                )
            elif _UNDECODED.search(f"{file}{file.resolve()}"):
                yield Problem(ascii(str(file))[1:-1], None, "the file's name is not valid text; rename it")
            else:
                yield file, _post(tags, file, root, collection)


def _post(tags: dict[str, Any], file: Path, root: Path, collection: str) -> Post:
    def every(*names: str) -> tuple[str, ...]:
        values = [tags[name] for name in names if name in tags]
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        return tuple(dict.fromkeys(filter(None, (str(item).strip() for item in items))))

    def first(*names: str) -> str | None:
        return next(iter(every(*names)), None)

    lat = lon = None
    with suppress(KeyError, ValueError):
        position = float(tags["GPSLatitude"]), float(tags["GPSLongitude"])
        if any(position) and abs(position[0]) <= 90 and abs(position[1]) <= 180:
            lat, lon = position
    return Post(
        key=f"photo#{tags['ImageDataHash']}",
        collection=collection,
        id=file.relative_to(root).with_suffix("").as_posix(),
        title=first("Title", "ObjectName"),
        description=first("Description"),
        tags=every("Keywords"),
        taken=_first_date(every("DateTimeOriginal", "CreateDate")),
        owner=first("Creator"),
        license=first("Copyright"),
        lat=lat,
        lon=lon,
        image=str(file.resolve()),
        people=every("PersonInImage", "RegionName"),
        event=first("Event"),
        venue=first("Location"),
        city=first("City"),
        credit=first("Credit"),
    )


def _first_date(values: Sequence[str]) -> Taken | None:
    """A camera whose clock was never set writes zeros or blanks, which is no date."""
    for value in values:
        with suppress(ValueError):
            return parse_taken(value)
    return None
