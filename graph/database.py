"""The connection to Neo4j."""

import logging
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    DatabaseError,
    DatabaseUnavailable,
    DriverError,
    Neo4jError,
    TransientError,
)

from cutline.core.errors import CutlineError, one_line
from cutline.core.folders import LibraryFolder
from cutline.core.runtime.interrupts import interrupts_held
from cutline.core.watchdog import watchdog_suspended
from cutline.graph.server.launch import Address
from cutline.graph.server.local import LocalServer
from cutline.graph.statements import statements

Row = dict[str, Any]

_TERMINATED = "Neo.ClientError.Transaction.Terminated"
_PAGE = 1_000
_MIN_FREE_BYTES = 8_000_000  # Bytes that Neo4j needs to start, and to recover from a failed write.

# Python would print each of the driver's retries. A program that sets up logging still gets them.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Unreachable(CutlineError):
    """Neo4j is down or busy, and the same request may succeed later."""


class DiskFull(Unreachable):
    def __init__(self, library: LibraryFolder) -> None:
        super().__init__(
            f"The disk that holds the library {library.path} is full; what was saved is safe, "
            "and Cutline can go on once you have freed some space."
        )


def check_room(library: LibraryFolder) -> None:
    if shutil.disk_usage(library.path).free < _MIN_FREE_BYTES:
        raise DiskFull(library)


def outside_address(environment: Mapping[str, str] = os.environ) -> Address | None:
    if not (uri := environment.get("NEO4J_URI")):
        return None
    user = environment.get("NEO4J_USERNAME") or environment.get("NEO4J_USER") or "neo4j"
    return Address(uri, user, environment.get("NEO4J_PASSWORD", ""))


class Database:
    """Runs statements by name. `own` is the library's own server, to be restarted once `is_lost`.

    Interrupts are held while the driver runs. One that is raised there can lose bytes of an answer,
    and the driver then reads on from the wrong place.
    """

    def __init__(
        self, address: Address, name: str | None, password_source: str, own: LocalServer | None = None
    ) -> None:
        self.uri, self.is_lost = address.uri, False
        self._own = own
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
                initial_retry_delay=0.05,  # After a deadlock with the linker.
            )
        except (ConfigurationError, ValueError) as error:
            raise CutlineError(
                f"NEO4J_URI is not an address like bolt://host:7687: {one_line(error)}."
            ) from error
        try:
            with interrupts_held(), self._translate_errors():
                self._driver.verify_connectivity()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def read(self, name: str, /, **parameters: object) -> list[Row]:
        with self.session(default_access_mode=neo4j.READ_ACCESS) as session:
            return _rows(session.run(statements(name)[0], parameters))

    def stream(self, name: str, /, **parameters: object) -> Iterator[Row]:
        """Yield a query's rows page by page, for a result too long to hold or to await on an interrupt."""
        with self._session() as session:
            with interrupts_held():
                result = session.run(statements(name)[0], parameters)
            while page := _page(result):
                yield from page

    def write(self, *names: str, **parameters: object) -> list[Row]:
        """Run the files' statements in one transaction, and return the rows of the last."""
        together = [one for name in names for one in statements(name)]

        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            return [_rows(transaction.run(one, _used_parameters(one, parameters))) for one in together][-1]

        with self.session() as session:
            return session.execute_write(work)

    def plan(self, name: str, /, **parameters: object) -> None:
        """Plan a file's statements for parameters of these types and sizes, and run none."""
        with self.session() as session:
            for one in statements(name):
                session.run(f"EXPLAIN {one}", _used_parameters(one, parameters)).consume()

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        with interrupts_held(), self._session(**options) as session:
            yield session

    @contextmanager
    def _session(self, **options: Any) -> Iterator[neo4j.Session]:
        with (
            watchdog_suspended(),
            self._translate_errors(),
            self._driver.session(database=self._name, **options) as session,
        ):
            yield session

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        """Raise the driver's errors as Cutline's, also if the server dies while asked for the cause."""
        with self._translate_outages(), self._translate_server_errors():
            yield

    @contextmanager
    def _translate_server_errors(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            raise CutlineError(
                f"Neo4j at {self.uri} refused the user name or password; check {self._password_source}."
            ) from error
        except Neo4jError as error:
            if isinstance(error, DatabaseError | DatabaseUnavailable) and (cause := self._failure_cause()):
                raise self._handle_failure(cause) from error
            passing = isinstance(error, TransientError) or error.code == _TERMINATED
            kind = Unreachable if passing else CutlineError
            raise kind(f"Neo4j at {self.uri} failed: {one_line(error.message)}.") from error

    @contextmanager
    def _translate_outages(self) -> Iterator[None]:
        try:
            yield
        except (DriverError, ValueError) as error:
            if isinstance(error, ValueError) and not isinstance(error.__cause__, OSError):  # As from DNS.
                raise
            if self._own:
                self.is_lost = True
                check_room(self._own.library)
            raise Unreachable(
                f"Neo4j at {self.uri} does not answer; "
                "what was saved is safe, so run the command again once it does."
            ) from error

    def _failure_cause(self) -> str | None:
        """Why Neo4j refuses everything after a failed write. Only the system database gives the cause."""
        with suppress(Neo4jError), self._driver.session(database="system") as session:
            for row in session.run(statements("schema/database_fault")[0], name=self._name):
                return one_line(row["cause"])
        return None

    def _handle_failure(self, cause: str) -> Unreachable:
        if not self._own:
            return Unreachable(f"Neo4j at {self.uri} has failed: {cause}; mend that, and restart it.")
        self.is_lost = True
        self._own.kill(self.uri)
        check_room(self._own.library)
        return Unreachable(
            f"The library's Neo4j has failed: {cause}; "
            "what was saved is safe, and it starts anew when it is next needed."
        )


def _used_parameters(statement: str, parameters: Mapping[str, object]) -> dict[str, object]:
    """The parameters that a statement uses. Sending the others can take longer than running it."""
    return {name: value for name, value in parameters.items() if f"${name}" in statement}


@interrupts_held()
def _page(result: neo4j.Result) -> list[Row]:
    return _rows(result, _PAGE)


def _rows(result: neo4j.Result, most: int | None = None) -> list[Row]:
    """The records as dictionaries. The driver's `data` would copy every value in search of nodes."""
    columns = result.keys()
    return [dict(zip(columns, record, strict=True)) for record in islice(result, most)]
