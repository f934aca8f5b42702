"""What a post says of its entities: a person's role, team and mission, and where a place lies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from cutline.core.records import TEXT_FIELDS, AnnotatedPost, Kind, Mention
from cutline.core.spelling import squash
from cutline.graph.names.co_occurrence import Predicate, Statement
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import regions_of

Linked = tuple[str, Mention]

_JOINS: dict[Kind, Predicate] = {"Organization": "member of", "Miscellaneous": "takes part in"}
_GROUP_AFTER = re.compile(r" (?:[a-z]++ )?([a-z]++)")
_ROLE_AFTER = re.compile(r" (?:[a-z]++ ){0,2}?([a-z]++)(?=[,;.]|$)")
_LIST_ENDS = re.compile(r"[a-z]{2}[.!?] |\n|\b(?:against|at|by|during|greets?|in|meets?|to|versus|with)\b")
_LIES_IN = re.compile(r"(?:,| \([^()]{1,12}\),?)?(?P<word> in| at)? (?:the )?(?:\S{1,20}['’]s )?")
_LIST_GOES_ON = re.compile(r"(?:,| and| or) [A-Z]")
_SCALES = {"City": 1, "Region": 2, "Country": 3}
_LONGEST_LIST = 400  # Characters.


def relations_in(
    source: AnnotatedPost, linked: Sequence[Linked], kinds: Mapping[str, Kind]
) -> list[Statement]:
    """The relations that a post states among its `linked` mentions, except people known only by surname."""
    known = [(entity, mention) for entity, mention in linked if entity in kinds]
    found = list(_of_affiliations(known, kinds))
    for field, text in zip(TEXT_FIELDS, (source.text, source.title), strict=True):
        written = [pair for pair in known if pair[1].field == field]
        found += [*_of_groups(text, written, kinds), *_of_places(text, written, kinds)]
    return [one for one in dict.fromkeys(found) if one.head != one.tail]


def _of_affiliations(linked: Sequence[Linked], kinds: Mapping[str, Kind]) -> Iterator[Statement]:
    by_alias = {mention.alias: entity for entity, mention in reversed(linked)}
    for entity, mention in linked:
        other = by_alias.get(mention.affiliation or "")
        if kinds[entity] == "Location" and other:
            yield Statement(entity, "lies in", other)
        if kinds[entity] != "Person":
            continue
        if other and kinds[other] in _JOINS:
            yield Statement(entity, _JOINS[kinds[other]], other)
        if mention.fine and mention.field in TEXT_FIELDS:
            whole = (
                mention.role
                and lexicon.role_noun(mention.role.split()[-1]) == mention.role.split()[-1].lower()
            )
            yield Statement(
                entity, "role", (mention.role if mention.role and whole else mention.fine).lower()
            )


def _of_groups(text: str, linked: Sequence[Linked], kinds: Mapping[str, Kind]) -> Iterator[Statement]:
    """Memberships stated as in "the Alma 2 crew: Ann Lee and Ben Roe" or "Ann Lee, Alma 2 pilot"."""
    for at, (group, mention) in enumerate(linked):
        if kinds[group] not in _JOINS:
            continue
        predicate = _JOINS[kinds[group]]
        person, before = linked[at - 1]
        role = _ROLE_AFTER.match(text, mention.end)
        if at and role and lexicon.role_noun(role[1]) and text[before.end : mention.start] == ", ":
            yield from [Statement(person, predicate, group)] * (kinds[person] == "Person")
        after = _GROUP_AFTER.match(text, mention.end)
        if after and any(word in lexicon.GROUPS or lexicon.names_several(word) for word in after[0].split()):
            end = _LIST_ENDS.search(text, after.start(), after.end() + _LONGEST_LIST)
            for member, named in linked[at + 1 :]:
                if named.start > (end.start() if end else after.end() + _LONGEST_LIST):
                    break
                if kinds[member] == "Person":
                    yield Statement(member, predicate, group)


def _of_places(text: str, linked: Sequence[Linked], kinds: Mapping[str, Kind]) -> Iterator[Statement]:
    places = [
        (entity, mention)
        for entity, mention in linked
        if kinds[entity] == "Location" and mention.fine != "HeavenlyBody" and text[mention.start - 1] != "("
    ]
    for (inner, first), (outer, second) in pairwise(places):
        if not (joint := _LIES_IN.fullmatch(text, first.end, second.start)):
            continue
        scales = [_SCALES.get(one.fine or "", 0) for one in (first, second)]
        built = first.fine == second.fine == "Facility" and joint["word"]
        # A comma may just list places: "Florida, Cuba and Haiti".
        listed = first.fine == "Region" or (
            _is_outside(first, second) and _LIST_GOES_ON.match(text, second.end)
        )
        if built or (scales[0] < scales[1] and (joint["word"] or (joint[0].endswith(", ") and not listed))):
            yield Statement(inner, "lies in", outer)


def _is_outside(town: Mention, region: Mention) -> bool:
    """Whether the gazetteer has the town only in other regions. It lacks most small towns."""
    regions = regions_of(town.text) if town.fine == "City" else set()
    return bool(regions) and squash(region.text) not in regions
