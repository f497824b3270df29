"""Finds the lines into which a cell's text has wrapped, and the row that each belongs to."""

from itertools import pairwise

import numpy as np

from fieldmark.extraction.engines.tables.outline import Outline
from fieldmark.extraction.layout import Ints

WRAP_GAP = 2.2
"""In text heights, as are the next two: from the middle of a line to that of the next."""
FLUSH = 0.5
WIDER = 0.08
"""Gaps that differ by less are the same."""
LONGEST_WRAP = 8


class Wrapping:
    """Arrays are by phrase."""

    def __init__(self, outline: Outline) -> None:
        sheet = outline.sheet
        self._outline = outline
        self._y: list[float] = (sheet.y[sheet.phrase_starts] / sheet.height).tolist()
        self._crowd: list[int] = np.bincount(outline.row)[outline.row].tolist()
        unevenness = np.abs(np.diff(sheet.y))[np.isfinite(sheet.gap[1:])] / sheet.height
        self._wider = WIDER + 6 * float(np.median(unevenness)) if len(unevenness) else WIDER
        own = np.arange(len(outline.row))
        self.home: Ints = own.copy()
        """The line of the same cell that stands in a full row. For most phrases that is the phrase itself."""
        self.forced: Ints = np.zeros(len(own), dtype=np.intp)
        """For a wrapped line: 2 if its first word had no room on the line before, and 1 if it had."""
        for stack in self._stacks():
            self._part(stack)
        self.depth: Ints = outline.row - outline.row[self.home]
        wrapped = np.flatnonzero(self.depth)
        lanes = (outline.x0 / sheet.height).round().astype(np.intp).clip(0)
        margins = np.zeros(lanes.max() + 1)
        shared = np.union1d(wrapped, self.home[wrapped])
        np.maximum.at(margins, lanes[shared], outline.x1[shared])
        beside = np.minimum(self.home[wrapped] + 1, len(own) - 1)
        walls = np.where(outline.x0[beside] > outline.x0[wrapped], outline.x0[beside], np.inf)
        margin = np.minimum(margins[lanes[wrapped]], walls - 3 * sheet.height)
        first_word = sheet.x1[sheet.phrase_starts[wrapped]] - outline.x0[wrapped]
        self.forced[wrapped] = 1 + (outline.x1[outline.above[wrapped]] + first_word > margin - sheet.height)

    def _stacks(self) -> list[list[int]]:
        """Phrases that begin flush with each other, line upon line."""
        outline, height, y = self._outline, self._outline.sheet.height, np.array(self._y)
        # A colon parts a line into two phrases, and the next line is flush with the first of them.
        above, before = outline.above, np.maximum(outline.above - 1, 0)
        parted = (above > 0) & outline.is_key[before] & (outline.row[before] == outline.row[above])
        above = np.where(parted & (outline.x1[before] > outline.x0), before, above)
        drop = y - y[above]
        linked = (
            (above >= 0) & (drop > 0) & (drop < WRAP_GAP) & (np.abs(outline.x0 - outline.x0[above]) < FLUSH * height)
        )
        linked &= ~outline.in_header[outline.row] & ~outline.in_header[outline.row[above]]
        stacks: dict[int, list[int]] = {}
        for phrase, upper in zip(np.flatnonzero(linked).tolist(), above[linked].tolist(), strict=True):
            stacks[phrase] = stacks.pop(upper, [upper])
            stacks[phrase].append(phrase)
        return [stack for stack in stacks.values() if outline.words[stack].any()]

    def _part(self, stack: list[int]) -> None:
        fullest = max(self._crowd[phrase] for phrase in stack)
        full = [place for place, phrase in enumerate(stack) if self._is_full(phrase, fullest)]
        if fullest < 2 or not full:
            return
        gaps = np.diff([self._y[phrase] for phrase in stack])
        cuts, lead = [0], full[0]
        for upper, lower in pairwise(full):
            between = gaps[upper:lower]
            if np.ptp(between) > self._wider:
                cuts.append(upper + 1 + int(between.argmax()))
            elif not full[0]:
                cuts.append(lower)
            else:
                # Figures that stand lower than the first line are level with the last one, or else with the middle.
                cuts.append(upper + 1 if full[-1] == len(stack) - 1 else min(lower, upper + 1 + lead))
            lead = lower - cuts[-1]
        for place, (first, end) in zip(full, pairwise([*cuts, len(stack)]), strict=True):
            if self._outline.words[stack[place]] or not self._outline.figures[stack[place]]:
                self.home[stack[max(first, place - LONGEST_WRAP) : min(end, place + LONGEST_WRAP + 1)]] = stack[place]

    def _is_full(self, phrase: int, fullest: int) -> bool:
        outline = self._outline
        if phrase and outline.row[phrase - 1] == outline.row[phrase] and outline.is_key[phrase - 1]:
            return True
        last = phrase
        while last + 1 < len(outline.row) and outline.row[last + 1] == outline.row[phrase]:
            last += 1
        return self._crowd[phrase] * 2 > fullest or (last > phrase and outline.figures[last] > outline.words[last])
