"""Vectors for the nodes of a graph, by PyKEEN, and how well they predict its links."""

import gc
import logging
import math
import os
import random
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from cutline.core.folders import cache_folder
from cutline.core.progress import Progress
from cutline.core.watchdog import note_progress, watchdog_suspended

os.environ.setdefault("PYKEEN_HOME", str(cache_folder() / "pykeen"))  # It makes folders as it is imported.

from pykeen.evaluation import RankBasedEvaluator
from pykeen.losses import NSSALoss
from pykeen.models import ERModel, MarginalDistributionBaseline, Model, model_resolver
from pykeen.training import SLCWATrainingLoop, TrainingCallback
from pykeen.triples import CoreTriplesFactory

Triple = tuple[str, str, str]

COMPLEX_MODELS = ("ComplEx", "RotatE")  # Their vectors have two real numbers for each dimension.
_HELD_OUT = 10  # One triple in this many,
_MOST_HELD_OUT = 2_000  # up to this number.
_BATCH = 1_024
_NEGATIVES = 8
_RATE = 0.01
_TRIPLE_BUDGET = 1_500_000  # Triples, over all epochs, that the default trains on.
_EPOCHS = 5, 100


@dataclass(frozen=True)
class Ranks:
    """Link prediction metrics: filtered, over heads and tails, with ties at their mean rank."""

    mrr: float
    hits_at_10: float


@dataclass(frozen=True)
class TrainedEmbeddings:
    """Node vectors, with their test `ranks` and a `frequency` baseline's. Both are None with no test."""

    vectors: dict[str, NDArray[np.float32]]
    epochs: int
    ranks: Ranks | None
    frequency: Ranks | None


def hold_out(triples: Sequence[Triple], seed: int) -> tuple[list[Triple], list[Triple]]:
    """Training and test triples. Every node and relation stays in training, so a tiny graph has no test."""
    shuffled = random.Random(seed).sample(triples, len(triples))
    left = Counter(part for triple in triples for part in _parts(triple))
    train, test = [], list[Triple]()
    for triple in shuffled:
        if len(test) < min(len(triples) // _HELD_OUT, _MOST_HELD_OUT) and all(
            left[one] > 1 for one in _parts(triple)
        ):
            left.subtract(_parts(triple))
            test.append(triple)
        else:
            train.append(triple)
    return train, test


def _parts(triple: Triple) -> set[object]:
    return {triple[0], (triple[1],), triple[2]}


def embed(
    train: Sequence[Triple],
    test: Sequence[Triple],
    *,
    model: str,
    width: int,
    epochs: int | None,
    seed: int,
    symmetric: Collection[str],
    device: torch.device,
    progress: Progress,
) -> TrainedEmbeddings:
    """Train node vectors, `symmetric` relations both ways. `test` may add no node or relation."""
    nodes = {node: at for at, node in enumerate(sorted({end for triple in train for end in triple[::2]}))}
    relations = {name: at for at, name in enumerate(sorted({triple[1] for triple in train}))}

    def numbered(triples: Sequence[Triple]) -> torch.Tensor:
        turned = (triple[::-1] for triple in triples if triple[1] in symmetric)
        rows = sorted(
            {(nodes[head], relations[name], nodes[tail]) for head, name, tail in (*triples, *turned)}
        )
        return torch.tensor(rows)

    factory = CoreTriplesFactory.create(
        numbered(train), num_entities=len(nodes), num_relations=len(relations)
    )
    epochs = epochs or min(max(math.ceil(_TRIPLE_BUDGET / factory.num_triples), _EPOCHS[0]), _EPOCHS[1])

    class Reporter(TrainingCallback):
        def post_batch(self, epoch: int, batch: Any, **_: Any) -> None:
            note_progress()

        def post_epoch(self, epoch: int, epoch_loss: float, **_: Any) -> None:
            progress("Learning vectors", epoch, epochs)

    with _quiet_and_gc_frozen():
        network = _new_model(model, factory, width, seed).to(device)
        SLCWATrainingLoop(
            model=network,
            triples_factory=factory,
            optimizer_kwargs={"lr": _RATE, "fused": model not in COMPLEX_MODELS},
            negative_sampler_kwargs={"num_negs_per_pos": _NEGATIVES},
            automatic_memory_optimization=False,
        ).train(factory, epochs, _BATCH, use_tqdm=False, callbacks=Reporter, pin_memory=False)
        assert isinstance(network, ERModel)
        table = network.eval().entity_representations[0](indices=None).detach().cpu()
        table = (torch.view_as_real(table) if table.is_complex() else table).flatten(1)
        vectors = dict(zip(nodes, table.numpy(), strict=True))
        if not test:
            return TrainedEmbeddings(vectors, epochs, None, None)
        progress("Ranking held-out links", 0, None)
        counted = MarginalDistributionBaseline(factory, entity_margin=False, relation_margin=True)
        counted.register_buffer(
            "anchor", torch.empty(0)
        )  # The evaluator finds a model's device by its tensors.
        with watchdog_suspended():
            ranks, frequency = (_ranks(one, numbered(test), factory) for one in (network, counted))
        return TrainedEmbeddings(vectors, epochs, ranks, frequency)


def _new_model(name: str, factory: CoreTriplesFactory, width: int, seed: int) -> Model:
    """A new PyKEEN model, with a loss margin that lies within the range of its scores."""
    margin = {"TransE": 9 * math.sqrt(width / 128), "TransH": 1.0, "RotatE": 2.0}.get(name, 0.0)
    # ComplEx's own first vectors are so long that the loss is flat.
    start = {"entity_initializer": "xavier_uniform", "regularizer": None} if name == "ComplEx" else {}
    return model_resolver.make(
        name, start, triples_factory=factory, embedding_dim=width, loss=NSSALoss(margin), random_seed=seed
    )


class _Evaluator(RankBasedEvaluator):
    """An evaluator that joins each batch's ranks. PyKEEN's tiny tensors pin gigabytes of freed scores."""

    def process_scores_(self, *arguments: Any, **options: Any) -> None:
        super().process_scores_(*arguments, **options)
        for kept in (*self.ranks.values(), *self.num_candidates.values()):
            kept[:] = [np.concatenate(kept)]


def _ranks(model: Model, test: torch.Tensor, train: CoreTriplesFactory) -> Ranks:
    # TransE's scores for a batch take batch × nodes × width numbers.
    size = max(1, 50_000 // train.num_entities)
    found = _Evaluator().evaluate(
        model,
        test,
        batch_size=size,
        use_tqdm=False,
        additional_filter_triples=train.mapped_triples,
    )
    mrr, hits = (found.get_metric(f"both.realistic.{name}") for name in ("mrr", "hits_at_10"))
    return Ranks(round(float(mrr), 4), round(float(hits), 4))


@contextmanager
def _quiet_and_gc_frozen() -> Iterator[None]:
    for name in ("pykeen", "torch_max_mem"):
        logging.getLogger(name).setLevel(logging.ERROR)
    gc.freeze()  # PyKEEN collects garbage in each epoch, which takes longer than a small epoch.
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        gc.unfreeze()
