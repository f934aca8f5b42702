"""Write the requests for a model that runs elsewhere or later, and draft from its answers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cutline.captions.rows import Caption
from cutline.core.caption_request import Request
from cutline.core.errors import CutlineError, Problem, Report
from cutline.core.progress import Say
from cutline.models.chat.batch_files import BATCH_WRITER, AnswerFiles, RequestFiles
from cutline.models.chat.conversation import ChatModel
from cutline.models.chat.reply_cache import CachedModel
from cutline.services.caption.chat_model import reply_cache
from cutline.services.caption.describe_pictures import describe
from cutline.services.caption.draft_captions import draft_groups, stored_drafts
from cutline.services.library.workspace import Workspace

_UNNAMED_MODEL = "default"


@dataclass(frozen=True)
class RequestReport:
    requests: int
    files: tuple[Path, ...]


def check_request(request: Request) -> None:
    if request.method != "auto" or not request.vision:
        raise CutlineError("A model writes from the picture, so leave out --no-vision and --method.")


def write_requests(
    workspace: Workspace, keys: Sequence[str], request: Request, file: Path, report: Report, say: Say
) -> RequestReport:
    """Write a request for each photo or burst whose answer is missing or was refused. Stores no draft."""
    unseen = 0
    with _request_files(workspace, file, say) as (model, files):
        for drafts in draft_groups(workspace, keys, request, report, model):
            unseen += sum(not one.row.image for one in drafts)
    if unseen:
        say(f"Photos with no picture, which get no request: {unseen}.")
    return RequestReport(files.count, tuple(files.files))


def write_alt_text_requests(
    workspace: Workspace, keys: Sequence[str], file: Path, report: Report, say: Say
) -> RequestReport:
    with _request_files(workspace, file, say) as (model, files):
        list(describe(workspace, keys, report, model, stores=False))
    return RequestReport(files.count, tuple(files.files))


@contextmanager
def _request_files(workspace: Workspace, file: Path, say: Say) -> Iterator[tuple[ChatModel, RequestFiles]]:
    """A model that writes down each question that has no answer yet, and the files that it writes."""
    name = workspace.settings.vision_model
    with ExitStack() as stack:
        files = RequestFiles(file, name or _UNNAMED_MODEL, stack)
        yield CachedModel(files, reply_cache(workspace, BATCH_WRITER)), files
    if files.count and not name:
        say(f"The requests name the model {_UNNAMED_MODEL!r}. To name another, set vision_model.")


def read_answers(
    workspace: Workspace, request: Request, files: Sequence[Path], report: Report
) -> AnswerFiles:
    check_request(request)
    workspace.folder.identity()
    answers = AnswerFiles(reply_cache(workspace, BATCH_WRITER))
    for file in files:
        answers.read(file, report)
    return answers


def answered_captions(
    workspace: Workspace, keys: Sequence[str], request: Request, answers: AnswerFiles, report: Report
) -> Iterator[Caption]:
    """Draft from the answers. A missing, failed or stale one is reported, and the built-in writer drafts."""
    yield from (one.row for one in stored_drafts(workspace, keys, request, report, answers))
    for file, line in answers.unused.values():
        report(Problem(str(file), f"line {line}", "its photo is not among those that were drafted"))
