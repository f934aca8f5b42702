"""Only graph/ runs Cypher, and it runs every statement that it ships."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CYPHER = ROOT / "graph" / "cypher"
FILES = {file.relative_to(CYPHER).with_suffix("").as_posix() for file in CYPHER.rglob("*.cypher")}
OTHER_FOLDERS = ("app", "benchmarks", "captions", "core", "ingest", "models", "services", "web", "workers")


def nodes(source):
    return list(ast.walk(ast.parse(source)))


def runs_cypher(node):
    match node:
        case ast.Attribute(value=owner, attr="read" | "write" | "session"):
            return bool(re.search(r"(database|connect\(\)|linked\(\))$", ast.unparse(owner)))
        case ast.Constant(value=str(text)):
            return text in FILES
        case ast.alias(name=name):
            return name in ("neo4j", "statements")
        case ast.ImportFrom(module=str(module)):
            return module.partition(".")[0] == "neo4j"
    return False


@pytest.mark.parametrize(
    "source",
    [
        "database.read(name)",
        "self._database.write(name)",
        "admin.database.session()",
        "graph.read('context/window')",
        "from cutline.graph.statements import statements",
        "from neo4j import GraphDatabase",
    ],
)
def test_each_way_of_running_cypher_is_noticed(source):
    assert any(map(runs_cypher, nodes(source)))


@pytest.mark.parametrize("folder", OTHER_FOLDERS)
def test_only_graph_runs_cypher(folder):
    files = sorted((ROOT / folder).rglob("*.py"))
    assert files
    assert [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in files
        for node in nodes(file.read_bytes())
        if runs_cypher(node)
    ] == []


def test_the_statements_named_in_graph_are_exactly_its_files():
    named = {
        node.value
        for file in (ROOT / "graph").rglob("*.py")
        for node in nodes(file.read_bytes())
        if isinstance(node, ast.Constant) and re.fullmatch(r"[a-z]+/[a-z_]+", str(node.value))
    }
    assert named == FILES


def test_statements_lie_in_small_topic_folders():
    """The package's data is `cypher/*/*.cypher`, so a file at another depth would not be installed."""
    assert {name.count("/") for name in FILES} == {1}
    assert max(Counter(name.partition("/")[0] for name in FILES).values()) <= 15
