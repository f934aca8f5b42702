"""Prepare a masked network before it learns to write: embed its concepts, and train its classifier."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from cutline.core.progress import Progress
from cutline.core.training_examples import Example
from cutline.graph.names.vectors import facts_about
from cutline.models.neural.classifier import Classifier
from cutline.models.neural.concept_graph import CO_OCCURS, concept_triples
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.networks.caption_network import standardised
from cutline.models.neural.networks.network_config import NetworkConfig
from cutline.services.library.workspace import Workspace
from cutline.services.train.training_job import TrainingJob
from cutline.services.train.training_options import MaskedOptions

_VECTOR_EPOCHS = 30


def concept_vectors(
    workspace: Workspace,
    job: TrainingJob,
    options: MaskedOptions,
    config: NetworkConfig,
    photos: Sequence[Collection[str]],
    uses: Iterable[Sequence[str]],
) -> Tensor:
    """Embed the concepts from a graph of their own, which is not stored and so is no photo's context."""
    concepts = config.concepts
    if options.entity_vectors == "random":
        return torch.randn(len(concepts), config.concept_width)
    from cutline.models.embeddings import COMPLEX_MODELS, embed

    facts = list(facts_about(workspace.database, concepts)) if workspace.has_graph else []
    triples = [*concept_triples(concepts, photos, uses, workspace.taggers.wordnet), *facts]
    job.say(
        f"Concepts: {len(concepts):,}, in {len(triples):,} triples; {len(facts):,} from the knowledge base."
    )
    paired = options.entity_vectors in COMPLEX_MODELS
    vectors = embed(
        triples,
        (),
        model=options.entity_vectors,
        width=config.concept_width // (2 if paired else 1),
        epochs=_VECTOR_EPOCHS,
        seed=options.seed,
        symmetric={CO_OCCURS},
        device=job.device,
        progress=workspace.progress,
    ).vectors
    table = torch.from_numpy(np.stack([vectors[concept] for concept in concepts]))
    return standardised(table - table.mean(0))  # The shared mean would outweigh their differences.


def train_classifier(
    progress: Progress,
    job: TrainingJob,
    classifier: Classifier,
    concepts: Sequence[str],
    store: FeatureStore,
    nouns: Mapping[Example, Collection[str]],
) -> None:
    numbers = {concept: number for number, concept in enumerate(concepts)}
    train, val = (
        [
            (one.image, [numbers[noun] for noun in nouns[one] if noun in numbers])
            for one in nouns
            if one.image and one.split == split
        ]
        for split in ("train", "val")
    )
    recall = classifier.fit(store, train, val or train, progress)
    job.say(f"The classifier's top entities hold {recall:.0%} of the validation captions' concepts.")
