"""Put a photo's names into a sentence that is kept whole: a template, a stamp, a burst's or a model's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cutline.captions.gather.style import Introduction
from cutline.captions.templates.from_left import has_positions, in_picture_order, in_rows, with_true_positions
from cutline.captions.templates.introductions import introduce_all
from cutline.captions.templates.slots import SlotFiller
from cutline.captions.text.finishing import undotted
from cutline.captions.text.grammar import Parser, agreement, article, cut, determiner, is_well_formed, tidy
from cutline.captions.text.name_frames import substitution, with_preposition
from cutline.captions.text.people_lists import Group, find_groups
from cutline.captions.text.sentence import Edit, Mark, Sentence
from cutline.captions.weigh.pronouns import possessive_of
from cutline.captions.weigh.scored_names import PLACES, Names, Scored
from cutline.models.text import lexicon

_PREPOSITION = (
    r"\b(?:at|in|on|of|for|from|during|near|inside|outside|aboard|against|with|by|beside|vs?\.?|versus)"
)
_GENERAL = {"SportsTeam": "a team", "BodyOfWater": "the water"} | {
    fine: f"{article(fine)} {fine.lower()}" for fine in ("Event", "Band", "Animal", "Vehicle", *lexicon.CRAFT)
}


class Unfillable(Exception):
    """The sentence cannot stand without a name that the photo lacks. The message is that slot."""


@dataclass(frozen=True)
class FilledSentence:
    sentence: Sentence
    empty: tuple[str, ...]  # The slots that got a general word or lost their phrase.


def fill(
    sentence: Sentence, chooser: SlotFiller, style: Introduction, parser: Parser, unnamed: bool = False
) -> FilledSentence:
    """Fill the slots. With `unnamed`, general words for people stay unless the photo's people fit."""
    names, groups = chooser.names, find_groups(sentence)
    chosen = chooser.choose(sentence, groups)
    edits, empty = [], []
    casts = in_picture_order(_casts(groups, chosen, names), sentence, names)
    for group, people in zip(groups, casts, strict=True):
        if unnamed and (not people or group.several != (len(people) > 1)):
            edits.append(Edit(group.start, group.end, sentence.text[group.start : group.end]))
        elif [one.entity.id for one in people] != group.entities:
            edits += recast(sentence, group, people, names, style, parser)
            empty += [_slot(group.members[0].mark)] * (not people)
    for mark, entity in chosen.items():
        if mark.kind != "Person" and (entity is None or entity != mark.entity):
            edits.append(
                substitution(sentence, mark, names.scored[entity].entity, True)
                if entity
                else _without_slot(sentence, mark)
            )
            empty += [_slot(mark)] * (not entity)
    edits += [
        _without_slot(sentence, mark)
        for mark in sentence.names
        if mark not in chosen and not names.admits(mark.entity or "")
    ]
    filled = with_true_positions(tidy(undotted(sentence.edit(edits))), names.rows)
    if empty and not (is_well_formed(filled) and " " in filled.text):
        raise Unfillable(empty[0])
    return FilledSentence(filled, tuple(dict.fromkeys(empty)))


def with_setting(sentence: Sentence, wanted: Sequence[Scored], names: Names) -> Sentence:
    """Add those of these events and places that the sentence lacks, one of a kind unless more are stated."""
    uses = {names.scored[one].use for one in sentence.entities}
    added: dict[str, list[Scored]] = {}
    for one in sorted(wanted, key=lambda one: not one.is_stated):
        use = one.use
        new = not one.is_person and one.entity.id not in sentence.entities and use != "thing"
        if new and (one.is_stated or not (use in uses or use in added)):
            added.setdefault(use, []).append(one)
    setting = Sentence()
    for use in ("event", *PLACES):
        for one in added.get(use, ()):
            setting += " " + with_preposition(one.entity, use)
    last = next(
        (mark for mark in sentence.marks if mark.kind is None and mark.end == len(sentence.text)), None
    )
    end = len(sentence.text[: last.start].rstrip(", ")) if last else len(sentence.text)
    return sentence.edit([Edit(end, end, setting)])


def _slot(mark: Mark) -> str:
    return f"<{ {'Facility': 'Venue', 'SportsTeam': 'Team'}.get(mark.fine or '', mark.fine or mark.kind) }>"


