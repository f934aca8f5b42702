"""A range of dates as the graph's times."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from cutline.core.dates import FOREVER, UNDATED, Taken

_EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class TimeSpan:
    """A time range that excludes `until`. Undated posts are only in one that is open at both ends."""

    since: float = UNDATED
    until: float = FOREVER

    @classmethod
    def between(cls, first: Taken | None, last: Taken | None) -> "TimeSpan":
        since = first.time if first else UNDATED + bool(last)
        return cls(
            since, (last.end - _EPOCH).total_seconds() if last and last.moment.year < 9999 else FOREVER
        )


def moment(time: float) -> datetime:
    return _EPOCH + timedelta(seconds=time)
