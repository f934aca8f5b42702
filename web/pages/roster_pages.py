"""The pages for rosters."""

import io
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from itertools import zip_longest
from typing import Any

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.core.errors import CutlineError
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.roster_columns import FIELDS
from cutline.services.ingest import edit_rosters
from cutline.services.shoots.find_shoots import all_records
from cutline.web.admin_state import admin
from cutline.web.pages.form_changes import changed_fields
from cutline.web.pages.job_pages import uploaded
from cutline.web.pages.query_arguments import Paging, catching_form_errors, text
from cutline.web.pages.template_filters import page
from cutline.web.roles import needs

_FIELDS = ("number", "name", "role", "team", "code")
_PAGING = Paging(100)
_AGAIN = "The drafts that it bears on are being made again."

pages = Blueprint("rosters", __name__)


@pages.get("/rosters")
def listing() -> ResponseReturnValue:
    rosters = edit_rosters.list_rosters(admin.database)
    return page("setup/rosters.html", rosters=rosters, shoots=all_records(admin.database))


@pages.post("/rosters")
def add() -> ResponseReturnValue:
    with catching_form_errors():
        team, pasted = text("team") or None, request.form.get("list", "").strip()
        files = uploaded() or [(f"{team or 'pasted'}.txt", io.BytesIO(pasted.encode()))] * bool(pasted)
        if not files:
            raise CutlineError("Choose the roster's file, or paste its list.")
        columns = {field: heading for field in FIELDS if (heading := text(f"{field} column"))}
        reading = ReadOptions(columns, say=partial(flash, category="warning"))
        key, problems = edit_rosters.add_roster(admin.workspace, files[0], team, _typed_scope(), reading)
        flash(f"The roster is saved. {_AGAIN}")
        for problem in problems[:3]:
            flash(f"Left out: {str(problem)[:300]}.")
        if problems[3:]:
            flash(f"More rows that were left out: {len(problems) - 3}.")
        return redirect(url_for("rosters.roster", key=key), 303)
    return listing()


@pages.get("/rosters/<key>")
def roster(key: str) -> ResponseReturnValue:
    found, (skip, limit) = edit_rosters.roster_with(admin.database, key), _PAGING.window
    members = _PAGING.of(found.members[skip:][:limit])
    return page(
        "setup/roster.html",
        roster=found,
        members=members,
        values=_values(found),
        shoots=all_records(admin.database),
    )


@pages.post("/rosters/<key>")
def change(key: str) -> ResponseReturnValue:
    columns = (map(str.strip, request.form.getlist(field)) for field in _FIELDS)
    typed: dict[str, object] = {
        str(at): _row(cells) for at, cells in enumerate(zip_longest(*columns, fillvalue=""))
    }
    skip = _PAGING.window[0]
    with catching_form_errors():
        now = _values(edit_rosters.roster_with(admin.database, key))
        values = now | changed_fields(typed | asdict(_typed_scope()), now)
        reach = edit_rosters.RosterScope(*(values.pop(name) for name in asdict(_typed_scope())))
        rows = [dict(zip(_FIELDS, cells, strict=True)) for cells in values.values() if cells]
        saved = edit_rosters.change_roster(
            admin.workspace, key, reach, slice(skip, skip + _PAGING.size), rows
        )
        flash(f"The roster is saved. {_AGAIN}")
        return redirect(url_for("rosters.roster", key=saved, page=request.args.get("page")), 303)
    return roster(key)


@pages.post("/rosters/<key>/delete")
@needs("administrator")
def delete(key: str) -> ResponseReturnValue:
    edit_rosters.remove_roster(admin.workspace, key)
    flash(f"The roster is deleted. {_AGAIN}")
    return redirect(url_for("rosters.listing"), 303)


def _typed_scope() -> edit_rosters.RosterScope:
    return edit_rosters.RosterScope(*(text(name) or None for name in ("shoot", "since", "until")))


def _values(roster: edit_rosters.ListedRoster) -> dict[str, Any]:
    """The form's values: this page's rows by index, and the roster's scope."""
    members = roster.members[_PAGING.window[0] :][: _PAGING.size]
    rows = (
        ((*one.codes, "")[0], one.name, one.role or "", one.team or "", (*one.codes, "", "")[1])
        for one in members
    )
    return {str(at): _row(cells) for at, cells in enumerate(rows)} | asdict(roster.reach)


def _row(cells: Sequence[str]) -> list[str]:
    return list(cells) if any(cells) else []
