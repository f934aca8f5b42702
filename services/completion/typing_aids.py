"""Prepares, for one photo at a time, what helps an editor to type its caption."""

import time
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock

import numpy as np

from cutline.captions.completion.adapt_neighbour import AdaptedCaption, Adapter
from cutline.captions.completion.candidates import Candidates
from cutline.captions.completion.completer import OFFERS, Completer
from cutline.captions.completion.corpus import Corpus
from cutline.captions.completion.people import People, PersonOffer
from cutline.captions.completion.photo_features import PhotoFeatures, photo_features
from cutline.captions.completion.ranker import built_in_ranker
from cutline.captions.gather.phrases import CaptionSplitter
from cutline.captions.gather.roster_members import members_for
from cutline.captions.gather.style import HouseStyle, house_style, style_sources
from cutline.captions.graph_reader import GraphReader
from cutline.captions.mask import Mask
from cutline.captions.methods.method import Outcome
from cutline.captions.text.grammar import Parser
from cutline.captions.weigh.calibration import built_in, library_rankers
from cutline.core.caption_request import Request
from cutline.core.errors import CutlineError, NotFound
from cutline.core.records import Member, Post
from cutline.graph.library_record import read_library
from cutline.graph.posts.post_store import StoredPost
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.services.caption.draft_captions import MODEL_LOCK, open_captioner, open_vision, photo_request
from cutline.services.completion.library_corpus import LibraryCorpus
from cutline.services.library.workspace import Workspace
from cutline.services.review.optimistic_locking import stored_post
from cutline.services.review.refresh import logged

_KEPT = 16
_PICTURES = 200  # Those nearest in time, whose look is compared with the photo's.


@dataclass(frozen=True)
class TypingContext:
    """All that completion needs for one photo. `outcome` is its draft, made without the vision models."""

    graph: GraphReader
    outcome: Outcome
    style: HouseStyle
    mask: Mask
    forgotten: ForgottenNames
    corpus: Corpus
    features: PhotoFeatures
    members: Sequence[Member]
    parser: Parser

    def forbids(self, text: str) -> bool:
        return self.mask.forbids(text) or self.forgotten.named_in(text)


@dataclass(frozen=True)
class Offers:
    """Suggestions: `completions` continue the typed text, and `people` replace its last characters."""

    completions: list[str]
    people: list[PersonOffer]

    @property
    def following(self) -> list[str]:
        """The texts that may come next. After a shirt number or a code, its owner's name is first."""
        return [*(f" {one.name}" for one in self.people if one.by_code), *self.completions][:OFFERS]


@dataclass(frozen=True)
class StartingCaption:
    """A neighbour's caption, adapted. `source` is that photo's id."""

    caption: AdaptedCaption
    source: str


@dataclass
class _CachedContext:
    prepared: TypingContext
    revision: str | None
    checked: float = field(default_factory=time.monotonic)
    turn: Lock = field(default_factory=Lock)

    @cached_property
    def completer(self) -> Completer:
        return Completer(candidates_for(self.prepared), built_in_ranker(), self.prepared.forbids)

    @cached_property
    def people(self) -> People:
        prepared = self.prepared
        return People(prepared.outcome.names, prepared.members, prepared.style.introduction, prepared.mask)


