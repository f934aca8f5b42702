"""Recognise a corrected table, under any name, by the rows that it shares with its earlier version."""

import heapq
from collections.abc import Iterator, Sequence

from cutline.core.spelling import digest
from cutline.ingest.formats.tables.columns import find_columns
from cutline.ingest.formats.tables.table_posts import sheets_of
from cutline.ingest.uploads.file_roles import UploadedFile

_SIZE = 48


def sketch(file: UploadedFile) -> tuple[str, ...]:
    """A MinHash sketch of a table: its smallest row hashes, which similar tables mostly share."""
    return tuple(heapq.nsmallest(_SIZE, {digest(row)[:10] for row in _rows(file)}))


def is_version(one: Sequence[str], other: Sequence[str], same_name: bool) -> bool:
    shared = len(set(one) & set(other))
    return shared > (0 if same_name else min(len(one), len(other)) / 2)


def _rows(file: UploadedFile) -> Iterator[str]:
    """Each row as text to hash, with its position if the table has no column of ids or pictures."""
    if not file.is_sheet:
        with file.path.open(encoding="utf-8-sig", errors="replace") as lines:
            yield from (line.strip() for line in lines if line.lstrip().startswith('{"'))
        return
    try:
        sheets = sheets_of(file.path, file.reading())
    except ValueError:
        return
    for sheet in sheets:
        numbered = not find_columns(sheet.header.cells, {}).keys() & {"id", "image"}
        own = (row.cells[: next(iter(sheet.added), None)] for row in sheet.rows)
        yield from (repr((at * numbered, list(filter(None, cells)))) for at, cells in enumerate(own))
