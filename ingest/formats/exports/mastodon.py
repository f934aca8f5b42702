"""Mastodon: statuses from its API, and the outbox of an account's archive. Each picture is a post."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cutline.core.dates import UPLOADED, parse_taken
from cutline.core.records import Post
from cutline.ingest.formats.tables.fields import dated, image_path, items_of, text_of

_EMOJI = re.compile(r" ?(?<![\w:]):[a-zA-Z_]\w{0,60}:(?![\w:])")
_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


@dataclass(frozen=True)
class WithheldStatus:
    """A skipped status, with the paths of its pictures in an archive, which are skipped too."""

    is_private: bool
    images: tuple[str, ...]


def status_posts(
    status: Mapping[str, Any], collection: str, file: Path, all_statuses: bool
) -> Iterator[Post | WithheldStatus]:
    """Yield a post for each picture, with its alt text before the status's. A boost gives the original."""
    status = status.get("reblog") or status
    attached = status.get("media_attachments") or status.get("attachment") or ()
    pictures = [one for one in attached if (one.get("mediaType") or one["type"]).startswith("image")]
    images = [_archived_path(picture, file) if "attachment" in status else None for picture in pictures]
    is_private = not _is_public(status)
    if not (all_statuses or (pictures and not is_private)):
        yield WithheldStatus(is_private, tuple(filter(None, images)))
        return
    tags = [
        tag["name"].lstrip("#")
        for tag in status.get("tags") or status.get("tag") or ()
        if tag.get("type", "Hashtag") == "Hashtag"
    ]
    name = str(status["id"]).rpartition("/")[2]
    sent = str(status.get("created_at") or status.get("published") or "")
    for number, picture in enumerate(pictures or [{}], 1):
        identifier = f"{name}-{number}" if len(pictures) > 1 else name
        texts = (picture.get("description") or picture.get("name"), status.get("content"))
        post = Post(
            key=f"{collection}#{identifier}",
            collection=collection,
            id=identifier,
            description=_plain("\n\n".join(filter(None, texts))),
            tags=items_of(tags, "tags"),
            owner=_author(status),
            url=text_of(status.get("url"), "url"),
            image=images[number - 1] if images else None,
            origin=str(file),
        )
        yield dated(post, lambda: replace(parse_taken(sent), doubt=UPLOADED))


def withheld_message(file: Path, statuses: Sequence[WithheldStatus]) -> str:
    counts = Counter(one.is_private for one in statuses)
    return (
        f"{file}: Mastodon statuses passed over: {counts[True]:,} private, and {counts[False]:,} "
        "with no picture; --all-statuses reads them too."
    )


def _is_public(status: Mapping[str, Any]) -> bool:
    """Whether a status is public or unlisted, by the API's `visibility` or an archive's `to` and `cc`."""
    if "visibility" in status:
        return status["visibility"] in ("public", "unlisted")
    audiences = [status[name] or () for name in ("to", "cc") if name in status]
    return not audiences or any(
        one in _EVERYONE
        for audience in audiences
        for one in ([audience] if isinstance(audience, str) else audience)
    )


def _archived_path(picture: Mapping[str, Any], file: Path) -> str | None:
    found = re.search(r"media_attachments/.*", picture.get("url") or "")
    return image_path(file.parent, found[0]) if found else None


def _author(status: Mapping[str, Any]) -> str | None:
    """The account's name, or else its address."""
    account = status.get("account") or {}
    address = f"@{account['acct']}" if account.get("acct") else status.get("attributedTo")
    return _plain(account.get("display_name") or "") or text_of(address, "account")


def _plain(text: str) -> str | None:
    return text_of(_EMOJI.sub("", text), "content")
