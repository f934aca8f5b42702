"""Decide which name matches in a photo are the forgotten person, from the photo and the stored decision."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from cutline.core.records import Batch, Post
from cutline.graph.names.name_decisions import ForgottenPerson
from cutline.ingest.forgetting.findings import Finder, Finding, hashed, with_particles
from cutline.ingest.forgetting.passage import Passage, passage

# An `open` finding is a doubtful surname against which the photo says nothing, so the library may settle it.
Verdict = Literal["goes", "open", "doubtful", "stays"]

BATCH_LABELS = ("tags", "event", "venue", "city", "credit", "template", "teams")
POST_LABELS = (
    "tags",
    "event",
    "venue",
    "city",
    "credit",
    "people",
    "albums",
    "labels",
    "owner",
    "license",
    "url",
)
_SPOUSES = ("mrs", "lady")
COURTESIES = (*_SPOUSES, "mr", "ms", "miss")


@dataclass(frozen=True)
class JudgedFinding:
    finding: Finding
    verdict: Verdict


def passages_of(post: Post) -> list[Passage]:
    decision = post.decision
    texts = [post.description, post.title, *((decision.text, decision.alt_text) if decision else ())]
    labels = [
        *_values(post, POST_LABELS),
        *_values(post.batch, BATCH_LABELS),
        *_values(post.from_path, BATCH_LABELS),
        *(tag for tag, _ in post.typed),
        *(region.name for region in post.regions),
        *(decision.people if decision else ()),
    ]
    return [
        *(passage(text, False) for text in dict.fromkeys(texts) if text),
        *(passage(text, True) for text in dict.fromkeys(labels) if text),
    ]


def _values(record: Post | Batch, names: Iterable[str]) -> Iterator[str | None]:
    for name in names:
        value = getattr(record, name)
        yield from value if isinstance(value, tuple) else [value]


def photo_marks(post: Post) -> tuple[str, str]:
    """Hashes of a photo's key and of its id and time, as a table read from another folder gets new keys."""
    return hashed(post.key), hashed(f"{post.id} {post.time}")


def marks(post: Post, finding: Finding) -> set[str]:
    """The hashes that identify this form of a name in this photo, in a person's `taken` and `spared`."""
    return {f"{photo} {hashed(finding.form)}" for photo in photo_marks(post)}


def word_at(passage: Passage, at: int) -> Finding:
    return Finding(passage, "word", with_particles(passage, at), at)


class MentionJudge:
    def __init__(self, person: ForgottenPerson) -> None:
        self.finder = Finder(person)
        self._posts, self._titles = frozenset(person.posts), frozenset(person.titles)
        self._taken, self._spared = frozenset(person.taken), frozenset(person.spared)
        self._marked = frozenset(mark.partition(" ")[0] for mark in person.taken)

    def is_spared(self, post: Post, finding: Finding) -> bool:
        return bool(self._spared and self._spared & marks(post, finding))

    def judge(self, passages: Iterable[Passage], post: Post | None = None) -> list[JudgedFinding]:
        """Give each match in the passages a verdict, reading them together as one photo's."""
        found = [one for text in passages for one in self._findings(text, post)]
        spared = {one for one in found if post and self.is_spared(post, one)}
        rivals = [one for one in found if one.shape == "other" or one in spared]
        own_titles = {one.title for one in found if one.shape == "full" and one not in spared} - {""}
        own_titles |= {one.title for one in found if hashed(one.title) in self._titles}
        own_titles -= {one.title for one in rivals}
        named = bool(post and post.key in self._posts) or any(
            (one.shape == "full" and one not in spared)
            or (one.shape == "surname" and one.title in own_titles and not rivals)
            for one in found
        )
        things = any(one.shape == "thing" for one in found)

        def verdict(one: Finding) -> Verdict:
            if post and self._taken & marks(post, one):
                return "goes"
            if one.shape in ("other", "thing"):
                return "stays"
            if one.shape in ("full", "unsure"):
                return "goes" if one.shape == "full" and one not in spared else "doubtful"
            own = one.title in own_titles
            explained = bool(rivals and not own) or (things and not one.title)
            if explained and not named:
                return "stays"
            if explained or one.shape == "loose" or (_is_relative(one) and not own):
                return "doubtful"
            return "goes" if named else "doubtful" if rivals else "open"

        return [JudgedFinding(one, verdict(one)) for one in found]

    def _findings(self, text: Passage, post: Post | None) -> list[Finding]:
        found = self.finder.findings(text)
        if not post:
            return found
        if found and text.label and text.text in _things_of(post):
            found = [_in_thing(one) for one in found]
        if not self._marked.isdisjoint(photo_marks(post)):
            words = (word_at(text, at) for at in range(len(text.keys)))
            found += [
                word
                for word in words
                if self._taken & marks(post, word)
                and not any(map(word.overlaps, found))
                and text.thing(word.first, word.last)[0] != "yes"
            ]
        return found


def _things_of(post: Post) -> set[str | None]:
    """The labels that the photo itself gives as places, teams and the like."""
    places = {*_values(post, ("venue", "city"))}
    for batch in (post.batch, post.from_path):
        places |= {*_values(batch, ("venue", "city", "teams"))}
    return (places | {tag for tag, kind in post.typed if kind != "Person"}) - {*post.people}


def _in_thing(found: Finding) -> Finding:
    """Reclassify a match in a label known to be a place, team or other thing.

    The venue "Home of Ada Vane" is still about her, and the venue "Ada Vane" may be a mistake.
    """
    text = found.passage
    if text.separator_before(found.last + 1) in ("'", "’") or (
        text.is_function_word(found.first - 1) and found.shape == "full"
    ):
        return found
    if found.shape == "full" and (found.first, found.last) == (0, len(text.keys) - 1):
        return replace(found, shape="unsure")
    return Finding(text, "thing", 0, len(text.keys) - 1)


def _is_relative(found: Finding) -> bool:
    """Whether the title suggests a relative, as in "Mrs. Reed" and "Ada Vane and Mr. Vane"."""
    coupled = found.passage.key(found.first - 2) in ("and", "with")
    return found.title in _SPOUSES or (found.title in COURTESIES and coupled)
