"""A caption's phrases and their shorter forms, by the real tagger."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.captions.gather.scene_sentence import scene_sentence
from cutline.captions.text.date_wording import DateStyle
from cutline.captions.text.finishing import ALT_TEXT_LENGTH, alt_text, shortened
from cutline.captions.text.grammar import article, cut, is_sound
from cutline.captions.text.prepare import prepared
from cutline.captions.text.sentence import Mark, Sentence
from cutline.captions.text.split import split
from cutline.captions.text.tagging import tag_sentences
from cutline.captions.weigh.phrase_cuts import cuts
from cutline.captions.weigh.scene_phrases import as_far_as_known
from cutline.core.records import Post
from cutline.ingest.annotate import Annotator
from cutline.ingest.text.keyword_names import is_housekeeping


@pytest.fixture(scope="module")
def phrases(taggers):
    def of(text):
        if isinstance(text, str):
            [source] = Annotator(taggers).annotate([Post("key", "", "1", description=text)])
            marks = (Mark(m.start, m.end, m.kind, m.text, m.fine, m.role) for m in source.mentions)
            text = Sentence(source.text, tuple(marks))
        [tagged] = tag_sentences([prepared(text).sub(r"\.$")], taggers.english)
        return split(tagged).phrases()

    return of


def forms(phrases, part, without=()):
    def allowed(word):
        return word.text not in without

    found = (form for one in phrases if one.part == part for form in cuts(one, allowed, allowed))
    return [form.sentence.text for form in found]


def test_a_caption_is_split_into_its_claims(phrases):
    found = phrases(
        "Heron Club keeper Anna Marsh (1), left, makes a save against Otter Rovers during the first half of "
        "a County League match at Heron Park in Leeds at 3:15 p.m. on Saturday, May 17, 2031."
    )
    assert [(one.part, one.sentence.text) for one in found if one.part != "thing"] == [
        ("subject", "Heron Club keeper Anna Marsh"),
        ("action", "makes a save"),
        ("opponent", "against Otter Rovers"),
        ("stage", "during the first half"),
        ("occasion", "of a County League match"),
        ("place", "at Heron Park"),
        ("place", "in Leeds"),
        ("when", "on Saturday, May 17, 2031"),
    ]


@pytest.mark.parametrize(
    ("caption", "actions"),
    [
        ("Anna Marsh carries a boat to the river.", ["carries a boat", "carries a boat to the river"]),
        ("Anna Marsh scores the opening goal.", ["scores a goal"]),
        ("Anna Marsh greets three friends.", ["greets friends"]),
        ("Anna Marsh leaves the field after injuring her knee.", ["leaves the field"]),
        ("Anna Marsh celebrates after a fall.", ["celebrates"]),
        ("Anna Marsh and Peter Vane are seen as they board a ferry.", ["board a ferry"]),
        ("Divers prepare to lift a boat.", ["prepare to lift a boat"]),
        ("Peter Vane is arrested at the gate.", []),
        ("Peter Vane is seen at Heron Quay.", []),
    ],
)
def test_an_action_is_cut_at_a_clause_and_loses_what_is_true_of_its_own_photo_alone(
    phrases, caption, actions
):
    assert forms(phrases(caption), "action") == actions


def test_a_place_inside_a_clause_is_not_where_the_photo_was_taken(phrases):
    found = phrases("Crews rest at Heron Quay following a race in Leeds.")
    assert forms(found, "place") == ["at Heron Quay"]
    assert forms(found, "occasion") == ["following a race", "following a race in Leeds"]


def test_a_name_that_may_not_be_said_leaves_a_whole_phrase_or_none(phrases):
    found = phrases("Crews walk to Heron Quay during the Wrenmouth rowing festival.")
    assert forms(found, "action", ["Heron Quay"]) == []
    assert forms(found, "occasion", ["Wrenmouth"]) == ["during a rowing festival"]


@pytest.mark.parametrize(
    ("description", "subject", "action"),
    [
        ("This is a black and white photo of a man riding a horse.", "a man", "riding a horse"),
        ("In this image we can see three dogs running on the grass.", "dogs", "running on the grass"),
        ('A woman holds a sign that says "Jessica".', "a woman", None),
        ("A man is standing in front of the Eiffel Tower.", "a man", None),
        ("A man rides a horse and cowgickes a calf.", "a man", None),
    ],
)
def test_a_vision_model_supplies_no_preamble_count_or_name(phrases, taggers, description, subject, action):
    found = phrases(scene_sentence(description, taggers.wordnet))
    assert forms(found, "subject")[0].lower() == subject
    assert forms(found, "action")[:1] == [action] * bool(action)


@pytest.mark.parametrize(
    ("description", "kept"),
    [
        ("A man rows on a lake.", "rows on a lake"),
        ("A man rows near a pier on a lake.", "rows"),
        ("A man stands on a cliff.", None),
    ],
)
def test_a_vision_model_adds_no_surroundings_that_the_library_lacks(phrases, taggers, description, kept):
    [action] = (one for one in phrases(scene_sentence(description, taggers.wordnet)) if one.part == "action")
    known = as_far_as_known(action, lambda noun: noun.lemma == "lake")
    assert (known and known.sentence.text) == kept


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
    [("umpire", "an"), ("union", "a"), ("hour", "an"), ("MP", "an"), ("NASA", "a"), ("U.S.", "a")],
)
def test_the_article_follows_the_sound(word, expected):
    assert article(word) == expected


def test_alt_text_is_short_enough_and_ends_on_a_whole_phrase(taggers):
    parts = ["beside the old stone boathouse", "while the crowd waits in the rain", "with oars held high"]

    @settings(max_examples=15)
    @given(st.lists(st.sampled_from(parts), max_size=16))
    def check(tail):
        long = " ".join(["Rowers carry a boat", *tail])
        text = alt_text(Sentence(long), lambda one: taggers.english.parse([one])[0])
        assert len(text) <= ALT_TEXT_LENGTH
        assert text.startswith("Rowers carry a boat") and text.endswith(".") and is_sound(Sentence(text))

    check()
    assert shortened("Rowers carry a boat " + f"{parts[2]} " * 20).endswith("held high.")
