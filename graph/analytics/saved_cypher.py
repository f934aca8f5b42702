"""The console's saved queries. They are in the graph, so editors share them and backups carry them."""

from dataclasses import dataclass

from cutline.graph.database import Database


@dataclass(frozen=True)
class SavedQuery:
    name: str
    cypher: str
    parameters: str


def saved_queries(database: Database) -> list[SavedQuery]:
    return [SavedQuery(**row) for row in database.read("reports/saved_load")]


def delete_query(database: Database, name: str) -> None:
    database.write("reports/saved_delete", name=name)


def write_query(database: Database, query: SavedQuery, replace: bool) -> bool:
    """Save a query. Returns False if its name is taken and `replace` is not set."""
    return bool(database.write("reports/saved_write", **vars(query), replace=replace)[0]["saved"])
