"""Draft captions, and explain one."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.methods.async_writer import AsyncWriter
from cutline.captions.methods.auto import Captioner
from cutline.captions.methods.explanation import explanation
from cutline.captions.methods.masked import MaskedCaptioner, split_mask_terms
from cutline.captions.methods.method import Method, MethodOptions, Outcome
from cutline.captions.methods.paper import PaperCaptioner
from cutline.captions.methods.stored_evidence import stored_evidence
from cutline.captions.recognition.picture_reader import PictureReader
from cutline.captions.rows import Caption
from cutline.captions.styles.style import load_style
from cutline.captions.weigh.calibration import built_in, library_rankers
from cutline.core.caption_request import Request
from cutline.core.errors import CutlineError, Problem, Report
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say
from cutline.core.settings import WORDING_SETTINGS, Settings, written_settings
from cutline.core.spelling import digest, squash
from cutline.graph.database import Database
from cutline.graph.library_record import LibraryRecord
from cutline.graph.posts.post_lookup import keys_by_id
from cutline.graph.posts.shoot_records import shoot_wordings
from cutline.graph.review.draft_store import write_drafts
from cutline.graph.review.edit_history import Review, now, read_reviews
from cutline.graph.review.stale_drafts import expire_verified, stale_among
from cutline.models.chat.conversation import ChatModel
from cutline.models.trained_model import TrainedModel
from cutline.models.training_runs import Family, Runs
from cutline.models.vision.cached_models import Vision
from cutline.models.vision.picture_cache import PictureCache, file_version
from cutline.services.caption.chat_model import open_chat_writer
from cutline.services.caption.journal import JournalEntry, open_journal
from cutline.services.caption.picture_reading import open_picture_reader
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.select_posts import why_not
from cutline.services.shoots.shoot_facts import follow_corrections

METHODS: dict[str, Family | None] = {"auto": None, "paper": "template", "masked": "masked"}
MODEL_LOCK = Lock()  # For a process whose threads share them.
GROUP = 16  # Photos whose pictures go through a model together.


@contextmanager
def open_vision(workspace: Workspace, wanted: bool, report: Report) -> Iterator[Vision | None]:
    if not wanted:
        yield None
        return
    settings = workspace.settings
    with open_pictures(workspace.folder, workspace.settings) as pictures:
        yield Vision(pictures, settings.device, workspace.progress, report)


def open_pictures(folder: LibraryFolder, settings: Settings) -> "closing[PictureCache]":
    return closing(PictureCache(folder.picture_cache, settings.cache_mb))


@contextmanager
def open_captioner(
    workspace: Workspace,
    graph: GraphReader,
    request: Request,
    report: Report,
    writing: AsyncWriter | None,
    review: Review | None = None,
) -> Iterator[Method]:
    """Open the captioner for the request's method. Without `writing`, the built-in writer drafts."""
    report = cache(report)  # Two models may stumble on one picture.
    with ExitStack() as stack:
        vision = stack.enter_context(open_vision(workspace, request.vision, report))
        model = None
        if request.model:
            pictures = stack.enter_context(open_pictures(workspace.folder, workspace.settings))
            family = METHODS[request.method]
            model = TrainedModel(
                Path(request.model), family, pictures, workspace.settings.device, workspace.progress, report
            )
        reads = request.vision and request.method == "auto"
        reader = stack.enter_context(open_picture_reader(workspace, graph, reads, report))
        yield _captioner(
            workspace, graph, request, vision, model, reader, writing if reads else None, review or Review()
        )


def _captioner(
    workspace: Workspace,
    graph: GraphReader,
    request: Request,
    vision: Vision | None,
    model: TrainedModel | None,
    reader: PictureReader | None,
    writing: AsyncWriter | None,
    review: Review,
) -> Method:
    settings, taggers = workspace.settings, workspace.taggers
    things = None
    if model and request.method == "masked":
        mask, things = split_mask_terms(graph, taggers.wordnet, model, request.include, request.exclude)
    else:
        mask = Mask.resolve(graph, taggers.wordnet, request.include, request.exclude)
    options = MethodOptions(
        mask.with_new_people(review.include),
        load_style(workspace.folder.path, request.style or settings.style),
        settings.boldness,
        settings.roster_only,
        settings.background,
        review=review,
    )
    if model and request.method == "paper":
        return PaperCaptioner(graph, taggers, options, model)
    rankers = library_rankers(graph, built_in(), taggers.wordnet, workspace.progress)
    if model and things:
        return MaskedCaptioner(graph, rankers, taggers, vision, options, model, things)
    return Captioner(graph, rankers, taggers, vision, options, model, reader, writing)


