"""Read the frames that have landed into a shoot."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cutline.core.errors import Problem, Report
from cutline.core.progress import ignore_message
from cutline.core.records import Post
from cutline.core.shoot_record import ShootRecord
from cutline.graph.posts.post_store import stored_posts
from cutline.graph.posts.shoot_records import sample_posts, shoot_posts
from cutline.ingest.formats.photos.capture_time import with_checked_clocks
from cutline.ingest.formats.photos.file_groups import FileGroup
from cutline.ingest.formats.photos.photo_files import photo_post, read_frames
from cutline.ingest.formats.read_options import Entry, Found
from cutline.services.ingest.read_files import tag_reader
from cutline.services.library.workspace import Workspace
from cutline.services.pipeline import ingest
from cutline.services.select_posts import wanted_keys
from cutline.services.shoots.remove_photos import remove_photos
from cutline.services.shoots.shoot_options import ingest_run_for

_CLOCK_SAMPLE = 50  # The photos that a new one's clock is compared with.


class NewFrameReader:
    def __init__(self, workspace: Workspace, collection: str, root: Path, report: Report) -> None:
        self._workspace, self._root, self._report = workspace, root, report
        self._earlier = deque(sample_posts(workspace.database, collection, _CLOCK_SAMPLE), _CLOCK_SAMPLE)
        self.keys = {one.image: one.key for one in shoot_posts(workspace.database, collection) if one.image}
        self.elsewhere: set[str] = set()  # The pictures that another shoot has.

    def read(self, shoot: ShootRecord, frames: Sequence[FileGroup]) -> list[str]:
        """Ingest these frames, and return the keys of the posts that need a draft."""
        workspace, found = self._workspace, self._entries(shoot, frames)
        to_ingest = replace(ingest_run_for(workspace, shoot), paths=(), whole=False, found=found)
        posts: list[Post] = []
        keys = ingest(workspace, to_ingest, self._report, ignore_message, posts.append).keys if found else []
        if cut_short := self._truncated(posts):
            stored = shoot_posts(workspace.database, shoot.collection)
            remove_photos(workspace, [one for one in stored if one.key in cut_short])
            workspace.linked()
        self.keys |= {post.image: post.key for post in posts if post.image}
        taken = {post.files[0] for post in posts}
        self.elsewhere = (self.elsewhere | {one.file for one in found if isinstance(one, Entry)}) - taken
        self._earlier += posts
        return wanted_keys(workspace.database, keys, None, self._report)

    def _entries(self, shoot: ShootRecord, frames: Sequence[FileGroup]) -> list[Found]:
        with closing(tag_reader(self._workspace)) as tags_of:
            read = list(read_frames(tags_of, frames))
        posts = [
            photo_post(*one, self._root, shoot.collection) for one in read if not isinstance(one, Problem)
        ]
        timed = with_checked_clocks([*posts, *self._earlier])[: len(posts)]
        problems = [one for one in read if isinstance(one, Problem)]
        return [*problems, *(Entry(post.files[0], None, post) for post in timed)]

    def _truncated(self, posts: Sequence[Post]) -> set[str]:
        """The keys of earlier posts read from part of the same file. A stalled raw file looks whole."""
        before = {
            key: post
            for post in posts
            if (key := self.keys.get(post.image or "")) and key not in (post.key, *post.twins)
        }
        stored = stored_posts(self._workspace.database, list(before)) if before else {}
        return {
            key for key, one in stored.items() if one.post.taken == before[key].taken and not one.post.decided
        }
