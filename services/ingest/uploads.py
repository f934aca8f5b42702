"""Keep uploaded files in the library, and submit their job."""

import hashlib
import re
import shutil
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from cutline.core.errors import CutlineError
from cutline.core.progress import unsaid
from cutline.ingest.formats.photos.file_groups import is_photo
from cutline.ingest.formats.tables import table_posts
from cutline.services.jobs.submit import submit_caption, submit_ingest
from cutline.services.library.workspace import Workspace

LISTINGS = (".jsonl", ".ndjson", *table_posts.SUFFIXES)
MAX_FILES = 500
_OTHERS = (".json", ".xmp", ".zip")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f:*?"<>|\ud800-\udfff]')
_NAME_BYTES = 200

Upload = tuple[str, IO[bytes]]


def submit_upload(
    workspace: Workspace, files: Sequence[Upload], caption: bool, options: Mapping[str, Any]
) -> int:
    """Equal uploads share a folder, and so a collection; any other gets its own."""
    names = _names([name for name, _ in files])
    home = workspace.folder.uploads
    partial = home / f".{uuid.uuid4().hex}"
    partial.mkdir(parents=True)
    try:
        content = hashlib.blake2b(digest_size=6)
        for name, (_, stream) in sorted(zip(names, files, strict=True), key=lambda pair: pair[0]):
            with (partial / name).open("w+b") as out:
                shutil.copyfileobj(stream, out)
                out.seek(0)
                content.update(name.encode() + hashlib.file_digest(out, "blake2b").digest())
        folder = home / content.hexdigest()
        with workspace.folder.lock("upload"):
            if is_new := not folder.exists():
                partial.rename(folder)
            try:
                paths = _to_read(folder, names)
                if caption:
                    return submit_caption(workspace, paths, None, options, unsaid)
                return submit_ingest(workspace, paths, options, unsaid)
            except CutlineError:
                if is_new:
                    shutil.rmtree(folder)
                raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _names(given: Sequence[str]) -> list[str]:
    """Only a file's own name is kept, whatever path the browser has sent."""
    if not given:
        raise CutlineError("Choose photos, or a table of them.")
    if len(given) > MAX_FILES:
        raise CutlineError(f"An upload may have {MAX_FILES} files; put more in a zip.")
    names = [_UNSAFE.sub("_", PureWindowsPath(name).name).strip(". ") for name in given]
    seen = set()
    for name in names:
        if not (is_photo(Path(name)) or Path(name).suffix.lower() in (*LISTINGS, *_OTHERS)):
            raise CutlineError(
                f"{name[:80]} is not a photo, a sidecar, a table, or a .jsonl, .json or .zip file."
            )
        if len(name.encode()) > _NAME_BYTES:
            raise CutlineError(f"The name {name[:80]}… is longer than {_NAME_BYTES} bytes.")
        if name.casefold() in seen:
            raise CutlineError(f"Two files are named {name}; upload them apart, or in a zip.")
        seen.add(name.casefold())
    return names


def _to_read(folder: Path, names: Sequence[str]) -> list[Path]:
    """Photos that come with a file of posts are its pictures, and no posts of their own."""
    files = [folder / name for name in sorted(names)]
    zips = [file for file in files if file.suffix.lower() == ".zip"]
    if any(file.suffix.lower() in LISTINGS for file in files):
        return [file for file in files if file.suffix.lower() in (*LISTINGS, ".json", ".zip")]
    if any(is_photo(file) or file.suffix.lower() == ".xmp" for file in files):
        return [folder, *zips]
    return files
