"""The `auto` method: gather → weigh → choose → write → mark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.captions.archive import Archive, Record
from cutline.captions.choose.action import Action
from cutline.captions.choose.kept_wording import WHOLE_SENTENCE, is_offered, with_wording, wording_of
from cutline.captions.choose.places import losing_rivals, without_losers
from cutline.captions.choose.plan import Plan
from cutline.captions.choose.planner import choose_plan, completed
from cutline.captions.choose.slots import Chooser
from cutline.captions.choose.title import own_title
from cutline.captions.choose.weighed import Weighed
from cutline.captions.drafts import Draft
from cutline.captions.gather.bursts import burst_of, captioned_frames, lead_of
from cutline.captions.gather.context import Context, find_context, with_stamp
from cutline.captions.gather.model_offers import gives_actions, model_offers
from cutline.captions.gather.offers import caption_sources, gather_offers
from cutline.captions.gather.phrasebook import Phrasebook
from cutline.captions.gather.picture_questions import (
    alike_bursts,
    checked_scenes,
    looked_at,
    preferences,
    ruled_out,
)
from cutline.captions.gather.style import HouseStyle, house_style, style_sources
from cutline.captions.methods.method import Method, MethodOptions, Outcome
from cutline.captions.see.seen_names import SeenNames
from cutline.captions.see.sightings import UNREAD, View
from cutline.captions.see.viewer import Viewer, viewed_leads
from cutline.captions.text.phrase import Phrase
from cutline.captions.weigh.action_chances import rival_wordings, with_keywords, with_picture
from cutline.captions.weigh.calibration import Rankers
from cutline.captions.weigh.date_chance import date_chance
from cutline.captions.weigh.match import with_match
from cutline.captions.weigh.name_chances import choose_names
from cutline.captions.weigh.name_phrases import name_options
from cutline.captions.weigh.phrase_chances import Scales
from cutline.captions.weigh.scene_phrases import scene_options
from cutline.captions.write.background import background_of
from cutline.captions.write.compose import Composer
from cutline.captions.write.whole_sentences import WholeSentences
from cutline.models.text.taggers import Taggers
from cutline.models.trained_model import TrainedModel
from cutline.models.vision.cached_models import Vision

_ALTERNATIVES = 3
_KNOWN_SUBJECT = 0.25


@dataclass(frozen=True)
class Chosen:
    """`whole` is a draft that reuses a whole sentence, and so needs no plan."""

    evidence: Weighed
    style: HouseStyle
    losers: set[str]
    plan: Plan
    whole: Draft | None


class Captioner(Method):
    """`model` is a trained model, which serves as one more source of actions."""

    name = "auto"

    def __init__(
        self,
        archive: Archive,
        rankers: Rankers,
        taggers: Taggers,
        vision: Vision | None,
        options: MethodOptions,
        model: TrainedModel | None = None,
        viewer: Viewer | None = None,
    ) -> None:
        super().__init__(archive, taggers, options)
        self._rankers, self._vision, self._taggers = rankers, vision, taggers
        self._model = model if model and gives_actions(model) else None
        self._phrasebook = Phrasebook(archive, taggers)
        self._viewer = viewer
        self._seen = SeenNames(archive, options.mask, options.boldness, options.roster_only)

    def captions(self, photos: Sequence[Record]) -> list[Outcome]:
        """One frame is drafted for each burst, unless the frames' own pictures say who is in them."""
        bursts = alike_bursts(self._vision, photos, [burst_of(self._archive, photo) for photo in photos])
        leads = [lead_of(self._archive, photo, burst) for photo, burst in zip(photos, bursts, strict=True)]
        leads, views = viewed_leads(self._viewer, photos, leads)
        jobs = dict(zip(leads, zip(bursts, views, strict=True), strict=True))
        contexts = self.gather([(lead, burst) for lead, (burst, _) in jobs.items()])
        weighed = self._held_to_pictures(
            [self.weigh(context, view) for context, (_, view) in zip(contexts, jobs.values(), strict=True)]
        )
        chosen = self._with_seen_subjects(list(map(self._choose, weighed)))
        chosen = self._with_scenes(chosen, [view for _, view in jobs.values()])
        outcomes = dict(zip(jobs, map(self._write, chosen), strict=True))
        return [outcomes[lead].moved_to(photo.post) for photo, lead in zip(photos, leads, strict=True)]

    def gather(self, jobs: Sequence[tuple[Record, list[Record]]]) -> list[Context]:
        archive, weights = self._archive, self._rankers.neighbours
        contexts = [
            find_context(archive, photo, weights, captioned_frames(archive, photo, burst))
            for photo, burst in jobs
        ]
        contexts = looked_at(self._vision, contexts, weights)
        if self._model:
            self._model.look_at(photo.post.image for photo, _ in jobs)
        contexts = [with_stamp(one) if archive.is_stamped(one.photo) else one for one in contexts]
        self._phrasebook.load(source.record for context in contexts for source in caption_sources(context))
        return contexts

    def weigh(self, context: Context, view: View = UNREAD) -> Weighed:
        archive, options, wordnet = self._archive, self._options, self._taggers.wordnet
        words = self._rankers.words_of(context, wordnet)
        names = choose_names(
            archive,
            words,
            self._rankers.names,
            options.mask,
            options.boldness,
            options.roster_only,
            options.relations,
            options.qcv,
        )
        rostered = self._viewer.rostered(context.photo) if self._viewer else set()
        view = self._viewer.with_text(context.photo, view, names) if self._viewer else view
        names = self._seen.amended(names, view, context, rostered)
        if options.relations:
            names = with_match(archive, context, self._phrasebook, names, options.mask)
        offers = gather_offers(archive, context, self._phrasebook, wordnet)
        if self._model:
            offers += model_offers(self._model, context, self._phrasebook)
        found = Scales(words, names, options.mask, self._rankers.phrases).weigh(offers)
        found = [*with_keywords(found, offers, context, wordnet), *name_options(names, context.photo)]
        return Weighed(words, names, tuple(found), wordnet, options.boldness)

    def _held_to_pictures(self, weighed: Sequence[Weighed]) -> list[Weighed]:
        rivals = [rival_wordings(one.options) for one in weighed]
        shares = preferences(
            self._vision, [(one.photo.post.image, found) for one, found in zip(weighed, rivals, strict=True)]
        )
        return [
            replace(one, options=tuple(with_picture(one.options, found, share, one.words.context)))
            for one, found, share in zip(weighed, rivals, shares, strict=True)
        ]

    def _choose(self, evidence: Weighed) -> Chosen:
        archive, options, context = self._archive, self._options, evidence.words.context
        models = style_sources(archive, context)
        self._phrasebook.load(models)
        style = house_style(archive, models, self._phrasebook)
        keys = [one.record.post.key for one in context.neighbours]
        chooser = Chooser(archive.database, keys, evidence.names, options.qcv, options.relations)
        notes = list(evidence.names.notes)
        whole = WholeSentences(
            archive, context, chooser, options.mask, style.introduction, date_chance(context), self._parser
        ).draft(notes.append)
        losers = losing_rivals(evidence, archive.database, options.qcv)
        names = replace(without_losers(evidence.names, losers), notes=tuple(notes))
        evidence = replace(evidence, names=names)
        return Chosen(evidence, style, losers, self._plan(evidence, losers), whole)

    def _plan(self, evidence: Weighed, losers: set[str]) -> Plan:
        return choose_plan(evidence, own_title(evidence.photo, evidence.names, self._options.mask), losers)

    def _with_seen_subjects(self, chosen: Sequence[Chosen]) -> list[Chosen]:
        """A keyword of the whole shoot need not be in this frame. Where it is not, the next best is taken."""
        doubted = [_doubted_subject(one) for one in chosen]
        asked = [
            (one.evidence.photo.post.image, subject.sentence.text if subject else "")
            for one, subject in zip(chosen, doubted, strict=True)
        ]
        result = []
        for one, subject, wrong in zip(chosen, doubted, ruled_out(self._vision, asked), strict=True):
            if subject and wrong:
                evidence = replace(one.evidence, unseen=subject.stems)
                one = replace(one, evidence=evidence, plan=self._plan(evidence, one.losers))
            result.append(one)
        return result

    def _with_scenes(self, chosen: Sequence[Chosen], views: Sequence[View]) -> list[Chosen]:
        """Only where the library has no action to give is a vision model asked for one."""
        kept = self._options.wording
        images = [
            one.evidence.photo.post.image
            if _lacks_action(one) or (kept and not is_offered(kept, one.evidence))
            else None
            for one in chosen
        ]
        # The built-in model takes five times as long as reading the numbers, to say that a runner runs.
        hurried = not (self._vision and self._vision.has_own_eye)
        asked = [
            None if hurried and view.has_entrants and all(each.is_read for each in one.plan.cast) else image
            for one, view, image in zip(chosen, views, images, strict=True)
        ]
        scenes = checked_scenes(self._vision, asked, [one.evidence.words.context for one in chosen])
        result = []
        for one, scene in zip(chosen, scenes, strict=True):
            evidence = one.evidence
            scales = Scales(evidence.words, evidence.names, self._options.mask, self._rankers.phrases)
            seen = scene_options(scene, self._phrasebook, scales, evidence.wordnet)
            evidence = replace(evidence, options=(*evidence.options, *seen))
            result.append(
                replace(one, evidence=evidence, plan=self._plan(evidence, one.losers)) if seen else one
            )
        return result

    def _write(self, chosen: Chosen) -> Outcome:
        context, names = chosen.evidence.words.context, chosen.evidence.names
        if not (drafts := self._wordings(chosen)):
            return self._empty_outcome(context, names, _what_would_help(context.photo, self._vision))
        background = background_of(context, names, self._options.mask)
        outcome = self._outcome(context, list(drafts.values()), names, background)
        return replace(outcome, wordings=tuple(drafts))

    def _wordings(self, chosen: Chosen) -> dict[str, Draft]:
        """The best first. After the one that an editor has picked come the others in turn, as on a wheel."""
        evidence, kept = chosen.evidence, self._options.wording
        composer = Composer(evidence, chosen.style, date_chance(evidence.words.context))
        composed = [(wording_of(plan), composer.compose(plan)) for plan in _plans(chosen)]
        drafts = _distinct([(WHOLE_SENTENCE, chosen.whole), *composed])
        if kept in drafts:
            pairs, at = list(drafts.items()), list(drafts).index(kept)
            return dict(pairs[at:] + pairs[:at])
        if kept and (plan := with_wording(chosen.plan, kept, evidence, chosen.losers)):
            return _distinct([(wording_of(plan), composer.compose(plan)), *drafts.items()])
        return drafts


