"""Read files into the library."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Batch, Post
from cutline.ingest.exiftool import exiftool_command
from cutline.ingest.formats.flickr_search import Search, search_flickr
from cutline.ingest.formats.reading import Entry, Found, Reading
from cutline.ingest.readers import check_paths, checked, estimate_posts, read_paths, unpacked
from cutline.services.review import apply_corrections
from cutline.services.workspace import Workspace


@dataclass(frozen=True)
class IngestReport:
    """How many posts were read, how many of them were new or changed, and what was left out."""

    posts: int
    written: int
    problems: tuple[Problem, ...]


def ingest(
    workspace: Workspace,
    paths: Sequence[Path],
    batch: Batch,
    collection: str | None,
    reading: Reading,
    search: Search | None = None,
) -> tuple[IngestReport, list[str]]:
    """Returns the report, and the keys of the posts in the order of their files."""
    check_paths(paths)
    settings, progress = workspace.settings, workspace.progress
    searched = search_flickr(search, settings.flickr_url, _flickr_key()) if search else iter(())
    exiftool = cache(lambda: exiftool_command(settings.conda_mirror, progress))
    corrections: list[Entry] = []
    written: dict[str, bool] = {}

    def posts(entries: Iterator[Found]) -> Iterator[Post]:
        for found in checked(entries):
            if isinstance(found, Problem):
                problems.append(found)
            elif isinstance(found.content, Post):
                yield found.content
            else:
                corrections.append(found)

    with workspace.loader() as loader:
        paths, problems = unpacked(paths, workspace.folder.unpacked)
        total = estimate_posts(paths)
        progress("Reading posts", 0, total)
        for key, changed in loader.load(
            posts(chain(read_paths(paths, collection, exiftool, reading), searched)), batch
        ):
            written[key] = changed or written.get(key, False)
            progress("Reading posts", len(written), max(total, len(written)))
        written |= apply_corrections(workspace.database, loader, corrections, problems.append)
    progress("Reading posts", len(written), len(written))
    workspace.link()
    return IngestReport(len(written), sum(written.values()), tuple(problems)), list(written)


def _flickr_key() -> str:
    if not (key := os.environ.get("FLICKR_API_KEY", "").strip()):
        raise CutlineError("A search of Flickr needs your own key in the variable FLICKR_API_KEY.")
    return key
