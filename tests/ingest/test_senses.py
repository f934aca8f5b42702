"""One spelling as two entities, two spellings as one, and words that are no name."""

import random

from desk import post

SHIP_AND_TOWN = (
    post("ship", ["navy", "dockyard"], "Tugs guide the battleship Miami to her berth."),
    post("town", ["holiday", "beach"], "Children swim in Miami.", taken="2031-08-01"),
    post("moored", ["navy", "dockyard", "Miami"]),
    post("bathing", ["holiday", "beach", "Miami"], taken="2031-08-02"),
    post("field", ["navy"], city="Miami"),
)


def types(desk, name):
    found = """MATCH (p:Post) UNWIND p.links AS id MATCH (e:Entity {id: id, name: $name})
        RETURN DISTINCT [p.id, e.type]"""
    return dict(desk.column(found, name=name))


def entities(desk):
    return sorted(desk.column("MATCH (e:Entity) RETURN e.name"))


def test_a_field_or_the_sentence_settles_a_spelling_and_else_its_company_does(desk, empty_database):
    expected = {"ship": "Ship", "town": "City", "moored": "Ship", "bathing": "City", "field": "City"}
    desk.load(*SHIP_AND_TOWN)
    assert types(desk, "Miami") == expected
    assert "in Miami" not in desk.draft("moored").caption
    assert "in Miami" in desk.draft("field").caption
    with empty_database.session() as session:
        session.run("MATCH (n) WHERE NOT n:Library DETACH DELETE n").consume()
    for one in random.Random(5).sample(SHIP_AND_TOWN, len(SHIP_AND_TOWN)):
        desk.load(one)
    assert types(desk, "Miami") == expected


def test_one_field_outweighs_any_number_of_other_photos(desk):
    trips = (post(f"trip{day}", ["trip"], city="Florence", taken=f"2030-03-{day}") for day in range(10, 20))
    desk.load(*trips, post("girl", ["trip"], people=["Florence"], city="Whitby"))
    assert desk.draft("girl").caption == "Florence in Whitby, May 17, 2031."


def test_a_retype_changes_one_sense_and_a_merge_joins_them(desk, editor):
    desk.load(*SHIP_AND_TOWN)
    [ship] = desk.column("MATCH (e:Entity {type: 'Ship'}) RETURN e.id")
    band = editor.api("POST", f"entities/{ship}/retype", json={"kind": "Organization", "fine": "Band"})[
        "entity"
    ]
    assert (band["type"], band["total"], [one["type"] for one in band["homonyms"]]) == ("Band", 2, ["City"])
    editor.api("POST", f"entities/{band['id']}/merge", json={"into": "miami"})
    assert set(types(desk, "Miami").values()) == {"City"}


def test_short_and_long_forms_are_one_entity(desk):
    desk.load(
        post("a", ["CAM", "Centre for Art and Media"], "Guests queue at the Centre for Art and Media."),
        post("b", ["sea"], "Sailors board the Research Vessel Tarnis during the Tern II mission."),
        post("c", ["sea", "Tern 2"], "Sailors wave from the ship Tarnis in the U.S."),
        post("d", ["sea", "United States", "TARNIS (SHIP)"]),
    )
    assert len(entities(desk)) == 4, entities(desk)


def test_a_capital_alone_makes_no_entity(desk):
    desk.load(
        post("a", ["race", "Microgravity"], "Students float in microgravity.", title="Landing Preparations"),
        post("b", ["race"], "Recovery begins on the beach."),
    )
    assert entities(desk) == []
    desk.load(post("c", ["race"], "Sailors wave from the frigate Recovery."), file="more.jsonl")
    assert entities(desk) == ["Recovery"]


def test_a_surname_with_a_particle_is_no_other_person(desk):
    years = range(2001, 2005)
    desk.load(
        *(
            post(str(y), ["van Hale"], f"Engineer Peter van Hale tests pump {y}.", taken=f"{y}-05-01")
            for y in years
        ),
        post("alone", ["pumps"], "Dr. van Hale waves.", taken="2020-01-01"),
        post("tagged", ["VAN HALE", "van Hale"], taken="2010-01-01"),
    )
    assert entities(desk) == ["Peter van Hale"]
    assert set(types(desk, "Peter van Hale")) == {*map(str, years), "alone", "tagged"}


def test_years_of_birth_part_two_people_of_one_name(desk):
    desk.load(
        post("old", ["Reed, Tom, 1820-1890"], taken="1870"),
        post("young", ["Reed, Tom, 1901-1977"], taken="1950"),
        post("dated", ["Tom Reed"], taken="1951"),
    )
    links = dict(desk.column("MATCH (p:Post) RETURN [p.id, p.links[0]]"))
    assert links["old"] != links["young"] == links["dated"]
