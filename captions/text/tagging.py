"""A sentence as tagged words. The parser sees a short stand-in for each name, and so keeps its way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from cutline.captions.text.people_lists import find_groups
from cutline.captions.text.phrase import DATE, NAME, PEOPLE, Word
from cutline.captions.text.sentence import Sentence
from cutline.models.text import lexicon
from cutline.models.text.parse import Parse, Tagger, Token

_PIECE = re.compile(
    r"\x03+|(?:[A-Za-z]\.){2,}"
    r"|[\w\x01\x02]+(?:(?:[-/&'’]|(?<=\d)[.,:](?=\d))[\w\x01\x02]+)*(?:(?<=s)['’](?= ))?|\S"
)
_POSSESSIVE = re.compile(r"['’]s?$")
_FIRST_PERSON = {"i", "we", "me", "us", "my", "our", "you", "your"}
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)|first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th")
_IN_NOUN_PHRASE = ("DT", "PRP$", "POS", "JJ", "NN", "CD", NAME, PEOPLE)
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_SUBORDINATE = {"which", "who", "that", "as", "while", "when", "where", "after", "before"}


@dataclass(frozen=True)
class Tagged:
    words: tuple[Word, ...]
    verb: int | None  # The main verb.


def tag_sentences(sentences: Sequence[Sentence], tagger: Tagger) -> list[Tagged]:
    pieces = [_pieces(sentence) for sentence in sentences]
    stand_ins = [[" " * (not word.glued) + _stand_in(word) for word in found] for found in pieces]
    parses = tagger.parse(["".join(texts).lstrip() for texts in stand_ins])
    return [_tagged(*job) for job in zip(pieces, stand_ins, parses, strict=True)]


def in_noun_phrase(word: Word) -> bool:
    return word.tag.startswith(_IN_NOUN_PHRASE)


def is_ordinal(word: Word) -> bool:
    return bool(_ORDINAL.fullmatch(word.text.lower())) or word.text.lower() in lexicon.SINGLING_OUT


def _pieces(sentence: Sentence) -> list[Word]:
    masked = sentence.masked
    for group in find_groups(sentence):
        masked = masked[: group.start] + "\1" * (group.end - group.start) + masked[group.end :]
    found = []
    for piece in _PIECE.finditer(masked):
        part, bare = sentence.part(*piece.span()), _POSSESSIVE.sub("", piece[0])
        tag = {"\1": PEOPLE, "\2": NAME, "\3": DATE}.get(bare[:1], "") if len(set(bare)) == 1 else ""
        tag = "POS" if bare and bare != piece[0] and (tag or bare not in ("it", "It", "that")) else tag
        glued = piece.start() > 0 and masked[piece.start() - 1] != " "
        found.append(Word(part.text, tag, marks=part.marks, glued=glued))
    return found


def _stand_in(word: Word) -> str:
    if word.tag == PEOPLE:
        return "John and Mary" if word.is_plural else "John"
    if word.tag == DATE:
        return "on Monday" if re.match("(?i:on|in) ", word.text) else "Monday"
    places = all(mark.kind == "Location" for mark in word.marks)
    return re.sub(r"[\x01\x02]+", "London" if places else "Acme", word.sentence.masked)


def _tagged(pieces: Sequence[Word], stand_ins: Sequence[str], parse: Parse) -> Tagged:
    words, tokens, end = [], [], -1
    for piece, text in zip(pieces, stand_ins, strict=True):
        start, end = end + text.startswith(" "), end + len(text)
        tokens.append(token := parse.tokens[parse.head_of(start, end)])
        words.append(replace(piece, tag=piece.tag or _tag(piece, token), lemma=token.lemma.lower()))
    verb = _main_verb(words, tokens)
    if verb is not None and not words[verb].tag.startswith(_FINITE):
        lower = words[verb].text.lower()
        lemma = lexicon.verb_of(lower) or lower
        tag = "VBP" if lower == lemma else "VBZ" if lower.endswith("s") else "VBD"
        words[verb] = replace(words[verb], tag=tag, lemma=lemma)
    return Tagged(tuple(_flagged(words, at, verb) for at in range(len(words))), verb)


def _tag(word: Word, token: Token) -> str:
    """A participle before its noun counts as an adjective, and so does a compound that holds a name."""
    modifies = token.dep in ("amod", "compound", "nmod") and token.tag.startswith("VB")
    if modifies or (word.marks and not token.tag.startswith("NN")):
        return "JJ"
    if token.tag in ("NNP", "NNPS") and not word.marks and lexicon.is_common(word.text):
        return "NN" if lexicon.singular(word.text.lower()) == word.text.lower() else "NNS"
    return "IN" if token.tag == "TO" and token.dep != "aux" else token.tag


def _main_verb(words: Sequence[Word], tokens: Sequence[Token]) -> int | None:
    found = (_verb_after_people(words), _parsed_verb(words, tokens), _verb_taken_for_a_noun(words))
    return next((at for at in found if at is not None), None)


def _verb_after_people(words: Sequence[Word]) -> int | None:
    """The parser often takes a caption's present tense for a noun, so what follows its people comes first."""
    opening = list(takewhile(in_noun_phrase, words))
    people = next((at for at, word in enumerate(opening) if word.tag == PEOPLE), None)
    if people is None:
        return None
    at = people + 1 + any(word.text in ",;" for word in words[people + 1 : people + 2])
    text = words[at].text if at < len(words) else ""
    lemma = lexicon.verb_of(text) if text.islower() and text not in lexicon.function_words() else None
    return (
        at
        if lemma and text == (lemma if words[people].is_plural else lexicon.inflect(lemma, "VBZ"))
        else None
    )


