import pytest

from cutline.core.records import Post
from cutline.ingest.annotate import Annotator
from cutline.ingest.text.keyword_names import read_tag


@pytest.fixture
def mentions(taggers):
    def find(text, *tags):
        [source] = Annotator(taggers).annotate([Post("key", "", "1", description=text, tags=tags)])
        return {one.text: one for one in source.mentions if one.field == "description"}

    return find


def test_a_role_gives_a_fine_type_and_the_team_before_it_an_affiliation(mentions):
    found = mentions("Boston Red Sox starting pitcher Joe Kelly throws in the first inning.")
    kelly = found["Joe Kelly"]
    assert (kelly.kind, kelly.fine, kelly.role) == ("Person", "Pitcher", "starting pitcher")
    assert kelly.affiliation == found["Boston Red Sox"].alias


def test_a_capitalised_role_is_no_part_of_a_name(mentions):
    found = mentions("Harbour Owls Head Coach Ada Vane talks to the press.", "Harbour Owls")
    assert set(found) == {"Harbour Owls", "Ada Vane"}


@pytest.mark.parametrize(
    ("text", "tag", "name"),
    [
        (
            "Junior doctors picket outside Norfolk and Norwich University Hospital.",
            "norfolkandnorwichuniversityhospital",
            "Norfolk and Norwich University Hospital",
        ),
        ("Little Dragon plays the main stage.", "#littledragon", "Little Dragon"),
    ],
)
def test_a_posts_own_tag_mends_a_span(mentions, text, tag, name):
    assert list(mentions(text, tag)) == [name]


def test_a_club_is_no_place(mentions):
    assert mentions("Fans of Manchester United wait at the gate.")["Manchester United"].fine == "SportsTeam"


@pytest.mark.parametrize("name", ["Anna Washington", "Peter J. Hill", "Sarah London", "Anna Hall"])
def test_a_person_named_like_a_place_stays_a_person(mentions, name):
    assert mentions(f"Visitors listen as curator {name} opens the show.")[name].kind == "Person"


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Mayor Anna Hall opens the show.", "Anna Hall", "Person"),
        ("Visitors queue at Anna Hall.", "Anna Hall", "Location"),
        ("Visitors queue at King George Hall.", "King George Hall", "Location"),
    ],
)
def test_the_sentence_tells_a_person_from_a_place_of_the_same_name(mentions, text, name, kind):
    assert {one.text: one.kind for one in mentions(text).values()} == {name: kind}


@pytest.mark.parametrize("tag", ["Boston Red Sox", "Art Deco"])
def test_a_given_name_that_is_a_town_or_a_word_makes_no_person(taggers, tag):
    assert "Person" not in [one.kind for one in read_tag(tag, taggers.wordnet)]


def test_a_surname_means_the_person_whom_the_post_names_in_full(mentions):
    found = mentions("Pilot Victor J. Glover waves. Later Glover left.")
    assert found["Glover"].alias == found["Victor J. Glover"].alias


def test_an_acronym_stands_for_the_name_before_it(mentions):
    found = mentions("A crowd waits at the Centre for Art and Media (CAM) in the rain.")
    assert found["CAM"].stands_for == found["Centre for Art and Media"].alias


def test_dates_and_time_zones_are_no_names(mentions):
    assert mentions("The boats leave on Friday, April 10, 2031, at 5:07 p.m. PDT.") == {}


def test_a_language_that_no_model_reads_gives_only_the_posts_own_tags(mentions):
    text = "Die Kinder spielen am Nachmittag mit dem Hund im Garten der Schule in Hamburg."
    assert mentions(text) == {}
    assert list(mentions(text, "hamburg", "Hund")) == ["Hamburg"]


@pytest.mark.parametrize(
    ("tag", "name", "kind"),
    [
        ("#victorglover", "Victor Glover", "Person"),
        ("JoeKelly", "Joe Kelly", "Person"),
        ("Kelly, Joe", "Joe Kelly", "Person"),
        ("newyork", "New York", "Location"),
        ("fenway park", "Fenway Park", "Location"),
    ],
)
def test_a_tag_is_read_as_a_name(taggers, tag, name, kind):
    assert [(one.text, one.kind) for one in read_tag(tag, taggers.wordnet)] == [(name, kind)]


@pytest.mark.parametrize(
    "tag",
    ["sunset", "blackandwhite", "Sony A7", "IMG_0413.jpg", "geo:lat=51.5", "2031", "May 2031", "#", ","],
)
def test_other_tags_are_no_names(taggers, tag):
    assert read_tag(tag, taggers.wordnet) == ()


@pytest.mark.parametrize(
    "name", ['Ann O\'Neil "Red" Smith', "Eva Marsh 'Kit' Holt", "Tom Penn “Big Tom” Tarr"]
)
def test_a_nickname_does_not_part_a_name(mentions, name):
    assert list(mentions(f"{name} rows past the mill.", name)) == [name]
