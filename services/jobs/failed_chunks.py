"""Retries, splits or fails a chunk whose worker has crashed or died.

Celery's own redelivery would wait out the broker's timeout, and would repeat a crash for ever.
"""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path

from cutline.core.errors import Problem
from cutline.core.folders import LibraryFolder
from cutline.graph.database import Database
from cutline.graph.jobs.chunks import NewChunk, RunningChunk, add_chunks, orphans, report
from cutline.graph.posts.post_store import stored_posts
from cutline.models.vision.picture_files import Guard, UnreadablePicture
from cutline.services.jobs.job_files import JobFiles

TRIES = 3


def packed(problem: Problem) -> str:
    return json.dumps(astuple(problem))


def _crash_marker(library: LibraryFolder, worker: str) -> Path:
    return library.path / "run" / f"{worker}.opening"


def picture_guard(library: LibraryFolder, chunk: RunningChunk) -> Guard:
    """A guard that records which picture is being decoded, and refuses one that keeps crashing workers.

    Otherwise that picture would fail every photo that has it as context.
    """
    note, crashes = _crash_marker(library, chunk.worker), Counter(chunk.suspects)

    @contextmanager
    def guard(path: str) -> Iterator[None]:
        if crashes[path] >= TRIES:
            raise UnreadablePicture(f"the picture crashed its worker {TRIES} times, so it was not looked at")
        note.write_text(json.dumps(path), "ascii")
        try:
            yield
        finally:
            note.unlink(missing_ok=True)

    return guard


def requeue_chunks(database: Database, folder: LibraryFolder, worker: str | None, cause: str | None) -> None:
    """Requeue the chunks of a worker, or of all dead workers. With a `cause`, it counts as a failure."""
    for chunk in orphans(database, worker):
        if cause:
            record_failure(database, folder, chunk, cause)
        else:
            report(database, chunk, state="waiting")
            _crash_marker(folder, chunk.worker).unlink(missing_ok=True)


def record_failure(database: Database, folder: LibraryFolder, chunk: RunningChunk, cause: str) -> None:
    """Retry a failed chunk. Its second failure splits it into single posts, and its third is final."""
    faults, items = chunk.faults + 1, chunk.items or []
    note = _crash_marker(folder, chunk.worker)
    if note.exists() and (picture := note.read_text("ascii")):
        report(database, chunk, suspects=[json.loads(picture)], state="waiting")
        note.unlink(missing_ok=True)
    elif len(items) > 1 and faults > 1:
        singles = [
            NewChunk(chunk.step, [key], chunk.rank + at / len(items), faults=1, content=chunk.content)
            for at, key in enumerate(items)
        ]
        add_chunks(database, chunk.job, singles, replaced=chunk.key)
    elif faults < TRIES:
        report(database, chunk, state="waiting", faults=faults)
    elif items:
        problem = Problem(*_file_and_place(database, folder, chunk, items[0]), f"{cause}, on every try")
        report(database, chunk, state="failed", problems=[packed(problem)])
    else:
        error = f"The step {chunk.step} failed {TRIES} times: {cause}."
        report(database, chunk, error, state="failed")


def _file_and_place(
    database: Database, folder: LibraryFolder, chunk: RunningChunk, key: str
) -> tuple[str, str | None]:
    if chunk.step == "load":
        posts = [post for post in JobFiles(folder, chunk.job).posts.get(chunk.content) if post.key == key]
    else:
        posts = [one.post for one in stored_posts(database, [key]).values()]
    return next(
        ((post.origin or post.image or post.collection, f"id {post.id}") for post in posts), (key, None)
    )
