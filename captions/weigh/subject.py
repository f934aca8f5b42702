"""Chooses the subject of a photo with no named people. With a picture, two sources must agree.

SigLIP scores nouns against the picture. The other source is a keyword, the caption of a like picture, or
the sentence of SmolVLM. That model is slow, so it is asked only where the others do not agree.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cutline.captions.facts import Fact, Ground, Subject
from cutline.captions.gather.descriptions import MainClause, main_clause
from cutline.captions.gather.keywords import subject_words
from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.nouns import VISIBLE, caption_nouns, keyword_nouns, noun_phrase
from cutline.captions.gather.picture_similarity import word_scores
from cutline.captions.mask import Mask
from cutline.captions.text.grammar import Parser
from cutline.captions.text.name_frames import framed
from cutline.captions.text.sentence import Sentence, series
from cutline.captions.weigh.actions import Verb
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.spelling import squash
from cutline.ingest.text.name_types import head_word
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet
from cutline.models.vision.cached_models import Vision

# What any picture may show, and what anybody may be doing. They are the rivals that a guess has to beat.
_GENERAL = (
    *("person", "child", "crowd", "animal", "plant", "building", "town", "street", "landscape", "room"),
    *("vehicle", "boat", "aircraft", "machine", "food", "document"),
)
_POSTURES = ("stand", "sit", "walk", "run", "talk", "smile", "pose", "work", "hug", "clap", "dance", "sing")
_GENDERED = ("man", "woman", "boy", "girl", "lady")  # Both models mistake one for the other.
_ALONE = ("Ship", "Aircraft", "Band", "Animal", "Work")  # A keyword of such a type is what a photo is of.
# The least cosine of a picture with a further keyword, with its first keyword, and with a model's own noun.
_BESIDE, _SEEN, _CLEAR = 0.04, 0.06, 0.08
_AS_GOOD, _NEARLY = 0.012, 0.03  # How far below the best noun's cosine another's may lie.
_ALIKE = 0.8
_OPENING = 8  # Words, among which a caption has its subject.
_FEW_KEYWORDS, _MOST_THINGS = 5, 3
_BY_KEYWORD, _AGREED, _VAGUE, _GUESS = 0.95, 0.85, 0.7, 0.4


@dataclass(frozen=True)
class ChosenSubject:
    subject: Subject | None = None
    verb: Verb | None = None
    is_person: bool = False


@dataclass(frozen=True)
class _SubjectEvidence:
    context: Context
    names: Names
    keywords: dict[str, str]
    written: dict[str, str]
    scores: dict[str, float]  # Each noun's cosine with the picture. Without a picture there are none.

    @property
    def ranked(self) -> list[str]:
        return sorted(self.scores, key=lambda one: -self.scores[one])

    def shows(self, noun: str, margin: float, least: float = _SEEN) -> bool:
        return self.scores.get(noun, 0) >= max(least, max(self.scores.values(), default=0) - margin)


@dataclass(frozen=True)
class SubjectScorer:
    vision: Vision | None
    describes: bool  # Whether SmolVLM may be asked.
    mask: Mask
    wordnet: WordNet
    parser: Parser

    def weigh(self, jobs: Sequence[tuple[Context, Names]]) -> list[ChosenSubject]:
        photos = [
            _SubjectEvidence(
                context, names, keyword_nouns(context, self.wordnet), caption_nouns(context, self.wordnet), {}
            )
            for context, names in jobs
        ]
        self._score(
            [
                (one, [*one.keywords, *map(_noun_for, _own_things(one.names)), *_GENERAL, *one.written])
                for one in photos
            ]
        )
        found = [self._by_name(one) or self._by_keywords(one) or self._by_captions(one) for one in photos]
        unsure = {
            at: one.context.photo.post.image or ""
            for at, one in enumerate(photos)
            if one.scores and not found[at]
        }
        texts = self.vision.scenes(unsure.values()) if self.vision and self.describes else {}
        clause = {at: main_clause(texts.get(path, ""), self.parser) for at, path in unsure.items()}
        self._score([(photos[at], one.nouns) for at, one in clause.items() if one])
        for at, one in clause.items():
            found[at] = self._by_description(photos[at], one)
        return [
            one if one and one.subject and not self.mask.forbids(one.subject.fact.text) else ChosenSubject()
            for one in found
        ]

    def _score(self, asked: Sequence[tuple[_SubjectEvidence, Sequence[str]]]) -> None:
        pictured = [(one, nouns) for one, nouns in asked if one.context.photo.post.image]
        wanted = [
            (one.context.photo.post.image or "", [f"a {noun}" for noun in nouns]) for one, nouns in pictured
        ]
        for (one, _), scores in zip(
            pictured, word_scores(self.vision, wanted) if self.vision else (), strict=False
        ):
            one.scores.update({text.removeprefix("a "): score for text, score in scores.items()})

    def _shown(
        self, noun: str, text: str, chance: float, plural: bool = False, ground: Ground = "picture"
    ) -> ChosenSubject:
        if noun and text == noun_phrase(noun) and not self.wordnet.is_countable(noun):
            text = noun
        return ChosenSubject(
            Subject(Fact("subject", text, chance, ground), plural), None, self._is_person(noun)
        )

    def _is_person(self, noun: str) -> bool:
        return self.wordnet.sort(noun) == "person"

    def _by_name(self, photo: _SubjectEvidence) -> ChosenSubject | None:
        has_people = any(map(self._is_person, photo.ranked[:1]))
        for one in sorted(_own_things(photo.names), key=lambda one: -photo.scores.get(_noun_for(one), 0)):
            if _is_certain_subject(one, photo):
                return self._shown("", framed(one.entity).text, one.chance_correct, ground="own")
            visible = self.wordnet.sort(noun := _noun_for(one)) in ("thing", "animal") and not has_people
            if visible and photo.shows(noun, _AS_GOOD):
                return self._shown(noun, framed(one.entity).text, one.chance_correct * _AGREED)
        return None

    def _by_keywords(self, photo: _SubjectEvidence) -> ChosenSubject | None:
        """A subject from the keywords that the picture shows or, with no picture, from a few visible ones."""
        linked, wordnet = photo.context.photo, self.wordnet
        decided = {
            subject_words(tag) for tag in linked.post.tags if linked.meanings.get(squash(tag)) == "subject"
        }
        nouns = [one for one in photo.keywords if not self.mask.forbids(one)]
        if not photo.scores:  # Only a picture tells the common noun "heron marsh" from a place of that name.
            nouns = [
                one
                for one in nouns
                if wordnet.has(one) or photo.keywords[one] in (*linked.post.tags, *decided)
            ]
        nouns.sort(key=lambda one: (photo.keywords[one] not in decided, -photo.scores.get(one, 0)))
        alone = not photo.scores and len(linked.tags) <= _FEW_KEYWORDS
        if not nouns or not (alone or photo.keywords[nouns[0]] in decided or photo.shows(nouns[0], _NEARLY)):
            return None
        kept = nouns[:1]
        for noun in (one for one in nouns[1:] if alone or photo.scores.get(one, 0) >= _BESIDE):
            pairs = [pair for one in kept for pair in ((one, noun), (noun, one))]
            # Two headings may be of one thing, as "courthouses" and "public buildings" are.
            same = (
                wordnet.any_sense_is_a(one, other)
                or other.split()[-1] in one
                or (photo.scores and wordnet.is_a(one, "structure") and wordnet.is_a(other, "structure"))
                for one, other in pairs
            )
            if not any(same) and all(map(wordnet.is_countable, (*kept, noun))):
                kept = [*kept, noun][:_MOST_THINGS]

        def worded(noun: str) -> tuple[str, bool]:
            # A catalogue's heading is plural however many things the picture shows.
            many = (
                not photo.scores
                or self._is_person(noun)
                or wordnet.is_a(noun, "natural_elevation", "vascular_plant")
            )
            if many and photo.keywords[noun] != noun:
                return photo.keywords[noun], True
            return noun_phrase(noun) if wordnet.is_countable(noun) else noun, False

        text = series([Sentence(worded(one)[0]) for one in kept]).text
        fact = Fact("subject", text, _BY_KEYWORD, "picture" if photo.scores else "keyword")
        framing = next(map(noun_phrase, keyword_nouns(photo.context, wordnet, ("picture",))), None)
        subject = Subject(
            fact, bool(kept[1:]) or worded(kept[0])[1], None if self.mask.forbids(framing or "") else framing
        )
        return ChosenSubject(subject, None, not kept[1:] and self._is_person(kept[0]))

    def _by_captions(self, photo: _SubjectEvidence) -> ChosenSubject | None:
        """The picture's best noun, where the caption of a like picture opens with it."""
        noun = next(iter(photo.ranked), "")
        alike = (one.photo.lead for one in photo.context.neighbours if (one.similarity or 0) >= _ALIKE)
        opens = any(lexicon.stem(noun) in lexicon.stems(lead)[:_OPENING] for lead in alike)
        if opens and noun in photo.written and photo.shows(noun, 0) and not self._is_person(noun):
            return self._shown(noun, _as_written(noun, photo), _AGREED)
        return None

    def _by_description(self, photo: _SubjectEvidence, clause: MainClause | None) -> ChosenSubject:
        """The sentence's subject if SigLIP sees it too, and else a more general noun that both allow."""
        ranked, wordnet = photo.ranked, self.wordnet
        near = [one for one in ranked if photo.shows(one, _NEARLY, 0)]
        general = [one for one in ranked if one in _GENERAL]
        if clause and self._is_person(clause.noun) and any(map(self._is_person, near)):
            noun = (
                clause.noun
                if photo.shows(clause.noun, _AS_GOOD) and clause.noun not in _GENDERED
                else "person"
            )
            shown = self._shown(noun, noun_phrase(noun, clause.plural), _AGREED, clause.plural)
            return replace(shown, verb=self._verb(clause, photo.context))
        for noun in (
            one for one in ranked if clause and one in clause.nouns and wordnet.sort(one) in VISIBLE[1:]
        ):
            if photo.shows(noun, _AS_GOOD, _CLEAR):
                plural = bool(clause and clause.plural and noun == clause.noun)
                return self._shown(
                    noun, noun_phrase(noun, True) if plural else _as_written(noun, photo), _AGREED, plural
                )
        for noun in (one for one in general[:2] if clause and not self._is_person(one)):
            if clause and any(one == noun or wordnet.is_a(one, noun) for one in clause.nouns):
                return self._shown(noun, noun_phrase(noun), _VAGUE)
        return self._shown("", noun_phrase("person" if self._is_person(ranked[0]) else general[0]), _GUESS)

    def _verb(self, clause: MainClause, context: Context) -> Verb | None:
        """The clause's verb, if a keyword or a like picture's caption has it, or SigLIP sees that posture."""
        if not (clause.verb and self.vision) or self.mask.forbids(f"{clause.verb} {clause.object or ''}"):
            return None
        if clause.object:
            alike = (one.photo.lead_stems for one in context.neighbours if (one.similarity or 0) >= _ALIKE)
            known = context.photo.tag_stems.union(*alike).issuperset(
                lexicon.stems(f"{clause.verb} {clause.object}")
            )
            return Verb(clause.verb, noun_phrase(clause.object), _AGREED, "picture") if known else None
        wordings = {f"people {lexicon.inflect(one, 'VBG')}": one for one in _POSTURES}
        [scores] = word_scores(self.vision, [(context.photo.post.image or "", list(wordings))])
        agreed = [wordings[one] for one in sorted(scores, key=lambda one: -scores[one])[:3]]
        return Verb(clause.verb, "", _AGREED, "picture") if clause.verb in agreed else None


