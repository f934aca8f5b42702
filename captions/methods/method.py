"""The base class of the captioning methods, with their options and their outcome."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from cutline.captions.brief.brief import Brief
from cutline.captions.brief.brief_names import brief_names, date_fact
from cutline.captions.check.checker import Checker, Refusal
from cutline.captions.drafts import Draft
from cutline.captions.facts import Fact
from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.style import HouseStyle
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mark.review_level import claim_rows, name_rows, review_of
from cutline.captions.mask import Mask
from cutline.captions.rows import Caption
from cutline.captions.styles.restyle import restyled
from cutline.captions.styles.style import CaptionStyle
from cutline.captions.text.finishing import finish, in_present_tense
from cutline.captions.text.sentence import Sentence
from cutline.captions.text.us_states import usual_spelling, with_states
from cutline.captions.weigh.scored_names import Names
from cutline.core.records import Post
from cutline.graph.review.edit_history import Review
from cutline.graph.review.stored_draft import StoredReply
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.models.text.taggers import Taggers

UNSOUND = "the model wrote no sound sentence that obeys the mask"
NO_PICTURE = "this method needs a picture that can be read; use --method auto"


@dataclass(frozen=True)
class MethodOptions:
    """The options of every method. `qcv` and `relations` are switched off only for ablation studies."""

    mask: Mask
    style: CaptionStyle
    boldness: float
    roster_only: bool
    background: bool = False
    qcv: bool = True
    relations: bool = True
    review: Review = field(default_factory=Review)  # An editor's choices for the one photo that is drafted.


@dataclass(frozen=True)
class Outcome:
    """A caption and all that led to it. The first draft is the one chosen."""

    caption: Caption
    context: Context
    names: Names
    drafts: tuple[Draft, ...]
    reasons: tuple[str, ...]  # The row's `reason` joins them.
    reply: StoredReply | None = None  # Where a chosen model wrote the first draft.

    @property
    def people(self) -> list[str]:
        """The full names of the people in the caption."""
        named = (self.names.scored[one] for draft in self.drafts[:1] for one in draft.sentence.entities)
        return [one.entity.name for one in named if one.is_person]

    def moved_to(self, post: Post) -> "Outcome":
        """A copy for another frame of its burst. Only the original frame counts the tokens."""
        tokens = self.caption.tokens * (post.key == self.caption.key)
        return replace(
            self, caption=replace(self.caption, id=post.id, image=post.image, key=post.key, tokens=tokens)
        )


class Method(ABC):
    name: str

    def __init__(self, graph: GraphReader, taggers: Taggers, options: MethodOptions) -> None:
        self._graph, self._options, self.mask = graph, options, options.mask
        self.parser = lru_cache(4_096)(lambda text: taggers.english.parse([text])[0])
        self._wordnet, self._forgotten = taggers.wordnet, ForgottenNames.of(graph.database)

    @abstractmethod
    def captions(self, photos: Sequence[LinkedPost]) -> list[Outcome]:
        """Caption several photos as if one by one, but with their pictures batched through the models."""

    def start(self, photos: Sequence[LinkedPost]) -> Callable[[], list[Outcome]]:
        """Start captioning, and return a function that waits for the outcomes while a chat model writes."""
        outcomes = self.captions(photos)
        return lambda: outcomes

    def caption(self, photo: LinkedPost) -> Outcome:
        return self.captions([photo])[0]

    def worded(self, draft: Draft, post: Post, background: str | None = None) -> str:
        """The draft as it would be published. A desk's template is in its style already."""
        options, mask = self._options, self.mask
        if draft.origin == "batch":
            return draft.sentence.text
        text = " ".join(filter(None, [draft.sentence.text, background if options.background else None]))
        if options.style.caption:
            hides_places = any(term.type not in (None, "person") for term in mask.exclude)
            places = (post.state, post.country, *(post.city or "").split(", "))
            return restyled(
                text,
                options.style,
                post,
                lambda words: not (mask.forbids(words) or (hides_places and words in places)),
            )
        spelling = usual_spelling([f"in {post.batch.city}"]) or self._graph.state_spelling
        return with_states(text, spelling or "full")

    def _checker(self, brief: Brief) -> Checker:
        return Checker(brief, self._options.mask, self._forgotten, self._wordnet)

    def _trained_draft(
        self,
        context: Context,
        names: Names,
        sentence: Sentence,
        template: Sentence,
        likelihood: float,
        doubt: str,
    ) -> Draft | None:
        """A trained model's filled sentence, if it passes the checker."""
        style, preset = HouseStyle(), self._options.style
        date = date_fact(context, style, preset)
        taken = context.photo.post.taken if date else None
        known = brief_names(replace(names, shortlist=()), sentence.entities, style)
        text = finish(
            in_present_tense(sentence, self.parser) if preset.present_tense else sentence, taken, preset.date
        ).text
        claims = (Fact("wording", text, likelihood, "model"), *filter(None, [date]))
        draft = Draft("model", Sentence(text), "", claims, template=template.with_slots(), doubts=(doubt,))
        try:
            return self._checker(Brief(known, style, preset, taken, date)).check(draft)
        except Refusal:
            return None

    def _outcome(
        self, context: Context, drafts: Sequence[Draft], names: Names, background: str | None = None
    ) -> Outcome:
        """Build the outcome and its row from the first draft, with the others as alternatives."""
        if replacements := self._options.review.replacements:
            drafts, names = (
                [one.with_replacements(replacements) for one in drafts],
                names.respelled(replacements),
            )
        photo, post, draft = context.photo, context.photo.post, drafts[0]
        review = review_of(self._graph, photo, draft, names)
        row = Caption(
            id=post.id,
            image=post.image,
            caption=self.worded(draft, post, background),
            template=draft.template or draft.sentence.with_slots(),
            method=self.name,
            needs_review=review.level != "ready",
            reason="; ".join(review.reasons) or None,
            names=name_rows(self._graph, photo, draft, names),
            shortlist=_shortlist(names),
            alt_text=draft.alt_text,
            key=post.key,
            review=review.level,
            confidence=review.confidence,
            claims=claim_rows(self._graph, photo, draft),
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
