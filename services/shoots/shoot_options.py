"""A shoot's details as the options of a captioning."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from cutline.core.folders import LibraryFolder
from cutline.core.progress import unsaid
from cutline.core.shoot_record import FACTS, Details, ShootRecord
from cutline.services.ingest.read_files import check_slots
from cutline.services.library.graph_store import GraphStore
from cutline.services.run_options import IngestRun, caption_run


def options_of(shoot: ShootRecord, reads: bool = True) -> dict[str, Any]:
    """Its wording is not among them, since every draft takes that from the shoot itself."""
    details = shoot.details
    reading = {name: value for name in (*FACTS, "date_order", "century") if (value := getattr(details, name))}
    options = {"method": details.method, "vision": details.vision}
    return options | (reading | {"collection": shoot.collection} if reads else {})


def ingest_run_for(store: GraphStore, shoot: ShootRecord) -> IngestRun:
    """With the folders of its uploads as the paths."""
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
    return cast(IngestRun, caption_run(folder.path, [folder.uploads], unsaid, **options_of(shoot)).to_ingest)
