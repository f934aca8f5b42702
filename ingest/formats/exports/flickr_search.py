"""A search of Flickr by tags and dates, with the user's own key."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import requests

from cutline.core.errors import Problem
from cutline.ingest.formats.exports.flickr import api_post, photos_in
from cutline.ingest.formats.read_options import Entry, Found

CAP = 4_000  # Past this many results, Flickr repeats its last page.
_PER_PAGE = 250
_RETRIES = 5
_BACKOFF_SECONDS = 0.5
# Flickr tells of an outage in the body, in JSON or XML and with any HTTP status.
_OUTAGE = re.compile(r"(?s)(?=.*\bstat\W+fail\b).*\bcode\W+(?:0|105|201)\b")
_REFUSAL_BYTES = 1_000
_TIMEOUT_SECONDS = (15, 60)
_EXTRAS = "description,license,date_taken,owner_name,geo,tags"
_NAME = "the Flickr search"


@dataclass(frozen=True)
class Search:
    """Photos with all of the tags, taken from `since` to `until`, both included."""

    tags: Sequence[str]
    since: datetime
    until: datetime


class _Stopped(Exception):
    """The search cannot continue. The message says why."""


def search_flickr(search: Search, url: str, key: str) -> Iterator[Found]:
    """Yield the search's results, and then a problem if Flickr stops answering part way."""
    try:
        yield from _results(search, url, key)
    except _Stopped as cause:
        yield Problem(_NAME, None, f"it stopped early: {cause}")


def _results(search: Search, url: str, key: str) -> Iterator[Found]:
    """Yield every result, halving any date range that has more results than Flickr's cap."""
    retries = requests.adapters.Retry(
        _RETRIES, backoff_factor=_BACKOFF_SECONDS, status_forcelist=(429, 500, 502, 503, 504)
    )
    with requests.Session() as session:
        session.mount(url, requests.adapters.HTTPAdapter(max_retries=retries))
        spans = [search]
        while spans:
            span = spans.pop()
            photos, total, pages = _page(session, url, key, span, 1)
            if total > CAP and (seconds := (span.until - span.since).total_seconds()):
                middle = span.since + timedelta(seconds=seconds // 2)
                spans += [
                    Search(span.tags, middle + timedelta(seconds=1), span.until),
                    Search(span.tags, span.since, middle),
                ]
                continue
            if total > CAP:
                yield Problem(
                    _NAME, str(span.since), f"Flickr gives only {CAP:,} of this second's {total:,} photos"
                )
            for page in range(1, min(pages, CAP // _PER_PAGE) + 1):
                for photo in photos if page == 1 else _page(session, url, key, span, page)[0]:
                    try:
                        yield Entry(_NAME, f"photo {photo['id']}", api_post(photo, None))
                    except (ValueError, KeyError, TypeError, AttributeError) as cause:
                        yield Problem(
                            _NAME, f"photo {photo.get('id')}", f"the record cannot be read ({cause})"
                        )


def _page(
    session: requests.Session, url: str, key: str, span: Search, page: int
) -> tuple[list[dict[str, Any]], int, int]:
    """A page's photos, with the counts of results and pages. Errors omit the URL, which has the API key."""
    query = {
        "method": "flickr.photos.search",
        "api_key": key,
        "tags": ",".join(span.tags),
        "tag_mode": "all",
        "min_taken_date": str(span.since),
        "max_taken_date": str(span.until),
        "media": "photos",
        "sort": "date-taken-asc",
        "extras": _EXTRAS,
        "per_page": str(_PER_PAGE),
        "page": str(page),
        "format": "json",
        "nojsoncallback": "1",
    }
    try:
        answer = _get_with_retries(session, url, query)
        answer.raise_for_status()
        reply = answer.json()
        return list(photos_in(reply)), int(reply["photos"]["total"]), int(reply["photos"]["pages"])
    except requests.HTTPError as error:
        cause = f"Flickr answered {error.response.status_code}"
    except (requests.JSONDecodeError, KeyError, TypeError, AttributeError):
        cause = "the answer is not one of Flickr's API"
    except requests.RequestException:
        cause = f"Flickr gave no answer in {_RETRIES + 1} tries"
    except ValueError as error:
        cause = str(error).replace(key, "the key")
    raise _Stopped(cause)


def _get_with_retries(session: requests.Session, url: str, query: dict[str, str]) -> requests.Response:
    for tries in range(_RETRIES + 1):
        time.sleep(tries and _BACKOFF_SECONDS * 2**tries)
        answer = session.get(url, params=query, timeout=_TIMEOUT_SECONDS)
        if len(answer.content) > _REFUSAL_BYTES or not _OUTAGE.match(answer.text):
            return answer
    raise _Stopped(f"Flickr said {_RETRIES + 1} times that it is out of service; search again later")
