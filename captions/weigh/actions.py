"""What the photo's subject does. An action needs a keyword, the same moment, or an editor's choice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cutline.captions.archive import Record
from cutline.captions.brief.record import Ground
from cutline.captions.gather.context import Context, Neighbour
from cutline.captions.gather.descriptions import described
from cutline.captions.gather.keywords import ordinary_keywords, subject_words
from cutline.captions.gather.phrases import CaptionSplitter
from cutline.captions.mask import Mask
from cutline.captions.text.grammar import Parser, is_sound, root_of, subject_of
from cutline.captions.text.people_lists import find_groups
from cutline.captions.text.sentence import Edit, Sentence
from cutline.captions.weigh.scored_names import Names
from cutline.core.spelling import squash
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

SOMEBODY = "\0"  # Stands for the person to whom an action is done.
_BY_KEYWORD, _SAME_MOMENT, _OFFERED = 0.95, 0.75, 0.3
_MOMENT_SECONDS, _ALIKE_SECONDS, _ALIKE = 60, 120, 0.85
_CLOSEST = 6
_OF_ITS_FRAME = re.compile(
    rf"(?i)\d|\b(?:he|she|him|they|them|this|these|left|right|half|most|first|second|third|{'|'.join(lexicon.SINGLING_OUT)})\b"
)


@dataclass(frozen=True)
class Verb:
    """An action in the present tense: the verb's lemma, and the words after it.

    With `subject`, it is that thing's own. Without, any of the photo's people can do it.
    """

    lemma: str
    rest: str
    probability: float
    ground: Ground
    source: Record | None = None
    subject: Sentence | None = None
    plural: bool = False


@dataclass(frozen=True)
class ActionScorer:
    splitter: CaptionSplitter
    mask: Mask
    wordnet: WordNet
    parser: Parser

    def weigh(self, context: Context, names: Names) -> list[Verb]:
        """The likeliest first."""
        photo, keywords = context.photo, ordinary_keywords(context, self.wordnet)
        decided = (
            subject_words(tag) for tag in photo.post.tags if photo.meanings.get(squash(tag)) == "action"
        )
        found = []
        for at, source in enumerate(context.closest):
            moment = _is_same_moment(photo, source)
            if verb := self._verb(source, names, moment):
                found += [
                    one for text, sort in keywords.items() if (one := _by_keyword(verb, text, sort, context))
                ]
                if moment or (source.closeness and at < _CLOSEST):
                    found.append(replace(verb, probability=_SAME_MOMENT if moment else _OFFERED))
        for first, _, rest in (text.partition(" ") for text in decided):
            if lemma := lexicon.verb_of(first):
                found.append(Verb(lemma, rest, _BY_KEYWORD, "keyword"))
        allowed = (one for one in found if not self.mask.forbids(f"{one.lemma} {one.rest}"))
        return sorted(allowed, key=lambda one: -one.probability)

    def of_model(self, sentence: str, photo: Record) -> Iterator[Verb]:
        """A trained model writes as surely of a photo like none of its own, so a keyword must bear it out."""
        told = described(sentence, self.parser)
        if told and told.verb and self.wordnet.sort(told.noun) == "person":
            found = re.search(rf"\b{re.escape(lexicon.stem(told.verb))}\w* ([^.]+)", sentence)
            rest = next(_shorter_forms(found[1])) if found else ""
            if not (
                photo.tag_stems.isdisjoint(lexicon.stems(f"{told.verb} {rest}")) or self.mask.forbids(rest)
            ):
                yield Verb(told.verb, rest, _OFFERED, "model")

    def _verb(self, source: Neighbour, names: Names, moment: bool) -> Verb | None:
        """That of people from any caption, and that of a thing only from the same moment."""
        split = self.splitter.split(source.record)
        opening, subject, plural = split.opening, None, False
        if split.people_end:
            start = split.people_end + 1
        elif not (moment and opening and all(map(names.admits, opening.entities))) or "\1" in opening.masked:
            return None
        else:
            parse = self.parser(opening.text)
            root = root_of(parse)
            verbs = [*(one for one in parse.children(root) if parse.tokens[one].dep.startswith("aux")), root]
            token = parse.tokens[min(verbs)]
            if subject_of(parse, root) is None or token.tag not in ("VBZ", "VBP") or not token.start:
                return None
            start, subject, plural = token.start, opening.part(0, token.start - 1), token.tag == "VBP"
        action = opening.part(start, len(opening.text))
        action = action.edit(Edit(one.start, one.end, SOMEBODY) for one in find_groups(action))
        word, _, rest = action.text.partition(" ")
        lemma = lexicon.verb_of(word) or ""
        whole = is_sound(action) and not _OF_ITS_FRAME.search(
            f"{subject.masked if subject else ''} {action.masked}"
        )
        present = word in (lemma, lexicon.inflect(lemma, "VBZ"), "is", "are") if lemma else False
        if not (present and whole and all(map(names.admits, action.entities))) or rest.count(SOMEBODY) > 1:
            return None
        says_nothing = lemma == "be" and lexicon.verb_of(rest) in (None, *lexicon.IMAGING) and " " not in rest
        if says_nothing and not subject:
            return None
        return Verb(lemma, rest, 0.0, "captions", source.record, subject, plural)


def _is_same_moment(photo: Record, source: Neighbour) -> bool:
    seconds = source.seconds_from(photo)
    if source.look is not None:
        near = seconds <= _ALIKE_SECONDS and source.look >= _ALIKE
    else:
        near = 0 < seconds <= _MOMENT_SECONDS  # The very same second is that of an upload.
    return near and source.closeness > 0 and source.record.tags == photo.tags


def _by_keyword(verb: Verb, keyword: str, sort: str | None, context: Context) -> Verb | None:
    """The action as far as a keyword of both photos vouches for it: its verb, or its verb's object."""
    key, wanted = squash(keyword), set(lexicon.stems(keyword))
    if verb.subject or not (verb.source and key in verb.source.tags):
        return None
    # "Rowing" may be a keyword of the whole shoot. The captions that carry it then say other things.
    peers = [one.record for one in context.peers.get(key, ())]
    if 2 * sum(lexicon.stem(verb.lemma) in one.lead_stems for one in peers) < len(peers):
        return None
    for rest in _shorter_forms(verb.rest):
        is_verb = wanted == {lexicon.stem(verb.lemma)} or lexicon.verb_of(keyword) == verb.lemma
        if is_verb or (
            sort not in ("person", "animal", "thing", "place") and wanted <= set(lexicon.stems(rest))
        ):
            return replace(verb, rest=rest, probability=_BY_KEYWORD, ground="keyword")
    return None


def _shorter_forms(rest: str) -> Iterator[str]:
    """Up to each preposition that follows a noun, and then whole."""
    words: Sequence[str] = rest.split()
    for at in range(1, len(words)):
        if words[at] in ("at", "in", "on", "to", "for", "from", "with", "past", "into", "and"):
            yield " ".join(words[:at])
    yield rest
