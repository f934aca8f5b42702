"""Name an event as people would: "Heron Regatta at Mill Quay", and not a list of its keywords."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from sys import intern

from cutline.core.records import IDLE_WEIGHT, AnnotatedPost, Mention
from cutline.core.spelling import squash
from cutline.ingest.text.keyword_names import is_equipment

NAME_LENGTH = 80
_MENTIONS = 12
_TOPICS = 2
_ROLES = {"Event": "occasion", "Mission": "occasion", "Facility": "venue", "City": "town"}
_PREPOSITIONS = {"venue": "at", "town": "in"}


@dataclass(frozen=True, slots=True)
class NamingFeatures:
    """The parts of one post that can name its event. `names` holds (role, spelling) pairs."""

    given: str | None  # By an editor, to the whole event.
    stated: str | None  # By a field, an option or its folder.
    title: str
    names: tuple[tuple[str, str], ...]
    tags: tuple[str, ...]

    @classmethod
    def of(cls, source: AnnotatedPost, given: str | None) -> "NamingFeatures":
        post = source.post.completed()
        named = (one for one in source.mentions if one.weight > IDLE_WEIGHT and not one.surname_only)
        names = [(part, intern(one.text)) for one in named if (part := _role_of(one))]
        return cls(
            given,
            post.event or post.from_path.event,
            source.title[: 2 * NAME_LENGTH],
            tuple(names[:_MENTIONS]),
            tuple(intern(tag.lstrip("#")) for tag in post.keywords if squash(tag) and not is_equipment(tag)),
        )

    @property
    def topics(self) -> dict[str, str]:
        """The spellings of its keywords and names, except venues and towns, by key."""
        places = {squash(text) for part, text in self.names if part in _PREPOSITIONS}
        texts = (*self.tags, *(text for _, text in self.names))
        return {key: text for text in texts if (key := squash(text)) not in places}


def event_name(posts: Sequence[NamingFeatures], rarity: Mapping[str, float]) -> str:
    """The event's name: an editor's, or the one that most of its posts give, or else its topic and place."""
    most = len(posts) // 2 + 1
    name = (
        commonest((one.given for one in posts), 1)
        or commonest((one.stated for one in posts), most)
        or commonest((one.title for one in posts), most)
        or _composed_name(posts, rarity)
    )
    return name if len(name) <= NAME_LENGTH else name[:NAME_LENGTH].rsplit(" ", 1)[0].rstrip(",") + "…"


def commonest(texts: Iterable[str | None], least: int) -> str | None:
    return next((text for text, count in Counter(filter(None, texts)).most_common(1) if count >= least), None)


def _composed_name(posts: Sequence[NamingFeatures], rarity: Mapping[str, float]) -> str:
    def usual(part: str) -> str | None:
        texts = (text for one in posts for text in sorted({text for its, text in one.names if its == part}))
        return commonest(texts, (len(posts) + 2) // 3)

    occasion, topics = usual("occasion"), _topics(posts, rarity)
    if not occasion:
        subject = " and ".join(topics)
    elif other := next((one for one in topics if not _overlap(squash(one), squash(occasion))), None):
        subject = f"{occasion}: {other}"
    else:
        subject = occasion
    lead, place = next(
        ((lead, text) for part, lead in _PREPOSITIONS.items() if (text := usual(part))), ("", "")
    )
    name = f"{subject} {lead} {place}" if subject and place else subject or place
    return name[:1].upper() + name[1:] or posts[0].title or "Photos with no keywords"


def _topics(posts: Sequence[NamingFeatures], rarity: Mapping[str, float]) -> list[str]:
    """Up to two topics that are common in this event and rare in others. Keywords come before names."""
    spellings = {key: text for one in reversed(posts) for key, text in one.topics.items()}
    counts = Counter(key for one in posts for key in one.topics)
    tagged = Counter(key for one in posts for key in set(map(squash, one.tags)) if key in counts)
    counts = Counter({key: count for key, count in tagged.items() if 2 * count > len(posts)}) or counts
    names = {squash(text) for one in posts for _, text in one.names}
    chosen: list[str] = []
    for key in sorted(
        counts, key=lambda key: (-(counts[key] ** 2) * rarity[key] * (1 + (key in names)), key)
    ):
        typical = not chosen or (2 * counts[key] > len(posts) and (key in names) == (chosen[0] in names))
        if typical and not any(_overlap(key, other) for other in chosen):
            chosen.append(key)
        if len(chosen) == _TOPICS:
            break
    return [spellings[key] for key in chosen]


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one


def _role_of(mention: Mention) -> str | None:
    if mention.fine in ("Region", "Country") or is_equipment(mention.text):
        return None
    return _ROLES.get(mention.fine or "", "topic")