def _parsed_verb(words: Sequence[Word], tokens: Sequence[Token]) -> int | None:
    in_clause = False
    for at, (word, token) in enumerate(zip(words, tokens, strict=True)):
        in_clause = word.text.lower() in _SUBORDINATE or (in_clause and word.text != ",")
        finite = word.tag.startswith(_FINITE) or (word.tag == "VB" and token.head < 0)
        after_noun = any(one.is_noun for one in words[:at]) and words[at - 1].tag not in ("TO", "CC")
        if finite and after_noun and (token.head < 0 or not in_clause):
            return at
    return None


def _verb_taken_for_a_noun(words: Sequence[Word]) -> int | None:
    """As in "divers work to" and "a boat approaches the"."""
    for at in range(1, len(words) - 1):
        before, word, after = words[at - 1 : at + 2]
        leads_on = after.tag in ("DT", "PRP$", "POS", "TO") or (after.tag == NAME and before.text == ",")
        follows = before.is_noun or (before.text == "," and words[0].tag == PEOPLE)
        if (
            word.tag in ("NN", "NNS")
            and word.text.islower()
            and lexicon.verb_of(word.text)
            and leads_on
            and follows
        ):
            return at
    return None


def _flagged(words: Sequence[Word], at: int, verb: int | None) -> Word:
    word, lower = words[at], words[at].text.lower()
    before, after = words[at - 1] if at else None, words[at + 1] if at + 1 < len(words) else None
    modifies = after is not None and in_noun_phrase(after) and after.tag not in ("DT", "PRP$", "CD")
    alone = before is None or not (before.tag.startswith(("RB", "CC", "CD")) or before.text == '"')
    harm = not word.marks and not lexicon.SENSITIVE.isdisjoint((word.lemma, lower))
    harm = (harm and word.tag != "JJ") or (word.tag == "VBN" and word.lemma in lexicon.SENSITIVE_PASSIVES)
    number = not word.marks and (word.tag == "CD" or lower[0].isdigit())
    measures = after is not None and after.lemma in lexicon.UNITS
    count = number and word.tag == "CD" and (modifies or after is None or not after.is_noun)
    score = bool(re.fullmatch(r"\d+-\d+", lower))
    ordinal = is_ordinal(word)
    described = word.tag.startswith(("JJ", "POS", NAME)) or ordinal or number
    coordinated = before is not None and before.tag == "CC" and verb is not None and at > verb
    return replace(
        word,
        spare=modifies and alone and described and not (measures and not ordinal),
        private=harm or count or score or lower in _FIRST_PERSON or lower in ("left", "right"),
        agrees=at == verb or (coordinated and verb is not None and word.tag == words[verb].tag),
    )
