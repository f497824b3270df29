"""What stands around each token. Every array holds token numbers, with -1 for none, and ends in an entry for -1."""

import numpy as np

from fieldmark.extraction.layout import Ints
from fieldmark.extraction.study.tokens import Flags, Tokens

_COLUMNS = 96


class Neighbours:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        everything, letters = np.ones(tokens.count, dtype=bool), tokens.lettered[:-1]
        reading, rows, one = np.arange(tokens.count), tokens.by_rows, np.zeros(tokens.count, dtype=np.intp)
        self.left = _before(rows, everything, tokens.row)
        self.right = _before(rows[::-1], everything, tokens.row)
        self.word_left = _before(rows, letters, tokens.row)
        """Like the other `word_` arrays, this skips numbers and marks."""
        self.word_right = _before(rows[::-1], letters, tokens.row)
        self.word_before = _before(reading, letters, one)
        self.word_after = _before(reading[::-1], letters, one)
        self.above, self.below = self._stacked(everything)
        self.word_above, self.word_below = self._stacked(letters)

        worded = rows[letters[rows]]
        heads = np.full(tokens.row.max(initial=0) + 2, -1)
        heads[tokens.row[worded[::-1]]] = worded[::-1]
        self.row_head, self.head_above, self.head_below = (
            np.append(heads[tokens.row + step], -1) for step in (0, -1, 1)
        )
        """The first word of the token's row, and of the rows next to it."""

        sizes, words = np.bincount(tokens.row), np.bincount(tokens.row, letters)
        alone = tokens.line_last - tokens.line_first + 1 == sizes[tokens.row]
        titles = (reading == self.row_head[:-1]) & alone & (words >= sizes - 2)[tokens.row] & (words <= 5)[tokens.row]
        self.heading = _before(rows, titles, tokens.page)
        """The first word of the last short line that has a row to itself."""

    def _stacked(self, wanted: Flags) -> tuple[Ints, Ints]:
        """The nearest wanted token straight above and straight below, through a coarse grid of rows and columns."""
        tokens = self._tokens
        order = tokens.by_rows[wanted[tokens.by_rows]]
        if not len(order):
            return np.full(tokens.count + 1, -1), np.full(tokens.count + 1, -1)
        left, right = (np.clip(x * _COLUMNS, 0, _COLUMNS - 1).astype(np.intp) for x in (tokens.x0, tokens.x1))
        widths = np.maximum(right - left, 0)[order] + 1
        ranks = np.repeat(np.arange(len(order)), widths)
        columns = left[order][ranks] + np.arange(len(ranks)) - np.repeat(np.cumsum(widths) - widths, widths)
        grid = np.full((tokens.row.max() + 3, _COLUMNS), -1, dtype=np.int32)
        grid[tokens.row[order][ranks] + 1, columns] = ranks
        probes = np.stack([left, (3 * left + right) // 4, (left + right) // 2, right], axis=1)
        ordered, row_of = np.append(order, -1), np.append(tokens.row[order], -(1 << 30))

        def nearest(found: Ints) -> Ints:
            choice = np.abs(row_of[found] - tokens.row[:, None]).argmin(axis=1)
            token = ordered[found[np.arange(tokens.count), choice]]
            return np.append(np.where(tokens.page[token] == tokens.page, token, -1), -1)

        downwards = np.maximum.accumulate(grid, axis=0)
        upwards = np.minimum.accumulate(np.where(grid < 0, len(order), grid)[::-1], axis=0)[::-1]
        return nearest(downwards[tokens.row[:, None], probes]), nearest(upwards[tokens.row[:, None] + 2, probes])


def chain(first: Ints, step: Ints, length: int) -> Ints:
    """One row for each of `first`: it, and the tokens that follow from it by `step`."""
    links = [first]
    for _ in range(length - 1):
        links.append(step[links[-1]])
    return np.stack(links, axis=1)


def _before(order: Ints, wanted: Flags, group: Ints) -> Ints:
    """The last wanted token that comes earlier in the order, within the same group."""
    latest = np.maximum.accumulate(np.where(wanted[order], np.arange(len(order)), -1))
    token = np.append(order, -1)[np.append(-1, latest)[:-1]]
    found = np.full(len(order) + 1, -1)
    found[order] = np.where(group[token] == group[order], token, -1)
    return found
