"""The sample that `cutline demo` captions."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cutline.core.folders import LibraryFolder
from cutline.graph.server.local import LocalServer

SAMPLE = Path(__file__).with_name("sample") / "invented-regatta.jsonl"
ROSTER = SAMPLE.with_name("invented-roster.csv")
NOTICE = "This sample is invented: the regatta, the clubs and the people do not exist."


@contextmanager
def scratch_library() -> Iterator[Path]:
    """A temporary library with its own Neo4j, so that the demo never claims the user's external server."""
    outside = os.environ.pop("NEO4J_URI", None)
    with tempfile.TemporaryDirectory(prefix="cutline-demo-", ignore_cleanup_errors=True) as folder:
        try:
            yield Path(folder)
        finally:
            LocalServer(LibraryFolder.at(folder)).stop()
            if outside:
                os.environ["NEO4J_URI"] = outside
