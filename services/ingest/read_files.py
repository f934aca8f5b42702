"""Read files as posts."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from cutline.captions.templates.parse import check_template
from cutline.core.errors import CutlineError, Problem, Report
from cutline.core.progress import Say
from cutline.core.records import Post
from cutline.graph.names.entity_lookup import entity_types
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.choose_reader import check_paths, checked, read_paths, unpacked
from cutline.ingest.formats.exports.flickr_search import search_flickr
from cutline.ingest.formats.photos.exiftool import exiftool_command
from cutline.ingest.formats.photos.tag_cache import TagReader
from cutline.ingest.formats.read_options import Entry, Found
from cutline.services.estimate import announce_reading
from cutline.services.ingest.read_uploads import (
    read_uploads,
    reader_of,
    reject_other_shoots_photos,
    row_keys_of,
)
from cutline.services.ingest.returned_tables import with_corrections
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.run_options import IngestRun

_STAGE = "Reading photos"


def check_slots(store: GraphStore, to_ingest: IngestRun) -> None:
    if template := to_ingest.batch.template:
        check_template(template, lambda: entity_types(store.database) if store.has_graph else ())


def read_posts(
    workspace: Workspace, to_ingest: IngestRun, report: Report, corrections: list[Entry], say: Say
) -> Iterator[Post]:
    """Check the paths now, and read their posts lazily. Caption corrections go to `corrections`."""
    check_paths(to_ingest.paths, to_ingest.reading)
    check_slots(workspace, to_ingest)
    url = workspace.settings.flickr_url
    searched = search_flickr(to_ingest.search, url, _flickr_key()) if to_ingest.search else iter(())

    def posts() -> Iterator[Post]:
        found = (
            checked(to_ingest.found, copies=True)
            if to_ingest.found
            else _read(workspace, to_ingest, searched, say)
        )
        if to_ingest.shoot:
            found = reject_other_shoots_photos(workspace.database, found)
        for one in with_corrections(workspace.database, found, not to_ingest.collection, say):
            if isinstance(one, Problem):
                report(one)
            elif isinstance(one.content, Post):
                yield one.content
            else:
                corrections.append(one)

    return posts()


def _read(workspace: Workspace, to_ingest: IngestRun, searched: Iterator[Found], say: Say) -> Iterator[Found]:
    progress, home = workspace.progress, workspace.folder.uploads.resolve()
    with workspace.folder.lock("unpack"):
        paths, problems = unpacked(to_ingest.paths, workspace.folder.unpacked)
    yield from problems
    uploaded = [path for path in paths if path.resolve().is_relative_to(home)]
    others = [path for path in paths if path not in uploaded]
    row_keys = row_keys_of(workspace.database, to_ingest)
    uploads = reader_of(to_ingest, uploaded, row_keys) if uploaded else None
    tables = [one.path for one in uploads.files if one.role == "table"] if uploads else []
    total, done, looked = announce_reading(workspace.folder, [*(tables or uploaded), *others], say), 0, 0
    progress(_STAGE, 0, total)

    def tags_of(files: Sequence[Path]) -> list[dict[str, Any]]:
        """Read tags and report progress, since a folder yields no post until all of it is read."""
        nonlocal looked
        progress(_STAGE, min(looked, total), total)
        looked += len(files)
        return reader(files)

    with closing(tag_reader(workspace)) as reader:
        kept = read_uploads(workspace.database, to_ingest, uploads, tags_of) if uploads else ()
        given = row_keys.keyed(read_paths(others, to_ingest.collection, tags_of, to_ingest.reading))
        for one in chain(checked(kept, copies=True), checked(chain(given, searched), copies=True)):
            yield one
            done += isinstance(one, Entry) and isinstance(one.content, Post)
            progress(_STAGE, max(done, min(looked, total)), max(total, done))
    progress(_STAGE, done, done)


def tag_reader(workspace: Workspace) -> TagReader:
    command = partial(exiftool_command, workspace.settings.conda_mirror, workspace.progress)
    private = ForgottenNames.of(workspace.database).may_be_in
    return TagReader(workspace.folder.tags, workspace.settings.cache_mb, command, private)


def _flickr_key() -> str:
    if not (key := os.environ.get("FLICKR_API_KEY", "").strip()):
        raise CutlineError(
            "A search of Flickr needs your own key in the variable FLICKR_API_KEY; "
            "Flickr gives new keys only to Pro accounts."
        )
    return key
