"""The names in a text, each with what the sentence says of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cutline.core.records import FIRM_WEIGHT, Field, Mention
from cutline.core.spelling import squash
from cutline.ingest.text.clean import sentences
from cutline.ingest.text.cross_references import short_for
from cutline.ingest.text.headings import DATED_HEADING, is_person_heading, person_mention
from cutline.ingest.text.known_names import short_key
from cutline.ingest.text.name_spans import NameWord, find_runs, split_words
from cutline.ingest.text.name_types import (
    abbreviates,
    bare,
    could_be_person,
    end_of_numbered,
    guess_type,
    head_word,
    is_acronym,
    is_initial,
    is_lone_surname,
    is_model,
    is_numeral,
    is_person_or_place,
    is_role,
    shortens,
)
from cutline.ingest.text.sentence_types import KINDS, NameInUse, describes_role, is_placed
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type
from cutline.models.text.language import language_of
from cutline.models.text.parse import Parse
from cutline.models.text.wordnet import WordNet

_TOWN = 100_000  # People.
_OTHER_LABELS = {"MISC", "EVENT", "PRODUCT", "WORK_OF_ART"}
_ROLE_AFTER = re.compile(r", (?:an? |the )?((?:[\w.-]+ ){0,3}?[\w-]+)(?=[,;.]|$| (?:of|for|at|is|and) )")
_OF_TEAM = re.compile(r"(?: \(?#?\d{1,2}\)?)?,? (?:of|from) (?:the )?")
_UNIT_NUMBER = re.compile(r"\)[ -]\d{1,3}[A-Z]?(?=[,;'’]|\.(?!\d)|$| [a-z])")
_BEFORE_ROLE = re.compile(r"(?:['’]s?|\)| \([^()]{1,40}\))? ")


def english_mentions(parse: Parse, field: Field, tags: Collection[str], wordnet: WordNet) -> list[Mention]:
    """The mentions in an English text, skipping later sentences in other languages. `tags` holds tag keys."""
    found: list[Mention] = []
    position = 0
    for sentence in (one for line in parse.text.splitlines() for one in sentences(line)):
        start = parse.text.index(sentence, position)
        position = start + len(sentence)
        if start and language_of(sentence) != "en":
            continue
        words = split_words(parse, start, position)
        headings = [
            replace(person_mention(one[0], field), start=one.start(), end=one.end())
            for one in DATED_HEADING.finditer(parse.text, start, position)
            if is_person_heading(one[0])
        ]
        named: list[Mention] = []
        for first, last in (part for run in find_runs(words, tags) for part in _parts(words, *run, tags)):
            use = NameInUse(parse, words, first, last, named[-1] if named else None, wordnet)
            if not any(one.start <= use.start < one.end for one in headings):
                named += filter(None, [_mention(use, field)])
        named = sorted([*named, *headings], key=lambda one: one.start)
        found += _related(parse.text, _with_unit_numbers(parse.text, named), wordnet)
    return found


def foreign_mentions(parse: Parse, field: Field) -> list[Mention]:
    """The names as a tagger for the text's own language gives them."""
    return [
        Mention(name, squash(name), KINDS.get(span.label, "Miscellaneous"), field, span.start, span.end)
        for span in parse.spans
        if (span.label in KINDS or span.label in _OTHER_LABELS)
        and len(squash(name := parse.text[span.start : span.end])) > 1
    ]


