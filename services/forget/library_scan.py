"""Scan the whole library for one person, and decide the mentions that one photo alone cannot."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from cutline.core.dates import HALF_WINDOW
from cutline.core.progress import Progress
from cutline.core.records import Post
from cutline.core.spelling import digest, squash
from cutline.graph.database import Database
from cutline.graph.names.entity_lookup import read_entities
from cutline.graph.names.name_decisions import ForgottenPerson, read_links
from cutline.graph.posts.post_store import all_posts
from cutline.ingest.forgetting.findings import Finder, Finding, hashed
from cutline.ingest.forgetting.verdicts import COURTESIES, MentionJudge, Verdict, marks, passages_of
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type
from cutline.services.forget.lookalikes import Lookalikes
from cutline.services.forget.person_name import PersonName, hashes_of, merge_forgotten
from cutline.services.forget.target import PersonToForget

_NO_MIDDLE = hashed("")


@dataclass(frozen=True)
class Occurrence:
    post: Post
    finding: Finding
    verdict: Verdict

    @property
    def id(self) -> str:
        """An id that is the same in every run, so that a user can pick the mention from a preview."""
        return digest(f"{self.post.key} {self.finding.form}")[:8]

    @property
    def name(self) -> PersonName:
        return PersonName.parse(self.finding.name or self.finding.text)


@dataclass(frozen=True)
class LibraryScan:
    """A scan's result. `person` is the decision to store. A like name is doubtful if it may be theirs."""

    person: ForgottenPerson
    occurrences: Sequence[Occurrence]
    lookalikes: Lookalikes


@dataclass(frozen=True)
class _MatchingPost:
    """A post with something like the name. `meant` has the linker's entities for each spelling's key."""

    post: Post
    meant: dict[str, set[str]]


def scan_library(
    database: Database,
    target: PersonToForget,
    also: Sequence[str],
    mentions: Collection[str],
    doubtful: bool,
    progress: Progress,
) -> LibraryScan:
    """Find and judge the person's mentions. Doubtful ones go if `doubtful`, or if listed in `mentions`."""
    added = [PersonName.parse(name) for name in also]
    person = _hashes(target, added)
    lookalikes = Lookalikes(_own_names(target, added))
    photos = list(_photos(database, person, lookalikes, progress))
    others = read_entities(
        database, sorted({one for photo in photos for ids in photo.meant.values() for one in ids})
    )
    people = {one.id for one in others.values() if one.kind == "Person"} - target.entities
    things = {one.id for one in others.values() if one.kind != "Person" and one.fine}
    scanner = _Scanner(target, photos, lookalikes, people, things)
    found = scanner.scan(person)
    if doubtful and (names := {one.name for one in _in_doubt(found) if one.finding.shape == "other"}):
        found = scanner.scan(_hashes(target, [*added, *sorted(names, key=lambda one: one.key)]))
    picked = [
        one for one in _in_doubt(found) if one.finding.shape != "other" and (doubtful or one.id in mentions)
    ]
    return scanner.with_occurrences(_with_taken(found.person, picked)) if picked else found


def _own_names(target: PersonToForget, added: Sequence[PersonName]) -> list[PersonName]:
    lookalikes = Lookalikes(target.names)
    return [*target.names, *(one for one in added if not lookalikes.is_misspelled(one))]


def _hashes(target: PersonToForget, added: Sequence[PersonName]) -> ForgottenPerson:
    return merge_forgotten(hashes_of(_own_names(target, added), added), *target.earlier)


def _in_doubt(found: LibraryScan) -> list[Occurrence]:
    return [one for one in found.occurrences if one.verdict in ("open", "doubtful")]


def _with_taken(person: ForgottenPerson, occurrences: Sequence[Occurrence]) -> ForgottenPerson:
    taken = {mark for one in occurrences for mark in marks(one.post, one.finding)}
    return replace(person, taken=sorted(taken.union(person.taken)))


