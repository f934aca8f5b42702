"""`Library`, the Python interface. Each method calls a service; the command line uses them too."""

import logging
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from cutline.captions.rows import Caption
from cutline.core.caption_request import Request
from cutline.core.errors import CutlineError, Problem, Report, plain_os_errors
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Progress, Say, silent
from cutline.core.training_examples import Split
from cutline.graph.analytics.user_cypher import QueryResult, run_query
from cutline.graph.names.vectors import Similar, similar
from cutline.graph.review.post_cards import cards
from cutline.library_shoots import LibraryShoots
from cutline.models.chat.batch_files import check_request_file
from cutline.services import arguments
from cutline.services.analytics.event_reports import ReportOptions, ReportResult, run_report, statement
from cutline.services.analytics.find_events import with_current_events
from cutline.services.arguments import PathLike, Texts, When
from cutline.services.caption import batch_requests
from cutline.services.caption.caption_files import check_output
from cutline.services.caption.chat_model import counting_tokens
from cutline.services.caption.describe_pictures import Description, describe
from cutline.services.caption.draft_captions import explain_post
from cutline.services.entities import keyword_meanings
from cutline.services.evaluate.evaluate_drafts import Evaluation, evaluate
from cutline.services.export.desk_profile import load_profile, save_profile
from cutline.services.export.outgoing import ExportOptions as ExportOptions
from cutline.services.export.own_styles import save_from_example
from cutline.services.export.run_export import ExportReport, export
from cutline.services.forget.face_data import forget_all_faces
from cutline.services.forget.forget_person import ForgetChoices, forget, preview, undo_forget
from cutline.services.forget.report import ForgetReport
from cutline.services.ingest.load_knowledge import KnowledgeReport, Scope, load_knowledge
from cutline.services.library import maintenance
from cutline.services.library.backup import BackupReport, backup, restore
from cutline.services.library.workspace import Workspace
from cutline.services.pipeline import IngestReport, draft_files, ingest, keys_to_draft
from cutline.services.review.accept import BY_COMMAND, accept_selected, unaccept_selected
from cutline.services.review.field_decisions import accept_alt_texts
from cutline.services.review.scenes import find_scenes
from cutline.services.run_options import (
    CaptionOptions,
    IngestOptions,
    WordingOptions,
    caption_run,
    ingest_run,
    request_of,
)
from cutline.services.select_posts import one_key, selected
from cutline.services.train.training_options import EmbeddingOptions, MaskedOptions, TemplateOptions

if TYPE_CHECKING:  # These bring Celery or PyTorch with them, which takes time.
    import py2neo

    from cutline.library_jobs import LibraryJobs
    from cutline.services.completion.typing_aids import TypingAids
    from cutline.services.evaluate.evaluate_model import ModelEvaluation
    from cutline.services.train.train_embeddings import EmbeddingReport
    from cutline.services.train.training_job import TrainingReport

_LOG = logging.getLogger("cutline")


def _warn(problem: Problem) -> None:
    warnings.warn(f"Left out: {problem}", stacklevel=2)


