"""Tags a table with nothing learned, from its columns' labels and types, its headings and its arithmetic."""

from collections.abc import Sequence

import numpy as np

from fieldmark.extraction.engines.tables.arithmetic import ADDEND, COUNT, PRICE, PRODUCT, TOTAL, Arithmetic
from fieldmark.extraction.engines.tables.outline import DAY, DECIMAL, MARK, MIXED, SMALL, WHOLE, WORD, Outline
from fieldmark.extraction.engines.tables.sheet import is_free
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints

NAMED = 0.35
"""The least likeness at which a heading or a key is taken for a column's."""
LEAST_ROW = 1.2
WRAP_GAP = 1.5
"""In text heights, from a line's middle to that of the line it wraps into."""
_SUITS = {
    "amount": {DECIMAL: 1.0, WHOLE: 0.5, SMALL: 0.1},
    "number": {SMALL: 0.9, WHOLE: 0.3, DECIMAL: 0.3},
    "measure": {SMALL: 0.9, WHOLE: 0.9, DECIMAL: 0.9, MIXED: 0.9},
    "date": {DAY: 1.2},
    "code": {MIXED: 0.8, WHOLE: 0.7, SMALL: 0.1, WORD: 0.01},
    "text": {WORD: 0.8, MIXED: 0.5},
}
"""How well each kind of token suits a column's type."""

Fill = dict[int, int]
"""A token for each column that a printed row seems to hold."""


