"""What a draft claims, and what it may not: a match, a concert, a harbour and a library with no captions."""

import json

import pytest
from desk import post, save

from cutline import CutlineError
from cutline.captions.gather.roster_members import team_and_number

SCORE = "The Herons won 21-17."
ROSTER = (
    "Anna Marsh,9,winger,Leigh Herons",
    "Clara Holt,4,prop,Leigh Herons",
    "Ruth Okafor,15,fullback,Leigh Herons",
    "Mia Stone,4,prop,Darley Otters",
    "Lena Weber,10,winger,Darley Otters",
    "Ida Vane,10,winger,Marsh Harriers",
)
WHERE = "a Valley Shield rugby match at Heron Park in Leeds on Saturday, 17 May 2031."


def frame(id, at, tags, words=None, day="2031-05-17"):
    text = words and f"{words} during the first half of {WHERE} {SCORE}"
    return post(id, ["rugby", *tags], text, taken=f"{day}T{at}:00", owner="Sample Desk")


@pytest.fixture
def match(desk):
    herons, otters = "Leigh Herons", "Darley Otters"
    desk.roster(*ROSTER)
    desk.load(
        frame(
            "try",
            "15:04",
            [herons, "9"],
            f"{herons} winger Anna Marsh (9) scores the opening try against {otters}",
        ),
        frame(
            "kick",
            "15:10",
            [otters, "10", "kick"],
            f"{otters} winger Lena Weber (10) kicks the ball against {herons}",
        ),
        frame(
            "pass",
            "15:20",
            [herons, "4", "pass"],
            f"{herons} prop Clara Holt (4) passes the ball against {otters}",
        ),
        frame(
            "tackle",
            "15:30",
            [herons, "9", otters, "10", "tackle"],
            f"{herons} winger Anna Marsh (9) tackles {otters} winger Lena Weber (10)",
        ),
        frame("again", "16:10", [herons, "9"]),
        frame("between", "15:15", [otters, "4", "pass"]),
        frame("late", "16:15", [herons, "15", "kick", "second half"]),
        frame("pair", "16:20", [otters, "4", herons, "15", "tackle"]),
        frame("fans", "16:25", ["spectators", "selects"]),
        frame("autumn", "15:00", [herons, "15", "pass"], day="2031-10-04"),
    )
    return desk


def test_a_match_is_told_from_each_frames_own_keywords(match):
    rows = {row.id: row for row in match.library.caption(vision=False)}
    assert {id: row.caption.removesuffix(f" {WHERE}") for id, row in rows.items() if id != "autumn"} == {
        "again": "Leigh Herons winger Anna Marsh (9) during a Valley Shield rugby match "
        "against Darley Otters at Heron Park in Leeds on Saturday, 17 May 2031.",
        "between": "Darley Otters prop Mia Stone (4) passes the ball against Leigh Herons during",
        "late": "Leigh Herons fullback Ruth Okafor (15) kicks the ball "
        "against Darley Otters during the second half of",
        "pair": "Darley Otters prop Mia Stone (4) and Leigh Herons fullback Ruth Okafor (15) "
        "are in a tackle during",
        "fans": rows["fans"].caption,
    }
    assert rows["fans"].caption.startswith("Spectators during a Valley Shield rugby match between ")
    tackles = [text.partition(" during")[0] for text in rows["pair"].alternatives if "tackles" in text]
    assert sorted(text.index("Okafor") < text.index("Stone") for text in tackles) == [False, True]

    # Months later the style and the keyword's meaning hold, and nothing of that match does.
    later = rows["autumn"].caption
    assert later.startswith("Leigh Herons fullback Ruth Okafor (15) passes the ball")
    assert later.endswith(" on Saturday, 4 October 2031.")
    assert not any(word in later for word in ("Otters", "Shield", "Heron Park", "Leeds", "half"))
    assert (rows["late"].background, rows["autumn"].background) == (SCORE, None)


