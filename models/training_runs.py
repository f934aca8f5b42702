"""A library's training runs: one folder each under `models/`."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from cutline.core.errors import CutlineError
from cutline.core.folders import write_private

Family = Literal["template", "masked"]

_NAME = re.compile(r"[^\W_][\w.-]{0,63}(?<!\.)")
MODEL_FILE = "model.safetensors"


@dataclass(frozen=True)
class Run:
    """A training run. `recipe` is a digest of its data and settings, and `finished` a time or None."""

    folder: Path
    family: Family
    recipe: str
    data: str | None = None  # The captions file; None for the library's own captions.
    images: str | None = None
    finished: float | None = None

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def model_file(self) -> Path:
        return self.folder / MODEL_FILE

    @property
    def resume_file(self) -> Path:
        return self.folder / "resume.safetensors"

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        fields = {name: value for name, value in asdict(self).items() if name != "folder"}
        write_private(self.folder / "run.json", json.dumps(fields))

    @classmethod
    def at(cls, folder: Path) -> "Run | None":
        file = folder / "run.json"
        try:
            return cls(folder, **json.loads(file.read_bytes())) if file.exists() else None
        except (ValueError, TypeError):
            raise CutlineError(
                f"{file} is damaged; delete its folder, or move it out of the library."
            ) from None


class Runs:
    def __init__(self, library: Path) -> None:
        self._folder = library / "models"

    def all(self) -> list[Run]:
        """All runs: the unfinished ones, and then the others from the oldest to the latest."""
        runs = (Run.at(file.parent) for file in sorted(self._folder.glob("*/run.json")))
        return sorted(filter(None, runs), key=lambda run: run.finished or 0)

    def latest(self, family: Family | None) -> Run | None:
        return next(
            (run for run in reversed(self.all()) if run.finished and family in (None, run.family)), None
        )

    def named(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise CutlineError(f"{name!r} is no name for a run; use up to 64 letters, digits and . _ -")
        return self._folder / name

    def name_of(self, checkpoint: Path) -> str:
        """The run's name or the path by which `model_file` finds this checkpoint."""
        return (
            checkpoint.parent.name if checkpoint.parent.parent == self._folder else str(checkpoint.absolute())
        )

    def next_folder(self, family: Family, recipe: str) -> Path:
        """The folder of an unfinished run of this recipe, or else one with the next number."""
        runs = self.all()
        if broken_off := next((run for run in runs if run.recipe == recipe and not run.finished), None):
            return broken_off.folder
        numbers = [int(found[1]) for run in runs if (found := re.fullmatch(rf"{family}-(\d+)", run.name))]
        return self._folder / f"{family}-{max(numbers, default=0) + 1}"

    def model_file(self, wanted: str | None, family: Family | None) -> Path:
        """The checkpoint of a run's name, of a path, or of the family's latest run."""
        if wanted is None:
            if run := self.latest(family):
                return run.model_file
            commands = " or ".join(
                f"`cutline train {one}`" for one in ([family] if family else ["template", "masked"])
            )
            raise CutlineError(
                f"The library has no trained {f'{family} ' if family else ''}model; run {commands}."
            )
        if _NAME.fullmatch(wanted) and (self._folder / wanted).is_dir():
            return checkpoint_at(self._folder / wanted)
        if not Path(wanted).expanduser().exists():
            names = ", ".join(run.name for run in self.all() if run.finished) or "none"
            raise CutlineError(f"There is no run or checkpoint {wanted!r}; the library has {names}.")
        return checkpoint_at(Path(wanted).expanduser())


def checkpoint_at(path: Path) -> Path:
    """The checkpoint file at a path, which may be the file itself or a run's folder."""
    file = path / MODEL_FILE if path.is_dir() else path
    if not file.exists():
        if path.is_dir() and Run.at(path):
            raise CutlineError(f"The run {path.name} is unfinished; repeat its command to resume it.")
        raise CutlineError(f"{file} does not exist.")
    return file
