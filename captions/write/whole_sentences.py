"""The drafts that reuse a whole sentence: the desk's template, a batch's stamp, or a burst's caption."""

from collections.abc import Callable
from dataclasses import dataclass

from cutline.captions.archive import Archive, Record
from cutline.captions.choose.slots import Chooser
from cutline.captions.drafts import Draft, DraftClaim, Ground, Origin
from cutline.captions.gather.context import Context
from cutline.captions.gather.style import Introduction
from cutline.captions.mask import Mask
from cutline.captions.text.grammar import Parser
from cutline.captions.text.sentence import Sentence
from cutline.captions.write.fill import Unfillable, fill, with_setting
from cutline.captions.write.name_claims import date_claims, name_claims
from cutline.captions.write.templates import from_batch, from_caption

_BURST = 0.95
_STAMP = 0.7  # A description written for a whole batch need not fit each frame.
_GIVE = {"<Venue>": "--venue", "<Event>": "--event", "<City>": "--city", "<Team>": "--team"}


@dataclass(frozen=True)
class WholeSentences:
    archive: Archive
    context: Context
    chooser: Chooser
    mask: Mask
    style: Introduction
    date: float
    parser: Parser

    def draft(self, note: Callable[[str], None]) -> Draft | None:
        """`note` is told why a template could not be used."""
        photo = self.context.photo
        if template := photo.post.batch.template:
            try:
                return self._filled(from_batch(template, self.archive.types), "batch", "own", 1.0, None)
            except Unfillable as cause:
                note(f"the template was not used, since {_why(str(cause))}")
        for one in self.context.neighbours:
            ground: Ground = "burst" if one.burst else "stamp"
            if not (one.burst or one.record is photo):
                break
            sentence = from_caption(one.record, self.archive.entities(sorted(one.record.lead_entities)))
            try:
                if sentence:
                    return self._filled(
                        sentence, "neighbour", ground, _BURST if one.burst else _STAMP, one.record
                    )
            except Unfillable:
                continue
        return None

    def _filled(
        self, template: Sentence, origin: Origin, ground: Ground, chance: float, source: Record | None
    ) -> Draft:
        names = self.chooser.names
        filled = fill(template, self.chooser, self.style, self.parser)
        sentence = with_setting(filled.sentence, [one for one in names.accepted if one.is_stated], names)
        if self.mask.forbids(sentence.text):
            raise Unfillable("excluded")
        if left := [one for one in names.accepted if one.required and one.entity.id not in sentence.entities]:
            raise Unfillable(f"included {left[0].entity.name}")
        wording = DraftClaim("wording", sentence, chance, ground, (source,) if source else ())
        claims = (wording, *name_claims(sentence, names), *date_claims(self.date))
        doubts = tuple(
            f"the template is not whole, since {_why(slot)}" for slot in filled.empty if origin == "batch"
        )
        return Draft(origin, sentence, claims, template, source, doubts=doubts)


def _why(cause: str) -> str:
    if cause == "pronoun":
        return "its pronoun may not be this person's"
    if cause == "excluded":
        return "it says something that is excluded"
    if cause.startswith("included "):
        return f"it has no slot for {cause.removeprefix('included ')}"
    return f"the photo has no name for {cause}" + (f" (give {_GIVE[cause]})" if cause in _GIVE else "")
