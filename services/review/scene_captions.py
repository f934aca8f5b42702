"""Gives the frames of a scene the caption of one of them, each with its own people and date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cutline.captions.completion.adapt_neighbour import AdaptedCaption
from cutline.captions.text.prepare import alt_text_of
from cutline.core.errors import Conflict, CutlineError
from cutline.core.records import Decision
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, ref_of, stored_posts
from cutline.graph.review.post_cards import Card, cards_by_key
from cutline.ingest.text.placeholders import PLACEHOLDER
from cutline.services.completion.typing_aids import TypingAids
from cutline.services.library.graph_store import GraphStore
from cutline.services.review.change_captions import CaptionChange, change_captions, group_of
from cutline.services.review.optimistic_locking import version_of

MAX_FRAMES = 12


@dataclass(frozen=True)
class Proposal:
    """A caption adapted for another frame of the scene. `version` is sent back to accept it.

    One that `is_sure` has the captioned frame's keywords, and names no person who is in doubt.
    """

    card: Card
    caption: AdaptedCaption
    version: str
    is_sure: bool

    @property
    def has_gap(self) -> bool:
        return bool(PLACEHOLDER.search(self.caption.text))


def proposals(
    database: Database, typing: TypingAids, source: StoredPost, keys: Sequence[str]
) -> dict[str, Proposal]:
    """The source's caption adapted for each uncaptioned frame among the first `MAX_FRAMES`, by key."""
    frames = [one for one in stored_posts(database, keys[:MAX_FRAMES]).values() if _is_open(one)]
    cards, found = cards_by_key(database, [one.post.key for one in frames]), {}
    for one in frames:
        caption = typing.start(ref_of(one.post.key), source.post.key).caption
        is_alike = set(one.post.completed().keywords) == set(source.post.completed().keywords)
        doubted = " ".join(words for words, is_doubtful in caption.pieces if is_doubtful)
        is_sure = is_alike and not any(name.split()[-1] in doubted for name in caption.people)
        found[one.post.key] = Proposal(cards[one.post.key], caption, version_of(one, caption.text), is_sure)
    return found


def accept_proposals(
    store: GraphStore, typing: TypingAids, source: StoredPost, versions: Mapping[str, str], editor: str
) -> str:
    """Accept the proposals whose `versions` are given by ref, as one source, and return their group id."""
    if not 0 < len(versions) <= MAX_FRAMES:
        raise CutlineError(f"Tick from 1 to {MAX_FRAMES} frames to accept.")
    found = proposals(store.database, typing, source, list(versions))
    group = group_of([*found, digest(source.source.text)])

    def plan() -> list[CaptionChange]:
        posts = stored_posts(store.database, list(found)).values()
        now = {ref_of(one.post.key): version_of(one, found[one.post.key].caption.text) for one in posts}
        if now != versions or any(one.has_gap for one in found.values()):
            raise Conflict("One of these captions has changed since you looked, so none was accepted.")
        captions = ((one, found[one.post.key].caption) for one in posts)
        return [
            CaptionChange(
                one,
                Decision(caption.text, "accepted", alt_text_of(caption.text), caption.people, group),
                in_bulk=True,
            )
            for one, caption in captions
        ]

    change_captions(store, editor, plan)
    return group


def _is_open(stored: StoredPost) -> bool:
    return (stored.pending or not stored.source.text) and not stored.post.private
