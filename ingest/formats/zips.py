"""Unpack a zip into a folder of the library, where its photos stay."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from cutline.core.errors import Problem
from cutline.core.folders import replacing
from cutline.core.spelling import digest
from cutline.ingest.formats.photos.file_groups import SUFFIXES, is_hidden

MAX_EXPANSION = 100  # Times the zip's own size, past `ALWAYS` bytes.
ALWAYS = 50_000_000
MAX_MEMBERS = 500_000
_USEFUL = (*SUFFIXES, ".xmp", ".json")
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


def check_expansion(archive: zipfile.ZipFile, size: int) -> None:
    """Raise ValueError for a zip bomb. Declared sizes suffice, as no member is read past its own."""
    if len(archive.infolist()) > MAX_MEMBERS:
        raise ValueError(f"the zip has more than {MAX_MEMBERS:,} members")
    if sum(member.file_size for member in archive.infolist()) > max(ALWAYS, MAX_EXPANSION * size):
        raise ValueError(f"the zip expands to more than {MAX_EXPANSION} times its size")


def why_unknown(suffix: str) -> str:
    if suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        return "Cutline does not read this kind of spreadsheet; save it as .xlsx or .csv"
    return "it is not a photo, a sidecar, a table or a list of records"


def home_of(file: Path, store: Path) -> Path:
    """The folder to unpack a zip into. A Takeout's parts share one, as a photo's record may be in another."""
    name = re.sub(r"^(takeout-.*)-\d{3}$", r"\1", file.stem, flags=re.IGNORECASE)
    return store / digest(str(file.resolve().parent))[:8] / name.strip(".")


def unpack(file: Path, home: Path, wanted: Sequence[str] | None = None) -> Iterator[Problem]:
    """Unpack a zip into `home`, yielding problems. With `wanted`, other suffixes are reported."""
    try:
        with zipfile.ZipFile(file) as archive:
            check_expansion(archive, file.stat().st_size)
            for member in archive.infolist():
                name = PureWindowsPath(member.filename)  # It knows both separators, and drives.
                if name.anchor or ".." in name.parts:
                    yield Problem(str(file), member.filename, "the member's path leads out of the zip")
                elif name.suffix.lower() in (wanted or _USEFUL) and not member.is_dir():
                    try:
                        _extract(archive, member, home.joinpath(*name.parts), file)
                    except (*_DAMAGED, NotADirectoryError, IsADirectoryError, FileExistsError) as cause:
                        yield Problem(str(file), member.filename, f"cannot unpack it ({cause})")
                elif wanted and not (member.is_dir() or is_hidden(name.parts)):
                    yield Problem(str(file), member.filename, why_unknown(name.suffix))
    except _DAMAGED as cause:
        yield Problem(str(file), None, f"not a readable zip ({cause})")
    except ValueError as cause:
        yield Problem(str(file), None, str(cause))


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path, file: Path) -> None:
    """Extract a member, unless the target is newer than the zip and so may have gained a caption."""
    if target.is_file() and target.stat().st_mtime_ns > file.stat().st_ctime_ns:
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as partial, archive.open(member) as source, partial.open("wb") as out:
        shutil.copyfileobj(source, out)
