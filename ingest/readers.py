"""Choose a reader for each path, and hold every post to the same limits."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Post
from cutline.ingest import photos
from cutline.ingest.jsonl import read_jsonl

MAX_TEXT = 100_000
MAX_TAGS = 1_000
MAX_NAME = 1_000

_JSONL = (".jsonl", ".ndjson")
Exiftool = Callable[[], Sequence[str]]


def check_paths(paths: Sequence[Path]) -> None:
    """Refuse a mistyped path before anything is started or stored."""
    for path in paths:
        if not path.exists():
            raise CutlineError(f"{path} does not exist.")
        if not path.is_dir() and path.suffix.lower() not in (*_JSONL, *photos.SUFFIXES):
            raise CutlineError(f"{path} is not a .jsonl file, a photo or a folder of photos.")


def default_collection(path: Path) -> str:
    """A file of posts is its own collection; a photo belongs to its folder's."""
    full = path.resolve()
    if path.is_dir():
        return full.as_posix()
    return (full.with_suffix("") if path.suffix.lower() in _JSONL else full.parent).as_posix()


def estimate_posts(paths: Sequence[Path]) -> int:
    total = 0
    for path in paths:
        if path.is_dir():
            total += sum(isinstance(found, Path) for found in _photos_under(path))
        elif path.suffix.lower() in _JSONL:
            with path.open("rb") as file:
                total += sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b""))
        else:
            total += 1
    return total


def read_paths(paths: Sequence[Path], collection: str | None, exiftool: Exiftool) -> Iterator[Post | Problem]:
    """Every post under the paths, once. Of two records with one key, the first counts."""
    seen: dict[str, tuple[str, str | None]] = {}
    for found in _records(paths, collection, exiftool):
        if isinstance(found, Problem):
            yield found
            continue
        file, place, post = found
        first_file, first_place = seen.get(post.key, (None, None))
        if first_file is not None:
            if first_place != place or not Path(first_file).samefile(file):
                what = (
                    f"the id {post.id!r} was already used" if place else "the same picture was already read"
                )
                yield Problem(
                    file, place, f"{what} in {first_file}{f', {first_place}' if first_place else ''}"
                )
        elif cause := _over_limit(post):
            yield Problem(file, place, cause)
        else:
            seen[post.key] = file, place
            yield post


def _records(
    paths: Sequence[Path], collection: str | None, exiftool: Exiftool
) -> Iterator[tuple[str, str | None, Post] | Problem]:
    # Photos named one by one are read together: starting ExifTool costs more than reading a file.
    folders: dict[Path, list[Path]] = {}
    for path in paths:
        if path.is_dir():
            listed = list(_photos_under(path))
            yield from (found for found in listed if isinstance(found, Problem))
            if not listed:
                yield Problem(
                    str(path), None, "the folder holds no photos; give a .jsonl file by its own name"
                )
            folders.setdefault(path, []).extend(found for found in listed if isinstance(found, Path))
        elif path.suffix.lower() in _JSONL:
            for line in read_jsonl(path, collection or default_collection(path)):
                yield line if isinstance(line, Problem) else (str(path), *line)
        else:
            folders.setdefault(path.parent, []).append(path)
    for root, files in folders.items():
        if files:
            for photo in photos.read_photos(exiftool(), files, root, collection or default_collection(root)):
                yield photo if isinstance(photo, Problem) else (str(photo[0]), None, photo[1])


def _photos_under(folder: Path) -> Iterator[Path | Problem]:
    """Photos in a fixed order. Hidden files and folders hold thumbnails and resource forks."""
    failures: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith(".") and Path(name).suffix.lower() in photos.SUFFIXES:
                yield Path(parent, name)
    yield from (
        Problem(error.filename, None, f"cannot list the folder: {error.strerror}") for error in failures
    )


def _over_limit(post: Post) -> str | None:
    if max(len(post.description or ""), len(post.title or "")) > MAX_TEXT:
        return f"the text is longer than {MAX_TEXT:,} characters"
    if len(post.keywords) > MAX_TAGS:
        return f"the post has more than {MAX_TAGS:,} tags"
    if max(map(len, (post.id, post.city or "", *post.keywords))) > MAX_NAME:
        return f"an id, tag or name is longer than {MAX_NAME:,} characters"
    return None
