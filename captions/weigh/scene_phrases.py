"""The subjects and actions that a vision model sees in the picture. No model supplies a name or a number."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from cutline.captions.gather.context import Context
from cutline.captions.gather.offers import PhraseOffer, sentence_offers
from cutline.captions.gather.phrasebook import Phrasebook
from cutline.captions.gather.scene_sentence import scene_sentence
from cutline.captions.text.name_frames import named
from cutline.captions.text.phrase import Phrase, Word
from cutline.captions.text.tagging import in_noun_phrase
from cutline.captions.weigh.phrase_chances import Option, Scales
from cutline.captions.weigh.scored_names import Names
from cutline.captions.weigh.word_chances import Words
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

SCENE = 0.75
_TOLD = 3  # Captions in the window.
_SAME_SCENE = 0.7
_POSTURES = ("be", "lie", "sit", "stand")


def scene_options(description: str, phrasebook: Phrasebook, scales: Scales, wordnet: WordNet) -> list[Option]:
    sentence = scene_sentence(description, wordnet)
    if not sentence:
        return []
    phrases = tuple(_with_own_ship(one, scales.names, wordnet) for one in phrasebook.split(sentence))
    context, is_known = scales.words.context, _known_nouns(scales.words, wordnet)
    if _is_told(context) and not all(is_known(one.main) for one in phrases if one.part == "subject"):
        return []
    if context.sources and not scales.names.cast:
        phrases = tuple(filter(None, (as_far_as_known(one, is_known) for one in phrases)))
    return _options(sentence_offers(phrases, "scene"), scales)


def _with_own_ship(phrase: Phrase, names: Names, wordnet: WordNet) -> Phrase:
    """In "the deck of a ship", the ship is the one that the photo's keywords name."""
    ships = names.own_ships
    for at, (before, word) in enumerate(pairwise(phrase.words), 1):
        if len(ships) == 1 and at > phrase.head and before.tag == "DT" and wordnet.is_a(word.text, "ship"):
            name = replace(Word.of(named(ships[0].entity)), stop=word.stop)
            return phrase.rewritten([(at - 1, []), (at, [name])])
    return phrase


def _known_nouns(words: Words, wordnet: WordNet) -> Callable[[Word], bool]:
    """A small model calls what it does not know by a common name: a van is a truck, and a mine is a forest.

    So a noun counts as known if it is a plain word for people, or if the captions or the keywords have it.
    """
    context = words.context
    written = words.own.union(*(one.record.text_stems for one in context.sources))

    def is_known(noun: Word) -> bool:
        plain = noun.marks or noun.lemma in lexicon.PEOPLE | lexicon.GROUPS
        kinds = (wordnet.is_a(tag, noun.lemma) for tag in context.photo.post.keywords)
        return bool(plain) or not written.isdisjoint(noun.stems) or any(kinds)

    return is_known


def _is_told(context: Context) -> bool:
    """Whether the captions around are of the same days or of like pictures, and so know what is there."""
    taken = context.photo.post.taken
    dated = taken is not None and not taken.is_vague
    return sum(dated or (one.look or 0) >= _SAME_SCENE for one in context.neighbours) >= _TOLD


def as_far_as_known(phrase: Phrase, is_known: Callable[[Word], bool]) -> Phrase | None:
    """The model errs most in the surroundings that it adds. "Stands" says nothing without them."""
    words, end = phrase.words, len(phrase.words)
    for at in (at for at in range(len(words) - 1, phrase.head, -1) if words[at].tag == "IN"):
        nouns = [word for word in takewhile(in_noun_phrase, words[at + 1 :]) if word.is_noun]
        owns = ("of", "with") if phrase.part == "subject" else ("of",)
        part = words[at].text in owns or (at + 1 < len(words) and words[at + 1].text == "front")
        end = at if nouns and not is_known(nouns[-1]) and not part else end
    if end == len(words):
        return phrase
    bare = phrase.part == "action" and end == phrase.head + 1
    return None if bare and phrase.main.lemma in _POSTURES else phrase.upto(end)


def _options(offers: Sequence[PhraseOffer], scales: Scales) -> list[Option]:
    """The sentence is one guess, so its subject and its action share the doubt.

    The further it runs, the more it invents, so only its first phrase or two are kept.
    """
    acts = any(one.phrase.part == "action" for one in offers)
    return [
        Option(offer, phrase, SCENE**0.5 if acts else SCENE, "scene")
        for offer in offers
        for phrase in list(scales.forms(offer))[: 1 if acts else 2]
    ]
