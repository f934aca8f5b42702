"""Exports from a contact sheet or a shoot. A large one is a job."""

from typing import get_args

from flask import Blueprint, flash, redirect, request, send_file
from flask.typing import ResponseReturnValue

from cutline.core.errors import CutlineError, Problem
from cutline.core.photo_programs import PROGRAMS
from cutline.services.export import download_files
from cutline.services.export.download_files import FILES, Download, Format
from cutline.services.export.outgoing import Gps
from cutline.services.jobs.tasks import ExportTask
from cutline.web.admin_state import admin
from cutline.web.page_messages import plain
from cutline.web.pages.job_pages import submit_and_redirect
from cutline.web.pages.query_arguments import choice, text
from cutline.web.pages.sheet_views import asked_view, sheet_address
from cutline.web.roles import may, needs, require

_SHORT = 240  # Of users' text in a message, which travels in the cookie.

pages = Blueprint("exports", __name__)


@pages.post("/export")
@needs("viewer")
def export() -> ResponseReturnValue:
    view = asked_view(text("event"))
    if not (format := choice("format", get_args(Format))):
        raise CutlineError("Choose a format to export.")
    if format in ("sidecars", "xmp"):
        require("editor")
    gps: Gps = (may("editor") and choice("gps", get_args(Gps))) or "omit"
    download = Download(
        view,
        format,
        "drafts" in request.form,
        gps,
        text("photos") == "decided",
        text("profile") or None,
        choice("program", list(PROGRAMS)),
        may("editor"),
    )
    if download_files.is_large(admin.workspace, download):
        return submit_and_redirect(ExportTask(download=download), FILES.get(format, "sidecars"))
    if format in FILES:
        file = download_files.export_file(admin.workspace, download)
        return send_file(file, as_attachment=True, download_name=FILES[format])
    problems: list[Problem] = []
    download_files.write_download(admin.workspace, download, admin.folder.path, problems.append, flash)
    if problems:
        flash(f"Left out: {len(problems)}, the first since {plain(problems[0].cause)[:_SHORT]}.")
    return redirect(sheet_address(view), 303)
