import os
import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield context.new_page()


@pytest.fixture
def in_browser(page, admin):
    """Opens a page of the test's own admin, as a new user. It has no worker, and so starts at once."""
    server = make_server("127.0.0.1", 0, admin.app, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()

    def open_page(path, user="night desk"):
        page.goto(f"http://127.0.0.1:{server.port}{path}")
        page.get_by_label("User").fill(user)
        page.get_by_label("Password").fill(admin.state.access.add_user(user))
        page.get_by_role("button", name="Log in").click()
        page.wait_for_load_state()

    yield open_page
    server.shutdown()
