"""A sentence whose names stay marked while it is edited."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cutline.core.records import Kind


@dataclass(frozen=True)
class Mark:
    """A name, or a slot for one. `kind` is None for the place of the date."""

    start: int
    end: int
    kind: Kind | None
    entity: str | None = None
    fine: str | None = None
    role: str | None = None  # The words for a person's role, directly before the name.


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    new: "str | Sentence" = ""


@dataclass(frozen=True)
class Sentence:
    text: str = ""
    marks: tuple[Mark, ...] = ()

    @classmethod
    def name(cls, text: str, kind: Kind | None, entity: str | None, fine: str | None = None) -> "Sentence":
        return cls(text, (Mark(0, len(text), kind, entity, fine),))

    def __add__(self, other: "str | Sentence") -> "Sentence":
        if isinstance(other, str):
            return Sentence(self.text + other, self.marks)
        return Sentence(self.text + other.text, self.marks + _shifted(other.marks, len(self.text)))

    def __radd__(self, other: str) -> "Sentence":
        return Sentence(other) + self

    def __bool__(self) -> bool:
        return bool(self.text)

    def part(self, start: int, end: int) -> "Sentence":
        inside = [mark for mark in self.marks if start <= mark.start and mark.end <= end]
        return Sentence(self.text[start:end], _shifted(inside, -start))

    def spelling(self, mark: Mark) -> str:
        return self.text[mark.start : mark.end]

    @property
    def names(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind]

    @property
    def entities(self) -> list[str]:
        return list(dict.fromkeys(mark.entity for mark in self.marks if mark.entity))

    @property
    def masked(self) -> str:
        """The text at the same offsets, with \\1 for a person, \\2 for another name and \\3 for the date."""
        letters = list(self.text)
        for mark in self.marks:
            code = "\3" if mark.kind is None else "\1" if mark.kind == "Person" else "\2"
            letters[mark.start : mark.end] = code * (mark.end - mark.start)
        return "".join(letters)

    def edit(self, edits: Iterable[Edit]) -> "Sentence":
        """Apply edits. Of two that overlap, the first in the text counts. A name is never cut in two."""
        result, position = Sentence(), 0
        for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
            start = min([edit.start, *(m.start for m in self.marks if m.start < edit.start < m.end)])
            end = max([edit.end, *(m.end for m in self.marks if m.start < edit.end < m.end)])
            if start >= position:
                result, position = result + self.part(position, start) + edit.new, end
            elif not edit.new:
                position = max(position, end)
        return result + self.part(position, len(self.text))

    def sub(self, pattern: re.Pattern[str] | str, new: str = "") -> "Sentence":
        """Replace a pattern in the masked text, so that the words of a name cannot match."""
        found = list(re.finditer(pattern, self.masked))
        return self.edit(Edit(*match.span(), match.expand(new)) for match in found) if found else self

    def with_slots(self) -> str:
        """The text as a template in the first paper's form: "<Astronaut> stands on <Facility>"."""
        slots = (Edit(m.start, m.end, f"<{m.fine or m.kind}>" if m.kind else "<Date>") for m in self.marks)
        return self.edit(slots).text


def _shifted(marks: Iterable[Mark], by: int) -> tuple[Mark, ...]:
    return tuple(replace(mark, start=mark.start + by, end=mark.end + by) for mark in marks)


def series(items: Sequence[Sentence]) -> Sentence:
    """Join the items as a list: "A", "A and B", "A, B and C"."""
    result = Sentence()
    for index, item in enumerate(items):
        result += ("" if index == 0 else " and " if index == len(items) - 1 else ", ") + item
    return result
