"""The subjects and actions that a model sees in the picture. No model supplies a name or a number."""

from collections.abc import Sequence

from cutline.captions.gather.offers import Offer, sentence_offers
from cutline.captions.gather.phrasebook import Phrasebook
from cutline.captions.gather.scene import scene_sentence
from cutline.captions.text.phrase import stems
from cutline.captions.weigh.phrases import Option, Scales
from cutline.captions.write.general import with_marks
from cutline.models.trained import TrainedModel

_SCENE = 0.75
_MODEL = 0.78  # It has been checked against other evidence, which a scene has not.
_WITNESSED = 0.4
_ALIKE = 0.6


def scene_options(description: str, phrasebook: Phrasebook, scales: Scales) -> list[Option]:
    sentence = scene_sentence(description)
    return _options(sentence_offers(phrasebook.split(sentence), "scene"), scales, _SCENE) if sentence else []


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


def _options(offers: Sequence[Offer], scales: Scales, chance: float) -> list[Option]:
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
