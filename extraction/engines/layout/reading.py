"""What the model makes of one document. Each window is read when it is first asked about."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import log_softmax

from fieldmark.extraction.engines.layout.network import Network, Window
from fieldmark.extraction.engines.layout.pieces import Pieces
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.neural.devices import Runner

_LINK_FLOOR = -6.0
_TOKEN_SHARE = 0.3
"""The tokens of a word say much the same, so each counts for a part."""


class _Read(NamedTuple):
    """As the network's `Output`, for one window, with `following` as logs of chances."""

    initial: Floats
    inside: Floats
    following: Floats
    together: Floats


class Entity(NamedTuple):
    label: int
    tokens: Ints
    odds: float
    """The log odds that its first token begins such a value."""


class Reading:
    def __init__(self, pieces: Pieces, network: Network, runner: Runner) -> None:
        self.pieces, self._network, self._runner = pieces, network, runner
        self._read: dict[int, _Read] = {}

    def read(self, windows: Iterable[int]) -> None:
        due = sorted(set(windows) - self._read.keys())
        wanted = [Window(self.pieces, self.pieces.windows[number]) for number in due]
        self._read.update(zip(due, self._runner.map(self._run, wanted, lambda one: len(one.tokens)), strict=True))

    def _run(self, windows: list[Window], device: torch.device) -> list[_Read]:
        initial, inside, following, together = (one.cpu().numpy() for one in self._network(windows, device))
        if np.isnan(initial).any():
            raise FloatingPointError
        halved = [one.astype(np.float16) for one in (initial, inside, log_softmax(following, -1), together)]
        return [_Read(*(one[index, : len(window.tokens)] for one in halved)) for index, window in enumerate(windows)]

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        return 150 * len(self.pieces) + sum(part.nbytes for read in self._read.values() for part in read)

    def _local(self, tokens: Ints) -> tuple[_Read, Ints]:
        """The window that shows the tokens best, and those of them that it holds."""
        self.read([number := self.pieces.window_for(tokens)])
        window = self.pieces.windows[number]
        return self._read[number], tokens[(tokens >= window.start) & (tokens < window.stop)] - window.start

    def odds(self, label: int, tokens: Ints) -> tuple[float, float]:
        """The log odds that just these tokens are a value, as SPADE decodes it, and as they are tagged."""
        read, local = self._local(tokens)
        links = read.following[local, np.append(local[1:], local[-1])][: len(local) - (len(local) < len(tokens))]
        chain = max(float(links.clip(_LINK_FLOOR).sum()), 2 * _LINK_FLOOR)
        return float(read.initial[local[0], label]) + chain, _TOKEN_SHARE * float(read.inside[local, label].sum())

    def inside(self) -> Floats:
        """By token and label, for the whole document."""
        pieces = self.pieces
        self.read(range(len(pieces.windows)))
        sums, weights = np.zeros((len(pieces), len(self._network.labels))), np.zeros((len(pieces), 1))
        for number, window in enumerate(pieces.windows):
            margin = 1 + np.minimum(np.arange(len(window)), np.arange(len(window))[::-1])[:, None]
            sums[window] += self._read[number].inside * margin
            weights[window] += margin
        return sums / weights

    def together(self, some: Ints, others: Ints) -> float:
        """The log odds that two sets of tokens are in one row of a table, or 0 where no window holds both."""
        number = self.pieces.window_for(np.append(some, others))
        self.read([number])
        window = self.pieces.windows[number]
        some, others = (one[(one >= window.start) & (one < window.stop)] - window.start for one in (some, others))
        return float(self._read[number].together[np.ix_(some, others)].mean()) if len(some) and len(others) else 0.0

    def entities(self, windows: Iterable[int], least: float = 0.0) -> list[Entity]:
        """Each begins at an initial token and goes from link to link, whatever the order in which they were read."""
        self.read(windows := list(windows))
        found = []
        for number in windows:
            window, initial = self.pieces.windows[number], self._read[number].initial
            for token, label in np.argwhere(initial > least).tolist():
                if self.pieces.window_for(np.array([window[token]])) == number:
                    found.append(Entity(label, self._chain(window[token]), float(initial[token, label])))
        return found

    def _chain(self, first: int) -> Ints:
        tokens = [first]
        while True:
            read, (local,) = self._local(np.array(tokens[-1:]))
            after = tokens[-1] - local + int(read.following[local].argmax())
            if after in tokens:
                return np.array(tokens)
            tokens.append(after)
