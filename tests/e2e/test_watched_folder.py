from cameras import photo
from playwright.sync_api import expect

from cutline.web.watches import Watches


def test_photos_appear_in_the_open_page_and_the_watch_outlasts_the_admin(
    page, admin, in_browser, write, tmp_path
):
    (card := tmp_path / "card").mkdir()
    in_browser("/shoots/new")
    page.get_by_role("link", name="watch a folder").click()
    page.get_by_label("Folder to watch").fill("card")
    page.get_by_label("Event").fill("Heron Regatta")
    page.get_by_label("Look at the pictures").uncheck()
    page.get_by_role("button", name="Start watching").click()
    expect(page.get_by_role("alert")).to_contain_text("whole path")
    page.get_by_label("Folder to watch").fill(str(card))
    (roster := tmp_path / "roster.csv").write_text("Name,Number\nAda Vane,9\n")
    page.get_by_label("Roster").set_input_files(roster)
    page.get_by_role("button", name="Start watching").click()
    expect(page.get_by_role("heading", name="Watching a folder")).to_be_visible()

    write(photo(tmp_path / "one.jpg"), "Subject=9").rename(card / "one.jpg")
    expect(page.locator(".card")).to_contain_text("Ada Vane")
    page.get_by_role("link", name="Review and export").click()
    admin.state.watches.close()
    write(photo(tmp_path / "two.jpg", 80), "PersonInImage=Tom Reed").rename(card / "two.jpg")
    admin.state.watches = Watches(admin.state.folder)
    admin.state.watches.resume()
    expect(page.locator(".card", has_text="Tom Reed")).to_contain_text("Heron Regatta")

    page.go_back()
    page.get_by_role("button", name="Stop watching").click()
    expect(page.get_by_text("Watch a folder")).to_be_visible()
    assert not admin.state.watches.is_watched()
