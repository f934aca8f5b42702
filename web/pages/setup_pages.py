"""The pages for what keywords mean, for desk profiles and for the settings."""

from dataclasses import replace

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.captions.styles.style import style_titles
from cutline.core.errors import Conflict
from cutline.core.photo_programs import PROGRAMS
from cutline.core.spelling import is_position, squash
from cutline.graph.names.keyword_decisions import read_keyword_decisions
from cutline.services.entities import keyword_meanings
from cutline.services.export import desk_profile
from cutline.services.export.own_styles import save_from_example
from cutline.services.forget.face_data import forget_all_faces
from cutline.services.library import change_settings
from cutline.services.watch.watch_options import delete_unused_profile
from cutline.web.admin_state import admin
from cutline.web.pages.form_changes import changed_fields
from cutline.web.pages.query_arguments import Paging, catching_form_errors, text
from cutline.web.pages.template_filters import count, here, page
from cutline.web.roles import may, needs

_SWITCHES = ("roster_only", "background", "read_text", "faces")

pages = Blueprint("setup", __name__)
pages.add_app_template_global(lambda: keyword_meanings.NAME_MEANINGS, "name_meanings")
pages.add_app_template_global(lambda: desk_profile.profile_names(admin.folder.path), "profile_names")
pages.add_app_template_global(lambda: list(style_titles(admin.folder.path).items()), "styles")
pages.add_app_template_global(lambda: admin.settings.photo_program, "photo_program")
pages.add_app_template_global(lambda: [(key, one.name) for key, one in PROGRAMS.items()], "photo_programs")


@pages.get("/keywords")
def keywords() -> ResponseReturnValue:
    paging = Paging(50)
    skip, limit = paging.window
    found = paging.of(keyword_meanings.list_keywords(admin.workspace, limit, request.args.get("q", ""), skip))
    shown = [one for one in found.items if may("editor") or not is_position(one.keyword)]
    return page("setup/keywords.html", found=replace(found, items=shown))


@pages.post("/keywords")
def set_keywords() -> ResponseReturnValue:
    with catching_form_errors():
        changed = keyword_meanings.decide(admin.workspace, changed_meanings())
        flash(
            f"Changed: {count(changed, 'keyword')}." + " Their drafts are being made again." * bool(changed)
        )
        return redirect(here(request.path), 303)
    return keywords()


def changed_meanings() -> dict[str, str]:
    """The keyword meanings that were changed in the form. An untouched guess stays a guess."""
    rows = zip(*(request.form.getlist(name) for name in ("keyword", "shown", "meaning")), strict=False)
    changed, decided = {}, read_keyword_decisions(admin.database)
    for keyword, shown, meaning in (row for row in rows if row[1] != row[2]):
        if (now := decided.get(squash(keyword))) and now.meaning not in (shown, meaning):
            raise Conflict(
                f"Somebody has just said that {keyword} means “{now.meaning}”, so nothing was saved."
            )
        changed[keyword] = meaning
    return changed


@pages.post("/styles")
def save_style() -> ResponseReturnValue:
    with catching_form_errors():
        name = text("style_name")
        if name.lower() in style_titles(admin.folder.path):
            raise Conflict(f"There is a style named {name} already. Choose another name.")
        pattern = save_from_example(admin.workspace, name, request.form.get("example", ""))
        flash(f"The style is saved. Its pattern is: {pattern[:400]}")
        return redirect(url_for("setup.profiles"), 303)
    return profiles()


@pages.get("/profiles")
@pages.get("/profiles/<name>")
def profiles(name: str | None = None) -> ResponseReturnValue:
    library = admin.folder.path
    fields = desk_profile.load_profile(library, name) if name else {}
    return page("setup/profiles.html", names=desk_profile.profile_names(library), name=name, fields=fields)


@pages.post("/profiles")
@pages.post("/profiles/<name>")
def save_profile(name: str | None = None) -> ResponseReturnValue:
    library, saved = admin.folder.path, name or "-".join(text("title").split())
    with catching_form_errors():
        if not name and saved in desk_profile.profile_names(library):
            raise Conflict(f"There is a profile named {saved} already. Open it to change it.")
        typed = {one: text(one) for one in desk_profile.FIELDS}
        now = desk_profile.load_profile(library, name) if name else {}
        desk_profile.save_profile(library, saved, changed_fields(typed, now))
        flash("The profile is saved. Choose it when you export.")
        return redirect(url_for("setup.profiles", name=saved), 303)
    return profiles(name)


@pages.post("/profiles/<name>/delete")
@needs("administrator")
def delete_profile(name: str) -> ResponseReturnValue:
    with catching_form_errors():
        delete_unused_profile(admin.folder, name)
        flash("The profile is deleted.")
        return redirect(url_for("setup.profiles"), 303)
    return profiles(name)


@pages.get("/settings")
def settings() -> ResponseReturnValue:
    return page(
        "setup/settings.html",
        settings=admin.settings,
        values=_settings_shown(),
        fixed=change_settings.fixed_settings(),
        has_faces=admin.folder.faces.exists(),
    )


@pages.post("/settings")
@needs("administrator")
def save_settings() -> ResponseReturnValue:
    typed: dict[str, object] = {
        name: request.form[name] for name in change_settings.OFFERED if name in request.form
    }
    with catching_form_errors():
        given = changed_fields(typed | {name: name in request.form for name in _SWITCHES}, _settings_shown())
        changed = change_settings.change_settings(admin.workspace, given)
        flash(
            "The settings are saved. The drafts that wait follow them." if changed else "Nothing has changed."
        )
        return redirect(url_for("setup.settings"), 303)
    return settings()


def _settings_shown() -> dict[str, object]:
    """The current settings, in the types that the form sends."""
    admin.workspace.reload_settings()
    now = admin.settings.model_dump(include=set(change_settings.OFFERED))
    return {name: value if name in _SWITCHES or value is None else str(value) for name, value in now.items()}


@pages.post("/settings/faces/delete")
@needs("administrator")
def delete_faces() -> ResponseReturnValue:
    forget_all_faces(admin.folder)
    flash("All face data is deleted.")
    return redirect(url_for("setup.settings"), 303)
