"""Whether a photo's date is that of the shot. An archive may hold the day of scanning or of publication."""

from cutline.captions.gather.neighbours import Context
from cutline.captions.text.date_wording import DATE, is_full_date, matches_date

_TRUSTED = 0.99
_PRIOR_CAPTIONS = 2  # The record's own date counts as this many captions that agree with theirs.
_IN_BACKGROUND = 0.4  # A later sentence may tell of any day, so it counts only where nothing else speaks.
_ASKED = 12
_READ_LENGTH = 1_500


def date_chance(context: Context) -> float:
    """The chance that the photo's date is right, by how often close captions agree with their own photos'."""
    post = context.photo.post
    if post.taken is None or post.taken.doubt:
        return 0.0
    if post.taken == post.batch.taken:
        return _TRUSTED
    agreeing = contradicting = passing = 0.0
    for other in (one.photo for one in context.sources[:_ASKED] if one.photo.post.taken):
        if other.post.owner != post.owner:
            continue
        dates = [found for found in DATE.finditer(other.source.text[:_READ_LENGTH]) if is_full_date(found[0])]
        if any(matches_date(found[0], other.post.taken, days=0) for found in dates):
            agreeing += 1
        elif stated := [found for found in dates if (found["lead"] or "").lower() == "on "]:
            in_lead = stated[0].start() < len(other.lead)
            contradicting, passing = contradicting + in_lead, passing + (not in_lead)
    contradicting += _IN_BACKGROUND * passing * (not agreeing and post.taken.precision != "second")
    return min(_TRUSTED, (agreeing + _PRIOR_CAPTIONS) / (agreeing + contradicting + _PRIOR_CAPTIONS))
