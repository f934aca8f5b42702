"""Users' own Cypher, read-only.

Community has no roles and read mode is not access control, so the guards are layered: the text is
searched for what a plan does not always show (a subquery inside a list expression has no operators
in it), the plan must be a pure read, and the transaction is rolled back whatever it did.
"""

import math
import re
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

import neo4j
from neo4j.exceptions import ClientError, Neo4jError, TransientError
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point

from cutline.core.errors import CutlineError, one_line
from cutline.graph.analytics.drawing import Drawing
from cutline.graph.database import Database

if TYPE_CHECKING:
    import pandas

MAX_LENGTH = 100_000
_GRACE_SECONDS = 2  # For Neo4j to enforce the limit itself.

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_QUOTED = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n\r]*|/\*.*?\*/""", re.DOTALL)
# A clause, not a property (n.use), a label (:Use), a key ({use: 1}), a parameter or an alias.
_USE = re.compile(
    r"(?:^|\{|\bUNION(?:\s+(?:ALL|DISTINCT))?|\bPROFILE|\bEXPLAIN|=\s*\w+|\d)\s*\bUSE\b\s*[^\s:]", re.I
)
_REFUSED_TEXT = {
    "USE": _USE,
    "LOAD CSV": re.compile(r"(?<![a-z_])LOAD\W+CSV\b", re.I),
    "a procedure call": re.compile(r"(?<![a-z_])CALL[^\w(){}]++\w++(?>(?: ?\. ?\w++)*) ?\(", re.I),
}
_POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: \d+\)\)")
_REFUSED_OPERATORS = {
    "LoadCSV": "LOAD CSV",
    "ProcedureCall": "a procedure call",
    "Show": "SHOW",
    "Terminate": "TERMINATE",
    "Administration": "an administration command",
}


@dataclass(frozen=True)
class QueryResult:
    """Rows of plain values. `truncated` says that the row cap cut them short."""

    columns: list[str]
    rows: list[dict[str, Any]]
    truncated: bool

    def to_frame(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.rows, columns=self.columns)


def run_query(
    database: Database,
    cypher: str,
    parameters: Mapping[str, object],
    seconds: float,
    max_rows: int,
    drawing: Drawing | None = None,
) -> QueryResult:
    """Run a user's read-only query within the limits, and add its nodes and edges to `drawing`."""
    if not cypher.strip():
        raise CutlineError("The query is empty.")
    if len(cypher) > MAX_LENGTH:
        raise CutlineError(f"Refused: a query may have at most {MAX_LENGTH:,} characters.")
    _check_text(cypher)
    # Neo4j checks its time limit between rows, never while planning or within one expression. A daemon
    # thread can be left waiting for such a query without holding up the caller, or the program's exit.
    outcome: Future[QueryResult] = Future()

    def work() -> None:
        try:
            outcome.set_result(_execute(database, cypher, parameters, seconds, max_rows, drawing))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(min(seconds + _GRACE_SECONDS, threading.TIMEOUT_MAX))
    except TimeoutError:
        raise CutlineError(
            f"The query passed the time limit of {seconds:g} s, and Neo4j keeps working on it until it "
            "finishes or the server is stopped."
        ) from None


def _execute(
    database: Database,
    cypher: str,
    parameters: Mapping[str, object],
    seconds: float,
    max_rows: int,
    drawing: Drawing | None,
) -> QueryResult:
    with database.session(
        default_access_mode=neo4j.READ_ACCESS, fetch_size=min(max_rows + 1, 1000)
    ) as session:
        transaction = session.begin_transaction(timeout=seconds)
        try:
            _check_plan(transaction.run(f"EXPLAIN\n{cypher}", dict(parameters)).consume())
            result = transaction.run(cypher, dict(parameters))
            columns = list(result.keys())
            records = [dict(record) for record in islice(result, max_rows + 1)]
        except OverflowError as error:
            raise CutlineError(f"The query failed: {one_line(error)}.") from error
        except (ClientError, TransientError) as error:
            if "TimedOut" in (error.code or "") or "Terminated" in (error.code or ""):
                raise CutlineError(f"The query was stopped at the time limit of {seconds:g} s.") from error
            raise CutlineError(f"The query failed: {_cause(error)}.") from error
        finally:
            transaction.close()  # Rolls back.
    if drawing:
        drawing.add(records[:max_rows])
    return QueryResult(columns, _plain(records[:max_rows]), len(records) > max_rows)


def _cause(error: Neo4jError) -> str:
    """The first line of the message, with its position counted without the line that says EXPLAIN."""
    first = one_line(str(error.message).partition("\n")[0])
    return _POSITION.sub(lambda at: f"(line {max(int(at[1]) - 1, 1)}, column {at[2]})", first)


def _check_text(cypher: str) -> None:
    # Cypher resolves \u escapes before anything else, even inside keywords.
    resolved = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), cypher)
    bare = " ".join(_QUOTED.sub(lambda found: " " if found[0][0] == "/" else " _ ", resolved).split())
    for what, pattern in _REFUSED_TEXT.items():
        if pattern.search(bare):
            raise CutlineError(f"Refused: {what} is not allowed in a query.")


def _check_plan(summary: neo4j.ResultSummary) -> None:
    for operator in _operators(summary.plan or {}):
        for prefix, what in _REFUSED_OPERATORS.items():
            if operator.startswith(prefix):
                raise CutlineError(f"Refused: {what} is not allowed in a query.")
    if summary.query_type != "r" or not summary.plan:
        raise CutlineError("Refused: a query may only read.")


def _operators(plan: Mapping[str, Any]) -> Iterator[str]:
    yield plan.get("operatorType", "")
    for child in plan.get("children", ()):
        yield from _operators(child)


def _plain(value: Any) -> Any:
    """Convert one of the driver's values to one that JSON can hold."""
    match value:
        case Node() | Relationship() | dict():
            return {key: _plain(item) for key, item in value.items()}
        case Path():
            return [_plain(node) for node in value.nodes]
        case Point() | list():
            return [_plain(item) for item in value]
        case float() if not math.isfinite(value):
            return None
        case None | bool() | int() | float() | str():
            return value
    return str(value)
