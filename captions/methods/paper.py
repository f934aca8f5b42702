"""The `paper` method: Lu et al. (2018), with none of the corrections that `auto` makes."""

from collections.abc import Sequence

from cutline.captions.drafts import Draft
from cutline.captions.gather.candidates import Candidate
from cutline.captions.gather.neighbours import Context, Neighbour
from cutline.captions.gather.roster_members import members_for
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.methods.method import NO_PICTURE, UNSOUND, Method, MethodOptions, Outcome
from cutline.captions.templates.fill import with_setting
from cutline.captions.templates.general_words import generalised, with_marks
from cutline.captions.text.name_frames import substitution
from cutline.captions.text.sentence import Mark
from cutline.captions.weigh.name_probabilities import add_included, apply_mask, require, unplaced
from cutline.captions.weigh.scored_names import STATED, Names, Scored
from cutline.graph.qcv import MAX_CANDIDATES, validate
from cutline.models.descriptions import Description
from cutline.models.text.taggers import Taggers
from cutline.models.trained_model import TrainedModel

_COMMON_TAG = 200  # Section 4.1 drops a tag that more posts than this have.
_UNCHECKED = "this method does not check that its names and words are this photo's"
_REQUIRED = 1_000.0  # A prior that no sum of H outweighs.


class PaperCaptioner(Method):
    name = "paper"

    def __init__(
        self, graph: GraphReader, taggers: Taggers, options: MethodOptions, model: TrainedModel
    ) -> None:
        super().__init__(graph, taggers, options)
        self._model = model

    def captions(self, photos: Sequence[LinkedPost]) -> list[Outcome]:
        self._model.extract_features(photo.post.image for photo in photos)
        return list(map(self._caption, photos))

    def _caption(self, photo: LinkedPost) -> Outcome:
        context = paper_context(self._graph, photo)
        names = self._names(context)
        templates = self._templates(photo.post.image, names)
        drafts = (self._filled(template, context, names) for template in templates or ())
        draft = next(filter(None, drafts), None)
        if draft is None:
            cause = NO_PICTURE if templates is None else UNSOUND
            return self._empty_outcome(context, names, cause)
        names = unplaced(names, draft.sentence.entities)
        return self._outcome(context, [draft], names)

    def _names(self, context: Context) -> Names:
        """Score each name by its share of the context's posts, add the photo's fields, and apply the mask."""
        witnesses: dict[str, list[Neighbour]] = {}
        for neighbour in context.neighbours:
            for identifier in neighbour.photo.written:
                witnesses.setdefault(identifier, []).append(neighbour)
        ranked = sorted(witnesses, key=lambda one: (-len(witnesses[one]), one))
        scored = {
            one: Scored(
                Candidate(entity, {}, frozenset(), tuple(witnesses[one])),
                len(witnesses[one]) / len(context.neighbours),
                0,
            )
            for one, entity in self._graph.entities(ranked).items()
        }
        fields = [
            one
            for one, mention in context.photo.mentions
            if mention.field == "field" and mention.kind != "Person"
        ]
        for one, entity in self._graph.entities(fields).items():
            scored[one] = Scored(
                Candidate(entity, {}, frozenset({"field"}), tuple(witnesses.get(one, ()))),
                STATED,
                0,
            )
        options, listed = self._options, None
        if options.roster_only:
            members = members_for(self._graph.rosters, context.photo.post)
            listed = {ids[0] for ids in self._graph.named((one.name for one in members), "Person").values()}
        add_included(scored, options.mask, 1.0)
        apply_mask(scored, options.mask, listed)
        return Names(scored, notes=tuple(require(scored, options.mask, ())))

    def _templates(self, image: str | None, names: Names) -> Sequence[Description] | None:
        """The model's templates for a picture, decoded with a slot for each included name."""
        if not image:
            return None
        describer = self._model.describer
        slots = [
            next(filter(describer.can_say, (f"<{one.entity.type}>", f"<{one.entity.kind}>")), None)
            for one in names.accepted
            if one.required
        ]
        banned = [term.typed for term in self._options.mask.exclude if not term.type]
        return self._model.describe(image, list(dict.fromkeys(filter(None, slots))), banned, self._wordnet)

    def _filled(self, description: Description, context: Context, names: Names) -> Draft | None:
        sentence = with_marks(description.text, self._model.describer.config.slots)
        posts = [neighbour.photo.post.key for neighbour in context.neighbours]
        choice = validate(self._graph.database, posts, [_candidates(mark, names) for mark in sentence.marks])
        filled = sentence.edit(
            substitution(sentence, mark, names.scored[entity].entity, keep_article=False)
            for mark, entity in zip(sentence.marks, choice.entities, strict=True)
            if entity
        )
        filled = generalised(filled, [mark for mark in filled.marks if mark.entity is None])
        filled = with_setting(filled, [one for one in names.accepted if one.is_stated], names)
        return self._trained_draft(context, names, filled, sentence, description.likelihood, _UNCHECKED)


def paper_context(graph: GraphReader, photo: LinkedPost) -> Context:
    """Section 4.1: the other posts of the window that share a tag which is not common."""
    hashtags = graph.hashtags(photo.tags)
    tags = {key for key, tag in hashtags.items() if tag.posts <= _COMMON_TAG}
    keys = set().union(*graph.window(photo.post, tags, _COMMON_TAG).values()) - {photo.post.key}
    hidden = graph.hidden | {photo.lead_key} if photo.source.text else graph.hidden
    neighbours = tuple(
        Neighbour(other, {}, 0.0, other.tags & tags, None, False)
        for other in graph.photos(sorted(keys))
        if other.lead_key not in hidden
    )
    return Context(photo, neighbours, hashtags, hidden)


def _candidates(slot: Mark, names: Names) -> dict[str, float]:
    """The five commonest names of the slot's type."""
    matching = [
        one for one in names.accepted if (slot.fine or slot.kind) in (one.entity.fine, one.entity.kind)
    ]
    matching.sort(key=lambda one: not one.required)
    return {one.entity.id: _REQUIRED * one.required for one in matching[:MAX_CANDIDATES]}
