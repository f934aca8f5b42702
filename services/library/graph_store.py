"""A library's folder and its graph, with the locks that guard writes to the graph."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder, SharedLock
from cutline.core.progress import Progress
from cutline.core.settings import Settings
from cutline.graph.database import Database, outside_address
from cutline.graph.server.local import LocalServer
from cutline.ingest.annotate import VERSION, Annotator
from cutline.ingest.linking.link import link
from cutline.ingest.load import Loader
from cutline.models.text.taggers import Taggers
from cutline.services.library.connections import Connections


class GraphStore:
    """A library's graph and its locks. Threads may share one.

    Nothing is created or started until `database` is first used. Posts are written through `loader`, and
    anything else within `writing`.
    """

    def __init__(
        self, folder: LibraryFolder, settings: Settings, taggers: Taggers, progress: Progress
    ) -> None:
        self.folder, self.progress = folder, progress
        self._taggers, self._languages = taggers, sorted(settings.languages)
        self._connections = Connections(folder, settings, progress)
        # Whoever needs both takes the linker's first.
        self._write_lock, self._link_lock = SharedLock(folder.lock("write")), SharedLock(folder.lock("link"))
        self.last_decided = -math.inf  # By the monotonic clock.

    @property
    def database(self) -> Database:
        if not self._connections.is_open and self.folder.restoring.exists():
            raise CutlineError(
                f"A restore into {self.folder.path} has not finished; run `cutline restore` again."
            )
        return self.connect()

    def connect(self) -> Database:
        """The database, even if a restore has not finished."""
        return self._connections.database()

    @property
    def has_graph(self) -> bool:
        """Whether the library has a graph already, so that `database` would not create one."""
        return self.folder.exists and bool(outside_address() or LocalServer(self.folder).home.exists())

    @property
    def is_running(self) -> bool:
        """Whether `database` can be used without starting a server."""
        return bool(self._connections.is_open or outside_address() or LocalServer(self.folder).process())

    def linked(self) -> Database:
        """Tag and link the posts that are waiting, and return the database."""
        database = self.database
        with self._link_lock:
            self.loader().tag_waiting()
            link(database, self._write_lock, self.progress)
        return database

    def linked_photos(self, graph: GraphReader, keys: Sequence[str]) -> list[LinkedPost]:
        """These posts with their entities. It runs the linker only if one of them is not yet linked."""
        if len(graph.photos(keys)) < len(keys):
            self.linked()
        return graph.photos(keys)

    @contextmanager
    def writing(self, *, stop_linker: bool = False) -> Iterator[Database]:
        """Hold the write lock, for a transaction or two.

        `stop_linker` is for a change to how posts are linked. It waits for the linker's whole pass.
        """
        database = self.database
        with self._link_lock if stop_linker else nullcontext(), self._write_lock:
            yield database

    def loader(self) -> Loader:
        """A writer of posts. What it writes is not linked until `linked` is called."""
        spotlight = self._connections.spotlight()
        readers = f"{self._languages} {bool(spotlight)} {VERSION}"
        return Loader(
            self.database, Annotator(self._taggers, spotlight), readers, self._write_lock, self._link_lock
        )

    def recover(self) -> None:
        self._connections.recover()

    def close(self) -> None:
        self._connections.close()
