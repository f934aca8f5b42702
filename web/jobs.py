"""The pages for jobs: submit, watch, cancel, retry and download."""

from flask import Blueprint, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from cutline.graph.jobs.chunks import QUEUES
from cutline.graph.jobs.heartbeats import live_workers
from cutline.services.desk import downloads, orders
from cutline.services.desk.uploads import MAX_FILES, Upload
from cutline.services.jobs import watch
from cutline.web import asked
from cutline.web.office import office
from cutline.web.shown import page
from cutline.workers.broker import broker_trouble, send_on

_SHOWN = 50

pages = Blueprint("jobs", __name__)


@pages.get("/jobs")
def listing() -> ResponseReturnValue:
    workspace = office().workspace
    return page(
        "jobs.html",
        jobs=watch.all_jobs(workspace)[::-1][:_SHOWN],
        methods=orders.methods(workspace),
        limits=(MAX_FILES, office().settings.upload_mb),
        **_staff(),
    )


@pages.get("/jobs/<int:number>")
def job(number: int) -> ResponseReturnValue:
    workspace = office().workspace
    return page(
        "job.html",
        job=watch.one_job(workspace, number),
        messages=watch.messages_of(workspace, number),
        failures=watch.failures_of(workspace, number)[: 10 * _SHOWN],
        **_staff(),
    )


@pages.post("/jobs/upload")
def upload() -> ResponseReturnValue:
    with asked.noting_problems():
        return _sent(orders.order_upload(office().workspace, uploaded(), asked.form_as(orders.UploadOrder)))
    return listing()


@pages.post("/jobs/caption")
def caption() -> ResponseReturnValue:
    with asked.noting_problems():
        return _sent(orders.order_captions(office().workspace, asked.form_as(orders.CaptionOrder)))
    return listing()


@pages.post("/jobs/train")
def train() -> ResponseReturnValue:
    with asked.noting_problems():
        return _sent(orders.order_training(office().workspace, asked.form_as(orders.TrainingOrder)))
    return listing()


@pages.post("/jobs/<int:number>/<any(cancel, retry):action>")
def act(number: int, action: str) -> ResponseReturnValue:
    with asked.noting_problems():
        (watch.cancel if action == "cancel" else watch.retry)(office().workspace, number)
        return _sent(number)
    return job(number)


@pages.get("/jobs/<int:number>/captions.<format>")
def results(number: int, format: str) -> ResponseReturnValue:
    file = downloads.job_file(office().workspace, number, format)
    return send_file(file, as_attachment=True, download_name=f"captions-{number}.{format}")


def uploaded() -> list[Upload]:
    return [(file.filename, file.stream) for file in request.files.getlist("files") if file.filename]


def _sent(number: int) -> ResponseReturnValue:
    send_on(office().folder, office().database)  # The job's page tells of a broker that is down.
    return redirect(url_for("jobs.job", number=number), 303)


def _staff() -> dict[str, object]:
    workers = live_workers(office().database)
    return {
        "workers": len(workers),
        "unserved": [queue for queue in QUEUES if not any(queue in one.queues for one in workers)],
        "broker": broker_trouble(office().folder, bool(workers)),
    }
