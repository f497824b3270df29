"""Where a model runs, in what precision, and how it makes do when memory runs out."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import torch

from fieldmark.extraction.neural.kinds import NoMemoryError

T = TypeVar("T")
R = TypeVar("R")

# oneDNN keeps a kernel for each shape that it has met. With texts of every length, that grows by gigabytes.
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "96")

_PROCESSOR = {"cpu": "the processor"}
_PADDING = 1.3
"""A batch ends where its longest item would be this many times its shortest."""


@dataclass(frozen=True)
class Device:
    name: str
    title: str
    dtype: torch.dtype

    def mixed_precision(self) -> AbstractContextManager[object]:
        return torch.autocast(self.name, torch.bfloat16, enabled=self.dtype == torch.bfloat16)


def available() -> dict[str, str]:
    """The title of each device here, the quickest first."""
    found = {}
    if torch.cuda.is_available() and _works("cuda"):
        found["cuda"] = f"the graphics card ({torch.cuda.get_device_name()})"
    if torch.backends.mps.is_available() and _works("mps"):
        found["mps"] = "Apple's graphics processor"
    return found | _PROCESSOR


def _works(name: str) -> bool:
    """torch also lists a card that is too old for its kernels, and one that another program holds."""
    try:
        return bool(torch.ones(1, device=name).add(1).item())
    except (RuntimeError, AssertionError):
        return False


@cache
def choose(wanted: str) -> Device:
    """The quickest device, unless the wanted one is here."""
    titles = _PROCESSOR if wanted == "cpu" else available()
    name = wanted if wanted in titles else next(iter(titles))
    # float16 is no way out where bfloat16 is lacking, since T5 overflows in it.
    halved = _quicker_halved() if name == "cpu" else name == "cuda" and torch.cuda.is_bf16_supported(False)
    return Device(name, titles[name], torch.bfloat16 if halved else torch.float32)


def _quicker_halved() -> bool:
    """bfloat16 is three times as quick on a processor that has it, and many times as slow on one that has not."""

    def seconds(dtype: torch.dtype) -> float:
        matrix, times = torch.ones(384, 384, dtype=dtype), []
        for _ in range(4):
            start = time.perf_counter()
            torch.nn.functional.linear(matrix, matrix)
            times.append(time.perf_counter() - start)
        return min(times)

    # On a busy computer, threads that wait for each other would be all that is timed.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    quicker = seconds(torch.bfloat16) < seconds(torch.float32)
    torch.set_num_threads(threads)
    return quicker


def batches(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Indices of items of about one length, with at most `tokens` in a batch once it is padded."""
    found: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        if found and (len(found[-1]) + 1) * length <= tokens and length <= _PADDING * lengths[found[-1][0]] + 16:
            found[-1].append(index)
        else:
            found.append([index])
    return found


class Room:
    """A model on a device, with the number of tokens that fit there at once."""

    def __init__(self, model: torch.nn.Module, device: Device, tokens: int) -> None:
        self.model, self.device, self.tokens = model, device, tokens
        self._wanted = tokens

    def attempt(self, work: Callable[[], R], shortest: int) -> R:
        """Repeats work that runs out of memory: with fewer tokens, and from a batch of one on the processor."""
        while True:
            try:
                self.model.to(self.device.name)
                return work()
            except (RuntimeError, MemoryError) as error:
                if not _for_lack_of_memory(error):
                    raise
            # Only here has the error let go of the tensors in its frames.
            if self.device.name != "cpu":
                getattr(torch, self.device.name).empty_cache()
            if self.tokens >= 2 * shortest:
                self.tokens //= 2
            elif self.device.name != "cpu":
                self.device, self.tokens = choose("cpu"), self._wanted
            else:
                raise NoMemoryError


def _for_lack_of_memory(error: Exception) -> bool:
    """Only CUDA has a type of error for it."""
    said = any(words in str(error) for words in ("out of memory", "DefaultCPUAllocator", "ALLOC_FAILED"))
    return said or isinstance(error, MemoryError | torch.OutOfMemoryError)


class Runner:
    """Runs a model for its answers."""

    def __init__(self, model: torch.nn.Module, device: Device) -> None:
        self._room = Room(model.eval(), device, 2048 if device.name == "cpu" else 16_384)
        self._dtype: torch.dtype | None = None

    def map(
        self, function: Callable[[list[T], torch.device], list[R]], items: Sequence[T], length: Callable[[T], int]
    ) -> list[R]:
        """`function` gives a result for each item of a batch. They come back in the order of `items`."""
        room, lengths = self._room, [max(1, length(item)) for item in items]
        results: dict[int, R] = {}

        def work() -> None:
            if self._dtype != room.device.dtype:
                room.model.to(room.device.dtype)
                self._dtype = room.device.dtype
            left = [index for index in range(len(items)) if index not in results]
            for batch in batches([lengths[index] for index in left], room.tokens):
                indices = [left[index] for index in batch]
                with torch.no_grad():
                    answers = function([items[index] for index in indices], torch.device(room.device.name))
                results.update(zip(indices, answers, strict=True))

        if items:
            room.attempt(work, min(lengths))
        return [results[index] for index in range(len(items))]
