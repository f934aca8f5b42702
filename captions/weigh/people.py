"""Chooses the people whom a draft names."""

from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.phrases import CaptionSplitter
from cutline.captions.weigh.scored_names import Names, Scored

_MOST = 8
_CLOSEST = 6
_ALIKE = 0.85
_SURER = 1.5  # Another photo's people need this many times the usual probability.
_CREW = 3


def people_shown(context: Context, names: Names, splitter: CaptionSplitter) -> list[Scored]:
    """The people to name: the photo's own, or else those who open a close caption, if all are accepted."""
    if cast := names.cast:
        return [one for at, one in enumerate(cast) if one.required or at < _MOST or names.rows]
    openings = []
    for one in context.neighbours[:_CLOSEST]:
        split = splitter.split(one.photo)
        marks = split.opening.part(0, split.people_end).names
        if people := [mark.entity or "" for mark in marks if mark.kind == "Person"]:
            openings.append((one, people))
    crew = sum(one.is_person and one.probability >= one.threshold / 2 for one in names.scored.values())
    for source, people in openings:
        if not all(map(names.admits, people)) or not set(people).isdisjoint(names.shortlist):
            continue
        found = [names.scored[one] for one in dict.fromkeys(people)]
        alike = source.similarity >= _ALIKE if source.similarity is not None else not context.pictures
        # Where the captions offer a whole crew and no keyword picks one, a lone person would be a guess.
        alone = crew < _CREW and all(others[0] == people[0] for _, others in openings)
        sure = all(one.probability >= _SURER * one.threshold for one in found)
        sure &= source.similarity is not None if found[1:] else alone
        if source.burst or (alike and sure and not any(one.absent for one in found)):
            return found
    return []
