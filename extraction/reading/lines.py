"""Lines rebuilt from where words stand, whatever order they were drawn in. Everything here is in a level frame.

Words that were printed together make a phrase. Phrases on one baseline make a chain. A chain is cut into lines wherever
a gap is wider than this page's spaces.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

import numpy as np

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.reading.marks import Mark, Stroke

# All in heights of the text.
SAME_BASELINE = 0.45
OVERLAP = 0.35
"""Neighbours may overlap this much. More, and one text is printed over the other."""
WORD_GAP = 0.85
"""A wider gap ends a line, unless the page's spaces are all wide or the line is part of a paragraph."""
WIDEST_SPACE = 2.6
TAB = 6.0
"""The farthest that a clause's text stands from its number."""
NO_SPACE = 0.08
COMB_CELL = 2.0
"""The widest box of a comb, which is a row of boxes for one character each."""

SHORTEST_COMB = 5

AMOUNT = re.compile(r"\D{0,4}\d{1,3}(?:[ .,']?\d{3})*[.,]\d{2,4}\D{0,4}")
_MARKER = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?|[•·▪■●◦☐☒]", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Line:
    marks: list[Mark]
    x0: float
    x1: float
    y: float
    """The middle."""
    height: float
    end_y: float
    """The middle of the last word, since a line on a crumpled sheet bends."""
    text: str = field(default="", init=False)

    def take(self, other: "Line") -> None:
        share = (other.x1 - other.x0) / max(other.x1 - other.x0 + self.x1 - self.x0, 1e-6)
        self.y += share * (other.y - self.y)
        self.height += share * (other.height - self.height)
        self.x1, self.end_y = max(self.x1, other.x1), other.end_y
        self.marks += other.marks


class Borders:
    """The page's level and upright strokes, which part cells even where their texts nearly touch."""

    def __init__(self, strokes: Sequence[Stroke], angle: float) -> None:
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        upright, level = [], []
        for stroke in strokes:
            x0, x1 = stroke.x0 * cos + stroke.y0 * sin, stroke.x1 * cos + stroke.y1 * sin
            y0, y1 = stroke.y0 * cos - stroke.x0 * sin, stroke.y1 * cos - stroke.x1 * sin
            if abs(x1 - x0) < 0.05 * abs(y1 - y0):
                upright.append(((x0 + x1) / 2, min(y0, y1), max(y0, y1)))
            elif abs(y1 - y0) < 0.05 * abs(x1 - x0):
                level.append(((y0 + y1) / 2, min(x0, x1), max(x0, x1)))
        self._upright, self._level = sorted(upright), sorted(level)
        self._xs, self._ys = [each[0] for each in self._upright], [each[0] for each in self._level]

    def between(self, left: float, right: float, y: float, height: float) -> bool:
        first, end = bisect_left(self._xs, left), bisect_right(self._xs, right)
        return first < end and any(
            top < y - 0.4 * height and y + 0.4 * height < bottom for _, top, bottom in self._upright[first:end]
        )

    def under(self, upper: Line, lower: Line) -> bool:
        """An underline, which is no wider than its text, does not count."""
        left, right = min(upper.x0, lower.x0), max(upper.x1, lower.x1)
        near = self._level[bisect_left(self._ys, upper.y) : bisect_right(self._ys, lower.y)]
        return any(x0 < left + 1 and right < x1 + 1 and x1 - x0 > right - left + upper.height / 2 for _, x0, x1 in near)


