"""JSON files, each record known by its shape."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.exports import flickr, takeout
from cutline.ingest.formats.exports.mastodon import Withheld, status_posts
from cutline.ingest.formats.photos.photo_files import printed_post
from cutline.ingest.formats.read_options import Entry, Found, ReadOptions, whole_text
from cutline.ingest.formats.tables.jsonl import plain_post, read_jsonl

_DEEPEST = 4  # Replies are often saved in lists, by page.
_UNKNOWN = "the file holds no records of photos, nor any of ExifTool, Flickr, Google Takeout or Mastodon"

Reader = Callable[[], Iterable[Post | Withheld]]


def read_document(
    file: Path, collection: str, reading: ReadOptions, named: bool
) -> Iterator[Found | Withheld | str]:
    """A file's posts, or the title of the album that it describes.

    One that the user has not `named` is any program's, and is passed over unless it has a known shape.
    """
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
        yield Problem(str(file), None, _UNKNOWN)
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
