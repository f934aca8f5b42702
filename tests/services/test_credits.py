"""A credit names the photo's own creator, and never an account."""

import json

import pytest
from cameras import photo
from desk import post

from cutline.core.records import Post
from cutline.services.export.desk_profile import values_for


@pytest.mark.parametrize(
    ("owner", "named"),
    [
        ("12345678@N00", "The Desk"),
        ("@ada", "The Desk"),
        ("ada@desk.invalid", "The Desk"),
        ("https://desk.invalid/users/ada", "The Desk"),
        ("Ada Vane", "Ada Vane"),
        ("Ada Vane @ Harbour News", "Ada Vane @ Harbour News"),
    ],
)
def test_a_profile_credits_its_own_creator_before_an_account(owner, named):
    values = values_for(
        {"credit": "(Photo by {creator})", "creator": "The Desk"}, Post("k", "c", "1", owner=owner)
    )
    assert (values["credit"], values["creator"]) == (f"(Photo by {named})", named)


def test_a_profiles_own_creator_may_have_variables():
    profile = {"credit": "(Photo by {creator})", "creator": "{event} staff"}
    assert values_for(profile, Post("k", "c", "1", event="Regatta"))["credit"] == "(Photo by Regatta staff)"
    assert values_for(profile, Post("k", "c", "1")) == {}


def test_an_ap_caption_ends_with_no_account(desk):
    tags = ["Wrenmouth Regatta", "Ada Vane"]
    desk.load(
        post("0", tags, "Rower Ada Vane wins at Heron Park."),
        post("1", tags, owner="12345678@N00"),
        post("2", tags, owner="Tom Reed"),
    )
    assert desk.draft("2", style="ap").caption == f"{desk.draft('1', style='ap').caption} (Tom Reed)"


def test_the_photos_creator_stays_whatever_flickr_says_then_or_later(desk, write):
    (folder := desk.folder / "export").mkdir()
    write(photo(folder / "quay_5100000001_o.jpg"), "XMP-dc:Creator=Ada Vane")
    record = {"id": "5100000001", "date_taken": "2024-05-31 23:04:00"}
    record["photopage"] = "https://flickr.invalid/photos/12345678@N00/5100000001/"
    (folder / "photo_5100000001.json").write_text(json.dumps(record))
    listing = {"stat": "ok", "photos": {"photo": [{"id": "5100000001", "ownername": "harbourdesk"}]}}
    (desk.folder / "search.json").write_text(json.dumps(listing))
    for path in (folder, desk.folder / "search.json"):
        desk.library.ingest(path)
        assert desk.column("MATCH (p:Post) RETURN p.owner") == ["Ada Vane"]
