"""Draft a shoot: as a job, or in this process."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cutline.core.errors import Conflict
from cutline.core.shoot_record import ShootRecord
from cutline.graph.database import Database
from cutline.graph.jobs.job_records import read_jobs
from cutline.graph.posts.selection import EVERYTHING
from cutline.ingest.formats.read_options import ReadOptions
from cutline.services.jobs.job_status import ACTIVE
from cutline.services.jobs.submit import submit_shoot
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.run_options import CaptionRun, request_of
from cutline.services.shoots.change_shoots import save
from cutline.services.shoots.find_shoots import record_of, with_facts
from cutline.services.shoots.shoot_options import folders_of, ingest_run_for, options_of


def submit_drafting(workspace: Workspace, identifier: str) -> int:
    with workspace.folder.lock("upload"):
        check_idle(workspace.database, shoot := record_of(workspace.database, identifier))
        shoot = with_facts(workspace.database, save(workspace.database, shoot))
        folders = folders_of(workspace, shoot)
        return submit_shoot(workspace, shoot, folders, options_of(shoot, bool(folders)), whole=True)


def drafting_for(
    store: GraphStore, shoot: ShootRecord, paths: Sequence[Path], reading: ReadOptions
) -> CaptionRun:
    """The options for drafting a shoot in this process. `paths` join it, and are read in place."""
    check_idle(store.database, shoot)
    to_ingest = ingest_run_for(store, shoot := with_facts(store.database, shoot))
    reading = replace(reading, date_order=to_ingest.reading.date_order, century=to_ingest.reading.century)
    request = request_of(store.folder.path, **options_of(shoot, reads=False))
    return CaptionRun(
        replace(to_ingest, paths=[*to_ingest.paths, *paths], reading=reading), request, EVERYTHING, None
    )


def check_idle(database: Database, shoot: ShootRecord) -> None:
    if any(job.state in ACTIVE for job in read_jobs(database, shoot=shoot.id)):
        raise Conflict(f"{shoot.name} is being drafted already. Cancel that or let it end, and try again.")
