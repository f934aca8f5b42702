"""An open library: its folder, its settings and its database."""

import os
from functools import cached_property
from pathlib import Path
from threading import RLock

from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Progress
from cutline.core.settings import load_settings
from cutline.graph.database import Database, Unreachable, outside_address
from cutline.graph.library_record import find_library
from cutline.graph.schema import prepare
from cutline.graph.server.leases import take_lease
from cutline.graph.server.local import LocalServer
from cutline.ingest.annotate import Annotator
from cutline.ingest.link import link
from cutline.ingest.load import Loader
from cutline.ingest.spotlight import Spotlight
from cutline.models.taggers import Taggers


class Workspace:
    """Nothing is created or started until `database` is first used. Threads may share one."""

    def __init__(self, folder: LibraryFolder, progress: Progress) -> None:
        self.folder, self.progress = folder, progress
        self.settings = load_settings(folder.path)
        self._database: Database | None = None
        self._lease: Path | None = None
        self._spotlight: Spotlight | None = None
        self._connecting = RLock()

    @property
    def database(self) -> Database:
        if self._database is None and self.folder.restoring.exists():
            raise CutlineError(
                f"A restore into {self.folder.path} has not finished; run `cutline restore` again."
            )
        return self.connect()

    def connect(self) -> Database:
        """The database, whatever state a restore has left it in."""
        with self._connecting:
            return self._connected()

    def _connected(self) -> Database:
        if self._database is None:
            identity = self.folder.identity()
            if address := outside_address():
                database = Database(
                    address, os.environ.get("NEO4J_DATABASE"), "NEO4J_USERNAME and NEO4J_PASSWORD"
                )
            else:
                server = LocalServer(self.folder)
                self._lease = self._lease or take_lease(self.folder)
                address = server.ensure_running(self.settings, self.progress)
                database = Database(address, None, str(server.password_file))
            try:
                with self.folder.lock("schema"):
                    prepare(database, identity)
            except BaseException:
                database.close()
                raise
            self._database = database
        return self._database

    @property
    def has_graph(self) -> bool:
        """Whether `database` would find one that is there already."""
        return self.folder.exists and bool(outside_address() or LocalServer(self.folder).home.exists())

    @cached_property
    def taggers(self) -> Taggers:
        return Taggers(self.settings, self.progress)

    def loader(self) -> Loader:
        """What it writes is left for `link`."""
        url = self.settings.spotlight_url
        self._spotlight = self._spotlight or (Spotlight(url) if url else None)
        readers = f"{sorted(self.settings.languages)} {bool(url)}"
        return Loader(
            self.database, Annotator(self.taggers, self._spotlight), readers, self.folder.lock("write")
        )

    def link(self) -> None:
        """Finish whatever this command or an interrupted one has left for the linker."""
        database = self.database
        with self.folder.lock("write"):
            link(database, self.progress)

    def recover(self) -> None:
        """Drop a connection that no longer answers, so that the next use finds or starts the server anew."""
        try:
            if self._database:
                find_library(self._database)
        except Unreachable:
            self.close()

    def close(self) -> None:
        with self._connecting:
            if self._database:
                self._database.close()
            if self._lease:
                self._lease.unlink(missing_ok=True)
            if self._spotlight:
                self._spotlight.close()
            self._database = self._lease = self._spotlight = None
