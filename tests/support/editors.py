"""Users of the admin: with Flask's test client, or of `cutline serve` as a process."""

import html
import io
import re
import subprocess
from contextlib import contextmanager
from functools import partial

import pytest
from werkzeug.security import generate_password_hash
from worker_processes import CUTLINE, work_off

from cutline import Library
from cutline.core.folders import LibraryFolder
from cutline.services.analytics.find_events import refresh_events
from cutline.services.library import access
from cutline.services.review import redraft
from cutline.services.review.refresh import refresh_next
from cutline.web.admin_state import AdminState
from cutline.web.application import create_app

QUICK_HASH = "scrypt:1024:8:1"


class Admin:
    """The application without its background tasks, which `settle` does when a test wants them."""

    def __init__(self, path):
        self.state = AdminState(LibraryFolder(path), print)
        self.app = create_app(self.state)

    def editor(self, name, role=None):
        editor = Editor(self)
        with pytest.MonkeyPatch.context() as patch:  # A hash states its own cost, so the login is quick too.
            patch.setattr(
                access, "generate_password_hash", partial(generate_password_hash, method=QUICK_HASH)
            )
            editor.password = self.state.access.add_user(name, role)
        assert editor.log_in(name, editor.password).request.path == "/account"
        editor.token = self.state.access.issue(name, "test")
        return editor

    def settle(self):
        redraft.link_waiting(self.state.workspace)
        refresh_events(self.state.workspace)
        while refresh_next(self.state.workspace):
            pass


class Editor:
    def __init__(self, admin):
        self.admin, self.web = admin, admin.app.test_client()

    def log_in(self, user, password):
        self.csrf = field(self.web.get("/login"), "csrf_token")
        response = self.post("/login?next=/account", user=user, password=password)
        if response.status_code == 200:
            self.csrf = field(response, "csrf_token")
        return response

    def get(self, path, **arguments):
        return self.web.get(path, query_string=arguments or None)

    def post(self, path, **form):
        return self.web.post(path, data=form | {"csrf_token": self.csrf}, follow_redirects=True)

    def finished(self, response):
        """The result of the job that a page has begun."""
        assert response.request.path.endswith("/result"), said(response)
        with Library(self.admin.state.folder.path) as library:
            work_off(library)
        return self.web.get(response.request.path, follow_redirects=True)

    def correct(self, path, **form):
        return self.finished(self.post(f"/entities/{path}", **form))

    def api(self, method, path, status=200, **options):
        response = self.admin.app.test_client().open(
            f"/api/v1/{path}", method=method, headers={"Authorization": f"Bearer {self.token}"}, **options
        )
        assert response.status_code == status, response.text
        return response.json

    def upload(self, files, status=202, **options):
        sent = [(io.BytesIO(content), name) for name, content in files.items()]
        return self.api("POST", "jobs/upload", status, data={"files": sent, "vision": "false", **options})

    def ref(self, id):
        return next(
            one["ref"] for one in self.api("GET", "captions?limit=500")["captions"] if one["id"] == id
        )

    def photo(self, id):
        return self.api("GET", f"captions/{self.ref(id)}")["photo"]

    def decide(self, id, status=200, **body):
        body = {"version": self.photo(id)["version"]} | body
        return self.api("PUT", f"captions/{self.ref(id)}", status, json=body)

    def undo(self, id):
        body = {"version": self.photo(id)["version"]}
        return self.api("POST", f"captions/{self.ref(id)}/undo", json=body)["undone"]

    def steer(self, id, **body):
        return self.api("POST", f"captions/{self.ref(id)}/draft", json=body)["photo"]


def routes(app):
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule).replace("<path:filename>", "admin.css")
        for method in sorted(rule.methods):
            yield method, re.sub(r"<[^>]*>", "1", path)


def field(response, name):
    return html.unescape(re.findall(rf'name="{name}" value="([^"]*)"', response.text)[-1])


def said(response):
    """The page's messages."""
    found = re.findall(r'role="(?:alert|status)">\s*(?:<span>)?([^<]*)', response.text)
    return html.unescape(" ".join(found))


@contextmanager
def served(library, *options):
    """Gives the address and the first password."""
    command = [CUTLINE, "serve", "--port", "0", "--library", library, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            user, password, address = (server.stdout.readline().split()[-1] for _ in range(3))
            assert user == "admin"
            yield address, password
        finally:
            server.terminate()
    assert server.returncode == 0
