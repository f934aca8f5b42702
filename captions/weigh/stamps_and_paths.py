"""Scores the names in a batch's description or a folder's name. These may say where, but never who."""

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations

from cutline.captions.gather.neighbours import Context
from cutline.captions.graph_reader import GraphReader
from cutline.captions.weigh.scored_names import STATED, Scored
from cutline.core.spelling import squash
from cutline.graph.names.entity_lookup import ids_by_surname
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

_STAMPED = 0.9
_PATH_WORDS = 12


def apply_stamp(context: Context, scored: dict[str, Scored], burst: Collection[str]) -> list[str]:
    """Raise the names in a batch's description, but lower its people and return them for the shortlist."""
    unsure = []
    for identifier in sorted(context.photo.written & scored.keys()) if context.stamped else ():
        one = scored[identifier]
        if one.is_person and not (one.candidate.own or identifier in burst):
            scored[identifier] = replace(one, probability=min(one.probability, one.threshold / 2))
            unsure.append(identifier)
        elif identifier in context.photo.lead_entities:
            scored[identifier] = replace(one, probability=max(one.probability, _STAMPED))
    return unsure


def apply_path(graph: GraphReader, context: Context, scored: dict[str, Scored]) -> None:
    """Score the names from a folder's name as stated, and bar any that holds a known person's name."""
    mentions = context.photo.mentions
    elsewhere = {identifier for identifier, mention in mentions if mention.field in ("tag", "field")}
    for identifier, mention in mentions:
        if mention.field == "path" and identifier not in elsewhere:
            parts = mention.text.split()[:_PATH_WORDS]
            runs = (" ".join(parts[start:end]) for start, end in combinations(range(len(parts) + 1), 2))
            contained = graph.entities([one for found in graph.named(runs).values() for one in found])
            surnames = (
                squash(word) for word in parts if not lexicon.is_common(word) and not place_type(word)
            )
            personal = any(one.kind == "Person" for one in contained.values()) or any(
                ids_by_surname(graph.database, key) for key in surnames
            )
            barred = "a path never names a person" if personal else None
            scored[identifier] = replace(scored[identifier], probability=STATED, barred=barred)
