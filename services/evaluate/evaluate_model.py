"""Score a trained model on a captions file's test split. The file is not ingested."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cutline.captions.templates.general_words import in_general_words
from cutline.core.errors import CutlineError, Report
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Progress
from cutline.core.training_examples import Example, Split
from cutline.ingest.formats.training_captions import captions_file
from cutline.models.metrics import score_captions
from cutline.models.neural.describer import Describer
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.networks.network_config import NetworkConfig
from cutline.models.neural.vocabulary import SLOT, key_of, tokens
from cutline.models.training_runs import Run, Runs
from cutline.models.vision.picture_cache import PictureCache
from cutline.services.library.workspace import Workspace
from cutline.services.train.training_data import TrainingData


@dataclass(frozen=True)
class ModelEvaluation:
    """A trained model's scores, times 100 except `vocabulary`, the number of different words that it wrote.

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
    """Score a model on `path`, or else its own data. The default split is test, or else validation."""
    checkpoint = Runs(workspace.folder.path).model_file(model, None)
    run = Run.at(checkpoint.parent)
    if not (path or run):
        raise CutlineError(f"{checkpoint} is not in a run's folder; give the captions file to score it on.")
    own_file, own_images = (
        Path(one) if one else None for one in ((run.data, run.images) if run else ("", ""))
    )
    file = captions_file(source) if (source := path or own_file) else None
    describer = Describer(checkpoint, workspace.settings.device, workspace.progress)
    if (describer.config.backbone.regions == "file") != bool(regions):
        raise CutlineError("Give --regions for a model that was trained with it, and for no other.")
    workspace.folder.identity()
    training_data = TrainingData(
        workspace, file, images or (own_images if file == own_file else None), report
    )
    if split in (None, "test") and not training_data.has_splits and file != own_file:  # As COCO's files are.
        split, tested, known = "test", training_data.examples, []
    else:
        split, tested = _split(training_data, split)
        known = [one for one in training_data.examples if one.split == "train"]
    wanted = {
        one.image: texts for one, texts in _references(training_data, tested, describer.config) if one.image
    }
    photos = {one.image: one.id for one in tested if one.image and one.image in wanted}
    captions = _captions(workspace.folder, workspace.progress, describer, photos, regions, report)
    if not captions:
        raise CutlineError(
            f"The {split} split has no photo that can be read, with a caption to score against."
        )
    workspace.progress("Scoring", 0, None)
    [scores] = score_captions(
        {image: list(map(_unbracketed, wanted[image])) for image in captions},
        {image: _unbracketed(text) for image, text in captions.items()},
    )
    seen = (text for _, texts in _references(training_data, known, describer.config) for text in texts)
    figures = {name: round(value, 1) for name, value in scores.items()} | _diversity(captions.values(), seen)
    return ModelEvaluation(run.name if run else str(checkpoint), split, len(captions), figures, captions)


def _split(training_data: TrainingData, split: Split | None) -> tuple[Split, list[Example]]:
    present = {one.split for one in training_data.examples}
    split = split or ("test" if "test" in present else "val")
    if split not in present:
        raise CutlineError(
            f"{training_data.file or 'The library'} has no {split} split; choose another with --split."
        )
    return split, [one for one in training_data.examples if one.split == split]


def _references(
    training_data: TrainingData, examples: Sequence[Example], config: NetworkConfig
) -> list[tuple[Example, Sequence[str]]]:
    """Each example's reference captions, or templates for a template model (the first paper's table 2)."""
    if not config.target:
        return [(one, one.captions) for one in examples]
    targets = training_data.templates(examples, config.target, config.least_words).targets
    return [(one, texts) for one in examples if (texts := list(filter(None, map(targets.get, one.captions))))]


def _captions(
    folder: LibraryFolder,
    progress: Progress,
    describer: Describer,
    photos: Mapping[str, str],
    regions: Path | None,
    report: Report,
) -> dict[str, str]:
    config, captions = describer.config, {}
    with closing(PictureCache(folder.picture_cache)) as cache:
        store = FeatureStore(cache, describer.extractor, regions)
        usable = store.fill(photos, report, progress)
        for image in sorted(usable):
            text = "".join(one.text for one in describer.describe(store.image_features([image]))[:1])
            captions[image] = text if config.target else in_general_words(text, config.slots)
            progress("Captioning", len(captions), len(usable))
    return captions


def _diversity(captions: Iterable[str], training: Iterable[str]) -> dict[str, float | None]:
    """The vocabulary size and the percentage of novel captions, as in the second paper's table 2."""
    written, seen = list(map(_words, captions)), set(map(_words, training))
    novel = round(100 * sum(one not in seen for one in written) / len(written), 1) if seen else None
    return {"vocabulary": len({word for one in written for word in one}), "novel": novel}


def _words(text: str) -> tuple[str, ...]:
    return tuple(key_of(token) for token in tokens(text) if token not in ",-")


def _unbracketed(text: str) -> str:
    """The text with each slot as a plain word, since METEOR would count its brackets as matching words."""
    return SLOT.sub(lambda slot: f"slot{slot[0][1:-1]}", text)
