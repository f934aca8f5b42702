"""Run a form only once if it arrives twice, as after a double click, and answer both requests.

Every form that has done its work answers with a redirect, so a reload never sends it again.
"""

import secrets
import time
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from flask import Flask, Response, g, redirect, request, session
from flask.typing import ResponseReturnValue

from cutline.core.spelling import digest

_KEPT_SECONDS = 10  # After that, whoever sends the same form again means it.
_NOT_RESTORED = {"text", "alt_text"}  # The caption's page knows which of its words were typed.
_SECRET = {"csrf_token", "showing", "shown_values", "password", "current", "new", "again", "key", "url"}


@dataclass
class _Submission:
    turn: Lock = field(default_factory=Lock)
    ended: float | None = None
    location: str | None = None
    session: dict[str, Any] = field(default_factory=dict)


def install(app: Flask) -> None:
    """Add the hooks that detect repeated forms. Call it after `security.install`, which sets the user."""
    sendings: dict[str, _Submission] = {}
    guard = Lock()

    @app.before_request
    def wait_for_the_first() -> ResponseReturnValue | None:
        if request.method != "POST" or not g.user or "showing" not in request.form:
            return None
        with guard:
            past = time.monotonic() - _KEPT_SECONDS
            for key in [key for key, one in sendings.items() if one.ended and one.ended < past]:
                del sendings[key]
            sending = sendings.setdefault(_fingerprint(), _Submission())
        sending.turn.acquire()
        g.sending = sending
        if not sending.location:
            return None
        session.update(sending.session)  # The browser has dropped the first answer, with its messages.
        return redirect(sending.location, 303)

    @app.after_request
    def keep_the_answer(response: Response) -> Response:
        if (sending := g.get("sending")) and response.status_code == 303:
            sending.location, sending.session = response.location, dict(session)
        return response

    @app.teardown_request
    def let_the_next_in(_: BaseException | None) -> None:
        if sending := g.pop("sending", None):
            sending.ended = time.monotonic()
            sending.turn.release()

    app.jinja_env.globals.update(showing=_render_token, refused_form=_refused_form)


def _render_token() -> str:
    """A random token that identifies this rendering of a page."""
    return str(g.setdefault("showing", secrets.token_hex(16)))


def _fingerprint() -> str:
    files = [file.filename for _, file in request.files.items(multi=True)]
    return digest(repr((g.user, request.full_path, list(request.form.items(multi=True)), files)))


def _refused_form() -> dict[str, list[str]] | None:
    """The values of a rejected form, without secrets or captions, for the page to fill in again."""
    if request.method != "POST" or not g.get("problem"):
        return None
    return {name: values for name, values in request.form.lists() if name not in _SECRET | _NOT_RESTORED}
