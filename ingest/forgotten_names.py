"""Keep forgotten people out of posts. The library holds only hashes of their names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cutline.core.records import Batch, Decision, Post, Region
from cutline.graph.database import Database
from cutline.graph.names.name_decisions import ForgottenPerson, read_forgotten
from cutline.ingest.forgetting.passage import Passage, passage
from cutline.ingest.forgetting.verdicts import (
    BATCH_LABELS,
    POST_LABELS,
    JudgedFinding,
    MentionJudge,
    passages_of,
)
from cutline.ingest.text.placeholders import REMOVED


@dataclass(frozen=True)
class ForgottenNames:
    people: Sequence[ForgottenPerson]

    @classmethod
    def of(cls, database: Database) -> "ForgottenNames":
        return cls(read_forgotten(database))

    @cached_property
    def _judges(self) -> list[MentionJudge]:
        return list(map(MentionJudge, self.people))

    def _judged(self, passages: Sequence[Passage], post: Post | None = None) -> list[JudgedFinding]:
        return [one for judge in self._judges for one in judge.judge(passages, post)]

    def is_spelling(self, key: str) -> bool:
        return any(judge.finder.is_spelling(key) for judge in self._judges)

    def named_in(self, text: str | None) -> bool:
        """Whether the text, on its own, surely names a forgotten person."""
        judged = self._judged([passage(text, False)]) if self.people and text else ()
        return any(one.verdict == "goes" for one in judged)

    def may_be_in(self, text: str) -> bool:
        """Whether anything in the text could be a forgotten person's name."""
        judged = self._judged([Passage(text, False)]) if self.people else ()
        return any(one.finding.shape not in ("other", "thing") for one in judged)

    def is_anothers(self, name: str) -> bool:
        """Whether the name is that of a forgotten person's namesake, or of a thing named after them."""
        judged = self._judged([passage(name, True)])
        return bool(judged) and all(one.verdict == "stays" for one in judged)

    def redacted(self, text: str, post: Post) -> str:
        """Remove forgotten names from another text of the post's file, with the post as context."""
        if not (self.people and self.may_be_in(text)):
            return text
        title = "\n\n".join(filter(None, (post.title, post.description)))
        return self.without(replace(post, title=title, description=text, decision=None)).description or ""

    def without(self, post: Post) -> Post:
        """The post with forgotten names redacted from its texts, and tags and fields with them dropped."""
        gone: dict[tuple[str, bool], list[tuple[int, int]]] = {}
        for one in self._judged(passages_of(post), post) if self.people else ():
            if one.verdict == "goes":
                within = one.finding.passage
                gone.setdefault((within.text, within.label), []).append(one.finding.extent)
        if not gone:
            return post

        def redacted(text: str | None) -> str | None:
            return text and _redacted(text, gone.get((text, False), ()))

        def kept(record: Post | Batch | Decision | Region, *names: str) -> dict[str, Any]:
            values = {name: getattr(record, name) for name in names}
            return {
                name: tuple(one for one in value if (one, True) not in gone)
                if isinstance(value, tuple)
                else None
                for name, value in values.items()
                if isinstance(value, tuple) or (value, True) in gone
            }

        if decision := post.decision:
            text = redacted(decision.text) or ""
            sound = text == decision.text and redacted(decision.alt_text) == decision.alt_text
            alt_text = decision.alt_text if sound else None
            # An editor's own words stay. Those that were only accepted can be drafted again.
            stays = decision.state == "edited" or text == decision.text
            decision = (
                replace(decision, text=text, alt_text=alt_text, **kept(decision, "people")) if stays else None
            )
        return replace(
            post,
            description=redacted(post.description),
            title=redacted(post.title),
            typed=tuple(pair for pair in post.typed if (pair[0], True) not in gone),
            regions=tuple(replace(one, **kept(one, "name")) for one in post.regions),
            decision=decision,
            batch=replace(post.batch, **kept(post.batch, *BATCH_LABELS)),
            from_path=replace(post.from_path, **kept(post.from_path, *BATCH_LABELS)),
            **kept(post, *POST_LABELS),
        )


def _redacted(text: str, extents: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(extents):
        if start >= position:
            pieces += [text[position:start], REMOVED]
        position = max(position, end)
    return "".join(pieces) + text[position:]
