"""What a photo with no named people shows. With a picture, two witnesses must agree on it.

SigLIP scores nouns against the picture. The other witness is a keyword, the caption of a like picture, or
the sentence of SmolVLM. That model is slow, so it is asked only where the others do not agree.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cutline.captions.archive import Record
from cutline.captions.brief.record import Fact, Subject
from cutline.captions.gather.context import Context
from cutline.captions.gather.descriptions import Described, described
from cutline.captions.gather.keywords import ordinary_keywords, subject_words
from cutline.captions.gather.pictures import word_scores
from cutline.captions.mask import Mask
from cutline.captions.text.grammar import Parser, article
from cutline.captions.text.name_frames import framed
from cutline.captions.weigh.actions import Verb
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.spelling import squash
from cutline.ingest.text.name_types import head_word
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet
from cutline.models.vision.cached_models import Vision

# What any picture may show, and what anybody may be doing. They are the rivals that a guess has to beat.
_GENERAL = (
    *("person", "man", "woman", "child", "crowd", "animal", "plant", "building", "town", "street"),
    *("landscape", "room", "vehicle", "boat", "aircraft", "machine", "food", "document"),
)
_POSTURES = ("stand", "sit", "walk", "run", "talk", "smile", "pose", "work", "hug", "clap", "dance", "sing")
_SEEN = 0.06  # The least cosine of a picture with a noun that it shows.
_AS_GOOD, _NEARLY = 0.012, 0.03  # How far below the best noun's cosine another's may lie.
_CLEARLY = 0.01
_ALIKE = 0.8
_MOST_NOUNS = 40
_BY_KEYWORD, _AGREED, _GENERAL_CHANCE, _ACTING = 0.9, 0.85, 0.7, 0.85
_GUESS = 0.4  # SigLIP alone.
_ALONE = ("Ship", "Aircraft", "Band", "Animal", "Work")  # A keyword of such a type is what a photo is of.


@dataclass(frozen=True)
class Shown:
    subject: Subject | None = None
    verb: Verb | None = None
    is_person: bool = False


@dataclass(frozen=True)
class SubjectScorer:
    vision: Vision | None
    describes: bool  # Whether SmolVLM may be asked.
    mask: Mask
    wordnet: WordNet
    parser: Parser

    def weigh(self, jobs: Sequence[tuple[Context, Names]]) -> list[Shown]:
        paths = [context.photo.post.image or "" for context, _ in jobs]
        scores = self._scores([(path, self._nouns(*job)) for path, job in zip(paths, jobs, strict=True)])
        found = [self._by_record(*job, seen) for job, seen in zip(jobs, scores, strict=True)]
        open_ = [at for at, one in enumerate(found) if scores[at] and (not one.subject or one.is_person)]
        texts = self.vision.scenes(paths[at] for at in open_) if self.vision and self.describes else {}
        for at in open_:
            told = described(texts.get(paths[at], ""), self.parser)
            seen = scores[at] | (self._scores([(paths[at], told.nouns)])[0] if told else {})
            shown = found[at] if found[at].subject else self._by_description(told, seen)
            acts = told and shown.is_person and self.wordnet.sort(told.noun) == "person"
            found[at] = (
                replace(shown, verb=self._verb(told, paths[at], seen, jobs[at][0]))
                if told and acts
                else shown
            )
        return found

    def _scores(self, asked: Sequence[tuple[str, Sequence[str]]]) -> list[dict[str, float]]:
        pictured = [(path, [f"a {one}" for one in nouns]) for path, nouns in asked if path]
        found = iter(word_scores(self.vision, pictured) if self.vision else ())
        return [{text[2:]: one for text, one in next(found, {}).items()} if path else {} for path, _ in asked]

    def _nouns(self, context: Context, names: Names) -> list[str]:
        if not (self.vision and context.photo.post.image):
            return []
        written = (noun for one in context.closest for noun in self._written(one.record))
        own = (*self._keywords(context), *(_noun_for(one) for one in _own_things(names)))
        return list(dict.fromkeys([*own, *_GENERAL, *list(dict.fromkeys(written))[:_MOST_NOUNS]]))

    def _keywords(self, context: Context) -> dict[str, str]:
        """Those for what can be seen, each under its singular."""
        found = ordinary_keywords(context, self.wordnet)
        nouns = (text for text, sort in found.items() if sort in ("person", "animal", "thing", "place"))
        return {re.sub(r"\w+$", lambda last: lexicon.singular(last[0]), text): text for text in nouns}

    def _written(self, record: Record) -> dict[str, str]:
        """The nouns for visible things in a caption, each as it stands there: "boats", "the Moon"."""
        found: dict[str, str] = {}
        names = [one.text for _, one in record.in_lead if " " in one.text]
        lead = re.sub("|".join(map(re.escape, names)), "", record.lead) if names else record.lead
        for word in re.finditer(r"\b((?:[Tt]he )?)([A-Za-z][a-z]{2,})\b", lead):
            noun = lexicon.singular(word[2].lower())
            if self.wordnet.sort(noun) in ("person", "animal", "thing") and self.wordnet.is_mostly_noun(noun):
                is_name = any(one.text == word[2] for _, one in record.in_lead)
                found.setdefault(noun, word[1].lower() + word[2] if is_name else noun)
        return found

    def _by_record(self, context: Context, names: Names, seen: Mapping[str, float]) -> Shown:
        photo, best = context.photo, max(seen.values(), default=0.0)

        def shows(noun: str, margin: float) -> bool:
            return seen.get(noun, 0) >= max(_SEEN, best - margin)

        for one in sorted(_own_things(names), key=lambda one: -seen.get(_noun_for(one), 0)):
            pictured = one.use == "thing" and shows(_noun_for(one), _AS_GOOD)
            if pictured or _is_subject(one, context, names, bool(seen)):
                return Shown(
                    Subject(Fact("subject", framed(one.entity).text, one.truth * _BY_KEYWORD, "own"))
                )
        keywords = self._keywords(context)
        decided = {
            subject_words(tag) for tag in photo.post.tags if photo.meanings.get(squash(tag)) == "subject"
        }
        for noun in sorted(keywords, key=lambda one: -seen.get(one, 0)):
            if (keywords[noun] in decided or shows(noun, _NEARLY)) and not self.mask.forbids(keywords[noun]):
                # A catalogue's heading is plural however many things the picture shows.
                alive = self.wordnet.sort(noun) in ("person", "animal")
                return self._shown(noun, keywords[noun] != noun and (alive or not seen), _BY_KEYWORD, "own")
        alike = [one.record for one in context.neighbours if (one.look or 0) >= _ALIKE]
        for noun in sorted(seen, key=lambda one: -seen[one]):
            sources = [one for one in alike if noun in self._written(one)]
            if (
                shows(noun, 0)
                and sources
                and self.wordnet.sort(noun) != "person"
                and not self.mask.forbids(noun)
            ):
                text, keys = self._written(sources[0])[noun], tuple(one.post.key for one in sources)
                named = (one for one in names.scored.values() if one.entity.name == text.removeprefix("the "))
                if not any(one.barred or one.is_person for one in named):
                    text = self._phrase(noun, False) if text == noun else text
                    return Shown(Subject(Fact("subject", text, _AGREED, "picture", keys)))
        return Shown()

    def _by_description(self, told: Described | None, seen: Mapping[str, float]) -> Shown:
        """The sentence's subject if SigLIP sees it too, and else a more general noun that both allow."""
        best, wordnet = max(seen.values()), self.wordnet
        general = sorted(_GENERAL, key=lambda one: -seen[one])
        people = [one for one in seen if wordnet.sort(one) == "person"]
        has_people = max(map(seen.__getitem__, people)) >= best - _NEARLY
        is_person = wordnet.sort(max(seen, key=seen.__getitem__)) == "person"
        guess = replace(self._shown("person" if is_person else general[0], False, _GUESS), is_person=False)
        if told is None:
            return guess
        if wordnet.sort(told.noun) == "person":
            other = {"man": "woman", "woman": "man"}.get(told.noun)
            sure = (
                seen[told.noun] >= seen[other] + _CLEARLY and not told.plural
                if other
                else seen[told.noun] >= best - _AS_GOOD
            )
            return self._shown(told.noun if sure else "person", told.plural, _AGREED) if has_people else guess
        if wordnet.sort(told.noun) in ("animal", "thing", "place") and seen[told.noun] >= max(
            _SEEN, best - _AS_GOOD
        ):
            return self._shown(told.noun, told.plural, _AGREED)
        shared = (
            one for one in general[:2] if any(one == noun or wordnet.is_a(noun, one) for noun in told.nouns)
        )
        return next((self._shown(one, False, _GENERAL_CHANCE) for one in shared), guess)

    def _verb(self, told: Described, path: str, seen: Mapping[str, float], context: Context) -> Verb | None:
        """One that a keyword or a like picture's caption has too, or a posture that SigLIP sees."""
        if not (told.verb and self.vision) or self.mask.forbids(f"{told.verb} {told.object or ''}"):
            return None
        alike = (one.record.lead_stems for one in context.neighbours if (one.look or 0) >= _ALIKE)
        known = context.photo.tag_stems.union(*alike)
        if told.object:
            is_known = known.issuperset(lexicon.stems(f"{told.verb} {told.object}"))
            return Verb(told.verb, self._phrase(told.object, False), _ACTING, "picture") if is_known else None
        if told.verb not in _POSTURES:
            return None
        wordings = {f"people {lexicon.inflect(one, 'VBG')}": one for one in _POSTURES}
        [scores] = word_scores(self.vision, [(path, list(wordings))])
        agreed = [wordings[one] for one in sorted(scores, key=lambda one: -scores[one])[:3]]
        return Verb(told.verb, "", _ACTING, "picture") if told.verb in agreed else None

    def _shown(self, noun: str, plural: bool, chance: float, ground: str = "picture") -> Shown:
        text = self._phrase(noun, plural)
        fact = Fact("subject", text, chance, "own" if ground == "own" else "picture")
        return Shown(
            None if self.mask.forbids(text) else Subject(fact, plural),
            None,
            self.wordnet.sort(noun) == "person",
        )

    def _phrase(self, noun: str, plural: bool) -> str:
        if plural:
            return (
                "people"
                if noun == "person"
                else re.sub(r"\w+$", lambda last: lexicon.inflect(last[0], "NNS"), noun)
            )
        return f"{article(noun)} {noun}" if self.wordnet.is_counted(noun) else noun


