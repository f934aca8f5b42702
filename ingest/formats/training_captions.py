"""Captions files for training: JSON Lines, COCO's annotations and Karpathy's splits."""

import io
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO, Any

from cutline.core.errors import CutlineError, Problem, Report, one_line
from cutline.core.training_examples import Example, Split
from cutline.ingest.formats.tables.fields import image_path, text_of
from cutline.ingest.formats.tables.jsonl import read_objects
from cutline.ingest.knowledge.kb_formats import DAMAGED, unpacked

MAX_JSON_BYTES = 400_000_000  # Karpathy's file for all of MSCOCO has 144 MB.
MAX_CAPTION = 10_000
_DEFAULT_NAME = "captions.jsonl"
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training", "restval"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_IMAGE = ("image", "file_name", "filename")
_CAPTIONS = ("captions", "caption", "sentences", "description")
_ID = ("cocoid", "image_id", "id")

Convert = Callable[[dict[str, Any]], Example]
Rows = Iterator[tuple[str, Example] | Problem]


def captions_file(path: Path) -> Path:
    """The file itself, or a folder's `captions.jsonl`."""
    file = path / _DEFAULT_NAME if path.is_dir() else path
    if not file.exists():
        hint = "; to train on captioned photos, ingest them and give no path" * path.is_dir()
        raise CutlineError(f"{file} does not exist{hint}.")
    if not {".json", ".jsonl", ".ndjson"} & {suffix.lower() for suffix in file.suffixes[-2:]}:
        raise CutlineError(f"{file} is not a .jsonl or .json file of captions.")
    return file.resolve()


def read_corpus(file: Path, images: Path | None, report: Report) -> list[Example]:
    """One example for each photo, however many rows it has. Rows with no caption are passed over."""
    if images and not images.is_dir():
        raise CutlineError(f"The image folder {images} does not exist.")
    folder = images or file.parent
    found: dict[str, Example] = {}
    try:
        with file.open("rb") as raw:
            for row in _rows(unpacked(raw), file, lambda record: _example(record, folder)):
                if isinstance(row, Problem):
                    report(row)
                    continue
                place, example = row
                earlier = found.get(key := example.image or place)
                if earlier and example.captions and earlier.split != example.split:
                    report(Problem(str(file), place, "an earlier row puts this photo in another split"))
                elif earlier:
                    found[key] = replace(earlier, captions=earlier.captions + example.captions)
                elif example.captions:
                    found[key] = example
    except DAMAGED as error:
        raise CutlineError(
            f"Cannot read {file}: {one_line(getattr(error, 'strerror', '') or error)}."
        ) from error
    if not found:
        raise CutlineError(f'{file} has no captions; a row is {{"image": "a.jpg", "captions": ["…"]}}.')
    return list(found.values())


def _rows(stream: IO[bytes], file: Path, convert: Convert) -> Rows:
    if ".json" not in map(str.lower, file.suffixes[-2:]):
        yield from read_objects(io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape"), file, convert)
        return
    for number, entry in enumerate(_entries(_document(stream, file), file), 1):
        if isinstance(entry, Problem):
            yield entry
            continue
        try:
            yield f"image {number}", convert(_lowered(entry))
        except ValueError as cause:
            yield Problem(str(file), f"image {number}", str(cause))


def _document(stream: IO[bytes], file: Path) -> object:
    content = stream.read(MAX_JSON_BYTES + 1)
    if len(content) > MAX_JSON_BYTES:
        raise CutlineError(f"{file} has more than {MAX_JSON_BYTES:,} bytes; write it as JSON Lines.")
    try:
        return json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        hint = "; name a file with one object a line .jsonl" * (error.msg == "Extra data")
        raise CutlineError(
            f"{file}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}){hint}."
        ) from None
    except UnicodeDecodeError:
        raise CutlineError(f"{file} is not UTF-8 text; save it as UTF-8.") from None
    except (RecursionError, ValueError):
        raise CutlineError(f"{file} is nested too deeply, or has a number that is too long.") from None


def _entries(document: object, file: Path) -> Iterator[object]:
    """Each image's object, with COCO's annotations joined to it."""
    parts = _lowered(document) if isinstance(document, dict) else {"images": document}
    images, annotations = parts.get("images"), parts.get("annotations", [])
    if not (isinstance(images, list) and isinstance(annotations, list)):
        raise CutlineError(f'{file} has no list of "images", as the files of COCO and Karpathy have.')
    if not annotations:
        yield from images
        return
    captions: dict[str, list[object]] = {}
    for note in (_lowered(one) for one in annotations if isinstance(one, dict)):
        if "caption" in note:
            captions.setdefault(str(note.get("image_id")), []).append(note["caption"])
    for image in images:
        if isinstance(image, dict):
            image = image | {"captions": captions.pop(str(_lowered(image).get("id")), [])}
        yield image
    yield from (Problem(str(file), f"image_id {one}", "no image has this id") for one in captions)


def _lowered(entry: object) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise ValueError("it is not a JSON object")
    return {name.strip().lower(): value for name, value in entry.items()}


def _example(record: dict[str, Any], folder: Path) -> Example:
    def first(names: tuple[str, ...]) -> Any:
        return next((record[name] for name in names if record.get(name) is not None), None)

    written = first(_CAPTIONS)
    texts = (
        text_of(_sentence(one), "a caption") for one in (written if isinstance(written, list) else [written])
    )
    captions = tuple(" ".join(text.split()) for text in texts if text)
    if any(len(caption) > MAX_CAPTION for caption in captions):
        raise ValueError(f"a caption is longer than {MAX_CAPTION:,} characters")
    split = (text_of(record.get("split"), "split") or "").lower()
    if split and split not in _SPLITS:
        raise ValueError(f"the split {split[:40]!r} is not train, val or test")
    name = text_of(first(_IMAGE), "image")
    image = _find(folder, text_of(record.get("filepath"), "filepath"), name) if name else None
    return Example(
        text_of(first(_ID), "id") or PurePath(name or "").stem, image, captions, _SPLITS.get(split)
    )


def _sentence(written: object) -> object:
    return written.get("raw", written) if isinstance(written, dict) else written


def _find(folder: Path, subfolder: str | None, name: str) -> str:
    """An image's path, in Karpathy's subfolder (such as val2014) if it is there, else in `folder` itself."""
    nested = image_path(folder, f"{subfolder}/{name}") if subfolder else None
    return nested if nested and os.path.exists(nested) else image_path(folder, name)  # noqa: PTH110