def _casts(groups: Sequence[Group], chosen: Mapping[Mark, str | None], names: Names) -> list[list[Scored]]:
    """The people for each group, with the rest in the first. A shortlisted one never fills a single slot."""
    casts = [
        [names.scored[one] for member in group.members if (one := chosen[member.mark])] for group in groups
    ]
    if casts and casts[0]:
        placed = {one.entity.id for cast in casts for one in cast}
        free = [one for one in names.cast if one.entity.id not in placed]
        casts[0] += [
            one for one in free if one.required or groups[0].several or one.entity.id not in names.shortlist
        ]
    return casts


def recast(
    sentence: Sentence,
    group: Group,
    people: Sequence[Scored],
    names: Names,
    style: Introduction,
    parser: Parser,
) -> list[Edit]:
    before, after = sentence.masked[: group.start], sentence.masked[group.end :]
    if not people and (joint := re.search(r" (?:with|by|and|beside|alongside) $", before)):
        return [cut(sentence, joint.start() + 1, group.end)]
    if people:
        # A template's own "<Team> keeper" has introduced the player.
        described = re.search(r"\x02(?:['’]s?)? (?:[a-z]+ )?$", before) or re.match(
            r" of (?:the )?\x02", after
        )
        introduce = partial(introduce_all, names=names, style=Introduction("", "") if described else style)
        new = (has_positions(sentence) and in_rows(people, names, introduce)) or introduce(people)
    else:
        mark = group.members[0].mark
        role = next(filter(None, map(lexicon.role_noun, f"{mark.role} {mark.fine}".split())), None)
        several = lexicon.inflect(role, "NNS") if role else "people"
        new = Sentence(several if group.several else f"{article(role or 'person')} {role or 'person'}")
    end = group.end + (after.startswith(",") and "," in sentence.masked[group.start : group.end])
    edits = [Edit(group.start, end, new.sub(",$") if re.match("['’]", after) else new)]
    if re.search(r"[\x01a-z]", before):
        return edits
    plural, parse = len(people) > 1 if people else group.several, parser(sentence.text)
    first = group.members[0].mark
    if plural != group.several or not first.entity:
        verbs = [
            one for one in agreement(parse, parse.head_of(first.start, first.end), plural) if one.start >= end
        ]
        edits += verbs or _next_verb(sentence, end, plural)
    owner = "their" if plural else possessive_of(people[0]) if people else None
    for found in re.finditer(r"\b(?:his|her) (?=[a-z])(?!and\b)", sentence.masked[end:]):
        start, stop = end + found.start(), end + found.end()
        edits.append(Edit(start, stop, determiner(sentence.masked[stop:], owner)))
    if re.search(r"\b(?:s?he|him|himself|herself)\b", sentence.masked[end:]) and not (
        owner and _is_own(owner, sentence)
    ):
        raise Unfillable("pronoun")
    return edits


def _is_own(possessive: str, sentence: Sentence) -> bool:
    other = r"\b(?:she|herself)\b" if possessive == "his" else r"\b(?:he|him|himself)\b"
    return possessive != "their" and not re.search(other, sentence.masked)


def _next_verb(sentence: Sentence, end: int, plural: bool) -> list[Edit]:
    """Make the word after a subject agree with it in number, where the parser took that verb for a noun."""
    following = re.match(r" ([a-z]+)\b", sentence.text[end:])
    lemma = following and following[1] not in lexicon.function_words() and lexicon.verb_of(following[1])
    if not (following and lemma) or following[1] not in (lemma, lexicon.inflect(lemma, "VBZ")):
        return []
    return [Edit(end + 1, end + following.end(), lemma if plural else lexicon.inflect(lemma, "VBZ"))]


def _without_slot(sentence: Sentence, mark: Mark) -> Edit:
    """Take an empty slot out, with its whole phrase."""
    before, after = sentence.masked[: mark.start], sentence.masked[mark.end :]
    modified = re.match(r"(?:['’]s?)? (?=\x01|([a-z]+))", after)
    if modified and (not modified[1] or (before and modified[1] not in lexicon.function_words())):
        bare = modified[1] and re.search(rf"{_PREPOSITION} $", before)
        return Edit(mark.start, mark.end + modified.end(), "the " if bare else "")
    if opener := re.search(rf"{_PREPOSITION} (?:the )?$", before):
        if after.startswith(", \2"):  # "At Heron Quay, Oxford" keeps its town.
            return Edit(opener.start(), mark.end + 2, "in ")
        return cut(sentence, opener.start(), mark.end)
    if before.endswith(", ") and not re.match(r" [a-z]", after):
        return cut(sentence, mark.start, mark.end)
    if general := _GENERAL.get(mark.fine or ""):
        return Edit(len(re.sub(r"\b[Tt]he $", "", before)), mark.end, general)
    raise Unfillable(_slot(mark))
