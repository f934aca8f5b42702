"""The page on which an administrator chooses the writer, and tries it on a photo."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.core.errors import CutlineError
from cutline.graph.review.post_cards import cards_by_key
from cutline.services.caption import writer_setup
from cutline.services.caption.writer_setup import PROGRAMS, WriterChoice, WriterTrial, outside_host
from cutline.services.library.change_settings import fixed_settings
from cutline.web.admin_state import admin
from cutline.web.pages.query_arguments import catching_form_errors, text
from cutline.web.pages.template_filters import page
from cutline.web.roles import needs

_BUILT_IN, _OTHER = "built-in", "other"

pages = Blueprint("writer", __name__)


@pages.get("/writer")
@needs("administrator")
def form() -> ResponseReturnValue:
    return _page()


@pages.post("/writer")
@needs("administrator")
def submit() -> ResponseReturnValue:
    with catching_form_errors():
        choice = _choice()
        if choice and "try" in request.form:
            return _page(writer_setup.try_writer(admin.workspace, choice))
        if "try" in request.form:
            raise CutlineError("Choose a program to try beside the built-in writer.")
        writer_setup.choose_writer(admin.workspace, choice)
        flash("The writer is saved. It writes the drafts from now on.")
        return redirect(url_for("writer.form"), 303)
    return _page()


def _choice() -> WriterChoice | None:
    program = text("program")
    if program == _BUILT_IN:
        return None
    url = PROGRAMS.get(program) or text("url")
    choice = WriterChoice(url, text("model"), request.form.get("key", "").strip())
    if (host := outside_host(url)) and "outside" not in request.form:
        raise CutlineError(
            f"Your pictures, keywords and nearby captions would leave this machine for {host}. "
            "Nothing has been sent. Tick the box if you want that."
        )
    return choice


def _page(trial: WriterTrial | None = None) -> ResponseReturnValue:
    url, model = admin.settings.vision_url, admin.settings.vision_model
    saved = next((name for name, address in PROGRAMS.items() if address == url), _OTHER if url else _BUILT_IN)
    key = trial.built_in.key if trial and trial.built_in else None
    shown = writer_setup.without_key(url or "")
    return page(
        "setup/writer.html",
        programs=PROGRAMS,
        now={"url": shown, "model": model, "host": url and outside_host(url)},
        program=request.form.get("program", saved),
        url=writer_setup.without_key(request.form.get("url", shown if saved == _OTHER else "")),
        model=trial.choice.model if trial else request.form.get("model", model or ""),
        trial=trial,
        card=key and cards_by_key(admin.database, [key])[key],
        fixed=fixed_settings(writer_setup.WRITER_SETTINGS),
    )
