import json
import threading
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from cutline import CutlineError
from cutline.ingest.formats.exports.flickr_search import CAP, search_flickr
from cutline.services.arguments import search

KEY = "test-key"
OUTAGES = [
    (200, b'{"stat": "fail", "code": 201, "message": "Not available."}'),
    (200, b'{"code":0,"message":"Not available.","stat":"fail"}'),
    (400, b'<rsp stat="fail">\n<err code="105" msg="Not available." /></rsp>'),
]


class Flickr(BaseHTTPRequestHandler):
    """Pages as Flickr does: past the cap it repeats the last page."""

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        found = [
            one
            for one in self.server.photos
            if query["min_taken_date"] <= one["datetaken"] <= query["max_taken_date"]
        ]
        found = [one for one in found if set(query["tags"].split(",")) <= set(one["tags"].split())]
        size = int(query["per_page"])
        start = min(int(query["page"]) * size, CAP) - size
        reply = {
            "stat": "ok",
            "photos": {
                "pages": -(-len(found) // size),
                "total": str(len(found)),
                "photo": found[start : start + size],
            },
        }
        status, outage = status if isinstance(status, tuple) else (status, None)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(
            outage
            or json.dumps(
                reply
                if query["api_key"] == KEY
                else {"stat": "fail", "message": f"Invalid API Key {query['api_key']}"}
            ).encode()
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def flickr(monkeypatch):
    monkeypatch.setattr("cutline.ingest.formats.exports.flickr_search._BACKOFF_SECONDS", 0.001)
    with HTTPServer(("127.0.0.1", 0), Flickr) as server:
        server.statuses, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        times = (datetime(2024, 5, 31) + timedelta(seconds=9 * number) for number in range(10_000))
        server.photos = [
            {"id": at + 1, "datetaken": str(time), "tags": "regatta" + " final" * (at < 3)}
            for at, time in enumerate(times)
        ]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_every_result_of_the_day_comes_once_despite_the_cap_and_failures(flickr):
    flickr.statuses = [200, 503, 200, *OUTAGES, 200, 429]
    found = search_flickr(search("regatta", "2024-05-31", "2024-05-31"), flickr.url, KEY)
    assert [int(entry.content.id) for entry in found] == list(range(1, 9_601))


def test_licences_are_named(flickr):
    flickr.photos = [flickr.photos[0] | {"id": at, "license": at} for at in (4, 11, 12, 13, 14, 15, 16)]
    found = search_flickr(search("regatta", "2024", "2024"), flickr.url, KEY)
    newer = [f"CC BY{terms} 4.0" for terms in ("", "-SA", "-ND", "-NC", "-NC-SA", "-NC-ND")]
    assert [entry.content.license for entry in found] == ["CC BY 2.0", *newer]


def test_a_second_with_more_than_the_cap_is_reported(flickr):
    flickr.photos = [one | {"datetaken": "2024-05-31 00:00:00"} for one in flickr.photos]
    problem, *entries = search_flickr(search("regatta", "2024-05", "2024-05"), flickr.url, KEY)
    assert (len(entries), problem.cause) == (CAP, "Flickr gives only 4,000 of this second's 10,000 photos")


@pytest.mark.parametrize(
    ("key", "statuses", "cause"),
    [
        ("wrong-key", [], "Invalid API Key"),
        (KEY, [403], "answered 403"),
        (KEY, OUTAGES * 2, "out of service"),
    ],
)
def test_a_refusal_gives_its_cause_and_never_the_key(flickr, key, statuses, cause):
    flickr.statuses = statuses
    [problem] = search_flickr(search("regatta", "2024", "2024"), flickr.url, key)
    assert cause in problem.cause
    assert key not in str(problem)


def test_a_search_fills_the_library(desk, flickr, monkeypatch):
    monkeypatch.setenv("CUTLINE_FLICKR_URL", flickr.url)
    monkeypatch.delenv("FLICKR_API_KEY", raising=False)
    asked = {"flickr": ["regatta", "final"], "since": "2024", "until": "2024"}
    with pytest.raises(CutlineError, match="FLICKR_API_KEY"):
        desk.reopened().library.ingest(**asked)
    with pytest.raises(CutlineError, match="--since"):
        desk.library.ingest(flickr="regatta")
    monkeypatch.setenv("FLICKR_API_KEY", KEY)
    assert desk.library.ingest(**asked).posts == 3
