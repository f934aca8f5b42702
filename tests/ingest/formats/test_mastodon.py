"""Only what an account has shown to everybody is read."""

import json

import pytest
from cameras import photo

EVERYONE = "https://www.w3.org/ns/activitystreams#Public"
FOLLOWERS = "https://desk.invalid/users/desk/followers"
AUDIENCES = {
    "public": {"to": [EVERYONE], "cc": [FOLLOWERS]},
    "unlisted": {"to": [FOLLOWERS], "cc": [EVERYONE]},
    "compact": {"to": "as:Public"},
    "followers": {"to": [FOLLOWERS], "cc": []},
    "direct": {"to": ["https://desk.invalid/users/ada"], "cc": []},
    "nobody": {"to": [], "cc": []},
}


def note(name, audience, pictured=True):
    picture = {"mediaType": "image/jpeg", "url": f"/media_attachments/{name}.jpg"}
    return {
        "id": f"https://desk.invalid/{name}",
        "attributedTo": "https://desk.invalid/users/desk",
        "content": f"<p>A {name} word from Heron Quay.</p>",
        "published": "2024-05-31T10:00:00Z",
        "attachment": [picture] * pictured,
        **audience,
    }


@pytest.fixture
def archive(tmp_path):
    notes = [note(*one) for one in AUDIENCES.items()] + [note("words", AUDIENCES["public"], pictured=False)]
    (folder := tmp_path / "archive" / "media_attachments").mkdir(parents=True)
    for seed, name in enumerate(AUDIENCES):
        photo(folder / f"{name}.jpg", seed)
    (folder.parent / "outbox.json").write_text(
        json.dumps({"orderedItems": [{"object": one} for one in notes]})
    )
    return folder.parent


def test_an_archives_private_statuses_and_their_pictures_are_passed_over_and_counted(archive, read):
    said = []
    posts = read(archive, say=said.append)
    assert sorted(post.id for post in posts) == [
        f"media_attachments/{name}" for name in ("compact", "public", "unlisted")
    ]
    assert all(post.description and post.creator is None for post in posts)
    [message] = said
    assert "3 private, and 1 with no picture; --all-statuses" in message


@pytest.mark.parametrize(
    ("visibility", "count"), [("public", 1), ("unlisted", 1), ("private", 0), ("direct", 0), ("local", 0)]
)
def test_a_boost_has_its_originals_visibility(tmp_path, read, visibility, count):
    status = {"id": "9", "created_at": "2024-05-31", "media_attachments": [{"type": "image"}]}
    status |= {"visibility": visibility, "account": {"acct": "desk", "display_name": ""}}
    boost = {"visibility": "public", "media_attachments": [], "reblog": status}
    (file := tmp_path / "statuses.json").write_text(json.dumps([boost]))
    assert [(post.owner, post.creator) for post in read(file)] == [("@desk", None)] * count


def test_all_statuses_are_read_when_asked_and_go_with_their_shoot(archive, desk):
    outbox = archive / "outbox.json"
    assert desk.library.ingest(outbox, all_statuses=True).posts == 7
    [shoot] = desk.library.shoots.all()
    desk.library.shoots.delete(shoot.name)
    desk.library.ingest(outbox)
    assert sorted(desk.column("MATCH (p:Post) RETURN p.id")) == ["compact", "public", "unlisted"]
