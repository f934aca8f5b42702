"""Uploaded files that are not yet in a shoot. They may come in several requests."""

import hashlib
import re
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import IO

from cutline.core.errors import CutlineError, Problem
from cutline.core.shoot_record import Upload
from cutline.ingest.formats import zips
from cutline.ingest.formats.photos.file_groups import is_hidden
from cutline.ingest.uploads.file_roles import READABLE, sort_files
from cutline.ingest.uploads.table_fingerprints import sketch
from cutline.services.library.workspace import Workspace

MAX_FILES = 500  # In one request.
ENDINGS = (*READABLE, ".zip")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f:*?"<>|\ud800-\udfff]')
_NAME_BYTES = 200
_DEEPEST = 12
_LISTED = 200
_KEPT_SECONDS = 86_400

SentFile = tuple[str, IO[bytes]]


class PendingUpload:
    """An upload's files in a temporary folder. `token` identifies it from one request to the next."""

    def __init__(self, workspace: Workspace, token: str | None = None) -> None:
        if token and not re.fullmatch("[0-9a-f]{32}", token):
            raise CutlineError("The upload has lost its place. Choose the files again.")
        self.token, self._limit = token or uuid.uuid4().hex, workspace.settings.upload_mb
        self._folder = workspace.folder.path / "run" / "arriving" / self.token

    def files(self) -> list[Path]:
        return sorted(file for file in self._folder.rglob("*") if file.is_file())

    def add(self, files: Sequence[SentFile]) -> None:
        if len(files) > MAX_FILES:
            raise CutlineError(f"An upload may have {MAX_FILES} files; put more in a zip.")
        named = [(parts, stream) for name, stream in files if not is_hidden(parts := _parts(name))]
        seen: set[str] = set()
        for name in ("/".join(parts) for parts, _ in named):
            if name.casefold() in seen:
                raise CutlineError(f"Two files are named {name}; upload them apart, or in a zip.")
            seen.add(name.casefold())
        for old in self._folder.parent.glob("*"):
            with suppress(FileNotFoundError):  # Another upload has just finished.
                if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
        for parts, stream in named:
            target = self._folder.joinpath(*parts)
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as out:
                    shutil.copyfileobj(stream, out)
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                raise CutlineError(f"A file and a folder share a name in {'/'.join(parts)}.") from None
        if sum(file.stat().st_size for file in self.files()) > self._limit * 1_000_000:
            self.drop()
            raise CutlineError(
                f"An upload may have {self._limit:,} MB. Send fewer files, or raise that in the settings."
            )

    def drop(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    @contextmanager
    def unpacked(self) -> Iterator[tuple[Path, Upload, str | None]]:
        """Unpack the files, and yield a folder to move into the library, its record and a suggested name.

        The record's folder is a hash of the content. If the block fails, the pending upload stays as it was.
        """
        if not (files := self.files()):
            raise CutlineError("Choose photos, a folder, a zip or a spreadsheet.")
        named, chosen = _without_top({file: file.relative_to(self._folder) for file in files})
        ready = self._folder.with_name(f"{self.token}-{uuid.uuid4().hex[:8]}")
        ready.mkdir()
        try:
            problems = [problem for file, name in named.items() for problem in _place(file, name, ready)]
            if not (found := sort_files([ready], {})):
                raise CutlineError(f"{problems[0]}." if problems else "The zip is empty.")
            if more := problems[_LISTED:]:
                problems[_LISTED:] = [
                    Problem(f"{len(more):,} more files", None, "they cannot be read either")
                ]
            sketches = {one.name: sketch(one) for one in found if one.role == "table"}
            upload = Upload(folder=_content(named), left_out=tuple(problems), sketches=sketches)
            zipped = [one.stem for one in files if one.suffix.lower() == ".zip"]
            yield ready, upload, next(iter([Path(name).stem for name in sketches] + zipped), chosen)
            self.drop()
        finally:
            shutil.rmtree(ready, ignore_errors=True)


@contextmanager
def received(workspace: Workspace, files: Sequence[SentFile]) -> Iterator[PendingUpload]:
    """A pending upload of one request's files, which is deleted on exit even if the request is refused."""
    arrival = PendingUpload(workspace)
    try:
        arrival.add(files)
        yield arrival
    finally:
        arrival.drop()


def _without_top(names: Mapping[Path, Path]) -> tuple[Mapping[Path, Path], str | None]:
    """Strip the top folder from the files' names, if there is only one, and return its name too."""
    tops = {name.parts[0] for name in names.values() if name.parts[1:]}
    bare = {file: Path(*name.parts[1:] or name.parts) for file, name in names.items()}
    loose = {name.name.casefold() for name in names.values() if not name.parts[1:]}
    inner = {name.parts[1].casefold() for name in names.values() if name.parts[1:]}
    return (bare, tops.pop()) if len(tops) == 1 and loose.isdisjoint(inner) else (names, None)


def _parts(name: str) -> list[str]:
    """The safe parts of an uploaded file's path. Of an absolute path or one with `..`, only the name."""
    path = PureWindowsPath(name)
    given = [path.name] if path.anchor or ".." in path.parts else path.parts[-_DEEPEST:]
    parts = [_UNSAFE.sub("_", part).rstrip(". ") or "_" for part in given] or ["_"]
    if long := next((part for part in parts if len(part.encode()) > _NAME_BYTES), None):
        raise CutlineError(f"The name {long[:80]}… is longer than {_NAME_BYTES} bytes.")
    return parts


def _place(file: Path, name: Path, folder: Path) -> Iterator[Problem]:
    """Copy a file into `folder`, or unpack a zip as a folder of the same name. Yields what is left out."""
    if file.suffix.lower() == ".zip":
        home = folder / name.parent / f"{zips.home_of(file, folder).name or '_'}.zip"
        yield from (replace(one, file=name.as_posix()) for one in zips.unpack(file, home, READABLE))
    elif file.suffix.lower() in READABLE:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
    else:
        yield Problem(name.as_posix(), None, zips.why_unknown(file.suffix))


def _content(names: Mapping[Path, Path]) -> str:
    content = hashlib.blake2b(digest_size=6)
    for file, name in names.items():
        with file.open("rb") as stream:
            content.update(name.as_posix().encode() + hashlib.file_digest(stream, "sha256").digest())
    return content.hexdigest()
