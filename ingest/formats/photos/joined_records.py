"""One post from a photo and a service's record of it."""

from dataclasses import replace

from cutline.core.dates import DAY, UPLOADED
from cutline.core.records import Post
from cutline.ingest.formats.exports.flickr import FLICKR
from cutline.ingest.formats.photos.tagset import fingerprint
from cutline.ingest.text.clean import clean, file_names


def joined(photo: Post, record: Post) -> Post:
    """Merge a service's record into a photo's post. The record mostly wins, as it was typed later."""
    given = {
        name: getattr(record, name)
        for name in ("url", "license", "event", "venue", "city", "credit", "rating", "albums")
        if getattr(record, name)
    }
    # A service knows only who uploaded the photo.
    given["owner"] = photo.creator or record.owner or photo.owner
    names = file_names(photo)
    if record.lat is not None:
        given |= {"lat": record.lat, "lon": record.lon}
    if clean(record.title, names):
        given["title"] = record.title
    if clean(record.description, names) and not (photo.edited or _is_own(record.description, photo)):
        given["description"] = record.description
    # The camera knows the local time better than a service does, unless the date has been corrected there.
    if record.taken and not (
        photo.taken and (record.taken.doubt == UPLOADED or abs(record.time - photo.time) < DAY)
    ):
        given["taken"] = record.taken
    lasting = record.collection == FLICKR
    return replace(
        photo,
        id=record.id if lasting else photo.id,
        tags=tuple(dict.fromkeys((*photo.tags, *record.tags))),
        people=tuple(dict.fromkeys((*photo.people, *record.people))),
        twins=photo.twins + (record.key,) * lasting,
        replaces=photo.replaces + (record.key,) * (not lasting),
        unread=photo.unread + record.unread,
        **given,
    )


def _is_own(text: str | None, photo: Post) -> bool:
    return photo.decision is not None and fingerprint(text or "") == fingerprint(photo.decision.text)
