"""Applies ExifTool's arguments to files. A file changes whole or not at all."""

import json
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cutline.core.errors import full_disk, is_full_disk
from cutline.core.folders import move_into_place
from cutline.core.records import Post
from cutline.core.spelling import is_position
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.photos.exiftool import read_tags, write_tags
from cutline.ingest.formats.photos.tagset import WANTED, TagSet, fingerprint
from cutline.models.vision.picture_cache import file_version
from cutline.services.export.outgoing import ExportOptions
from cutline.services.export.private_tags import TEXT_GROUPS, removals
from cutline.services.export.tag_assignments import ALSO_READ
from cutline.services.export.target_files import Target

_EMPTY_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    "</rdf:RDF></x:xmpmeta>\n"
)
_PARTIAL = ".cutline-"
_ABANDONED_SECONDS = 3_600
_TAG_BYTES = 65_536  # More than a caption adds to a file.


@dataclass(eq=False)
class FileJob:
    """One file to write. `seen` is its version from before it was read.

    `copied` is a picture and the tags to copy from it first. `post` is set only for a new file.
    """

    target: Target
    seen: str | None
    text: str | None  # The caption that it must have afterwards.
    arguments: list[str]
    picture: str | None  # The hash of the picture data that it must still have.
    copied: tuple[Path, Sequence[str]] | None = None
    post: Post | None = None
    codes: frozenset[str] = frozenset()  # The keywords to leave out.
    partial: Path = field(init=False)


class FileWriter:
    """Writes photo files. Copies are made in `staging`, so an uploader finds only finished ones."""

    def __init__(
        self, exiftool: Sequence[str], options: ExportOptions, forgotten: ForgottenNames, staging: Path
    ) -> None:
        self._exiftool, self._options, self.forgotten, self._staging = exiftool, options, forgotten, staging
        self._swept: set[Path] = set()

    def read(
        self, files: Sequence[Path], tags: Sequence[str] = (*WANTED, *ALSO_READ)
    ) -> dict[Path, dict[str, Any]]:
        rows = read_tags(self._exiftool, [file.absolute() for file in files], tags) if files else []
        return dict(zip(files, rows, strict=True))

    def apply(self, jobs: Sequence[FileJob]) -> dict[FileJob, str]:
        """Write each job's hidden copy, read it back, and only then put it in place. Returns the faults."""
        faults: dict[FileJob, str] = {}
        for job in jobs:
            folder = self._staging if self._options.copies else job.target.file.parent
            job.partial = folder / f"{_PARTIAL}{uuid.uuid4().hex}{job.target.file.suffix}"
        try:
            for job in jobs:
                with _recording_faults(job, faults):
                    self._begin(job)
            begun = [job for job in jobs if job not in faults]
            self._copy_tags(begun)
            said = self._write({job: job.arguments for job in begun})
            faults |= self._take_out_private(begun)
            printed = self.read([job.partial for job in begun])
            for job in (job for job in begun if job not in faults):
                if fault := self._fault(job, printed[job.partial], said[job]):
                    # ExifTool writes a second copy, and does not say why it could not.
                    if shutil.disk_usage(job.partial.parent).free < job.partial.stat().st_size + _TAG_BYTES:
                        raise full_disk(job.target.file)
                    faults[job] = fault
                else:
                    with _recording_faults(job, faults):
                        _finish(job)
        finally:
            for job in jobs:
                job.partial.unlink(missing_ok=True)
        return faults

    def _write(self, arguments: Mapping[FileJob, Sequence[str]]) -> dict[FileJob, str]:
        wanted = [(job.partial.absolute(), one) for job, one in arguments.items()]
        return dict(zip(arguments, write_tags(self._exiftool, wanted) if wanted else [], strict=True))

    def _copy_tags(self, jobs: Sequence[FileJob]) -> None:
        """Copy each job's `copied` tags. ExifTool reads % in a path as a pattern, so that gets a new name."""
        with tempfile.TemporaryDirectory() as folder:
            arguments = {}
            for at, job in enumerate(jobs):
                if job.copied:
                    source, tags = job.copied[0].absolute(), job.copied[1]
                    if "%" in str(source):
                        source = Path(shutil.copyfile(source, Path(folder, f"{at}{source.suffix}")))
                    arguments[job] = ["-tagsFromFile", source.as_posix(), *tags]
            self._write(arguments)

    def _take_out_private(self, jobs: Sequence[FileJob]) -> dict[FileJob, str]:
        """Remove forgotten names, position keywords and roster codes from new files. Returns the faults."""
        positions = self._options.position != "keep"

        def found(some: Iterable[FileJob]) -> dict[FileJob, list[str]]:
            posts = {job: job.post for job in some if job.post}
            printed = self.read([job.partial for job in posts], TEXT_GROUPS)
            every = {
                job: list(removals(printed[job.partial], post, self.forgotten, positions, job.codes))
                for job, post in posts.items()
            }
            return {job: arguments for job, arguments in every.items() if arguments}

        placed = [
            job
            for job in jobs
            if job.codes or (positions and job.post and any(map(is_position, job.post.tags)))
        ]
        self._write(wanted := found(jobs if self.forgotten.people else placed))
        return {
            job: f"a forgotten name or a position cannot be taken out of {job.target.file.name}"
            for job in found(wanted)
        }

    def _begin(self, job: FileJob) -> None:
        for folder in {job.partial.parent, job.target.file.parent} - self._swept:
            self._swept.add(folder)
            folder.mkdir(parents=True, exist_ok=True)
            for left in folder.glob(f"{_PARTIAL}*"):  # What a kill has left.
                if folder == self._staging or time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                    left.unlink()
        if job.target.start:
            shutil.copyfile(job.target.start, job.partial)
        else:
            job.partial.write_text(_EMPTY_XMP, "utf-8")

    def _fault(self, job: FileJob, printed: Mapping[str, Any], said: str) -> str | None:
        tags = TagSet(printed)
        name = job.target.file.name
        is_lost = job.text is not None and fingerprint(tags.first("Description") or "") != fingerprint(
            job.text
        )
        if "Error" in said or is_lost:
            cause = said.replace(str(job.partial.absolute()), name) or "no cause given"
            return f"ExifTool could not write {name} ({cause})"
        if tags.first("ImageDataHash") != job.picture:
            return f"writing {name} would have changed its pixels"
        placed = json.dumps(printed).count('GPSLatitude"')
        if self._options.position != "keep" and placed > (self._options.position == "coarse"):
            return f"the position cannot be taken out of {name}"
        return (
            f"another program changed {name} meanwhile" if file_version(job.target.file) != job.seen else None
        )


@contextmanager
def _recording_faults(job: FileJob, faults: dict[FileJob, str]) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        faults[job] = f"cannot write in {job.target.file.parent} ({error.strerror})"
    except OSError as error:
        if is_full_disk(error):  # A copy's error names its source.
            raise full_disk(job.target.file) from error
        raise


def _finish(job: FileJob) -> None:
    with job.partial.open("rb+") as stream:
        os.fsync(stream.fileno())
    if job.target.start == job.target.file:
        shutil.copystat(job.target.file, job.partial)
        os.utime(job.partial)  # Photo managers look again only at what is newer.
    move_into_place(job.partial, job.target.file)
