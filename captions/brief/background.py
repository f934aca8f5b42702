"""A later sentence that several of an event's captions share, such as the final score."""

from collections import Counter

from cutline.captions.gather.neighbours import Context
from cutline.captions.mask import Mask
from cutline.captions.weigh.scored_names import Names
from cutline.core.dates import DAY
from cutline.core.spelling import spaced
from cutline.ingest.text.clean import sentences
from cutline.ingest.text.placeholders import PLACEHOLDER

_ASKED = 8
_LEAST_CAPTIONS = 2
_READ_LENGTH = 3_000
_LEAST_WORDS = 3
_OF_THE_FRAME = (" he ", " she ", " left ", " right ", " pictured ", " this photo ", " this image ", " here ")


def background_of(context: Context, names: Names, mask: Mask) -> str | None:
    """The first later sentence that half of the day's closest captions share and that may be printed."""
    post = context.photo.post
    if post.taken is None or post.taken.is_vague:
        return None
    day = [one.photo for one in context.neighbours if one.photo.post.time // DAY == post.time // DAY][:_ASKED]
    shared = Counter(
        text for one in day for text in dict.fromkeys(sentences(one.source.text[:_READ_LENGTH])[1:])
    )
    barred = [spaced(alias) for one in names.scored.values() if one.barred for alias in one.entity.aliases]
    for text, count in shared.items():
        plain = spaced(text)
        common = count >= max(_LEAST_CAPTIONS, len(day) / 2) and len(text.split()) >= _LEAST_WORDS
        unfit = any(part in plain for part in (*_OF_THE_FRAME, *barred)) or PLACEHOLDER.search(text)
        if common and text.endswith(".") and not (unfit or mask.forbids(text)):
            return text
    return None
