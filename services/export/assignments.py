"""The tags that put one caption in one file, as ExifTool's arguments."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from anyascii import anyascii

from cutline.core.boxes import Box
from cutline.core.records import Decision
from cutline.core.spelling import squash
from cutline.ingest.formats.photos import metadata
from cutline.ingest.formats.photos.exiftool import escaped
from cutline.ingest.formats.photos.tagset import ALT_TEXT, WRITTEN, TagSet, Written, fingerprint
from cutline.services.export.desk_profile import Profile
from cutline.services.export.outgoing import Gps, blurred
from cutline.services.export.region_tags import region_arguments

_WRITERS = {"draft": "Cutline (draft)", "accepted": "Cutline", "edited": "Cutline (edited)"}
_IPTC_CAPTION = 2_000  # Bytes.
# A profile's field: its tag in XMP, its tag and size in IPTC, and the tags that show it to be filled already.
_FILLED = {
    "headline": ("XMP-photoshop:Headline", "Headline", 256, ("Headline",)),
    "venue": ("XMP-iptcCore:Location", "Sub-location", 32, metadata.VENUES),
    "city": ("XMP-photoshop:City", "City", 32, metadata.CITIES),
    "country": (
        "XMP-photoshop:Country",
        "Country-PrimaryLocationName",
        64,
        ("Country", "Country-PrimaryLocationName"),
    ),
    "creator": ("XMP-dc:Creator", "By-line", 32, metadata.CREATORS),
    "copyright": ("XMP-dc:Rights", "CopyrightNotice", 128, metadata.RIGHTS),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def writable(text: str) -> str:
    return _NOT_XML.sub(" ", text).strip()


@dataclass
class Assignments:
    """`target` is the file's own tags, and `files` those of all the photo's files."""

    target: TagSet
    files: Sequence[TagSet]
    with_iptc: bool
    _values: dict[str, list[str]] = field(default_factory=dict)
    _filled: dict[str, str] = field(default_factory=dict)

    def human(self, text: str, values: Profile) -> list[str]:
        """A person's caption, which nothing may mark as Cutline's."""
        self._describe(text)
        self._fill(values)
        return self._arguments()

    def own(
        self,
        caption: Decision,
        values: Profile,
        over: Sequence[str],
        overwrite: bool,
        faces: Mapping[str, Box],
    ) -> list[str]:
        """A region from an earlier export stays for as long as the caption has that person."""
        texts = self._describe(caption.text)
        self._fill(values)
        self._values["XMP-photoshop:CaptionWriter"] = [_WRITERS[caption.state]]
        self._iptc("Writer-Editor", _WRITERS[caption.state], 32)
        if caption.alt_text and (overwrite or not self._has(ALT_TEXT)):
            self._set(f"XMP-iptcCore:{ALT_TEXT}", caption.alt_text)
        earlier = {name for tags in self.files if tags.written for name in tags.written.people}
        shown = [name for tags in self.files for name in tags.every("PersonInImage") if name not in earlier]
        added = tuple(name for name in caption.people if squash(name) not in map(squash, shown))
        if added or earlier:
            self._values["XMP-iptcExt:PersonInImage"] = list(dict.fromkeys([*shown, *added]))
        kept = self.target.written.filled if self.target.written else {}
        marked = self.target.written.regions if self.target.written else ()
        staying = [name for name in marked if name in caption.people and name not in faces]
        record = Written(
            caption.state,
            texts,
            tuple(sorted(over)),
            added,
            kept | self._filled,
            caption.group,
            (*staying, *faces),
        )
        self._values["XMP-cutline:Record"] = [WRITTEN.dump_json(record, exclude_defaults=True).decode()]
        dropped = [name for name in marked if name not in staying]
        return [*self._arguments(), *region_arguments(faces, dropped, self.target, self.files)]

    def withdrawn(self, original: str, written: Written) -> list[str]:
        """The file as it was before Cutline's caption, but for the fields of a desk profile."""
        self._describe(original)
        self._iptc("Writer-Editor", "", 32)
        shown = [name for name in self.target.every("PersonInImage") if name not in written.people]
        self._values |= {
            "XMP-photoshop:CaptionWriter": [],
            "XMP-cutline:Record": [],
            "XMP-iptcExt:PersonInImage": shown,
        }
        if not self.target.foreign(ALT_TEXT):
            self._values[f"XMP-iptcCore:{ALT_TEXT}-x-default"] = []
        return [*self._arguments(), *region_arguments({}, written.regions, self.target, self.files)]

    def _describe(self, text: str) -> tuple[str, ...]:
        """Exif's description is kept in step only where there is one."""
        self._values["XMP-dc:Description-x-default"] = [text]
        for group, tag in (
            ("IFD0", "ImageDescription"),
            ("PNG", "Description"),
            ("XMP-tiff", "ImageDescription"),
        ):
            if self.target.raw(tag, group):
                self._values[f"{group}:{tag}"] = [text]
        cut = self._iptc("Caption-Abstract", text, _IPTC_CAPTION)
        return tuple(dict.fromkeys(map(fingerprint, (text, cut or text))))

    def _fill(self, values: Profile) -> None:
        for name, (xmp, iptc, size, tags) in _FILLED.items():
            if name in values and not self._has(*tags):
                self._set(xmp, values[name])
                if cut := self._iptc(iptc, values[name], size):
                    self._filled[iptc] = fingerprint(cut)

    def _has(self, *tags: str) -> bool:
        return any(one.foreign(*tags) for one in self.files)

    def _set(self, tag: str, value: str) -> None:
        self._values[tag + "-x-default" * tag.endswith((ALT_TEXT, "Rights"))] = [value]
        self._filled[tag.partition(":")[2]] = fingerprint(writable(value))

    def _iptc(self, tag: str, text: str, size: int) -> str | None:
        """The text as it will stand. A record not marked as UTF-8 stays Latin, for its other texts' sake."""
        if not self.with_iptc:
            return None
        text = writable(text)
        if not self._has_iptc:
            self._values["IPTC:CodedCharacterSet"] = ["\x1b%G"]
        elif "%G" not in (self.target.first("CodedCharacterSet") or ""):
            text = "".join(one if one.encode("cp1252", "ignore") else anyascii(one) for one in text)
        text = text.encode()[:size].decode(errors="ignore").strip()
        self._values[f"IPTC:{tag}"] = [text]
        return text

    @property
    def _has_iptc(self) -> bool:
        return bool(self.target.raw("CurrentIPTCDigest"))

    def _arguments(self) -> list[str]:
        digest = ["-Photoshop:IPTCDigest=new"] * (self.with_iptc and bool(self.target.raw("IPTCDigest")))
        written = (
            f"-{tag}={value if tag.endswith('Set') else escaped(writable(value))}"
            for tag, values in self._values.items()
            for value in values or [""]
        )
        return [*written, *digest]


def gps_arguments(lat: float | None, lon: float | None, gps: Gps) -> Iterator[str]:
    if gps != "keep":
        yield from ("-GPS:all=", "-XMP:*GPS*=", "-XMP-drone-dji:all=")
    if gps == "coarse" and (position := blurred(lat, lon, gps)):
        for tag, degrees, sides in zip(
            ("GPS:GPSLatitude", "GPS:GPSLongitude"), position, ("NS", "EW"), strict=True
        ):
            yield from (f"-{tag}={abs(degrees)}", f"-{tag}Ref={sides[degrees < 0]}")