def _parts(
    words: Sequence[NameWord], first: int, last: int, tags: Collection[str]
) -> Iterator[tuple[int, int]]:
    """The names in a run. "Red Sox Pitcher Joe Kelly" holds two, and a role that is neither."""
    texts = [word.text for word in words[first:last]]
    if not texts:
        return
    if len(texts) > 1 and bare(texts[-1]) in lexicon.PICTURES and is_acronym(texts[-2]):
        texts, last = texts[:-1], last - 1
    if (cut := end_of_numbered(texts)) < len(texts):
        yield from _parts(words, first, first + cut, tags)
        yield from _parts(words, first + cut, last, tags)
        return
    for index in reversed(range(len(texts))):
        rest = texts[index + 1 :]
        loose = bare(texts[index]) in lexicon.LOOSE_ROLES and _is_full_name(rest)
        if index > 1 and is_initial(texts[index - 1]):
            continue  # "Ann M. Bishop".
        if not (is_role(texts[index]) or loose) or _is_full_name(texts[max(0, index - 1) :]):
            continue
        is_plural = lexicon.role_noun(texts[index]) != bare(texts[index])
        if (
            index
            and not rest
            and is_plural
            and first
            and words[first - 1].text == "the"
            and not is_acronym(texts[0])
        ):
            continue  # "The Texas Rangers" are a team.
        personal = _is_full_name(rest) or (is_person_or_place(rest) and not is_placed(words, first))
        if rest and (not could_be_person(rest) or (head_word(texts) and not personal)):
            continue
        lead = index
        while lead and describes_role(texts[:lead]):
            lead -= 1
        yield from _parts(words, first, first + lead, tags)
        if rest:
            yield first + index + 1, last
        return
    known = squash("".join(texts)) in tags or place_type("".join(texts))
    if not known and bare(texts[0]) not in lexicon.SHIP_PREFIXES:
        for cut in range(1, len(texts)):
            left, right = texts[:cut], texts[cut:]
            after_name = squash("".join(left)) in tags or not lexicon.is_common(left[-1])
            # A rank such as "3rd Class" stands before the name, and a keyword shows where that begins.
            is_rank = cut == 1 and first and words[first - 1].text[0].isdigit() and lexicon.is_common(left[0])
            is_person = (
                (is_rank or squash("".join(right)) in tags) and _is_full_name(right) and not head_word(right)
            )
            if (
                (is_person and lexicon.is_common(left[-1]) and not lexicon.is_given_name(left[-1]))
                or _is_owner(left, right)
                or (_stands_alone(left, tags) and _stands_alone(right, tags))
                or (
                    after_name
                    and _is_full_name(right)
                    and not is_lone_surname(right)
                    and not (is_initial(left[-1]) or lexicon.is_given_name(left[-1]) or head_word(right))
                )
            ):
                yield first, first + cut
                yield from _parts(words, first + cut, last, tags)
                return
    if not (len(texts) == 1 and (is_initial(texts[0]) and len(texts[0]) < 3)):
        yield first, last


def _is_owner(left: Sequence[str], right: Sequence[str]) -> bool:
    """Whether `left` is the owner of `right`, as in "Navy MH-60" and "ESA Rosetta" but not "FC Porto"."""
    if is_model(right[0]):
        return lexicon.HEADS.get(head_word(left) or "") == "Organization"
    short = len(left) == 1 and len(left[0]) > 2 and is_acronym(left[0]) and "." not in left[0]
    named = right[0].istitle() and not lexicon.is_common(right[0]) and not place_type(right[0], _TOWN)
    return (
        short and bare(left[0]) not in lexicon.HEADS and (named or (len(right) > 1 and is_numeral(right[-1])))
    )


def _is_full_name(texts: Sequence[str]) -> bool:
    guess = guess_type(texts) if len(texts) > 1 else None
    return guess is not None and guess.kind == "Person" and guess.weight > 1 and not is_role(texts[0])


def _stands_alone(texts: Sequence[str], tags: Collection[str]) -> bool:
    if len(texts) == 1 and bare(texts[0]) in lexicon.SUFFIXES:
        return False
    coded = len(texts) == 1 and len(texts[0]) > 2 and texts[0].isupper() and texts[0][0].isalpha()
    return coded or (squash("".join(texts)) in tags and not all(map(lexicon.is_common, texts)))


def _mention(use: NameInUse, field: Field) -> Mention | None:
    name, text = use.name, use.parse.text
    if region := use.region:
        alias = squash(region.name)
        return Mention(region.name, alias, "Location", field, use.start, use.end, region.fine, FIRM_WEIGHT)
    if len(squash(name)) < 2 or (use.is_fragment and not use.may_be_surname):
        return None
    guess = use.guess()
    mention = Mention(name, squash(name), guess.kind, field, use.start, use.end, guess.fine, guess.weight)
    if guess.kind != "Person":
        frame = _frame(use.words, use.first, use.last)
        # No table has every surname, so the linker looks for a bearer of any word that nothing explains.
        unknown = guess.weight < 1 and name.isalpha() and name.istitle() and not lexicon.is_common(name)
        lone = unknown and not (frame or "").startswith("the ")
        return replace(mention, frame=frame, stands_for=short_key(use.texts, use.wordnet), surname_only=lone)
    role = use.role
    nouns = [lexicon.role_noun(word.text) for word in reversed(role)]
    if after := _ROLE_AFTER.match(text, use.end):
        nouns.append(lexicon.role_noun(after[1].split()[-1]))
    noun = next(filter(None, nouns), None)
    return replace(
        mention,
        role=text[role[0].start : role[-1].end] if role else None,
        fine=noun.capitalize() if noun else None,
        weight=FIRM_WEIGHT if noun else guess.weight,
        surname_only=is_lone_surname(use.texts),
    )