class FirstGuess:
    def __init__(self, arithmetic: Arithmetic, outline: Outline, columns: Sequence[Field], footed: Floats) -> None:
        """`footed` tells, for each printed row, how much it reads like a total or another of the document's fields."""
        self._sheet, self._outline, self._arithmetic, self._columns = outline.sheet, outline, arithmetic, columns
        self._possible = np.stack([self._sheet.could_be(column) for column in columns], 1)
        self._totals = np.zeros(len(self._sheet.rows), dtype=bool)
        self._totals[self._sheet.row[(arithmetic.summed == TOTAL) & (arithmetic.addends > 1)]] = True
        self._footed = footed
        self.tags: Ints = np.full(len(self._sheet), -1)
        """The column of each token, or -1."""
        self.backing = 0
        """0 if types alone led to the guess, 1 if arithmetic bore it out, 2 if names did."""
        self._by_position()
        self._by_keys()

    def _by_keys(self) -> None:
        """Blocks of keys and values take the place of a table, if they name more of the columns."""
        outline, sheet = self._outline, self._sheet
        keyed = outline.keyed(self._columns) * np.maximum.reduceat(self._possible, sheet.phrase_starts)
        keyed[:-1][keyed[1:].max(1) > keyed[:-1].max(1)] = 0
        keyed[outline.in_header[outline.row] & (outline.headed(self._columns).max() >= NAMED)] = 0
        tags = np.where(keyed.max(1) >= 0.6, keyed.argmax(1), -1)
        found = np.flatnonzero(tags >= 0)
        near = np.abs(outline.row[found, None] - outline.row[found]) <= len(self._columns)
        tags[found[~(near & (tags[found, None] != tags[found])).any(1)]] = -1
        counts = np.bincount(tags[tags >= 0], minlength=len(self._columns))
        if np.count_nonzero(counts) * 2 > len(self._columns) and (self.backing < 2 or counts.min() > 1):
            self.tags, self.backing = tags[sheet.phrase], 2

    def _suits(self) -> Floats:
        sheet, outline, arithmetic = self._sheet, self._outline, self._arithmetic
        headed = outline.headed(self._columns)[sheet.phrase]
        headed[headed < np.maximum(NAMED, headed.max(1, keepdims=True) - 0.15)] = 0
        self._headed = headed
        headers = outline.header[sheet.row]
        amounts = [index for index, column in enumerate(self._columns) if column.type == "amount"]
        lengths = np.minimum(outline.words, 4)[sheet.phrase]
        suits = np.zeros(self._possible.shape)
        for index, column in enumerate(self._columns):
            by_kind = [
                _SUITS.get(column.type, {}).get(kind, 0.0 if column.type in _SUITS else 1.0) for kind in range(8)
            ]
            suit = np.array(by_kind)[outline.kind]
            if column.type == "text":
                suit = suit * np.minimum(1, np.array([len(text) for text in sheet.bares]) / 4) + 0.05 * lengths
            elif column.type == "number":
                suit = suit + (arithmetic.factor == COUNT)
            elif index == (amounts or [-1])[-1]:
                suit = suit + (arithmetic.factor == PRODUCT) + 0.4 * (arithmetic.summed == ADDEND) + 0.2 * sheet.x1
            elif index in amounts:
                suit = suit * (0.8 + 0.01 * (index - amounts[-1]) + 0.01 * sheet.x1) + (arithmetic.factor == PRICE)
            # Where a heading names the column, nothing under another heading belongs to it.
            elsewhere = np.isin(headers, headers[headed[:, index] > 0]) | (headed.max(1) > 0)
            suits[:, index] = np.where(
                headed[:, index] > 0, (suit + 2 * headed[:, index]) * (suit > 0), suit * ~elsewhere
            )
        suits[outline.in_header[sheet.row] & (headed.max() > 0)] = 0
        return suits * self._possible

    def _fill(self, tokens: range, suits: Floats) -> Fill:
        own = suits[tokens.start : tokens.stop]
        fill: Fill = {}
        for cell in np.argsort(-own, axis=None, kind="stable")[: np.count_nonzero(own > 0.25)].tolist():
            token, column = divmod(cell, own.shape[1])
            token += tokens.start
            phrase = self._sheet.phrase
            if column not in fill and not any(
                other == token or (phrase[other] == phrase[token] and self._same_run(token, other))
                for other in fill.values()
            ):
                fill[column] = token
        return fill

    def _same_run(self, token: int, other: int) -> bool:
        return bool(self._outline.kind[token] == self._outline.kind[other] and self._outline.kind[token] in (WORD, DAY))

    def _by_position(self) -> None:
        sheet, suits = self._sheet, self._suits()
        fills = [self._fill(tokens, suits) for tokens in sheet.rows]
        worth = np.array([sum(suits[token, column] for column, token in fill.items()) for fill in fills])
        worth -= 2 * self._totals + 1.5 * self._footed + 0.002 * np.arange(len(fills))
        typed = [index for index, column in enumerate(self._columns) if not is_free(column)]
        worth[[bool(typed) and not any(column in fill for column in typed) for fill in fills]] = 0
        options = [(seed, self._like(seed, fills, typed)) for seed in np.argsort(-worth)[:3].tolist()]
        seed, rows = max(options, key=lambda one: worth[one[0]] + 0.4 * np.log(max(1, len(one[1]))))
        if worth[seed] < LEAST_ROW:
            return
        cells = list(fills[seed].items())
        proved = any(self._arithmetic.factor[token] or self._arithmetic.summed[token] for _, token in cells)
        self.backing = 2 if sum(self._headed[token, column] > 0 for column, token in cells) > 1 else int(proved)
        for row in rows:
            for column, token in fills[row].items():
                if column in typed:
                    self._tag_figure(token, column)
        for column in range(len(self._columns)):
            if column not in typed:
                self._tag_words(column, rows, fills, fills[seed].get(column))

    def _like(self, seed: int, fills: list[Fill], typed: list[int]) -> list[int]:
        """The rows above and below the seed whose cells stand in line with its own."""
        sheet, outline = self._sheet, self._outline
        model = {column: token for column, token in fills[seed].items() if column in typed or not typed}

        def in_line(token: int, column: int) -> bool:
            other = model.get(column, token)
            meets = min(sheet.x1[token], sheet.x1[other]) - max(sheet.x0[token], sheet.x0[other]) > -sheet.height
            return bool(self._headed[token, column] > 0 or (meets and column in model))

        rows = [seed]
        for way in (range(seed - 1, -1, -1), range(seed + 1, len(fills))):
            last, closed = seed, False
            for row in way:
                matched = sum(
                    in_line(token, column) for column, token in fills[row].items() if column in typed or not typed
                )
                whole = matched >= max(2, len(model))
                ends = self._totals[row] or self._footed[row] > 0.6
                closed = closed or bool(ends and not (whole and matched > 2))
                new_page = sheet.page[sheet.row_starts[row]] != sheet.page[sheet.row_starts[last]]
                headers = outline.header[[row, seed]]
                same_table = headers[0] == headers[1] or self._headed[sheet.rows[row]].any() or headers.min() < 0
                near = abs(row - last) <= 3 or (whole and (new_page or abs(row - last) <= 12))
                enough = matched * 2 > len(model) and not closed
                if same_table and near and (enough or (whole and (not ends or matched > 2) and self._headed.any())):
                    rows.append(row)
                    last, closed = row, False
        return sorted(rows)

    def _tag_figure(self, token: int, column: int) -> None:
        if self._outline.kind[token] in (SMALL, WHOLE, DECIMAL) and self._columns[column].type != "measure":
            self.tags[token] = column
        else:
            phrase = np.array(self._sheet.phrases[self._sheet.phrase[token]])
            self.tags[phrase[self._possible[phrase, column]]] = column

    def _tag_words(self, column: int, rows: list[int], fills: list[Fill], model: int | None) -> None:
        sheet, outline = self._sheet, self._outline
        members = set(rows)
        for row in rows:
            # Where the figures have a row to themselves, the words stand in the row above.
            token = fills[row].get(column) if model is not None or row - 1 in members else None
            token = fills[row - 1].get(column) if token is None and row and row - 1 not in members else token
            if token is None or self.tags[token] >= 0:
                continue
            if self._columns[column].type == "code":
                self.tags[token] = column
                continue
            first = self._tag_run(token, column)
            phrase = int(sheet.phrase[first])
            while (below := int(outline.below[phrase])) >= 0 and outline.row[below] not in members:
                start = int(sheet.phrase_starts[below])
                wraps = 0 < sheet.y[start] - sheet.y[sheet.phrase_starts[phrase]] < WRAP_GAP * sheet.height
                flush = abs(sheet.x0[start] - sheet.x0[first]) < sheet.height / 2
                if not (wraps and flush and outline.header[row] >= 0) or outline.texts[below].endswith(":"):
                    break
                self._tag_run(start, column)
                phrase = below

    def _tag_run(self, token: int, column: int) -> int:
        """Tags the words on both sides of a token, up to a wide gap or another cell. Returns the first."""
        sheet, outline = self._sheet, self._outline

        def joins(other: int, gap: int) -> bool:
            if other not in sheet.rows[sheet.row[token]] or self.tags[other] >= 0:
                return False
            loose = (
                sheet.gap[gap] < 2
                and outline.kind[other] in (WORD, MARK, MIXED)
                and outline.header[sheet.row[other]] < 0
            )
            return bool(loose or sheet.phrase[gap] == sheet.phrase[gap - 1])

        first = last = token
        while joins(first - 1, first):
            first -= 1
        while joins(last + 1, last + 1):
            last += 1
        self.tags[first : last + 1] = column
        return first
