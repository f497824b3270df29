"""The sums that a page's figures make among themselves, whatever their columns are called."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise

import numpy as np

from fieldmark.extraction.answers import Row
from fieldmark.extraction.engines.tables.outline import DAY, DECIMAL, PERCENT, SMALL, WHOLE, WORD, Outline
from fieldmark.extraction.engines.tables.sheet import AMOUNT, NUMBER
from fieldmark.extraction.layout import Floats, Ints

COUNT, PRICE, PRODUCT = 1, 2, 3
ADDEND, TOTAL = 1, 2
STEP, BALANCE = 1, 2
MOST_FIGURES = 10
"""In a row. Among more, products turn up by chance."""


class Arithmetic:
    """Arrays are by token, and hold 0 where a token has no such part."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._sheet = outline, outline.sheet
        sheet = outline.sheet
        self.value: Floats = np.full(len(sheet), np.nan)
        for tokens, _, canonical in [*sheet.readings(NUMBER), *sheet.readings(AMOUNT)]:
            figures = [token for token in tokens if outline.kind[token] > WORD] or [tokens[0]]
            goes_on = figures[0] > 0 and outline.figure_end[figures[0] - 1] >= figures[0]
            if not goes_on and outline.figure_end[figures[0]] == figures[-1]:
                self.value[figures[-1]] = float(canonical)
        self.value[(outline.kind == DAY) | (outline.kind == PERCENT) | (np.abs(self.value) > 1e15)] = np.nan
        self.is_figure = np.isin(outline.kind, (SMALL, WHOLE, DECIMAL)) & ~np.isnan(self.value)
        self._values: list[float] = np.abs(self.value).tolist()
        self._by_row: list[list[int]] = [[] for _ in sheet.rows]
        for token in np.flatnonzero(self.is_figure).tolist():
            self._by_row[sheet.row[token]].append(token)
        self.factor: Ints = np.zeros(len(sheet), dtype=np.intp)
        self.proof: Ints = np.zeros(len(sheet), dtype=np.intp)
        """Of the product that a token is in: 1 if the count is one, which proves little, and otherwise 2."""
        self.summed: Ints = np.zeros(len(sheet), dtype=np.intp)
        self.addends: Ints = np.zeros(len(sheet), dtype=np.intp)
        """How many figures the sum has that a token is in."""
        self.running: Ints = np.zeros(len(sheet), dtype=np.intp)
        self.products: dict[int, tuple[int, int, int]] = {}
        """The count, the price and their product, for each of the three."""
        self._multiply()
        lasts = [row[-1] for row in self._by_row if row and outline.kind[row[-1]] != SMALL]
        for column in [lasts, *self._columns()]:
            self._add_up(column)
            self._balance(column)
        for parts in (self.factor, self.proof, self.summed, self.addends, self.running):
            parts[:] = parts[outline.figure_end]

    def prints_sum(self, rows: Sequence[Row], columns: Sequence[str], after: int) -> bool:
        """Whether the sum of one of the columns is printed somewhere after a token."""
        sums = [sum(float(value.canonical) for row in rows for value in row.get(name, ())) for name in columns]
        return any(total and (np.abs(self.value[after + 1 :] - total) < 0.005).any() for total in sums)

    def _multiply(self) -> None:
        for row in self._by_row:
            self._product(row)
        for upper, lower in pairwise(self._by_row):
            if upper and lower and not any(token in self.products for token in upper + lower):
                self._product(upper + lower)

    def _product(self, tokens: list[int]) -> None:
        if not 3 <= len(tokens) <= MOST_FIGURES:
            return
        values, x0, x1, kind = self._values, self._sheet.x0, self._sheet.x1, self._outline.kind
        found = []
        for first, second in combinations(tokens, 2):
            times = values[first] * values[second]
            for product in tokens:
                if abs(times - values[product]) > 0.006 + 0.0005 * times or product in (first, second):
                    continue
                count, price = sorted((first, second), key=lambda one: (values[one] % 1 > 0, kind[one], values[one]))
                if not values[count]:
                    count, price = price, count
                if x0[product] > x1[price] and values[count] and (values[product] != 1 or kind[product] == DECIMAL):
                    found.append((values[count] != 1, product, -abs(count - price), count, price))
        if found:
            proves, product, _, count, price = max(found)
            self.factor[[count, price, product]] = COUNT, PRICE, PRODUCT
            self.proof[[count, price, product]] = 1 + proves
            self.products |= dict.fromkeys((count, price, product), (count, price, product))

    def _columns(self) -> list[list[int]]:
        """Figures whose right edges are in line."""
        tokens = np.flatnonzero(self.is_figure & (self._outline.kind != SMALL))
        tokens = tokens[np.argsort(self._sheet.x1[tokens])]
        breaks = np.flatnonzero(np.diff(self._sheet.x1[tokens]) > self._sheet.height / 2) + 1
        return [sorted(column.tolist()) for column in np.split(tokens, breaks) if len(column) > 1]

    def _add_up(self, column: list[int]) -> None:
        """Finds runs that add up to the figure right after them."""
        cents = [round(self.value[token] * 100) for token in column]
        sums = list(accumulate(cents, initial=0))
        starts: dict[int, list[int]] = defaultdict(list)
        ends: dict[int, int] = {}
        for end, amount in enumerate(cents):
            for start in starts[sums[end] - amount][-3:] if amount else ():
                # A figure that merely repeats may be a second item at the same price.
                if ends.get(start, start + 1) == start + 1:
                    ends[start] = end
            starts[sums[end]].append(end)
        reached = 0
        for start, end in sorted(ends.items()):
            run = column[start : end + 1]
            if start >= reached and end - start > self.addends[run].max():
                self.summed[run], self.addends[run] = ADDEND, end - start
                self.summed[column[end]] = TOTAL
                reached = end + 1

    def _balance(self, column: list[int]) -> None:
        for before, token in pairwise(column):
            change = abs(self.value[token] - self.value[before])
            for step in self._by_row[self._sheet.row[token]] if change else ():
                if step != token and not self.factor[step] and abs(self._values[step] - change) < 0.005:
                    self.running[[step, token]] = STEP, BALANCE
