"""Measure the second paper's models.

    python benchmarks/masked.py TRAIN WORK PART... [--spice JAVA8 CORENLP]

TRAIN has the folders `flickr8k` and `coco-subset`, each with `captions.jsonl`. Runs are kept in a library in
WORK, and one that is finished there is scored and not trained again.
"""

import argparse
import random
import time
from pathlib import Path
from statistics import median
from typing import Any

from quality import emptied, read, write
from spice import spice

from cutline import CaptionModel, Library
from cutline.core.spelling import words
from cutline.models.text.lexicon import noun_forms

EPOCHS = 8
SEED = 1
CONTROLLED = 200
SUBSET = {"train": 1_000, "val": 100, "test": 300}
ROWS: dict[str, dict[str, Any]] = {
    "interpret-ic": {},
    "base-ic": {"architecture": "base-ic"},
    "random-vectors": {"entity_vectors": "random"},
    "paper-mask": {"preset": "paper", "hidden": 256},
}


def trained(library: Library, name: str, data: Path, **options: Any) -> Path:
    if not any(run["name"] == name and run["state"] != "unfinished" for run in library.models()):
        report = library.train_masked(data, name=name, epochs=EPOCHS, **options)
        print(name, f"an epoch took {median(epoch.seconds for epoch in report.epochs):.0f} s", flush=True)
    return library.path / "models" / name


def row(library: Library, name: str, data: Path, **options: Any) -> None:
    found = library.evaluate_model(trained(library, name, data, **options))
    scores = found.scores
    if given.spice:
        references = {str((data.parent / one["image"]).resolve()): one["captions"] for one in read(data)}
        scores["spice"] = spice(references, found.captions, *given.spice)
    print(name, found.photos, found.split, "photos", scores, flush=True)


def tables(library: Library, flickr: Path) -> None:
    for name in given.rows:
        row(library, name, flickr, **ROWS[name])


def regions(library: Library, flickr: Path) -> None:
    """Regions beside entities, on the same subset."""
    rows = [one | {"image": str((flickr.parent / one["image"]).resolve())} for one in read(flickr)]
    draw = random.Random(SEED)
    chosen = (
        draw.sample([one for one in rows if one.get("split") == split], size)
        for split, size in SUBSET.items()
    )
    subset = write(given.work / "subset.jsonl", (one for part in chosen for one in part))
    for features in ("regions", "entities"):
        row(library, f"subset-{features}", subset, architecture="base-ic", features=features)


def says(text: str, thing: str) -> bool:
    return not noun_forms(thing).isdisjoint(words(text))


def control(library: Library, flickr: Path) -> None:
    """For each photo, exclude an entity that its caption has, and include one of its own that it lacks."""
    photos = random.Random(SEED).sample(
        [one for one in read(flickr) if one.get("split") == "test"], CONTROLLED
    )
    for name in sorted({"interpret-ic", "paper-mask"}.intersection(given.rows)):
        model = CaptionModel(trained(library, name, flickr, **ROWS[name]))
        draw = random.Random(SEED)
        obeyed: dict[str, list[bool]] = {}
        for number, photo in enumerate(photos):
            image = flickr.parent / photo["image"]
            free = model.caption(image)
            for order, present in (("exclude", True), ("include", False)):
                if things := [one.text for one in free.entities if says(free.text, one.text) == present]:
                    thing = draw.choice(things)
                    found = model.caption(image, **{order: thing})  # type: ignore[arg-type]
                    met = says(found.text, thing) != present
                    obeyed.setdefault(order, []).append(met)
                    obeyed.setdefault(f"{order}, mask alone", []).append(met and not found.constrained)
                    if number < 10:
                        print(f"  {free.text} | {order} {thing} | {found.text}")
        print(name, {order: f"{sum(met)} of {len(met)}" for order, met in obeyed.items()}, flush=True)


def coco(*_: object) -> None:
    """The defaults, in an empty library."""
    start = time.monotonic()
    with Library(emptied(given.work / "coco"), on_message=print) as library:
        report = library.train_masked(given.train / "coco-subset")
        print(f"coco-subset: {len(report.epochs)} epochs, {time.monotonic() - start:.0f} s in all")
        print(library.evaluate_model().scores, flush=True)


if __name__ == "__main__":
    parts = {"tables": tables, "regions": regions, "control": control, "coco": coco}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("train", "work"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    parser.add_argument("--rows", nargs="+", choices=list(ROWS), default=list(ROWS))
    parser.add_argument(
        "--spice", type=Path, nargs=2, help="Java 8's program, and a folder of CoreNLP 3.6.0's jars."
    )
    given = parser.parse_args()
    with Library(given.work / "trained", on_message=print) as shared:
        for part in given.parts:
            parts[part](shared, given.train / "flickr8k" / "captions.jsonl")
