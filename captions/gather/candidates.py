"""Every name that might belong to a photo, with the features by which it is scored."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from cutline.captions.gather.neighbours import Context, Neighbour
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.core.records import Entity
from cutline.core.spelling import spaced, squash, words
from cutline.graph.qcv import EXACT_SLOTS, MAX_CANDIDATES, validate
from cutline.ingest.text.name_types import is_acronym, surname_key
from cutline.models.text import lexicon
from cutline.models.text.lexicon import stems

_MOST = 80  # From the neighbours; the photo's own names always count.
_MOST_FROM_PEERS = 30
_ODDS_NEIGHBOURS = 8  # The neighbours that show how this kind of photo is tagged.
_LEAST_FIT, _CLEARLY = 0.2, 3.0
_SHARPNESS = 2  # A neighbour's say grows with this power of its closeness.


@dataclass(frozen=True)
class Candidate:
    entity: Entity
    features: dict[str, float]
    own: frozenset[str]  # Where the photo itself has the name: tag, surname, title, field, gps, roster.
    witnesses: tuple[Neighbour, ...]


def own_names(other: LinkedPost, context: Context) -> dict[str, set[str]]:
    """The entities in a post's tags and fields, and the places where they stand."""
    found: dict[str, set[str]] = {}
    for entity, mention in other.mentions:
        if mention.field not in ("description", "title"):
            found.setdefault(entity, set()).add(mention.field)
    for key in other.tags - other.linked_tags:
        if (tag := context.hashtags.get(key)) and tag.entity:
            found.setdefault(tag.entity, set()).add("tag")
    return found


def find_candidates(graph: GraphReader, context: Context, qcv: bool) -> list[Candidate]:
    photo = context.photo
    own = own_names(photo, context)
    if not photo.source.text:  # A hidden caption's title is hidden with it.
        for identifier in photo.written:
            own.setdefault(identifier, set()).add("title")
    say = neighbour_weights(context.neighbours)
    support: dict[str, float] = {}
    for neighbour, weight in zip(context.neighbours, say, strict=True):
        for identifier in neighbour.photo.written:
            prominence = 1 if identifier in neighbour.photo.lead_entities else 0.3
            support[identifier] = support.get(identifier, 0.0) + weight * prominence
    borrowed = sorted(support, key=lambda entity: (-support[entity], entity))[:_MOST]
    afar = Counter(
        one
        for peer in context.sources[len(say) :]
        for one in sorted(peer.photo.lead_entities & peer.photo.written)
    )
    peers = [one for one, _ in afar.most_common()]
    entities = graph.entities(list(dict.fromkeys([*sorted(own), *borrowed, *peers])))
    near = {one: entities[one] for one in (*own, *borrowed) if one in entities}
    for bearers in (_bearers(photo, near, own) or _bearers(photo, entities, own)).values():
        if meant := bearers[0] if len(bearers) == 1 else qcv and _best_bearer(graph, context, bearers, own):
            own[meant] = {"surname"}
    # The surname is then no other person.
    for stranger in [f"{surname_of(entities[one])}?" for one, places in own.items() if "surname" in places]:
        own.pop(stranger, None)
    # Another week's captions may say where a venue is or what a ship is called, but never who is there.
    things = [one for one in peers if one in entities and entities[one].kind != "Person"]
    spelled = [one for one in things if photo.tag_stems.intersection(stems(entities[one].name))]
    kept = {*near, *own, *things[:_MOST_FROM_PEERS], *spelled[:_MOST_FROM_PEERS]}
    entities = {one: entity for one, entity in entities.items() if one in kept}
    pairs = {
        (key, tag.entity)
        for key in photo.tags - photo.linked_tags
        if (tag := context.hashtags.get(key)) and tag.entity
    }
    pairs |= {(m.alias, entity) for entity, m in photo.mentions if m.field == "tag" and m.alias in photo.tags}
    vouched = {entity for key, entity in pairs if key in graph.edited_spellings}
    others = graph.track_records(photo.post, pairs, context.hidden)
    tagged = [own_names(neighbour.photo, context) for neighbour in context.neighbours]
    people = {one for one, entity in entities.items() if entity.kind == "Person"}
    habits = _named_odds(graph, context, tagged)
    candidates = []
    for identifier, entity in entities.items():
        places = frozenset(own.get(identifier, ()))
        signals = {
            **_name_features(entity, photo, identifier in vouched),
            **_context_features(identifier, bool(places), context.neighbours, say, tagged, people),
        }
        if places:
            named, captions = others.get(identifier, (0, 0))
            signals |= {
                "own": 1.0,
                "own_surname": float("surname" in places),
                "own_title": float("title" in places),
                "own_track": math.log((named + 0.5) / (captions - named + 0.5)) / 2,
                "own_untried": float(captions == 0),
                "own_among": math.log(len(own.keys() & people if identifier in people else own)),
                "own_one_word": signals["one_word"],
                "own_typed": float(entity.fine is not None),
                "own_habit": habits[identifier in people] / (1 + captions),
            }
        elif identifier in people:
            signals["others_tagged"] = float(bool(own.keys() & people))
        side = "person" if identifier in people else "other"
        features = {f"{side}.{name}": value for name, value in signals.items() if value}
        witnesses = tuple(one for one in context.sources if identifier in one.photo.written)
        candidates.append(Candidate(entity, features, places, witnesses))
    return candidates


