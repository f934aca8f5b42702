"""The names in a text, each with its type and with what the sentence says of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cutline.core.records import Field, Kind, Mention
from cutline.core.spelling import squash
from cutline.ingest.text.clean import sentences
from cutline.ingest.text.name_spans import NameWord, find_runs, split_words
from cutline.ingest.text.name_types import (
    Guess,
    abbreviates,
    bare,
    could_be_person,
    guess_type,
    head_word,
    is_acronym,
    is_initial,
    is_person_or_place,
    is_role,
    small_town,
    without_suffix,
)
from cutline.models.text import lexicon
from cutline.models.text.parse import Parse

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("PERSON", "PER"), "Person"),
    **dict.fromkeys(("GPE", "LOC", "FAC", "LOCATION"), "Location"),
    **dict.fromkeys(("ORG", "ORGANIZATION"), "Organization"),
}
_OTHER_LABELS = {"MISC", "EVENT", "PRODUCT", "WORK_OF_ART"}
_ROLE_AFTER = re.compile(r", (?:an? |the )?((?:[\w.-]+ ){0,3}?[\w-]+)(?=[,;.]|$| (?:of|for|at|is|and) )")
_OF_TEAM = re.compile(r"(?: \(?#?\d{1,2}\)?)?,? (?:of|from) (?:the )?")
_UNIT_NUMBER = re.compile(r"\)[ -]\d{1,3}[A-Z]?(?=[,;'’]|\.(?!\d)|$| [a-z])")
_BEFORE_ROLE = re.compile(r"(?:['’]s?|\)| \([^()]{1,40}\))? ")


def english_mentions(parse: Parse, field: Field, tags: Collection[str]) -> list[Mention]:
    """`tags` holds the keys of the post's own tags."""
    found: list[Mention] = []
    position = 0
    for sentence in sentences(parse.text):
        start = parse.text.index(sentence, position)
        position = start + len(sentence)
        words = split_words(parse, start, position)
        named = [
            _mention(parse, words, first, last, field)
            for run in find_runs(words, tags)
            for first, last in _parts(words, *run, tags)
        ]
        named = _with_unit_numbers(parse.text, [mention for mention in named if len(mention.alias) > 1])
        found += _related(parse.text, named)
    return found


def foreign_mentions(parse: Parse, field: Field) -> list[Mention]:
    """The names as a tagger for the text's own language gives them."""
    return [
        Mention(name, squash(name), _KINDS.get(span.label, "Miscellaneous"), field, span.start, span.end)
        for span in parse.spans
        if (span.label in _KINDS or span.label in _OTHER_LABELS)
        and len(squash(name := parse.text[span.start : span.end])) > 1
    ]


def _parts(
    words: Sequence[NameWord], first: int, last: int, tags: Collection[str]
) -> Iterator[tuple[int, int]]:
    """The names in a run. "Red Sox Pitcher Joe Kelly" holds two, and a role that is neither."""
    texts = [word.text for word in words[first:last]]
    if not texts:
        return
    for index in reversed(range(len(texts))):
        rest = texts[index + 1 :]
        loose = bare(texts[index]) in lexicon.LOOSE_ROLES and _is_full_name(rest)
        if not (is_role(texts[index]) or loose) or _is_full_name(texts[max(0, index - 1) :]):
            continue
        personal = _is_full_name(rest) or (is_person_or_place(rest) and not _is_placed(words, first))
        if rest and (not could_be_person(rest) or (head_word(texts) and not personal)):
            continue
        lead = index
        while lead and _describes_role(texts[:lead]):
            lead -= 1
        yield from _parts(words, first, first + lead, tags)
        if rest:
            yield first + index + 1, last
        return
    if squash("".join(texts)) not in tags and bare(texts[0]) not in lexicon.SHIP_PREFIXES:
        for cut in range(1, len(texts)):
            left, right = texts[:cut], texts[cut:]
            after_name = squash("".join(left)) in tags or not lexicon.is_common(left[-1])
            # "MS2 Smith": a code does not make the surname after it a thing.
            after_code = len(right) == 1 and _is_code(left[-1]) and right[0].istitle()
            after_code = after_code and not lexicon.is_common(right[0]) and not _is_code(right[0])
            if (
                after_code
                or (_stands_alone(left, tags) and _stands_alone(right, tags))
                or (
                    after_name
                    and _is_full_name(right)
                    and not (is_initial(left[-1]) or lexicon.is_given_name(left[-1]) or head_word(right))
                )
            ):
                yield first, first + cut
                yield from _parts(words, first + cut, last, tags)
                return
    if not (len(texts) == 1 and (is_initial(texts[0]) and len(texts[0]) < 3)):
        yield first, last


