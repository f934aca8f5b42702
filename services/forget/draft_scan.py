"""Finds a forgotten person in drafts. A doubtful draft is dropped too, since it can be made again."""

from collections.abc import Iterator, Mapping
from typing import Any

from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.forgetting.findings import Finder
from cutline.ingest.forgetting.passage import passage
from cutline.services.forget.library_scan import LibraryScan

# The fields that hold photos' ids, keys and paths.
_REFERENCES = frozenset({"id", "key", "image", "evidence", "borrowed", "leans", "rests", "model", "photos"})


class DraftScanner:
    def __init__(self, scan: LibraryScan) -> None:
        self._finder, self._lookalikes = Finder(scan.person), scan.lookalikes
        gone = [one for one in scan.occurrences if one.verdict == "goes"]
        self._changed = {*scan.person.posts, *(name for one in gone for name in (one.post.key, one.post.id))}
        self._words = {one.finding.key for one in gone if one.finding.shape == "word"}
        self._left = {one.finding.key for one in scan.occurrences if one.verdict != "goes"}

    def mentions_person(self, fields: Mapping[str, Any], rests_on_person: bool = False) -> bool:
        """Whether the fields mention the person.

        A lone surname counts if the draft rests on a photo of the person, or if no photo keeps it.
        """
        strings = list(_strings(fields))
        rests = rests_on_person or any(text in self._changed for refers, text in strings if refers)
        for text in {passage(text, False) for refers, text in strings if not refers}:
            found = self._finder.findings(text)
            keys = {one.key for one in found if one.shape not in ("other", "thing")}
            words = {one.key for one in self._lookalikes.findings(text) if not any(map(one.overlaps, found))}
            keys |= words & (self._words | self._lookalikes.givens if rests else self._words)
            if keys and (rests or keys - self._left):
                return True
        return False

    def without(self, key: str, draft: StoredDraft) -> StoredDraft | None:
        """The draft without the person among its alternative names, or None if it mentions them elsewhere."""
        fields = draft.model_dump() | {"key": key}
        rests = any(text in self._changed for refers, text in _strings(fields) if refers)
        if self.mentions_person(fields | {"rivals": ()}, rests):
            return None
        rivals = tuple(one for one in draft.rivals if not self.mentions_person(one.model_dump()))
        return draft if rivals == draft.rivals else draft.changed(rivals=rivals)


def _strings(value: object, refers: bool = False) -> Iterator[tuple[bool, str]]:
    if isinstance(value, str):
        yield refers, value
    elif isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _strings(inner, name in _REFERENCES)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _strings(inner, refers)
