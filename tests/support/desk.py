"""Posts for the tests. Their people and events are invented, but for those of the first paper's examples."""

import json
from functools import partial

from cutline import Library, Problem
from cutline.ingest.formats.choose_reader import checked, read_paths
from cutline.ingest.formats.photos.exiftool import read_tags
from cutline.ingest.formats.photos.tagset import WANTED
from cutline.ingest.formats.read_options import ReadOptions

DAY = "2031-05-17"


def post(id, tags, description=None, at="10:00:00", **fields):
    taken = fields.pop("taken", f"{DAY}T{at}")
    return {"id": id, "tags": list(tags), "description": description, "taken": taken, **fields}


def save(file, posts):
    file.write_text("".join(json.dumps(one) + "\n" for one in posts), "utf-8")
    return file


def read_files(paths, collection="desk", exiftool=None, **options):
    """The posts and the problems that the readers find."""
    found = checked(
        read_paths(paths, collection, partial(read_tags, exiftool, tags=WANTED), ReadOptions(**options))
    )
    return [one if isinstance(one, Problem) else one.content for one in found]


class Desk:
    """A library with a folder to put its posts in."""

    def __init__(self, library, folder):
        self.library, self.folder = library, folder

    def reopened(self):
        """The same desk, with the settings read again."""
        self.library.close()
        self.library = Library(self.library.path)
        return self

    def load(self, *posts, file="posts.jsonl"):
        return self.library.ingest(save(self.folder / file, posts))

    def roster(self, *rows, **scope):
        file = self.folder / "roster.csv"
        file.write_text("\n".join(["Name,Number,Role,Team", *rows]), "utf-8")
        self.library.load_knowledge(file, **scope)

    def draft(self, id, **options):
        [row] = self.library.caption(only=id, vision=False, **options)
        return row

    def column(self, cypher, **parameters):
        return [next(iter(row.values())) for row in self.library.query(cypher, parameters).rows]
