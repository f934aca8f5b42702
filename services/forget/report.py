"""What forgetting a person has changed or would change, and what it leaves."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cutline.ingest.text.clean import sentences
from cutline.services.forget.library_scan import Occurrence

_AROUND = 200  # Characters on either side of a mention.


@dataclass(frozen=True)
class Wording:
    text: str
    photos: int


@dataclass(frozen=True)
class DoubtfulMention:
    """A doubtful spelling in one photo. `sentence` has each sentence, keyword or field that holds it."""

    id: str
    photo: str
    text: str
    sentence: str


@dataclass(frozen=True)
class LikeName:
    """A name like the person's. It is `doubtful` if it may be theirs, and a namesake's if not."""

    name: str
    photos: int
    sentence: str
    doubtful: bool


@dataclass(frozen=True)
class ForgetReport:
    """What forgetting a person has changed, or would change.

    `posts` were changed. `drafts` and `accepted` captions were dropped, and `trimmed` drafts changed.

    `doubtful` counts what is left in doubt: the `mentions`, and the photos of the doubtful `names`.
    `removed` is how the person was written, and `things` are those that keep the name in their own.
    `paths` counts the photos whose id or path has the name, which only renaming the file can change.
    `jobs` counts the exports and corrections that are deleted with their files, and `queries` the saved
    queries that have the name, and stay.
    """

    posts: int
    drafts: int
    accepted: int
    trimmed: int
    members: int
    paths: int
    faces: int
    jobs: int
    queries: int
    name: str
    dry_run: bool
    doubtful: int
    mentions: tuple[DoubtfulMention, ...]
    names: tuple[LikeName, ...]
    removed: tuple[Wording, ...]
    things: tuple[Wording, ...]


def wordings(occurrences: Iterable[Occurrence]) -> tuple[Wording, ...]:
    groups = _grouped(occurrences, lambda one: one.finding.key)
    found = [Wording(group[0].finding.text, _photos(group)) for group in groups]
    return tuple(sorted(found, key=lambda one: (-one.photos, one.text)))


def doubtful_mentions(occurrences: Iterable[Occurrence]) -> tuple[DoubtfulMention, ...]:
    doubts = (
        one for one in occurrences if one.verdict in ("open", "doubtful") and one.finding.shape != "other"
    )
    return tuple(
        DoubtfulMention(
            group[0].id,
            group[0].post.id,
            group[0].finding.text,
            " … ".join(dict.fromkeys(map(_sentence, group))),
        )
        for group in _grouped(doubts, lambda one: one.id)
    )


def like_names(occurrences: Iterable[Occurrence]) -> tuple[LikeName, ...]:
    found = [
        LikeName(
            group[0].finding.name or group[0].finding.text,
            _photos(group),
            _sentence(group[0]),
            any(one.verdict == "doubtful" for one in group),
        )
        for group in _grouped(
            (one for one in occurrences if one.finding.shape == "other"), lambda one: one.name.key
        )
    ]
    return tuple(sorted(found, key=lambda one: (not one.doubtful, -one.photos, one.name)))


def _grouped(occurrences: Iterable[Occurrence], key: Callable[[Occurrence], str]) -> list[list[Occurrence]]:
    """Group the occurrences by key. In each group, capitals come last, and sentences before keywords."""
    groups: dict[str, list[Occurrence]] = {}
    for one in occurrences:
        groups.setdefault(key(one), []).append(one)
    return [
        sorted(group, key=lambda one: (one.finding.text.isupper(), one.finding.passage.label))
        for group in groups.values()
    ]


def _photos(group: Sequence[Occurrence]) -> int:
    return len({one.post.key for one in group})


def _sentence(one: Occurrence) -> str:
    passage = one.finding.passage
    start, end = passage.spans[one.finding.first][0], passage.spans[one.finding.last][1]
    if passage.label:
        return f"A keyword or field: {passage.text}"
    position, stretch = 0, []
    for sentence in sentences(passage.text):
        begin = passage.text.index(sentence, position)
        position = begin + len(sentence)
        stretch += [begin, position] * (position > start and begin < end)
    before, after = passage.text[stretch[0] : start], passage.text[end : stretch[-1]]
    before = before if len(before) <= _AROUND else "… " + before[-_AROUND:].partition(" ")[2]
    after = after if len(after) <= _AROUND else after[:_AROUND].rpartition(" ")[0] + " …"
    return " ".join((before + passage.text[start:end] + after).split())


def changes(report: ForgetReport) -> str:
    """A summary of the changes, such as "3 photos, 1 roster row and 2 drafts"."""
    rarer = {"accepted caption": report.accepted, "roster row": report.members}
    counts = {"photo": report.posts} | {noun: number for noun, number in rarer.items() if number}
    counts["draft"] = report.drafts + report.trimmed
    *parts, last = (f"{number:,} {noun}{'s' * (number != 1)}" for noun, number in counts.items())
    return f"{', '.join(parts)} and {last}"
