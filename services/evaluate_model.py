"""Score a trained model on a captions file's test split. The file is not ingested."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cutline.captions.general import in_general_words
from cutline.core.corpus import Example, Split
from cutline.core.errors import CutlineError
from cutline.ingest.corpus import captions_file
from cutline.models.metrics import score_captions
from cutline.models.neural.describer import Describer
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.vocabulary import SLOT, key_of, tokens
from cutline.models.picture_cache import PictureCache
from cutline.models.runs import Run, Runs
from cutline.services.caption import Report
from cutline.services.train.material import Material
from cutline.services.train.template import prepare_templates
from cutline.services.workspace import Workspace


@dataclass(frozen=True)
class ModelEvaluation:
    """`scores` are times 100, but for `vocabulary`: the number of different words that the model wrote.

    `novel` is the share of its captions that the file's training split lacks, or None where it has none.
    """

    model: str
    split: Split
    photos: int
    scores: dict[str, float | None]
    captions: dict[str, str]  # By the photos' paths.


def evaluate_model(
    workspace: Workspace,
    model: str | None,
    path: Path | None,
    split: Split | None,
    images: Path | None,
    regions: Path | None,
    report: Report,
) -> ModelEvaluation:
    """With no path, on the data that it was trained on. With no split, the test split, or else validation."""
    checkpoint = Runs(workspace.folder.path).model_file(model, None)
    run = Run.at(checkpoint.parent)
    if path is None:
        if run is None:
            raise CutlineError(
                f"{checkpoint} is not in a run's folder; give the captions file to score it on."
            )
        path, images = (
            Path(run.data) if run.data else None,
            images or (Path(run.images) if run.images else None),
        )
    file = captions_file(path) if path else None
    describer = Describer(checkpoint, workspace.settings.device, workspace.progress)
    blueprint = describer.blueprint
    if (blueprint.eyes.regions == "file") != bool(regions):
        raise CutlineError("Give --regions for a model that was trained with it, and for no other.")
    workspace.folder.identity()
    material = Material(workspace, file, images, report)
    split, examples = _chosen(
        material, split, trained_on=bool(run) and (file and str(file)) == (run and run.data)
    )
    known = (
        [] if examples is material.examples else [one for one in material.examples if one.split == "train"]
    )
    targets = {caption: caption for one in (*examples, *known) for caption in one.captions}
    if blueprint.target:  # The first paper's table 2 compares templates with templates.
        targets = {}
        for part in (examples, known):
            targets |= prepare_templates(
                workspace, material, part, blueprint.target, blueprint.least_words
            ).targets
    wanted = {
        one.image: texts
        for one in examples
        if one.image and (texts := list(filter(None, map(targets.get, one.captions))))
    }
    with features_for(workspace, describer, regions) as store:
        usable = store.fill(
            {one.image: one.id for one in examples if one.image in wanted}, report, workspace.progress
        )
        if not usable:
            raise CutlineError(
                f"The {split} split has no photo that can be read, with a caption to score against."
            )
        captions = {}
        for image in sorted(usable):
            text = "".join(one.text for one in describer.describe(store.sight([image]))[:1])
            captions[image] = text if blueprint.target else in_general_words(text, blueprint.slots)
            workspace.progress("Captioning", len(captions), len(usable))
    workspace.progress("Scoring", 0, None)
    scores = score_captions(
        {image: list(map(_unbracketed, wanted[image])) for image in captions},
        {image: _unbracketed(text) for image, text in captions.items()},
    )
    seen = {_words(targets[caption]) for one in known for caption in one.captions}
    written = list(map(_words, captions.values()))
    novel = round(100 * sum(one not in seen for one in written) / len(written), 1) if seen else None
    diversity = {"vocabulary": len({word for one in written for word in one}), "novel": novel}
    rounded = {name: round(value, 1) for name, value in scores.items()}
    return ModelEvaluation(
        run.name if run else str(checkpoint), split, len(captions), rounded | diversity, captions
    )


@contextmanager
def features_for(
    workspace: Workspace, describer: Describer, regions: Path | None = None
) -> Iterator[FeatureStore]:
    with closing(PictureCache(workspace.folder.picture_cache)) as cache:
        yield FeatureStore(cache, describer.extractor, regions)


def _chosen(material: Material, split: Split | None, trained_on: bool) -> tuple[Split, Sequence[Example]]:
    """A file with no splits of its own, as COCO's are, is all test, unless the model was trained on it."""
    if split in (None, "test") and not (material.has_splits or trained_on):
        return "test", material.examples
    present = {one.split for one in material.examples}
    split = split or ("test" if "test" in present else "val")
    if split not in present:
        raise CutlineError(
            f"{material.file or 'The library'} has no {split} split; choose another with --split."
        )
    return split, [one for one in material.examples if one.split == split]


def _words(text: str) -> tuple[str, ...]:
    return tuple(key_of(token) for token in tokens(text) if token not in ",-")


def _unbracketed(text: str) -> str:
    """METEOR would count a slot's two brackets as words that match."""
    return SLOT.sub(lambda slot: f"slot{slot[0][1:-1]}", text)
