"""Keeps the corpus of a library's captions up to date. Only captions that have changed are read again."""

from collections.abc import Iterable

from cutline.captions.completion.corpus import GIVEN_NAME, SURNAME, Corpus, CorpusPost
from cutline.captions.completion.tokens import caption_tokens
from cutline.graph.posts.caption_texts import caption_digests, caption_rows, people_names
from cutline.models.text import lexicon
from cutline.services.library.workspace import Workspace

MOST_CAPTIONS = 40_000
DICTIONARY = 20_000


class LibraryCorpus:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._posts: dict[str, tuple[str, CorpusPost]] = {}  # Each with the digest that it was read at.
        self._corpus: Corpus | None = None
        self._revision: str | None = None

    def current(self, revision: str | None, time: float, needed: Iterable[str]) -> Corpus:
        """The up-to-date corpus. A large library's is read again around `time` if it lacks a `needed` key."""
        lacks = len(self._posts) == MOST_CAPTIONS and not self._posts.keys() >= set(needed)
        if self._corpus and revision == self._revision and not lacks:
            return self._corpus
        database = self._workspace.database
        digests = caption_digests(database, time, MOST_CAPTIONS)
        posts = {key: one for key, one in self._posts.items() if digests.get(key) == one[0]}
        for row in caption_rows(database, [key for key in digests if key not in posts]):
            sentences = caption_tokens(row["caption"] or "", row["taken"])
            post = CorpusPost(row["story"], sentences, row["tags"], row["time"], row["owner"], row["image"])
            posts[row["key"]] = digests[row["key"]], post
        if not self._corpus or posts != self._posts:
            dictionary = self._workspace.taggers.english.commonest_words(DICTIONARY)
            self._corpus = Corpus(
                {key: posts[key][1] for key in sorted(posts)}, _classes(people_names(database)), dictionary
            )
        self._posts, self._revision = posts, revision
        return self._corpus


def _classes(names: Iterable[str]) -> dict[str, str]:
    """Map the words of people's names to the given-name or surname class, except for common words."""
    parts = [words for name in sorted(names) if (words := name.lower().split())[1:]]
    classes = {words[-1]: SURNAME for words in parts} | {words[0]: GIVEN_NAME for words in parts}
    return {word: kind for word, kind in classes.items() if word.isalpha() and not lexicon.is_common(word)}
