"""The articles and capitals of a phrase that has left its caption."""

import re
from collections.abc import Sequence
from itertools import takewhile

from cutline.captions.text.phrase import NAME, Phrase, Word, joined
from cutline.captions.text.sentence import Sentence
from cutline.captions.text.tagging import in_noun_phrase
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet


def in_running_text(phrase: Phrase, wordnet: WordNet) -> Sentence:
    """A phrase that opened its caption loses its capital."""
    first, *rest = _without_stray_capital(_with_article(phrase, wordnet).words)
    ordinary = (
        not first.marks and first.text.istitle() and (first.tag == "IN" or lexicon.is_common(first.text))
    )
    ordinary = ordinary and not wordnet.is_name(first.text)
    headline = first.tag not in ("DT", "IN") and any(not one.marks and one.text.istitle() for one in rest)
    return joined([first.spelled(first.text.lower()) if ordinary and not headline else first, *rest])


def _with_article(phrase: Phrase, wordnet: WordNet) -> Phrase:
    """A clipped caption's "in wind tunnel" is written out."""
    words = phrase.words
    changes: list[tuple[int, list[Word]]] = []
    for start in (at for at in range(len(words)) if not at or words[at - 1].tag == "IN"):
        run = list(takewhile(in_noun_phrase, words[start:]))
        if not run or not all(one.tag.startswith(("NN", "JJ")) and not one.marks for one in run):
            continue
        noun = run[-1].text.lower()
        counted = wordnet.sort(noun) in ("place", "thing", "picture", "event") and wordnet.is_counted(noun)
        if (
            run[-1].tag == "NN"
            and counted
            and noun not in lexicon.WITHOUT_ARTICLE
            and not (run[0].text.istitle() and (start or wordnet.is_name(run[0].text)))
        ):
            lower = [[one.spelled(one.text.lower() if one.text.istitle() else one.text)] for one in run]
            changes += enumerate([[Word("a", "DT"), *lower[0]], *lower[1:]], start)
    return phrase.rewritten(changes)


def _without_stray_capital(words: Sequence[Word]) -> Sequence[Word]:
    """As in "a postcard of a Restaurant", which has lost the rest of its name."""
    capitals = [at for at, one in enumerate(words) if at and not one.marks and one.text.istitle()]
    if len(capitals) != 1 or words[(at := capitals[0]) - 1].text.lower() != "a":
        return words
    word = words[at]
    lowered = [*words[:at], word.spelled(word.text.lower()), *words[at + 1 :]]
    return lowered if lexicon.is_common(word.text) else words


def as_own_subject(phrase: Phrase) -> Phrase:
    """ "This view" and "these views" point at another photo's."""
    first = phrase.words[0].text.lower()
    if first in ("this", "that", "another", "these", "those") and phrase.head:
        return phrase.rewritten([(0, article_for(phrase.words[1:]))])
    if first == "the" and len(phrase.words) == 2 and re.fullmatch(r"\S+[ -]\d+", phrase.main.text):
        return phrase.rewritten([(0, [])])
    return phrase


def article_for(words: Sequence[Word]) -> list[Word]:
    """For the noun phrase that these words begin with."""
    nouns = []
    for word in words:
        if not word.tag.startswith(("JJ", "NN", NAME)):
            break
        nouns += [word] * word.is_noun
    return [Word("a", "DT")] if nouns and nouns[-1].tag == "NN" else []
