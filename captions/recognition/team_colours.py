"""Each team's colours at one match, learned from the frames that people have captioned or tagged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median

from cutline.captions.gather.roster_members import members_for, tagged_members
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.recognition.number_lookup import NumberLookup
from cutline.captions.recognition.prominence import main_figures
from cutline.captions.recognition.worn_numbers import worn_numbers
from cutline.core.records import Member
from cutline.core.spelling import squash
from cutline.graph.posts.pictured_posts import described_near
from cutline.models.detection.cached_detectors import CachedDetectors
from cutline.models.detection.detections import DetectedPerson
from cutline.models.detection.pixels import colour_gap

_MATCH_SECONDS = 4 * 3_600
_FRAMES = 600
_TRIED = 8  # Frames for each team.
_ALIKE = 0.35
_UNLIKE = 0.55
_CLEARER = 0.2


@dataclass(frozen=True)
class Shirt:
    member: Member
    colours: tuple[float, ...]
    photo: LinkedPost


@dataclass(frozen=True)
class TeamColours:
    shirts: Mapping[str, Sequence[Shirt]]  # By team.

    def without(self, photo: LinkedPost) -> "TeamColours":
        """The colours without this photo's own shirts, since it is drafted as if it had no caption."""
        key = photo.post.key
        return TeamColours(
            {team: [one for one in found if one.photo.post.key != key] for team, found in self.shirts.items()}
        )

    def pick(
        self, figure: DetectedPerson, members: Sequence[Member]
    ) -> tuple[Member, list[LinkedPost]] | None:
        """The member whose team's colours clearly match this person best, with the photos that show them."""
        gaps = sorted((self._gap(figure, one), at) for at, one in enumerate(members))
        (gap, best), (second, _) = gaps[:2]
        if gap > _ALIKE or second - gap < _CLEARER:
            return None
        shirts = self.shirts[members[best].team or ""]
        return members[best], [
            one.photo for one in shirts if colour_gap(one.colours, figure.colours) <= _ALIKE
        ]

    def fits(self, figure: DetectedPerson, member: Member) -> bool | None:
        """Whether the person wears the team's colours, or None if unsure. A goalkeeper's may differ."""
        shirts = self.shirts.get(member.team or "", ())
        if shirts and self._gap(figure, member) <= _ALIKE:
            return True
        pairs = [colour_gap(one.colours, other.colours) for one, other in combinations(shirts, 2)]
        uniform = bool(pairs) and median(pairs) <= _ALIKE and not _keeps_goal(member)
        return False if uniform and self._gap(figure, member) >= _UNLIKE else None

    def _gap(self, figure: DetectedPerson, member: Member) -> float:
        shirts = self.shirts.get(member.team or "", ())
        alike = [one for one in shirts if _keeps_goal(one.member) == _keeps_goal(member)]
        return min((colour_gap(one.colours, figure.colours) for one in alike), default=1.0)


def learn_kits(
    graph: GraphReader, detectors: CachedDetectors, photo: LinkedPost, time: float, listed: NumberLookup
) -> TeamColours:
    """Learn team colours from nearby frames, where a named player wears their number or is alone."""
    members = members_for(graph.rosters, photo.post)
    by_name = {squash(one.name): one for one in members if one.team}
    frames: dict[str, list[tuple[LinkedPost, list[Member]]]] = {}
    keys = described_near(graph.database, time, _MATCH_SECONDS, _FRAMES)
    for linked in graph.photos(keys):
        same = photo.post.taken or linked.post.collection == photo.post.collection
        named = list(dict.fromkeys(_named(graph, linked, members, by_name))) if same else []
        for team in {one.team or "" for one in named}:
            frames.setdefault(team, []).append((linked, named))
    chosen = {
        linked.post.image or "": (linked, named)
        for found in frames.values()
        for linked, named in sorted(found, key=lambda pair: len(pair[1]))[:_TRIED]
    }
    shirts: dict[str, list[Shirt]] = {}
    for path, (linked, named) in chosen.items():
        lines, figures = (
            detectors.lines_and_numbers([path]).get(path, []),
            detectors.figures([path]).get(path, []),
        )
        worn = [
            (one.figure, [member for member in one.reading.members if member in named])
            for one in worn_numbers(lines, figures, listed, None)
        ]
        if not worn and len(named) == len(main := main_figures(figures)) == 1:
            worn = [(main[0], named)]
        for figure, meant in worn:
            if len(meant) == 1 and sum(meant == other for _, other in worn) == 1:
                shirts.setdefault(meant[0].team or "", []).append(Shirt(meant[0], figure.colours, linked))
    return TeamColours(shirts)


def _named(
    graph: GraphReader, photo: LinkedPost, members: Sequence[Member], by_name: Mapping[str, Member]
) -> Iterator[Member]:
    for _, meant in tagged_members(members, photo.post):
        yield from meant if len(meant) == 1 and meant[0].team else ()
    written = photo.source.state in ("human", "edited") and photo.lead_key not in graph.hidden
    ids = {one for one, mention in photo.mentions if mention.field in ("tag", "field")}
    ids |= photo.lead_entities if written and not graph.has_batch_description(photo) else set()
    for entity in graph.entities(sorted(ids)).values():
        if member := by_name.get(squash(entity.name)):
            yield member


def _keeps_goal(member: Member) -> bool:
    role = squash(member.role or "")
    return role in ("gk", "libero") or role.endswith(("keeper", "goalie", "goaltender"))
