"""Scores the actions of a photo's subject. Each needs a keyword, a frame of that moment, or an editor."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cutline.captions.facts import Ground
from cutline.captions.gather.descriptions import main_clause
from cutline.captions.gather.keywords import ordinary_keywords
from cutline.captions.gather.neighbours import Context, Neighbour
from cutline.captions.gather.nouns import VISIBLE
from cutline.captions.gather.phrases import CaptionSplitter
from cutline.captions.gather.roster_members import code_key
from cutline.captions.graph_reader import LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.text.grammar import Parser, is_well_formed, root_of, subject_of
from cutline.captions.text.people_lists import find_groups
from cutline.captions.text.sentence import Edit, Sentence
from cutline.captions.weigh.scored_names import Names
from cutline.core.spelling import squash
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

SOMEBODY = "\0"  # Stands for the person to whom an action is done.
_CODED = 0.99
_BY_KEYWORD, _ASSOCIATED, _SAME_MOMENT, _OFFERED = 0.95, 0.8, 0.75, 0.3
_MOMENT_SECONDS, _ALIKE_SECONDS, _ALIKE = 60, 30, 0.85
_CLOSEST = 6
_TAKE_SOMEBODY = ("with", "against", "to", "from", "past", "at", "for", "of")
# Words that hold for one frame alone: counts, sides, pronouns, and what picks one out of a series.
_FRAME_WORDS = "he she him they them this these left right half most two three four five first second third"
_PER_FRAME = re.compile(rf"(?i)\d|\b(?:{'|'.join([*_FRAME_WORDS.split(), *sorted(lexicon.SINGLING_OUT)])})\b")


@dataclass(frozen=True)
class Verb:
    """An action in the present tense: the verb's lemma, and the words after it.

    With `subject`, it is that thing's own. Without, any of the photo's people can do it.
    """

    lemma: str
    rest: str
    probability: float
    ground: Ground
    source: LinkedPost | None = None
    subject: Sentence | None = None
    plural: bool = False
    is_mutual: bool = False  # Two people do it with or against each other.


@dataclass(frozen=True)
class ActionScorer:
    splitter: CaptionSplitter
    mask: Mask
    wordnet: WordNet
    parser: Parser

    def weigh(self, context: Context, names: Names, codes: Mapping[str, Sequence[str]]) -> list[Verb]:
        """The photo's possible actions, likeliest first. `codes` are the desk's replacements, by key."""
        photo, keywords = context.photo, ordinary_keywords(context, self.wordnet)
        found = []
        for at, source in enumerate(context.closest):
            moment = _is_same_moment(photo, source)
            shares_keyword = any(
                squash(one) in source.photo.tags for one, sort in keywords.items() if sort not in VISIBLE
            )
            if verb := self._verb(source, names, moment, shares_keyword):
                found += [
                    one for text, sort in keywords.items() if (one := _by_keyword(verb, text, sort, context))
                ]
                if moment or (source.closeness and at < _CLOSEST and not verb.subject):
                    found.append(replace(verb, probability=_SAME_MOMENT if moment else _OFFERED))
        is_sport = bool(photo.post.batch.teams) or any(one.listed for one in names.cast)
        learned = {verb.source.post.key for verb in found if verb.ground == "keyword" and verb.source}
        for tag in photo.post.tags:
            coded = next(iter(codes.get(code_key(tag), ())), None)
            is_learned = any(
                one.photo.post.key in learned and squash(tag) in one.photo.tags for one in context.closest
            )
            is_decided = photo.meanings.get(squash(tag)) == "action"
            # The desk's own captions know its keyword best, and its code says exactly what to print.
            if (coded or is_decided or not is_learned) and (
                verb := _parsed_verb(coded or _keyword_action(tag, is_decided, is_sport))
            ):
                found.append(replace(verb, probability=_CODED if coded else _BY_KEYWORD))
        allowed = (one for one in found if not self.mask.forbids(f"{one.lemma} {one.rest}"))
        return sorted(allowed, key=lambda one: -one.probability)

    def of_model(self, sentence: str, photo: LinkedPost) -> Iterator[Verb]:
        """Yield the action in a model's sentence if a keyword supports it, as models are overconfident."""
        clause = main_clause(sentence, self.parser)
        if clause and clause.verb and self.wordnet.sort(clause.noun) == "person":
            found = re.search(rf"\b{re.escape(lexicon.stem(clause.verb))}\w* ([^.]+)", sentence)
            rest = next(_shorter_forms(found[1])) if found else ""
            if not (
                photo.tag_stems.isdisjoint(lexicon.stems(f"{clause.verb} {rest}")) or self.mask.forbids(rest)
            ):
                yield Verb(clause.verb, rest, _OFFERED, "model")

    def _verb(self, source: Neighbour, names: Names, moment: bool, shares_keyword: bool) -> Verb | None:
        """The action in a neighbour's caption, if reusable. Parsing is slow, so it is done only if needed."""
        split = self.splitter.split(source.photo)
        opening, subject, plural = split.opening, None, False
        if split.people_end:
            start = split.people_end + 1
        elif not ((moment or shares_keyword) and opening) or "\1" in opening.masked:
            return None
        else:
            parse = self.parser(opening.text)
            root = root_of(parse)
            token = parse.tokens[
                min([root, *(one for one in parse.children(root) if "aux" in parse.tokens[one].dep)])
            ]
            if (noun := subject_of(parse, root)) is not None:
                start, is_people = token.start, self.wordnet.sort(parse.tokens[noun].text) == "person"
            else:  # The parser takes "children swim" for a noun phrase.
                first = opening.text.partition(" ")[0]
                start, is_people = (
                    len(first) + 1,
                    self.wordnet.sort(first) == "person" and lexicon.singular(first.lower()) != first.lower(),
                )
            if moment and noun is not None:
                subject, plural = opening.part(0, start - 1), token.tag == "VBP"
            if not (subject or is_people) or (subject and not self._is_reusable(subject, names)):
                return None
        action = opening.part(start, len(opening.text))
        action = action.edit(Edit(one.start, one.end, SOMEBODY) for one in find_groups(action))
        word, _, rest = action.text.partition(" ")
        lemma = lexicon.verb_of(word) or ""
        forms = [
            one
            for one in _shorter_forms(rest)
            if self._is_reusable(action.part(0, len(f"{word} {one}".rstrip())), names)
        ]
        is_modal = "AUX" in lexicon.parts_of_speech(word) and lemma not in ("be", "have", "do")
        if is_modal or not (lemma and forms and word in (lemma, lexicon.inflect(lemma, "VBZ"), "is", "are")):
            return None
        says_nothing = (
            lemma == "be" and lexicon.verb_of(forms[-1]) in (None, *lexicon.IMAGING) and " " not in forms[-1]
        )
        if (says_nothing and not subject) or forms[-1].count(SOMEBODY) > 1:
            return None
        return Verb(lemma, forms[-1], 0.0, "captions", source.photo, subject, plural)

    def _is_reusable(self, words: Sentence, names: Names) -> bool:
        return (
            is_well_formed(words)
            and not (_PER_FRAME.search(words.masked) or lexicon.tells_of_harm(words.masked))
            and all(map(names.admits, words.entities))
        )


