"""Checks what a watch is asked to do, before anything is saved."""

from pathlib import Path
from typing import get_args

from cutline.core.errors import Conflict, CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.shoot_record import ShootRecord
from cutline.services.export.desk_profile import delete_profile, load_profile
from cutline.services.export.outgoing import Gps
from cutline.services.library.graph_store import GraphStore
from cutline.services.watch.watch_state import WatchFiles, WatchOptions, current_options


def checked_watch_options(
    store: GraphStore, folder: Path, copies: Path | None, profile: str | None, send_ready: bool, gps: Gps
) -> WatchOptions:
    """Validate a watch's options, make its paths absolute, and create the wire's folder."""
    if not (watched := folder.expanduser().resolve()).is_dir():
        raise CutlineError(f"There is no folder {folder} to watch.")
    wire = copies and copies.expanduser().resolve()
    if any(one and one.is_relative_to(store.folder.path) for one in (watched, wire)):
        raise CutlineError("Choose folders outside the library's own.")
    if wire and watched.is_relative_to(wire):
        raise CutlineError("The wire's folder cannot be the watched one, or hold it.")
    if gps not in get_args(Gps):
        raise CutlineError("gps is keep, coarse or omit.")
    if (profile or send_ready) and not wire:
        raise CutlineError("A desk profile and ready drafts are for wire copies, so give their folder too.")
    if profile:
        load_profile(store.folder.path, profile)
    if wire:
        wire.mkdir(parents=True, exist_ok=True)
    return WatchOptions(folder=watched, copies=wire, profile=profile, send_ready=send_ready, gps=gps)


def check_free(
    library: LibraryFolder, options: WatchOptions, shoot: ShootRecord, standing: bool = True
) -> None:
    """Raise `Conflict` if the shoot, or a folder that overlaps this one, is being watched already."""
    if WatchFiles(library, shoot.id).is_watched:
        raise Conflict(f"A folder is being watched for {shoot.name} already.")
    for other in (one.folder for key, one in current_options(library, standing).items() if key != shoot.id):
        if other.is_relative_to(options.folder) or options.folder.is_relative_to(other):
            raise Conflict(f"The folder {other} is being watched for another shoot already. Stop that first.")


def delete_unused_profile(library: LibraryFolder, name: str) -> None:
    if any(one.profile == name for one in current_options(library).values()):
        raise Conflict(f"A watch uses the profile {name}. Stop that, and then delete it.")
    delete_profile(library.path, name)
