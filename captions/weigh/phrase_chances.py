"""A probability for each form of each phrase."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from cutline.captions.archive import Record
from cutline.captions.drafts import Ground
from cutline.captions.gather.offers import PhraseOffer
from cutline.captions.mask import Mask
from cutline.captions.text.phrase import NAME, PEOPLE, Phrase, Word
from cutline.captions.text.split import is_of_another_time
from cutline.captions.weigh.phrase_cuts import cuts
from cutline.captions.weigh.scored_names import Names
from cutline.captions.weigh.word_chances import Words
from cutline.ingest.text.keyword_names import is_equipment
from cutline.models.logistic import Features, Weights, log_odds, probability
from cutline.models.text import lexicon

_LIKELY = 0.5  # A modifier that is less likely is left out.
_HOPELESS = 0.04
_BURST = 0.95
_SHARED_BY_SHOOT = 0.75  # The share of a shoot's captions that makes a phrase the whole shoot's.
_ANY_PICTURE = ("image", "photo", "photograph", "picture", "view")
_SHOOT_DOUBT = 0.1  # With one such caption.
_BEFORE_OR_AFTER = 0.75  # Keywords seldom tell what comes before an event from what comes after it.
_SETTINGS = ("occasion", "place")


@dataclass(frozen=True)
class Option:
    """One form of an offer. `chance` is that of the words which are not the photo's own."""

    offer: PhraseOffer
    phrase: Phrase
    chance: float
    ground: Ground
    features: Features = field(default_factory=dict)
    witnesses: tuple[Record, ...] = ()  # The captions that say much the same.


