"""A whole sentence for a photo: the desk's template, a batch's stamp, or the caption of its burst."""

from collections.abc import Callable
from dataclasses import dataclass

from cutline.captions.archive import Archive, Record
from cutline.captions.brief.record import Ground
from cutline.captions.gather.context import Context
from cutline.captions.gather.style import Introduction
from cutline.captions.mask import Mask
from cutline.captions.templates.fill import Unfillable, fill, with_setting
from cutline.captions.templates.parse import from_batch, from_caption
from cutline.captions.templates.slots import Chooser
from cutline.captions.text.grammar import Parser
from cutline.captions.text.sentence import Sentence

_GIVE = {"<Venue>": "--venue", "<Event>": "--event", "<City>": "--city", "<Team>": "--team"}


@dataclass(frozen=True)
class Reused:
    """`sentence` is `template` with the photo's names in it. Its date is still a stand-in."""

    sentence: Sentence
    template: Sentence
    ground: Ground
    source: Record | None
    doubts: tuple[str, ...]


@dataclass(frozen=True)
class SentenceReuser:
    archive: Archive
    context: Context
    chooser: Chooser
    mask: Mask
    style: Introduction
    parser: Parser

    def find(self, note: Callable[[str], None]) -> Reused | None:
        """`note` is told why a template could not be used."""
        photo = self.context.photo
        if template := photo.post.batch.template:
            try:
                return self._filled(from_batch(template, self.archive.types), "own", None)
            except Unfillable as cause:
                note(f"the template was not used, since {_why(str(cause))}")
        for one in self.context.neighbours:
            if not (one.burst or one.record is photo):
                break
            sentence = from_caption(one.record, self.archive.entities(sorted(one.record.lead_entities)))
            try:
                if sentence:
                    return self._filled(sentence, "burst" if one.burst else "stamp", one.record)
            except Unfillable:
                continue
        return None

    def _filled(self, template: Sentence, ground: Ground, source: Record | None) -> Reused:
        names = self.chooser.names
        filled = fill(template, self.chooser, self.style, self.parser)
        sentence = with_setting(filled.sentence, [one for one in names.accepted if one.is_stated], names)
        if self.mask.forbids(sentence.text):
            raise Unfillable("excluded")
        if left := [one for one in names.accepted if one.required and one.entity.id not in sentence.entities]:
            raise Unfillable(f"included {left[0].entity.name}")
        doubts = tuple(
            f"the template is not whole, since {_why(slot)}" for slot in filled.empty if not source
        )
        return Reused(sentence, template, ground, source, doubts)


def _why(cause: str) -> str:
    if cause == "pronoun":
        return "its pronoun may not be this person's"
    if cause == "excluded":
        return "it says something that is excluded"
    if cause.startswith("included "):
        return f"it has no slot for {cause.removeprefix('included ')}"
    return f"the photo has no name for {cause}" + (f" (give {_GIVE[cause]})" if cause in _GIVE else "")
