import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ("app", "captions", "core", "graph", "ingest", "models", "services", "web", "workers")
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]*\}+)\+")


def test_no_group_has_a_possessive_quantifier():
    """Python before 3.11.5, such as Debian 12's, matches those wrongly. An atomic group does the same job."""
    lines = [
        (file.name, line)
        for folder in SOURCE
        for file in (ROOT / folder).rglob("*.py")
        for line in file.read_text("utf-8").splitlines()
    ]
    assert lines and [(name, line) for name, line in lines if POSSESSIVE_GROUP.search(line)] == []
