"""Whom a roster puts in a photo."""

import re
from collections.abc import Iterator, Sequence

from cutline.core.records import Member, Post, Roster
from cutline.core.spelling import spaced, squash

_NUMBER = re.compile(r"(?:no|nr|number|shirt|jersey|bib)?0*(\d{1,5})")


def members_for(rosters: Sequence[Roster], post: Post) -> list[Member]:
    """At a match whose teams are given, the other teams' members are not there."""
    members = dict.fromkeys(one for roster in rosters if roster.covers(post) for one in roster.members)
    playing = [one for one in members if any(is_team(one.team, team) for team in post.batch.teams)]
    return [one for one in members if not (playing and one.team) or one in playing]


def is_team(name: str | None, other: str) -> bool:
    """ "Otters" and "Ashby" both mean Ashby Otters."""
    shorter, longer = sorted((spaced(name or ""), spaced(other)), key=len)
    return bool(shorter.strip()) and (longer.startswith(shorter) or longer.endswith(shorter))


def tagged_members(members: Sequence[Member], post: Post) -> Iterator[tuple[str, list[Member]]]:
    """Each tag that is a shirt number or a code, with whom it may mean.

    A team's tag tells two apart. So does its place, where each number follows a team: "Otters; 4; Rovers; 4".
    """
    keys = list(map(squash, post.tags))
    teams = {squash(member.team) for member in members if member.team}
    tagged = teams & set(map(squash, post.keywords))
    coded = {
        at: [one for one in members if _code(tag) in map(_code, one.codes)]
        for at, tag in enumerate(post.tags)
    }
    paired = all(at and keys[at - 1] in teams for at, meant in coded.items() if meant)
    for at, meant in coded.items():
        sides = {keys[at - 1]} if paired else tagged
        meant = [member for member in meant if squash(member.team or "") in sides] or meant
        if meant:
            yield post.tags[at], list({squash(member.name): member for member in meant}.values())


def number_of(member: Member) -> str | None:
    return next((code for code in map(_code, member.codes) if code.isdigit()), None)


def _code(text: str) -> str:
    number = _NUMBER.fullmatch(squash(text))
    return number[1] if number else squash(text)
