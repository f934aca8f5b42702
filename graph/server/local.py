"""Start, find and stop the Neo4j of one library."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Progress
from cutline.core.runtime.processes import find_process, spawn_detached, stop_process
from cutline.core.settings import Settings
from cutline.graph.server.launch import Address, Neo4jHome
from cutline.graph.server.neo4j_jars import jar_folder

_IDLE_SHUTDOWN = "cutline.graph.server.idle_shutdown"


@dataclass(frozen=True)
class LocalServer:
    library: LibraryFolder

    @property
    def home(self) -> Path:
        return self.library.path / "neo4j"

    @property
    def neo4j(self) -> Neo4jHome:
        return Neo4jHome(self.home)

    def process(self) -> psutil.Process | None:
        return self.neo4j.process()

    def address(self) -> Address:
        return self.neo4j.address()

    def ensure_running(self, settings: Settings, progress: Progress) -> Address:
        with self.library.lock("server"):
            running = self.process()
            if running and not self.neo4j.log.exists():  # It is that of a library which has been deleted.
                stop_process(running, grace_seconds=0)
            # It may still be starting, if the command that launched it was killed.
            if not (running and self.neo4j.becomes_ready(running)):
                self._start(settings, progress)
            if not find_process(_IDLE_SHUTDOWN, str(self.library.path)):
                command = [
                    sys.executable,
                    "-m",
                    _IDLE_SHUTDOWN,
                    str(self.library.path),
                    str(settings.idle_minutes),
                ]
                spawn_detached(command, self.home / "keeper.log")
            return self.address()

    def stop(self) -> bool:
        """Stop the server and its idle shutdown. Returns whether the server was running."""
        if not self.home.exists():
            return False
        with self.library.lock("server"):
            server = self.process()
            for process in filter(None, (server, find_process(_IDLE_SHUTDOWN, str(self.library.path)))):
                stop_process(process)
            return server is not None

    def kill(self, uri: str) -> None:
        """End a failed server at once: asked to stop, it would try for minutes to save itself."""
        with self.library.lock("server"):
            if (server := self.process()) and self.address().uri == uri:
                stop_process(server, grace_seconds=0)

    def _start(self, settings: Settings, progress: Progress) -> None:
        from cutline.graph.server.startup_cache import (
            startup_cache,  # The idle shutdown has no use for the driver.
        )

        ready, neo4j = startup_cache(jar_folder(settings.maven_mirror, progress), progress), self.neo4j
        progress("Starting Neo4j", 0, 1)
        self.home.mkdir(mode=0o700, exist_ok=True)
        if not (neo4j.data / "databases").exists():
            self._copy_store(ready.store)
        elif not neo4j.password_file.exists():
            raise CutlineError(f"{neo4j.password_file} is missing; restore it from a copy of the library.")
        neo4j.start(ready.java, settings.heap_mb)
        progress("Starting Neo4j", 1, 1)

    def _copy_store(self, store: Path) -> None:
        partial = self.home / "data.part"
        for leftover in (partial, self.neo4j.data):  # Of a first start that was cut short.
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(store, partial)
        self.neo4j.choose_password(partial)
        partial.rename(self.neo4j.data)
