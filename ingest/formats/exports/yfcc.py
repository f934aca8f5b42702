"""YFCC100M: Flickr's records as tab-separated lines with no header, plain or compressed."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TextIO
from urllib.parse import unquote_plus

from cutline.core.date_notation import says_undated
from cutline.core.dates import DAY, UPLOADED, Taken, parse_taken
from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.exports.flickr import FLICKR
from cutline.ingest.formats.read_options import MAX_LINE, Entry, Found, ReadOptions
from cutline.ingest.formats.tables.fields import dated, items_of, position
from cutline.ingest.formats.tables.jsonl import bounded_lines

_COLUMNS = 23  # The later release adds a line number before the id, and a hash after it.
_FIRST_LINE = re.compile(r"\s*(?:\d+\t\d+\t\w+|\d+)\t\d+@N\d\d\t")
_DAMAGED = (OSError, EOFError, zlib.error)


def _open(file: Path) -> TextIO:
    opener = {".gz": gzip.open, ".bz2": bz2.open}.get(file.suffix.lower(), open)
    return opener(file, "rt", encoding="utf-8-sig", errors="replace")  # type: ignore[operator,no-any-return]


def is_yfcc(file: Path) -> bool:
    with suppress(*_DAMAGED), _open(file) as stream:
        return bool(_FIRST_LINE.match(stream.read(200)))
    return False


def read_yfcc(file: Path, reading: ReadOptions) -> Iterator[Found]:
    origin, number, videos = str(file.resolve()), 0, 0
    try:
        with _open(file) as stream:
            for number, line in enumerate(bounded_lines(stream), 1):
                try:
                    if line is None:
                        raise ValueError(f"the line is longer than {MAX_LINE:,} characters")
                    if line.strip() and (post := _post(line.rstrip("\r\n").split("\t"), origin)):
                        yield Entry(str(file), f"line {number}", post)
                    else:
                        videos += bool(line.strip())
                except ValueError as cause:
                    yield Problem(str(file), f"line {number}", str(cause))
    except _DAMAGED as error:
        yield Problem(str(file), f"line {number + 1}", f"the rest of the file cannot be read ({error})")
    if videos:
        reading.say(f"{file}: videos passed over: {videos}.")


def _post(cells: list[str], origin: str) -> Post | None:
    """The post for a line's cells, or None for a video."""
    if len(cells) == _COLUMNS + 2:
        cells = [cells[1], *cells[3:]]
    if len(cells) != _COLUMNS:
        raise ValueError(f"the line has {len(cells)} columns, and YFCC100M has 23 or 25")
    identifier, user, nickname, written, uploaded, camera, title, description, tags, _, lon, lat = cells[:12]
    post = Post(
        key=f"{FLICKR}#{identifier}",
        collection=FLICKR,
        id=identifier,
        title=unquote_plus(title).strip() or None,
        description=unquote_plus(description).strip() or None,
        tags=items_of([unquote_plus(tag) for tag in tags.split(",")], "tags"),
        owner=unquote_plus(nickname) or user,
        url=cells[13] or None,
        license=cells[15] or None,
        camera=unquote_plus(camera) or None,
        origin=origin,
        partial=True,
        **position(lat, lon),
    )
    return None if cells[22] == "1" else dated(post, lambda: _taken(written, None if camera else uploaded))


def _taken(written: str, uploaded: str | None) -> Taken | None:
    """The capture time, doubted if it is the upload time in some zone, which Flickr uses as a default."""
    if written in ("", "null") or says_undated(written):
        return None
    taken = parse_taken(written)
    gap = taken.time - int(uploaded) if uploaded and uploaded.isdecimal() else DAY
    return replace(taken, doubt=UPLOADED) if abs(gap) < DAY and gap % 1_800 == 0 else taken
