"""Notice the photos that arrive in a folder. It is polled, since network drives send no change events."""

import os
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cutline.core.errors import Problem, Report
from cutline.core.spelling import digest
from cutline.ingest.formats.photos.file_completeness import is_whole
from cutline.ingest.formats.photos.file_groups import FileGroup, frames_in, is_hidden

_STALLED_SECONDS = 60
_RECHECK_SECONDS = 1
_UNFINISHED = "the file is cut short or damaged, and has not changed for a minute; it is read if it changes"


@dataclass(frozen=True)
class NewFrame:
    """A new or changed frame. `version` changes with any of its files."""

    frame: FileGroup
    version: str

    @property
    def name(self) -> str:
        return str(self.frame.pictures[0])


@dataclass
class _File:
    version: tuple[int, int]
    since: float = field(default_factory=time.monotonic)
    checked: float | None = None
    state: str = "landing"  # Or whole, or stalled.


class FolderPoller:
    """Finds new frames under a folder. `known` has the version of each frame already handled, by name."""

    def __init__(self, root: Path, apart: Collection[Path], known: Mapping[str, str], report: Report) -> None:
        self._root, self._apart, self._known, self._report = root, set(map(str, apart)), dict(known), report
        self._folders: dict[str, dict[str, _File]] = {}
        self._unsettled: set[str] = set()

    def new(self, most: int) -> list[NewFrame]:
        """Frames that are new or changed, the latest first. They count as known from here on."""
        found: list[tuple[float, FileGroup]] = []
        for folder, versions in self._listings():
            files = self._folders.get(folder, {})
            if folder in self._unsettled or versions != {name: one.version for name, one in files.items()}:
                self._folders[folder] = {
                    name: files[name] if name in files and files[name].version == version else _File(version)
                    for name, version in versions.items()
                }
                found += self._changed_frames(Path(folder))
        found.sort(key=lambda pair: -pair[0])
        taken: list[NewFrame] = []
        for _, frame in found:
            if len(taken) < most and (landed := self._whole_part(frame)):
                self._known[landed.name] = landed.version
                taken.append(landed)
        self._unsettled = {str(frame.files[0].parent) for _, frame in found}
        return taken

    def forget(self, landed: Collection[NewFrame]) -> None:
        """Mark frames that could not be handled as unknown, so that `new` returns them again."""
        for one in landed:
            self._known.pop(one.name, None)
            self._unsettled.add(str(one.frame.files[0].parent))

    def _listings(self) -> Iterator[tuple[str, dict[str, tuple[int, int]]]]:
        folders = [str(self._root)]
        while folders:
            folder, versions = folders.pop(), {}
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    with suppress(OSError):  # It has been renamed since it was listed.
                        if is_hidden([entry.name]) or entry.path in self._apart:
                            continue
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
                        elif entry.is_file():
                            versions[entry.name] = (status := entry.stat()).st_size, status.st_mtime_ns
            yield folder, versions

    def _changed_frames(self, folder: Path) -> Iterator[tuple[float, FileGroup]]:
        """The new or changed frames, each after its time of change. A sidecar waits for its photo."""
        for frame in frames_in(sorted(folder / name for name in self._folders[str(folder)])):
            if frame.pictures and self._known.get(str(frame.pictures[0])) != self._version(frame):
                states = [self._state(file) for file in frame.files]
                if any(one.state != "stalled" for one in states):
                    yield max(one.since for one in states), frame

    def _whole_part(self, frame: FileGroup) -> NewFrame | None:
        """The frame's complete files, if ready. A JPEG waits for an arriving sidecar, but not its raw."""
        pictures, sidecars = (tuple(filter(self._is_whole, one)) for one in (frame.pictures, frame.sidecars))
        if not pictures or any(self._state(file).state == "landing" for file in frame.sidecars):
            return None
        if self._state(frame.pictures[0]).state == "landing":
            return None
        landed = NewFrame(part := FileGroup(pictures, sidecars), self._version(part))
        return None if self._known.get(landed.name) == landed.version else landed

    def _is_whole(self, file: Path) -> bool:
        seen, now = self._state(file), time.monotonic()
        if seen.state == "landing" and (seen.checked is None or now - seen.checked > _RECHECK_SECONDS):
            seen.checked = now
            if is_whole(file, now - seen.since):
                seen.state = "whole"
            elif now - seen.since > _STALLED_SECONDS:
                seen.state = "stalled"
                self._report(Problem(str(file), None, _UNFINISHED))
        return seen.state == "whole"

    def _state(self, file: Path) -> _File:
        return self._folders[str(file.parent)][file.name]

    def _version(self, frame: FileGroup) -> str:
        return digest(ascii(sorted((file.name, self._state(file).version) for file in frame.files)))
