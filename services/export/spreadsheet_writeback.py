"""Writes Cutline's texts into empty or new cells of the user's own table, and changes no other."""

import csv
import io
import itertools
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.folders import replacing
from cutline.core.progress import Say
from cutline.core.records import Post
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, amend_posts, in_chunks
from cutline.graph.posts.selection import boilerplate_wordings
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.formats.tables import table_posts
from cutline.ingest.formats.tables.columns import find_columns
from cutline.ingest.formats.tables.fields import whole_number
from cutline.ingest.formats.tables.spreadsheet_rows import WORKBOOKS, SheetRow, text_table
from cutline.ingest.formats.tables.table_posts import ADDED, Sheet, cells_of
from cutline.ingest.text.placeholders import REMOVED
from cutline.services.caption.caption_files import check_output, sheet_writer
from cutline.services.export.catalogue_fields import ColumnFiller, columns_of
from cutline.services.export.outgoing import caption_of
from cutline.services.export.tag_assignments import writable
from cutline.services.library.graph_store import GraphStore
from cutline.services.review.spreadsheet_edits import text_hash

_WIDTH = 50  # Of a workbook's new columns.
_Cells = Mapping[int, str]  # By column.
_Cleaner = Callable[[Sheet, Sequence[str]], list[str]]


def table_of(database: Database, keys: Sequence[str]) -> Path:
    """The one spreadsheet that these posts were read from."""
    origins = {one.post.origin for chunk in in_chunks(database, keys) for one in chunk}
    tables = sorted(one for one in origins if one and Path(one).suffix.lower() in table_posts.SUFFIXES)
    if not tables:
        raise CutlineError("None of these photos was read from a spreadsheet.")
    if len(tables) > 1:
        raise CutlineError(
            f"These photos come from several spreadsheets; name one of {', '.join(tables[:5])}."
        )
    return Path(tables[0])


def check_target(table: Path, output: Path, overwrite: bool) -> None:
    suffix = table.suffix.lower()
    check_output(output, [table], [suffix] if suffix in (*WORKBOOKS, ".csv") else [suffix, ".csv"], overwrite)


def write_back(
    store: GraphStore,
    table: Path,
    keys: Sequence[str],
    reading: ReadOptions,
    output: Path | None,
    filling: ColumnFiller,
    positions: bool = True,
) -> int:
    """Write the filled table to `output`, if there is one. Returns how many rows get a text."""
    if not table.is_file():
        raise CutlineError(f"{table} is no longer there, so it cannot be given back.")
    database = store.database
    # Another table of the shoot may have the same ids.
    posts = (one for chunk in in_chunks(database, keys) for one in chunk if one.post.origin)
    ranked = sorted(posts, key=lambda one: one.post.origin == str(table.resolve()))
    photos = {whole_number(one.post.id): one for one in ranked}
    try:
        sheets = table_posts.sheets_of(table, reading)
    except ValueError as cause:
        raise CutlineError(f"{table}: {cause}.") from None
    matched = {sheet.title: rows for sheet in sheets if (rows := _matched(sheet, photos, reading))}
    if not matched:
        raise CutlineError(f"No row of {table} fits these photos any more. Load it again first.")
    stamped = boilerplate_wordings(database, (one.wording for one in photos.values()))
    added = {
        sheet.title: _new_cells(sheet, matched[sheet.title], filling, stamped, reading.say)
        for sheet in sheets
        if sheet.title in matched
    }
    if output:
        cleaned = partial(_cleaned, ForgottenNames.of(database), None if positions else reading)
        with replacing(output) as file:
            if table.suffix.lower() in WORKBOOKS:
                _write_workbook(table, sheets, added, cleaned, file)
            else:
                # Excel needs the byte order mark, but an importer may take it for part of a heading.
                text = _filled_text(table, sheets[0], added[""], reading, cleaned)
                file.write_text(text, "utf-8" if filling.headings else "utf-8-sig", newline="")
        if not filling.headings:
            _note_issued(store, [one for rows in matched.values() for one in rows.values()], stamped)
    return sum(
        bool(next(iter(added[title][end].values()), "")) for title, rows in matched.items() for end in rows
    )


