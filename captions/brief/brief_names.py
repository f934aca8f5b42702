"""Builds the names, the date and the close captions of a brief, for every method."""

import math
from collections.abc import Collection, Iterator

from cutline.captions.brief.brief import BriefName, CloseCaption, Status
from cutline.captions.facts import Fact, Part
from cutline.captions.gather.neighbours import Context, Neighbour
from cutline.captions.gather.style import HouseStyle
from cutline.captions.styles.style import CaptionStyle
from cutline.captions.templates.introductions import introduce
from cutline.captions.text.date_wording import lead_in, write_date
from cutline.captions.weigh.date_probability import date_chance
from cutline.captions.weigh.occasion_and_place import scene_weight
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.dates import DAY

_LEAST_DATE = 0.5
_CLOSE_CAPTIONS = 5
_CAPTION_LENGTH = 700
_EVIDENCE = 10


def brief_names(names: Names, people: Collection[str], style: HouseStyle) -> tuple[BriefName, ...]:
    """Each scored name with its status for the brief. `people` are the ids of those who may be printed."""
    group = [one for one in names.shortlist if names.admits(one) and not names.scored[one].required]
    group = [one for one in group if names.scored[one].candidate.own and not names.scored[one].absent]

    def status(one: Scored) -> Status:
        if one.barred:
            return "barred"
        if not one.is_person:
            return "accepted" if one.accepted else "possible"
        if group[1:] and one.entity.id in group:
            return "group"
        return "accepted" if one.entity.id in people else "candidate"

    found = []
    for one in names.scored.values():
        own, standing = bool(one.candidate.own or one.required), status(one)
        introduced = one.is_person and standing in ("accepted", "group")
        found.append(
            BriefName(
                one.entity,
                standing,
                part_of(one),
                one.chance_correct,
                own,
                () if own else tuple(each.photo.post.key for each in one.candidate.witnesses[:_EVIDENCE]),
                one.required and one.accepted,
                introduce(one, names, style.introduction).text.rstrip(",") if introduced else None,
                one.number,
                one.teams,
            )
        )
    return tuple(found)


def part_of(name: Scored) -> Part:
    if name.is_person:
        return "who"
    return "subject" if name.use == "thing" else "occasion" if name.use == "event" else "where"


def date_fact(context: Context, style: HouseStyle, preset: CaptionStyle) -> Fact | None:
    """The photo's date as a fact, or None if unknown or probably wrong. Estimates keep their preposition."""
    taken, chance = context.photo.post.taken, date_chance(context)
    if taken is None or chance < _LEAST_DATE:
        return None
    lead = lead_in(taken) if taken.bound or taken.until or taken.period else ""
    return Fact("when", lead + write_date(taken, preset.date or style.date), chance, "own")


def close_captions(context: Context) -> Iterator[CloseCaption]:
    """The closest captions, with those of the photo's own scene first."""
    ranked = sorted(context.closest, key=lambda one: -scene_weight(context.photo, one))
    for one in ranked[:_CLOSE_CAPTIONS]:
        text = one.photo.source.text or one.photo.lead
        similarity = None if one.similarity is None else round(one.similarity, 1)
        yield CloseCaption(text[:_CAPTION_LENGTH], _apart(context, one), similarity)


def _apart(context: Context, other: Neighbour) -> str:
    post, taken = context.photo.post, other.photo.post.taken
    if other.photo is context.photo:
        return "written for this photo's whole batch"
    if not (post.taken and taken) or post.taken.is_vague or taken.is_vague:
        return "taken at an unknown interval"
    gap, timed = taken.time - post.time, math.isfinite(other.seconds_from(context.photo))
    if not timed and taken.time // DAY == post.time // DAY:
        return "taken on the same day"
    units = (("days", DAY), ("hours", 3_600), ("minutes", 60), ("seconds", 1)) if timed else (("days", DAY),)
    unit, length = next((pair for pair in units if abs(gap) >= 2 * pair[1]), units[-1])
    count = round(abs(gap) / length)
    return f"taken {count} {unit[:-1] if count == 1 else unit} {'later' if gap > 0 else 'earlier'}"
