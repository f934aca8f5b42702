"""The names beside a photo: those in its caption, and those that an editor can switch on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.rows import Seen
from cutline.core.boxes import Box
from cutline.core.records import Entity
from cutline.core.spelling import squash
from cutline.graph.review.edit_history import BoxLabel, Review
from cutline.graph.review.post_cards import Card
from cutline.graph.review.stored_draft import StoredDraft, WeighedName


@dataclass(frozen=True)
class NameOffer:
    """A name in the list beside a photo. `text` is its spelling in the caption, if any.

    `confidence` is None for a name that a person wrote. `chosen` says that an editor switched it on or off.
    """

    name: str
    text: str | None
    entity: str | None
    kind: str | None
    type: str
    confidence: float | None
    note: str | None
    evidence: list[Card]
    seen: tuple[Seen, ...] = ()
    chosen: bool = False


@dataclass(frozen=True)
class ShownBox:
    """A face or a number in the picture, and whose it may be. If `said`, the caption names the first."""

    seen: Seen
    names: list[str]
    said: bool


def drafted_names(draft: StoredDraft, review: Review, cards: Mapping[str, Card]) -> list[NameOffer]:
    return _people_first(
        [offer_of(one, name.text, review, cards) for name, one in zip(draft.names, draft.cast, strict=True)]
    )


def written_names(graph: GraphReader, photo: LinkedPost | None) -> list[NameOffer]:
    mentions = [pair for pair in (photo.mentions if photo else ()) if pair[1].field == "description"]
    entities = graph.entities([identifier for identifier, _ in mentions])
    spelled: dict[Entity, str] = {}
    for identifier, mention in mentions:
        if identifier in entities:
            spelled.setdefault(entities[identifier], mention.text)
    return _people_first(
        [
            NameOffer(one.name, text, one.id, one.kind, one.type, None, None, [])
            for one, text in spelled.items()
        ]
    )


def offer_of(one: WeighedName, text: str | None, review: Review, cards: Mapping[str, Card]) -> NameOffer:
    """A weighed name as it is listed. An editor's label on a box replaces what was recognised there."""
    evidence = [cards[key] for key in one.evidence if key in cards]
    spellings = {squash(one.name), squash(text or one.name)}
    read = (
        Seen(each.kind, each.text, each.box, each.photos)
        for each in one.seen
        if not any(is_same_box(each.box, naming.box) for naming in review.namings)
    )
    named = (_as_seen(each) for each in review.namings if squash(each.name) in spellings)
    chosen = not spellings.isdisjoint(map(squash, (*review.include, *review.exclude)))
    seen = (*named, *read)
    return NameOffer(
        one.name, text, one.entity, one.kind, one.type, one.confidence, one.note, evidence, seen, chosen
    )


def switches(names: Sequence[NameOffer], shortlist: Sequence[NameOffer], review: Review) -> list[NameOffer]:
    """The names to switch, people first. After a switch they keep their places, and so their shortcuts."""
    offers = {squash(one.name): one for one in _people_first([*names, *shortlist])}
    said = {*offers, *(squash(one.text) for one in names if one.text)}
    for term in (*review.listed, *review.include, *review.exclude):
        if squash(term) not in said:
            chosen = squash(term) in map(squash, (*review.include, *review.exclude))
            offers.setdefault(squash(term), NameOffer(term, None, None, None, "", None, None, [], (), chosen))
    places = {squash(name): at for at, name in enumerate(review.listed)}
    ordered = sorted(offers, key=lambda key: places.get(key, len(places)))
    asked = set(map(squash, review.include))
    return [
        replace(offers[key], note="the draft has no place for it")
        if key in asked and not offers[key].text
        else offers[key]
        for key in ordered
    ]


def boxes_of(offers: Sequence[NameOffer], review: Review) -> list[ShownBox]:
    """The boxes to draw on the picture. One whose person is switched off stays, so it can be corrected."""
    found = [ShownBox(seen, [one.name], bool(one.text)) for one in offers for seen in one.seen]
    found += [ShownBox(_as_seen(one), [one.name] * bool(one.name), False) for one in review.namings]
    boxes: list[ShownBox] = []
    for one in found:
        if not (same := next((each for each in boxes if is_same_box(each.seen.box, one.seen.box)), None)):
            boxes.append(one)
        elif not any(squash(name) in map(squash, same.names) for name in one.names):
            same.names.extend(one.names)
    return boxes


def is_same_box(one: Sequence[float], other: Sequence[float]) -> bool:
    return Box(*one).meets(Box(*other))


def _as_seen(naming: BoxLabel) -> Seen:
    thing = "face" if naming.kind == "region" else naming.kind
    said = f"an editor has {'confirmed' if naming.name else 'set aside'} this {thing}"
    return Seen(naming.kind, said, naming.box, ())


def _people_first(offers: Sequence[NameOffer]) -> list[NameOffer]:
    return sorted(offers, key=lambda one: one.kind != "Person")
