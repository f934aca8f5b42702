"""The occasion and the places of a photo, in the words of its own scene's captions or from its fields."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from cutline.captions.gather.candidates import own_names
from cutline.captions.gather.neighbours import Context, Neighbour
from cutline.captions.gather.phrases import CaptionSplitter, Phrase
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.text.name_frames import framed, with_preposition
from cutline.captions.text.replacements import phrase_key
from cutline.captions.text.sentence import Edit, Sentence
from cutline.captions.weigh.name_probabilities import threshold_for
from cutline.captions.weigh.scored_names import PLACES, Names, Scored
from cutline.core.spelling import digest, squash
from cutline.graph.qcv import EXACT_SLOTS, ForbiddenPair, validate
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import regions_of, state_at
from cutline.models.text.villages import place_words

_LEAST = 0.5
_SCENE_SECONDS = 900  # A caption's weight for having been shot nearby falls by e in this time.
_VILLAGE = 0.9
_UNLIKE, _SIMILAR, _ALIKE = 0.6, 0.75, 0.9  # SigLIP's likeness of two pictures.
_MOMENT_SECONDS = 180
_ELSEWHERE = 0.05  # The weight of a caption that is neither near in time nor alike.
_SAME_SCENE = 0.2  # Of the greatest weight.
_DOUBT = 0.1  # That one caption leaves. Each further one lessens it.
# The credit for a caption that names a place and does not give it as its own. It is more for a keyword.
_MENTIONED = (0.4, 0.6)
_KEYWORD = 0.3  # The weight of a keyword against the captions that carry it.
_EDITED = 0.6  # The least for what an editor has written of this scene.
_COHERENCE = 0.3
_STAGE = re.compile(r"\b(?:\d+(?:st|nd|rd|th)|first|second|third|fourth|final|last|start|end)\b")


@dataclass(frozen=True)
class Setting:
    """A scored place or occasion. `support` is the scene's share of captions for it. `sources` have it."""

    phrase: Phrase
    probability: float
    support: float = 0.0
    sources: tuple[LinkedPost, ...] = ()
    stated: bool = False
    of_people: bool | None = None  # People are aboard a ship, and other things are seen from it.


def scene_weight(photo: LinkedPost, neighbour: Neighbour) -> float:
    """How much a caption says of the photo's scene: it was shot minutes away, or its picture is alike."""
    near = math.exp(-neighbour.seconds_from(photo) / _SCENE_SECONDS)
    alike = min(max(((neighbour.similarity or 0) - _UNLIKE) / (_ALIKE - _UNLIKE), 0), 1) ** 2
    return neighbour.closeness * (_ELSEWHERE + near + alike + neighbour.burst)


