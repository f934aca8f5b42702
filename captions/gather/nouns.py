"""The nouns that a photo's picture is compared with: its keywords, and those of the captions around it."""

import re
from collections import Counter

from cutline.captions.gather.keywords import ordinary_keywords
from cutline.captions.gather.neighbours import Context
from cutline.captions.graph_reader import LinkedPost
from cutline.captions.text.grammar import article
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

VISIBLE = ("person", "animal", "thing", "place")
_MOST_NOUNS = 40


def keyword_nouns(context: Context, wordnet: WordNet, sorts: tuple[str, ...] = VISIBLE) -> dict[str, str]:
    """The keywords of these sorts, each under its singular."""
    found = (text for text, sort in ordinary_keywords(context, wordnet).items() if sort in sorts)
    return {re.sub(r"\w+$", lambda last: lexicon.singular(last[0]), text): text for text in found}


def caption_nouns(context: Context, wordnet: WordNet) -> dict[str, str]:
    """Each noun for a visible thing, as most of the closest captions have it: "a boat", "the Moon"."""
    forms: dict[str, Counter[str]] = {}
    for one in context.closest:
        for noun, text in _nouns_in_lead(one.photo, wordnet).items():
            forms.setdefault(noun, Counter())[text] += 1
    return {noun: forms[noun].most_common(1)[0][0] for noun in list(forms)[:_MOST_NOUNS]}


def _nouns_in_lead(photo: LinkedPost, wordnet: WordNet) -> dict[str, str]:
    found: dict[str, str] = {}
    names = {one.text for _, one in photo.in_lead}
    long_names = "|".join(re.escape(one) for one in names if " " in one) or "$^"
    for word in re.finditer(rf"{long_names}|\b((?:[Tt]he )?)([A-Za-z][a-z]{{2,}})\b", photo.lead):
        noun = lexicon.singular((word[2] or "").lower())
        if wordnet.sort(noun) in VISIBLE[:3] and wordnet.is_mostly_noun(noun):
            found.setdefault(noun, word[1].lower() + word[2] if word[2] in names else noun_phrase(noun))
    return found


def noun_phrase(noun: str, plural: bool = False) -> str:
    if not plural:
        return f"{article(noun)} {noun}"
    return (
        "people" if noun == "person" else re.sub(r"\w+$", lambda last: lexicon.inflect(last[0], "NNS"), noun)
    )
