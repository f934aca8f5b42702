"""From a caption to a training template: preprocess, compress, generalise (Lu et al. 2018, section 3.2).

The first two steps work on the positions of the characters that they keep, so names can be found again.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cutline.core.records import AnnotatedPost, Mention
from cutline.ingest.text.clean import sentences
from cutline.models.text.parse import Parse, Span, Tagger

MIN_TOKENS = 10
_ASIDE = re.compile(r" *(?:\([^()\n]*\)|\[[^\[\]\n]*\])")

# The paper keeps Stanford's nsubj, obj, iobj, dobj, acomp, det, neg, nsubjpass, pobj, predet, prep, prt,
# vmod, nmod and cc. These are their names in ClearNLP (spaCy) and in Universal Dependencies (Stanza);
# `_is_kept` has those that a label alone does not settle.
_CLEAR_NLP = "nsubj nsubjpass dobj dative acomp attr det predet neg prep agent pobj pcomp prt acl cc"
_UNIVERSAL = "nsubj nsubj:pass obj iobj det det:predet obl:agent case fixed compound:prt acl cc"
# Not in the paper, whose list leaves "and" without its second half and "not" without its verb.
_GRAMMAR = "conj aux auxpass aux:pass cop expl mark"
_KEPT = frozenset(f"{_CLEAR_NLP} {_UNIVERSAL} {_GRAMMAR}".split())
_PARTS_OF_NAME = ("compound", "flat", "flat:name")


def preprocess(text: str, least: int = MIN_TOKENS) -> str | None:
    """The longest sentence, without what stands in brackets. None if it has fewer than `least` words."""
    return _text_at(text, _main_sentence(text, least)) or None


def compress(parse: Parse) -> str:
    """Keep a sentence's subjects, verbs, objects and prepositions. A name is kept whole or not at all."""
    return _text_at(parse.text, _kept_chars(parse))


def generalise(text: str, mentions: Iterable[Mention], fine: bool = False) -> str:
    """Put a slot for each name. Mentions whose offsets belong to another text are passed over."""
    pieces, done = [], 0
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if done <= mention.start < mention.end and text[mention.start : mention.end] == mention.text:
            pieces += [text[done : mention.start], f"<{(fine and mention.fine) or mention.kind}>"]
            done = mention.end
    return "".join([*pieces, text[done:]])


def training_template(
    source: AnnotatedPost,
    tagger: Tagger,
    compressed: bool = True,
    fine: bool = False,
    least: int = MIN_TOKENS,
) -> str | None:
    """All three steps on a stored post, or None where its caption is too short."""
    mentions = [mention for mention in source.mentions if mention.field == "description"]
    text, mentions = _keep(source.text, mentions, _main_sentence(source.text, least))
    if not text:
        return None
    if compressed:
        names = tuple(Span(mention.start, mention.end, mention.kind) for mention in mentions)
        text, mentions = _keep(text, mentions, _kept_chars(replace(tagger.parse([text])[0], spans=names)))
    return generalise(text, mentions, fine)


def _text_at(text: str, kept: Iterable[int]) -> str:
    return "".join(text[at] for at in kept)


def _keep(text: str, mentions: Iterable[Mention], kept: Sequence[int]) -> tuple[str, list[Mention]]:
    """What is left of a text, and the mentions that are left in it."""
    left, moved = _text_at(text, kept), {old: new for new, old in enumerate(kept)}
    found = []
    for mention in mentions:
        if places := [moved[at] for at in range(mention.start, mention.end) if at in moved]:
            start, end = places[0], places[-1] + 1
            found.append(replace(mention, text=left[start:end], start=start, end=end))
    return left, found


def _main_sentence(text: str, least: int) -> list[int]:
    kept = list(range(len(text)))
    while asides := list(_ASIDE.finditer(_text_at(text, kept))):  # The innermost go first.
        gone = {at for aside in asides for at in range(*aside.span())}
        kept = [old for at, old in enumerate(kept) if at not in gone]
    plain = _text_at(text, kept)
    longest = max(sentences(plain), key=_length, default="")
    start = plain.index(longest)
    return kept[start : start + len(longest)] if _length(longest) >= least else []


def _length(sentence: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in sentence.split())


def _kept_chars(parse: Parse) -> list[int]:
    """Walk the tree breadth first from its root, along the relations that are kept."""
    tokens = parse.tokens
    names = [parse.covering(span.start, span.end) for span in parse.spans]
    queue = [index for index, token in enumerate(tokens) if token.head < 0]
    for index in queue:
        reached = [child for child in parse.children(index) if _is_kept(parse, child)]
        reached += [part for name in names if index in name for part in name]
        queue += [other for other in dict.fromkeys(reached) if other not in queue]
    kept = set(queue)
    kept |= {index for index in range(len(tokens)) if _punctuates(parse, index, kept)}

    characters: list[int] = []
    end = 0
    for token in (tokens[index] for index in sorted(kept)):
        space = parse.text.rfind(" ", end, token.start)
        if characters and space >= 0 and token.text not in (",", ".", "!", "?"):
            characters.append(space)
        elif characters and end < token.start and token.text[0].isalnum():
            characters += range(end, token.start)  # Dropped from inside one written word, so it stays.
        characters += range(token.start, token.end)
        end = token.end
    return characters


def _is_kept(parse: Parse, index: int) -> bool:
    token = parse.tokens[index]
    below = {parse.tokens[child].dep.partition(":")[0] for child in parse.children(index)}
    if token.dep in ("nmod", "obl"):  # spaCy's nmod is a noun before a noun, and has no preposition.
        return "case" in below
    if token.dep == "advcl":  # Stanford's vmod is a clause without a subject.
        return not below & {"nsubj", "nsubjpass"}
    if token.dep == "xcomp":  # acomp
        return token.pos == "ADJ"
    if token.dep == "advmod":  # neg, and the "while" or "when" that opens a kept clause.
        return token.text.lower() in ("not", "n't", "n’t", "never") or token.pos == "SCONJ"
    if token.dep in _PARTS_OF_NAME:  # Where no tagger has marked the names.
        return not parse.spans and token.pos == parse.tokens[token.head].pos == "PROPN"
    return token.dep in _KEPT


def _punctuates(parse: Parse, index: int, kept: set[int]) -> bool:
    """Whether a token is punctuation to keep: the full stop, a hyphen between kept words, a list's comma."""
    tokens, text = parse.tokens, parse.tokens[index].text
    if text == "-":
        return {index - 1, index + 1} <= kept
    following = min((other for other in kept if other > index), default=None)
    if text != "," or following is None:
        return text in (".", "!", "?") and all(later.text in "\"'”’" for later in tokens[index + 1 :])
    if any(token.text == "," for token in tokens[index + 1 : following]) or tokens[following].dep == "cc":
        return False
    return any(
        tokens[item].dep == "conj" and following == min(kept.intersection(parse.subtree(item)))
        for item in (following, *parse.ancestors(following))
        if item in kept
    )
