"""What people decide about drafts: to accept them, or to edit them in a spreadsheet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from cutline.captions.text.finishing import shortened
from cutline.core.errors import Problem
from cutline.core.records import Decision, Post
from cutline.core.spelling import digest, spaced
from cutline.graph.database import Database
from cutline.graph.posts.selection import LACKING
from cutline.graph.posts.sources import Stored, in_chunks
from cutline.ingest.formats.choose_reader import MAX_TEXT
from cutline.ingest.formats.photos.tagset import fingerprint
from cutline.ingest.formats.read_options import Correction, Entry
from cutline.ingest.load import Loader
from cutline.services.library.workspace import Workspace
from cutline.services.review.history import Changing, change_captions, draft_of

_PART = 10
_BY_COMMAND, _BY_TABLE = "the command line", "a spreadsheet"


def check_of(text: str | None, alt_text: str | None) -> str:
    """Shows whether a row has been changed. The letter keeps a spreadsheet from making it a number."""
    return "c" + "".join(fingerprint(one or "")[:_PART] for one in (text, alt_text))


def edit_of(text: str, before: Decision | None, alt_text: str | None = None) -> Decision:
    """The earlier alt text and people may hold the very name that the editor has taken out."""
    people = tuple(name for name in (before.people if before else ()) if spaced(name) in spaced(text))
    return Decision(text, "edited", alt_text or shortened(text), people)


def accept(
    workspace: Workspace,
    states: Mapping[str, str | None],
    named: bool,
    doubtful: bool,
    say: Callable[[str], None],
) -> int:
    """Accept these posts' drafts, and return how many. Posts that are `named` one by one are never left."""
    keys = [key for key, state in states.items() if named or state in LACKING]
    doubtful |= named
    accepted = left = 0
    group = digest(repr(sorted(keys)))
    with workspace.writing() as loader:
        for chunk in in_chunks(workspace.database, keys):
            drafts = [(one, draft) for one in chunk if (draft := draft_of(one)) and not one.post.decided]
            sure = [
                (one, draft)
                for one, draft in drafts
                if doubtful or (one.draft and not one.draft.needs_review)
            ]
            changes = [
                Changing(one, replace(draft, state="accepted", group=group), one.review.steps)
                for one, draft in sure
            ]
            change_captions(workspace.database, loader, changes, _BY_COMMAND)
            accepted, left = accepted + len(sure), left + len(drafts) - len(sure)
    if left:
        say(f"Drafts that need review, and were left: {left}. --doubtful accepts them too.")
    return accepted


def apply_corrections(
    database: Database, loader: Loader, entries: Sequence[Entry], report: Callable[[Problem], None]
) -> dict[str, bool]:
    """Whether each row's post has changed, by key."""
    rows: dict[str, tuple[Entry, Correction]] = {}
    for entry in entries:
        if isinstance(row := entry.content, Correction) and rows.setdefault(row.key, (entry, row))[1] != row:
            report(Problem(entry.file, entry.place, f"the photo has another row, {rows[row.key][0].place}"))
    group, written = digest(repr(sorted(rows))), {}
    with loader.lock:
        for chunk in in_chunks(database, list(rows)):
            changed = []
            for stored in (one for one in chunk if one.post.key in rows):
                entry, row = rows.pop(stored.post.key)
                try:
                    post = _corrected(stored, row, group)
                    written[post.key] = post != stored.post
                    changed += [Changing(stored, post.decision, stored.review.steps)] * written[post.key]
                except ValueError as cause:
                    report(Problem(entry.file, entry.place, str(cause)))
            change_captions(database, loader, changed, _BY_TABLE)
    for entry, _ in rows.values():
        report(Problem(entry.file, entry.place, "the library has no photo with this key"))
    return written


def _corrected(stored: Stored, row: Correction, group: str) -> Post:
    post, now = stored.post, check_of(row.text, row.alt_text)
    edited, before = now != row.check, stored.post.decided or draft_of(stored)
    if not (edited or row.accepted):
        return post
    if not row.text or len(row.text) > MAX_TEXT:
        raise ValueError(f"the caption is empty, or longer than {MAX_TEXT:,} characters")
    standing = fingerprint(post.caption or "")[:_PART] if post.decided or post.edited else None
    same_alt = now[-_PART:] == row.check[-_PART:]
    if standing == now[1:-_PART] and (same_alt or (before and before.alt_text == row.alt_text)):
        return post
    if standing and standing != row.check[1:-_PART]:
        if not edited:
            return post
        raise ValueError(
            "the caption has been changed in the library since this table was written; export it again"
        )
    if edited:
        return replace(post, decision=edit_of(row.text, before, None if same_alt else row.alt_text))
    return replace(
        post, decision=replace(edit_of(row.text, before, row.alt_text), state="accepted", group=group)
    )