def _own_things(names: Names) -> Iterator[Scored]:
    teams = {*names.sides, *(team for one in names.scored.values() for team in one.teams)}
    for one in names.accepted:
        if (
            (one.candidate.own or one.required)
            and one.use == "thing"
            and not one.is_person
            and one.entity.id not in teams
        ):
            yield one


def _noun_for(name: Scored) -> str:
    """What SigLIP is asked about: "ship" for HMS Wren, and "moon" for the Moon."""
    head = head_word(name.entity.name.split())
    return head if head and lexicon.is_common(head) else (name.entity.fine or "name").lower()


def _is_subject(name: Scored, context: Context, names: Names, has_picture: bool) -> bool:
    """Whether a keyword is the subject with no word from the picture. It must be this frame's own."""
    if name.typed or name.required:
        return True
    if context.neighbours and (other := context.neighbours[0].record).in_lead:
        # The two photos differ in one keyword, and the other's caption opens with its own.
        theirs, ours = other.tags - context.photo.tags, context.photo.tags - other.tags
        if (
            ours == {squash(name.entity.name)}
            and theirs == {other.in_lead[0][1].alias}
            and other.in_lead[0][1].start < len("The  ")
        ):
            return True
    return not has_picture and [one for one in _own_things(names) if one.entity.fine in _ALONE] == [name]
