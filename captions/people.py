"""Step 4, second half: rewrite a sentence's people. A role and a pronoun go with their person."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cutline.captions.grammar import Parser, agreement, article, cut, cut_phrase
from cutline.captions.groups import Group
from cutline.captions.introductions import introduce, pronoun_of
from cutline.captions.scored import Names
from cutline.captions.sentence import Edit, Mark, Sentence, series
from cutline.captions.templates import Template
from cutline.models import lexicon
from cutline.models.parse import Parse

_PRONOUNS = {
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "her", "herself"),
    "they": ("they", "them", "their", "themselves"),
}
_CASES = {"he": 0, "she": 0, "him": 1, "her": 1, "his": 2, "himself": 3, "herself": 3}
_PLACING = ("at", "in", "on", "during", "with", "inside", "aboard", "near", "outside")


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
    edits: list[Edit] = []
    changed: list[tuple[Group, list[str]]] = []
    for group, now in zip(groups, _casts(template, groups, chosen, names), strict=True):
        if template.origin == "scene" and (not now or group.several != (len(now) > 1)):
            edits.append(Edit(group.start, group.end, sentence.text[group.start : group.end]))
        elif now != group.entities:
            found = _recast(template, group, now, names, tags, parse)
            if found is None:
                return None
            edits += found
            changed.append((group, now))
    if changed and template.origin != "batch":
        group, now = changed[0]
        subject = group is groups[0] and len(now) == 1
        pronoun = pronoun_of(names.scored[now[0]]) if subject else "they"
        edits += _pronouns(sentence, parse, group.start, pronoun)
    return edits


def _casts(
    template: Template, groups: Sequence[Group], chosen: Mapping[Mark, str | None], names: Names
) -> list[list[str]]:
    """Who stands in each group."""
    casts = [[entity for member in group.members if (entity := chosen[member.mark])] for group in groups]
    featured = [index for index, group in enumerate(groups) if template.features(group) or len(groups) == 1]
    if len(featured) != 1 or not casts[featured[0]]:
        return casts
    [main] = featured
    group, accepted = groups[main], {one.entity.id: one for one in names.accepted}
    # The photo's other people join the group. One of a shortlist is never picked for a single slot.
    casts[main] += [
        identifier
        for identifier, one in accepted.items()
        if one.is_person
        and identifier not in casts[main]
        and (one.required or one.candidate.own)
        and (one.required or identifier not in names.shortlist or group.several)
    ]
    displaced = [one for one in group.entities if one in accepted and one not in casts[main]]
    for index, other in enumerate(groups):
        if index != main:
            # In "A waits for teammates B and C", B's place in the list goes to A when B becomes the subject.
            swaps = other.several and set(other.entities) & set(casts[main])
            rest = [one for one in casts[index] if one not in casts[main]]
            casts[index] = list(dict.fromkeys(rest + displaced)) if swaps else rest
    return casts


def _recast(
    template: Template, group: Group, now: Sequence[str], names: Names, tags: frozenset[str], parse: Parse
) -> list[Edit] | None:
    sentence, first = template.sentence, group.members[0].mark
    head = parse.head_of(first.start, first.end)
    before, after = sentence.masked[: group.start], sentence.masked[group.end :]
    described = bool(re.search(r"[\w\x02)] $", before)) and parse.tokens[
        parse.covering(group.start - 2, group.start - 1)[0]
    ].pos in ("NOUN", "PROPN", "ADJ", "DET", "NUM")
    if after[:1] in ("-", "/") or before[-1:] in ("-", "/"):
        return None
    if now:
        if described and (group.several != (len(now) > 1) or not set(now) & set(group.entities)):
            return None  # What stands before the name was said of somebody else.
        new = series([introduce(names.scored[entity], names) for entity in now])
    elif template.origin == "batch" or (group.start == 0 and _goes_on(after)):
        new = Sentence(_general(group, names, tags, template.origin == "batch"))
    elif group.start == 0:
        return None
    elif parse.tokens[head].dep == "appos" and not first.role and not group.several:
        return [cut(sentence, group.start, group.end)]
    elif parse.tokens[head].dep in ("pobj", "conj") and re.search(
        r"\b(?:with|by|and|beside|alongside) $", before
    ):
        edit = cut_phrase(sentence, parse, head)
        return (
            [edit] if edit and edit.start < group.start and edit.end >= group.members[-1].mark.end else None
        )
    elif described or not _may_be_nameless(parse.tokens[head].dep, before, after):
        return None
    else:
        new = Sentence(_general(group, names, tags, False))
    end = group.end
    if "," in sentence.text[group.members[-1].start : end] or group.several:
        end += bool(re.match(r"[,;] (?![\x01-\x03]|and\b|who\b|[a-z]+ing\b)", after))
    elif not now and group.start == 0:  # No comma between a general subject and its verb.
        end += bool(re.match(r", (?![a-z]+(?:ing|ed)\b)[a-z]", after)) and after.split()[1] not in _PLACING
    if re.match(r"['’]s?\b", after):
        new = new.sub(",$")
    edits = [Edit(group.start, end, new)]
    plural = len(now) > 1 if now else group.several
    joined = parse.tokens[head].dep == "conj" or re.match(r",? and ", after)
    if not joined and (plural != group.several or template.origin != "neighbour"):
        edits += _verbs(sentence, parse, head, end, plural)
    return edits


def _goes_on(after: str) -> bool:
    """Whether a subject is followed by what it does or where it is, and not by more about who it is."""
    following = re.match(r"(?:,|['’]s?)? ([a-z]+)\b(?!['’])", after)
    if not following or following[1] in ("and", "both", "all", "of", "from", "who"):
        return False
    word, noun_follows = following[1], re.match(r", [a-z]+ (?:[A-Z\x02]|[a-z]+,)", after)
    acts = bool({"VERB", "AUX"} & lexicon.parts_of_speech(word)) and not lexicon.role_noun(word)
    return after[0] in "'’" or (not noun_follows and (acts or word in _PLACING))


def _may_be_nameless(dep: str, before: str, after: str) -> bool:
    """ "A person" can act or be acted on. Anywhere else it reads as a hole in the sentence."""
    if dep.startswith("nsubj"):
        return _goes_on(after)
    spoken_to = dep == "pobj" and bool(re.search(r"\b(?:to|at) $", before))
    return (dep in ("dobj", "dative") or spoken_to) and not re.search(r"[,;:] $", before) and after[:1] != ","


def _general(group: Group, names: Names, tags: frozenset[str], stated: bool) -> str:
    """A role stays only if the photo's tags, or its shortlist, bear it out."""
    mark = group.members[0].mark
    roles = [
        role for word in f"{mark.role or ''} {mark.fine or ''}".split() if (role := lexicon.role_noun(word))
    ]
    listed = {names.scored[one].entity.fine for one in names.shortlist}
    for role in roles:
        if stated or {role, f"{role}s"} & tags or role.capitalize() in listed:
            return lexicon.inflect(role, "NNS") if group.several else f"{article(role)} {role}"
    return "people" if group.several else "a person"