def test_a_row_has_its_claims_and_a_level_that_follows_from_them(match, monkeypatch):
    row = match.draft("late")
    assert [claim.part for claim in row.claims] == [
        "who",
        "action",
        *["occasion"] * 2,
        "where",
        "where",
        "when",
    ]
    assert (row.claims[1].text, row.claims[1].evidence) == ("kicks the ball", ("late", "kick"))
    assert row.confidence <= min(claim.confidence for claim in row.claims)
    assert (row.review, row.needs_review, row.reason) == ("ready", False, None)
    assert row.alt_text == "Leigh Herons fullback Ruth Okafor (15) kicks the ball at Heron Park."
    assert 0 < len(row.alternatives) <= 3 and not any("kicks" in text for text in row.alternatives)

    assert "neither where nor" in match.draft("autumn").reason
    assert match.library.explain("late", vision=False)["choice"] == row.to_dict()
    monkeypatch.setenv("CUTLINE_BACKGROUND", "true")
    assert match.reopened().draft("late", style="ap").caption.endswith(f"2031. {SCORE} (Sample Desk)")


def test_the_teams_are_given_once_and_each_player_has_the_other_as_opponent(desk):
    desk.roster(*ROSTER)
    frames = [
        post("home", ["9"]),
        post("away", ["10"]),
        post("both", ["15", "10"]),
        post("wide", ["Spring Fair"]),
    ]
    file = save(desk.folder / "match.jsonl", frames)
    options = {"event": "Valley Shield Final", "venue": "Heron Park", "vision": False}
    rows = desk.library.caption(file, teams="Herons v Darley Otters", **options)
    ending = " at Heron Park, May 17, 2031."
    assert {row.id: row.caption.removesuffix(ending) for row in rows} == {
        "home": "Leigh Herons winger Anna Marsh during the Valley Shield Final against Darley Otters",
        "away": "Darley Otters winger Lena Weber during the Valley Shield Final against Leigh Herons",
        "both": "Leigh Herons fullback Ruth Okafor and Darley Otters winger Lena Weber "
        "during the Valley Shield Final",
        "wide": "The Valley Shield Final between Leigh Herons and Darley Otters",
    }
    with pytest.raises(CutlineError, match="two different teams"):
        desk.library.caption(file, teams=["Leigh Herons"])


def test_the_photos_own_band_or_ship_rules_out_the_neighbours(desk):
    gig, yard = ["Cellar Nine", "concert"], ["dockyard"]
    desk.load(
        post("first", ["Tin Orchards", *gig], "Tin Orchards perform at Cellar Nine in Leeds."),
        post("second", ["Velvet Static", *gig], at="11:00:00"),
        post("moored", ["HMS Wrenby", *yard], "HMS Wrenby moored at Pier 4.", taken="1934-10-21"),
        post("other", ["HMS Tarnmouth", *yard], taken="1934-10-21"),
    )
    band, ship = (row.caption for row in desk.library.caption(only=["second", "other"], vision=False))
    assert band == "Velvet Static at Cellar Nine in Leeds, May 17, 2031."
    assert ship.startswith("HMS Tarnmouth") and "Wrenby" not in ship and "moored" not in ship


def test_with_no_captions_keywords_and_a_title_make_a_sentence(desk):
    wanted = {
        "Sailors": {"tags": ["sailors", "to print"]},
        "Mills and bridges in Leeds": {"tags": ["mills", "bridges", "Leeds", "selects"]},
        "An aerial view shows a flood in Leeds": {"tags": ["aerial view", "flood", "Leeds"]},
        "Stalls in Oxford": {"tags": ["stalls", "Oxford"]},
        "Arrival of the night mail in Leeds": {
            "tags": ["Leeds"],
            "title": "Arrival of the night mail [no. 12]",
        },
        None: {"tags": ["needs caption", "5 stars", "Client Selects"], "title": "IMG_0042"},
    }
    desk.load(*(post(str(at), **fields, taken=f"{1940 + at}") for at, fields in enumerate(wanted.values())))
    captions = [row.caption for row in desk.library.caption(vision=False)]
    assert captions == [text and f"{text}, {1940 + at}." for at, text in enumerate(wanted)]


