"""Create, read, cancel, retry and delete jobs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cutline.graph.database import Database
from cutline.graph.jobs.chunks import NewChunk, Step

NoteKind = Literal["problems", "messages"]


@dataclass(frozen=True)
class ChunkTotals:
    """The sums over a job's chunks of one step and state."""

    step: Step
    state: str
    queue: str
    size: int
    done: int
    total: int
    stage: str | None


@dataclass(frozen=True)
class JobRecord:
    """A stored job. Times are in milliseconds, and `failed` counts the items that were left out."""

    number: int
    kind: str
    about: str
    state: str
    error: str | None
    submitted: int
    started: int | None
    ended: int | None
    failed: int
    chunks: list[ChunkTotals]
    shoot: str | None


def create_job(
    database: Database, kind: str, order: str, about: str, first: NewChunk, shoot: str | None = None
) -> int:
    properties = {"kind": kind, "order": order, "about": about, "shoot": shoot}
    return int(database.write("jobs/job_submit", properties=properties, first=first.row())[0]["number"])


def read_jobs(database: Database, number: int | None = None, shoot: str | None = None) -> list[JobRecord]:
    """The job with this number, or a shoot's jobs, or all jobs, the oldest first."""
    return [
        JobRecord(**row["job"], failed=row["failed"], chunks=[ChunkTotals(**one) for one in row["chunks"]])
        for row in database.read("jobs/jobs_load", number=number, shoot=shoot)
    ]


def active_jobs(database: Database) -> list[int]:
    return [row["number"] for row in database.read("jobs/jobs_active")]


def job_notes(database: Database, job: int, kind: NoteKind) -> list[str]:
    """A job's distinct problems or messages, in the order of the work."""
    rows = database.read("jobs/job_notes", job=job, kind=kind)
    return list(dict.fromkeys(note for row in rows for note in row["notes"]))


def settle_job(database: Database, job: int) -> None:
    """If none of a job's chunks waits or runs, release those of its next turn, or mark it done."""
    database.write("jobs/job_settle", job=job)


def cancel_job(database: Database, job: int) -> bool:
    """Cancel a job. Returns False if it has ended already."""
    return bool(database.write("jobs/job_cancel", job=job))


def retry_job(database: Database, job: int) -> bool:
    """Queue a job's failed and unfinished chunks again. False if it is still active, or has none."""
    if reopened := bool(database.write("jobs/job_retry", job=job)):
        settle_job(database, job)
    return reopened


def delete_jobs(database: Database, shoot: str) -> list[int]:
    """Delete a shoot's jobs, and return their numbers."""
    return [row["number"] for row in database.write("jobs/shoot_jobs_delete", shoot=shoot)]


def delete_ended_jobs(database: Database, kinds: Sequence[str]) -> list[int]:
    """Delete the ended jobs of these kinds, and return their numbers."""
    return [row["number"] for row in database.write("jobs/jobs_of_kinds_delete", kinds=kinds)]


def replace_order(database: Database, job: int, order: str) -> None:
    database.write("jobs/job_order", job=job, order=order)


def prune_jobs(database: Database, days: int) -> list[int]:
    """Delete the jobs that ended more than `days` ago, and return their numbers."""
    return [row["number"] for row in database.write("jobs/jobs_prune", age=days * 86_400_000)]
