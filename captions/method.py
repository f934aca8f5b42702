"""What the methods share: their options, their outcome, and the row for a chosen draft."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from cutline.captions.archive import Archive, Record
from cutline.captions.context import Context
from cutline.captions.drafts import Draft
from cutline.captions.mask import Mask
from cutline.captions.review import doubts, name_rows
from cutline.captions.rows import Caption
from cutline.captions.scored import Names
from cutline.captions.wording import alt_text, finish
from cutline.core.records import Post
from cutline.core.settings import Style
from cutline.models.taggers import Taggers

NO_PICTURE = "this method needs a picture that can be read; use --method auto"


@dataclass(frozen=True)
class Options:
    """`qcv` and `relations` are switched off only to measure what they earn."""

    mask: Mask
    style: Style
    boldness: float
    roster_only: bool
    qcv: bool = True
    relations: bool = True


@dataclass(frozen=True)
class Outcome:
    """A caption and all that led to it. The first draft is the one chosen."""

    caption: Caption
    context: Context
    names: Names
    drafts: tuple[Draft, ...]

    @property
    def people(self) -> list[str]:
        """The full names of the people in the caption."""
        named = (self.names.scored[one] for draft in self.drafts[:1] for one in draft.sentence.entities)
        return [one.entity.name for one in named if one.is_person]


class Method(ABC):
    name: str

    def __init__(self, archive: Archive, taggers: Taggers, options: Options) -> None:
        self._archive, self._options = archive, options
        self._parser = lru_cache(4_096)(lambda text: taggers.english.parse([text])[0])

    @abstractmethod
    def caption(self, photo: Record) -> Outcome: ...

    def captions(self, photos: Sequence[Record]) -> list[Outcome]:
        """The same as one by one. A method may put the pictures through its models together."""
        return list(map(self.caption, photos))

    def worded(self, draft: Draft, post: Post) -> str:
        """The draft as it would be published. Until now its date is only a stand-in."""
        finished = finish(draft.sentence, post, self._options.style, self._parser)
        if self._options.mask.forbids(finished.text):  # The credit names somebody who is excluded.
            finished = finished.sub(r" \([^()]*\)$")
        return finished.text

    def _row(self, photo: Record, draft: Draft, names: Names) -> Caption:
        post = photo.post
        reason = "; ".join(doubts(photo, draft, names)) or None
        return Caption(
            id=post.id,
            image=post.image,
            caption=self.worded(draft, post),
            template=draft.template.sentence.with_slots(),
            method=self.name,
            needs_review=reason is not None,
            reason=reason,
            names=name_rows(self._archive, photo, draft, names),
            shortlist=_shortlist(names),
            alt_text=alt_text(draft.sentence, self._parser),
            key=post.key,
        )

    def _empty_row(self, post: Post, names: Names, cause: str) -> Caption:
        reason = "; ".join([*names.notes, cause])
        return Caption(
            post.id,
            post.image,
            None,
            None,
            self.name,
            True,
            reason,
            shortlist=_shortlist(names),
            key=post.key,
        )


def _shortlist(names: Names) -> tuple[str, ...]:
    return tuple(names.scored[one].entity.name for one in names.shortlist)
