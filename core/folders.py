"""The paths of a library and of the per-user cache, with atomic writes and file locks."""

import errno
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import Any

import platformdirs
from filelock import FileLock

from cutline.core.errors import CutlineError
from cutline.core.watchdog import watchdog_suspended


def cache_folder() -> Path:
    folder = Path(os.environ.get("CUTLINE_CACHE") or platformdirs.user_cache_dir("cutline")).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, which replaces `file` atomically if the block succeeds."""
    partial = file.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield partial
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def move_into_place(file: Path, target: Path, copied: Callable[[Path], None] = lambda _: None) -> None:
    """Replace `target` atomically. Across drives it makes a hidden copy first, and passes it to `copied`."""
    try:
        file.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy = target.with_name(f".cutline-{target.stem}.part")
        shutil.copyfile(file, copy)
        copied(copy)
        copy.replace(target)
        file.unlink()


def write_private(file: Path, content: str | bytes) -> None:
    """Replace a file in one step with one that only its owner can read."""
    with (
        replacing(file) as partial,
        open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out,
    ):
        out.write(content.encode() if isinstance(content, str) else content)


class _Lock(FileLock):
    """A file lock that suspends the watchdog while it waits, so that waiting is not taken for a hang."""

    def acquire(self, *arguments: Any, **options: Any) -> Any:
        with watchdog_suspended():
            return super().acquire(*arguments, **options)


class SharedLock:
    """A re-entrant lock between threads and processes. Threads queue for it, where a file lock is polled."""

    def __init__(self, file: FileLock) -> None:
        self._threads, self._file = RLock(), file

    def __enter__(self) -> None:
        with watchdog_suspended(), ExitStack() as failing:
            failing.enter_context(self._threads)
            self._file.acquire(poll_interval=0.01)
            failing.pop_all()

    def __exit__(self, *_: object) -> None:
        self._file.release()
        self._threads.release()


@dataclass(frozen=True)
class LibraryFolder:
    path: Path

    @classmethod
    def at(cls, given: str | os.PathLike[str] | None) -> "LibraryFolder":
        """The given folder, else `CUTLINE_LIBRARY`, else one in the user's data directory."""
        chosen = (
            given or os.environ.get("CUTLINE_LIBRARY") or platformdirs.user_data_path("cutline") / "library"
        )
        return cls(Path(chosen).expanduser().resolve())

    @property
    def exists(self) -> bool:
        return (self.path / "library.id").exists()

    @property
    def picture_cache(self) -> Path:
        return self.path / "vision.sqlite"

    @property
    def faces(self) -> Path:
        """The file of face data. It is apart from the other caches, so that it can be deleted alone."""
        return self.path / "faces.sqlite"

    @property
    def training_features(self) -> Path:
        """The cache of training features. It has no size cap, since training needs them all at once."""
        return self.path / "features.sqlite"

    @property
    def texts(self) -> Path:
        """The folder of the caches that hold people's words."""
        return self.path / "cache"

    @property
    def tags(self) -> Path:
        return self.texts / "tags.sqlite"

    @property
    def replies(self) -> Path:
        return self.texts / "replies.sqlite"

    @property
    def writer_keys(self) -> Path:
        """The file of the writers' API keys. It is apart from the settings, which backups include."""
        return self.path / "writer-keys.json"

    @property
    def unpacked(self) -> Path:
        """Where the photos of zips are kept."""
        return self.path / "unpacked"

    @property
    def uploads(self) -> Path:
        """The folder of uploaded files. It is inside `unpacked`, so that backups include it."""
        return self.unpacked / "uploads"

    @property
    def previews(self) -> Path:
        return self.path / "previews.sqlite"

    @property
    def picture_caches(self) -> tuple[Path, ...]:
        """The cache files that are keyed by a picture's path."""
        return self.picture_cache, self.faces, self.previews, self.training_features, self.tags

    @property
    def restoring(self) -> Path:
        """A marker file that exists from the start of a restore to its end."""
        return self.path / "restoring"

    def lock(self, purpose: str) -> FileLock:
        """A lock between processes. The system releases it when its holder dies."""
        return _Lock(self.path / "run" / f"{purpose}.lock")

    def identity(self) -> str:
        """The library's id, which its database holds too. The first call creates the library."""
        if self.path.is_file():
            raise CutlineError(f"The library {self.path} is a file, not a folder.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.lock("identity"):
            if not self.exists:
                write_private(self.path / "library.id", uuid.uuid4().hex)
        return (self.path / "library.id").read_text("utf-8").strip()
