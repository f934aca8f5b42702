"""Carries an edit over to the other drafts that say what it has removed or replaced."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from cutline.captions.gather.scenes import are_one_scene
from cutline.captions.text.replacements import Change, changes_of, replaced, says
from cutline.captions.text.sentence import Sentence
from cutline.core.errors import Conflict, CutlineError
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, ref_of, stored_posts
from cutline.graph.review.edit_history import Replacement, Review, write_reviews
from cutline.graph.review.post_cards import Card, cards_by_key
from cutline.graph.review.related_posts import drafts_saying, frame_rows
from cutline.services.library.workspace import Workspace
from cutline.services.review.optimistic_locking import stored_post
from cutline.services.review.refresh import refresh
from cutline.services.review.scenes import frames_of

MAX_DRAFTS = 200
_AT_ONCE = 24  # So many drafts are made again before the editor goes on. The rest follow.


@dataclass(frozen=True)
class AffectedDraft:
    """A draft that has the old words, and its corrected caption. `is_likely` if the fix probably applies."""

    card: Card
    corrected: str
    is_likely: bool


@dataclass(frozen=True)
class Correction:
    """One change from an edit, and the drafts that it could apply to. `correct_others` takes its `id`."""

    id: str
    change: Change
    drafts: list[AffectedDraft]


def corrections_from(workspace: Workspace, ref: str) -> list[Correction]:
    """The corrections that a photo's edit suggests for other drafts.

    A spelling or a role is likely to hold everywhere, and a place or an occasion for the same scene.
    """
    database = workspace.database
    stored = stored_post(database, ref)
    if not (changes := _changes(stored)) or not stored.draft:
        return []
    respelled = [one.old for one in changes if one.subject in ("spelling", "role")]
    entities = [
        one.entity for one in stored.draft.cast if one.entity and any(one.name in old for old in respelled)
    ]
    keys = drafts_saying(
        database, stored.post.completed(), [one.old for one in changes], entities, MAX_DRAFTS
    )
    if not (cards := cards_by_key(database, keys)):
        return []
    own, *frames = frames_of(workspace, frame_rows(database, [stored.post.key, *cards]), 0)
    scene = {one.key for one in frames if are_one_scene(own, one)}
    found = (Correction(_id(one), one, _affected(one, cards, scene)) for one in changes)
    return [one for one in found if one.drafts]


def correct_others(workspace: Workspace, ref: str, chosen: Mapping[str, Collection[str]]) -> list[str]:
    """Apply corrections to the chosen drafts and to their later redrafts, and return the photos' ids.

    `chosen` has the refs of drafts for each correction's id. They stay drafts.
    """
    database = workspace.database
    if not (refs := sorted(set().union(*chosen.values()))) or len(refs) > MAX_DRAFTS:
        raise CutlineError(f"Tick from 1 to {MAX_DRAFTS} drafts to correct.")
    with workspace.writing():
        source, others = stored_post(database, ref), stored_posts(database, refs)
        changes = {_id(one): one for one in _changes(source)}
        if (
            not chosen.keys() <= changes.keys()
            or len(others) < len(refs)
            or not all(one.pending for one in others.values())
        ):
            raise Conflict("Somebody has changed one of these captions, so none was corrected. Look again.")
        origin, reviews = ref_of(source.post.key), {}
        for asked, one in others.items():
            wanted = (
                Replacement(changes[id].old, changes[id].new, origin) for id in chosen if asked in chosen[id]
            )
            reviews[one.post.key] = replace(
                one.review, replacements=tuple(dict.fromkeys((*one.review.replacements, *wanted)))
            )
        followers = tuple(dict.fromkeys((*source.review.followers, *map(ref_of, reviews))))
        _store(database, source, followers, reviews)
    refresh(workspace, list(reviews)[:_AT_ONCE])
    return [one.post.id for one in others.values()]


def undo_corrections(workspace: Workspace, ref: str) -> list[str]:
    """Undo the corrections made from this caption, and return the ids of the photos that are still drafts."""
    database = workspace.database
    with workspace.writing():
        source = stored_post(database, ref)
        if not (others := list(stored_posts(database, source.review.followers).values())):
            raise CutlineError("No draft has been corrected after this caption.")
        origin = ref_of(source.post.key)
        reviews = {
            one.post.key: replace(
                one.review,
                replacements=tuple(each for each in one.review.replacements if each.source != origin),
            )
            for one in others
        }
        _store(database, source, (), reviews)
    refresh(workspace, list(reviews)[:_AT_ONCE])
    return [one.post.id for one in others if one.pending]


def _store(
    database: Database, source: StoredPost, followers: Sequence[str], reviews: Mapping[str, Review]
) -> None:
    own = {source.post.key: replace(source.review, followers=tuple(followers))}
    write_reviews(database, {**reviews, **own}, stale=list(reviews))


def _changes(stored: StoredPost) -> list[Change]:
    edit = stored.post.decided
    return changes_of(stored.draft, edit.text) if stored.draft and edit and edit.state == "edited" else []


def _id(change: Change) -> str:
    return digest(repr(change))[:12]


def _affected(change: Change, cards: Mapping[str, Card], scene: Collection[str]) -> list[AffectedDraft]:
    """The drafts that a change applies to, likeliest first. Added words are offered only within the scene."""
    others = []
    for key, card in cards.items():
        fits = not change.added or (
            key in scene
            and not any(says(card.caption or "", one) for one in (change.added, change.unless) if one)
        )
        if fits and card.caption and says(card.caption, change.old):
            corrected = replaced(Sentence(card.caption), [Replacement(change.old, change.new, "")]).text
            if corrected != card.caption:
                others.append(
                    AffectedDraft(card, corrected, key in scene or change.subject in ("spelling", "role"))
                )
    return sorted(others, key=lambda one: not one.is_likely)