def test_a_date_that_the_captions_around_contradict_is_left_out(desk):
    tags = ["Heron Regatta", "boats"]
    scans = [
        post(str(day), tags, f"Boats wait at the Heron Regatta on June {day}, 1962.") for day in (1, 2, 3)
    ]
    desk.load(*scans, post("new", tags))
    row = desk.draft("new")
    assert "2031" not in row.caption and "the date is left out" in row.reason


def test_a_place_is_not_borrowed_from_a_photo_taken_far_away(desk):
    tags, text = ["Coast Walk", "walkers"], "Walkers rest during the Coast Walk at Heron Quay."
    desk.load(
        post("old", tags, text, lat=54.0, lon=-2.0),
        post("near", tags, at="11:00:00", lat=54.001, lon=-2.0),
        post("far", tags, at="11:00:00", lat=54.6, lon=-2.4),
    )
    assert ["Heron Quay" in desk.draft(id).caption for id in ("near", "far")] == [True, False]


def test_a_forgotten_person_leaves_a_drafts_background_too(desk):
    tags, later = ["Heron Regatta", "boats"], "The cup was given by Clara Holt."
    captions = [post(what, tags, f"Boats {what} at the Heron Regatta. {later}") for what in ("wait", "race")]
    desk.load(*captions, post("new", tags))
    assert desk.draft("new").background == later
    assert desk.draft("new", exclude="Clara Holt").background is None
    desk.draft("new")
    desk.library.forget("Clara Holt")
    assert "Holt" not in json.dumps(desk.column("MATCH (p:Post) RETURN properties(p)"))


@pytest.mark.parametrize(
    ("tag", "parts"),
    [
        ("Darley Otters 4", ("Darley Otters", "4")),
        ("Otters #04", ("Otters", "4")),
        ("Otters No. 4", ("Otters", "4")),
        ("Schalke 04 - 9", ("Schalke 04", "9")),
        ("4 Otters", ("Otters", "4")),
        ("#4", (None, "4")),
        ("No. 4", (None, "4")),
        ("Final 2031", (None, None)),
    ],
)
def test_a_keyword_may_hold_a_team_and_a_number(tag, parts):
    assert team_and_number(tag) == parts


def test_a_match_frame_names_its_teams_player_or_says_why_not_and_never_repeats_the_event(desk):
    desk.roster(*ROSTER)
    frames = [
        post(str(at), [tag], at=f"15:1{at}:00") for at, tag in enumerate(("Otters 4", "Herons 10", "23"))
    ]
    told = "The Valley Shield final draws Leigh Herons and Darley Otters to Heron Park."
    file = save(desk.folder / "match.jsonl", [*frames, post("told", ["23"], told, at="15:20:00")])
    details = {"teams": "Leigh Herons v Darley Otters", "event": "Valley Shield final", "venue": "Heron Park"}
    named, *unnamed = desk.library.caption(file, vision=False, **details)
    assert named.caption.startswith("Darley Otters prop Mia Stone") and "Otters 4" not in named.caption
    for row in unnamed:
        assert row.needs_review and "names nobody" in row.reason and "Weber" not in row.caption
        assert row.caption.count("Valley Shield") == 1 and "Herons 10" not in row.caption


def test_a_modal_verb_is_not_borrowed_as_an_action(desk):
    tags = ["ramp", "Heron Quay"]
    desk.load(
        post("one", tags, "The ramp can be seen at Heron Quay.", at="10:00:00"),
        post("two", tags, at="10:00:20"),
    )
    draft = desk.draft("two")
    assert "Heron Quay" in draft.caption and "cans" not in " ".join([draft.caption, *draft.alternatives])
