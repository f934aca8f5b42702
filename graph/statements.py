"""The statements in `cypher/`, by name."""

from functools import cache
from importlib.resources import files


@cache
def statements(name: str) -> tuple[str, ...]:
    """The statements of the file `folder/stem`. Each ends with a semicolon at the end of a line."""
    text = files(__package__).joinpath(f"cypher/{name}.cypher").read_text("utf-8")
    return tuple(part.strip() for part in text.split(";\n") if part.strip())
