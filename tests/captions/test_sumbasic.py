from hypothesis import given
from hypothesis import strategies as st

from cutline.captions.evaluation.sumbasic import sumbasic


def test_the_best_average_among_sentences_with_the_commonest_word():
    # owls 4; rain and delay 3 each. "Rain delay." averages 3, but lacks the commonest word.
    owls = [
        "The Owls win the cup.",
        "Owls fans sing loudly.",
        "Owls coach waves.",
        "The Owls in the rain, wet.",
    ]
    assert sumbasic([*owls, "Rain delay.", "Rain delay.", "A delay."]) == "The Owls in the rain, wet."


def test_nothing_to_pick_from():
    assert sumbasic([]) == sumbasic(["", "It is."]) == ""


@given(st.lists(st.lists(st.sampled_from(["owls", "win", "cup", "the"])).map(" ".join)))
def test_order_does_not_matter(sentences):
    assert sumbasic(sentences) == sumbasic(sentences[::-1])