@dataclass(frozen=True)
class SettingScorer:
    graph: GraphReader
    splitter: CaptionSplitter
    mask: Mask
    boldness: float
    qcv: bool

    def weigh(self, context: Context, names: Names) -> list[Setting]:
        """The phrases to print: the occasion, the places from the narrowest, and a circumstance."""
        least = threshold_for(_LEAST, self.boldness)
        struck = _struck(context)
        likely = [
            one
            for one in self._from_captions(context, names)
            if one.probability >= least and not _is_struck(one, struck)
        ]
        best: dict[str | None, Setting] = {}
        # The fullest wording that the scene bears out, and else the commonest.
        for one in sorted(likely, key=_wording_rank, reverse=True):
            best.setdefault(one.phrase.head if one.phrase.part == "where" else one.phrase.part, one)
        occasion, circumstance = (
            [best.pop(part)] if part in best else [] for part in ("occasion", "circumstance")
        )
        for one in self._from_record(context, names):
            if not one.stated and (one.probability < least or _is_struck(one, struck)):
                continue
            head = one.phrase.head or ""
            if one.phrase.part == "occasion":
                if not any(head in each.phrase.sentence.entities for each in occasion):
                    occasion = [*(each for each in occasion if each.stated), one]
            elif not any(head in each.phrase.sentence.entities for each in occasion):
                best[head] = replace(best[head], stated=one.stated) if head in best else one
        places = self._compatible(list(best.values()), context, names)
        places = _in_order([*places, *_surroundings(places, names)], names, self.splitter)
        found = [
            *occasion,
            *self._viewpoint(context, names),
            *(places or self._village(context)),
            *circumstance,
        ]
        found = [one for one in found if one.stated or not _is_struck(one, struck)]
        # What half of a scene's captions say is seldom false: the rest have only left it out.
        return [replace(one, probability=(1 + one.probability) / 2) if one.sources else one for one in found]

    def _viewpoint(self, context: Context, names: Names) -> list[Setting]:
        """The photo's own ship or aircraft, where a like picture's caption says that it was taken from it."""
        for source in (one for one in context.neighbours if (one.similarity or 0) >= _SIMILAR):
            for phrase in self.splitter.split(source.photo).phrases:
                head = names.scored.get(phrase.head or "")
                if (
                    phrase.part == "viewpoint"
                    and head
                    and head.accepted
                    and head.candidate.own
                    and _is_movable(head)
                ):
                    words = Phrase("where", "from " + framed(head.entity), phrase.head)
                    return [Setting(words, head.chance_correct, sources=(source.photo,), of_people=False)]
        return []

    def _village(self, context: Context) -> list[Setting]:
        """The place at the photo's position. It is no entity, so excluding any type but people hides it."""
        post = context.photo.post
        if post.lat is None or post.lon is None or not (text := place_words(post.lat, post.lon)):
            return []
        hidden = self.mask.forbids(text) or any(
            term.type not in (None, "person") for term in self.mask.exclude
        )
        return [] if hidden else [Setting(Phrase("where", Sentence(text)), _VILLAGE)]

    def _from_captions(self, context: Context, names: Names) -> Iterator[Setting]:
        photo, found = context.photo, dict[str, tuple[Phrase, list[Neighbour]]]()
        weights = {one.photo: scene_weight(photo, one) for one in context.neighbours}
        total = sum(weights.values()) or 1.0
        for source in {one.photo: one for one in (*context.closest, *context.neighbours)}.values():
            for phrase in (_with_own_stage(one, photo) for one in self.splitter.split(source.photo).phrases):
                if phrase.part not in ("when", "viewpoint") and self._is_allowed(
                    phrase, source, context, names
                ):
                    found.setdefault(phrase.sentence.text, (phrase, []))[1].append(source)
        for phrase, sources in found.values():
            head = names.scored.get(phrase.head or "")
            credit = {one: self._credit(one, phrase, head, photo) for one in weights}
            support = sum(weights[one] * credit[one] for one in weights) / total
            near = any(_is_same_time(phrase, one, context) for one in sources)
            chance = near * support * (1 - _DOUBT / max(sum(credit.values()), 1))
            if head and _is_own(phrase, head, photo):  # The caption gives only the keyword's preposition.
                if head.use in ((*PLACES, *["thing"] * near) if phrase.part == "where" else ["event"] * near):
                    chance = max(chance, self._as_keyword(head, context))
                elif phrase.part == "occasion" and _is_between(photo, sources):
                    chance = max(chance, head.chance_correct)
            if any(one in context.scene_edits for one in sources):
                chance, support = max(chance, _EDITED), max(support, _EDITED)
            given = sum(weights[one] for one in weights if credit[one] == 1) / total
            if head and head.entity.fine == "Facility" and not phrase.stems and given < _SAME_SCENE:
                # Another scene's "inside" or "near" need not hold here, and "at" covers both.
                phrase = replace(phrase, sentence=phrase.sentence.sub(r"^\w+", "at"))
            of_people = phrase.part == "where" and bool(head and head.use == "thing") and given < _LEAST
            yield Setting(
                phrase, chance, support, tuple(one.photo for one in sources), of_people=of_people or None
            )

    def _from_record(self, context: Context, names: Names) -> Iterator[Setting]:
        """What a field, an option or an editor gives as a place or an occasion, and a keyworded town."""
        post = context.photo.post
        for one in names.accepted:
            stated = one.is_stated or one.typed
            use = "event" if stated and one.entity.fine == "Mission" else one.use
            if use != "thing" and (stated or (one.candidate.own and use in PLACES[1:])):
                words = with_preposition(one.entity, use)
                state = state_at(post.lat or 0, post.lon or 0) if one.candidate.own == {"gps"} else None
                if state and not (self.mask.exclude or any(each.use == "Region" for each in names.accepted)):
                    words += f", {state},"  # Many an American town has a better-known namesake.
                phrase = Phrase("occasion" if use == "event" else "where", words, one.entity.id)
                yield Setting(
                    phrase, one.chance_correct if stated else self._as_keyword(one, context), stated=stated
                )

    def _as_keyword(self, name: Scored, context: Context) -> float:
        """The chance of a keyworded place, which may be the whole shoot's: lower if this scene omits it."""
        agreed = total = _KEYWORD
        for one in context.neighbours:
            if name.entity.id in own_names(one.photo, context) and "gps" not in name.candidate.own:
                total += (weight := scene_weight(context.photo, one))
                agreed += weight * (name.entity.id in self.splitter.split(one.photo).present)
        return name.chance_correct * agreed / total

    def _is_allowed(self, phrase: Phrase, source: Neighbour, context: Context, names: Names) -> bool:
        sentence, photo = phrase.sentence, context.photo
        passing = _STAGE.search(sentence.masked) and not (
            source.burst or _STAGE.findall(sentence.masked)[0] in photo.tag_words
        )
        # A word that the other photo is keyworded with, and this one is not, tells the two apart.
        theirs = phrase.stems & source.photo.tag_stems - photo.tag_stems
        # The words that describe a name, as in "the assault ship Alma", tell of nothing that has happened.
        unsaid = self.mask.forbids(sentence.text) or lexicon.tells_of_harm(
            re.sub(r"the (?:[a-z]+(?<!\bof) ){2,3}\x02", "", sentence.masked)
        )
        admitted = all(map(names.admits, sentence.entities)) and not unsaid
        # A ship or a car can be a place too, but only the photo's own.
        head = names.scored.get(phrase.head or "")
        foreign = phrase.part == "where" and head and _is_movable(head) and not head.candidate.own
        if phrase.part == "where" and not (head and head.candidate.own):
            # A caption from another town does not tell this photo's state either.
            others = (names.scored.get(one.head or "") for one in self.splitter.split(source.photo).phrases)
            towns = (one for one in others if one and one.barred and one.entity.fine == "City")
            foreign = foreign or any(not self.mask.excludes(one.entity) for one in towns)
        return admitted and not (foreign or passing or theirs or re.search(r"\d", sentence.masked))

    def _credit(self, other: LinkedPost, phrase: Phrase, head: Scored | None, photo: LinkedPost) -> float:
        """How far a caption bears a phrase out. An occasion lasts, so any mention of it counts."""
        split = self.splitter.split(other)
        if phrase.part != "where":
            words = set(lexicon.stems(phrase.sentence.text))
            return words - photo.tag_stems <= other.text_stems and not words.isdisjoint(other.text_stems)
        if any(
            one.part == "where" and one.head == phrase.head and phrase.stems <= one.stems
            for one in split.phrases
        ):
            return 1.0
        mentioned = head and head.entity.id in split.present and phrase.stems <= other.lead_stems
        return _MENTIONED[bool(head and head.candidate.own)] if mentioned else 0.0

    def _compatible(self, places: Sequence[Setting], context: Context, names: Names) -> list[Setting]:
        """The places that QCV keeps. Two must be nested, both stated, or in one caption of the scene."""
        places = sorted(places, key=_prior, reverse=True)[:EXACT_SLOTS]
        weights = {one.photo: scene_weight(context.photo, one) for one in context.closest}
        scene = [one for one in weights if weights[one] >= _SAME_SCENE * max(weights.values())]
        chains = [{one.head for one in self.splitter.split(other).phrases} for other in scene]
        heads = [one.phrase.head or "" for one in places]
        bans = [
            ForbiddenPair(first, heads[first], second, heads[second])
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
            self.graph.database, keys, slots, bans, _COHERENCE * min(map(_prior, places))
        ).entities
        return [one for one, head in zip(places, chosen, strict=True) if head]


