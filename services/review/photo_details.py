"""One photo for an editor: its caption, each name with its evidence, and what could be said instead."""

from collections.abc import Mapping
from dataclasses import dataclass

from cutline.captions.archive import Archive, Record
from cutline.captions.gather.bursts import burst_of
from cutline.captions.gather.roster_members import members_for
from cutline.captions.rows import Seen
from cutline.core.errors import NotFound
from cutline.core.records import Entity
from cutline.core.spelling import digest, spaced
from cutline.graph.analytics.stored_events import Event
from cutline.graph.database import Database
from cutline.graph.posts.sources import Stored, stored_posts
from cutline.graph.review.contact_sheet import Located
from cutline.graph.review.edit_history import Step
from cutline.graph.review.post_cards import Card, cards_by_key
from cutline.graph.review.stored_draft import StoredDraft, WeighedName
from cutline.models.text.lexicon import noun_forms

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
    seen: tuple[Seen, ...] = ()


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
    draft, decided = stored.draft, post.decided
    shown = draft if draft and (found.pending or (decided and decided.text == draft.caption)) else None
    pending = shown if found.pending else None
    caption = decided.text if decided else shown.caption if shown else stored.source.text or None
    offered = pending.rivals if pending else ()
    frames = open_frames(archive, record) if record and not decided else []
    evidence = [key for one in (*shown.cast, *offered) for key in one.evidence] if shown else []
    borrowed = shown.borrowed if shown else None
    cards = cards_by_key(
        database, [found.key, *evidence, *filter(None, [borrowed]), *(one.post.key for one in frames)]
    )
    rivals = [_offer(one, None, cards) for one in offered]
    listed = shown.shortlist if shown else ()
    step = last_step(stored)
    return Photo(
        card=cards[found.key],
        version=version_of(stored, draft.caption if draft else None),
        caption=caption,
        alt_text=decided.alt_text if decided else shown.alt_text if shown else None,
        original=(stored.source.replaced if decided else stored.source.text if shown else None) or None,
        tags=tuple(dict.fromkeys(post.keywords)),
        url=post.url,
        event=found.event,
        editor=step.editor if step else None,
        template=shown.template if shown else None,
        method=shown.method if shown else None,
        borrowed=cards.get(borrowed or ""),
        names=_drafted(shown, cards) if shown else _written(archive, record),
        shortlist=[one for one in rivals if one.name in listed],
        rivals=[one for one in rivals if one.name not in listed],
        things=[
            Thing(one.text, round(one.weight, 2), _says(caption or "", one.text))
            for one in (pending.entities if pending else ())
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


def _offer(one: WeighedName, text: str | None, cards: Mapping[str, Card]) -> Offer:
    evidence = [cards[key] for key in one.evidence if key in cards]
    seen = tuple(Seen(each.kind, each.text, each.box, each.photos) for each in one.seen)
    return Offer(one.name, text, one.entity, one.kind, one.type, one.confidence, one.note, evidence, seen)


def _drafted(draft: StoredDraft, cards: Mapping[str, Card]) -> list[Offer]:
    """A draft of format 1 has its row alone."""
    cast = draft.cast or [
        WeighedName(name=one.text, type=one.type, confidence=one.confidence) for one in draft.names
    ]
    return [_offer(one, name.text, cards) for name, one in zip(draft.names, cast, strict=True)]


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
