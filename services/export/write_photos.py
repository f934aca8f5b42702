"""Write captions into sidecars, copies and originals. A file changes whole or not at all."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cutline.core.errors import Problem, full_disk, is_full_disk
from cutline.ingest.formats.photos.exiftool import read_tags, write_tags
from cutline.ingest.formats.photos.file_groups import FileGroup, is_photo
from cutline.ingest.formats.photos.metadata import human_captions
from cutline.ingest.formats.photos.photo_files import fault_of
from cutline.ingest.formats.photos.tagset import WANTED, TagSet, fingerprint
from cutline.ingest.text.clean import file_names
from cutline.models.vision.picture_cache import file_version
from cutline.services.export.assignments import Assignments, gps_arguments, writable
from cutline.services.export.desk_profile import Profile, dressed, values_for
from cutline.services.export.outgoing import ExportOptions, Outgoing
from cutline.services.export.region_tags import recognised
from cutline.services.export.target_files import Target, Targets

_EMPTY_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    "</rdf:RDF></x:xmpmeta>\n"
)
_PARTIAL = ".cutline-"
_ABANDONED_SECONDS = 3_600


@dataclass
class _Job:
    """One file to write. `seen` is its version from before it was read."""

    target: Target
    seen: str | None
    text: str
    arguments: list[str]
    picture: str | None  # The hash of the picture data that it must still have.
    partial: Path = field(init=False)

    def __post_init__(self) -> None:
        self.partial = self.target.file.with_name(f"{_PARTIAL}{uuid.uuid4().hex}{self.target.file.suffix}")


class PhotoWriter:
    def __init__(
        self, exiftool: Sequence[str], options: ExportOptions, profile: Profile | None, targets: Targets
    ) -> None:
        self._exiftool, self._options, self._profile, self._targets = exiftool, options, profile, targets
        self._claimed: set[Path] = set()
        self._swept: set[Path] = set()

    def write(self, batch: Sequence[Outgoing]) -> Iterator[list[Path] | Problem]:
        """The files of each post that was written, or the cause."""
        placed = []
        for one in batch:
            try:
                frame = self._targets.frame(one.post)
                placed.append((one, frame, self._targets.of(one.post, frame)))
            except ValueError as cause:
                yield _problem(one, cause)
        files = {
            file for _, frame, targets in placed for file in (*frame.files, *(one.file for one in targets))
        }
        seen = {file: file_version(file) for file in sorted(files)}
        printed = self._read([file for file in seen if seen[file]])
        planned = []
        for one, frame, targets in placed:
            try:
                planned.append((one, self._jobs(one, frame, targets, printed, seen)))
            except ValueError as cause:
                yield _problem(one, cause)
        yield from self._carried_out(planned)

    def withdraw(self, batch: Sequence[Outgoing]) -> Iterator[list[Path] | Problem]:
        """The files that still held each post's undone caption, or the cause why it stays in one."""
        placed = []
        for one in batch:
            with suppress(ValueError):  # A file that cannot be written now was not written by this export.
                targets = self._targets.of(one.post, self._targets.frame(one.post))
                placed += [
                    (one, target.file, file_version(target.file))
                    for target in targets
                    if target.file.exists()
                ]
        printed = self._read([file for _, file, _ in placed])
        planned: dict[str, tuple[Outgoing, list[_Job]]] = {}
        for one, file, seen in placed:
            tags, text = TagSet(printed[file]), writable(one.post.description or "")
            if (
                (written := tags.written)
                and written.state != "draft"
                and fingerprint(tags.first("Description") or "") in written.texts
            ):
                arguments = Assignments(tags, [tags], bool(tags.raw("CurrentIPTCDigest"))).withdrawn(
                    text, written
                )
                job = _Job(Target(file, file), seen, text, arguments, tags.first("ImageDataHash"))
                planned.setdefault(one.post.key, (one, []))[1].append(job)
        yield from self._carried_out(list(planned.values()))

    def _carried_out(self, planned: Sequence[tuple[Outgoing, list[_Job]]]) -> Iterator[list[Path] | Problem]:
        faults = {} if self._options.dry_run else self._apply([job for _, jobs in planned for job in jobs])
        for one, jobs in planned:
            fault = next((faults[job.partial] for job in jobs if job.partial in faults), None)
            yield _problem(one, fault) if fault else [job.target.file for job in jobs]

    def _read(self, files: Sequence[Path]) -> dict[Path, dict[str, Any]]:
        rows = read_tags(self._exiftool, [file.absolute() for file in files], WANTED) if files else []
        return dict(zip(files, rows, strict=True))

    def _jobs(
        self,
        one: Outgoing,
        frame: FileGroup,
        targets: Sequence[Target],
        printed: Mapping[Path, dict[str, Any]],
        seen: Mapping[Path, str | None],
    ) -> list[_Job]:
        post, options = one.post, self._options
        present = dict.fromkeys(
            file
            for file in (*(target.file for target in targets), *frame.sidecars, *frame.pictures)
            if file in printed
        )
        for file in present:
            if cause := fault_of(printed[file], is_photo(file)):
                raise ValueError(f"{file.name} is {cause}")
        tags = {file: TagSet(printed[file]) for file in present}
        self._check_identity(one, frame, targets, tags)
        values = values_for(self._profile, post) if self._profile is not None else {}
        text = writable(dressed(one.caption.text, values, post) if one.caption else post.description or "")
        files = list(tags.values())
        over = self._replaced(one, text, files)
        jobs = []
        for target in targets:
            own = tags[target.start] if target.start else TagSet({})
            writer = Assignments(own, files, with_iptc=bool(options.copies or own.raw("CurrentIPTCDigest")))
            if one.caption:
                faces = recognised(one.stored, one.caption.people) if options.regions else {}
                arguments = writer.own(
                    replace(one.caption, text=text), values, over, options.overwrite, faces
                )
            else:
                arguments = writer.human(text, values)
            arguments += gps_arguments(post.lat, post.lon, options.gps)
            jobs.append(_Job(target, seen[target.file], text, arguments, own.first("ImageDataHash")))
        self._claimed |= {target.file for target in targets}
        return jobs

    def _check_identity(
        self, one: Outgoing, frame: FileGroup, targets: Sequence[Target], tags: Mapping[Path, TagSet]
    ) -> None:
        """A caption must never land on another picture."""
        keys = {f"photo#{tags[file].first('ImageDataHash')}" for file in frame.pictures}
        if one.post.files and one.post.image and not keys <= {one.post.key, *one.post.twins}:
            raise ValueError("the file holds another picture now; ingest it again")
        for target in targets:
            if target.file in self._claimed:
                raise ValueError(f"another photo's caption goes to {target.file}")
            if (
                self._options.copies
                and target.file in tags
                and f"photo#{tags[target.file].first('ImageDataHash')}" not in keys
            ):
                raise ValueError(f"{target.file} exists and is another picture")

    def _replaced(self, one: Outgoing, text: str, files: Sequence[TagSet]) -> list[str]:
        """The fingerprints of the human captions that the new one stands in front of, if it may."""
        post, options = one.post, self._options
        human = {fingerprint(found) for found, _ in human_captions(files, file_names(post))}
        if one.caption and one.caption.state == "draft":
            human |= {fingerprint(post.description or "")} if one.stored.source.text else set()
            human |= {
                mark
                for tags in files
                if tags.written and tags.written.state != "draft" and not one.is_undone
                for mark in tags.written.texts
            }
        human -= {fingerprint(text), fingerprint(one.caption.text if one.caption else "")}
        guarded = human - {mark for tags in files if tags.written for mark in tags.written.over}
        if guarded and not options.overwrite:
            if not (one.stamped and guarded == {fingerprint(post.description or "")}):
                raise ValueError("a person has written its caption; --overwrite replaces that")
            if not options.overwrite_stamped:
                raise ValueError("it has its batch's description; --overwrite-stamped replaces that")
        return sorted(human)

    def _apply(self, jobs: Sequence[_Job]) -> dict[Path, str]:
        """Write each job's hidden copy, read it back, and only then put it in place. Returns the faults."""
        faults: dict[Path, str] = {}
        try:
            for job in jobs:
                try:
                    self._begin(job)
                except PermissionError as error:
                    faults[job.partial] = f"cannot write in {job.partial.parent} ({error.strerror})"
                except OSError as error:
                    if is_full_disk(error):  # A copy's error names its source.
                        raise full_disk(job.target.file) from error
                    raise
            begun = [job for job in jobs if job.partial not in faults]
            said = (
                write_tags(self._exiftool, [(job.partial.absolute(), job.arguments) for job in begun])
                if begun
                else []
            )
            printed = self._read([job.partial for job in begun])
            for job, message in zip(begun, said, strict=True):
                if fault := self._fault(job, printed[job.partial], message):
                    faults[job.partial] = fault
                    continue
                with job.partial.open("rb+") as stream:
                    os.fsync(stream.fileno())
                if job.target.start == job.target.file:
                    shutil.copystat(job.target.file, job.partial)
                    os.utime(job.partial)  # Photo managers look again only at what is newer.
                job.partial.replace(job.target.file)
        finally:
            for job in jobs:
                job.partial.unlink(missing_ok=True)
        return faults

    def _begin(self, job: _Job) -> None:
        if (folder := job.partial.parent) not in self._swept:
            self._swept.add(folder)
            folder.mkdir(parents=True, exist_ok=True)
            for left in folder.glob(f"{_PARTIAL}*"):  # What a kill has left.
                if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                    left.unlink()
        if job.target.start:
            shutil.copyfile(job.target.start, job.partial)
        else:
            job.partial.write_text(_EMPTY_XMP, "utf-8")

    def _fault(self, job: _Job, printed: Mapping[str, Any], said: str) -> str | None:
        tags = TagSet(printed)
        name = job.target.file.name
        if "Error" in said or fingerprint(tags.first("Description") or "") != fingerprint(job.text):
            cause = said.replace(str(job.partial.absolute()), name) or "no cause given"
            return f"ExifTool could not write {name} ({cause})"
        if tags.first("ImageDataHash") != job.picture:
            return f"writing {name} would have changed its pixels"
        placed = json.dumps(printed).count('GPSLatitude"')
        if self._options.gps != "keep" and placed > (self._options.gps == "coarse"):
            return f"the position cannot be taken out of {name}"
        return (
            f"another program changed {name} meanwhile" if file_version(job.target.file) != job.seen else None
        )


def _problem(one: Outgoing, cause: object) -> Problem:
    post = one.post
    file = next(iter(post.files), post.image)
    return (
        Problem(file, None, str(cause))
        if file
        else Problem(post.origin or post.collection, post.id, str(cause))
    )
