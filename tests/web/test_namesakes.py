"""Two people with one name, parted by choosing photos."""

import pytest
from desk import post
from editors import said

POSTS = (
    post("keeper1", ["soccer"], "Ashby Otters goalkeeper Tom Reed makes a save."),
    post("keeper2", ["soccer"], "Ashby Otters goalkeeper Tom Reed kicks the ball.", at="11:00:00"),
    post("mayor", ["council"], "Mayor Tom Reed greets clerk Ada Vane.", taken="1990-03-01"),
)
LATER = (
    post("match", ["Tom Reed", "Ashby Otters"], taken="2031-06-01"),
    post("meeting", ["Tom Reed", "Ada Vane"], taken=None),
    post("then", ["Tom Reed"], taken="1990-09-01"),
    post("unclear", ["Tom Reed", "garden"], taken="2010-01-01"),
)


def photos(editor, entity):
    return {one["id"]: one["ref"] for one in editor.api("GET", f"entities/{entity}")["entity"]["photos"]}


@pytest.fixture
def mayor(desk, editor):
    desk.load(*POSTS)
    page = editor.correct("tomreed/part", photo=[photos(editor, "tomreed")["mayor"]])
    assert said(page) == "The correction is made."
    desk.load(*POSTS, *LATER)
    return page.request.path.rpartition("/")[2]


def test_dates_team_and_company_place_new_photos_and_the_rest_wait_for_the_editor(desk, editor, mayor):
    assert set(photos(editor, "tomreed")) == {"keeper1", "keeper2", "match"}
    assert set(photos(editor, mayor)) == {"mayor", "meeting", "then"}
    assert "goalkeeper Tom Reed" in desk.draft("match").caption
    unclear = desk.draft("unclear")
    assert unclear.caption.startswith("Tom Reed") and "several people are named Tom Reed" in unclear.reason
    others = editor.api("GET", "entities/tomreed")["entity"]["homonyms"]
    assert [one["type"] for one in others] == ["Mayor", "Person"]
    waiting = photos(editor, others[1]["id"])
    moved = {"photos": [waiting["unclear"]], "into": others[0]["id"]}
    assert editor.api("POST", f"entities/{others[1]['id']}/part", json=moved)["entity"]["total"] == 4


def test_a_parting_can_be_taken_back(editor, mayor):
    editor.correct(f"{mayor}/reset")
    assert len(photos(editor, "tomreed")) == len(POSTS + LATER)


def test_forgetting_one_leaves_the_other(desk, editor, mayor):
    editor.api("POST", f"entities/{mayor}/forget")
    captions = dict(desk.column("MATCH (p:Captioned) RETURN [p.id, p.caption]"))
    assert "Tom Reed" not in captions["mayor"] and "Tom Reed" in captions["keeper1"]


def test_a_parting_that_cannot_be_made_says_why(desk, editor):
    desk.load(*POSTS)
    refs = photos(editor, "tomreed")
    for entity, form, message in (
        ("tomreed", {}, "Choose one or more"),
        ("tomreed", {"photo": list(refs.values())}, "Leave at least one"),
        ("tomreed", {"photo": refs["mayor"], "into": "adavane"}, "another person of this name"),
        ("adavane", {"photo": refs["keeper1"]}, "of this person's photos"),
        ("ashbyotters", {"photo": refs["keeper1"]}, "Only a person"),
    ):
        assert message in said(editor.post(f"/entities/{entity}/part", **form))
