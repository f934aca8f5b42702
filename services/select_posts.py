"""Selects the posts that a command is about."""

from collections.abc import Sequence

from cutline.core.errors import CutlineError, NotFound, Problem, Report
from cutline.graph.database import Database
from cutline.graph.posts.post_lookup import keys_by_id
from cutline.graph.posts.selection import EVERYTHING, LACKING, Selection, select


def selected(
    database: Database, selection: Selection, only: Sequence[str] | None, report: Report
) -> dict[str, str | None]:
    """Each post's state by its key."""
    for path in selection.paths:
        if not select(database, Selection([path])):
            raise CutlineError(f"The library has no photos from {path}; ingest or caption it first.")
    if only is None:
        return select(database, selection)
    return select(database, selection, named_keys(database, None, only, report, selection))


def wanted_keys(
    database: Database,
    ingested: Sequence[str] | None,
    only: Sequence[str] | None,
    report: Report,
    selection: Selection = EVERYTHING,
) -> list[str]:
    """The keys to draft: the selected posts that `only` names, or else those that lack a caption.

    They come from `ingested`, or from the whole library if it is None. The editor's selects come first.
    """
    keys = ingested if only is None else named_keys(database, ingested, only, report, selection)
    states = select(database, selection, keys, selects_first=True)
    return [key for key, state in states.items() if only is not None or state in LACKING]


def named_keys(
    database: Database,
    ingested: Sequence[str] | None,
    only: Sequence[str],
    report: Report,
    selection: Selection,
) -> list[str]:
    """The keys of the selected posts with the ids in `only`. A shared id prefers the post just ingested."""
    found, fresh = keys_by_id(database, only), set(ingested or ())
    chosen = select(database, selection, [key for matches in found.values() for key in matches])
    keys = []
    for identifier, known in found.items():
        matches = [key for key in known if key in chosen]
        matches = [key for key in matches if key in fresh] or matches
        if len(matches) == 1:
            keys += matches
        elif known and not matches and selection.paths:
            report(
                Problem("the ids asked for", identifier, "the photo with this id is not under the path given")
            )
        elif matches or not known:
            report(Problem("the ids asked for", identifier, why_not(matches)))
    return keys


def one_key(database: Database, identifier: str) -> str:
    if len(matches := keys_by_id(database, [identifier])[identifier]) != 1:
        raise NotFound(f"{identifier}: {why_not(matches)}.")
    return matches[0]


def why_not(matches: Sequence[str]) -> str:
    if not matches:
        return "the library has no photo with this id"
    return f"{len(matches)} photos have this id; give one of their keys: {', '.join(matches[:5])}"
