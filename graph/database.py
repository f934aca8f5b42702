"""The connection to Neo4j, and the statements in `cypher/` by name."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError, TransientError

from cutline.core.errors import CutlineError, one_line
from cutline.graph.server.local import Address

Row = dict[str, Any]

_TERMINATED = "Neo.ClientError.Transaction.Terminated"


class Unreachable(CutlineError):
    """Neo4j is down or busy, and the same request may succeed later."""


@cache
def statements(name: str) -> tuple[str, ...]:
    """The statements of the file `folder/stem`. Each ends with a semicolon at the end of a line."""
    text = files(__package__).joinpath(f"cypher/{name}.cypher").read_text("utf-8")
    return tuple(part.strip() for part in text.split(";\n") if part.strip())


def outside_address(environment: Mapping[str, str] = os.environ) -> Address | None:
    if not (uri := environment.get("NEO4J_URI")):
        return None
    user = environment.get("NEO4J_USERNAME") or environment.get("NEO4J_USER") or "neo4j"
    return Address(uri, user, environment.get("NEO4J_PASSWORD", ""))


class Database:
    def __init__(self, address: Address, name: str | None, password_source: str) -> None:
        self.uri = address.uri
        self._name = name
        self._password_source = password_source
        try:
            if not address.uri.lower().startswith(("bolt", "neo4j")):
                raise ValueError("it must begin with bolt or neo4j")
            _ = urlsplit(address.uri).port  # The driver takes any word for a port.
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
                max_transaction_retry_time=5,
            )
        except (ConfigurationError, ValueError) as error:
            raise CutlineError(
                f"NEO4J_URI is not an address like bolt://host:7687: {one_line(error)}."
            ) from error
        try:
            with self._plain_errors():
                self._driver.verify_connectivity()
        except CutlineError:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def read(self, name: str, /, **parameters: object) -> list[Row]:
        with self.session(default_access_mode=neo4j.READ_ACCESS) as session:
            return session.run(statements(name)[0], parameters).data()

    def write(self, name: str, /, **parameters: object) -> list[Row]:
        """Run a file's statements in one transaction, and return the rows of the last."""

        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            return [transaction.run(statement, parameters).data() for statement in statements(name)][-1]

        with self.session() as session:
            return session.execute_write(work)

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        with self._plain_errors(), self._driver.session(database=self._name, **options) as session:
            yield session

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            raise CutlineError(
                f"Neo4j at {self.uri} refused the user name or password; check {self._password_source}."
            ) from error
        except Neo4jError as error:
            passing = isinstance(error, TransientError) or error.code == _TERMINATED
            kind = Unreachable if passing else CutlineError
            raise kind(f"Neo4j at {self.uri} failed: {one_line(error.message)}.") from error
        except (DriverError, ValueError) as error:
            if isinstance(error, ValueError) and "resolve address" not in str(error):
                raise
            raise Unreachable(
                f"Neo4j at {self.uri} does not answer; "
                "what was saved is safe, so run the command again once it does."
            ) from error
