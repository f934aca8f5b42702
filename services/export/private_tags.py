"""Takes forgotten names, and keywords that give a position or are a roster's codes, out of a new file."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from cutline.core.records import Post
from cutline.core.spelling import is_position
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.photos.exiftool import escaped
from cutline.ingest.formats.photos.tagset import texts_in

TEXT_GROUPS = ("XMP:all", "IPTC:all", "IFD0:all", "ExifIFD:UserComment", "File:Comment")
_KEYWORDS = ("Subject", "Keywords", "TagsList", "LastKeywordXMP", "CatalogSets")
_LISTS = (*_KEYWORDS, "PersonInImage")


def removals(
    printed: Mapping[str, Any], post: Post, forgotten: ForgottenNames, positions: bool, codes: Collection[str]
) -> Iterator[str]:
    """ExifTool's arguments to remove private data: a list's item, a name in a text, or a whole structure."""

    def goes(text: str, tag: str) -> bool:
        if codes and tag.endswith(_KEYWORDS) and re.split(r"[|/]", text)[-1].strip() in codes:
            return True
        return (positions and is_position(text)) or forgotten.redacted(text, post) != text

    for tag, value in printed.items():
        texts = list(texts_in(value))
        if tag in ("SourceFile", "XMP-cutline:Record") or not any(goes(one, tag) for one in texts):
            continue
        if isinstance(value, str) and not tag.endswith(_LISTS):
            kept = [forgotten.redacted(texts[0], post)]
        else:
            is_flat = isinstance(value, list) and all(isinstance(one, str) for one in value)
            kept = [text for text in texts if is_flat and not goes(text, tag)]
        yield from (f"-{tag}={escaped(text)}" for text in kept or [""])
