"""Formats captions for a desk profile: its style, its closing text and its credit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.captions.gather.roster_members import (
    code_key,
    code_texts,
    members_for,
    shirt_tags,
    tagged_members,
)
from cutline.captions.styles.restyle import reintroduced, restyled
from cutline.captions.styles.style import CaptionStyle, load_style
from cutline.core.records import Post, Roster
from cutline.graph.database import Database
from cutline.graph.names.knowledge_base import read_rosters
from cutline.graph.posts.post_store import StoredPost
from cutline.ingest.text.wire_wrapping import unwrapped
from cutline.services.export.desk_profile import Profile, values_for


@dataclass(frozen=True)
class ProfileFormatter:
    profile: Profile | None
    style: CaptionStyle | None
    rosters: Sequence[Roster]

    @classmethod
    def of(cls, library: Path, database: Database, profile: Profile | None) -> "ProfileFormatter":
        style = load_style(library, profile["style"]) if profile and "style" in profile else None
        return cls(profile, style, read_rosters(database))

    def values(self, post: Post) -> dict[str, str]:
        return values_for(self.profile, post) if self.profile is not None else {}

    def formatted(self, text: str, stored: StoredPost) -> str:
        """The caption in the profile's style, with the profile's closing text and credit once each."""
        post, values = stored.post.completed(), self.values(stored.post)
        own = f"({post.credit or post.owner})"
        if self.style:
            text = self._styled(text, stored, values, self.style)
            own = unwrapped(text)[2]
        endings = [values[one] for one in ("closing", "credit") if one in values and values[one] not in text]
        if endings and own and text.endswith(f" {own}"):
            text, endings = text.removesuffix(f" {own}"), endings + [own] * ("credit" not in values)
        return " ".join([text, *endings])

    def codes(self, post: Post) -> set[str]:
        """The post's keywords that are only shorthand for a player or for some words."""
        members, texts = members_for(self.rosters, post), code_texts(self.rosters, post)
        teams = {*post.batch.teams, *(one.team for one in members if one.team)}
        coded = (tag for tag in post.tags if code_key(tag) in texts)
        return {*coded, *shirt_tags(post, teams), *(tag for tag, _ in tagged_members(members, post))}

    def _styled(self, text: str, stored: StoredPost, values: Profile, style: CaptionStyle) -> str:
        """The caption in this style. If the photo has any exclusion, no place is added from its fields."""
        post = stored.post.completed()
        post = replace(
            post,
            owner=values.get("creator"),
            city=values.get("city"),
            country=post.country or values.get("country"),
        )
        if not style.caption:
            return unwrapped(text)[1]
        if style.introduction:
            text = reintroduced(text, members_for(self.rosters, post), style.introduction)
        excluded = stored.review.exclude or (stored.draft and stored.draft.request.exclude)
        places = (post.state, post.country, *(post.city or "").split(", "))
        return restyled(text, style, post, lambda words: not (excluded and words in places))
