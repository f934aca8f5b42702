"""Reads posts and entities from the graph for one run of the captioner, and caches them."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from cutline.captions.text.us_states import Spelling, usual_spelling
from cutline.core.dates import DAY, FOREVER, UNDATED
from cutline.core.records import STATED_WEIGHT, TEXT_FIELDS, AnnotatedPost, Entity, Kind, Mention, Post
from cutline.core.respelling import respelled
from cutline.core.spelling import squash, words
from cutline.graph.database import Database
from cutline.graph.library_record import Counts, read_counts
from cutline.graph.names.entity_edges import StatedRelation, facts_near
from cutline.graph.names.entity_lookup import entity_types, ids_by_alias, merged_names, read_entities
from cutline.graph.names.keyword_decisions import KeywordDecision, read_keyword_decisions
from cutline.graph.names.knowledge_base import read_rosters
from cutline.graph.names.name_decisions import Ruling, read_rulings
from cutline.graph.posts.photo_context import (
    Hashtag,
    camera_shots,
    count_cast_frames,
    count_titled,
    linked_posts,
    nearest_captions,
    read_hashtags,
    tag_peers,
    tag_track_records,
    window_posts,
)
from cutline.graph.posts.post_store import shooter
from cutline.graph.posts.selection import boilerplate_wordings
from cutline.ingest.text.placeholders import codes_in
from cutline.models.text.lexicon import stems

_KEPT_PHOTOS = 20_000
_PER_TAG = 40
_TRACK_RECORD = 8
_MOST_SHOTS = 2_000
_PEERS = 10  # Distinct captions for each tag, of those read on either side in time.
_PEERS_READ = 24
_NEAREST_CAPTIONS = 8
_FACTS = 24
_SHARED_TITLE = 3
_LATEST = 50
_READ_LENGTH = 3_000
_OPENING = 5  # Words. They hold the subject.


@dataclass(frozen=True, eq=False)
class LinkedPost:
    """A stored post with its mentions linked to entities."""

    source: AnnotatedPost
    links: tuple[str, ...]
    lead_key: str  # Posts with one first sentence share it. The graph calls it `story`.
    cast: str | None
    wording: str | None = None  # Posts of one collection with one description share it.
    meanings: Mapping[str, str] = field(default_factory=dict)  # What people have said keywords mean, by key.

    @cached_property
    def post(self) -> Post:
        post = self.source.post.completed()
        kept = tuple(tag for tag in post.tags if self.meanings.get(squash(tag)) != "ignore")
        # A code in its description says who is shown, as a keyword does.
        codes = codes_in(post.description) if self.source.unfilled else ()
        kept += tuple(one for one in (*codes, *codes_in(post.batch.template)) if one not in kept)
        return post if kept == post.tags else replace(post, tags=kept)

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(filter(None, map(squash, self.post.keywords)))

    @cached_property
    def tag_words(self) -> frozenset[str]:
        return frozenset(
            word for tag in self.post.keywords if tag not in self.post.from_path.tags for word in words(tag)
        )

    @cached_property
    def mentions(self) -> tuple[tuple[str, Mention], ...]:
        """The mentions that are linked to an entity, each with that entity's id."""
        return tuple(pair for pair in zip(self.links, self.source.mentions, strict=True) if pair[0])

    @cached_property
    def linked_tags(self) -> frozenset[str]:
        """The keys of its tags and fields whose meaning the linker has chosen for this post."""
        return frozenset(one.alias for _, one in self.mentions if one.field not in TEXT_FIELDS)

    @cached_property
    def typed_entities(self) -> frozenset[str]:
        """The entities of the keywords that its owner has filed under People or Places."""
        return frozenset(
            entity
            for entity, mention in self.mentions
            if mention.field == "tag" and mention.weight >= STATED_WEIGHT
        )

    @property
    def lead(self) -> str:
        """The sentence that serves as its caption."""
        return self.source.lead or self.source.title

    @cached_property
    def in_lead(self) -> tuple[tuple[str, Mention], ...]:
        where = "description" if self.source.lead else "title"
        return tuple(
            pair for pair in self.mentions if pair[1].field == where and pair[1].end <= len(self.lead)
        )

    @cached_property
    def lead_entities(self) -> frozenset[str]:
        return frozenset(entity for entity, _ in self.in_lead)

    @cached_property
    def written(self) -> frozenset[str]:
        """The entities in its text, except people's home towns, which do not say where it was taken."""
        text = [pair for pair in self.mentions if pair[1].field in TEXT_FIELDS]
        homes: set[Mention] = set()
        for (_, before), (_, place) in pairwise(text):
            is_town = place.fine == "City" and before.kind == "Person" and before.affiliation == place.alias
            if is_town or (
                before in homes and place.fine == "Region" and place.start - before.end == len(", ")
            ):
                homes.add(place)
        return frozenset(entity for entity, mention in text if mention not in homes)

    @cached_property
    def tag_stems(self) -> frozenset[str]:
        return frozenset(stem for tag in (*self.post.keywords, self.post.city or "") for stem in stems(tag))

    @cached_property
    def text_stems(self) -> frozenset[str]:
        return frozenset(stems(self.source.text[:_READ_LENGTH] or self.lead))

    @cached_property
    def lead_stems(self) -> frozenset[str]:
        return frozenset(stems(self.lead))

    @cached_property
    def opening_stems(self) -> frozenset[str]:
        return frozenset(stems(self.lead)[:_OPENING])


