"""What the library keeps for watches: what each has done, which are running, and those of the admin."""

import shutil
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict

from cutline.core.folders import LibraryFolder, write_private
from cutline.models.vision.picture_cache import PictureCache


class WatchOrder(BaseModel):
    """`copies` is the wire's folder, and `profile` the desk profile of what goes there."""

    model_config = ConfigDict(frozen=True)

    folder: Path
    copies: Path | None = None
    profile: str | None = None


class WatchFiles:
    def __init__(self, library: LibraryFolder, shoot: str) -> None:
        self._folder = _home(library) / shoot

    def lock(self) -> FileLock:
        """Whoever watches for the shoot holds it."""
        return FileLock(self._folder / "running.lock", thread_local=False)

    @property
    def is_watched(self) -> bool:
        if self._folder.exists():
            try:
                with self.lock().acquire(timeout=0):
                    pass
            except Timeout:
                return True
        return False

    def ledger(self) -> PictureCache:
        return PictureCache(self._folder / "ledger.sqlite", version=lambda _: "")

    def standing_order(self) -> WatchOrder | None:
        """The admin takes it up again when it starts."""
        file = self._folder / "order.json"
        return WatchOrder.model_validate_json(file.read_bytes()) if file.exists() else None

    def set_standing_order(self, order: WatchOrder | None) -> None:
        if order:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_private(self._folder / "order.json", order.model_dump_json())
        else:
            (self._folder / "order.json").unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def ever_watched(library: LibraryFolder) -> list[str]:
    """The ids of the shoots."""
    return [folder.name for folder in _home(library).glob("*")]


def _home(library: LibraryFolder) -> Path:
    return library.path / "watches"