def _as_written(noun: str, photo: _SubjectEvidence) -> str:
    """A noun phrase, with the keyworded name that captions put before it, or in their words if allowed."""
    for one in _own_things(photo.names):
        wording = re.compile(rf"{re.escape(one.entity.name)}(?: \(\w+\))? {noun}\b")
        if any(wording.search(each.photo.lead) for each in photo.context.closest):
            return f"the {one.entity.name} {noun}"
    text = photo.written.get(noun, "")
    named = (one for one in photo.names.scored.values() if one.entity.name == text.removeprefix("the "))
    return text if text and not any(one.barred or one.is_person for one in named) else noun_phrase(noun)


def _own_things(names: Names) -> Iterator[Scored]:
    teams = {*names.sides, *(team for one in names.scored.values() for team in one.teams)}
    own = (one for one in names.accepted if (one.candidate.own or one.required) and not one.is_person)
    return (one for one in own if one.use == "thing" and one.entity.id not in teams)


def _noun_for(name: Scored) -> str:
    """What SigLIP is asked about: "ship" for HMS Wren, and "moon" for the Moon."""
    head = head_word(name.entity.name.split())
    return head if head and lexicon.is_common(head) else (name.entity.fine or "name").lower()


def _is_certain_subject(name: Scored, photo: _SubjectEvidence) -> bool:
    """Whether a name is the subject whatever SigLIP sees."""
    if name.typed or name.required or name.is_read:
        return name.entity.fine != "Mission"
    linked, others = photo.context.photo, [one.photo for one in photo.context.neighbours[:1]]
    for other in (one for one in others if one.in_lead and one.in_lead[0][1].start <= len("The ")):
        # The two photos differ in one keyword, and the other's caption opens with its own.
        ours, theirs = linked.tags - other.tags, other.tags - linked.tags
        if ours == {squash(name.entity.name)} and theirs == {other.in_lead[0][1].alias}:
            return True
    return not photo.scores and [one for one in _own_things(photo.names) if one.entity.fine in _ALONE] == [
        name
    ]
