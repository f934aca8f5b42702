"""What passes between the readers, the graph and the captioner."""

from dataclasses import asdict, dataclass, replace
from typing import Literal

from cutline.core.taken import UNDATED, Taken

# The first paper's coarse types.
Kind = Literal["Person", "Organization", "Location", "Miscellaneous"]
# Where in a post a name stood.
Field = Literal["description", "title", "tag", "field", "gps"]

TEXT_FIELDS: tuple[Field, ...] = ("description", "title")


@dataclass(frozen=True)
class Batch:
    """What the desk knows about a run's photos. It is stored with them."""

    tags: tuple[str, ...] = ()
    taken: Taken | None = None
    event: str | None = None
    venue: str | None = None
    city: str | None = None
    credit: str | None = None
    template: str | None = None

    def over(self, earlier: "Batch") -> "Batch":
        """These options, and the earlier ones for whatever these leave open."""
        return replace(
            earlier, **{name: getattr(self, name) for name, given in asdict(self).items() if given}
        )


@dataclass(frozen=True)
class Post:
    """A photo's record as its file gave it."""

    key: str
    collection: str
    id: str
    title: str | None = None
    description: str | None = None
    tags: tuple[str, ...] = ()
    taken: Taken | None = None
    owner: str | None = None
    url: str | None = None
    license: str | None = None
    lat: float | None = None
    lon: float | None = None
    image: str | None = None
    people: tuple[str, ...] = ()
    event: str | None = None
    venue: str | None = None
    city: str | None = None
    credit: str | None = None
    batch: Batch = Batch()

    def completed(self) -> "Post":
        """The post with its batch's options in place. Tags and date only fill a gap."""
        batch = self.batch
        return replace(
            self,
            tags=self.tags or batch.tags,
            taken=self.taken or batch.taken,
            event=batch.event or self.event,
            venue=batch.venue or self.venue,
            city=batch.city or self.city,
            credit=batch.credit or self.credit,
        )

    @property
    def keywords(self) -> tuple[str, ...]:
        """All that ties this post to others: its tags, people, event and venue."""
        return (*self.tags, *self.people, *filter(None, (self.event, self.venue)))

    @property
    def time(self) -> float:
        return self.taken.time if self.taken else UNDATED


@dataclass(frozen=True)
class Mention:
    """A name as one post spells it. Offsets are into the cleaned text of its field."""

    text: str
    alias: str  # The key it links by: that of the full name, where the post gives one.
    kind: Kind
    field: Field
    start: int = 0
    end: int = 0
    fine: str | None = None
    weight: float = 1.0  # The strength of its vote on the entity's type.
    role: str | None = None  # "starting pitcher"
    affiliation: str | None = None  # "Boston Red Sox"
    frame: str | None = None  # How a sentence holds it: "the {} mission".
    stands_for: str | None = None  # The key of an acronym's long form, or of a linked resource.
    surname_only: bool = False


@dataclass(frozen=True)
class Source:
    """A post as the graph keeps it: the record, its cleaned words and its raw mentions."""

    post: Post
    text: str = ""
    title: str = ""
    lead: str = ""  # The first sentence of `text`.
    language: str | None = None
    mentions: tuple[Mention, ...] = ()


@dataclass(frozen=True)
class Entity:
    id: str
    name: str
    kind: Kind
    fine: str | None = None
    frame: str | None = None  # None where no sentence has shown it in use.
    aliases: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()  # Keys of the organisations that a knowledge base ties it to.

    @property
    def type(self) -> str:
        return self.fine or self.kind


@dataclass(frozen=True)
class Member:
    """One row of a roster."""

    name: str
    codes: tuple[str, ...] = ()  # A shirt number, or a code typed in its place.
    role: str | None = None
    team: str | None = None


@dataclass(frozen=True)
class Roster:
    """The people of a team or a class, for one collection, a span of dates, or the whole library."""

    name: str
    members: tuple[Member, ...]
    collection: str | None = None
    since: float | None = None
    until: float | None = None

    def covers(self, post: Post) -> bool:
        return (
            self.collection in (None, post.collection)
            and (self.since is None or post.time >= self.since)
            and (self.until is None or (post.taken is not None and post.time < self.until))
        )
