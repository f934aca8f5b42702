"""The texts that go into a catalogue's own columns, and the columns that get them."""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from cutline.captions.text.prepare import alt_text_of
from cutline.core.errors import CutlineError
from cutline.core.spelling import squash
from cutline.graph.posts.post_store import StoredPost
from cutline.ingest.text.clean import sentences
from cutline.ingest.text.placeholders import open_gap
from cutline.services.export.outgoing import Outgoing, caption_of
from cutline.services.review.provenance import field_provenance

FIELDS = {
    "title": "Title",
    "description": "Description",
    "alt_text": "Alt text",
    "transcription": "Transcription",
    "provenance": "Provenance",
}
_TITLE_LENGTH = 120


@dataclass(frozen=True)
class ColumnFiller:
    """Fills a catalogue's columns. `headings` maps fields to them; with none, Cutline's three are added."""

    headings: Mapping[str, str]
    drafts: bool = False

    def __post_init__(self) -> None:
        if unknown := [field for field in self.headings if field not in FIELDS]:
            raise CutlineError(f"{unknown[0]!r} cannot be filled. The fields are {', '.join(FIELDS)}.")
        keys = set(map(squash, self.headings.values()))
        if "" in keys or len(keys) < len(self.headings):
            raise CutlineError("Each field that is filled needs a column of its own.")

    def cells(self, stored: StoredPost, empty: Collection[str]) -> dict[str, str]:
        """The texts for the fields whose cells are `empty`. The provenance covers only those fields."""
        caption = caption_of(stored, self.drafts)
        one = Outgoing(
            stored, None if caption and open_gap(caption.text, stored.post) else caption, False, self.drafts
        )
        described, provenance = one.caption.text if one.caption else "", one.provenance
        transcription = stored.review.latest("transcription")
        read = field_provenance(stored, "transcription", self.drafts)
        found = {
            "title": (
                _title(described or stored.source.lead),
                f"Shortened by Cutline from the description. {provenance['caption']}".strip(),
            ),
            "description": (described, provenance["caption"]),
            "alt_text": ((one.alt_text or "") * self._describes_picture(stored), provenance["alt_text"]),
            "transcription": (transcription.text if transcription and read else "", read),
        }
        filled = {field: pair for field, pair in found.items() if field in empty and pair[0]}
        cells = {field: text for field, (text, _) in filled.items()}
        if "provenance" in empty and filled:
            cells["provenance"] = " ".join(f"{FIELDS[field]}: {said}" for field, (_, said) in filled.items())
        return {
            field: re.sub(r"\|\|+", "|", text) for field, text in cells.items()
        }  # DSpace would split there.

    def _describes_picture(self, stored: StoredPost) -> bool:
        """Whether the alt text describes the picture, unlike one that is only cut from a caption."""
        own, decided = stored.review.latest("alt_text"), stored.post.decided
        is_described = own is not None and bool(own.text) and (self.drafts or own.state != "draft")
        return is_described or bool(
            (decided and decided.alt_by_person) or (stored.draft and stored.draft.writer)
        )


def columns_of(headings: Mapping[str, str], header: Sequence[str], width: int) -> dict[str, int]:
    """Each field's column index. Headings that the table lacks get new columns, from `width` on."""
    keys, columns = list(map(squash, header)), {}
    for field, heading in headings.items():
        if heading in header or squash(heading) in keys:
            columns[field] = header.index(heading) if heading in header else keys.index(squash(heading))
        else:
            columns[field], width = width, width + 1
    return columns


def _title(caption: str) -> str:
    """The caption's first sentence, without its date."""
    text = next(iter(sentences(alt_text_of(caption))), "") if caption else ""
    text = re.sub(r" (?:is|are) pictured\b|(?<=[a-z]{3})\.$", "", text)
    return textwrap.shorten(text, _TITLE_LENGTH, placeholder="…")
