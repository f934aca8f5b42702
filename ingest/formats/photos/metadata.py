"""A post from the XMP, IPTC and Exif of a photo's files."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from cutline.core.records import Decision, Post
from cutline.ingest.formats.photos.boilerplate import is_boilerplate
from cutline.ingest.formats.photos.capture_time import unread_date, when_shot
from cutline.ingest.formats.photos.face_labels import names_in
from cutline.ingest.formats.photos.face_regions import face_regions
from cutline.ingest.formats.photos.keyword_trees import SEPARATOR, keyword_fields, split_list
from cutline.ingest.formats.photos.tagset import ALT_TEXT, DESCRIPTIONS, TagSet, fingerprint, is_confirmed
from cutline.ingest.formats.tables.fields import best_position, dated, position, stars
from cutline.ingest.text.clean import clean, file_names
from cutline.ingest.text.headings import is_person_heading

TITLES = ("Title", "ObjectName", "XPTitle", "Headline")
CREATORS = ("Creator", "By-line", "Artist")
RIGHTS = ("Rights", "CopyrightNotice", "Copyright")
# With -struct, ExifTool gives the first form of these; without it, the second.
VENUES = (
    "LocationShown.Sublocation",
    "LocationShownSublocation",
    "Location",
    "Sub-location",
    "LocationCreated.Sublocation",
    "LocationCreatedSublocation",
)
CITIES = ("LocationShown.City", "LocationShownCity", "City", "LocationCreated.City", "LocationCreatedCity")
_STATES = ("LocationShown.ProvinceState", "State", "Province-State", "LocationCreated.ProvinceState")
_COUNTRIES = (
    "LocationShown.CountryName",
    "Country",
    "Country-PrimaryLocationName",
    "LocationCreated.CountryName",
)
_PEOPLE = ("PersonInImage", "PersonInImageWDetails.PersonName", "PersonInImageName")
_FACES = (
    "RegionInfo.Name",
    "RegionInfoMP.PersonDisplayName",
    "RegionPersonDisplayName",
    "RegionInfoACDSee.Name",
)
_HIERARCHIES = ("HierarchicalSubject", "TagsList", "LastKeywordXMP", "CatalogSets")
_PICKS = {
    "Pick": ("1",),
    "PickLabel": ("3",),
    "Tagged": ("true", "yes"),
}  # Lightroom, digiKam, Photo Mechanic.
_DARKTABLE = dict(enumerate(("red", "yellow", "green", "blue", "purple")))
_DIGIKAM = dict(
    enumerate(("red", "orange", "yellow", "green", "blue", "purple", "gray", "black", "white"), 1)
)
_IPTC_KEYWORD = 60  # IPTC cuts a keyword at 64 bytes.


def with_metadata(post: Post, files: Sequence[TagSet]) -> Post:
    """`post` with its files' metadata. Sidecars come first and win, but keywords and people are merged."""

    def first(*names: str) -> str | None:
        return next((text for tags in files for text in tags.foreign(*names)), None)

    def every(*names: str) -> list[str]:
        return list(dict.fromkeys(text for tags in files for text in tags.every(*names)))

    names = file_names(post)
    flat = _items(every("Subject", "Keywords", "XPKeywords"))
    long = [tag for tag in flat if len(tag) >= _IPTC_KEYWORD]
    flat = [
        tag
        for tag in flat
        if tag and not (tag in long and any(one != tag and one.startswith(tag) for one in long))
    ]
    added = {name for tags in files if tags.written for name in tags.written.people}
    marked = {name for tags in files if tags.written for name in tags.written.regions}
    labels = [label for label in _items(every(*_PEOPLE), people=True) if label not in added]
    labels += [label for label in (*every(*_FACES), *_flat_faces(files)) if label not in marked]
    titles = [text for tags in files for text in tags.foreign(*TITLES)]
    post = replace(
        post,
        title=next((title for title in titles if clean(title, names)), next(iter(titles), None)),
        taken=when_shot(files),
        owner=first(*CREATORS),
        license=first(*RIGHTS),
        people=names_in(labels),
        regions=tuple(one for one in face_regions(files) if one.name not in marked),
        event=first("Event"),
        venue=first(*VENUES),
        city=first(*CITIES),
        state=first(*_STATES),
        country=first(*_COUNTRIES),
        credit=first("Credit"),
        rating=stars(first("Rating")),
        labels=next(filter(None, map(_labels, files)), ()),
        picked=any((first(tag) or "").lower() in values for tag, values in _PICKS.items()),
        camera=" ".join(filter(None, map(first, ("Make", "Model", "SerialNumber")))) or None,
        **keyword_fields(flat, every(*_HIERARCHIES), labels),
        **best_position(map(position_in, files)),
        **caption_fields(files, names),
    )
    return post if post.taken else dated(post, partial(unread_date, files))


