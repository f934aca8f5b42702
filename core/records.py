"""The records that pass between the readers, the graph and the captioner."""

import re
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, get_args

from cutline.core.boxes import Box
from cutline.core.dates import UNDATED, Taken

# The first paper's coarse types.
Kind = Literal["Person", "Organization", "Location", "Miscellaneous"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# Where in a post a name stood.
Field = Literal["description", "title", "tag", "field", "gps", "path"]
State = Literal["draft", "accepted", "edited"]
ReviewLevel = Literal["ready", "check", "doubtful"]

# An account's id or address, such as 12345678@N00, @desk@host or https://host/users/desk.
_ACCOUNT = re.compile(r"[^\s@]*@\S+|https?://\S+")
# Between the parts of a catalogue's heading: "Bridges--Idaho--Boise".
SUBDIVISION = re.compile(r" ?(?:--|—) ?")
TEXT_FIELDS: tuple[Field, ...] = ("description", "title")
# What the desk typed into a field of its own outweighs any guess at a name's type.
STATED_WEIGHT = 10.0
# What a person has said of a keyword outweighs even that.
DECIDED_WEIGHT = 30.0
# What a keyword can mean, besides a name.
WORD_MEANINGS = ("action", "subject", "ignore")
# From this weight on, the photo itself shows the type, which then holds whatever other photos say.
FIRM_WEIGHT = 3.0
# Everyday words whose capitals prove nothing, as in a headline. Other photos must show them to be a name.
IDLE_WEIGHT = 0.05
# The photo shows that these words are no name, as when its caption has them in lower case.
AGAINST_WEIGHT = -1.0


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
    pattern: str | None = None  # How folders and albums are named: "{date} {event}".
    teams: tuple[str, ...] = ()  # The two sides of a match.

    def over(self, earlier: "Batch") -> "Batch":
        """Merge with an earlier batch, whose values fill the fields that are empty in this one."""
        return replace(
            earlier, **{name: getattr(self, name) for name, given in asdict(self).items() if given}
        )


@dataclass(frozen=True)
class Decision:
    """A caption that Cutline drafted, with its review state: draft, accepted or edited."""

    text: str
    state: State
    alt_text: str | None = None
    people: tuple[str, ...] = ()
    group: str | None = None  # Captions accepted together share it, and count as one source.
    alt_by_person: bool = field(default=False, repr=False, compare=False)  # Then an edit leaves it as it is.
    # The keys of the places and occasions that this edit took out of the draft.
    struck: tuple[str, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True)
class Region:
    """A face that a photo manager has marked, with or without a name."""

    box: Box
    name: str | None = None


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
    typed: tuple[tuple[str, Kind], ...] = ()  # The tags whose type a keyword hierarchy gives.
    rating: int | None = None
    labels: tuple[str, ...] = ()  # Colours.
    picked: bool = False  # An editor has flagged it.
    albums: tuple[str, ...] = ()
    camera: str | None = None
    files: tuple[str, ...] = ()  # The photo as it was found, and its raw file.
    origin: str | None = None  # The data file that the record stood in.
    twins: tuple[str, ...] = ()  # The same photo's other keys: its raw file's, and its id on Flickr.
    replaces: tuple[str, ...] = ()  # The keys that its sidecars have when they are read without it.
    partial: bool = False  # What it leaves open stays as the library has it.
    edited: bool = False  # A person made the description from one of Cutline's.
    decision: Decision | None = None
    from_path: Batch = Batch()  # What the batch's pattern finds in its folder's or album's name.
    regions: tuple[Region, ...] = ()
    sidecars: tuple[str, ...] = ()  # Those that were read with `files`.
    copies: tuple[tuple[str, ...], ...] = ()  # Its `files` in each other place where it has been read.
    unread: tuple[str, ...] = ()  # Why a field could not be read. It is reported, and not stored.
    private: bool = field(default=False, repr=False)  # It is no evidence, and gets no draft.
    state: str | None = field(default=None, repr=False)  # Or province. Like `country`, it only fills gaps.
    country: str | None = field(default=None, repr=False)

    @property
    def decided(self) -> Decision | None:
        return self.decision if self.decision and self.decision.state != "draft" else None

    @property
    def caption(self) -> str | None:
        """The accepted or edited caption, or else the description, before cleaning."""
        return self.decided.text if self.decided else self.description

    @property
    def creator(self) -> str | None:
        """The owner's name for a credit, or None if it is only an account's id or address."""
        return None if _ACCOUNT.fullmatch(self.owner or "") else self.owner

    def completed(self) -> "Post":
        """The post with its batch's options in place. Tags and date only fill a gap.

        Each part of a subdivided heading is a tag too.
        """
        batch = self.batch
        tags = self.tags or batch.tags
        parts = [part for tag in tags for part in SUBDIVISION.split(tag) if part and part not in tags]
        sure = self.taken if self.taken and not self.taken.doubt else None
        return replace(
            self,
            tags=(*tags, *dict.fromkeys(parts)),
            taken=sure or batch.taken or self.from_path.taken or self.taken,
            event=batch.event or self.event,
            venue=batch.venue or self.venue,
            city=batch.city or self.city,
            credit=batch.credit or self.credit,
        )

    @property
    def keywords(self) -> tuple[str, ...]:
        """The terms that link this post to others: its tags, people, event, venue and folder."""
        return (*self.tags, *self.people, *filter(None, (self.event, self.venue)), *self.from_path.tags)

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
    affiliation: str | None = None  # The alias of a person's team, or of the region that a place lies in.
    frame: str | None = None  # How a sentence holds it: "the {} mission".
    stands_for: str | None = None  # The key of an acronym's long form, or of a linked resource.
    surname_only: bool = False  # With another kind than Person, it only may be a surname.
    born: int | None = None  # The year that a catalogue's heading gives.
    tag: str | None = None  # The key of the tag that it stood in, where that is not its alias.


@dataclass(frozen=True)
class AnnotatedPost:
    """A post as the graph keeps it: the record, its cleaned words and its raw mentions."""

    post: Post
    text: str = ""
    title: str = ""
    lead: str = ""  # The first sentence of `text`.
    language: str | None = None
    mentions: tuple[Mention, ...] = ()
    replaced: str = ""  # The cleaned description, where `text` is a decision that stands in its place.
    has_gaps: bool = False  # `lead` has a placeholder, or has lost a forgotten name.
    unfilled: bool = False  # The description has a placeholder.

    @property
    def state(self) -> str | None:
        """The origin of the text: human, edited or accepted. None if there is no text."""
        post = self.post
        return (
            (post.decided.state if post.decided else "edited" if post.edited else "human")
            if self.text
            else None
        )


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
    """One person of a roster. `cells` are the columns of their code replacement, as the desk wrote them."""

    name: str
    codes: tuple[str, ...] = ()  # A shirt number, or a code typed in its place.
    role: str | None = None
    team: str | None = None
    cells: tuple[str, ...] = ()
    in_crew: bool = False  # Others of their row have the same number, and are shown with them.

    @property
    def phrase(self) -> str | None:
        """Their name with the words that the desk prints around it."""
        return next((one for one in self.cells[:1] if self.name in one and one != self.name), None)


@dataclass(frozen=True)
class Code:
    """A code replacement that is no person, but an action, a team or a ground."""

    code: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Roster:
    """The people of a team or a class, for one collection, a span of dates, or the whole library."""

    name: str
    members: tuple[Member, ...]
    collection: str | None = None
    since: float | None = None
    until: float | None = None
    # What people have changed in it. That holds for any later file of the same name too.
    added: tuple[Member, ...] = ()
    removed: tuple[Member, ...] = ()
    codes: tuple[Code, ...] = ()

    def covers(self, post: Post) -> bool:
        return (
            self.collection in (None, post.collection)
            and (self.since is None or post.time >= self.since)
            and (self.until is None or (post.taken is not None and post.time < self.until))
        )
