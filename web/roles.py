"""Role checks. By default a viewer may read and a change needs an editor; a route can override that."""

from collections.abc import Callable
from typing import TypeVar

from flask import current_app, g, request
from werkzeug.exceptions import Forbidden

from cutline.services.library.access import ROLES, Role

View = TypeVar("View", bound=Callable[..., object])


def needs(role: Role) -> Callable[[View], View]:
    """A decorator that sets the least role for a route. Put it below the route's own decorator."""

    def marked(view: View) -> View:
        view.__dict__["role"] = role
        return view

    return marked


def may(role: Role) -> bool:
    return g.get("role") in ROLES[ROLES.index(role) :]


def require(role: Role) -> None:
    if not may(role):
        raise Forbidden(f"Only {'an editor or ' * (role == 'editor')}an administrator may do that.")


def check_route() -> None:
    if view := current_app.view_functions.get(request.endpoint or ""):
        require(getattr(view, "role", "viewer" if request.method in ("GET", "HEAD", "OPTIONS") else "editor"))
