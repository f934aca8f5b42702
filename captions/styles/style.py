"""Loads and saves caption styles. Built-in ones come with the package, and a desk's lie in its library."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

import tomli_w
from pydantic import TypeAdapter, ValidationError

from cutline.captions.gather.style import Introduction
from cutline.captions.text.date_wording import AP, DateStyle
from cutline.captions.text.us_states import Spelling
from cutline.core.errors import CutlineError
from cutline.core.folders import write_private


@dataclass(frozen=True)
class CaptionStyle:
    """A caption style, as its TOML file has it. `built_in.toml` explains `caption`.

    `agencies` gives the credit line for a credit that is only a name.
    """

    title: str = "Plain"
    caption: tuple[str | tuple[str, ...], ...] = ()
    states: Spelling | None = None
    introduction: Introduction | None = None
    agencies: dict[str, str] = field(default_factory=dict)

    @property
    def present_tense(self) -> bool:
        return bool(self.caption)

    @property
    def date(self) -> DateStyle | None:
        """The form in which a writer is given the date. None leaves that to the desk's captions."""
        return AP if self.caption else None


PLAIN = CaptionStyle()
_STYLE = TypeAdapter(CaptionStyle)


@cache
def built_in_styles() -> dict[str, CaptionStyle]:
    listed = tomllib.loads(files(__package__).joinpath("built_in.toml").read_text("utf-8"))
    return {"plain": PLAIN} | {name: _STYLE.validate_python(one) for name, one in listed.items()}


def style_titles(library: Path) -> dict[str, str]:
    own = sorted(_own_files(library))
    return {name: one.title for name, one in built_in_styles().items()} | {name: name for name in own}


def load_style(library: Path, name: str) -> CaptionStyle:
    if built_in := built_in_styles().get(name := name.lower()):
        return built_in
    if name not in (known := style_titles(library)):
        raise CutlineError(f"There is no style {name[:80]!r}; use {', '.join(known)}.")
    try:
        return _STYLE.validate_python(tomllib.loads((file := _file(library, name)).read_text("utf-8-sig")))
    except ValidationError as error:
        fault = error.errors()[0]
        raise CutlineError(f"{file}, {fault['loc'][0]}: {fault['msg']}.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CutlineError(f"{_file(library, name)} is not valid TOML: {error}.") from None


def save_style(library: Path, name: str, style: CaptionStyle) -> None:
    if name.lower() in built_in_styles():
        raise CutlineError(f"{name} is the name of a built-in style; choose another.")
    (file := _file(library, name.lower())).parent.mkdir(parents=True, exist_ok=True)
    write_private(file, tomli_w.dumps(_STYLE.dump_python(style, mode="json", exclude_none=True)))


def _file(library: Path, name: str) -> Path:
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", name):
        raise CutlineError(f"{name[:80]!r} is no name for a style; use up to 64 letters, digits, _ and -.")
    return _own_files(library).get(name, library / "styles" / f"{name}.toml")


def _own_files(library: Path) -> dict[str, Path]:
    return {one.stem.lower(): one for one in (library / "styles").glob("*.toml")}
