"""One export: count what is selected, and send it to files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from cutline.core.errors import Problem, Report
from cutline.core.folders import LibraryFolder, replacing
from cutline.core.progress import Say
from cutline.graph.database import Database
from cutline.graph.posts.post_store import in_chunks
from cutline.graph.posts.selection import EVERYTHING, Selection, boilerplate_wordings
from cutline.graph.review.edit_history import read_reviews
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.photos.exiftool import exiftool_command
from cutline.services import arguments
from cutline.services.caption.caption_files import check_output
from cutline.services.export import spreadsheet_writeback, table_exports
from cutline.services.export.catalogue_fields import ColumnFiller
from cutline.services.export.desk_profile import load_profile
from cutline.services.export.outgoing import ExportOptions, Outgoing, caption_of
from cutline.services.export.people_shown import with_people
from cutline.services.export.photo_writer import FileWriter
from cutline.services.export.plan_photo_writes import PhotoWriter, WriteResult
from cutline.services.export.profile_formatting import ProfileFormatter
from cutline.services.export.selected_copies import CopySelector
from cutline.services.export.tag_assignments import IPTC_CAPTION
from cutline.services.export.target_files import GONE, Targets
from cutline.services.library.change_settings import save_settings
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.review.refresh import logged, refresh

_BATCH = 25  # Each has a hidden copy on disk until the batch is checked.


@dataclass(frozen=True)
class ExportReport:
    """The posts selected and written, the files written, and what was left out. A dry run writes none.

    `withdrawn` counts the posts whose undone caption was taken out of their files. `notes` tell of
    captions that were too long for a field.
    """

    selected: int
    written: int
    files: tuple[Path, ...]
    problems: tuple[Problem, ...]
    withdrawn: int = 0
    notes: tuple[str, ...] = ()


def export(
    workspace: Workspace,
    keys: Sequence[str],
    options: ExportOptions,
    say: Say,
    asked: Selection = EVERYTHING,
    report: Report = logged,
) -> ExportReport:
    """Export these posts' captions. `asked` chooses which copies of a photo to write to."""
    database, output = workspace.linked(), options.output
    formatter = _formatter(workspace.database, workspace.folder, options)
    if output:
        check_output(output, [], (".csv", ".json", ".graphml"), options.overwrite)
    if options.drafts or options.spreadsheet:
        refresh(workspace, keys, report, say, verify=True)
    if options.spreadsheet:
        return _export_spreadsheet(workspace, keys, options.spreadsheet, options, say)
    if output and output.suffix.lower() == ".graphml":
        say(f"Selected: {len(keys)}.")
        if not options.dry_run:
            with replacing(output) as file:
                table_exports.write_graphml(file, database, keys, options)
        return ExportReport(len(keys), len(keys), (output,), ())
    count = sum(1 for _ in _outgoing(database, keys, options))
    drafted = sum(1 for _ in _outgoing(database, keys, replace(options, drafts=True))) - count
    say(
        f"Selected: {len(keys)}. With a caption to export: {count}."
        + f" --drafts adds {drafted}." * bool(drafted)
    )
    if output:
        if not options.dry_run:
            _write_output(
                output, with_people(database, _outgoing(database, keys, options)), options, formatter
            )
        return ExportReport(len(keys), count, (output,), ())
    options = _with_program(workspace, options, say)
    notes: list[str] = []
    results = write_photos(
        workspace, partial(_outgoing, database, keys, options), options, asked, notes.append
    )
    for note in notes:
        say(note)
    withdrawn = _withdraw(workspace, _undone(database, keys, options), options, asked)
    written, taken = ({one.key for one in part if not one.problem} for part in (results, withdrawn))
    faults = [(one.key, one.problem) for one in (*results, *withdrawn) if one.problem]
    problems = tuple(problem for key, problem in faults if not (key in written and problem.cause in GONE))
    if gone := len(faults) - len(problems):
        say(f"Copies that are no longer where they were read, and got no caption: {gone}.")
    if taken:
        say(f"Undone captions {'to be ' * options.dry_run}taken out of their files: {len(taken)}.")
    files = tuple(file for one in results for file in one.files)
    return ExportReport(len(keys), len(written), files, problems, len(taken), tuple(notes))


def write_photos(
    workspace: Workspace,
    outgoing: Callable[[], Iterable[Outgoing]],
    options: ExportOptions,
    asked: Selection,
    say: Say,
) -> list[WriteResult]:
    """Write captions to photo files. `outgoing` is called twice, first to find clashing file names."""
    database = workspace.linked()
    images = [
        _per_location(workspace.folder, [one], options, asked)[0].post.image or "" for one in outgoing()
    ]
    writer, done = _writer(workspace, options, images), 0
    results: list[WriteResult] = []
    with workspace.folder.lock("export"):
        for batch in _batches(with_people(database, iter(outgoing()))):
            results += writer.write(_per_location(workspace.folder, batch, options, asked))
            workspace.progress("Exporting", done := done + len(batch), len(images))
    if cut := [one.files[0].name for one in results if one.is_cut]:
        say(
            f"IPTC's older field holds {IPTC_CAPTION:,} bytes, so it has only the start of the caption in "
            f"{cut[0]}{f' and {len(cut) - 1:,} more' * bool(cut[1:])}. The XMP field has all of it."
        )
    return results


