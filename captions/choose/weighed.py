"""All that has been weighed for one photo, and how much each phrase would add to its caption."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from cutline.captions.archive import Record
from cutline.captions.choose.place_nesting import nestings
from cutline.captions.gather.context import FEW_TAGS, overlap
from cutline.captions.gather.offers import caption_sources
from cutline.captions.text.phrase import NAME, PEOPLE, Phrase, Word
from cutline.captions.text.sentence import Mark
from cutline.captions.weigh.name_chances import least_chance
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.captions.weigh.word_chances import Words
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

_LEAST_PHRASE = 0.6
_LEAST_ACTION = 0.66
_CLOSE, _SURE = 0.45, 0.7
_DISTINCTIVE = 0.4
_ENOUGH = 3
_ALIKE = 0.8
_UNLIKE = 0.4
_CONCRETE = ("person", "animal", "thing", "place", "picture")
_CAUTION = 1.5  # A phrase is worth its words times this power of its chance.


@dataclass(frozen=True)
class Weighed:
    words: Words
    names: Names
    options: tuple[Option, ...]
    wordnet: WordNet
    boldness: float
    unseen: frozenset[str] = frozenset()  # The stems of a subject that the picture rules out.

    @property
    def photo(self) -> Record:
        return self.words.context.photo

    @cached_property
    def nestings(self) -> set[tuple[str, str]]:
        learned = {(one.entity.id, one.within) for one in self.names.scored.values() if one.within}
        return nestings(self._sources, self.options) | learned

    @cached_property
    def _sources(self) -> list[Record]:
        return [one.record for one in caption_sources(self.words.context)]

    @cached_property
    def is_unlike(self) -> bool:
        """Whether the captioned photos around it can be seen to show other scenes."""
        looks = [one.look for one in self.words.context.neighbours if one.look is not None]
        return bool(looks) and max(looks) < _ALIKE

    def opens(self, option: Option) -> float:
        """The chance that the photo's own caption would open with this subject.

        Where pictures can be compared, a subject of the neighbours' needs one that looks like this photo.
        """
        phrase, neighbours = option.phrase, self.words.context.neighbours
        stems = set(phrase.main.stems)
        if phrase.main.lemma in lexicon.PICTURES:
            stems = set(phrase.stems - stems)
        elif phrase.main.tag == PEOPLE:
            stems = set(Word(phrase.main.sentence.spelling(_first_person(phrase.main)), NAME).stems)
        elif not phrase.main.marks:
            stems.update(*(word.stems for word in phrase.words[: phrase.head] if word.tag != "POS"))
        chance = max(map(self.words.opens, stems), default=0.0)
        chance = max(chance, _DISTINCTIVE) if self.is_distinctive(phrase) else chance
        looks = [
            one.look
            for one in neighbours
            if one.look is not None and not stems.isdisjoint(one.record.lead_stems)
        ]
        alike = any(
            (one.look or 0) >= _ALIKE and not stems.isdisjoint(one.record.opening_stems) for one in neighbours
        )
        return chance * _UNLIKE if looks and not alike else chance

    def is_distinctive(self, phrase: Phrase) -> bool:
        """Whether its main word is a keyword that the rest of the shoot lacks."""
        shoot, stems = self.words.context.shoot, set(phrase.main.stems)
        own = bool(stems) and stems <= self.words.own and len(self.photo.tags) <= FEW_TAGS
        return own and bool(shoot) and 2 * sum(stems <= one.record.tag_stems for one in shoot) < len(shoot)

    def is_passed_over(self, phrase: Phrase) -> bool:
        """Whether it is a keyword that several captions carry and none says, like a desk's housekeeping."""
        stems = set(phrase.main.stems)
        carrying = [one.record for one in self.words.context.sources if stems <= one.record.tag_stems]
        return len(carrying) >= _ENOUGH and not any(stems <= one.text_stems for one in carrying)

    def is_hollow(self, option: Option) -> bool:
        """Whether an abstract noun has lost the word that said which: "a mission", "the Apollo activity"."""
        whole, phrase, main = option.offer.phrase, option.phrase, option.phrase.main
        lost = [word for word in whole.words[: whole.head] if word.spare and word not in phrase.words]
        kept = phrase.words[1 : phrase.head]
        if lost and any(word.text.istitle() and not word.marks for word in kept):
            return True  # What is left of a long name.
        if not lost or main.marks or self.wordnet.sort(main.text) in _CONCRETE:
            return False
        left = phrase.stems - set(main.stems)
        return not left or (lexicon.HEADS.get(main.lemma) != "Event" and any(not one.marks for one in lost))

    def share_of_use(self, option: Option) -> float:
        """Of the captions that have a phrase's names, the share that use them as it does."""
        names = option.offer.phrase.entities & option.phrase.entities
        having = [one for one in self._sources if not names.isdisjoint(one.lead_entities)]
        return len(option.witnesses) / (len(having) or 1)

    def is_as_written(self, option: Option) -> bool:
        """Whether so close a caption has it, with words so likely, that it needs no other support."""
        source = option.offer.source
        return (
            source is not None
            and source.closeness >= _CLOSE
            and option.chance >= _SURE
            and not self.is_unlike
        )

    def likely(self, *parts: str) -> list[Option]:
        return [one for one in self.options if one.phrase.part in parts and self.trusts(one)]

    def trusts(self, option: Option) -> bool:
        usual = _LEAST_ACTION if option.phrase.part == "action" else _LEAST_PHRASE
        return option.chance >= least_chance(usual, self.boldness)

    def named_in(self, phrase: Phrase) -> list[Scored]:
        found = dict.fromkeys(one for word in phrase.words for one in word.entities)
        return [self.names.scored[one] for one in found if one in self.names.scored]

    def worth(self, option: Option, said: Collection[str] = ()) -> float:
        """How many of the words and names of the photo's own caption it can be expected to add."""
        words = sum(map(self.words.chance, option.phrase.stems.difference(said)))
        names = sum(one.probability for one in self.named_in(option.phrase))
        return float((words + names) * option.chance**_CAUTION)

    def usage(self, option: Option) -> float:
        """From 0 to 1, how surely photos like this one are captioned with such a phrase."""
        weight = sum(overlap(self.photo, one) for one in option.witnesses)
        return weight / (weight + 1)

    def is_human(self, phrase: Phrase | None) -> bool:
        main = phrase.main if phrase else None
        return main is not None and (
            main.tag == PEOPLE or (not main.marks and self.wordnet.sort(main.text) == "person")
        )


def stems_of(options: Iterable[Option | None]) -> frozenset[str]:
    return frozenset().union(*(one.phrase.stems for one in options if one))


def _first_person(people: Word) -> Mark:
    return next(mark for mark in people.marks if mark.kind == "Person")
