"""The people whom the numbers in a picture name."""

from collections.abc import Callable, Iterator, Sequence

from cutline.captions.gather.picture_evidence import PictureEvidence
from cutline.captions.gather.roster_members import are_together, is_team
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.recognition.team_colours import TeamColours
from cutline.captions.recognition.worn_numbers import WornNumber
from cutline.core.records import Entity, Member
from cutline.core.spelling import squash

_BY_KIT = 0.92
_OTHER_KIT = 0.25
_UNLISTED_SIDE = 0.7  # The other side's roster is not loaded, and its players have numbers too.
_SHIRT_DIGITS = 2
_LIKE = 3


def number_sightings(
    graph: GraphReader,
    photo: LinkedPost,
    worn: Sequence[WornNumber],
    teams: set[str],
    kits: Callable[[], TeamColours],
) -> Iterator[PictureEvidence]:
    """Yield evidence for each number's wearers. `teams` are the rosters'. `kits` is called lazily."""
    given = photo.post.batch.teams
    one_sided = len(teams) == 1 or (
        bool(teams) and not all(any(is_team(one, team) for one in teams) for team in given)
    )
    for one in worn:
        members, words = list(one.reading.members), f"number {one.reading.code} read here"
        chance, doubt = one.chance, one.doubt
        like: list[LinkedPost] = []
        is_shared = not are_together(members)
        if is_shared and (picked := kits().pick(one.figure, members)):
            members, like, chance = [picked[0]], picked[1], chance * _BY_KIT
            words += f", on the colours of {picked[0].team}"
        elif is_shared:
            chance, doubt = chance / (len(members) + 0.5), f"it fits {len(members)} people on the rosters"
        elif one_sided and len(one.reading.code) <= _SHIRT_DIGITS and members[0].team:
            if (fits := kits().fits(one.figure, members[0])) is None:
                chance, doubt = chance * _UNLISTED_SIDE, "the other team may have that number too"
            elif not fits:
                chance, doubt = chance * _OTHER_KIT, f"the colours are not those of {members[0].team}"
        for member, entity in people_of(graph, members):
            yield PictureEvidence(
                entity, "number", one.line.box, chance, words, doubt, one.figure, member, tuple(like[:_LIKE])
            )


def people_of(graph: GraphReader, members: Sequence[Member]) -> list[tuple[Member, Entity]]:
    ids = graph.named((one.name for one in members), "Person")
    found = ((one, graph.entities(ids.get(squash(one.name), [])).values()) for one in members)
    return [
        (member, people[0])
        for member, entities in found
        if (people := [one for one in entities if one.kind == "Person"])
    ]
