"""The subjects and actions that a model sees in the picture. No model supplies a name or a number."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cutline.captions.gather.offers import PhraseOffer, sentence_offers
from cutline.captions.gather.phrasebook import Phrasebook
from cutline.captions.gather.scene_sentence import scene_sentence
from cutline.captions.text.name_frames import named
from cutline.captions.text.phrase import Phrase, Word, stems
from cutline.captions.weigh.phrase_chances import Option, Scales
from cutline.captions.weigh.scored_names import Names
from cutline.captions.weigh.word_chances import Words
from cutline.captions.write.general_words import with_marks
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet
from cutline.models.trained_model import TrainedModel

SCENE = 0.75
_MODEL = 0.78  # It has been checked against other evidence, which a scene has not.
_WITNESSED = 0.4
_ALIKE = 0.6
_TOLD = 3  # Captions in the window.


def scene_options(description: str, phrasebook: Phrasebook, scales: Scales, wordnet: WordNet) -> list[Option]:
    sentence = scene_sentence(description)
    phrases = phrasebook.split(sentence) if sentence else ()
    offers = sentence_offers(tuple(_with_own_ship(one, scales.names, wordnet) for one in phrases), "scene")
    subject = next((one.phrase for one in offers if one.phrase.part == "subject"), None)
    return (
        []
        if subject and _is_foreign(subject.main, scales.words, wordnet)
        else _options(offers, scales, SCENE)
    )


def _with_own_ship(phrase: Phrase, names: Names, wordnet: WordNet) -> Phrase:
    """In "the deck of a ship", the ship is the one that the photo's keywords name."""
    ships = [one.entity for one in names.accepted if one.entity.fine == "Ship" and one.candidate.own]
    for at, (before, word) in enumerate(pairwise(phrase.words), 1):
        if len(ships) == 1 and at > phrase.head and before.tag == "DT" and wordnet.is_a(word.text, "ship"):
            name = replace(Word.of(named(ships[0])), stop=word.stop)
            return phrase.rewritten([(at - 1, []), (at, [name])])
    return phrase


def _is_foreign(noun: Word, words: Words, wordnet: WordNet) -> bool:
    """A small model calls what it does not know by a common name: a van is a truck, and divers are soldiers.

    So where the event has captions, they or the keywords must know of any subject but plain people.
    """
    captions = [one.record for one in words.context.neighbours]
    taken = words.context.photo.post.taken
    told = len(captions) >= _TOLD and taken is not None and not taken.is_vague
    if not told or noun.lemma in lexicon.PEOPLE | lexicon.GROUPS:
        return False
    kinds = (wordnet.is_a(tag, noun.lemma) for tag in words.context.photo.post.keywords)
    return words.own.union(*(one.text_stems for one in captions)).isdisjoint(noun.stems) and not any(kinds)


def model_options(
    model: TrainedModel, image: str, scene: str, phrasebook: Phrasebook, scales: Scales
) -> list[Option]:
    """A trained model writes its training captions as surely for a photo like none of them.

    So enough of its words must be in the keywords, the scene, or the captions of photos that look alike.
    """
    blueprint, context = model.describer.blueprint, scales.words.context
    if not (blueprint.saw_photos and blueprint.target in ("coarse", "fine")):
        return []
    alike = (one.record.lead_stems for one in context.neighbours if (one.look or 0) >= _ALIKE)
    known = scales.words.own.union(stems(scene), *alike)
    for description in model.describe(image) or ():
        sentence = with_marks(description.text, blueprint.slots)
        said = stems(sentence.masked)
        if len(known.intersection(said)) >= _WITNESSED * len(said):
            return _options(sentence_offers(phrasebook.split(sentence), "model"), scales, _MODEL)
    return []


def _options(offers: Sequence[PhraseOffer], scales: Scales, chance: float) -> list[Option]:
    """The sentence is one guess, so its subject and its action share the doubt.

    The further it runs, the more it invents, so only its first phrase or two are kept.
    """
    acts = any(one.phrase.part == "action" for one in offers)
    return [
        Option(
            offer,
            phrase,
            chance**0.5 if acts else chance,
            "scene" if offer.origin == "scene" else "model",
        )
        for offer in offers
        for phrase in list(scales.forms(offer))[: 2 if offer.origin == "model" or not acts else 1]
    ]
