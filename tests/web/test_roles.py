"""Viewers, editors and administrators, and logging in behind a proxy."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from click.testing import CliRunner
from desk import post
from editors import Editor, field, routes, said, served
from worker_processes import wait_until

from cutline.cli import main
from cutline.core.runtime.processes import free_port

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
PROXY = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / {{ proxy_pass {admin}; }} }} }}
"""
DRASTIC = re.compile(r"forget|delete|watch|^/users|^/console|^/writer|^POST /settings|^DELETE")
OWN = ("/login", "/logout", "/account/password", "/account/tokens", "/account/tokens/revoke")
DOWNLOADS = ("/export", "/shoots/1/spreadsheet")


def refused(editor):
    """A token or a login is checked before anything else is, so the made-up ids do not matter."""
    headers = {"Authorization": f"Bearer {editor.token}", "X-CSRFToken": editor.csrf}
    asked = [
        one for one in routes(editor.admin.app) if one[0] not in ("HEAD", "OPTIONS") and one[1] not in OWN
    ]
    return asked, {
        (method, path)
        for method, path in asked
        if editor.web.open(path, method=method, headers=headers).status_code == 403
    }


def test_each_role_is_kept_to_its_routes(gate):
    gate.editor("chief")
    asked, for_administrators = refused(gate.editor("day desk", "editor"))
    assert for_administrators == {
        one for one in asked if DRASTIC.search(one[1]) or DRASTIC.search(" ".join(one))
    }
    changes = {one for one in asked if one[0] != "GET" and not one[1].endswith(DOWNLOADS)}
    assert refused(gate.editor("guest", "viewer"))[1] == changes | for_administrators
    assert len(for_administrators) > 10 and not refused(gate.editor("deputy"))[1]


def test_a_token_allows_no_more_than_it_was_made_for_or_its_user_may(gate):
    gate.editor("chief")
    editor, access = gate.editor("day desk", "editor"), gate.state.access

    def role_of(asked):
        page = editor.post("/account/tokens", label="wire", role=asked)
        return access.holder(re.search(r'id="token">(.*?)<', page.text)[1]).role

    assert [role_of(one) for one in ("viewer", "editor", "administrator")] == ["viewer", "editor", "editor"]
    CliRunner().invoke(
        main, ["users", "role", "day desk", "viewer", "--library", str(gate.state.folder.path)]
    )
    assert "Only an editor" in editor.api("POST", "jobs/caption", 403, json={})["error"]


def test_an_administrator_manages_users_and_one_is_always_left(gate):
    chief = gate.editor("chief")
    assert "only administrator" in said(
        chief.post("/users/change", user="chief", action="role", role="editor")
    )
    assert "another administrator" in said(chief.post("/users/change", user="chief", action="remove"))
    password = re.search(r'id="password">(.*?)<', chief.post("/users", user="Guest", role="Viewer").text)[1]
    assert password not in chief.get("/users").text and "already" in said(chief.post("/users", user="guest"))
    assert "Your role is viewer" in Editor(gate).log_in("guest", password).text
    chief.post("/users/change", user="guest", action="remove")
    assert gate.state.access.roles() == {"chief": "administrator"}


def test_a_password_is_kept_as_a_hash_that_is_slow_to_compute(gate):
    password = gate.state.access.add_user("guest")
    stored = (gate.state.folder.path / "access.json").read_text()
    assert '"scrypt:32768:8:1$' in stored and password not in stored


def test_the_users_and_tokens_of_the_released_version_are_administrators(gate):
    shutil.copyfile(
        Path(__file__).with_name("stored") / "access-1.json", gate.state.folder.path / "access.json"
    )
    access = gate.state.access
    access.add_user("guest", "viewer")
    assert access.roles() == {"guest": "viewer", "old desk": "administrator"}
    assert access.verify("old desk", "a released password")
    assert access.holder("a-released-token").role == "administrator"


def test_a_viewer_is_offered_nothing_that_changes_the_library(desk, admin, editor):
    desk.load(post("a", ["Ada Vane"], "Rower Ada Vane waves."), post("b", ["Ada Vane"], at="11:00:00"))
    desk.library.caption(vision=False)
    admin.settle()
    guest, [shoot] = admin.editor("guest", "viewer"), editor.api("GET", "shoots")["shoots"]
    for path in (
        *("/", "/photos?level=ready", f"/photos/{editor.ref('b')}", "/entities/adavane", "/reports"),
        *("/jobs", "/shoots", f"/shoots/{shoot['id']}", "/rosters", "/keywords", "/profiles", "/settings"),
    ):
        page = guest.get(path)
        closed = re.sub(r"<fieldset[^>]* disabled>.*?</fieldset>", "", page.text, flags=re.DOTALL)
        forms = re.findall(r'<form[^>]*method="post"[^>]*action="([^"?]*)', closed)
        assert (
            page.status_code == 200
            and [one for one in forms if not one.endswith(("/export", "/spreadsheet"))] == []
        )


def test_a_login_works_behind_nginx_with_its_default_host(outside_server, tmp_path):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost -addext"
    subprocess.run(["openssl", *request.split(), "subjectAltName=DNS:localhost"], cwd=tmp_path, check=True)
    port, web = free_port(), requests.Session()
    web.trust_env, web.verify, base = False, tmp_path / "cert.pem", f"https://localhost:{port}"

    def login_page():
        with suppress(requests.ConnectionError):
            return web.get(f"{base}/account")

    with served(tmp_path / "library", "--https", "--no-worker") as (address, password):
        (tmp_path / "nginx.conf").write_text(PROXY.format(port=port, admin=address.rstrip("/")), "utf-8")
        with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                page = wait_until(login_page, 30)
                form = {"user": "admin", "password": password}
                assert web.post(page.url, form, headers={"Referer": page.url}).status_code == 400
                form["csrf_token"] = field(page, "csrf_token")
                page = web.post(page.url, form, headers={"Referer": page.url})
            finally:
                proxy.terminate()
    assert page.url == f"{base}/account" and "Your role is administrator" in page.text
