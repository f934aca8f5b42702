"""Open a photo for a model."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import IO

import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from cutline.core.watchdog import note_progress
from cutline.models.vision.sidecar_orientation import sidecar_orientation

MAX_PIXELS = 250_000_000
RAW_SUFFIXES = (
    ".3fr",
    ".arw",
    ".cr2",
    ".cr3",
    ".crw",
    ".dng",
    ".iiq",
    ".nef",
    ".nrw",
    ".orf",
    ".pef",
    ".raf",
    ".rw2",
    ".rwl",
    ".srw",
)
_HEIC_HEAD = 1 << 20
_RAW_TURNS = {3: 3, 5: 8, 6: 6}  # LibRaw's codes, as Exif's.

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns at this size and refuses at twice it.


class UnreadablePicture(Exception):
    """A picture cannot be opened or decoded. The message is the cause."""


Guard = Callable[[str], AbstractContextManager[object]]
_GUARD: ContextVar[Guard] = ContextVar("guard", default=nullcontext)


@contextmanager
def guarded(guard: Guard) -> Iterator[None]:
    """Within the block, each file is decoded inside `guard(path)`."""
    token = _GUARD.set(guard)
    try:
        yield
    finally:
        _GUARD.reset(token)


def as_shown(picture: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I;16"):  # Pillow would clip all but the darkest greys to white.
        upright = upright.convert("I").point(lambda value: value / 256)
    return upright.convert("RGB")


def open_picture(path: str | IO[bytes], side: int) -> Image.Image:
    """The picture upright and in RGB. A JPEG is decoded at the smallest scale that keeps `side` pixels."""
    note_progress()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            _GUARD.get()(path) if isinstance(path, str) else nullcontext(),
        ):
            if isinstance(path, str) and path.lower().endswith(RAW_SUFFIXES):
                return _preview(path, side)
            with Image.open(path) as picture:
                picture.draft("RGB", (side, side))
                if (turn := picture.info.get("original_orientation")) and not _has_heif_transform(path):
                    picture.getexif()[ExifTags.Base.Orientation] = turn
                own = turn or picture.getexif().get(ExifTags.Base.Orientation, 1)
                return _corrected(as_shown(picture), own, path)
    except FileNotFoundError as error:
        raise UnreadablePicture("the picture is missing; its drive may not be connected") from error
    except UnidentifiedImageError as error:
        raise UnreadablePicture("not a picture in a format that Cutline reads") from error
    except Image.DecompressionBombError as error:
        raise UnreadablePicture(f"the picture has more than {MAX_PIXELS:,} pixels") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnreadablePicture(
            f"cannot read the picture: {getattr(error, 'strerror', None) or error}"
        ) from error


def _has_heif_transform(heic: str | IO[bytes]) -> bool:
    """Whether a HEIC has a box that turns or mirrors it. The decoder obeys that, and passes over Exif."""
    with Path(heic).open("rb") if isinstance(heic, str) else nullcontext(heic) as stream:
        stream.seek(0)
        return bool(re.search(rb"\0\0\0\x09(?:irot[\x01-\x03]|imir)", stream.read(_HEIC_HEAD)))


def _preview(path: str, side: int) -> Image.Image:
    """The picture that the camera has put in a raw file, turned as the raw file says."""
    import rawpy

    Path(path).stat()
    try:
        with rawpy.RawPy() as raw:
            raw.open_file(path)
            preview, flip = raw.extract_thumb(), raw.sizes.flip
    except rawpy.LibRawError as error:
        raise UnreadablePicture("the raw file has no preview that can be read") from error
    data = preview.data
    picture = Image.open(io.BytesIO(data)) if isinstance(data, bytes) else Image.fromarray(data)
    picture.draft("RGB", (side, side))
    own = _RAW_TURNS.get(flip, 1)
    return _corrected(_turned(picture.convert("RGB"), own), own, path)


def _corrected(shown: Image.Image, own: int, path: str | IO[bytes]) -> Image.Image:
    """Apply the sidecar's orientation, if any, in place of the file's `own`, which `shown` already has."""
    stated = sidecar_orientation(path, RAW_SUFFIXES) if isinstance(path, str) else None
    return _turned(_turned(shown, {6: 8, 8: 6}.get(own, own)), stated) if stated and stated != own else shown


def _turned(picture: Image.Image, code: int) -> Image.Image:
    picture = picture.copy()
    picture.getexif()[ExifTags.Base.Orientation] = code
    return ImageOps.exif_transpose(picture)
