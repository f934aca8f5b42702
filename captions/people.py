"""Step 4, second half: rewrite a sentence's people. A role and a pronoun go with their person."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cutline.captions.grammar import Parser, agreement, article, cut, cut_phrase
from cutline.captions.groups import Group
from cutline.captions.names import Names, Scored
from cutline.captions.sentence import Edit, Mark, Sentence, series
from cutline.captions.templates import Template
from cutline.models import lexicon
from cutline.models.parse import Parse

_THEIR = {"his": "their", "her": "their", "himself": "themselves", "herself": "themselves"}
_THEY = {"he", "she", "him", "her"}


def introduce(person: Scored, names: Names) -> Sentence:
    """A person with their own role, after their team if that may be named."""
    entity = person.entity
    name = Sentence.name(entity.name, "Person", entity.id, entity.fine)
    if not person.role:
        return name
    for team in (names.scored.get(one) for one in person.teams[:1]):
        if team and team.accepted and team.entity.kind != "Location":
            return (
                Sentence.name(team.entity.name, team.entity.kind, team.entity.id, team.entity.fine)
                + f" {person.role} "
                + name
            )
    return f"{person.role} " + name


def rewrite_people(
    template: Template,
    groups: Sequence[Group],
    chosen: Mapping[Mark, str | None],
    names: Names,
    tags: frozenset[str],
    parser: Parser,
) -> list[Edit] | None:
    """The edits that put the chosen people in, or general words. None where the sentence cannot take them."""
    sentence = template.sentence
    parse = parser(sentence.text)
    unplaced = [
        one
        for one in names.accepted
        if one.is_person and (one.candidate.own or one.required) and one.entity.id not in chosen.values()
    ]
    edits: list[Edit] = []
    changed: list[Group] = []
    for group in groups:
        was = [member.mark.entity for member in group.members]
        now = [entity for member in group.members if (entity := chosen[member.mark])]
        several = len(was) > 1 or group.members[0].mark.fine == "People"
        if now and len(groups) == 1:
            # The photo's other people join the group. One of several is never picked for a single slot.
            now += [
                one.entity.id
                for one in unplaced
                if one.required or one.entity.id not in names.shortlist or several
            ]
        if template.origin == "scene" and several != (len(now) > 1):
            now = []
        if now == was:
            continue
        changed.append(group)
        head = parse.head_of(group.members[0].mark.start, group.members[0].mark.end)
        if now:
            new = series([introduce(names.scored[entity], names) for entity in now])
        elif template.origin == "scene":
            edits.append(Edit(group.start, group.end, sentence.text[group.start : group.end]))
            continue
        elif parse.tokens[head].dep in ("appos", "compound", "nmod") and not group.members[0].mark.role:
            edits.append(cut(sentence, group.start, group.end))
            continue
        else:
            new = Sentence(_general(group, several, names, tags, template.origin == "batch"))
        end = group.end
        if "," in sentence.text[group.members[-1].start : end] or len(was) > 1:
            end += bool(re.match(r"[,;] (?![\x01-\x03]|and\b|who\b)", sentence.masked[end:]))
        edits.append(Edit(group.start, end, new))
        plural = len(now) > 1 if now else several
        joined = parse.tokens[head].dep == "conj" or re.match(r",? and ", sentence.text[group.end :])
        if not joined and (plural != several or template.origin != "neighbour"):
            edits += _verbs(sentence, parse, head, end, plural)
    if changed and template.origin != "batch":
        for edit in _pronouns(sentence, parse, changed[0].start):
            if edit is None:
                return None
            edits.append(edit)
    return edits


def _general(group: Group, several: bool, names: Names, tags: frozenset[str], stated: bool) -> str:
    """A role stays only if the photo's tags, or its shortlist, bear it out."""
    mark = group.members[0].mark
    roles = [
        role for word in f"{mark.role or ''} {mark.fine or ''}".split() if (role := lexicon.role_noun(word))
    ]
    listed = {names.scored[one].entity.fine for one in names.shortlist}
    for role in roles:
        if stated or {role, f"{role}s"} & tags or role.capitalize() in listed:
            return lexicon.inflect(role, "NNS") if several else f"{article(role)} {role}"
    return "people" if several else "a person"


def _verbs(sentence: Sentence, parse: Parse, head: int, end: int, plural: bool) -> list[Edit]:
    """Agreement by the parse; or, where it took a verb for a noun, of the word after a subject."""
    if edits := [edit for edit in agreement(parse, head, plural) if edit.start >= end]:
        return edits
    following = re.match(r" ([a-z]+)\b", sentence.text[end:])
    if not following or parse.tokens[head].dep in ("pobj", "dobj"):
        return []
    word = following[1]
    lemma = next(
        (
            form
            for form in (word, word[:-1], word[:-2])
            if word in (form, lexicon.inflect(form, "VBZ")) and lexicon.is_verb(form)
        ),
        None,
    )
    if lemma is None or word in lexicon.function_words():
        return []
    return [Edit(end + 1, end + following.end(), lemma if plural else lexicon.inflect(lemma, "VBZ"))]


def _pronouns(sentence: Sentence, parse: Parse, since: int) -> Iterator[Edit | None]:
    """Nothing is known of a new person's gender. "His" becomes "their", and a clause with "he" goes."""
    masked = sentence.masked
    for index, token in enumerate(parse.tokens):
        word = token.text.lower()
        if masked[token.start] < " " or token.start < since:
            continue
        if word in _THEIR and (word != "her" or token.tag == "PRP$"):
            yield Edit(token.start, token.end, _THEIR[word])
        elif word in _THEY:
            yield cut_phrase(sentence, parse, index)
