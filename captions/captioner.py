"""The `auto` method: context → names → template → fill → wording."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from cutline.captions.archive import Archive, Record
from cutline.captions.calibration import Rankers
from cutline.captions.candidates import own_names
from cutline.captions.context import Context, find_context
from cutline.captions.drafts import Draft, fill, weigh
from cutline.captions.grammar import tidy
from cutline.captions.mask import Mask
from cutline.captions.names import Names, choose_names
from cutline.captions.plain import plain_sentence
from cutline.captions.review import doubts, name_rows
from cutline.captions.rows import Caption
from cutline.captions.sentence import Sentence, series
from cutline.captions.slots import Chooser
from cutline.captions.support import is_borne_out
from cutline.captions.templates import Template, from_batch, from_caption, from_scene
from cutline.captions.wording import alt_text, finish
from cutline.core.records import Post
from cutline.core.settings import Style
from cutline.ingest.tags import is_equipment
from cutline.models import lexicon
from cutline.models.taggers import Taggers
from cutline.models.vision import Vision

METHOD = "auto"
_BORROWED = 8  # Neighbours' sentences tried for each photo.
_ALIKE = 0.6  # Below this likeness of look, a neighbour's wording does not fit the picture.
_PLAIN_FIT = 0.0
_SCENE_FIT = 0.2


@dataclass(frozen=True)
class Options:
    """`qcv` and `relations` are switched off only to measure what they earn."""

    mask: Mask
    style: Style
    boldness: float
    roster_only: bool
    qcv: bool = True
    relations: bool = True


@dataclass(frozen=True)
class Outcome:
    """A caption and all that led to it. The first draft is the one chosen."""

    caption: Caption
    context: Context
    names: Names
    drafts: tuple[Draft, ...]


class Captioner:
    def __init__(
        self, archive: Archive, rankers: Rankers, taggers: Taggers, vision: Vision | None, options: Options
    ) -> None:
        self._archive, self._rankers, self._vision, self._options = archive, rankers, vision, options
        self._parser = lru_cache(4_096)(lambda text: taggers.english.parse([text])[0])

    def caption(self, photo: Record) -> Outcome:
        options = self._options
        context = find_context(self._archive, photo, self._rankers.neighbours, self._vision)
        names = choose_names(
            self._archive, context, self._rankers.names, options.mask, options.boldness, options.roster_only
        )
        drafts = sorted(self._drafts(context, names), key=lambda draft: -draft.score)
        caption = self._caption(photo, drafts[0], names) if drafts else _nothing(photo, names, self._vision)
        return Outcome(caption, context, names, tuple(drafts))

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
        alone = scene is not None and not any(mark.fine == "People" for mark in scene.sentence.marks)
        if plain := plain_sentence(names, people=not (names.shown_singly or alone)):
            yield weigh(Template(tidy(plain), "plain", _PLAIN_FIT), tidy(plain), names)
        elif not (borrowed or described) and (tagged := _from_tags(context.photo, options.mask)):
            yield Draft(Template(tagged, "plain", 0.0), tagged, 0.0)

    def _borrowed(self, context: Context) -> Iterator[Template]:
        pictured = any(neighbour.look is not None for neighbour in context.neighbours)
        fitting = [one for one in context.neighbours if not pictured or (one.look or 0) >= _ALIKE]
        for neighbour in [one for one in fitting if one.record.source.language == "en"][:_BORROWED]:
            record = neighbour.record
            sentence = from_caption(record, self._archive.entities(record.led), self._parser)
            if sentence and (neighbour.burst or is_borne_out(sentence, neighbour, context)):
                fit = 1.0 if neighbour.burst else neighbour.closeness
                yield Template(sentence, "neighbour", fit, record, frozenset(own_names(record, context)))

    def _scene(self, image: str | None) -> Template | None:
        description = self._vision.scene(image) if self._vision and image else None
        sentence = from_scene(description, self._parser) if description else None
        return Template(sentence, "scene", _SCENE_FIT) if sentence else None

    def worded(self, draft: Draft, post: Post) -> str:
        """The draft as it would be published. Until now its date is only a stand-in."""
        finished = finish(draft.sentence, post, self._options.style, self._parser)
        if self._options.mask.forbids(finished.text):  # The credit names somebody who is excluded.
            finished = finished.sub(r" \([^()]*\)$")
        return finished.text

    def _caption(self, photo: Record, draft: Draft, names: Names) -> Caption:
        post = photo.post
        reason = "; ".join(doubts(photo, draft, names)) or None
        return Caption(
            id=post.id,
            image=post.image,
            caption=self.worded(draft, post),
            template=draft.template.sentence.with_slots(),
            method=METHOD,
            needs_review=reason is not None,
            reason=reason,
            names=name_rows(self._archive, photo, draft, names),
            shortlist=tuple(names.scored[one].entity.name for one in names.shortlist),
            alt_text=alt_text(draft.sentence, self._parser),
        )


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


def _nothing(photo: Record, names: Names, vision: Vision | None) -> Caption:
    helps = "add keywords or --tag, give --event, --venue or --city, or caption a photo that shares its tags"
    if photo.post.image and vision is None:
        helps += ", or leave out --no-vision"
    reason = "; ".join([*names.notes, f"nothing to go on: {helps}"])
    shortlist = tuple(names.scored[one].entity.name for one in names.shortlist)
    return Caption(photo.post.id, photo.post.image, None, None, METHOD, True, reason, shortlist=shortlist)
