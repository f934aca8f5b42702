"""Read word vectors from a GloVe or fastText text file, and initialise an embedding from them."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from cutline.core.errors import CutlineError

Vectors = Mapping[str, NDArray[np.float32]]

_MAX_LINE = 100_000


def read_vectors(file: Path, wanted: Collection[str]) -> Vectors:
    """Read the `wanted` words' vectors from a text file, skipping fastText's header line."""
    found: dict[str, NDArray[np.float32]] = {}
    width = 0
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_MAX_LINE), ""), 1):
            word, *rest = line.split(maxsplit=1) or [""]
            if not rest or (width and (word not in wanted or word in found)):
                continue
            fields = rest[0].split()
            if not width and word.isdigit() and len(fields) == 1:
                continue
            if len(fields) > width > 0:  # GloVe has a few "words" with spaces in them.
                continue
            width = width or len(fields)
            try:
                vector = np.array(fields, np.float32).reshape(width)
                if not np.isfinite(vector).all():
                    raise ValueError
            except ValueError:
                raise CutlineError(
                    f"{file}, line {number}: not a word and {width} numbers; "
                    "give an unpacked GloVe .txt or fastText .vec file."
                ) from None
            if word in wanted:
                found[word] = vector
    if not found:
        raise CutlineError(f"{file} has a vector for none of the captions' words.")
    return found


def unit_rows(words: Sequence[str], vectors: Vectors, width: int) -> Tensor:
    """Words × width, each of length one, or zero where a word has no vector."""
    zeros = np.zeros(width, np.float32)
    return functional.normalize(torch.from_numpy(np.stack([vectors.get(word, zeros) for word in words])))


def width_of(vectors: Vectors) -> int:
    return len(next(iter(vectors.values()))) if vectors else 300


def start_from(embedding: torch.nn.Embedding, words: Sequence[str], vectors: Vectors) -> None:
    """Set the rows of the words that have a vector, at the scale of the others."""
    rows = unit_rows(words, vectors, embedding.embedding_dim) * embedding.embedding_dim**0.5
    rows = rows.to(embedding.weight.device)
    known = rows.any(dim=1)
    with torch.no_grad():
        embedding.weight[known] = rows[known]
