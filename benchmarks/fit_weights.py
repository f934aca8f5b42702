"""Fit the built-in weights of the rankers on the visible captions of some libraries.

    python benchmarks/fit_weights.py captions/weigh/weights.json LIBRARY...

Each library counts about equally, whatever its size. Each ranker is fitted on what the ones before it give.
"""

import argparse
import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from pathlib import Path

from cutline.captions.graph_reader import GraphReader
from cutline.captions.mask import Mask
from cutline.captions.methods.auto import Captioner
from cutline.captions.methods.method import MethodOptions
from cutline.captions.styles.style import built_in_styles
from cutline.captions.weigh.calibration import (
    Example,
    Rankers,
    name_examples,
    neighbour_examples,
    sample,
    word_examples,
)
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.models.logistic import fit
from cutline.services.caption.draft_captions import open_vision
from cutline.services.library.workspace import Workspace

SAMPLE = 700
# The first pass needs some order of neighbours to start from.
FIRST_GUESS = {"bias": -2.0, "tags_covered": 1.5, "tags_matched": 1.0, "minutes_apart": -1.0, "look": 1.0}


def fit_rankers(libraries: Sequence[Path]) -> Rankers:
    with ExitStack() as stack:
        sets = []
        for library in libraries:
            workspace = stack.enter_context(closing(Workspace(LibraryFolder.at(library), silent)))
            graph = GraphReader(workspace.database)
            sets.append(
                (graph, sample(graph, SAMPLE), stack.enter_context(open_vision(workspace, True, print)))
            )
        taggers, options = workspace.taggers, MethodOptions(Mask(), built_in_styles()["plain"], 0.5, False)
        rankers = Rankers(FIRST_GUESS, {}, {})

        def gathered():
            return [
                Captioner(graph, rankers, taggers, vision, options).gather([(one, [one]) for one in photos])
                for graph, photos, vision in sets
            ]

        def fitted(examples: Iterable[Iterable[Sequence[Example]]], pull: float) -> dict[str, float]:
            scales = [(SAMPLE / len(photos)) ** 0.5 for _, photos, _ in sets]
            rows = [
                (features, target, weight * scale)
                for scale, found in zip(scales, examples, strict=True)
                for photo in found
                for features, target, weight in photo
            ]
            return fit(rows, {}, pull)

        rankers = replace(
            rankers, neighbours=fitted((map(neighbour_examples, found) for found in gathered()), 1.0)
        )
        contexts = gathered()
        words = [[rankers.words_of(one, taggers.wordnet) for one in found] for found in contexts]
        rankers = replace(rankers, words=fitted((map(word_examples, found) for found in words), 2.0))
        examples = [
            [name_examples(graph, one.reweighed(rankers.words)) for one in found]
            for (graph, _, _), found in zip(sets, words, strict=True)
        ]
        return replace(rankers, names=fitted(examples, 2.0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("libraries", type=Path, nargs="+")
    given = parser.parse_args()
    given.output.write_text(json.dumps(asdict(fit_rankers(given.libraries)), indent=1) + "\n")
