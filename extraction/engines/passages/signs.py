"""What speaks for a passage: its words, and signs whose meaning is known before anything is confirmed."""

import numpy as np
from scipy.sparse import csr_array

from fieldmark.extraction.engines.passages.cutting import Passages, passages_of
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.study import Study
from fieldmark.extraction.study.tokens import LOWER, TITLE

WORDS = 1 << 18
"""Words and pairs of words are hashed into this many columns."""

SIGNS = {
    "names the field": 1.5,
    "shares the question's words": 1.5,
    "its sentence does": 1.0,
    "its heading does": 1.5,
    "opens the document": 2.0,
    "closes the document": 0.0,
    "holds names": 1.5,
    "is a heading": -2.5,
}
"""With the weight that each starts from."""

_HEADING = 6
_OPENING_WORDS = 200


def words_in(study: Study) -> csr_array:
    """A row for each passage: its stems, their pairs, and the stems of the heading before it."""
    return study.keep("words of passages", lambda: _words_in(study))


def _words_in(study: Study) -> csr_array:
    passages, stems = passages_of(study), study.tokens.stem[:-1].astype(np.int64)
    owner = passages.holding(study.tokens.start)
    heads = (passages.words[owner] <= _HEADING) & (owner + 1 < len(passages))
    rows = np.concatenate([owner, owner[1:], owner[heads] + 1])
    columns = np.concatenate([stems, stems[:-1] * 31 + stems[1:], stems[heads] * 17 + 1]) % WORDS
    rows, columns = np.divmod(np.unique(rows * WORDS + columns), WORDS)
    weights = 1 / np.sqrt(np.bincount(rows)[rows] + 20, dtype=np.float32)
    return csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32))), (len(passages), WORDS))


def signs_of(study: Study, label: Label) -> Floats:
    """A row for each passage, and a column for each of `SIGNS`."""
    passages, tokens = passages_of(study), study.tokens
    owner, matches = passages.holding(tokens.start), label.matches(tokens)[:-1]
    best = np.zeros((len(passages), matches.shape[1]))
    np.maximum.at(best, owner, matches)
    shared = _shared(passages, owner, tokens.stem[:-1].astype(np.intp), matches[:, :-1].max(axis=1))
    in_sentence = np.zeros(len(passages.sentences))
    np.maximum.at(in_sentence, passages.sentence, shared)
    named, heading = best[:, :-2] @ label.weights, passages.words <= _HEADING
    before, kind = np.cumsum(passages.words) - passages.words, tokens.kind[:-1]
    names = np.bincount(owner[1:], (kind[1:] >= TITLE) & (kind[:-1] <= LOWER), len(passages))
    found = {
        "names the field": named,
        "shares the question's words": shared,
        "its sentence does": in_sentence[passages.sentence],
        "its heading does": np.append(0, (named * heading)[:-1]),
        "opens the document": np.exp(-before / _OPENING_WORDS),
        "closes the document": np.exp((before - before[-1]) / _OPENING_WORDS),
        "holds names": np.minimum(names, 4) / 4 * (label.field.type == "text"),
        "is a heading": heading,
    }
    return np.column_stack([found[name] for name in SIGNS])


def _shared(passages: Passages, owner: Ints, stems: Ints, matches: Floats) -> Floats:
    """Each matching word counts once in a passage, and the more, the fewer passages have it."""
    hits = np.flatnonzero(matches)
    hits = hits[np.unique(np.stack([owner[hits], stems[hits]]), axis=1, return_index=True)[1]]
    _, word, spread = np.unique(stems[hits], return_inverse=True, return_counts=True)
    rarity = np.log((len(passages) + 1) / spread) / np.log(len(passages) + 1)
    return np.bincount(owner[hits], matches[hits] * rarity[word], len(passages)).astype(np.float64)
