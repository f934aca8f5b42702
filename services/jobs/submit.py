"""Check a job's options now, and store them in a form that means the same on any worker."""

import json
import os
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say, ignore_message
from cutline.core.settings import WORDING_SETTINGS
from cutline.core.shoot_record import ShootRecord
from cutline.graph.database import Database
from cutline.graph.jobs.chunks import NewChunk, Step
from cutline.graph.jobs.job_records import create_job, prune_jobs
from cutline.ingest.formats.choose_reader import check_paths
from cutline.models.training_runs import Runs
from cutline.services import arguments
from cutline.services.arguments import PathLike
from cutline.services.caption.caption_files import check_output, holds_only_drafts
from cutline.services.ingest.read_files import check_slots
from cutline.services.jobs.job_files import JobFiles
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.run_options import caption_run, ingest_run
from cutline.services.train.run_lock import check_name
from cutline.services.train.training_options import (
    EmbeddingOptions,
    MaskedOptions,
    NetworkOptions,
    TemplateOptions,
)

KEPT_DAYS = 30
TRAINERS: dict[str, type[EmbeddingOptions | NetworkOptions]] = {
    "embeddings": EmbeddingOptions,
    "template": TemplateOptions,
    "masked": MaskedOptions,
}


class JobSpec(BaseModel):
    """A job's stored input. `options` are the `Library` method's keywords, and `settings` the wording's."""

    paths: list[Path] = []
    options: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    output: Path | None = None
    overwrite: bool = False
    shoot: ShootRecord | None = None  # As `IngestRun` has these two.
    whole: bool = False


def submit_ingest(store: GraphStore, paths: Sequence[PathLike], options: Mapping[str, Any], say: Say) -> int:
    order = JobSpec(paths=_absolute(paths), options=_as_json(options))
    to_ingest = ingest_run(order.paths, say, **order.options)
    if not (to_ingest.paths or to_ingest.search):
        raise CutlineError("An ingest needs a path or a search of Flickr.")
    check_paths(to_ingest.paths)
    check_slots(store, to_ingest)
    return _submit(store.database, store.folder, "ingest", order, "read")


def submit_caption(
    workspace: Workspace,
    paths: Sequence[PathLike],
    output: PathLike | None,
    options: Mapping[str, Any],
    say: Say,
    overwrite: bool = False,
) -> int:
    order = _caption_spec(workspace, paths, options, say)
    if output:
        order.output, order.overwrite = _absolute([output])[0], overwrite
        check_output(order.output, order.paths, overwrite=overwrite, is_spare=holds_only_drafts)
    return _submit(workspace.database, workspace.folder, "caption", order, "read" if paths else "link")


def submit_shoot(
    workspace: Workspace,
    shoot: ShootRecord,
    folders: Sequence[Path],
    options: Mapping[str, Any],
    whole: bool,
    draft: bool = True,
) -> int:
    order = _caption_spec(workspace, folders, options, ignore_message)
    order.shoot, order.whole = shoot, whole
    return _submit(
        workspace.database,
        workspace.folder,
        "caption" if draft else "ingest",
        order,
        "read" if folders else "link",
    )


def _caption_spec(
    workspace: Workspace, paths: Sequence[PathLike], options: Mapping[str, Any], say: Say
) -> JobSpec:
    order = JobSpec(
        paths=_absolute(paths),
        options=_as_json(options),
        settings=workspace.settings.model_dump(include=WORDING_SETTINGS),
    )
    drafting = caption_run(workspace.folder.path, order.paths, say, **order.options)
    if drafting.to_ingest:
        check_slots(workspace, drafting.to_ingest)
    if model := drafting.request.model:
        order.options["model"] = str(Path(model).absolute())
    check_paths(order.paths)
    return order


def submit_training(
    database: Database, folder: LibraryFolder, kind: str, path: PathLike | None, options: Mapping[str, Any]
) -> int:
    if kind not in TRAINERS or (kind == "embeddings" and path):
        raise CutlineError("Train embeddings, with no path, or a template or masked model.")
    file, chosen = arguments.training_file(path, folder.path), TRAINERS[kind].of(options)
    stored = chosen.model_dump(mode="json", exclude_unset=True)
    if isinstance(chosen, NetworkOptions):
        check_name(folder, chosen)
        if chosen.encoder and (weights := _absolute([chosen.encoder])[0]).is_file():
            stored["encoder"] = str(weights)
    if start := stored.get("start_from"):
        stored["start_from"] = str(Runs(folder.path).model_file(start, "template").absolute())
    return _submit(
        database,
        folder,
        f"train {kind}",
        JobSpec(paths=_absolute([file] if file else []), options=stored),
        "train",
    )


def _submit(database: Database, folder: LibraryFolder, kind: str, order: JobSpec, step: Step) -> int:
    for number in prune_jobs(database, KEPT_DAYS):
        JobFiles(folder, number).remove()
    shoot = order.shoot
    about = shoot.name if shoot else ", ".join(map(str, order.paths[:3])) + ", …" * (len(order.paths) > 3)
    about = about or ("Flickr" if kind == "ingest" else "the library")
    return create_job(
        database, kind, order.model_dump_json(), about, NewChunk(step), shoot.id if shoot else None
    )


def _absolute(paths: Sequence[PathLike]) -> list[Path]:
    return [path.absolute() for path in arguments.as_paths(paths)]


def _as_json(options: Mapping[str, Any]) -> dict[str, Any]:
    def simpler(value: Any) -> object:
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return dict(value) if isinstance(value, Mapping) else list(value)

    return dict(json.loads(json.dumps(options, default=simpler)))
