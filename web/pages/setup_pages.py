"""The pages for what keywords mean, for desk profiles and for the settings."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.core.errors import Conflict
from cutline.services.entities import keyword_meanings
from cutline.services.export import desk_profile
from cutline.services.forget.face_data import forget_all_faces
from cutline.services.library import change_settings
from cutline.web.admin_state import admin_state
from cutline.web.pages import query_arguments
from cutline.web.pages.template_filters import count, here, page
from cutline.web.roles import needs

_SWITCHES = ("roster_only", "background", "read_text", "faces")

pages = Blueprint("setup", __name__)
pages.add_app_template_global(lambda: keyword_meanings.NAME_MEANINGS, "name_meanings")
pages.add_app_template_global(lambda: desk_profile.profile_names(admin_state().folder.path), "profile_names")


@pages.get("/keywords")
def keywords() -> ResponseReturnValue:
    paging = query_arguments.Paging(50)
    skip, limit = paging.window
    found = keyword_meanings.list_keywords(admin_state().workspace, limit, request.args.get("q", ""), skip)
    return page("setup/keywords.html", found=paging.of(found))


@pages.post("/keywords")
def set_keywords() -> ResponseReturnValue:
    with query_arguments.noting_problems():
        changed = keyword_meanings.decide(admin_state().workspace, changed_meanings())
        flash(
            f"Changed: {count(changed, 'keyword')}." + " Their drafts are being made again." * bool(changed)
        )
        return redirect(here(request.path), 303)
    return keywords()


def changed_meanings() -> dict[str, str]:
    """A guess that a person has left as it was shown is still only a guess."""
    rows = zip(*(request.form.getlist(name) for name in ("keyword", "shown", "meaning")), strict=False)
    return {keyword: meaning for keyword, shown, meaning in rows if meaning != shown}


@pages.get("/profiles")
@pages.get("/profiles/<name>")
def profiles(name: str | None = None) -> ResponseReturnValue:
    library = admin_state().folder.path
    fields = desk_profile.load_profile(library, name) if name else {}
    return page("setup/profiles.html", names=desk_profile.profile_names(library), name=name, fields=fields)


@pages.post("/profiles")
@pages.post("/profiles/<name>")
def save_profile(name: str | None = None) -> ResponseReturnValue:
    library, saved = admin_state().folder.path, name or "-".join(query_arguments.text("title").split())
    with query_arguments.noting_problems():
        if not name and saved in desk_profile.profile_names(library):
            raise Conflict(f"There is a profile named {saved} already. Open it to change it.")
        desk_profile.save_profile(
            library, saved, {one: query_arguments.text(one) for one in desk_profile.FIELDS}
        )
        flash("The profile is saved. Choose it when you export.")
        return redirect(url_for("setup.profiles", name=saved), 303)
    return profiles(name)


@pages.post("/profiles/<name>/delete")
@needs("administrator")
def delete_profile(name: str) -> ResponseReturnValue:
    desk_profile.delete_profile(admin_state().folder.path, name)
    flash("The profile is deleted.")
    return redirect(url_for("setup.profiles"), 303)


@pages.get("/settings")
def settings() -> ResponseReturnValue:
    state = admin_state()
    return page(
        "setup/settings.html",
        settings=state.settings,
        fixed=change_settings.fixed_settings(),
        has_faces=state.folder.faces.exists(),
    )


@pages.post("/settings")
@needs("administrator")
def save_settings() -> ResponseReturnValue:
    given = request.form.to_dict() | {name: name in request.form for name in _SWITCHES}
    with query_arguments.noting_problems():
        changed = change_settings.change_settings(admin_state().workspace, given)
        flash(
            "The settings are saved. They hold for drafts from now on." if changed else "Nothing has changed."
        )
        return redirect(url_for("setup.settings"), 303)
    return settings()


@pages.post("/settings/faces/delete")
@needs("administrator")
def delete_faces() -> ResponseReturnValue:
    forget_all_faces(admin_state().workspace)
    flash("All face data is deleted.")
    return redirect(url_for("setup.settings"), 303)
