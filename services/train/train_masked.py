"""Train the second paper's captioner: concepts → their vectors → the classifier → Base-IC or Interpret-IC."""

from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path

from cutline.core.errors import CutlineError, Report
from cutline.core.progress import Say
from cutline.core.training_examples import Example
from cutline.models.neural.checkpoint import new_network
from cutline.models.neural.concepts import choose_concepts, concept_words, nearness_table
from cutline.models.neural.hypernyms import Hypernyms
from cutline.models.neural.networks.caption_network import CaptionNetwork
from cutline.models.neural.networks.masked_net import BaseIC
from cutline.models.neural.networks.network_config import BackboneConfig, NetworkConfig
from cutline.models.neural.networks.steered_net import SteeredIC
from cutline.models.neural.regions import DETECTED_WIDTH, read_regions
from cutline.models.neural.training_batches import TrainingCaption, TrainingSet
from cutline.models.neural.vocabulary import Vocabulary, key_of, tokens
from cutline.models.neural.word_vectors import start_from, width_of
from cutline.services.library.workspace import Workspace
from cutline.services.train.concept_learning import concept_vectors, train_classifier
from cutline.services.train.sizes import PAPER_BATCH, PAPER_EPOCHS, PAPER_HIDDEN, sizes_for
from cutline.services.train.training_data import TrainingData
from cutline.services.train.training_job import TrainingJob, TrainingReport, choose_encoder
from cutline.services.train.training_options import MaskedOptions

_TRUE_MASK_SHARE = 0.5  # The share of training captions that attend by the true mask of Algorithm 1.
_CONCEPT_WIDTH, _PAPER_CONCEPT_WIDTH = 128, 500


def train_masked(
    workspace: Workspace,
    file: Path | None,
    options: MaskedOptions,
    report: Report,
    say: Say,
    unpractised: Collection[str] = (),
) -> TrainingReport:
    """Train the masked model. The graph and the classifier learn from all photos.

    The captioner skips those whose captions have a word of `unpractised`, to test novel-object captioning.
    """
    paper, by_entities = options.preset == "paper", options.features == "entities"
    if not by_entities and options.architecture == "interpret-ic":
        raise CutlineError(
            "Regions have no names for a mask to select; give --architecture base-ic with them."
        )
    backbone, weights = choose_encoder(options)
    backbone = _with_regions(backbone, options)
    job = TrainingJob(workspace, file, options, backbone, weights, report, say)
    if paper:
        job.note("What still differs from the paper: " + "; ".join(_differences(options, backbone)) + ".")
    training_data = TrainingData(workspace, file, options.images, report)
    examples = [one for one in training_data.training(options.all_splits) if one.image]
    with job.features(options.regions) as store:
        examples = job.readable(examples, store)
        prepared = training_data.masked(examples)
        pairs = [(one, caption) for one in examples for caption in one.captions if prepared.targets[caption]]
        texts = [prepared.targets[caption] for one, caption in pairs if one.split == "train"]
        if not texts:
            raise CutlineError(
                "The masked model needs captions with photos, and the training split has none."
            )
        sizes = sizes_for(len(texts), options)
        vocabulary = Vocabulary.of(texts, sizes.least_count)
        nouns = {
            one: {noun for caption in one.captions for noun in prepared.nouns[caption]} for one in examples
        }
        trained = [nouns[one] for one in examples if one.split == "train"]
        concepts = choose_concepts(trained, sizes.least_count) if by_entities else ()
        if by_entities and not concepts:
            raise CutlineError("The captions mention no common thing, such as a dog, to make entities of.")
        vectors = job.vectors(options.word_vectors, vocabulary.ids)
        masked = options.architecture == "interpret-ic"
        steered = masked and not (paper or options.match_vectors)
        config = NetworkConfig(
            architecture="steered-ic" if steered else options.architecture,
            backbone=backbone,
            words=vocabulary.words,
            slots=prepared.slots,
            word_width=width_of(vectors),
            hidden=sizes.hidden,
            dropout=sizes.dropout,
            concepts=concepts,
            concept_width=by_entities * (_PAPER_CONCEPT_WIDTH if paper else _CONCEPT_WIDTH),
            taught=_TRUE_MASK_SHARE if masked and not (paper or steered) else 0,
        )
        rows = {noun: row for row, noun in enumerate(sorted(set().union(*nouns.values())))}
        nearness = None
        if masked:
            nearness = nearness_table(list(rows), concepts, job.vectors(options.match_vectors, rows))

        hypernyms = Hypernyms(concepts, vocabulary, workspace.taggers.wordnet) if steered else None

        def is_practised(photo: Example) -> bool:
            return all(key_of(word) not in unpractised for text in photo.captions for word in tokens(text))

        def training_set(split: str) -> TrainingSet:
            found = [
                TrainingCaption(
                    one.image,
                    vocabulary.encode(prepared.targets[text]),
                    [rows[noun] for noun in prepared.nouns[text]],
                )
                for one, text in pairs
                if one.split == split and (not unpractised or is_practised(one))
            ]
            return TrainingSet(
                found, store, split == "val", nearness, hypernyms if split == "train" else None
            )

        def begin() -> CaptionNetwork:
            network = new_network(config).to(job.device)
            start_from(network.embedding, list(map(key_of, config.words)), vectors)
            if isinstance(network, BaseIC | SteeredIC) and concepts:
                uses = (use for one, text in pairs if one.split == "train" for use in prepared.uses[text])
                network.concept_vectors.copy_(concept_vectors(workspace, job, options, config, trained, uses))
                train_classifier(workspace.progress, job, network.classifier, concepts, store, nouns)
            if isinstance(network, SteeredIC):
                network.concept_words.copy_(concept_words(concepts, vocabulary))
            return network

        return job.fit(config, sizes.plan, training_set("train"), training_set("val"), begin)


def _with_regions(backbone: BackboneConfig, options: MaskedOptions) -> BackboneConfig:
    if options.regions:
        with closing(read_regions(options.regions)) as rows:
            if not (first := next(rows, None)):
                raise CutlineError(f"{options.regions} is empty.")
        return backbone.model_copy(update={"regions": "file", "region_width": first[1].shape[1]})
    if options.features == "regions":
        return backbone.model_copy(update={"regions": "detr", "region_width": DETECTED_WIDTH})
    return backbone


def _differences(options: MaskedOptions, backbone: BackboneConfig) -> Iterator[str]:
    if options.features == "entities":
        yield "the labels are the captions' nouns, for DBpedia Spotlight's"
        yield f"their vectors are {options.entity_vectors}, from the captions, for RDF2Vec's from DBpedia"
        yield f"the classifier is cross-fitted, on a frozen {backbone.encoder}, for a fine-tuned VGG-16"
    if not options.regions:
        source = f"the global feature is {backbone.encoder}'s" + " and the regions are DETR's" * bool(
            backbone.regions
        )
        yield f"{source}, for Faster R-CNN on Visual Genome (--regions)"
    if not options.word_vectors:
        yield "words start from spaCy's vectors, for GloVe's (--word-vectors)"
    if options.architecture == "interpret-ic" and not options.match_vectors:
        yield "Algorithm 1 compares spaCy's vectors, for fastText's (--match-vectors)"
    yield "the global feature is projected to the hidden size, names become slots, and dropout is used"
    yield "beam search repeats no three words, and ranks by length too"
    for name, published in (("hidden", PAPER_HIDDEN), ("batch_size", PAPER_BATCH), ("epochs", PAPER_EPOCHS)):
        if (given := getattr(options, name)) not in (None, published):
            yield f"--{name.replace('_', '-')} is {given}, for {published}"