def _photos(
    database: Database, person: ForgottenPerson, lookalikes: Lookalikes, progress: Progress
) -> Iterator[_MatchingPost]:
    """Yield the posts that contain anything like the name."""
    finder = Finder(person)
    for chunk in all_posts(database, progress, "Looking for the name"):
        sources = [
            one.source
            for one in chunk
            if any(finder.findings(text) or any(lookalikes.findings(text)) for text in passages_of(one.post))
        ]
        links = read_links(database, [one.post.key for one in sources])
        for source in sources:
            meant: dict[str, set[str]] = {}
            # A photo that another command has just written has no links yet.
            for mention, entity in zip(source.mentions, links.get(source.post.key, ()), strict=False):
                meant.setdefault(squash(mention.text), set()).add(entity)
            yield _MatchingPost(source.post, meant)


class _Scanner:
    """Judges the mentions in the matching posts. `people` and `things` are those posts' other entities."""

    def __init__(
        self,
        target: PersonToForget,
        photos: Sequence[_MatchingPost],
        lookalikes: Lookalikes,
        people: set[str],
        things: set[str],
    ) -> None:
        self._target, self._lookalikes, self._people, self._things = target, lookalikes, people, things
        self._photos = {one.post.key: one for one in photos}

    def scan(self, person: ForgottenPerson) -> LibraryScan:
        for step in (self._with_middles, self._with_namesakes, self._with_context, self._with_surnames):
            person = step(person, self._occurrences(person))
        return self.with_occurrences(person)

    def with_occurrences(self, person: ForgottenPerson) -> LibraryScan:
        return LibraryScan(
            person,
            [self._with_final_verdict(one, person) for one in self._occurrences(person)],
            self._lookalikes,
        )

    def _occurrences(self, person: ForgottenPerson) -> list[Occurrence]:
        judge, found = MentionJudge(person), []
        for post in (photo.post for photo in self._photos.values()):
            passages = passages_of(post)
            judged = judge.judge(passages, post)
            found += [Occurrence(post, one.finding, one.verdict) for one in judged]
            named = post.key in person.posts
            explained = not named and any(one.finding.shape == "thing" for one in judged)
            for like in (one for text in passages for one in self._lookalikes.findings(text)):
                if any(one.finding.passage is like.passage and one.finding.overlaps(like) for one in judged):
                    continue
                if like.key in self._lookalikes.givens and not named:
                    continue
                stays = like.shape == "other" or (explained and like.key in self._lookalikes.initials)
                found.append(Occurrence(post, like, "stays" if stays else "doubtful"))
        return found

    def _linked_entities(self, one: Occurrence) -> set[str]:
        return self._photos[one.post.key].meant.get(one.finding.key, set())

    def _with_middles(self, person: ForgottenPerson, seen: Sequence[Occurrence]) -> ForgottenPerson:
        """Match no middle name if several occur: George Bush is neither George W. nor George H. W. Bush."""
        middles = {one.name.middle for one in seen if one.finding.shape == "full"} - {""}
        return replace(person, middles=[_NO_MIDDLE]) if len(middles) > 1 and not person.middles else person

    def _with_namesakes(self, person: ForgottenPerson, seen: Sequence[Occurrence]) -> ForgottenPerson:
        """Spare the full name where the library takes it for another's, or where it could be either's."""
        own = self._target
        full = [one for one in seen if one.finding.shape == "full"]
        spelled = {replace(one, middles=()) for one in own.names if one.middle}
        twinned = any(
            one.finding.shape == "other" and replace(one.name, middles=()) in spelled for one in seen
        )
        with_middle = {one.post.key for one in full if one.name.middle}
        keys = {one.key for one in own.names}
        spared = [
            one
            for one in full
            if (twinned and one.post.key not in with_middle)
            or (
                own.entities
                and one.name.key in keys
                and self._linked_entities(one) & (self._people | self._things)
                and not self._linked_entities(one) & own.entities
            )
        ]
        # A namesake who was spared before may be the one to go now.
        chosen = [
            one
            for one in full
            if one not in spared and one.verdict != "goes" and self._linked_entities(one) & own.entities
        ]
        marked = {mark for one in spared for mark in marks(one.post, one.finding)}
        return replace(_with_taken(person, chosen), spared=sorted(marked.union(person.spared)))

    def _with_context(self, person: ForgottenPerson, seen: Sequence[Occurrence]) -> ForgottenPerson:
        """Record the person's posts, titles, nicknames and namesakes, which cannot be found after removal."""
        own = [one for one in seen if one.finding.shape == "full" and one.verdict == "goes"]
        others = [one for one in seen if one.finding.shape == "other"]
        titles = {one.finding.title for one in own} | {f"{one[0]}." for one in self._lookalikes.givens if one}
        shared = {one.finding.title for one in others if len(one.name.given) > 1}
        shared |= {f"{one.name.given[0]}." for one in others if len(one.name.given) > 1}
        texts = {(one.post.key, one.finding.passage) for one in own}
        givens = self._lookalikes.givens
        tagged = {one.post.key for one in own if one.finding.passage.label}
        apart = {
            hashed(one.name.key)
            for one in others
            if (one.post.key, one.finding.passage) in texts
            or (
                one.finding.passage.label
                and one.post.key in tagged
                and (
                    one.name.suffix
                    or (one.name.given not in givens and lexicon.is_given_name(one.name.given))
                )
            )
        }
        return replace(
            person,
            posts=sorted({one.post.key for one in own}.union(person.posts)),
            titles=sorted(
                {*map(hashed, titles), *person.titles} - {*map(hashed, (*shared, *COURTESIES, ""))}
            ),
            nicknames=sorted(
                {hashed(key) for one in own for key in _inner_keys(one.finding)}.union(person.nicknames)
            ),
            apart=sorted(apart.union(person.apart)),
        )

    def _with_surnames(self, person: ForgottenPerson, seen: Sequence[Occurrence]) -> ForgottenPerson:
        """Mark for removal each lone surname that is linked to the person, or that nothing else bears."""
        borne = any(
            (one.finding.shape == "other" and not self._lookalikes.is_misspelled(one.name))
            or (one.finding.shape == "full" and one.verdict != "goes")
            for one in seen
        )
        lent = any(one.finding.shape == "thing" for one in seen)
        named = [one.post for one in self._photos.values() if one.post.key in person.posts]

        def goes(one: Occurrence) -> bool:
            found, key = one.finding, one.finding.key
            if one.verdict != "open":
                initials = found.shape == "word" and key in self._lookalikes.initials
                return (one.verdict == "goes" and found.shape != "full") or (
                    initials and one.post.key in person.posts
                )
            if self._linked_entities(one) & self._target.entities:
                return True
            if borne or (not found.title and (lent or lexicon.is_common(key) or place_type(key))):
                return False
            frequent = lexicon.is_surname(key) or lexicon.is_given_name(key) or lexicon.is_common(key)
            return not frequent or any(_are_close(one.post, other) for other in named)

        return _with_taken(person, list(filter(goes, seen)))

    def _with_final_verdict(self, one: Occurrence, person: ForgottenPerson) -> Occurrence:
        if one.finding.shape == "full" and one.verdict != "goes" and self._is_parted(one):
            return replace(one, verdict="stays")
        if one.finding.shape == "other" and self._may_be_own(one, person):
            return replace(one, verdict="doubtful")
        return one

    def _is_parted(self, one: Occurrence) -> bool:
        """Whether an editor has made two people of the spelling. Without its middle name it may be either."""
        return one.name.key in {name.key for name in self._target.names} and bool(
            self._linked_entities(one) & self._people
        )

    def _may_be_own(self, one: Occurrence, person: ForgottenPerson) -> bool:
        name, lookalikes = one.name, self._lookalikes
        if hashed(name.key) in person.apart:
            return False
        if name.middle and person.middles and hashed(name.middle) not in person.middles:
            return name.given in lookalikes.givens and _NO_MIDDLE in person.middles
        # Captions often leave a "Jr." out, so it may be the person where their photo has it.
        if name.suffix not in ("", "sr", *(own.suffix for own in self._target.names)):
            return lookalikes.has_given(name) and one.post.key in person.posts
        # A title may have "Joe" where the caption has "Joseph".
        familiar = one.post.key in person.posts and name.given[:2] in {own[:2] for own in lookalikes.givens}
        return familiar or lookalikes.has_given(name) or hashed(name.given) in person.nicknames


def _inner_keys(found: Finding) -> list[str]:
    return [key for key in found.passage.keys[found.first + 1 : found.last] if len(key) > 1]


def _are_close(one: Post, other: Post) -> bool:
    shared = {*map(squash, one.keywords)} & {*map(squash, other.keywords)}
    return bool(shared) and abs(one.time - other.time) <= HALF_WINDOW
