"""The photo's own title, where it reads as the start of a caption."""

import re

from cutline.captions.gather.neighbours import Context
from cutline.captions.graph_reader import GraphReader
from cutline.captions.mask import Mask
from cutline.captions.text.date_wording import DATE
from cutline.captions.text.grammar import cut, is_well_formed, tidy
from cutline.captions.text.sentence import Mark, Sentence
from cutline.captions.weigh.scored_names import Names
from cutline.ingest.text.keyword_names import is_housekeeping
from cutline.models.text import lexicon

_LONGEST = 200
_CATALOGUE_NUMBER = re.compile(r" ?\[[^\[\]]*\]| ?\((?:[Nn]o\. ?)?\d+(?: of \d+)?\)| #?\d{3,}$")
_SLUG = re.compile(r"_|\w-\w+-\w+-|[A-Za-z]\d{3}|\d{5}")


def own_title(graph: GraphReader, context: Context, names: Names, mask: Mask) -> Sentence | None:
    """The photo's title, or None if it is a slug, a code, all capitals or part of a hidden caption."""
    photo, source = context.photo, context.photo.source
    if photo.post.image and any(one.photo.source.title == source.title for one in context.shoot):
        return None  # It is the whole shoot's, and says nothing of this frame.
    if source.text or not 0 < len(source.title) <= _LONGEST or mask.forbids(source.title):
        return None
    is_timed = photo.post.files and photo.post.taken and photo.post.taken.precision == "second"
    is_players = any(one.listed and one.entity.id not in photo.lead_entities for one in names.cast)
    if (
        is_players
        or (photo.post.batch.teams and not photo.lead_entities & {one.entity.id for one in names.cast})
        or (is_timed and graph.shares_title(photo.post))
    ):
        return None  # It is the match's slug, or the shoot's.
    if any(one not in names.scored or names.scored[one].barred for one in photo.lead_entities):
        return None
    marks = (Mark(m.start, m.end, m.kind, one, names.scored[one].entity.fine) for one, m in photo.in_lead)
    title = Sentence(source.title, tuple(marks))
    if photo.post.taken:  # It is written again, in the house style.
        ends = (found for found in DATE.finditer(title.masked) if not title.masked[found.end() :].strip(" ."))
        title = title.edit(cut(title, *found.span()) for found in ends)
    title = tidy(
        title.sub(_CATALOGUE_NUMBER).sub(r"(?<![A-Z])\.$").sub(r"(?<=[\x02a-z]{4})\. (?=\x02)", ", ")
    )
    words = re.findall(r"[^\W\d_]+", title.text)
    worded = (
        source.language == "en" or all(map(lexicon.is_common, words)) or not re.search(r"\w", title.masked)
    )
    if not (words and worded and is_well_formed(title)) or title.text.isupper() or _SLUG.search(title.text):
        return None
    return None if is_housekeeping(title.text) else title
