"""Resolve short names within one post: "Vane" to its Ada Vane, "CAM" to its Centre for Art and Media."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cutline.core.records import AGAINST_WEIGHT, FIRM_WEIGHT, TEXT_FIELDS, Mention
from cutline.core.spelling import squash
from cutline.ingest.text.name_types import (
    abbreviates,
    bare,
    guess_type,
    head_word,
    is_acronym,
    is_lone_surname,
    surname_key,
    without_suffix,
)
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

_WORD = re.compile(r"[^\W_]+")
_MOST_COMPARED = 150  # Of a post's distinct names.


def cross_referenced(mentions: Sequence[Mention], text: str) -> list[Mention]:
    """The mentions with surnames and short forms resolved to full names. `text` is the post's caption."""
    people = {one.alias: one for one in mentions if one.kind == "Person" and " " in one.text}
    whole = _with_full_names([_trimmed(one, people) for one in mentions])
    things = {one.alias: one for one in whole if one.kind != "Person" and " " in one.text}
    others = list(things.values())[:_MOST_COMPARED]
    lower = f" {' '.join(_WORD.findall(text))} "
    return [_demoted_if_lower_case(_with_long_form(one, others), lower) for one in whole]


def short_for(short: Mention, long: Mention) -> Mention:
    weight = min(long.weight, FIRM_WEIGHT - 1)
    return replace(
        short, stands_for=long.stands_for or long.alias, kind=long.kind, fine=long.fine, weight=weight
    )


def _trimmed(mention: Mention, people: Mapping[str, Mention]) -> Mention:
    """Drop a stray last word from a mention of one of the post's people, as a headline may add one."""
    name, _, last = mention.text.rpartition(" ")
    is_loose = last.isalpha() and not (lexicon.is_surname(last) or bare(last) in lexicon.SUFFIXES)
    if (
        (person := people.get(squash(name)))
        and is_loose
        and mention.weight < 1.2
        and mention.field in TEXT_FIELDS
    ):
        return replace(
            person, field=mention.field, start=mention.start, end=mention.start + len(name), weight=0
        )
    return mention


def _with_full_names(mentions: Sequence[Mention]) -> list[Mention]:
    """Resolve each lone surname to the one person of that surname whom the post names in full."""
    people: dict[str, dict[str, Mention]] = {}
    for mention in mentions:
        if mention.kind == "Person" and not mention.surname_only:
            parts = without_suffix(mention.text.split())
            for surname in {surname_key(mention.text), squash(parts[-1])}:
                people.setdefault(surname, {}).setdefault(squash(parts[0]), mention)

    def resolved(mention: Mention) -> Mention:
        firm = mention.kind != "Person" and mention.weight >= FIRM_WEIGHT
        if mention.field not in TEXT_FIELDS or firm or not is_lone_surname(mention.text.split()):
            return mention
        named = list(people.get(surname_key(mention.text), {}).values())
        if len(named) != 1:
            return replace(mention, kind="Person", surname_only=True, frame=None) if named else mention
        plain = Mention(mention.text, named[0].alias, "Person", mention.field, mention.start, mention.end)
        return replace(plain, weight=0, role=mention.role, affiliation=mention.affiliation)

    return [resolved(mention) for mention in mentions]


def _with_long_form(mention: Mention, others: Sequence[Mention]) -> Mention:
    if (
        mention.stands_for
        or mention.weight >= FIRM_WEIGHT
        or (mention.kind == "Person" and mention.weight > 1)
    ):
        return mention
    words = mention.text.split()
    if len(words) > 2 and (plain := next((one for one in others if _is_dedicated(words, one)), None)):
        return replace(mention, stands_for=plain.stands_for or plain.alias)
    longer = {one.stands_for or one.alias: one for one in others if _is_short_for(mention, one)}
    if len(longer) != 1:
        return mention
    [long] = longer.values()
    if is_acronym(mention.text) or re.search(r"\d", mention.text):
        return short_for(mention, long)
    # Such words may mean something else in another post.
    return replace(short_for(mention, long), alias=long.alias, stands_for=None, weight=0, surname_only=False)


def _is_dedicated(words: Sequence[str], plain: Mention) -> bool:
    """Whether the words are the other name with a person's before it: "Ada M. Vane Boat Hall"."""
    rest = plain.text.split()
    if len(rest) >= len(words) or squash("".join(words[-len(rest) :])) != plain.alias:
        return False
    guesses = (guess_type(words[: len(words) - len(rest) + extra]) for extra in (0, 1))
    return any(one is not None and one.kind == "Person" and one.weight > 1 for one in guesses)


def _is_short_for(short: Mention, long: Mention) -> bool:
    words, whole = short.text.split(), long.text.split()
    if len(words) >= len(whole):
        return False
    if len(words) > 1:
        ends = squash("".join(whole[-len(words) :])) == short.alias
        if re.search(r"\d", short.text):  # "Pier 9" of "Ferry Pier 9".
            return ends
        # A title and its caption name one place, each in its own way.
        restated = {short.field, long.field} == set(TEXT_FIELDS) and long.fine == "Facility"
        general = ends and all(map(lexicon.is_common, words))
        return restated and (
            general or (_is_short_prefix(words, whole) and not head_word(words) and short.fine != "City")
        )
    if is_acronym(short.text):
        return len(short.alias) > 2 and abbreviates(short.text, whole)
    proper = not (
        lexicon.is_common(short.text) or place_type(short.text, 10**5) or short.fine == "HeavenlyBody"
    )
    # "Heathrow" of "Heathrow Airport". A town lends its name to much that lies in it.
    venue = long.fine == "Facility" and whole[0] == short.text and short.fine != "City"
    return (
        proper
        and short.field in TEXT_FIELDS
        and venue
        and (short.frame == "{}" or (short.surname_only and short.kind == "Person"))
    )


def _is_short_prefix(words: Sequence[str], whole: Sequence[str]) -> bool:
    """Whether they begin the whole name, perhaps shortened: "Mt Tarn" of "Mount Tarn Mine"."""

    def shortens(short: str, word: str) -> bool:
        rest = iter(word)
        return short[:1] == word[:1] and all(letter in rest for letter in short)

    return all(shortens(squash(one), squash(other)) for one, other in zip(words, whole, strict=False))


def _demoted_if_lower_case(mention: Mention, text: str) -> Mention:
    """Count a weak mention as no name if `text`, the caption's spaced words, also has it in lower case."""
    if mention.weight > 2 or mention.kind == "Person" or mention.fine == "HeavenlyBody":
        return mention
    written = " ".join(_WORD.findall(mention.text.lower()))
    ordinary = not is_acronym(mention.text) and not re.search(r"\d", written) and f" {written} " in text
    return replace(mention, weight=AGAINST_WEIGHT) if ordinary and mention.weight else mention
