"""`cutline serve`: the admin on waitress, with a worker for the queues that have none."""

import ipaddress
import json
import logging
import socket
from contextlib import ExitStack, closing
from threading import Event, Thread
from typing import Any, cast

from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ErrorTask

from cutline.core.errors import CutlineError, plain_os_errors
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say, silent
from cutline.graph.jobs.chunks import QUEUES
from cutline.graph.jobs.heartbeats import served_queues
from cutline.services.library.workspace import Workspace
from cutline.web.admin_state import AdminState
from cutline.web.application import create_app
from cutline.workers.supervisor import Supervisor

FIRST_USER = "admin"
_THREADS = 12
_WATCH_SECONDS = 10


class _TooLargeResponse(ErrorTask):
    """Answer in JSON when waitress refuses an API request as too large, before the application sees it."""

    def execute(self) -> None:
        request = cast(Any, self.request)
        if request.error.code != 413 or not request.path.startswith("/api/"):
            return super().execute()
        limit = self.channel.adj.max_request_body_size // 1_000_000 - 1
        message = f"An upload may have {limit:,} MB; the setting upload_mb raises the size."
        body = json.dumps({"error": message}).encode()
        self.status, self.content_length = "413 Request Entity Too Large", len(body)
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close")]
        self.close_on_finish = True
        return self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _TooLargeResponse


def serve(
    folder: LibraryFolder, host: str, port: int, worker: bool, https: bool, show: Say, say: Say
) -> None:
    """Serve the admin until interrupted. `show` is given the address and the first password."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        state = stack.enter_context(closing(AdminState(folder, say)))
        server = create_server(
            create_app(state, https),
            sockets=[listener],
            threads=_THREADS,
            ident="Cutline",
            url_scheme="https" if https else "http",
            asyncore_use_poll=True,
            max_request_body_size=(state.settings.upload_mb + 1) * 1_000_000,
        )
        cast(BaseWSGIServer, server).channel_class = _Channel
        state.open()
        if worker:
            working = Thread(target=_run_worker, args=(state, stop := Event(), say), daemon=True)
            working.start()
            stack.callback(working.join, _WATCH_SECONDS)
            stack.callback(stop.set)
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        if not (address.is_loopback or https):
            say("Other machines can reach this address, and HTTP is not encrypted; see --https.")
        if not state.access.users():
            show(f"User: {FIRST_USER}\nPassword: {state.access.add_user(FIRST_USER)}")
            say(f"The password is shown only now; `cutline users add {FIRST_USER}` makes a new one.")
        shown = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        show(f"Cutline is at http://{shown}:{port}/")
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise CutlineError(
            f"Cannot listen on {host}, port {port}: {cause}; give --host or --port."
        ) from error


def _run_worker(state: AdminState, stop: Event, say: Say) -> None:
    """Run a worker for the queues that have none. It polls, since another worker may end or have died."""
    workspace, said = Workspace(state.folder, silent), None
    state.worker_news = "Cutline is getting ready to work. Jobs will start in a moment."
    while not stop.is_set():
        try:
            with plain_os_errors():
                served = served_queues(workspace.database)
                if queues := [queue for queue in QUEUES if queue not in served]:
                    Supervisor(workspace, queues, 1, None, say).run(stop)
        except CutlineError as error:
            workspace.close()
            if said != (said := str(error)):
                state.worker_news = f"The admin's worker cannot start: {error}"
                say(state.worker_news)
        stop.wait(_WATCH_SECONDS)
    workspace.close()
