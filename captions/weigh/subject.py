"""What a photo with no named people shows. With a picture, two witnesses must agree on it.

SigLIP scores nouns against the picture. The other witness is a keyword, the caption of a like picture, or
the sentence of SmolVLM. That model is slow, so it is asked only where the others do not agree.
"""

import re
from collections import Counter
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
    *("person", "child", "crowd", "animal", "plant", "building", "town", "street"),
    *("landscape", "room", "vehicle", "boat", "aircraft", "machine", "food", "document"),
)
_POSTURES = ("stand", "sit", "walk", "run", "talk", "smile", "pose", "work", "hug", "clap", "dance", "sing")
_SEEN = 0.06  # The least cosine of a picture with a noun that it shows.
_AS_GOOD, _NEARLY = 0.012, 0.03  # How far below the best noun's cosine another's may lie.
_OPENING = 8  # Words, among which a caption has its subject.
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
            shown = found[at] if found[at].subject else self._by_description(told, seen, *jobs[at])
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
        """The nouns for visible things in a caption, each as a subject: "a boat", "the Moon"."""
        found: dict[str, str] = {}
        names = {one.text for _, one in record.in_lead}
        long_names = "|".join(re.escape(one) for one in names if " " in one)
        for word in re.finditer(
            rf"{long_names or '$^'}|\b((?:[Tt]he )?)([A-Za-z][a-z]{{2,}})\b", record.lead
        ):
            noun = lexicon.singular((word[2] or "").lower())
            if self.wordnet.sort(noun) in ("person", "animal", "thing") and self.wordnet.is_mostly_noun(noun):
                found.setdefault(
                    noun, word[1].lower() + word[2] if word[2] in names else _phrase(noun, False)
                )
        return found

    def _by_record(self, context: Context, names: Names, seen: Mapping[str, float]) -> Shown:
        """What a keyword or a like picture's caption says, where SigLIP sees it too."""
        photo, first = context.photo, max(seen, key=seen.__getitem__, default="")

        def shows(noun: str, margin: float) -> bool:
            return seen.get(noun, 0) >= max(_SEEN, seen.get(first, 0) - margin)

        has_people = self.wordnet.sort(first) == "person"
        for one in sorted(_own_things(names), key=lambda one: -seen.get(_noun_for(one), 0)):
            visible = self.wordnet.sort(_noun_for(one)) in ("thing", "animal") and not has_people
            if _is_subject(one, context, names, bool(seen)):
                return Shown(Subject(Fact("subject", framed(one.entity).text, one.truth, "own")))
            if visible and shows(_noun_for(one), _AS_GOOD):
                return Shown(
                    Subject(Fact("subject", framed(one.entity).text, one.truth * _AGREED, "picture"))
                )
        keywords = self._keywords(context)
        decided = {
            subject_words(tag) for tag in photo.post.tags if photo.meanings.get(squash(tag)) == "subject"
        }
        for noun in sorted(keywords, key=lambda one: -seen.get(one, 0)):
            if (keywords[noun] in decided or shows(noun, _NEARLY)) and not self.mask.forbids(keywords[noun]):
                # A catalogue's heading is plural however many things the picture shows.
                plural = keywords[noun] != noun and (self.wordnet.sort(noun) == "person" or not seen)
                text = _phrase(noun, plural) if plural or self.wordnet.is_counted(noun) else noun
                return self._shown(noun, plural, _BY_KEYWORD, text)
        alike = [one.record for one in context.neighbours if (one.look or 0) >= _ALIKE]
        opening = [one for one in alike if lexicon.stem(first) in lexicon.stems(one.lead)[:_OPENING]]
        written = (
            self._as_written(first, context, names)
            if opening and shows(first, 0) and not has_people
            else None
        )
        if written:
            return self._shown(first, False, _AGREED, written, tuple(one.post.key for one in opening))
        return Shown()

    def _as_written(self, noun: str, context: Context, names: Names) -> str | None:
        """As most of the close captions have it, unless that is a name which may not be printed."""
        texts = Counter(text for one in context.closest if (text := self._written(one.record).get(noun)))
        for text, _ in texts.most_common(1):
            named = (one for one in names.scored.values() if one.entity.name == text.removeprefix("the "))
            return None if any(one.barred or one.is_person for one in named) else text
        return None

    def _by_description(
        self, told: Described | None, seen: Mapping[str, float], context: Context, names: Names
    ) -> Shown:
        """The sentence's subject if SigLIP sees it too, and else a more general noun that both allow."""
        sort, ranked = self.wordnet.sort, sorted(seen, key=lambda one: -seen[one])
        best, general = seen[ranked[0]], [one for one in ranked if one in _GENERAL]
        guess = replace(
            self._shown("person" if sort(ranked[0]) == "person" else general[0], False, _GUESS),
            is_person=False,
        )
        if told is None:
            return guess
        agreed = [one for one in ranked if one in told.nouns and seen[one] >= max(_SEEN, best - _AS_GOOD)]
        if sort(told.noun) == "person" and any(
            sort(one) == "person" for one in ranked if seen[one] >= best - _NEARLY
        ):
            # Both models mistake women for men, so only a role is kept.
            is_role = told.noun in agreed and told.noun not in ("man", "woman", "boy", "girl", "lady")
            return self._shown(told.noun if is_role else "person", told.plural, _AGREED)
        for noun in (one for one in agreed if sort(one) in ("animal", "thing", "place")):
            broader = (
                one for one in ranked if seen[one] >= best - _NEARLY and self.wordnet.is_ever(noun, one)
            )
            noun = next(broader, noun)
            plural = told.plural and noun == told.noun
            return self._shown(
                noun, plural, _AGREED, None if plural else self._as_written(noun, context, names)
            )
        shared = (
            one
            for one in general[:2]
            if any(one == noun or self.wordnet.is_a(noun, one) for noun in told.nouns)
        )
        return next(
            (self._shown(one, False, _GENERAL_CHANCE) for one in shared if sort(one) != "person"), guess
        )

    def _verb(self, told: Described, path: str, seen: Mapping[str, float], context: Context) -> Verb | None:
        """One that a keyword or a like picture's caption has too, or a posture that SigLIP sees."""
        if not (told.verb and self.vision) or self.mask.forbids(f"{told.verb} {told.object or ''}"):
            return None
        alike = (one.record.lead_stems for one in context.neighbours if (one.look or 0) >= _ALIKE)
        known = context.photo.tag_stems.union(*alike)
        if told.object:
            is_known = known.issuperset(lexicon.stems(f"{told.verb} {told.object}"))
            return Verb(told.verb, _phrase(told.object, False), _ACTING, "picture") if is_known else None
        if told.verb not in _POSTURES:
            return None
        wordings = {f"people {lexicon.inflect(one, 'VBG')}": one for one in _POSTURES}
        [scores] = word_scores(self.vision, [(path, list(wordings))])
        agreed = [wordings[one] for one in sorted(scores, key=lambda one: -scores[one])[:3]]
        return Verb(told.verb, "", _ACTING, "picture") if told.verb in agreed else None

    def _shown(
        self, noun: str, plural: bool, chance: float, text: str | None = None, evidence: tuple[str, ...] = ()
    ) -> Shown:
        fact = Fact("subject", text or _phrase(noun, plural), chance, "picture", evidence)
        subject = None if self.mask.forbids(fact.text) else Subject(fact, plural)
        return Shown(subject, None, self.wordnet.sort(noun) == "person")


def _phrase(noun: str, plural: bool) -> str:
    if not plural:
        return f"{article(noun)} {noun}"
    return (
        "people" if noun == "person" else re.sub(r"\w+$", lambda last: lexicon.inflect(last[0], "NNS"), noun)
    )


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
