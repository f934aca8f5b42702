"""Read the orientation that a photo manager has written to a photo's sidecar."""

import os
import re
from functools import lru_cache
from pathlib import Path

_READ = 1_000_000  # Bytes.


def sidecar_orientation(path: str, raw_suffixes: tuple[str, ...]) -> int | None:
    """The sidecar's Exif orientation. A JPEG ignores an x.xmp shared with a raw: it is already turned."""
    suffix = Path(path).suffix
    stem = path.removesuffix(suffix)
    for sidecar in (f"{path}.xmp", f"{path}.XMP", f"{stem}.xmp", f"{stem}.XMP"):
        try:
            status = Path(sidecar).stat()
        except (OSError, ValueError):
            continue
        code, owner = _parse(sidecar, status.st_mtime_ns, status.st_size) if status.st_size else (None, None)
        if code and owner in (None, suffix.lower()):
            shared = not (owner or sidecar[:-4] == path or suffix.lower() in raw_suffixes)
            raws = (stem + one for raw in raw_suffixes for one in (raw, raw.upper()))
            return None if shared and any(map(os.path.exists, raws)) else code
    return None


@lru_cache(maxsize=4_096)
def _parse(sidecar: str, *version: int) -> tuple[int | None, str | None]:
    """A sidecar's orientation code, and the suffix of the file that it says it is for."""
    try:
        with Path(sidecar).open("rb") as stream:
            text = stream.read(_READ)
    except OSError:
        return None, None
    code = re.search(rb"""tiff:Orientation\s*+(?:=\s*+["']|>)\s*+([1-8])\b""", text)
    owner = re.search(rb""":SidecarForExtension\s*+(?:=\s*+["']|>)\s*+(\w++)""", text)
    return int(code[1]) if code else None, f".{owner[1].decode().lower()}" if owner else None
