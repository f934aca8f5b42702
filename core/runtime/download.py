"""Downloads with a pinned hash. A file has its final name only once it is whole and checked."""

import hashlib
import uuid
from pathlib import Path

import requests

from cutline.core.errors import CutlineError

_TIMEOUT_SECONDS = (15, 120)


def download(session: requests.Session, url: str, sha256: str, target: Path, what: str) -> None:
    partial = target.with_name(f"{target.name}.{uuid.uuid4().hex}.part")
    shown = requests.utils.urldefragauth(url)
    found = hashlib.sha256()
    try:
        with session.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as reply, partial.open("wb") as file:
            reply.raise_for_status()
            for chunk in reply.iter_content(1 << 18):
                found.update(chunk)
                file.write(chunk)
        if found.hexdigest() != sha256:
            raise CutlineError(f"Cannot fetch {what}: {shown} does not have the expected SHA-256 hash.")
        partial.replace(target)
    except requests.HTTPError as error:
        raise CutlineError(f"Cannot fetch {what}: {shown} answered {error.response.status_code}.") from error
    except requests.RequestException as error:
        raise CutlineError(
            f"Cannot fetch {what}, which is needed once: {shown} is out of reach; "
            "connect to the network and run `cutline setup`."
        ) from error
    finally:
        partial.unlink(missing_ok=True)


def retrying_session() -> requests.Session:
    session = requests.Session()
    retries = requests.adapters.Retry(total=2, backoff_factor=0.3, status_forcelist=(429, 502, 503, 504))
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retries))
    return session
