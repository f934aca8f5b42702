"""Each caption's phrases. A caption is parsed when a draft first needs it, and the graph keeps the result."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from cutline.captions.archive import Archive, Record
from cutline.captions.text.phrase import Phrase
from cutline.captions.text.prepare import prepared
from cutline.captions.text.sentence import Mark, Sentence
from cutline.captions.text.split import Split, split
from cutline.captions.text.tagging import tag_sentences
from cutline.core.records import Entity
from cutline.core.spelling import digest
from cutline.graph.posts.stored_phrases import read_phrases, write_phrases
from cutline.models.text.taggers import Taggers

LONGEST = 600  # Characters. A longer first sentence is an essay.
_VERSION = 1  # Of the splitting. Stored phrases of another version are made again.
_KEPT = 20_000
_NOT_PROSE = re.compile(r"[?!]|\.\.\.|…|_|[^\w\s\x01-\x03,;:.'’\"“”()\[\]&/#%|–—-]")


@dataclass(frozen=True)
class _Stored:
    basis: str  # It changes with the caption, and with what its names are linked to.
    split: Split


_STORED = TypeAdapter(_Stored)


class Phrasebook:
    def __init__(self, archive: Archive, taggers: Taggers) -> None:
        self._archive, self._taggers = archive, taggers
        self._phrases: dict[str, tuple[Phrase, ...]] = {}

    def of(self, record: Record) -> tuple[Phrase, ...]:
        if record.post.key not in self._phrases:
            self.load([record])
        return self._phrases[record.post.key]

    def load(self, records: Iterable[Record]) -> None:
        if len(self._phrases) > _KEPT:
            self._phrases.clear()
        wanted = {one.post.key: one for one in records if one.post.key not in self._phrases}
        if not wanted:
            return
        database = self._archive.database
        entities = self._archive.entities(
            sorted({one for record in wanted.values() for one in record.lead_entities})
        )
        captions = {key: marked_lead(record, entities) for key, record in wanted.items()}
        bases = {key: digest(repr((_VERSION, caption))) for key, caption in captions.items()}
        stored = {
            key: _STORED.validate_json(text)
            for key, text in read_phrases(database, list(wanted)).items()
            if bases[key] in text
        }
        missing = [key for key in wanted if key not in stored]
        usable = [captions[key] if _is_prose(wanted[key], captions[key]) else Sentence() for key in missing]
        made = {key: _Stored(bases[key], one) for key, one in zip(missing, self._split(usable), strict=True)}
        if made and not self._archive.hidden:  # An evaluation leaves the library as it is.
            write_phrases(
                database,
                {
                    key: (wanted[key].lead_key, _STORED.dump_json(one, exclude_defaults=True).decode())
                    for key, one in made.items()
                },
            )
        self._phrases |= {key: one.split.phrases() for key, one in (stored | made).items()}

    def split(self, sentence: Sentence) -> tuple[Phrase, ...]:
        """The phrases of a sentence that is no caption of the library's."""
        return self._split([sentence])[0].phrases()

    def _split(self, sentences: Sequence[Sentence]) -> list[Split]:
        ready = [prepared(one).sub(r"\.$") for one in sentences]
        worded = [one for one in ready if one]
        tagged = iter(tag_sentences(worded, self._taggers.english) if worded else ())
        return [split(next(tagged)) if one else Split() for one in ready]


def marked_lead(record: Record, entities: Mapping[str, Entity]) -> Sentence:
    marks = (
        Mark(mention.start, mention.end, entities[one].kind, one, entities[one].fine, mention.role)
        for one, mention in record.in_lead
        if one in entities
    )
    return Sentence(record.lead, tuple(marks))


def _is_prose(record: Record, caption: Sentence) -> bool:
    masked = caption.masked
    shouted = sum(map(str.isupper, masked)) > sum(map(str.islower, masked))
    english = record.source.language == "en" and not record.source.has_gaps
    return english and len(masked) <= LONGEST and not shouted and not _NOT_PROSE.search(masked)
