"""Update the stored paths of a library's own photos when its folder is moved, renamed or copied."""

import os
from contextlib import closing

from cutline.core.folders import LibraryFolder
from cutline.graph.database import Database
from cutline.graph.library_record import read_library, write_home
from cutline.graph.moved_paths import former_homes, move_paths
from cutline.models.vision.picture_cache import PictureCache


def follow_move(database: Database, folder: LibraryFolder) -> None:
    home, known = folder.unpacked, read_library(database).home
    if known == str(home):
        return
    for old in [known] if known else former_homes(database, home):
        move_paths(database, old, home)
        for file in folder.picture_caches:
            if file.exists():
                with closing(PictureCache(file)) as cache:
                    cache.move(old + os.sep, f"{home}{os.sep}")
    write_home(database, str(home))
