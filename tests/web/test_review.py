"""An editor's work on drafts: switches, decisions, bursts, undo, and two editors at once."""

import csv
import gc
import io
import time
import zipfile

import pytest
from cameras import photo
from desk import post
from editors import field, said
from PIL import Image

from cutline.graph.review.edit_history import decisions_are_unlinked
from cutline.web import admin_state

TAGS = ["Heron Regatta", "rowing"]
POSTS = (
    post("told", [*TAGS, "Ada Vane"], "Ada Vane rows past the boathouse during the Heron Regatta."),
    post("sure", [*TAGS, "Ada Vane"], at="10:10:00"),
    post("first", ["Otter Cup", "stubb"], at="15:00:00"),
    post("second", ["Otter Cup", "stubb"], at="15:01:00"),
    post("third", ["Otter Cup", "stubb"], at="15:02:00"),
)
EDIT = "Mocka Stubb lifts the trophy at the Otter Cup."


@pytest.fixture
def drafted(desk, admin):
    desk.load(*POSTS)
    desk.library.caption(vision=False)
    admin.settle()


@pytest.fixture
def burst(desk, write, admin):
    for number, second in enumerate((0, 1, 2, 40)):
        write(
            photo(desk.folder / "shoot" / f"{number}.jpg", number),
            f"EXIF:DateTimeOriginal=2031:05:17 10:00:{second:02}",
            "Model=Test",
            "GPSLatitude=53.8",
            "XMP:PersonInImage=Ada Vane",
        )
    desk.library.caption(desk.folder / "shoot", event="Heron Regatta", vision=False)
    admin.settle()


def states(editor):
    return {one["id"]: one["state"] for one in editor.api("GET", "captions")["captions"]}


def test_a_name_has_evidence_and_is_switched_for_one_photo_in_every_later_run(desk, drafted, editor):
    found = editor.photo("sure")
    [name] = [one for one in found["names"] if one["kind"] == "Person"]
    assert name["text"] == "Ada Vane" and 0.5 < name["confidence"] <= 1
    assert "told" in [one["id"] for one in name["evidence"]] and "<Person>" in found["template"]
    assert "Vane" not in editor.steer("sure", exclude=["ada vane"])["caption"]
    assert "Vane" not in desk.draft("sure").caption
    assert editor.steer("sure", reset=True)["caption"] == found["caption"]


def test_a_roster_name_is_offered_and_takes_the_place_of_another(desk, drafted, editor):
    desk.roster("Testa Exemplar,4,rower,Heron Club")
    assert editor.photo("sure")["roster"] == ["Testa Exemplar"]
    caption = editor.steer("sure", include=["Testa Exemplar"], exclude=["Ada Vane"])["caption"]
    assert "Testa Exemplar rows" in caption and "Vane" not in caption


def test_the_least_sure_drafts_come_first_and_a_decision_leads_to_the_next(drafted, editor):
    assert list(states(editor))[-2:] == ["sure", "told"]
    order = [one["ref"] for one in editor.api("GET", "captions?show=drafts")["captions"]]
    version = field(editor.get(f"/photos/{order[0]}"), "version")
    after = editor.post(f"/photos/{order[0]}/decide?scope=all", version=version, text=EDIT)
    assert after.request.path in [f"/photos/{ref}" for ref in order[1:]] and said(after).startswith("Edited")


def test_an_edit_improves_its_neighbours_and_undo_retracts_what_rested_on_it(desk, drafted, editor):
    before = editor.photo("third")["caption"]
    editor.decide("first", text=EDIT)
    improved = editor.photo("second")
    assert improved["caption"].startswith("Mocka Stubb lifts the trophy")
    editor.steer("second", include=["Mocka Stubb"])
    editor.decide("second")
    editor.decide("sure")
    assert "Stubb" in editor.photo("third")["caption"]

    assert editor.undo("first") == {"posts": ["first"], "retracted": ["second"]}
    desk.library.export(drafts=True, output=desk.folder / "all.csv")
    assert "trophy" not in (desk.folder / "all.csv").read_text("utf-8")
    assert editor.photo("third")["caption"] == before
    assert states(editor) == dict.fromkeys(("first", "second", "third"), "draft") | {
        "sure": "accepted",
        "told": "human",
    }
    assert desk.column("MATCH (e:Entity {name: 'Mocka Stubb'}) RETURN e.id") == []


