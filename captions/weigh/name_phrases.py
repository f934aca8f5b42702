"""The plainest phrase for each likely name, for where no caption has one: "at Heron Quay"."""

import re
from collections.abc import Iterator

from cutline.captions.archive import Record
from cutline.captions.gather.offers import PhraseOffer
from cutline.captions.text.name_frames import framed, named
from cutline.captions.text.phrase import Part, Phrase, Word, plain_words
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.records import Entity
from cutline.core.spelling import squash
from cutline.ingest.text.keyword_names import is_equipment
from cutline.ingest.text.name_types import bare, head_word, is_acronym
from cutline.models.text import lexicon

_UNSEEN = 0.8  # A keyworded ship or satellite may be what the photo shows, and not where it was taken.
_WATERS = ("ocean", "sea", "gulf", "river", "strait", "channel")
_LEADS = {"vessel": "aboard", "event": "during", "venue": "at"}
_PARTS: dict[str, Part] = {"event": "occasion", "viewpoint": "viewpoint"}


def name_options(names: Names, photo: Record) -> Iterator[Option]:
    for one in (one for one in names.accepted if not one.is_person):
        own, entity = bool(one.candidate.own or one.required), one.entity
        if own and is_equipment(entity.name) and not entity.fine and re.search(r" .*\d", entity.name):
            yield _option("viewpoint", (*plain_words("taken with a", "IN"), Word.of(named(entity))), 1.0, own)
        if not (one.is_stated or _is_solid(one, photo)):
            continue
        words, chance = name_words(one), 1.0 if own else one.probability
        if own:
            yield _option("thing", words, chance, own)
        if own and one.usage.undertaking and one.use != "event":
            noun = plain_words(one.usage.undertaking, "NN")
            during = (*plain_words("during", "IN"), Word("the", "DT"), Word.of(named(entity)), *noun)
            yield _option("occasion", during, _UNSEEN, own)
        near = one.near and one.use not in ("vessel", "viewpoint") and not _only_modifies(entity)
        if one.use != "thing" and (own or near):
            chance *= _UNSEEN if one.use in ("vessel", "viewpoint") and not one.required else 1
            yield _option(
                _PARTS.get(one.use, "place"), (*plain_words(lead_of(one), "IN"), *words), chance, own
            )


def place_option(preposition: str, name: Scored) -> Option:
    return _option("place", (*plain_words(preposition, "IN"), *name_words(name)), 1.0, True)


def _option(part: Part, words: tuple[Word, ...], chance: float, own: bool) -> Option:
    phrase = Phrase(part, words, next(at for at, word in enumerate(words) if word.marks))
    return Option(PhraseOffer(phrase, "name"), phrase, chance, "own" if own else "captions")


def name_words(name: Scored) -> tuple[Word, ...]:
    if name.use == "event" and name.usage.word:
        return Word("the", "DT"), Word.of(named(name.entity)), *plain_words(name.usage.word, "NN")
    whole = framed(name.entity)
    [mark] = whole.marks
    before, after = whole.text[: mark.start], whole.text[mark.end :]
    if head_word(name.entity.name.split()) in _WATERS:
        before = "the "
    if (
        name.use == "event"
        and name.entity.frame is None
        and re.fullmatch(r"(?!The )[^'’\d]+ [^'’\d]+", name.entity.name)
    ):
        before = "the "
    if not after and name.entity.name[-1].isdigit() and name.use != "event":
        before = ""  # It was "the Apollo 9 crew".
    if after and name.use == "event":  # "The Apollo 9 crew" is no event.
        before = after = ""
    if _only_modifies(name.entity):
        takes_the = is_acronym(name.entity.name.replace(".", "")) and name.entity.fine == "Country"
        before, after = "the " * (takes_the or head_word(name.entity.name.split()) in lexicon.TAKES_THE), ""
    return *plain_words(before, "DT"), Word.of(whole.part(mark.start, mark.end)), *plain_words(after, "NN")


def _only_modifies(entity: Entity) -> bool:
    """Whether captions mostly have a place as in "the U.S. military", which is no place."""
    return entity.fine in ("Country", "Region", "City") and not (entity.frame or "{}").endswith("{}")


def lead_of(name: Scored) -> str:
    use, head = name.use, head_word(name.entity.name.split())
    if use == "viewpoint":
        return f"taken {name.usage.word}"
    if use == "venue" and head in ("room", "building", "tunnel", *_WATERS):
        return "in"
    return "on" if head in ("street", "road", "avenue", "boulevard", "island") else _LEADS.get(use, "in")


def _is_solid(name: Scored, photo: Record) -> bool:
    """Whether it can stand without a sentence around it. A capital letter alone does not show that."""
    entity, parts = name.entity, name.entity.name.split()
    texts = [witness.record.source.text for witness in name.candidate.witnesses]
    if is_equipment(entity.name) or any(word.lower() in lexicon.SENSITIVE for word in parts):
        return False
    if (
        not entity.fine
        and entity.name.istitle()
        and 2 * sum(f" {entity.name.lower()} " in text for text in texts) > len(texts)
    ):
        return False
    shouted = any(tag.isupper() and squash(tag) == squash(entity.name) for tag in photo.post.tags)
    if shouted and not texts and parts[1:] and entity.kind == "Miscellaneous" and not entity.fine:
        return False  # In capitals, a subject heading cannot be told from a name.
    ordinary = not (entity.fine or entity.frame) and all(map(lexicon.is_common, parts))
    if len(parts) > 1 or entity.fine:
        return bool(entity.fine or entity.frame or name.candidate.own)
    if bare(entity.name) in lexicon.ABBREVIATIONS | lexicon.SEASONS or len(squash(entity.name)) < 2:
        return False
    if is_acronym(entity.name) or re.search(r"[a-z]{3}[A-Z\d]", entity.name):  # Or words run together.
        return bool(texts)
    return bool(entity.frame or (name.candidate.own and not ordinary))
