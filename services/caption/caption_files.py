"""Write captions to a file, each row as it comes."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from cutline.captions.rows import Caption, Seen
from cutline.core.errors import CutlineError
from cutline.graph.analytics.user_cypher import QueryResult
from cutline.ingest.formats.tables.table_posts import FORMULA
from cutline.services.review.accept_drafts import check_of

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


def check_output(file: Path, sources: Sequence[Path], endings: Sequence[str] = (".jsonl", ".csv")) -> None:
    """Refuse a file that cannot be written, or that is one of the inputs, before any work is done."""
    if file.suffix.lower() not in endings:
        raise CutlineError(f"The output {file} must end in {' or '.join(endings)}.")
    if not file.parent.is_dir():
        raise CutlineError(f"The folder {file.parent} does not exist.")
    if file.exists() and any(source.exists() and file.samefile(source) for source in sources):
        raise CutlineError(f"The output {file} is also an input; choose another name.")


def sheet_writer(stream: TextIO) -> Callable[[Iterable[object]], None]:
    """No cell runs as a formula. All text is quoted, since a spreadsheet may split at semicolons too."""
    table = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)

    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip("' ").startswith(FORMULA) else cell

    return lambda cells: table.writerow(map(guarded, cells))


def write_rows(stream: TextIO, result: QueryResult) -> None:
    """A query's rows as CSV, with lists and maps as JSON."""
    write = sheet_writer(stream)
    write(result.columns)
    for row in result.rows:
        write(
            json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
            for cell in row.values()
        )


@contextmanager
def caption_writer(file: Path) -> Iterator[Callable[[Caption], None]]:
    spreadsheet = file.suffix.lower() == ".csv"
    # Excel reads UTF-8 only after a byte-order mark.
    with file.open("w", encoding="utf-8-sig" if spreadsheet else "utf-8", newline="") as stream:
        table = sheet_writer(stream)
        if spreadsheet:
            table(_COLUMNS)

        def write(caption: Caption) -> None:
            if spreadsheet:
                table(_cells(caption))
            else:
                stream.write(json.dumps(caption.to_dict(), ensure_ascii=False) + "\n")
            stream.flush()

        yield write


def write_captions(file: Path, captions: Iterable[Caption]) -> int:
    count = 0
    with caption_writer(file) as write:
        for caption in captions:
            write(caption)
            count += 1
    return count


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
        "check": check_of(caption.caption, caption.alt_text),
    }
    return [values[column] or "" for column in _COLUMNS]


def _seen(seen: Seen) -> str:
    return f", {' '.join((seen.text, *seen.photos))} [{' '.join(f'{side:.2f}' for side in seen.box)}]"
