"""The training loop of every neural engine."""

import json
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from fieldmark.extraction.neural.devices import Device, Room, batches

T = TypeVar("T")

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 45.0
"""The most work that a crash can cost."""
_WARM_UP = 0.06
_SETTLING = 10
"""Steps over which the rate comes back after resuming. A checkpoint is a third of the size without Adam's moments."""


class Task(Protocol[T]):
    """What an engine's model has to learn, as items of some length in tokens."""

    @property
    def model(self) -> torch.nn.Module: ...

    @property
    def epochs(self) -> int: ...

    @property
    def batch_tokens(self) -> int: ...

    @property
    def cpu_minutes(self) -> float:
        """Of both cores of a two-core computer together. Where that is too little for the epochs, there are fewer."""

    def groups(self) -> list[dict[str, Any]]:
        """The optimiser's parameter groups, each with its highest rate as "lr"."""

    def items(self, epoch: int) -> Sequence[T]: ...

    def length(self, item: T) -> int: ...

    def loss(self, batch: list[T], device: torch.device) -> torch.Tensor:
        """The mean over the items."""

    def save(self, folder: Path) -> None: ...


class Progress(NamedTuple):
    share: float
    seconds_left: float | None
    """None until enough has been done to tell."""
    device: str


@dataclass
class _Position:
    epoch: int = 0
    batch: int = 0
    spent: float = 0.0
    """Seconds of work, so that the time lost to other programs does not shorten the training."""
    share: float = 0.0


def fit(task: Task[T], device: Device, folder: Path, progress: Callable[[Progress], None]) -> None:
    """Goes on from the checkpoint in the folder, if there is one, and leaves the finished model there."""
    fitting = _Fitting(task, device)
    at = fitting.resume(folder / CHECKPOINT)
    torch.manual_seed(at.epoch)
    start, start_share = time.monotonic(), at.share
    saved, clock = start, time.process_time()
    progress(Progress(at.share, None, device.title))
    while at.epoch < task.epochs and at.share < 1:
        items = task.items(at.epoch)
        order = batches([task.length(item) for item in items], task.batch_tokens)
        random.Random(at.epoch).shuffle(order)
        while at.batch < len(order) and at.share < 1:
            fitting.step([items[index] for index in order[at.batch]], at.share)
            at.batch += 1
            before, clock = clock, time.process_time()
            at.spent += (clock - before) * min(1, 2 / torch.get_num_threads())
            done = (at.epoch + at.batch / len(order)) / task.epochs
            at.share = min(1, max(at.share, done, at.spent / 60 / task.cpu_minutes))
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                fitting.keep(folder / CHECKPOINT, at)
                saved = time.monotonic()
            left = (time.monotonic() - start) * (1 - at.share) / max(at.share - start_share, 1e-6)
            progress(Progress(at.share, left if fitting.steps > 4 else None, fitting.room.device.title))
        at.epoch, at.batch = at.epoch + 1, 0
    task.model.to("cpu").eval()
    task.save(folder)
    (folder / CHECKPOINT).unlink(missing_ok=True)


class _Fitting(Generic[T]):
    def __init__(self, task: Task[T], device: Device) -> None:
        self._task = task
        self.room = Room(task.model.train(), device, task.batch_tokens)
        self.steps = 0
        self._optimisers: dict[Device, torch.optim.Optimizer] = {}

    def _trained(self) -> dict[str, torch.Tensor]:
        return {name: weights for name, weights in self._task.model.named_parameters() if weights.requires_grad}

    def step(self, batch: list[T], share: float) -> None:
        self.steps += 1
        pace = min((share + 0.002) / _WARM_UP, (1.01 - share) / (1 - _WARM_UP), self.steps / _SETTLING)
        self.room.attempt(partial(self._step, batch, pace), min(map(self._task.length, batch)))

    def _step(self, batch: list[T], pace: float) -> None:
        """Where the batch does not fit at once, its parts add up to the same step."""
        task, device = self._task, self.room.device
        if not (optimiser := self._optimisers.get(device)):
            self._optimisers = {}
            optimiser = torch.optim.AdamW([group | {"peak": group["lr"]} for group in task.groups()], fused=True)
        optimiser.zero_grad()
        for part in batches([task.length(item) for item in batch], self.room.tokens):
            with device.mixed_precision():
                loss = task.loss([batch[index] for index in part], torch.device(device.name))
            torch.autograd.backward(loss * len(part) / len(batch))
        if torch.nn.utils.clip_grad_norm_(self._trained().values(), 1.0).isfinite():
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * pace
            optimiser.step()
            # Its first step makes its moments. One that runs out of memory there is left half made, and cannot go on.
            self._optimisers[device] = optimiser

    def keep(self, path: Path, at: _Position) -> None:
        draft = path.with_suffix(".part")
        weights = {name: one.detach().cpu().contiguous() for name, one in self._trained().items()}
        save_file(weights, draft, {"at": json.dumps(asdict(at))})
        draft.replace(path)

    def resume(self, path: Path) -> _Position:
        """A checkpoint that is damaged, or that was made for another model, is passed over."""
        trained = self._trained()
        try:
            with safe_open(path, "pt") as file:
                names, at = file.keys(), _Position(**json.loads(file.metadata()["at"]))
                kept = {name: file.get_tensor(name) for name in names}
        except (OSError, SafetensorError):
            return _Position()
        if {name: one.shape for name, one in kept.items()} != {name: one.shape for name, one in trained.items()}:
            return _Position()
        self._task.model.load_state_dict(kept, strict=False)
        return at
