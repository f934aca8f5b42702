"""The command that scores drafts against the library's captions, or a trained model against a file's."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from cutline.cli.shared_options import (
    PATH,
    images_option,
    json_option,
    library_option,
    regions_option,
    running,
    vision_option,
)

if TYPE_CHECKING:
    from cutline.cli.terminal import Terminal
    from cutline.library import Library

_METRICS = {
    **{f"bleu_{order}": f"BLEU-{order}" for order in range(1, 5)},
    "meteor": "METEOR",
    "rouge_l": "ROUGE-L",
    "cider": "CIDEr",
    "entity_f1": "Entity F1",
    "person_precision": "Person precision",
    "person_recall": "Person recall",
    "supported": "Supported",
    "said": "Said",
    "vocabulary": "Vocabulary size",
    "novel": "Novel captions",
}


@click.command()
@click.argument("path", required=False, type=PATH)
@click.option(
    "--size", type=click.IntRange(1), default=200, show_default=True, help="The most captions to hide."
)
@click.option(
    "--plot",
    type=PATH,
    metavar="FILE",
    help="Where precision against coverage is plotted [default: in the library].",
)
@vision_option
@click.option("--model", metavar="RUN", help="Score this run or checkpoint instead, on PATH or its own data.")
@click.option("--split", type=click.Choice(["train", "val", "test"]), help="[default: test, or else val]")
@images_option
@regions_option
@json_option
@library_option
def evaluate(
    size: int, plot: Path | None, vision: bool, as_json: bool, folder: Path | None, **scored: Any
) -> None:
    """Hide some of your captions, draft them again, and score the drafts beside three baselines.

    With --model or a captions file PATH, score a trained model on a test split.
    """
    sized = click.get_current_context().get_parameter_source("size") != ParameterSource.DEFAULT
    if any(scored.values()) and (sized or plot or not vision):
        raise click.UsageError(
            "--size, --plot and --no-vision do not apply to the scoring of a trained model."
        )
    with running(folder) as (library, terminal):
        if any(scored.values()):
            _score_model(library, terminal, scored, as_json)
        else:
            _score_drafts(library, terminal, size, plot, vision, as_json)


def _score_drafts(
    library: "Library", terminal: "Terminal", size: int, plot: Path | None, vision: bool, as_json: bool
) -> None:
    library.path.mkdir(parents=True, exist_ok=True)
    plot = plot or library.path / "evaluation.png"
    found = library.evaluate(size=size, vision=vision, plot=plot)
    if as_json:
        terminal.json(found)
    else:
        rows = (
            [_METRICS[metric], *(row[metric] for row in found.scores.values())]
            for metric in found.scores["cutline"]
        )
        terminal.table(f"{found.photos} hidden captions", ["", *found.scores], rows)
        levels = ([level, *row.values()] for level, row in found.levels.items())
        terminal.table("Review levels", ["", "drafts", "confidence", "supported"], levels)
    terminal.say(f"Precision against coverage is plotted in {plot}.")


def _score_model(library: "Library", terminal: "Terminal", options: dict[str, Any], as_json: bool) -> None:
    found = library.evaluate_model(**options)
    if as_json:
        terminal.json(found)
    else:
        rows = ((_METRICS[metric], score) for metric, score in found.scores.items())
        terminal.table(f"{found.photos:,} {found.split} photos", ("", found.model), rows)