class GraphReader:
    """A cached view of the graph. Captions whose lead key is in `hidden` are ignored, for evaluation."""

    def __init__(self, database: Database, hidden: Collection[str] = ()) -> None:
        self.database, self.hidden = database, frozenset(hidden)
        self.rosters = read_rosters(database)
        self._photos: dict[str, LinkedPost] = {}
        self._entities: dict[str, Entity] = {}
        self._hashtags: dict[str, Hashtag] = {}
        self._named: dict[tuple[str, Kind | None], list[str]] = {}
        self._peers: dict[tuple[str, float], list[tuple[str, str]]] = {}
        self._facts: dict[tuple[str, float], list[StatedRelation]] = {}
        self._house = lru_cache(64)(self._read_house)
        self._stamps = lru_cache(_KEPT_PHOTOS)(lambda wording: boilerplate_wordings(database, [wording]))

    @cached_property
    def _counts(self) -> Counts:
        return read_counts(self.database)

    @property
    def posts(self) -> int:
        return self._counts.posts

    @property
    def captioned(self) -> int:
        return self._counts.captioned

    @cached_property
    def edited_spellings(self) -> frozenset[str]:
        """The spellings that an editor has merged, split or retyped."""
        return frozenset(self._rulings)

    def ruled_role(self, person: Entity) -> str | None:
        """The finer type that an editor has given a person, as a caption would write it."""
        rulings = (self._rulings.get(squash(one)) for one in (person.name, *person.aliases))
        is_ruled = any(one and one.kind == "Person" and one.fine == person.fine for one in rulings)
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", person.fine).lower() if is_ruled and person.fine else None

    @cached_property
    def _rulings(self) -> dict[str, Ruling]:
        return read_rulings(self.database)

    @cached_property
    def _merged(self) -> dict[str, str]:
        return merged_names(self.database, self._rulings.values())

    @cached_property
    def types(self) -> dict[str, Kind]:
        return entity_types(self.database)

    @cached_property
    def keyword_decisions(self) -> dict[str, KeywordDecision]:
        return read_keyword_decisions(self.database)

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return {key: one.meaning for key, one in self.keyword_decisions.items()}

    def photos(self, keys: Collection[str]) -> list[LinkedPost]:
        if len(self._photos) > _KEPT_PHOTOS:
            for kept in (self._photos, self._entities, self._hashtags, self._named, self._peers, self._facts):
                kept.clear()
        if wanted := [key for key in keys if key not in self._photos]:
            for key, one in linked_posts(self.database, wanted).items():
                self._photos[key] = LinkedPost(
                    respelled(one.source, self._merged),
                    one.links,
                    one.lead_key,
                    one.cast,
                    one.wording,
                    self._meanings,
                )
        return [self._photos[key] for key in keys if key in self._photos]

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        if wanted := [one for one in ids if one not in self._entities]:
            self._entities |= read_entities(self.database, wanted)
        return {one: self._entities[one] for one in ids if one in self._entities}

    def hashtags(self, keys: Collection[str]) -> dict[str, Hashtag]:
        if wanted := [key for key in keys if key not in self._hashtags]:
            self._hashtags |= read_hashtags(self.database, wanted)
        return {key: self._hashtags[key] for key in keys if key in self._hashtags}

    def named(self, names: Iterable[str], kind: Kind | None = None) -> dict[str, list[str]]:
        """The ids of the entities with each name, by the name's key. Those of `kind` exclude the others."""
        keys = dict.fromkeys(map(squash, names))
        # A long start list is asked for with every photo.
        if wanted := [key for key in keys if (key, kind) not in self._named]:
            found = ids_by_alias(self.database, wanted, kind)
            self._named |= {(key, kind): found.get(key, []) for key in wanted}
        return {key: ids for key in keys if (ids := self._named[key, kind])}

    def facts(
        self, post: Post, ids: Collection[str], hidden: Collection[str]
    ) -> dict[str, list[StatedRelation]]:
        """What other photos say of each entity, the nearest in time first. Copies of a caption count once."""
        at = _noon(post)
        if wanted := sorted(one for one in ids if (one, at) not in self._facts):
            found = facts_near(self.database, wanted, at, _FACTS)
            for one in wanted:
                distinct = {(f.predicate, f.tail, f.lead_key): f for f in reversed(found.get(one, []))}
                self._facts[one, at] = list(distinct.values())[::-1]
        return {
            one: [
                fact for fact in self._facts[one, at] if fact.lead_key not in hidden and fact.post != post.key
            ]
            for one in ids
        }

    def window(
        self, post: Post, tags: Collection[str], limit: int = _PER_TAG, accepted: bool = True
    ) -> dict[str, dict[str, float]]:
        """For each tag, the times of the nearest posts with words in the photo's window, by key.

        A photo with no date has only the other undated posts in its window. Without `accepted`, the
        drafts that have been accepted are left out.
        """
        since, until = post.taken.window if post.taken else (UNDATED, UNDATED)
        return window_posts(self.database, tags, post.time, since, until, limit, accepted)

    def peers(
        self, post: Post, tags: Collection[str], hidden: Collection[str]
    ) -> dict[str, list[LinkedPost]]:
        """For each tag, the captions that carry it and lie nearest in time, from the whole library."""
        at = _noon(post)
        if wanted := sorted(tag for tag in tags if (tag, at) not in self._peers):
            found = tag_peers(self.database, wanted, at, _PEERS_READ, _PEERS + 1)
            self._peers |= {(tag, at): found.get(tag, []) for tag in wanted}
        keys = {
            tag: [key for lead, key in self._peers[tag, at] if lead not in hidden and key != post.key][
                :_PEERS
            ]
            for tag in tags
        }
        photos = {one.post.key: one for one in self.photos(sorted(set().union(*keys.values())))}
        return {tag: [photos[key] for key in found if key in photos] for tag, found in keys.items()}

    def captions_near_in_time(self, post: Post, hidden: Collection[str]) -> list[LinkedPost]:
        """The captions nearest in time, whatever they show."""
        return [one for one in self.photos(self._house(_noon(post))) if one.lead_key not in hidden]

    def _read_house(self, at: float) -> list[str]:
        return nearest_captions(self.database, at, _NEAREST_CAPTIONS)

    def track_records(
        self, post: Post, pairs: Collection[tuple[str, str]], hidden: Collection[str]
    ) -> dict[str, tuple[int, int]]:
        """For each (tag, entity), how many captions with the tag name the entity, and of how many."""
        if not pairs:
            return {}
        return tag_track_records(self.database, pairs, post.time, _TRACK_RECORD, hidden)

    def has_batch_description(self, photo: LinkedPost) -> bool:
        """Whether its description was written for a batch, and is not hidden."""
        human = photo.source.state == "human" and photo.lead_key not in self.hidden
        return human and photo.wording in self._stamps(photo.wording)

    def shares_title(self, post: Post) -> bool:
        """Whether several photos of its collection and day have its title, as with a shoot's slug."""
        return count_titled(self.database, post, _SHARED_TITLE) == _SHARED_TITLE

    @cached_property
    def state_spelling(self) -> Spelling | None:
        """How most of the latest captions spell the US states."""
        return usual_spelling(
            one.lead for one in self.photos(nearest_captions(self.database, FOREVER, _LATEST))
        )

    def shots(self, post: Post, seconds: float) -> list[str]:
        """The keys of what the post's camera shot around it, in order."""
        if not (camera := shooter(post)):
            return []
        return camera_shots(self.database, camera, post.time - seconds, post.time + seconds, _MOST_SHOTS)

    def frames(self, photo: LinkedPost, limit: int) -> int:
        """How many posts of the window, up to a limit, are tagged with the same people."""
        if photo.cast is None:
            return 0
        since, until = photo.post.taken.window if photo.post.taken else (-FOREVER, UNDATED)
        return count_cast_frames(self.database, photo.cast, since, until, limit)


def _noon(post: Post) -> float:
    """Noon on the post's day, so that the photos of one day share cached lookups."""
    return (post.time // DAY + 0.5) * DAY
