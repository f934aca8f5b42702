"""What the networks learn to write: captions as they are, compressed, or with slots for their names."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.text.date_wording import CLOCK, DATE
from cutline.captions.training.compression import compress, generalise, preprocess, training_template
from cutline.core.records import AnnotatedPost, Entity, Kind, Mention, Post
from cutline.core.spelling import squash
from cutline.ingest.annotate import Annotator
from cutline.models.descriptions import Target
from cutline.models.neural.vocabulary import SLOT
from cutline.models.text import lexicon
from cutline.models.text.parse import Parse, Tagger
from cutline.models.text.taggers import Taggers

_WORD = re.compile(r"\w+")
_COUNTED = re.compile(r"\b[Aa]n? ([A-Z][a-z]+)(?= ?[.,]|$| ([a-z]+))")
# What compression leaves of "on Friday night".
_PART_OF_DAY = re.compile(r"\bon (?:morning|afternoon|evening|night)\b")


class _Parsed:
    """A tagger that has parsed these texts in one batch, which is three times as fast as one by one."""

    def __init__(self, tagger: Tagger, texts: Iterable[str]) -> None:
        self._tagger = tagger
        self._parses = {parse.text: parse for parse in tagger.parse(sorted(set(texts)))}

    def tag(self, texts: Sequence[str]) -> list[Parse]:
        return self._tagger.tag(texts)

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        return [self._parses[text] for text in texts]


def ordinary_words(captions: Collection[str]) -> frozenset[str]:
    """The words that are no names, even with a capital.

    These captions write them in lower case more often than not, or often count them: "catches a Frisbee".
    """
    counts = Counter(word for caption in captions for word in _WORD.findall(caption)[1:])
    counted = Counter(
        found[1]
        for caption in captions
        for found in _COUNTED.finditer(caption)
        if found[2] is None or found[2] in lexicon.function_words()
    )
    lower = {word for word in counts if word.islower() and counts[word] > counts[word.capitalize()]}
    return frozenset(
        lower | {word.lower() for word, uses in counted.items() if uses >= max(3, counts[word] / 3)}
    )


def from_texts(
    captions: Sequence[str], ordinary: frozenset[str], taggers: Taggers, graph: GraphReader | None
) -> list[AnnotatedPost]:
    """Each caption with its names, typed as the library types them where it knows them."""
    posts = [Post("", "", "", description=caption) for caption in captions if _may_have_names(caption)]
    annotated = {source.post.description: source for source in Annotator(taggers).annotate(posts)}
    known: dict[str, Entity] = {}
    if graph:
        ids = graph.named(mention.text for source in annotated.values() for mention in source.mentions)
        entities = graph.entities([found[0] for found in ids.values()])
        known = {key: entities[found[0]] for key, found in ids.items()}
    sources = [annotated.get(caption) or AnnotatedPost(Post("", "", ""), caption) for caption in captions]
    return [_with_names(source, ordinary, known) for source in sources]


def _with_names(
    source: AnnotatedPost, ordinary: frozenset[str], known: Mapping[str, Entity]
) -> AnnotatedPost:
    """Type a caption's names, and lower-case ordinary words taken for names, so a network may write them."""
    text, names = source.text, []
    for mention in (one for one in source.mentions if one.field == "description"):
        if (word := mention.text.lower()) in ordinary and len(word) == mention.end - mention.start:
            text = text[: mention.start] + word + text[mention.end :]
        else:
            names.append(_typed(mention, known.get(squash(mention.text))))
    return replace(source, text=text, mentions=tuple(names))


def _may_have_names(caption: str) -> bool:
    """Whether a caption may hold a name. Most in a data set do not, and tagging them would take minutes."""
    first, *rest = re.findall(r"\w+", caption) or [""]
    plain = first.lower() in lexicon.function_words() or (
        lexicon.is_common(first) and not lexicon.is_given_name(first)
    )
    return not plain or any(word != word.lower() for word in rest)


def from_record(photo: LinkedPost, entities: Mapping[str, Entity]) -> AnnotatedPost:
    """The sentence that serves as a post's caption. What follows it is background, and shows in no photo."""
    mentions = (replace(_typed(one, entities[entity]), field="description") for entity, one in photo.in_lead)
    return AnnotatedPost(photo.post, photo.lead, mentions=tuple(mentions))


def _typed(mention: Mention, entity: Entity | None) -> Mention:
    """The mention with its entity's types. A fine type is kept only if it can be written as a slot."""
    kind, fine = (entity.kind, entity.fine) if entity else (mention.kind, mention.fine)
    return replace(mention, kind=kind, fine=fine if fine and SLOT.fullmatch(f"<{fine}>") else None)


def slot_kinds(sources: Iterable[AnnotatedPost]) -> dict[str, Kind]:
    """The coarse type under each name that a slot may have."""
    return {
        name: mention.kind
        for source in sources
        for mention in source.mentions
        for name in filter(None, (mention.fine, mention.kind))
    }


def template_targets(
    sources: Sequence[AnnotatedPost], target: Target, least: int, tagger: Tagger
) -> list[str]:
    """Each caption as a training target (the first paper's section 3.2), or "" if it is too short."""
    sentences = [preprocess(source.text, least) or "" for source in sources]
    if target == "raw":
        return sentences
    parsed = _Parsed(tagger, sentences)
    if target == "compressed":
        return list(map(compress, parsed.parse(sentences)))
    return [
        _undated(training_template(one, parsed, fine=target == "fine", least=least) or "") for one in sources
    ]


def masked_target(source: AnnotatedPost) -> str:
    return _undated(generalise(source.text, source.mentions))


def _undated(text: str) -> str:
    """Remove dates and times. A photo's own date is added later, so a network must not learn another's."""
    text = _PART_OF_DAY.sub("", DATE.sub("", CLOCK.sub("", text)))
    return " ".join(re.sub(r"[\s,]+(?=[,.]|$)", "", text).split()).strip(" ,")
