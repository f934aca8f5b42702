"""Send a watched folder's finished photos to the wire's folder, each once, and again when it is corrected."""

import json
import shutil
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from cutline.core.errors import CutlineError, Report
from cutline.core.folders import move_into_place
from cutline.core.progress import Say
from cutline.core.spelling import digest
from cutline.core.sqlite_file import SqliteFile
from cutline.graph.posts.post_store import stored_posts
from cutline.graph.posts.selection import Selection
from cutline.graph.posts.shoot_records import finished_posts
from cutline.services.export.outgoing import ExportOptions, Outgoing, caption_of
from cutline.services.export.run_export import write_photos
from cutline.services.library.workspace import Workspace
from cutline.services.review.refresh import refresh
from cutline.services.watch.watch_state import WatchOptions

_AT_ONCE = 10  # So that new photos need not wait for many.


class Wire:
    """Sends copies to the wire's folder. The wire removes them, so only the ledger knows what was sent.

    A copy is finished in the outbox, entered in the ledger, and then moved. After a kill, one that is entered
    has gone unless it is still there. A draft that changes only because of other photos does not go again.
    """

    def __init__(
        self,
        workspace: Workspace,
        collection: str,
        options: WatchOptions,
        copies: Path,
        outbox: Path,
        ledger: SqliteFile,
        report: Report,
        say: Say,
    ) -> None:
        self._workspace, self._collection, self._options, self._copies = (
            workspace,
            collection,
            options,
            copies,
        )
        self._outbox, self._ledger, self._report, self._say = outbox, ledger, report, say
        self._sent, self._names, self._moving = (
            f"{kind} {copies}" for kind in ("sent to", "names in", "moving to")
        )
        self._settled = {key: value.split()[0].decode() for key, value in ledger.all(self._sent)}

    def send(self) -> bool:
        """Send the next few finished photos, and return whether more may be due."""
        database, options = self._workspace.database, self._options
        self._finish_move()
        finished = finished_posts(database, self._collection, options.folder, options.send_ready)
        due = list(
            islice(
                self._due([key for key, source in finished.items() if self._settled.get(key) != source]),
                _AT_ONCE,
            )
        )
        if not due:
            return False
        self._check_folder()
        shutil.rmtree(self._outbox, ignore_errors=True)
        export = ExportOptions(
            copies=self._outbox,
            profile=options.profile,
            gps=options.gps,
            overwrite_stamped=True,
            reviewed=True,
        )
        outgoing = {one.post.key: one for one in due}
        for done in write_photos(self._workspace, due.copy, export, Selection([options.folder]), self._say):
            one = outgoing[done.key]
            if done.problem:
                self._report(done.problem)
                self._settled |= {done.key: one.stored.digest} if Path(done.problem.file).is_file() else {}
            else:
                self._note_move(
                    done.files[0], self._name_for(one), done.key, f"{one.stored.digest} {_text_hash(one)}"
                )
                self._finish_move()
        return len(due) == _AT_ONCE

    def _due(self, keys: Sequence[str]) -> Iterator[Outgoing]:
        for key in keys:
            refresh(self._workspace, [key], self._report, verify=self._options.send_ready)
            stored = stored_posts(self._workspace.database, [key]).get(key)
            ready = bool(
                self._options.send_ready and stored and stored.draft and not stored.draft.needs_review
            )
            if not (stored and (caption := caption_of(stored, ready)) and stored.post.image):
                continue
            one = Outgoing(stored, caption, stamped=not stored.post.edited)
            if self._ledger.kept(self._sent, key).endswith(_text_hash(one).encode()):
                self._settled[key] = stored.digest
            elif Path(stored.post.image).is_file():
                yield one

    def _name_for(self, one: Outgoing) -> str:
        """The copy's file name, with a suffix if it is taken, since two cameras can use the same name."""
        image, key = Path(one.post.image or ""), one.post.key.encode()
        owner = self._ledger.kept(self._names, image.name.lower())
        if not (owner or (self._copies / image.name).exists()):
            owner = self._ledger.put(self._names, image.name.lower(), key)
        return image.name if owner == key else f"{image.stem}-{digest(one.post.key)[:8]}{image.suffix}"

    def _note_move(self, file: Path, name: str, key: str, entry: str) -> None:
        self._ledger.put(self._moving, "", json.dumps([str(file), name, key, entry]).encode())

    def _finish_move(self) -> None:
        if not (noted := self._ledger.kept(self._moving, "")):
            return
        file, name, key, entry = json.loads(noted)
        self._check_folder()
        if Path(file).exists():
            move_into_place(
                Path(file), self._copies / name, lambda copy: self._note_move(copy, name, key, entry)
            )
        self._ledger.put(self._sent, key, entry.encode())
        self._ledger.put(self._moving, "", b"")
        self._settled[key] = entry.split()[0]
        self._say(f"Sent to the wire: {name}")

    def _check_folder(self) -> None:
        if not self._copies.is_dir():
            raise CutlineError(
                f"The wire's folder {self._copies} is not there. Copies go out once it is back."
            )


def _text_hash(one: Outgoing) -> str:
    return digest(repr((one.caption.text, one.caption.alt_text))) if one.caption else ""