def test_undo_goes_back_one_step_at_a_time_to_the_files_own_caption(desk, drafted, editor):
    for text in (EDIT, "Testa Exemplar waves."):
        editor.decide("told", text=text)
    desk.load(*POSTS)
    assert editor.photo("told")["original"] == POSTS[0]["description"]
    for text in (EDIT, POSTS[0]["description"]):
        editor.undo("told")
        assert editor.photo("told")["caption"] == text
    assert states(editor)["told"] == "human"


def test_two_editors_cannot_overwrite_each_other_and_the_typed_words_are_kept(drafted, editor, admin):
    other, path = admin.editor("night desk"), f"/photos/{editor.ref('sure')}"
    seen = field(other.get(path), "version")
    editor.decide("sure", text=EDIT)
    refused = other.post(f"{path}/decide", version=seen, text="Ada Vane rests.")
    assert refused.status_code == 409 and "day desk has changed this caption" in said(refused)
    assert "Ada Vane rests.</textarea>" in refused.text
    assert other.post(f"{path}/undo", version=seen).status_code == 409
    assert (other.photo("sure")["caption"], other.photo("sure")["editor"]) == (EDIT, "day desk")


def test_a_draft_that_changed_unseen_is_not_accepted(drafted, editor):
    seen = editor.photo("second")["version"]
    editor.decide("first", text=EDIT)
    assert "The draft has changed" in editor.decide("second", 409, version=seen)["error"]
    editor.decide("second", version=seen, text="A crew rests.")


def test_a_burst_is_accepted_and_undone_together(burst, editor):
    frames = {one["card"]["id"]: one["card"]["ref"] for one in editor.photo("0")["burst"]}
    assert list(frames) == ["1", "2"]
    assert "not of this burst" in editor.decide("0", 409, frames=[editor.ref("3")])["error"]
    editor.decide("0", frames=list(frames.values()))
    assert states(editor) == dict.fromkeys("012", "accepted") | {"3": "draft"}
    assert sorted(editor.undo("2")["posts"]) == list("012")
    assert set(states(editor).values()) == {"draft"}


def test_a_picture_is_sent_without_its_metadata(burst, editor):
    sent = Image.open(io.BytesIO(editor.get(f"/photos/{editor.ref('0')}/large.jpg").data))
    assert sent.size == (64, 48) and not sent.getexif() and "xmp" not in sent.info


def test_exports_carry_the_decided_captions(desk, burst, editor, exiftool):
    assert "There is nothing to export" in said(editor.post("/export", format="csv"))
    editor.decide("3", text="=Ada Vane rests.")
    [row] = csv.DictReader(io.StringIO(editor.post("/export", format="csv").data.decode("utf-8-sig")))
    assert row["caption"] == "'=Ada Vane rests."
    with zipfile.ZipFile(io.BytesIO(editor.post("/export", format="copies", gps="omit").data)) as copies:
        assert copies.namelist() == ["3.jpg"]
        tags = exiftool.tags(copies.extract("3.jpg", desk.folder))
    assert tags["XMP-dc:Description"] == "=Ada Vane rests." and "GPS:GPSLatitude" not in tags
    assert "sidecars: 4" in said(editor.post("/export", format="sidecars", drafts="on"))
    assert exiftool.tags(desk.folder / "shoot" / "3.xmp")["XMP-dc:Description"] == "=Ada Vane rests."


@pytest.mark.parametrize("passed", ["_IDLE_SECONDS", "_LINK_SECONDS"])
def test_the_linker_waits_for_a_pause_in_decisions_but_not_for_ever(
    drafted, admin, editor, monkeypatch, passed
):
    for wait in ("_IDLE_SECONDS", "_LINK_SECONDS"):
        monkeypatch.setattr(admin_state, wait, 3600)
    editor.decide("sure")
    admin.state._place()
    assert decisions_are_unlinked(admin.state.database)
    monkeypatch.setattr(admin_state, passed, 0)
    admin.state._place()
    assert not decisions_are_unlinked(admin.state.database)


def test_the_admin_loads_the_tagger_before_an_editor_needs_it(drafted, admin, caplog):
    admin.state.open()
    try:
        deadline = time.monotonic() + 60
        while not gc.get_freeze_count() and not caplog.records and time.monotonic() < deadline:
            time.sleep(0.05)
        assert gc.get_freeze_count() and not caplog.records
    finally:
        admin.state.close()
        gc.unfreeze()
