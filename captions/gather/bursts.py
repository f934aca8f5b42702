"""Finds bursts: frames shot within seconds of each other. One of them is drafted for all."""

from collections.abc import Iterable

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.core.records import Post

_GAP_SECONDS = 2
ALIKE = 0.9
_REACH_SECONDS = 60


def is_burst(post: Post, other: Post, similarity: float | None = None) -> bool:
    """Whether one camera shot the two with no pause, and they look alike as far as can be told."""
    pair = (post, other)
    timed = all(one.taken and one.taken.precision == "second" and not one.taken.doubt for one in pair)
    # Where there is no picture to go by, the very same second is that of an upload.
    timed &= post.time != other.time or all(one.image for one in pair)
    known = bool(post.camera or post.owner) or similarity is not None
    one_camera = known and (post.camera, post.owner) == (other.camera, other.owner)
    alike = similarity is None or similarity >= ALIKE
    return timed and one_camera and alike and abs(post.time - other.time) <= _GAP_SECONDS


def burst_of(graph: GraphReader, photo: LinkedPost) -> list[LinkedPost]:
    """The frames of the photo's burst, in order, itself among them."""
    keys = graph.shots(photo.post, _REACH_SECONDS)
    if photo.post.key not in keys:
        return [photo]
    at = keys.index(photo.post.key)
    return [
        *reversed(_run(graph, photo, reversed(keys[:at]))),
        photo,
        *_run(graph, photo, keys[at + 1 :]),
    ]


def _run(graph: GraphReader, photo: LinkedPost, keys: Iterable[str]) -> list[LinkedPost]:
    frames = [photo]
    for frame in (one for key in keys for one in graph.photos([key])):
        if not is_burst(frames[-1].post, frame.post):
            break
        frames.append(frame)
    return frames[1:]


def representative_frame(graph: GraphReader, photo: LinkedPost, burst: list[LinkedPost]) -> LinkedPost:
    """The first frame that has every keyword of the burst.

    Where no frame has them all, somebody has told the frames apart, and only equal ones go together.
    """

    def known(frame: LinkedPost) -> object:
        return frame.source.text, frame.post.batch, frame.post.city, frame.post.credit, sorted(frame.written)

    if photo.source.text and not graph.has_batch_description(photo):
        return photo
    frames = [frame for frame in burst if known(frame) == known(photo)]
    every = frozenset().union(*(frame.tags for frame in frames))
    return next((one for one in frames if one.tags == every), None) or next(
        one for one in frames if one.tags == photo.tags
    )


def captioned_frames(graph: GraphReader, photo: LinkedPost, burst: list[LinkedPost]) -> list[LinkedPost]:
    """The burst's frames whose caption says who is in the photo too."""
    return [
        frame
        for frame in burst
        if frame.source.text
        and frame.tags >= photo.tags
        and frame.post.key != photo.post.key
        and not graph.has_batch_description(frame)
    ]
