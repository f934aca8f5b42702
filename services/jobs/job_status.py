"""Look at jobs, follow them, cancel them and try them again."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from cutline.captions.rows import Caption
from cutline.core.errors import Conflict, NotFound, Problem
from cutline.core.progress import Say
from cutline.graph.database import Unreachable
from cutline.graph.jobs.chunks import chunks_of
from cutline.graph.jobs.heartbeats import served_queues
from cutline.graph.jobs.job_records import ChunkTotals, JobRecord, cancel_job, job_notes, read_jobs, retry_job
from cutline.services.jobs.job_files import JobFiles
from cutline.services.library.graph_store import GraphStore

ACTIVE = ("queued", "running")
_COUNTED = {"caption": "Captioning", "load": "Reading photos"}
_POLL_SECONDS = 0.5
_OUTAGE_SECONDS = 120


@dataclass(frozen=True)
class Job:
    """The status of a job. `state` is queued, running, done, failed or cancelled.

    `failed` counts the items that were left out, and `error` is what stopped a job that has failed.
    `unserved` names the queues where it has work that no worker is there to take. `shoot` is the id of
    the shoot that it reads or drafts.
    """

    number: int
    kind: str
    about: str
    state: str
    stage: str | None
    done: int
    total: int | None
    failed: int
    error: str | None
    unserved: tuple[str, ...]
    submitted: datetime
    started: datetime | None
    ended: datetime | None
    shoot: str | None = None


def all_jobs(store: GraphStore, number: int | None = None, shoot: str | None = None) -> list[Job]:
    if not store.has_graph:
        return []
    served = served_queues(store.database)
    return [_job(record, served) for record in read_jobs(store.database, number, shoot)]


def one_job(store: GraphStore, number: int) -> Job:
    if not (0 < number < 2**63 and (found := all_jobs(store, number))):
        raise NotFound(f"There is no job {number}; `cutline jobs` lists them.")
    return found[0]


def failures_of(store: GraphStore, number: int) -> list[Problem]:
    one_job(store, number)
    return [Problem(*json.loads(one)) for one in job_notes(store.database, number, "problems")]


def messages_of(store: GraphStore, number: int) -> list[str]:
    one_job(store, number)
    return job_notes(store.database, number, "messages")


def captions_of(store: GraphStore, number: int) -> Iterator[Caption]:
    """The captions that a job has finished, in the order that a run without workers gives."""
    if (job := one_job(store, number)).kind != "caption":
        raise NotFound(f"Job {number} has no captions: its kind is {job.kind}.")
    captions = JobFiles(store.folder, number).captions
    chunks = chunks_of(store.database, number, "caption")
    return (row for chunk in chunks if chunk.state == "done" for row in captions.get(chunk.key))


def follow(store: GraphStore, number: int, seconds: float | None, say: Say) -> Job:
    """Wait until the job has ended, or for so many seconds. A restart of Neo4j is waited out."""
    start = time.monotonic()
    answered, again = None, False
    said: set[str] = set()
    while True:
        try:
            job = one_job(store, number)
            news = [*job_notes(store.database, number, "messages"), *filter(None, [waiting_note(job)])]
        except Unreachable:
            store.close()
            if time.monotonic() - answered > _OUTAGE_SECONDS if answered else again:
                raise
            again = True
        else:
            answered = time.monotonic()
            for message in (one for one in news if one not in said):
                say(message)
            said.update(news)
            if job.stage:
                store.progress(job.stage, job.done, job.total)
            if job.state not in ACTIVE or (seconds is not None and answered - start >= seconds):
                return job
        time.sleep(_POLL_SECONDS)


def waiting_note(job: Job) -> str | None:
    queues = " or ".join(job.unserved)
    return f"No worker takes the {queues} queue; start one with `cutline worker`." if queues else None


def cancel(store: GraphStore, number: int) -> None:
    one_job(store, number)
    if not cancel_job(store.database, number):
        raise Conflict(f"Job {number} has ended already.")


def retry(store: GraphStore, number: int) -> int:
    if one_job(store, number).state in ACTIVE:
        raise Conflict(f"Job {number} has not ended.")
    if not retry_job(store.database, number):
        raise Conflict(f"Job {number} has nothing left to do.")
    return number


def _job(job: JobRecord, served: set[str]) -> Job:
    waiting = {one.queue for one in job.chunks if one.state in ("waiting", "running") and job.state in ACTIVE}
    stage, done, total = _progress(job.chunks)
    return Job(
        number=job.number,
        kind=job.kind,
        about=job.about,
        state=job.state,
        stage=stage,
        done=done,
        total=total,
        failed=job.failed,
        error=job.error,
        unserved=tuple(sorted(waiting - served)),
        submitted=_moment(job.submitted),
        started=_moment(job.started) if job.started else None,
        ended=_moment(job.ended) if job.ended else None,
        shoot=job.shoot,
    )


def _progress(chunks: Sequence[ChunkTotals]) -> tuple[str | None, int, int | None]:
    """Stage, done and total: of a running one-chunk step, or else the posts of the last parallel step."""
    running: dict[str, ChunkTotals] = {
        one.step: one for one in chunks if one.state == "running" and one.stage
    }
    if alone := running.get("link") or running.get("train") or running.get("task"):
        return alone.stage, alone.done, alone.total or None
    for step, stage in _COUNTED.items():
        if own := [one for one in chunks if one.step == step]:
            done = sum(one.size for one in own if one.state in ("done", "failed"))
            expected = running["read"].total if "read" in running else 0
            return stage, done, max(expected, sum(one.size for one in own))
    return None, 0, None


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds // 1000, UTC)
