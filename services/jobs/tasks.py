"""Jobs of one step, for what would keep an editor waiting: corrections, forgetting, alt texts and exports."""

import sys
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from cutline.core.errors import Conflict, NotFound, Report
from cutline.core.folders import replacing
from cutline.core.progress import Say
from cutline.graph.database import Database
from cutline.graph.jobs.chunks import NewChunk
from cutline.graph.jobs.job_records import create_job, replace_order
from cutline.graph.review.contact_sheet import View, sheet_keys
from cutline.services.caption.describe_pictures import describe
from cutline.services.entities.merge_and_split import EntityCorrection, finish
from cutline.services.export.download_files import Download, write_download
from cutline.services.forget.forget_person import ForgetChoices, forget, preview
from cutline.services.forget.report import ForgetReport, changes
from cutline.services.jobs.job_files import TASKS, JobFiles
from cutline.services.jobs.job_status import one_job
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace

_RESULT = "result.json"
_FIRST = -1  # Its rank among the chunks of other jobs.


class CorrectTask(BaseModel):
    kind: Literal["correct"] = "correct"
    correction: EntityCorrection


class ForgetTask(BaseModel):
    kind: Literal["preview", "forget"]
    name: str
    choices: ForgetChoices = ForgetChoices()


class ExportTask(BaseModel):
    kind: Literal["export"] = "export"
    download: Download


class DescribeTask(BaseModel):
    kind: Literal["describe"] = "describe"
    view: View


class TaskResult(BaseModel):
    """A task's result: the corrected entity, the report on forgetting a person, or a file to download."""

    entity: str | None = None
    report: ForgetReport | None = None
    file: str | None = None
    for_editors: bool = True  # The file may hold paths and positions.


Task = Annotated[CorrectTask | ForgetTask | ExportTask | DescribeTask, Field(discriminator="kind")]
_TASK: TypeAdapter[Task | None] = TypeAdapter(Task | None)


def submit_task(database: Database, task: Task, about: str) -> int:
    return create_job(database, task.kind, task.model_dump_json(), about, NewChunk("task", rank=_FIRST))


def run_task(workspace: Workspace, number: int, order: str, report: Report, say: Say) -> None:
    """Run a task and save its result. Then erase `order`, since it may name a person to be forgotten."""
    files, database = JobFiles(workspace.folder, number), workspace.database
    match _TASK.validate_json(order):
        case CorrectTask(correction=correction):
            result = TaskResult(entity=finish(workspace, correction))
            say("The correction is made.")
        case ForgetTask(kind="preview", name=name, choices=choices):
            result = TaskResult(entity=name, report=preview(workspace, name, choices))
        case ForgetTask(name=name, choices=choices):
            result = TaskResult(report=(done := forget(workspace, name, choices)))
            say(f"Forgotten in {changes(done)}.")
            if done.doubtful:
                say(f"Doubtful mentions left: {done.doubtful:,}.")
            else:
                result = TaskResult()
        case ExportTask(download=download):
            result = TaskResult(
                file=write_download(workspace, download, files.made(), report, say),
                for_editors=download.server_paths,
            )
        case DescribeTask(view=view):
            rows, result = (
                list(describe(workspace, sheet_keys(database, view, 0, sys.maxsize), report)),
                TaskResult(),
            )
            say(f"Alt texts drafted: {sum(bool(row.alt_text) for row in rows):,}.")
        case None:
            return  # It has run before.
    with replacing(files.made() / _RESULT) as partial:
        partial.write_text(result.model_dump_json(), "utf-8")
    replace_order(database, number, "null")


def result_of(store: GraphStore, number: int) -> TaskResult:
    """A finished task's result. A forget task's names the person, so it can be read only once."""
    job, file = one_job(store, number), JobFiles(store.folder, number).made() / _RESULT
    if job.kind not in TASKS:
        raise NotFound(f"Job {number} has no such result.")
    if job.state != "done":
        raise Conflict(f"Job {number} is not done.")
    result = TaskResult.model_validate_json(file.read_bytes()) if file.exists() else TaskResult()
    if job.kind == "forget":
        file.unlink(missing_ok=True)
    return result
