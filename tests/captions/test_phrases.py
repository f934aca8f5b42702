"""A caption's phrases, by the real tagger, and the small rules of English."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.captions.gather.descriptions import main_clause
from cutline.captions.gather.phrases import split
from cutline.captions.text.date_wording import DateStyle
from cutline.captions.text.finishing import ALT_TEXT_LENGTH, alt_text, shortened
from cutline.captions.text.grammar import article, cut, is_well_formed
from cutline.captions.text.prepare import prepared
from cutline.captions.text.sentence import Mark, Sentence
from cutline.core.records import Post
from cutline.ingest.annotate import Annotator
from cutline.ingest.text.keyword_names import is_housekeeping


@pytest.fixture(scope="module")
def phrases(taggers):
    def of(text):
        [source] = Annotator(taggers).annotate([Post("key", "", "1", description=text)])
        marks = (Mark(m.start, m.end, m.kind, m.text, m.fine, m.role) for m in source.mentions)
        found = split(prepared(Sentence(source.text, tuple(marks))).sub(r"\.$"))
        return [(one.part, one.sentence.text) for one in found.phrases]

    return of


def test_a_caption_is_split_into_its_occasion_places_and_date(phrases):
    assert phrases(
        "Heron Club keeper Anna Marsh (1), left, makes a save during a County League match "
        "at Heron Park in Leeds at 3:15 p.m. on Saturday, May 17, 2031."
    ) == [
        ("occasion", "during a County League match"),
        ("where", "at Heron Park"),
        ("where", "in Leeds"),
        ("when", "on Saturday, May 17, 2031"),
    ]


def test_a_place_inside_a_clause_is_not_where_the_photo_was_taken(phrases):
    found = phrases("Crews rest at Heron Quay following a race in Leeds.")
    assert [text for part, text in found if part == "where"] == ["at Heron Quay"]
    assert ("circumstance", "following a race in Leeds") in found


@pytest.mark.parametrize(
    ("description", "taken"),
    [
        ("This is a black and white photo of a man riding a horse.", ("man", False, "ride", "horse")),
        ("In this image we can see three dogs running on the grass.", ("dog", True, "run", None)),
        ("A group of people are standing in front of the Eiffel Tower.", ("person", True, "stand", None)),
    ],
)
def test_a_vision_model_supplies_no_preamble_count_or_name(taggers, description, taken):
    told = main_clause(description, lambda text: taggers.english.parse([text])[0])
    assert (told.noun, told.plural, told.verb, told.object) == taken


@pytest.mark.parametrize(
    ("noun", "sort"),
    [
        ("sailors", "person"),
        ("lumber mills", "place"),
        ("regatta", "event"),
        ("cricket", "sport"),
        ("tackle", "activity"),
        ("hot-air balloons", "thing"),
        ("history of ideas", None),
        ("idiot", None),
    ],
)
def test_an_ordinary_keyword_has_a_sort_and_an_insult_is_no_subject(taggers, noun, sort):
    assert taggers.wordnet.sort(noun) == sort


def test_housekeeping_keywords_are_told_from_subjects():
    handling = ["selects", "To Print", "5 stars", "needs review", "scan_batch_3", "Client Selects"]
    assert all(map(is_housekeeping, handling))
    assert not any(map(is_housekeeping, ["cover drive", "stock car", "Ringo Starr", "goalkeeper"]))


@pytest.mark.parametrize(
    ("written", "example"),
    [
        (["on Saturday, Sept. 12, 2026", "on Friday, March 6, 2026"], "on Monday, Jan. 3, 2000"),
        (["8 Dec 2019"], "3 Jan 2000"),
        (["on 21st October 1934"], "on 3rd January 2000"),
        ([], "January 3, 2000"),
    ],
)
def test_the_form_of_a_date_is_learned(written, example):
    assert DateStyle.of(*written).example == example
    assert DateStyle.of(example) == DateStyle.of(*written)


@pytest.mark.parametrize("part", ["semi", "final", "-"])
def test_no_cut_leaves_half_a_hyphenated_word(part):
    sentence = Sentence("Crews wait for the semi-final race.")
    start = sentence.text.index(part)
    assert sentence.edit([cut(sentence, start, start + len(part))]).text == "Crews wait for the race."


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("umpire", "an"),
        ("union", "a"),
        ("hour", "an"),
        ("MP", "an"),
        ("NASA", "a"),
        ("U.S.", "a"),
        ("Ukrainian", "a"),
        ("UEFA", "a"),
        ("UMPIRE", "an"),
        ("ugly", "an"),
        ("18th-century", "an"),
        ("180", "a"),
    ],
)
def test_the_article_follows_the_sound(word, expected):
    assert article(word) == expected


def test_alt_text_is_short_enough_and_ends_on_a_whole_phrase():
    parts = ["beside the old stone boathouse", "while the crowd waits in the rain", "with oars held high"]

    @settings(max_examples=15)
    @given(st.lists(st.sampled_from(parts), max_size=16))
    def check(tail):
        long = " ".join(["Rowers carry a boat", *tail])
        text = alt_text(Sentence(long))
        assert len(text) <= ALT_TEXT_LENGTH
        assert (
            text.startswith("Rowers carry a boat") and text.endswith(".") and is_well_formed(Sentence(text))
        )

    check()
    assert shortened("Rowers carry a boat " + f"{parts[2]} " * 20).endswith("held high.")
