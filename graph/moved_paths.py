"""The paths of a library's own photos, when its folder has moved. Keys and collections hold them too."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from cutline.graph.database import Database, Row, statements
from cutline.graph.posts.sources import finding_aids, parse_source

_CHUNK = 500


def former_homes(database: Database, home: Path) -> list[str]:
    """For a library that has no record of where it was: the folders whose files are now in `home`."""
    return [
        str(Path(row["above"]))
        for row in database.read("schema/moved_samples", folder=f"/{home.name}/")
        if Path(row["above"]) != home and any((home / one).is_file() for one in row["within"])
    ]


def move_paths(database: Database, old: str, new: Path) -> None:
    """It is safe to run again after a crash, even where one path is part of the other."""
    forms = {PurePath(old).as_posix(): new.as_posix(), old: str(new)}
    forms |= {one: one for one in forms.values()}
    paths = re.compile(rf"(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})(?=[/\\])")

    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(moved, value))
        if isinstance(value, dict):
            return {moved(name): moved(item) for name, item in value.items()}
        if not isinstance(value, str) or new.name not in value:
            return value
        with suppress(ValueError):
            if value.startswith(("{", "[")):
                held = json.loads(value)
                return value if (now := moved(held)) == held else json.dumps(now, ensure_ascii=False)
        return paths.sub(lambda found: forms[found[0]], value)

    def changed(name: str) -> Iterator[Row]:
        with database.session() as session:
            for row in session.run(statements(f"schema/{name}")[0], mark=new.name):
                if (now := moved(row["properties"])) != row["properties"]:
                    aids = (
                        finding_aids(parse_source(now["source"])) if {"source", "ref"} <= now.keys() else {}
                    )
                    yield {"id": row["id"], "properties": now | aids}

    for name in ("moved_edges", "moved_nodes"):
        rows = changed(name)
        while chunk := list(islice(rows, _CHUNK)):
            database.write(f"schema/{name}_write", rows=chunk)
