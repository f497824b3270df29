"""Lets the rows that a clerk has marked or fixed on a document show how to read the rest of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fieldmark.extraction.answers import Row
from fieldmark.extraction.engines.tables.assembly import Habits
from fieldmark.extraction.engines.tables.clues import Clues, S
from fieldmark.extraction.engines.tables.marks import AFTER, BEFORE, BETWEEN, marks_of
from fieldmark.extraction.engines.tables.model import Model
from fieldmark.extraction.engines.tables.tagger import Sample, Tagger, Weights

PENALTY = 0.05
STEPS = 20


def follow(model: Model, clues: Clues, settled: Sequence[Row]) -> tuple[Model, Weights, int]:
    """The model for this document, the odds of each token's tags, and the last printed row that is settled."""
    scores = model.first_scores(clues)
    sheet, marks = clues.sheet, marks_of(clues, model.columns, settled)
    items = [item for item in marks.items if item]
    if not items:
        return model, model.odds(clues, scores), -1
    last = max(int(sheet.row[token]) for item in items for cell in item.values() for token in cell)
    allowed = marks.allowed.copy()
    allowed[:, BEFORE:] = allowed[:, BEFORE:].any(1, keepdims=True)
    tokens = np.flatnonzero(sheet.row <= last)
    weight = np.ones(len(tokens), dtype=np.float32)
    sample = Sample(clues.ids[tokens], scores[tokens], allowed[tokens], weight)
    scores = scores + Tagger().refitted(sample, clues.strengths, PENALTY, STEPS).scores(clues.ids, clues.strengths)
    model = replace(model, habits=Habits.joined([model.habits, Habits.of(sheet, items)]))
    return model, model.odds(clues, scores), last
