"""A close frame's caption with this photo's own people and date, for an editor to start from."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from cutline.captions.completion.tokens import without_sides
from cutline.captions.gather.phrases import marked_lead
from cutline.captions.gather.style import Introduction
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.templates.fill import Unfillable, recast
from cutline.captions.templates.introductions import introduce_all
from cutline.captions.templates.parse import from_caption
from cutline.captions.text.date_wording import DATE, is_full_date, matches_date
from cutline.captions.text.finishing import finish
from cutline.captions.text.grammar import Parser
from cutline.captions.text.people_lists import Group, find_groups
from cutline.captions.text.sentence import Edit, Sentence
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.captions.weigh.word_probabilities import WordScorer
from cutline.core.dates import Taken
from cutline.ingest.text.clean import sentences
from cutline.models.text import lexicon

NO_NAME, NO_PLACE = "[name]", "[venue]"
_LIKELY = 0.5
_LENGTH = 2_000


@dataclass(frozen=True)
class AdaptedCaption:
    """A neighbour's caption, adapted. `doubts` are the spans of `text` that may be false of this photo."""

    text: str
    people: tuple[str, ...]
    doubts: tuple[tuple[int, int], ...]

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The text in order, and whether each piece is in doubt."""
        cuts = [0, *chain(*self.doubts), len(self.text)]
        return [(self.text[start:end], bool(at % 2)) for at, (start, end) in enumerate(pairwise(cuts))]


@dataclass(frozen=True)
class Adapter:
    """Adapts a neighbour's caption to this photo. `forbids` says which words must not be offered."""

    graph: GraphReader
    names: Names
    words: WordScorer
    taken: Taken | None
    style: Introduction
    parser: Parser
    forbids: Callable[[str], bool]

    def adapted(self, source: LinkedPost) -> AdaptedCaption:
        entities = self.graph.entities(sorted(source.lead_entities))
        lead = from_caption(source, entities)
        sentence = self._with_own_people(lead or marked_lead(source, entities))
        sentence = sentence.edit(
            Edit(one.start, one.end, NO_PLACE)
            for one in sentence.names
            if self._is_excluded(one.entity, sentence.spelling(one))
        )
        is_dated = any(one.kind is None for one in sentence.marks)
        sentence = finish(sentence, self.taken if is_dated else None, None)
        text = " ".join([sentence.text, *self._background(source)])
        people = (self.names.scored[one] for one in sentence.entities if one in self.names.scored)
        return AdaptedCaption(
            text, tuple(one.entity.name for one in people if one.is_person), self._doubts(text, sentence)
        )

    def _is_excluded(self, entity: str | None, text: str) -> bool:
        known = self.names.scored.get(entity or "")
        return self.forbids(text) or bool(known and known.barred == "it is excluded")

    def _background(self, source: LinkedPost) -> Iterator[str]:
        """The source's later sentences, except those with its own date or with anything excluded."""
        mentioned = [(entity, one.text) for entity, one in source.mentions]
        for sentence in sentences(source.source.text[len(source.lead) : _LENGTH].strip().replace("\n", " ")):
            dated = any(
                is_full_date(one[0])
                and matches_date(one[0], source.post.taken)
                and not matches_date(one[0], self.taken)
                for one in DATE.finditer(sentence)
            )
            excluded = any(text in sentence and self._is_excluded(entity, text) for entity, text in mentioned)
            if not (dated or excluded or self.forbids(sentence)):
                yield without_sides(sentence)

    def _with_own_people(self, sentence: Sentence) -> Sentence:
        """Replace the people whom this photo lacks with its own, or with a gap if it has none left."""
        names, groups = self.names, find_groups(sentence)
        own = [one for one in names.cast if one.entity.id not in names.shortlist]
        placed: list[Scored] = []
        edits: list[Edit] = []
        for group in groups:
            is_subject = not placed and not re.search(r"\b[a-z]{2,}\b", sentence.masked[: group.start])
            allowed = [
                one for one in (names.cast if own and is_subject else names.accepted) if one not in placed
            ]
            kept = [
                names.scored[one]
                for one in group.entities
                if one and one in {each.entity.id for each in allowed}
            ]
            free = [one for one in own if one not in (*placed, *kept)]
            # One who is named further on stays there, unless the sentence would have no subject.
            free = [one for one in free if one.entity.id not in sentence.entities] or free * (
                is_subject and not kept
            )
            people = kept + free[: None if group is groups[-1] else len(group.members) - len(kept)]
            placed += people
            if [one.entity.id for one in people] != group.entities:
                edits += self._recast(sentence, group, people)
        return sentence.edit(edits)

    def _recast(self, sentence: Sentence, group: Group, people: Sequence[Scored]) -> list[Edit]:
        if not people:
            return [Edit(group.start, group.end, NO_NAME)]
        try:
            return recast(sentence, group, people, self.names, self.style, self.parser)
        except Unfillable:  # The editor sees its pronoun marked.
            return [Edit(group.start, group.end, introduce_all(people, self.names, self.style))]

    def _doubts(self, text: str, lead: Sentence) -> tuple[tuple[int, int], ...]:
        """The spans to check: gaps, uncertain names, pronouns, and words that are unlikely for this photo."""
        sure = [(one.start, one.end) for one in lead.marks if one.kind is None or self._is_sure(one.entity)]
        sure += [
            (one.start, one.end)
            for group in find_groups(lead)
            for one in group.members
            if self._is_sure(one.mark.entity)
        ]
        spans = [(one.start, one.end) for one in lead.names if not self._is_sure(one.entity)]
        for word in re.finditer(r"\[\w+\]|\w[\w'’-]*", text):
            unlikely = not all(map(self._is_likely, lexicon.stems(word[0])))
            is_doubtful = unlikely or re.fullmatch(r"(?i)\[\w+\]|s?he|him|his|her", word[0])
            if is_doubtful and not any(start <= word.start() < end for start, end in sure):
                spans.append(word.span())
        joined: list[tuple[int, int]] = []
        for start, end in sorted(spans):
            if joined and not text[joined[-1][1] : start].strip():
                joined[-1] = joined[-1][0], max(end, joined[-1][1])
            else:
                joined.append((start, end))
        return tuple(joined)

    def _is_likely(self, stem: str) -> bool:
        """Whether a stem is the photo's own, or probable and used by two captions or one from its burst."""
        witnesses = sum(
            1 + one.burst for one in self.words.context.neighbours if stem in one.photo.text_stems
        )
        return stem in self.words.own or (witnesses > 1 and self.words.chance(stem) >= _LIKELY)

    def _is_sure(self, entity: str | None) -> bool:
        one = self.names.scored.get(entity or "")
        if not (one and one.accepted) or entity in self.names.shortlist:
            return False
        return bool(one.required or one.candidate.own) if one.is_person else one.chance_correct >= _LIKELY
