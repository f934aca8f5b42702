"""Neo4j Community's jars, from a Maven repository. `jars.tsv` pins each path and its SHA-256."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from defusedxml import DefusedXmlException, ElementTree
from filelock import FileLock

from cutline.core.download import download, retrying_session
from cutline.core.errors import CutlineError
from cutline.core.folders import cache_folder
from cutline.core.progress import Progress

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
    with FileLock(f"{folder}.lock"), retrying_session() as session, ThreadPoolExecutor(6) as pool:
        base, session.auth = (
            (mirror, None) if mirror else maven_repository(Path.home() / ".m2" / "settings.xml")
        )

        def fetch(jar: list[str]) -> None:
            download(session, f"{base.rstrip('/')}/{jar[0]}", jar[1], folder / Path(jar[0]).name, "Neo4j")

        for leftover in folder.glob("*.part"):  # From a command that was killed.
            leftover.unlink()
        wanted = missing()
        for done, _ in enumerate(pool.map(fetch, wanted), 1):
            progress("Fetching Neo4j", done, len(wanted))
    return folder


def maven_repository(settings: Path) -> tuple[str, tuple[str, str] | None]:
    """The address and login of the user's mirror of Maven Central, or Central itself."""
    from jgo.constants import MAVEN_CENTRAL_URL

    try:
        root = ElementTree.parse(settings).getroot()
    except FileNotFoundError:
        root = None
    except (ElementTree.ParseError, DefusedXmlException) as error:
        raise CutlineError(f"{settings} is not valid XML ({error}); mend it or set maven_mirror.") from error
    if root is None:
        return MAVEN_CENTRAL_URL, None

    def entries(path: str) -> list[dict[str, str]]:
        return [
            {child.tag.rpartition("}")[2]: _expand(child.text or "") for child in element}
            for element in root.iterfind(path)
        ]

    mirrors = entries("{*}mirrors/{*}mirror")
    for mirror in sorted(mirrors, key=lambda mirror: mirror.get("mirrorOf") != "central"):
        covers = set(mirror.get("mirrorOf", "").replace(" ", "").split(","))
        if covers & {"central", "*", "external:*"} and "!central" not in covers and mirror.get("url"):
            for server in entries("{*}servers/{*}server"):
                if server.get("id") == mirror.get("id") and "username" in server:
                    return mirror["url"], (server["username"], server.get("password", ""))
            return mirror["url"], None
    return MAVEN_CENTRAL_URL, None


def _expand(text: str) -> str:
    return re.sub(r"\$\{env\.(\w+)}", lambda found: os.environ.get(found[1], ""), text.strip())
