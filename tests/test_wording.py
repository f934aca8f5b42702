import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.captions.grammar import article, cut, is_sound, strands_words
from cutline.captions.scrub import scrub
from cutline.captions.sentence import Mark, Sentence
from cutline.captions.templates import from_scene
from cutline.captions.things import close_gaps
from cutline.captions.wording import ALT_TEXT_LENGTH, alt_text
from cutline.core.records import Post
from cutline.ingest.annotate import Annotator


@pytest.fixture(scope="module")
def parser(taggers):
    return lambda text: taggers.english.parse([text])[0]


@pytest.fixture(scope="module")
def marked(taggers):
    def mark(text):
        [source] = Annotator(taggers).annotate([Post("key", "", "1", description=text)])
        marks = (Mark(m.start, m.end, m.kind, m.text, m.fine, m.role) for m in source.mentions)
        return Sentence(source.text, tuple(marks))

    return mark


@pytest.mark.parametrize(
    ("borrowed", "kept"),
    [
        ("Anna Marsh, right, greets a friend.", "Anna Marsh greets a friend."),
        ("From left to right, Anna Marsh and Peter Vane pose.", "Anna Marsh and Peter Vane pose."),
        ("Anna Marsh (7) kicks the ball.", "Anna Marsh kicks the ball."),
        ("The ferry docks at 5:07 p.m. PDT on April 10, 2030.", "The ferry docks."),
        ("Three divers wait in a boat.", "Divers wait in a boat."),
        ("Fans celebrate after a 3-1 win.", "Fans celebrate."),
        ("Anna Marsh throws in the third inning.", "Anna Marsh throws."),
        ("Anna Marsh leaves the field after injuring her knee.", "Anna Marsh leaves the field."),
        ("Peter Vane, who is accused of fraud, arrives at court.", "Peter Vane arrives at court."),
        ("In 2030 Anna Marsh rowed on the river.", "Anna Marsh rowed on the river."),
        ("A glider circles at a height of 300 metres above Oxford.", "A glider circles above Oxford."),
        ("Crews wait at the gate number 12.", "Crews wait at the gate."),
        ("Peter Vane is arrested at the gate.", None),
        ("I love this view!", None),
    ],
)
def test_another_photos_facts_do_not_carry_over(marked, parser, borrowed, kept):
    found = scrub(marked(borrowed), None, parser)
    assert (found and found.text) == kept


@pytest.mark.parametrize("part", ["semi", "final", "-"])
def test_no_cut_leaves_half_a_hyphenated_word(part):
    sentence = Sentence("Crews wait for the semi-final race.")
    start = sentence.text.index(part)
    assert sentence.edit([cut(sentence, start, start + len(part))]).text == "Crews wait for the race."


@pytest.mark.parametrize(
    ("text", "gone", "left"),
    [
        ("Boats wait at Heron Quay in Henley.", "Heron Quay", "Boats wait in Henley."),
        ("Boats wait at Heron Quay in Henley.", "Henley", "Boats wait at Heron Quay."),
        ("Crews row in Henley, Oxfordshire.", "Oxfordshire", "Crews row in Henley."),
        ("Divers approach the Orion capsule.", "Orion", "Divers approach the capsule."),
        ("Heron Quay lies under snow.", "Heron Quay", None),
    ],
)
def test_a_name_leaves_a_sound_sentence_or_none(marked, parser, text, gone, left):
    sentence = marked(text)
    found = close_gaps(sentence, set(sentence.entities) - {gone}, parser)
    assert (found and found.text) == left


@pytest.mark.parametrize(
    ("word", "expected"),
    [("umpire", "an"), ("union", "a"), ("hour", "an"), ("MP", "an"), ("NASA", "a"), ("U.S.", "a")],
)
def test_the_article_follows_the_sound(word, expected):
    assert article(word) == expected


def test_a_vision_model_supplies_no_name(parser):
    scene = from_scene('A woman wearing a badge that says "Jessica" stands near the Eiffel Tower.', parser)
    assert "Jessica" not in scene.text
    assert scene.with_slots().startswith("<Person> wearing a badge")


def test_alt_text_is_short_enough_and_still_a_sentence(parser):
    phrases = ["beside the old stone boathouse", "while the crowd waits in the rain", "with oars held high"]

    @settings(max_examples=15)
    @given(st.lists(st.sampled_from(phrases), max_size=16))
    def check(tail):
        text = alt_text(Sentence(" ".join(["Rowers carry a boat", *tail])), parser)
        assert len(text) <= ALT_TEXT_LENGTH
        assert text.startswith("Rowers carry a boat") and text.endswith(".") and is_sound(Sentence(text))

    check()


@pytest.mark.parametrize(
    ("original", "left", "stranded"),
    [
        ("A view of the quay, looking to Henley, at dawn.", "A view of the quay, looking, at dawn", True),
        ("A print from the early 1960s that shows a boat.", "A print from the early that shows a boat", True),
        ("A boat moored near Henley by the club.", "A boat moored near by the club", True),
        ("A rower, smiling, walks by in Henley.", "A rower, smiling, walks by the club", False),
        ("A rower climbs out of a boat in Henley.", "A rower climbs out of a boat", False),
    ],
)
def test_a_cut_that_strands_a_word_is_noticed(parser, original, left, stranded):
    assert strands_words(Sentence(left), original, parser) is stranded
