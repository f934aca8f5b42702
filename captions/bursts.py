"""Frames shot in one breath show the same people, so one of them is drafted for all."""

from cutline.captions.archive import Archive, Record
from cutline.models.vision import Vision

GAP_SECONDS = 2
ALIKE = 0.9
_REACH_SECONDS = 60


def burst_of(archive: Archive, photo: Record, vision: Vision | None) -> list[Record]:
    """The frames of the photo's burst in order, itself among them. A frame that looks different ends one."""
    times = archive.shots(photo.post, _REACH_SECONDS)
    keys = list(times)
    if photo.post.key not in times or len(keys) < 2:
        return [photo]

    def follows(at: int) -> bool:
        if times[keys[at]] - times[keys[at - 1]] > GAP_SECONDS:
            return False
        images = [one.post.image or "" for one in archive.records(keys[at - 1 : at + 1])]
        return len(images) == 2 and (vision is None or vision.are_alike(images[0], images[1], ALIKE))

    first = last = keys.index(photo.post.key)
    while first and follows(first):
        first -= 1
    while last + 1 < len(keys) and follows(last + 1):
        last += 1
    return archive.records(keys[first : last + 1])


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
