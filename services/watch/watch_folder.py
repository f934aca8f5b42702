"""One watch: read what has landed, draft it under the shoot's details, and send what is finished."""

import time
from collections.abc import Generator
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event

from cutline.captions.rows import Caption
from cutline.core.errors import CutlineError, Problem, Report, plain_os_errors
from cutline.core.progress import Say
from cutline.core.shoot_record import ShootRecord
from cutline.core.sqlite_file import SqliteFile
from cutline.services.caption.draft_captions import MODEL_LOCK, draft_posts
from cutline.services.caption.warm_up import load_text_models, load_vision_models
from cutline.services.library.workspace import Workspace
from cutline.services.review.refresh import refresh_next
from cutline.services.run_options import request_of
from cutline.services.select_posts import wanted_keys
from cutline.services.shoots.find_shoots import record_for, with_facts
from cutline.services.shoots.shoot_options import options_of
from cutline.services.watch.folder_poller import FolderPoller, NewFrame
from cutline.services.watch.read_new_frames import NewFrameReader
from cutline.services.watch.send_to_wire import Wire
from cutline.services.watch.watch_options import check_free
from cutline.services.watch.watch_state import WatchFiles, WatchOptions

_POLL_SECONDS = 0.1
_REST_RATIO = 10  # Multiplies the last scan's time, so that a large folder leaves the cores free.
_MAX_REST_SECONDS = 2
_WIRE_SECONDS = 1
_READ_AT_ONCE = 100
_DRAFTED_AT_ONCE = 4
_DRAFTED, _PASSED_OVER = "drafted", "passed over"


class Watch:
    """A folder's watch. `trouble` is the error that blocks it now, which is reported once and waited out."""

    def __init__(
        self, workspace: Workspace, shoot: ShootRecord, options: WatchOptions, report: Report, say: Say
    ) -> None:
        self._workspace, self._shoot, self.options = workspace, shoot, options
        self._report, self._say = report, say
        self.trouble: str | None = None
        self.tokens = 0  # Those that the chosen writer has used.
        self._waiting: list[tuple[list[str], list[NewFrame]]] = []  # Keys to draft, and their frames.

    def run(self, stop: Event) -> Generator[Caption, None, None]:
        """Watch the folder and yield each draft as it is made, until `stop` is set."""
        files = WatchFiles(self._workspace.folder, self._shoot.id)
        with plain_os_errors(), ExitStack() as stack:
            with self._workspace.folder.lock("watches"):
                check_free(self._workspace.folder, self.options, self._shoot, standing=False)
                files.set_running_options(self.options)
                stack.enter_context(files.lock())
            self._open(files, stack.enter_context(closing(files.ledger())))
            self._say(f"Watching {self.options.folder} for the shoot {self._shoot.name}.")
            rest = 0.0
            while not stop.wait(rest):
                start, trouble = time.monotonic(), None
                try:
                    with plain_os_errors():
                        busy, drafts = self._read_and_draft()
                        yield from drafts
                        busy |= self._send(bool(drafts))
                except CutlineError as error:
                    busy, trouble = False, str(error)
                    self._workspace.recover()
                if trouble != self.trouble:
                    self._say(trouble or "The watch goes on.")
                self.trouble = trouble
                pause = min(max(_POLL_SECONDS, _REST_RATIO * (time.monotonic() - start)), _MAX_REST_SECONDS)
                rest = 0 if busy else _MAX_REST_SECONDS if trouble else pause

    def _open(self, files: WatchFiles, ledger: SqliteFile) -> None:
        workspace, options, collection = self._workspace, self.options, self._shoot.collection
        self._ledger, self._reader = (
            ledger,
            NewFrameReader(workspace, collection, options.folder, self._left_out),
        )
        known = {name: value.decode() for name, value in ledger.all(_DRAFTED) if name in self._reader.keys}
        known |= {name: value.decode() for name, value in ledger.all(_PASSED_OVER)}
        apart = [workspace.folder.path, *filter(None, [options.copies])]
        self._poller = FolderPoller(options.folder, apart, known, self._report)
        self._wire = options.copies and Wire(
            workspace, collection, options, options.copies, files.outbox, ledger, self._report, self._say
        )
        self._wire_due = 0.0
        with MODEL_LOCK:
            load_text_models(workspace.taggers)
            if self._shoot.details.vision:
                load_vision_models(workspace.settings, workspace.progress)

    def _read_and_draft(self) -> tuple[bool, list[Caption]]:
        """Read new frames, then draft a few. All are read first, since their captions are context."""
        self._check_folder()
        if not ((landed := self._poller.new(_READ_AT_ONCE)) or self._waiting):
            return False, []
        try:
            self._workspace.reload_settings()
            database = self._workspace.database
            shoot = with_facts(database, record_for(database, self._shoot.collection))
            if landed:
                self._waiting.append((self._reader.read(shoot, [one.frame for one in landed]), landed))
        except CutlineError:
            self._poller.forget(landed)
            raise
        return True, [] if len(landed) == _READ_AT_ONCE else self._draft(shoot)

    def _draft(self, shoot: ShootRecord) -> list[Caption]:
        """Draft a few waiting photos, the latest first, so that a full card does not delay new shots."""
        keys = self._waiting[-1][0]
        request = request_of(self._workspace.folder.path, **options_of(shoot, reads=False))
        lacking = wanted_keys(self._workspace.database, keys[:_DRAFTED_AT_ONCE], None, self._report)
        with MODEL_LOCK:
            drafts = draft_posts(self._workspace, lacking, request, self._left_out)
        if tokens := sum(one.tokens for one in drafts):
            self.tokens += tokens
            self._say(f"Tokens used so far: {self.tokens:,}.")
        del keys[:_DRAFTED_AT_ONCE]
        if not keys:
            for one in self._waiting.pop()[1]:
                if one.name in self._reader.keys or one.name in self._reader.elsewhere:
                    kind = _PASSED_OVER if one.name in self._reader.elsewhere else _DRAFTED
                    self._ledger.put(kind, one.name, one.version.encode())
        return drafts

    def _send(self, drafted: bool) -> bool:
        if not self._wire or not (drafted or self.trouble or time.monotonic() >= self._wire_due):
            return False
        more = self._wire.send() or (self.options.send_ready and refresh_next(self._workspace))
        self._wire_due = 0 if more else time.monotonic() + _WIRE_SECONDS
        return more

    def _check_folder(self) -> None:
        if not self.options.folder.is_dir():
            raise CutlineError(
                f"The folder {self.options.folder} is not there. The watch goes on once it is back."
            )

    def _left_out(self, problem: Problem) -> None:
        """Report a problem, or raise if the file's folder has gone, so that it is read once it is back."""
        if not Path(problem.file).parent.is_dir():
            raise CutlineError(
                f"The folder of {problem.file} is not there. The watch goes on once it is back."
            )
        self._report(problem)
