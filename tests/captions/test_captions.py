"""What a desk gets from its posts, through a real graph and the real tagger."""

import pytest
from desk import post, save

TAGS = ["Wrenmouth Regatta", "rowing", "single sculls"]
RACE = post(
    "race",
    [*TAGS, "Anna Marsh"],
    "Rower Anna Marsh, left, steers her boat past 200 spectators during the Wrenmouth Regatta "
    "at Heron Quay in Oxford at 9:15 a.m. on Friday, May 16, 2031. (Photo: Sample Desk)",
    taken="2031-05-16T09:15:00",
    owner="Sample Desk",
    url="https://example.org/race",
)
WHERE = "during the Wrenmouth Regatta at Heron Quay in Oxford on Saturday, May 17, 2031."


def test_one_caption_gives_its_occasion_and_only_offers_its_action(desk):
    desk.load(RACE, post("new", [*TAGS, "Anna Marsh"]))
    row = desk.draft("new")
    assert row.caption == f"Rower Anna Marsh {WHERE}"
    assert row.template.startswith("Rower <Rower> during the <Event> at <Facility>")
    assert f"Rower Anna Marsh steers her boat {WHERE}" in row.alternatives


def test_the_photos_own_person_replaces_the_neighbours_and_no_gender_is_guessed(desk):
    desk.load(RACE, post("new", [*TAGS, "#peterweber", "Peter Weber"]))
    row = desk.draft("new")
    assert row.caption == f"Peter Weber {WHERE}"
    assert f"Peter Weber steers a boat {WHERE}" in row.alternatives


def test_a_person_does_not_carry_over_to_an_untagged_photo(desk):
    desk.load(RACE, post("new", TAGS))
    assert desk.draft("new").caption == f"Single sculls {WHERE}"


def test_a_burst_keeps_its_person(desk):
    first = RACE | {"tags": TAGS}
    desk.load(first, post("new", TAGS, taken="2031-05-16T09:15:01", owner="Sample Desk"))
    assert desk.draft("new").caption.startswith("Rower Anna Marsh steers her boat")


def test_evidence_has_its_author_and_address_and_one_author_is_one_witness(desk):
    more = [
        post(f"more{number}", TAGS, f"{what} at Heron Quay.", owner="Sample Desk")
        for number, what in enumerate(["Boats wait", "Crews warm up", "Flags fly"])
    ]
    desk.load(RACE, *more, post("new", TAGS))
    [quay] = [name for name in desk.draft("new").names if name.text == "Heron Quay"]
    assert (len(quay.evidence), quay.witnesses) == (4, 1)
    assert ("Sample Desk", "https://example.org/race") in [(one.author, one.url) for one in quay.sources]


def test_posts_outside_the_week_or_sharing_only_a_camera_are_no_context(desk):
    desk.load(
        RACE | {"tags": [*TAGS, "sony"]},
        post("late", TAGS, taken="2031-05-21T10:00:00"),
        post("camera", ["sony", "Community"]),
    )
    assert desk.library.explain("late", vision=False)["context"] == []
    assert desk.library.explain("camera", vision=False)["context"] == []


def test_nothing_to_go_on_gives_no_caption_and_says_what_would_help(desk):
    desk.load({"id": "bare"})
    row = desk.draft("bare")
    assert (row.caption, row.needs_review) == (None, True)
    assert "--tag" in row.reason


@pytest.mark.parametrize(("taken", "ending"), [("2031-01-01T00:00:00", "2031."), ("2031-05", "May 2031.")])
def test_a_vague_date_is_never_printed_as_a_day(desk, taken, ending):
    desk.load(RACE, post("new", TAGS, taken=taken))
    assert desk.draft("new").caption.endswith(f"Oxford in {ending}")


def test_batch_options_caption_a_desk_that_has_no_captions_and_stay_with_its_posts(desk):
    file = save(desk.folder / "new.jsonl", [{"id": "new", "people": ["Anna Marsh"]}])
    options = {"event": "Wrenmouth Regatta", "venue": "Heron Quay", "city": "Oxford", "taken": "17 May 2031"}
    [row] = desk.library.caption(file, vision=False, **options)
    assert row.caption == "Anna Marsh during the Wrenmouth Regatta at Heron Quay in Oxford, May 17, 2031."
    assert desk.draft("new").caption == row.caption


