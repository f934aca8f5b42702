"""Fits the ranker of completions on libraries' own captions, each of which is hidden in turn.

    python benchmarks/fit_completion.py LIBRARY... --output captions/completion/ranker.safetensors

Caption each library first, so that its pictures have been looked at. With --examples, the signals are kept in
a folder and used again.
"""

import argparse
import random
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from cutline.captions.completion.candidates import Candidates
from cutline.captions.completion.photo_features import CHANNELS
from cutline.captions.completion.tokens import END, FIRST, LATER, plain, typed_tokens
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.graph.posts.post_lookup import sample_by_lead
from cutline.ingest.text.clean import sentences
from cutline.services.completion.typing_aids import TypingAids, candidates_for
from cutline.services.library.workspace import Workspace

WIDTHS = (128, 48)
BATCH = 256
SHARES = slice(5 * CHANNELS, 8 * CHANNELS)  # Among the signals, those of the n-grams of three tokens or more.
Example = tuple[np.ndarray, int]  # The candidates' signals, and the row of the right one.


def examples_of(candidates: Candidates, caption: str, draw: random.Random) -> Iterator[Example]:
    """Each token from its start.

    One that is not obvious there is also asked for after a few of its letters.
    """
    for at, sentence in enumerate(sentences(caption)[: 1 + (draw.random() < 0.15)]):
        tokens = [LATER if at else FIRST, *typed_tokens(plain(sentence), candidates.dates)[:70], END]
        for place, token in enumerate(tokens[1:], 1):
            text = candidates.text_of(token)
            lengths = [0] if token == END else [0, min(draw.choice((1, 1, 2, 2, 2, 3, 3, 4, 6)), len(text))]
            for length in lengths:
                offered, signals = candidates.after(tokens[:place], text[:length])
                texts = list(map(candidates.text_of, offered))
                row = (
                    offered.index(token)
                    if token in offered
                    else texts.index(text)
                    if text in texts
                    else len(offered)
                )
                if offered:
                    yield signals.astype(np.float16), row
                if not text[1:].isalnum() or (
                    not length and signals[row, SHARES].max() > 0.9 and draw.random() < 0.8
                ):
                    break


def gathered(library: Path, photos: int, kept: Path | None) -> list[Example]:
    if kept and (file := kept / f"{library.name}.npz").exists():
        stored = np.load(file)
        return list(
            zip(np.split(stored["signals"], stored["ends"][:-1]), stored["rows"].tolist(), strict=True)
        )
    found: list[Example] = []
    with closing(Workspace(LibraryFolder(library.resolve()), silent)) as workspace:
        aids, draw = TypingAids(workspace), random.Random(0)
        for key in sample_by_lead(workspace.linked(), photos).values():
            prepared = aids.prepared(key)
            found += examples_of(candidates_for(prepared), prepared.outcome.context.photo.source.text, draw)
    if kept:
        signals, rows = zip(*found, strict=True)
        np.savez(file, signals=np.concatenate(signals), ends=np.cumsum(list(map(len, signals))), rows=rows)
    return found


def loss_of(network: torch.nn.Module, batch: list[Example]) -> torch.Tensor:
    signals, rows = zip(*batch, strict=True)
    scores = network(torch.from_numpy(np.concatenate(signals)).float())[:, 0]
    padded = torch.nn.utils.rnn.pad_sequence(scores.split(list(map(len, signals))), True, -1e4)
    return torch.nn.functional.cross_entropy(padded, torch.tensor(rows))


def fitted(examples: list[Example], held_out: list[Example], epochs: int) -> torch.nn.Sequential:
    torch.manual_seed(0)
    sizes = (examples[0][0].shape[1], *WIDTHS)
    hidden = (
        layer
        for pair in zip(sizes, WIDTHS, strict=False)
        for layer in (torch.nn.Linear(*pair), torch.nn.ReLU())
    )
    network = torch.nn.Sequential(*hidden, torch.nn.Linear(WIDTHS[-1], 1))
    optimiser, draw = torch.optim.AdamW(network.parameters(), weight_decay=0.1), random.Random(0)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, epochs * (len(examples) // BATCH + 1))
    for epoch in range(epochs):
        draw.shuffle(examples)
        for start in range(0, len(examples), BATCH):
            optimiser.zero_grad()
            loss_of(network, examples[start : start + BATCH]).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            print(f"Epoch {epoch + 1}: held-out loss {loss_of(network, held_out):.3f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("libraries", nargs="+", type=Path)
    parser.add_argument("--photos", type=int, default=1_800, help="the most from each library")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--examples", type=Path)
    parser.add_argument("--output", type=Path)
    options = parser.parse_args()
    each = [gathered(library, options.photos, options.examples) for library in options.libraries]
    if options.output:
        # A small library is seen up to three times in an epoch.
        times = [min(max(map(len, each)) // len(some), 3) for some in each]
        examples = [one for some, n in zip(each, times, strict=True) for one in some[len(some) // 30 :] * n]
        network = fitted(examples, [one for some in each for one in some[: len(some) // 30]], options.epochs)
        stored = {}
        for at, layer in enumerate(network[::2]):
            stored |= {f"{at}.matrix": layer.weight.T, f"{at}.bias": layer.bias}
        save_file(
            {name: one.detach().half().contiguous().numpy() for name, one in stored.items()}, options.output
        )


if __name__ == "__main__":
    main()
