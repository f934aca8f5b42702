"""Measure the first paper's model: its vocabulary, and its tables 2 and 4.

    python benchmarks/templates.py TRAIN COLLECTION WORK PART...

TRAIN has the folders `news-captions-text` and `flickr8k`. COLLECTION is one of the sets of quality.py,
with pictures. Runs are kept in WORK, and one that is finished there is not trained again.
"""

import argparse
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from quality import Collection, read, write

from cutline import CaptionModel, Library
from cutline.captions.evaluation.sumbasic import sumbasic
from cutline.captions.graph_reader import GraphReader
from cutline.captions.methods.paper import paper_context
from cutline.captions.training.compression import MIN_TOKENS
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.models.descriptions import Target
from cutline.models.metrics import score_captions
from cutline.models.neural.vocabulary import Vocabulary
from cutline.services.library.workspace import Workspace
from cutline.services.select_posts import wanted_keys
from cutline.services.train.training_data import TrainingData

TARGETS: tuple[Target, ...] = ("raw", "compressed", "coarse", "fine")
EPOCHS = {"news-captions-text": 5, "flickr8k": 2}


def trained(library: Library, name: str, data: Path | None, **options: Any) -> Path:
    if not any(run["name"] == name and run["state"] != "unfinished" for run in library.models()):
        library.train_template(data, name=name, **options)
    return library.path / "models" / name


def chain(library: Library, target: Target) -> Path:
    """The news templates, then Flickr8k, then the collection's visible captions, on the paper's encoder."""
    start = None
    with Library(given.work / "trained", on_message=print) as shared:
        for name, epochs in EPOCHS.items():
            text_only = start is None
            start = trained(
                shared,
                f"{name}-{target}",
                given.train / name,
                target=target,
                epochs=epochs,
                start_from=start,
                encoder=None if start else "resnet50",
                all_splits=text_only,
            )
    return trained(library, target, None, start_from=start)


def vocabulary(*_: object) -> None:
    with closing(Workspace(LibraryFolder.at(given.work / "trained"), silent)) as workspace:
        workspace.folder.identity()
        training_data = TrainingData(
            workspace, given.train / "news-captions-text" / "captions.jsonl", None, print
        )
        for target in TARGETS:
            prepared = training_data.templates(training_data.examples, target, MIN_TOKENS)
            texts = list(filter(None, prepared.targets.values()))
            sizes = {least: len(Vocabulary.of(texts, least).ids) for least in (1, 5)}
            print(target, len(texts), "captions; words by their least count:", sizes, flush=True)


def images(collection: Collection) -> dict[str, Path]:
    posts = {post["id"]: post for post in read(collection.data / "posts.jsonl")}
    return {one: (collection.data / posts[one]["image"]).resolve() for one in collection.references}


def table_2(library: Library, collection: Collection) -> None:
    """Each model's output against the hidden captions, made into its kind of target."""
    references = collection.references
    rows = (
        {"image": str(image), "caption": references[one]["caption"]}
        for one, image in images(collection).items()
    )
    file = write(collection.work / "hidden.jsonl", rows)
    for target in TARGETS:
        found = library.evaluate_model(chain(library, target), file)
        print(target, found.photos, "photos", found.scores, flush=True)


def table_4(library: Library, collection: Collection) -> None:
    references = collection.references

    def score(name: str, captions: Mapping[str, str]) -> None:
        [found] = score_captions({one: [row["caption"]] for one, row in references.items()}, captions)
        print(name, {metric: round(value, 1) for metric, value in found.items()})
        collection.score(
            write(
                collection.work / f"{name}.jsonl",
                ({"id": one, "caption": text} for one, text in captions.items()),
            )
        )

    for target in TARGETS[:2]:
        model = CaptionModel(chain(library, target))
        score(target, {one: model.caption(image).text for one, image in images(collection).items()})
    with closing(Workspace(LibraryFolder.at(library.path), silent)) as workspace:
        graph = GraphReader(workspace.database)
        photos = graph.photos(wanted_keys(workspace.database, None, list(references), print))
        contexts = {photo.post.id: paper_context(graph, photo).neighbours for photo in photos}
    score("sumbasic", {one: sumbasic([other.photo.lead for other in near]) for one, near in contexts.items()})
    for method, target in (("paper", TARGETS[2]), ("paper", TARGETS[3]), ("auto", TARGETS[3])):
        rows = library.caption(only=list(references), method=method, model=chain(library, target))
        score(f"{method}-{target}", {row.id: row.caption or "" for row in rows})
        modelled = sum("trained model" in (row.reason or "") for row in rows)
        print(
            f"  of {len(rows)}: {sum(bool(row.names) for row in rows)} fill a slot, {modelled} by the model"
        )


if __name__ == "__main__":
    parts = {"vocabulary": vocabulary, "table-2": table_2, "table-4": table_4}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("train", "collection", "work"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    given = parser.parse_args()
    scored = Collection(given.collection, given.work / given.collection.name)
    with Library(scored.library, on_message=print) as own:
        own.ingest(scored.data / "posts.jsonl")
        for part in given.parts:
            parts[part](own, scored)
        own.stop()
