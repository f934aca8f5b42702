"""Choose a reader for each path, and hold every post to the same limits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Post
from cutline.core.shoot_record import MAX_NAME as MAX_NAME
from cutline.core.watchdog import note_progress
from cutline.ingest.formats import zips
from cutline.ingest.formats.exports.json_records import UNKNOWN, is_foreign
from cutline.ingest.formats.exports.yfcc import is_yfcc, read_yfcc
from cutline.ingest.formats.photos.file_groups import folders_under, frames_in, is_photo
from cutline.ingest.formats.photos.photo_files import Exiftool
from cutline.ingest.formats.photos.photo_folders import PhotoFolders
from cutline.ingest.formats.read_options import MAX_FAULTS, Found, ReadOptions, until_too_many_problems
from cutline.ingest.formats.tables import table_posts
from cutline.ingest.formats.tables.jsonl import is_array, read_jsonl

MAX_TEXT = 100_000
MAX_TAGS = 1_000

JSONL = (".jsonl", ".ndjson")
_KNOWN = (*JSONL, *table_posts.SUFFIXES, ".json", ".xmp", ".zip")
_DEFAULT_OPTIONS = ReadOptions()


def check_paths(paths: Sequence[Path], reading: ReadOptions = _DEFAULT_OPTIONS) -> None:
    """Refuse a mistyped path before anything is started or stored."""
    for path in paths:
        if not path.exists():
            raise CutlineError(f"{path} does not exist.")
        if not (path.is_dir() or is_photo(path) or path.suffix.lower() in _KNOWN or is_yfcc(path)):
            raise CutlineError(
                f"{path} is not a .jsonl file, a .csv, .tsv or .xlsx table, a .json or .zip export, "
                "a photo, a sidecar or a folder of photos."
            )
    if paths and all(path.suffix.lower() == ".json" and is_foreign(path, reading) for path in paths):
        raise CutlineError(f"{paths[0]}: {UNKNOWN}.")


def default_collection(path: Path) -> str:
    """The collection for a path: a folder itself, a photo's folder, or a data file without its suffix."""
    full = path.resolve()
    if path.is_dir():
        return full.as_posix()
    return (
        full.parent if is_photo(path) or path.suffix.lower() == ".xmp" else full.with_suffix("")
    ).as_posix()


def estimate_posts(paths: Sequence[Path]) -> int:
    total = 0
    for path in paths:
        if path.is_dir():
            total += sum(len(frames_in(files)) for files in folders_under(path) if isinstance(files, list))
        elif path.suffix.lower() in (*JSONL, ".csv", ".tsv"):
            with path.open("rb") as file:
                total += sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b""))
        else:
            total += 1
    return total


def unpacked(paths: Sequence[Path], store: Path) -> tuple[list[Path], list[Problem]]:
    """Unpack each zip into `store`. Return the paths with folders in place of zips, and any problems."""
    homes = {
        path: zips.home_of(path, store) for path in paths if path.suffix.lower() == ".zip" and path.is_file()
    }
    problems = [problem for path, home in homes.items() for problem in zips.unpack(path, home)]
    for path, home in homes.items():
        if not home.exists() and not any(problem.file == str(path) for problem in problems):
            problems.append(
                Problem(str(path), None, "the zip holds no photos and no JSON; unpack a table first")
            )
    found = (homes.get(path, path) for path in paths)
    return list(dict.fromkeys(path for path in found if path.exists())), problems


def read_paths(
    paths: Sequence[Path], collection: str | None, exiftool: Exiftool, reading: ReadOptions = _DEFAULT_OPTIONS
) -> Iterator[Found]:
    named = cache(partial(_collection, collection))
    folders = PhotoFolders(named, reading)
    for path in paths:
        suffix = path.suffix.lower()
        if path.is_dir():
            yield from folders.add_folder(path)
        elif is_photo(path) or suffix == ".xmp":
            yield from folders.add_photo(path)
        elif suffix == ".json" or (suffix in JSONL and is_array(path)):
            yield from folders.add_document(path, path)
        elif suffix in JSONL:
            yield from until_too_many_problems(read_jsonl(path, named(path), reading))
        elif is_yfcc(path):
            yield from until_too_many_problems(read_yfcc(path, reading))
        else:
            yield from until_too_many_problems(table_posts.read_table(path, named(path), reading))
    yield from folders.read(exiftool)


def _collection(given: str | None, path: Path) -> str:
    return given or default_collection(path)


def checked(entries: Iterable[Found], copies: bool = False) -> Iterator[Found]:
    """Report duplicate and oversized posts, and yield the rest. Partial posts may share a key.

    With `copies`, a photo found again elsewhere is also yielded as partial, so that its location is stored.
    """
    seen: dict[str, tuple[str, str | None]] = {}
    unread: Counter[str] = Counter()
    for found in entries:
        note_progress()
        if isinstance(found, Problem) or not isinstance(post := found.content, Post):
            yield found
            continue
        file, place, causes = found.file, found.place, post.unread
        if causes:
            found = found._replace(content=(post := replace(post, unread=())))
        first = next((seen[key] for key in (post.key, *post.twins) if key in seen), None)
        if first and not post.partial:
            if first[1] == place and Path(first[0]).samefile(file):
                continue
            if not found.repeats:
                what = (
                    f"the id {post.id!r} was already used" if place else "the same picture was already read"
                )
                yield Problem(file, place, f"{what} in {', '.join(filter(None, first))}")
            if copies and post.files and not _over_limit(post):
                yield found._replace(content=replace(post, partial=True))
        elif cause := _over_limit(post):
            yield Problem(file, place, cause)
        else:
            seen |= dict.fromkeys(() if post.partial else (post.key, *post.twins), (file, place))
            for cause in causes:
                unread[file] += 1
                if unread[file] <= MAX_FAULTS:
                    yield Problem(file, place, cause)
            yield found
    for file, count in unread.items():
        if count > MAX_FAULTS:
            yield Problem(file, None, f"{count - MAX_FAULTS:,} more dates or positions cannot be read either")


def _over_limit(post: Post) -> str | None:
    if (
        max(len(text or "") for text in (post.description, post.title, post.decision and post.decision.text))
        > MAX_TEXT
    ):
        return f"the text is longer than {MAX_TEXT:,} characters"
    if len(post.keywords) + len(post.albums) + len(post.labels) > MAX_TAGS:
        return f"the photo has more than {MAX_TAGS:,} tags"
    if max(map(len, (post.id, post.city or "", *post.keywords, *post.albums))) > MAX_NAME:
        return f"an id, tag or name is longer than {MAX_NAME:,} characters"
    return None
