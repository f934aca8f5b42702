"""Measure the second paper's models.

    python benchmarks/masked.py TRAIN WORK PART... [--rows ROW...] [--seeds SEED...] [--spice JAVA8 CORENLP]

TRAIN has the folder `flickr8k`, with `captions.jsonl`. Runs and figures are kept in WORK, and what is
finished there is not done again.
"""

import argparse
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import torch
from quality import Row, read, write
from seeds import SEEDS, Figures, over_seeds
from spice import spice

from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.core.spelling import words
from cutline.models.metrics import score_captions
from cutline.models.neural.checkpoint import Checkpoint
from cutline.models.neural.describer import Describer
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.networks.caption_network import ImageFeatures
from cutline.models.neural.vocabulary import START
from cutline.models.text.lexicon import noun_forms
from cutline.models.text.synonyms import Thing
from cutline.models.training_runs import Runs
from cutline.models.vision.picture_cache import PictureCache
from cutline.services.evaluate.evaluate_model import evaluate_model
from cutline.services.library.workspace import Workspace
from cutline.services.train.train_masked import train_masked
from cutline.services.train.train_template import train_template
from cutline.services.train.training_options import MaskedOptions, TemplateOptions

EPOCHS = 5
CONTROLLED = 200
SUBSET = {"train": 1_000, "val": 300, "test": 300}
PUBLISHED = {"preset": "paper", "hidden": 256, "encoder": "siglip"}
ROWS: dict[str, dict[str, Any]] = {
    "default": {},
    "interpret-ic": PUBLISHED,
    "base-ic": PUBLISHED | {"architecture": "base-ic"},
}
LEFT_OUT = ("bench", "bird", "frisbee", "horse", "kayak", "motorcycle", "skateboard", "umbrella")
# Model-labelled, and not from WordNet, so that they can show what WordNet lacks.
OTHER_WORDS = {
    "dog": "puppy pup doggy hound terrier retriever collie poodle greyhound beagle labrador lab husky",
    "man": "guy gentleman fellow",
    "woman": "lady",
    "child": "kid toddler youngster boy girl baby",
    "bike": "bicycle motorbike motorcycle",
    "bicycle": "bike",
    "ball": "football basketball baseball volleyball softball",
    "ocean": "sea",
    "rock": "stone boulder",
    "street": "alley avenue",
    "shirt": "jersey tshirt",
    "person": "man woman child boy girl guy lady",
}


def trained(name: str, data: Path, seed: int, unpractised: Collection[str] = (), **options: Any) -> Path:
    runs, name = Runs(workspace.folder.path), f"{name}-{seed}"
    if not any(run.name == name and run.finished for run in runs.all()):
        chosen = options | {"name": name, "seed": seed, "epochs": EPOCHS}
        if "target" in options:
            train_template(workspace, data, TemplateOptions.of(chosen), print, print)
        else:
            train_masked(workspace, data, MaskedOptions.of(chosen), print, print, unpractised)
    return runs.model_file(name, None)


def scores(name: str, data: Path, options: Mapping[str, Any], seed: int) -> Figures:
    file = trained(name, data, seed, **options)
    found = evaluate_model(workspace, str(file), None, given.split, None, None, print)
    figures = {key: value or 0 for key, value in found.scores.items()}
    if given.spice:
        references = {one["image"]: one["captions"] for one in photos_of(data, found.split)}
        figures["spice"] = spice(references, found.captions, *given.spice)
    return figures | {
        "epoch_seconds": median(one["seconds"] for one in Checkpoint.load(file).notes["history"])
    }


def photos_of(data: Path, split: str) -> list[Row]:
    rows = (one for one in read(data) if one.get("split") == split)
    return [one | {"image": str((data.parent / one["image"]).resolve())} for one in rows]


@contextmanager
def seen(describer: Describer, photos: Sequence[Row]) -> Iterator[Iterator[ImageFeatures]]:
    with closing(PictureCache(workspace.folder.picture_cache)) as cache:
        store = FeatureStore(cache, describer.extractor)
        store.fill({one["image"]: "" for one in photos}, print, silent)
        yield (store.image_features([one["image"]]) for one in photos)


def says(text: str, thing: str) -> bool:
    return not noun_forms(thing).isdisjoint(words(text))


def obedience(name: str, seed: int) -> Figures:
    """For each photo, exclude an entity that its caption has, and include one of its own that it lacks.

    Then, for as many captions that have a thing with other words, exclude it and look for those.
    """
    describer, draw = Describer(trained(name, flickr, seed, **ROWS[name]), "auto", silent), random.Random(1)
    photos, wordnet = photos_of(flickr, given.split), workspace.taggers.wordnet
    met: dict[str, list[bool]] = {key: [] for key in ("exclude", "include", "no_other_word")}
    alone: dict[str, list[bool]] = {"exclude": [], "include": []}
    with seen(describer, draw.sample(photos, len(photos))) as all_features:
        while min(map(len, met.values())) < CONTROLLED:
            free = describer.describe(image_features := next(all_features))[0]
            for order, present in (("exclude", True), ("include", False)):
                sayable = [one.text for one in free.entities if describer.can_say(one.text)]
                things = [one for one in sayable if says(free.text, one) == present]
                if things and len(met[order]) < CONTROLLED:
                    thing = draw.choice(things)
                    orders = ([], [thing]) if present else ([thing], [])
                    masked, found = (
                        describer.describe(image_features, *orders, wordnet, force=force)[0]
                        for force in (False, True)
                    )
                    for counts, text in ((alone, masked.text), (met, found.text)):
                        said = Thing.called(thing, wordnet).is_said_in(text) if present else says(text, thing)
                        counts[order].append(said != present)
                    if len(met[order]) <= 10:
                        print(f"  {free.text} | {order} {thing} | {found.text}")
            if things := [one for one in OTHER_WORDS if says(free.text, one)]:
                text = describer.describe(image_features, (), [thing := draw.choice(things)], wordnet)[0].text
                met["no_other_word"].append(not any(says(text, one) for one in OTHER_WORDS[thing].split()))
                if not met["no_other_word"][-1]:
                    print(f"  another word for {thing}: {text}")
    counted = met | {f"{order}_alone": found for order, found in alone.items()}
    return {key: sum(found[:CONTROLLED]) for key, found in counted.items()}


