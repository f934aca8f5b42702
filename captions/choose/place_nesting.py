"""Which places lie in which, by what the captions write together."""

import re
from collections.abc import Iterable
from itertools import combinations

from cutline.captions.archive import Record
from cutline.captions.text.date_wording import DATE
from cutline.captions.weigh.phrase_chances import Option

# Between two names: "Room 2 of the Town Hall, Monday, at the council's Civic Centre off the coast of Kent".
_WITHIN = re.compile(
    r"(?:[ ,]|\([^()]*\)|\b(?:aboard|at|coast|in|inside|near|of|off|on|onboard|the)\b|(?:\b\w+)?['’]s\b)*+"
)


def nestings(records: Iterable[Record], options: Iterable[Option]) -> set[tuple[str, str]]:
    """Pairs of entities that a caption gives as one place, the first of them first."""
    chains = [chain for record in records for chain in _chains(record)]
    placed: dict[Record, dict[str, int]] = {}
    for option in options:
        if option.phrase.part == "place" and not option.offer.swapped and (record := option.offer.record):
            placed.setdefault(record, {}).update(
                dict.fromkeys(option.phrase.main.entities, option.phrase.start)
            )
    chains += [sorted(starts, key=starts.__getitem__) for starts in placed.values()]
    return {pair for chain in chains for pair in combinations(chain, 2)}


def _chains(record: Record) -> list[list[str]]:
    chains: list[list[str]] = []
    end = None
    for entity, mention in record.in_lead:
        if record.lead.startswith(("'s", "’s"), mention.end) or record.lead[mention.start - 1] == "(":
            continue
        if end is None or not _WITHIN.fullmatch(DATE.sub("", record.lead[end : mention.start])):
            chains.append([])
        chains[-1].append(entity)
        end = mention.end
    return chains
