"""What a built-in draft says that a photo shows, and where."""

import pytest
from desk import post
from PIL import Image
from skimage import data


def picture(desk, name):
    Image.fromarray(getattr(data, name)()).save(file := desk.folder / f"{name}.jpg")
    return str(file)


def test_the_picture_chooses_among_the_keywords_of_a_whole_shoot(desk):
    tags = ["cats", "rockets", "harbours"]
    names = ("chelsea", "rocket")
    desk.load(
        *(
            post(one, tags, at=f"1{at}:00:00", image=picture(desk, one), city="Leeds")
            for at, one in enumerate(names)
        )
    )
    drafts = {row.id: row.caption for row in desk.library.caption()}
    assert [drafts[one].partition(" in Leeds")[0] for one in names] == [
        "A cat is pictured",
        "A rocket is pictured",
    ]


def test_keyworded_people_are_not_the_subject_of_a_picture_without_people(desk):
    tags = ["sailors", "Island Survey"]
    desk.load(
        post("old", tags, "Sailors coil a rope during the Island Survey."),
        post("new", tags, at="15:00:00", image=picture(desk, "chelsea")),
    )
    [row] = desk.library.caption(only="new")
    assert row.caption.startswith("A cat") and "ailors" not in row.caption and row.needs_review


def test_a_picture_with_nothing_else_gets_a_whole_sentence(desk):
    desk.load(post("new", [], taken=None, image=picture(desk, "chelsea")))
    [row] = desk.library.caption()
    assert row.caption == "A cat is pictured." and row.needs_review


def test_a_position_gives_the_nearest_town(desk):
    desk.load(
        post("new", ["boats"], lat=54.4535, lon=-0.5550), post("far", ["barns"], lat=46.8596, lon=-116.3935)
    )
    assert desk.draft("far").caption == "Barns in Idaho, May 17, 2031."
    assert desk.draft("new").caption == "Boats near Whitby, May 17, 2031."


def test_qcv_keeps_apart_two_places_that_no_caption_joins(desk):
    tags = ["Anna Marsh", "Heron Stadium", "Otter Airport"]
    desk.load(
        post("match", tags[:2], "Anna Marsh waves at Heron Stadium.", at="09:00:00"),
        post("flight", tags[::2], "Anna Marsh waves at Otter Airport.", at="15:00:00"),
        post("new", tags, at="12:00:00"),
    )
    caption = desk.draft("new").caption
    assert ("Heron Stadium" in caption) + ("Otter Airport" in caption) == 1


def test_a_place_is_not_said_twice(desk):
    desk.load(post("field", ["Wrenby", "Wrenby Airport"], taken="2032-05-17"))
    assert desk.draft("field").caption.count("Wrenby") == 1


def test_a_towns_state_goes_with_it_and_not_with_another_town(desk):
    tags = ["boats", "Coast Walk"]
    desk.load(
        post("old", [*tags, "Portland"], "Boats wait in Portland, Oregon."),
        post("same", [*tags, "Portland"], at="11:00:00"),
        post("other", [*tags, "Seattle"], at="12:00:00"),
    )
    assert "Portland, Oregon" in desk.draft("same").caption
    assert "Seattle" in (other := desk.draft("other").caption) and "Oregon" not in other


def test_a_name_split_into_keywords_is_the_photos_own(desk):
    tags = ["anna", "marsh", "rally", "leeds"]
    desk.load(
        post("old", tags, "Anna Marsh speaks at a rally in Leeds."),
        post("older", tags, "Anna Marsh waves at a rally in Leeds.", at="09:00:00"),
        post("new", tags, at="11:00:00"),
    )
    assert desk.draft("new").caption.startswith("Anna Marsh")


def test_a_teams_short_name_settles_a_shared_number(desk):
    desk.roster("Clara Holt,4,prop,Leigh Herons", "Mia Stone,4,prop,Darley Otters")
    desk.load(post("new", ["Otters", "4"]))
    assert [name.text for name in desk.draft("new").names if "Stone" in name.text or "Holt" in name.text] == [
        "Mia Stone"
    ]


def test_a_tours_keyword_does_not_say_that_the_tour_has_begun(desk):
    tags = ["Northern Lights Tour", "Anna Marsh"]
    desk.load(
        post("gig", tags, "Anna Marsh sings during the Northern Lights Tour."),
        post("next", tags, at="11:00:00"),
        post("before", tags, taken="2031-01-10"),
    )
    assert "during the Northern Lights Tour" in desk.draft("next").caption
    assert "during" not in desk.draft("before").caption


def test_a_venue_is_not_moved_to_another_keyworded_town(desk):
    tags = ["Heron Stadium", "Anna Marsh"]
    desk.load(
        post("old", [*tags, "Leeds"], "Anna Marsh trains at Heron Stadium in Leeds."),
        post("new", [*tags, "Bristol"], at="11:00:00"),
    )
    assert "Heron Stadium in Bristol" not in desk.draft("new").caption


@pytest.mark.parametrize("told", ["is arrested", "waits after a fatal crash", "assaults a steward"])
def test_harm_and_blame_never_carry_over_to_another_photo(desk, told):
    tags = ["Heron Regatta", "Anna Marsh"]
    desk.load(post("old", tags, f"Anna Marsh {told} at Heron Quay."), post("new", tags, at="10:00:40"))
    row = desk.draft("new")
    assert row.caption.startswith("Anna Marsh") and told.split()[-1] not in str(
        (row.caption, row.alternatives)
    )
