"""`Library.jobs`: submit background jobs to the workers, and follow them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from threading import Event
from typing import Any, Literal, Unpack

from cutline.captions.rows import Caption
from cutline.core.errors import CutlineError, Problem, Report, plain_os_errors
from cutline.core.progress import Say
from cutline.graph.jobs.chunks import QUEUES
from cutline.graph.jobs.heartbeats import live_workers
from cutline.services.arguments import PathLike
from cutline.services.jobs import job_status, submit
from cutline.services.jobs.job_status import Job
from cutline.services.library.workspace import Workspace
from cutline.services.run_options import CaptionOptions, IngestOptions
from cutline.workers.celery_app import broker_url, dispatch_now
from cutline.workers.supervisor import Supervisor

JobOrNumber = Job | int


def _number(job: JobOrNumber) -> int:
    return job.number if isinstance(job, Job) else job


class LibraryJobs:
    """A library's background jobs. A job is saved whether or not a worker or a broker runs."""

    def __init__(self, workspace: Workspace, report: Report, say: Say) -> None:
        self._workspace, self._report, self._say = workspace, report, say

    def ingest(self, *paths: PathLike, **options: Unpack[IngestOptions]) -> Job:
        return self._submit(lambda: submit.submit_ingest(self._workspace, paths, options, self._say))

    def caption(
        self,
        *paths: PathLike,
        output: PathLike | None = None,
        overwrite: bool = False,
        **options: Unpack[CaptionOptions],
    ) -> Job:
        """Submit a captioning job. A worker writes `output` at the end."""
        return self._submit(
            lambda: submit.submit_caption(self._workspace, paths, output, options, self._say, overwrite)
        )

    def train(
        self, kind: Literal["embeddings", "template", "masked"], path: PathLike | None = None, **options: Any
    ) -> Job:
        return self._submit(
            lambda: submit.submit_training(
                self._workspace.database, self._workspace.folder, kind, path, options
            )
        )

    @plain_os_errors()
    def all(self) -> list[Job]:
        """The library's jobs, the oldest first."""
        return job_status.all_jobs(self._workspace)

    @plain_os_errors()
    def get(self, job: JobOrNumber) -> Job:
        """The job as it stands now."""
        return job_status.one_job(self._workspace, _number(job))

    @plain_os_errors()
    def follow(self, job: JobOrNumber, *, timeout: float | None = None) -> Job:
        """Wait for a job to end or for `timeout`, passing progress, messages and failures to callbacks."""
        found = job_status.follow(self._workspace, _number(job), timeout, self._say)
        for problem in self.failures(job):
            self._report(problem)
        return found

    @plain_os_errors()
    def failures(self, job: JobOrNumber) -> list[Problem]:
        return job_status.failures_of(self._workspace, _number(job))

    @plain_os_errors()
    def messages(self, job: JobOrNumber) -> list[str]:
        return job_status.messages_of(self._workspace, _number(job))

    def captions(self, job: JobOrNumber) -> Iterator[Caption]:
        """The captions that the job has finished so far."""
        with plain_os_errors():
            rows = job_status.captions_of(self._workspace, _number(job))

        def read() -> Iterator[Caption]:
            with plain_os_errors():
                yield from rows

        return read()

    @plain_os_errors()
    def cancel(self, job: JobOrNumber) -> Job:
        """Cancel a job. Its finished work is kept."""
        job_status.cancel(self._workspace, _number(job))
        return self.get(job)

    def retry(self, job: JobOrNumber) -> Job:
        """Go on with a cancelled or failed job, and try again what was left out."""
        return self._submit(lambda: job_status.retry(self._workspace, _number(job)))

    @plain_os_errors()
    def workers(self) -> list[dict[str, Any]]:
        """The `name`, `host` and `queues` of each live worker process."""
        return list(map(asdict, live_workers(self._workspace.database))) if self._workspace.has_graph else []

    @plain_os_errors()
    def work(
        self,
        *,
        queues: Sequence[str] = QUEUES,
        processes: int = 1,
        threads: int | None = None,
        stop: Event | None = None,
    ) -> None:
        """Run a worker until `stop` is set."""
        wanted = [queues] if isinstance(queues, str) else list(dict.fromkeys(queues))
        if not wanted or set(wanted) - set(QUEUES):
            raise CutlineError(f"The queues are {', '.join(QUEUES)}.")
        if processes < 1 or (threads is not None and threads < 1):
            raise CutlineError("A worker needs at least one process and one thread.")
        Supervisor(self._workspace, wanted, processes, threads, self._say).run(stop or Event())

    @plain_os_errors()
    def _submit(self, save: Callable[[], int]) -> Job:
        folder = self._workspace.folder
        broker_url(folder)  # A mistyped address is refused before anything is saved.
        number = save()
        if trouble := dispatch_now(folder, self._workspace.database):
            self._say(f"{trouble} The job is saved, and a worker will send it on.")
        return self.get(number)
