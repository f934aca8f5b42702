"""Report a library's status and models, stop its servers, and download what it needs."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say
from cutline.core.runtime.processes import HAS_VALKEY, find_process
from cutline.core.runtime.valkey import LocalValkey, valkey_program
from cutline.graph.database import outside_address
from cutline.graph.library_record import read_counts, read_library
from cutline.graph.posts.post_lookup import photos_by_folder
from cutline.graph.server.local import LocalServer
from cutline.graph.server.neo4j_jars import jar_folder
from cutline.graph.server.startup_cache import startup_cache
from cutline.models.training_runs import Runs
from cutline.services.caption.warm_up import load_vision_models
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace


def status(store: GraphStore) -> dict[str, Any]:
    """The library's status, with its counts only if Neo4j is running. It starts nothing."""
    folder, server = store.folder, LocalServer(store.folder)
    found: dict[str, Any] = {"library": str(folder.path), "exists": folder.exists}
    if outside := outside_address():
        found |= {"neo4j": "outside", "uri": outside.uri}
    elif folder.exists and server.process():
        found |= {"neo4j": "running", "uri": store.database.uri}
    else:
        found["neo4j"] = "stopped"
    if folder.exists and found["neo4j"] != "stopped":
        found["format"] = read_library(store.database).format
        found |= asdict(read_counts(store.database))
        folders = photos_by_folder(store.database)
        found["missing"] = sum(photos for path, photos in folders.items() if not Path(path).is_dir())
    return found


def models(folder: LibraryFolder) -> list[dict[str, Any]]:
    runs = Runs(folder.path)
    defaults = {runs.latest("template"), runs.latest("masked")}
    return [
        {
            "name": run.name,
            "kind": run.family,
            "state": "default" if run in defaults else "finished" if run.finished else "unfinished",
            "data": run.data or "the library",
            "folder": str(run.folder),
        }
        for run in runs.all()
    ]


def stop(store: GraphStore, say: Say) -> bool:
    """Stop the library's own Valkey and Neo4j, and return whether that Neo4j was running."""
    store.close()
    if find_process("cutline.workers.celery_task", str(store.folder.path)):
        say("A worker is running, and will start the library's own servers again.")
    LocalValkey(store.folder).stop()
    return LocalServer(store.folder).stop()


def fetch_everything(workspace: Workspace, vision: bool) -> None:
    from cutline.ingest.formats.photos.exiftool import exiftool_command
    from cutline.models.detection.face_detector import face_command
    from cutline.models.hub import REGION_MODEL, model_folder

    settings, progress = workspace.settings, workspace.progress
    if not outside_address():
        startup_cache(jar_folder(settings.maven_mirror, progress), progress)
    exiftool_command(settings.conda_mirror, progress)
    workspace.taggers.fetch()
    if not os.environ.get("CELERY_BROKER_URL") and HAS_VALKEY:
        valkey_program(settings.conda_mirror, progress)
    reads = (
        settings.faces
        or settings.read_text
        or (workspace.has_graph and read_counts(workspace.database).rosters)
    )
    if vision and reads:
        model_folder(REGION_MODEL, progress)
    if vision:  # A processor's forms of them are written on their first load.
        load_vision_models(settings, progress)
    if vision and settings.faces:
        face_command(settings, progress)
