"""Whom a roster puts in a photo."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from cutline.core.records import Member, Post, Roster
from cutline.core.spelling import spaced, squash

_NUMBER = re.compile(r"(?:no|nr|number|shirt|jersey|bib)?(\d{1,8})")
_RELAY = re.compile(r"#?0*(\d{2,})[-./]([1-9])")
_SHIRT = r"(?:#|no\.? ?)?(\d{1,3})"
_WITH_TEAM = re.compile(rf"(?:(.*?\w)[ ,:-]+)??{_SHIRT}(?:[ ,:-]+(\D+))?", re.IGNORECASE)


def members_for(rosters: Sequence[Roster], post: Post) -> list[Member]:
    """The members of the rosters that cover a post. If its teams are given, other teams' are left out."""
    covering = [roster.members for roster in rosters if roster.covers(post)]
    members = covering[0] if len(covering) == 1 else dict.fromkeys(one for found in covering for one in found)
    teams = {one.team for one in members} if post.batch.teams else ()
    playing = {name for name in teams if any(is_team(name, team) for team in post.batch.teams)}
    return [one for one in members if not (playing and one.team) or one.team in playing]


def is_team(name: str | None, other: str) -> bool:
    """Whether one name begins or ends the other: "Otters" and "Ashby" both mean Ashby Otters."""
    shorter, longer = sorted((spaced(name or ""), spaced(other)), key=len)
    return bool(shorter.strip()) and (longer.startswith(shorter) or longer.endswith(shorter))


def tagged_members(members: Sequence[Member], post: Post) -> Iterator[tuple[str, list[Member]]]:
    """Each tag that is a shirt number or a code, with whom it may mean.

    A team's tag tells two apart. So does its place, where each number follows a team: "Otters; 4; Rovers; 4".
    One tag may hold both, as "Otters 4" does.
    """
    teams = {member.team for member in members if member.team} if post.tags else set()
    named = {tag: _team_of(tag, teams) for tag in (*post.tags, *post.keywords)}
    tagged = set(filter(None, named.values()))
    wearers: dict[str, list[Member]] = {code_key(tag): [] for tag in post.tags}
    for member in members if wearers else ():
        for code in wearers.keys() & map(code_key, member.codes):
            wearers[code].append(member)
    coded = {at: wearers[code_key(tag)] for at, tag in enumerate(post.tags)}
    paired = all(at and named[post.tags[at - 1]] for at, meant in coded.items() if meant)
    for at, meant in coded.items():
        if not meant:
            if wearing := _wearing(post.tags[at], members, teams):
                yield post.tags[at], wearing
            continue
        sides = {named[post.tags[at - 1]]} if paired else tagged
        meant = [member for member in meant if member.team in sides] or meant
        yield post.tags[at], list({squash(member.name): member for member in meant}.values())


def _wearing(tag: str, members: Sequence[Member], teams: Collection[str]) -> list[Member]:
    words, number = team_and_number(tag)
    if _team_of(tag, teams) or not (words and number and (team := _team_of(words, teams))):
        return []
    found = (one for one in members if one.team == team and number in map(code_key, one.codes))
    return list({squash(one.name): one for one in found}.values())


def shirt_tags(post: Post, teams: Collection[str]) -> Iterator[str]:
    """The tags that are a shirt number, alone or with one of these teams, whether or not anybody wears it.

    A team's own name may have a number too.
    """
    names = set(map(squash, teams))
    for tag in post.tags if teams else ():
        words, number = team_and_number(tag)
        if number and squash(tag) not in names and (not words or any(is_team(words, team) for team in teams)):
            yield tag


def team_and_number(tag: str) -> tuple[str | None, str | None]:
    """The parts of a tag such as "Otters #4", "4 Otters" or "4"."""
    found = _WITH_TEAM.fullmatch(tag.strip())
    return (
        (found[1] or found[3], code_key(found[2])) if found and not (found[1] and found[3]) else (None, None)
    )


def _team_of(tag: str, teams: Collection[str]) -> str | None:
    """The one team that a tag names, or None. A short name such as their town's may fit two."""
    exact = [team for team in teams if squash(team) == squash(tag)]
    matching = exact or [team for team in teams if len(tag) < len(team) and is_team(tag, team)]
    return matching[0] if len(matching) == 1 else None


def are_together(members: Sequence[Member]) -> bool:
    """Whether one number means them all: it is one person's, or one crew's."""
    return len(members) == 1 or all(one.in_crew and one.codes == members[0].codes for one in members)


def code_texts(rosters: Sequence[Roster], post: Post) -> dict[str, tuple[str, ...]]:
    """The replacements that are no people's, by their codes' keys."""
    return {
        code_key(one.code): one.cells for roster in rosters if roster.covers(post) for one in roster.codes
    }


def role_of(member: Member) -> str | None:
    return member.role and (member.role if member.role.isupper() else member.role.lower())


def number_of(member: Member) -> str | None:
    return next((code for code in map(code_key, member.codes) if code.isdigit()), None)


@lru_cache(maxsize=100_000)
def code_key(text: str) -> str:
    """Normalise a number or code: "#07" is 7, "00" stays, and a relay's "301-1" is not the bib 3011."""
    if relay := _RELAY.fullmatch(text.strip()):
        return f"{relay[1]}-{relay[2]}"
    number = _NUMBER.fullmatch(squash(text))
    return ("00" if number[1] == "00" else str(int(number[1]))) if number else squash(text)
