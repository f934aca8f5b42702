"""The commands that train models, and those that show what was trained."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

from cutline.cli.job_commands import queue_option, show_submitted
from cutline.cli.shared_options import (
    PATH,
    images_option,
    json_option,
    library_option,
    regions_option,
    running,
    stacked,
)

_GRAPH_MODELS = ("TransE", "TransH", "DistMult", "ComplEx", "RotatE")
_BY_SIZE = "[default: by the data's size]"

epochs_option = click.option("--epochs", type=int, help=f"The most passes over the data {_BY_SIZE}.")
seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="Fixes every random choice."
)


def _choice(*choices: str) -> "click.Choice[str]":
    return click.Choice(choices, case_sensitive=False)


network_options: Callable[[Any], Any] = stacked(
    click.argument("path", required=False, type=PATH),
    click.option("--name", metavar="RUN", help="The run's name [default: the next number]."),
    click.option("--overwrite", is_flag=True, help="Replace the run of that name."),
    images_option,
    click.option("--all-splits", is_flag=True, help="Train on the test split too."),
    click.option("--preset", type=_choice("paper"), help="Use the published settings, and say what differs."),
    epochs_option,
    click.option("--batch-size", type=int, help=f"Captions in a step {_BY_SIZE}."),
    click.option("--hidden", type=int, help=f"Units in an LSTM layer {_BY_SIZE}."),
    click.option(
        "--encoder",
        metavar="NAME|FILE",
        help="siglip (the default), resnet50, resnet18, or a file of ResNet or VGG-16 weights.",
    ),
    click.option(
        "--word-vectors", type=PATH, metavar="FILE", help="GloVe vectors for the words to start from."
    ),
    seed_option,
    json_option,
    queue_option,
    library_option,
)


@click.group()
def train() -> None:
    """Train entity vectors, a template model or a masked model."""


@train.command()
@click.option(
    "--model", type=_choice(*_GRAPH_MODELS), default="TransE", show_default=True, help="PyKEEN's model."
)
@click.option("--dimensions", type=int, default=64, show_default=True, help="The vectors' size.")
@epochs_option
@seed_option
@json_option
@queue_option
@library_option
def embeddings(as_json: bool, queue: bool, folder: Path | None, **options: Any) -> None:
    """Learn a vector for each entity from its relations, types and co-occurrence."""
    with running(folder) as (library, terminal):
        if queue:
            show_submitted(library.jobs.train("embeddings", **options), terminal, as_json)
            return
        found = library.train_embeddings(**options)
        if as_json:
            terminal.json(found)
            return
        terminal.result(f"Stored {found.entities:,} vectors, learned from {found.triples:,} triples.")
        if found.ranks and found.frequency:
            rows = ((found.model, found.ranks), ("frequency", found.frequency))
            terminal.table(
                f"Filtered, on {found.tested:,} held out",
                ("Model", "MRR", "Hits@10"),
                ((name, f"{ranks.mrr:.3f}", f"{ranks.hits_at_10:.3f}") for name, ranks in rows),
            )
        else:
            terminal.result("The graph is too small to hold any triple out, so there is no MRR or Hits@10.")


@train.command()
@click.option(
    "--target",
    type=_choice("raw", "compressed", "coarse", "fine"),
    help="What to learn to write [default: fine].",
)
@click.option("--from", "start_from", metavar="RUN", help="Go on from this run or checkpoint.")
@click.option("--min-words", type=int, help="Shorter captions are not used [default: 10].")
@network_options
def template(**options: Any) -> None:
    """Train the CNN-LSTM for --method paper on the captions file PATH; with none, on the library."""
    _train("template", **options)


@train.command()
@click.option(
    "--architecture", type=_choice("interpret-ic", "base-ic"), default="interpret-ic", show_default=True
)
@click.option(
    "--features",
    type=_choice("entities", "regions"),
    default="entities",
    show_default=True,
    help="What it attends to.",
)
@regions_option
@click.option(
    "--entity-vectors",
    type=_choice(*_GRAPH_MODELS, "random"),
    default="TransE",
    show_default=True,
    help="Their source.",
)
@click.option(
    "--match-vectors", type=PATH, metavar="FILE", help="Train the paper's mask, with these fastText vectors."
)
@network_options
def masked(**options: Any) -> None:
    """Train the model for --method masked on the captions file PATH; with none, on the library."""
    _train("masked", **options)


def _train(
    kind: Literal["template", "masked"],
    path: Path | None,
    as_json: bool,
    queue: bool,
    folder: Path | None,
    **options: Any,
) -> None:
    with running(folder) as (library, terminal):
        if queue:
            show_submitted(library.jobs.train(kind, path, **options), terminal, as_json)
            return
        report = (library.train_template if kind == "template" else library.train_masked)(path, **options)
        if as_json:
            terminal.json(report)
        else:
            terminal.result(report.summary)


@click.command()
@json_option
@library_option
def models(as_json: bool, folder: Path | None) -> None:
    """List the library's training runs."""
    with running(folder) as (library, terminal):
        runs = library.models()
        if as_json:
            terminal.json(runs)
        elif runs:
            columns = ("name", "kind", "state", "data")
            terminal.table("", columns, ([run[column] for column in columns] for run in runs))
        else:
            terminal.say("The library has no trained model; see `cutline train --help`.")


@click.command()
@click.argument("name")
@click.option("--limit", type=int, default=10, show_default=True, help="How many.")
@json_option
@library_option
def similar(name: str, limit: int, as_json: bool, folder: Path | None) -> None:
    """List the entities most like NAME, by the vectors of `train embeddings`."""
    with running(folder) as (library, terminal):
        rows = list(map(asdict, library.similar(name, limit=limit)))
        if as_json:
            terminal.json(rows)
        else:
            terminal.table("", ("name", "type", "similarity"), (row.values() for row in rows))
