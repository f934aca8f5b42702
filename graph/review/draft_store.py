"""Each post's last draft. It is never evidence."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from cutline.graph.database import Database

CONFIDENT = 2  # A draft that needs no review is at least this sure.
_FLOORS = {"doubtful": -1, "check": 0, "ready": CONFIDENT}


def write_drafts(database: Database, drafts: Mapping[str, Mapping[str, Any] | None]) -> None:
    """None drops a post's draft."""
    rows = [
        (key, draft and json.dumps(draft), draft and _sureness(draft), (draft or {}).get("leans") or None)
        for key, draft in sorted(drafts.items())
    ]
    database.write("review/drafts_write", rows=rows)


def leaning_on(database: Database, keys: Sequence[str]) -> list[str]:
    """The posts whose last draft had one of these decided captions in its context."""
    return [row["key"] for row in database.read("review/posts_leaning", keys=keys)]


def level_of(draft: Mapping[str, Any]) -> str:
    """The review level, also of a draft from before there were three."""
    earlier = "ready" if not draft["needs_review"] else "check" if draft["caption"] else "doubtful"
    return str(draft.get("review", earlier))


def _sureness(draft: Mapping[str, Any]) -> float:
    """The order of review: by level, and within one by confidence."""
    return round(_FLOORS[level_of(draft)] + 0.99 * float(draft.get("confidence") or 0), 2)