def _new_cells(
    sheet: Sheet, photos: Mapping[int, StoredPost], filling: ColumnFiller, stamped: Collection[str], say: Say
) -> dict[int, _Cells]:
    """The cells to write, by each row's last line, the header included. A cell that has text gets none."""
    header, headings = (
        sheet.header,
        filling.headings or dict(zip(ADDED, _headings(sheet.header), strict=True)),
    )
    width = max(len(row.cells) for row in (header, *sheet.rows) if not row.fault)
    columns = columns_of(headings, header.cells, width)
    added: dict[int, _Cells] = {
        header.end: {at: headings[name] for name, at in columns.items() if at >= width}
    }
    if filling.headings and added[header.end]:
        say(f"The table has no such column, so it is added: {', '.join(added[header.end].values())}.")
    for row in (row for row in sheet.rows if row.end in photos):
        empty = [name for name, at in columns.items() if not "".join(row.cells[at : at + 1]).strip()]
        if filling.headings:
            texts = filling.cells(photos[row.end], empty)
        else:
            texts = dict(zip(ADDED, _review_cells(photos[row.end], stamped), strict=True))
        added[row.end] = {columns[name]: text for name, text in texts.items()}
    return added


def _note_issued(store: GraphStore, photos: Sequence[StoredPost], stamped: Collection[str]) -> None:
    """Record a hash of each exported caption, so that any other counts as an edit when the table is read."""
    marks = {one.post.key: text_hash(_review_cells(one, stamped)[0]) for one in photos}
    with store.writing():
        for chunk in in_chunks(store.database, list(marks)):
            new = (one for one in chunk if marks[one.post.key] not in one.issued)
            amend_posts(
                store.database, {one.post.key: {"issued": [*one.issued, marks[one.post.key]]} for one in new}
            )


def _cleaned(
    forgotten: ForgottenNames, reading: ReadOptions | None, sheet: Sheet, cells: Sequence[str]
) -> list[str]:
    """A row without forgotten names. With a `reading` to find their columns, it has no position either."""
    columns = (
        find_columns(sheet.header.cells, reading.columns) if reading and cells != sheet.header.cells else {}
    )
    hidden = {columns.get("lat"), columns.get("lon")}
    row = Post("", "", "", description="\n\n".join(cells))
    return ["" if at in hidden else forgotten.redacted(cell, row) for at, cell in enumerate(cells)]


def _review_cells(stored: StoredPost, stamped: Collection[str]) -> tuple[str, str, str]:
    """The caption, its level and what to check. A row that came with a caption of its own needs none."""
    if decided := caption_of(stored, drafts=False):
        return decided.text, decided.state, ""
    if stored.pending and (draft := stored.draft) and (stored.wording in stamped or not stored.source.text):
        return draft.caption or "", draft.review, draft.reason or ""
    return "", "", ""


def _matched(sheet: Sheet, photos: Mapping[str, StoredPost], reading: ReadOptions) -> dict[int, StoredPost]:
    """Match the sheet's rows to photos, and return the photos by their row's last line.

    The library does not record which column gave the ids, so it takes the one under which most rows match.
    """
    words = cache(lambda at: squash(" ".join(sheet.rows[at].cells)))

    def found_by(columns: Mapping[str, int], title: str) -> tuple[int, dict[str, int]]:
        rows: dict[str, int] = {}
        matching = set()
        for at, row in enumerate(sheet.rows):
            identifier = whole_number(cells_of(row, columns, title, at + 1).get("id", ""))
            if (photo := photos.get(identifier)) and identifier not in matching and not row.fault:
                if _fits(photo.post, words(at)):
                    rows[identifier] = at
                    matching.add(identifier)
                elif columns:  # A row's number alone proves nothing.
                    rows.setdefault(identifier, at)
        return len(matching), rows

    usual = find_columns(sheet.header.cells, reading.columns)
    known = {field: usual[field] for field in ("id", "image") if field in usual}
    others = ({field: at} for field in ("id", "image") for at in range(len(sheet.header.cells)))
    ways = itertools.product((known, {}, *others), dict.fromkeys(("", sheet.title)))
    matching, rows = max(itertools.starmap(found_by, ways), key=lambda pair: pair[0])
    return {sheet.rows[at].end: photos[identifier] for identifier, at in rows.items() if matching}


