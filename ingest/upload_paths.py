"""An uploaded file may name any path as a post's picture. Only what came with it is taken."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cutline.core.records import Post
from cutline.ingest.formats.read_options import Entry, Found


def confined(found: Iterable[Found], paths: Sequence[Path], say: Callable[[str], None]) -> Iterator[Found]:
    """An upload has no folders, so a picture is also looked for by its name alone."""
    folders = {(path if path.is_dir() else path.parent).resolve() for path in paths}

    def within(image: Path) -> str | None:
        inside = any(map(image.is_relative_to, folders))
        options = [image] * inside + [folder / image.name for folder in sorted(folders)]
        return next((str(one) for one in options if os.access(one, os.F_OK) and one.is_file()), None)

    lacking = 0
    for one in found:
        if isinstance(one, Entry) and isinstance(post := one.content, Post) and post.image:
            image = within(Path(post.image))
            lacking += image is None
            one = one._replace(content=replace(post, image=image))
        yield one
    if lacking:
        say(f"Records whose picture was not in the upload, and that have none: {lacking}.")