def _frame(words: Sequence[NameWord], first: int, last: int) -> str | None:
    """The words around a name as a reusable template, such as "the {}", or None."""
    before = words[first - 1] if first and words[first].joined else None
    after = [word for word in words[last : last + 2] if word.joined] if words[last : last + 1] else []
    nouns = [word for word in after[:1] if word.pos in ("NOUN", "PROPN", "ADJ") and words[last].joined]
    if before and before.text.lower() == "the":
        if not nouns:
            return "the {}"
        single = nouns[0].tag == "NN" and nouns[0].text.islower() and not is_role(nouns[0].text)
        closed = len(after) < 2 or after[1].pos not in ("NOUN", "PROPN")
        return f"the {{}} {nouns[0].text}" if single and closed else None
    return "{}" if before and before.pos == "ADP" and not nouns else None


def _with_unit_numbers(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Merge a name, its bracketed acronym and a number into one mention: "Scout Troop (ST) 12"."""
    result: list[Mention] = []
    for mention in mentions:
        number = _UNIT_NUMBER.match(text, mention.end)
        if number and result and text[result[-1].end : mention.start] == " (" and is_acronym(mention.text):
            name = text[result[-1].start : number.end()]
            result[-1] = replace(result[-1], text=name, alias=squash(name), end=number.end())
        else:
            result.append(mention)
    return result


def _related(text: str, mentions: Sequence[Mention], wordnet: WordNet) -> list[Mention]:
    """One sentence's mentions, with acronyms tied to their long forms and people to their teams."""
    result = list(mentions)
    for index, (left, right) in enumerate(pairwise(mentions)):
        between = text[left.end : right.start]
        if between == " (" and text[right.end : right.end + 1] == ")":
            hull = left.fine == "Ship" and right.text.isupper()  # "The carrier Alma (LPD 26)".
            if hull or _is_short_form(right.text, left.text):
                result[index + 1] = short_for(right, left)
            elif abbreviates(left.text, right.text.split()):
                result[index] = short_for(left, right)
        if right.role and _BEFORE_ROLE.fullmatch(between.removesuffix(f"{right.role} ")):
            if between == f" {right.role} ":
                left = result[index] = _as_team(result[index], right, wordnet)
            if left.kind != "Person":
                result[index + 1] = replace(right, affiliation=left.alias)
        elif left.kind == "Person" and right.kind != "Person" and _OF_TEAM.fullmatch(between):
            result[index] = replace(result[index], affiliation=right.alias)
    return result


def _is_short_form(short: str, long: str) -> bool:
    """Whether `short` abbreviates `long`. With an added number it does not: "Polar Survey Flight (PSF-2)"."""
    words = long.split()
    alike = re.findall(r"\d+", short) == re.findall(r"\d+", long) or not re.search(r"[ -]\d", short)
    return alike and (abbreviates(short, words) or shortens(short, words))


def _as_team(name: Mention, member: Mention, wordnet: WordNet) -> Mention:
    """Retype the name before a role: a team before a player's, and a band or a town before a musician's."""
    role, surely_person = (member.fine or "").lower(), name.kind == "Person" and name.weight >= 1.5
    open_type = not surely_person and name.fine in (None, "City", "Organization")
    if open_type and wordnet.is_a(role, "athlete", "player") and name.fine != "Organization":
        return replace(name, kind="Organization", fine="SportsTeam", weight=FIRM_WEIGHT, surname_only=False)
    if open_type and name.fine is None and wordnet.is_a(role, "musician") and name.kind != "Location":
        return replace(name, kind="Organization", fine="Band", weight=2, surname_only=False)
    if name.kind == "Person" and not surely_person:
        return replace(name, kind="Organization", weight=1, surname_only=False)
    return name
