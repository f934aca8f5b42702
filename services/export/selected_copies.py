"""Selects which copies of a photo an export writes to."""

from collections.abc import Callable
from pathlib import Path, PurePath

from cutline.core.records import Post
from cutline.core.spelling import squash
from cutline.graph.posts.selection import Selection
from cutline.ingest.formats.photos.photo_copies import Place, is_there


class CopySelector:
    """Chooses among a photo's copies. It skips earlier uploads, which belong to the library."""

    def __init__(self, selection: Selection, uploads: Path) -> None:
        self._paths = [form for path in selection.paths for form in (path.resolve(), path.absolute())]
        self._batches, self._uploads = set(map(squash, selection.batches)), uploads

    def of(self, post: Post) -> list[Place]:
        """The copies that a selected path or batch names, or else all. Those that exist come first."""
        places = [post.files, *(one for one in post.copies if not _within(one, self._uploads))]
        tests: tuple[Callable[[Place], bool], ...] = (
            lambda one: any(_within(one, path) for path in self._paths),
            lambda one: any(self._is_batch(PurePath(file), post) for file in one),
        )
        for test in tests if places[1:] else ():
            places = list(filter(test, places)) or places
        return sorted(places, key=lambda one: not is_there(one)) if places[1:] else places

    def _is_batch(self, file: PurePath, post: Post) -> bool:
        shoot = {squash(post.collection), squash(PurePath(post.collection).name)}
        in_shoot = file.is_relative_to(post.collection) and bool(shoot & self._batches)
        return in_shoot or squash(file.parent.name) in self._batches


def _within(place: Place, path: Path) -> bool:
    return any(PurePath(file).is_relative_to(path) for file in place)
