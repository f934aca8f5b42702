"""Replace the spellings that an editor has merged, in a post's text, with their entity's name."""

from collections.abc import Mapping
from dataclasses import replace

from cutline.core.records import AnnotatedPost, Mention
from cutline.core.spelling import squash


def respelled(source: AnnotatedPost, names: Mapping[str, str]) -> AnnotatedPost:
    """A copy with the text, title and mentions respelled by `names` (alias to name). `post` is unchanged."""
    if names.keys().isdisjoint(one.alias for one in source.mentions):
        return source
    texts, lead = {"description": source.text, "title": source.title}, len(source.lead)
    mentions = list(source.mentions)
    for at in range(len(mentions)):
        old = mentions[at]
        new = _spelling(old, names)
        mentions[at] = replace(old, text=new)
        text = texts.get(old.field, "")
        if new == old.text or text[old.start : old.end] != old.text:
            continue
        texts[old.field], grown = text[: old.start] + new + text[old.end :], len(new) - len(old.text)
        lead += grown * (old.field == "description" and old.end <= lead)
        mentions = [
            replace(
                one,
                start=one.start + grown * (one.start >= old.end),
                end=one.end + grown * (one.end >= old.end),
            )
            if one.field == old.field
            else one
            for one in mentions
        ]
    text = texts["description"]
    return replace(source, text=text, title=texts["title"], lead=text[:lead], mentions=tuple(mentions))


def _spelling(mention: Mention, names: Mapping[str, str]) -> str:
    """The new text for a mention. A lone surname becomes the new name's surname."""
    if not (name := names.get(mention.alias)):
        return mention.text
    if squash(mention.text) == mention.alias:
        return name
    is_surname = mention.kind == "Person" and mention.alias.endswith(squash(mention.text))
    return name.split()[-1] if is_surname and " " not in mention.text else mention.text
