"""Neo4j Community's jars, from a Maven repository. `jars.tsv` pins each path and its SHA-256."""

from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from cutline.core.folders import cache_folder
from cutline.core.progress import Progress
from cutline.core.runtime.maven import maven_downloads

VERSION = "5.26.30"


def jar_folder(mirror: str | None, progress: Progress) -> Path:
    """The folder with every jar, fetching those that it lacks."""
    folder = cache_folder() / f"neo4j-{VERSION}"
    pinned = [line.split("\t") for line in files(__package__).joinpath("jars.tsv").read_text().splitlines()]

    def missing() -> list[list[str]]:
        return [jar for jar in pinned if not (folder / Path(jar[0]).name).exists()]

    if not missing():
        return folder
    folder.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"), maven_downloads(mirror, "Neo4j") as get, ThreadPoolExecutor(6) as pool:

        def fetch(jar: list[str]) -> None:
            get(jar[0], jar[1], folder / Path(jar[0]).name)

        for leftover in folder.glob("*.part"):  # From a command that was killed.
            leftover.unlink()
        wanted = missing()
        for done, _ in enumerate(pool.map(fetch, wanted), 1):
            progress("Fetching Neo4j", done, len(wanted))
    return folder
