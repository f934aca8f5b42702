"""Read photos' tags with parallel ExifTool processes, and cache them until the file changes."""

import json
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from cutline.core.spelling import digest
from cutline.ingest.formats.photos.exiftool import ERROR, read_tags
from cutline.ingest.formats.photos.tagset import WANTED
from cutline.models.vision.picture_cache import PictureCache

_PROCESSES = min(os.cpu_count() or 1, 4)
_FILES_PER_PROCESS = 10  # Files that are worth starting another ExifTool for.
_SETTLED_SECONDS = 3  # A file can change again within its clock's tick, and keep its times.


def _settled_version(path: str | Path) -> str | None:
    """A file's size, mtime and ctime, or None if it has just changed. Tag writers often restore the mtime."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    settled = time.time() - status.st_ctime > _SETTLED_SECONDS
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}" if settled else None


class TagReader:
    """Reads files' tags through a cache. Tags for which `private` is true are not cached."""

    def __init__(
        self, file: Path, cap_mb: int, command: Callable[[], Sequence[str]], private: Callable[[str], bool]
    ) -> None:
        file.parent.mkdir(exist_ok=True)
        self._open = cache(partial(PictureCache, file, cap_mb, _settled_version))
        self._command, self._private = cache(command), private

    @cached_property
    def _key(self) -> str:
        return digest(repr((WANTED, self._command())))

    def close(self) -> None:
        if self._open.cache_info().currsize:
            self._open().close()

    def __call__(self, files: Sequence[Path]) -> list[dict[str, Any]]:
        kept = self._open()
        found = {file: json.loads(value) for file in files if (value := kept.get(self._key, str(file)))}
        wanted = {file: _settled_version(file) for file in files if file not in found}
        ways = min(_PROCESSES, -(-len(wanted) // _FILES_PER_PROCESS))
        shares = [list(wanted)[way::ways] for way in range(ways)]
        with ThreadPoolExecutor(_PROCESSES) as pool:
            read = pool.map(partial(read_tags, self._command(), tags=WANTED), shares)
            for share, rows in zip(shares, read, strict=True):
                found |= dict(zip(share, rows, strict=True))
        for file, before in wanted.items():
            sound = before and before == _settled_version(file) and ERROR not in found[file]
            if sound and not self._private(json.dumps(found[file], ensure_ascii=False)):
                kept.put(self._key, str(file), json.dumps(found[file]).encode())
        return [found[file] for file in files]
