"""What each kind of chunk does: a step of the pipeline, or a training. Each is safe to run twice."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from cutline.captions.graph_reader import GraphReader
from cutline.captions.weigh.calibration import built_in, library_rankers
from cutline.core.errors import Report
from cutline.core.progress import Say
from cutline.core.records import Post
from cutline.core.spelling import digest
from cutline.graph.jobs.chunks import NewChunk, RunningChunk, Step, StoredChunk, add_chunks, chunks_of
from cutline.ingest.formats.read_options import Entry
from cutline.ingest.load import CHUNK
from cutline.models.training_runs import Run, Runs
from cutline.services.caption.caption_files import write_captions
from cutline.services.caption.chat_model import counting_tokens
from cutline.services.caption.draft_captions import draft_posts
from cutline.services.estimate import announce_drafting
from cutline.services.ingest.read_files import read_posts
from cutline.services.jobs.job_files import JobFiles, SpreadsheetEdit
from cutline.services.jobs.job_status import captions_of
from cutline.services.jobs.submit import JobSpec
from cutline.services.library.workspace import Workspace
from cutline.services.pipeline import finish_ingest
from cutline.services.run_options import CaptionRun, IngestRun, caption_run, ingest_run
from cutline.services.select_posts import wanted_keys
from cutline.services.train.training_options import EmbeddingOptions, MaskedOptions, TemplateOptions

_LATE = "late"
_TARGET_CHUNKS = 8  # A small job is cut this many ways, so that several workers have a part.
_MIN_PHOTOS = 4
_MAX_PHOTOS = {True: 32, False: 200}  # Photos in a chunk, with vision and without.


class ChunkSteps:
    def __init__(self, workspace: Workspace, running: RunningChunk, report: Report, say: Say) -> None:
        self._spec = JobSpec.model_validate_json(running.order)
        self.workspace = workspace.with_settings(self._spec.settings)
        self.running, self.report, self.say = running, report, say

    def run(self) -> None:
        getattr(self, f"_{self.running.step}")()

    def _read(self) -> None:
        """Read the files, and queue each chunk of posts at once, so that loading overlaps reading."""
        edits: list[Entry] = []
        late: list[Post] = []
        posts = _first_of_each(
            read_posts(self.workspace, self._to_ingest, self.report, edits, self.say), late
        )
        for rank, chunk in enumerate(iter(lambda: list(islice(posts, CHUNK)), [])):
            content = digest(repr(chunk))
            self._files.posts.put(content, chunk)
            self._add(NewChunk("load", [post.key for post in chunk], rank, content=content))
        self._files.posts.put(_LATE, late)
        rows = (
            SpreadsheetEdit(one.file, one.place, one.content)
            for one in edits
            if not isinstance(one.content, Post)
        )
        self._files.edits.put(_LATE, rows)
        self._add(NewChunk("link", state="held"))

    def _load(self) -> None:
        if self.running.content not in self._files.posts and self.running.key in self._files.loaded:
            return  # It has run before, and the step `link` has cleared its posts away.
        wanted = set(self.running.items or ())
        posts = [post for post in self._files.posts.get(self.running.content) if post.key in wanted]
        self._files.loaded.put(
            self.running.key,
            list(self.workspace.loader().load(posts, self._to_ingest.batch, self._to_ingest.only)),
        )

    def _link(self) -> None:
        reads = self._spec.paths or self._spec.shoot or self.running.kind == "ingest"
        keys = self._settle() if reads else None
        self.workspace.linked()
        if self.running.kind == "caption":
            order = self._drafting
            self._split(wanted_keys(self.workspace.database, keys, order.only, self.report, order.selection))

    def _settle(self) -> list[str]:
        files, chunks, has_read = self._files, self._chunks("load"), _LATE in self._files.posts
        complete = all(one.state == "done" for one in chunks)
        loaded = [pair for one in chunks if one.state == "done" for pair in files.loaded.get(one.key)]
        loaded += self.workspace.loader().load(
            files.posts.get(_LATE) if has_read else (), self._to_ingest.batch, self._to_ingest.only
        )
        edits = [Entry(one.file, one.place, one.row) for one in (files.edits.get(_LATE) if has_read else ())]
        done = finish_ingest(self.workspace, self._to_ingest, loaded, edits, self.report, self.say, complete)
        if has_read:
            self.say(f"Photos read: {done.posts}. New or changed: {done.written}.")
        if has_read and complete:
            files.posts.put(_LATE, ())
            for name in set(files.posts.names()) - {_LATE}:
                files.posts.remove(name)
        return done.keys

    def _split(self, keys: Sequence[str]) -> None:
        request = self._drafting.request
        announce_drafting(self.workspace.database, self.workspace.folder, keys, request.vision, self.say)
        if keys and request.method != "paper":  # Once, and not by every worker.
            library_rankers(
                GraphReader(self.workspace.database),
                built_in(),
                self.workspace.taggers.wordnet,
                self.workspace.progress,
            )
        earlier = self._chunks("caption")
        taken = {key for chunk in earlier for key in chunk.items}
        size = min(max(math.ceil(len(keys) / _TARGET_CHUNKS), _MIN_PHOTOS), _MAX_PHOTOS[request.vision])
        left = (key for key in keys if key not in taken)
        parts = enumerate(iter(lambda: list(islice(left, size)), []), len(earlier))
        chunks = (NewChunk("caption", part, rank, "held") for rank, part in parts)
        while some := list(islice(chunks, CHUNK)):
            self._add(*some)
        if self._spec.output or self.workspace.settings.has_writer:
            self._add(NewChunk("write", state="held"))

    def _caption(self) -> None:
        rows = draft_posts(self.workspace, self.running.items or (), self._drafting.request, self.report)
        self._files.captions.put(self.running.key, list(rows))

    def _write(self) -> None:
        rows = counting_tokens(captions_of(self.workspace, self.running.job), self.say)
        if output := self._spec.output:
            self.say(f"Drafted: {write_captions(output, rows, self._spec.overwrite)}. Written to {output}.")
        else:
            deque(rows, maxlen=0)

    def _train(self) -> None:
        """Train a model. A run is named beforehand, so that a retry resumes it or finds it finished."""
        kind, options, workspace = self.running.kind.split()[1], self._spec.options, self.workspace
        if kind == "embeddings":
            from cutline.services.train.train_embeddings import train_embeddings

            self.say(train_embeddings(workspace, EmbeddingOptions.of(options)).summary)
            return
        from cutline.services.train.train_masked import train_masked
        from cutline.services.train.train_template import train_template

        options = {"name": f"{kind}-job{self.running.job}"} | options
        run, file = (
            Run.at(Runs(workspace.folder.path).named(options["name"])),
            next(iter(self._spec.paths), None),
        )
        if run and (run.finished or 0) > self.running.started:
            self.say(f"Trained {run.name}.")
        elif kind == "masked":
            self.say(train_masked(workspace, file, MaskedOptions.of(options), self.report, self.say).summary)
        else:
            self.say(
                train_template(workspace, file, TemplateOptions.of(options), self.report, self.say).summary
            )

    @cached_property
    def _files(self) -> JobFiles:
        return JobFiles(self.workspace.folder, self.running.job)

    @cached_property
    def _drafting(self) -> CaptionRun:
        options = self._spec.options
        found = caption_run(self.workspace.folder.path, self._spec.paths, self.say, **options)
        # A model that has been trained since the job was submitted is not part of it.
        untrained = found.request.model_copy(update={"model": None})
        return found if options.get("model") else replace(found, request=untrained)

    @cached_property
    def _to_ingest(self) -> IngestRun:
        order = self._spec
        drafted = self._drafting.to_ingest if self.running.kind == "caption" or order.shoot else None
        to_ingest = drafted or ingest_run(order.paths, self.say, **({} if order.shoot else order.options))
        return replace(to_ingest, shoot=order.shoot, whole=order.whole)

    def _add(self, *chunks: NewChunk) -> None:
        add_chunks(self.workspace.database, self.running.job, chunks)

    def _chunks(self, step: Step) -> list[StoredChunk]:
        return chunks_of(self.workspace.database, self.running.job, step)


def _first_of_each(posts: Iterator[Post], late: list[Post]) -> Iterator[Post]:
    """Yield each photo's first record. Repeats go to `late`, since chunks load in any order."""
    seen: set[str] = set()
    for post in posts:
        keys = (post.key, *post.twins, *post.replaces)
        if seen.isdisjoint(keys):
            yield post
        else:
            late.append(post)
        seen.update(keys)
