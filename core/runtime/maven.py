"""Download files from the user's Maven mirror, or else from Maven Central."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from defusedxml import DefusedXmlException, ElementTree

from cutline.core.errors import CutlineError
from cutline.core.runtime.download import download, retrying_session


@contextmanager
def maven_downloads(mirror: str | None, what: str) -> Iterator[Callable[[str, str, Path], None]]:
    """Yield a download function that takes a path in the repository, its SHA-256 and the file to write."""
    with retrying_session() as session:
        base, session.auth = (
            (mirror, None) if mirror else maven_repository(Path.home() / ".m2" / "settings.xml")
        )
        yield lambda path, sha256, file: download(session, f"{base.rstrip('/')}/{path}", sha256, file, what)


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
