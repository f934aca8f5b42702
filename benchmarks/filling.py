"""Measure the first paper's second step alone: filling a hidden caption's own template.

    python benchmarks/filling.py COLLECTION WORK

COLLECTION is as for quality.py, and needs no pictures. Its library is kept in WORK. A seed orders the names
that are equally common.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

from quality import read
from seeds import SEEDS, Figures, over_seeds

from cutline import Library
from cutline.captions.graph_reader import GraphReader
from cutline.captions.methods.paper import paper_context
from cutline.captions.training.targets import from_texts, ordinary_words
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.core.records import Entity, Mention
from cutline.core.spelling import squash
from cutline.graph.qcv import MAX_CANDIDATES, validate
from cutline.services.library.workspace import Workspace
from cutline.services.select_posts import wanted_keys


@dataclass(frozen=True)
class Case:
    """`slots` are the hidden caption's names. `counts` are of the context's posts, for each entity."""

    slots: Sequence[Mention]
    posts: Sequence[str]
    counts: Mapping[str, int]
    entities: Mapping[str, Entity]

    def candidates(self, fine: bool, draw: random.Random) -> list[list[str]]:
        ranked = sorted(
            draw.sample(sorted(self.entities), len(self.entities)), key=lambda one: -self.counts[one]
        )
        types = {one: (entity.fine, entity.kind) for one, entity in self.entities.items()}
        return [
            [one for one in ranked if ((fine and slot.fine) or slot.kind) in types[one]][:MAX_CANDIDATES]
            for slot in self.slots
        ]

    def by_qcv(self, candidates: Sequence[Sequence[str]], prior: float) -> Sequence[str | None]:
        """A name's share of the context counts `prior` times beside its pairs. In the paper, that is 0."""
        slots = [{one: prior * self.counts[one] / len(self.posts) for one in slot} for slot in candidates]
        return validate(graph.database, self.posts, slots).entities

    def found(self, chosen: Sequence[str | None]) -> int:
        """How many of the hidden names are among these entities' spellings, in whichever slot."""
        left = [self.entities[one] for one in chosen if one]
        before = len(left)
        for slot in self.slots:
            matching = (one for one in left if squash(slot.text) in map(squash, (one.name, *one.aliases)))
            if entity := next(matching, None):
                left.remove(entity)
        return before - len(left)


def read_cases() -> Iterator[Case]:
    hidden = {row["id"]: row["caption"] for row in read(given.collection / "references.jsonl")}
    photos = graph.photos(wanted_keys(workspace.database, None, list(hidden), print))
    texts = [hidden[photo.post.id] for photo in photos]
    sources = from_texts(texts, ordinary_words(texts), workspace.taggers, graph)
    for photo, source in zip(photos, sources, strict=True):
        records = [one.photo for one in paper_context(graph, photo).neighbours]
        counts = Counter(entity for one in records for entity in one.written)
        slots = list({squash(one.text): one for one in source.mentions}.values())
        yield Case(slots, [one.post.key for one in records], counts, graph.entities(list(counts)))


def by_frequency(candidates: Sequence[Sequence[str]]) -> list[str | None]:
    """Each slot takes the commonest name that no earlier slot has."""
    chosen: list[str | None] = []
    for slot in candidates:
        chosen.append(next((one for one in slot if one not in chosen), None))
    return chosen


def compare(fine: bool, seed: int) -> Figures:
    """Name F1 for each way. `best` is the ceiling: it takes every right name among the candidates."""
    draw, found, written, differ = random.Random(seed), Counter[str](), Counter[str](), 0
    shares: defaultdict[str, list[float]] = defaultdict(list)
    for case in cases:
        candidates = case.candidates(fine, draw)
        fills = {
            "frequency": by_frequency(candidates),
            "qcv": case.by_qcv(candidates, 0),
            "qcv_with_frequency": case.by_qcv(candidates, 1),
        }
        differ += set(fills["frequency"]) != set(fills["qcv"])
        for way, chosen in fills.items():
            found[way] += case.found(chosen)
            written[way] += sum(map(bool, chosen))
            shares[way] += [100 * case.counts[one] / len(case.posts) for one in chosen if one]
        found["best"] += case.found(sorted({one for slot in candidates for one in slot}))
        written["best"] += sum(map(bool, fills["frequency"]))
    wanted = sum(len(case.slots) for case in cases)
    scores = {way: 200 * found[way] / (written[way] + wanted) for way in found}
    scores |= {f"{way}_share_of_context": mean(values) for way, values in shares.items()}
    return scores | {"captions": len(cases), "slots": wanted, "captions_that_differ": differ}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("collection", "work"):
        parser.add_argument(argument, type=Path)
    given = parser.parse_args()
    work = given.work / given.collection.name
    with Library(work / "library") as library:
        library.ingest(given.collection / "posts.jsonl")
        with closing(Workspace(LibraryFolder.at(library.path), silent)) as workspace:
            graph = GraphReader(workspace.database)
            cases = [case for case in read_cases() if case.slots]
            print(
                sum(bool(case.posts) for case in cases),
                "of",
                len(cases),
                "captions with names have a context",
            )
            for types in ("coarse", "fine"):
                over_seeds(work, f"filling-{types}", partial(compare, types == "fine"), SEEDS)
        library.stop()
