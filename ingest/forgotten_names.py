"""Keep forgotten people out of posts. The library holds only hashes of their names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cutline.core.records import Batch, Post
from cutline.core.spelling import digest, squash
from cutline.graph.database import Database
from cutline.graph.names.name_decisions import ForgottenPerson, read_forgotten
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.text.placeholders import REMOVED

_WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*+)++")
_JOINT = re.compile(r"""[\s_.,'’"“”()-]{1,4}""")
_LONGEST_NAME = 6  # Words.


def hashed(key: str) -> str:
    return digest(f"forgotten {key}")


@dataclass(frozen=True)
class Forgotten:
    people: Sequence[ForgottenPerson]

    @classmethod
    def of(cls, database: Database) -> "Forgotten":
        return cls(read_forgotten(database))

    @cached_property
    def _by_spelling(self) -> dict[str, ForgottenPerson]:
        return {spelling: person for person in self.people for spelling in person.spellings}

    @cached_property
    def _lengths(self) -> frozenset[int]:
        return frozenset(length for person in self.people for length in person.lengths)

    def _spelled(self, key: str) -> ForgottenPerson | None:
        return self._by_spelling.get(hashed(key)) if len(key) in self._lengths else None

    def is_spelling(self, key: str) -> bool:
        return self._spelled(key) is not None

    def named_in(self, text: str | None) -> bool:
        return bool(self.people and text and any(self._spans(text, set())))

    def unrivalled(self, draft: StoredDraft) -> StoredDraft:
        """The draft without the names that it only offers, where they have so much as one of the surnames."""
        surnames = {person.surname for person in self.people}
        rivals = tuple(one for one in draft.rivals if not any(self._spans(one.name, surnames)))
        return draft if rivals == draft.rivals else draft.changed(rivals=rivals)

    def in_draft(self, draft: StoredDraft) -> bool:
        """Whether it names one of them anywhere: in the caption, the shortlist, a reason or a credit."""
        texts = (
            draft.caption,
            draft.reason,
            draft.background,
            *draft.shortlist,
            *draft.people,
            *(source.author for name in draft.names for source in name.sources),
            *(one.name for one in draft.cast),
            *draft.request.include,
            *draft.request.exclude,
            *draft.alternatives,
        )
        return any(map(self.named_in, texts))

    def _spans(self, text: str, surnames: set[str]) -> Iterator[tuple[int, int, str]]:
        """Each name, in full, inverted, with middle names or as one of `surnames`, with its surname."""
        words = list(_WORD.finditer(text))
        keys = [squash(word[0]) for word in words]
        at = 0
        while at < len(words):
            found = None
            for last in range(at, min(at + _LONGEST_NAME, len(words))):
                joint = text[words[last - 1].end() : words[last].start()] if last > at else " "
                if not _JOINT.fullmatch(joint):
                    break
                forms = ["".join(keys[at : last + 1])]
                if last == at + 1 and "," in joint:
                    forms.append(keys[last] + keys[at])
                between = text[words[at].end() : words[last].start()]
                if at < last <= at + 3 and between.istitle() and "," not in between:
                    forms.append(keys[at] + keys[last])
                if person := next(filter(None, map(self._spelled, forms)), None):
                    found = last, person.surname
            if (
                not found
                and surnames
                and hashed(keys[at]) in surnames
                and (words[at][0][0].isupper() or len(words) == 1)
            ):
                found = at, hashed(keys[at])
            if found:
                yield words[at].start(), words[found[0]].end(), found[1]
            at = (found[0] if found else at) + 1

    def without(self, post: Post) -> Post:
        """The post without those names in its texts, and without the tags and fields that hold them."""
        if not self.people:
            return post
        texts = (post.description, post.title, post.decision and post.decision.text, *post.keywords)
        surnames = {surname for text in texts for *_, surname in self._spans(text or "", set())}
        surnames |= {person.surname for person in self.people if post.key in person.posts}

        def redacted(text: str | None) -> str | None:
            pieces, position = [], 0
            for start, end, _ in self._spans(text or "", surnames):
                pieces += [(text or "")[position:start].removesuffix("#"), REMOVED]
                position = end
            return text and "".join(pieces) + text[position:]

        def kept(record: Post | Batch, *names: str) -> dict[str, Any]:
            values = {name: getattr(record, name) for name in names}
            return {
                name: tuple(one for one in value if redacted(one) == one)
                if isinstance(value, tuple)
                else value
                if redacted(value) == value
                else None
                for name, value in values.items()
            }

        decision = post.decision
        if decision and (text := redacted(decision.text) or "") != decision.text:
            decision = (
                replace(decision, text=text, alt_text=None, people=()) if decision.state == "edited" else None
            )
        shared = ("tags", "event", "venue", "city", "credit")
        return replace(
            post,
            description=redacted(post.description),
            title=redacted(post.title),
            typed=tuple(pair for pair in post.typed if redacted(pair[0]) == pair[0]),
            regions=tuple(
                one if redacted(one.name) == one.name else replace(one, name=None) for one in post.regions
            ),
            decision=decision,
            batch=replace(post.batch, **kept(post.batch, *shared, "template", "teams")),
            from_path=replace(post.from_path, **kept(post.from_path, *shared)),
            **kept(post, *shared, "people", "albums", "owner", "license", "url"),
        )
