"""The tagger for each language that the settings name."""

from cutline.core.folders import cache_folder
from cutline.core.progress import Progress
from cutline.core.settings import Settings
from cutline.models.text.parse import Tagger
from cutline.models.text.spacy_tagger import SpacyTagger, locate_model
from cutline.models.text.stanza_tagger import StanzaTagger
from cutline.models.text.wordnet import WordNet, load_wordnet, wordnet_file


class Taggers:
    """spaCy reads English, and Stanza the `languages`. With "en" there, Stanza tags English too."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        folder = settings.stanza_dir or cache_folder() / "stanza"
        self._stanza = {
            code: StanzaTagger(code, folder.expanduser(), settings.device) for code in settings.languages
        }
        self._english: SpacyTagger | None = None
        self._wordnet: WordNet | None = None

    @property
    def english(self) -> SpacyTagger:
        if self._english is None:
            self._english = SpacyTagger(locate_model(self._settings.conda_mirror, self._progress))
        return self._english

    @property
    def wordnet(self) -> WordNet:
        if self._wordnet is None:
            self._wordnet = load_wordnet(wordnet_file(self._settings.maven_mirror, self._progress))
        return self._wordnet

    def for_language(self, language: str) -> Tagger | None:
        """The tagger for a language, or None if no model finds names in it."""
        if (tagger := self._stanza.get(language)) and tagger.finds_names:
            return tagger
        return self.english if language == "en" else None

    def fetch(self) -> None:
        locate_model(self._settings.conda_mirror, self._progress)
        wordnet_file(self._settings.maven_mirror, self._progress)
        for tagger in self._stanza.values():
            tagger.fetch()
