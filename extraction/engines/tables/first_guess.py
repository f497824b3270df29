"""Tags a table with nothing learned, from its columns' labels and types, its headings and its arithmetic."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from fieldmark.extraction.engines.tables.arithmetic import ADDEND, BALANCE, COUNT, PRICE, PRODUCT, TOTAL, Arithmetic
from fieldmark.extraction.engines.tables.outline import DAY, DECIMAL, MIXED, SMALL, WHOLE, WORD, Outline
from fieldmark.extraction.engines.tables.sheet import PHRASE_GAP, is_free
from fieldmark.extraction.engines.tables.wrapping import Wrapping
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints

NAMED = 0.35
"""The least likeness at which a heading or a key is taken for a column's."""
LEAST_ROW = 1.2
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
    def __init__(
        self, arithmetic: Arithmetic, wrapping: Wrapping, outline: Outline, columns: Sequence[Field], footed: Floats
    ) -> None:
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
        self._wrapping = wrapping
        self._by_position()
        self._by_keys()
        self._tag_wraps()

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
        tags[outline.is_key] = -1
        counts = np.bincount(tags[tags >= 0], minlength=len(self._columns))
        if np.count_nonzero(counts) * 2 > len(self._columns) and (self.backing < 2 or counts.min() > 1):
            found = np.flatnonzero(tags >= 0)
            among = (outline.row >= outline.row[found[0]]) & (outline.row <= outline.row[found[-1]] + 1)
            for index in np.flatnonzero(counts == 0).tolist():
                if not is_free(self._columns[index]):
                    typed = np.logical_and.reduceat(self._possible[:, index], sheet.phrase_starts)
                    tags[among & typed & (tags < 0)] = index
            self.tags, self.backing = tags[sheet.phrase], 2

    def _suits(self) -> Floats:
        sheet, outline, arithmetic = self._sheet, self._outline, self._arithmetic
        headed = outline.headed(self._columns)[sheet.phrase]
        headed[headed < np.maximum(NAMED, headed.max(1, keepdims=True) - 0.15)] = 0
        self._headed = headed
        headers = outline.header[sheet.row]
        amounts = [index for index, column in enumerate(self._columns) if column.type == "amount"]
        lengths = np.minimum(outline.words, 4)[sheet.phrase]
        in_words = (np.roll(outline.kind, 1) == WORD) & (sheet.gap < 2)
        suits = np.zeros(self._possible.shape)
        for index, column in enumerate(self._columns):
            by_kind = [
                _SUITS.get(column.type, {}).get(kind, 0.0 if column.type in _SUITS else 1.0) for kind in range(8)
            ]
            suit = np.array(by_kind)[outline.kind]
            if column.type == "text":
                suit = suit * np.minimum(1, np.array([len(text) for text in sheet.bares]) / 4) + 0.05 * lengths * (
                    suit > 0
                )
            elif column.type == "number":
                suit = suit * np.where(in_words, 0.8, 1) + (arithmetic.factor == COUNT)
            elif index == (amounts or [-1])[-1]:
                suit = (
                    suit
                    + (arithmetic.factor == PRODUCT)
                    + (arithmetic.running == BALANCE)
                    + 0.4 * (arithmetic.summed == ADDEND)
                    + 0.2 * sheet.x1
                )
            elif index in amounts:
                suit = suit * np.where(outline.kind == DECIMAL, 0.8, 0.4) * (1 + 0.01 * (index + sheet.x1)) + (
                    arithmetic.factor == PRICE
                )
            # Where a heading names the column, nothing under another heading belongs to it.
            elsewhere = np.isin(headers, headers[headed[:, index] > 0]) | (headed.max(1) > 0)
            suits[:, index] = np.where(
                headed[:, index] > 0, (suit + 2 * headed[:, index]) * (suit > 0), suit * ~elsewhere
            )
        suits[outline.in_header[sheet.row] & (headed.max() > 0)] = 0
        suits[self._wrapping.depth[sheet.phrase] != 0] = 0
        suits[outline.figure_end != np.arange(len(sheet))] = 0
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
        worth = np.array([sum(suits[token, column] for column, token in fill.items()) for fill in fills], dtype=float)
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
        if self._outline.header[seed] >= 0:
            lanes = self._lanes(suits, rows)
            self._headed = np.maximum(self._headed, lanes) * (lanes > 0)
            fills = [self._fill(tokens, (suits + 0.3) * (suits > 0) * lanes) for tokens in sheet.rows]
            rows = self._like(seed, fills, typed)
        for row in rows:
            # A figure that is set a little lower than the rest of its row may have come apart from it.
            lower = fills[row + 1] if row + 1 < len(fills) and sheet.row_gaps[row + 1] < 1 else {}
            for column, token in (lower | self._multiplied(fills[row]) | fills[row]).items():
                if column in typed:
                    self._tag_figure(token, column)
        for column in range(len(self._columns)):
            if column not in typed:
                self._tag_words(column, rows, fills, fills[seed].get(column))

    def _lanes(self, suits: Floats, rows: list[int]) -> Floats:
        """Gives each column one heading, so that rows agree. Returns 1 for the tokens under a column's heading."""
        sheet, outline = self._sheet, self._outline
        heading = outline.heading[sheet.phrase]
        header = outline.header[rows[len(rows) // 2]]
        inside = (sheet.row >= rows[0] - 1) & (sheet.row <= rows[-1] + 1) & (outline.header[sheet.row] == header)
        lower = np.append(sheet.row_gaps, np.inf)[rows[-1] + 1] < 1
        inside &= (heading >= 0) & (lower | (sheet.row <= rows[-1]))
        tops = sorted(set(heading[inside].tolist()), key=lambda top: outline.x0[top])
        worth = np.zeros((len(tops), len(self._columns)))
        for place, top in enumerate(tops):
            tokens = np.flatnonzero(inside & (heading == top))
            by_row = np.maximum.reduceat(suits[tokens], np.flatnonzero(np.diff(sheet.row[tokens], prepend=-1)))
            # Fields files tend to list the columns in the order in which they are printed.
            order = np.abs(np.linspace(0, 1, len(self._columns)) - place / max(1, len(tops) - 1))
            worth[place] = np.sort(by_row, 0)[len(by_row) // 2] * (1 - 0.5 * order**2)
        lanes = np.zeros(suits.shape)
        for place, column in zip(*linear_sum_assignment(worth, maximize=True), strict=True):
            if worth[place, column] > 0.2:
                top = tops[place]
                again = (np.abs(outline.x0 - outline.x0[top]) < sheet.height) & (
                    np.array(outline.texts) == outline.texts[top]
                )
                lanes[:, column] = again[heading] & (heading >= 0)
        return np.asarray(np.maximum(lanes, (self._headed > 0) & ~lanes.any(0)))

    def _like(self, seed: int, fills: list[Fill], typed: list[int]) -> list[int]:
        """The rows above and below the seed whose cells stand in line with its own."""
        sheet, outline = self._sheet, self._outline
        model = {column: token for column, token in fills[seed].items() if column in typed or not typed}

        def in_line(token: int, column: int) -> bool:
            return self._headed[token, column] > 0 or any(
                min(sheet.x1[token], sheet.x1[other]) - max(sheet.x0[token], sheet.x0[other]) > -sheet.height
                for index, other in model.items()
                if self._columns[index].type == self._columns[column].type
            )

        rows = [seed]
        for way in (range(seed - 1, -1, -1), range(seed + 1, len(fills))):
            last, closed = seed, False
            for row in way:
                matched = sum(
                    in_line(token, column) for column, token in fills[row].items() if column in typed or not typed
                )
                multiplies = (self._arithmetic.proof[sheet.rows[row]] == 2).any()
                whole = matched >= (2 if multiplies else max(2, len(model)))
                echo = matched == 1 and row > seed and (self._arithmetic.summed[sheet.rows[row]] == TOTAL).any()
                ends = self._totals[row] or self._footed[row] > 0.6 or echo
                closed = closed or bool(ends and not (whole and matched > 2))
                new_page = sheet.page[sheet.row_starts[row]] != sheet.page[sheet.row_starts[last]]
                headers = outline.header[[row, seed]]
                same_table = headers[0] == headers[1] or self._headed[sheet.rows[row]].any() or headers.min() < 0
                near = abs(row - last) <= 3 or (whole and (new_page or abs(row - last) <= 12))
                apart = not typed and sheet.row_gaps[max(row, last)] > 3 and not (new_page and headers[0] != headers[1])
                enough = matched * 2 > len(model) and not closed
                if (
                    same_table
                    and near
                    and not apart
                    and (enough or (whole and (not ends or matched > 2) and self._headed.any()))
                ):
                    rows.append(row)
                    last, closed = row, False
        return sorted(rows)

    def _multiplied(self, fill: Fill) -> Fill:
        """The rest of a product that one of a row's figures is in, though it may stand in the next printed row."""
        numbers, amounts = (
            [i for i, one in enumerate(self._columns) if one.type == kind] for kind in ("number", "amount")
        )
        products = [self._arithmetic.products[token] for token in fill.values() if token in self._arithmetic.products]
        if not (products and numbers and len(amounts) > 1):
            return {}
        parts = zip((numbers[0], *amounts[-2:]), products[0], strict=True)
        return {
            column: token for column, token in parts if token not in fill.values() and self._possible[token, column]
        }

    def _tag_figure(self, token: int, column: int) -> None:
        if self._outline.kind[token] in (SMALL, WHOLE, DECIMAL) and self._columns[column].type != "measure":
            self.tags[self._outline.figure_end == token] = column
        else:
            phrase = np.array(self._sheet.phrases[self._sheet.phrase[token]])
            self.tags[phrase[self._possible[phrase, column]]] = column

    def _tag_words(self, column: int, rows: list[int], fills: list[Fill], model: int | None) -> None:
        members = set(rows)
        for row in rows:
            # Where the figures have a row to themselves, the words stand in the row above.
            token = fills[row].get(column) if model is not None or row - 1 in members else None
            if token is None and row - 1 not in members and np.isfinite(self._sheet.row_gaps[row]):
                token = fills[row - 1].get(column)
            if token is None or self.tags[token] >= 0:
                continue
            if self._columns[column].type == "code":
                self.tags[token] = column
                continue
            self._tag_run(token, column)

    def _tag_wraps(self) -> None:
        sheet, outline, wrapping = self._sheet, self._outline, self._wrapping
        ended = set()
        for phrase in np.flatnonzero(wrapping.depth).tolist():
            home = wrapping.home[phrase]
            column = self.tags[sheet.phrase_ends[home]]
            if outline.is_key[phrase] or (wrapping.forced[phrase] < 2 and phrase > home):
                ended.add(home)
            if column >= 0 and self._columns[column].type == "text" and home not in ended:
                self.tags[sheet.phrases[phrase]] = column

    def _tag_run(self, token: int, column: int) -> int:
        """Tags the words on both sides of a token, up to a wide gap or another cell. Returns the first."""
        sheet, outline = self._sheet, self._outline

        def joins(other: int, gap: int) -> bool:
            if other not in sheet.rows[sheet.row[token]] or self.tags[other] >= 0:
                return False
            loose = (
                sheet.gap[gap] < 2
                and outline.kind[other] not in (DECIMAL, DAY)
                and outline.header[sheet.row[other]] < 0
            )
            left, right = sheet.phrase[gap - 1], sheet.phrase[gap]
            colon_within = sheet.gap[gap] < PHRASE_GAP and outline.is_key[left] and outline.heading[left] >= 0
            return bool(loose or left == right or colon_within)

        first = last = token
        while joins(first - 1, first):
            first -= 1
        while joins(last + 1, last + 1):
            last += 1
        self.tags[first : last + 1] = column
        return first
