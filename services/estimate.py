"""Say what a large job will take before it starts. The rates are those of docs/explanation/speed.md."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say
from cutline.graph.database import Database
from cutline.graph.posts.post_lookup import count_pictured
from cutline.ingest.formats.choose_reader import estimate_posts
from cutline.ingest.formats.photos.file_groups import is_photo

_LARGE_SECONDS = 60
_SAMPLE = 500
_TAGGED_BYTES = 2_000  # The rest of a longer record costs little.
# Seconds and bytes for each.
_BYTE = 3e-5, 35  # Of a file of posts.
_PHOTO = 0.1, 23_000
_DRAFT = 0.1, 3_000
_VISION = 1.1, 6_000
_SCENE_SECONDS = 3.7


def announce_reading(folder: LibraryFolder, paths: Sequence[Path], say: Say) -> int:
    """Say how much time and disk a large ingest needs. Returns the estimated number of posts."""
    photos = estimate_posts([path for path in paths if path.is_dir() or is_photo(path)])
    files = [path for path in paths if not (path.is_dir() or is_photo(path))]
    posts = estimate_posts(files)
    text = min(sum(file.stat().st_size for file in files), posts * _TAGGED_BYTES)
    seconds, size = (photos * photo + text * byte for photo, byte in zip(_PHOTO, _BYTE, strict=True))
    if needs := _time_and_disk(folder, seconds, size):
        say(f"To read: about {photos + posts:,} photos. If all are new, that takes {needs}")
    return photos + posts


def announce_drafting(
    database: Database, folder: LibraryFolder, keys: Sequence[str], vision: bool, say: Say
) -> None:
    say(f"To draft: {len(keys)}.")
    sample = keys[:: len(keys) // _SAMPLE + 1] if vision else ()
    share = count_pictured(database, sample) / len(sample) if sample else 0
    seconds, size = (
        len(keys) * (draft + share * vision_cost) for draft, vision_cost in zip(_DRAFT, _VISION, strict=True)
    )
    if needs := _time_and_disk(folder, seconds, size):
        say(f"With nothing cached, that takes {needs}")
    if needs and share:
        say(
            f"If no keyword says what the pictures show, {_duration(len(keys) * share * _SCENE_SECONDS)}; "
            f"with --no-vision, {_duration(len(keys) * _DRAFT[0])}."
        )


def _time_and_disk(folder: LibraryFolder, seconds: float, size: float) -> str | None:
    if seconds < _LARGE_SECONDS:
        return None
    free = shutil.disk_usage(folder.path).free
    room = f"{'only ' * (free < size)}{_size(free)} is free"
    return f"about {_duration(seconds)} on two cores, and {_size(size)} of disk; {room}."


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return "a minute" if seconds > 30 else f"{max(seconds, 2):.0f} seconds"


def _size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"
