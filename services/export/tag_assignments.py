"""The tags that put one caption in one file, as ExifTool's arguments."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cutline.core.boxes import Box
from cutline.core.records import Decision
from cutline.core.spelling import squash
from cutline.ingest.formats.photos.exiftool import escaped
from cutline.ingest.formats.photos.sidecar_inheritance import (
    marks_of,
    picture_marks,
    shot_mark,
    xmp_of,
)
from cutline.ingest.formats.photos.tagset import (
    ALT_TEXT,
    DESCRIPTIONS,
    WRITTEN,
    ExportRecord,
    TagSet,
    fingerprint,
)
from cutline.services.export import sidecar_fields
from cutline.services.export.desk_profile import Profile
from cutline.services.export.outgoing import Gps, blurred
from cutline.services.export.region_tags import region_arguments

_WRITERS = {"draft": "Cutline (draft)", "accepted": "Cutline", "edited": "Cutline (edited)"}
IPTC_CAPTION = 2_000  # Bytes.
# Other places in which programs repeat a caption.
_COMMENT_TAGS = (
    "ExifIFD:UserComment",
    "IFD0:XPComment",
    "XMP-exif:UserComment",
    "XMP-acdsee:Notes",
    "File:Comment",
)
_IN_LANGUAGES = (ALT_TEXT, "Description", "Rights", "Title", "Event", "UsageTerms")
# What writing needs to know of a file, besides what reading does.
ALSO_READ = (
    "IPTC:all",
    "XMP-photoshop:CaptionWriter",
    f"XMP-iptcCore:{ALT_TEXT}-*",
    *_COMMENT_TAGS,
    *sidecar_fields.TAGS,
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def writable(text: str) -> str:
    return _NOT_XML.sub(" ", text).strip()


@dataclass
class TagAssignments:
    """Builds ExifTool's arguments for one file. `target` has its tags, and `files` all the photo's files'."""

    target: TagSet
    files: Sequence[TagSet]
    with_iptc: bool
    _values: dict[str, list[str]] = field(default_factory=dict)
    _filled: dict[str, str] = field(default_factory=dict)
    _sidecar: dict[str, Any] = field(default_factory=dict)  # For the record.

    def start_from(self, pictures: Sequence[TagSet], is_new: bool, has_faces: bool) -> list[str]:
        """Start a new sidecar from its photo's metadata, since programs read it instead of the photo's XMP.

        One that gains its first regions gets the photo's too. Returns the tags to copy, as arguments.
        """
        earlier = self.target.written.inherited if self.target.written and not is_new else {}
        self._sidecar = {
            "pictures": picture_marks(pictures),
            "shot": shot_mark(pictures),
            "inherited": earlier,
        }
        source, copied = xmp_of(pictures), []
        if pictures and is_new:
            own = {one.xmp: values for one, values in sidecar_fields.older_fields(pictures[0])}
            self._values |= {_in_default_language(tag): list(values) for tag, values in own.items()}
            values = source.items() | {
                tag.partition(":")[2].lower(): list(texts) for tag, texts in own.items()
            }
            values.pop("record", None)
            self._sidecar["inherited"], copied = marks_of(values), ["-XMP:all", "--XMP-tiff:Orientation"]
        elif has_faces and source.raw("RegionInfo") and not self.target.raw("RegionInfo"):
            self._sidecar["inherited"], copied = (
                earlier | marks_of({"RegionInfo": source.raw("RegionInfo")}),
                ["-XMP-mwg-rs:all"],
            )
        return copied

    def copy_sidecar_fields(self, files: Sequence[TagSet]) -> None:
        """Copy the fields of the sidecars among these files into the target."""
        for one, values in sidecar_fields.sidecar_fields(files):
            self._values[_in_default_language(one.xmp)] = list(values)
            if one.iptc and self.with_iptc:
                self._values[f"IPTC:{one.iptc}"] = [_cut(value, one.size) for value in values]
            if one.exif and self.target.raw(one.exif, "IFD0"):
                self._values[f"IFD0:{one.exif}"] = ["; ".join(values)]
        self._values |= {tag: [value] for tag, value in sidecar_fields.sidecar_tags(files).items()}

    def put_alt_text(self, text: str | None, provenance: str, overwrite: bool) -> None:
        if text and (overwrite or not self._has(ALT_TEXT)):
            self._set(f"XMP-iptcCore:{ALT_TEXT}", text)
            self._sync_languages(f"XMP-iptcCore:{ALT_TEXT}", self.target.every(ALT_TEXT), text, True)
            self._values["XMP-cutline:AltTextProvenance"] = [provenance]

    def without_caption(self) -> list[str]:
        """The arguments for a file that gets only an alt text. Its record keeps any earlier caption."""
        earlier = self.target.written or ExportRecord("accepted", ())
        self._record(replace(earlier, filled=earlier.filled | self._filled, **self._sidecar))
        return self._arguments()

    def human(self, text: str, values: Profile) -> list[str]:
        """The arguments to write a person's caption, without marking it as Cutline's."""
        self._set_caption(text)
        self._fill(values)
        return self._arguments()

    def own(
        self,
        caption: Decision,
        values: Profile,
        over: Sequence[str],
        provenance: str,
        faces: Mapping[str, Box],
    ) -> list[str]:
        """The arguments to write Cutline's caption. Earlier regions stay while it names their person."""
        texts = self._set_caption(caption.text, replaces=True)
        self._fill(values)
        if not self._has_own_writer():
            self._values["XMP-photoshop:CaptionWriter"] = [_WRITERS[caption.state]]
            self._iptc("Writer-Editor", _WRITERS[caption.state], 32)
        self._values["XMP-cutline:CaptionProvenance"] = [provenance]
        earlier = {name for tags in self.files if tags.written for name in tags.written.people}
        shown = [name for tags in self.files for name in tags.every("PersonInImage") if name not in earlier]
        added = tuple(name for name in caption.people if squash(name) not in map(squash, shown))
        if added or earlier or set(self.target.every("PersonInImage")) - set(shown):
            self._values["XMP-iptcExt:PersonInImage"] = list(dict.fromkeys([*shown, *added]))
        kept = self.target.written.filled if self.target.written else {}
        marked = self.target.written.regions if self.target.written else ()
        staying = [name for name in marked if name in caption.people and name not in faces]
        record = ExportRecord(
            caption.state,
            texts,
            tuple(sorted(over)),
            added,
            kept | self._filled,
            caption.group,
            (*staying, *faces),
            **self._sidecar,
        )
        self._record(record)
        dropped = [name for name in marked if name not in staying]
        return [*self._arguments(), *region_arguments(faces, dropped, self.target, self.files)]

    def withdrawn(self, original: str, written: ExportRecord) -> list[str]:
        """The arguments to restore the file's original caption. A desk profile's fields stay."""
        self._set_caption(original)
        if not self._has_own_writer():
            self._iptc("Writer-Editor", "", 32)
            self._values["XMP-photoshop:CaptionWriter"] = []
        shown = [name for name in self.target.every("PersonInImage") if name not in written.people]
        self._values |= {
            "XMP-cutline:all": [],
            "XMP-iptcExt:PersonInImage": shown,
        }
        if not self.target.foreign(ALT_TEXT):
            self._values[f"XMP-iptcCore:{ALT_TEXT}-x-default"] = []
            self._sync_languages(f"XMP-iptcCore:{ALT_TEXT}", self.target.every(ALT_TEXT), "", False)
        return [*self._arguments(), *region_arguments({}, written.regions, self.target, self.files)]

    def _record(self, record: ExportRecord) -> None:
        self._values["XMP-cutline:Record"] = [WRITTEN.dump_json(record, exclude_defaults=True).decode()]

    def _set_caption(self, text: str, replaces: bool = False) -> tuple[str, ...]:
        """Set the caption in each tag that holds it (Exif's only if present), and return its fingerprints."""
        self._values["XMP-dc:Description-x-default"] = [text]
        old = self.target.every(*DESCRIPTIONS)
        self._sync_languages("XMP-dc:Description", old, text, replaces)
        for group, _, tag in (one.partition(":") for one in _COMMENT_TAGS):
            if set(map(fingerprint, self.target.within(group).every(tag))) & set(map(fingerprint, old)):
                self._values[f"{group}:{tag}"] = [text]
        if (
            replaces
            and len(word := self.target.within("IFD0").every("ImageDescription")) == 1
            and " " not in word[0]
        ):
            self._values["XMP-cutline:ExifDescription"] = list(word)  # It may be a person's after all.
        for group, tag in (
            ("IFD0", "ImageDescription"),
            ("PNG", "Description"),
            ("XMP-tiff", "ImageDescription"),
        ):
            if self.target.raw(tag, group):
                self._values[f"{group}:{tag}"] = [text]
        cut = self._iptc("Caption-Abstract", text, IPTC_CAPTION)
        return tuple(dict.fromkeys(map(fingerprint, (text, cut or text))))

    def _sync_languages(self, tag: str, old: Sequence[str], text: str, replaces: bool) -> None:
        """Update the language variants in which programs repeat the default text. Translations stay."""
        for language, said in self.target.translations(tag.partition(":")[2]).items():
            repeats, english = fingerprint(said) in map(fingerprint, old), language.partition("-")[0] == "en"
            if fingerprint(said) != fingerprint(text) and (repeats or (english and replaces)):
                self._values[f"{tag}-{language}"] = [text] if english else []

    def _fill(self, values: Profile) -> None:
        for name, one in sidecar_fields.FIELDS.items():
            if name in values and not self._has(*one.names):
                self._set(one.xmp, values[name])
                if one.iptc and (cut := self._iptc(one.iptc, values[name], one.size)):
                    self._filled[one.iptc] = fingerprint(cut)

    def _has_own_writer(self) -> bool:
        """Whether the desk has named its Caption Writer."""
        named = {
            one for tags in (self.target, *self.files) for one in tags.every("CaptionWriter", "Writer-Editor")
        }
        return not named <= set(_WRITERS.values())

    def _has(self, *tags: str) -> bool:
        return any(one.foreign(*tags) for one in self.files)

    def _set(self, tag: str, value: str) -> None:
        self._values[_in_default_language(tag)] = [value]
        self._filled[tag.partition(":")[2]] = fingerprint(writable(value))

    def _iptc(self, tag: str, text: str, size: int) -> str | None:
        """Set an IPTC tag, and return the text as cut to `size` bytes, or None if the file gets no IPTC."""
        if not self.with_iptc:
            return None
        self._values[f"IPTC:{tag}"] = [cut := _cut(text, size)]
        return cut

    def _settle_encoding(self) -> bool:
        """Choose the IPTC record's one encoding. Returns whether its other texts are rewritten in UTF-8.

        An unmarked record stays Latin only if it is that throughout, and the new texts fit in.
        """
        record = self.target.within("IPTC")
        if not self.with_iptc or "%G" in (record.first("CodedCharacterSet") or ""):
            return False
        latin, unicode = record.encoded_texts()
        new = "".join(
            one for tag, values in self._values.items() if tag.startswith("IPTC:") for one in values
        )
        fits = new.encode("cp1252", "replace").decode("cp1252") == new
        if self.target.raw("CurrentIPTCDigest") and fits and not unicode and (latin or new.isascii()):
            return False
        self._values["IPTC:CodedCharacterSet"] = ["\x1b%G"]
        given = {tag.lower() for tag in self._values}
        self._values |= {
            f"IPTC:{tag}": list(texts) for tag, texts in latin.items() if f"iptc:{tag}" not in given
        }
        return bool(latin)

    def _arguments(self) -> list[str]:
        # A text may outgrow IPTC's limit in UTF-8, and is kept whole all the same.
        lenient = ["-m"] * self._settle_encoding()
        digest = ["-Photoshop:IPTCDigest=new"] * (self.with_iptc and bool(self.target.raw("IPTCDigest")))
        written = (
            f"-{tag}={value if tag.endswith('Set') else escaped(writable(value))}"
            for tag, values in self._values.items()
            for value in values or [""]
        )
        return [*lenient, *written, *digest]


def _cut(text: str, size: int) -> str:
    return writable(text).encode()[:size].decode(errors="ignore").strip()


def _in_default_language(tag: str) -> str:
    return tag + "-x-default" * tag.endswith(_IN_LANGUAGES)


def gps_arguments(place: tuple[float | None, float | None], gps: Gps, is_corrected: bool) -> Iterator[str]:
    """ExifTool's arguments to keep, round or remove the position, or set one that a sidecar has corrected."""
    if gps != "keep":
        yield from ("-GPS:all=", "-XMP:*GPS*=", "-XMP-drone-dji:all=")
    elif is_corrected:
        yield from ("-XMP-exif:GPSLatitude=", "-XMP-exif:GPSLongitude=")
    if (gps == "coarse" or is_corrected) and (position := blurred(*place, gps)):
        for tag, degrees, sides in zip(
            ("GPS:GPSLatitude", "GPS:GPSLongitude"), position, ("NS", "EW"), strict=True
        ):
            yield from (f"-{tag}={abs(degrees)}", f"-{tag}Ref={sides[degrees < 0]}")
