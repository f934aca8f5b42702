"""The formats of knowledge-base files, told by their content and read as streams."""

import bz2
import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, TypeVar, cast

import pyoxigraph
from pyoxigraph import RdfFormat

from cutline.core.errors import one_line
from cutline.ingest.knowledge import dbpedia
from cutline.ingest.knowledge.dbpedia import RdfStatement
from cutline.ingest.knowledge.roster_columns import count_headings

Format = Literal["lines", "turtle", "xml", "triples", "classes", "mapping"]
# Gives the resource that a Wikidata id stands for, or raises ValueError.
Resolver = Callable[[str], str]
# Takes the number of a line that is left out, where there is one, and the cause.
Complaint = Callable[[int | None, str], None]

T = TypeVar("T")

MAX_LINE = 1_000_000
DAMAGED = (EOFError, OSError, zlib.error)  # What a broken archive raises.
_HEAD = 65_536
_WIKIDATA_ID = re.compile(r"Q\d+")
_RDF_LINE = re.compile(r"(?:<[^<>\s]+>|_:\S+)\s+<[^<>\s]+>\s+\S.*\.")
_TRIPLE = re.compile(r"\S+\t(?:[a-z<]\S*|P\d+)\t\S+")
_CLASS = re.compile(r"[\w:/.#-]+")


def unpacked(raw: io.BufferedReader) -> IO[bytes]:
    magic = raw.peek(3)
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=raw))
    return bz2.BZ2File(raw) if magic.startswith(b"BZh") else raw


def is_packed(file: Path) -> bool:
    with file.open("rb") as raw:
        return unpacked(raw) is not raw


def format_of(file: Path) -> Format | None:
    head = b""
    with file.open("rb") as raw, suppress(*DAMAGED):
        stream = unpacked(raw)
        while len(head) < _HEAD and (line := stream.readline(_HEAD)):
            head += line
    text = head.decode("utf-8-sig", "replace")
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    if not lines:
        return None
    if lines[0].startswith("<") and "<rdf:RDF" in text:
        return "xml"
    if re.match(r"@?(?:prefix|base)\s+(?:\S*:\s*)?<", lines[0], re.IGNORECASE):
        return "turtle"
    tables: dict[str, Format] = {"entity,classes": "classes", "entity,dbpedia": "mapping"}
    if table := tables.get(re.sub(r'[\s"]', "", lines[0].lower())):
        return table
    if sum(bool(_RDF_LINE.match(line)) and line.endswith(".") for line in lines) * 2 >= len(lines):
        return "lines"
    has_header = any(count_headings(line.split("\t")) > 1 for line in lines[:3])
    is_triples = sum(bool(_TRIPLE.fullmatch(line)) for line in lines) * 2 >= len(lines)
    return "triples" if is_triples and not has_header else None


def statements(
    stream: IO[bytes], form: Format, resolve: Resolver, complain: Complaint
) -> Iterator[RdfStatement]:
    if form == "triples":
        return _by_line(stream, lambda line: _triple(line, resolve), complain)
    if form == "classes":
        return _by_line(stream, lambda line: _classes(line, resolve), complain, header=True)
    return _rdf(stream, form, complain)


def mappings(stream: IO[bytes], complain: Complaint) -> Iterator[tuple[str, str]]:
    """Pairs of a Wikidata id and a resource."""
    return _by_line(stream, lambda line: [_pair(line)], complain, header=True)


def _by_line(
    stream: IO[bytes], read: Callable[[str], list[T]], complain: Complaint, header: bool = False
) -> Iterator[T]:
    for number, raw in enumerate(iter(lambda: stream.readline(MAX_LINE), b""), 1):
        if len(raw) == MAX_LINE and not raw.endswith(b"\n"):
            while raw and not raw.endswith(b"\n"):
                raw = stream.readline(MAX_LINE)
            complain(number, f"the line is longer than {MAX_LINE:,} bytes")
            continue
        try:
            line = raw.decode("utf-8-sig" if number == 1 else "utf-8").strip()
            if not line or line.startswith("#"):
                continue
            if not header:
                yield from read(line)
            header = False
        except UnicodeDecodeError:
            complain(number, "the line is not UTF-8 text")
        except SyntaxError as error:
            complain(number, _syntax_cause(error))
        except (ValueError, csv.Error) as cause:
            complain(number, str(cause))


def _rdf(stream: IO[bytes], form: Format, complain: Complaint) -> Iterator[RdfStatement]:
    """Parse RDF statements. A line-based dump skips bad lines; Turtle and XML stop at the first error."""
    foreign = True

    def read(source: str | IO[bytes], syntax: RdfFormat) -> Iterator[RdfStatement]:
        nonlocal foreign
        for quad in pyoxigraph.parse(source, syntax, lenient=True):
            subject, value = quad.subject, quad.object
            if isinstance(subject, pyoxigraph.Triple) or isinstance(value, pyoxigraph.Triple):
                continue
            foreign = foreign and not dbpedia.is_dbpedia(subject.value)
            literal = isinstance(value, pyoxigraph.Literal)
            if statement := dbpedia.from_triple(subject.value, quad.predicate.value, value.value, literal):
                yield statement

    try:
        if form == "lines":
            yield from _by_line(stream, lambda line: list(read(line, RdfFormat.N_QUADS)), complain)
        else:
            yield from read(stream, RdfFormat.RDF_XML if form == "xml" else RdfFormat.TURTLE)
    except SyntaxError as error:
        complain(error.lineno, f"{_syntax_cause(error)}; the rest of the file is left out")
    except ValueError as cause:
        complain(None, f"{cause}; the rest of the file is left out")
    else:
        if foreign:
            complain(None, "no triple in it is about a DBpedia resource or class")


def _syntax_cause(error: SyntaxError) -> str:
    return f"not valid RDF ({one_line(re.sub(r'^Parser error [^:]*: ', '', error.msg))[:120]})"


def _triple(line: str, resolve: Resolver) -> list[RdfStatement]:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) != 3 or not all(cells):
        raise ValueError("the line is not a subject, a relation and an object with tabs between them")
    head, relation, tail = dbpedia.resource_id(cells[0]), _local(cells[1]), dbpedia.resource_id(cells[2])
    # One such name alone may be a radio station's.
    if _WIKIDATA_ID.fullmatch(head) and _WIKIDATA_ID.fullmatch(tail):
        head, tail = resolve(head), resolve(tail)
    if cells[1].strip("<>").endswith(("rdf:type", "#type")):
        return [RdfStatement("type", head, _local(cells[2]))]
    return list(filter(None, [dbpedia.related(head, relation, tail)]))


def _classes(line: str, resolve: Resolver) -> list[RdfStatement]:
    entity, classes = _cells(line)
    name = dbpedia.resource_id(entity)
    name = resolve(name) if _WIKIDATA_ID.fullmatch(name) else name
    # The column is a Python set as it prints.
    found = [] if classes == "set()" else _CLASS.findall(classes)
    return [RdfStatement("type", name, _local(each)) for each in found] or [RdfStatement("name", name, name)]


def _pair(line: str) -> tuple[str, str]:
    wikidata, resource = _cells(line)
    if not resource:
        raise ValueError(f"{wikidata[:40]} is mapped to nothing")
    return wikidata, dbpedia.resource_id(resource)


def _cells(line: str) -> tuple[str, str]:
    cells = [cell.strip() for cell in next(csv.reader([line], strict=True))]
    if len(cells) != 2 or not cells[0]:
        raise ValueError("the row does not have the header's two columns")
    return cells[0], cells[1]


def _local(name: str) -> str:
    return re.split("[/#:]", name.strip("<>"))[-1]
