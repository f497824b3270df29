"""Tags a table with nothing learned: the printed row that looks most like an item, and the rows that are like it."""

import numpy as np

from fieldmark.extraction.engines.tables import suiting
from fieldmark.extraction.engines.tables.arithmetic import TOTAL
from fieldmark.extraction.engines.tables.key_blocks import tag_blocks
from fieldmark.extraction.engines.tables.outline import DAY, DECIMAL, SMALL, WHOLE, WORD
from fieldmark.extraction.engines.tables.sheet import PHRASE_GAP, is_free
from fieldmark.extraction.engines.tables.survey import Survey
from fieldmark.extraction.layout import Floats, Ints

BY_TYPES, BY_SUMS, BY_NAMES = range(3)
LEAST_ROW = 1.2
"""A document has no table unless the cells of some printed row suit their columns this well, all told."""

Fill = dict[int, int]
"""A token for each column that a printed row seems to hold."""


class FirstGuess:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._columns = survey, survey.columns
        self._sheet, self._outline, self._arithmetic = survey.sheet, survey.outline, survey.arithmetic
        self._typed = [index for index, column in enumerate(survey.columns) if not is_free(column)]
        self._headed = suiting.by_heading(survey)
        self._totals = np.zeros(len(survey.sheet.rows), dtype=bool)
        self._totals[survey.sheet.row[(survey.arithmetic.summed == TOTAL) & (survey.arithmetic.addends > 1)]] = True
        self.tags: Ints = np.full(len(survey.sheet), -1)
        """The column of each token, or -1."""
        self.backing = BY_TYPES
        """The best of what bears the guess out."""
        self._tag_rows()
        if (blocks := tag_blocks(survey, repeated=self.backing == BY_NAMES)) is not None:
            self.tags, self.backing = blocks, BY_NAMES
        self._tag_wraps()

    def _tag_rows(self) -> None:
        sheet, typed, suits = self._sheet, self._typed, suiting.suitability(self._survey, self._headed)
        fills = [self._fill(tokens, suits) for tokens in sheet.rows]
        worth = np.array([sum(suits[token, column] for column, token in fill.items()) for fill in fills], dtype=float)
        worth -= 2 * self._totals + 1.5 * self._survey.footed + 0.002 * np.arange(len(fills))
        worth[[bool(typed) and not any(column in fill for column in typed) for fill in fills]] = 0
        options = [(seed, self._rows_like(seed, fills)) for seed in np.argsort(-worth)[:3].tolist()]
        seed, rows = max(options, key=lambda one: worth[one[0]] + 0.4 * np.log(max(1, len(one[1]))))
        if worth[seed] < LEAST_ROW:
            return
        if sum(self._headed[token, column] > 0 for column, token in fills[seed].items()) > 1:
            self.backing = BY_NAMES
        elif any(self._arithmetic.factor[token] or self._arithmetic.summed[token] for token in fills[seed].values()):
            self.backing = BY_SUMS
        if self._outline.header[seed] >= 0:
            lanes = suiting.lanes(self._survey, suits, self._headed, rows)
            self._headed = np.maximum(self._headed, lanes) * (lanes > 0)
            fills = [self._fill(tokens, (suits + 0.3) * (suits > 0) * lanes) for tokens in sheet.rows]
            rows = self._rows_like(seed, fills)
        for row in rows:
            # A figure that is set a little lower than the rest of its row may have come apart from it.
            lower = fills[row + 1] if row + 1 < len(fills) and sheet.row_gaps[row + 1] < 1 else {}
            for column, token in (lower | self._multiplied(fills[row]) | fills[row]).items():
                if column in typed:
                    self._tag_figure(token, column)
        for column in range(len(self._columns)):
            if column not in typed:
                self._tag_words(column, rows, fills, beside=column in fills[seed])

    def _fill(self, tokens: range, suits: Floats) -> Fill:
        """The best suited tokens of a printed row, with no two from one run of words or one date."""
        phrase, kind, own = self._sheet.phrase, self._outline.kind, suits[tokens.start : tokens.stop]

        def clash(token: int, other: int) -> bool:
            return token == other or (phrase[token] == phrase[other] and kind[token] == kind[other] in (WORD, DAY))

        fill: Fill = {}
        for cell in np.argsort(-own, axis=None, kind="stable")[: np.count_nonzero(own > 0.25)].tolist():
            place, column = divmod(cell, own.shape[1])
            if column not in fill and not any(clash(tokens[place], other) for other in fill.values()):
                fill[column] = tokens[place]
        return fill

    def _rows_like(self, seed: int, fills: list[Fill]) -> list[int]:
        """The printed rows above and below the seed whose cells stand in line with its own."""
        sheet, sums, model = self._sheet, self._arithmetic, self._telling(fills[seed])
        rows = [seed]
        for way in (range(seed - 1, -1, -1), range(seed + 1, len(fills))):
            last, closed = seed, False
            for row in way:
                matched = sum(self._in_line(*cell, model) for cell in self._telling(fills[row]).items())
                multiplies = (sums.proof[sheet.rows[row]] == 2).any()
                whole = matched >= (2 if multiplies else max(2, len(model)))
                echo = matched == 1 and row > seed and (sums.summed[sheet.rows[row]] == TOTAL).any()
                # After a total, only a row with all its cells opens the table again.
                ends = (self._totals[row] or self._survey.footed[row] > 0.6 or echo) and not (whole and matched > 2)
                closed = closed or bool(ends)
                alike = (matched * 2 > len(model) and not closed) or (whole and not ends and self._headed.any())
                if alike and self._within_reach(row, last, seed, whole=whole):
                    rows.append(row)
                    last, closed = row, False
        return sorted(rows)

    def _telling(self, fill: Fill) -> Fill:
        """Words fit any row, so they count only in a table of nothing else."""
        return {column: token for column, token in fill.items() if column in self._typed or not self._typed}

    def _in_line(self, column: int, token: int, model: Fill) -> bool:
        sheet = self._sheet
        return self._headed[token, column] > 0 or any(
            min(sheet.x1[token], sheet.x1[other]) - max(sheet.x0[token], sheet.x0[other]) > -sheet.height
            for index, other in model.items()
            if self._columns[index].type == self._columns[column].type
        )

    def _within_reach(self, row: int, last: int, seed: int, *, whole: bool) -> bool:
        """Whether a printed row can be in one table with the last that was taken. A whole one may be further off."""
        sheet, headers = self._sheet, self._outline.header[[row, seed]]
        new_page = sheet.page[sheet.row_starts[row]] != sheet.page[sheet.row_starts[last]]
        same_table = headers[0] == headers[1] or self._headed[sheet.rows[row]].any() or headers.min() < 0
        near = abs(row - last) <= 3 or (whole and (new_page or abs(row - last) <= 12))
        apart = not self._typed and sheet.row_gaps[max(row, last)] > 3 and not (new_page and headers[0] != headers[1])
        return bool(same_table and near and not apart)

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
            column: token
            for column, token in parts
            if token not in fill.values() and self._survey.possible[token, column]
        }

    def _tag_figure(self, token: int, column: int) -> None:
        if self._outline.kind[token] in (SMALL, WHOLE, DECIMAL) and self._columns[column].type != "measure":
            self.tags[self._outline.figure_end == token] = column
        else:
            phrase = np.array(self._sheet.phrases[self._sheet.phrase[token]])
            self.tags[phrase[self._survey.possible[phrase, column]]] = column

    def _tag_words(self, column: int, rows: list[int], fills: list[Fill], *, beside: bool) -> None:
        """A row's words stand `beside` its figures, or else in the printed row above them."""
        members = set(rows)
        for row in rows:
            token = fills[row].get(column) if beside or row - 1 in members else None
            if token is None and row - 1 not in members and np.isfinite(self._sheet.row_gaps[row]):
                token = fills[row - 1].get(column)
            if token is not None and self.tags[token] < 0:
                self.tags[token if self._columns[column].type == "code" else self._run_around(token)] = column

    def _tag_wraps(self) -> None:
        """A text goes on until a line begins with a key, or with a word that had room on the line before."""
        sheet, outline, wrapping = self._sheet, self._outline, self._survey.wrapping
        ended = set()
        for phrase in np.flatnonzero(wrapping.depth).tolist():
            home = wrapping.home[phrase]
            column = self.tags[sheet.phrase_ends[home]]
            if outline.is_key[phrase] or (wrapping.forced[phrase] < 2 and phrase > home):
                ended.add(home)
            if column >= 0 and self._columns[column].type == "text" and home not in ended:
                self.tags[sheet.phrases[phrase]] = column

    def _run_around(self, token: int) -> slice:
        """The words on both sides of a token, up to a wide gap or another cell."""
        sheet, outline = self._sheet, self._outline

        def joins(other: int, gap: int) -> bool:
            if other not in sheet.rows[sheet.row[token]] or self.tags[other] >= 0:
                return False
            unheaded = outline.header[sheet.row[other]] < 0
            loose = unheaded and sheet.gap[gap] < 2 and outline.kind[other] not in (DECIMAL, DAY)
            left, right = sheet.phrase[gap - 1], sheet.phrase[gap]
            colon_within = sheet.gap[gap] < PHRASE_GAP and outline.is_key[left] and outline.heading[left] >= 0
            return bool(loose or left == right or colon_within)

        first = last = token
        while joins(first - 1, first):
            first -= 1
        while joins(last + 1, last + 1):
            last += 1
        return slice(first, last + 1)
