"""The pieces of a job that workers take.

A chunk is held, waiting, running, done or failed. Chunks are held until all of an earlier turn have ended.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal, TypedDict, Unpack

from cutline.core.spelling import digest
from cutline.graph.database import Database, Row
from cutline.graph.jobs.heartbeats import SILENCE_SECONDS

Step = Literal["read", "load", "link", "caption", "write", "train", "task"]

QUEUES = ("ingest", "caption", "train")
_QUEUE = {"caption": "caption", "train": "train"}
_TURN = {"link": 1, "caption": 2, "write": 3}


@dataclass(frozen=True)
class NewChunk:
    """A chunk to add to a job. `items` are its posts' keys, if it is one of many. Low ranks run first."""

    step: Step
    items: Sequence[str] | None = None
    rank: float = 0
    state: str = "waiting"
    faults: int = 0
    content: str = ""  # What tells it from a chunk with the same items.

    @property
    def key(self) -> str:
        """A key that is unique within the job."""
        return self.step if self.items is None else f"{self.step}-{digest(f'{self.items} {self.content}')}"

    def row(self) -> Row:
        derived = {
            "queue": _QUEUE.get(self.step, "ingest"),
            "turn": _TURN.get(self.step, 0),
            "size": len(self.items or ()),
        }
        return {"key": self.key, "properties": asdict(self) | derived}


@dataclass(frozen=True)
class RunningChunk:
    """A running chunk, with the details of its job."""

    key: str
    worker: str
    job: int
    kind: str
    order: str
    step: Step
    items: list[str] | None
    content: str
    rank: float
    faults: int
    started: float  # The job, in seconds.
    suspects: list[str]  # A picture's path, once for each time that a worker died on it.

    @classmethod
    def of(cls, row: Row) -> "RunningChunk":
        chunk, job = row["chunk"], row["job"]
        own = {name: chunk[name] for name in ("key", "worker", "job", "step", "content", "rank", "faults")}
        return cls(
            **own,
            items=chunk.get("items"),
            started=job["started"] / 1000,
            kind=job["kind"],
            order=job["order"],
            suspects=job["suspects"],
        )


@dataclass(frozen=True)
class StoredChunk:
    key: str
    state: str
    items: list[str]


def chunks_of(database: Database, job: int, step: Step) -> list[StoredChunk]:
    """A job's chunks of one step, in order of rank."""
    rows = database.read("jobs/job_chunks", job=job, step=step)
    return [StoredChunk(row["key"], row["state"], row["items"] or []) for row in rows]


def mark_sent(database: Database, queue: str, head: int, lost_after_ms: int) -> list[str]:
    """Mark as sent those of the queue's first `head` chunks that need a message, and return their keys."""
    rows = database.write("workers/chunks_send", queue=queue, head=head, lost_after=lost_after_ms)
    return [row["key"] for row in rows]


def claim(database: Database, key: str, worker: str) -> RunningChunk | None:
    """Claim a chunk for a worker. None if it is another worker's, or if it or its job has ended."""
    return next(map(RunningChunk.of, database.write("workers/chunk_claim", key=key, worker=worker)), None)


def add_chunks(database: Database, job: int, chunks: Sequence[NewChunk], replaced: str | None = None) -> None:
    database.write("workers/chunks_add", job=job, chunks=[chunk.row() for chunk in chunks], replaced=replaced)


class ChunkUpdate(TypedDict, total=False):
    state: str
    faults: int
    stage: str
    done: int
    total: int | None
    problems: list[str]
    messages: list[str]


def report(
    database: Database,
    running: RunningChunk,
    error: str | None = None,
    suspects: Sequence[str] = (),
    **chunk: Unpack[ChunkUpdate],
) -> bool:
    """Update a chunk that its worker still holds, and return whether the worker should carry on.

    An `error` fails the whole job.
    """
    job = {} if error is None else {"state": "failed", "error": error}
    rows = database.write(
        "workers/chunk_report",
        key=running.key,
        worker=running.worker,
        chunk=chunk,
        job=job,
        suspects=list(suspects),
    )
    return bool(rows and rows[0]["active"])


def orphans(database: Database, worker: str | None = None) -> list[RunningChunk]:
    """The running chunks of this worker, or with none given, of all that are dead."""
    rows = database.read("workers/chunks_orphaned", worker=worker, silence=1000 * SILENCE_SECONDS)
    return list(map(RunningChunk.of, rows))