def _is_placed(words: Sequence[NameWord], first: int) -> bool:
    return first > 0 and words[first - 1].text.lower() in ("at", "in", "inside", "near", "outside", "the")


def _is_code(word: str) -> bool:
    return word[0].isalpha() and any(map(str.isdigit, word))


def _describes_role(before: Sequence[str]) -> bool:
    """Whether the last of these words belongs to the role that follows, as in "Mission Specialist"."""
    word = before[-1]
    head = lexicon.HEADS.get(bare(word))
    ends_name = head is not None and (head != "Event" or (len(before) > 1 and before[-2].istitle()))
    ordinary = lexicon.is_common(word) and not is_acronym(word) and not ends_name
    return is_role(word) or (ordinary and not word.endswith("s") and word[0].isupper())


def _is_full_name(texts: Sequence[str]) -> bool:
    guess = guess_type(texts) if len(texts) > 1 else None
    return guess is not None and guess.kind == "Person" and guess.weight > 1 and not is_role(texts[0])


def _stands_alone(texts: Sequence[str], tags: Collection[str]) -> bool:
    if len(texts) == 1 and bare(texts[0]) in lexicon.SUFFIXES:
        return False
    coded = len(texts) == 1 and len(texts[0]) > 2 and texts[0].isupper() and texts[0][0].isalpha()
    return coded or (squash("".join(texts)) in tags and not all(map(lexicon.is_common, texts)))


def _mention(parse: Parse, words: Sequence[NameWord], first: int, last: int, field: Field) -> Mention:
    start, end = words[first].start, words[last - 1].end
    texts = [word.text for word in words[first:last]]
    name = parse.text[start:end]
    guess = guess_type(texts)
    role = _role_before(words, first) if could_be_person(texts) else ()
    spans = {word.span for word in words[first:last]}
    label = parse.spans[words[last - 1].span].label if -1 not in spans else ""
    seen = _KINDS.get(label, "Miscellaneous")
    modifies = last < len(words) and words[last].joined and words[last].pos == "NOUN"
    located = first > 0 and words[first - 1].text in ("in", "near") and not modifies
    if located or (label == "GPE" and re.match(r", [A-Z]", parse.text[end : end + 3])):
        guess = guess or small_town(texts)
    if guess and is_person_or_place(texts) and _is_placed(words, first):
        guess = replace(guess, weight=2)
    if role and not (guess and guess.kind != "Person" and guess.weight >= 2) and not is_acronym(name):
        guess = Guess("Person", None, 3)
    elif seen == "Person" and (guess is None or guess.weight < 1):
        plausible = could_be_person(texts) and not is_acronym(name) and not modifies
        if len(texts) == 1:
            plausible &= lexicon.is_surname(name) or lexicon.is_given_name(name)
        guess = Guess("Person", None, 0.7) if plausible else guess
    elif guess is None:
        guess = Guess(seen, "Event" if label == "EVENT" else None, 0.5)
    guess = guess or Guess("Miscellaneous", None, 0.3)
    mention = Mention(name, squash(name), guess.kind, field, start, end, guess.fine, guess.weight)
    if guess.kind != "Person":
        return replace(mention, frame=_frame(words, first, last))
    said = parse.text[role[0].start : role[-1].end] if role else None
    nouns = [lexicon.role_noun(word.text) for word in reversed(role)]
    if after := _ROLE_AFTER.match(parse.text, end):
        nouns.append(lexicon.role_noun(after[1].split()[-1]))
    noun = next(filter(None, nouns), None)
    return replace(
        mention,
        role=said,
        fine=noun.capitalize() if noun else None,
        weight=3 if noun else guess.weight,
        surname_only=len([word for word in without_suffix(texts) if bare(word) not in lexicon.PARTICLES])
        == 1,
    )


