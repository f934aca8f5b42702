"""Update the paths of a library's own photos when its folder has moved, in keys and collections too."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from cutline.graph.database import Database, Row
from cutline.graph.posts.post_store import ref_of

_CHUNK = 500


def former_homes(database: Database, home: Path) -> list[str]:
    """The folders whose files are now in `home`, for a library that has no record of where it was."""
    return [
        str(Path(row["above"]))
        for row in database.read("moving/samples", folder=f"/{home.name}/")
        if Path(row["above"]) != home and any((home / one).is_file() for one in row["within"])
    ]


def move_paths(database: Database, old: str, new: Path) -> None:
    """Replace `old` with `new` in every property. Safe to repeat, even if one path contains the other."""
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
                return (
                    value
                    if (now := moved(held)) == held
                    else json.dumps(now, ensure_ascii=False, separators=(",", ":"))
                )
        return paths.sub(lambda found: forms[found[0]], value)

    def changed(name: str) -> Iterator[Row]:
        for row in database.stream(name, mark=new.name):
            if (now := moved(row["properties"])) != row["properties"]:
                ref = {"ref": ref_of(now["key"])} if "ref" in now else {}
                yield {"id": row["id"], "properties": now | ref}

    for read, write in (("moving/edges", "moving/edges_write"), ("moving/nodes", "moving/nodes_write")):
        rows = changed(read)
        while chunk := list(islice(rows, _CHUNK)):
            database.write(write, rows=chunk)