def _items(values: Sequence[str], people: bool = False) -> list[str]:
    """The distinct items, splitting any that is itself a list. Commas split only full names or long lists."""

    def parts(value: str) -> list[str]:
        listed = split_list(value)
        if people:
            is_list = all(" " in one.strip() for one in listed)
        else:
            is_list = (
                len(values) == 1 and len(listed) > 2 and "|" not in value and not is_person_heading(value)
            )
        return listed if is_list or SEPARATOR.search(value) else [value]

    return list(dict.fromkeys(one.strip() for value in values for one in parts(value)))


def human_captions(files: Sequence[TagSet], names: Collection[str]) -> list[tuple[str, TagSet]]:
    """Each description that is neither Cutline's nor a camera's, with the file that has it.

    An empty one in a sidecar clears those behind it.
    """
    own = {text for tags in files if tags.written for text in tags.written.texts}
    shown = takewhile(lambda tags: not tags.clears_caption, files)
    texts = ((text, tags) for tags in shown for text in tags.descriptions if not is_boilerplate(text, files))
    return [(text, tags) for text, tags in texts if fingerprint(text) not in own and clean(text, names)]


def caption_fields(files: Sequence[TagSet], names: Collection[str]) -> dict[str, Any]:
    """A post's `description`, `edited` and `decision`: what people wrote, apart from what Cutline did."""
    over = {text for tags in files if tags.written for text in tags.written.over}
    human = human_captions(files, names)
    if newer := [pair for pair in human if fingerprint(pair[0]) not in over]:
        return {
            "description": newer[0][0],
            "edited": any(tags.written and tags.written.texts for tags in files),
        }
    found: dict[str, Any] = {"description": human[0][0] if human else None}
    for text, tags in ((text, one) for one in files for text in one.every(*DESCRIPTIONS)):
        if (record := tags.written) and fingerprint(text) in record.texts:
            alt_text = tags.first(ALT_TEXT)
            typed = bool(tags.foreign(ALT_TEXT))
            return found | {
                "decision": Decision(text, record.state, alt_text, record.people, record.group, typed)
            }
    return found


def _flat_faces(files: Sequence[TagSet]) -> list[str]:
    return [
        name
        for tags in files
        for maker in ("", "ACDSee")
        if set(tags.every(f"{maker}RegionType")) <= {"Face"}
        and all(map(is_confirmed, tags.every(f"{maker}RegionNameAssignType")))
        for name in tags.every(f"{maker}RegionName")
    ]


def _labels(tags: TagSet) -> tuple[str, ...]:
    numbered = (("Colorlabels", _DARKTABLE), ("ColorLabel", _DIGIKAM))
    coded = (
        colours.get(int(code))
        for tag, colours in numbered
        for code in tags.every(tag)
        if re.fullmatch("[0-9]", code)
    )
    return tuple(dict.fromkeys(label.lower() for label in (*tags.every("Label"), *coded) if label))


def position_in(tags: TagSet) -> dict[str, Any]:
    """A file's GPS position. XMP's degrees are signed, while Exif has the hemisphere in a separate tag."""

    def degrees(name: str) -> str | None:
        text, side = tags.first(name), (tags.first(f"{name}Ref") or "")[:1]
        text = None if text in ("undef", "inf") else text  # A camera with no fix writes 0/0.
        signed = not text or tags.raw(name, "XMP") or text[0] == "-" or text[-1] in "NSEW"
        return text if signed else f"{text} {side}".strip()

    return position(degrees("GPSLatitude"), degrees("GPSLongitude"))
