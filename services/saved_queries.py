"""The console's saved queries. They are in the graph, so editors share them and backups carry them."""

import json
from dataclasses import dataclass
from typing import Any

from cutline.core.errors import Conflict, CutlineError
from cutline.graph.console import MAX_LENGTH
from cutline.graph.database import Database

MAX_NAME = 80


@dataclass(frozen=True)
class SavedQuery:
    name: str
    cypher: str
    parameters: str


def parse_parameters(text: str) -> dict[str, Any]:
    try:
        found = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise CutlineError(f"The parameters are not valid JSON: {error}.") from error
    if not isinstance(found, dict):
        raise CutlineError('The parameters must be a JSON object, such as {"limit": 5}.')
    return found


def saved_queries(database: Database) -> list[SavedQuery]:
    return [SavedQuery(**row) for row in database.read("saved_load")]


def save_query(database: Database, query: SavedQuery, replace: bool) -> None:
    if not (0 < len(query.name) <= MAX_NAME and query.cypher.strip()):
        raise CutlineError(f"To be saved, a query needs its text and a name of up to {MAX_NAME} characters.")
    if len(query.cypher + query.parameters) > MAX_LENGTH:
        raise CutlineError(f"A query may have at most {MAX_LENGTH:,} characters.")
    parse_parameters(query.parameters)
    if not database.write("saved_write", **vars(query), replace=replace)[0]["saved"]:
        raise Conflict(f"Another query is saved as {query.name!r}; open that one to change it.")


def delete_query(database: Database, name: str) -> None:
    database.write("saved_delete", name=name)
