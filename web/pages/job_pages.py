"""The pages for jobs: submit, watch, cancel, retry and download."""

from collections.abc import Sequence

from flask import Blueprint, flash, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from cutline.graph.jobs.chunks import QUEUES
from cutline.graph.jobs.heartbeats import live_workers
from cutline.services.export import download_files
from cutline.services.forget.report import changes
from cutline.services.ingest import job_requests
from cutline.services.jobs import job_status, tasks
from cutline.services.jobs.job_files import JobFiles
from cutline.services.shoots.pending_uploads import SentFile
from cutline.web.admin_state import admin
from cutline.web.pages.query_arguments import catching_form_errors, form_as
from cutline.web.pages.template_filters import page
from cutline.web.roles import may, require
from cutline.workers.celery_app import broker_trouble

_SHOWN = 50

pages = Blueprint("jobs", __name__)


@pages.app_template_filter()
def method_labels(methods: Sequence[str]) -> list[tuple[str, str]]:
    labels = {"auto": "The usual method", "paper": "The sentence model", "masked": "The picture model"}
    return [(one, labels[one]) for one in methods]


@pages.get("/jobs")
def listing() -> ResponseReturnValue:
    return page(
        "jobs/jobs.html",
        jobs=job_status.all_jobs(admin.workspace)[::-1][:_SHOWN],
        methods=job_requests.methods(admin.folder),
        staff=_worker_status(QUEUES),
    )


@pages.get("/jobs/<int:number>")
def job(number: int) -> ResponseReturnValue:
    return page("jobs/job.html", **job_update(job_status.one_job(admin.workspace, number)))


@pages.get("/jobs/<int:number>/result")
def result(number: int) -> ResponseReturnValue:
    """Show or download a finished job's result, or show the job's page if there is none."""
    if (found := job_status.one_job(admin.workspace, number)).state != "done":
        return job(number)
    if found.kind in ("preview", "forget"):
        require("administrator")
    left = tasks.result_of(admin.workspace, number)
    if left.file:
        require("editor" if left.for_editors else "viewer")
        return send_file(JobFiles(admin.folder, number).made() / left.file, as_attachment=True)
    if left.report:
        return page("entities/forget.html", id=left.entity, report=left.report, changes=changes(left.report))
    if found.kind in ("export", "describe"):
        return job(number)
    for message in job_status.messages_of(admin.workspace, number):
        flash(message)
    address = url_for("entities.entity", id=left.entity) if left.entity else url_for("entities.search")
    return redirect(address, 303)


def submit_and_redirect(task: tasks.Task, about: str) -> ResponseReturnValue:
    number = tasks.submit_task(admin.database, task, about)
    admin.dispatch_jobs()
    return redirect(url_for("jobs.result", number=number), 303)


def job_update(found: job_status.Job) -> dict[str, object]:
    return {
        "job": found,
        "messages": job_status.messages_of(admin.workspace, found.number),
        "failures": job_status.failures_of(admin.workspace, found.number)[: 10 * _SHOWN],
        "staff": _worker_status(found.unserved) if found.state in job_status.ACTIVE else None,
    }


@pages.post("/jobs/caption")
def caption() -> ResponseReturnValue:
    with catching_form_errors():
        return _dispatch(job_requests.request_captions(admin.workspace, form_as(job_requests.CaptionRequest)))
    return listing()


@pages.post("/jobs/train")
def train() -> ResponseReturnValue:
    with catching_form_errors():
        return _dispatch(
            job_requests.request_training(admin.database, admin.folder, form_as(job_requests.TrainingRequest))
        )
    return listing()


@pages.post("/jobs/<int:number>/<any(cancel, retry):action>")
def act(number: int, action: str) -> ResponseReturnValue:
    with catching_form_errors():
        (job_status.cancel if action == "cancel" else job_status.retry)(admin.workspace, number)
        return _dispatch(number)
    return job(number)


@pages.get("/jobs/<int:number>/captions.<format>")
def results(number: int, format: str) -> ResponseReturnValue:
    file = download_files.job_file(admin.workspace, number, format, may("editor"))
    return send_file(file, as_attachment=True, download_name=f"captions-{number}.{format}")


def uploaded(field: str = "files") -> list[SentFile]:
    return [(file.filename, file.stream) for file in request.files.getlist(field) if file.filename]


def _dispatch(number: int) -> ResponseReturnValue:
    admin.dispatch_jobs()
    return redirect(url_for("jobs.job", number=number), 303)


def _worker_status(wanted: Sequence[str]) -> dict[str, object]:
    workers = live_workers(admin.database)
    return {
        "workers": len(workers),
        "unserved": [queue for queue in wanted if not any(queue in one.queues for one in workers)],
        "own": admin.worker_news,
        "broker": broker_trouble(admin.folder, bool(workers)),
    }
