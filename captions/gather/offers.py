"""Every phrase that might be true of a photo: from captions around it, the library, and its own record."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from cutline.captions.archive import Archive, Record
from cutline.captions.gather.context import Context, Neighbour
from cutline.captions.gather.keywords import keyword_phrases, ordinary_keywords
from cutline.captions.gather.kinship import stand_ins
from cutline.captions.gather.phrasebook import Phrasebook
from cutline.captions.text.phrase import NAME, Phrase, Word, plain_words, stems
from cutline.captions.text.sentence import Sentence
from cutline.core.records import Entity
from cutline.core.spelling import squash
from cutline.models.text.wordnet import WordNet

Origin = Literal["caption", "keyword", "name", "scene", "model"]

_NEIGHBOURS = 10
_ALIKE_PEERS = 4
_PEERS_FOR_TAG = 3


@dataclass(frozen=True)
class PhraseOffer:
    """`subject` is that of the sentence which the phrase stood in."""

    phrase: Phrase
    origin: Origin
    source: Neighbour | None = None
    subject: Phrase | None = None
    swapped: bool = False  # One of the photo's own names stands where the source had another.
    borne_out: bool = False  # A trained model wrote it, in words that the library has for this photo.

    @property
    def record(self) -> Record | None:
        return self.source.record if self.source else None


def caption_sources(context: Context) -> list[Neighbour]:
    """The closest captions, and for each keyword a few that spell it out or are the only ones to carry it."""
    others = context.sources[len(context.neighbours) :]
    wanted = {one.record.lead_key for one in (*context.neighbours[:_NEIGHBOURS], *others[:_ALIKE_PEERS])}
    for tag in context.photo.post.keywords:
        parts, key = set(stems(tag.partition("(")[0])), squash(tag)
        carrying = [one.record for one in context.sources if key in one.record.tags]
        spelling = (
            [one for one in carrying if parts <= one.lead_stems] if carrying[_PEERS_FOR_TAG:] else carrying
        )
        wanted |= {one.lead_key for one in spelling[:_PEERS_FOR_TAG]}
    return [one for one in context.sources if one.record.lead_key in wanted]


def gather_offers(
    archive: Archive, context: Context, phrasebook: Phrasebook, wordnet: WordNet
) -> list[PhraseOffer]:
    sources = caption_sources(context)
    records = [context.photo, *(one.record for one in sources)]
    tagged = {
        tag.entity for one in records for key in one.tags if (tag := context.hashtags.get(key)) and tag.entity
    }
    entities = archive.entities(sorted(tagged.union(*(one.links for one in records)) - {""}))
    offers = []
    for source in sources:
        swaps = stand_ins(context, source.record, entities)
        phrases = [(one, _swapped(one, swaps)) for one in map(_taken_by, phrasebook.of(source.record))]
        subject = next((new for _, new in phrases if new.part == "subject"), None)
        offers += [PhraseOffer(new, "caption", source, subject, new is not old) for old, new in phrases]
    keywords = ordinary_keywords(context, wordnet)
    offers += [PhraseOffer(phrase, "keyword") for phrase in keyword_phrases(keywords, wordnet, context)]
    return [*offers, *_own_stages(offers, keywords)]


def sentence_offers(phrases: tuple[Phrase, ...], origin: Origin) -> list[PhraseOffer]:
    """The subject and the action of a model's sentence."""
    subject = next((one for one in phrases if one.part == "subject"), None)
    return [PhraseOffer(one, origin, None, subject) for one in phrases if one.part in ("subject", "action")]


def _taken_by(phrase: Phrase) -> Phrase:
    """Every viewpoint begins with "taken", whichever verb its caption had."""
    if phrase.part != "viewpoint":
        return phrase
    body = next((at for at, word in enumerate(phrase.words) if word.tag == "IN" and at < phrase.head), -1)
    how = phrase.words[body].text if body >= 0 else "by"
    words = (Word("taken", "IN"), Word(how, "IN"), *phrase.words[body + 1 :])
    return replace(phrase, words=words, head=phrase.head - body + 1)


def _swapped(phrase: Phrase, swaps: Mapping[str, Entity]) -> Phrase:
    if phrase.entities.isdisjoint(swaps):
        return phrase
    changes = []
    for at, word in enumerate(phrase.words):
        if word.tag == NAME and (new := swaps.get(word.entities[0] if word.entities else "")):
            name = Sentence.name(new.name, new.kind, new.id, new.fine)
            changes.append((at, [replace(word, text=name.text, marks=name.marks)]))
            if new.kind == "Location" and at >= phrase.head:  # What follows says where the other place lies.
                return phrase.upto(at + 1).rewritten(changes)
    return phrase.rewritten(changes)


def _own_stages(offers: list[PhraseOffer], keywords: Mapping[str, object]) -> Iterator[PhraseOffer]:
    """The keyword "second half", where captions speak of a half."""
    units = {one.phrase.main.lemma for one in offers if one.phrase.part == "stage"}
    for text in keywords:
        if " " in text and text.rpartition(" ")[2] in units:
            words = (Word("during", "IN"), Word("the", "DT"), *plain_words(text, "NN"))
            yield PhraseOffer(Phrase("stage", words, len(words) - 1), "keyword")