@dataclass(frozen=True)
class Scales:
    words: Words
    names: Names
    mask: Mask
    weights: Weights

    def weigh(self, offers: Sequence[PhraseOffer]) -> list[Option]:
        agreeing: dict[tuple[str, tuple[str, ...]], list[PhraseOffer]] = defaultdict(list)
        for offer in offers:
            if offer.source:
                agreeing[offer.phrase.part, offer.phrase.key].append(offer)
        sources = {one.source.record.lead_key: one.source for one in offers if one.source}
        total = sum(one.closeness**2 for one in sources.values()) + 0.02
        seen: set[object] = set()
        options = []
        for offer in offers:
            part = offer.phrase.part
            same = {
                one.source.record.lead_key: one.source
                for one in agreeing[part, offer.phrase.key]
                if one.source
            }
            agreement = sum(one.closeness**2 for one in same.values()) / total
            for phrase in self.forms(offer) if part != "when" else ():
                # An action is judged with its own caption's subject and moment, so each counts.
                identity = (
                    part,
                    tuple(word.text for word in phrase.words),
                    part in ("action", "subject") and id(offer),
                )
                if identity not in seen:
                    seen.add(identity)
                    options.append(
                        self._option(offer, phrase, agreement, [one.record for one in same.values()])
                    )
        return options

    def forms(self, offer: PhraseOffer) -> Iterator[Phrase]:
        phrase, sure = (
            offer.phrase,
            bool(offer.source and offer.source.burst) or offer.origin == "scene",
        )
        acts = phrase.part == "action"

        def allowed(word: Word) -> bool:
            if (
                word.tag == "PRP"
                or (acts and word.text in ("this", "these"))
                or (word.tag == "PRP$" and not acts)
                or self.mask.forbids(word.text)
            ):
                return False
            if word.tag == PEOPLE and (acts or word is phrase.main):
                return True  # A slot, which the photo's own people may fill.
            if word.tag == NAME and phrase.part != "viewpoint" and is_equipment(word.text):
                return False
            if (
                word.tag == NAME
                and phrase.part in _SETTINGS
                and not all(map(self.names.is_near, word.entities))
            ):
                return False
            if word.marks and not word.entities:
                return False  # A model's slot.
            plausible = sure or acts or phrase.part in _SETTINGS or self.truth(word) >= _HOPELESS
            return plausible and all(map(self.names.admits, word.entities))

        def likely(word: Word) -> bool:
            # The source's keyword "free throw" shows that the two words are one term.
            term = acts and not word.marks and offer.record and offer.record.tag_stems.issuperset(word.stems)
            return bool(sure or term or self.truth(word) >= _LIKELY or self._shared(word.stems))

        for form in cuts(phrase, allowed, likely):
            if not (
                self.mask.exclude
                and self.mask.forbids(form.sentence.text)
                and PEOPLE not in {one.tag for one in form.words}
            ):
                yield form

    def truth(self, word: Word) -> float:
        return min(self._chances(word).values(), default=1.0)

    def _chances(self, word: Word) -> dict[str, float]:
        """A name is as likely as its own ranker says, whatever its words."""
        named = [self.names.scored[one] for one in word.entities if one in self.names.scored]
        if word.tag == PEOPLE:
            people = [one.probability for one in named if one.is_person and not one.candidate.own]
            return {word.text: min(people)} if people else {}
        least = min((1.0 if one.candidate.own else one.probability for one in named), default=0.0)
        if word.tag == NAME and least == 1 and len(word.stems) < 2:
            return {}
        return {
            stem: max(self.words.chance(stem), least * 0.97)
            for stem in word.stems
            if stem not in self.words.own
        }

    def _option(
        self, offer: PhraseOffer, phrase: Phrase, agreement: float, witnesses: Sequence[Record]
    ) -> Option:
        found = {stem: chance for word in phrase.words for stem, chance in self._chances(word).items()}
        if phrase.main.lemma in _ANY_PICTURE:
            found.pop(phrase.main.stems[0], None)
        for stem in found.keys() & self._naming(phrase):
            found[stem] = (1 + found[stem]) / 2
        if not found or (offer.source is None and offer.origin != "model"):
            return Option(offer, phrase, 1.0, "own", witnesses=tuple(witnesses))
        least, *rest = sorted(found.values())
        source, side = offer.source, "action" if phrase.part == "action" else "phrase"
        closeness, look = (source.closeness, source.features.get("look", 0.0)) if source else (0.0, 0.0)
        signals = {
            "bias": 1.0,
            "least": log_odds(least) / 2,
            "others": max(sum(map(math.log, rest)), -8) / 2,
            "length": math.log(len(found)),
            "agreement": agreement,
            "captions": math.log(len(witnesses) or 1) / 2,
            "closeness": closeness,
            "other_week": float(not closeness),
            "look": look,
            "swapped": float(offer.swapped),
            "setting": float(phrase.part in _SETTINGS),
        }
        features = {f"{side}.{name}": value for name, value in signals.items() if value}
        option = Option(
            offer, phrase, probability(self.weights, features), "captions", features, tuple(witnesses)
        )
        if source and source.burst:
            return replace(option, chance=max(option.chance, _BURST), ground="burst")
        if (
            phrase.part in _SETTINGS
            and (sharing := self._shared(phrase.stems))
            and not self._is_foreign(offer, phrase)
        ):
            return replace(option, chance=max(option.chance, 1 - _SHOOT_DOUBT / sharing), ground="shoot")
        if phrase.part == "occasion" and is_of_another_time(phrase):
            return replace(option, chance=min(option.chance, _BEFORE_OR_AFTER))
        return option

    def _naming(self, phrase: Phrase) -> set[str]:
        """The words that only say what an own name is, as in "the Apollo 9 mission" and "a view of Leeds".

        A caption often does without them, and they are no less true for that.
        """
        own, main, found = self.words.own, phrase.main, set()
        for at, word in enumerate(phrase.words):
            if word.tag == NAME and word.stems and word.stems[-1] in own:
                found |= {stem for stem in word.stems if stem.isalpha()}
                named = at + 1 == phrase.head and not main.marks and not main.is_plural
                if named and (phrase.part in ("occasion", "viewpoint") or self._is_frame(word, main)):
                    found |= set(main.stems)
        return found | (set(main.stems) if main.lemma in lexicon.PICTURES else set())

    def _is_frame(self, name: Word, noun: Word) -> bool:
        frames = (self.names.scored[one].entity.frame for one in name.entities)
        return f"the {{}} {noun.text}" in frames

    def _shared(self, stems: Iterable[str]) -> int:
        """How many captions of the photo's shoot have all these words, if most do."""
        shoot, wanted = self.words.context.shoot, set(stems) - self.words.own
        sharing = sum(wanted <= one.record.lead_stems for one in shoot)
        return sharing if sharing >= _SHARED_BY_SHOOT * len(shoot) else 0

    def _is_foreign(self, offer: PhraseOffer, phrase: Phrase) -> bool:
        return offer.record is not None and bool(phrase.stems & offer.record.tag_stems - self.words.own)
