"""The Celery app of one library. A message only names a chunk; the graph says whether it is still to do."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from celery import Celery
from kombu.connection import Connection
from kombu.exceptions import KombuError
from kombu.utils.url import parse_url

from cutline.core.errors import CutlineError, one_line
from cutline.core.folders import LibraryFolder
from cutline.core.runtime.processes import HAS_VALKEY
from cutline.core.runtime.valkey import LocalValkey
from cutline.graph.database import Database
from cutline.graph.jobs.chunks import QUEUES, mark_sent

TASK = "cutline.chunk"
VARIABLE = "CELERY_BROKER_URL"
_FILES = "filesystem://"  # Messages as files in the library, for Windows, which has no Valkey.
_QUEUE_HEAD = 16  # Chunks of a queue that have a message.
_LOST_MS = 5_000  # A chunk that still waits this long after, while its queue is empty, is sent again.
_NEVER_MS = 2**50
_TIMEOUT_SECONDS = 5
# Left to itself, kombu trusts any certificate. Options in the address take the place of these.
_VERIFIED = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}


class BrokerDown(CutlineError):
    pass


def broker_url(library: LibraryFolder) -> str | None:
    """The broker's URL, or None if the library's own broker is to be used and is not running."""
    if not (url := os.environ.get(VARIABLE)):
        return LocalValkey(library).url() if HAS_VALKEY else _FILES
    if url == _FILES:
        return url
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("redis", "rediss") or parts.port == 0:
            raise ValueError
        parse_url(url)
    except (ValueError, KeyError):
        raise CutlineError(f"{VARIABLE} is not an address like redis://:password@host:6379/0.") from None
    return url


def celery_app(url: str, library: LibraryFolder) -> Celery:
    app = Celery("cutline", broker=url, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_default_queue=QUEUES[0],
        task_acks_late=True,  # With the next, a busy worker holds no message back from an idle one.
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_redirect_stdouts=False,
        broker_use_ssl=_VERIFIED if urlsplit(url).scheme == "rediss" else False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options=_folder_options(library)
        if url == _FILES
        else {
            "global_keyprefix": f"cutline-{library.identity()}:",  # Libraries may share a broker.
            "socket_connect_timeout": _TIMEOUT_SECONDS,
            "socket_timeout": _TIMEOUT_SECONDS,
            "socket_keepalive": True,
        },
    )
    return app


def _folder_options(library: LibraryFolder) -> dict[str, object]:
    (messages := library.path / "run" / "broker" / "messages").mkdir(parents=True, exist_ok=True)
    folders = {
        "data_folder_in": messages,
        "data_folder_out": messages,
        "control_folder": messages.with_name("control"),
    }
    return {name: str(folder) for name, folder in folders.items()} | {"polling_interval": 0.2}


def dispatch_now(library: LibraryFolder, database: Database) -> str | None:
    """Dispatch waiting chunks now, ahead of the supervisor. Returns the broker's error, if any."""
    if not (url := broker_url(library)):
        return None
    try:
        with celery_app(url, library) as app:
            dispatch(app, database)
    except BrokerDown as error:
        return str(error)
    return None


def dispatch(app: Celery, database: Database) -> None:
    """Send a message for each chunk at the head of a queue that has none."""
    with _connected(app) as connection:
        for queue in QUEUES:
            empty = not app.amqp.queues[queue](connection.default_channel).queue_declare().message_count
            lost_after = _LOST_MS if empty else _NEVER_MS
            for key in mark_sent(database, queue, _QUEUE_HEAD, lost_after):
                app.send_task(TASK, [key], queue=queue, connection=connection, retry=False)


def broker_trouble(library: LibraryFolder, needed: bool) -> str | None:
    """What is wrong with the broker, if anything. The library's own may be down unless `needed`."""
    try:
        if not (url := broker_url(library)):
            return "The library's own broker is down; a worker starts it again." if needed else None
        with celery_app(url, library) as app, _connected(app) as connection:
            _ = connection.default_channel
    except CutlineError as error:
        return str(error)
    return None


@contextmanager
def _connected(app: Celery) -> Iterator[Connection]:
    with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
        try:
            yield connection
        except (KombuError, *connection.connection_errors, *connection.channel_errors) as error:
            raise BrokerDown(
                f"The broker at {connection.as_uri()} cannot be used: {one_line(error)}."
            ) from error
