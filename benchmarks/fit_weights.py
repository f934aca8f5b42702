"""Fit the built-in weights of the two rankers on the visible captions of some libraries.

    python benchmarks/fit_weights.py captions/weights.json LIBRARY...

Each library counts about equally, whatever its size.
"""

import argparse
import json
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

from cutline.captions.archive import Archive
from cutline.captions.calibration import Example, Rankers, contexts, name_examples, neighbour_examples, sample
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.models.logistic import fit
from cutline.services.caption import open_vision
from cutline.services.workspace import Workspace

SAMPLE = 700
# The first pass needs some order of neighbours to start from.
FIRST_GUESS = {"bias": -2.0, "tags_covered": 1.5, "tags_matched": 1.0, "minutes_apart": -1.0, "look": 1.0}


def fit_rankers(libraries: Sequence[Path]) -> Rankers:
    with ExitStack() as stack:
        sets = []
        for library in libraries:
            workspace = stack.enter_context(closing(Workspace(LibraryFolder.at(library), silent)))
            archive = Archive(workspace.database)
            vision = stack.enter_context(open_vision(workspace, True, print))
            sets.append((archive, sample(archive, SAMPLE), vision))
        examples: list[Example] = []
        for archive, photos, vision in sets:
            for context in contexts(archive, photos, FIRST_GUESS, vision):
                examples += _balanced(neighbour_examples(context), len(photos))
        neighbours = fit(examples, {}, 1.0)
        examples = []
        for archive, photos, vision in sets:
            for context in contexts(archive, photos, neighbours, vision):
                examples += _balanced(name_examples(archive, context), len(photos))
        return Rankers(neighbours, fit(examples, {}, 2.0))


def _balanced(examples: Sequence[Example], photos: int) -> list[Example]:
    return [(features, target, weight * (SAMPLE / photos) ** 0.5) for features, target, weight in examples]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("libraries", type=Path, nargs="+")
    given = parser.parse_args()
    given.output.write_text(json.dumps(asdict(fit_rankers(given.libraries)), indent=1) + "\n")
