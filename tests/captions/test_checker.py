"""What the checker lets through, mends and refuses, for one brief."""

from dataclasses import replace
from datetime import datetime

import pytest
from faker import Faker
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.captions.brief.brief import Brief, BriefName, CloseCaption
from cutline.captions.check.checker import Checker, Refusal
from cutline.captions.check.dates import is_own_date
from cutline.captions.drafts import Draft
from cutline.captions.facts import Fact
from cutline.captions.gather.style import HouseStyle
from cutline.captions.mask import Mask, Term
from cutline.captions.text.sentence import Sentence
from cutline.core.dates import Taken
from cutline.core.records import Entity
from cutline.core.spelling import squash
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.models.text.synonyms import Thing


def name(text, status, kind="Person", fine=None, **more):
    entity = Entity(squash(text), text, kind, fine, aliases=(text,))
    return BriefName(entity, status, "who" if kind == "Person" else "where", 0.9, True, **more)


BRIEF = Brief(
    (
        name(
            "Zoë Marsh", "accepted", introduction="winger Zoë Marsh (9)", number="9", teams=("leighherons",)
        ),
        name("Peter Weber", "candidate"),
        name("Clara Holt", "group", introduction="Clara Holt"),
        name("Mia Stone", "group", introduction="Mia Stone"),
        name("Leigh Herons", "accepted", "Organization", "SportsTeam"),
        name("Darley Otters", "accepted", "Organization", "SportsTeam"),
        name("Ruth Okafor Hall", "possible", "Location", "Facility"),
        name("Bristol", "barred", "Location", "City"),
    ),
    HouseStyle(),
    "plain",
    Taken(datetime(2031, 5, 17, 10), "second"),
    Fact("when", "May 17, 2031", 0.99, "own"),
    ("rugby", "Valley Shield 2030", "Pitch 4"),
    close_captions=(
        CloseCaption(
            "Peter Weber scores past 200 fans at 9:15 a.m. on May 16, 2031, in Bristol.", "earlier", 0.8
        ),
    ),
)


@pytest.fixture(scope="module")
def checked(taggers):
    def check(text, alt_text="", brief=BRIEF, exclude=None):
        terms = [Term(exclude, thing=Thing.called(exclude, taggers.wordnet))] if exclude else []
        draft = Draft("writer", Sentence(text), alt_text, (Fact("wording", text, 1.0, "writer"),))
        return Checker(brief, Mask((), tuple(terms)), ForgottenNames(()), taggers.wordnet).check(draft)

    return check


@pytest.mark.parametrize(
    "text",
    [
        "Leigh Herons winger Zoë Marsh (9) runs against the Darley Otters on Saturday, May 17, 2031.",
        "Marsh waves on Pitch 4 during the Valley Shield 2030 on 17th May 2031.",
        "Clara Holt and Mia Stone wait at Ruth Okafor Hall in 2031.",
        "Rain falls on one of the goals as the Moon rises in May 2031.",
        "A stone lies in a marsh, 2031-05-17.",
    ],
)
def test_a_caption_of_the_briefs_own_facts_passes_unchanged(checked, text):
    assert checked(text).sentence.text == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Peter Weber waves.", "may not be in the picture"),
        ("A fan greets Weber.", "may not be in the picture"),
        ("A fan greets peter weber.", "may not be in the picture"),
        ("Clara Holt waves.", "only some of the people"),
        ("Ida Vane waves.", "a name that is not among"),
        ("Mark waves to the fans.", "a name that is not among"),
        ("Ruth Okafor waves.", "a name that is not among"),
        ("Peter Marsh waves.", "a name that is not among"),
        ("Zoë Marsh and jennifer wave.", "a name that is not among"),
        ("Zoë Marsh and 山田 wave.", "a name that is not among"),
        ("Zoë Marsh waves in Paris.", "a name that is not among"),
        ("Zoë Marsh waves in Bristol.", "ruled out"),
        ("Zoë Marsh (4) waves.", "a number"),
        ("Zoë Marsh, 24, waves.", "a number"),
        ("Zoë Marsh waves to 300 fans.", "a number"),
        ("Zoë Marsh runs past 200 fans.", "a number"),
        ('The caption is "...".', "no sound sentence"),
        ("Zoë Marsh waves to twelve fans.", "a number"),
        ("Zoë Marsh scores her third try.", "a number"),
        ("Zoë Marsh waves at 9:15 a.m.", "a number"),
        ("Zoë Marsh waves on Pitch 5.", "a number"),
        ("Zoë Marsh waves on May 16, 2031.", "a date"),
        ("Zoë Marsh waves on Friday, May 17, 2031.", "a date"),
        ("Zoë Marsh waves in 2030.", "a date"),
        ("Zoë Marsh waves in the 2030s.", "a date"),
        ("Darley Otters winger Zoë Marsh waves.", "wrong team"),
        ("Zoë Marsh of the Darley Otters waves.", "wrong team"),
        ("Zoë Marsh runs against the Leigh Herons.", "wrong team"),
        ("A holding of a large of of the of.", "no sound sentence"),
        ("Zoë Marsh says visit example.com now.", "no sound sentence"),
        ("A <b>fan</b> waves.", "no sound sentence"),
        ("A fan waves and smiles. " * 50, "too long"),
    ],
)
def test_what_is_tied_to_no_fact_is_refused(checked, text, cause):
    with pytest.raises(Refusal) as refused:
        checked(text)
    assert cause in refused.value.cause


