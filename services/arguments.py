"""Check what a caller typed, before anything is started or stored."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from cutline.captions.templates import from_batch
from cutline.core.errors import CutlineError
from cutline.core.records import Batch
from cutline.core.taken import Taken, parse_taken
from cutline.ingest.corpus import captions_file
from cutline.ingest.readers import MAX_NAME, MAX_TAGS

PathLike = str | os.PathLike[str]
Texts = str | Iterable[str]
When = str | date | None


def texts(given: Texts) -> tuple[str, ...]:
    """One text or several, without blanks."""
    return tuple(filter(None, (str(text).strip() for text in ([given] if isinstance(given, str) else given))))


def as_paths(given: Iterable[PathLike]) -> list[Path]:
    return [Path(path).expanduser() for path in given]


def training_file(given: PathLike | None, library: Path) -> Path | None:
    """None stands for the library's own captions, and so does the library's path."""
    path = Path(given).expanduser() if given else library
    return None if path.resolve() == library else captions_file(path)


def when(given: When, option: str) -> Taken | None:
    try:
        return parse_taken(given if isinstance(given, str) else given.isoformat()) if given else None
    except ValueError as cause:
        raise CutlineError(f"{option}: {cause}.") from cause


def batch(tags: Texts, taken: When, template: str | None, **fields: str | None) -> Batch:
    listed = texts(part for tag in texts(tags) for part in tag.split(","))
    stated = {name: " ".join(value.split()) or None for name, value in fields.items() if value}
    if len(listed) > MAX_TAGS or any(len(text or "") > MAX_NAME for text in (*listed, *stated.values())):
        raise CutlineError(f"A batch may have {MAX_TAGS:,} tags, and a tag or name {MAX_NAME:,} characters.")
    if template:
        from_batch(template)
    return Batch(tags=listed, taken=when(taken, "taken"), template=template or None, **stated)


def ids_in(file: Path) -> tuple[str, ...]:
    try:
        return texts(file.read_text("utf-8-sig").splitlines())
    except FileNotFoundError:
        raise CutlineError(f"{file} does not exist.") from None
    except UnicodeDecodeError:
        raise CutlineError(f"{file} is not UTF-8 text; save it as UTF-8, with one id a line.") from None