class TypingAids:
    """Thread-safe completions and starting captions. A photo is given by its key or its ref."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._corpus = workspace, LibraryCorpus(workspace)
        self._kept: OrderedDict[str, _CachedContext] = OrderedDict()
        self._preparing = Lock()

    def offers(self, photo: str, typed: str, following: str = "", within: float = 0) -> Offers:
        """Suggestions for the typed text. A context checked in the last `within` seconds is used as it is."""
        with (kept := self._current(photo, within)).turn:
            people = [one for one in kept.people.offers(typed) if not kept.prepared.forbids(one.text)]
            return Offers(kept.completer.complete(typed, following), people)

    def start(self, photo: str, source: str | None = None) -> StartingCaption:
        """Adapt the caption of the post `source`, or else the closest that a person wrote, to this photo."""
        workspace, prepared = self._workspace, self.prepared(photo)
        graph, context = prepared.graph, prepared.outcome.context
        with self._preparing:
            nearest = (
                graph.photos([source])
                if source
                else [
                    *(one.photo for one in context.sources),
                    *graph.captions_near_in_time(context.photo.post, context.hidden),
                ]
            )
            written = [one for one in nearest if one.source.lead and one is not context.photo]
            if not (other := min(written, key=lambda one: one.source.state == "accepted", default=None)):
                raise NotFound("No other photo has a caption to start from.")
            wordnet, taken = workspace.taggers.wordnet, context.photo.post.taken
            with MODEL_LOCK:
                adapter = Adapter(
                    graph,
                    prepared.outcome.names,
                    library_rankers(graph, built_in(), wordnet, workspace.progress).words_of(
                        context, wordnet
                    ),
                    None if taken and taken.doubt else taken,
                    prepared.style.introduction,
                    prepared.parser,
                    prepared.forbids,
                )
                return StartingCaption(adapter.adapted(other), other.post.id)

    def prepared(self, photo: str, within: float = 0) -> TypingContext:
        return self._current(photo, within).prepared

    def _current(self, photo: str, within: float) -> _CachedContext:
        if (kept := self._kept.get(photo)) and time.monotonic() - kept.checked < within:
            return kept
        with self._preparing:
            kept = self._kept.get(photo)
            if not (kept and kept.revision == read_library(self._workspace.database).revision):
                revision = read_library(self._workspace.linked()).revision
                prepared = self._prepare(stored_post(self._workspace.database, photo), revision)
                kept = self._kept[photo] = _CachedContext(prepared, revision)
            kept.checked = time.monotonic()
            self._kept.move_to_end(photo)
            if len(self._kept) > _KEPT:
                self._kept.popitem(last=False)
        return kept

    def _prepare(self, stored: StoredPost, revision: str | None) -> TypingContext:
        workspace, post, graph = (
            self._workspace,
            stored.post.completed(),
            GraphReader(self._workspace.database),
        )
        if post.private:
            raise CutlineError("The status may be private, so nothing is offered for it.")
        asked = stored.draft.request if stored.draft else Request()
        request = photo_request(
            workspace.database,
            post.key,
            Request(include=asked.include, exclude=asked.exclude, style=asked.style, vision=False),
            stored.review,
        )
        with MODEL_LOCK, open_captioner(workspace, graph, request, logged, None) as captioner:
            outcome = captioner.caption(workspace.linked_photos(graph, [post.key])[0])
        style = house_style(graph, style_sources(graph, outcome.context), CaptionSplitter(graph))
        corpus = self._corpus.current(
            revision,
            post.time,
            (one.photo.post.key for one in outcome.context.neighbours if one.photo.source.text),
        )
        drafted = stored.draft.caption if stored.pending and stored.draft else None
        members = members_for(graph.rosters, post)
        features = photo_features(
            outcome, style.introduction, members, self._similarities(corpus, post), drafted
        )
        return TypingContext(
            graph,
            outcome,
            style,
            captioner.mask,
            ForgottenNames.of(workspace.database),
            corpus,
            features,
            members,
            captioner.parser,
        )

    def _similarities(self, corpus: Corpus, post: Post) -> dict[str, float]:
        """The similarity of the post's picture to those nearest in time, from cached embeddings only."""
        if not post.image:
            return {}
        nearest = (corpus.posts[at].image for at in np.argsort(np.abs(corpus.times - post.time))[:_PICTURES])
        with open_vision(self._workspace, True, logged) as vision:
            embeddings = (
                vision.cached_image_embeddings([post.image, *filter(None, nearest)]) if vision else {}
            )
        return (
            {path: float(embedding @ embeddings[post.image]) for path, embedding in embeddings.items()}
            if post.image in embeddings
            else {}
        )


def candidates_for(prepared: TypingContext) -> Candidates:
    """The completion candidates, without any word of an excluded name that no allowed person shares."""
    people = [one for one in prepared.outcome.names.scored.values() if one.is_person]
    names = [one.entity.name for one in people if prepared.mask.excludes(one.entity)]
    names += [
        entity.name for term in prepared.mask.exclude for entity in term.entities if entity.kind == "Person"
    ]
    allowed = {word for one in people if one.accepted for word in one.entity.name.lower().split()}
    barred = {word for name in names for word in name.lower().split()} - allowed
    if prepared.mask.hides_people:
        barred |= prepared.corpus.names.keys()

    def is_barred(token: str) -> bool:
        return (token.strip()[:1].isupper() and token.strip().lower() in barred) or prepared.forbids(token)

    return Candidates(prepared.corpus, prepared.features, is_barred)
