"""Decisions from a spreadsheet: Cutline's table of drafts, or the user's own table with captions."""

from collections.abc import Sequence
from functools import partial

from cutline.core.errors import CutlineError, Problem, Report, one_line
from cutline.core.records import Decision
from cutline.graph.posts.post_store import StoredPost, stored_posts
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.photos.tagset import fingerprint
from cutline.ingest.formats.read_options import EditedRow, Entry
from cutline.ingest.load import CHUNK
from cutline.services.library.graph_store import GraphStore
from cutline.services.review.change_captions import (
    CaptionChange,
    change_captions,
    check_words,
    decision_for,
    draft_of,
    group_of,
)

_PART = 10
_BY_TABLE = "a spreadsheet"
_NEWER = "the caption has been changed in the library since this table was written; export it again"


def text_hash(text: str | None) -> str:
    return fingerprint(text or "")[:_PART]


def row_checksum(text: str | None, alt_text: str | None) -> str:
    """A checksum that shows whether a row was edited. The letter stops a spreadsheet making it a number."""
    return f"c{text_hash(text)}{text_hash(alt_text)}"


def apply_corrections(store: GraphStore, entries: Sequence[Entry], report: Report) -> dict[str, bool]:
    """Apply a spreadsheet's edited rows, and return whether each row's post has changed, by key."""
    rows: dict[str, tuple[Entry, EditedRow]] = {}
    for entry in entries:
        if isinstance(row := entry.content, EditedRow) and rows.setdefault(row.key, (entry, row))[1] != row:
            report(Problem(entry.file, entry.place, f"the photo has another row, {rows[row.key][0].place}"))
    database, keys = store.database, list(rows)
    group, forgotten = group_of(keys), ForgottenNames.of(database)
    written: dict[str, bool] = {}
    causes: dict[str, str] = {}

    def plan(chunk: Sequence[str]) -> list[CaptionChange]:
        stored, changes = stored_posts(database, chunk), []
        for key in chunk:
            causes.pop(key, None)
            try:
                if not (one := stored.get(key)):
                    raise CutlineError("the library has no photo with this key")
                if decision := _decision(one, rows[key][1], group):
                    check_words(forgotten, decision.text, decision.alt_text)
                    changes.append(CaptionChange(one, decision, in_bulk=True))
                written[one.post.key] = bool(decision)
            except CutlineError as error:
                causes[key] = one_line(str(error)[0].lower() + str(error)[1:])
        return changes

    for start in range(0, len(keys), CHUNK):
        change_captions(store, _BY_TABLE, partial(plan, keys[start : start + CHUNK]))
    for key, cause in causes.items():
        report(Problem(rows[key][0].file, rows[key][0].place, cause))
    return written


def _decision(stored: StoredPost, row: EditedRow, group: str) -> Decision | None:
    post, text, alt_text = stored.post, text_hash(row.text), row.alt_text
    before = post.decided or draft_of(stored)
    standing = text_hash(post.caption) if post.decided or post.edited else None
    if row.check:
        edited, is_current = text != row.check[1:-_PART], standing == row.check[1:-_PART]
        alt_text = None if text_hash(alt_text) == row.check[-_PART:] else alt_text
    elif stored.issued:
        edited, is_current = text not in stored.issued, row.accepted and standing in stored.issued
    elif before and text_hash(before.text) != text:
        raise CutlineError("this library has no record of giving out this table; export it again")
    else:
        return None
    if not (edited or alt_text or (row.accepted and not standing)):
        return None
    if standing == text and (not alt_text or (before and before.alt_text == alt_text)):
        return None
    if not (edited or before):
        raise CutlineError("only its alt text has changed; edit that on the page Alt texts")
    if standing and not is_current:
        raise CutlineError(_NEWER)
    if not (edited or standing):  # The words that a person has read are accepted, whatever the draft is now.
        read = decision_for(before, row.text, None, group)
        before = Decision(
            row.text, "draft", read.alt_text if alt_text else row.alt_text or read.alt_text, read.people
        )
    return decision_for(before, row.text, alt_text, group)