def test_a_name_is_spelled_as_the_graph_spells_it_and_is_a_claim(checked):
    draft = checked("ZOE MARSH waves at ruth okafor hall.")
    assert draft.sentence.text == "Zoë Marsh waves at Ruth Okafor Hall."
    assert [(one.part, one.text) for one in draft.claims[1:]] == [
        ("who", "Zoë Marsh"),
        ("where", "Ruth Okafor Hall"),
    ]


def test_nobody_is_placed_unless_the_picture_has_placed_them(checked):
    text = "From left, Clara Holt and Mia Stone wave."
    assert checked(text).sentence.text == "Clara Holt and Mia Stone wave."
    assert checked(text, brief=replace(BRIEF, rows=(("claraholt", "miastone"),))).sentence.text == text


def test_a_date_is_no_more_exact_than_it_is_known(checked):
    year = replace(BRIEF, taken=Taken(datetime(1944, 1, 1), "year"), date=Fact("when", "1944", 1, "own"))
    about = replace(
        year, taken=replace(year.taken, bound="circa"), date=Fact("when", "around 1944", 1, "own")
    )
    assert checked("A fan waves in 1944.", brief=year) and checked("A fan waves around 1944.", brief=about)
    for text, brief in (("in January 1944", year), ("in the summer of 1944", year), ("in 1944", about)):
        with pytest.raises(Refusal):
            checked(f"A fan waves {text}.", brief=brief)


def test_includes_and_excludes_hold(checked):
    wanted = replace(BRIEF, names=(replace(BRIEF.names[0], required=True),))
    with pytest.raises(Refusal, match="to be included"):
        checked("A fan waves.", brief=wanted)
    for text in ("A puppy lies on the grass.", "A white bear lies on the grass."):
        with pytest.raises(Refusal, match="excluded"):
            checked(text, exclude="animal")
    assert checked("A fan bears a flag.", exclude="animal").sentence.text == "A fan bears a flag."


def test_an_alt_text_that_fails_gives_way_to_the_captions_words(checked):
    caption = "Zoë Marsh waves on May 17, 2031."
    assert checked(caption, "A player in red waves.").alt_text == "A player in red waves."
    assert checked(caption, "Ida Vane waves.").alt_text == "Zoë Marsh waves."


@settings(max_examples=150)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["name", "last_name", "city", "company", "year", "date", "building_number"]),
)
def test_nothing_that_is_planted_passes(checked, seed, kind):
    (faker := Faker()).seed_instance(seed)
    planted = (
        "1999-02-03"
        if kind == "date"
        else str(1900 + seed % 100)
        if kind == "year"
        else getattr(faker, kind)()
    )
    if squash(planted) not in ("marsh", "hall", "moon", "leigh", "okafor"):
        with pytest.raises(Refusal):
            checked(f"Zoë Marsh runs beside {planted} during a match.")


@pytest.mark.parametrize(
    ("written", "is_own"), [("2031-05-17", True), ("17/5/2031", True), ("2031-17-05", False)]
)
def test_a_date_in_figures_has_an_order(written, is_own):
    assert is_own_date(written, BRIEF) == is_own
