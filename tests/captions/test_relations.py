"""Relations that the captions give, in the graph, in drafts and on an entity's page."""

from desk import post

POSTS = (
    post(
        "a",
        ["soccer"],
        "Ashby Otters goalkeeper Nora Quill waves at Heron Stadium in Boise, Idaho.",
        taken="2031-03-01",
    ),
    post("b", ["cup"], "Ashby Otters goalkeeper Nora Quill rests.", taken="2031-04-01"),
    post(
        "c",
        ["sea"],
        "The Tern 4 crew, Ada Vane and Tom Reed, talks with reporter Ben Roe.",
        taken="2020-01-01",
    ),
    post("d", ["sea"], "Anna Marsh, Tern 5 navigator, reads a chart.", taken="2021-01-01"),
)
RELATED = "MATCH (a)-[r:RELATED]->(b) RETURN DISTINCT a.name + ' | ' + r.predicate + ' | ' + b.name"


def test_captions_give_roles_teams_missions_and_towns(desk):
    desk.load(*POSTS)
    assert set(desk.column(RELATED)) == {
        "Nora Quill | role | goalkeeper",
        "Nora Quill | member of | Ashby Otters",
        "Heron Stadium | lies in | Boise",
        "Boise | lies in | Idaho",
        "Ada Vane | takes part in | Tern 4",
        "Tom Reed | takes part in | Tern 4",
        "Anna Marsh | takes part in | Tern 5",
        "Anna Marsh | role | navigator",
        "Ben Roe | role | reporter",
    }
    desk.load(*(one | {"description": "Rain falls."} for one in POSTS))
    assert desk.column(RELATED) == desk.column("MATCH (r:Role) RETURN r.name") == []


def test_a_draft_takes_them_from_captions_that_share_no_keyword(desk):
    desk.load(*POSTS, post("new", [], people=["Nora Quill"], venue="Heron Stadium"))
    row = desk.draft("new")
    assert "goalkeeper Nora Quill" in row.caption.lower().replace("nora quill", "Nora Quill")
    assert "Ashby Otters" in row.caption and "at Heron Stadium in Boise, Idaho" in row.caption
    assert {name.text: name.evidence for name in row.names}["Boise"] == ("a",)


def test_an_old_team_and_a_disputed_town_are_left_out(desk):
    other = post("e", ["tour"], "Fans leave Heron Stadium in Leeds.", taken="2031-02-01")
    desk.load(
        *POSTS, other, post("new", [], people=["Nora Quill"], venue="Heron Stadium", taken="2034-05-01")
    )
    assert desk.draft("new").caption == "Nora Quill at Heron Stadium, May 1, 2034."


def test_an_entitys_page_shows_them_with_dates_and_evidence(desk, editor):
    desk.load(*POSTS)
    [team] = editor.api("GET", "entities/ashbyotters")["entity"]["learned"]
    assert (team["name"], team["outgoing"], team["captions"]) == ("Nora Quill", False, 2)
    assert (team["first"], team["last"]) == ("2031-03-01", "2031-04-01")
    assert [one["id"] for one in team["evidence"]] == ["b", "a"]
    page = editor.get("/entities/noraquill").text
    assert "Member of" in page and f'/{team["evidence"][0]["ref"]}">b</a>' in page