def _plans(chosen: Chosen) -> list[Plan]:
    """The plan, the same with each likeliest other action, and with none."""
    plan = chosen.plan
    actions: list[Action | None] = [*[one for one in plan.others if one != plan.action][:_ALTERNATIVES]]
    if plan.action and (plan.cast or plan.action.option.offer.origin != "caption"):
        actions = [*actions[: _ALTERNATIVES - 1], None]
    return [plan, *(completed(replace(plan, action=one), chosen.evidence, chosen.losers) for one in actions)]


def _distinct(drafts: Sequence[tuple[str, Draft | None]]) -> dict[str, Draft]:
    found: dict[str, Draft] = {}
    for wording, draft in drafts:
        if draft and all(draft.sentence.text != one.sentence.text for one in found.values()):
            found.setdefault(wording, draft)
    return dict(list(found.items())[: 1 + _ALTERNATIVES])


def _doubted_subject(chosen: Chosen) -> Phrase | None:
    """One that a caption describes. A picture cannot confirm a bare name, a town or an event."""
    plan = chosen.plan
    if chosen.whole or plan.subject is None or plan.subject.offer.source is None or plan.is_empty:
        return None
    phrase = plan.subject.phrase
    visible = not phrase.main.marks and chosen.evidence.wordnet.sort(phrase.main.text) in ("thing", "animal")
    return phrase if visible else None


def _lacks_action(chosen: Chosen) -> bool:
    plan, evidence = chosen.plan, chosen.evidence
    if chosen.whole or plan.title or len(plan.cast) > 1:
        return False
    if plan.action and plan.action.option.offer.source:
        return evidence.is_unlike and not plan.cast and plan.action.option.ground == "captions"
    if not any(one.look is not None for one in evidence.words.context.neighbours) or evidence.is_unlike:
        return True
    # A photo that looks alike has a caption, and knows the scene better than a vision model does.
    if plan.cast or evidence.names.shortlist:
        return False
    if plan.subject is None or plan.is_empty or evidence.unseen:
        return True
    return evidence.opens(plan.subject) < _KNOWN_SUBJECT


def _what_would_help(photo: Record, vision: Vision | None) -> str:
    helps = "add keywords or --tag, give --event, --venue or --city, or caption a photo that shares its tags"
    if photo.post.image and vision is None:
        helps += ", or leave out --no-vision"
    return f"nothing to go on: {helps}"
