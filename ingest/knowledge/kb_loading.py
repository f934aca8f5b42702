"""Load knowledge-base files into the graph, a batch at a time."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TypeVar

from cutline.core.errors import CutlineError, Problem, Report, one_line, plain_os_errors
from cutline.core.progress import Progress
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.names.knowledge_base import KnowledgeBatch, write_knowledge
from cutline.ingest.knowledge import kb_formats
from cutline.ingest.knowledge.dbpedia import MAX_NAME, RdfStatement, display_name
from cutline.ingest.knowledge.kb_formats import Complaint

T = TypeVar("T")

BATCH = 5_000
MAX_REPORTS = 20  # For each file.
_STAGE = "Loading the knowledge base (kB)"
_RANKS = {"name": 1, "anchor": 2}  # A resource's own name has rank 0.
_NOT_DATA = re.compile(r"(?:readme|licen[cs]e|copying|notice)\b|.*\.md$|thumbs\.db$|desktop\.ini$|~\$", re.I)


def kb_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and those under the folders named, each once."""
    files = []
    with plain_os_errors():
        for path in paths:
            if not path.exists():
                raise CutlineError(f"{path} does not exist.")
            found = (
                [path]
                if not path.is_dir()
                else sorted(
                    file
                    for file in path.rglob("*")
                    if file.is_file()
                    and not _NOT_DATA.match(file.name)
                    and not any(part.startswith(".") for part in file.relative_to(path).parts)
                )
            )
            if not found:
                raise CutlineError(f"{path} holds no knowledge-base file or roster.")
            files += found
    return list({file.resolve(): file for file in files}.values())


def is_roster(file: Path) -> bool:
    """Whether a file is for the roster reader: any uncompressed file in no knowledge-base format."""
    with plain_os_errors():
        return kb_formats.format_of(file) is None and not kb_formats.is_packed(file)


def load_kb(database: Database, files: Sequence[Path], progress: Progress, report: Report) -> None:
    # A database without a name is a temporary file, so a mapping of any size takes no memory.
    with plain_os_errors(), closing(sqlite3.connect("")) as wikidata:
        wikidata.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, resource TEXT) WITHOUT ROWID")

        def resolve(identifier: str) -> str:
            if row := wikidata.execute("SELECT resource FROM ids WHERE id = ?", (identifier,)).fetchone():
                return str(row[0])
            raise ValueError(f"{identifier} is a Wikidata id; load the file together with one that maps it")

        formats = {file: kb_formats.format_of(file) for file in files}
        done, total = 0, sum(file.stat().st_size for file in formats)
        for file, form in sorted(formats.items(), key=lambda item: item[1] != "mapping"):
            with file.open("rb") as raw, _complaints(file, report) as complain:
                stream = kb_formats.unpacked(raw)
                if form is None:
                    complain(
                        None, "the file is damaged, or is not RDF, tab-separated triples or a class table"
                    )
                elif form == "mapping":
                    pairs = _until_damaged(kb_formats.mappings(stream, complain), complain)
                    wikidata.executemany("INSERT OR IGNORE INTO ids VALUES (?, ?)", pairs)
                else:
                    found = _until_damaged(kb_formats.statements(stream, form, resolve, complain), complain)
                    while batch := list(islice(found, BATCH)):
                        write_knowledge(database, _knowledge_batch(batch))
                        progress(_STAGE, (done + raw.tell()) // 1000, total // 1000)
            done += file.stat().st_size
            progress(_STAGE, done // 1000, total // 1000)


def _until_damaged(items: Iterator[T], complain: Complaint) -> Iterator[T]:
    try:
        yield from items
    except kb_formats.DAMAGED as error:
        complain(None, f"the file is damaged, and only its beginning was loaded ({one_line(error)})")


@contextmanager
def _complaints(file: Path, report: Report) -> Iterator[Complaint]:
    """Report a file's first bad lines, and count the others."""
    lines = 0

    def complain(line: int | None, cause: str) -> None:
        nonlocal lines
        lines += line is not None
        if line is None or lines <= MAX_REPORTS:
            report(Problem(str(file), f"line {line}" if line else None, cause))

    yield complain
    if lines > MAX_REPORTS:
        report(Problem(str(file), None, f"{lines - MAX_REPORTS:,} more bad lines were left out"))


def _knowledge_batch(batch: Sequence[RdfStatement]) -> KnowledgeBatch:
    resources: set[str] = set()
    redirects: set[str] = set()
    labels: dict[tuple[str, str], int] = {}
    types: defaultdict[str, set[str]] = defaultdict(set)
    facts, subclasses = set(), set()

    def label(resource: str, text: str, rank: int) -> None:
        resources.add(resource)
        key = squash(display_name(text))
        if 0 < len(key) <= MAX_NAME and key != squash(display_name(resource)):
            labels[resource, key] = min(rank, labels.get((resource, key), rank))

    for said in batch:
        if said.about == "subclass":
            subclasses.add((said.subject, said.value))
        elif said.about == "redirect":
            redirects.add(said.subject)
            label(said.value, said.subject, _RANKS["name"])
        elif said.about == "type":
            resources.add(said.subject)
            types[said.value].add(said.subject)
        elif said.about == "fact":
            resources.update((said.subject, said.value))
            facts.add((said.subject, said.predicate, said.value))
        else:
            label(said.subject, said.value, _RANKS[said.about])
    return KnowledgeBatch(
        resources=[(each, name := display_name(each), squash(name)) for each in sorted(resources)],
        redirects=[(each, display_name(each)) for each in sorted(redirects)],
        labels=sorted((*pair, rank) for pair, rank in labels.items()),
        types=sorted((name, sorted(instances)) for name, instances in types.items()),
        facts=sorted(facts),
        subclasses=sorted(subclasses),
    )
