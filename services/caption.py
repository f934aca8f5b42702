"""Draft captions, and explain one."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cutline.captions.archive import Archive
from cutline.captions.calibration import built_in, library_rankers
from cutline.captions.captioner import Captioner
from cutline.captions.explanation import explanation
from cutline.captions.mask import Mask
from cutline.captions.masked import MaskedCaptioner, divide
from cutline.captions.method import Method, Options
from cutline.captions.paper import PaperCaptioner
from cutline.captions.rows import Caption
from cutline.core.errors import CutlineError, Problem
from cutline.core.settings import Style
from cutline.models.picture_cache import PictureCache
from cutline.models.runs import Family, Runs
from cutline.models.trained import TrainedModel
from cutline.models.vision import Vision
from cutline.services.choose import why_not
from cutline.services.workspace import Workspace

Report = Callable[[Problem], None]

METHODS: dict[str, Family] = {"auto": "template", "paper": "template", "masked": "masked"}


@dataclass(frozen=True)
class Request:
    """One run's options. A style of None means the library's setting."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    style: Style | None = None
    vision: bool = True
    method: str = "auto"
    model: Path | None = None  # The trained model's checkpoint.


@contextmanager
def open_vision(workspace: Workspace, wanted: bool, report: Report) -> Iterator[Vision | None]:
    if not wanted:
        yield None
        return
    vision = Vision(workspace.folder.picture_cache, workspace.settings.device, workspace.progress, report)
    try:
        yield vision
    finally:
        vision.close()


def checkpoint_for(workspace: Workspace, method: str, model: str | None, vision: bool) -> Path | None:
    """The trained model that a method uses. Only `auto` can do without one."""
    if method not in METHODS:
        raise CutlineError(f"There is no method {method!r}; use auto, paper or masked.")
    if not vision and (method != "auto" or model):
        raise CutlineError("A trained model looks at the picture, so leave out --no-vision.")
    runs = Runs(workspace.folder.path)
    if method == "auto" and not model:
        return run.model_file if vision and (run := runs.latest("template")) else None
    return runs.model_file(model, METHODS[method])


@contextmanager
def open_captioner(
    workspace: Workspace, archive: Archive, request: Request, report: Report
) -> Iterator[Method]:
    report = cache(report)  # Two models may stumble on one picture.
    with ExitStack() as stack:
        vision = stack.enter_context(open_vision(workspace, request.vision, report))
        model = None
        if request.model:
            pictures = stack.enter_context(closing(PictureCache(workspace.folder.picture_cache)))
            family = METHODS[request.method]
            model = TrainedModel(
                request.model, family, pictures, workspace.settings.device, workspace.progress, report
            )
        yield _captioner(workspace, archive, request, vision, model)


def _captioner(
    workspace: Workspace,
    archive: Archive,
    request: Request,
    vision: Vision | None,
    model: TrainedModel | None,
) -> Method:
    settings, taggers = workspace.settings, workspace.taggers
    things = None
    if model and request.method == "masked":
        mask, things = divide(archive, model, request.include, request.exclude)
    else:
        mask = Mask.resolve(archive, request.include, request.exclude)
    options = Options(mask, request.style or settings.style, settings.boldness, settings.roster_only)
    if model and request.method == "paper":
        return PaperCaptioner(archive, taggers, options, model)
    rankers = library_rankers(archive, built_in(), workspace.progress)
    if model and things:
        return MaskedCaptioner(archive, rankers, taggers, vision, options, model, things)
    return Captioner(archive, rankers, taggers, vision, options, model)


def caption_posts(
    workspace: Workspace, keys: Sequence[str], request: Request, report: Report
) -> Iterator[Caption]:
    """Each caption as it is finished. A post that has a human caption is drafted as if it had none."""
    if not keys:
        return
    workspace.link()
    archive = Archive(workspace.database)
    with open_captioner(workspace, archive, request, report) as captioner:
        workspace.progress("Captioning", 0, len(keys))
        for done, key in enumerate(keys, 1):
            for photo in archive.records([key]):
                outcome = captioner.caption(photo)
                row = outcome.caption.to_dict() | {"people": outcome.people}
                workspace.database.write("drafts_write", key=key, row=json.dumps(row))
                yield outcome.caption
            workspace.progress("Captioning", done, len(keys))


def explain_post(workspace: Workspace, identifier: str, request: Request, report: Report) -> dict[str, Any]:
    workspace.link()
    matches = [row["key"] for row in workspace.database.read("posts_by_id", ids=[identifier])]
    if len(matches) != 1:
        raise CutlineError(f"Cannot explain {identifier}: {why_not(matches)}.")
    archive = Archive(workspace.database)
    with open_captioner(workspace, archive, request, report) as captioner:
        return explanation(captioner, archive.records(matches)[0])
