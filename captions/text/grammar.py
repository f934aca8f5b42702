"""Articles, punctuation and the number of a verb."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from cutline.captions.text.sentence import Edit, Sentence
from cutline.models.text import lexicon
from cutline.models.text.parse import Parse

Parser = Callable[[str], Parse]

_SUBJECTS = ("nsubj", "nsubjpass")
_TIDY = [
    (re.compile(pattern), new)
    for pattern, new in (
        (r"\(\s*[,;]?\s*\)|[\"“]\s*[\"”]", ""),
        (r"\s{2,}", " "),
        (r" (?=[,;:.)](?:\s|$|[,;.]))|(?<=\() ", ""),
        (r"(?:[,;:]| [-–—]+)+(?=[,;:.](?:\s|$)| [-–—]+ )", ""),
        (r"^[\s,;:.–—-]+|[\s,;:–—-]+$", ""),
        (r"\b(the|an?) (?:the|an?)\b", r"\1"),
    )
]
_ARTICLE = re.compile(r"(?<![\w.-])(an?|^An?) (?=[\"“]?([\w-]+))")
_VOWEL_SOUND = re.compile(
    r"(?!eu|one\b|once|uni[^nm]|ue|ukr|u[bcfgklrst][aeiou])[aeiou]|hour|honest|hono|heir|8|1[18](?!\d)"
)
_BROKEN = re.compile(
    r"(?i:\b(?:the|an?|of|and|or|with|to|from|at|by|for|as|during|is|are|was|were|its|their)\s*(?:[,;:.](?!\w)|$))"
    r"|(?i:\b(?:the|an?|of|at|during|from|with|its|their|his) "
    r"(?:of|at|in|on|and|with|during|for|from|to|is|are|was|were)\b(?!-))"
    r"|^(?:And|Or|Of|Is|Are|Was|Were)\b|(?<!\S)['’]s\b|\b(?:and|or) (?:and|or|of)\b"
)


def tidy(sentence: Sentence) -> Sentence:
    """Mend spacing, punctuation, "a" and "an", and the first letter."""
    for pattern, new in _TIDY:
        sentence = sentence.sub(pattern, new)
    sentence = with_articles(sentence)
    if sentence.masked[:1].islower():
        return Sentence(sentence.text[0].upper()[0] + sentence.text[1:], sentence.marks)
    return sentence


def with_articles(sentence: Sentence) -> Sentence:
    """The sentence with each "a" or "an" as the next word needs."""
    masked = sentence.masked
    return sentence.edit(
        Edit(*found.span(1), found[1][0] + article(found[2])[1:])
        for found in _ARTICLE.finditer(sentence.text)
        if masked[found.start()] in "aA"
    )


def article(word: str) -> str:
    letters = word.partition("-")[0]
    if letters.isupper() and (len(letters) < 4 or not re.search("[AEIOU]", letters[1:-1])):
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def determiner(following: str, possessive: str | None) -> str:
    """What replaces "his" or "her" before a text: the possessive, else "a" for a singular, else nothing."""
    if possessive:
        return f"{possessive} "
    first, *rest = re.split(r"[^\w -]", following)[0].split()
    phrase = [first, *takewhile(lambda word: word.islower() and word not in lexicon.function_words(), rest)]
    return f"{article(first)} " if all(lexicon.singular(word) == word for word in phrase) else ""


def is_well_formed(sentence: Sentence) -> bool:
    """Whether brackets and quotes are balanced, and no cut has left a dangling word such as "the" or "of"."""
    masked = sentence.masked
    balanced = masked.count("(") == masked.count(")") and not masked.count('"') % 2
    return balanced and masked.count("“") == masked.count("”") and not _BROKEN.search(masked)


def extent(parse: Parse, index: int) -> tuple[int, int]:
    """The character span of a word and all that depends on it, without punctuation at the ends."""
    tokens = [parse.tokens[one] for one in parse.subtree(index)]
    solid = [token for token in tokens if token.text not in ",;:.-–—"] or tokens
    return solid[0].start, solid[-1].end


def cut(sentence: Sentence, start: int, end: int) -> Edit:
    """Remove a phrase, with the "and" before it or the commas around it. A hyphenated word goes whole."""
    masked = sentence.masked
    for word in re.finditer(r"\w+(?:-\w+)+", masked):
        start = word.start() if word.start() < start < word.end() else start
        end = word.end() if word.start() < end < word.end() else end
    before = re.search(r"(?:[,;]? (?:and|or|but|&)|[,;])? *$", masked[:start])
    assert before is not None
    paired = before[0].strip() == "," and masked[end : end + 2] == ", "
    if not masked[: before.start()].strip() or (paired and masked[end + 2 : end + 3] not in "\1\2\3"):
        end += masked[end : end + 1] == ","
    return Edit(before.start(), end)


def agreement(parse: Parse, subject: int, plural: bool) -> Iterator[Edit]:
    """Make the verbs of a subject agree with its new number."""
    while parse.tokens[subject].dep in ("conj", "appos", "compound"):
        subject = parse.tokens[subject].head
    if parse.tokens[subject].dep not in _SUBJECTS:
        return
    verbs = [parse.tokens[subject].head]
    for verb in verbs:
        children = parse.children(verb)
        verbs += [
            child
            for child in children
            if parse.tokens[child].dep == "conj"
            and not any(parse.tokens[one].dep in _SUBJECTS for one in parse.children(child))
        ]
        helpers = [child for child in children if parse.tokens[child].dep in ("aux", "auxpass")]
        token = parse.tokens[(helpers or [verb])[0]]
        if token.text in ("was", "were"):
            yield Edit(token.start, token.end, "were" if plural else "was")
        elif token.tag in ("VBZ", "VBP") or (token.tag == "VB" and not helpers):
            yield Edit(token.start, token.end, present(token.lemma, plural))


def present(lemma: str, plural: bool) -> str:
    if lemma == "be":
        return "are" if plural else "is"
    return lemma if plural else lexicon.inflect(lemma, "VBZ")


def root_of(parse: Parse) -> int:
    return max(
        (index for index, token in enumerate(parse.tokens) if token.head < 0),
        key=lambda one: len(parse.subtree(one)),
    )


def subject_of(parse: Parse, verb: int) -> int | None:
    return next((child for child in parse.children(verb) if parse.tokens[child].dep in _SUBJECTS), None)
