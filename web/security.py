"""The checks on every request: login, role, size limits and CSRF, and the security headers."""

import secrets
from datetime import timedelta

from flask import Flask, Response, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import CSRFProtect
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from cutline.services.library.access import LOGIN_SECONDS
from cutline.services.shoots.pending_uploads import MAX_FILES
from cutline.web import roles
from cutline.web.admin_state import AdminState, admin

OPEN = ("health", "account.login")
MAX_BODY = 2_000_000
_UPLOADS = (
    "shoots.create",
    "shoots.add",
    "shoots.arrive",
    "rosters.add",
    "watches.create",
    "api.upload",
    "api_shoots.create_shoot",
    "api_shoots.add_to_shoot",
)
_FOR_TOKENS = ("openapi", "review.picture")
_FIELDS = 50
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def install(app: Flask, state: AdminState, https: bool) -> None:
    app.config.update(
        SECRET_KEY=state.access.secret(),
        SESSION_COOKIE_NAME=f"cutline-{state.folder.identity()[:8]}",  # Cookies know no ports.
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=https,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(seconds=LOGIN_SECONDS),
        MAX_CONTENT_LENGTH=MAX_BODY,
        MAX_FORM_MEMORY_SIZE=MAX_BODY,
        MAX_FORM_PARTS=MAX_FILES + _FIELDS,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_SSL_STRICT=False,  # It compares the referrer with Host, which a proxy may rewrite.
        WTF_CSRF_TIME_LIMIT=None,
    )
    csrf = CSRFProtect(app)

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        api, token = request.path.startswith("/api/"), _token()
        holder = state.access.holder(token or session.get("login", ""))
        g.user = holder.user if holder and bool(holder.label) == bool(token) else None
        g.role = holder.role if holder and g.user else None
        if not (g.user or request.endpoint in OPEN):
            if api or token or request.method != "GET" or request.endpoint in ("static", *_FOR_TOKENS):
                raise Unauthorized(
                    "Log in, or send an API token.", www_authenticate=WWWAuthenticate("Bearer")
                )
            return redirect(url_for("account.login", next=request.full_path.rstrip("?")))
        if request.endpoint not in OPEN:
            roles.check_route()
        if request.endpoint in _UPLOADS:
            request.max_content_length = state.settings.upload_mb * 1_000_000
        if not token:
            csrf.protect()
        return None

    app.after_request(_add_security_headers)
    app.jinja_env.globals.update(nonce=_nonce, may=roles.may)


def too_large() -> str:
    if request.endpoint in _UPLOADS:
        limit = admin.settings.upload_mb
        return (
            f"An upload may have {MAX_FILES} files and {limit:,} MB; the setting upload_mb raises the size."
        )
    return f"A request may have {MAX_BODY // 1_000_000} MB."


def _token() -> str | None:
    """The request's bearer token. It counts only for the API and the pictures, not for pages."""
    given = request.authorization
    matching = request.path.startswith("/api/") or request.endpoint in _FOR_TOKENS
    return given.token if given and given.type == "bearer" and matching else None


def _nonce() -> str:
    return str(g.setdefault("nonce", secrets.token_urlsafe()))


def _add_security_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY.format(_nonce())
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
