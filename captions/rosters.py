"""Whom a roster puts in a photo."""

import re
from collections.abc import Iterator, Sequence

from cutline.core.records import Member, Post, Roster
from cutline.core.spelling import squash

_NUMBER = re.compile(r"(?:no|nr|number|shirt|jersey|bib)?0*(\d{1,5})")


def members_for(rosters: Sequence[Roster], post: Post) -> list[Member]:
    return list(
        dict.fromkeys(member for roster in rosters if roster.covers(post) for member in roster.members)
    )


def tagged_members(members: Sequence[Member], post: Post) -> Iterator[tuple[str, list[Member]]]:
    """Each tag that is a shirt number or a code, with whom it may mean. A team's tag tells two apart."""
    tags = {squash(tag) for tag in post.keywords}
    for tag in dict.fromkeys(post.tags):
        meant = [member for member in members if _code(tag) in map(_code, member.codes)]
        meant = [member for member in meant if member.team and squash(member.team) in tags] or meant
        if meant:
            yield tag, list({squash(member.name): member for member in meant}.values())


def _code(text: str) -> str:
    number = _NUMBER.fullmatch(squash(text))
    return number[1] if number else squash(text)
