"""One photo for an editor: its caption, each name with its evidence, and what could be said instead."""

from dataclasses import dataclass, replace

from cutline.captions.gather.bursts import burst_of
from cutline.captions.gather.roster_members import members_for
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.core.spelling import spaced
from cutline.graph.analytics.stored_events import Event
from cutline.graph.posts.post_store import shooter
from cutline.graph.review.contact_sheet import SheetPost
from cutline.graph.review.post_cards import Card, cards_by_key
from cutline.models.text.lexicon import noun_forms
from cutline.services.library.graph_store import GraphStore
from cutline.services.review.history import Version, versions_of
from cutline.services.review.name_list import (
    NameOffer,
    ShownBox,
    boxes_of,
    drafted_names,
    offer_of,
    switches,
    written_names,
)
from cutline.services.review.optimistic_locking import current_version, last_step, stored_post
from cutline.services.review.provenance import alt_text_entry, caption_provenance


@dataclass(frozen=True)
class MaskWeight:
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
    """A photo's details for review. A decision sends `version` back, and is refused if that is outdated."""

    card: Card
    version: str
    caption: str | None
    alt_text: str | None
    transcription: str | None
    provenance: str | None  # Who wrote and who checked the caption.
    original: str | None  # The description in its file, where the caption is another.
    tags: tuple[str, ...]
    url: str | None
    event: Event | None
    editor: str | None
    template: str | None
    method: str | None
    writer: str | None
    tokens: int
    borrowed: Card | None
    names: list[NameOffer]
    shortlist: list[NameOffer]
    rivals: list[NameOffer]
    things: list[MaskWeight]
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    roster: list[str]
    burst: list[Frame]
    switches: list[
        NameOffer
    ]  # The names, the shortlist and what is switched off, in the order of their keys.
    alternatives: tuple[str, ...]
    history: list[Version]
    boxes: list[ShownBox]
    steered: bool  # An editor has made choices for its drafts.


def photo_of(store: GraphStore, found: SheetPost) -> Photo:
    database = store.database
    stored, graph = stored_post(database, found.key), GraphReader(database)
    post, review = stored.post.completed(), stored.review
    draft, decided = stored.draft, post.decided
    shown = draft if draft and (found.pending or (decided and decided.text == draft.caption)) else None
    is_needed = not shown or (not decided and shooter(post))  # For its own names, or for its burst.
    photo = next(iter(store.linked_photos(graph, [found.key])), None) if is_needed else None
    pending = shown if found.pending else None
    caption = decided.text if decided else shown.caption if shown else stored.source.text or None
    offered = pending.rivals if pending else ()
    frames = open_frames(graph, photo) if photo and not decided else []
    evidence = [key for one in (*shown.cast, *offered) for key in one.evidence] if shown else []
    borrowed = shown.borrowed if shown else None
    cards = cards_by_key(
        database, [found.key, *evidence, *filter(None, [borrowed]), *(one.post.key for one in frames)]
    )
    rivals = [offer_of(one, None, review, cards) for one in offered]
    names = drafted_names(shown, review, cards) if shown else written_names(graph, photo)
    shortlist = [one for one in rivals if shown and one.name in shown.shortlist]
    step = last_step(stored)
    return Photo(
        card=cards[found.key],
        version=current_version(stored),
        caption=caption,
        alt_text=entry.text or None if (entry := alt_text_entry(stored, drafts=True)) else None,
        transcription=review.transcription or None,
        provenance=caption_provenance(stored) or None,
        original=(stored.source.replaced if decided else stored.source.text if shown else None) or None,
        tags=tuple(dict.fromkeys(post.keywords)),
        url=post.url,
        event=found.event,
        editor=step.editor if step else None,
        template=shown.template if shown else None,
        method=shown.method if shown else None,
        writer=shown.writer if shown else None,
        tokens=shown.tokens if shown else 0,
        borrowed=cards.get(borrowed or ""),
        names=names,
        shortlist=shortlist,
        rivals=[one for one in rivals if one not in shortlist],
        things=[
            MaskWeight(one.text, round(one.weight, 2), _says(caption or "", one.text))
            for one in (pending.entities if pending else ())
        ],
        include=review.include,
        exclude=review.exclude,
        roster=sorted({member.name for member in members_for(graph.rosters, post)}),
        burst=[Frame(cards[one.post.key], photo is not None and one.tags == photo.tags) for one in frames],
        switches=switches(names, shortlist, review) if pending else names,
        alternatives=pending.alternatives if pending else (),
        history=versions_of(stored),
        boxes=boxes_of([*names, *rivals], review) if pending else [],
        steered=replace(review, fields=()).steers or bool(review.namings),
    )


def open_frames(graph: GraphReader, photo: LinkedPost) -> list[LinkedPost]:
    """The burst's other frames that have no caption of their own, whether or not they look alike."""
    return [
        one
        for one in burst_of(graph, photo)
        if one.post.key != photo.post.key and (not one.source.text or graph.has_batch_description(one))
    ]


def _says(caption: str, thing: str) -> bool:
    return any(spaced(form) in spaced(caption) for form in noun_forms(thing))
