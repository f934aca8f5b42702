"""Phrases made from the photo's ordinary keywords, for where no caption shows how the desk writes them."""

import re
from collections.abc import Iterator

from cutline.captions.gather.context import Context
from cutline.captions.text.phrase import Phrase, Word, plain_words
from cutline.core.records import WORD_MEANINGS
from cutline.core.spelling import spaced, squash
from cutline.ingest.text.keyword_names import is_equipment, is_housekeeping
from cutline.models.text import lexicon
from cutline.models.text.wordnet import Sort, WordNet

_QUALIFIER = re.compile(r"\s*\([^()]*\)")
_MOST_WORDS = 4
_FEW = 3
_ENOUGH, _MOSTLY = 4, 0.7
_ON = ("way", "shore", "beach", "island", "platform", "bridge", "natural_elevation", "field", "deck")
_IN = ("room", "forest", "tract", "municipality", "natural_depression", "body_of_water", "building")
_FRAMINGS = ("view", "portrait", "panorama", "close-up", "closeup")
_SEEN = ("person", "animal", "thing", "place", "event", "sport")
_HOURS = {"dawn", "dusk", "night", "sunrise", "sunset", "twilight"}


def subject_words(tag: str) -> str:
    """A keyword in lower case, without a catalogue's qualifier: "fields (land)" is "fields"."""
    return " ".join(_QUALIFIER.sub("", tag).lstrip("#").replace("_", " ").lower().split())


def ordinary_keywords(context: Context, wordnet: WordNet) -> dict[str, Sort | None]:
    """Each keyword of everyday words that may tell of the picture, with its sort."""
    found: dict[str, Sort | None] = {}
    for tag in context.photo.post.tags:
        text = subject_words(tag)
        parts = text.split()
        if meaning := context.photo.meanings.get(squash(tag)):
            if meaning in WORD_MEANINGS and parts:
                found[text] = "activity" if meaning == "action" else _seen_sort(text, wordnet)
            continue
        plain = _is_everyday(text, tag.islower(), wordnet)
        if not plain or is_equipment(tag) or is_housekeeping(tag) or _is_name(text, context, wordnet):
            continue
        if lexicon.function_words().isdisjoint((parts[0], parts[-1])) or parts[-1] in lexicon.UNITS:
            found[text] = wordnet.sort(text)
    return found


def _seen_sort(text: str, wordnet: WordNet) -> Sort:
    sort = wordnet.sort(text)
    return sort if sort in _SEEN else "thing"


def guess_meaning(tag: str, wordnet: WordNet) -> str:
    """Of a keyword that is no name: one of WORD_MEANINGS, or "unknown"."""
    text = subject_words(tag)
    if is_equipment(tag) or is_housekeeping(tag):
        return "ignore"
    if not _is_everyday(text, True, wordnet):
        return "unknown"
    sort = wordnet.sort(text)
    doing = sort == "activity" or (sort in ("sport", None) and text.endswith("ing") and lexicon.verb_of(text))
    return "action" if doing else "subject" if sort else "unknown"


def _is_everyday(text: str, lower_case: bool, wordnet: WordNet) -> bool:
    parts = text.split()
    if not (0 < len(parts) <= _MOST_WORDS and len(parts[-1]) > 2):
        return False
    known = lexicon.is_common(parts[-1]) or (lower_case and wordnet.sort(text) is not None)
    compound = all(lexicon.is_common(one) and lexicon.singular(one) == one for one in parts[:-1])
    return known and (compound or wordnet.has(text))


def _is_name(text: str, context: Context, wordnet: WordNet) -> bool:
    """By its own shape, or because the captions that have it mostly give it capitals."""
    key = squash(text)
    if any(one.alias == key and one.weight > 0.1 for _, one in context.photo.mentions) or wordnet.is_name(
        text
    ):
        return True
    leads = [one.record.lead for one in context.peers.get(key, ())]
    return sum(f" {text.title()}" in lead for lead in leads) > sum(f" {text}" in lead for lead in leads)


def _is_heading(keyword: str, context: Context) -> bool:
    """Whether a keyword is a catalogue's heading, which is plural however many the picture shows."""
    last = keyword.rpartition(" ")[2]
    leads = [spaced(one.record.lead) for one in context.peers.get(squash(keyword), ())]
    single, several = (sum(spaced(form) in lead for lead in leads) for form in (lexicon.singular(last), last))
    if single != several:
        return single > several
    records = (context.photo, *(one.record for one in context.sources))
    nouns = {subject_words(tag).rpartition(" ")[2] for one in records for tag in one.post.tags}
    plural = [lexicon.singular(noun) != noun for noun in nouns if lexicon.is_common(noun)]
    return len(plural) >= _ENOUGH and sum(plural) >= _MOSTLY * len(plural)


