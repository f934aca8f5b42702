"""Fill each template, and weigh the results against each other."""

from dataclasses import dataclass

from cutline.captions.closeness import likeness
from cutline.captions.grammar import Parser, is_sound, strands_words, tidy
from cutline.captions.groups import find_groups
from cutline.captions.people import rewrite_people
from cutline.captions.scored import Names, Scored
from cutline.captions.sentence import Edit, Sentence
from cutline.captions.setting import PLACES, distinct, part_of, setting
from cutline.captions.slots import Chooser
from cutline.captions.templates import Template
from cutline.captions.things import close_gaps, substitution
from cutline.captions.wording import undotted
from cutline.core.records import Post
from cutline.core.spelling import squash, words

_LEAST_WORDS = 3
_SURE_PLACE = 0.6  # A borrowed sentence gains a place or an event only from this probability up.
_WORDING = 1.5  # The worth of good wording, beside that of the right names.
_SENTENCE = 0.1  # What a person's sentence is worth, however little it fits.
_CUT = 0.02  # Each name taken out of it is a risk to its grammar.
_OWN_PERSON = 3.0  # Leaving out the photo's own person is as bad as leaving out this many other names.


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
    if template.post and strands_words(filled, template.post.lead, parser):
        return None
    if template.post and len(set(sentence.entities) - set(filled.entities)) > len(filled.entities) + 1:
        return None  # It was about other things, and so are the words that are left.
    filled = _with_setting(undotted(filled), template, names)
    sound = is_sound(filled) and len(filled.text.split()) >= _LEAST_WORDS and not _repeats_a_person(filled)
    return filled if sound or template.origin == "batch" else None


def _repeats_a_person(sentence: Sentence) -> bool:
    """Whether somebody is named in full twice."""
    people = [mark for mark in sentence.names if mark.kind == "Person" and mark.entity]
    in_full = [mark.entity for mark in people if " " in sentence.spelling(mark)]
    return len(set(in_full)) < len(in_full)


def _with_setting(sentence: Sentence, template: Template, names: Names) -> Sentence:
    """Add the place or event that the sentence lacks. The desk's own wording gains only what is required."""
    used = [names.scored[entity] for entity in sentence.entities]
    filled = {part_of(one) for one in used}
    if any(one.entity.kind == "Location" for one in used):
        filled |= {"venue", *PLACES} - {"City"} if filled.isdisjoint(PLACES) else {"venue", *PLACES}
    if " during " in sentence.masked:
        filled.add("event")
    spare = [
        one
        for one in names.accepted
        if one not in used
        and not one.is_person
        and (
            one.required
            or template.origin in ("scene", "model")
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

    def worth(one: Scored) -> float:
        return _OWN_PERSON if one.is_person and one.candidate.own else 1.0

    used = [names.scored[entity] for entity in sentence.entities]
    wanted = sum(worth(one) * one.probability for one in names.accepted)
    expected = 2 * sum(worth(one) * one.probability for one in used) / (sum(map(worth, used)) + wanted + 1)
    wording = template.fit
    if template.post:
        wording *= likeness(template.post.lead, sentence.text)
        lost = set(template.sentence.entities) - set(sentence.entities)
        wording += _SENTENCE - _CUT * len(lost)
    return Draft(template, sentence, expected + _WORDING * wording)
