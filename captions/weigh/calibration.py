"""The weights of the rankers, and how a library learns its own.

The library is its own training set: each sampled caption is hidden in turn, and the rankers learn which
neighbours resembled it, and which of the candidate words and names it had.
"""

import json
from dataclasses import asdict, dataclass, replace
from importlib.resources import files

from cutline.captions.gather.candidates import Candidate, is_said
from cutline.captions.gather.neighbour_features import likeness
from cutline.captions.gather.neighbours import Context, find_context
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.weigh.name_probabilities import named_candidates
from cutline.captions.weigh.word_probabilities import WordScorer
from cutline.core.progress import Progress
from cutline.core.spelling import digest
from cutline.graph.library_record import read_library, write_weights
from cutline.graph.posts.post_lookup import sample_by_lead
from cutline.models.logistic import Features, Weights, fit
from cutline.models.text.wordnet import WordNet

Example = tuple[Features, float, float]

LEAST_CAPTIONS = 30
SAMPLE = 300
_WORD_SOURCES = 6
_RIVALS = 12
_CONTEST = 3.0  # The order of the neighbours matters more than their likeness.
_REFIT_GROWTH = 1.25
_PER_WORD = 0.3  # The words of one caption are far from independent.
_REGULARISATION = 4.0  # Towards the built-in weights.


@dataclass(frozen=True)
class Rankers:
    neighbours: Weights
    words: Weights
    names: Weights

    def words_of(self, context: Context, wordnet: WordNet) -> WordScorer:
        return WordScorer(context, wordnet, self.words)


def built_in() -> Rankers:
    return Rankers(**json.loads(files(__package__).joinpath("weights.json").read_text("utf-8")))


def library_rankers(graph: GraphReader, start: Rankers, wordnet: WordNet, progress: Progress) -> Rankers:
    """The library's own weights. They are fitted again once it has a quarter more captions, or fewer."""
    if graph.captioned < LEAST_CAPTIONS:
        return start
    basis = digest(repr(start))
    stored = json.loads(read_library(graph.database).weights or "{}")
    current = stored.get("basis") == basis and not graph.hidden
    if current and 1 / _REFIT_GROWTH < graph.captioned / stored["captioned"] < _REFIT_GROWTH:
        return Rankers(**stored["rankers"])
    rankers = _refit(graph, start, wordnet, progress)
    if not graph.hidden:
        stored = {"basis": basis, "captioned": graph.captioned, "rankers": asdict(rankers)}
        write_weights(graph.database, json.dumps(stored))
    return rankers


def _refit(graph: GraphReader, start: Rankers, wordnet: WordNet, progress: Progress) -> Rankers:
    """Fit the word and name rankers to a sample of the library's captions."""
    photos = sample(graph, SAMPLE)
    if len(photos) < LEAST_CAPTIONS:
        return start
    contexts = []
    for photo in photos:
        contexts.append(find_context(graph, photo, start.neighbours))
        progress("Learning from your captions", len(contexts), len(photos))
    weighed = [start.words_of(context, wordnet) for context in contexts]
    examples = [one for words in weighed for one in word_examples(words)]
    rankers = replace(start, words=fit(examples, start.words, _REGULARISATION))
    names = [one for words in weighed for one in name_examples(graph, words.reweighed(rankers.words))]
    return replace(rankers, names=fit(names, start.names, _REGULARISATION))


def sample(graph: GraphReader, size: int) -> list[LinkedPost]:
    """Tagged posts with distinct captions, in a fixed shuffle."""
    keys = sample_by_lead(graph.database, size + len(graph.hidden))
    return graph.photos([key for lead, key in keys.items() if lead not in graph.hidden][:size])


def neighbour_examples(context: Context) -> list[Example]:
    """Training examples: each neighbour with its caption's likeness, and the best one against each other."""
    near = [
        (one.features, likeness(context.photo.lead, one.photo.lead)) for one in context.neighbours[:_RIVALS]
    ]
    if not near:
        return []
    share = len(near) ** -0.5
    best, most = max(near, key=lambda pair: pair[1])
    contests: list[Example] = [
        (
            {name: best.get(name, 0) - one.get(name, 0) for name in {*best, *one}},
            1.0,
            _CONTEST * share * (most - alike),
        )
        for one, alike in near
    ]
    return [(features, alike, share) for features, alike in near] + contests


def word_examples(words: WordScorer) -> list[Example]:
    """Training examples for the photo's own words, and those of some captions that it would draw on."""
    photo, sources = words.context.photo, words.context.closest
    asked = [*sources[:_WORD_SOURCES], *sources[_WORD_SOURCES::_WORD_SOURCES]]
    stems = words.own.union(*(one.photo.lead_stems for one in asked))
    return [(words.signals(stem), float(stem in photo.text_stems), _PER_WORD) for stem in sorted(stems)]


def name_examples(graph: GraphReader, words: WordScorer) -> list[Example]:
    candidates = named_candidates(graph, words.context, words)
    return [(one.features, training_label(words.context.photo, one), 1.0) for one in candidates]


def training_label(photo: LinkedPost, candidate: Candidate) -> float:
    """A candidate's training label. A person named only after the first sentence may not be pictured."""
    if is_said(candidate.entity, photo.lead, photo.lead_entities):
        return 1.0
    if not is_said(candidate.entity, photo.source.text, frozenset(photo.written)):
        return 0.0
    return 0.6 if candidate.entity.kind == "Person" else 1.0
