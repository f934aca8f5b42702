"""What a name is, by its sentence, its keyword and its heading."""

import pytest

from cutline.core.records import Post
from cutline.ingest.annotate import Annotator
from cutline.ingest.formats.photos.keyword_trees import split_list


@pytest.fixture
def names(taggers):
    def find(text=None, *tags, **fields):
        [source] = Annotator(taggers).annotate([Post("key", "", "1", description=text, tags=tags, **fields)])
        return {
            one.text: one.fine or one.kind
            for one in sorted(source.mentions, key=lambda one: one.weight)
            if one.weight >= 0.1
        }

    return find


@pytest.mark.parametrize(
    ("text", "name", "type"),
    [
        ("Tugs guide the battleship Miami to her berth.", "Miami", "Ship"),
        ("Crowds watch the trawler Anna Marsh leave port.", "Anna Marsh", "Ship"),
        ("Fans cheer the band Florence at the festival.", "Florence", "Band"),
        ("Velvet Herons guitarist Tom Reed tunes up.", "Velvet Herons", "Band"),
        ("Leeds goalkeeper Nora Quill makes a save.", "Leeds", "SportsTeam"),
        ("A visitor looks at the painting Harbour Morning in the hall.", "Harbour Morning", "Work"),
        ("A girl walks her spaniel Toby by the river.", "Toby", "Animal"),
        ("A farmer feeds his mare, Daisy, at dawn.", "Daisy", "Animal"),
        ("Clouds drift past the Moon above the town.", "Moon", "HeavenlyBody"),
        ("A bright dot beside the tower is Jupiter.", "Jupiter", "HeavenlyBody"),
        ("Engineers test the Tarnis spacecraft in a chamber.", "Tarnis", "Spacecraft"),
        ("Guests and the Tom Quarry Jr. family watch.", "Tom Quarry Jr.", "Person"),
        ("Men wait outside a shop in Wrenmouth, Idaho.", "Wrenmouth", "City"),
        ("Sailors queue at Naval Air Station Tarn Island.", "Naval Air Station Tarn Island", "Facility"),
        ("Wrenmouth Garage. Wrenmouth, Ohio.", "Wrenmouth Garage", "Facility"),
        ("Men camp in West Tarnis Gulch.", "West Tarnis Gulch", "NaturalPlace"),
        ("A crowd on Labor Day.", "Labor Day", "Event"),
        ("Guests stand outside Quarry's Hotel.", "Quarry's Hotel", "Facility"),
        ("From the files of C.J. Wrenholt.", "C.J. Wrenholt", "Person"),
        ("Ada Vane riding Boston at the fair.", "Boston", "Miscellaneous"),
        ("A mill. Pearl, Ohio.", "Pearl", "City"),
    ],
)
def test_the_words_around_a_name_give_its_type(names, text, name, type):
    assert names(text)[name] == type


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Ada Vane, Ph.D., greets Tom Reed, M.D., at the door.", {"Ada Vane", "Tom Reed"}),
        ("LCDR Ada Vane inspects the Division.", {"Ada Vane"}),
        ("Russian and Dutch rowers rest on Day 2.", set()),
        ("The club's Landing and Recovery team waits.", set()),
        ("Boats wait in Annapolis, Md., for the start.", {"Annapolis", "Maryland"}),
        ("Crews fly to Washington, D.C. Dr. Ada Vane waves.", {"Washington, D.C.", "Ada Vane"}),
        ("A print shows high dynamic range (HDR) tones.", set()),
        ("Rowers rest in Leeds.\nRejoignez nous pour une belle journée sur la rivière.", {"Leeds"}),
    ],
)
def test_a_fragment_is_no_name(names, text, found):
    assert set(names(text)) == found


@pytest.mark.parametrize(
    ("heading", "found"),
    [
        ("Vane, Ada Layne, 1901-1977", {"Ada Layne Vane": "Person"}),
        ("Vane, Ada, b. 1901, photographer.", {"Ada Vane": "Person"}),
        ("Reed, Tom, Jr., approximately 1850-1910?", {"Tom Reed Jr.": "Person"}),
        ("Hale, Peter van, active 1880-1890", {"Peter van Hale": "Person"}),
        ("Quill, N. E. (Nora Ellen), -1920", {"N. E. Quill": "Person"}),
        ("Marsh, Anna (1901-1977)", {"Anna Marsh": "Person"}),
        ("Vane, Ada, 1901-1977--Family--Photographs", {"Ada Vane": "Person"}),
        ("Wrenmouth (Mont.)", {"Wrenmouth": "City", "Montana": "Region"}),
        ("Tarn River (Wyo.-Wash.)", {"Tarn River": "BodyOfWater"}),
        ("Lyon, France", {"Lyon": "City", "France": "Country"}),
        ("Bridges--Oregon--Wrenmouth--20th century", {"Wrenmouth": "City", "Oregon": "Region"}),
        ("Miami (Battleship)", {"Miami": "Ship"}),
        ("Herons (Musical group)", {"Herons": "Band"}),
        ("Norway. Forest Service.", {"Norway Forest Service": "Organization"}),
        ("Railroad stations--Design and construction", {}),
        ("Regatta 12 Landing", {"Regatta 12": "Event"}),
    ],
)
def test_a_catalogues_heading_is_read_as_a_keyword(names, heading, found):
    assert names(None, heading) == found


def test_a_heading_is_read_in_a_field_and_in_a_caption(names):
    fields = {"people": ("Vane, Ada, Dr., 1901-1977",), "city": "Wrenmouth (Vt.)"}
    assert names(**fields) == {"Ada Vane": "Person", "Wrenmouth": "City", "Vermont": "Region"}
    assert names("Reed, Tom Henry, 1791-1852. A letter to his son.") == {"Tom Henry Reed": "Person"}


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("Vane, Ada, 1901-1977", ["Vane, Ada, 1901-1977"]),
        ("Vane, Ada M.", ["Vane, Ada M."]),
        ("Vane, Ada, 1901-1977, Reed, Tom, 1890-", ["Vane, Ada, 1901-1977", "Reed, Tom, 1890-"]),
        ("boats, Vane, Ada, 1901-1977, rain", ["boats", "Vane, Ada, 1901-1977", "rain"]),
        ("Heron Park (Boise, Idaho), trees", ["Heron Park (Boise, Idaho)", "trees"]),
        ("World War, 1939-1945--Posters", ["World War, 1939-1945--Posters"]),
        ("dog, Max", ["dog", "Max"]),
        ("Paris, France", ["Paris", "France"]),
        ("regatta, rowing, 2019-2020", ["regatta", "rowing", "2019-2020"]),
    ],
)
def test_the_commas_of_a_heading_do_not_part_a_cell(cell, items):
    assert [item.strip() for item in split_list(cell)] == items


def test_one_of_a_numbered_series_is_not_short_for_the_series(taggers):
    text = "The Polar Survey Flight (PSF-2) and the Coastal Radar Mast (CRM) are ready."
    [source] = Annotator(taggers).annotate([Post("key", "", "1", description=text)])
    assert {one.text: one.stands_for for one in source.mentions if one.text.isupper()} == {
        "PSF-2": None,
        "CRM": "coastalradarmast",
    }


def test_letters_between_a_street_and_its_town_are_no_state(names):
    assert "Region" not in names("A mural on Heron Avenue, NE, Washington DC on Friday.").values()
    assert "Region" in names("A mural on Heron Avenue, Omaha, NE on Friday.").values()
