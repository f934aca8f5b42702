"""The reports' statements, which are shown to users and run as their own queries are."""

from cutline.core.dates import UNDATED
from cutline.graph.database import Database
from cutline.graph.statements import statements

_FILES = {
    "events": "reports/report_events",
    "who": "reports/report_who",
    "pairs": "reports/report_pairs",
    "entity": "reports/report_entity",
    "rising": "reports/report_rising",
    "coverage": "reports/report_coverage",
}


def report_cypher(name: str) -> str:
    return statements(_FILES[name])[0]


def library_times(database: Database) -> tuple[float, float]:
    """The times of the first and the last dated post, or zeros if there is none."""
    [row] = database.read("reports/time_span", undated=UNDATED)
    return row["first"] or 0, row["last"] or 0
