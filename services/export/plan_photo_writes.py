"""Decides what to write to each sidecar, copy and original, and refuses unsafe writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cutline.core.errors import Problem
from cutline.ingest.formats.photos.file_groups import FileGroup, is_photo
from cutline.ingest.formats.photos.metadata import human_captions
from cutline.ingest.formats.photos.photo_files import fault_of, with_own_sidecars
from cutline.ingest.formats.photos.sidecar_inheritance import (
    is_anothers,
    removed_people,
    without_inherited,
    xmp_of,
)
from cutline.ingest.formats.photos.tagset import TagSet, fingerprint
from cutline.ingest.text.clean import file_names
from cutline.ingest.text.placeholders import open_gap
from cutline.models.vision.picture_cache import file_version
from cutline.services.export.outgoing import ExportOptions, Outgoing
from cutline.services.export.photo_writer import FileJob, FileWriter
from cutline.services.export.profile_formatting import ProfileFormatter
from cutline.services.export.region_tags import recognised
from cutline.services.export.sidecar_fields import sidecar_position
from cutline.services.export.tag_assignments import IPTC_CAPTION, TagAssignments, gps_arguments, writable
from cutline.services.export.target_files import REPLACED, Target, Targets


@dataclass(frozen=True)
class WriteResult:
    """The result of writing a post to one of its locations."""

    key: str
    files: Sequence[Path] = ()
    problem: Problem | None = None
    is_cut: bool = False  # IPTC holds only the start of its caption.


class PhotoWriter:
    def __init__(
        self, files: FileWriter, options: ExportOptions, formatter: ProfileFormatter, targets: Targets
    ) -> None:
        self._files, self._options, self._formatter, self._targets = files, options, formatter, targets
        self._claimed: set[Path] = set()

    def write(self, batch: Sequence[Outgoing]) -> Iterator[WriteResult]:
        seen: dict[Path, str | None] = {}
        printed: dict[Path, dict[str, Any]] = {}
        placed = []
        for one, found in self._find_targets(batch, seen, printed):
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
        yield from self._run_jobs(planned)

    def withdraw(self, batch: Sequence[Outgoing]) -> Iterator[WriteResult]:
        """Remove each post's undone caption from the files that still hold it, and yield the results."""
        versions: dict[Path, str | None] = {}
        printed: dict[Path, dict[str, Any]] = {}
        placed = [
            (one, target.file, versions[target.file])
            for one, found in self._find_targets(batch, versions, printed)
            if not isinstance(found, ValueError)  # A file that cannot be written now was not written before.
            for target in found[1]
            if target.file in printed
        ]
        planned: dict[str, tuple[Outgoing, list[FileJob]]] = {}
        for one, file, seen in placed:
            tags, text = TagSet(printed[file]), writable(one.post.description or "")
            if (
                (written := tags.written)
                and written.state != "draft"
                and fingerprint(tags.first("Description") or "") in written.texts
            ):
                arguments = TagAssignments(tags, [tags], bool(tags.raw("CurrentIPTCDigest"))).withdrawn(
                    text, written
                )
                job = FileJob(Target(file, file), seen, text, arguments, tags.first("ImageDataHash"))
                planned.setdefault(one.post.key, (one, []))[1].append(job)
        yield from self._run_jobs(list(planned.values()))

    def _find_targets(
        self, batch: Sequence[Outgoing], seen: dict[Path, str | None], printed: dict[Path, dict[str, Any]]
    ) -> list[tuple[Outgoing, tuple[FileGroup, list[Target]] | ValueError]]:
        """Each post's files and targets, whose versions and tags are added to `seen` and `printed`.

        Only its tags tell whose a sidecar is, so the targets are chosen after a first reading.
        """

        def read_tags(files: Iterable[Path]) -> None:
            new = {file: file_version(file) for file in sorted(set(files) - seen.keys())}
            seen.update(new)
            printed.update(self._files.read([file for file in new if new[file]]))

        frames = []
        found: list[tuple[Outgoing, tuple[FileGroup, list[Target]] | ValueError]] = []
        for one in batch:
            try:
                frames.append((one, self._targets.frame(one.post)))
            except ValueError as cause:
                found.append((one, cause))
        read_tags(file for _, frame in frames for file in frame.files)
        for one, frame in frames:
            tags = {file: TagSet(printed[file]) for file in frame.sidecars if file in printed}
            try:
                if not (own := with_own_sidecars(frame, tags)).files:
                    raise ValueError("the sidecar is a film's")
                found.append((one, (own, self._targets.of(one.post, own))))
            except ValueError as cause:
                found.append((one, cause))
        read_tags(target.file for _, pair in found if isinstance(pair, tuple) for target in pair[1])
        return found

    def _run_jobs(self, planned: Sequence[tuple[Outgoing, list[FileJob]]]) -> Iterator[WriteResult]:
        faults = (
            {} if self._options.dry_run else self._files.apply([job for _, jobs in planned for job in jobs])
        )
        for one, jobs in planned:
            fault = next((faults[job] for job in jobs if job in faults), None)
            with_iptc = (
                job for job in jobs if any(line.startswith("-IPTC:Caption") for line in job.arguments)
            )
            cut = any(len((job.text or "").encode()) > IPTC_CAPTION for job in with_iptc)
            yield (
                _failed(one, fault)
                if fault
                else WriteResult(one.post.key, [job.target.file for job in jobs], None, cut)
            )

    def _jobs(
        self,
        one: Outgoing,
        frame: FileGroup,
        targets: Sequence[Target],
        printed: Mapping[Path, dict[str, Any]],
        seen: Mapping[Path, str | None],
    ) -> list[FileJob]:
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
        text = one.caption.text if one.caption else post.description or ""
        if options.copies and (gap := open_gap(text, post)):
            raise ValueError(f"its caption still has the gap {gap}, so it is held back")
        values = self._formatter.values(post) | (
            {"credit line": post.batch.credit} if post.batch.credit else {}
        )
        text = writable(self._formatter.formatted(text, one.stored) if one.caption else text)
        pictures, sidecars = (
            [tags[file] for file in files if file in tags] for files in (frame.pictures, frame.sidecars)
        )
        files = without_inherited(sidecars, pictures)
        copies = [tags[target.file] for target in targets if options.copies and target.file in tags]
        has_caption = bool(one.caption or options.copies)
        over = self._replaced(one, text, [*copies, *files]) if has_caption else []
        struck = removed_people([one for one in sidecars if not is_anothers(one, pictures)] + pictures)
        if one.caption and (named := struck & set(one.caption.people)) and not options.overwrite:
            raise ValueError(
                f"somebody has taken {min(named)} out of its people shown, but the caption names them; "
                "correct the caption, or give --overwrite"
            )
        faces = recognised(one.stored, one.caption.people) if one.caption and options.regions else {}
        stated = sidecar_position([one for one in files if one.is_sidecar and options.copies])
        position = list(
            gps_arguments(stated or (post.lat, post.lon), options.position, is_corrected=bool(stated))
        )
        caption, provenance = one.caption, one.provenance
        replaces_alt = options.overwrite or bool(options.copies and caption and caption.alt_by_person)
        jobs = []
        for target in targets:
            start = target.start if target.start and not is_anothers(tags[target.start], pictures) else None
            own = tags[start] if start else xmp_of(pictures)
            writer = TagAssignments(
                own, files, with_iptc=bool(options.copies or own.raw("CurrentIPTCDigest"))
            )
            copied = (
                writer.start_from(pictures, not start, bool(faces)) if own.is_sidecar or not start else []
            )
            if options.copies and sidecars:
                writer.copy_sidecar_fields(files)
            writer.put_alt_text(
                caption.alt_text if caption else one.alt_text, provenance["alt_text"], replaces_alt
            )
            if caption:
                arguments = writer.own(
                    replace(caption, text=text), values, over, provenance["caption"], faces
                )
            else:
                arguments = writer.human(text, values) if has_caption else writer.without_caption()
            jobs.append(
                FileJob(
                    Target(target.file, start),
                    seen[target.file],
                    text if has_caption else None,
                    arguments + position,
                    own.first("ImageDataHash"),
                    (frame.pictures[0], copied) if copied else None,
                    post if options.copies or not start else None,
                    frozenset(self._formatter.codes(post.completed()) if options.copies else ()),
                )
            )
        self._claimed |= {target.file for target in targets}
        return jobs

    def _check_identity(
        self, one: Outgoing, frame: FileGroup, targets: Sequence[Target], tags: Mapping[Path, TagSet]
    ) -> None:
        """Raise ValueError if the caption would be written to another picture or another photo's file."""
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
        """The fingerprints of the human captions that the new one overrides. Raises if it may not."""
        post, options = one.post, self._options
        found = (
            self._files.forgotten.redacted(text, post) for text, _ in human_captions(files, file_names(post))
        )
        human = set(map(fingerprint, found))
        if one.caption and one.caption.state == "draft":
            human |= {fingerprint(post.description or "")} if one.stored.source.text else set()
            human |= {
                mark
                for tags in files
                if tags.written and tags.written.state != "draft" and tags.descriptions and not one.is_undone
                for mark in tags.written.texts
            }
        if post.decided and (options.reviewed or (options.copies and post.decided.state == "edited")):
            known = {fingerprint(post.description or "")}
        else:
            known = set()
        human -= {fingerprint(text), fingerprint(one.caption.text if one.caption else "")}
        guarded = human - known - {mark for tags in files if tags.written for mark in tags.written.over}
        if guarded and not options.overwrite:
            if not (one.stamped and guarded == {fingerprint(post.description or "")}):
                raise ValueError("a person has written its caption; --overwrite replaces that")
            if not options.overwrite_stamped:
                raise ValueError("it has its batch's description; --overwrite-stamped replaces that")
        return sorted(human)


def _failed(one: Outgoing, cause: object) -> WriteResult:
    post = one.post
    file = next(iter(post.files), post.image)
    name, place = (file, None) if file else (post.origin or post.collection, post.id)
    return WriteResult(post.key, problem=Problem(name, place, str(cause)))
