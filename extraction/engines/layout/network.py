"""The transformer with SPADE's heads: which token begins a value, which follows which, and which share a row."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from fieldmark.extraction.engines.layout.backbone import backbone
from fieldmark.extraction.engines.layout.pieces import GRID, Pieces

_HEADS, _LABELS = "spade.safetensors", "spade.json"
_RELATIONS, _HIDDEN, _KEY = 14, 24, 48
_RARE = -4.0
_SHIFT, _MASKED = 25, 0.06


class Window(NamedTuple):
    pieces: Pieces
    tokens: range


class Output(NamedTuple):
    """Logits by window and token."""

    initial: Tensor
    """By label. One token may begin the values of several fields."""
    inside: Tensor
    following: Tensor
    """By the token that follows. A token that follows itself ends its value."""
    together: Tensor
    """By another token, for standing in the same row of a table."""


class Heads(nn.Module):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.tags = nn.Linear(width, 2 * labels)
        self.pairs = nn.Linear(width, 4 * _KEY + 1)
        # From a hundred documents the links are not learned in time unless they also see how two tokens stand.
        self.geometry = nn.Sequential(nn.Linear(_RELATIONS, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 2))
        self.nearness = nn.Linear(_RELATIONS, 2, bias=False)
        with torch.no_grad():
            self.tags.bias.fill_(_RARE)
            self.nearness.weight.zero_()
            self.nearness.weight[0, :4] = torch.tensor([7.0, 4.0, 4.0, 2.0])

    def forward(self, hidden: Tensor, relations: Tensor, there: Tensor) -> Output:
        initial, inside = self.tags(hidden).float().chunk(2, -1)
        pairs = self.pairs(hidden)
        asks, answers, left, right = pairs[..., 1:].chunk(4, -1)
        placed = (self.geometry(relations) + self.nearness(relations)).float()
        following = (asks @ answers.mT).float() / _KEY**0.5 + placed[..., 0] + pairs[..., 0].float().diag_embed()
        together = (left @ right.mT).float() / _KEY**0.5 + placed[..., 1]
        return Output(initial, inside, following.masked_fill(~there[:, None], -1e4), (together + together.mT) / 2)


class Network(nn.Module):
    def __init__(self, transformer: Any, tokenizer: Any, labels: Sequence[str]) -> None:
        super().__init__()
        self.transformer, self.tokenizer, self.labels = transformer, tokenizer, list(labels)
        self.heads = Heads(transformer.config.hidden_size, len(labels))

    @classmethod
    def load(cls, folder: Path) -> Self:
        transformer, tokenizer = backbone([folder])
        network = cls(transformer, tokenizer, json.loads((folder / _LABELS).read_bytes())["labels"])
        network.heads.load_state_dict(load_file(folder / _HEADS))
        return network

    def save(self, folder: Path) -> None:
        """`AutoModel.from_pretrained` opens the folder."""
        self.transformer.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file(self.heads.state_dict(), folder / _HEADS)
        (folder / _LABELS).write_text(json.dumps({"labels": self.labels}), encoding="ascii")

    def forward(
        self, windows: Sequence[Window], device: torch.device, noise: np.random.Generator | None = None
    ) -> Output:
        """With `noise` the boxes are shifted and some tokens hidden, so that neither is learned by heart."""
        lengths = np.array([len(window.tokens) for window in windows])
        ids = np.full((len(windows), lengths.max() + 2), self.tokenizer.pad_token_id)
        boxes = np.zeros((*ids.shape, 4), dtype=np.int64)
        facts = np.zeros((len(windows), lengths.max(), 9), dtype=np.float32)
        for index, (pieces, tokens) in enumerate(windows):
            some, count = slice(tokens.start, tokens.stop), len(tokens)
            ids[index, : count + 2] = self.tokenizer.cls_token_id, *pieces.ids[some], self.tokenizer.sep_token_id
            moved = pieces.boxes[some]
            if noise:
                moved = moved + np.tile(noise.integers(-_SHIFT, _SHIFT + 1, 2), 2)
                if (masked := self.tokenizer.mask_token_id) is not None and masked < self.transformer.config.vocab_size:
                    ids[index, 1 + np.flatnonzero(noise.random(count) < _MASKED)] = masked
            boxes[index, 1 : count + 1], boxes[index, count + 1] = moved.clip(0, GRID), GRID
            counts = np.stack(
                [one[some] for one in (pieces.rank, pieces.word, pieces.line, pieces.block, pieces.row)], 1
            )
            facts[index, :count] = np.hstack([counts - counts[0], pieces.places[some]])
        mask = torch.from_numpy(np.arange(ids.shape[1]) < lengths[:, None] + 2).to(device)
        hidden = self.transformer(
            input_ids=torch.from_numpy(ids).to(device),
            bbox=torch.from_numpy(boxes).to(device),
            attention_mask=mask.long(),
        ).last_hidden_state[:, 1:-1]
        output: Output = self.heads(
            hidden, _relations(torch.from_numpy(facts).to(device)).to(hidden.dtype), mask[:, 2:]
        )
        return output


def _relations(facts: Tensor) -> Tensor:
    """How each token of a window stands to each other. Distances are in text heights."""
    one, other = facts[:, :, None], facts[:, None]
    rank, word, line, block, row, x0, y0, _, _ = (other - one).unbind(-1)
    order = torch.arange(facts.shape[1], device=facts.device)
    step = (order - order[:, None]).expand_as(rank)
    gap = other[..., 5] - one[..., 7]
    opens = nn.functional.pad(facts[:, :, 2].diff() != 0, (1, 0), value=True)[:, None].expand_as(rank)
    flags = [
        step == 0,
        step == 1,
        rank == 1,
        (step == 1) & (word == 0),
        line == 0,
        block == 0,
        row == 0,
        row == 1,
        opens,
    ]
    distances = [gap, gap.abs(), x0.abs(), y0, y0.abs()]
    return torch.stack([*(flag.float() for flag in flags), *(distance.asinh() / 2 for distance in distances)], -1)
