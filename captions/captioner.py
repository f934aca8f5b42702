"""The `auto` method: context → names → template → fill → wording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cutline.captions.archive import Archive, Record
from cutline.captions.bursts import burst_of, captioned_frames, lead_of
from cutline.captions.calibration import Rankers
from cutline.captions.candidates import own_names
from cutline.captions.context import Context, find_context, with_stamp
from cutline.captions.drafts import Draft, fill, weigh
from cutline.captions.general import with_marks
from cutline.captions.grammar import tidy
from cutline.captions.mask import Mask
from cutline.captions.method import Method, Options, Outcome
from cutline.captions.names import choose_names
from cutline.captions.plain import plain_sentence
from cutline.captions.scored import Names
from cutline.captions.scrub import scrub
from cutline.captions.sentence import Sentence, series
from cutline.captions.slots import Chooser
from cutline.captions.support import is_borne_out, is_witnessed
from cutline.captions.templates import Template, from_batch, from_caption, from_scene
from cutline.ingest.tags import is_equipment
from cutline.models import lexicon
from cutline.models.taggers import Taggers
from cutline.models.trained import TrainedModel
from cutline.models.vision import Vision

_BORROWED = 8  # Neighbours' sentences tried for each photo.
_ALIKE = 0.6  # Below this likeness of look, a neighbour's wording does not fit the picture.
_PLAIN_FIT = 0.0
_SCENE_FIT = 0.2
_MODEL_FIT = 0.3  # Times its words' mean probability, so only a sure model outranks the scene.


class Captioner(Method):
    """`model` is a template model, which serves as one more source of wording."""

    name = "auto"

    def __init__(
        self,
        archive: Archive,
        rankers: Rankers,
        taggers: Taggers,
        vision: Vision | None,
        options: Options,
        model: TrainedModel | None = None,
    ) -> None:
        super().__init__(archive, taggers, options)
        self._rankers, self._vision, self._model = rankers, vision, model
        # The frames of a burst come one after another.
        self._burst: list[Record] = []
        self._last: Outcome | None = None

    def captions(self, photos: Sequence[Record]) -> list[Outcome]:
        return self._vision.together(self.caption, photos) if self._vision else super().captions(photos)

    def caption(self, photo: Record) -> Outcome:
        archive = self._archive
        if all(frame.post.key != photo.post.key for frame in self._burst):
            self._burst = burst_of(archive, photo, self._vision)
        burst = self._burst
        if (lead := lead_of(archive, photo, burst)).post.key != photo.post.key:
            found = self._drafted(lead, burst)
            post = photo.post
            return replace(found, caption=replace(found.caption, id=post.id, image=post.image, key=post.key))
        return self._drafted(photo, burst)

    def _drafted(self, photo: Record, burst: list[Record]) -> Outcome:
        if self._last and self._last.caption.key == photo.post.key:
            return self._last
        options, archive = self._options, self._archive
        frames = captioned_frames(archive, photo, burst)
        context = find_context(archive, photo, self._rankers.neighbours, self._vision, frames)
        context = with_stamp(context) if archive.is_stamped(photo) else context
        names = choose_names(
            self._archive, context, self._rankers.names, options.mask, options.boldness, options.roster_only
        )
        drafts = sorted(self._drafts(context, names), key=lambda draft: -draft.score)
        if drafts:
            caption = self._row(photo, drafts[0], names)
        else:
            caption = self._empty_row(photo.post, names, _what_would_help(photo, self._vision))
        self._last = Outcome(caption, context, names, tuple(drafts))
        return self._last

    def _drafts(self, context: Context, names: Names) -> Iterator[Draft]:
        post, options = context.photo.post, self._options
        keys = [neighbour.record.post.key for neighbour in context.neighbours]
        chooser = Chooser(self._archive.database, keys, names, options.qcv, options.relations)
        required = {one.entity.id for one in names.accepted if one.required}

        def drafted(template: Template | None) -> list[Draft]:
            sentence = fill(template, chooser, post, self._parser) if template else None
            if not (template and sentence) or options.mask.forbids(sentence.text):
                return []
            return [weigh(template, sentence, names)] if required <= set(sentence.entities) else []

        if post.batch.template and (
            given := drafted(Template(from_batch(post.batch.template), "batch", 1.0))
        ):
            yield from given
            return
        borrowed = [draft for template in self._borrowed(context) for draft in drafted(template)]
        yield from borrowed
        own = {one.entity.id for one in names.accepted if one.is_person and one.candidate.own}
        own -= set(names.shortlist)
        suited = any(own <= set(draft.sentence.entities) for draft in borrowed)
        scene = None if suited else self._scene(post.image)
        yield from (described := drafted(scene))
        yield from (generated := [draft for one in self._generated(context, scene) for draft in drafted(one)])
        alone = scene is not None and not any(mark.fine == "People" for mark in scene.sentence.marks)
        if plain := plain_sentence(names, people=not (names.shown_singly or alone)):
            yield weigh(Template(tidy(plain), "plain", _PLAIN_FIT), tidy(plain), names)
        elif not (borrowed or described or generated) and (tagged := _from_tags(context.photo, options.mask)):
            yield Draft(Template(tagged, "plain", 0.0), tagged, 0.0)

    def _borrowed(self, context: Context) -> Iterator[Template]:
        pictured = any(neighbour.look is not None for neighbour in context.neighbours)
        sure = [one for one in context.neighbours if one.burst or one.record is context.photo]
        fitting = [
            one for one in context.neighbours if not pictured or one in sure or (one.look or 0) >= _ALIKE
        ]
        for neighbour in [one for one in fitting if one.record.source.language == "en"][:_BORROWED]:
            record = neighbour.record
            sentence = from_caption(record, self._archive.entities(record.led), self._parser)
            if sentence and (neighbour in sure or is_borne_out(sentence, neighbour, context)):
                fit = 1.0 if neighbour.burst else neighbour.closeness
                yield Template(sentence, "neighbour", fit, record, frozenset(own_names(record, context)))

    def _scene(self, image: str | None) -> Template | None:
        description = self._vision.scene(image) if self._vision and image else None
        sentence = from_scene(description, self._parser) if description else None
        return Template(sentence, "scene", _SCENE_FIT) if sentence else None

    def _generated(self, context: Context, scene: Template | None) -> Iterator[Template]:
        if not (self._model and (image := context.photo.post.image)):
            return
        texts = [one.record.lead for one in context.neighbours if (one.look or 0) >= _ALIKE]
        texts += [scene.sentence.text] if scene else []
        blueprint = self._model.describer.blueprint
        if blueprint.saw_photos and blueprint.target in ("coarse", "fine"):
            for description in self._model.describe(image) or ():
                sentence = scrub(with_marks(description.text, blueprint.slots), None, self._parser)
                if sentence and is_witnessed(sentence, context.photo, texts):
                    yield Template(sentence, "model", _MODEL_FIT * description.likelihood)


def _from_tags(photo: Record, mask: Mask) -> Sentence | None:
    """The last resort. Only tags of ordinary words are quoted, since any other might be a name."""
    named = {mention.text.lower() for _, mention in photo.mentions}
    tags = [
        tag
        for tag in dict.fromkeys(tag.lstrip("#").lower() for tag in photo.post.tags)
        if tag
        and all(map(lexicon.is_common, tag.split()))
        and not (tag in named or is_equipment(tag) or mask.forbids(tag))
    ]
    return "A photo tagged " + series([Sentence(f"“{tag}”") for tag in tags[:3]]) if tags else None


def _what_would_help(photo: Record, vision: Vision | None) -> str:
    helps = "add keywords or --tag, give --event, --venue or --city, or caption a photo that shares its tags"
    if photo.post.image and vision is None:
        helps += ", or leave out --no-vision"
    return f"nothing to go on: {helps}"