def _keyword_action(tag: str, is_decided: bool, is_sport: bool) -> str | None:
    """The action in a keyword. One word counts only in a sport or if the user says so, a clause anywhere."""
    text = " ".join(tag.lstrip("#").replace("_", " ").split())
    first, _, rest = (text := text[:1].lower() + text[1:] if tag[1:].islower() else text).partition(" ")
    lemma = lexicon.verb_of(first)
    if (is_sport or is_decided) and (
        known := lexicon.ACTIONS.get(text.lower()) or (not rest and lexicon.ACTIONS.get(lemma or ""))
    ):
        return known
    if is_sport and not rest and lemma in lexicon.SHARED_ACTIONS:
        return lemma
    is_clause = (
        lemma
        and first == lexicon.inflect(lemma, "VBZ")
        and rest.partition(" ")[0] in lexicon.function_words() - {"and", "of"}
    )
    return text.lower() if is_decided else text if is_clause and (is_sport or " " in rest) else None


def _parsed_verb(text: str | None) -> Verb | None:
    """Parse an action's words into a verb, less a last preposition that would lead to a second player."""
    first, *rest = (text or "").split() or [""]
    lemma = lexicon.verb_of(first) if first.islower() else None
    last = rest.pop() if rest and rest[-1] in _TAKE_SOMEBODY else None
    return (
        Verb(lemma, " ".join(rest), 0.0, "keyword", is_mutual=last in _TAKE_SOMEBODY[:2]) if lemma else None
    )


def _is_same_moment(photo: LinkedPost, source: Neighbour) -> bool:
    seconds = source.seconds_from(photo)
    if source.similarity is not None:
        near = seconds <= _ALIKE_SECONDS and source.similarity >= _ALIKE
    else:
        near = 0 < seconds <= _MOMENT_SECONDS  # The very same second is that of an upload.
    return near and source.closeness > 0 and source.photo.tags == photo.tags


def _by_keyword(verb: Verb, keyword: str, sort: str | None, context: Context) -> Verb | None:
    """The action, cut to the part that a keyword of both photos supports: its verb, or its verb's object."""
    key, wanted = squash(keyword), set(lexicon.stems(keyword))
    if verb.subject or not (verb.source and key in verb.source.tags):
        return None
    # "Rowing" may be a keyword of the whole shoot. The captions that carry it then say other things.
    peers = [one.photo for one in context.peers.get(key, ())]
    saying = sum(lexicon.stem(verb.lemma) in one.lead_stems for one in peers)
    forms = list(_shorter_forms(verb.rest))
    for rest in forms if 2 * saying >= len(peers) else ():
        is_verb = lexicon.verb_of(keyword) == verb.lemma or lexicon.stem(verb.lemma) in wanted
        if (is_verb or sort not in VISIBLE) and wanted - {lexicon.stem(keyword) * is_verb} <= set(
            lexicon.stems(f"{verb.lemma} {rest}")
        ):
            return replace(verb, rest=rest, probability=_BY_KEYWORD, ground="keyword")
    # "Header" goes with "heads the ball", and "pitching" with "throws".
    if saying == len(peers) and (sort == "activity" or keyword[:4] == verb.lemma[:4]):
        return replace(verb, rest=forms[0], probability=_ASSOCIATED, ground="keyword")
    return None


def _shorter_forms(rest: str) -> Iterator[str]:
    """Yield the words up to each preposition or "and", shortest first, and then all of them."""
    words: Sequence[str] = rest.split()
    for at in range(1, len(words)):
        if words[at] in ("at", "in", "on", "to", "for", "from", "with", "past", "into", "and"):
            yield " ".join(words[:at])
    yield rest
