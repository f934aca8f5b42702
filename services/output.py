"""Write captions to a file, each row as it comes."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cutline.captions.rows import Caption
from cutline.core.errors import CutlineError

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
)
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def check_output(file: Path, sources: Sequence[Path]) -> None:
    """Refuse a file that cannot be written, or that is one of the inputs, before any work is done."""
    if file.suffix.lower() not in (".jsonl", ".csv"):
        raise CutlineError(f"The output {file} must end in .jsonl or .csv.")
    if not file.parent.is_dir():
        raise CutlineError(f"The folder {file.parent} does not exist.")
    if file.exists() and any(source.exists() and file.samefile(source) for source in sources):
        raise CutlineError(f"The output {file} is also an input; choose another name.")


@contextmanager
def caption_writer(file: Path) -> Iterator[Callable[[Caption], None]]:
    spreadsheet = file.suffix.lower() == ".csv"
    # Excel reads UTF-8 only after a byte-order mark.
    with file.open("w", encoding="utf-8-sig" if spreadsheet else "utf-8", newline="") as stream:
        table = csv.writer(stream)
        if spreadsheet:
            table.writerow(_COLUMNS)

        def write(caption: Caption) -> None:
            if spreadsheet:
                table.writerow(_cells(caption))
            else:
                stream.write(json.dumps(caption.to_dict(), ensure_ascii=False) + "\n")
            stream.flush()

        yield write


def _cells(caption: Caption) -> list[str]:
    values = caption.to_dict() | {
        "needs_review": str(caption.needs_review).lower(),
        "names": "; ".join(
            f"{name.text} ({name.type}, {name.confidence:.2f}, from {' '.join(name.evidence)})"
            for name in caption.names
        ),
        "shortlist": "; ".join(caption.shortlist),
        "entities": "; ".join(f"{entity.text} ({entity.weight:.2f})" for entity in caption.entities),
    }
    cells = (values[column] or "" for column in _COLUMNS)
    return [f"'{cell}" if cell.startswith(_FORMULA) else cell for cell in cells]