def _named_odds(graph: GraphReader, context: Context, tagged: Sequence[Collection[str]]) -> dict[bool, float]:
    """The log-odds that the closest captions name what they are tagged with: for people (True), and the rest.

    It speaks for a tag that has no record of its own.
    """
    closest = list(zip(context.neighbours, tagged, strict=True))[:_ODDS_NEIGHBOURS]
    entities = graph.entities(sorted({one for _, own in closest for one in own}))
    counts: Counter[tuple[bool, bool]] = Counter(
        (entities[one].kind == "Person", one in neighbour.photo.lead_entities)
        for neighbour, own in closest
        for one in own
        if one in entities
    )
    return {side: math.log((counts[side, True] + 1) / (counts[side, False] + 1)) for side in (True, False)}


def _bearers(photo: LinkedPost, entities: Mapping[str, Entity], own: Collection[str]) -> dict[str, list[str]]:
    """For each of the photo's tags that is a surname and is not yet explained, the candidates who bear it."""
    bearers: dict[str, list[str]] = {}
    for identifier, entity in entities.items():
        if entity.kind == "Person" and not identifier.endswith("?") and " " in entity.name:
            bearers.setdefault(surname_of(entity), []).append(identifier)
    return {
        name: found for name, found in bearers.items() if name in photo.tags and set(own).isdisjoint(found)
    }


def _best_bearer(
    graph: GraphReader, context: Context, bearers: Sequence[str], own: Collection[str]
) -> str | None:
    """The bearer of a surname whom QCV finds to fit the photo's other names far better than the rest."""
    keys = [one.photo.post.key for one in context.sources]
    company = [{one: 1.0} for one in sorted(own)[: EXACT_SLOTS - 1]]
    alone = validate(graph.database, keys, company).score
    gains = {
        one: validate(graph.database, keys, [*company, {one: 1.0}]).score - alone - 1
        for one in bearers[:MAX_CANDIDATES]
    }
    best, second = sorted(gains, key=lambda one: -gains[one])[:2]
    return best if gains[best] >= max(_LEAST_FIT, _CLEARLY * gains[second]) else None


def surname_of(person: Entity) -> str:
    return surname_key(person.name)


def author(photo: LinkedPost) -> str:
    """A post's owner or, where that is unknown, its collection."""
    return photo.post.owner or photo.post.collection


def neighbour_weights(neighbours: Sequence[Neighbour]) -> list[float]:
    """Each neighbour's weight. An author's second post counts a half, the third a third."""
    seen: Counter[str] = Counter()
    weights = []
    for neighbour in neighbours:
        seen[author(neighbour.photo)] += 1
        weights.append(neighbour.closeness**_SHARPNESS / seen[author(neighbour.photo)])
    return weights


def _name_features(entity: Entity, photo: LinkedPost, vouched: bool) -> dict[str, float]:
    """The features of the name itself. `vouched`: an editor has said that one of the tags means it."""
    parts = words(entity.name)
    tagged = sum(word in photo.tag_words for word in parts)
    signals = {
        "bias": 1.0,
        "one_word": float(len(parts) == 1),
        "ordinary_words": float(all(map(lexicon.is_common, parts))),
        "words_in_tags": 1.0 if vouched or squash(entity.name) in photo.tags else tagged / (len(parts) or 1),
    }
    if entity.kind == "Person":
        credits = squash(f"{photo.post.owner or ''} {photo.post.credit or ''}")
        known = lexicon.is_given_name(entity.name.split()[0])
        return signals | {
            "photographer": float(squash(entity.name) in credits),
            "has_role": float(entity.fine is not None),
            "given_name": float(known),
        }
    return signals | {
        "acronym": float(is_acronym(entity.name)),
        "place": float(entity.kind == "Location"),
        "numbered": float(any(map(str.isdigit, entity.name))),
    }


def _context_features(
    entity: str,
    own: bool,
    neighbours: Sequence[Neighbour],
    say: Sequence[float],
    tagged: Sequence[Mapping[str, object]],
    people: set[str],
) -> dict[str, float]:
    if not neighbours:
        return {"no_context": 1.0}
    total = sum(say) + 0.01
    naming = [index for index, one in enumerate(neighbours) if entity in one.photo.written]
    leading = [index for index in naming if entity in neighbours[index].photo.lead_entities]
    share, lead_share = (sum(say[index] for index in indexes) / total for indexes in (naming, leading))
    closest = max((neighbours[index].closeness for index in leading), default=0.0)
    signals = {
        "share": share,
        "lead_share": lead_share,
        "closest": closest,
        "closest_text": max((neighbours[index].closeness for index in naming), default=0.0),
        "captions": math.log1p(len(naming)) / 2,
        "agreed": share * min(1.0, math.log(len(naming) or 1) / 1.5),
        "authors": math.log(len({author(neighbours[index].photo) for index in naming}) or 1),
        "in_nearest": float(0 in naming),
        "passed_over": neighbours[0].closeness * (entity not in neighbours[0].photo.written),
    }
    with_tag = [index for index in range(len(neighbours)) if entity in tagged[index]]
    if own:
        silent = sum(say[index] for index in with_tag if index not in naming)
        return signals | {"own_share": share, "own_unsaid": silent / total}
    lost = sum(say[index] for index in naming if index in with_tag)
    signals["tag_missing_here"] = lost / (sum(say[index] for index in naming) or 1)
    if entity in people and leading:
        company = len(neighbours[leading[0]].photo.lead_entities & people)
        signals |= {"alone": float(company == 1), "in_group": closest * (company > 2)}
    return signals


def is_said(entity: Entity, text: str, linked: frozenset[str]) -> bool:
    """Whether a human text names the entity, by a link or by any of its spellings."""
    plain = spaced(text)
    return entity.id in linked or any(spaced(alias) in plain for alias in entity.aliases)
