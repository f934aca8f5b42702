"""Hides exact positions and the server's paths from users with the viewer role."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from cutline.core.spelling import is_position
from cutline.graph.review.contact_sheet import SheetPost
from cutline.services.review import redraft
from cutline.services.review.photo_details import Photo
from cutline.web.admin_state import admin
from cutline.web.page_messages import without_folders
from cutline.web.roles import may

_MESSAGES = {"about", "cause", "error", "file", "messages", "notes", "reason", "why"}


def fresh_photo(found: SheetPost) -> Photo:
    photo = redraft.fresh_photo(admin.workspace, found)
    return (
        photo
        if may("editor")
        else replace(photo, tags=tuple(one for one in photo.tags if not is_position(one)))
    )


def without_paths(value: Any, name: str = "") -> Any:
    """An API response without server paths or exact positions. Ids and refs replace collections and keys."""
    if isinstance(value, list):
        return [without_paths(item, name) for item in value]
    if isinstance(value, dict):
        kept = {field: without_paths(item, field) for field, item in value.items()}
        kept |= {"examples": []} if kept.get("field") in ("lat", "lon") else {}
        return (
            kept
            | ({"collection": kept["id"]} if "collection" in kept else {})
            | ({"key": kept["ref"]} if {"key", "ref"} <= kept.keys() else {})
        )
    if not isinstance(value, str):
        return value
    if name in _MESSAGES:
        return without_folders(value)
    return (
        PurePath(value).name if name == "image" else "" if name == "keyword" and is_position(value) else value
    )
