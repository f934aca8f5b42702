"""Fill each template, and weigh the results against each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline.captions.grammar import Parser, is_sound, tidy
from cutline.captions.groups import find_groups
from cutline.captions.names import Names
from cutline.captions.people import rewrite_people
from cutline.captions.sentence import Edit, Sentence
from cutline.captions.setting import distinct, role_of, setting
from cutline.captions.slots import Chooser
from cutline.captions.templates import Template
from cutline.captions.things import close_gaps, substitution
from cutline.captions.wording import undotted
from cutline.core.records import Post
from cutline.core.spelling import squash, words

_LEAST_WORDS = 3
_SURE_PLACE = 0.6  # A borrowed sentence gains a place or an event only from this probability up.
_WORDING = 1.0  # The worth of good wording, beside that of the right names.


@dataclass(frozen=True)
class Draft:
    template: Template
    sentence: Sentence
    score: float


def fill(template: Template, chooser: Chooser, post: Post, parser: Parser) -> Sentence | None:
    """The template with this photo's names, or None where it cannot take them and stay sound."""
    sentence, names = template.sentence, chooser.names
    groups = find_groups(sentence)
    chosen = chooser.choose(template, groups)
    tags = frozenset(squash(word) for tag in post.keywords for word in (tag, *words(tag)))
    edits = rewrite_people(template, groups, chosen, names, tags, parser)
    if edits is None:
        return None
    for mark, entity in chosen.items():
        if mark.kind == "Person" or entity == mark.entity:
            continue
        if entity:
            edits.append(
                substitution(sentence, mark, names.scored[entity].entity, template.origin == "batch")
            )
        else:  # Its name may be likely, and still wrong in this slot.
            edits.append(
                Edit(mark.start, mark.end, Sentence.name(sentence.spelling(mark), mark.kind, "", mark.fine))
            )
    filled = close_gaps(tidy(sentence.edit(edits)), {one.entity.id for one in names.accepted}, parser)
    if filled is None:
        return None
    filled = _with_setting(undotted(filled), template, names)
    sound = template.origin == "batch" or (is_sound(filled) and len(filled.text.split()) >= _LEAST_WORDS)
    return filled if sound else None


def _with_setting(sentence: Sentence, template: Template, names: Names) -> Sentence:
    """Add the place or event that the sentence lacks. The desk's own wording gains only what is required."""
    used = [names.scored[entity] for entity in sentence.entities]
    filled = {role_of(one.entity) for one in used}
    if filled & {"City", "Region", "Country"}:
        filled |= {"City", "Region", "Country"}
    spare = [
        one
        for one in names.accepted
        if one not in used
        and not one.is_person
        and (
            one.required
            or template.origin == "scene"
            or (template.origin == "neighbour" and one.probability >= _SURE_PLACE)
        )
    ]
    where = setting(distinct(spare, sentence.text), filled)
    date = next(
        (mark for mark in sentence.marks if mark.kind is None and mark.end == len(sentence.text)), None
    )
    if date and where:
        start = len(sentence.text[: date.start].rstrip(", "))
        return sentence.edit([Edit(start, start, where)])
    return sentence + where


def weigh(template: Template, sentence: Sentence, names: Names) -> Draft:
    """The F1 that its names can expect, plus the fit of its wording as far as that survived."""
    chances: Sequence[float] = [names.scored[entity].probability for entity in sentence.entities]
    expected = 2 * sum(chances) / (len(chances) + sum(one.probability for one in names.accepted) + 0.5)
    kept = 1.0
    if template.post:
        before, after = set(words(template.post.lead)), set(words(sentence.text))
        kept = len(before & after) / len(before)
    return Draft(template, sentence, expected + _WORDING * template.fit * kept)
