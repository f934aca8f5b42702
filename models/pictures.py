"""Open a photo for a model."""

import warnings
from typing import IO

import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

MAX_PIXELS = 250_000_000

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns at this size and refuses at twice it.


class UnreadablePicture(Exception):
    """The message is the cause."""


def as_shown(picture: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I;16"):  # Pillow would clip all but the darkest greys to white.
        upright = upright.convert("I").point(lambda value: value / 256)
    return upright.convert("RGB")


def open_picture(path: str | IO[bytes], side: int) -> Image.Image:
    """The picture upright and in RGB. A JPEG is decoded at the smallest scale that keeps `side` pixels."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            picture.draft("RGB", (side, side))
            return as_shown(picture)
    except UnidentifiedImageError as error:
        raise UnreadablePicture("not a picture in a format that Cutline reads") from error
    except Image.DecompressionBombError as error:
        raise UnreadablePicture(f"the picture has more than {MAX_PIXELS:,} pixels") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnreadablePicture(
            f"cannot read the picture: {getattr(error, 'strerror', None) or error}"
        ) from error
