"""Frames shot in one breath show the same people, so one of them is drafted for all."""

from cutline.captions.archive import Archive, Record

GAP_SECONDS = 2
ALIKE = 0.9
_REACH_SECONDS = 60


def burst_of(archive: Archive, photo: Record) -> list[Record]:
    """The frames that the photo's camera shot with no pause, in order, itself among them."""
    times = archive.shots(photo.post, _REACH_SECONDS)
    keys = list(times)
    if photo.post.key not in times:
        return [photo]
    first = last = keys.index(photo.post.key)
    while first and times[keys[first]] - times[keys[first - 1]] <= GAP_SECONDS:
        first -= 1
    while last + 1 < len(keys) and times[keys[last + 1]] - times[keys[last]] <= GAP_SECONDS:
        last += 1
    return archive.records(keys[first : last + 1]) or [photo]


def lead_of(archive: Archive, photo: Record, burst: list[Record]) -> Record:
    """The first frame that has every keyword of the burst.

    Where no frame has them all, somebody has told the frames apart, and only equal ones go together.
    """

    def known(frame: Record) -> object:
        return frame.source.text, frame.post.batch, frame.post.city, frame.post.credit, sorted(frame.written)

    if photo.source.text and not archive.is_stamped(photo):
        return photo
    frames = [frame for frame in burst if known(frame) == known(photo)]
    every = frozenset().union(*(frame.tags for frame in frames))
    return next((one for one in frames if one.tags == every), None) or next(
        one for one in frames if one.tags == photo.tags
    )


def captioned_frames(archive: Archive, photo: Record, burst: list[Record]) -> list[Record]:
    """The burst's frames whose caption says who is in the photo too."""
    return [
        frame
        for frame in burst
        if frame.source.text
        and frame.tags >= photo.tags
        and frame.post.key != photo.post.key
        and not archive.is_stamped(frame)
    ]
