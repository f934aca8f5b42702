"""The faces that Cutline has recognised, as regions for photo managers."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cutline.core.boxes import Box
from cutline.graph.posts.post_store import StoredPost
from cutline.ingest.formats.photos.exiftool import escaped
from cutline.ingest.formats.photos.face_regions import orientation_files, orientation_of, stored_size
from cutline.ingest.formats.photos.tagset import TagSet

_GROUP = "XMP-mwg-rs"


def recognised(stored: StoredPost, people: Sequence[str]) -> dict[str, Box]:
    """The face of each of the caption's people, unless somebody has marked it already."""
    marked = {one.name for one in stored.post.regions}
    return {
        one.name: Box(*seen.box)
        for one in (stored.draft.cast if stored.draft else ())
        for seen in one.seen
        if seen.kind == "face" and one.name in people and one.name not in marked
    }


def region_arguments(
    faces: Mapping[str, Box], dropped: Sequence[str], target: TagSet, files: Sequence[TagSet]
) -> Iterator[str]:
    """ExifTool's arguments to add face regions and remove Cutline's `dropped` ones. Other regions stay."""
    files = orientation_files(
        target, files, next((one for one in target.raw("RegionInfo") if isinstance(one, dict)), {})
    )
    yield from (f"-{_GROUP}:RegionList-={{Name={_field(name)}}}" for name in dropped)
    for name, shown in faces.items():
        box = shown.stored(orientation_of(files))
        area = f"X={box.x:.4f},Y={box.y:.4f},W={box.width:.4f},H={box.height:.4f},Unit=normalized"
        yield f"-{_GROUP}:RegionList+={{Name={_field(name)},Type=Face,Area={{{area}}}}}"
    if faces and not target.raw("RegionInfo") and (size := stored_size(files)):
        yield f"-{_GROUP}:RegionAppliedToDimensions={{W={size[0]},H={size[1]},Unit=pixel}}"


def _field(text: str) -> str:
    """Escape text so that it stays one value within an ExifTool structure."""
    return escaped(re.sub(r"[|,\[\]{}]", r"|\g<0>", text))
