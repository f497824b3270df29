"""The labels that a document prints for the project's fields, and the place that each of them leaves for its value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.label import Label, best_of
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.study import Study
from fieldmark.extraction.study.tokens import NUMBER, Flags

COLON = frozenset(":：")

_LONGEST = 7
_LIKELY = 0.3
_CLEAR = 0.55
"""From this fit, a line is a label even without a colon."""
_REACH = 2.2
_LINE_GAP = 0.6
"""In text heights: from a label to a value over or under it, and between the lines of one value."""
_HABIT = 1.8
"""So many labels with their values on one side show how the whole document is laid out."""
_RIGHT, _BELOW, _ABOVE, _LEFT = range(4)


class Cell(NamedTuple):
    first: int
    last: int


@dataclass(frozen=True)
class Caption:
    words: Cell
    fits: dict[str, float]
    """By field, how nearly it is that field's label."""
    lines: list[Cell]
    """Of its value. There are none where its place is empty."""
    trails: bool
    """It comes after its value, under it or to its right."""

    @property
    def clear(self) -> bool:
        return max(self.fits.values()) >= _CLEAR


def captions(study: Study, label: Label) -> list[Caption]:
    """Those of this label and of the other fields'."""
    return study.keep(captions, lambda: _Form(study, label.with_others).captions() if study.tokens.count else [])


