"""One photo for an editor: its caption, each name with its evidence, and what could be said instead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cutline.captions.archive import Archive, Record
from cutline.captions.gather.bursts import burst_of
from cutline.captions.gather.rosters import members_for
from cutline.core.errors import NotFound
from cutline.core.records import Entity
from cutline.core.spelling import digest, spaced
from cutline.graph.analytics.stored_events import Event
from cutline.graph.database import Database
from cutline.graph.posts.sources import Stored, stored_posts
from cutline.graph.review.contact_sheet import Located
from cutline.graph.review.edit_history import Step
from cutline.graph.review.post_cards import Card, cards_by_key
from cutline.models.lexicon import noun_forms

_PART = 12


@dataclass(frozen=True)
class Offer:
    """A name. `text` is its spelling in the caption, if any. A person's own words have no confidence."""

    name: str
    text: str | None
    entity: str | None
    kind: str | None
    type: str
    confidence: float | None
    note: str | None
    evidence: list[Card]


@dataclass(frozen=True)
class Thing:
    """What the masked model sees, its weight in the mask, and whether the caption says it."""

    text: str
    weight: float
    said: bool


@dataclass(frozen=True)
class Frame:
    """Another frame of the burst that lacks a caption. One that is `alike` has the same keywords."""

    card: Card
    alike: bool


@dataclass(frozen=True)
class Photo:
    """`version` goes back with a decision, which is refused if somebody has changed the caption since."""

    card: Card
    version: str
    caption: str | None
    alt_text: str | None
    original: str | None  # The description in its file, where the caption is another.
    tags: tuple[str, ...]
    url: str | None
    event: Event | None
    editor: str | None
    template: str | None
    method: str | None
    borrowed: Card | None
    names: list[Offer]
    shortlist: list[Offer]
    rivals: list[Offer]
    things: list[Thing]
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    roster: list[str]
    burst: list[Frame]


def stored_post(database: Database, key: str) -> Stored:
    if not (stored := stored_posts(database, [key]).get(key)):
        raise NotFound("The library has no such photo.")
    return stored


def version_of(stored: Stored, draft: str | None) -> str:
    """One part for what people have done, and one for the draft, which may change by itself."""
    post = stored.post
    standing = digest(repr((post.decided, post.description, stored.review)))
    return f"{standing[:_PART]}.{digest(draft or '')[:_PART]}"


def last_step(stored: Stored) -> Step | None:
    """None if the caption has been decided elsewhere since, as in a spreadsheet."""
    return next((step for step in stored.review.steps[-1:] if step.after == stored.post.decided), None)


def photo_of(database: Database, found: Located) -> Photo:
    stored, archive = stored_post(database, found.key), Archive(database)
    post, record = stored.post.completed(), next(iter(archive.records([found.key])), None)
    draft = stored.draft or {}
    decided = post.decided
    shown = draft if found.pending or (decided and decided.text == draft.get("caption")) else {}
    caption = decided.text if decided else shown.get("caption") if shown else stored.source.text or None
    offered = shown.get("rivals", ()) if found.pending else ()
    frames = open_frames(archive, record) if record and not decided else []
    evidence = [key for one in (*shown.get("cast", ()), *offered) for key in one["evidence"]]
    borrowed = shown.get("borrowed")
    cards = cards_by_key(
        database, [found.key, *evidence, *filter(None, [borrowed]), *(one.post.key for one in frames)]
    )
    rivals = [_offer(one, None, cards) for one in offered]
    listed = shown.get("shortlist", ())
    step = last_step(stored)
    return Photo(
        card=cards[found.key],
        version=version_of(stored, draft.get("caption")),
        caption=caption,
        alt_text=decided.alt_text if decided else shown.get("alt_text"),
        original=(stored.source.replaced if decided else stored.source.text if shown else None) or None,
        tags=tuple(dict.fromkeys(post.keywords)),
        url=post.url,
        event=found.event,
        editor=step.editor if step else None,
        template=shown.get("template"),
        method=shown.get("method"),
        borrowed=cards.get(borrowed or ""),
        names=_drafted(shown, cards) if shown else _written(archive, record),
        shortlist=[one for one in rivals if one.name in listed],
        rivals=[one for one in rivals if one.name not in listed],
        things=[
            Thing(one["text"], round(one["weight"], 2), _says(caption or "", one["text"]))
            for one in (shown.get("entities", ()) if found.pending else ())
        ],
        include=stored.review.include,
        exclude=stored.review.exclude,
        roster=sorted({member.name for member in members_for(archive.rosters, post)}),
        burst=[Frame(cards[one.post.key], record is not None and one.tags == record.tags) for one in frames],
    )


def open_frames(archive: Archive, photo: Record) -> list[Record]:
    """The other frames of its burst that have no caption of their own. The editor judges their look."""
    return [
        one
        for one in burst_of(archive, photo)
        if one.post.key != photo.post.key and (not one.source.text or archive.is_stamped(one))
    ]


def _offer(one: Mapping[str, Any], text: str | None, cards: Mapping[str, Card]) -> Offer:
    evidence = [cards[key] for key in one["evidence"] if key in cards]
    entity, kind = one.get("entity"), one.get("kind")
    return Offer(one["name"], text, entity, kind, one["type"], one["confidence"], one.get("note"), evidence)


def _drafted(draft: Mapping[str, Any], cards: Mapping[str, Card]) -> list[Offer]:
    """A draft of format 1 has its row alone."""
    names: Sequence[Mapping[str, Any]] = draft["names"]
    cast = draft.get("cast") or [{**name, "name": name["text"], "evidence": []} for name in names]
    return [_offer(one, name["text"], cards) for name, one in zip(names, cast, strict=True)]


def _written(archive: Archive, record: Record | None) -> list[Offer]:
    mentions = [pair for pair in (record.mentions if record else ()) if pair[1].field == "description"]
    entities = archive.entities([identifier for identifier, _ in mentions])
    spelled: dict[Entity, str] = {}
    for identifier, mention in mentions:
        if identifier in entities:
            spelled.setdefault(entities[identifier], mention.text)
    return [
        Offer(one.name, text, one.id, one.kind, one.type, None, None, []) for one, text in spelled.items()
    ]


def _says(caption: str, thing: str) -> bool:
    return any(spaced(form) in spaced(caption) for form in noun_forms(thing))
