"""A desk's saved profile: its credit, its closing text, and what fills a photo's empty fields."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

import tomli_w

from cutline.captions.styles.style import load_style
from cutline.captions.templates.variables import credit_of
from cutline.core.errors import CutlineError
from cutline.core.folders import write_private
from cutline.core.records import Post

FIELDS = ("style", "credit", "closing", "headline", "venue", "city", "country", "creator", "copyright")
_VARIABLES = ("creator", "credit", "year", "event", "venue", "city")
_VARIABLE = re.compile(r"\{([^{}]*)\}")
_LONGEST = 2_000

Profile = Mapping[str, str]


def _file(library: Path, name: str) -> Path:
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", name):
        raise CutlineError(f"{name!r} is no name for a profile; use up to 64 letters, digits, _ and -.")
    return library / "profiles" / f"{name}.toml"


def profile_names(library: Path) -> list[str]:
    return sorted(one.stem for one in (library / "profiles").glob("*.toml"))


def delete_profile(library: Path, name: str) -> None:
    _file(library, name).unlink(missing_ok=True)


def load_profile(library: Path, name: str) -> dict[str, str]:
    file = _file(library, name)
    if not file.exists():
        saved = ", ".join(profile_names(library)) or "none"
        raise CutlineError(
            f"There is no profile {name!r}; the library has {saved}. `cutline profile` saves one."
        )
    try:
        return _checked(tomllib.loads(file.read_text("utf-8-sig")), str(file))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CutlineError(f"{file} is not valid TOML: {error}.") from error


def save_profile(library: Path, name: str, changes: Profile) -> dict[str, str]:
    """Apply the changes to a profile, save it and return it. An empty value removes a field."""
    file = _file(library, name)
    profile = (load_profile(library, name) if file.exists() else {}) | _checked(
        changes, f"The profile {name}"
    )
    profile = {field: value for field, value in profile.items() if value}
    load_style(library, profile.get("style", "plain"))
    file.parent.mkdir(parents=True, exist_ok=True)
    write_private(file, tomli_w.dumps(profile))
    return profile


def _checked(fields: Mapping[str, object], place: str) -> dict[str, str]:
    for field, value in fields.items():
        if field not in FIELDS or not isinstance(value, str) or len(value) > _LONGEST:
            raise CutlineError(
                f"{place}, {field}: the fields are {', '.join(FIELDS)}, "
                f"each a text of up to {_LONGEST:,} characters."
            )
        if unknown := set(_VARIABLE.findall(value)) - set(_VARIABLES):
            raise CutlineError(
                f"{place}, {field}: there is no variable {{{min(unknown)}}}; use {', '.join(_VARIABLES)}."
            )
    return {field: str(value).strip() for field, value in fields.items()}


def values_for(profile: Profile, post: Post) -> dict[str, str]:
    """The profile's fields for one photo. One that needs a variable which the photo lacks is left out."""
    post = post.completed()
    taken = (
        post.taken if post.taken and not (post.taken.doubt or post.taken.until or post.taken.bound) else None
    )
    known = {"creator": post.creator, "event": post.event, "venue": post.venue, "city": post.city}
    known |= {"credit": credit_of(post), "year": str(taken.moment.year) if taken else None}

    def filled(patterns: Profile) -> dict[str, str]:
        return {
            field: _VARIABLE.sub(lambda found: known[found[1]] or "", pattern)
            for field, pattern in patterns.items()
            if all(map(known.get, _VARIABLE.findall(pattern)))
        }

    defaults = {field: f"{{{field}}}" for field in ("creator", "venue", "city")}
    known |= filled({field: profile[field] for field in defaults if field in profile and not known[field]})
    return filled({"headline": "{event}", **profile, **defaults})
