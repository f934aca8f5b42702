"""Finds the library's names in a picture's text: a name card, a hull, a banner or a transcription.

It only adds to the odds of a name that the library has. None of its words reaches a caption.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

from cutline.captions.gather.picture_evidence import PictureEvidence
from cutline.captions.graph_reader import GraphReader
from cutline.captions.recognition.prominence import main_figures
from cutline.captions.weigh.scored_names import Names
from cutline.core.boxes import Box
from cutline.core.records import Entity
from cutline.core.spelling import squash, words
from cutline.models.detection.detections import DetectedPerson, TextLine
from cutline.models.logistic import log_odds, probability
from cutline.models.text import lexicon

_LEAST_SURENESS = 0.7
_SHORTEST = 5  # Letters.
_LONGEST = 6  # Words.
_ODDS = 2.4  # What the text adds to the log-odds.
# The least chance from which it does so: for a name that the context or a roster offers, and for any other.
_OFFERED, _FAR = 0.15, 0.05
_ON_PRINT, _MAKER = 0.9, 0.25
_MAKERS = ("Organization", "Company")
_FIXED = ("Ship", "Facility", "Event")  # A town's or a firm's name is on shirts and adverts everywhere.


def text_sightings(
    graph: GraphReader,
    lines: Sequence[TextLine],
    figures: Callable[[], Sequence[DetectedPerson]],
    names: Names,
    rostered: set[str],
) -> Iterator[PictureEvidence]:
    """Yield evidence for the names in the text. `rostered` has name keys, and `figures` is called lazily."""
    spelled = dict(_spellings([one for one in lines if one.sureness >= _LEAST_SURENESS]))
    for entity, key in _named(graph, spelled, names):
        box, known = spelled[key], names.scored.get(entity.id)
        near = bool(known and known.near) or squash(entity.name) in rostered
        figure = _card_owner(box, figures()) if entity.kind == "Person" else None
        if entity.kind == "Person":
            counts = figure is not None
        else:
            counts = entity.fine in _FIXED and not any(one.box.holds(box) for one in figures())
        before = known.probability if known else 0.0
        if counts:
            chance = _raised(max(before, _OFFERED if near else _FAR), _ODDS)
        elif known and entity.kind != "Person":
            chance = _raised(before, _ODDS / 2)
        else:
            continue
        doubt = "a sign may speak of what is elsewhere"
        yield PictureEvidence(
            entity, "text", box, max(chance, before), f"“{entity.name}” read here", doubt, figure
        )


def transcription_sightings(
    graph: GraphReader, transcription: str, names: Names
) -> Iterator[PictureEvidence]:
    """The names in what an editor has confirmed to be written on the print.

    A person or a firm there may be the photographer, and is only offered.
    """
    whole = Box(0, 0, 1, 1)
    for entity, _ in _named(graph, dict(_spellings([TextLine(transcription, whole, 1, 0)])), names):
        chance = _MAKER if entity.kind == "Person" or entity.type in _MAKERS else _ON_PRINT
        doubt = "the writing on a print may name its maker"
        yield PictureEvidence(entity, "text", whole, chance, f"“{entity.name}” read here", doubt)


def _named(graph: GraphReader, spelled: Collection[str], names: Names) -> list[tuple[Entity, str]]:
    """The entities that these keys name, each with its key. A name inside a longer one does not count."""
    # A hull does not say "HMS".
    keys = {prefix + key: key for key in spelled for prefix in ("", *sorted(lexicon.SHIP_PREFIXES))}
    found: dict[Entity, str] = {}
    for key, ids in graph.named(keys).items() if keys else ():
        meant = [one for one in graph.entities(ids).values() if _is_spelled(one, key, keys[key])]
        meant = [one for one in meant if one.id in names.scored] or meant
        if len(meant) == 1:
            found.setdefault(meant[0], keys[key])
    return [
        (entity, key)
        for entity, key in found.items()
        if not any(key in longer and key != longer for longer in found.values())
    ]


def _raised(chance: float, odds: float) -> float:
    return probability({"odds": 1}, {"odds": log_odds(chance) + odds})


def _spellings(lines: Sequence[TextLine]) -> Iterator[tuple[str, Box]]:
    """Each run of words in a line, or in two lines that stand one on the other."""
    stacked = [
        (
            f"{one.text} {other.text}",
            Box(*map(min, one.box[:2], other.box[:2]), *map(max, one.box[2:], other.box[2:])),
        )
        for one in lines
        for other in lines
        if 0.5 * one.box.height < other.box.y - one.box.y < 1.2 * (one.box.height + other.box.height)
        and abs(one.box.x - other.box.x) < max(one.box.width, other.box.width) / 2
    ]
    for text, box in (*stacked, *((one.text, one.box) for one in lines)):
        parts = words(text)
        for start in range(len(parts)):
            for end in range(start + 1, min(start + _LONGEST, len(parts)) + 1):
                if sum(map(str.isalpha, key := "".join(parts[start:end]))) >= _SHORTEST:
                    yield key, box


def _is_spelled(entity: Entity, alias: str, read: str) -> bool:
    """Whether the text that was read identifies the entity. A surname or a common word alone does not."""
    parts = words(entity.name)
    if entity.kind == "Person":
        return alias == read and len(parts) > 1 and read.startswith(parts[0]) and read != parts[0]
    return (alias == read or entity.fine == "Ship") and not lexicon.is_common(read)


def _card_owner(card: Box, figures: Sequence[DetectedPerson]) -> DetectedPerson | None:
    """The main person who wears a name card or sits behind it. Text above or beside them is nobody's."""
    found = [
        one
        for one in main_figures(figures)
        if one.box.left <= card.x <= one.box.right
        and 0.2 <= (card.y - one.box.top) / one.box.height <= 1.4
        and card.width <= 1.2 * one.box.width
    ]
    return min(found, key=lambda one: abs(one.box.x - card.x), default=None)
