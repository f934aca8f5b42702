"""Event analytics. Each report is one Cypher statement, run as a user's own query would be."""

from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from cutline.core.dates import DAY, FOREVER
from cutline.core.errors import CutlineError
from cutline.core.records import KINDS
from cutline.core.settings import Settings
from cutline.graph.analytics.report_cypher import library_times, report_cypher
from cutline.graph.analytics.user_cypher import QueryResult, run_query
from cutline.graph.database import Database
from cutline.graph.time_span import TimeSpan
from cutline.services import arguments
from cutline.services.analytics.find_events import event_named
from cutline.services.arguments import When
from cutline.services.entities.entity_profiles import entity_named
from cutline.services.library.workspace import Workspace
from cutline.services.shoots.find_shoots import record_named

REPORTS = {
    "events": "Events",
    "who": "Who and what was there",
    "pairs": "Strongest pairs",
    "entity": "One name across events",
    "rising": "Rising names",
    "coverage": "Caption coverage",
}
_MOST_ROWS = 1_000  # Or the setting `query_rows`, if that is more.
_ROWS = 25
_PERIODS = 100
_RISING_SHARE = (
    10  # With no first date, the period is this part of the library's time, within a day and a year.
)


class ReportOptions(TypedDict, total=False):
    event: str | None
    entity: str | None
    kind: str | None
    shoot: str | None
    since: When
    until: When
    limit: int | None


@dataclass(frozen=True)
class ReportResult(QueryResult):
    """A report's rows, with the query that gave them."""

    cypher: str
    parameters: dict[str, Any]


def statement(name: str) -> str:
    if name not in REPORTS:
        raise CutlineError(f"There is no report {name!r}; use one of {', '.join(REPORTS)}.")
    return report_cypher(name)


def takes(name: str, option: str) -> bool:
    return f"${option}" in statement(name)


def run_report(workspace: Workspace, name: str, **options: Unpack[ReportOptions]) -> ReportResult:
    """Check the options and run the named report. The caller must have refreshed the events."""
    cypher, database, settings = statement(name), workspace.database, workspace.settings
    if unfit := [option for option, value in options.items() if value and not takes(name, option)]:
        raise CutlineError(f"The report {name} takes no {unfit[0]}.")
    if (limit := options.get("limit")) is None:
        limit = _PERIODS if name == "coverage" else _ROWS
    most = most_rows(workspace.settings)
    if not 0 < limit <= most:
        raise CutlineError(f"A report has from 1 to {most:,} rows.")
    if name == "entity" and not options.get("entity"):
        raise CutlineError("Give the name to follow across events.")
    span = arguments.span(options.get("since"), options.get("until"))
    event = event_named(database, text) if (text := options.get("event")) else None
    known = _within_library(database, span)
    if name == "rising":
        days = min(max((known.until - known.since) // _RISING_SHARE // DAY, 1), 365)
        span = TimeSpan(span.since if options.get("since") else known.until - days * DAY, known.until)
    days = 1 if event else (known.until - known.since) / DAY
    values = {
        "since": span.since,
        "until": span.until,
        "limit": limit,
        "event": event and event.id,
        "entity": entity_named(database, text) if (text := options.get("entity")) else None,
        "kind": _kind(text) if (text := options.get("kind")) else None,
        "shoot": _collection(database, text) if (text := options.get("shoot")) else None,
        "digits": 10 if days <= 62 else 7 if days <= 5 * 366 else 4,
    }
    parameters = {option: value for option, value in values.items() if takes(name, option)}
    found = run_query(database, cypher, parameters, settings.query_seconds, most)
    more = (
        len(found.rows) == limit
        and run_query(
            database, cypher, parameters | {"limit": limit + 1}, settings.query_seconds, limit
        ).truncated
    )
    return ReportResult(found.columns, found.rows, more, cypher, parameters)


def most_rows(settings: Settings) -> int:
    return max(_MOST_ROWS, settings.query_rows)


def _kind(text: str) -> str:
    if not (kind := next((one for one in KINDS if one.lower() == text.strip().lower()), None)):
        raise CutlineError(f"There is no kind of name {text[:40]!r}; use {', '.join(KINDS)}.")
    return kind


def _collection(database: Database, shoot: str) -> str:
    if not (found := record_named(database, shoot)):
        raise CutlineError(f"The library has no shoot {shoot[:80]!r}.")
    return found.collection


def _within_library(database: Database, span: TimeSpan) -> TimeSpan:
    """The span with the library's first and last day for its open ends."""
    first, last = library_times(database)
    return TimeSpan(max(span.since, first), (last // DAY + 1) * DAY if span.until == FOREVER else span.until)
