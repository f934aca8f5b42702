"""Check a query of the console, and save it."""

import json
from typing import Any

from cutline.core.errors import Conflict, CutlineError
from cutline.graph.analytics.saved_cypher import SavedQuery, write_query
from cutline.graph.analytics.user_cypher import MAX_LENGTH
from cutline.graph.database import Database

MAX_NAME = 80


def parse_parameters(text: str) -> dict[str, Any]:
    try:
        found = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise CutlineError(f"The parameters are not valid JSON: {error}.") from error
    if not isinstance(found, dict):
        raise CutlineError('The parameters must be a JSON object, such as {"limit": 5}.')
    return found


def save_query(database: Database, query: SavedQuery, replace: bool) -> None:
    if not (0 < len(query.name) <= MAX_NAME and query.cypher.strip()):
        raise CutlineError(f"To be saved, a query needs its text and a name of up to {MAX_NAME} characters.")
    if len(query.cypher + query.parameters) > MAX_LENGTH:
        raise CutlineError(f"A query may have at most {MAX_LENGTH:,} characters.")
    parse_parameters(query.parameters)
    if not write_query(database, query, replace):
        raise Conflict(f"Another query is saved as {query.name!r}; open that one to change it.")
