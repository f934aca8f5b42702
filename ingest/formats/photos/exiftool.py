"""ExifTool, as a subprocess."""

import html
import json
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.runtime.conda import Package, installed, unpacked

# Pure Perl, so the one package serves every platform.
_PACKAGE = Package(
    "ExifTool",
    "linux-64/exiftool-13.54-pl5321ha770c72_0.conda",
    "58462a184f63895c7f0eb5266ba72805c05746af6f17ea7d6bc02f037eb90609",
)
ERROR = "ExifTool:Error"
_OLDEST = (13, 0)  # Has ImageDataHash, and can quote numbers in JSON.
_DONE = "{done}"
_SECONDS = 30
_SECONDS_PER_FILE = 2
_CONFIG = ("-config", str(Path(__file__).with_name("exiftool.config")))
_NAMES = ("-charset", "filename=utf8")
# With -b, text that is not UTF-8 comes whole, as Base64.
_READ = ("-json", "-n", "-q", "-G1", "-struct", "-b", "-charset", "iptc=utf8", "-api", "structformat=jsonq")


def exiftool_command(mirror: str | None, progress: Progress) -> list[str]:
    """The user's ExifTool if it is new enough; else a fetched one, on the user's Perl or a fetched Perl."""
    if own := shutil.which("exiftool"):
        version = subprocess.run([own, "-ver"], capture_output=True, text=True, timeout=_SECONDS).stdout
        if tuple(map(int, re.findall(r"\d+", version))) >= _OLDEST:
            return [own]
    folder = unpacked(_PACKAGE, mirror, progress)
    perl = shutil.which("perl")
    if not perl:
        prefix = installed("perl", mirror, progress)
        perl = shutil.which("perl", path=prefix / "bin") or shutil.which(
            "perl", path=prefix / "Library" / "bin"
        )
    if not perl:
        raise CutlineError(
            "ExifTool needs Perl, which was not found; install ExifTool 13 or later on the PATH."
        )
    return [perl, f"-I{folder / 'lib' / 'perl5' / 'site_perl'}", str(folder / "bin" / "exiftool")]


def read_tags(command: Sequence[str], files: Sequence[Path], tags: Sequence[str]) -> list[dict[str, Any]]:
    """The tags of each file as "Group:Name", in order. A file that cannot be read has the tag `ERROR`.

    Paths must be absolute, so that none can be taken for an option.
    """
    arguments = "".join(_argument(file.as_posix()) for file in files)
    try:
        done = subprocess.run(
            [*command, *_CONFIG, *_NAMES, *_READ, *(f"-{tag}" for tag in tags), "-Error", "-@", "-"],
            input=arguments.encode(errors="surrogateescape"),
            capture_output=True,
            timeout=_SECONDS + _SECONDS_PER_FILE * len(files),
        )
        found = {row["SourceFile"]: row for row in json.loads(done.stdout.decode(errors="replace") or "[]")}
        cause = done.stderr.decode(errors="replace").strip() or "ExifTool gave no answer"
    except (subprocess.TimeoutExpired, json.JSONDecodeError):
        found, cause = {}, "ExifTool did not finish reading it"
    if len(files) == 1:
        return [next(iter(found.values()), {ERROR: cause.splitlines()[-1]})]
    # One bad file must not cost its batch.
    return [found.get(file.as_posix()) or read_tags(command, [file], tags)[0] for file in files]


def write_tags(command: Sequence[str], jobs: Sequence[tuple[Path, Sequence[str]]]) -> list[str]:
    """Apply each job's arguments to its file in place, and return what ExifTool has to say of each.

    Values must have passed through `escaped`.
    """
    lines = (
        "".join(map(_argument, (*arguments, file.as_posix(), "-echo4", _DONE, "-execute")))
        for file, arguments in jobs
    )
    try:
        done = subprocess.run(
            [*command, *_CONFIG, "-@", "-", "-common_args", *_NAMES, "-q", "-E", "-n", "-overwrite_original"],
            input="".join(lines).encode(errors="surrogateescape"),
            capture_output=True,
            timeout=_SECONDS + 5 * _SECONDS_PER_FILE * len(jobs),
        )
    except subprocess.TimeoutExpired:
        return ["ExifTool did not finish writing it"] * len(jobs)
    said = done.stderr.decode(errors="replace").split(_DONE) + [""] * len(jobs)
    return [" ".join(text.split()) for text in said[: len(jobs)]]


def escaped(value: str) -> str:
    """Escape a value as HTML, line breaks included, so that it stays one line of an argument file."""
    return html.escape(value, quote=False).replace("\r", "&#13;").replace("\n", "&#10;")


def _argument(path: str) -> str:
    """A line for an argument file, which has no length limit. A line break needs ExifTool's C string form."""
    if "\n" not in path:
        return f"{path}\n"
    return "#[CSTR]" + path.replace("\\", "\\\\").replace("\n", "\\n") + "\n"
