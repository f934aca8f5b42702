"""The files that a post's caption goes to."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from cutline.core.photo_programs import PROGRAMS
from cutline.core.records import Post
from cutline.core.spelling import digest
from cutline.ingest.formats.photos.file_groups import FileGroup, frames_in, is_photo, is_raw, listed, name_key
from cutline.services.export.outgoing import ExportOptions

JPEG = (".jpg", ".jpeg")
_WRITABLE = (*JPEG, ".tif", ".tiff", ".png", ".psd", ".dng")  # Those that Lightroom reads no sidecar for.
MISSING = "the photo is missing; connect its drive, or ingest it where it is now"
REPLACED = "the file holds another picture now; ingest it again"
GONE = (MISSING, REPLACED)


@dataclass(frozen=True)
class Target:
    file: Path
    start: Path | None  # The file that it is made from; None for a new sidecar.


class Targets:
    """Finds the files to write for a post. Its methods raise ValueError with the cause if there are none."""

    def __init__(self, options: ExportOptions, images: Iterable[str], uploads: Path) -> None:
        self._options, self._uploads = options, uploads
        self._program = PROGRAMS[(options.follows_program and options.program) or "other"]
        self._names = Counter(name_key(Path(image).name) for image in images)
        self._frames = lru_cache(16)(_frames_by_file)

    def frame(self, post: Post) -> FileGroup:
        """The post's files as they are now."""
        if not (written := next(iter(post.files), post.image)):
            raise ValueError("the record has no picture; export it with --output")
        file = Path(written)
        if not file.is_file():
            raise ValueError(MISSING)
        if not (is_photo(file) or file.suffix.lower() == ".xmp"):
            raise ValueError("the record's image is not a photo")
        found = self._frames(file.parent)[0].get(file) or FileGroup((file,), ())
        # A raw file of the same name is this post's only if it was read as that.
        pictures = tuple(one for one in found.pictures if str(one) in (*post.files, post.image))
        foreign = {name_key(one.name) for one in found.pictures if one not in pictures}
        return FileGroup(pictures, tuple(one for one in found.sidecars if name_key(one.stem) not in foreign))

    def of(self, post: Post, frame: FileGroup) -> list[Target]:
        if self._options.copies:
            return [self._copy(post, frame, self._options.copies)]
        if post.origin and not any(
            map(frame.files[0].is_relative_to, (Path(post.origin).parent, self._uploads))
        ):
            raise ValueError(
                f"the photo lies outside the folder of {post.origin}; use --copies, or ingest it itself"
            )
        if self._options.embed:
            files = self._embedded(frame)
        elif self._program.embeds and (
            inside := [one for one in frame.pictures if one.suffix.lower() in _WRITABLE]
        ):
            files = [
                *inside,
                *(self._sidecars(frame) if len(inside) < len(frame.pictures) else self._own_sidecars(frame)),
            ]
        else:
            files = self._sidecars(frame)
        for file in files:
            if file.is_symlink():
                raise ValueError(f"{file} is a link, and Cutline writes through none")
            if file.exists() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
                raise ValueError(f"{file} is read-only")
        return [Target(file, file if file.exists() else None) for file in files]

    def _copy(self, post: Post, frame: FileGroup, folder: Path) -> Target:
        """The target for a copy. Only the photo's file name is used, to prevent path traversal."""
        photo = frame.files[0]
        if photo.suffix.lower() not in JPEG:
            raise ValueError("only a JPEG can be copied for the wire")
        name = (
            photo.name
            if self._names[name_key(photo.name)] < 2
            else f"{photo.stem}-{digest(post.key)[:8]}{photo.suffix}"
        )
        if (folder / name).exists() and (folder / name).samefile(photo):
            raise ValueError("the copy would be the photo itself; choose another folder, or give --embed")
        return Target(folder / name, photo)

    def _embedded(self, frame: FileGroup) -> list[Path]:
        """The pictures to embed in, and their existing sidecars, which would hide the new caption."""
        pictures = [one for one in frame.pictures if not is_raw(one) or one.suffix.lower() == ".dng"]
        if not pictures:
            raise ValueError(
                "Cutline does not write into a camera's raw file or a lone sidecar; leave out --embed"
            )
        return [*pictures, *self._own_sidecars(frame)]

    def _sidecars(self, frame: FileGroup) -> list[Path]:
        found = self._own_sidecars(frame)
        naming = self._options.naming or (
            self._options.program not in (None, "other") and self._program.naming
        )
        if not frame.pictures or (found and not naming):
            return found
        full = naming == "full" or self._shares_stem(frame)
        wanted = (
            [one.with_name(f"{one.name}.xmp") for one in frame.pictures]
            if full
            else [frame.pictures[0].with_suffix(".xmp")]
        )
        return found + [
            one for one in wanted if name_key(one.name) not in {name_key(file.name) for file in found}
        ]

    def _own_sidecars(self, frame: FileGroup) -> list[Path]:
        shared = name_key(frame.pictures[0].stem) if frame.pictures and self._shares_stem(frame) else None
        return [one for one in frame.sidecars if name_key(one.stem) != shared]

    def _shares_stem(self, frame: FileGroup) -> bool:
        """Whether the sidecar x.xmp would also be another photo's, or is a video's."""
        photo = frame.pictures[0]
        frames, stems = self._frames(photo.parent)
        named = (
            one for one in frames.get(photo, frame).sidecars if name_key(one.stem) == name_key(photo.stem)
        )
        return stems[name_key(photo.stem)] > len(frame.pictures) or not set(named) <= set(frame.sidecars)


def _frames_by_file(folder: Path) -> tuple[dict[Path, FileGroup], Counter[str]]:
    frames = frames_in(listed(folder))
    stems = Counter(name_key(file.stem) for frame in frames for file in frame.pictures)
    return {file: frame for frame in frames for file in frame.pictures or frame.sidecars}, stems
