"""Write captions into sidecars, copies and originals. A file changes whole or not at all."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cutline.core.errors import Problem, full_disk, is_full_disk
from cutline.ingest.formats.photos.exiftool import read_tags, write_tags
from cutline.ingest.formats.photos.file_groups import FileGroup, is_photo
from cutline.ingest.formats.photos.metadata import human_captions
from cutline.ingest.formats.photos.photo_files import fault_of, with_own_sidecars
from cutline.ingest.formats.photos.tagset import WANTED, TagSet, fingerprint
from cutline.ingest.text.clean import file_names
from cutline.models.vision.picture_cache import file_version
from cutline.services.export.assignments import ALSO_READ, Assignments, gps_arguments, writable
from cutline.services.export.desk_profile import Profile, dressed, values_for
from cutline.services.export.outgoing import ExportOptions, Outgoing
from cutline.services.export.region_tags import recognised
from cutline.services.export.sidecar_fields import sidecar_position
from cutline.services.export.target_files import REPLACED, Target, Targets

_EMPTY_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    "</rdf:RDF></x:xmpmeta>\n"
)
_PARTIAL = ".cutline-"
_ABANDONED_SECONDS = 3_600
_TAG_BYTES = 65_536  # More than a caption adds to a file.


@dataclass(frozen=True)
class Outcome:
    """What became of a post in one of its places."""

    key: str
    files: Sequence[Path] = ()
    problem: Problem | None = None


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

    def write(self, batch: Sequence[Outgoing]) -> Iterator[Outcome]:
        seen: dict[Path, str | None] = {}
        printed: dict[Path, dict[str, Any]] = {}
        placed = []
        for one, found in self._placed(batch, seen, printed):
            if isinstance(found, ValueError):
                yield _failed(one, found)
            else:
                placed.append((one, *found))
        planned = []
        for one, frame, targets in placed:
            try:
                planned.append((one, self._jobs(one, frame, targets, printed, seen)))
            except ValueError as cause:
                yield _failed(one, cause)
        yield from self._carried_out(planned)

    def withdraw(self, batch: Sequence[Outgoing]) -> Iterator[Outcome]:
        """The files that still held each post's undone caption, or the cause why it stays in one."""
        versions: dict[Path, str | None] = {}
        printed: dict[Path, dict[str, Any]] = {}
        placed = [
            (one, target.file, versions[target.file])
            for one, found in self._placed(batch, versions, printed)
            if not isinstance(found, ValueError)  # A file that cannot be written now was not written before.
            for target in found[1]
            if target.file in printed
        ]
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

    def _placed(
        self, batch: Sequence[Outgoing], seen: dict[Path, str | None], printed: dict[Path, dict[str, Any]]
    ) -> list[tuple[Outgoing, tuple[FileGroup, list[Target]] | ValueError]]:
        """Each post's files and targets, whose versions and tags are added to `seen` and `printed`.

        Only its tags tell whose a sidecar is, so the targets are chosen after a first reading.
        """

        def look_at(files: Iterable[Path]) -> None:
            new = {file: file_version(file) for file in sorted(set(files) - seen.keys())}
            seen.update(new)
            printed.update(self._read([file for file in new if new[file]]))

        frames = []
        found: list[tuple[Outgoing, tuple[FileGroup, list[Target]] | ValueError]] = []
        for one in batch:
            try:
                frames.append((one, self._targets.frame(one.post)))
            except ValueError as cause:
                found.append((one, cause))
        look_at(file for _, frame in frames for file in frame.files)
        for one, frame in frames:
            tags = {file: TagSet(printed[file]) for file in frame.sidecars if file in printed}
            try:
                if not (own := with_own_sidecars(frame, tags)).files:
                    raise ValueError("the sidecar is a film's")
                found.append((one, (own, self._targets.of(one.post, own))))
            except ValueError as cause:
                found.append((one, cause))
        look_at(target.file for _, pair in found if isinstance(pair, tuple) for target in pair[1])
        return found

    def _carried_out(self, planned: Sequence[tuple[Outgoing, list[_Job]]]) -> Iterator[Outcome]:
        faults = {} if self._options.dry_run else self._apply([job for _, jobs in planned for job in jobs])
        for one, jobs in planned:
            fault = next((faults[job.partial] for job in jobs if job.partial in faults), None)
            yield _failed(one, fault) if fault else Outcome(one.post.key, [job.target.file for job in jobs])

    def _read(self, files: Sequence[Path]) -> dict[Path, dict[str, Any]]:
        rows = (
            read_tags(self._exiftool, [file.absolute() for file in files], (*WANTED, *ALSO_READ))
            if files
            else []
        )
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
        values |= {"credit line": post.batch.credit} if post.batch.credit else {}
        text = writable(dressed(one.caption.text, values, post) if one.caption else post.description or "")
        files = list(tags.values())
        over = self._replaced(one, text, files)
        jobs = []
        for target in targets:
            own = tags[target.start] if target.start else TagSet({})
            writer = Assignments(own, files, with_iptc=bool(options.copies or own.raw("CurrentIPTCDigest")))
            if options.copies and frame.sidecars:
                writer.carry([tags[file] for file in (*frame.sidecars, *frame.pictures) if file in tags])
            if one.caption:
                faces = recognised(one.stored, one.caption.people) if options.regions else {}
                arguments = writer.own(
                    replace(one.caption, text=text), values, over, options.overwrite, faces
                )
            else:
                arguments = writer.human(text, values)
            stated = sidecar_position(
                [tags[file] for file in frame.sidecars if file in tags and options.copies]
            )
            arguments += gps_arguments(stated or (post.lat, post.lon), options.gps, is_corrected=bool(stated))
            jobs.append(_Job(target, seen[target.file], text, arguments, own.first("ImageDataHash")))
        self._claimed |= {target.file for target in targets}
        return jobs

    def _check_identity(
        self, one: Outgoing, frame: FileGroup, targets: Sequence[Target], tags: Mapping[Path, TagSet]
    ) -> None:
        """A caption must never land on another picture."""
        keys = {f"photo#{tags[file].first('ImageDataHash')}" for file in frame.pictures}
        if one.post.files and one.post.image and not keys <= {one.post.key, *one.post.twins}:
            raise ValueError(REPLACED)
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
                    # ExifTool writes a second copy, and does not say why it could not.
                    if shutil.disk_usage(job.partial.parent).free < job.partial.stat().st_size + _TAG_BYTES:
                        raise full_disk(job.target.file)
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


def _failed(one: Outgoing, cause: object) -> Outcome:
    post = one.post
    file = next(iter(post.files), post.image)
    name, place = (file, None) if file else (post.origin or post.collection, post.id)
    return Outcome(post.key, problem=Problem(name, place, str(cause)))
