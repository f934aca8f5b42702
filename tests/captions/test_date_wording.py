"""Whether a written date is the photo's own."""

from datetime import datetime

import pytest

from cutline.captions.completion.tokens import GAP, caption_tokens
from cutline.captions.text.date_wording import matches_date
from cutline.core.dates import Taken

TAKEN = Taken(datetime(2031, 4, 6, 10), "second")


@pytest.mark.parametrize(
    "written", ["on April 6, 2031", "6th of Apr. 2031", "April 2031", "2031-04-06", "6/4/2031", "4/6/2031"]
)
def test_the_photos_date_is_known_in_any_spelling(written):
    assert matches_date(written, TAKEN, days=0)


@pytest.mark.parametrize("written", ["March 6, 2031", "March 2031", "April 7, 2031", "2031-06-04"])
def test_another_month_or_day_is_another_date(written):
    assert not matches_date(written, TAKEN, days=0)


def test_a_time_zone_may_move_the_date_into_the_next_month():
    assert matches_date("May 1, 2031", Taken(datetime(2031, 4, 30, 23), "second"))


@pytest.mark.parametrize(("day", "is_own"), [(6, True), (2, False), (20, False)])
def test_completion_keeps_another_days_date_from_becoming_the_new_photos(day, is_own):
    _, later = caption_tokens(f"The crew rows. It won on April {day}, 2031.", "2031-04-06")
    assert (GAP not in later) == is_own
