"""The fields that a photo's sidecars correct or add. An exported copy has no sidecar, so it needs them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cutline.core.dates import Taken
from cutline.ingest.formats.photos import metadata
from cutline.ingest.formats.photos.capture_time import when_shot
from cutline.ingest.formats.photos.face_regions import orientation_of
from cutline.ingest.formats.photos.tagset import ALT_TEXT, TagSet


class Field(NamedTuple):
    """A metadata field. `names` are the tags that may hold it, and `size` is IPTC's limit in bytes."""

    xmp: str
    names: tuple[str, ...]
    iptc: str | None = None
    size: int = 32
    exif: str | None = None


FIELDS = {
    "headline": Field("XMP-photoshop:Headline", ("Headline",), "Headline", 256),
    "venue": Field("XMP-iptcCore:Location", metadata.VENUES, "Sub-location"),
    "city": Field("XMP-photoshop:City", metadata.CITIES, "City"),
    "country": Field(
        "XMP-photoshop:Country", ("Country", "Country-PrimaryLocationName"), "Country-PrimaryLocationName", 64
    ),
    "creator": Field("XMP-dc:Creator", metadata.CREATORS, "By-line", exif="Artist"),
    "credit line": Field("XMP-photoshop:Credit", ("Credit",), "Credit"),
    "copyright": Field("XMP-dc:Rights", metadata.RIGHTS, "CopyrightNotice", 128, "Copyright"),
}
_REPLACED = (
    *FIELDS.values(),
    Field("XMP-dc:Title", ("Title",), "ObjectName", 64),
    Field("XMP-photoshop:State", ("State",), "Province-State"),
    Field("XMP-iptcCore:CountryCode", ("CountryCode",), "Country-PrimaryLocationCode", 3),
    Field("XMP-photoshop:Source", ("Source",), "Source"),
    Field("XMP-photoshop:Instructions", ("Instructions",), "SpecialInstructions", 256),
    Field("XMP-photoshop:TransmissionReference", ("TransmissionReference",), "OriginalTransmissionReference"),
    Field("XMP-xmpRights:UsageTerms", ("UsageTerms",)),
    Field("XMP-iptcExt:Event", ("Event",)),
    Field(f"XMP-iptcCore:{ALT_TEXT}", (ALT_TEXT,)),
    Field("XMP-xmp:Rating", ("Rating",)),
    Field("XMP-xmp:Label", ("Label",)),
)
_JOINED = (
    Field("XMP-dc:Subject", ("Subject", "Keywords"), "Keywords", 64),
    Field("XMP-lr:HierarchicalSubject", ("HierarchicalSubject",)),
    Field("XMP-iptcExt:PersonInImage", ("PersonInImage",)),
)
TAGS = tuple(one.xmp for one in _REPLACED)


def sidecar_fields(files: Sequence[TagSet]) -> Iterator[tuple[Field, Sequence[str]]]:
    """Yield the sidecars' fields and values. As in reading, keywords and people are merged from all files."""
    sidecars = [tags for tags in files if tags.is_sidecar]
    for field in _REPLACED:
        if values := next(filter(None, (tags.foreign(*field.names) for tags in sidecars)), None):
            yield field, values[: None if field is FIELDS["creator"] else 1]
    added = {name for tags in files if tags.written for name in tags.written.people}
    for field in _JOINED:
        own = added if "PersonInImage" in field.names else set()
        if any(tags.every(*field.names) or (tags.written and tags.written.inherited) for tags in sidecars):
            joined = (one for tags in files for one in tags.every(*field.names) if one not in own)
            yield field, list(dict.fromkeys(joined))


def older_fields(picture: TagSet) -> Iterator[tuple[Field, Sequence[str]]]:
    """Yield the fields that a picture has in IPTC or Exif, and that its XMP lacks in whole or in part."""
    for field in (*_REPLACED, *_JOINED):
        in_xmp = picture.within(field.xmp.partition(":")[0]).every(field.xmp.partition(":")[2])
        older = picture.every(*filter(None, (field.iptc, field.exif)))
        if field in _JOINED and not set(older) <= set(in_xmp):
            yield field, list(dict.fromkeys((*in_xmp, *older)))
        elif older and not in_xmp:
            yield field, older[: None if field is FIELDS["creator"] else 1]


def sidecar_tags(files: Sequence[TagSet]) -> dict[str, str]:
    """The tags for a sidecar's orientation and date. `files` has sidecars first. An empty value deletes."""
    pictures = [tags for tags in files if not tags.is_sidecar]
    found: dict[str, str] = {}
    if (turn := orientation_of(files)) != orientation_of(pictures[:1]) and len(pictures) == 1:
        found |= dict.fromkeys(("IFD0:Orientation", "XMP-tiff:Orientation"), str(turn))
    taken = when_shot(files)
    if taken and not taken.doubt and taken != when_shot(pictures):
        found |= _date_tags(taken)
    return found


def _date_tags(taken: Taken) -> dict[str, str]:
    """The tags for a corrected date. Exif needs both date and time, so without a time the camera's stays."""
    if taken.bound or taken.until or taken.period:
        return {"XMP-iptcExt:CircaDateCreated": str(taken)}
    day, _, time = str(taken).replace("-", ":").partition("T")
    minutes = taken.offset_minutes
    zone = "" if minutes is None else f"{'+-'[minutes < 0]}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
    found = {
        "XMP-photoshop:DateCreated": f"{day} {time}{zone}" if time else day,
        "IPTC:DateCreated": f"{day}:00:00"[:10],
        "IPTC:TimeCreated": time + zone if time and zone else "",
    }
    if time:
        found |= dict.fromkeys(("ExifIFD:DateTimeOriginal", "XMP-exif:DateTimeOriginal"), f"{day} {time}")
        found["ExifIFD:OffsetTimeOriginal"] = zone
    return found


def sidecar_position(sidecars: Sequence[TagSet]) -> tuple[float, float] | None:
    found = (metadata.position_in(tags) for tags in sidecars)
    return next(((one["lat"], one["lon"]) for one in found if "lat" in one), None)
