"""Which worker processes are alive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cutline.graph.database import Database

SILENCE_SECONDS = 30  # A worker that has not been heard from for this long is dead.


@dataclass(frozen=True)
class LiveWorker:
    name: str
    host: str
    queues: list[str]


def live_workers(database: Database) -> list[LiveWorker]:
    return [
        LiveWorker(**row) for row in database.read("workers/workers_load", silence=1000 * SILENCE_SECONDS)
    ]


def served_queues(database: Database) -> set[str]:
    return {queue for worker in live_workers(database) for queue in worker.queues}


def beat(
    database: Database,
    host: str,
    queues: Sequence[str],
    names: Iterable[str],
    gone: Iterable[str],
    grace_seconds: int,
) -> list[str]:
    """Record heartbeats and exits. Returns the workers still on a job cancelled `grace_seconds` ago."""
    rows = database.write(
        "workers/workers_beat",
        names=list(names),
        gone=list(gone),
        host=host,
        queues=queues,
        silence=1000 * SILENCE_SECONDS,
        grace=1000 * grace_seconds,
    )
    return [row["name"] for row in rows]