def _fits(post: Post, row: str) -> bool:
    texts = (post.title, post.description, *post.tags)
    return all(squash(part) in row for text in texts for part in (text or "").split(REMOVED))


def _headings(header: SheetRow) -> tuple[str, ...]:
    """The headings of Cutline's three columns, numbered if an earlier export has added them already."""
    taken = set(map(squash, header.cells))
    endings = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    ending = next(one for one in endings if taken.isdisjoint(squash(name + one) for name in ADDED))
    return tuple(name + ending for name in ADDED)


def _filled_text(
    table: Path, sheet: Sheet, added: Mapping[int, _Cells], reading: ReadOptions, cleaned: _Cleaner
) -> str:
    """The table's text with the new cells appended. Only a row whose own cells change is written anew."""
    lines, separator, read = text_table(table, reading, partial(table_posts.header_score, reading.columns))
    rows = {row.end for row in (sheet.header, *sheet.rows) if not row.fault}
    width, start = max([len(sheet.header.cells) - 1, *added[sheet.header.end]]) + 1, 0
    for row in read:
        line, kept, new = lines[row.end - 1], cleaned(sheet, row.cells), added.get(row.end, {})
        own = line.rstrip("\r\n")
        ending = line[len(own) :]
        if kept != list(row.cells) or min(new, default=len(kept)) < len(kept):
            cells = (
                _quoted(new[at]) if at in new else _as_read(one, separator) for at, one in enumerate(kept)
            )
            lines[start : row.end], own = [""] * (row.end - start), separator.join(cells)
        if row.end in rows:
            own += "".join(separator + _quoted(new.get(at, "")) for at in range(len(kept), width))
        lines[row.end - 1], start = own + ending, row.end
    return "".join(lines)


def _as_read(cell: str, separator: str) -> str:
    """Quote the user's own cell for CSV, with no formula escaping, which would spoil a negative longitude."""
    csv.writer(text := io.StringIO(), delimiter=separator).writerow([cell])
    return text.getvalue().removesuffix("\r\n") if cell else ""


def _quoted(cell: str) -> str:
    sheet_writer(text := io.StringIO())([cell])
    return text.getvalue().removesuffix("\r\n") if cell else ""


def _write_workbook(
    table: Path,
    sheets: Sequence[Sheet],
    added: Mapping[str, Mapping[int, _Cells]],
    cleaned: _Cleaner,
    file: Path,
) -> None:
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(table, keep_vba=table.suffix.lower() == ".xlsm", rich_text=True)
    for sheet in sheets:
        page = book[sheet.title]
        for row in (sheet.header, *sheet.rows):
            for column, (cell, kept) in enumerate(zip(row.cells, cleaned(sheet, row.cells), strict=True), 1):
                if kept != cell:
                    page.cell(row.end, column, writable(kept)).data_type = "s"
        for number, cells in added.get(sheet.title, {}).items():
            for at, text in cells.items():
                if text:
                    page.cell(number, at + 1, writable(text)).data_type = "s"
                if number == sheet.header.end:
                    page.cell(number, at + 1).font = Font(bold=True)
                    page.column_dimensions[get_column_letter(at + 1)].width = _WIDTH
    book.save(file)