def caption_posts(
    workspace: Workspace, keys: Sequence[str], request: Request, report: Report, say: Say
) -> Iterator[Caption]:
    """Draft, store and yield each caption. An identical run that was interrupted resumes from its journal."""
    if not keys:
        return
    workspace.linked()
    begun = begin_drafting(workspace, keys)
    model = request.model and file_version(request.model)
    run = digest(repr((version("cutline"), begun.revision, workspace.settings, request, model, keys)))
    report = cache(report)
    with open_journal(workspace.folder.texts / "unfinished", run) as journal:
        done: set[str] = set()
        for entry in journal.replay():
            if isinstance(entry, Problem):
                report(entry)
            else:
                _save(workspace, [entry], begun)
                yield entry.row
                done.add(entry.row.key)
        if done:
            say(f"Going on after the {len(done)} that an interrupted run had drafted.")

        def noted(problem: Problem) -> None:
            journal.add(problem)
            report(problem)

        for draft in stored_drafts(workspace, [key for key in keys if key not in done], request, noted):
            journal.add(draft)
            yield draft.row


def draft_posts(workspace: Workspace, keys: Sequence[str], request: Request, report: Report) -> list[Caption]:
    """Draft and store with no journal and no wait for the linker, for a job's chunk or a watched folder."""
    return [caption for caption, _ in stored_drafts(workspace, keys, request, report)]


def stored_drafts(
    workspace: Workspace,
    keys: Sequence[str],
    request: Request,
    report: Report,
    model: ChatModel | None = None,
    again: bool = False,
) -> Iterator[JournalEntry]:
    """Draft, store and yield. `again` replaces only stale drafts, and may reuse a chat model's replies."""
    begun = begin_drafting(workspace, keys)
    for drafts in draft_groups(workspace, keys, request, report, model, again):
        _save(workspace, drafts, begun, again)
        yield from drafts


def begin_drafting(store: GraphStore, keys: Sequence[str]) -> LibraryRecord:
    """Apply shoots' corrections and expire old drafts. Returns the record to store new drafts with."""
    if follow_corrections(store, keys):
        store.linked()
    written = written_settings(store.folder.path)
    with store.writing():
        return expire_verified(
            store.database, digest(repr([written.get(name) for name in sorted(WORDING_SETTINGS)]))
        )


def draft_groups(
    workspace: Workspace,
    keys: Sequence[str],
    request: Request,
    report: Report,
    model: ChatModel | None = None,
    keeps: bool = False,
) -> Iterator[list[JournalEntry]]:
    """Yield drafts in groups, ignoring each post's own caption. `model` replaces the chosen one.

    Each group is weighed while a chosen model writes the one before it.
    """
    graph = GraphReader(workspace.database)
    with ExitStack() as stack:
        writing = stack.enter_context(open_chat_writer(workspace, request, report, model, keeps))

        @cache
        def captioner(worded: Request) -> Method:
            return stack.enter_context(open_captioner(workspace, graph, worded, report, writing))

        def start(group: Sequence[str]) -> Callable[[], list[JournalEntry]]:
            photos = workspace.linked_photos(graph, group)
            for key in sorted(set(group) - {photo.post.key for photo in photos}):
                report(Problem("the library", key, "the photo has been replaced since it was selected"))
            for one in (one for one in photos if one.post.private):
                report(Problem("the library", one.post.id, "the status may be private, so it gets no draft"))
            photos = [one for one in photos if not one.post.private]
            steered = {key: one for key, one in read_reviews(workspace.database, group).items() if one.steers}
            wordings = shoot_wordings(workspace.database, group)
            asked = {key: _with_shoot(request, wordings.get(key)) for key in group if key not in steered}
            started = [
                captioner(worded).start([one for one in photos if asked.get(one.post.key) == worded])
                for worded in dict.fromkeys(asked.values())
            ]

            def finish() -> list[JournalEntry]:
                plain = {one.caption.key: one for wait in started for one in wait()}
                return [
                    draft_with_review(workspace, graph, one, request, steered[one.post.key], report, writing)
                    if one.post.key in steered
                    else _journal_entry(workspace.folder, graph, plain[one.post.key], request)
                    for one in photos
                ]

            return finish

        workspace.progress("Captioning", done := 0, len(keys))
        ahead = math.ceil(workspace.settings.vision_requests / GROUP) if writing and writing.model else 0
        waiting: deque[Callable[[], list[JournalEntry]]] = deque()
        for at in range(0, len(keys), GROUP):
            waiting.append(start(keys[at : at + GROUP]))
            while len(waiting) > (ahead if at + GROUP < len(keys) else 0):
                yield waiting.popleft()()
                workspace.progress("Captioning", done := min(done + GROUP, len(keys)), len(keys))