def _struck(context: Context) -> set[str]:
    """The keys of what editors have taken out of the drafts of this scene."""
    return {key for one in context.scene_edits if (edit := one.photo.post.decided) for key in edit.struck}


def _is_struck(setting: Setting, struck: set[str]) -> bool:
    words = setting.phrase.sentence
    return bool(struck) and not struck.isdisjoint([phrase_key(words.text), *map(digest, words.entities)])


def _with_own_stage(phrase: Phrase, photo: LinkedPost) -> Phrase:
    """The phrase with the photo's own stage: a keyword "second half" replaces a caption's "first half"."""
    stage = re.search(rf"{_STAGE.pattern} (\w+)", phrase.sentence.masked)
    own = next(
        (
            tag.lower()
            for tag in photo.post.tags
            if stage and re.fullmatch(rf"(?i){_STAGE.pattern} {stage[1]}", tag)
        ),
        None,
    )
    if not (stage and own):
        return phrase
    return replace(
        phrase,
        sentence=phrase.sentence.edit([Edit(*stage.span(), own)]),
        stems=phrase.stems - set(lexicon.stems(stage[0])),
    )


def _wording_rank(setting: Setting) -> tuple[bool, int, float, int]:
    agreed = setting.support >= _LEAST
    return (
        agreed,
        agreed * len(lexicon.stems(setting.phrase.sentence.text)),
        setting.support,
        len(setting.sources),
    )


