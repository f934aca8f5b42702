"""The `masked` method: the second paper's model writes the sentence, and the library's names go into it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from cutline.captions.drafts import Draft
from cutline.captions.gather.descriptions import MainClause, main_clause
from cutline.captions.gather.neighbours import Context, find_context
from cutline.captions.gather.picture_similarity import with_picture_likeness
from cutline.captions.gather.style import Introduction
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.methods.method import NO_PICTURE, UNSOUND, Method, MethodOptions, Outcome
from cutline.captions.templates.fill import Unfillable, fill, with_setting
from cutline.captions.templates.general_words import generalised, in_general_words, with_marks
from cutline.captions.templates.parse import with_subject_slot
from cutline.captions.templates.slots import SlotFiller
from cutline.captions.text.grammar import Parser, extent
from cutline.captions.text.sentence import Edit, Sentence
from cutline.captions.weigh.calibration import Rankers
from cutline.captions.weigh.name_probabilities import choose_names, unplaced
from cutline.captions.weigh.scored_names import Names
from cutline.core.spelling import spaced, words
from cutline.ingest.text.name_types import head_word
from cutline.models.descriptions import Description
from cutline.models.text import lexicon
from cutline.models.text.synonyms import Thing
from cutline.models.text.taggers import Taggers
from cutline.models.text.wordnet import WordNet
from cutline.models.trained_model import TrainedModel
from cutline.models.vision.cached_models import Vision

_UNCHECKED = "a trained model wrote the sentence"


@dataclass(frozen=True)
class SteeringTerms:
    """The includes and excludes that the model is steered by. The mask over names keeps the rest."""

    include: tuple[str, ...]
    exclude: tuple[str, ...]
    wordnet: WordNet

    def obeyed_by(self, text: str) -> bool:
        return all(_says(text, term) for term in self.include) and not self.forbid(text)

    def forbid(self, text: str) -> bool:
        return any(
            _says(text, term) or Thing.called(term, self.wordnet).is_said_in(text) for term in self.exclude
        )


def split_mask_terms(
    graph: GraphReader, wordnet: WordNet, model: TrainedModel, include: Sequence[str], exclude: Sequence[str]
) -> tuple[Mask, SteeringTerms]:
    """Split the includes and excludes into a mask over names and the terms that steer the model.

    An include steers if the model has the word, unless it is capitalised and a name in the library.
    """
    banned = tuple(term for term in exclude if words(term) and not Mask.is_type(term))
    unwanted = SteeringTerms((), banned, wordnet)
    names = [
        term
        for term in include
        if Mask.is_type(term)
        or not model.describer.can_say(term)
        or (not term.islower() and graph.named([term]))
    ]
    wanted = (term for term in include if term not in names and not unwanted.forbid(term.lower()))
    spellings = [*exclude, *(form for term in banned for form in _forms(term))]
    return Mask.resolve(graph, wordnet, names, spellings), replace(unwanted, include=tuple(wanted))


class MaskedCaptioner(Method):
    name = "masked"

    def __init__(
        self,
        graph: GraphReader,
        rankers: Rankers,
        taggers: Taggers,
        vision: Vision | None,
        options: MethodOptions,
        model: TrainedModel,
        things: SteeringTerms,
    ) -> None:
        super().__init__(graph, taggers, options)
        self._rankers, self._vision, self._model, self._things = rankers, vision, model, things
        self._kinds = model.describer.config.slots
        unknown = (term.typed for term in options.mask.include if not (term.type or term.entities))
        self._unknown = [f"the model has no word for {typed}" for typed in unknown]
        # An empty slot would bring an excluded word back: "a person".
        slots = [f"<{name}>" for name in self._kinds]
        self._banned = [
            *things.exclude,
            *(one for one in slots if things.forbid(in_general_words(one, self._kinds))),
        ]

    def captions(self, photos: Sequence[LinkedPost]) -> list[Outcome]:
        self._model.extract_features(photo.post.image for photo in photos)
        weights = self._rankers.neighbours
        contexts = [find_context(self._graph, photo, weights) for photo in photos]
        return list(map(self._caption, with_picture_likeness(self._vision, contexts, weights)))

    def _caption(self, context: Context) -> Outcome:
        options, post = self._options, context.photo.post
        weighed = self._rankers.words_of(context, self._wordnet)
        names = choose_names(
            self._graph, weighed, self._rankers.names, options.mask, options.boldness, options.roster_only
        )
        names = replace(names, notes=(*names.notes, *self._unknown))
        descriptions = (
            self._model.describe(post.image, self._things.include, self._banned, self._wordnet)
            if post.image
            else None
        )
        chooser = SlotFiller(self._graph.database, [one.photo.post.key for one in context.neighbours], names)
        kept = self._with_seen_subjects(descriptions or (), post.image or "")
        found = [(one, draft) for one in kept if (draft := self._draft(one, chooser, context))]
        if not found:
            cause = NO_PICTURE if descriptions is None else UNSOUND
            return self._empty_outcome(context, names, cause)
        required = {one.entity.id for one in names.accepted if one.required}
        found.sort(key=lambda pair: len(required - set(pair[1].sentence.entities)))
        description, draft = found[0]
        names = unplaced(names, draft.sentence.entities)
        entities = tuple(sorted(description.entities, key=lambda entity: -entity.weight))
        outcome = self._outcome(context, [draft], names)
        row = replace(outcome.caption, entities=entities)
        return replace(outcome, caption=row, drafts=tuple(draft for _, draft in found))

    def _with_seen_subjects(self, descriptions: Sequence[Description], image: str) -> Sequence[Description]:
        """If the real subject is excluded, keep only descriptions of what the model sees unsteered.

        A model that may not name its subject makes up another.
        """
        free = self._model.describe(image) if descriptions and self._things.exclude else None
        clause = self._described(free[0]) if free else None
        if not (clause and self._things.forbid(f"a {clause.noun}")):
            return descriptions
        seen = {
            *clause.nouns,
            *self._wordnet.broader(clause.noun),
            *map(lexicon.singular, self._things.include),
        }
        return [one for one in descriptions if (other := self._described(one)) and other.noun in seen]

    def _described(self, description: Description) -> MainClause | None:
        return main_clause(in_general_words(description.text, self._kinds), self.parser)

    def _draft(self, description: Description, chooser: SlotFiller, context: Context) -> Draft | None:
        """The sentence with the most names that leave it sound and keep the included words, or with none."""
        written = with_marks(description.text, self._kinds)
        placed = _with_place_slots(written, chooser.names, self.parser)
        unnamed = not any(mark.kind == "Person" for mark in written.marks)
        templates = [with_subject_slot(placed, self.parser)] * unnamed + [placed, written]
        names = chooser.names

        def draft(sentence: Sentence, template: Sentence) -> Draft | None:
            if not self._things.obeyed_by(sentence.text):
                return None
            return self._trained_draft(context, names, sentence, template, description.likelihood, _UNCHECKED)

        for template in dict.fromkeys(templates):
            with suppress(Unfillable):
                filled = fill(template, chooser, Introduction(), self.parser, unnamed).sentence
                if found := draft(with_setting(filled, names.accepted, names), template):
                    return found
        return draft(generalised(written, written.names), written)


def _with_place_slots(sentence: Sentence, names: Names, parser: Parser) -> Sentence:
    """Turn "in a park" into a slot if an accepted name is a park's. Other places are appended later."""
    places = {
        head_word(one.entity.name.split()): one.entity
        for one in names.accepted
        if one.entity.kind == "Location" and one.entity.fine
    }
    parse, edits = parser(sentence.text), []
    for index, token in enumerate(parse.tokens):
        if token.dep == "pobj" and (place := places.pop(token.text, None)):
            start = extent(parse, index)[0]
            if not re.search(r"[\x01\x02]", sentence.masked[start : token.end]):
                edits.append(Edit(start, token.end, Sentence.name(place.name, "Location", None, place.fine)))
    return sentence.edit(edits)


def _forms(term: str) -> list[str]:
    *first, last = words(term)
    return [" ".join([*first, form]) for form in sorted(lexicon.noun_forms(last))]


def _says(text: str, term: str) -> bool:
    return any(spaced(form) in spaced(text) for form in _forms(term))