def draft_with_review(
    workspace: Workspace,
    graph: GraphReader,
    photo: LinkedPost,
    request: Request,
    review: Review,
    report: Report,
    writing: AsyncWriter | None,
) -> JournalEntry:
    """Draft one photo with its editor's choices and its shoot's options, as well as the run's."""
    own = photo_request(workspace.database, photo.post.key, request, review)
    with open_captioner(workspace, graph, own, report, writing, review) as captioner:
        return _journal_entry(workspace.folder, graph, captioner.caption(photo), request)


def photo_request(database: Database, key: str, request: Request, review: Review) -> Request:
    """A run's options, with those of the photo's shoot and an editor's choices."""
    return _with_review(_with_shoot(request, shoot_wordings(database, [key]).get(key)), review)


def _with_shoot(request: Request, shoot: Request | None) -> Request:
    """The request with a shoot's mask and style added. The run's style takes precedence."""
    shoot = shoot or Request()
    off = set(map(squash, request.exclude))
    include = (*request.include, *(term for term in shoot.include if squash(term) not in off))
    lists = {"include": include, "exclude": (*request.exclude, *shoot.exclude)}
    return request.model_copy(update=lists | {"style": request.style or shoot.style})


def _with_review(request: Request, review: Review) -> Request:
    off = set(map(squash, review.exclude))
    include = (*(term for term in request.include if squash(term) not in off), *review.include)
    return request.model_copy(update={"include": include, "exclude": (*request.exclude, *review.exclude)})


def _journal_entry(
    folder: LibraryFolder, graph: GraphReader, outcome: Outcome, request: Request
) -> JournalEntry:
    """An outcome as a journal entry. Its model is stored by training run name, which survives a backup."""
    model = request.model and Runs(folder.path).name_of(Path(request.model))
    more = {"reasons": outcome.reasons, "made": now(), "request": request.model_dump() | {"model": model}}
    return JournalEntry(outcome.caption, stored_evidence(graph, outcome) | more)


def _save(
    store: GraphStore, drafts: Sequence[JournalEntry], begun: LibraryRecord, again: bool = False
) -> None:
    database, stored = store.database, {one.row.key: one.stored() for one in drafts}
    with store.writing():
        wanted = stale_among(database, stored, unverified=True) if again else stored
        write_drafts(database, {key: stored[key] for key in wanted}, begun)


def explain_post(workspace: Workspace, identifier: str, request: Request, report: Report) -> dict[str, Any]:
    matches = keys_by_id(workspace.linked(), [identifier])[identifier]
    if len(matches) != 1:
        raise CutlineError(f"Cannot explain {identifier}: {why_not(matches)}.")
    graph = GraphReader(workspace.database)
    if (photo := graph.photos(matches)[0]).post.private:
        raise CutlineError(f"Cannot explain {identifier}: the status may be private, so it gets no draft.")
    review = read_reviews(workspace.database, matches).get(matches[0], Review())
    request = photo_request(workspace.database, matches[0], request, review)
    with (
        open_chat_writer(workspace, request, report, keeps=True) as writing,
        open_captioner(workspace, graph, request, report, writing, review) as captioner,
    ):
        return explanation(graph, captioner, photo)
