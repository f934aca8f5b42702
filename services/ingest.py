"""Read files into the library."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cutline.core.errors import Problem
from cutline.core.records import Batch, Post
from cutline.ingest.annotate import Annotator
from cutline.ingest.exiftool import exiftool_command
from cutline.ingest.load import load_posts
from cutline.ingest.readers import check_paths, estimate_posts, read_paths
from cutline.ingest.spotlight import Spotlight
from cutline.services.workspace import Workspace


@dataclass(frozen=True)
class IngestReport:
    """How many posts were read, how many of them were new or changed, and what was left out."""

    posts: int
    written: int
    problems: tuple[Problem, ...]


def ingest(
    workspace: Workspace, paths: Sequence[Path], batch: Batch, collection: str | None
) -> tuple[IngestReport, list[str]]:
    """Returns the report, and the keys of the posts in the order of their files."""
    check_paths(paths)
    settings, progress, database = workspace.settings, workspace.progress, workspace.database
    problems: list[Problem] = []
    exiftool = cache(lambda: exiftool_command(settings.conda_mirror, progress))

    def posts() -> Iterator[Post]:
        for found in read_paths(paths, collection, exiftool):
            if isinstance(found, Problem):
                problems.append(found)
            else:
                yield found

    keys: list[str] = []
    written = 0
    total = estimate_posts(paths)
    progress("Reading posts", 0, total)
    with workspace.folder.lock("write"), ExitStack() as stack:
        url = settings.spotlight_url
        annotator = Annotator(
            workspace.taggers, stack.enter_context(closing(Spotlight(url))) if url else None
        )
        readers = f"{sorted(settings.languages)} {bool(url)}"
        for key, changed in load_posts(database, posts(), batch, annotator, readers):
            keys.append(key)
            written += changed
            progress("Reading posts", len(keys), max(total, len(keys)))
    progress("Reading posts", len(keys), len(keys))
    workspace.link()
    return IngestReport(len(keys), written, tuple(problems)), keys
