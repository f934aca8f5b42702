"""The part that a name plays: by its type, or by how the captions of photos like this one use it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from cutline.captions.gather.context import Context, overlap
from cutline.core.records import Entity
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

# The parts that a name can play as a place, from the narrowest to the widest.
SCALES = ("vessel", "venue", "Area", "City", "Region", "Country")
_NUMBERED = re.compile(r"(\D{3,}?)[ -]\d{1,3}(?:-?[A-Z])?")
_ASKED = 40
_READ_LENGTH = 700
_TOWN = 100_000  # People. A bare keyword that spells so large a town is taken for it.
_REACH = 60
_OFTEN = 0.15
_ENOUGH = 3  # So many uses outweigh what a name's last word suggests.
_LEAST_SHARES = {"event": 0.12, "viewpoint": 0.15, "vessel": 0.1, "venue": 0.5, "Area": 0.5}


@dataclass(frozen=True)
class Usage:
    """`use` is one of SCALES, "event", "viewpoint" or "thing". `word` is an event's noun, "by" or "from"."""

    use: str = "thing"
    word: str = ""
    undertaking: str = ""  # The noun in "the Alma mission", where some caption also speaks of it so.


def usage_of(entity: Entity, context: Context | None) -> Usage:
    found = (
        list(_uses(entity, context)) if context and not (entity.kind == "Location" and entity.fine) else []
    )
    usage = _usual(entity, context, found)
    nouns = Counter(one.word for one, _ in found if one.word in lexicon.UNDERTAKINGS)
    return (
        replace(usage, undertaking=nouns.most_common(1)[0][0])
        if nouns.total() > _OFTEN * len(found)
        else usage
    )


def _usual(entity: Entity, context: Context | None, found: Sequence[tuple[Usage, float]]) -> Usage:
    if entity.fine in SCALES:
        return Usage(entity.fine)
    if entity.fine in ("Town", "Village", "Settlement"):
        return Usage("City")
    if entity.fine == "HeavenlyBody":  # It is what a picture shows, and seldom where it was taken.
        return Usage()
    if entity.kind == "Location" and entity.fine:
        return Usage("Area" if entity.fine == "BodyOfWater" else "venue")
    weights: Counter[Usage] = Counter()
    for usage, weight in found:
        weights[usage] += weight  # type: ignore[assignment]
    shares = {use: sum(n for one, n in weights.items() if one.use == use) for use in _LEAST_SHARES}
    usual = [
        use for use, least in _LEAST_SHARES.items() if shares[use] and shares[use] >= least * weights.total()
    ]
    # Among keywords in lower case, a capital is meant.
    ordinary = lexicon.is_common(entity.name) and not (
        context and any(map(str.islower, context.photo.post.tags))
    )
    if entity.fine == "Ship":
        return Usage("vessel")
    if entity.fine == "Event":  # A workshop may be a room.
        return Usage("event" if len(found) < _ENOUGH or shares["event"] or shares["venue"] else "thing")
    if not found and entity.kind == "Miscellaneous" and place_type(entity.name, _TOWN) and not ordinary:
        return Usage("City")
    if entity.fine in lexicon.CRAFT and "Area" in usual:
        return Usage("vessel")
    best = max(
        (use for use in usual if use != "Area" or entity.kind == "Location"),
        key=shares.__getitem__,
        default=None,
    )
    return next((one for one, _ in weights.most_common() if one.use == best), Usage())


def _uses(entity: Entity, context: Context) -> Iterator[tuple[Usage, float]]:
    """All names of a series, such as "Regatta 12" and "Regatta 13", are used alike."""
    series = _NUMBERED.fullmatch(entity.name)
    stem = series[1] if series else entity.name
    number = r"[ -]?\d+(?:-?[A-Z]\b)?" if series else ""
    name = re.compile(rf"\b{re.escape(stem)}{number}(?![\w-])(?:\)?(?: \d+)? ([a-z]+))?")
    for record in (one.record for one in context.sources[:_ASKED]):
        text = record.source.text[:_READ_LENGTH]
        for found in name.finditer(text) if stem in text else ():
            before = _before().search(text[max(found.start() - _REACH, 0) : found.start()])
            noun = found[1] if lexicon.HEADS.get(found[1] or "") == "Event" else ""
            modifies = found[1] and found[1] not in lexicon.function_words()
            use = "event" if noun else before.lastgroup or "thing" if before else "thing"
            use = "thing" if modifies and not noun and use in ("event", "venue", "Area") else use
            word = before["viewpoint"] if before and use == "viewpoint" else noun
            yield Usage(use, word), overlap(context.photo, record) ** 2 + 0.01


@cache
def _before() -> re.Pattern[str]:
    made = [
        *(lexicon.inflect(verb, "VBN") for verb in lexicon.IMAGING),
        *(f"{one}s?" for one in lexicon.PICTURES),
    ]
    return re.compile(
        rf"\b(?:(?:{'|'.join(made)}) (?P<viewpoint>by|from) (?:the )?(?:[A-Z][\w'’-]* ){{0,3}}"
        r"|(?i:(?P<vessel>aboard|on ?board)) (?:the )?(?:[A-Z][\w'’-]* ){0,3}"
        r"|(?i:(?P<event>during)|(?P<venue>at|inside)|(?P<Area>in)) (?:the )?)$"
    )
