"""An evening at the desk, in Chromium, against `cutline serve` with its own worker and broker."""

import csv
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from cameras import photo
from desk import post, save
from editors import served
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
TAGS = ["Heron Regatta", "rowing"]
POSTS = (
    post("told", [*TAGS, "Ada Vane"], "Ada Vane rows past the boathouse during the Heron Regatta."),
    post("nick", TAGS, "Rower Addie Vane greets coach Tom Reed at Heron Park.", at="08:00:00"),
    post("one", [*TAGS, "Ada Vane", MARKUP], at="10:01:00", image="one.jpg"),
    post("two", [*TAGS, "Ada Vane"], at="10:02:00", image="two.jpg"),
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs Valkey")


def check(page):
    """axe finds nothing serious, and a phone needs no sideways scrolling."""
    found = Axe().run(page).response["violations"]
    assert [
        (one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")
    ] == []
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 375")
    page.set_viewport_size({"width": 1280, "height": 800})


def test_from_login_to_export(page, outside_server, tmp_path):
    files = [
        save(tmp_path / "posts.jsonl", POSTS),
        photo(tmp_path / "one.jpg"),
        photo(tmp_path / "two.jpg", 99),
    ]
    errors, asked = [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.accept()))
    page.on("request", lambda request: asked.append(request.url))

    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).first.click()

    with served(tmp_path / "library") as (address, password):
        page.goto(address)
        check(page)
        page.get_by_label("User").fill("admin")
        page.get_by_label("Password").fill(password)
        press("Log in")
        press("New shoot", "link")
        check(page)
        page.get_by_label("Choose files").set_input_files(files)
        page.get_by_label("Look at the pictures").uncheck()
        page.get_by_role("button", name="Upload and preview").dblclick()
        # On a new machine, this waits for ExifTool and WordNet to be fetched.
        expect(page.locator("#found")).to_contain_text("They give 4 photos", timeout=240_000)
        check(page)
        page.get_by_role("button", name="Draft the captions").dblclick()
        expect(page.locator("#state")).to_have_text("Done", timeout=240_000)
        check(page)
        press("Jobs", "link")
        page.get_by_role("link", name="Drafting").click()  # There is only one.
        with page.expect_download() as download:
            press("Download CSV", "link")
        assert download.value.path().read_text("utf-8-sig").count("Ada Vane during the Heron Regatta") >= 2

        press("Review", "link")
        check(page)
        page.get_by_role("link", name="2 of 4 captioned").click()
        check(page)
        sheet = page.url
        page.keyboard.press("r")
        caption, heading = page.locator("#caption"), page.get_by_role("heading", level=1)
        caption.get_by_role("link", name="Ada Vane").click()
        expect(page.locator("details[open] .evidence")).to_contain_text("told")
        assert page.locator(".picture img").evaluate("image => image.naturalWidth") == 64
        check(page)
        first = heading.inner_text()
        press("Ada Vane", "switch")
        expect(caption).not_to_contain_text("Vane")

        page.keyboard.press("e")
        page.get_by_role("textbox", name="Caption").fill(f"A crew rests. {MARKUP}")
        page.keyboard.press("Enter")
        expect(heading).not_to_have_text(first)
        second, accepted = heading.inner_text(), caption.inner_text()
        page.keyboard.press("a")
        expect(page.locator(".news")).to_contain_text("No draft is left")
        page.keyboard.press("u")
        expect(heading).to_have_text(second)
        page.keyboard.press("a")
        expect(page.locator(".news")).to_contain_text(f"Accepted: {second}")

        press("Graph", "link")
        labels = "() => document.getElementById('drawing')?.graph?.nodes().map(node => node.style('label'))"
        assert {"Ada Vane", "Addie Vane"} < set(page.wait_for_function(labels).json_value())
        check(page)
        line = '() => drawing.graph.$(\'edge[source="addievane"][target="tomreed"]\').renderedMidpoint()'
        page.reload()
        page.locator("#drawing").click(position=page.evaluate(line))
        expect(heading).to_have_text("Addie Vane and Tom Reed")
        press("Back to the graph", "link")
        press("Addie Vane", "link")
        page.get_by_text("Merge into another").click()
        page.get_by_label("It is the same as").press_sequentially("ada v")
        expect(page.locator("#names option")).to_have_attribute("value", "Ada Vane")
        page.get_by_label("It is the same as").fill("Ada Vane")
        press("Merge")
        expect(heading).to_have_text("Ada Vane")
        expect(page.locator("section", has_text="Spellings").first).to_contain_text("Addie Vane")
        check(page)

        for path in (
            "entities",
            "account",
            "users",
            "shoots",
            "keywords",
            "settings",
            "reports/coverage",
            "reports/pairs",
        ):
            page.goto(address + path)
            check(page)
        page.get_by_text("For programmers").click()
        press("Open in the console")
        expect(page.get_by_role("region", name="Rows")).to_contain_text("Ada Vane")
        check(page)

        page.goto(sheet)
        page.get_by_text("Export", exact=True).click()
        with page.expect_download() as download:
            press("Export captions")
        with download.value.path().open(encoding="utf-8-sig", newline="") as stream:
            exported = {row["id"]: row["caption"] for row in csv.DictReader(stream)}
    assert exported == {first: f"A crew rests. {MARKUP}", second: accepted}
    assert errors == [] and all(url.startswith((address, "data:")) for url in asked)


