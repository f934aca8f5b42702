"""Read files into the library."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from cutline.captions.templates.parse import check_template
from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Post
from cutline.graph.names.entity_lookup import entity_types
from cutline.ingest.forgotten_names import Forgotten
from cutline.ingest.formats.choose_reader import check_paths, checked, read_paths, unpacked
from cutline.ingest.formats.exports.flickr_search import search_flickr
from cutline.ingest.formats.photos.exiftool import exiftool_command
from cutline.ingest.formats.photos.tag_cache import TagReader
from cutline.ingest.formats.read_options import Entry
from cutline.services.caption.warm_up import start_side_by_side
from cutline.services.estimate import announce_reading
from cutline.services.ingest.read_uploads import read_uploads, reader_of
from cutline.services.library.workspace import Workspace
from cutline.services.orders import Intake, Say
from cutline.services.review.accept_drafts import apply_corrections

_STAGE = "Reading photos"


@dataclass(frozen=True)
class IngestReport:
    """How many posts were read, how many of them were new or changed, and what was left out."""

    posts: int
    written: int
    problems: tuple[Problem, ...]


def ingest(
    workspace: Workspace, intake: Intake, say: Say, tell: Callable[[Post], None] = lambda _: None
) -> tuple[IngestReport, list[str]]:
    """Returns the report, and the keys of the posts in the order of their files.

    `tell` is given each post as soon as it is read.
    """
    problems: list[Problem] = []
    corrections: list[Entry] = []
    written: dict[str, bool] = {}
    posts = read_posts(workspace, intake, problems.append, corrections, say)

    def told(post: Post) -> Post:
        tell(post)
        return post

    start_side_by_side(workspace)
    with workspace.loading() as loader:
        for key, changed in loader.load(map(told, posts), intake.batch):
            written[key] = changed or written.get(key, False)
        written |= apply_corrections(workspace.database, loader, corrections, problems.append)
    return IngestReport(len(written), sum(written.values()), tuple(problems)), list(written)


def check_slots(workspace: Workspace, intake: Intake) -> None:
    if template := intake.batch.template:
        check_template(template, lambda: entity_types(workspace.database) if workspace.has_graph else ())


def read_posts(
    workspace: Workspace,
    intake: Intake,
    report: Callable[[Problem], None],
    corrections: list[Entry],
    say: Say,
) -> Iterator[Post]:
    """The paths are checked at once. Rows of Cutline's own spreadsheet are added to `corrections`."""
    check_paths(intake.paths, intake.reading)
    check_slots(workspace, intake)
    settings, progress = workspace.settings, workspace.progress
    searched = search_flickr(intake.search, settings.flickr_url, _flickr_key()) if intake.search else iter(())

    def posts() -> Iterator[Post]:
        with workspace.folder.lock("unpack"):
            paths, problems = unpacked(intake.paths, workspace.folder.unpacked)
        for problem in problems:
            report(problem)
        uploaded = any(path.resolve().is_relative_to(workspace.folder.uploads.resolve()) for path in paths)
        uploads = reader_of(intake, paths) if uploaded else None
        tables = [one.path for one in uploads.files if one.role == "table"] if uploads else []
        total, done, looked = announce_reading(workspace, tables or paths, say), 0, 0
        progress(_STAGE, 0, total)

        def tags_of(files: Sequence[Path]) -> list[dict[str, Any]]:
            """A folder's posts come only once all its photos have been read."""
            nonlocal looked
            progress(_STAGE, min(looked, total), total)
            looked += len(files)
            return reader(files)

        with closing(tag_reader(workspace)) as reader:
            if uploads:
                read = read_uploads(workspace.database, intake, uploads, tags_of)
            else:
                read = read_paths(paths, intake.collection, tags_of, intake.reading)
            for found in checked(chain(read, searched), copies=True):
                if isinstance(found, Problem):
                    report(found)
                elif isinstance(found.content, Post):
                    yield found.content
                    done += 1
                    progress(_STAGE, max(done, min(looked, total)), max(total, done))
                else:
                    corrections.append(found)
        progress(_STAGE, done, done)

    return posts()


def tag_reader(workspace: Workspace) -> TagReader:
    command = partial(exiftool_command, workspace.settings.conda_mirror, workspace.progress)
    private = Forgotten.of(workspace.database).may_be_in
    return TagReader(workspace.folder.tags, workspace.settings.cache_mb, command, private)


def _flickr_key() -> str:
    if not (key := os.environ.get("FLICKR_API_KEY", "").strip()):
        raise CutlineError(
            "A search of Flickr needs your own key in the variable FLICKR_API_KEY; "
            "Flickr gives new keys only to Pro accounts."
        )
    return key
