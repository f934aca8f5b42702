"""Who gets into the admin, what they may send, and what it says when a server is down."""

import json
import re

import pytest
from cameras import photo
from click.testing import CliRunner
from desk import post
from editors import Editor, routes, said
from worker_processes import work_off

from cutline.cli import main
from cutline.core.runtime.processes import free_port
from cutline.services.library import access

MARKUP = '<img src=x onerror="alert(1)">'


def lines(*posts):
    return "".join(json.dumps(one) + "\n" for one in posts).encode()


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer guessed"}])
def test_every_route_but_two_needs_a_login(gate, headers):
    gate.editor("day desk")
    web, walked, answered = gate.app.test_client(), list(routes(gate.app)), set()
    for method, path in walked:
        response = web.open(path, method=method, headers=headers)
        if response.status_code != 401 and not (response.location or "").startswith("/login?next="):
            answered.add(path)
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]
    assert len(walked) > 100 and answered == {"/health", "/login"}


def test_every_change_by_a_browser_needs_its_csrf_token(gate):
    editor = gate.editor("day desk")
    for method, path in routes(gate.app):
        if method in ("POST", "PUT"):
            response = editor.web.open(path, method=method)
            assert response.status_code == 400 and "CSRF" in response.text, path
    cookie = gate.app.test_client().get("/login").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie


def test_a_token_opens_the_api_and_no_page_until_it_is_revoked(gate):
    editor, web = gate.editor("day desk"), gate.app.test_client()
    token = re.search(r'id="token">(.*?)<', editor.post("/account/tokens", label="wire").text)[1]
    headers = {"Authorization": f"Bearer {token}"}
    assert "/api/v1/captions" in web.get("/api/openapi.json", headers=headers).json["paths"]
    assert web.get("/account", headers=headers).status_code == 302
    stored = (gate.state.folder.path / "access.json").read_text("utf-8")
    assert token not in stored and editor.password not in stored
    editor.post("/account/tokens/revoke", mark=access.key_hash(token))
    assert web.get("/api/openapi.json", headers=headers).status_code == 401


def test_a_login_ends_with_logout_a_new_password_or_time(gate, monkeypatch):
    editor, elsewhere = gate.editor("day desk"), Editor(gate)
    elsewhere.log_in(" Day Desk", editor.password)

    def change(new, again):
        return said(editor.post("/account/password", current=editor.password, new=new, again=again))

    assert "from 12" in change("short", "short")
    assert "differ" in change("a longer password", "a longer passwrod")
    assert "is changed" in change("a longer password", "a longer password")
    assert (editor.get("/account").status_code, elsewhere.get("/account").status_code) == (200, 302)

    elsewhere.log_in("day desk", "a longer password")
    cookie = elsewhere.web.get_cookie(gate.app.config["SESSION_COOKIE_NAME"])
    elsewhere.post("/logout")
    elsewhere.web.set_cookie(cookie.key, cookie.value)
    assert elsewhere.get("/account").status_code == 302
    monkeypatch.setattr(access, "LOGIN_SECONDS", 0)
    assert editor.get("/account").status_code == 302


def test_guesses_are_limited(gate):
    password, guesser = gate.editor("day desk").password, Editor(gate)
    assert [guesser.log_in("day desk", "wrong").status_code for _ in range(11)] == [400] * 10 + [429]
    assert "too many wrong passwords" in said(guesser.log_in("day desk", password))


@pytest.mark.parametrize(
    "target", ["//example.org", "/\\example.org", "https://example.org", "/\t/example.org"]
)
def test_a_login_leads_to_no_other_site(gate, target):
    assert gate.editor("day desk").get("/login", next=target).location == "/"


def test_the_commands_add_and_remove_users(gate):
    def users(*arguments):
        return CliRunner().invoke(main, ["users", *arguments, "--library", str(gate.state.folder.path)])

    editor = Editor(gate)
    assert editor.log_in("night", users("add", "Night").stdout.strip()).status_code == 200
    editor.token = users("token", "night").stdout.strip()
    editor.api("GET", "jobs", 503)
    assert users().stdout == "night\n" and "no user name" in users("add", "<b>").stderr
    users("remove", "night")
    editor.api("GET", "jobs", 401)
    assert editor.get("/account").status_code == 302 and "There is no user" in users("token", "night").stderr


