"""How a desk writes: the order of a caption's parts, its dates, and how it introduces a player."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.phrases import CaptionSplitter, Part
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.text.date_wording import DATE, DateStyle, is_full_date
from cutline.captions.text.positions import ListStyle, list_style
from cutline.core.spelling import squash

_STYLE_CAPTIONS = 12
_ORDER: tuple[Part, ...] = ("occasion", "where", "when")
_NUMBER = r"[A-Z]?\d{1,6}"
_NUMBER_AFTER = re.compile(rf" \((?:#|No\. ?)?{_NUMBER}\)| #{_NUMBER}\b|, (?:#|No\. ?){_NUMBER},")
_NUMBER_BEFORE = re.compile(rf"(?:#|No\. ?){_NUMBER} $")
_TEAM_BEFORE = re.compile(r"\b[A-Z][\w.]*(?:(['’])s?)? $")
_TEAM_AFTER = re.compile(r",? (?:of|from) (?:the )?")


@dataclass(frozen=True)
class Introduction:
    """The words around a player's name. Each holds {} for its value, or is empty if the desk omits it."""

    team_before: str = "{} "
    role: str = "{} "
    number_before: str = ""
    number_after: str = ""
    team_after: str = ""


@dataclass(frozen=True)
class HouseStyle:
    order: tuple[Part, ...] = _ORDER
    date: DateStyle = field(default_factory=DateStyle)
    introduction: Introduction = field(default_factory=Introduction)
    lists: ListStyle = field(default_factory=ListStyle)


def style_sources(graph: GraphReader, context: Context) -> list[LinkedPost]:
    """The captions to learn the style from: the closest and, if those are few, the nearest in time."""
    others = [one.photo for one in context.closest][:_STYLE_CAPTIONS]
    if len(others) < _STYLE_CAPTIONS / 2:
        post, known = context.photo.post, {one.lead_key for one in others}
        house = [
            one for one in graph.captions_near_in_time(post, context.hidden) if one.lead_key not in known
        ]
        others += ([one for one in house if one.post.owner == post.owner] or house)[: _STYLE_CAPTIONS // 2]
    return [one for one in others if one.source.state != "accepted"]


def house_style(graph: GraphReader, photos: Sequence[LinkedPost], splitter: CaptionSplitter) -> HouseStyle:
    rostered = {squash(member.name) for roster in graph.rosters for member in roster.members}
    forms = Counter(form for photo in photos for form in _introductions(photo, rostered))
    dates = [found[0] for photo in photos for found in DATE.finditer(photo.lead) if is_full_date(found[0])]
    return HouseStyle(
        _order([one.part for one in splitter.split(photo).phrases] for photo in photos),
        DateStyle.of(*dates),
        forms.most_common(1)[0][0] if forms else Introduction(),
        list_style(
            (one.lead, [mention.end for _, mention in one.in_lead if mention.kind == "Person"])
            for one in photos
        ),
    )


def _order(captions: Iterable[list[Part]]) -> tuple[Part, ...]:
    """The usual order of a caption's parts, by a majority vote on each pair."""
    ahead: Counter[tuple[Part, Part]] = Counter(dict.fromkeys(combinations(_ORDER, 2), 1))
    for parts in captions:
        ahead.update(2 * list(combinations(dict.fromkeys(one for one in parts if one in _ORDER), 2)))
    return tuple(
        sorted(_ORDER, key=lambda part: sum(ahead[other, part] > ahead[part, other] for other in _ORDER))
    )


def _introductions(photo: LinkedPost, rostered: set[str]) -> Iterator[Introduction]:
    others = [mention for _, mention in photo.in_lead if mention.kind != "Person"]
    for _, person in photo.in_lead:
        before, after = photo.lead[: person.start], photo.lead[person.end :]
        leading, trailing = _NUMBER_BEFORE.search(before), _NUMBER_AFTER.match(after)
        if person.kind != "Person" or not (leading or trailing or person.alias in rostered):
            continue
        before = before[: leading.start()] if leading else before
        end = person.end + (trailing.end() if trailing else 0)
        yield Introduction(
            _team_before(before.removesuffix(f"{person.role} ")),
            "{} " * bool(person.role),
            re.sub(_NUMBER, "{}", leading[0]) if leading else "",
            re.sub(_NUMBER, "{}", trailing[0]) if trailing else "",
            next(
                (
                    f"{joint}{{}}"
                    for one in others
                    if _TEAM_AFTER.fullmatch(joint := photo.lead[end : one.start])
                ),
                "",
            ),
        )


def _team_before(before: str) -> str:
    joint = _TEAM_BEFORE.search(before)
    return "" if not joint else f"{{}}{joint[1]}s " if joint[1] else "{} "
