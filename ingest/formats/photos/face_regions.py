"""Read the face regions that photo managers have marked, in the coordinates of the upright picture."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cutline.core.boxes import Box
from cutline.core.records import Region
from cutline.ingest.formats.photos.face_labels import name_in
from cutline.ingest.formats.photos.tagset import TagSet, is_named_face

# Each scheme's tag and its list of regions: the Metadata Working Group's, ACDSee's and Microsoft's.
_SCHEMES = (("RegionInfo", "RegionList"), ("RegionInfoACDSee", "RegionList"), ("RegionInfoMP", "Regions"))
_MAX_REGIONS = 500
# Exif's codes from 2 to 8, as ExifTool prints them without -n.
_TURNS = (
    "Mirror horizontal",
    "Rotate 180",
    "Mirror vertical",
    "Mirror horizontal and rotate 270 CW",
    "Rotate 90 CW",
    "Mirror horizontal and rotate 90 CW",
    "Rotate 270 CW",
)


def face_regions(files: Sequence[TagSet]) -> tuple[Region, ...]:
    """The faces from all files and schemes. Of duplicates the first is kept, unless it has no name."""
    found: list[Region] = []
    for tags in files:
        for tag, inner in _SCHEMES:
            for info in (one for one in tags.raw(tag) if isinstance(one, dict)):
                regions = list(_regions(info, inner, orientation_files(tags, files, info)))
                named = {one.name for one in found}
                regions = [one for one in regions if not (one.name and one.name in named)]
                found = [
                    one for one in found if one.name or not any(one.box.meets(new.box) for new in regions)
                ]
                found += [new for new in regions if not any(one.box.meets(new.box) for one in found)]
    return tuple(found)


def orientation_files(tags: TagSet, files: Sequence[TagSet], info: Mapping[str, Any]) -> list[TagSet]:
    """The files that give the orientation of one file's regions. A raw file's may differ from its JPEG's.

    A sidecar's regions belong to the picture that has their shape, or else to the raw file, which comes last.
    """
    pictures = [one for one in files if not one.is_sidecar]
    if not pictures[1:]:
        return list(files)
    if tags in pictures:
        return [tags]
    return [
        tags,
        next((one for one in reversed(pictures) if not _has_other_shape(info, [one])), pictures[-1]),
    ]


def orientation_of(files: Sequence[TagSet]) -> int:
    text = next(filter(None, (tags.first("Orientation") for tags in files)), "")
    return _TURNS.index(text) + 2 if text in _TURNS else int(text) if text in tuple("2345678") else 1


def stored_size(files: Sequence[TagSet]) -> tuple[int, int] | None:
    """The picture's width and height in pixels, before it is turned."""
    text = next(filter(None, (tags.first("ImageSize") for tags in files)), "")
    width, _, height = text.replace("x", " ").partition(" ")
    return (int(width), int(height)) if width.isdecimal() and height.isdecimal() else None


def _regions(info: Mapping[str, Any], inner: str, files: Sequence[TagSet]) -> Iterator[Region]:
    listed = info.get(inner)
    orientation = 1 if _is_turned_already(info, files) else orientation_of(files)
    for region in listed[:_MAX_REGIONS] if isinstance(listed, list) else ():
        with suppress(ValueError, TypeError, KeyError, AttributeError, ZeroDivisionError):
            box = _box(region, info)
            sound = all(map(math.isfinite, box)) and min(box.width, box.height) > 0
            if region.get("Type", "Face") == "Face" and sound and Box(0, 0, 1, 1).holds(box):
                label = TagSet({"Name": region.get("Name") or region.get("PersonDisplayName")}).first("Name")
                yield Region(
                    box.upright(orientation).clipped(),
                    name_in(label or "") if is_named_face(region) else None,
                )


def _box(region: Mapping[str, Any], info: Mapping[str, Any]) -> Box:
    if "Rectangle" in region:
        left, top, width, height = map(float, region["Rectangle"].split(","))
        return Box(left, top, left + width, top + height)
    area = region.get("Area") or region.get("DLYArea") or region["ALGArea"]
    whole = info["AppliedToDimensions"] if area.get("Unit") == "pixel" else {"W": 1, "H": 1}
    return Box.around(
        *(float(area[name]) / float(whole[side]) for name, side in zip("XYWH", "WHWH", strict=True))
    )


def _is_turned_already(info: Mapping[str, Any], files: Sequence[TagSet]) -> bool:
    """Whether the regions refer to the rotated picture, as some programs write them, not the stored one."""
    return orientation_of(files) >= 5 and _has_other_shape(info, files)


def _has_other_shape(info: Mapping[str, Any], files: Sequence[TagSet]) -> bool:
    with suppress(ValueError, TypeError, KeyError):
        width, height = (float(info["AppliedToDimensions"][side]) for side in "WH")
        if size := stored_size(files):
            return (width - height) * (size[0] - size[1]) < 0
    return False
