"""A client for DBpedia Spotlight, at a URL that the user gives."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import requests
from requests.adapters import HTTPAdapter, Retry

from cutline.core.errors import CutlineError
from cutline.ingest.knowledge.dbpedia import resource_id

TIMEOUT_SECONDS = (5.0, 30.0)  # To connect, and to answer.
_CONFIDENCE = "0.5"
_CLASS = re.compile(r"DBpedia:([\w-]+)")
# Spotlight builds its reply as XML, which has no place for these. A space keeps the offsets.
_UNSENDABLE = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Link:
    start: int
    end: int
    resource: str
    classes: tuple[str, ...]


class Spotlight:
    def __init__(self, url: str) -> None:
        """`url` is the service's root, such as http://localhost:2222/rest, or its `/annotate`."""
        self._url = f"{url.rstrip('/').removesuffix('/annotate')}/annotate"
        retries = Retry(
            total=2,
            backoff_factor=0.3,
            status_forcelist=(429, 500, 502, 503, 504),
            allowed_methods=("POST",),
            raise_on_status=False,
            respect_retry_after_header=False,
        )
        self._session = requests.Session()
        self._session.headers["Accept"] = "application/json"
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=retries))

    def close(self) -> None:
        self._session.close()

    def annotate(self, text: str) -> list[Link]:
        """The resources that a text names, in its order."""
        text = _UNSENDABLE.sub(" ", text)
        if not text.strip():
            return []
        try:
            reply = self._session.post(
                self._url,
                {"text": text, "confidence": _CONFIDENCE},
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise self._failure("does not answer") from error
        if reply.status_code != 200:
            raise self._failure(f"answered {reply.status_code}")
        try:
            return _links(text, reply.json())
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self._failure("did not answer with annotations") from error

    def _failure(self, what: str) -> CutlineError:
        shown = re.sub(r"(?<=//)[^/]*@", "", self._url)
        return CutlineError(
            f"DBpedia Spotlight at {shown} {what}; check the setting spotlight_url, or remove it."
        )


def _links(text: str, reply: dict[str, Any]) -> list[Link]:
    # "Resources" is missing where nothing was found, and older versions leave a single one out of its list.
    if "@text" not in reply:
        raise KeyError("@text")
    found = reply.get("Resources") or []
    units = accumulate((1 + (ord(character) > 0xFFFF) for character in text), initial=0)
    characters = {unit: index for index, unit in enumerate(units)}  # Java counts an emoji as two.
    links = []
    for resource in [found] if isinstance(found, dict) else found:
        surface, start = str(resource["@surfaceForm"]), characters.get(int(resource["@offset"]))
        if surface and start is not None and text.startswith(surface, start):
            types = (_CLASS.fullmatch(name.strip()) for name in (resource.get("@types") or "").split(","))
            classes = tuple(dict.fromkeys(name[1] for name in types if name))
            links.append(Link(start, start + len(surface), resource_id(resource["@URI"]), classes))
    return sorted(links, key=lambda link: link.start)
