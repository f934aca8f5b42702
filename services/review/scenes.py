"""The scenes of a sheet, in the order in which captioning them saves the most typing."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.captions.gather.scenes import SceneFrame, most_typical, scenes_of
from cutline.graph.database import Row
from cutline.graph.review.contact_sheet import View, sheet_keys
from cutline.graph.review.related_posts import frame_rows
from cutline.services.caption.draft_captions import MODEL_LOCK, open_vision
from cutline.services.library.workspace import Workspace
from cutline.services.review.refresh import logged

_MOST_EMBEDDED = (
    48  # A page waits for so many pictures to be looked at. Others go by their time and keywords.
)


@dataclass(frozen=True)
class Scene:
    """The keys of a scene's uncaptioned frames, the most helpful first, and of its captioned ones."""

    open: tuple[str, ...]
    captioned: tuple[str, ...]


def sheet_scenes(workspace: Workspace, view: View, beside: Sequence[str] = ()) -> list[Scene]:
    """A sheet's scenes. The whole library's sheet uses only its drafts and the posts with keys `beside`."""
    whole = View(view.event, view.shoot, "all" if view.event or view.shoot else "drafts", order="time")
    return find_scenes(
        workspace, [*sheet_keys(workspace.database, whole, 0, sys.maxsize // 2), *beside], _MOST_EMBEDDED
    )


def find_scenes(workspace: Workspace, keys: Sequence[str], most_embedded: int) -> list[Scene]:
    """The scenes with uncaptioned frames. Those with no caption at all come first, then the largest."""
    rows = {row["key"]: row for row in frame_rows(workspace.database, keys)}
    found = []
    for frames in scenes_of(frames_of(workspace, list(rows.values()), most_embedded)):
        if waiting := [one for one in frames if rows[one.key]["is_open"]]:
            first = most_typical(waiting)
            written = (one.key for one in frames if not rows[one.key]["is_open"])
            found.append(
                Scene((first.key, *(one.key for one in waiting if one is not first)), tuple(written))
            )
    return sorted(found, key=lambda one: (bool(one.captioned), -len(one.open)))


def frames_of(workspace: Workspace, rows: Sequence[Row], most_embedded: int) -> list[SceneFrame]:
    paths = [row["image"] for row in rows if row["image"]]
    with open_vision(workspace, bool(paths), logged) as vision:
        embeddings = vision.cached_image_embeddings(paths) if vision else {}
        if vision and (unseen := [one for one in paths if one not in embeddings][:most_embedded]):
            with MODEL_LOCK:
                embeddings |= vision.image_embeddings(unseen)
    return [
        SceneFrame(
            row["key"], row["time"], row["has_clock"], frozenset(row["tags"]), embeddings.get(row["image"])
        )
        for row in rows
    ]
