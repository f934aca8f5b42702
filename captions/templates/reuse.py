"""Reuses a whole sentence for a photo: its batch's description, or the caption of its burst."""

from contextlib import suppress
from dataclasses import dataclass

from cutline.captions.facts import Ground
from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.style import Introduction
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.templates.fill import Unfillable, fill, with_setting
from cutline.captions.templates.parse import from_caption
from cutline.captions.templates.slots import SlotFiller
from cutline.captions.text.grammar import Parser
from cutline.captions.text.sentence import Sentence


@dataclass(frozen=True)
class ReusedSentence:
    """`sentence` is `template` with the photo's names in it. Its date is still a stand-in."""

    sentence: Sentence
    template: Sentence
    ground: Ground
    source: LinkedPost


def reused_sentence(
    graph: GraphReader, context: Context, chooser: SlotFiller, mask: Mask, style: Introduction, parser: Parser
) -> ReusedSentence | None:
    names = chooser.names
    for one in context.neighbours:
        if not (one.burst or one.photo is context.photo):
            break
        if template := from_caption(one.photo, graph.entities(sorted(one.photo.lead_entities))):
            with suppress(Unfillable):
                filled = fill(template, chooser, style, parser).sentence
                sentence = with_setting(filled, [each for each in names.accepted if each.is_stated], names)
                required = {each.entity.id for each in names.accepted if each.required}
                if required <= set(sentence.entities) and not mask.forbids(sentence.text):
                    return ReusedSentence(sentence, template, "burst" if one.burst else "stamp", one.photo)
    return None
