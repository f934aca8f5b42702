"""Train the second paper's captioner: concepts → their vectors → the classifier → Base-IC or Interpret-IC."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from cutline.core.errors import CutlineError
from cutline.core.training_examples import Example
from cutline.graph.names.vectors import facts_about
from cutline.models.neural.checkpoint import new_network
from cutline.models.neural.concepts import (
    CO_OCCURS,
    choose_concepts,
    co_occurrences,
    nearness_table,
)
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.networks.blueprint import Blueprint, Eyes
from cutline.models.neural.networks.caption_network import CaptionNetwork, standardised
from cutline.models.neural.networks.masked_net import BaseIC
from cutline.models.neural.regions import DETECTED_WIDTH, read_regions
from cutline.models.neural.training_batches import TrainingCaption, TrainingSet
from cutline.models.neural.vocabulary import Vocabulary, key_of
from cutline.models.neural.word_vectors import start_from, width_of
from cutline.services.library.workspace import Workspace
from cutline.services.orders import Say
from cutline.services.select_posts import Report
from cutline.services.train.material import Material
from cutline.services.train.sizes import PAPER_BATCH, PAPER_EPOCHS, PAPER_HIDDEN, sizes_for
from cutline.services.train.training_job import TrainingJob, TrainingReport, choose_eyes
from cutline.services.train.training_options import MaskedOptions

_CONCEPT_WIDTH, _PAPER_CONCEPT_WIDTH = 128, 500
_VECTOR_EPOCHS = 40
_TAUGHT = 0.5

Nouns = Mapping[Example, Collection[str]]


def train_masked(
    workspace: Workspace, file: Path | None, options: MaskedOptions, report: Report, say: Say
) -> TrainingReport:
    paper, by_entities = options.preset == "paper", options.features == "entities"
    if not by_entities and options.architecture == "interpret-ic":
        raise CutlineError(
            "Regions have no names for a mask to select; give --architecture base-ic with them."
        )
    eyes, weights = choose_eyes(options.encoder)
    eyes = _with_regions(eyes, options)
    job = TrainingJob(workspace, file, options, eyes, weights, report, say)
    if paper:
        job.note("What still differs from the paper: " + "; ".join(_differences(options, eyes)) + ".")
    material = Material(workspace, file, options.images, report)
    examples = [one for one in material.training(options.all_splits) if one.image]
    with job.features(options.regions) as store:
        examples = job.readable(examples, store)
        prepared = material.masked(examples)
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
        blueprint = Blueprint(
            architecture=options.architecture,
            eyes=eyes,
            words=vocabulary.words,
            slots=prepared.slots,
            word_width=width_of(vectors),
            hidden=sizes.hidden,
            dropout=sizes.dropout,
            concepts=concepts,
            concept_width=by_entities * (_PAPER_CONCEPT_WIDTH if paper else _CONCEPT_WIDTH),
            taught=_TAUGHT if options.architecture == "interpret-ic" and not paper else 0,
        )
        rows = {noun: row for row, noun in enumerate(sorted(set().union(*nouns.values())))}
        nearness = None
        if options.architecture == "interpret-ic":
            nearness = nearness_table(list(rows), concepts, job.vectors(options.match_vectors, rows))

        def training_set(split: str) -> TrainingSet:
            found = [
                TrainingCaption(
                    one.image,
                    vocabulary.encode(prepared.targets[text]),
                    [rows[noun] for noun in prepared.nouns[text]],
                )
                for one, text in pairs
                if one.split == split
            ]
            return TrainingSet(found, store, split == "val", nearness)

        def begin() -> CaptionNetwork:
            network = new_network(blueprint).to(job.device)
            start_from(network.embedding, list(map(key_of, blueprint.words)), vectors)
            if isinstance(network, BaseIC) and concepts:
                network.concept_vectors.copy_(_concept_vectors(workspace, job, options, blueprint, trained))
                _train_classifier(workspace, job, network, store, nouns)
            return network

        return job.fit(blueprint, sizes.plan, training_set("train"), training_set("val"), begin)


def _with_regions(eyes: Eyes, options: MaskedOptions) -> Eyes:
    if options.regions:
        with closing(read_regions(options.regions)) as rows:
            if not (first := next(rows, None)):
                raise CutlineError(f"{options.regions} is empty.")
        return eyes.model_copy(update={"regions": "file", "region_width": first[1].shape[1]})
    if options.features == "regions":
        return eyes.model_copy(update={"regions": "detr", "region_width": DETECTED_WIDTH})
    return eyes


def _concept_vectors(
    workspace: Workspace,
    job: TrainingJob,
    options: MaskedOptions,
    blueprint: Blueprint,
    photos: Sequence[Collection[str]],
) -> Tensor:
    """From the concepts' own graph. It is never stored, so it enters no photo's context."""
    concepts = blueprint.concepts
    if options.entity_vectors == "random":
        return torch.randn(len(concepts), blueprint.concept_width)
    from cutline.models.embeddings import COMPLEX_MODELS, embed

    facts = list(facts_about(workspace.database, concepts)) if workspace.has_graph else []
    triples = [*co_occurrences(photos, concepts), *facts]
    job.say(
        f"Concepts: {len(concepts):,}, in {len(triples):,} triples; {len(facts):,} from the knowledge base."
    )
    paired = options.entity_vectors in COMPLEX_MODELS
    vectors = embed(
        triples,
        (),
        model=options.entity_vectors,
        width=blueprint.concept_width // (2 if paired else 1),
        epochs=_VECTOR_EPOCHS,
        seed=options.seed,
        symmetric={CO_OCCURS},
        device=job.device,
        progress=workspace.progress,
    ).vectors
    return standardised(torch.from_numpy(np.stack([vectors[concept] for concept in concepts])))


def _train_classifier(
    workspace: Workspace, job: TrainingJob, network: BaseIC, store: FeatureStore, nouns: Nouns
) -> None:
    numbers = {concept: number for number, concept in enumerate(network.blueprint.concepts)}
    train, val = (
        [
            (one.image, [numbers[noun] for noun in nouns[one] if noun in numbers])
            for one in nouns
            if one.image and one.split == split
        ]
        for split in ("train", "val")
    )
    recall = network.classifier.fit(store, train, val or train, workspace.progress)
    job.say(f"The classifier's top entities hold {recall:.0%} of the validation captions' concepts.")


def _differences(options: MaskedOptions, eyes: Eyes) -> Iterator[str]:
    if options.features == "entities":
        yield "the labels are the captions' nouns, for DBpedia Spotlight's"
        yield f"their vectors are {options.entity_vectors}, from co-occurrence, for RDF2Vec's from DBpedia"
        yield f"the classifier is cross-fitted, on a frozen {eyes.encoder}, for a fine-tuned VGG-16"
    if not options.regions:
        source = f"the global feature is {eyes.encoder}'s" + " and the regions are DETR's" * bool(
            eyes.regions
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
