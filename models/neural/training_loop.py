"""The training loop, with the second paper's optimiser, clipping and schedule (section 5)."""

import copy
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import torch
from torch import Tensor

from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.spelling import digest
from cutline.core.watchdog import note_progress
from cutline.models.hub import choose_device
from cutline.models.neural.checkpoint import Checkpoint
from cutline.models.neural.networks.caption_network import CaptionNetwork, TrainingBatch
from cutline.models.neural.training_batches import TrainingSet

RATE = 0.001
_CLIP = 1.0
_PLATEAU = 3  # Epochs without a better validation loss, after which the rate falls tenfold.
_GIVE_UP = 2 * _PLATEAU
_SAVE_SECONDS = 300


@dataclass(frozen=True)
class Schedule:
    """`published` runs every epoch and keeps the weights as trained, in place of their moving average."""

    epochs: int
    batch_size: int
    seed: int
    published: bool = False


@dataclass(frozen=True)
class Epoch:
    """Losses are for one caption."""

    train_loss: float
    val_loss: float
    rate: float
    seconds: float


@dataclass
class _TrainingState:
    """How far training has come."""

    history: list[Epoch] = field(default_factory=list)
    step: int = 0
    loss: float = 0.0
    seconds: float = 0.0
    rate: float = RATE

    @property
    def stale(self) -> int:
        losses = [epoch.val_loss for epoch in self.history]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0


class TrainingLoop:
    """Keeps its state in `file` after each epoch and every five minutes.

    Each step is seeded by its number, so a run that is resumed ends as it would have without the break.
    """

    def __init__(self, network: CaptionNetwork, plan: Schedule, device: torch.device, file: Path) -> None:
        self.network, self._plan, self._device, self._file = network.to(device), plan, device, file
        self._average = copy.deepcopy(network).to(device).eval()
        self._trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self._optimiser = torch.optim.Adam(self._trained, RATE, fused=True)
        self._scaler = torch.GradScaler(device.type, enabled=device.type == "cuda")
        self._is_narrow = device.type == "cuda" or (
            device.type == "cpu" and choose_device("cpu")[1] == torch.bfloat16
        )
        self._best: Mapping[str, Tensor] = {}
        self._place = _TrainingState()

    @classmethod
    def resumed(cls, plan: Schedule, device: torch.device, file: Path) -> "TrainingLoop":
        saved = Checkpoint.load(file)
        loop = cls(saved.network(), plan, device, file)
        loop._average.load_state_dict(saved.groups["average"])
        loop._best = saved.groups.get("best", {})
        loop._place = replace(
            _TrainingState(**saved.notes), history=[Epoch(**one) for one in saved.notes["history"]]
        )
        state = loop._optimiser.state_dict()
        state["state"] = {int(name): dict(group) for name, group in saved.groups.items() if name.isdigit()}
        loop._optimiser.load_state_dict(state)
        return loop

    @property
    def history(self) -> list[Epoch]:
        return self._place.history

    def run(
        self, train: TrainingSet, val: TrainingSet, progress: Progress, on_epoch: Callable[[], None]
    ) -> None:
        """Train, and leave the network with the weights of its best epoch."""
        plan, place = self._plan, self._place
        self._save()
        while len(place.history) < plan.epochs and (plan.published or place.stale < _GIVE_UP):
            self._train_epoch(train, progress)
            start = time.monotonic()
            loss = self._validate(val)
            if not math.isfinite(loss):
                raise CutlineError("Training diverged: the loss is not a number. Try another --seed.")
            seconds = place.seconds + time.monotonic() - start
            place.history.append(Epoch(place.loss / len(train), loss, place.rate, seconds))
            place.step, place.loss, place.seconds = 0, 0.0, 0.0
            if not place.stale:
                self._best = copy.deepcopy(self._average.state_dict())
            elif not place.stale % _PLATEAU:
                place.rate /= 10
            self._save()
            on_epoch()
        self.network.load_state_dict(self._best)
        self.network.eval()

    def _train_epoch(self, train: TrainingSet, progress: Progress) -> None:
        plan, place, epoch = self._plan, self._place, len(self._place.history)
        batches = train.order(plan.batch_size, f"{plan.seed} {epoch}")
        self._optimiser.param_groups[0]["lr"] = place.rate
        self.network.train()
        saved = time.monotonic()
        for captions in batches[place.step :]:
            start = time.monotonic()
            torch.manual_seed(int(digest(f"{plan.seed} {epoch} {place.step}")[:15], 16))
            loss = self._loss(self.network, train.batch(captions))
            self._optimiser.zero_grad()
            self._scaler.scale(loss / len(captions)).backward()
            self._scaler.unscale_(self._optimiser)
            torch.nn.utils.clip_grad_norm_(self._trained, _CLIP)
            self._scaler.step(self._optimiser)
            self._scaler.update()
            place.step, place.loss = place.step + 1, place.loss + loss.item()
            self._follow(
                1 if plan.published else max(1 / len(batches), 4 / (3 + epoch * len(batches) + place.step))
            )
            place.seconds += time.monotonic() - start
            if time.monotonic() - saved > _SAVE_SECONDS:
                self._save()
                saved = time.monotonic()
            progress("Training", epoch * len(batches) + place.step, plan.epochs * len(batches))

    @torch.no_grad()
    def _follow(self, share: float) -> None:
        """The average spans an epoch, or the last quarter of the steps so far."""
        for average, weights in zip(self._average.parameters(), self.network.parameters(), strict=True):
            if weights.requires_grad:
                average.lerp_(weights, share)

    @torch.no_grad()
    def _validate(self, val: TrainingSet) -> float:
        return sum(
            self._loss(self._average, val.batch(one)).item() for one in val.order(self._plan.batch_size, "")
        ) / len(val)

    def _loss(self, network: CaptionNetwork, batch: TrainingBatch) -> Tensor:
        note_progress()
        with torch.autocast(self._device.type, enabled=self._is_narrow):
            return network.loss(batch.to(self._device))

    def _save(self) -> None:
        moments = {str(number): state for number, state in self._optimiser.state_dict()["state"].items()}
        groups = {
            "network": self.network.state_dict(),
            "average": self._average.state_dict(),
            "best": self._best,
            **moments,
        }
        Checkpoint(self._file, self.network.config, asdict(self._place), groups).save()
