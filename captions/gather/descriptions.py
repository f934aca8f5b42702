"""The subject and the verb of a vision model's sentence. The rest of it is too often false to be used."""

import re
from dataclasses import dataclass

from cutline.captions.text.grammar import Parser, root_of, subject_of
from cutline.models.text import lexicon
from cutline.models.text.parse import Parse

_PREAMBLE = re.compile(
    r"(?i)^(?:in [^,]*, |.*\b(?:we can see|there (?:is|are)) |this is )|"
    rf"^.*?\b(?:{'|'.join(lexicon.PICTURES)}|postcard|painting)(?: of| shows| showing) (?:.*?\bsurface of )?"
)
_COLLECTIVE = ("group", "crowd", "couple", "pair", "line", "row", "number")


@dataclass(frozen=True)
class MainClause:
    """`noun`, `verb` and `object` are lemmas. `nouns` holds every noun of the sentence."""

    noun: str
    plural: bool
    verb: str | None = None
    object: str | None = None
    nouns: tuple[str, ...] = ()


def main_clause(description: str, parser: Parser) -> MainClause | None:
    text = re.split(r"(?<=[.!?])\s", " ".join(description.split()))[0]
    text = _PREAMBLE.sub("", _PREAMBLE.sub("", text, 1), 1)
    if not re.search(r"\w", text):
        return None
    parse = parser(text[0].upper() + text[1:])
    root = root_of(parse)
    head = root if (subject := subject_of(parse, root)) is None else subject
    verb = root if subject is not None else _child(parse, head, "acl")
    plural = _child(parse, head, "conj") is not None
    if parse.tokens[head].lemma in _COLLECTIVE and (of := _child(parse, head, "prep")) is not None:
        head, plural = _child(parse, of, "pobj") or head, True
    noun = parse.tokens[head]
    if not noun.tag.startswith("NN"):
        return None
    done_to = None if verb is None else _child(parse, verb, "dobj")
    lemma, target = (None if one is None else parse.tokens[one].lemma.lower() for one in (verb, done_to))
    nouns = tuple(
        _lemma(one.text) for one in parse.tokens if one.tag.startswith("NN") and one.dep != "compound"
    )
    return MainClause(_lemma(noun.text), plural or noun.tag == "NNS", lemma, target, nouns)


def _lemma(noun: str) -> str:
    return "person" if noun.lower() == "people" else lexicon.singular(noun.lower())


def _child(parse: Parse, index: int, relation: str) -> int | None:
    return next((one for one in parse.children(index) if parse.tokens[one].dep == relation), None)
