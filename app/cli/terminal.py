"""Progress and tables for people. Results go to standard output, and all else to standard error."""

import json
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING, Any

import click
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from cutline.captions.rows import Caption

if TYPE_CHECKING:
    from cutline.services.caption.batch_requests import RequestReport

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LOG_SECONDS = 10
_SHOWN = 15


def plain(value: object) -> Text:
    """A value as Rich text in which markup and escape sequences have no effect."""
    return Text(_CONTROL.sub("\ufffd", "" if value is None else str(value)))


class Terminal:
    """A command's output. Progress is a bar on a terminal, and a line every ten seconds in a log."""

    def __init__(self) -> None:
        self._errors = Console(stderr=True, soft_wrap=True)
        self._output = Console(width=None if Console().is_terminal else 160)
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
        )
        self._bars = Progress(*columns, console=self._errors, transient=True, redirect_stdout=False)
        self._stage: tuple[str, TaskID] | None = None
        self._logged = time.monotonic()
        self._rows = 0

    def progress(self, stage: str, done: int, total: int | None) -> None:
        if self._stage is None or self._stage[0] != stage:
            self.clear()
            self._stage = stage, self._bars.add_task(stage, total=total)
        self._bars.update(self._stage[1], completed=done, total=total)
        if self._errors.is_terminal:
            self._bars.start()
        elif time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            left = self._bars.tasks[0].time_remaining
            share = f"{done} of {total}" if total else str(done)
            self.say(f"{stage}: {share}, about {left:.0f} s left" if left else f"{stage}: {share}")

    def clear(self) -> None:
        self._pause()
        if self._stage:
            self._bars.remove_task(self._stage[1])
        self._stage = None

    def _pause(self) -> None:
        if self._bars.live.is_started:
            self._bars.stop()

    def say(self, message: object) -> None:
        self._errors.print(plain(message))

    def result(self, line: object) -> None:
        self.clear()
        self._output.print(plain(line), soft_wrap=True)

    def json(self, value: object) -> None:
        """Print a value as JSON. Dataclasses become objects, and dates and paths become text."""
        self.clear()
        click.echo(
            json.dumps(value, default=lambda one: asdict(one) if is_dataclass(type(one)) else str(one))
        )

    def finish(self, message: str) -> None:
        """Remove the progress bar, and print a message to standard error."""
        self.clear()
        self.say(message)

    def requests(self, report: "RequestReport") -> None:
        where = f"Written to {', '.join(map(str, report.files))}." if report.files else "No file is written."
        self.finish(f"Requests: {report.requests}. {where}")

    def caption(self, caption: Caption) -> None:
        """Print one caption as a table row. Only the first row has a header."""
        table = Table(box=None, show_header=not self._rows, expand=True, pad_edge=False)
        for heading, share in (("Photo", 2), ("Caption", 6), ("Names", 3), ("Review", 3)):
            table.add_column(heading, ratio=share, overflow="fold")
        things = ", ".join(f"{entity.text} {entity.weight:.2f}" for entity in caption.entities)
        named = (f"{name.text} {name.confidence:.2f}" for name in caption.names)
        names = "\n".join(filter(None, (*named, things and f"Mask: {things}")))
        shortlist = f"Shortlist: {', '.join(caption.shortlist)}" if caption.shortlist else None
        review = [_level(caption.to_dict()), caption.reason, shortlist]
        table.add_row(*map(plain, (caption.id, caption.caption, names, "\n".join(filter(None, review)))))
        self._pause()
        self._output.print(table, "")
        self._rows += 1

    def table(self, title: str, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
        table = Table(title=title or None, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
        for column in columns:
            table.add_column(plain(column), overflow="fold")
        for row in rows:
            table.add_row(*map(plain, row))
        self.clear()
        self._output.print(table)

    def explanation(self, found: Mapping[str, Any]) -> None:
        self.table("", ("Photo", "Taken", "Tags"), [(found["id"], found["taken"], ", ".join(found["tags"]))])
        for part, columns in (
            ("context", ("id", "closeness", "look", "shared_tags", "caption")),
            ("candidates", ("name", "type", "probability", "verdict", "own", "evidence")),
            ("drafts", ("score", "origin", "from", "template", "filled")),
        ):
            rows = [
                row
                for index, row in enumerate(found[part])
                if index < _SHOWN or row.get("verdict") == "named"
            ]
            title = f"{part.capitalize()} ({len(rows)} of {len(found[part])})"
            self.table(title, columns, ([_cell(row[column]) for column in columns] for row in rows))
        seen = [
            (row["name"], one["text"], " ".join(f"{side:.2f}" for side in one["box"]), _cell(one["photos"]))
            for row in found["candidates"]
            for one in row["seen"]
        ]
        if seen:
            self.table("In the picture", ("name", "evidence", "box", "photos"), seen)
        choice, fields = found["choice"], ("part", "text", "confidence", "evidence")
        self.table("Claims", fields, ([_cell(row[field]) for field in fields] for row in choice["claims"]))
        others = [
            *(("alternative", text) for text in choice["alternatives"]),
            ("background", choice["background"]),
        ]
        rows = [
            ("caption", choice["caption"]),
            ("review", _level(choice)),
            ("reason", choice["reason"]),
            *others,
        ]
        self.table("Choice", ("", ""), (row for row in rows if row[1]))


def _level(row: Mapping[str, Any]) -> str:
    return str(row["review"]) + ("" if row["confidence"] is None else f" {row['confidence']:.2f}")


def _cell(value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    return ", ".join(value[:3]) + (f" and {len(value) - 3} more" if len(value) > 3 else "")
