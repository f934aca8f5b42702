"""Has a chosen model write several captions at once, while the next photos are weighed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from anyio.from_thread import BlockingPortal

from cutline.captions.write.model_writer import ModelWriter, WriterResult
from cutline.core.errors import Problem, Report
from cutline.core.records import Post
from cutline.core.watchdog import watchdog_suspended
from cutline.graph.review.stored_draft import StoredReply
from cutline.models.chat.conversation import ChatModel, Conversation, NoAnswer, reduced_jpeg
from cutline.models.vision.picture_files import UnreadablePicture


@dataclass(frozen=True)
class AsyncWriter:
    """Sends requests to a chat model in the background. `earlier` gives reusable replies by post key."""

    model: ChatModel | None
    portal: BlockingPortal
    earlier: Callable[[Sequence[str]], Mapping[str, StoredReply]]
    report: Report
    is_live: bool = False  # The model answers at once, so it can be asked before a brief is made.

    def ask(self, post: Post, instructions: str, question: str, reports: bool = False) -> Callable[[], str]:
        """Ask about a picture, and return a function that waits for the answer, or "" if there is none."""
        try:
            conversation = Conversation(post.key, instructions, reduced_jpeg(post.image or ""), (question,))
        except UnreadablePicture:
            return str
        assert self.model is not None
        future = self.portal.start_task_soon(self.model.ask, conversation)

        def wait() -> str:
            try:
                with watchdog_suspended():
                    return future.result().text
            except NoAnswer as failure:
                if reports and not failure.quiet:
                    self.report(Problem(post.image or post.id, None, f"the model did not answer: {failure}"))
                return ""

        return wait

    def start(self, writer: ModelWriter, post: Post) -> Callable[[], WriterResult]:
        """Start writing a caption, and return a function that waits for the result."""
        if not self.model:
            return WriterResult
        try:
            conversation = writer.conversation(post.key, reduced_jpeg(post.image or ""))
        except UnreadablePicture as cause:
            self.report(Problem(post.image or post.id, None, str(cause)))
            return WriterResult
        future = self.portal.start_task_soon(writer.write, self.model, conversation)

        def wait() -> WriterResult:
            with watchdog_suspended():
                written = future.result()
            if written.failure and not written.failure.quiet:
                self.report(
                    Problem(
                        post.image or post.id, None, f"the model did not write its caption: {written.failure}"
                    )
                )
            return written

        return wait
