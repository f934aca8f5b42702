"""The files of a folder that belong to one photo: its picture, its raw file and its sidecars."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cutline.core.errors import Problem
from cutline.core.watchdog import note_progress
from cutline.models.vision.picture_files import RAW_SUFFIXES

_DEVELOPED = (".jpg", ".jpeg", ".heic", ".heif", ".hif")  # What a camera writes beside a raw file.
SUFFIXES = (*_DEVELOPED, ".png", ".tif", ".tiff", ".webp", *RAW_SUFFIXES)
FILMS = (".mov", ".mp4", ".m4v", ".avi", ".mts", ".m2ts", ".mpg", ".mkv", ".3gp", ".wmv", ".mxf", ".wav")
_SYSTEM_NAMES = (
    *("thumbs.db", "desktop.ini", "system volume information", "lost+found"),
    *("$recycle.bin", "recycler", "#recycle", "@recycle", "#snapshot", "@recently-snapshot"),
)


@dataclass(frozen=True)
class FileGroup:
    """One photo's picture files and sidecars. A sidecar whose photo is missing has no pictures."""

    pictures: tuple[Path, ...]
    sidecars: tuple[Path, ...]  # The latest first.

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.pictures, *self.sidecars)


def name_key(name: str) -> str:
    """A key for comparing file names, ignoring letter case and Unicode normalisation."""
    return unicodedata.normalize("NFC", name).lower()


def is_photo(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES


def is_raw(file: Path) -> bool:
    return file.suffix.lower() in RAW_SUFFIXES


def is_hidden(parts: Sequence[str]) -> bool:
    """Whether any part of a path is a hidden or system name, such as a thumbnail or recycle bin folder."""
    return any(
        part.startswith((".", "@eaDir", "__MACOSX")) or part.lower() in _SYSTEM_NAMES for part in parts
    )


def listed(folder: Path) -> list[Path]:
    """A folder's files, sorted, without the hidden ones, which hold thumbnails and resource forks."""
    return sorted(Path(one.path) for one in os.scandir(folder) if not (one.name[0] == "." or _is_folder(one)))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads to itself.
        return False


def folders_under(root: Path) -> Iterator[list[Path] | Problem]:
    """The files of each folder, in a fixed order."""
    failures: list[OSError] = []
    for parent, folders, _ in os.walk(root, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not is_hidden([name]))
        note_progress()
        yield listed(Path(parent))
    yield from (
        Problem(error.filename, None, f"cannot list the folder: {error.strerror}") for error in failures
    )


def frames_in(files: Sequence[Path]) -> list[FileGroup]:
    """Group all the files of one folder by photo."""
    sidecars = {name_key(file.stem): file for file in files if file.suffix.lower() == ".xmp"}
    by_stem: dict[str, list[Path]] = {}
    for file in filter(is_photo, files):
        by_stem.setdefault(name_key(file.stem), []).append(file)
    frames = []
    for stem, pictures in by_stem.items():
        pair = [one for one in pictures if one.suffix.lower() in _DEVELOPED][:1] + list(
            filter(is_raw, pictures)
        )
        for group in filter(None, (pair, *([one] for one in pictures if one not in pair))):
            own = [
                sidecars[name] for name in (*(name_key(one.name) for one in group), stem) if name in sidecars
            ]
            frames.append(FileGroup(tuple(group), tuple(sorted(own, key=_modified_time, reverse=True))))
    # The sidecar of a film has its owner too. darktable numbers those of a photo's versions.
    others = [file for file in files if file.suffix.lower() not in (".xmp", ".json")]
    owned = {name_key(name) for file in others for name in (file.name, file.stem)}
    return frames + [
        FileGroup((), (file,))
        for name, file in sidecars.items()
        if not name.endswith(FILMS)
        and name not in owned
        and name.rpartition("_")[0] + Path(name).suffix not in owned
    ]


def _modified_time(file: Path) -> float:
    return file.stat().st_mtime if file.exists() else 0