def test_gps_gives_the_town(desk):
    desk.load(post("new", [], lat=55.9533, lon=-3.1883, people=["Anna Marsh"]))
    assert desk.draft("new").caption == "Anna Marsh in Edinburgh, May 17, 2031."


def test_ap_style_has_the_present_tense_a_short_month_and_the_credit(desk):
    text = "Crews carried boats to the river in Oxford."
    past = post("past", TAGS, text, taken="2031-09-06T10:00:01", owner="Sample Desk")
    desk.load(
        past,
        past
        | {
            "id": "new",
            "description": None,
            "taken": "2031-09-06T10:00:02",
            "credit": "AP Photo/Sample Desk",
        },
    )
    row = desk.draft("new", style="ap")
    assert row.caption.startswith("Crews carry boats to the river")
    assert row.caption.endswith("in Oxford, Saturday, Sept. 6, 2031. (AP Photo/Sample Desk)")
    assert "2031" not in row.alt_text and "Sample Desk" not in row.alt_text


def test_boldness_decides_whether_a_doubtful_name_is_printed(desk, monkeypatch):
    desk.load(RACE | {"tags": TAGS}, post("new", TAGS))

    def people(boldness):
        monkeypatch.setenv("CUTLINE_BOLDNESS", boldness)
        return "Anna Marsh" in desk.reopened().draft("new").caption

    assert (people("0"), people("1")) == (False, True)


def test_explain_shows_the_context_the_candidates_and_the_choice(desk):
    desk.load(RACE, post("new", TAGS))
    found = desk.library.explain("new", vision=False)
    verdicts = {one["name"]: one["verdict"] for one in found["candidates"]}
    assert [one["id"] for one in found["context"]] == ["race"]
    assert verdicts["Heron Quay"] == "named" and verdicts["Anna Marsh"].startswith("below")
    assert found["choice"]["caption"] == desk.draft("new").caption


CREW = ["Anna Marsh", "Peter Weber", "Clara Holt", "David Stone"]


def test_people_tagged_on_a_batch_never_fill_a_slot_for_one_person(desk):
    tags = ["prize-giving", *CREW]
    desk.load(
        post("a", tags, "Rower Anna Marsh lifts the trophy at Heron Quay."),
        post("b", tags, at="10:01:00"),
        post("c", tags, at="10:02:00"),
    )
    row = desk.draft("b")
    assert row.caption == "A person lifts the trophy at Heron Quay, May 17, 2031."
    assert sorted(row.shortlist) == sorted(CREW)
    assert row.needs_review and "shortlist" in row.reason
    assert desk.draft("b", include="Clara Holt").caption.startswith("Clara Holt lifts the trophy")


def test_people_tagged_on_a_batch_may_fill_a_group(desk):
    tags = ["prize-giving", *CREW]
    group = "Anna Marsh, Peter Weber, Clara Holt and David Stone pose at Heron Quay"
    desk.load(post("a", tags, f"{group}."), post("b", tags, at="10:01:00"), post("c", tags, at="10:02:00"))
    assert desk.draft("b").caption == f"{group}, May 17, 2031."
    desk.load(post("d", tags, "Rower Anna Marsh waves.", at="18:00:00"), file="more.jsonl")
    picked = desk.draft("b", include=["Clara Holt", "Peter Weber"])
    assert picked.caption == "Peter Weber and Clara Holt pose at Heron Quay, May 17, 2031."
    assert sorted(picked.shortlist) == sorted(CREW) and "shortlist" not in (picked.reason or "")


GAME = ["baseball", "Red Sox", "Orioles", "Camden Yards"]
ORIOLE = post(
    "oriole",
    [*GAME, "pitching", "Chris Tillman"],
    "Baltimore Orioles pitcher Chris Tillman throws against the Boston Red Sox at Camden Yards.",
)


def test_joe_kelly_does_not_pitch_for_the_orioles_when_the_context_knows_his_team(desk):
    dugout = post(
        "dugout", [*GAME, "Joe Kelly"], "Boston Red Sox pitcher Joe Kelly sits in the dugout.", at="07:00:00"
    )
    desk.load(ORIOLE, dugout, post("new", [*GAME, "pitching", "#joekelly"], at="10:01:00"))
    assert desk.draft("new").caption.startswith(
        "Boston Red Sox pitcher Joe Kelly throws against the Baltimore Orioles"
    )


