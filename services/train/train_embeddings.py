"""Learn a vector for each entity of the graph, and store it there."""

from dataclasses import dataclass

from cutline.core.errors import CutlineError
from cutline.graph.names.vectors import TOGETHER, read_triples, write_vectors
from cutline.models.embeddings import Ranks, embed, hold_out
from cutline.models.hub import choose_device
from cutline.services.library.workspace import Workspace
from cutline.services.train.training_options import EmbeddingOptions


@dataclass(frozen=True)
class EmbeddingReport:
    """A training's result. `ranks` score the model on any `tested` triples, and `frequency` a baseline."""

    model: str
    entities: int
    triples: int
    tested: int
    epochs: int
    ranks: Ranks | None
    frequency: Ranks | None

    @property
    def summary(self) -> str:
        stored = f"Stored {self.entities:,} vectors, learned from {self.triples:,} triples."
        return (
            f"{stored} MRR is {self.ranks.mrr:.3f}, and Hits@10 {self.ranks.hits_at_10:.3f}."
            if self.ranks
            else stored
        )


def train_embeddings(workspace: Workspace, options: EmbeddingOptions) -> EmbeddingReport:
    triples = read_triples(workspace.linked())
    if not triples:
        raise CutlineError(
            "The library has no entities to learn from; ingest photos or load a knowledge base."
        )
    train, test = hold_out(triples, options.seed)
    found = embed(
        train,
        test,
        model=options.model,
        width=options.dimensions,
        epochs=options.epochs,
        seed=options.seed,
        symmetric={TOGETHER},
        device=choose_device(workspace.settings.device)[0],
        progress=workspace.progress,
    )
    with workspace.writing(stop_linker=True):
        stored = write_vectors(workspace.database, found.vectors, workspace.progress)
    return EmbeddingReport(
        options.model, stored, len(triples), len(test), found.epochs, found.ranks, found.frequency
    )