class _Form:
    def __init__(self, study: Study, labels: Sequence[Label]) -> None:
        self._study, self._labels, self._tokens = study, labels, study.tokens
        tokens = study.tokens
        self._colon, self._box = tokens.among(COLON), tokens.among(frozenset((TICKED, UNTICKED)))
        firsts = np.flatnonzero(np.arange(tokens.count) == tokens.line_first)
        colons = np.append(np.flatnonzero(self._colon), tokens.count)
        lasts = np.minimum(colons[np.searchsorted(colons, firsts)], tokens.line_last[firsts])
        words = firsts[:, None] + np.arange(_LONGEST + 1)
        words = np.where(words <= lasts[:, None], words, -1)
        short = (lasts - firsts <= _LONGEST) & tokens.lettered[words].any(axis=1) & ~self._box[words].any(axis=1)
        firsts, lasts, words = firsts[short], lasts[short], words[short]
        asks = self._colon[lasts] | self._colon[study.neighbours.right[lasts]]
        # A line with a number in it holds its own value, unless that is a rate. Nor is a firm's name a label.
        valued = ((tokens.kind[words] == NUMBER) & ~tokens.among(frozenset("%"))[words + 1]).any(axis=1)
        counted = (tokens.lettered & ~tokens.among(vocabulary.FILLERS))[words]
        valued |= tokens.among(vocabulary.ORGANISATION)[lasts] & (counted.sum(axis=1) > 1)
        sections = np.vstack([words, np.full(_LONGEST + 1, -1)])[self._sections(firsts, lasts, asks | valued)]
        fits = np.stack([self._fit(label, words, counted, sections) for label in labels], axis=1)
        fits[valued & ~asks] = 0
        usual = counted.any(axis=1) & (tokens.among(vocabulary.LABELS)[words] >= counted).all(axis=1) & ~valued
        self._is_label = np.zeros(len(study.layout.lines), dtype=bool)
        self._is_label[tokens.line[firsts]] = asks | usual | (fits.max(axis=1) >= _CLEAR)
        self._found = [
            (Cell(int(firsts[row]), int(lasts[row])), fits[row]) for row in np.flatnonzero(fits.max(axis=1) >= _LIKELY)
        ]

    def _sections(self, firsts: Ints, lasts: Ints, ruled_out: Flags) -> Ints:
        """For each of some lines, the last of them above it that stands out as a heading, or -1."""
        study, tokens = self._study, self._tokens
        size = (tokens.y1 - tokens.y0)[firsts] / study.layout.text_height
        bold = np.array([study.document.words[word].bold for word in tokens.word[firsts].tolist()], dtype=bool)
        alone = (study.neighbours.left[firsts] < 0) & (study.neighbours.right[lasts] < 0)
        headings = np.flatnonzero(alone & ~ruled_out & (size > np.where(bold, 1.02, 1.1)))
        headings = headings[np.argsort(tokens.row[firsts[headings]])]
        return np.append(headings, -1)[np.searchsorted(tokens.row[firsts[headings]], tokens.row[firsts]) - 1]

    def _fit(self, label: Label, words: Ints, counted: Flags, sections: Ints) -> Floats:
        """Of rows of words: the share of the label that they and their heading hold, lowered by their other words."""
        matches = label.matches(self._tokens)
        best, heading = best_of(matches, words), best_of(matches, sections)
        cover = label.cover(best)
        if label.field.type != "amount":
            cover = np.where(cover > 0, label.cover(np.maximum(best, heading)), 0) * (1 - 0.2 * heading[:, -1])
        known = np.logical_or.reduce(list(matches.T[:-1] >= 0.3))[words] * counted
        rival = label.rivalled(self._tokens, words, best)
        if label.field.type == "amount":
            rival = np.maximum(
                rival,
                self._tokens.among(frozenset("%"))[words].any(axis=1)
                > (self._tokens.kind[words] == NUMBER).any(axis=1),
            )
        fit: Floats = cover * np.sqrt(known.sum(axis=1) / np.maximum(counted.sum(axis=1), 1)) * (1 - 0.6 * rival)
        return fit

    def captions(self) -> list[Caption]:
        sides = [self._sides(words, self._labels[int(fits.argmax())]) for words, fits in self._found]
        by_field = np.zeros((len(self._labels), 4))
        for (_, fits), around in zip(self._found, sides, strict=True):
            # Any words may be a text, so a date or an amount says more about where values stand.
            vote = fits.max() * (0.4 if self._labels[int(fits.argmax())].field.type == "text" else 1)
            by_field[fits.argmax(), list(around)] = np.maximum(by_field[fits.argmax(), list(around)], vote)
        votes = by_field.sum(axis=0)
        usual = int(np.argmax(votes * (1, 1, 0.7, 0.7)))
        order = [_RIGHT, _BELOW] if votes[usual] < _HABIT or usual == _RIGHT else [usual]
        # A document may well have most values under their labels, and a few beside them.
        order += [_RIGHT] * (order == [_BELOW])
        found = []
        for (words, fits), around in zip(self._found, sides, strict=True):
            side = next((side for side in (*[_RIGHT] * int(self._colon[words.last]), *order) if side in around), None)
            names = dict(zip((label.field.name for label in self._labels), fits.tolist(), strict=True))
            lines = [] if side is None else self._lines(around[side], side == _ABOVE)
            found.append(Caption(words, names, lines, side in (_ABOVE, _LEFT)))
        return found

    def _sides(self, words: Cell, label: Label) -> dict[int, Cell]:
        """The lines around a label that could hold its value."""
        tokens, near = self._tokens, self._study.neighbours
        if words.last < tokens.line_last[words.first]:
            return {_RIGHT: Cell(words.last + 1, int(tokens.line_last[words.first]))}
        (below, down), (above, up) = self._next(words, upward=False), self._next(words, upward=True)
        right = near.right[words.last]
        if self._colon[right] and right < tokens.line_last[right]:
            return {_RIGHT: Cell(int(right) + 1, int(tokens.line_last[right]))}
        around = {_RIGHT: near.right[right] if self._colon[right] else right, _LEFT: near.left[words.first]}
        if down < _REACH and not self._has_label_beside(below) and not self._opens_an_item(below):
            around[_BELOW] = below
        if up < min(down, _REACH):
            around[_ABOVE] = above
        cells = {side: self._line(token) for side, token in around.items() if token >= 0}
        cells = {side: cell for side, cell in cells.items() if self._may_hold(cell, label)}
        # Beside a line in another type, a line in the label's own type is more likely the next label.
        unlike = {side: cell for side, cell in cells.items() if not self._same_type(cell.first, words.first)}
        telling = label.field.type == "text" and not self._study.document.pages[tokens.page[words.first]].scanned
        return unlike if telling and unlike.keys() & {_RIGHT, _BELOW} else cells

    def _same_type(self, one: int, other: int) -> bool:
        tokens, words = self._tokens, self._study.document.words
        ratio = (tokens.y1[one] - tokens.y0[one]) / max(tokens.y1[other] - tokens.y0[other], 1e-6)
        return bool(0.9 < ratio < 1.1) and words[tokens.word[one]].bold == words[tokens.word[other]].bold

    def _may_hold(self, cell: Cell, label: Label) -> bool:
        if self._is_label[self._tokens.line[cell.first]]:
            return False
        if label.field.type == "text":
            return True
        starts = self._study.candidates(label.field).first
        return bool(((starts >= cell.first) & (starts <= cell.last)).any())

    def _line(self, token: int) -> Cell:
        return Cell(int(self._tokens.line_first[token]), int(self._tokens.line_last[token]))

    def _next(self, cell: Cell, *, upward: bool) -> tuple[int, float]:
        """A token of the nearest line over or under, and the gap to it in text heights."""
        tokens, near = self._tokens, self._study.neighbours
        found = (near.above if upward else near.below)[cell.first : cell.last + 1]
        if not len(found := found[found >= 0]):
            return -1, np.inf
        gaps = tokens.y0[cell.first] - tokens.y1[found] if upward else tokens.y0[found] - tokens.y1[cell.first]
        return int(found[gaps.argmin()]), float(gaps.min()) / self._study.layout.text_height

    def _has_label_beside(self, token: int) -> bool:
        left = self._study.neighbours.left[self._tokens.line_first[token]]
        return bool(left >= 0 and self._colon[left])

    def _opens_an_item(self, token: int) -> bool:
        """A number under a column's header, with the next row's straight under it."""
        tokens, under = self._tokens, self._study.neighbours.below[token]
        return bool(
            tokens.kind[token] == tokens.kind[under] == NUMBER
            and abs(tokens.x1[token] - tokens.x1[under]) < 0.002
            and tokens.row[under] - tokens.row[token] <= 2
        )

    def _lines(self, cell: Cell, upward: bool) -> list[Cell]:
        """A value goes on in the close lines that have no label of their own."""
        tokens, near, lines = self._tokens, self._study.neighbours, [cell]
        while len(lines) < _LONGEST:
            token, gap = self._next(lines[-1], upward=upward)
            if gap > _LINE_GAP or self._is_label[tokens.line[token]]:
                break
            left, own = near.left[tokens.line_first[token]], near.left[cell.first]
            if self._has_label_beside(token) or (min(left, own) >= 0 and self._is_label[tokens.line[left]]):
                break
            lines.append(self._line(token))
        return lines[::-1] if upward else lines
