"""Changes the settings from the admin."""

import os
from collections.abc import Iterable, Mapping

import tomli_w
from pydantic import ValidationError

from cutline.captions.styles.style import load_style
from cutline.core.errors import CutlineError
from cutline.core.folders import write_private
from cutline.core.settings import WORDING_SETTINGS, Settings, written_settings
from cutline.graph.review.stale_drafts import mark_all_stale
from cutline.services.library.workspace import Workspace

# Those of the Settings page. None of them is a path or an address.
OFFERED = (
    "boldness",
    "style",
    "roster_only",
    "background",
    "read_text",
    "faces",
    "photo_program",
    "upload_mb",
)


def fixed_settings(names: Iterable[str] = OFFERED) -> set[str]:
    """The settings that an environment variable overrides."""
    return {name for name in names if os.environ.get(f"CUTLINE_{name.upper()}")}


def change_settings(workspace: Workspace, given: Mapping[str, object]) -> bool:
    """Validate and save the Settings page's values, and return whether any has changed."""
    wanted = {name: given[name] for name in OFFERED if name in given and name not in fixed_settings()}
    try:
        checked = Settings.model_validate(wanted).model_dump(mode="json", include=set(wanted))
    except ValidationError as error:
        fault = error.errors()[0]
        name = (
            "The size of an upload" if fault["loc"][0] == "upload_mb" else str(fault["loc"][0]).capitalize()
        )
        raise CutlineError(f"{name}: {fault['msg']}.") from error
    load_style(workspace.folder.path, checked.get("style", "plain"))
    return save_settings(workspace, checked)


def save_settings(workspace: Workspace, checked: Mapping[str, object]) -> bool:
    """Write changes to settings.toml, which loses its comments. None removes a setting."""
    with workspace.folder.lock("settings"):
        workspace.reload_settings()
        now = workspace.settings.model_dump(mode="json")
        if changes := {name: value for name, value in checked.items() if value != now[name]}:
            file = workspace.folder.path / "settings.toml"
            written = written_settings(workspace.folder.path)
            kept = {name: value for name, value in (written | changes).items() if value is not None}
            write_private(file, tomli_w.dumps(kept))
            workspace.reload_settings()
            if changes.keys() & WORDING_SETTINGS and workspace.has_graph:
                mark_all_stale(workspace.database)
    return bool(changes)
