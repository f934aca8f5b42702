"""Delete a shoot: its photos, its rosters, its jobs and the library's copies of its files."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cutline.core.errors import Conflict
from cutline.graph.jobs.job_records import delete_jobs, read_jobs
from cutline.graph.names.knowledge_base import delete_roster, keyed_rosters
from cutline.graph.posts.selection import Selection, select
from cutline.graph.posts.shoot_records import ShootPost, delete_record, shoot_posts
from cutline.services.analytics.find_events import refresh_events
from cutline.services.jobs.job_files import JobFiles
from cutline.services.jobs.job_status import ACTIVE
from cutline.services.library.graph_store import GraphStore
from cutline.services.shoots.find_shoots import record_of
from cutline.services.shoots.remove_photos import remove_photos
from cutline.services.shoots.shoot_options import folders_of
from cutline.services.watch.watch_state import WatchFiles


@dataclass(frozen=True)
class Deleted:
    """What was deleted. `withdrawn` counts other shoots' drafts that drew on it and are made again."""

    name: str
    photos: int
    rosters: int
    withdrawn: int


def delete_shoot(store: GraphStore, identifier: str) -> Deleted:
    """Delete a shoot that is neither watched nor being drafted. No file outside the library is touched."""
    database, folder = store.database, store.folder
    with folder.lock("upload"), store.writing(stop_linker=True):
        shoot = record_of(database, identifier)
        if (watched := WatchFiles(folder, shoot.id)).is_watched:
            raise Conflict(f"A folder is being watched for {shoot.name}. Stop that, and then delete it.")
        for job in read_jobs(database, shoot=shoot.id):
            if job.state in ACTIVE or any(one.state == "running" for one in job.chunks):
                raise Conflict(
                    f"{shoot.name} is being drafted. Cancel that or let it end, and then delete it."
                )
        for number in delete_jobs(database, shoot.id):
            JobFiles(folder, number).remove()
        posts = shoot_posts(database, shoot.collection)
        withdrawn = remove_photos(store, posts) if posts else 0
        rosters = [one for one in keyed_rosters(database).values() if one.collection == shoot.collection]
        for roster in rosters:
            delete_roster(database, roster)
        for home in {*folders_of(store, shoot), *_source_folders(posts, folder.unpacked)}:
            if not select(database, Selection([home])):
                shutil.rmtree(home, ignore_errors=True)
        watched.remove()
        delete_record(database, shoot.collection)
    store.linked()
    refresh_events(store)
    return Deleted(shoot.name, len(posts), len(rosters), withdrawn)


def _source_folders(posts: Sequence[ShootPost], unpacked: Path) -> Iterator[Path]:
    """The folders of the uploads and zips that the posts came from."""
    for parent in {Path(path).parent for one in posts for path in one.paths}:
        if parent.is_relative_to(unpacked) and len(parts := parent.relative_to(unpacked).parts) > 1:
            yield unpacked.joinpath(*parts[:2])
