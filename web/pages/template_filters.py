"""The Jinja filters and response helpers of the pages."""

import io
import json
import re
from collections.abc import Sequence
from datetime import date
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, g, render_template, request, send_file

from cutline.core.errors import Conflict
from cutline.graph.analytics.user_cypher import QueryResult
from cutline.services.caption.caption_files import write_rows
from cutline.services.review.name_list import NameOffer
from cutline.web.page_messages import plain

_CELL = 400
_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d):\d\d)?")


def install(app: Flask) -> None:
    app.jinja_env.filters.update(
        cell=cell,
        day=day,
        count=count,
        listed=listed,
        marked=marked,
        web_address=web_address,
        spaced=spaced,
        labelled=labelled,
    )
    app.jinja_env.filters["plain"] = plain
    app.jinja_env.globals["here"] = here


def page(template: str, **values: Any) -> tuple[str, int]:
    problem = g.get("problem")
    return render_template(template, **values), 409 if isinstance(
        problem, Conflict
    ) else 400 if problem else 200


def csv_file(result: QueryResult, name: str) -> Response:
    """A query's result as a CSV download, whose name says if rows are missing."""
    name += f"-first-{len(result.rows)}-rows" * result.truncated
    write_rows(text := io.StringIO(newline=""), result)
    return send_file(io.BytesIO(text.getvalue().encode("utf-8-sig")), "text/csv", True, f"{name}.csv")


def here(path: str | None = None, **changes: object) -> str:
    """This page's address with some of its arguments changed."""
    arguments = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{path or ''}?{urlencode(arguments)}"


def day(taken: str | None) -> str:
    """Format a date as "6 Apr 2026", with its time if it has one. A vague date is returned unchanged."""
    if not (found := _DAY.fullmatch(taken or "")):
        return taken or "undated"
    when = date.fromisoformat(found[1])
    return f"{when.day} {when:%b} {when.year}" + (f", {found[2]}" if found[2] not in (None, "00:00") else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(ids: Sequence[str]) -> str:
    """The first five ids, cut short to fit a message in the session cookie."""
    return ", ".join(one[:80] for one in ids[:5]) + f" and {len(ids) - 5} more" * (len(ids) > 5)


def cell(value: object) -> str:
    """Any value of a query's row, cut short."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text[:_CELL] + "…" * (len(text) > _CELL)


def spaced(name: str) -> str:
    """A type's label: "Sports team" for SportsTeam, and "Other" for Miscellaneous."""
    if name == "Miscellaneous":
        return "Other"
    return re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)


def labelled(kinds: Sequence[str]) -> list[tuple[str, str]]:
    return [(kind, spaced(kind)) for kind in kinds]


def web_address(url: str | None) -> str | None:
    """The URL if it is HTTP or HTTPS, and so safe to link to. A post's URL may be any text."""
    return url if url and re.match(r"https?://", url, re.IGNORECASE) else None


def marked(caption: str, names: Sequence[NameOffer]) -> list[tuple[str, int | None]]:
    """The caption in pieces, each name with its place in `names`."""
    places = {one.text: at for at, one in enumerate(names) if one.text}
    if not places:
        return [(caption, None)]
    spellings = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    return [(piece, places.get(piece)) for piece in re.split(rf"(?<!\w)({spellings})(?!\w)", caption)]
