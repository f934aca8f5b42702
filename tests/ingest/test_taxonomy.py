import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.ingest.knowledge.taxonomy import Taxonomy

PARENTS = {
    "Agent": "Thing",
    "Person": "Agent",
    "Athlete": "Person",
    "BaseballPlayer": "Athlete",
    "Scientist": "Person",
    "FictionalCharacter": "Person",
    "Organisation": "Agent",
    "SportsTeam": "Organisation",
    "Place": "Thing",
    "River": "Place",
    "Work": "Thing",
    "Film": "Work",
    "Holiday": "Thing",
}


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (["BaseballPlayer"], ("Person", "BaseballPlayer")),
        (["Agent", "Person", "Athlete", "BaseballPlayer", "Thing"], ("Person", "BaseballPlayer")),
        (["Person"], ("Person", None)),
        (["Location", "River"], ("Location", "River")),
        (["SportsTeam"], ("Organization", "SportsTeam")),
        (["Film", "Agent"], ("Miscellaneous", "Film")),
        (["Holiday"], ("Miscellaneous", "Holiday")),
        (["FictionalCharacter"], ("Miscellaneous", "FictionalCharacter")),
        (["Scientist", "Person", "SportsTeam"], ("Person", "Scientist")),
        (["Scientist", "Gizmo"], ("Person", "Scientist")),
        (["Scientist", "SportsTeam"], (None, None)),
        (["Agent"], (None, None)),
        (["Gizmo"], (None, None)),
        ([], (None, None)),
    ],
)
def test_with_an_ontology(classes, expected):
    assert Taxonomy(PARENTS).classify(classes) == expected


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (["Agent", "Person", "Athlete", "BaseballPlayer"], ("Person", "BaseballPlayer")),
        (["Place", "Location", "PopulatedPlace", "Settlement", "City"], ("Location", "City")),
        (["Organisation", "SportsTeam", "SoccerClub"], ("Organization", "SoccerClub")),
        (["Work", "Film"], ("Miscellaneous", "Film")),
        (["SoccerPlayer"], ("Person", "SoccerPlayer")),
        (["Insect"], (None, None)),
    ],
)
def test_without_an_ontology(classes, expected):
    assert Taxonomy({}).classify(classes) == expected


def test_a_cycle_ends():
    assert Taxonomy({"Egg": "Hen", "Hen": "Egg"}).classify(["Hen", "Egg"]) == ("Miscellaneous", "Egg")


@given(st.lists(st.sampled_from([*PARENTS, "Gizmo", "Widget"])), st.sampled_from([PARENTS, {}]))
def test_order_and_repeats_do_not_matter(classes, parents):
    taxonomy = Taxonomy(parents)
    assert taxonomy.classify(classes) == taxonomy.classify(classes[::-1] + classes[:1])