def _verbs(sentence: Sentence, parse: Parse, head: int, end: int, plural: bool) -> list[Edit]:
    """Agreement by the parse; or, where it took a verb for a noun, of the word after a subject."""
    if edits := [edit for edit in agreement(parse, head, plural) if edit.start >= end]:
        return edits
    following = re.match(r" ([a-z]+)\b", sentence.text[end:])
    if not following or parse.tokens[head].dep in ("pobj", "dobj"):
        return []
    word = following[1]
    if word in ("is", "are"):
        return [Edit(end + 1, end + following.end(), "are" if plural else "is")]
    forms = (word, word[:-1], word[:-2])
    lemma = next(
        (
            form
            for form in forms
            if lexicon.is_base_verb(form) and word in (form, lexicon.inflect(form, "VBZ"))
        ),
        None,
    )
    if lemma is None or word in lexicon.function_words():
        return []
    return [Edit(end + 1, end + following.end(), lemma if plural else lexicon.inflect(lemma, "VBZ"))]


def _pronouns(sentence: Sentence, parse: Parse, since: int, pronoun: str) -> Iterator[Edit]:
    masked = sentence.masked
    for index, token in enumerate(parse.tokens):
        word = token.text.lower()
        if word in _CASES and masked[token.start] >= " " and token.start >= since:
            new = _PRONOUNS[pronoun][2 if token.tag == "PRP$" else _CASES[word]]
            yield Edit(token.start, token.end, new)
            if new == "they":
                yield from agreement(parse, index, True)
