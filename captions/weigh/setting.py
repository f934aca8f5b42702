"""The occasion and the places of a photo, in the words of its own scene's captions or from its fields."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from cutline.captions.archive import Archive, Record
from cutline.captions.gather.context import Context, Neighbour
from cutline.captions.gather.phrases import CaptionSplitter, Part, Phrase
from cutline.captions.mask import Mask
from cutline.captions.text.name_frames import with_preposition
from cutline.captions.weigh.name_chances import least_chance
from cutline.captions.weigh.scored_names import PLACES, Names, Scored
from cutline.core.dates import DAY
from cutline.core.spelling import squash
from cutline.graph.qcv import EXACT_SLOTS, Ban, validate
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import regions_of

_LEAST = 0.5
_SCENE_SECONDS = 900  # A caption's weight for having been shot nearby falls by e in this time.
_UNLIKE, _ALIKE = 0.6, 0.9  # SigLIP's likeness of two pictures.
_ELSEWHERE = 0.05  # The weight of a caption that is neither near in time nor alike.
_SAME_SCENE = 0.2  # Of the greatest weight.
_DOUBT = 0.1  # That one caption leaves. Each further one lessens it.
_COHERENCE = 0.3
_PASSING = re.compile(r"\b(?:\d+(?:st|nd|rd|th)|first|second|third|fourth|final|last|start|end)\b")


@dataclass(frozen=True)
class Setting:
    """`support` is the share of the scene's captions that bear it out. `sources` have it as a phrase."""

    phrase: Phrase
    probability: float
    support: float = 0.0
    sources: tuple[Record, ...] = ()
    stated: bool = False


def scene_weight(photo: Record, neighbour: Neighbour) -> float:
    """How much a caption says of the photo's scene: it was shot minutes away, or its picture is alike."""
    near = math.exp(-neighbour.seconds_from(photo) / _SCENE_SECONDS)
    alike = min(max(((neighbour.look or 0) - _UNLIKE) / (_ALIKE - _UNLIKE), 0), 1) ** 2
    return neighbour.closeness * (_ELSEWHERE + near + alike + neighbour.burst)


@dataclass(frozen=True)
class SettingScorer:
    archive: Archive
    splitter: CaptionSplitter
    mask: Mask
    boldness: float
    qcv: bool

    def weigh(self, context: Context, names: Names) -> list[Setting]:
        """At most one occasion from a caption, and then the places from the narrowest."""
        least = least_chance(_LEAST, self.boldness)
        likely = [one for one in self._from_captions(context, names) if one.probability >= least]
        best: dict[str | None, Setting] = {}
        # The fullest wording that the scene bears out, and else the commonest.
        for one in sorted(likely, key=_worth, reverse=True):
            best.setdefault(one.phrase.head if one.phrase.part == "where" else None, one)
        occasion = [best.pop(None)] if None in best else []
        for one in _from_record(names):
            head = one.phrase.head or ""
            if one.phrase.part == "occasion":
                if not any(head in each.phrase.sentence.entities for each in occasion):
                    occasion = [*(each for each in occasion if each.stated), one]
            elif not any(head in each.phrase.sentence.entities for each in occasion):
                best[head] = replace(best[head], stated=one.stated) if head in best else one
        places = self._joined(list(best.values()), context, names)
        return [*occasion, *_in_order([*places, *_surroundings(places, names)], names, self.splitter)]

    def _from_captions(self, context: Context, names: Names) -> Iterator[Setting]:
        photo, found = context.photo, dict[str, tuple[Phrase, list[Neighbour]]]()
        weights = {one.record: scene_weight(photo, one) for one in context.neighbours}
        total = sum(weights.values()) or 1.0
        for source in context.closest:
            for phrase in self.splitter.split(source.record).phrases:
                if phrase.part != "when" and self._is_allowed(phrase, source, context, names):
                    found.setdefault(phrase.sentence.text, (phrase, []))[1].append(source)
        for phrase, sources in found.values():
            agreeing = [one for one in weights if self._bears_out(one, phrase, photo)]
            support = sum(weights[one] for one in agreeing) / total
            near = any(_is_same_time(photo, one, context) for one in sources)
            chance = near * support * (1 - _DOUBT / (len(agreeing) or 1))
            if (head := names.scored.get(phrase.head or "")) and _is_own(phrase, head, photo):
                # The keyword is the photo's, and the caption gives only its preposition.
                fixed = head.use == "event" if phrase.part == "occasion" else head.use in PLACES
                chance = max(chance, head.truth * fixed)
            yield Setting(phrase, chance, support, tuple(one.record for one in sources))

    def _is_allowed(self, phrase: Phrase, source: Neighbour, context: Context, names: Names) -> bool:
        sentence, photo = phrase.sentence, context.photo
        passing = _PASSING.search(sentence.masked) and not (
            source.burst or _PASSING.findall(sentence.masked)[0] in photo.tag_words
        )
        # A word that the other photo is keyworded with, and this one is not, tells the two apart.
        theirs = phrase.stems & source.record.tag_stems - photo.tag_stems
        admitted = all(map(names.admits, sentence.entities)) and not self.mask.forbids(sentence.text)
        return admitted and not (passing or theirs or re.search(r"\d", sentence.masked))

    def _bears_out(self, record: Record, phrase: Phrase, photo: Record) -> bool:
        """An occasion lasts, so any mention counts. A place counts only where it is given as the place."""
        if phrase.part == "occasion":
            words = set(lexicon.stems(phrase.sentence.text))
            return words - photo.tag_stems <= record.text_stems and not words.isdisjoint(record.text_stems)
        places = (one for one in self.splitter.split(record).phrases if one.part == "where")
        return any(one.head == phrase.head and phrase.stems <= one.stems for one in places)

    def _joined(self, places: Sequence[Setting], context: Context, names: Names) -> list[Setting]:
        """QCV over phrases: two places stand together only if a caption of this scene has them together."""
        places = sorted(places, key=_prior, reverse=True)[:EXACT_SLOTS]
        weights = {one.record: scene_weight(context.photo, one) for one in context.closest}
        scene = [one for one in weights if weights[one] >= _SAME_SCENE * max(weights.values())]
        chains = [{one.head for one in self.splitter.split(record).phrases} for record in scene]
        heads = [one.phrase.head or "" for one in places]
        bans = [
            Ban(first, heads[first], second, heads[second])
            for first, second in combinations(range(len(places)), 2)
            if not (places[first].stated and places[second].stated)
            and not any({heads[first], heads[second]} <= chain for chain in chains)
            and not _are_nested(names.scored[heads[first]], names.scored[heads[second]], names)
        ]
        if not (bans and self.qcv):
            return places
        slots = [{head: _prior(one)} for head, one in zip(heads, places, strict=True)]
        keys = [one.post.key for one in scene]
        chosen = validate(
            self.archive.database, keys, slots, bans, _COHERENCE * min(map(_prior, places))
        ).entities
        return [one for one, head in zip(places, chosen, strict=True) if head]


