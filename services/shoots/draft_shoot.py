"""Read a shoot's uploads, apply its corrections and draft it: as a job, or in this process."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cutline.captions.rows import Caption
from cutline.core.errors import Conflict
from cutline.core.shoot_record import ShootRecord
from cutline.graph.jobs.job_records import read_jobs
from cutline.ingest.formats.read_options import ReadOptions
from cutline.services.caption.chosen_writer import counting_tokens
from cutline.services.caption.draft_captions import caption_posts
from cutline.services.estimate import announce_drafting
from cutline.services.ingest.ingest_files import ingest
from cutline.services.jobs.job_status import ACTIVE
from cutline.services.jobs.submit import submit_shoot
from cutline.services.library.workspace import Workspace
from cutline.services.orders import Intake, Say, request_of
from cutline.services.select_posts import Report, wanted_keys
from cutline.services.shoots.change_shoots import save
from cutline.services.shoots.find_shoots import record_of, with_facts
from cutline.services.shoots.settle_shoot import settle_photos, settle_rosters
from cutline.services.shoots.shoot_options import folders_of, intake_for, options_of


def submit_drafting(workspace: Workspace, identifier: str) -> int:
    database = workspace.database
    with workspace.folder.lock("upload"):
        shoot = _idle(workspace, identifier)
        folders = folders_of(workspace, shoot)
        number = submit_shoot(workspace, shoot, folders, options_of(shoot, bool(folders)), whole=True)
        save(database, as_read(shoot))
    return number


def draft_here(
    workspace: Workspace,
    identifier: str,
    paths: Sequence[Path],
    reading: ReadOptions | None,
    report: Report,
    say: Say,
) -> Iterator[Caption]:
    """`paths` are added to the shoot, and are read where they lie."""
    shoot = _idle(workspace, identifier)
    intake = intake_for(workspace, shoot)
    intake = replace(intake, reading=replace(intake.reading, say=say))

    def load(intake: Intake) -> list[str]:
        found, keys = ingest(workspace, intake, say)
        for problem in found.problems:
            report(problem)
        return keys

    read = load(intake) if intake.paths else None
    if paths and reading:
        added = replace(intake.reading, columns=reading.columns, encoding=reading.encoding)
        load(replace(intake, paths=paths, reading=added, shoot=None, whole=False))
    with workspace.loading() as loader:
        settle_rosters(workspace, loader, shoot, report, say)
        keys = settle_photos(workspace, loader, shoot, read, say)
    with workspace.folder.lock("upload"):
        if with_facts(workspace.database, record_of(workspace.database, identifier)) == shoot:
            save(workspace.database, as_read(shoot))
    request = request_of(workspace.folder.path, **options_of(shoot, reads=False))
    wanted = wanted_keys(workspace, keys, None, report)
    announce_drafting(workspace, wanted, request.vision, say)
    return counting_tokens(caption_posts(workspace, wanted, request, report, say), say)


def as_read(shoot: ShootRecord) -> ShootRecord:
    uploads = tuple(one.model_copy(update={"is_new": False}) for one in shoot.uploads)
    return shoot.but(uploads=uploads, changed=False)


def _idle(workspace: Workspace, identifier: str) -> ShootRecord:
    shoot = record_of(workspace.database, identifier)
    if any(job.state in ACTIVE for job in read_jobs(workspace.database, shoot=shoot.id)):
        raise Conflict(f"{shoot.name} is being drafted already. Cancel that or let it end, and try again.")
    return with_facts(workspace.database, shoot)
