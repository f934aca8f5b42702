"""Write captions to a file, each row as it comes."""

import csv
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from cutline.captions.rows import Caption, Seen
from cutline.core.errors import CutlineError
from cutline.core.folders import cache_folder
from cutline.core.spelling import digest
from cutline.graph.analytics.user_cypher import QueryResult
from cutline.ingest.formats.read_options import MAX_LINE
from cutline.ingest.formats.tables.table_posts import is_formula, unguarded
from cutline.services.review.spreadsheet_edits import row_checksum

_COLUMNS = (
    "id",
    "image",
    "caption",
    "template",
    "method",
    "needs_review",
    "reason",
    "names",
    "shortlist",
    "alt_text",
    "entities",
    "status",
    "key",
    "check",
    "review",
    "confidence",
    "claims",
    "alternatives",
    "background",
    "writer",
)


def check_output(
    file: Path,
    sources: Sequence[Path],
    endings: Sequence[str] = (".jsonl", ".csv"),
    overwrite: bool = False,
    is_spare: Callable[[Path], bool] = lambda _: False,
) -> None:
    """Refuse an output file that cannot be written, or that is an input or may hold somebody's edits.

    Without `overwrite`, an existing file must be empty or pass `is_spare`.
    """
    if file.suffix.lower() not in endings:
        raise CutlineError(f"The output {file} must end in {' or '.join(endings)}.")
    if not file.parent.is_dir():
        raise CutlineError(f"The folder {file.parent} does not exist.")
    if file.exists() and any(source.exists() and file.samefile(source) for source in sources):
        raise CutlineError(f"The output {file} is also an input; choose another name.")
    if file.exists() and file.stat().st_size and not (overwrite or is_spare(file)):
        raise CutlineError(f"{file} exists, and may hold edits; choose another name, or give --overwrite.")


def holds_only_drafts(file: Path) -> bool:
    """Whether Cutline has written it, and nobody has changed a caption or a status in it since."""
    with (
        file.open(encoding="utf-8-sig", newline="") as stream,
        suppress(ValueError, TypeError, KeyError, csv.Error),
    ):
        if file.suffix.lower() == ".jsonl":
            checksum = _checksum_file(file)
            return checksum.read_text() == _checksum(file) if checksum.exists() else takes_more_drafts(file)
        rows = csv.DictReader(stream)
        return tuple(rows.fieldnames or ()) in (_COLUMNS, _COLUMNS[:-1]) and all(
            (row["status"], row["check"])
            == ("draft", row_checksum(unguarded(row["caption"]), unguarded(row["alt_text"])))
            for row in rows
        )
    return False


def _checksum_file(file: Path) -> Path:
    """The file in the user's cache that holds an output's checksum, since JSON lines have no `check`."""
    return cache_folder() / "outputs" / digest(ascii(file.resolve()))


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def sheet_writer(stream: TextIO) -> Callable[[Iterable[object]], None]:
    """A CSV row writer that escapes formulas. It quotes all text, as spreadsheets may split at semicolons."""
    table = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)

    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and is_formula(cell) else cell

    return lambda cells: table.writerow(map(guarded, cells))


def write_rows(stream: TextIO, result: QueryResult) -> None:
    """Write a query's rows as CSV, with lists and maps as JSON."""
    write = sheet_writer(stream)
    write(result.columns)
    for row in result.rows:
        write(
            json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
            for cell in row.values()
        )


@contextmanager
def caption_writer(file: Path, append: bool = False) -> Iterator[Callable[[Caption], None]]:
    """Yield a function that writes one caption to a CSV or JSON Lines file, and flushes it."""
    (checksum := _checksum_file(file)).unlink(missing_ok=True)
    spreadsheet, goes_on = file.suffix.lower() == ".csv", append and file.exists() and file.stat().st_size
    # Excel reads UTF-8 only after a byte-order mark.
    with file.open(
        "a" if goes_on else "w", encoding="utf-8-sig" if spreadsheet else "utf-8", newline=""
    ) as stream:
        table = sheet_writer(stream)
        if spreadsheet and not goes_on:
            table(_COLUMNS)

        def write(caption: Caption) -> None:
            if spreadsheet:
                table(_cells(caption))
            else:
                stream.write(json.dumps(caption.to_dict(), ensure_ascii=False) + "\n")
            stream.flush()

        yield write
    if not (spreadsheet or append):
        checksum.parent.mkdir(exist_ok=True)
        checksum.write_text(_checksum(file))


def write_captions(file: Path, captions: Iterable[Caption], overwrite: bool = False) -> int:
    """Write the captions to a file, and return how many there were."""
    check_output(file, [], overwrite=overwrite, is_spare=holds_only_drafts)
    count = 0
    with caption_writer(file) as write:
        for caption in captions:
            write(caption)
            count += 1
    return count


def takes_more_drafts(file: Path) -> bool:
    """Whether rows that are added to it would fit those that it has."""
    if file.suffix.lower() == ".csv":
        return headings_of(file) == _COLUMNS
    return _first_line(file).startswith('{"id": ') and '"needs_review": ' in _first_line(file)


def headings_of(file: Path) -> tuple[str, ...]:
    return tuple(_first_line(file).strip().replace('"', "").split(","))


def _first_line(file: Path) -> str:
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.readline(MAX_LINE)


def _cells(caption: Caption) -> list[str]:
    values = caption.to_dict() | {
        "needs_review": str(caption.needs_review).lower(),
        "names": "; ".join(
            f"{name.text} ({name.type}, {name.confidence:.2f}, from {' '.join(name.evidence)}"
            f"{''.join(map(_seen, name.seen))})"
            for name in caption.names
        ),
        "shortlist": "; ".join(caption.shortlist),
        "entities": "; ".join(f"{entity.text} ({entity.weight:.2f})" for entity in caption.entities),
        "confidence": "" if caption.confidence is None else f"{caption.confidence:.2f}",
        "claims": "; ".join(f"{one.text} ({one.part}, {one.confidence:.2f})" for one in caption.claims),
        "alternatives": "\n".join(caption.alternatives),
        "status": "draft",
        "check": row_checksum(caption.caption, caption.alt_text),
    }
    return [values[column] or "" for column in _COLUMNS]


def _seen(seen: Seen) -> str:
    return f", {' '.join((seen.text, *seen.photos))} [{' '.join(f'{side:.2f}' for side in seen.box)}]"