def test_a_roster_turns_a_shirt_number_into_its_player_on_his_own_team(desk):
    desk.roster("Joe Kelly,56,pitcher,Boston Red Sox", "Chris Tillman,30,pitcher,Baltimore Orioles")
    desk.load(ORIOLE, post("new", [*GAME, "pitching", "56"], at="10:01:00"))
    assert desk.draft("new").caption == (
        "Boston Red Sox pitcher Joe Kelly throws against the Baltimore Orioles at Camden Yards, May 17, 2031."
    )


def test_a_number_on_two_teams_names_nobody(desk):
    desk.roster("Joe Kelly,56,pitcher,Boston Red Sox", "Peter Weber,56,pitcher,Baltimore Orioles")
    desk.load(ORIOLE, post("new", [*GAME, "pitching", "56"], at="10:01:00"))
    row = desk.draft("new")
    assert not {"Kelly", "Weber", "Tillman"} & set(row.caption.split())
    assert sorted(row.shortlist) == ["Joe Kelly", "Peter Weber"]


def test_a_roster_holds_only_for_its_dates(desk):
    desk.roster("Joe Kelly,56,pitcher,Boston Red Sox", until="2031-05-17")
    desk.load(post("within", ["56"], at="23:00:00"), post("after", ["56"], taken="2031-05-18T00:30:00"))
    assert "Joe Kelly" in desk.draft("within").caption
    assert desk.draft("after").caption is None


def test_without_a_pronoun_a_plural_takes_no_article(desk):
    desk.load(
        post("a", [*TAGS, "Anna Marsh", "lace"], "Anna Marsh laces her new boots at Heron Quay in Oxford."),
        post("new", [*TAGS, "Peter Weber", "lace"]),
    )
    assert desk.draft("new").caption.startswith("Peter Weber laces new boots")


def test_a_new_subject_takes_the_pronoun_that_their_own_captions_use(desk):
    desk.load(
        post("a", [*TAGS, "Anna Marsh", "wave"], "Anna Marsh waves her cap at Heron Quay in Oxford."),
        post("b", ["Peter Weber", TAGS[0]], "Peter Weber rests after he won!", at="18:00:00"),
        post("new", [*TAGS, "Peter Weber", "wave"]),
    )
    assert desk.draft("new").caption.startswith("Peter Weber waves his cap")


def test_one_of_a_crew_is_not_named_alone_without_a_tag(desk):
    crew = "Anna Marsh, Peter Weber and Ruth Okafor"
    captions = ["Anna Marsh waits for the start at Heron Quay in Oxford."]
    captions += [
        f"{crew} {verb} before the start at Heron Quay in Oxford."
        for verb in ("wait", "rest", "train", "pose")
    ]
    posts = [
        post(f"old{n}", TAGS, text, at=f"1{n}:00:00", owner=f"desk{n}") for n, text in enumerate(captions)
    ]
    desk.load(*posts, post("new", TAGS, at="10:00:30", owner="desk0"))
    found = desk.library.explain("new", vision=False)
    assert next(one["probability"] for one in found["candidates"] if one["name"] == "Anna Marsh") > 0.5
    assert all(("Marsh" in one["filled"]) == ("Weber" in one["filled"]) for one in found["drafts"])


def test_every_explained_draft_has_the_photos_own_date(desk):
    desk.load(RACE, post("new", [*TAGS, "Anna Marsh"]))
    found = desk.library.explain("new", vision=False)
    assert {draft["origin"] for draft in found["drafts"]} == {"neighbour", "plain"}
    assert all(draft["filled"].endswith("May 17, 2031.") for draft in found["drafts"])
    assert found["drafts"][0]["filled"] == found["choice"]["caption"]


def test_a_sentence_about_a_keyword_that_this_photo_lacks_is_not_borrowed(desk):
    tags = ["Heron Marsh", "Oxford", "wildflowers"]
    desk.load(
        post("old", [*tags, "foxglove"], "A foxglove grows beside the path in Oxford."),
        post("same", [*tags, "foxglove"]),
        post("other", [*tags, "thistle"]),
    )
    assert desk.draft("same").caption.startswith("Wildflowers and a foxglove in Oxford")
    assert "foxglove" not in desk.draft("other").caption


def test_a_plain_sentence_is_no_list_of_keywords(desk):
    desk.load(post("new", ["Autumn", "St", "HeronQuayWalkMay31", "Nikon D500"], city="Oxford"))
    row = desk.draft("new")
    assert row.caption == "Oxford, May 17, 2031."
    assert row.needs_review and "nothing says who or what" in row.reason