def test_forgetting_shows_a_preview_and_says_what_is_left(page, desk):
    desk.load(
        *POSTS[:2],
        post("far", ["fair"], f"The crowd cheers as Vane wins {MARKUP}.", taken="2035-01-05"),
        post("farther", ["Vane"], "A crowd waits.", taken="2036-01-05"),
        post("hall", ["Ada Vane Hall"], "Tom Vane sweeps the steps.", taken="2037-01-05"),
    )
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    with served(desk.library.path) as (address, password):
        page.goto(f"{address}/entities/adavane")
        page.get_by_label("User").fill("admin")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Log in").click()
        page.get_by_text("Forget this person").click()
        page.get_by_role("button", name="Preview what goes").click()
        expect(page.get_by_text(f"The crowd cheers as Vane wins {MARKUP}.")).to_be_visible()
        expect(page.get_by_role("listitem").filter(has_text="Ada Vane Hall")).to_be_visible()
        check(page)
        assert desk.column("MATCH (f:Forgotten) RETURN f") == []
        page.get_by_label("Addie Vane").check()
        page.get_by_label("photo farther").check()
        page.get_by_role("button", name="Forget", exact=True).click()
        expect(page.get_by_text("may still be in the library")).to_contain_text("Doubtful mentions left: 1.")
        check(page)
        page.get_by_label("Remove every doubtful").check()
        page.get_by_role("button", name="Forget", exact=True).click()
        expect(page.locator(".news")).to_contain_text("Forgotten in 1 photo and 0 drafts.")
    assert desk.column("MATCH (p:Post) WHERE p.source CONTAINS 'Vane' RETURN p.id") == ["hall"]


def test_a_refused_form_keeps_its_choices_and_notices_come_and_go(page, in_browser, tmp_path):
    photo(tmp_path / "final" / "day 1" / "one.jpg")
    in_browser("/shoots/new")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "final")
    page.get_by_label("Look at the pictures").uncheck()
    page.get_by_text("Dates, names to leave out").click()
    page.get_by_label("Date, for photos").fill("3/4/2031")
    page.get_by_label("Style").select_option("AP")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("alert")).to_contain_text("whether the day or the month comes first")
    expect(page.get_by_label("Look at the pictures")).not_to_be_checked()
    expect(page.get_by_label("Style")).to_have_value("ap")
    page.get_by_label("A date such as").select_option("Day first")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("day 1/one.jpg", exact=True)).to_be_visible()
    expect(page.get_by_label("Name of the shoot")).to_have_value("final")
    page.get_by_role("button", name="Draft the captions").click()
    expect(page.locator("#state")).to_have_text("Queued")

    notice = page.get_by_role("alert")
    page.context.set_offline(True)
    expect(notice).to_contain_text("Cutline does not answer")
    page.context.set_offline(False)
    expect(notice).to_have_count(0)
    cookies = page.context.cookies()
    page.context.clear_cookies()
    expect(notice).to_contain_text("Your login has ended")
    page.context.add_cookies(cookies)
    expect(notice).to_have_count(0)
