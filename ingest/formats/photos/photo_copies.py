"""Keeps track of a photo that has copies in several folders."""

from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from cutline.core.records import Post

Place = tuple[str, ...]  # The photo's files there.
_MAX_COPIES = 20  # Other places that are remembered.


def merge_copy(post: Post, earlier: Post) -> Post:
    """Merge a photo just read with its stored post, recording where its other copies are.

    The latest reading gives the record, unless it is of a copy that lacks the sidecar or the metadata.
    """
    others = [one for one in (earlier.files, *earlier.copies) if set(one).isdisjoint(post.files)]
    named = not Path(post.files[0]).is_relative_to(post.collection)  # Else its folder names its shoot.
    is_copy = earlier.files in others and is_there(earlier.files)
    is_update = named and post.collection == earlier.collection
    kept = earlier if post.partial else post
    if is_copy and not (post.partial or is_update) and _lacks_metadata(post, earlier):
        kept = replace(_filled_from_copy(earlier, post), collection=post.collection)
    if not named and (
        any(map(is_there, others)) or not Path(earlier.files[0]).is_relative_to(earlier.collection)
    ):
        kept = replace(kept, collection=earlier.collection)
    copies = {one for one in (*others, post.files) if set(one).isdisjoint(kept.files) and _may_be_there(one)}
    return replace(kept, copies=tuple(sorted(copies, key=lambda one: (not is_there(one), one))[:_MAX_COPIES]))


def is_there(place: Place) -> bool:
    with suppress(OSError):
        return Path(place[0]).is_file()
    return False


def _may_be_there(place: Place) -> bool:
    """Whether the file exists, or its folder is missing too, as when a drive is disconnected."""
    with suppress(OSError):
        return is_there(place) or not Path(place[0]).parent.is_dir()
    return True


def _lacks_metadata(copy: Post, original: Post) -> bool:
    if copy.sidecars or copy.edited:
        return False
    return bool(original.sidecars) or not (copy.keywords or copy.description)


def _filled_from_copy(original: Post, copy: Post) -> Post:
    """The original with its gaps filled from the copy, and the keywords and people of both."""
    added: dict[str, Any] = {
        one.name: getattr(copy, one.name) for one in fields(Post) if getattr(original, one.name) is None
    }
    for name in ("tags", "people", "typed"):
        added[name] = tuple(dict.fromkeys((*getattr(original, name), *getattr(copy, name))))
    return replace(original, **added)
