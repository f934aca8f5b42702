"""Clean a post's text and find the names in it. This is the only step that runs a tagger."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.core.records import TEXT_FIELDS, AnnotatedPost, Field, Mention, Post
from cutline.core.spelling import squash
from cutline.ingest.knowledge.spotlight import Link, Spotlight
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.text.clean import clean, file_names, hashtags_in, sentences
from cutline.ingest.text.cross_references import cross_referenced
from cutline.ingest.text.keyword_names import keyword_mentions
from cutline.ingest.text.mentions import english_mentions, foreign_mentions
from cutline.ingest.text.placeholders import PLACEHOLDER, find_gaps
from cutline.models.text.language import language_of
from cutline.models.text.parse import Parse
from cutline.models.text.taggers import Taggers
from cutline.models.text.wordnet import WordNet

# Names are looked for in this many characters of a text. A caption's subject comes long before.
TAGGED_LENGTH = 3_000
# Of the way in which names are found. A post that an earlier one read is read again when it is next loaded.
VERSION = 4


class Annotator:
    def __init__(self, taggers: Taggers, spotlight: Spotlight | None = None) -> None:
        self._taggers, self._spotlight = taggers, spotlight

    def annotate(self, posts: Sequence[Post]) -> list[AnnotatedPost]:
        sources = [_cleaned(post) for post in posts]
        by_language: dict[str, set[str]] = {}
        for source in sources:
            for text in filter(None, (source.text, source.title)):
                by_language.setdefault(source.language or "", set()).add(text[:TAGGED_LENGTH])
        parses: dict[tuple[str, str], Parse] = {}
        for language, texts in by_language.items():
            if tagger := self._taggers.for_language(language):
                parses |= {(language, parse.text): parse for parse in tagger.tag(sorted(texts))}
        links = {text: self._spotlight.annotate(text) for _, text in parses} if self._spotlight else {}
        return [
            one if one.post.private else _with_mentions(one, parses, links, self._taggers.wordnet)
            for one in sources
        ]


def untagged(post: Post, earlier: AnnotatedPost) -> AnnotatedPost:
    """The post with a new caption whose names are still to be found. Its other mentions stay."""
    return replace(
        _cleaned(post), mentions=tuple(one for one in earlier.mentions if one.field != "description")
    )


def _cleaned(post: Post) -> AnnotatedPost:
    names = file_names(post)
    text, title = clean(post.caption, names), clean(post.title, names).replace("\n", " ")
    title = "" if PLACEHOLDER.search(title) else title
    inline = [*hashtags_in(post.description), *hashtags_in(post.title)]
    post = replace(post, tags=(*post.tags, *(tag for tag in dict.fromkeys(inline) if tag not in post.tags)))
    lead = sentences(text.partition("\n")[0][:TAGGED_LENGTH])[0] if text else ""
    replaced = clean(post.description, names) if post.decided else ""
    return AnnotatedPost(
        post,
        text,
        title,
        lead,
        language_of(lead or title) if text or title else None,
        replaced=replaced,
        has_gaps=bool(PLACEHOLDER.search(lead)),
        unfilled=bool(replaced or text) and any(find_gaps(post.description or "")),
    )


def _with_mentions(
    source: AnnotatedPost,
    parses: dict[tuple[str, str], Parse],
    links: dict[str, list[Link]],
    wordnet: WordNet,
) -> AnnotatedPost:
    post = source.post.completed()
    keywords = [mention for mention in keyword_mentions(post, wordnet) if mention.alias]
    keys = {squash(tag) for tag in post.keywords} | {mention.alias for mention in keywords}
    found: list[Mention] = []
    for field, text in zip(TEXT_FIELDS, (source.text, source.title), strict=True):
        parse = parses.get((source.language or "", text[:TAGGED_LENGTH]))
        if parse:
            english = source.language == "en"
            named = (
                english_mentions(parse, field, keys, wordnet) if english else foreign_mentions(parse, field)
            )
            found += [_linked(mention, links.get(parse.text, [])) for mention in named]
        else:
            found += _keywords_in_text(text, field, keywords)
    return replace(source, mentions=tuple(cross_referenced([*found, *keywords], source.text)))


def _keywords_in_text(text: str, field: Field, keywords: Sequence[Mention]) -> list[Mention]:
    """Mentions of the post's keywords in a text, for a language that has no tagger."""
    return [
        replace(mention, field=field, start=start, end=end, weight=0)
        for mention in keywords
        if mention.weight > 0.1
        and (start := text.find(mention.text)) >= 0
        and not text[start - 1 : start].isalnum()
        and not text[(end := start + len(mention.text)) : end + 1].isalnum()
    ]


def _linked(mention: Mention, links: Sequence[Link]) -> Mention:
    """The mention with Spotlight's type and resource for its exact span. A sure person stays a person."""
    for link in links:
        if (link.start, link.end) == (mention.start, mention.end) and not (
            mention.surname_only and mention.kind == "Person"
        ):
            kind, fine = Taxonomy({}).classify(link.classes)
            if kind and kind != mention.kind and mention.kind == "Person" and mention.weight >= 1:
                break
            typed = replace(mention, kind=kind, fine=fine, weight=4) if kind else mention
            return replace(typed, stands_for=squash(link.resource))
    return mention
