"""How well each token suits each column of a table. All arrays are by token and column."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from fieldmark.extraction.engines.tables.arithmetic import ADDEND, BALANCE, COUNT, PRICE, PRODUCT
from fieldmark.extraction.engines.tables.outline import DAY, DECIMAL, KINDS, MIXED, SMALL, WHOLE, WORD
from fieldmark.extraction.engines.tables.survey import Survey
from fieldmark.extraction.layout import Floats

NAMED = 0.35
"""The least likeness at which a heading or a key is taken for a column's."""
_BY_KIND = {
    "amount": {DECIMAL: 1.0, WHOLE: 0.5, SMALL: 0.1},
    "number": {SMALL: 0.9, WHOLE: 0.3, DECIMAL: 0.3},
    "measure": {SMALL: 0.9, WHOLE: 0.9, DECIMAL: 0.9, MIXED: 0.9},
    "date": {DAY: 1.2},
    "code": {MIXED: 0.8, WHOLE: 0.7, SMALL: 0.1, WORD: 0.01},
    "text": {WORD: 0.8, MIXED: 0.5},
}
"""How well each kind of token suits a column's type. Any kind suits a type that is not listed."""


def by_heading(survey: Survey) -> Floats:
    """How well the heading over a token names a column, or 0 where it names another much better."""
    headed = survey.outline.headed(survey.columns)[survey.sheet.phrase]
    headed[headed < np.maximum(NAMED, headed.max(1, keepdims=True) - 0.15)] = 0
    return headed


def suitability(survey: Survey, headed: Floats) -> Floats:
    sheet, outline = survey.sheet, survey.outline
    headers, suits = outline.header[sheet.row], np.zeros(survey.possible.shape)
    for index, named in enumerate(headed.T):
        suit = _by_looks(survey, index)
        # Where a heading names the column, nothing under another heading belongs to it.
        elsewhere = np.isin(headers, headers[named > 0]) | (headed.max(1) > 0)
        suits[:, index] = np.where(named > 0, (suit + 2 * named) * (suit > 0), suit * ~elsewhere)
    suits[outline.in_header[sheet.row] & (headed.max() > 0)] = 0
    suits[survey.wrapping.depth[sheet.phrase] != 0] = 0
    suits[outline.figure_end != np.arange(len(sheet))] = 0
    return suits * survey.possible


def _by_looks(survey: Survey, index: int) -> Floats:
    """For one column: by a token's kind, and its part in the page's arithmetic."""
    sheet, outline, sums, type = survey.sheet, survey.outline, survey.arithmetic, survey.columns[index].type
    suit: Floats = np.array([_BY_KIND[type].get(kind, 0.0) if type in _BY_KIND else 1.0 for kind in KINDS])[
        outline.kind
    ]
    if type == "text":
        letters, words = np.array([len(text) for text in sheet.bares]), np.minimum(outline.words, 4)[sheet.phrase]
        suit = suit * np.minimum(1, letters / 4) + 0.05 * words * (suit > 0)
    elif type == "number":
        in_words = (np.roll(outline.kind, 1) == WORD) & (sheet.gap < 2)
        suit = suit * np.where(in_words, 0.8, 1) + (sums.factor == COUNT)
    elif type == "amount" and any(column.type == "amount" for column in survey.columns[index + 1 :]):
        # Of several amounts, the last is taken for the row's total and the others for prices.
        suit = suit * np.where(outline.kind == DECIMAL, 0.8, 0.4) * (1 + 0.01 * (index + sheet.x1))
        suit = suit + (sums.factor == PRICE)
    elif type == "amount":
        suit = suit + (sums.factor == PRODUCT) + (sums.running == BALANCE)
        suit = suit + 0.4 * (sums.summed == ADDEND) + 0.2 * sheet.x1
    return suit


def lanes(survey: Survey, suits: Floats, headed: Floats, rows: list[int]) -> Floats:
    """Gives each column one heading, so that the printed rows agree. It is 1 under a column's heading, and else 0."""
    sheet, outline, width = survey.sheet, survey.outline, len(survey.columns)
    heading, header = outline.heading[sheet.phrase], outline.header[rows[len(rows) // 2]]
    last = rows[-1] + (np.append(sheet.row_gaps, np.inf)[rows[-1] + 1] < 1)
    inside = (sheet.row >= rows[0] - 1) & (sheet.row <= last) & (outline.header[sheet.row] == header) & (heading >= 0)
    tops = sorted(set(heading[inside].tolist()), key=lambda top: outline.x0[top])
    worth = np.zeros((len(tops), width))
    for place, top in enumerate(tops):
        tokens = np.flatnonzero(inside & (heading == top))
        by_row = np.maximum.reduceat(suits[tokens], np.flatnonzero(np.diff(sheet.row[tokens], prepend=-1)))
        # Fields files tend to list the columns in the order in which they are printed.
        order = np.abs(np.linspace(0, 1, width) - place / max(1, len(tops) - 1))
        worth[place] = np.sort(by_row, 0)[len(by_row) // 2] * (1 - 0.5 * order**2)
    under, texts = np.zeros(suits.shape), np.array(outline.texts)
    for place, column in zip(*linear_sum_assignment(worth, maximize=True), strict=True):
        if worth[place, column] > 0.2:
            # The heading may be printed again, as on each page.
            same = (np.abs(outline.x0 - outline.x0[tops[place]]) < sheet.height) & (texts == texts[tops[place]])
            under[:, column] = same[heading] & (heading >= 0)
    return np.asarray(np.maximum(under, (headed > 0) & ~under.any(0)))