class Library:
    """A folder with a graph and its settings. Neo4j starts on first need.

    `progress` is called with a stage's name, the units done and the total. `on_problem` is called for each
    item that is left out; by default that is a warning. `on_message` is called with counts, assumptions
    and training's news; by default that is logged. Whatever stops a job raises `CutlineError`.
    """

    def __init__(
        self,
        path: PathLike | None = None,
        *,
        progress: Progress = silent,
        on_problem: Report = _warn,
        on_message: Say = _LOG.info,
    ) -> None:
        with plain_os_errors():
            self._workspace = Workspace(LibraryFolder.at(path), progress)
        self._report, self._say = on_problem, on_message

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self._workspace.folder.path

    def close(self) -> None:
        """Drop the connection. Neo4j stays up until `stop`, or until it has been idle for a while."""
        self._workspace.close()

    @property
    def jobs(self) -> "LibraryJobs":
        """The interface for submitting and following background jobs."""
        from cutline.library_jobs import LibraryJobs

        return LibraryJobs(self._workspace, self._report, self._say)

    @property
    def shoots(self) -> LibraryShoots:
        """The interface for listing and changing shoots."""
        return LibraryShoots(self._workspace, self._report, self._say)

    def ingest(self, *paths: PathLike, **options: Unpack[IngestOptions]) -> IngestReport:
        """Read photos, folders, tables, .jsonl files and services' exports, or search Flickr for tags."""
        with plain_os_errors():
            problems: list[Problem] = []
            done = ingest(
                self._workspace, ingest_run(paths, self._say, **options), problems.append, self._say
            )
        for problem in problems:
            self._report(problem)
        return IngestReport(done.posts, done.written, tuple(problems))

    def caption(
        self, *paths: PathLike, answers: PathLike | Sequence[PathLike] = (), **options: Unpack[CaptionOptions]
    ) -> list[Caption]:
        """Run `iter_captions` to its end, and return the captions as a list."""
        return list(self.iter_captions(*paths, answers=answers, **options))

    @plain_os_errors()
    def iter_captions(
        self, *paths: PathLike, answers: PathLike | Sequence[PathLike] = (), **options: Unpack[CaptionOptions]
    ) -> Iterator[Caption]:
        """Ingest the paths now, and return an iterator that drafts their posts without a caption.

        With no path it drafts the whole library's; with `only`, exactly the posts with those ids.
        `answers` are the files that a model has written for those of `write_requests`.
        """
        workspace, files = self._workspace, [answers] if isinstance(answers, str | os.PathLike) else answers
        run = caption_run(self.path, paths, self._say, **options)
        if files:
            read = batch_requests.read_answers(
                workspace, run.request, arguments.as_paths(files), self._report
            )
            keys = keys_to_draft(workspace, run, self._report, self._say)
            rows = batch_requests.answered_captions(workspace, keys, run.request, read, self._report)
            rows = counting_tokens(rows, self._say)
        else:
            rows = draft_files(workspace, run, self._report, self._say)

        def drafts() -> Iterator[Caption]:
            with plain_os_errors():
                yield from rows

        return drafts()

    @plain_os_errors()
    def write_requests(
        self, file: PathLike, *paths: PathLike, **options: Unpack[CaptionOptions]
    ) -> batch_requests.RequestReport:
        """Ingest the paths, and write a model's requests for their photos in OpenAI's batch format."""
        run, output = caption_run(self.path, paths, self._say, **options), Path(file).expanduser()
        batch_requests.check_request(run.request)
        check_output(output, arguments.as_paths(paths), (".jsonl",), overwrite=True)
        check_request_file(output)
        keys = keys_to_draft(self._workspace, run, self._report, self._say)
        return batch_requests.write_requests(
            self._workspace, keys, run.request, output, self._report, self._say
        )

    @plain_os_errors()
    def describe(
        self,
        *paths: PathLike,
        only: Texts | None = None,
        batch: Texts = (),
        rating: int | None = None,
        label: Texts = (),
        answers: PathLike | Sequence[PathLike] = (),
    ) -> list[Description]:
        """Draft the selected photos' alt texts, and read any writing on them. No caption changes."""
        files = arguments.as_paths([answers] if isinstance(answers, str | os.PathLike) else answers)
        keys = list(self._select(paths, only, batch, rating, label))
        model = (
            batch_requests.read_answers(self._workspace, Request(), files, self._report) if files else None
        )
        return list(describe(self._workspace, keys, self._report, model))

    @plain_os_errors()
    def write_description_requests(
        self,
        file: PathLike,
        *paths: PathLike,
        only: Texts | None = None,
        batch: Texts = (),
        rating: int | None = None,
        label: Texts = (),
    ) -> batch_requests.RequestReport:
        """Write a model's requests for `describe` in OpenAI's batch format."""
        check_output(
            output := Path(file).expanduser(), arguments.as_paths(paths), (".jsonl",), overwrite=True
        )
        keys = list(self._select(paths, only, batch, rating, label))
        return batch_requests.write_alt_text_requests(self._workspace, keys, output, self._report, self._say)

    @plain_os_errors()
    def explain(self, id: str, **options: Unpack[WordingOptions]) -> dict[str, Any]:
        """The context, the candidates, the drafts and the choice for one post."""
        return explain_post(self._workspace, id, request_of(self.path, **options), self._report)

    @plain_os_errors()
    def complete(self, id: str, typed: str) -> list[str]:
        """Up to three strings that may follow `typed` in this photo's caption, the likeliest first."""
        return self._typing.offers(one_key(self._workspace.database, id), typed).following

    @plain_os_errors()
    def scenes(self, *paths: PathLike, batch: Texts = (), vision: bool = True) -> list[list[str]]:
        """The ids of the photos that lack a caption, scene by scene, in the best order to caption them."""
        database, keys = self._workspace.database, list(self._select(paths, None, batch, None, ()))
        found = find_scenes(self._workspace, keys, len(keys) * vision)
        return [[card.id for card in cards(database, scene.open)] for scene in found]

    @cached_property
    def _typing(self) -> "TypingAids":
        from cutline.services.completion.typing_aids import TypingAids

        return TypingAids(self._workspace)

    @plain_os_errors()
    def accept(
        self,
        *paths: PathLike,
        only: Texts | None = None,
        batch: Texts = (),
        rating: int | None = None,
        label: Texts = (),
        doubtful: bool = False,
        undo: bool = False,
        alt_texts: bool = False,
    ) -> int:
        """Accept the selected posts' drafts, and return how many.

        Drafts that need review are left, unless `doubtful` is set or `only` names them.
        With `undo`, their accepted captions become drafts again. With `alt_texts`, it accepts those
        that `describe` has drafted, and no captions.
        """
        states = self._select(paths, only, batch, rating, label)
        if alt_texts and undo:
            raise CutlineError("An alt text cannot be made a draft again. Edit it in the admin.")
        if alt_texts:
            return accept_alt_texts(self._workspace, list(states), BY_COMMAND)
        if undo:
            return unaccept_selected(self._workspace, states, self._say)
        return accept_selected(self._workspace, states, only is not None, doubtful, self._report, self._say)

    def export(
        self,
        *paths: PathLike,
        only: Texts | None = None,
        batch: Texts = (),
        rating: int | None = None,
        label: Texts = (),
        output: PathLike | None = None,
        copies: PathLike | None = None,
        spreadsheet: PathLike | None = None,
        **options: Any,
    ) -> ExportReport:
        """Write the selected posts' captions to their files, or elsewhere. The options are the command's."""
        file, folder, table = (
            Path(one).expanduser() if one else None for one in (output, copies, spreadsheet)
        )
        chosen = ExportOptions(file, folder, spreadsheet=table, **options)
        with plain_os_errors():
            keys = list(self._select(paths, only, batch, rating, label))
            asked = arguments.selection(paths, self._workspace.folder.unpacked, batch, rating, label)
            report = export(self._workspace, keys, chosen, self._say, asked, self._report)
        for problem in report.problems:
            self._report(problem)
        return report

    @plain_os_errors()
    def profile(self, name: str, /, **fields: str) -> dict[str, str]:
        """A desk profile, after saving any fields given. An empty value removes a field."""
        if not fields:
            return load_profile(self.path, name)
        self._workspace.folder.identity()
        return save_profile(self.path, name, fields)

    @plain_os_errors()
    def style(self, name: str, example: str) -> str:
        """Save a style from one whole caption that is written in it, and return its pattern."""
        return save_from_example(self._workspace, name, example)

    @plain_os_errors()
    def keywords(self, *, limit: int | None = None) -> list[keyword_meanings.Keyword]:
        """The keywords with their counts and meanings, the commonest first."""
        return keyword_meanings.list_keywords(self._workspace, limit)

    def set_keywords(
        self, meanings: Mapping[str, str | None] | PathLike, /, *, encoding: str | None = None
    ) -> int:
        """Set keywords' meanings from a mapping or an edited table, and return how many changed."""
        with plain_os_errors():
            if isinstance(meanings, Mapping):
                return keyword_meanings.decide(self._workspace, meanings)
            changed, problems = keyword_meanings.decide_from_table(
                self._workspace,
                Path(meanings).expanduser(),
                arguments.reading(None, None, None, encoding, self._say),
            )
        for problem in problems:
            self._report(problem)
        return changed

    @plain_os_errors()
    def forget(
        self,
        name: str,
        *,
        dry_run: bool = False,
        doubtful: bool = False,
        mentions: Texts = (),
        also: Texts = (),
    ) -> ForgetReport:
        """Remove a person from the graph and the drafts, and keep them out of later ingests.

        What may be somebody else stays, and the report lists it. `doubtful` removes all of that, `mentions`
        removes some by their ids, and `also` gives other names of the same person.
        """
        choices = ForgetChoices(doubtful, arguments.texts(mentions), arguments.texts(also))
        return (preview if dry_run else forget)(self._workspace, name, choices)

    @plain_os_errors()
    def forget_faces(self) -> bool:
        """Delete all face data, and return whether there was any."""
        if self._workspace.settings.faces:
            self._say("The setting faces is still on, so the next captions will store faces again.")
        return forget_all_faces(self._workspace.folder)

    @plain_os_errors()
    def remember(self, name: str) -> None:
        """Let later ingests bring a forgotten person back."""
        undo_forget(self._workspace.database, name)

    @plain_os_errors()
    def backup(self, file: PathLike) -> BackupReport:
        """Save the whole library in a new zip."""
        return backup(self._workspace, Path(file).expanduser())

    @plain_os_errors()
    def restore(self, file: PathLike) -> BackupReport:
        """Fill this library, which must be empty, from a backup."""
        report = restore(self._workspace, Path(file).expanduser())
        self._workspace = Workspace(self._workspace.folder, self._workspace.progress)  # With its settings.
        vars(self).pop("_typing", None)
        return report

    @plain_os_errors()
    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> QueryResult:
        """Run read-only Cypher, within the settings `query_seconds` and `query_rows`."""
        settings = self._workspace.settings
        return run_query(
            self._workspace.database,
            cypher,
            parameters or {},
            settings.query_seconds,
            settings.query_rows,
        )

    @plain_os_errors()
    def report(self, name: str = "events", **options: Unpack[ReportOptions]) -> ReportResult:
        """Run an analytics report, and return its rows and its Cypher. The options are the command's."""
        statement(name)
        with_current_events(self._workspace)
        return run_report(self._workspace, name, **options)

    @plain_os_errors()
    def subgraph(self, event: str) -> "py2neo.Subgraph":
        """An event's posts, tags and entities as py2neo objects. `event` is its id or its name."""
        from cutline.services.analytics.subgraph import subgraph

        return subgraph(with_current_events(self._workspace), event)

    def load_knowledge(
        self,
        *paths: PathLike,
        collection: str | None = None,
        since: When = None,
        until: When = None,
        team: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> KnowledgeReport:
        """Load knowledge-base files and rosters. The options say which photos the rosters are for."""
        scope = Scope(collection, arguments.when(since, "since"), arguments.when(until, "until"), team)
        with plain_os_errors():
            reading = arguments.roster_reading(columns or {}, encoding, self._say)
            report = load_knowledge(self._workspace, arguments.as_paths(paths), scope, reading)
        for problem in report.problems:
            self._report(problem)
        return report

    @plain_os_errors()
    def evaluate(self, *, size: int = 200, vision: bool = True, plot: PathLike | None = None) -> Evaluation:
        """Hide up to `size` captions, draft them again and score the drafts. The library does not change."""
        file = Path(plot).expanduser() if plot else None
        return evaluate(self._workspace, size, vision, file, self._report)

    @plain_os_errors()
    def train_embeddings(self, **options: Any) -> "EmbeddingReport":
        """Learn a vector for each entity with PyKEEN. The options are the command's."""
        chosen = EmbeddingOptions.of(options)
        from cutline.services.train.train_embeddings import train_embeddings

        return train_embeddings(self._workspace, chosen)

    @plain_os_errors()
    def similar(self, name: str, *, limit: int = 10) -> list[Similar]:
        """The entities whose vectors lie nearest to this one's."""
        return similar(self._workspace.database, name, limit)

    @plain_os_errors()
    def train_template(self, path: PathLike | None = None, **options: Any) -> "TrainingReport":
        """Train the CNN-LSTM on a captions file, or else on the library. The options are the command's."""
        file, chosen = arguments.training_file(path, self.path), TemplateOptions.of(options)
        from cutline.services.train.train_template import train_template

        return train_template(self._workspace, file, chosen, self._report, self._say)

    @plain_os_errors()
    def train_masked(self, path: PathLike | None = None, **options: Any) -> "TrainingReport":
        """Train Interpret-IC or Base-IC, and all that it needs, on a captions file or on the library."""
        file, chosen = arguments.training_file(path, self.path), MaskedOptions.of(options)
        from cutline.services.train.train_masked import train_masked

        return train_masked(self._workspace, file, chosen, self._report, self._say)

    @plain_os_errors()
    def models(self) -> list[dict[str, Any]]:
        """The training runs, the latest last."""
        return maintenance.models(self._workspace.folder)

    @plain_os_errors()
    def evaluate_model(
        self,
        model: PathLike | None = None,
        path: PathLike | None = None,
        *,
        split: Split | None = None,
        images: PathLike | None = None,
        regions: PathLike | None = None,
    ) -> "ModelEvaluation":
        """Score a run on a captions file, by default the one that it was trained on. Nothing is ingested."""
        from cutline.services.evaluate.evaluate_model import evaluate_model

        data, folder, features = (Path(one).expanduser() if one else None for one in (path, images, regions))
        return evaluate_model(
            self._workspace, str(model) if model else None, data, split, folder, features, self._report
        )

    @plain_os_errors()
    def status(self) -> dict[str, Any]:
        """Where the library is, whether Neo4j runs and, if so, what it holds."""
        return maintenance.status(self._workspace)

    @plain_os_errors()
    def stop(self) -> bool:
        """Stop the library's own Neo4j and broker. Returns whether Neo4j was running."""
        return maintenance.stop(self._workspace, self._say)

    @plain_os_errors()
    def setup(self, *, vision: bool = True) -> None:
        """Fetch every program and model now, for work offline."""
        maintenance.fetch_everything(self._workspace, vision)

    def _select(
        self, paths: Sequence[PathLike], only: Texts | None, batch: Texts, rating: int | None, label: Texts
    ) -> dict[str, str | None]:
        selection = arguments.selection(paths, self._workspace.folder.unpacked, batch, rating, label)
        return selected(
            self._workspace.database, selection, None if only is None else arguments.texts(only), self._report
        )
