from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.core.taken import DAY, parse_taken


@pytest.mark.parametrize(
    ("text", "written", "precision", "offset"),
    [
        ("2024-05-31T14:30:05", "2024-05-31T14:30:05", "second", None),
        ("2024-05-31T14:30:05Z", "2024-05-31T14:30:05", "second", 0),
        ("2024:05:31 14:30:05.25-04:00", "2024-05-31T14:30:05", "second", -240),
        ("2024-05-31 14:30+05:30", "2024-05-31T14:30:00", "second", 330),
        ("20240531143005", "2024-05-31T14:30:05", "second", None),
        ("May 31, 2024 2:30 PM EDT", "2024-05-31T14:30:00", "second", None),
        ("2024-05-31T00:00:00", "2024-05-31", "day", None),
        (" 2024/05/06 ", "2024-05-06", "day", None),
        ("20240531", "2024-05-31", "day", None),
        ("31.05.2024", "2024-05-31", "day", None),
        ("5/31/2024", "2024-05-31", "day", None),
        ("6 May 2024", "2024-05-06", "day", None),
        ("2024-01-01", "2024-01-01", "day", None),
        ("2024-05", "2024-05", "month", None),
        ("March 2004", "2004-03", "month", None),
        ("2024:05:00 00:00:00", "2024-05", "month", None),
        ("1969", "1969", "year", None),
        ("1969-00-00", "1969", "year", None),
        ("1969-01-01T00:00:00", "1969", "year", None),
    ],
)
def test_a_date_keeps_its_precision_and_offset(text, written, precision, offset):
    taken = parse_taken(text)
    assert (str(taken), taken.precision, taken.offset_minutes) == (written, precision, offset)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("05/06/2024", "cannot be told apart"),
        ("31/05/24", "four-digit year"),
        ("yesterday", "four-digit year"),
        ("1717165805", "four-digit year"),
        ("2024 " * 1000, "four-digit year"),
        ("2023-02-29", "not a date"),
        ("2024-13-05", "not a date"),
        ("1920-1929", "not a date"),
        ("0000:00:00 00:00:00", "not a date|plausible"),
        ("9999-12-31", "plausible"),
        ("1950s", "not a date"),
    ],
)
def test_what_is_unclear_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        parse_taken(text)
    assert len(str(caught.value)) < 200


@pytest.mark.parametrize(("text", "days"), [("2024-05-31T14:30:05", 7), ("2024-02", 36), ("2023", 372)])
def test_the_window_covers_all_that_the_date_may_mean(text, days):
    taken = parse_taken(text)
    start, end = taken.window
    assert (taken.time - start, end - start) == (3.5 * DAY, days * DAY)


def test_time_is_the_wall_clock_whatever_the_offset():
    assert parse_taken("1970-01-02T12:00:00+09:00").time == 1.5 * DAY


@given(st.datetimes(datetime(1000, 1, 1), datetime(8999, 1, 1)), st.sampled_from([4, 7, 10, 19]))
def test_a_printed_date_reads_back_the_same(moment, length):
    taken = parse_taken(moment.replace(microsecond=0).isoformat()[:length])
    assert parse_taken(str(taken)) == taken


@given(st.lists(st.sampled_from(["2024", "05", "31", "99", "May", "Z", "pm", *"-:/.+T "])).map("".join))
def test_any_text_gives_a_date_or_a_value_error(text):
    with suppress(ValueError):
        start, end = parse_taken(text).window
        assert start < end