def _worth(setting: Setting) -> tuple[bool, int, float, int]:
    agreed = setting.support >= _LEAST
    return (
        agreed,
        agreed * len(lexicon.stems(setting.phrase.sentence.text)),
        setting.support,
        len(setting.sources),
    )


def _prior(place: Setting) -> float:
    return EXACT_SLOTS * place.stated + place.support + _DOUBT * place.probability


def _is_own(phrase: Phrase, head: Scored, photo: Record) -> bool:
    frame = set(lexicon.stems(head.entity.frame or ""))
    return bool(head.candidate.own) and phrase.stems <= photo.tag_stems | frame


def _is_same_time(photo: Record, source: Neighbour, context: Context) -> bool:
    """Whether its caption can tell where this photo was taken. One of another week tells only of wording."""
    if source.look is not None:
        return source.look >= _UNLIKE or source in context.shoot
    return source.closeness > 0 and abs(source.record.post.time - photo.post.time) <= 2 * DAY


def _from_record(names: Names) -> Iterator[Setting]:
    """What a field, an option or an editor gives as a place or an occasion, and a town among the keywords."""
    for one in names.accepted:
        stated = one.is_stated or one.typed
        use = "event" if stated and one.entity.fine == "Mission" else one.use
        if use != "thing" and (stated or (one.candidate.own and use in PLACES[1:])):
            part: Part = "occasion" if use == "event" else "where"
            yield Setting(
                Phrase(part, with_preposition(one.entity, use), one.entity.id), one.truth, stated=stated
            )


def _around(place: Scored, names: Names) -> list[Scored]:
    """Where the library's captions say that it lies, from the narrowest."""
    found = [place]
    while (outer := names.scored.get(found[-1].within or "")) and outer.accepted and outer not in found:
        found.append(outer)
    return found[1:]


def _are_nested(one: Scored, other: Scored, names: Names) -> bool:
    return any(
        outer in _around(inner, names)
        or (inner.use == "City" and squash(outer.entity.name) in regions_of(inner.entity.name))
        or (inner.is_stated and inner.use == "venue" and "gps" in outer.candidate.own)
        for inner, outer in ((one, other), (other, one))
    )


def _surroundings(places: Sequence[Setting], names: Names) -> Iterator[Setting]:
    """A venue brings its town, unless another town is given."""
    said = [names.scored[one] for place in places for one in place.phrase.sentence.entities]
    for inner in list(said):
        for one in _around(inner, names):
            if one.use in PLACES[1:] and all(one.use != other.use for other in said):
                said.append(one)
                phrase = Phrase("where", with_preposition(one.entity, one.use), one.entity.id)
                yield Setting(
                    phrase, one.truth, sources=tuple(each.record for each in one.candidate.witnesses)
                )


def _in_order(places: Sequence[Setting], names: Names, splitter: CaptionSplitter) -> list[Setting]:
    """By their kinds, and places of one kind as a caption has them."""
    written = [
        [one.head for one in splitter.split(each).phrases] for place in places for each in place.sources
    ]

    def rank(place: Setting) -> tuple[int, int]:
        head, heads = place.phrase.head, {one.phrase.head for one in places}
        use = names.scored[head or ""].use
        before = {one for found in written if head in found for one in found[: found.index(head)]}
        return PLACES.index(use) if use in PLACES else 0, len(before & heads)

    return sorted(places, key=rank)
