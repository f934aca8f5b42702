"""The checked options of an ingest or a captioning. A job stores the same ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

from cutline.captions.styles.style import load_style
from cutline.core.caption_request import Request
from cutline.core.dates import DateOrder
from cutline.core.errors import CutlineError
from cutline.core.progress import Say
from cutline.core.records import Batch
from cutline.core.settings import Style
from cutline.core.shoot_record import ShootRecord
from cutline.graph.posts.selection import Selection
from cutline.ingest.formats.exports.flickr_search import Search
from cutline.ingest.formats.read_options import Found, ReadOptions
from cutline.models.training_runs import Runs
from cutline.services import arguments
from cutline.services.arguments import PathLike, Texts, When
from cutline.services.caption.draft_captions import METHODS


class ReadingOptions(TypedDict, total=False):
    collection: str | None
    pattern: str | None
    columns: Mapping[str, str] | None
    date_order: DateOrder | None
    century: int | None
    encoding: str | None
    all_statuses: bool


class IngestOptions(ReadingOptions, total=False):
    flickr: Texts
    since: When
    until: When


class WordingOptions(TypedDict, total=False):
    """The fields of `Request` as keywords, for callers' type checkers."""

    include: Texts
    exclude: Texts
    method: str
    model: PathLike | None
    style: Style | None
    vision: bool


class CaptionOptions(ReadingOptions, WordingOptions, total=False):
    only: Texts | None
    tags: Texts
    taken: When
    event: str | None
    venue: str | None
    city: str | None
    teams: Texts
    credit: str | None
    template: str | None
    batch: Texts
    rating: int | None
    label: Texts


@dataclass(frozen=True)
class IngestRun:
    paths: Sequence[Path]
    batch: Batch
    collection: str | None
    reading: ReadOptions
    search: Search | None = None
    shoot: ShootRecord | None = None  # The one that the photos join, with those of its uploads that are read.
    whole: bool = False  # All its uploads are read, and its photos are to follow its record.
    found: Sequence[Found] = ()  # What a watch has read, in place of paths.
    only: Sequence[str] | None = None  # The ids or keys of the photos that `batch` is for, if not for all.


@dataclass(frozen=True)
class CaptionRun:
    """The checked options of a captioning run. With no `to_ingest`, it covers the whole library."""

    to_ingest: IngestRun | None
    request: Request
    selection: Selection
    only: Sequence[str] | None


def ingest_run(paths: Sequence[PathLike], say: Say, **options: Unpack[IngestOptions]) -> IngestRun:
    _check_names(options, IngestOptions)
    reading = _reading(options, say)
    search = arguments.search(options.get("flickr", ()), options.get("since"), options.get("until"))
    batch = arguments.batch((), None, None, options.get("pattern"))
    return IngestRun(arguments.as_paths(paths), batch, options.get("collection"), reading, search)


def caption_run(
    library: Path, paths: Sequence[PathLike], say: Say, **options: Unpack[CaptionOptions]
) -> CaptionRun:
    _check_names(options, CaptionOptions)
    request = _request(library, options)
    if options.get("template") and request.method != "auto":
        raise CutlineError(f"The method {request.method} writes its own sentence, so leave out --template.")
    stated = {
        "event": options.get("event"),
        "venue": options.get("venue"),
        "city": options.get("city"),
        "credit": options.get("credit"),
    }
    reading = _reading(options, say)
    batch = arguments.batch(
        options.get("tags", ()),
        arguments.when(options.get("taken"), "The date", reading),
        options.get("template"),
        options.get("pattern"),
        options.get("teams", ()),
        **stated,
    )
    only = None if (ids := options.get("only")) is None else arguments.texts(ids)
    to_ingest = IngestRun(arguments.as_paths(paths), batch, options.get("collection"), reading, only=only)
    selection = arguments.selection(
        (), library, options.get("batch", ()), options.get("rating"), options.get("label", ())
    )
    if not paths and any(vars(batch).values()):
        raise CutlineError(
            "Batch options are stored with the photos that are read, so give the photos' path too."
        )
    return CaptionRun(to_ingest if paths else None, request, selection, only)


def request_of(library: Path, **options: Unpack[WordingOptions]) -> Request:
    _check_names(options, WordingOptions)
    return _request(library, options)


def _request(library: Path, options: Mapping[str, Any]) -> Request:
    given = {name: options.get(name, field.default) for name, field in Request.model_fields.items()}
    if given["style"] is not None:
        load_style(library, given["style"])
    if given["method"] not in METHODS:
        raise CutlineError(f"There is no method {given['method']!r}; use auto, paper or masked.")
    given |= {side: arguments.texts(given[side]) for side in ("include", "exclude")}
    given |= {"model": str(given["model"]) if given["model"] else None, "vision": bool(given["vision"])}
    return with_checkpoint(library, Request(**given))


def with_checkpoint(library: Path, request: Request) -> Request:
    """The request with `model` set to its method's checkpoint file. Only `auto` can do without one."""
    runs, method, model = Runs(library), request.method, request.model
    if not request.vision and (method != "auto" or model):
        raise CutlineError("A trained model looks at the picture, so leave out --no-vision.")
    if method == "auto" and not model:
        file = (
            run.model_file
            if request.vision and (run := runs.latest("template") or runs.latest("masked"))
            else None
        )
    else:
        file = runs.model_file(model, METHODS[method])
    return request.model_copy(update={"model": str(file) if file else None})


def _reading(options: ReadingOptions, say: Say) -> ReadOptions:
    reading = arguments.reading(
        options.get("columns"),
        options.get("date_order"),
        options.get("century"),
        options.get("encoding"),
        say,
    )
    return replace(reading, all_statuses=bool(options.get("all_statuses")))


def _check_names(options: Mapping[str, object], known: type) -> None:
    if unknown := sorted(options.keys() - known.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
