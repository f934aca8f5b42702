"""What a draft says that a photo shows, where no person is named."""

import pytest
from desk import post

from cutline.captions.gather.candidates import Candidate
from cutline.captions.weigh.name_phrases import name_words
from cutline.captions.weigh.scored_names import Scored
from cutline.core.records import Entity


def captions(desk, *ids):
    return [row.caption.rsplit(",", 2)[0] for row in desk.library.caption(only=ids, vision=False)]


def test_a_ship_that_a_whole_voyage_carries_is_its_setting(desk):
    tags = ["HMS Wrenby", "Island Survey"]
    jobs = ("Anna Marsh checks a chart", "Clara Holt coils a rope", "Ruth Okafor reads a gauge")
    desk.load(
        *(
            post(job, [*tags, job[: job.index(" ", 6)]], f"{job} during the Island Survey aboard HMS Wrenby.")
            for job in jobs
        ),
        post("new", [*tags, "Anna Marsh"], at="15:00:00"),
        post("gulls", [*tags, "gulls"], at="16:00:00"),
    )
    person, gulls = desk.draft("new").caption, desk.draft("gulls").caption
    assert person.startswith("Anna Marsh") and "aboard HMS Wrenby" in person
    assert gulls.startswith("Gulls") and "HMS Wrenby" in gulls


def test_a_place_is_not_said_twice(desk):
    desk.load(
        post("town", ["towns", "panoramas"], city="Whitby"),
        post("field", ["Wrenby", "Wrenby Airport"], taken="2032-05-17"),
    )
    assert captions(desk, "town") == ["A panorama of Whitby"]
    assert desk.draft("field").caption.count("Wrenby") == 1


def test_a_catalogues_plural_heading_does_not_count_buildings(desk):
    desk.load(
        post("old", ["railway stations", "bridges", "mills", "barns"], "Farm and halt.", taken="1920"),
        post("new", ["railway stations"], taken="1950"),
    )
    assert desk.draft("new").caption == "A railway station, 1950."


def test_a_towns_state_goes_with_it_and_not_with_another_town(desk):
    tags = ["boats", "Coast Walk"]
    desk.load(
        post("old", [*tags, "Portland"], "Boats wait in Portland, Oregon."),
        post("same", [*tags, "Portland"], at="11:00:00"),
        post("other", [*tags, "Seattle"], at="12:00:00"),
    )
    assert "Portland, Oregon" in desk.draft("same").caption
    assert "Seattle" in (other := desk.draft("other").caption) and "Oregon" not in other


def test_what_comes_before_an_event_is_not_the_event(desk):
    text = "{} ahead of the Valley Shield Final."
    desk.load(
        *(
            post(who, ["Valley Shield"], text.format(who))
            for who in ("Stewards wait", "Groundsmen mow the grass", "Fans queue")
        ),
        post("new", ["Valley Shield"], at="10:30:00"),
    )
    assert "ahead of the Valley Shield Final" in desk.draft("new").caption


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


def test_a_plural_heading_does_not_vouch_for_several_people(desk):
    tags = ["divers", "Island Survey", "reefs", "masks", "science", "training", "water"]
    texts = (f"Divers {what} during the Island Survey." for what in ("rest", "wait", "descend"))
    desk.load(*(post(text, tags, text) for text in texts), post("new", tags, at="11:00:00"))
    row = desk.draft("new")
    assert row.caption.startswith("Divers") and row.needs_review and "divers" in row.reason


@pytest.mark.parametrize(
    ("name", "fine", "words"), [("U.S.", "Country", "the U.S."), ("Leeds", "City", "Leeds")]
)
def test_a_place_is_said_without_the_noun_that_it_has_stood_before(name, fine, words):
    entity = Entity("place", name, "Location", fine, frame="the {} police")
    scored = Scored(Candidate(entity, {}, frozenset({"tag"}), ()), 1.0, 0.5)
    assert " ".join(word.sentence.text for word in name_words(scored)) == words
