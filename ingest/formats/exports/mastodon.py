"""Mastodon: statuses from its API, and the outbox of an account's archive. Each picture is a post."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cutline.core.dates import parse_taken
from cutline.core.records import Post
from cutline.ingest.formats.read_options import UPLOADED
from cutline.ingest.formats.tables.fields import image_path, items_of, text_of

_EMOJI = re.compile(r" ?(?<![\w:]):[a-zA-Z_]\w{0,60}:(?![\w:])")


def status_posts(status: Mapping[str, Any], collection: str, file: Path) -> Iterator[Post]:
    """A picture's alt text comes first, since it says what is shown. A boost is its author's status."""
    status = status.get("reblog") or status
    account = status.get("account") or {}
    tags = [
        tag["name"].lstrip("#")
        for tag in status.get("tags") or status.get("tag") or ()
        if tag.get("type", "Hashtag") == "Hashtag"
    ]
    attached = status.get("media_attachments") or status.get("attachment") or ()
    pictures = [one for one in attached if (one.get("mediaType") or one["type"]).startswith("image")]
    name = str(status["id"]).rpartition("/")[2]
    for number, picture in enumerate(pictures or [{}] * (not attached), 1):
        identifier = f"{name}-{number}" if len(pictures) > 1 else name
        texts = (picture.get("description") or picture.get("name"), status.get("content"))
        stored = (
            re.search(r"media_attachments/.*", picture.get("url") or "") if "attachment" in status else None
        )
        yield Post(
            key=f"{collection}#{identifier}",
            collection=collection,
            id=identifier,
            description=_plain("\n\n".join(filter(None, texts))),
            tags=items_of(tags, "tags"),
            taken=replace(parse_taken(status.get("created_at") or status["published"]), doubt=UPLOADED),
            owner=_plain(account.get("display_name") or "")
            or text_of(account.get("acct") or status.get("attributedTo"), "account"),
            url=text_of(status.get("url"), "url"),
            image=image_path(file.parent, stored[0]) if stored else None,
            origin=str(file),
        )


def _plain(text: str) -> str | None:
    return text_of(_EMOJI.sub("", text), "content")
