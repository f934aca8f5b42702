"""ExifTool's tags of one file, however they were printed, and Cutline's record among them."""

import base64
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from cutline.core.records import State
from cutline.core.spelling import digest, printable
from cutline.ingest.formats.read_options import decoded
from cutline.ingest.formats.tables.fields import SURROGATE

DESCRIPTIONS = ("Description", "Caption-Abstract", "ImageDescription")
ALT_TEXT = "AltTextAccessibility"
_XMP = """Description Title Headline Subject HierarchicalSubject TagsList LastKeywordXMP CatalogSets
    PersonInImage PersonInImageWDetails RegionInfo RegionInfoMP Event Location City State Country
    LocationShown LocationCreated Creator Credit Rights Rating Label ColorLabel Colorlabels DateTimeOriginal
    CreateDate DateCreated DateTimeDigitized CircaDateCreated GPSLatitude GPSLongitude Make Model
    SerialNumber CreatorTool DigitalSourceType AltTextAccessibility Country ImageDescription Record Pick
    PickLabel Tagged RegionInfoACDSee Orientation SidecarForExtension Format"""
_IPTC = """Caption-Abstract ObjectName Headline Keywords Sub-location City Province-State
    Country-PrimaryLocationName By-line Credit CopyrightNotice DateCreated TimeCreated CodedCharacterSet
    Country-PrimaryLocationName"""
_EXIF = """ImageDescription XPTitle XPKeywords Artist Copyright DateTimeOriginal OffsetTimeOriginal
    CreateDate Make Model SerialNumber Software FileSource GPSLatitude GPSLatitudeRef GPSLongitude
    GPSLongitudeRef Orientation"""
WANTED = (
    *(
        f"{group}:{tag}"
        for group, tags in (("XMP", _XMP), ("IPTC", _IPTC), ("EXIF", _EXIF))
        for tag in tags.split()
    ),
    *(
        "XMP-dc:Description-*",
        "PNG:Description",
        "PNG:Title",
        "IPTCDigest",
        "CurrentIPTCDigest",
        "ImageDataHash",
        "ImageSize",
        "FileType",
        "Warning",
    ),
)
_BINARY = re.compile("previewdata|rasterized|icc_profile")  # Among IPTC's tags.
_DEEPEST = 6


def fingerprint(text: str) -> str:
    """A hash of a text that survives another program wrapping or trimming it."""
    return digest(" ".join(printable(text).split()))


@dataclass(frozen=True)
class ExportRecord:
    """What Cutline has put in a file. None of it is evidence when the file is read again."""

    state: State
    texts: tuple[str, ...]  # Fingerprints of the caption, whole and as IPTC cuts it.
    over: tuple[str, ...] = ()  # Those of the captions that it stands in front of.
    people: tuple[str, ...] = ()
    filled: dict[str, str] = field(default_factory=dict)  # Other tags, and their values' fingerprints.
    group: str | None = None
    regions: tuple[str, ...] = ()  # The names on the faces that it has marked.
    # Only a sidecar has these: the hashes of its pictures, when they were shot, and what it has copied from
    # them.
    pictures: tuple[str, ...] = ()
    shot: str | None = None
    inherited: dict[str, tuple[str, ...]] = field(default_factory=dict)


WRITTEN = TypeAdapter(ExportRecord)


