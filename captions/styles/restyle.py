"""Puts a finished caption into a style. What it says of the picture stays word for word."""

import re
from collections.abc import Callable, Mapping, Sequence

from cutline.captions.gather.roster_members import number_of, role_of
from cutline.captions.gather.style import Introduction
from cutline.captions.styles.caption_parts import Parts, dateline_place, parts_of, photographer_in
from cutline.captions.styles.style import CaptionStyle
from cutline.captions.templates.introductions import in_house_style
from cutline.captions.templates.variables import record_values, value_of
from cutline.captions.text.date_wording import matches_date
from cutline.captions.text.sentence import Sentence
from cutline.captions.text.us_states import is_state, spelled, split_place, with_states
from cutline.core.records import Entity, Member, Post
from cutline.core.spelling import squash
from cutline.ingest.text.placeholders import find_gaps

_OWN = ("place", "byline")  # These mean more in a style than in a template.
_NUMBER = r"(?:#|No\. ?)?"


def restyled(caption: str, style: CaptionStyle, post: Post, may_add: Callable[[str], bool]) -> str:
    """The caption in this style. `may_add` says whether a value from the photo's fields may be added."""
    if not style.caption:
        return caption
    town, state = split_place(post.city or "")
    parts = parts_of(caption, town)
    known = record_values(post, post.taken if _has_own_date(parts, post) else None)
    known = {
        "photographer": photographer_in(parts.credit)
        or photographer_in(known.get("credit", "").partition("/")[2])
        or ""
    } | known
    values = {name: one for name, one in known.items() if one and may_add(one)}
    if not (parts.city or town) and (place := dateline_place(parts.dateline)):
        town, state = place[1].title(), place[2] if place[2] and is_state(place[2]) else None
    city = parts.city or (town if town and may_add(town) else None)
    is_own = city and squash(city) == squash(town)
    state = parts.state or next((one for one in (post.state, state) if one and is_own and may_add(one)), None)
    state = state and spelled(state, style.states or "full")
    is_unsaid = city and not parts.city and squash(city) not in squash(parts.lead)
    given = {
        "caption": parts.lead,
        "background": parts.background,
        "date": parts.date,
        "city": city,
        "place": city if parts.ends or is_unsaid else None,
        "state": state,
        "usstate": state if state and is_state(state) else None,
        "country": parts.country or (values.get("country") if is_own else None),
        **_credits(style, values),
    }
    values = {name: one for name, one in (values | given).items() if one}
    text = ""
    for part in style.caption:
        filled = next(
            filter(None, (_filled(one, values) for one in ([part] if isinstance(part, str) else part))), ""
        )
        text += filled.removeprefix(".") if text.endswith((".", "!", "?")) else filled
    return with_states(text, style.states) if style.states else text


def reintroduced(caption: str, members: Sequence[Member], style: Introduction) -> str:
    """Rewrite in this style the introduction of each player whom the caption gives a team or a number."""
    for member in (one for one in members if one.name in caption and (one.team or number_of(one))):
        number, role = number_of(member), role_of(member)
        team = "|".join(
            re.escape(" ".join(words[at:]))
            for words in [(member.team or "\0").split()]
            for at in range(len(words))
        )
        pattern = (
            rf"(?P<before>\b(?:[Tt]he )?(?:{team})(?:['’]s?)? )?(?P<role>(?i:{re.escape(role or chr(0))}) )?"
            rf"(?P<lead>{_NUMBER}{number} )?{re.escape(member.name)}"
            rf"(?P<number> \({_NUMBER}{number}\)| #{number}\b)?"
            rf"(?P<after>,? of (?:the )?(?:{team})\b(?:,(?= [a-z]))?)?"
        )
        if (found := re.search(pattern, caption)) and any(
            found[one] for one in ("before", "lead", "number", "after")
        ):
            side = (
                Entity("", member.team, "Organization")
                if member.team and (found["before"] or found["after"])
                else None
            )
            new = in_house_style(Sentence(member.name), role, number, side, style).text
            if found["role"] and not number and squash(found["role"]) not in squash(new):
                new = found["role"] + new  # With no number, only the role says that a coach is no player.
            opens = not caption[: found.start()].strip() or caption[: found.start()].endswith((": ", "; "))
            caption = (
                caption[: found.start()]
                + (new[0].upper() + new[1:] if opens else new)
                + caption[found.end() :]
            )
    return caption


def _has_own_date(parts: Parts, post: Post) -> bool:
    """Whether the caption gives the photo's date. An editor may change it, and a draft may omit it."""
    if not post.taken or post.taken.is_vague:
        return False
    return (
        matches_date(parts.date, post.taken, 0)
        if parts.date
        else bool(re.search(rf"\b0?{post.taken.moment.day}\b", parts.dateline))
    )


def _credits(style: CaptionStyle, values: Mapping[str, str]) -> dict[str, str | None]:
    """The credit line, byline and agency. A credit with no slash or photographer's name is an agency's."""
    credit, name = values.get("credit"), values.get("photographer")
    is_line = bool(credit and ("/" in credit or (name and squash(name) in squash(credit))))
    agency = None if is_line else credit
    byline = (
        f"{name}/{agency}"
        if name and agency
        else credit
        if name and (credit or "").startswith(f"{name}/")
        else None
    )
    line = _filled(style.agencies.get(credit or "", ""), values) or credit or name
    return {"creditline": line, "byline": byline, "agency": agency}


def _filled(part: str, values: Mapping[str, str]) -> str | None:
    text, position = "", 0
    for gap in find_gaps(part, in_template=True):
        own = (
            values.get(squash(gap.text))
            if gap.form == "slot" and squash(gap.text) in _OWN
            else value_of(gap, values)
        )
        if not own:
            return None
        text, position = text + part[position : gap.start] + own, gap.end
    return text + part[position:]
