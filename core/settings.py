"""Settings: `settings.toml` in the library folder, overridden by `CUTLINE_<NAME>` variables."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from cutline.core.errors import CutlineError
from cutline.core.photo_programs import PROGRAMS

Style = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[^\W_][\w-]{0,63}$")]  # Its name.

WORDING_SETTINGS = {"background", "boldness", "faces", "read_text", "roster_only", "style"}
_CAUSES = {
    "extra_forbidden": "there is no such setting",
    "string_pattern_mismatch": "it must be an address that starts with http:// or https://",
    "style": "it must be a style's name, of up to 64 letters, digits, _ and -",
}


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _program(value: str | None) -> str | None:
    if value and value not in PROGRAMS:
        raise ValueError(f"it must be one of {', '.join(PROGRAMS)}")
    return value or None


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    boldness: float = Field(0.5, ge=0, le=1)
    roster_only: bool = False
    background: bool = False
    style: Style = "plain"
    photo_program: Annotated[str | None, AfterValidator(_program)] = None
    read_text: bool = False
    faces: bool = False
    face_models: Path | None = None
    vision_model: str | None = None
    vision_url: str | None = Field(None, pattern=r"^https?://")
    vision_seconds: float = Field(120, gt=0, le=3_600)
    vision_requests: int = Field(4, ge=1, le=64)
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    languages: Annotated[tuple[str, ...], BeforeValidator(_split)] = ()
    stanza_dir: Path | None = None
    spotlight_url: str | None = Field(None, pattern=r"^https?://")
    flickr_url: str = Field("https://api.flickr.com/services/rest/", pattern=r"^https?://")
    maven_mirror: str | None = Field(None, pattern=r"^https?://")
    conda_mirror: str | None = Field(None, pattern=r"^https?://")
    resident: bool = True
    idle_minutes: float = Field(20, gt=0)
    stall_minutes: float = Field(15, gt=0)
    heap_mb: int = Field(1024, ge=256)
    cache_mb: int = Field(2048, ge=1)
    query_seconds: float = Field(30, gt=0)
    query_rows: int = Field(10_000, gt=0)
    upload_mb: int = Field(2048, ge=1)

    @property
    def has_writer(self) -> bool:
        """Whether a model has been chosen to write the captions."""
        return bool(self.vision_url or self.vision_model)


def written_settings(library: Path) -> dict[str, Any]:
    file = library / "settings.toml"
    try:
        return tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CutlineError(f"{file} is not valid TOML: {error}.") from error


def load_settings(library: Path) -> Settings:
    file, written = library / "settings.toml", written_settings(library)
    variables = {name: f"CUTLINE_{name.upper()}" for name in Settings.model_fields}
    given = {name: os.environ[variable] for name, variable in variables.items() if os.environ.get(variable)}
    try:
        return Settings.model_validate(written | given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        place = variables[name] if name in given else f"{file}, {name}"
        kind = "style" if fault["loc"] == ("style",) else fault["type"]
        cause = _CAUSES.get(kind, fault["msg"].lower())
        raise CutlineError(f"{place}: {cause}.") from error