class TagSet:
    """Tags by name, flat or with groups. Where groups differ, XMP comes before IPTC, and that before Exif."""

    def __init__(self, printed: Mapping[str, Any]) -> None:
        self._tags: dict[str, list[tuple[str, Any]]] = {}
        for name, value in printed.items():
            grouped = isinstance(value, dict) and ":" not in name and name not in _XMP.split()
            for inner, one in value.items() if grouped else [(name, value)]:
                group, _, tag = (f"{name}:{inner}" if grouped else inner).rpartition(":")
                self._tags.setdefault(tag.lower(), []).append((group, one))
        for values in self._tags.values():
            values.sort(key=lambda pair: (not pair[0].startswith("XMP"), not pair[0].startswith("IPTC")))

    def raw(self, name: str, group: str = "") -> list[Any]:
        return [value for found, value in self._tags.get(name.lower(), ()) if found.startswith(group)]

    def every(self, *names: str) -> tuple[str, ...]:
        """The distinct texts of these tags. "Region.Name" is the field Name anywhere in the tag Region."""
        found = (
            text
            for tag, _, inner in (name.partition(".") for name in names)
            for text in texts_in(self.raw(tag), inner or None, () if tag == "Record" else self._literal)
        )
        return tuple(dict.fromkeys(found))

    def first(self, *names: str) -> str | None:
        return next(iter(self.every(*names)), None)

    def within(self, group: str) -> "TagSet":
        pairs = ((name, one) for name, values in self._tags.items() for one in values)
        return TagSet({f"{found}:{name}": value for name, (found, value) in pairs if found == group})

    def items(self) -> dict[str, list[Any]]:
        """Each tag's values, with the items of a list apart."""
        return {
            tag: [item for _, value in pairs for item in _listed(value)] for tag, pairs in self._tags.items()
        }

    def filtered(self, keeps: Callable[[str, str, Any], bool]) -> "TagSet":
        """A copy with only the values and list items for which `keeps(group, lower_tag, item)` is true."""
        kept = TagSet({})
        for tag, pairs in self._tags.items():
            for group, value in pairs:
                if items := [item for item in _listed(value) if keeps(group, tag, item)]:
                    kept._tags.setdefault(tag, []).append(
                        (group, items if isinstance(value, list) else value)
                    )
        return kept

    def without_own_caption(self) -> "TagSet":
        texts = self.written.texts if self.written else ()
        return self.filtered(lambda _, __, item: not (isinstance(item, str) and fingerprint(item) in texts))

    def translations(self, name: str) -> dict[str, str]:
        """A tag's text in each language that is named."""
        tags = (one.partition("-") for one in self._tags)
        return {
            code: self.first(f"{tag}-{code}") or "" for tag, _, code in tags if code and tag == name.lower()
        }

    def encoded_texts(self) -> tuple[dict[str, tuple[str, ...]], bool]:
        """The texts of each tag that is not UTF-8, and whether any other is more than ASCII."""
        stored = {
            name: list(map(str, items)) for name, items in self.items().items() if not _BINARY.search(name)
        }
        latin = {
            name: self.every(name)
            for name in stored
            if any(_from_base64(one, self._literal) for one in stored[name])
        }
        return latin, not all(one.isascii() for values in stored.values() for one in values)

    def foreign(self, *names: str) -> tuple[str, ...]:
        """The texts that somebody other than Cutline has written."""
        own = self.written.filled.values() if self.written else ()
        return tuple(text for text in self.every(*names) if fingerprint(text) not in own)

    @cached_property
    def written(self) -> ExportRecord | None:
        with suppress(ValueError):
            return WRITTEN.validate_json(self.first("Record") or "")
        return None

    @property
    def _literal(self) -> Collection[str]:
        """Fingerprints of Cutline's own texts, which are never decoded as Base64, however they begin."""
        return (*self.written.texts, *self.written.filled.values()) if self.written else ()

    @property
    def is_sidecar(self) -> bool:
        return self.first("FileType") == "XMP"

    @property
    def clears_caption(self) -> bool:
        return self.is_sidecar and bool(self.raw("Description")) and not self.descriptions

    @property
    def descriptions(self) -> tuple[str, ...]:
        """The file's captions. IPTC's comes first if a stale digest shows that it was edited after XMP's."""
        stale = len(self.every("IPTCDigest", "CurrentIPTCDigest")) > 1
        translations = (name for name in self._tags if name.startswith("description-"))
        return self.every(*DESCRIPTIONS[1:2] * stale, *DESCRIPTIONS, *translations)


def texts_in(
    value: object, wanted: str | None = None, literal: Collection[str] = (), depth: int = 0
) -> Iterator[str]:
    """The texts in a nested value: those of the field `wanted` at any depth, or else all."""
    if depth > _DEEPEST or value is None:
        return
    if isinstance(value, list):
        for item in value:
            yield from texts_in(item, wanted, literal, depth + 1)
    elif isinstance(value, dict):
        for name, item in value.items() if not wanted or is_named_face(value) else ():
            yield from texts_in(item, None if name == wanted else wanted, literal, depth + 1)
    elif wanted is None:
        text = _from_base64(str(value), literal) or str(value)
        if text := printable(SURROGATE.sub("\ufffd", text)).strip():
            yield text


def is_named_face(region: Mapping[str, Any]) -> bool:
    """Whether a region is a face, not a pet or focus point, whose name is no ACDSee guess or rejection."""
    return region.get("Type", "Face") == "Face" and is_confirmed(region.get("NameAssignType"))


def is_confirmed(assigned: object) -> bool:
    return str(assigned).lower() not in ("auto", "denied")


def _from_base64(text: str, literal: Collection[str]) -> str | None:
    """Decode a value that ExifTool gave as Base64 because it is not UTF-8. None for any other value."""
    if text.startswith("base64:") and fingerprint(text) not in literal:
        try:
            (data := base64.b64decode(text[7:], validate=True)).decode()
        except UnicodeDecodeError:
            return decoded(data).unicode_markup
        except ValueError:
            pass
    return None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
