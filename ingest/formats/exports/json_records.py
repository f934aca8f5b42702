"""Read JSON files, recognising each record's format by its keys."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.exports import flickr, takeout
from cutline.ingest.formats.exports.mastodon import WithheldStatus, status_posts
from cutline.ingest.formats.photos.photo_files import printed_post
from cutline.ingest.formats.read_options import Entry, Found, ReadOptions, decoded, whole_text
from cutline.ingest.formats.tables.jsonl import date_in, is_photo_record, plain_post, read_jsonl

_DEEPEST = 4  # Replies are often saved in lists, by page.
UNKNOWN = "the file holds no records of photos, nor any of ExifTool, Flickr, Google Takeout or Mastodon"
_SMALL = 100_000  # Bytes. A larger file is read only if its beginning shows what it is.
_BEGINNING = 1_000_000
_KNOWN_KEY = re.compile(
    r'"(?:SourceFile|photoTakenTime|photopage|perpage|ispublic|media_attachments|attributedTo|orderedItems)"\s*:'
)

Reader = Callable[[], Iterable[Post | WithheldStatus]]


def read_document(
    file: Path, collection: str, reading: ReadOptions, named: bool
) -> Iterator[Found | WithheldStatus | str]:
    """Yield a JSON file's posts, or the title of the album that it describes.

    A file that the user has not `named` could be any program's, so it is skipped unless its format is known.
    """
    if is_foreign(file, reading, named):
        yield from [Problem(str(file), None, UNKNOWN)] * named
        return
    try:
        document = json.loads(whole_text(file, reading), strict=False)
    except json.JSONDecodeError as error:
        if named and error.msg == "Extra data":
            yield from read_jsonl(file, collection, reading)
        elif named or error.doc.lstrip().startswith(('{"', '{\n  "', '{\n    "')):
            yield Problem(
                str(file), f"line {error.lineno}", f"not valid JSON at column {error.colno} ({error.msg})"
            )
        return
    except (ValueError, RecursionError) as cause:
        yield from [
            Problem(
                str(file),
                None,
                str(cause) if isinstance(cause, ValueError) else "the file is nested too deeply",
            )
        ] * named
        return
    if isinstance(document, dict) and (title := takeout.album_title(document)) is not None:
        yield (
            Problem(str(file), None, f"this describes the album {title!r}; give its folder")
            if named
            else title
        )
        return
    full = file.resolve()
    readers = list(_readers(document, collection, full, reading, 0))
    plain = (
        named and not readers and isinstance(document, list) and document and isinstance(document[0], dict)
    )
    if named and not (readers or plain):
        yield Problem(str(file), None, UNKNOWN)
    if plain:
        reading = reading.ordered_by(
            (date_in(one, reading) for one in document if isinstance(one, dict)), file
        )
    posts: Iterator[Reader] = (
        partial(_plain, one, collection, full, reading) for one in (document if plain else ())
    )
    for number, reader in enumerate(chain(readers, posts), 1):
        place = f"record {number}"
        try:
            yield from (Entry(str(file), place, one) if isinstance(one, Post) else one for one in reader())
        except ValueError as cause:
            yield Problem(str(file), place, str(cause))
        except KeyError as name:
            yield Problem(str(file), place, f"the record has no {name}")
        except (TypeError, AttributeError, ArithmeticError, OSError):
            yield Problem(str(file), place, "a field has a value of the wrong kind")


def is_foreign(file: Path, reading: ReadOptions, named: bool = True) -> bool:
    """Whether a large file begins like no export, nor, if it is `named`, like a list of photos."""
    if not file.is_file() or file.stat().st_size <= _SMALL:
        return False
    with file.open("rb") as stream:
        text = decoded(stream.read(_BEGINNING), reading.encoding).unicode_markup or ""
    if _KNOWN_KEY.search(text):
        return False
    with suppress(ValueError, RecursionError):
        if named and (start := re.match(r"\s*+\[?\s*+(?=\{)", text)):
            return not is_photo_record(
                json.JSONDecoder(strict=False).raw_decode(text, start.end())[0], reading
            )
    return True


def _plain(record: dict[str, Any], collection: str, file: Path, reading: ReadOptions) -> list[Post]:
    return [plain_post(record, collection, file, reading)]


def _readers(node: Any, collection: str, file: Path, reading: ReadOptions, depth: int) -> Iterator[Reader]:
    keys = node.keys() if isinstance(node, dict) else set()
    if "SourceFile" in keys:
        yield lambda: [printed_post(node, collection, file)]
    elif "photoTakenTime" in keys:
        yield lambda: [takeout.takeout_post(node, collection, file)]
    elif {"id", "photopage", "date_taken"} <= keys:
        yield lambda: [flickr.export_post(node, str(file))]
    elif "stat" in keys:
        yield lambda: (flickr.api_post(photo, str(file)) for photo in flickr.photos_in(node))
    elif "media_attachments" in keys or {"attributedTo", "content"} <= keys:
        yield lambda: status_posts(node, collection, file, reading.all_statuses)
    elif isinstance(node, dict | list) and depth < _DEEPEST:
        for child in node.values() if isinstance(node, dict) else node:
            if child:
                yield from _readers(child, collection, file, reading, depth + 1)
