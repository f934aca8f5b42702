"""Link prediction on a benchmark's own split, beside a frequency baseline.

    python benchmarks/embeddings.py FOLDER [MODEL...]

FOLDER has `train.txt.gz` and `test.txt.gz`, of tab-separated triples. Test triples with a node or a relation
that training lacks cannot be ranked, and are counted.
"""

import gzip
import sys
import time
from pathlib import Path

import torch

from cutline.core.progress import silent
from cutline.models.embeddings import Triple, embed
from cutline.services.train.training_options import EmbeddingOptions


def triples(file: Path) -> list[Triple]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        return [
            (head, relation, tail)
            for head, relation, tail in (line.rstrip("\n").split("\t") for line in lines)
        ]


if __name__ == "__main__":
    train, test = (triples(Path(sys.argv[1], f"{part}.txt.gz")) for part in ("train", "test"))
    nodes, relations = {end for one in train for end in one[::2]}, {one[1] for one in train}
    ranked = [one for one in test if one[1] in relations and nodes.issuperset(one[::2])]
    print(
        f"{len(train)} training triples, {len(nodes)} nodes; {len(ranked)} of {len(test)} test triples ranked"
    )
    defaults = EmbeddingOptions.of({})
    for model in sys.argv[2:] or [defaults.model]:
        start = time.monotonic()
        found = embed(
            train,
            ranked,
            model=model,
            width=defaults.dimensions,
            epochs=defaults.epochs,
            seed=defaults.seed,
            symmetric=(),
            device=torch.device("cpu"),
            progress=silent,
        )
        print(
            model,
            found.ranks,
            "frequency",
            found.frequency,
            f"{found.epochs} epochs, {time.monotonic() - start:.0f} s",
        )