def _withdraw(
    workspace: Workspace, undone: Iterator[Outgoing], options: ExportOptions, asked: Selection
) -> list[WriteResult]:
    writer = _writer(workspace, options, ())
    with workspace.folder.lock("export"):
        return [
            one
            for batch in _batches(undone)
            for one in writer.withdraw(_per_location(workspace.folder, batch, options, asked))
        ]


def _writer(workspace: Workspace, options: ExportOptions, images: Sequence[str]) -> PhotoWriter:
    exiftool = exiftool_command(workspace.settings.conda_mirror, workspace.progress)
    files = FileWriter(
        exiftool, options, ForgottenNames.of(workspace.database), workspace.folder.path / "run" / "copies"
    )
    return PhotoWriter(
        files,
        options,
        _formatter(workspace.database, workspace.folder, options),
        Targets(options, images, workspace.folder.uploads),
    )


def _formatter(database: Database, folder: LibraryFolder, options: ExportOptions) -> ProfileFormatter:
    library = folder.path
    return ProfileFormatter.of(
        library, database, load_profile(library, options.profile) if options.profile else None
    )


def _per_location(
    folder: LibraryFolder, batch: Iterable[Outgoing], options: ExportOptions, asked: Selection
) -> list[Outgoing]:
    """One item for each selected location of each photo, or only for the first when exporting copies."""
    places = CopySelector(asked, folder.uploads)
    return [one.at(files) for one in batch for files in places.of(one.post)[: 1 if options.copies else None]]


def _batches(outgoing: Iterator[Outgoing]) -> Iterator[list[Outgoing]]:
    return iter(lambda: list(islice(outgoing, _BATCH)), [])


def _with_program(workspace: Workspace, options: ExportOptions, say: Say) -> ExportOptions:
    """The options with the photo program filled in. One that is given is saved as the library's setting."""
    if options.program and not options.dry_run:
        save_settings(workspace, {"photo_program": options.program})
    program = options.program or workspace.settings.photo_program
    if options.follows_program and not program:
        say(
            "Captions go to sidecars, which Lightroom and Photo Mechanic do not read for a JPEG; "
            "--program says which program you use."
        )
    return replace(options, program=program)


def _export_spreadsheet(
    store: GraphStore, keys: Sequence[str], output: Path, options: ExportOptions, say: Say
) -> ExportReport:
    table = spreadsheet_writeback.table_of(store.database, keys)
    spreadsheet_writeback.check_target(table, output, options.overwrite)
    reading = arguments.reading(None, None, None, options.encoding, cache(say))
    filling = ColumnFiller(options.fill, options.drafts)
    written = spreadsheet_writeback.write_back(
        store, table, keys, reading, None if options.dry_run else output, filling
    )
    return ExportReport(len(keys), written, (output,), ())


def _outgoing(database: Database, keys: Sequence[str], options: ExportOptions) -> Iterator[Outgoing]:
    """Yield the posts to export. Copies include human captions; copies and COCO skip lone alt texts."""
    needs_caption = options.copies or (options.output and options.output.suffix.lower() == ".json")
    for chunk in in_chunks(database, keys):
        stamped = boilerplate_wordings(database, (one.wording for one in chunk))
        for stored in chunk:
            is_stamped = stored.wording in stamped
            human = bool(
                options.copies and stored.source.state == "human" and not (is_stamped or stored.post.private)
            )
            caption = caption_of(stored, options.drafts and (options.overwrite or not human))
            one = Outgoing(stored, caption, is_stamped, options.drafts)
            if caption or human or (stored.review.fields and one.alt_text and not needs_caption):
                yield one


def _undone(database: Database, keys: Sequence[str], options: ExportOptions) -> Iterator[Outgoing]:
    """Yield the posts whose caption was undone, and that have no other to export in its place."""
    reviewed = sorted(read_reviews(database, keys))
    replaced = {
        one.post.key for one in _outgoing(database, reviewed, options) if one.caption or options.copies
    }
    for chunk in in_chunks(database, [key for key in reviewed if key not in replaced]):
        yield from (one for stored in chunk if (one := Outgoing(stored, None, False)).is_undone)


def _write_output(
    output: Path, outgoing: Iterator[Outgoing], options: ExportOptions, formatter: ProfileFormatter
) -> None:
    """Write a CSV table or a COCO file. The table is for editing, so no profile formats its captions."""
    with replacing(output) as file:
        if output.suffix.lower() == ".csv":
            table_exports.write_table(file, outgoing, options)
        else:
            formatted = (
                (one.stored, formatter.formatted(one.caption.text, one.stored))
                for one in outgoing
                if one.caption
            )
            table_exports.write_coco(file, formatted, options)
