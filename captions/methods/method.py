"""What the methods share: their options, their outcome, and the row for a chosen draft."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from cutline.captions.archive import Archive, Record
from cutline.captions.drafts import Draft
from cutline.captions.gather.context import Context
from cutline.captions.mark.review_mark import claim_rows, name_rows, review_of
from cutline.captions.mask import Mask
from cutline.captions.rows import Caption
from cutline.captions.text.sentence import Sentence
from cutline.captions.weigh.scored_names import Names
from cutline.captions.write.finishing import alt_text, finish
from cutline.core.records import Post
from cutline.core.settings import Style
from cutline.models.text.taggers import Taggers

NO_PICTURE = "this method needs a picture that can be read; use --method auto"


@dataclass(frozen=True)
class MethodOptions:
    """`qcv` and `relations` are switched off only to measure what they earn."""

    mask: Mask
    style: Style
    boldness: float
    roster_only: bool
    background: bool = False
    qcv: bool = True
    relations: bool = True
    wording: str | None = None  # The key of the action that an editor wants kept.


@dataclass(frozen=True)
class Outcome:
    """A caption and all that led to it. The first draft is the one chosen."""

    caption: Caption
    context: Context
    names: Names
    drafts: tuple[Draft, ...]
    reasons: tuple[str, ...]  # The row's `reason` joins them.
    wordings: tuple[str, ...] = ()  # The key of each draft's action.

    @property
    def people(self) -> list[str]:
        """The full names of the people in the caption."""
        named = (self.names.scored[one] for draft in self.drafts[:1] for one in draft.sentence.entities)
        return [one.entity.name for one in named if one.is_person]

    def moved_to(self, post: Post) -> "Outcome":
        """For another frame of its burst."""
        return replace(self, caption=replace(self.caption, id=post.id, image=post.image, key=post.key))


class Method(ABC):
    name: str

    def __init__(self, archive: Archive, taggers: Taggers, options: MethodOptions) -> None:
        self._archive, self._options = archive, options
        self._parser = lru_cache(4_096)(lambda text: taggers.english.parse([text])[0])

    @abstractmethod
    def captions(self, photos: Sequence[Record]) -> list[Outcome]:
        """The same as one by one, but their pictures go through a model together."""

    def caption(self, photo: Record) -> Outcome:
        return self.captions([photo])[0]

    def worded(self, draft: Draft, post: Post, background: str | None = None) -> str:
        """The draft as it would be published. Until now its date is only a stand-in."""
        options, credit = self._options, post.credit or post.creator
        parts = [self._finished(draft, post).text, background if options.background else None]
        if options.style == "ap" and credit and not options.mask.forbids(credit):
            parts.append(f"({credit})")
        return " ".join(filter(None, parts))

    def _finished(self, draft: Draft, post: Post) -> Sentence:
        return finish(draft.sentence, post, draft.is_dated, self._options.style, self._parser)

    def _outcome(
        self, context: Context, drafts: Sequence[Draft], names: Names, background: str | None = None
    ) -> Outcome:
        """The first draft is the one chosen, and the others are its alternatives."""
        photo, post, draft = context.photo, context.photo.post, drafts[0]
        review, finished = review_of(photo, draft, names), self._finished(draft, post)
        date = next((finished.spelling(one) for one in finished.marks if one.kind is None), "")
        row = Caption(
            id=post.id,
            image=post.image,
            caption=self.worded(draft, post, background),
            template=draft.template.with_slots(),
            method=self.name,
            needs_review=review.level != "ready",
            reason="; ".join(review.reasons) or None,
            names=name_rows(self._archive, photo, draft, names),
            shortlist=_shortlist(names),
            alt_text=alt_text(draft.seen or draft.sentence, self._parser),
            key=post.key,
            review=review.level,
            confidence=review.confidence,
            claims=claim_rows(photo, draft, date),
            alternatives=tuple(self.worded(one, post, background) for one in drafts[1:]),
            background=background,
        )
        return Outcome(row, context, names, tuple(drafts), review.reasons)

    def _empty_outcome(self, context: Context, names: Names, cause: str) -> Outcome:
        post, reasons = context.photo.post, (*names.notes, cause)
        row = Caption(
            post.id,
            post.image,
            None,
            None,
            self.name,
            True,
            "; ".join(reasons),
            shortlist=_shortlist(names),
            key=post.key,
            review="doubtful",
            confidence=0.0,
        )
        return Outcome(row, context, names, (), reasons)


def _shortlist(names: Names) -> tuple[str, ...]:
    return tuple(names.scored[one].entity.name for one in names.shortlist)
