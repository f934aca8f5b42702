"""Invented collections for speed.py: an event with a history, and a card of camera-size photos."""

import io
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from faker import Faker
from PIL import ExifTags, Image

START = datetime(2031, 7, 7)
_SPORTS = ("rowing", "cycling", "fencing", "archery", "swimming", "judo", "hockey", "sailing")
_DEEDS = ("competes", "warms up", "celebrates", "talks to the press", "waits", "trains", "waves to the crowd")
_ROUNDS = ("heat", "quarter-final", "semi-final", "final")


def games(size: int, week: int = 0, sparse: bool = False) -> Iterator[dict[str, Any]]:
    """One week's posts, two thirds with a caption, or if `sparse` a tenth. All weeks share their names."""
    fake = Faker("en_GB")
    fake.seed_instance(1)
    people = [f"{fake.first_name()} {fake.last_name()}" for _ in range(400)]
    venues = [f"{fake.last_name()} {kind}" for kind in ("Stadium", "Park", "Arena", "Hall") * 2]
    draw = random.Random(week)
    for number in range(size):
        sport = draw.randrange(len(_SPORTS))
        shown = draw.sample(people[sport :: len(_SPORTS)], draw.choice((1, 1, 2, 3)))
        text = (
            f"{shown[0]} {draw.choice(_DEEDS)}{' with ' * (len(shown) > 1)}{' and '.join(shown[1:])} before "
            f"{_SPORTS[sport]} {draw.choice(_ROUNDS)} {draw.randrange(1, 30)} at {venues[sport]} "
            "during the Wrenmouth Games."
        )
        yield {
            "id": f"{week}-{number}",
            "tags": ["Wrenmouth Games", "sport", _SPORTS[sport], venues[sport], *shown[: draw.randrange(3)]],
            "taken": (START + timedelta(weeks=week, seconds=draw.randrange(7 * 86_400))).isoformat(),
            "owner": f"desk-{draw.randrange(30)}",
            "description": text if (number % 10 == 0 if sparse else number % 3) else None,
        }


def card(folder: Path, size: int, picture: Path) -> None:
    """24-megapixel JPEGs with keywords, shot in threes. One in fifteen has a caption."""
    folder.mkdir(parents=True)
    body = _large(picture)[2:-8]
    posts = list(games(size))
    for number in range(size):
        post = posts[number - number % 3 + 1]
        shot = START + timedelta(seconds=number // 3 * 15 + number % 3)
        head = _head(post["tags"], shot, post["description"] if number % 15 == 0 else None)
        # The last pixels differ, or all would be one photo.
        (folder / f"IMG_{number:04}.jpg").write_bytes(head + body + b"%06d\xff\xd9" % number)


def frame_of(post: dict[str, Any]) -> bytes:
    """A post's picture as a camera's JPEG, with its keywords and its time."""
    return _head(post["tags"], datetime.fromisoformat(post["taken"]), None) + _large(Path(post["image"]))[2:]


def _large(picture: Path) -> bytes:
    pixels = np.asarray(Image.open(picture).convert("RGB").resize((6000, 4000)), np.int16)
    grain = np.random.default_rng(1).integers(-7, 8, (*pixels.shape[:2], 1), np.int16)
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(
        whole := io.BytesIO(), "JPEG", quality=92
    )
    return whole.getvalue()


def _head(tags: list[str], shot: datetime, description: str | None) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = "Invented 1"
    exif[ExifTags.Base.XPKeywords] = ";".join(tags).encode("utf-16-le")
    if description:
        exif[ExifTags.Base.ImageDescription] = description
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{shot:%Y:%m:%d %H:%M:%S}"
    segment = exif.tobytes()
    return b"\xff\xd8\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment
