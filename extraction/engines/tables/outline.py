"""What names each phrase: the heading over its column, and the key on its left."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.engines.tables.sheet import AMOUNT, DATE, Sheet
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.tokens import split
from fieldmark.extraction.values.characters import fold
from fieldmark.extraction.values.currencies import currency_words

MARK, WORD, SMALL, WHOLE, DECIMAL, DAY, PERCENT, MIXED = KINDS = range(8)
"""The kinds of token, as in "-", "Oak", "12", "1200", "3.50", "1 May", "19%" and "M8"."""
LONGEST_NAME = 5
NARROW = 0.4
"""In text heights: the widest space within a figure."""
LOOK_BACK = 40
"""How many phrases back the one above may be."""

_SPACED = re.compile(r"\d \d{3}(?!\d)")
_FIGURE = re.compile(r"(?:\W|[^\W\d]{1,3}\W?){0,2}?(\d[\d.,'’  ]*?)[.,]?(?:\W{0,2}|[xX]|[A-Z]{2,3})")


@lru_cache(maxsize=10_000)
def _kind_of(text: str) -> int:
    if not re.search(r"\d", text):
        return WORD if re.search(r"[^\W_]", text) else MARK
    if "%" in text:
        return PERCENT
    figure = _FIGURE.fullmatch(text)
    if not figure or (figure[1].isdigit() and re.search(r"[^\W\dxX]", text) and len(figure[1]) < 4):
        return MIXED
    return DECIMAL if not figure[1].isdigit() else SMALL if len(figure[1]) <= 2 else WHOLE


@lru_cache(maxsize=16)
def _labels(fields: tuple[Field, ...]) -> list[Label]:
    return [Label(field, [other for other in fields if other != field]) for field in fields]


@lru_cache(maxsize=5000)
def _names(text: str, fields: tuple[Field, ...]) -> tuple[float, ...]:
    """How well a heading or a key matches each field's label, from 0 to 1."""
    words = [word for word in map(fold, split(text)) if word.isalpha()]
    if not words:
        return (0.0,) * len(fields)
    scores = []
    for label in _labels(fields):
        matches = np.array([label.match(word) for word in words])
        covered = max(matches[:, :-2].max(0) @ label.weights, 0.7 * matches[:, -2].max())
        scores.append(float(covered * (0.75 + 0.25 * matches[:, :-1].max(1).mean())))
    return tuple(scores)


class Outline:
    """Arrays are by phrase unless they say otherwise, and -1 stands for none."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.kind: Ints = np.array([_kind_of(text) for text in sheet.texts], dtype=np.intp)
        """By token."""
        self.figure_end: Ints = np.arange(len(sheet))
        """By token: the last token of a figure that has spaces between its thousands."""
        self._correct_kinds()
        firsts = sheet.phrase_starts
        self.x0, self.x1, self.row = sheet.x0[firsts], sheet.x1[sheet.phrase_ends], sheet.row[firsts]
        self.texts = [" ".join(sheet.texts[phrase.start : phrase.stop]) for phrase in sheet.phrases]
        self.is_key = np.array([text.endswith((":", "：")) for text in self.texts], dtype=bool)
        self.figures: Ints = np.add.reduceat((self.kind > WORD) & (self.kind != MIXED), firsts)
        self.words: Ints = np.add.reduceat(self.kind == WORD, firsts)
        self.above, self.below = self._stacked(-1), self._stacked(1)
        self.key = self._keys()
        self.header: Ints = np.full(len(sheet.rows), -1)
        """For each printed row, the first row of the last header above it."""
        self.in_header = np.zeros(len(sheet.rows), dtype=bool)
        self.heading: Ints = np.full(len(firsts), -1)
        self.heading_texts = list(self.texts)
        """With the further lines of a heading that wraps."""
        self._head_columns()

    def _correct_kinds(self) -> None:
        """For what takes several tokens: a date, "19 %", a currency beside its amount, and "1 200,00"."""
        sheet, kind = self.sheet, self.kind
        kind[[token for reading in sheet.readings(DATE) for token in reading.tokens]] = DAY
        before_percent = np.array([text == "%" for text in sheet.texts[1:]], dtype=bool)
        kind[:-1][before_percent & (kind[:-1] > WORD)] = PERCENT
        currencies, figures = currency_words(sheet.conventions.locale), kind == DECIMAL
        for token in np.flatnonzero((kind == WORD) & (np.roll(figures, 1) | np.roll(figures, -1))).tolist():
            if len(sheet.texts[token]) <= 4 and sheet.texts[token].casefold().rstrip(".") in currencies:
                kind[token] = MARK
        for tokens, span, _ in sheet.readings(AMOUNT):
            if _SPACED.search(sheet.text, *span) and sheet.gap[tokens[1:]].max(initial=0) < NARROW:
                kind[tokens], self.figure_end[tokens] = DECIMAL, np.maximum(self.figure_end[tokens], tokens[-1])

    def _stacked(self, way: int) -> Ints:
        """The nearest phrase straight above or below."""
        own = np.arange(len(self.row))
        others = np.clip(own[:, None] + way * np.arange(1, LOOK_BACK + 1), 0, len(own) - 1)
        meets = (self.x0[others] < self.x1[:, None]) & (self.x1[others] > self.x0[:, None])
        meets &= self.row[others] != self.row[:, None]
        return np.where(meets.any(1), others[own, meets.argmax(1)], -1)

    def _keys(self) -> Ints:
        """The nearest phrase on the left that has a word in it."""
        worded = np.maximum.accumulate(np.where(self.words > 0, np.arange(len(self.row)), -1))
        keys = np.append(-1, worded[:-1])
        return np.where(self.row[keys] == self.row, keys, -1)

    def _head_columns(self) -> None:
        sheet, count = self.sheet, len(self.sheet.rows)
        sizes = np.bincount(sheet.phrase)
        titles = np.bincount(self.row, (self.words > 0) & (self.figures == 0) & (sizes <= LONGEST_NAME), count)
        figures = np.bincount(self.row, self.figures, count)
        keyed = np.bincount(self.row, self.is_key, count)
        bounds = np.searchsorted(self.row, np.arange(count + 1))
        wordy = (figures == 0) & (keyed * 2 < titles)
        headers: list[range] = []
        for row in np.flatnonzero(wordy & (titles >= 3)).tolist():
            if headers and headers[-1].stop > row:
                continue
            first = last = row
            if row and wordy[row - 1] and sheet.row_gaps[row] < 0.9:
                first -= 1
            while last + 1 < count and last - row < 4 and wordy[last + 1] and sheet.row_gaps[last + 1] < 1.3:
                last += 1
            # In a table of nothing but words, every row looks like a header, and only the first is one.
            if not headers or figures[headers[-1].stop : row].any() or self._new_columns(headers[-1], row, bounds):
                headers.append(range(first, last + 1))
        for header, after in zip(headers, [*headers[1:], range(count, count)], strict=False):
            self.in_header[header] = True
            self.header[header.stop : after.start] = header.start
            self._head(
                range(bounds[header.start], bounds[header.stop]), range(bounds[header.stop], bounds[after.start])
            )

    def _new_columns(self, header: range, row: int, bounds: Ints) -> bool:
        old, new = slice(bounds[header.start], bounds[header.stop]), slice(bounds[row], bounds[row + 1])
        in_line = np.abs(self.x0[new, None] - self.x0[old]).min(1) < self.sheet.height
        return not in_line.all() or self.texts[new.start] == self.texts[old.start]

    def _head(self, header: range, body: range) -> None:
        tops: list[int] = []
        for phrase in header:
            top = next((top for top in tops if self.x0[top] < self.x1[phrase] and self.x1[top] > self.x0[phrase]), None)
            if top is None:
                tops.append(phrase)
            else:
                self.heading_texts[top] += " " + self.texts[phrase]
        overlap = np.minimum(self.x1[body, None], self.x1[tops]) - np.maximum(self.x0[body, None], self.x0[tops])
        flush = np.abs(self.x0[body, None] - self.x0[tops]) < self.sheet.height / 2
        self.heading[body] = np.array(tops)[(overlap + flush * (overlap > 0)).argmax(1)]

    def _matched(self, names: Ints, texts: list[str], fields: Sequence[Field]) -> Floats:
        scores, wanted = np.zeros((len(texts) + 1, len(fields))), tuple(fields)
        for name in np.unique(names[names >= 0]).tolist():
            if texts[name].count(" ") < 2 * LONGEST_NAME:
                scores[name] = _names(texts[name], wanted)
        return scores[names]

    def headed(self, fields: Sequence[Field]) -> Floats:
        """For each phrase and field, how well the heading over it matches the field's label."""
        return self._matched(self.heading, self.heading_texts, fields)

    def keyed(self, fields: Sequence[Field]) -> Floats:
        """The same for the key just before it."""
        return self._matched(np.where(self.key == np.arange(len(self.key)) - 1, self.key, -1), self.texts, fields)

    def named(self, fields: Sequence[Field]) -> Floats:
        """The better of the two, for each token."""
        return np.maximum(self.headed(fields), self.keyed(fields))[self.sheet.phrase]

    @cached_property
    def chain_top(self) -> Ints:
        """The first phrase without figures that is met on the way up."""
        tops = self.above.tolist()
        figures = self.figures.tolist()
        for phrase, above in enumerate(tops):
            if above >= 0 and figures[above]:
                tops[phrase] = tops[above]
        return np.array(tops, dtype=np.intp)
