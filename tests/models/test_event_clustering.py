import random
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.core.dates import DAY, FOREVER, UNDATED
from cutline.models.event_clustering import EventPoint, find_events

HOUR = 3_600
LEEDS, OSLO = (53.8, -1.55), (59.9, 10.75)


def seen(tags, time, place=None, span=None):
    return EventPoint(frozenset(tags.split()), time, span, place)


def events(*posts):
    return sorted(find_events(posts))


def test_like_tags_join_within_a_day_and_others_do_not():
    found = events(
        seen("heron regatta", 0),
        seen("heron regatta final", 20 * HOUR),
        seen("jazz night", HOUR),
        seen("heron regatta", 5 * DAY),
    )
    assert found == [[0, 1], [2], [3]]


def test_a_place_joins_other_tags_and_parts_equal_ones():
    assert events(seen("regatta", 0, LEEDS), seen("trophy", HOUR, LEEDS)) == [[0, 1]]
    assert events(seen("marathon", 0, LEEDS), seen("marathon", HOUR, OSLO)) == [[0], [1]]


def test_a_daily_subject_is_no_endless_event():
    assert max(map(len, events(*(seen("harbour", day * DAY) for day in range(60))))) <= 17


def test_an_undated_post_joins_an_event_only_if_one_could_be_meant():
    undated, first = seen("heron regatta", UNDATED, span=(UNDATED, FOREVER)), seen("heron regatta", 0)
    assert events(undated, first) == [[0, 1]]
    assert events(undated, first, replace(first, time=365 * DAY)) == [[0], [1], [2]]


@settings(max_examples=40)
@given(
    st.lists(
        st.builds(
            seen,
            st.sampled_from(["", "a", "a b", "b c", "d"]),
            st.integers(0, 4 * DAY),
            st.sampled_from([None, LEEDS, OSLO]),
        ),
        max_size=25,
    )
)
def test_each_post_has_one_event_whatever_the_order(posts):
    order = random.Random(0).sample(range(len(posts)), len(posts))
    shuffled = find_events([posts[at] for at in order])
    assert sorted(sorted(order[at] for at in event) for event in shuffled) == events(*posts)
    assert sorted(at for event in shuffled for at in event) == list(range(len(posts)))


def test_photos_of_one_stated_event_stay_together_for_a_day():
    times = {"save": 0, "header": HOUR, "tackle": 3 * DAY}
    posts = [EventPoint(frozenset([tag]), time, None, None, "cupfinal") for tag, time in times.items()]
    assert sorted(find_events([*posts, seen("fair", 2 * HOUR)])) == [[0, 1], [2], [3]]
