"""Find the fields that a user changed in a form, so that saving keeps a colleague's newer changes."""

import json
from collections.abc import Mapping
from typing import Any

from flask import g, request
from werkzeug.exceptions import BadRequest

from cutline.core.errors import Conflict

_SHORT = 80


def shown_values(now: Mapping[str, Any]) -> dict[str, Any]:
    """The values that the form showed, from its hidden field, or else `now`."""
    try:
        return dict(json.loads(request.form["shown_values"]) if "shown_values" in request.form else now)
    except (ValueError, TypeError, RecursionError):
        raise BadRequest("The form is damaged. Load its page again.") from None


def changed_fields(typed: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, Any]:
    """The typed values that differ from what the form showed. Values are those of JSON, and all empty ones
    are equal.

    A field that somebody else has changed too is refused once. The form comes back as it was sent.
    """
    shown = shown_values(now)
    changed = {name: value for name, value in typed.items() if _differ(value, shown.get(name))}
    newer = {
        name: now.get(name)
        for name, value in changed.items()
        if _differ(now.get(name), shown.get(name)) and _differ(now.get(name), value)
    }
    g.shown_values = shown | newer
    if newer:
        theirs = next(iter(newer.values()))
        said = f" to “{theirs[:_SHORT]}”" if theirs and isinstance(theirs, str) else ""
        raise Conflict(
            f"Since you opened this page, somebody has changed one of the same fields{said}. "
            "Nothing was saved. Save again to replace their change with yours."
        )
    return changed


def _differ(one: object, other: object) -> bool:
    return (one or None) != (other or None)
