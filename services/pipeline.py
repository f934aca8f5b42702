"""The one way from files to drafts: read → load → settle → select → draft.

Commands and Python run it in one process, and a watch runs it for each few photos that land. A job runs the
same steps as chunks.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from cutline.captions.rows import Caption
from cutline.core.errors import Problem, Report
from cutline.core.progress import Say
from cutline.core.records import Post
from cutline.ingest.formats.read_options import Entry
from cutline.services.caption.chat_model import counting_tokens
from cutline.services.caption.draft_captions import caption_posts
from cutline.services.caption.prefetch_pictures import prefetching_pictures
from cutline.services.caption.warm_up import start_with_tagger
from cutline.services.estimate import announce_drafting
from cutline.services.ingest.read_files import read_posts
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.review.spreadsheet_edits import apply_corrections
from cutline.services.run_options import CaptionRun, IngestRun
from cutline.services.select_posts import wanted_keys
from cutline.services.shoots.settle_shoot import settle_shoot


@dataclass(frozen=True)
class IngestReport:
    """How many posts were read, how many of them were new or changed, and what was left out."""

    posts: int
    written: int
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class Ingested:
    """An ingest's counts, and the keys of the posts that may be drafted, in the order of their files."""

    keys: list[str]
    posts: int
    written: int


def draft_files(workspace: Workspace, run: CaptionRun, report: Report, say: Say) -> Iterator[Caption]:
    """Ingest the files now, and return an iterator that drafts their captions lazily."""
    keys = keys_to_draft(workspace, run, report, say)
    announce_drafting(workspace.database, workspace.folder, keys, run.request.vision, say)
    return counting_tokens(caption_posts(workspace, keys, run.request, report, say), say)


def keys_to_draft(workspace: Workspace, run: CaptionRun, report: Report, say: Say) -> list[str]:
    with prefetching_pictures(workspace.folder, workspace.settings, run) as on_read:
        keys = ingest(workspace, run.to_ingest, report, say, on_read).keys if run.to_ingest else None
        return wanted_keys(workspace.database, keys, run.only, report, run.selection)


def ingest(
    workspace: Workspace,
    to_ingest: IngestRun,
    report: Report,
    say: Say,
    on_read: Callable[[Post], None] = lambda _: None,
) -> Ingested:
    """Read, store and link the posts. `on_read` is called with each post as soon as it is read."""
    corrections: list[Entry] = []
    posts = read_posts(workspace, to_ingest, report, corrections, say)

    def announced(post: Post) -> Post:
        on_read(post)
        return post

    start_with_tagger(workspace)
    loaded = list(workspace.loader().load(map(announced, posts), to_ingest.batch, to_ingest.only))
    return finish_ingest(workspace, to_ingest, loaded, corrections, report, say)


def finish_ingest(
    store: GraphStore,
    to_ingest: IngestRun,
    loaded: Iterable[tuple[str, bool]],
    corrections: Sequence[Entry],
    report: Report,
    say: Say,
    complete: bool = True,
) -> Ingested:
    """Finish an ingest: apply spreadsheet corrections, update the shoot and link the names.

    `loaded` has (key, was written) pairs. Missing photos are removed only if the load is `complete`.
    """
    pairs = [*loaded, *apply_corrections(store, corrections, report).items()]
    keys = read = list(dict.fromkeys(key for key, _ in pairs))
    if to_ingest.shoot and (to_ingest.whole or to_ingest.paths):
        keys = settle_shoot(store, to_ingest.shoot, to_ingest.whole, read, complete, report, say)
    store.linked()
    return Ingested(keys, len(read), len({key for key, written in pairs if written}))