def test_a_large_request_is_refused(gate):
    editor = gate.editor("day desk")
    assert "upload_mb" in editor.upload({"a.jpg": bytes(3_100_000)}, 413)["error"]
    assert "500 files" in editor.upload({f"{at}.jpg": b"" for at in range(600)}, 413)["error"]
    assert "2 MB" in said(editor.post("/console", cypher=" " * 2_100_000))


def test_pages_say_that_neo4j_is_down(gate):
    editor = gate.editor("day desk")
    for path in ("/", "/photos", "/entities", "/graph", "/reports", "/console", "/jobs"):
        page = editor.get(path)
        assert page.status_code == 503 and "Neo4j is not answering" in page.text, path
    assert editor.get("/health").status_code == 200


def test_a_job_waits_and_its_page_says_that_no_worker_or_broker_is_there(editor, desk, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", f"redis://:hidden@127.0.0.1:{free_port()}/0")
    editor.upload({"posts.jsonl": lines(post("a", ["regatta"]))})
    for page in map(editor.get, ("/jobs", "/jobs/1")):
        assert "No worker is running" in said(page) and "The broker at" in said(page)
        assert "hidden@" not in page.text
    assert 'id="state">Cancelled' in editor.post("/jobs/1/cancel").text
    assert 'id="state">Queued' in editor.post("/jobs/1/retry").text
    work_off(desk.library)
    [row] = editor.api("GET", "jobs/1/captions")["captions"]
    assert row.pop("ref") == editor.ref("a")
    assert json.loads(editor.get("/jobs/1/captions.jsonl").data) == row and row["id"] == "a"


def test_an_upload_reaches_no_file_but_its_own(editor, desk):
    private, own = photo(desk.folder / "private.jpg"), photo(desk.folder / "own.jpg", 200)
    named = {"absolute": str(private), "relative": "../../../../private.jpg", "own": "C:/pictures/own.jpg"}
    posts = lines(*(post(id, ["regatta"], image=image) for id, image in named.items()))
    editor.upload({"../../posts.jsonl": posts, "/tmp/own.jpg": own.read_bytes()})
    work_off(desk.library)
    found = {id: editor.get(f"/photos/{editor.ref(id)}/small.jpg").status_code for id in named}
    assert found == {"absolute": 404, "relative": 404, "own": 200}
    assert "not in the upload, and that have none: 2" in str(editor.api("GET", "jobs/1")["messages"])
    [kept] = desk.folder.rglob("posts.jsonl")
    assert kept.parent.parent == desk.library.path / "unpacked" / "uploads"
    assert "is not a photo" in editor.upload({"run.sh": b""}, 400)["error"]
    refused = editor.api("POST", "jobs/caption", 400, json={"method": "masked", "model": str(private)})
    assert "no run named" in refused["error"]


def test_users_text_stays_text_on_every_page(editor, desk, admin):
    desk.load(
        post(MARKUP, [MARKUP], "Ada Vane rows.", title=MARKUP, owner=MARKUP, url="javascript:alert(1)"),
        post("b", [MARKUP], people=[f"Tom {MARKUP} Reed"], event=MARKUP),
    )
    desk.draft("b")
    editor.steer("b", include=[f"a {MARKUP}"], exclude=[f"a </script>{MARKUP}"])
    editor.decide(MARKUP, text=f"Ada Vane {MARKUP} rows.")
    editor.post("/console", action="save", name=MARKUP, cypher=MARKUP)
    editor.upload({"posts.jsonl": MARKUP.encode()}, collection=MARKUP)
    work_off(desk.library)
    admin.settle()
    pages = [editor.post("/console", cypher="MATCH (n) RETURN n, n.title")]
    pages += map(editor.get, ["/", "/photos", "/entities", "/entities/adavane", "/reports", "/reports/who"])
    pages += map(editor.get, ["/jobs/1", *(f"/photos/{editor.ref(id)}" for id in (MARKUP, "b"))])
    pages += (editor.get(path, q=MARKUP, tag=MARKUP, saved=MARKUP) for path in ("/graph", "/console", "/"))
    for page in pages:
        assert page.status_code == 200 and "<img src=x" not in page.text, page.request.path
        assert 'href="javascript' not in page.text
    assert sum("&lt;img src=x" in page.text for page in pages) >= 9
