"""Track the metadata that Cutline copied from a photo into a new sidecar.

The photo's own values still count. Only what people have changed in the sidecar overrides them.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cutline.core.spelling import digest
from cutline.ingest.formats.photos.capture_time import when_shot
from cutline.ingest.formats.photos.tagset import TagSet

_JOINED = (
    "subject",
    "hierarchicalsubject",
    "personinimage",
)  # The lists that are joined across a photo's files.


def marks_of(values: Mapping[str, Iterable[Any]]) -> dict[str, tuple[str, ...]]:
    """Short hashes of each tag's values, by the tag's name."""
    return {tag.lower(): tuple(map(_short_hash, items)) for tag, items in values.items()}


def xmp_of(pictures: Sequence[TagSet]) -> TagSet:
    return pictures[0].filtered(lambda group, *_: group.startswith("XMP")) if pictures else TagSet({})


def picture_marks(pictures: Sequence[TagSet]) -> tuple[str, ...]:
    return tuple(one.first("ImageDataHash") or "" for one in pictures)


def shot_mark(pictures: Sequence[TagSet]) -> str | None:
    taken = when_shot(pictures)
    return str(taken) if taken and taken.precision == "second" else None


def is_anothers(sidecar: TagSet, pictures: Sequence[TagSet]) -> bool:
    """Whether Cutline wrote the sidecar for another shot, as when a camera's file counter has restarted."""
    return _is_for_other_pixels(sidecar, pictures) and not (
        sidecar.written and sidecar.written.shot and sidecar.written.shot == shot_mark(pictures)
    )


def without_inherited(sidecars: Sequence[TagSet], pictures: Sequence[TagSet]) -> list[TagSet]:
    """The tag sets to read a photo from, without inherited copies or items that people deleted from those.

    If the picture has been saved again, its sidecar keeps what people wrote and loses Cutline's caption.
    """
    sidecars = [one for one in sidecars if not is_anothers(one, pictures)]
    struck = {mark for one in sidecars for tag in _JOINED for mark in _removed_hashes(one, tag)}

    def own(sidecar: TagSet) -> TagSet:
        if not (pictures and (written := sidecar.written)):
            return sidecar
        kept = sidecar.filtered(lambda _, tag, item: _short_hash(item) not in written.inherited.get(tag, ()))
        return kept.without_own_caption() if _is_for_other_pixels(sidecar, pictures) else kept

    def unstruck(picture: TagSet) -> TagSet:
        return picture.filtered(
            lambda _, tag, item: tag not in (*_JOINED, "keywords") or _short_hash(item) not in struck
        )

    return [*map(own, sidecars), *(map(unstruck, pictures) if struck else pictures)]


def removed_people(files: Sequence[TagSet]) -> set[str]:
    """The names that Cutline wrote to a file's PersonInImage and that somebody has since removed."""
    known = {
        name
        for one in files
        for name in (*one.every("PersonInImage"), *(one.written.people if one.written else ()))
    }
    taken = {
        name
        for one in files
        if one.written
        for name in one.written.people
        if name not in one.every("PersonInImage")
    }
    marks = {mark for one in files for mark in _removed_hashes(one, "personinimage")}
    return taken | {name for name in known if _short_hash(name) in marks}


def _removed_hashes(sidecar: TagSet, tag: str) -> set[str]:
    inherited = sidecar.written.inherited.get(tag, ()) if sidecar.written else ()
    return set(inherited) - set(map(_short_hash, sidecar.every(tag)))


def _is_for_other_pixels(sidecar: TagSet, pictures: Sequence[TagSet]) -> bool:
    marks = sidecar.written.pictures if sidecar.written else ()
    return bool(marks and pictures) and set(marks).isdisjoint(picture_marks(pictures))


def _short_hash(item: object) -> str:
    return digest(json.dumps(item, sort_keys=True) if isinstance(item, dict | list) else str(item).strip())[
        :8
    ]