def _prior(place: Setting) -> float:
    return EXACT_SLOTS * place.stated + place.support + _DOUBT * place.probability


def _is_movable(name: Scored) -> bool:
    return name.use == "thing" and name.entity.fine is not None and name.entity.kind != "Organization"


def _is_own(phrase: Phrase, head: Scored, photo: LinkedPost) -> bool:
    frame = set(lexicon.stems(head.entity.frame or ""))
    return bool(head.candidate.own) and phrase.stems <= photo.tag_stems | frame


def _is_between(photo: LinkedPost, sources: Sequence[Neighbour]) -> bool:
    """Whether the photo was shot between the sources. An event's keyword is on its preparations too."""
    times = [one.photo.post.time for one in sources if one.closeness]
    return bool(times) and min(times) <= photo.post.time <= max(times)


def _is_same_time(phrase: Phrase, source: Neighbour, context: Context) -> bool:
    """Whether a neighbour is near enough in time or looks for its phrase to hold for this photo."""
    if phrase.part == "circumstance":
        # What is after an event stays so, and what is before one was so earlier too.
        later = context.photo.post.time - source.photo.post.time
        word = phrase.sentence.text.partition(" ")[0]
        holds = later > 0 if word in ("after", "following") else later < 0 and word not in ("as", "while")
        return source in context.shoot and (holds or source.seconds_from(context.photo) <= _MOMENT_SECONDS)
    if source.similarity is not None and phrase.part == "where":
        return source.similarity >= _UNLIKE or source in context.shoot
    return source.closeness > 0  # It is of the photo's window.


def _enclosing(place: Scored, names: Names) -> list[Scored]:
    """The places that contain this one according to the library's captions, from the narrowest."""
    found = [place]
    while (outer := names.scored.get(found[-1].within or "")) and outer.accepted and outer not in found:
        found.append(outer)
    return found[1:]


def _are_nested(one: Scored, other: Scored, names: Names) -> bool:
    return any(
        outer in _enclosing(inner, names)
        or (inner.use == "City" and squash(outer.entity.name) in regions_of(inner.entity.name))
        or (inner.is_stated and inner.use == "venue" and "gps" in outer.candidate.own)
        for inner, outer in ((one, other), (other, one))
    )


def _surroundings(places: Sequence[Setting], names: Names) -> Iterator[Setting]:
    """Yield the town, state and country around these places, unless one of that kind is given already."""
    said = [names.scored[one] for place in places for one in place.phrase.sentence.entities]
    for inner in list(said):
        for one in _enclosing(inner, names):
            if one.use in PLACES[1:] and all(one.use != other.use for other in said):
                said.append(one)
                phrase = Phrase("where", with_preposition(one.entity, one.use), one.entity.id)
                yield Setting(
                    phrase, one.chance_correct, sources=tuple(each.photo for each in one.candidate.witnesses)
                )


def _in_order(places: Sequence[Setting], names: Names, splitter: CaptionSplitter) -> list[Setting]:
    """Sort the places from the narrowest kind, and those of one kind as captions order them."""
    written = [
        [one.head for one in splitter.split(each).phrases] for place in places for each in place.sources
    ]

    def rank(place: Setting) -> tuple[int, int]:
        head, heads = place.phrase.head, {one.phrase.head for one in places}
        use = names.scored[head or ""].use
        before = {one for found in written if head in found for one in found[: found.index(head)]}
        return PLACES.index(use) if use in PLACES else 0, len(before & heads)

    return sorted(places, key=rank)
