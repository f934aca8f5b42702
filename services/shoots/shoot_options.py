"""Turn a shoot's details into the options for reading and drafting it."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from cutline.core.folders import LibraryFolder
from cutline.core.progress import ignore_message
from cutline.core.shoot_record import FACTS, Details, ShootRecord
from cutline.services.ingest.read_files import check_slots
from cutline.services.library.graph_store import GraphStore
from cutline.services.run_options import IngestRun, caption_run


def options_of(shoot: ShootRecord, reads: bool = True) -> dict[str, Any]:
    """A shoot's details as options. Wording is left out, since each draft reads that from the shoot."""
    details = shoot.details
    reading = {name: value for name in (*FACTS, "date_order", "century") if (value := getattr(details, name))}
    options = {"method": details.method, "vision": details.vision}
    return options | (reading | {"collection": shoot.collection} if reads else {})


def ingest_run_for(store: GraphStore, shoot: ShootRecord) -> IngestRun:
    """The options for reading a whole shoot from the folders of its uploads."""
    return replace(
        _unscoped_run(store.folder, shoot), paths=folders_of(store, shoot), shoot=shoot, whole=True
    )


def folders_of(store: GraphStore, shoot: ShootRecord) -> list[Path]:
    return [folder for one in shoot.uploads if (folder := store.folder.uploads / one.folder).is_dir()]


def check_details(store: GraphStore, details: Details) -> None:
    check_slots(
        store, _unscoped_run(store.folder, ShootRecord(id="", collection="", name="", details=details))
    )


def _unscoped_run(folder: LibraryFolder, shoot: ShootRecord) -> IngestRun:
    return cast(
        IngestRun, caption_run(folder.path, [folder.uploads], ignore_message, **options_of(shoot)).to_ingest
    )
