"""The action that a trained model sees in a picture, to be weighed with those of the captions around."""

from dataclasses import replace

from cutline.captions.gather.context import Context
from cutline.captions.gather.offers import PhraseOffer, sentence_offers
from cutline.captions.gather.phrasebook import Phrasebook
from cutline.captions.text.phrase import stems
from cutline.captions.write.general_words import with_marks
from cutline.models.trained_model import TrainedModel

_ALIKE = 0.6
_BORNE_OUT = 0.4  # The share of the sentence's words.


def gives_actions(model: TrainedModel) -> bool:
    """A model that learned names as words writes a broken sentence without them."""
    blueprint = model.describer.blueprint
    return (
        blueprint.saw_photos
        and blueprint.target not in ("raw", "compressed")
        and blueprint.eyes.regions != "file"
    )


def model_offers(model: TrainedModel, context: Context, phrasebook: Phrasebook) -> list[PhraseOffer]:
    """A model writes its training captions as surely for a photo like none of them.

    So its sentence is borne out only by the photo's keywords, and by the captions of photos that look alike.
    """
    photo = context.photo
    if not (descriptions := photo.post.image and model.describe(photo.post.image)):
        return []
    sentence = with_marks(descriptions[0].text, model.describer.blueprint.slots)
    alike = (one.record.lead_stems for one in context.neighbours if (one.look or 0) >= _ALIKE)
    said = set(stems(sentence.masked))
    borne_out = len(said & photo.tag_stems.union(*alike)) >= _BORNE_OUT * len(said)
    offers = sentence_offers(phrasebook.split(sentence), "model")
    return [replace(one, borne_out=borne_out) for one in offers if one.phrase.part == "action"]
