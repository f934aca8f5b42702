from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.captions.text.date_wording import DateStyle, lead_in, write_date
from cutline.core.dates import DAY, parse_taken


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
        ("Jun-" * 35 + "Foo 1944", "four-digit year"),
        ("45285", "spreadsheet"),
        ("1929-1920", "not a date"),
        ("0000:00:00 00:00:00", "not a date|plausible"),
        ("9999-12-31", "plausible"),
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


@pytest.mark.parametrize(
    ("texts", "written", "worded"),
    [
        (("c. 1944", "ca.1944", "[c1944]", "circa 1944", "1944?", "about 1944"), "circa 1944", "around 1944"),
        (("1940s", "1940's", "the early 1940s", "194-?", "[194u]", "1940-1949"), "1940s", "in the 1940s"),
        (
            ("1939-1945", "1939 – 45", "between 1939 and 1945", "1939/1945"),
            "1939/1945",
            "between 1939 and 1945",
        ),
        (("c. 1939-1945", "c. 1939 - c. 1945"), "circa 1939/1945", "between about 1939 and 1945"),
        (("June-July 1944", "June 1944 to July 1944"), "1944-06/1944-07", "between June 1944 and July 1944"),
        (
            ("6-8 June 1944", "June 6-8, 1944", "1944-06-06/1944-06-08"),
            "1944-06-06/1944-06-08",
            "between June 6, 1944 and June 8, 1944",
        ),
        (("before 1944", "pre-1944"), "before 1944", "before 1944"),
        (("[..1944]", "../1944", "/1944", "not after 1944"), "1944 or earlier", "in 1944 or earlier"),
        (("[1944..]", "1944/..", "1944/", "1944-", "not before 1944"), "1944 or later", "in 1944 or later"),
        (("[1939..1945]", "{1945,1939}", "1939; 1941; 1945"), "1939/1945", "between 1939 and 1945"),
        (("1939~/1945", "1939-Circa 1945", "1939?-1945?"), "circa 1939/1945", "between about 1939 and 1945"),
        (("1944-01~", "?1944-01", "1944?-01", "1944-01%"), "circa 1944-01", "around January 1944"),
        (("194X", "194X-06"), "1940s", "in the 1940s"),
        (("Summer 1944", "1944-22", "late summer, 1944"), "the summer of 1944", "in the summer of 1944"),
        (("Winter 1944-45", "winter 1944/1945"), "the winter of 1944-45", "in the winter of 1944-45"),
        (("Late 20th century", "late twentieth c."), "the late 20th century", "in the late 20th century"),
        (("19XX", "[19--]", "20th century"), "the 20th century", "in the 20th century"),
        (("1920-21",), "1920/1921", "between 1920 and 1921"),
        (("June 1944 to 1945",), "1944-06/1945", "between June 1944 and 1945"),
        (
            ("1944:  :     :  :  ", "1944:00:00 12:00:00", "1944-XX-06", "00/00/1944", "mid-1944"),
            "1944",
            "in 1944",
        ),
        (
            ("1944:06:00 12:00:00+02:00", "1944-06-XX", "19440600", "early June 1944"),
            "1944-06",
            "in June 1944",
        ),
    ],
)
def test_an_archives_estimate_is_printed_as_an_estimate(texts, written, worded):
    [taken] = {parse_taken(text) for text in (*texts, written)}
    assert (str(taken), lead_in(taken) + write_date(taken, DateStyle())) == (written, worded)
    assert taken.is_vague
    assert (
        taken.window[0]
        < parse_taken("1944-01-02" if taken.bound else str(taken.moment)).time
        < taken.window[1]
    )


@pytest.mark.parametrize(
    ("text", "order", "century", "written"),
    [
        ("05/06/2024", "dmy", None, "2024-06-05"),
        ("05/06/2024 14:30", "mdy", None, "2024-05-06T14:30:00"),
        ("2024-05-06", "dmy", None, "2024-05-06"),
        ("31-May-44", None, 19, "1944-05-31"),
        ("5/31/24", None, 20, "2024-05-31"),
    ],
)
def test_options_settle_what_is_unclear(text, order, century, written):
    assert str(parse_taken(text, order, century)) == written


def test_a_date_against_the_given_order_is_refused():
    with pytest.raises(ValueError, match="order dmy"):
        parse_taken("5/31/2024", "dmy")


def test_time_is_the_wall_clock_whatever_the_offset():
    assert parse_taken("1970-01-02T12:00:00+09:00").time == 1.5 * DAY


@given(st.datetimes(datetime(1000, 1, 1), datetime(8999, 1, 1)), st.sampled_from([4, 7, 10, 19]))
def test_a_printed_date_reads_back_the_same(moment, length):
    taken = parse_taken(moment.replace(microsecond=0).isoformat()[:length])
    assert parse_taken(str(taken)) == taken


@given(
    st.lists(
        st.sampled_from(
            [
                "2024",
                "05",
                "31",
                "99",
                "May",
                "c.",
                "s",
                "?",
                "Z",
                "pm",
                "XX",
                "00",
                "..",
                "~",
                "summer",
                "19th c.",
                *"-:/.+T ,",
            ]
        )
    ).map("".join)
)
def test_any_text_gives_a_date_or_a_value_error(text):
    with suppress(ValueError):
        start, end = parse_taken(text).window
        assert start < end