def find_lines(marks: Sequence[Mark], angle: float, borders: Borders) -> list[Line]:
    """The lines from top to bottom, each with its words from left to right."""
    chains = _chains(_combed(_phrases(marks, angle, borders), borders), borders)
    gaps = [(b.x0 - a.x1) / max(a.height, b.height) for chain in chains for a, b in pairwise(chain)]
    # Typewriters and tills have wide spaces. Spaces inside phrases are narrow, and count as such.
    narrow = len(marks) - sum(map(len, chains))
    spaces = [0.0] * narrow + sorted(gaps)
    word_gap = max(WORD_GAP, 1.7 * spaces[len(spaces) // 2]) if spaces else WORD_GAP
    prose = _Prose(chains)
    lines = []
    for chain in chains:
        line = chain[0]
        for phrase in chain[1:]:
            gap = (phrase.x0 - line.x1) / max(line.height, phrase.height)
            if gap < NO_SPACE and line.marks[-1].run != phrase.marks[0].run and _one_word(line, phrase):
                line.marks[-1] = line.marks[-1]._replace(tight=True)
            is_price = AMOUNT.fullmatch(phrase.marks[0].text) and (len(line.marks) > 1 or len(line.marks[0].text) > 3)
            is_space = gap < WORD_GAP or (not is_price and (gap < word_gap or _is_typed_space(line, phrase)))
            if is_space or prose.bridges(line, phrase):
                line.take(phrase)
            else:
                lines.append(line)
                line = phrase
        lines.append(line)
    lines = _with_markers(sorted(lines, key=attrgetter("y")), borders)
    for line in lines:
        line.text = " ".join([mark.text for mark in line.marks])
    return sorted(lines, key=attrgetter("y"))


def _is_marker(line: Line) -> bool:
    """Also a row of tick boxes and labels that still lacks its last label."""
    first, last = line.marks[0].text, line.marks[-1].text
    return bool(_MARKER.fullmatch(first)) if len(line.marks) == 1 else {first, last} <= {TICKED, UNTICKED}


def _with_markers(lines: list[Line], borders: Borders) -> list[Line]:
    """A clause's number or a bullet belongs to its text, however far the tab after it goes."""
    heights, taken = [line.y for line in lines], set()
    for marker in sorted(filter(_is_marker, lines), key=attrgetter("x0"), reverse=True):
        reach = SAME_BASELINE * marker.height
        row = lines[bisect_left(heights, marker.y - reach) : bisect_right(heights, marker.y + reach)]
        after = [line for line in row if line.x0 > marker.x1 and line not in taken]
        if not after:
            continue
        text = min(after, key=attrgetter("x0"))
        is_item = len(text.marks) >= 7 or marker.marks[0].text[-1] not in "0123456789"
        is_near = text.x0 - marker.x1 < TAB * text.height
        is_label = marker.marks[0].text in (TICKED, UNTICKED) and text.x0 - marker.x1 < WIDEST_SPACE * text.height
        is_parted = borders.between(marker.x1 + 0.3 * marker.height, text.x0, text.y, text.height)
        if (is_label or (len(after) == 1 and is_item and is_near)) and not is_parted:
            marker.take(text)
            taken.add(text)
    return [line for line in lines if line not in taken]


def _is_typed_space(line: Line, phrase: Line) -> bool:
    """A typewriter's space is as wide as its letters, and OCR's boxes add the blank sides of both neighbours."""
    before, after = line.marks[-1], phrase.marks[0]
    pitch = (before.length + after.length) / max(1, len(before.text) + len(after.text) - 0.6)
    pitches = 1.2 if before.confidence == 1 else 2.5 if before.text[-1] in ".,:;" else 2.0
    return phrase.x0 - line.x1 < pitches * pitch


def _one_word(line: Line, phrase: Line) -> bool:
    """Whether touching pieces are parts of a word that was drawn in several goes."""
    level = abs(line.end_y - phrase.y) < 0.05 * line.height and abs(phrase.x0 - line.x1) < NO_SPACE * line.height
    before, after = line.marks[-1], phrase.marks[0]
    return (
        level
        and before.confidence == 1
        and before.bold == after.bold
        and before.text[-1] not in f"):{TICKED}{UNTICKED}"
    )


def _phrases(marks: Sequence[Mark], angle: float, borders: Borders) -> list[Line]:
    """Words of one run that clearly follow each other. They stay together, so overlapping texts are not shuffled."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    phrases: list[Line] = []
    last, run = None, None
    for mark in marks:
        x, y, height = mark.x * cos + mark.y * sin, mark.y * cos - mark.x * sin, mark.height
        x0, x1 = x - mark.length / 2, x + mark.length / 2
        if (
            last is not None
            and mark.run == run
            and -OVERLAP * height < x0 - last.x1 < 0.7 * max(height, last.height)
            and abs(y - last.end_y) < SAME_BASELINE * max(height, last.height)
            and not borders.between(last.x1 - 0.5, x0 + 0.5, y, height)
        ):
            share = mark.length / max(x1 - last.x0, mark.length, 1e-6)
            last.y += share * (y - last.y)
            last.height += share * (height - last.height)
            last.x1, last.end_y = x1, y
            last.marks.append(mark)
        else:
            last, run = Line([mark], x0, x1, y, height, y), mark.run
            phrases.append(last)
    return phrases


def _combed(phrases: list[Line], borders: Borders) -> list[Line]:
    """Characters in a row of narrow boxes, one in each, are one word."""
    singles = [phrase for phrase in phrases if len(phrase.marks) == 1 and len(phrase.marks[0].text) == 1]
    combs: list[list[Line]] = []
    open_combs: list[list[Line]] = []
    for cell in sorted(singles, key=attrgetter("x0")):
        if cell.marks[0].text not in (TICKED, UNTICKED):
            open_combs = [comb for comb in open_combs if cell.x0 - comb[-1].x0 < COMB_CELL * comb[-1].height]
            comb = next((comb for comb in open_combs if _next_cell(comb[-1], cell, borders)), None)
            if comb is None:
                combs.append(comb := [])
                open_combs.append(comb)
            comb.append(cell)
    combs = [comb for comb in combs if len(comb) >= SHORTEST_COMB]
    joined: set[Line] = set()
    for first, *rest in combs:
        # Rows of such boxes straight under each other are a table of small numbers.
        near = (other for other, *_ in combs if other is not first and abs(other.x0 - first.x0) < first.height)
        if not any(abs(other.y - first.y) < 1.6 * first.height for other in near):
            marks = [cell.marks[0] for cell in (first, *rest)]
            first.x1 = rest[-1].x1
            first.marks = [
                marks[0]._replace(
                    text="".join(mark.text for mark in marks),
                    x=(marks[0].x + marks[-1].x) / 2,
                    y=(marks[0].y + marks[-1].y) / 2,
                    length=first.x1 - first.x0,
                    confidence=min(mark.confidence for mark in marks),
                )
            ]
            joined.update(rest)
    return [phrase for phrase in phrases if phrase not in joined]


def _next_cell(last: Line, cell: Line, borders: Borders) -> bool:
    is_level = abs(cell.y - last.y) < SAME_BASELINE * last.height
    return is_level and borders.between(last.x1 - 0.5, cell.x0 + 0.5, cell.y, cell.height)


def _chains(phrases: list[Line], borders: Borders) -> list[list[Line]]:
    """Phrases that follow each other on a baseline, with gaps that might be spaces."""
    chains: list[list[Line]] = []
    band = float(np.median([phrase.height for phrase in phrases]))
    ends: dict[int, list[list[Line]]] = {}
    for phrase in sorted(phrases, key=attrgetter("x0")):
        best, least = None, math.inf
        row = int(phrase.y // band)
        for near in (row - 1, row, row + 1):
            for chain in ends.get(near, ()):
                last = chain[-1]
                gap = phrase.x0 - last.x1
                if gap > WIDEST_SPACE * last.height:
                    continue
                low, high = sorted((last.height, phrase.height))
                step = abs(phrase.y - last.end_y)
                fits = -OVERLAP * low < gap < WIDEST_SPACE * low and step < SAME_BASELINE * high and high < 2.2 * low
                if fits and abs(gap) + 4 * step < least:
                    best, least = chain, abs(gap) + 4 * step
        if best is None or borders.between(best[-1].x1 - 0.5, phrase.x0 + 0.5, phrase.y, phrase.height):
            best = []
            chains.append(best)
        else:
            ends[int(best[-1].end_y // band)].remove(best)
        best.append(phrase)
        ends.setdefault(int(phrase.end_y // band), []).append(best)
    return chains


class _Prose:
    """Tells the stretched spaces of a paragraph from the gaps of a table, which go on in the rows above and below."""

    def __init__(self, chains: list[list[Line]]) -> None:
        self._long = sorted(
            (phrase.y, phrase.x0, phrase.x1) for chain in chains for phrase in chain if len(phrase.marks) >= 4
        )

    def bridges(self, line: Line, phrase: Line) -> bool:
        reach, margin = 1.9 * line.height, line.height
        near = self._long[bisect_left(self._long, (line.y - reach,)) : bisect_left(self._long, (line.y + reach,))]
        if not any(x0 < line.x1 - margin and phrase.x0 + margin < x1 for _, x0, x1 in near):
            return False
        return phrase.x0 - line.x1 < 1.5 * line.height or phrase.marks[0].text[0].islower()
