"""What goes from one photo, judged by hashes alone. Every name is invented."""

import pytest

from cutline.core.boxes import Box
from cutline.core.records import Decision, Post, Region
from cutline.graph.names.name_decisions import ForgottenPerson
from cutline.ingest.forgetting.findings import hashed
from cutline.ingest.forgetting.passage import passage
from cutline.ingest.forgetting.verdicts import MentionJudge
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.services.forget.person_name import PersonName, hashes_of

PEOPLE = (
    "Anselm K. von Harrach",
    "Ada Vane",
    "Inés de la Fuenta",
    "Jean-Luc O'Marra",
    "Rose Green",
    "Tom Orlop Jr.",
)
FORGOTTEN = ForgottenNames([hashes_of([PersonName.parse(name)]) for name in PEOPLE])


def photo(description=None, **fields):
    return Post("desk/1", "desk", "1", description=description, **fields)


def without(text, forgotten=FORGOTTEN):
    return forgotten.without(photo(text)).description.replace("[name removed]", "_")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Dr. Anselm von Harrach waves. Dr. von Harrach's hat falls.", "_ waves. _'s hat falls."),
        ("Anselm Von Harrach sits. Later Harrach and VON HARRACH stand.", "_ sits. Later _ and _ stand."),
        ("Portrait of Harrach, Anselm von, 1912-1977.", "Portrait of _."),
        ("Harrach, Anselm K. von (Anselm Konrad), 1912-", "_"),
        ("VON HARRACH, PRESIDENT ANSELM K. - VISIT", "_ - VISIT"),
        ("Anselm Konrad Maria von Harrach (1912-1977) reads.", "_ reads."),
        ('Ada "Addie" Vane and Ada M. Vane and ADA VANE row.', "_ and _ and _ row."),
        ("Well rowed #AdaVane #vane @adavane", "Well rowed _ _ _"),
        ("Ines de la Fuenta sings. De la Fuenta bows.", "_ sings. _ bows."),
        ("VANE, M. ADA", "_"),
        ("Ada Vane is in Room 9A. Vane waves.", "_ is in Room 9A. _ waves."),
        ("Fuenta, Inés de la", "_"),
        ("In&eacute;s de&nbsp;la <b>Fuenta</b> sings.", "_</b> sings."),
        ("Jean-Luc O’Marra rests, and O'Marra's dog too.", "_ rests, and _'s dog too."),
        ("Ada Vane Waves To The Crowd", "_ Waves To The Crowd"),
        ("Coach Ada Vane Visits Heron Park", "Coach _ Visits Heron Park"),
        ("Ms. Ada Vane met them with Ada Vane Tuesday.", "_ met them with _ Tuesday."),
        ("Tom Orlop, Jr., and Tom Orlop fish.", "_, and Tom Orlop fish."),
        ("Rose Green rests. Green smiles at a green van.", "_ rests. _ smiles at a green van."),
        ("Ada Vane at the Ada Vane Rowing Club.", "_ at the Ada Vane Rowing Club."),
        ("Ada Vane, Al Vane and Ada Vane Jr. row.", "_, Al Vane and Ada Vane Jr. row."),
        ("Ada Vane and Mr. Vane dance.", "_ and Mr. Vane dance."),
        ("Anselm von Harrach greets Magnus von Harrach.", "_ greets Magnus von Harrach."),
        (
            "Dr. Anselm von Harrach sits. Dr. von Harrach and Magnus von Harrach eat. Von Harrach pays.",
            "_ sits. _ and Magnus von Harrach eat. Von Harrach pays.",
        ),
    ],
)
def test_the_person_goes_in_every_form(text, left):
    assert without(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "A rocket stands at the Anselm K. von Harrach Space Center.",
        "ADA VANE INTERNATIONAL AIRPORT",
        "Pupils leave Ada Vane Elementary on Ada Vane Street.",
        "They enter the Ada Vane Operations and Checkout Building.",
        "The USS Ada Vane passes the ferry Ada Vane off Cape Vane.",
        "Sailors man the rails of Ada Vane (CV-12).",
        "He wins the Ada Vane Prize, and crosses the Ada Vane Radiation Belt.",
        "Guests dine aboard the Ada Vane.",
        "See https://example.org/ada-vane-memorial-hall and #AdaVaneCup",
        "Anselm P. von Harrach and Anselm von Harrach III wave.",
        "Tom Vane, Ada Reed and Mocka Stubb row.",
        "Stubb, Vane, Ada Reed and others row.",
        "It was sent to Ada. Vane and rudder were broken.",
        "The hills rose green behind the town.",
    ],
)
def test_things_and_other_people_keep_their_names(text):
    assert without(text) == text


def test_keywords_and_fields_go_only_where_they_are_the_person():
    things = ("Ada Vane Cup", "ada vane high school", "Ada Vane Rowing Club", "weather vane", "Orlop, Tom")
    own = ("Vane, Ada, 1950-", "#adavane", "ada vane", "Ada Vane portrait", "Orlop, Tom, Jr.")
    left = FORGOTTEN.without(
        photo(
            tags=(*things, *own),
            people=("Vane, Ada",),
            venue="Ada Vane Arena",
            city="Vane",
            credit="Ada Vane/Wire",
        )
    )
    assert left == photo(tags=things, venue="Ada Vane Arena", city="Vane")


def test_a_decisions_people_and_alt_text_lose_the_name_though_its_text_never_had_it():
    decision = Decision("A crew rests.", "accepted", "Ada Vane in a boat", ("Ada Vane", "Mocka Stubb"))
    left = FORGOTTEN.without(photo(decision=decision)).decision
    assert left == Decision("A crew rests.", "accepted", None, ("Mocka Stubb",))


def test_a_marked_face_loses_the_name_and_a_relatives_keeps_his():
    box = Box(0.1, 0.1, 0.2, 0.2)
    left = FORGOTTEN.without(photo(regions=(Region(box, "Vane, Ada"), Region(box, "Tom Vane"))))
    assert left.regions == (Region(box), Region(box, "Tom Vane"))


def test_a_record_of_an_earlier_version_still_keeps_the_name_out():
    spellings = ["anselmvonharrach", "anselmharrach"]
    earlier = ForgottenNames(
        [ForgottenPerson(list(map(hashed, spellings)), [13, 16], hashed("harrach"), ["desk/1"])]
    )
    assert without("Dr. von Harrach and A. Harrach wave.", earlier) == "_ and _ wave."
    assert without("Anselm K. von Harrach at Harrach Field.", earlier) == "_ at Harrach Field."


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Ada Vane Birthday Party", "doubtful"),
        ("The mail carrier Ada Vane waves.", "doubtful"),
        ("At Heron Lake Ada Vane waves.", "doubtful"),
        ("They meet at Ada Vane primary school.", "doubtful"),
        ("They meet Ada Vane-Orlop.", "doubtful"),
        ("They meet Adm. Ada Vane U.S. Naval Academy Superintendent.", "doubtful"),
        ("They meet Mrs. Vane.", "doubtful"),
        ("They meet Tom Vane.", "stays"),
        ("They meet at Ada Vane Primary School.", "stays"),
    ],
)
def test_what_could_be_either_is_doubtful(text, verdict):
    judged = MentionJudge(hashes_of([PersonName.parse("Ada Vane")])).judge([passage(text, False)])
    assert [one.verdict for one in judged] == [verdict]
