"""Which caption of a post leaves the library, and the options of an export."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from cutline.core.errors import CutlineError
from cutline.core.photo_programs import PROGRAMS, Naming
from cutline.core.records import Decision, Post
from cutline.graph.posts.post_store import StoredPost
from cutline.services.review.change_captions import decision_for, draft_of
from cutline.services.review.provenance import alt_text_entry, caption_provenance, field_provenance

Gps = Literal["keep", "coarse", "omit"]


@dataclass(frozen=True)
class ExportOptions:
    """The options of an export. With no destination or `naming`, captions go where `program` reads them.

    `reviewed` lets a decision replace the very caption that it was made over. `server_paths` may be switched
    off for somebody who is not to know where the files lie.
    """

    output: Path | None = None
    copies: Path | None = None
    embed: bool = False
    naming: Naming | None = None
    drafts: bool = False
    overwrite: bool = False
    overwrite_stamped: bool = False
    gps: Gps | None = None
    program: str | None = None
    reviewed: bool = False
    server_paths: bool = True
    profile: str | None = None
    dry_run: bool = False
    regions: bool = False
    spreadsheet: Path | None = None
    encoding: str | None = None  # Of the table that `spreadsheet` gives back.
    fill: Mapping[str, str] = field(default_factory=dict)  # The heading of its column for each field.

    def __post_init__(self) -> None:
        if self.program not in (None, *PROGRAMS):
            raise CutlineError(f"The program is one of {', '.join(PROGRAMS)}.")
        if self.gps not in (None, "keep", "coarse", "omit") or self.naming not in (None, "stem", "full"):
            raise CutlineError("gps is keep, coarse or omit, and naming is stem or full.")
        if sum(map(bool, (self.output, self.copies, self.embed, self.naming))) > 1:
            raise CutlineError("Give only one of --output, --copies, --embed and --naming.")
        others = (self.output, self.copies, self.embed, self.naming, self.regions, self.profile)
        if self.spreadsheet and (any(others) or self.gps not in (None, "keep")):
            raise CutlineError(
                "--spreadsheet gives a table back as it was, and goes with no other kind of export."
            )
        if self.fill and not self.spreadsheet:
            raise CutlineError("--fill goes with --spreadsheet.")
        if self.regions and self.output:
            raise CutlineError("--regions writes to sidecars, copies and photos, and not to --output.")
        if self.gps not in (None, "keep") and not (self.output or self.copies):
            raise CutlineError(
                "--gps applies to --copies and --output; a photo's own files keep their position."
            )

    @property
    def position(self) -> Gps:
        """What to do with GPS positions. By default, outputs and copies omit them and own files keep them."""
        return self.gps or ("omit" if self.output or self.copies else "keep")

    @property
    def follows_program(self) -> bool:
        return not (self.output or self.spreadsheet or self.copies or self.embed or self.naming)


@dataclass(frozen=True)
class Outgoing:
    """A post to export. `caption` is None if a human caption goes out as it is, or only an alt text does."""

    stored: StoredPost
    caption: Decision | None
    stamped: bool
    drafts: bool = False

    @property
    def alt_text(self) -> str | None:
        return ((entry := alt_text_entry(self.stored, self.drafts)) and entry.text) or None

    @property
    def provenance(self) -> dict[str, str]:
        """Who wrote and who checked each field that goes out."""
        return {
            "caption": caption_provenance(self.stored) if self.caption else "",
            "alt_text": field_provenance(self.stored, "alt_text", self.drafts),
        }

    @property
    def post(self) -> Post:
        return self.stored.post

    def at(self, files: tuple[str, ...]) -> "Outgoing":
        """The same export for another copy of the photo, which has these files."""
        if files == self.post.files:
            return self
        source = replace(self.stored.source, post=replace(self.post, files=files, image=files[0]))
        return replace(self, stored=replace(self.stored, source=source))

    @property
    def is_undone(self) -> bool:
        """Whether an editor has taken back a caption, which an earlier export may have written."""
        return not self.post.decided and any(one.editor for one in self.stored.review.history)


def caption_of(stored: StoredPost, drafts: bool) -> Decision | None:
    """A post's decided or edited caption, or else its draft if `drafts`, with its current alt text."""
    post, caption = stored.post, stored.post.decided
    if not caption and post.edited and post.description:
        before = Decision("", "draft", None, stored.draft.people if stored.draft else ())
        caption = decision_for(before, post.description, None, "")
    caption = caption or (draft_of(stored) if drafts else None)
    if caption and (entry := alt_text_entry(stored, drafts)):
        return replace(caption, alt_text=entry.text or None, alt_by_person=entry.state == "edited")
    return caption


def blurred(lat: float | None, lon: float | None, gps: Gps) -> tuple[float, float] | None:
    """The position to export: exact, None, or rounded to a tenth of a degree (about 11 km)."""
    if lat is None or lon is None or gps == "omit":
        return None
    return (round(lat, 1), round(lon, 1)) if gps == "coarse" else (lat, lon)