def _role_before(words: Sequence[NameWord], first: int) -> Sequence[NameWord]:
    """The role and titles directly before a name: "starting pitcher", "Lt. Col."."""
    index = first
    if not (index and words[index].joined):
        return ()
    if not (is_role(words[index - 1].text) or bare(words[index - 1].text) in lexicon.LOOSE_ROLES):
        return ()
    index -= 1
    while index and words[index].joined and first - index < 4:
        word = words[index - 1]
        if word.text[0].isupper():
            belongs = words[index].text[0].isupper() and _describes_role([word.text])
            belongs |= index == 1 and word.span < 0 and lexicon.is_common(word.text) and word.pos != "DET"
        else:
            after_name = index > 1 and words[index - 2].text[0].isupper() and word.joined
            belongs = word.tag in ("NN", "JJ") or (word.tag == "VBG" and after_name) or is_role(word.text)
        if not belongs or word.pos in ("ADP", "NUM", "SCONJ"):
            break
        index -= 1
    return words[index:first]


def _frame(words: Sequence[NameWord], first: int, last: int) -> str | None:
    """How the sentence holds a name, where that would do in another sentence too."""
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
    """A number after the brackets belongs to the name: "Scout Troop (ST) 12" is one."""
    result: list[Mention] = []
    for mention in mentions:
        number = _UNIT_NUMBER.match(text, mention.end)
        if number and result and text[result[-1].end : mention.start] == " (" and is_acronym(mention.text):
            name = text[result[-1].start : number.end()]
            result[-1] = replace(result[-1], text=name, alias=squash(name), end=number.end())
        else:
            result.append(mention)
    return result


def _related(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """One sentence's mentions, with acronyms tied to their long forms and people to their teams."""
    result = list(mentions)
    for index, (left, right) in enumerate(pairwise(mentions)):
        between = text[left.end : right.start]
        if between == " (" and text[right.end : right.end + 1] == ")":
            if abbreviates(right.text, left.text.split()):
                result[index + 1] = replace(right, stands_for=left.alias, kind=left.kind, fine=left.fine)
            elif abbreviates(left.text, right.text.split()):
                result[index] = replace(left, stands_for=right.alias, kind=right.kind, fine=right.fine)
        if right.role and _BEFORE_ROLE.fullmatch(between.removesuffix(f"{right.role} ")):
            if left.kind == "Person" and left.weight < 1.5 and between == f" {right.role} ":
                left = result[index] = replace(left, kind="Organization", weight=1, surname_only=False)
            if left.kind != "Person":
                result[index + 1] = replace(right, affiliation=left.alias)
        elif left.kind == "Person" and right.kind != "Person" and _OF_TEAM.fullmatch(between):
            result[index] = replace(result[index], affiliation=right.alias)
    return result


def with_full_names(mentions: Sequence[Mention]) -> list[Mention]:
    """A surname on its own means the one person of that surname whom the post names in full."""
    people: dict[str, dict[str, Mention]] = {}
    for mention in mentions:
        if mention.kind == "Person" and not mention.surname_only:
            parts = without_suffix(mention.text.split())
            people.setdefault(squash(parts[-1]), {}).setdefault(squash(parts[0]), mention)

    def resolved(mention: Mention) -> Mention:
        parts = mention.text.split()
        if mention.field not in ("description", "title") or not (len(parts) == 1 or mention.surname_only):
            return mention
        named = list(people.get(squash(without_suffix(parts)[-1]), {}).values())
        if len(named) != 1:
            return replace(mention, kind="Person", surname_only=True, frame=None) if named else mention
        return replace(
            mention, alias=named[0].alias, kind="Person", fine=None, weight=0, frame=None, surname_only=False
        )

    return [resolved(mention) for mention in mentions]
