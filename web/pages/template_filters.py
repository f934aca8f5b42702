"""How values appear in the pages."""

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
    """Its name says if rows are missing."""
    name += f"-first-{len(result.rows)}-rows" * result.truncated
    write_rows(text := io.StringIO(newline=""), result)
    return send_file(io.BytesIO(text.getvalue().encode("utf-8-sig")), "text/csv", True, f"{name}.csv")


def here(path: str | None = None, **changes: object) -> str:
    """This page's address with some of its arguments changed."""
    arguments = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{path or ''}?{urlencode(arguments)}"


def day(taken: str | None) -> str:
    """A vague date stays as the library has it."""
    if not (found := _DAY.fullmatch(taken or "")):
        return taken or "undated"
    when = date.fromisoformat(found[1])
    return f"{when.day} {when:%b} {when.year}" + (f", {found[2]}" if found[2] not in (None, "00:00") else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(ids: Sequence[str]) -> str:
    """Cut short, since a message travels in the cookie."""
    return ", ".join(one[:80] for one in ids[:5]) + f" and {len(ids) - 5} more" * (len(ids) > 5)


def cell(value: object) -> str:
    """Any value of a query's row, cut short."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text[:_CELL] + "…" * (len(text) > _CELL)


def spaced(name: str) -> str:
    """SportsTeam as "Sports team"."""
    if name == "Miscellaneous":
        return "Other"
    return re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)


def labelled(kinds: Sequence[str]) -> list[tuple[str, str]]:
    return [(kind, spaced(kind)) for kind in kinds]


def web_address(url: str | None) -> str | None:
    """A post's address may be any text, and only one of the web becomes a link."""
    return url if url and re.match(r"https?://", url, re.IGNORECASE) else None


def marked(caption: str, names: Sequence[NameOffer]) -> list[tuple[str, int | None]]:
    """The caption in pieces, each name with its place in `names`."""
    places = {one.text: at for at, one in enumerate(names) if one.text}
    if not places:
        return [(caption, None)]
    spellings = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    return [(piece, places.get(piece)) for piece in re.split(rf"(?<!\w)({spellings})(?!\w)", caption)]
