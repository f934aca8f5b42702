"""Logging in and out, the password, and API tokens."""

import re
from datetime import datetime
from typing import Any, cast

from flask import Blueprint, Flask, flash, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from cutline.core.errors import CutlineError
from cutline.services.library.access import LEAST_PASSWORD, mark_of
from cutline.web.admin_state import admin_state
from cutline.web.pages import query_arguments
from cutline.web.pages.template_filters import page

_LABEL = 60

pages = Blueprint("account", __name__)


def limit_guesses(app: Flask) -> None:
    """Only wrong passwords count, by address and by user."""
    limiter = Limiter(get_remote_address, app=app, storage_uri="memory://", headers_enabled=True)
    app.extensions["guesses"] = limiter  # Its decorators hold it only weakly.
    keys = {
        "10 per minute": get_remote_address,
        "30 per hour": lambda: g.user or query_arguments.text("user").casefold()[:80],
    }
    for rate, key in keys.items():
        limit = limiter.shared_limit(
            rate,
            "guesses",
            key_func=key,
            exempt_when=lambda: request.method != "POST",
            deduct_when=lambda _: g.get("wrong_password", False),
            error_message=f"There have been too many wrong passwords; {rate} are allowed.",
        )
        for endpoint in ("account.login", "account.password"):
            app.view_functions[endpoint] = cast(Any, limit)(app.view_functions[endpoint])


@pages.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    if request.method == "POST" and _verified(user := query_arguments.text("user"), "password"):
        _log_in(user)
    elif not g.user or request.method == "POST":
        return page("account/login.html")
    target = request.args.get("next", "")
    return redirect(
        target if re.fullmatch(r"/(?![/\\])[^\x00-\x20]*", target) else url_for("review.events"), 303
    )


@pages.post("/logout")
def logout() -> ResponseReturnValue:
    admin_state().access.revoke(g.user, mark_of(session["login"]))
    session.clear()
    return redirect(url_for("account.login"), 303)


@pages.get("/account")
def account() -> ResponseReturnValue:
    tokens = [
        (mark, one.label, datetime.fromtimestamp(one.made).date().isoformat())
        for mark, one in admin_state().access.tokens(g.user).items()
    ]
    return page(
        "account/account.html",
        tokens=tokens,
        new_token=session.pop("new_token", None),
        least=LEAST_PASSWORD,
        users=admin_state().access.users(),
    )


@pages.post("/account/password")
def password() -> ResponseReturnValue:
    with query_arguments.noting_problems():
        if _verified(g.user, "current"):
            if request.form.get("new") != request.form.get("again"):
                raise CutlineError("The two new passwords differ, so nothing was changed. Type them again.")
            admin_state().access.set_password(g.user, request.form.get("new", ""))
            _log_in(g.user)
            flash("Your password is changed, and your other logins have ended.")
            return redirect(url_for("account.account"), 303)
    return account()


@pages.post("/account/tokens")
def add_token() -> ResponseReturnValue:
    label = query_arguments.text("label")[:_LABEL] or "Token"
    session["new_token"] = admin_state().access.issue(g.user, label)
    return redirect(url_for("account.account"), 303)


@pages.post("/account/tokens/revoke")
def revoke_token() -> ResponseReturnValue:
    admin_state().access.revoke(g.user, query_arguments.text("mark"))
    flash("The token is revoked.")
    return redirect(url_for("account.account"), 303)


def _verified(user: str, field: str) -> bool:
    g.wrong_password = not admin_state().access.verify(user, request.form.get(field, ""))
    if g.wrong_password:
        g.problem = CutlineError("The user name or the password is wrong.")
    return not g.wrong_password


def _log_in(user: str) -> None:
    session.clear()
    session.permanent = True
    session["login"] = admin_state().access.issue(user)