def novelty(vectors: str, seed: int) -> Figures:
    """Each left-out thing is asked for, with the mask alone, in the photos whose captions have it."""
    forms = {form for thing in LEFT_OUT for form in noun_forms(thing)}
    file = trained(f"left-out-{vectors}", flickr, seed, forms, entity_vectors=vectors)
    describer = Describer(file, "auto", silent)
    asked = [
        one | {"thing": thing}
        for thing in LEFT_OUT
        for one in photos_of(flickr, given.split)
        if says(" ".join(one["captions"]), thing)
    ]
    with seen(describer, asked) as all_features:
        written = [
            [describer.describe(image_features, order, force=False)[0].text for order in ([], [one["thing"]])]
            for one, image_features in zip(asked, all_features, strict=True)
        ]
    for one, (_, text) in list(zip(asked, written, strict=True))[::8]:
        print(f"  {one['thing']}: {text}")
    unasked, named = (
        100 * mean(says(text, one["thing"]) for one, text in zip(asked, texts, strict=True))
        for texts in zip(*written, strict=True)
    )
    [found] = score_captions(
        {str(at): one["captions"] for at, one in enumerate(asked)},
        {str(at): text for at, (_, text) in enumerate(written)},
    )
    figures = {"photos": len(asked), "named": named, "named_unasked": unasked}
    figures |= {"placed": placed(describer, asked), "likeness_kept": likeness_kept(file)}
    return figures | {key: found[key] for key in ("bleu_4", "cider")}


@torch.inference_mode()
def placed(describer: Describer, asked: Sequence[Row]) -> float:
    """The mean chance, in per cent, that the model gives the thing's word where a person first wrote it."""
    network, vocabulary, chances = Checkpoint.load(describer.file).network(), describer.vocabulary, []
    with seen(describer, asked) as all_features:
        for one, image_features in zip(asked, all_features, strict=True):
            memory = network.encode(image_features, [describer.config.concepts.index(one["thing"])])
            forms = {form[0] for form in vocabulary.phrases(one["thing"])}
            for caption in map(vocabulary.encode, one["captions"]):
                if (at := next((at for at, word in enumerate(caption) if word in forms), None)) is not None:
                    logits = network.decode(memory, torch.tensor([[START, *caption[:at]]]), memory.state)[0]
                    chances.append(logits[0, -1].softmax(0)[caption[at]].item())
    return 100 * mean(chances)


def likeness_kept(file: Path) -> float:
    """A hundred times the correlation of two concepts' cosine, before and after the network's projection."""
    checkpoint = Checkpoint.load(file)
    weights, concepts = checkpoint.groups["network"], checkpoint.config.concepts
    vectors = weights["concept_vectors"]
    units = map(torch.nn.functional.normalize, (vectors, vectors @ weights["roles.weight"].T))
    before, after = (one @ one.T for one in units)
    for thing in LEFT_OUT:
        print(f"  near {thing}:", *(concepts[at] for at in before[concepts.index(thing)].topk(6).indices[1:]))
    pairs = torch.ones_like(before).triu(1).bool()
    return 100 * torch.corrcoef(torch.stack([before[pairs], after[pairs]]))[0, 1].item()


def tables() -> None:
    for name in given.rows:
        measured(name, partial(scores, name, flickr, ROWS[name]))


def subset() -> Path:
    draw = random.Random(1)
    chosen = (one for split, size in SUBSET.items() for one in draw.sample(photos_of(flickr, split), size))
    return write(given.work / "subset.jsonl", chosen)


def encoders() -> None:
    """Both captioners on each encoder. Give `--split val`, since this chooses a default."""
    for family, options in (("masked", {}), ("template", {"target": "raw", "min_words": 1})):
        for encoder in ("siglip", "resnet50"):
            name = f"subset-{family}-{encoder}"
            measured(name, partial(scores, name, subset(), options | {"encoder": encoder}))


def regions() -> None:
    for features in ("regions", "entities"):
        options = {"architecture": "base-ic", "features": features}
        measured(f"subset-{features}", partial(scores, f"subset-{features}", subset(), options))


def control() -> None:
    for name in (one for one in given.rows if one in ("default", "interpret-ic")):
        measured(f"control-{name}", partial(obedience, name))


def novel() -> None:
    for vectors in ("TransE", "random"):
        measured(f"left-out-{vectors}", partial(novelty, vectors))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tables, encoders, regions, control, novel)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("train", "work"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    parser.add_argument("--rows", nargs="+", choices=list(ROWS), default=list(ROWS))
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    parser.add_argument("--split", choices=("val", "test"), default="test", help="Tune on val alone.")
    parser.add_argument(
        "--spice", type=Path, nargs=2, help="Java 8's program, and a folder of CoreNLP 3.6.0's jars."
    )
    given = parser.parse_args()
    flickr = (given.train / "flickr8k" / "captions.jsonl").resolve()
    measured = partial(over_seeds, given.work / given.split, seeds=tuple(given.seeds))
    with closing(Workspace(LibraryFolder.at(given.work / "trained"), silent)) as workspace:
        for part in given.parts:
            parts[part]()
