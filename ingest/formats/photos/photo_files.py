"""Photos with their sidecars, and what ExifTool has printed of photos as JSON."""

import errno
import os
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from cutline.core.dates import DAY
from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.photos.capture_time import when_shot
from cutline.ingest.formats.photos.exiftool import ERROR
from cutline.ingest.formats.photos.file_groups import SUFFIXES, FileGroup, is_photo, name_key
from cutline.ingest.formats.photos.metadata import with_metadata
from cutline.ingest.formats.photos.sidecar_inheritance import without_inherited
from cutline.ingest.formats.photos.tagset import TagSet
from cutline.ingest.formats.tables.fields import SURROGATE, image_path
from cutline.models.vision.picture_files import MAX_PIXELS

MAX_SIDECAR = 20_000_000
_BATCH = 100
_PAIRED_SECONDS = 60

Exiftool = Callable[[Sequence[Path]], list[dict[str, Any]]]  # Gives each file's tags.


def read_frames(
    exiftool: Exiftool, frames: Sequence[FileGroup]
) -> Iterator[tuple[FileGroup, dict[Path, TagSet]] | Problem]:
    """Each frame with the tags of its readable files, and the cause for each of the others."""
    stream = iter(frames)
    while batch := list(islice(stream, _BATCH)):
        refused = {file: cause for frame in batch for file in frame.files if (cause := _refusal(file, frame))}
        files = list(dict.fromkeys(file for frame in batch for file in frame.files if file not in refused))
        rows = exiftool([file.resolve() for file in files]) if files else []
        printed = dict(zip(files, rows, strict=True))
        for frame in batch:
            readable = {}
            for file in frame.files:
                if cause := refused.get(file) or fault_of(printed[file], file in frame.pictures):
                    yield Problem(
                        ascii(str(file))[1:-1] if SURROGATE.search(str(file)) else str(file), None, cause
                    )
                else:
                    readable[file] = TagSet(printed[file])
            own = with_own_sidecars(frame, readable)
            if readable.keys() & set(own.pictures or own.sidecars):
                yield from _by_shot(own, readable)


def with_own_sidecars(frame: FileGroup, tags: Mapping[Path, TagSet]) -> FileGroup:
    """The group without any sidecar that says it is for a video, or for another photo of the same name."""

    def is_anothers(sidecar: Path) -> bool:
        suffix = f".{tags[sidecar].first('SidecarForExtension') or ''}".lower()
        if not suffix[1:].isalnum() or suffix in {one.suffix.lower() for one in frame.pictures}:
            return (tags[sidecar].first("Format") or "").startswith(("video/", "audio/"))
        beside = (sidecar.with_suffix(one) for one in (suffix, suffix.upper()))
        return suffix not in SUFFIXES or any(map(os.path.isfile, beside))

    return FileGroup(
        frame.pictures, tuple(one for one in frame.sidecars if not (one in tags and is_anothers(one)))
    )


def _refusal(file: Path, frame: FileGroup) -> str | None:
    if SURROGATE.search(f"{file}{os.path.realpath(file)}"):
        return "the file's name is not valid text; rename it"
    try:
        status = file.stat()
    except OSError as error:
        lost = error.errno in (errno.ELOOP, errno.ENOENT) and file.is_symlink()
        return "it is a link that leads to no file" if lost else f"cannot read it ({error.strerror})"
    if not stat.S_ISREG(status.st_mode):
        return "it is not a file"
    if file in frame.sidecars and status.st_size > MAX_SIDECAR:
        return f"the sidecar is larger than {MAX_SIDECAR // 1_000_000} MB"
    return None


def fault_of(printed: Mapping[str, Any], is_picture: bool) -> str | None:
    if not is_picture:
        broken = (
            ERROR in printed
            or printed.get("File:FileType") != "XMP"
            or "XMP format error" in printed.get("ExifTool:Warning", "")
        )
        cause = printed.get(ERROR) or printed.get("ExifTool:Warning", "it is not XMP")
        return f"not a readable sidecar ({cause})" if broken else None
    if ERROR in printed or "File:ImageDataHash" not in printed:
        return f"not a readable photo ({printed.get(ERROR, 'no picture data')})"
    width, _, height = str(printed.get("Composite:ImageSize", "")).partition(" ")
    large = width.isdecimal() and height.isdecimal() and int(width) * int(height) > MAX_PIXELS
    return f"too large: it has more than {MAX_PIXELS:,} pixels" if large else None


def _by_shot(frame: FileGroup, tags: dict[Path, TagSet]) -> Iterator[tuple[FileGroup, dict[Path, TagSet]]]:
    """Yield the group, or two if its pictures are different shots with one name. x.xmp goes with the raw."""
    pictures, sidecars = (
        tuple(file for file in files if file in tags) for files in (frame.pictures, frame.sidecars)
    )
    times = [taken.time for file in pictures if (taken := when_shot([tags[file]]))]
    # A time zone corrected in one of the files leaves whole quarters of an hour.
    if not times or (gap := max(times) - min(times)) < _PAIRED_SECONDS or (gap % 900 < 1 and gap <= DAY):
        yield FileGroup(pictures, sidecars), tags
        return
    own = tuple(file for file in sidecars if name_key(file.stem) == name_key(pictures[0].name))
    yield FileGroup(pictures[:1], own), tags
    yield FileGroup(pictures[1:], tuple(file for file in sidecars if file not in own)), tags


def photo_post(frame: FileGroup, tags: Mapping[Path, TagSet], root: Path, collection: str) -> Post:
    """The post for a photo's files. Its id is its path below `root`, and its key a hash of the image data."""
    alone = tuple(f"sidecar#{file.resolve().as_posix()}" for file in frame.sidecars)
    key, *twins = [f"photo#{tags[file].first('ImageDataHash')}" for file in frame.pictures] or alone
    name = frame.files[0].relative_to(root).with_suffix("")
    post = Post(
        key=key,
        collection=collection,
        id=(name.with_suffix("") if not frame.pictures and is_photo(name) else name).as_posix(),
        image=str(frame.pictures[0].resolve()) if frame.pictures else None,
        files=tuple(str(file.parent.resolve() / file.name) for file in frame.pictures or frame.sidecars),
        twins=tuple(twin for twin in twins if twin != key),
        sidecars=tuple(str(file.parent.resolve() / file.name) for file in frame.sidecars),
        replaces=alone if frame.pictures else (),
    )
    return with_metadata(
        post,
        without_inherited(*([tags[file] for file in files] for files in (frame.sidecars, frame.pictures))),
    )


def printed_post(printed: Mapping[str, Any], collection: str, file: Path) -> Post:
    """The post for one object of `exiftool -json`, with or without groups, structures and numbers."""
    tags = TagSet(printed)
    source = (tags.first("SourceFile") or "").replace("\\", "/")
    if error := tags.first("Error") or ("" if PurePosixPath(source).name else "no SourceFile"):
        raise ValueError(f"ExifTool could not read {source} ({error})")
    identifier = PurePosixPath(source).with_suffix("").as_posix()
    image = image_path(file.parent, source) if is_photo(Path(source)) else None
    post = Post(f"{collection}#{source}", collection, identifier, image=image, origin=str(file))
    return with_metadata(post, [tags])
