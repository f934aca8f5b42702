"""What the two networks' training shares: the photos' features, the loop and the result."""

import hashlib
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from cutline.core.errors import CutlineError, Report
from cutline.core.progress import Say
from cutline.core.spelling import digest
from cutline.core.training_examples import Example
from cutline.models.hub import RESNETS, choose_device
from cutline.models.neural.checkpoint import Checkpoint
from cutline.models.neural.encoder import SIGLIP, SIGLIP_WIDTH, WIDTHS, architecture_of, read_weights
from cutline.models.neural.features import Extractor, FeatureStore
from cutline.models.neural.networks.caption_network import CaptionNetwork
from cutline.models.neural.networks.network_config import BackboneConfig, NetworkConfig
from cutline.models.neural.training_batches import TrainingCaption, TrainingSet
from cutline.models.neural.training_loop import Epoch, Schedule, TrainingLoop
from cutline.models.neural.word_vectors import Vectors, read_vectors
from cutline.models.plots import plot_losses
from cutline.models.vision.picture_cache import PictureCache
from cutline.services.library.workspace import Workspace
from cutline.services.train.run_lock import check_name, claimed
from cutline.services.train.training_options import NetworkOptions

_PAPER_ENCODER = "resnet50"
_PLOT_SECONDS = 10


@dataclass(frozen=True)
class TrainingReport:
    """A training's result. `captions` and `photos` count the training split, and `notes` are warnings."""

    name: str
    checkpoint: Path
    plot: Path
    captions: int
    photos: int
    vocabulary: int
    epochs: tuple[Epoch, ...]
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        losses = [epoch.val_loss for epoch in self.epochs]
        return (
            f"Trained {self.name} on {self.captions:,} captions of {self.photos:,} photos, "
            f"with {self.vocabulary:,} words. "
            f"Epoch {losses.index(min(losses)) + 1} of {len(losses)} was best, and is kept.\n"
            f"Checkpoint: {self.checkpoint}\nCurves: {self.plot}"
        )


def choose_encoder(options: NetworkOptions) -> tuple[BackboneConfig, Mapping[str, Tensor] | None]:
    """The image encoder's configuration, with its weights if they come from a user's file."""
    if (name := str(options.encoder or (_PAPER_ENCODER if options.preset else SIGLIP))) == SIGLIP:
        return BackboneConfig(encoder="siglip", width=SIGLIP_WIDTH), None
    if name in RESNETS:
        return BackboneConfig.model_validate({"encoder": name, "width": WIDTHS[name]}), None
    file = Path(name).expanduser()
    if not file.is_file():
        raise CutlineError(f"The encoder {name} is not {SIGLIP}, {', '.join(RESNETS)} or a file of weights.")
    weights = read_weights(file)
    name = architecture_of(weights, file)
    with file.open("rb") as stream:
        content = hashlib.file_digest(stream, "sha256").hexdigest()
    return BackboneConfig.model_validate(
        {"encoder": name, "width": WIDTHS[name], "weights_digest": content}
    ), weights


class _Curves:
    def __init__(self, title: str, file: Path) -> None:
        self._title, self._file, self._drawn = title, file, time.monotonic()

    def draw(self, history: Sequence[Epoch]) -> None:
        losses = {
            "training": [one.train_loss for one in history],
            "validation": [one.val_loss for one in history],
        }
        plot_losses(self._title, losses, self._file)
        self._drawn = time.monotonic()

    def draw_if_due(self, history: Sequence[Epoch]) -> None:
        """Plot the losses if the last plot is old enough. Plotting takes longer than a small epoch."""
        if time.monotonic() - self._drawn > _PLOT_SECONDS:
            self.draw(history)


