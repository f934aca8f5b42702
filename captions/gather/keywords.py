"""The photo's keywords that are everyday words, and what sort of thing each stands for."""

import re

from cutline.captions.gather.neighbours import Context
from cutline.core.records import WORD_MEANINGS
from cutline.core.spelling import squash
from cutline.ingest.text.keyword_names import is_equipment, is_housekeeping
from cutline.models.text import lexicon
from cutline.models.text.wordnet import Sort, WordNet

_QUALIFIER = re.compile(r"\s*\([^()]*\)")
_MOST_WORDS = 4
_SEEN = ("person", "animal", "thing", "place", "event", "sport")


def subject_words(tag: str) -> str:
    """A keyword in lower case, without a catalogue's qualifier: "fields (land)" is "fields"."""
    return " ".join(_QUALIFIER.sub("", tag).lstrip("#").replace("_", " ").lower().split())


def ordinary_keywords(context: Context, wordnet: WordNet) -> dict[str, Sort | None]:
    """Each keyword of everyday words that may tell of the picture, with its sort."""
    found: dict[str, Sort | None] = {}
    for tag in context.photo.post.tags:
        text = subject_words(tag)
        parts = text.split()
        if meaning := context.photo.meanings.get(squash(tag)):
            if meaning in WORD_MEANINGS and parts:
                found[text] = "activity" if meaning == "action" else _seen_sort(text, wordnet)
            continue
        plain = _is_everyday(text, tag.islower(), wordnet)
        unsaid = is_equipment(tag) or is_housekeeping(tag) or context.is_passed_over(tag)
        if not plain or unsaid or _is_name(text, context, wordnet):
            continue
        if lexicon.function_words().isdisjoint((parts[0], parts[-1])):
            found[text] = wordnet.sort(text)
    return found


def _seen_sort(text: str, wordnet: WordNet) -> Sort:
    sort = wordnet.sort(text)
    return sort if sort in _SEEN else "thing"


def guess_meaning(tag: str, wordnet: WordNet) -> str:
    """Guess the meaning of a keyword that is no name: one of WORD_MEANINGS, or "unknown"."""
    text = subject_words(tag)
    if is_equipment(tag) or is_housekeeping(tag):
        return "ignore"
    if not _is_everyday(text, True, wordnet):
        return "unknown"
    sort = wordnet.sort(text)
    doing = sort == "activity" or (sort in ("sport", None) and text.endswith("ing") and lexicon.verb_of(text))
    return "action" if doing else "subject" if sort else "unknown"


def _is_everyday(text: str, lower_case: bool, wordnet: WordNet) -> bool:
    parts = text.split()
    if not (0 < len(parts) <= _MOST_WORDS and len(parts[-1]) > 2):
        return False
    known = lexicon.is_common(parts[-1]) or (lower_case and wordnet.sort(text) is not None)
    compound = all(lexicon.is_common(one) and lexicon.singular(one) == one for one in parts[:-1])
    return known and (compound or wordnet.has(text))


def _is_name(text: str, context: Context, wordnet: WordNet) -> bool:
    """Whether a keyword is a name, by its mentions, by WordNet, or as its captions mostly capitalise it."""
    key = squash(text)
    is_plural = (
        " " not in text and lexicon.singular(text) != text
    )  # WordNet knows men called Mills and Bridges.
    mentioned = any(one.alias == key and one.weight > 0.1 for _, one in context.photo.mentions)
    if mentioned or (wordnet.is_name(text) and not is_plural):
        return True
    leads = [one.photo.lead for one in context.peers.get(key, ())]
    return sum(f" {text.title()}" in lead for lead in leads) > sum(f" {text}" in lead for lead in leads)
