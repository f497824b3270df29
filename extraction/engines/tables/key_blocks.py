"""Guesses a table that is printed as repeated blocks of keys and values, as on a form."""

import numpy as np

from fieldmark.extraction.engines.tables.sheet import is_free
from fieldmark.extraction.engines.tables.suiting import NAMED
from fieldmark.extraction.engines.tables.survey import Survey
from fieldmark.extraction.layout import Ints

KEYED = 0.6
"""The least likeness of a key to a column's label."""


def tag_blocks(survey: Survey, *, repeated: bool) -> Ints | None:
    """Each token's column or -1, if keys name most of the columns. `repeated` asks for two of every key."""
    outline, sheet, columns = survey.outline, survey.sheet, survey.columns
    keyed = outline.keyed(columns) * np.maximum.reduceat(survey.possible, sheet.phrase_starts)
    keyed[:-1][keyed[1:].max(1) > keyed[:-1].max(1)] = 0
    keyed[outline.in_header[outline.row] & (outline.headed(columns).max() >= NAMED)] = 0
    tags = np.where(keyed.max(1) >= KEYED, keyed.argmax(1), -1)
    # A key with no other column's key near it is one of the document's own fields.
    found = np.flatnonzero(tags >= 0)
    near = np.abs(outline.row[found, None] - outline.row[found]) <= len(columns)
    tags[found[~(near & (tags[found, None] != tags[found])).any(1)]] = -1
    tags[outline.is_key] = -1
    counts = np.bincount(tags[tags >= 0], minlength=len(columns))
    if np.count_nonzero(counts) * 2 <= len(columns) or (repeated and counts.min() < 2):
        return None
    # A column that no key names takes whatever has its type within the blocks.
    rows = outline.row[tags >= 0]
    among = (outline.row >= rows[0]) & (outline.row <= rows[-1] + 1)
    for index in np.flatnonzero(counts == 0).tolist():
        if not is_free(columns[index]):
            typed = np.logical_and.reduceat(survey.possible[:, index], sheet.phrase_starts)
            tags[among & typed & (tags < 0)] = index
    return tags[sheet.phrase]
