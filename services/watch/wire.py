"""Send a watched folder's finished photos to the wire's folder, each once, and again when it is corrected."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.progress import unsaid
from cutline.core.spelling import digest
from cutline.graph.posts.selection import Selection
from cutline.graph.posts.shoot_records import finished_posts
from cutline.graph.posts.sources import stored_posts
from cutline.models.vision.picture_cache import PictureCache
from cutline.services.export.outgoing import ExportOptions, caption_of
from cutline.services.export.run_export import export
from cutline.services.library.workspace import Workspace
from cutline.services.watch.watch_files import WatchOrder

_AT_ONCE = 10  # So that new photos need not wait for many.


@dataclass(frozen=True)
class _Due:
    key: str
    image: Path
    source: str  # The digest of the post, which changes with its files and with an editor's decision.
    words: str
    is_draft: bool


class Wire:
    """The wire takes files out of its folder, so only the ledger knows what has gone.

    A draft that changes because a nearby caption has been edited is no correction, and does not go again.
    """

    def __init__(
        self,
        workspace: Workspace,
        collection: str,
        order: WatchOrder,
        copies: Path,
        ledger: PictureCache,
        report: Callable[[Problem], None],
        say: Callable[[str], None],
    ) -> None:
        self._workspace, self._collection, self._order, self._copies = workspace, collection, order, copies
        self._ledger, self._report, self._say = ledger, report, say
        self._sent, self._names = f"sent to {copies}", f"names in {copies}"
        self._settled = {key: value.split()[0].decode() for key, value in ledger.all(self._sent)}

    def send(self) -> bool:
        """Returns whether more may be due."""
        finished = finished_posts(self._workspace.database, self._collection, self._order.folder)
        keys = [key for key, source in finished.items() if self._settled.get(key) != source]
        due = list(islice(self._due(keys), _AT_ONCE))
        if due and not self._copies.is_dir():
            raise CutlineError(
                f"The wire's folder {self._copies} is not there. Copies go out once it is back."
            )
        has_name = {one.key: self._claims_name(one) for one in due}
        for kind in product((True, False), repeat=2):
            if group := [one for one in due if (one.is_draft, has_name[one.key]) == kind]:
                self._export(group, *kind)
        return len(due) == _AT_ONCE

    def _due(self, keys: Sequence[str]) -> Iterator[_Due]:
        for key in keys:
            stored = stored_posts(self._workspace.database, [key]).get(key)
            if not (stored and (caption := caption_of(stored, drafts=True)) and stored.post.image):
                continue
            words = digest(repr((caption.text, caption.alt_text)))
            if (self._ledger.last(self._sent, key) or b"").endswith(words.encode()):
                self._settled[key] = stored.digest
            elif (image := Path(stored.post.image)).is_file():
                yield _Due(key, image, stored.digest, words, caption.state == "draft")

    def _claims_name(self, one: _Due) -> bool:
        """Two cameras give out the same names. The first photo keeps its own."""
        name, key = one.image.name.lower(), one.key.encode()
        return (self._ledger.last(self._names, name) or self._ledger.put(self._names, name, key)) == key

    def _export(self, group: Sequence[_Due], drafts: bool, have_names: bool) -> None:
        options = ExportOptions(
            copies=self._copies,
            profile=self._order.profile,
            drafts=drafts,
            overwrite=not drafts,
            overwrite_stamped=True,
        )
        taken = () if have_names else [one.image.name for one in group]
        keys, place = [one.key for one in group], Selection([self._order.folder])
        done = export(self._workspace, keys, options, unsaid, place, taken)
        refused = {Path(problem.file).name for problem in done.problems}
        for problem in done.problems:
            self._report(problem)
        for one in group:
            if one.image.name not in refused:
                self._ledger.put(self._sent, one.key, f"{one.source} {one.words}".encode())
            if one.image.name not in refused or one.image.is_file():
                self._settled[one.key] = one.source
        for file in done.files:
            self._say(f"Sent to the wire: {file.name}")
