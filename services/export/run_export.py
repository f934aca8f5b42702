"""One export: count what is selected, and send it to files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.folders import replacing
from cutline.graph.database import Database
from cutline.graph.posts.selection import EVERYTHING, Selection, stamps
from cutline.graph.posts.sources import in_chunks
from cutline.graph.review.edit_history import read_reviews
from cutline.ingest.formats.photos.exiftool import exiftool_command
from cutline.services import arguments
from cutline.services.caption.caption_files import check_output
from cutline.services.export import listings, own_spreadsheet
from cutline.services.export.asked_places import AskedPlaces
from cutline.services.export.desk_profile import Profile, dressed, load_profile, values_for
from cutline.services.export.outgoing import ExportOptions, Outgoing, caption_of
from cutline.services.export.people_shown import with_people
from cutline.services.export.target_files import GONE, Targets
from cutline.services.export.write_photos import Outcome, PhotoWriter
from cutline.services.library.workspace import Workspace

_BATCH = 25  # Each has a hidden copy on disk until the batch is checked.


@dataclass(frozen=True)
class ExportReport:
    """The posts selected and written, the files written, and what was left out. A dry run writes none.

    `withdrawn` counts the posts whose undone caption was taken out of their files.
    """

    selected: int
    written: int
    files: tuple[Path, ...]
    problems: tuple[Problem, ...]
    withdrawn: int = 0


def export(
    workspace: Workspace,
    keys: Sequence[str],
    options: ExportOptions,
    say: Callable[[str], None],
    asked: Selection = EVERYTHING,
    taken_names: Sequence[str] = (),
) -> ExportReport:
    """`asked` says where to write, for a photo that is in several places.

    Wire copies avoid `taken_names`, which other photos have had.
    """
    profile = load_profile(workspace.folder.path, options.profile) if options.profile else None
    database, output = workspace.linked(), options.output
    if options.spreadsheet:
        return _give_back(database, keys, options.spreadsheet, options, say)
    if output:
        check_output(output, [], (".csv", ".json", ".graphml"))
        _check_free(output, options)
    if output and output.suffix.lower() == ".graphml":
        say(f"Selected: {len(keys)}.")
        if not options.dry_run:
            with replacing(output) as partial:
                listings.write_graphml(partial, database, keys, options.gps)
        return ExportReport(len(keys), len(keys), (output,), ())
    places = AskedPlaces(asked, workspace.folder.uploads)

    def placed(batch: Iterable[Outgoing]) -> list[Outgoing]:
        """One copy is enough for the wire."""
        return [
            one.at(files) for one in batch for files in places.of(one.post)[: 1 if options.copies else None]
        ]

    images = [placed([one])[0].post.image or "" for one in _outgoing(database, keys, options)]
    drafted = sum(1 for _ in _outgoing(database, keys, replace(options, drafts=True))) - len(images)
    say(
        f"Selected: {len(keys)}. With a caption to export: {len(images)}."
        + f" --drafts adds {drafted}." * bool(drafted)
    )
    outgoing = with_people(database, _outgoing(database, keys, options))
    if output:
        if not options.dry_run:
            _list(output, outgoing, options, profile)
        return ExportReport(len(keys), len(images), (output,), ())
    exiftool = exiftool_command(workspace.settings.conda_mirror, workspace.progress)
    writer = PhotoWriter(
        exiftool, options, profile, Targets(options, [*images, *taken_names], workspace.folder.uploads)
    )
    results: list[Outcome] = []
    done = 0
    with workspace.folder.lock("export"):
        while batch := list(islice(outgoing, _BATCH)):
            results += writer.write(placed(batch))
            workspace.progress("Exporting", done := done + len(batch), len(images))
        undone = _undone(database, keys, options)
        withdrawn = [
            one
            for batch in iter(lambda: list(islice(undone, _BATCH)), [])
            for one in writer.withdraw(placed(batch))
        ]
    written, taken = ({one.key for one in part if not one.problem} for part in (results, withdrawn))
    faults = [(one.key, one.problem) for one in (*results, *withdrawn) if one.problem]
    problems = tuple(problem for key, problem in faults if not (key in written and problem.cause in GONE))
    if gone := len(faults) - len(problems):
        say(f"Copies that are no longer where they were read, and got no caption: {gone}.")
    if taken:
        say(f"Undone captions {'to be ' * options.dry_run}taken out of their files: {len(taken)}.")
    files = tuple(file for one in results for file in one.files)
    return ExportReport(len(keys), len(written), files, problems, len(taken))


def _check_free(output: Path, options: ExportOptions) -> None:
    if output.exists() and not options.overwrite:
        raise CutlineError(f"{output} exists, and may hold edits; choose another name, or give --overwrite.")


def _give_back(
    database: Database, keys: Sequence[str], output: Path, options: ExportOptions, say: Callable[[str], None]
) -> ExportReport:
    table = own_spreadsheet.table_of(database, keys)
    own_spreadsheet.check_target(table, output)
    _check_free(output, options)
    reading = arguments.reading(None, None, None, options.encoding, cache(say))
    written = own_spreadsheet.write_back(database, table, keys, reading, None if options.dry_run else output)
    return ExportReport(len(keys), written, (output,), ())


def _outgoing(database: Database, keys: Sequence[str], options: ExportOptions) -> Iterator[Outgoing]:
    """A set of copies for the wire has the frames that people captioned themselves too."""
    for chunk in in_chunks(database, keys):
        stamped = stamps(database, (one.wording for one in chunk))
        for stored in chunk:
            is_stamped = stored.wording in stamped
            human = bool(options.copies and stored.source.state == "human" and not is_stamped)
            caption = caption_of(stored, options.drafts and (options.overwrite or not human))
            if caption or human:
                yield Outgoing(stored, caption, is_stamped)


def _undone(database: Database, keys: Sequence[str], options: ExportOptions) -> Iterator[Outgoing]:
    """Those whose caption was taken back, and that have no other to go in its place."""
    reviewed = sorted(read_reviews(database, keys))
    replaced = {one.post.key for one in _outgoing(database, reviewed, options)}
    for chunk in in_chunks(database, [key for key in reviewed if key not in replaced]):
        yield from (one for stored in chunk if (one := Outgoing(stored, None, False)).is_undone)


def _list(
    output: Path, outgoing: Iterator[Outgoing], options: ExportOptions, profile: Profile | None
) -> None:
    """The table is for editing, so its captions are as the library has them."""
    captions = ((one.stored, one.caption) for one in outgoing if one.caption)
    with replacing(output) as partial:
        if output.suffix.lower() == ".csv":
            listings.write_table(partial, captions, options.gps)
        else:
            listings.write_coco(
                partial,
                (
                    (
                        one,
                        replace(
                            caption, text=dressed(caption.text, values_for(profile or {}, one.post), one.post)
                        ),
                    )
                    for one, caption in captions
                ),
            )
