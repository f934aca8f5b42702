"""Logging in and out, the password, API tokens, and the other users."""

import re
from datetime import datetime
from typing import Any, cast

from flask import Blueprint, Flask, flash, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from cutline.core.errors import CutlineError
from cutline.services.library.access import LEAST_PASSWORD, ROLES, Role, key_hash
from cutline.web.admin_state import admin
from cutline.web.pages.query_arguments import catching_form_errors, text
from cutline.web.pages.template_filters import page
from cutline.web.roles import may, needs

_LABEL = 60

pages = Blueprint("account", __name__)


def limit_guesses(app: Flask) -> None:
    """Rate-limit wrong passwords, by IP address and by user."""
    limiter = Limiter(get_remote_address, app=app, storage_uri="memory://", headers_enabled=True)
    app.extensions["guesses"] = limiter  # Its decorators hold it only weakly.
    keys = {
        "10 per minute": get_remote_address,
        "30 per hour": lambda: g.user or text("user").casefold()[:80],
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
    if request.method == "POST" and _verified(user := text("user"), "password"):
        _log_in(user)
    elif not g.user or request.method == "POST":
        return page("account/login.html")
    target = request.args.get("next", "")
    return redirect(
        target if re.fullmatch(r"/(?![/\\])[^\x00-\x20]*", target) else url_for("review.events"), 303
    )


@pages.post("/logout")
@needs("viewer")
def logout() -> ResponseReturnValue:
    admin.access.revoke(g.user, key_hash(session["login"]))
    session.clear()
    return redirect(url_for("account.login"), 303)


@pages.get("/account")
def account() -> ResponseReturnValue:
    tokens = [
        (mark, one.label, one.role, datetime.fromtimestamp(one.made).date().isoformat())
        for mark, one in admin.access.tokens(g.user).items()
    ]
    return page(
        "account/account.html",
        tokens=tokens,
        new_token=session.pop("new_token", None),
        least=LEAST_PASSWORD,
        roles=[one for one in reversed(ROLES) if may(one)],
    )


@pages.post("/account/password")
@needs("viewer")
def password() -> ResponseReturnValue:
    with catching_form_errors():
        if _verified(g.user, "current"):
            if request.form.get("new") != request.form.get("again"):
                raise CutlineError("The two new passwords differ, so nothing was changed. Type them again.")
            admin.access.set_password(g.user, request.form.get("new", ""))
            _log_in(g.user)
            flash("Your password is changed, and your other logins have ended.")
            return redirect(url_for("account.account"), 303)
    return account()


@pages.post("/account/tokens")
@needs("viewer")
def add_token() -> ResponseReturnValue:
    label = text("label")[:_LABEL] or "Token"
    session["new_token"] = admin.access.issue(g.user, label, _role(g.role))
    return redirect(url_for("account.account"), 303)


@pages.post("/account/tokens/revoke")
@needs("viewer")
def revoke_token() -> ResponseReturnValue:
    admin.access.revoke(g.user, text("mark"))
    flash("The token is revoked.")
    return redirect(url_for("account.account"), 303)


@pages.get("/users")
@needs("administrator")
def users() -> ResponseReturnValue:
    found, fresh = admin.access.roles(), session.pop("new_password", None)
    return page("account/users.html", users=found, roles=ROLES, fresh=fresh)


@pages.post("/users")
@needs("administrator")
def add_user() -> ResponseReturnValue:
    access, user = admin.access, text("user").casefold()
    with catching_form_errors():
        if user in access.users():
            raise CutlineError(f"There is a user {user} already.")
        session["new_password"] = {"user": user, "password": access.add_user(user, _role("editor"))}
        return redirect(url_for("account.users"), 303)
    return users()


@pages.post("/users/change")
@needs("administrator")
def change_user() -> ResponseReturnValue:
    access, user = admin.access, text("user")
    with catching_form_errors():
        if (role := access.roles().get(user)) is None:
            raise CutlineError("There is no such user any more.")
        match text("action"):
            case "role":
                access.set_role(user, role := _role(role))
                flash(f"The role of {user} is now {role}.")
            case _ if user == g.user:
                raise CutlineError(
                    "Change your own password on your own page. Only another administrator can remove you."
                )
            case "password":
                session["new_password"] = {"user": user, "password": access.add_user(user)}
            case "remove":
                access.remove_user(user)
                flash(f"{user} is removed.")
        return redirect(url_for("account.account" if user == g.user else "account.users"), 303)
    return users()


def _role(usual: Role) -> Role:
    return next((one for one in ROLES if one == text("role").lower()), usual)


def _verified(user: str, field: str) -> bool:
    g.wrong_password = not admin.access.verify(user, request.form.get(field, ""))
    if g.wrong_password:
        g.problem = CutlineError("The user name or the password is wrong.")
    return not g.wrong_password


def _log_in(user: str) -> None:
    session.clear()
    session.permanent = True
    session["login"] = admin.access.issue(user)
