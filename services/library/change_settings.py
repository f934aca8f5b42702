"""The settings that the admin may change. None of them is a path or an address."""

import os
import tomllib
from collections.abc import Mapping

import tomli_w
from pydantic import ValidationError

from cutline.core.errors import CutlineError
from cutline.core.folders import write_private
from cutline.core.settings import Settings
from cutline.services.library.workspace import Workspace

OFFERED = ("boldness", "style", "roster_only", "background", "read_text", "faces", "upload_mb")


def fixed_settings() -> set[str]:
    """Those that a variable overrides."""
    return {name for name in OFFERED if os.environ.get(f"CUTLINE_{name.upper()}")}


def change_settings(workspace: Workspace, given: Mapping[str, object]) -> bool:
    """Returns whether any has changed. The file keeps its other settings, but not its comments."""
    wanted = {name: given[name] for name in OFFERED if name in given and name not in fixed_settings()}
    try:
        checked = Settings.model_validate(wanted).model_dump(mode="json", include=set(wanted))
    except ValidationError as error:
        fault = error.errors()[0]
        name = (
            "The size of an upload" if fault["loc"][0] == "upload_mb" else str(fault["loc"][0]).capitalize()
        )
        raise CutlineError(f"{name}: {fault['msg']}.") from error
    with workspace.folder.lock("settings"):
        workspace.reload_settings()
        now = workspace.settings.model_dump(mode="json")
        if changes := {name: value for name, value in checked.items() if value != now[name]}:
            file = workspace.folder.path / "settings.toml"
            written = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
            write_private(file, tomli_w.dumps(written | changes))
            workspace.reload_settings()
    return bool(changes)
