"""The `auto` method: gather → weigh → brief → write → check → mark. No step calls an earlier one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from cutline.captions.brief.background import background_of
from cutline.captions.brief.brief_names import date_fact
from cutline.captions.brief.build import ScoredFacts, build_brief
from cutline.captions.brief.title import own_title
from cutline.captions.check.checker import Checker, Refusal
from cutline.captions.drafts import WHOLE_SENTENCE, Draft
from cutline.captions.gather.bursts import burst_of, captioned_frames, representative_frame
from cutline.captions.gather.neighbours import Context, find_context, with_batch_description
from cutline.captions.gather.phrases import CaptionSplitter
from cutline.captions.gather.picture_evidence import PictureReading
from cutline.captions.gather.picture_similarity import alike_bursts, with_picture_likeness
from cutline.captions.gather.roster_members import code_texts, members_for, number_of, tagged_members
from cutline.captions.gather.style import house_style, style_sources
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mark.review_level import READY
from cutline.captions.methods.async_writer import AsyncWriter
from cutline.captions.methods.method import Method, MethodOptions, Outcome
from cutline.captions.recognition import reported_numbers
from cutline.captions.recognition.picture_reader import PictureReader, leads_with_readings
from cutline.captions.recognition.seen_names import SeenNames
from cutline.captions.recognition.text_evidence import transcription_sightings
from cutline.captions.templates.desk_template import TemplateFiller, template_of
from cutline.captions.templates.general_words import in_general_words
from cutline.captions.templates.reuse import reused_sentence
from cutline.captions.templates.slots import SlotFiller
from cutline.captions.templates.variables import record_values
from cutline.captions.weigh.actions import ActionScorer
from cutline.captions.weigh.calibration import Rankers
from cutline.captions.weigh.match_teams import with_match
from cutline.captions.weigh.name_probabilities import choose_names
from cutline.captions.weigh.occasion_and_place import SettingScorer
from cutline.captions.weigh.people import people_shown
from cutline.captions.weigh.scored_names import Names
from cutline.captions.weigh.subject import SubjectScorer
from cutline.captions.write.built_in import write_drafts
from cutline.captions.write.model_writer import ModelWriter, WriterResult
from cutline.core.records import IDLE_WEIGHT
from cutline.graph.review.stored_draft import StoredReply
from cutline.models.text.taggers import Taggers
from cutline.models.trained_model import TrainedModel
from cutline.models.vision.cached_models import Vision

_DRAFTS = 4  # The caption and its alternatives.


class Captioner(Method):
    """The `auto` method. `model` is a trained model, whose action is offered as another wording."""

    name = "auto"

    def __init__(
        self,
        graph: GraphReader,
        rankers: Rankers,
        taggers: Taggers,
        vision: Vision | None,
        options: MethodOptions,
        model: TrainedModel | None = None,
        reader: PictureReader | None = None,
        writing: AsyncWriter | None = None,
    ) -> None:
        super().__init__(graph, taggers, options)
        self._rankers, self._vision, self._reader, self._writing = rankers, vision, reader, writing
        self._model = model if model and _gives_actions(model) else None
        mask, self._splitter = options.mask, CaptionSplitter(graph)
        self._seen = SeenNames(graph, mask, options.boldness, options.roster_only)
        self._setting = SettingScorer(graph, self._splitter, mask, options.boldness, options.qcv)
        self._actions = ActionScorer(self._splitter, mask, self._wordnet, self.parser)
        describes = not (writing and writing.model)  # SmolVLM would take longer than many a server.
        self._subjects = SubjectScorer(vision, describes, mask, self._wordnet, self.parser)

    def captions(self, photos: Sequence[LinkedPost]) -> list[Outcome]:
        return self.start(photos)()

    def start(self, photos: Sequence[LinkedPost]) -> Callable[[], list[Outcome]]:
        """Start drafting one frame for each burst, or each frame whose own picture says who is in it."""
        bursts = alike_bursts(self._vision, photos, [burst_of(self._graph, photo) for photo in photos])
        leads = [
            representative_frame(self._graph, photo, burst)
            for photo, burst in zip(photos, bursts, strict=True)
        ]
        leads, views = leads_with_readings(self._reader, photos, leads)
        views = self._with_reported_numbers(leads, views)
        jobs = dict(zip(leads, zip(bursts, views, strict=True), strict=True))
        contexts = self.gather([(lead, burst) for lead, (burst, _) in jobs.items()])
        weighed = self._with_subjects(
            [self._weigh(one, view) for one, (_, view) in zip(contexts, jobs.values(), strict=True)]
        )
        options = self._options
        checkers = [
            self._checker(build_brief(one, options.mask, options.style, options.boldness, self.parser))
            for one in weighed
        ]
        earlier = self._writing.earlier([one.post.key for one in jobs]) if self._writing else {}
        waits = [
            self._ask(checker, lead, earlier.get(lead.post.key))
            for lead, checker in zip(jobs, checkers, strict=True)
        ]

        def finish() -> list[Outcome]:
            outcomes = dict(
                zip(jobs, map(self._marked, weighed, checkers, (wait() for wait in waits)), strict=True)
            )
            return [outcomes[lead].moved_to(photo.post) for photo, lead in zip(photos, leads, strict=True)]

        return finish

    def _with_reported_numbers(
        self, photos: Sequence[LinkedPost], views: Sequence[PictureReading]
    ) -> list[PictureReading]:
        """Ask a chosen model for shirt numbers, if there is a roster and nobody is named yet."""
        writing, asked = self._writing, {}
        for photo, view in (
            dict(zip(photos, views, strict=True)).items() if writing and writing.is_live else ()
        ):
            members = members_for(self._graph.rosters, photo.post)
            is_named = any(one.chance >= READY for one in view.sightings) or any(
                tagged_members(members, photo.post)
            )
            is_named |= any(
                one.kind == "Person" and one.weight > IDLE_WEIGHT
                for _, one in photo.mentions
                if one.field in ("tag", "field")
            )
            if writing and photo.post.image and any(map(number_of, members)) and not is_named:
                asked[photo] = (
                    writing.ask(photo.post, reported_numbers.INSTRUCTIONS, reported_numbers.QUESTION),
                    members,
                )
        found = {
            photo: tuple(reported_numbers.reported_sightings(self._graph, wait(), members))
            for photo, (wait, members) in asked.items()
        }
        return [
            replace(view, sightings=(*view.sightings, *found.get(photo, ())))
            for photo, view in zip(photos, views, strict=True)
        ]

    def gather(self, jobs: Sequence[tuple[LinkedPost, list[LinkedPost]]]) -> list[Context]:
        graph, weights = self._graph, self._rankers.neighbours
        contexts = [
            find_context(graph, photo, weights, captioned_frames(graph, photo, burst))
            for photo, burst in jobs
        ]
        contexts = with_picture_likeness(self._vision, contexts, weights)
        if self._model:
            self._model.extract_features(photo.post.image for photo, _ in jobs)
        return [
            with_batch_description(one) if graph.has_batch_description(one.photo) else one for one in contexts
        ]

    def _weigh(self, context: Context, view: PictureReading) -> ScoredFacts:
        graph, options, photo = self._graph, self._options, context.photo
        names = self._weigh_names(context, view)
        style = house_style(graph, style_sources(graph, context), self._splitter)
        style = replace(style, introduction=options.style.introduction or style.introduction)
        keys = [one.photo.post.key for one in context.neighbours]
        chooser = SlotFiller(graph.database, keys, names, options.qcv, options.relations)
        filler = reused = None
        if (template := template_of(context)) and options.mask.forbids(template):
            names = replace(
                names,
                notes=(*names.notes, "the template was not used, since it says something that is excluded"),
            )
        elif template:
            date = date_fact(context, style, options.style)
            values = record_values(photo.post, photo.post.taken if date else None) | (
                {"date": date.text} if date else {}
            )
            filler = TemplateFiller(template, photo, graph, chooser, options.mask, style.introduction, values)
        else:
            reused = reused_sentence(graph, context, chooser, options.mask, style.introduction, self.parser)
        verbs = self._actions.weigh(context, names, code_texts(graph.rosters, photo.post))
        if self._model and (descriptions := photo.post.image and self._model.describe(photo.post.image)):
            verbs += self._actions.of_model(
                in_general_words(descriptions[0].text, self._model.describer.config.slots), photo
            )
        return ScoredFacts(
            context,
            names,
            style,
            filler.people if filler else people_shown(context, names, self._splitter),
            None if filler else own_title(graph, context, names, options.mask),
            reused,
            self._setting.weigh(context, names),
            verbs,
            filler,
        )

    def _weigh_names(self, context: Context, view: PictureReading) -> Names:
        graph, options = self._graph, self._options
        words = self._rankers.words_of(context, self._wordnet)
        weights, mask = self._rankers.names, options.mask
        names = choose_names(
            graph,
            words,
            weights,
            mask,
            options.boldness,
            options.roster_only,
            options.relations,
            options.qcv,
        )
        rostered = self._reader.rostered(context.photo) if self._reader else set()
        view = self._reader.with_text(context.photo, view, names) if self._reader else view
        written = transcription_sightings(graph, options.review.transcription, names)
        view = replace(view, sightings=(*view.sightings, *written))
        names = self._seen.amended(names, view, context, rostered).in_order_of(options.review.listed)
        return with_match(graph, context, names, mask) if options.relations else names

    def _with_subjects(self, weighed: Sequence[ScoredFacts]) -> list[ScoredFacts]:
        """Choose a subject from the picture for each photo that has no people, title or template."""
        paths = [one.context.photo.post.image for one in weighed]
        seen = self._vision.readable(filter(None, paths)) if self._vision else set()
        lacking = [one for one in weighed if not (one.people or one.title or one.reused or one.filler)]
        found = self._subjects.weigh([(one.context, one.names) for one in lacking])
        shown = {one.context.photo: subject for one, subject in zip(lacking, found, strict=True)}
        return [
            replace(one, shown=shown.get(one.context.photo, one.shown), is_seen=path in seen)
            for one, path in zip(weighed, paths, strict=True)
        ]

    def _ask(
        self, checker: Checker, photo: LinkedPost, earlier: StoredReply | None
    ) -> Callable[[], WriterResult]:
        """Reuse an earlier reply or ask the model. Without a picture it would invent, so it is not asked."""
        if not (self._writing and checker.brief.has_picture and (earlier or self._writing.model)):
            return WriterResult
        writer = ModelWriter(checker)
        if earlier and (kept := writer.keep(earlier)):
            return lambda: kept
        return self._writing.start(writer, photo.post)

    def _marked(self, weighed: ScoredFacts, checker: Checker, written: WriterResult) -> Outcome:
        context, names = weighed.context, _with_notes(weighed.names, written)
        if not (drafts := self._drafts(checker, written.draft)):
            outcome = self._empty_outcome(context, names, _what_would_help(context.photo, self._vision))
        else:
            outcome = self._outcome(context, drafts, names, background_of(context, names, self._options.mask))
        writer = written.reply.writer if written.reply and drafts[0] is written.draft else None
        return replace(
            outcome,
            caption=replace(outcome.caption, writer=writer, tokens=written.tokens),
            reply=written.reply,
        )

    def _drafts(self, checker: Checker, written: Draft | None) -> list[Draft]:
        """The drafts that pass the checker, best first, rotated so that an editor's pick leads."""
        kept, drafts = self._options.review.wording, {WHOLE_SENTENCE: written} if written else {}
        for draft in write_drafts(checker.brief):
            if draft.wording not in drafts and (len(drafts) < _DRAFTS or draft.wording == kept):
                with suppress(Refusal):
                    checked = checker.check(draft)
                    if all(checked.sentence.text != one.sentence.text for one in drafts.values()):
                        drafts[draft.wording] = checked
        found, at = list(drafts.values()), list(drafts).index(kept) if kept in drafts else 0
        return [*found[at:], *found[:at]][:_DRAFTS]


def _gives_actions(model: TrainedModel) -> bool:
    """Whether a model can supply actions. One that learned names as words breaks down without them."""
    config = model.describer.config
    named = config.target in ("raw", "compressed")
    return config.saw_photos and not named and config.backbone.regions != "file"


def _with_notes(names: Names, written: WriterResult) -> Names:
    """Add a note on why the model's caption is not used, and shortlist the person that it was refused for."""
    if refusal := written.refusal:
        note = f"the model's caption was refused, since {refusal.cause}, so this is the built-in draft"
        shortlist = tuple(dict.fromkeys([*names.shortlist, *filter(None, [refusal.person])]))
        return replace(names, notes=(note, *names.notes), shortlist=shortlist)
    if written.failure:
        return replace(
            names, notes=("the model gave no caption, so this is the built-in draft", *names.notes)
        )
    return names


def _what_would_help(photo: LinkedPost, vision: Vision | None) -> str:
    helps = "add keywords or --tag, give --event, --venue or --city, or caption a photo that shares its tags"
    if photo.post.image and vision is None:
        helps += ", or leave out --no-vision"
    return f"nothing to go on: {helps}"
