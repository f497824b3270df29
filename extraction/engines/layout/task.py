"""How the layout model is fine-tuned."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fieldmark.extraction.engines.layout.backbone import backbone
from fieldmark.extraction.engines.layout.network import Network, Window
from fieldmark.extraction.engines.layout.pieces import WINDOW
from fieldmark.extraction.engines.layout.targets import UNKNOWN, Targets
from fieldmark.extraction.neural.devices import Device

LAYERS_ON_CPU = 6
"""The upper layers are dropped, which halves the time of both training and extraction. In equal time, that learned
much more than all the layers did with the lower ones frozen."""
RATE, HEAD_RATE = 1e-4, 1e-3
_BASE_WIDTH = 768
TOKENS_ON_CPU, TOKENS_ON_GPU = 600_000, 6_000_000
"""Read in one training."""
_MOST_EPOCHS = 30
_PAIRS = 20
"""So many pairs of tokens weigh as much as one token."""
_MOST_WINDOWS = 3
"""Of one document in one epoch, so that a long table does not crowd out the other documents."""


class Item(NamedTuple):
    targets: Targets
    tokens: range


class LayoutTask:
    batch_tokens = 4 * WINDOW
    cpu_minutes = 28.0

    def __init__(
        self, sources: Sequence[Path], labels: Sequence[str], targets: Callable[[Any], list[Targets]], device: Device
    ) -> None:
        """`targets` is given the model's tokenizer."""
        torch.manual_seed(0)
        transformer, tokenizer = backbone(sources)
        self.model = Network(transformer, tokenizer, labels)
        transformer.pooler.requires_grad_(False)
        # The vocabulary is most of the weights, and a few documents touch little of it.
        transformer.embeddings.word_embeddings.requires_grad_(False)
        if device.name == "cpu":
            del transformer.encoder.layer[LAYERS_ON_CPU:]
            transformer.config.num_hidden_layers = len(transformer.encoder.layer)
        self._targets = [one for one in targets(tokenizer) if len(one.pieces)]
        self._random = np.random.default_rng(0)
        tokens = TOKENS_ON_CPU if device.name == "cpu" else TOKENS_ON_GPU
        self.epochs = min(_MOST_EPOCHS, math.ceil(tokens / max(1, sum(map(self.length, self.items(0))))))

    def groups(self) -> list[dict[str, Any]]:
        trained = [weights for weights in self.model.transformer.parameters() if weights.requires_grad]
        # A narrower model takes a higher rate, and a wider one breaks down at the same.
        scale = _BASE_WIDTH / self.model.transformer.config.hidden_size
        heads = list(self.model.heads.parameters())
        return [{"params": trained, "lr": RATE * scale}, {"params": heads, "lr": HEAD_RATE * scale**0.5}]

    def items(self, epoch: int) -> list[Item]:
        random = np.random.default_rng(epoch)
        return [Item(targets, tokens) for targets in self._targets for tokens in _windows(targets, random)]

    def length(self, item: Item) -> int:
        return len(item.tokens)

    def loss(self, batch: list[Item], device: torch.device) -> Tensor:
        windows = [Window(targets.pieces, tokens) for targets, tokens in batch]
        output = self.model(windows, device, self._random)
        total = torch.zeros((), device=device)
        for (targets, tokens), *logits in zip(batch, *output, strict=True):
            some, count = slice(tokens.start, tokens.stop), len(tokens)
            initial, inside, following, together = (one[:count] for one in logits)
            total = total + _flags(initial, targets.initial[some]) + 0.3 * _flags(inside, targets.inside[some])
            after = targets.following[some]
            after = np.where((after >= tokens.start) & (after < tokens.stop), after - tokens.start, UNKNOWN)
            wanted = torch.from_numpy(after).to(device)
            total = total + functional.cross_entropy(following, wanted, ignore_index=UNKNOWN, reduction="sum")
            rows = targets.row[some]
            same = np.where(np.minimum.outer(rows, rows) == UNKNOWN, UNKNOWN, np.equal.outer(rows, rows))
            # What is in doubt is only ever whether a printed row belongs with one just above it.
            printed = targets.pieces.row[some]
            same[~np.isin(np.abs(np.subtract.outer(printed, printed)), (1, 2))] = UNKNOWN
            total = total + _flags(together[:, :count], same) / _PAIRS
        return total / (len(batch) * 10)

    def save(self, folder: Path) -> None:
        self.model.save(folder)


def _flags(logits: Tensor, wanted: np.ndarray) -> Tensor:
    flags = torch.from_numpy(wanted).to(logits.device, logits.dtype)
    return functional.binary_cross_entropy_with_logits(logits, flags.clamp(0), (flags >= 0).float(), reduction="sum")


def _windows(targets: Targets, random: np.random.Generator) -> list[range]:
    """Around the values, each time cut elsewhere, and now and then where there is none."""
    pieces, found = targets.pieces, list[range]()
    anchors = [int(random.choice(targets.anchors[one])) for one in random.permutation(len(targets.anchors))]
    strays = [int(random.integers(len(pieces)))] if not anchors or random.random() < 0.5 else []
    for count, tokens in ((_MOST_WINDOWS, anchors), (_MOST_WINDOWS + 1, strays)):
        for token in tokens:
            if len(found) < count and not any(token in window for window in found):
                first, end = np.searchsorted(pieces.page, pieces.page[token] + np.arange(2)).tolist()
                start = max(first, min(token - int(random.integers(WINDOW // 5, 3 * WINDOW // 4)), end - WINDOW))
                found.append(range(start, min(start + WINDOW, end)))
    return found