def keyword_phrases(keywords: dict[str, Sort | None], wordnet: WordNet, context: Context) -> Iterator[Phrase]:
    sports = [text for text, sort in keywords.items() if sort == "sport" and not text.endswith("ing")]
    photo = context.photo
    decided = {subject_words(tag): photo.meanings.get(squash(tag)) for tag in photo.post.tags}
    for text, sort in keywords.items():
        last, meaning = text.rpartition(" ")[2], decided.get(text)
        if meaning == "action":
            yield _decided_action(text, wordnet)
        elif meaning == "subject" and sort == "thing":
            words = noun_phrase(text, wordnet)
            yield Phrase("thing", words, len(words) - 1)
        elif text == last and last.endswith("ing") and sort in ("sport", "activity", None):
            if (verb := lexicon.verb_of(last)) and verb != last:
                yield Phrase("action", (Word(last, "VBG", verb),), 0)
                yield Phrase("thing", plain_words(last, "NN"), 0)
        elif sort == "sport":
            yield Phrase("thing", plain_words(text, "NN"), text.count(" "))
        elif (
            text == last
            and lexicon.is_base_verb(last)
            and sort not in ("event", "person")
            and sports
            and wordnet.is_ever(last, "act")
        ):
            yield Phrase("action", (Word(last, "VBP", last, agrees=True),), 0)
        elif (
            sort == "picture" and lexicon.singular(last) in _FRAMINGS and (text != last or "view" not in last)
        ):
            words = noun_phrase(text.removesuffix(last) + lexicon.singular(last), wordnet)
            yield Phrase("framing", words, len(words) - 1)
        elif last in _HOURS or last in lexicon.SEASONS - {"fall", "spring"}:
            yield _after("at" if last in _HOURS else "in", "place", plain_words(last, "NN"))
        elif "NOUN" not in lexicon.parts_of_speech(last) or "ADJ" in lexicon.parts_of_speech(last):
            continue
        elif sort == "event":
            noun = lexicon.singular(last)
            kind = f"{sports[0]} " if len(sports) == 1 and text == last else ""
            yield _after("during", "occasion", noun_phrase(kind + text.removesuffix(last) + noun, wordnet))
        elif sort in ("person", "animal", "thing", "place"):
            single = (sort == "place" or wordnet.is_a(text, "vehicle")) and _is_heading(text, context)
            words = noun_phrase(text.removesuffix(last) + lexicon.singular(last) if single else text, wordnet)
            yield Phrase("thing", words, len(words) - 1)
            if sort == "place" and (
                lexicon.singular(last) == last or (single and len(context.photo.tags) <= _FEW)
            ):
                preposition = "on" if wordnet.is_a(text, *_ON) else "in" if wordnet.is_a(text, *_IN) else "at"
                yield _after(preposition, "place", words)


def _decided_action(text: str, wordnet: WordNet) -> Phrase:
    """ "Sprint" and "cutting the cake" are verbs. "Free kick" can only be said as an occasion."""
    first, *rest = text.split()
    verb = lexicon.verb_of(first)
    takes_object = not rest or rest[0] in lexicon.function_words()
    if verb and first.endswith("ing") and first != verb:
        return Phrase("action", (Word(first, "VBG", verb), *plain_words(" ".join(rest), "NN")), 0)
    if verb and takes_object:
        return Phrase("action", (Word(verb, "VBP", verb, agrees=True), *plain_words(" ".join(rest), "NN")), 0)
    return _after("during", "occasion", noun_phrase(text, wordnet))


def noun_phrase(text: str, wordnet: WordNet) -> tuple[Word, ...]:
    *first, last = text.split()
    lemma = lexicon.singular(last)
    plural = lemma != last or last in ("people", "personnel", "cattle")
    article = plain_words("a", "DT") if not plural and wordnet.is_counted(text) else ()
    return *article, *plain_words(" ".join(first), "NN"), Word(last, "NNS" if plural else "NN", lemma)


def _after(preposition: str, part: str, words: tuple[Word, ...]) -> Phrase:
    return Phrase(
        "place" if part == "place" else "occasion", (*plain_words(preposition, "IN"), *words), len(words)
    )