class TrainingJob:
    def __init__(
        self,
        workspace: Workspace,
        file: Path | None,
        options: NetworkOptions,
        backbone: BackboneConfig,
        weights: Mapping[str, Tensor] | None,
        report: Report,
        say: Say,
    ) -> None:
        self._workspace, self._file, self._options = workspace, file, options
        self._report, self.say = report, say
        self._backbone, self._weights = backbone, weights
        self._notes: list[str] = []
        self.device = choose_device(workspace.settings.device)[0]
        check_name(workspace.folder, options)
        workspace.folder.identity()

    def note(self, message: str) -> None:
        self._notes.append(message)
        self.say(message)

    def vectors(self, file: Path | None, words: Collection[str]) -> Vectors:
        return read_vectors(file, words) if file else self._workspace.taggers.english.vectors(words)

    @contextmanager
    def features(self, regions: Path | None = None) -> Iterator[FeatureStore]:
        extractor = Extractor(self._backbone, self._weights, self.device, self._workspace.progress)
        with closing(PictureCache(self._workspace.folder.training_features)) as cache:
            yield FeatureStore(cache, extractor, regions)

    def readable(self, examples: Sequence[Example], store: FeatureStore) -> list[Example]:
        """Extract the photos' features, and return the examples. Unreadable ones are reported instead."""
        photos = {one.image: one.id for one in examples if one.image}
        usable = store.fill(photos, self._report, self._workspace.progress)
        if photos and not usable:
            raise CutlineError(
                f"None of the {len(photos):,} photos can be read; give their folder with --images."
            )
        return [one for one in examples if one.image is None or one.image in usable]

    def fit(
        self,
        config: NetworkConfig,
        plan: Schedule,
        train: TrainingSet,
        val: TrainingSet,
        begin: Callable[[], CaptionNetwork],
    ) -> TrainingReport:
        """Train the network that `begin` makes, or resume an unfinished run of the same recipe."""
        recipe = recipe_of(config, self._options, train.captions, val.captions)
        if not val:
            self.note(
                "There are too few captions to hold any out, so the validation loss is the training set's."
            )
        with claimed(self._workspace.folder, config.family, recipe, self._file, self._options) as run:
            resume, plot = run.resume_file, run.folder / "curves.png"
            if resume.exists():
                loop = TrainingLoop.resumed(plan, self.device, resume)
                self.say(f"Resuming {run.name} in epoch {len(loop.history) + 1}.")
            else:
                torch.manual_seed(plan.seed)
                loop = TrainingLoop(begin(), plan, self.device, resume)
            history, curves = loop.history, _Curves(run.name, plot)

            def on_epoch() -> None:
                last = history[-1]
                self.say(
                    f"Epoch {len(history)} of {plan.epochs}: loss {last.train_loss:.2f}, "
                    f"validation {last.val_loss:.2f}, {last.seconds:.0f} s."
                )
                curves.draw_if_due(history)

            loop.run(train, val or train, self._workspace.progress, on_epoch)
            curves.draw(history)
            groups = {"network": loop.network.state_dict(), "encoder": self._weights or {}}
            notes = {"plan": asdict(plan), "history": list(map(asdict, history))}
            Checkpoint(run.model_file, config, notes, groups).save()
            replace(run, finished=time.time()).save()
            resume.unlink()
        photos = len({caption.image for caption in train.captions} - {None})
        return TrainingReport(
            run.name,
            run.model_file,
            plot,
            len(train),
            photos,
            len(config.words),
            tuple(history),
            tuple(self._notes),
        )


def recipe_of(config: NetworkConfig, options: NetworkOptions, *splits: Sequence[TrainingCaption]) -> str:
    """A hash that identifies a run. Unfinished runs store it, so the hashed text must never change."""
    network = (
        repr(config)
        .replace("NetworkConfig", "Blueprint", 1)
        .replace("backbone=BackboneConfig", "eyes=Eyes", 1)
    )
    settings = options.model_dump(exclude={"name", "overwrite", "epochs"})
    captions = (repr(split).replace("TrainingCaption(image=", "Lesson(image=") for split in splits)
    return digest(f"[{network}, {settings!r}, {', '.join(captions)}]")
