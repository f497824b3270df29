"""Describes each token of a document by a fixed number of hashed clues, for the tagger to weigh."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.arithmetic import TOTAL, Arithmetic
from fieldmark.extraction.engines.tables.first_guess import FirstGuess
from fieldmark.extraction.engines.tables.outline import DECIMAL, MARK, MIXED, WHOLE, WORD, Outline
from fieldmark.extraction.engines.tables.sheet import Sheet, bare, is_free
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats, Ints

BITS = 20
Hashes = NDArray[np.int64]
TOTALS = (Field("total", "amount"), Field("subtotal", "amount"))
import os, json

S = json.loads(os.environ.get("S", "{}"))


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) + 1


@lru_cache(maxsize=50_000)
def _spelling(text: str) -> tuple[int, ...]:
    """The word, its shape, a rougher shape, its start, its end and its case."""
    word = re.sub(r"\d", "0", bare(text) if re.search(r"[^\W\d]", text) else text)
    shape = re.sub(r"\d", "0", re.sub(r"[^\W\d_]+", "a", text))
    rough = re.sub(r"0+(?=\.)|^0+", "9", shape.replace(",", "."))
    case = "U" if text.isupper() else "T" if text[0].isupper() else "l" if text.islower() else "-"
    return tuple(map(_hash, (word, shape, rough, word[:4], word[-3:], case)))


def _mixed(parts: Iterable[Hashes | Ints | int]) -> Hashes:
    mixed = np.zeros(1, dtype=np.int64)
    for part in parts:
        mixed = (mixed ^ (mixed >> 29) ^ part) * 0x2545F4914F6CDD1D + 1
    return mixed


def _at(values: Hashes | Ints, where: Ints) -> Hashes:
    return np.where(where >= 0, values[where], -1)


def _steps(values: Floats | Ints, *bounds: float) -> Ints:
    return np.searchsorted(bounds, values, "right")


class Clues:
    """All that is worked out about a document for one table before anything is learned."""

    def __init__(self, document: Document, schema: Schema, columns: Sequence[Field]) -> None:
        self.sheet = sheet = Sheet(document, schema.locale)
        self.outline = outline = Outline(sheet)
        self.arithmetic = Arithmetic(outline)
        self.possible = np.stack([sheet.could_be(column) for column in columns], 1)
        totals = [*TOTALS, *(field for field in schema.fields.values() if field.type == "amount")]
        self._footed = np.maximum.reduceat(outline.keyed(totals).max(1)[sheet.phrase], sheet.row_starts)
        guess = FirstGuess(self.arithmetic, outline, columns, self._footed)
        self.guess, self.backing = guess.tags, guess.backing
        self.named = outline.named(columns)
        self._word, self._shape, self._rough, self._start, self._end, self._case = np.array(
            [_spelling(text) for text in sheet.texts], dtype=np.int64
        ).T
        self._clues: list[tuple[float, Hashes]] = []
        self._token_clues()
        self._row_clues()
        self._place_clues()
        self._sum_clues()
        self.strengths = np.array([strength for strength, _ in self._clues], dtype=np.float32)
        """How far each clue is trusted to carry over from one document to the next."""
        hashes = np.stack([clue for _, clue in self._clues], 1)
        self.ids: NDArray[np.int32] = ((hashes >> 30) & ((1 << BITS) - 1)).astype(np.int32)
        del self._clues

    def _add(self, strength: float, *parts: Hashes | Ints) -> None:
        strength *= S.get(str(len(self._clues)), 1)
        self._clues.append((strength, _mixed([len(self._clues), *parts])))

    def _token_clues(self) -> None:
        sheet, kind, add = self.sheet, self.outline.kind, self._add
        own = np.arange(len(sheet))
        left = np.where(np.isinf(sheet.gap), -1, own - 1)
        right = np.append(np.where(left[1:] >= 0, own[1:], -1), -1)
        before = _steps(sheet.gap, 0.9, 2, 5, 1e9)
        after = np.append(before[1:], 4)
        add(1.0, np.zeros_like(kind))
        add(1.0, kind)
        add(0.7, self._word)
        add(0.7, self._shape)
        add(0.7, self._rough)
        add(0.5, self._start)
        add(0.4, self._end)
        add(0.4, self._case)
        for side, gap in ((left, before), (right, after)):
            add(0.6, kind, _at(self._word, side))
            add(0.6, kind, _at(kind, side))
            add(0.5, kind, _at(kind, side), gap)
        add(0.5, kind, _at(kind, left), _at(kind, right))
        add(0.4, kind, _steps(sheet.size / sheet.height, 0.8, 0.95, 1.05, 1.3))
        add(0.5, np.array([word.bold for word in sheet.document.words], dtype=np.intp)[sheet.word])
        opener, closer = sheet.phrase_starts[sheet.phrase], sheet.phrase_ends[sheet.phrase]
        add(0.6, self._word[opener])
        add(0.5, self._word[closer])
        add(0.4, kind, kind[opener], np.minimum(own - opener, 2), np.minimum(closer - own, 2))
        add(0.4, kind, _steps(closer - opener, 1, 2, 4, 7))
        add(0.8, self.guess, np.full(len(own), self.backing))
        add(0.6, self.guess, kind)
        add(0.8, np.where(self.named.max(1) > 0.3, self.named.argmax(1), -1), kind)

    def _row_clues(self) -> None:
        sheet, kind, add, row = self.sheet, self.outline.kind, self._add, self.sheet.row
        letters = "".join(" wsnndpw"[one] for one in kind.tolist())
        patterns, lefts, rights, openers = [], [], [], []
        for tokens in sheet.rows:
            pattern = letters[tokens.start : tokens.stop]
            patterns.append(_pattern(pattern))
            lefts += [_pattern(pattern[max(0, cut - 12) : cut]) for cut in range(len(pattern))]
            rights += [_pattern(pattern[cut + 1 : cut + 13]) for cut in range(len(pattern))]
            words = [token for token in tokens if kind[token] in (WORD, MIXED)]
            openers.append([*words[:3], -1, -1, -1][:3] + [words[-1] if words else -1])
        form, words_at = np.array(patterns), np.array(openers, dtype=np.intp)
        self.form = form
        rows = np.arange(len(form))
        up, down = rows - 1, np.append(rows[1:], -1)
        first_word = _at(self._start, words_at[:, 0])
        add(0.7, form[row])
        add(0.6, kind, form[row])
        add(0.6, kind, np.array(lefts))
        add(0.6, kind, np.array(rights))
        add(0.5, kind, np.array(lefts), np.array(rights))
        add(0.8, first_word[row])
        add(0.6, self._rough[sheet.row_starts][row])
        slot = len(self._clues)
        for place in range(4):
            for spelling in (self._start, self._end):
                shared = _mixed([slot + (spelling is self._end), _at(spelling, words_at[:, place])[row]])
                self._clues.append((0.4, shared))
        for other in (up, down):
            add(0.4, _at(form, other)[row])
            add(0.4, kind, form[row], _at(form, other)[row])
            add(0.5, _at(first_word, other)[row])
            add(0.3, _at(first_word, _at(other, other))[row])
        gaps = _steps(sheet.row_gaps, 0.9, 1.3, 1.7, 2.3, 3.2, 5, 1e9)
        add(0.4, gaps[row])
        add(0.3, _at(gaps, down)[row])
        counts = Counter(patterns)
        add(0.4, _steps(np.array([counts[pattern] for pattern in patterns]), 2, 3, 5)[row], kind)
        priced = np.maximum.reduceat((kind == DECIMAL) | (kind == WHOLE), sheet.row_starts)
        above = np.cumsum(priced) - priced
        add(0.5, _steps(above, 1, 2, 3, 5)[row])
        add(0.5, _steps(priced.sum() - above, 1, 2, 3, 4, 6)[row])
        add(0.5, (form == form[priced.argmax()]).astype(np.intp)[row], np.minimum(above, 1)[row], kind)

    def _place_clues(self) -> None:
        sheet, outline, add = self.sheet, self.outline, self._add
        kind, phrase = outline.kind, sheet.phrase
        whole = np.array([_hash(re.sub(r"\d+", "0", bare(text))) for text in outline.texts])
        first, last = self._start[sheet.phrase_starts], self._start[sheet.phrase_ends]
        wordy = (outline.words > outline.figures).astype(np.intp)
        sort = np.where(wordy, WORD, kind[sheet.phrase_starts])
        heading, key = _at(first, outline.heading), _at(last, outline.key)
        layout = _at(first[phrase[sheet.row_starts]], outline.header)[outline.row]
        previous = np.where(np.diff(outline.row, prepend=-1) == 0, np.arange(len(whole)) - 1, -1)
        following = np.append(np.where(previous[1:] >= 0, previous[1:] + 1, -1), -1)
        left, right = np.quantile(sheet.x0, 0.02), np.quantile(sheet.x1, 0.98)
        start, end = ((edge - left) / max(right - left, 1e-3) for edge in (outline.x0, outline.x1))
        for parts in (
            (1.0, heading),
            (0.8, _at(whole, outline.heading), sort),
            (0.6, heading, self.form[outline.row]),
            (0.6, layout),
            (0.6, outline.in_header[outline.row].astype(np.intp)),
            (0.9, key),
            (0.9, _at(first, previous)),
            (0.7, _at(whole, previous), sort),
            (0.6, _at(first, following)),
            (0.6, whole),
            (0.6, _at(first, outline.chain_top), sort),
            (0.6, _at(first, outline.above)),
            (0.4, _at(first, outline.below)),
            (0.4, sort, _at(sort, outline.above), _at(sort, outline.below)),
            (0.5, _at(first, _at(outline.key, outline.above)), _at(first, previous)),
            (0.5, sort, _at(sort, previous), _at(sort, following)),
        ):
            add(parts[0], *(part[phrase] for part in parts[1:]))
        edge = np.where(wordy, start, end)
        order = np.argsort(edge)
        in_line = np.empty(len(edge), dtype=np.intp)
        in_line[order] = np.cumsum(np.diff(edge[order], prepend=0) > 0.015)
        self.peers = _mixed([in_line[phrase], self.form[sheet.row], kind])
        """Is equal for tokens of one kind that stand in line, in rows of one form."""
        upper = outline.above
        drop = (sheet.y[sheet.phrase_starts] - sheet.y[sheet.phrase_starts[upper]]) / sheet.height
        indent = _steps((outline.x0 - outline.x0[upper]) / sheet.height, -1.5, -0.4, 0.4, 1.5)
        wraps = _mixed([_steps(drop, 0, 1.1, 1.35, 1.7, 2.5), indent, wordy])
        add(0.6, wraps[phrase])
        add(0.6, wraps[phrase], heading[phrase])
        tops = np.full(sheet.block.max() + 1, len(sheet))
        np.minimum.at(tops, sheet.block, np.arange(len(sheet)))
        top = tops[sheet.block]
        add(0.6, self.guess[top], np.minimum(sheet.row - sheet.row[top], 2), wordy[phrase])
        for shift in (0, 0.5):
            add(0.5, (start * 16 + shift).astype(np.intp)[phrase], sort[phrase])
            add(0.5, (end * 16 + shift).astype(np.intp)[phrase], kind)
            add(0.6, (outline.x0 * 40 + shift).astype(np.intp)[phrase], layout[phrase])
            add(0.5, ((sheet.x1 - left) / max(right - left, 1e-3) * 5 + shift).astype(np.intp), kind)

    def _sum_clues(self) -> None:
        sheet, sums, add = self.sheet, self.arithmetic, self._add
        kind, row = self.outline.kind, sheet.row

        def in_row(values: Ints) -> Ints:
            return np.asarray(np.maximum.reduceat(values, sheet.row_starts))

        add(1.0, sums.factor, sums.proof)
        add(0.6, in_row(sums.proof)[row], kind, sums.factor)
        add(0.5, np.append(in_row(sums.proof)[1:], 0)[row], in_row(sums.proof)[row])
        add(0.7, sums.summed, np.minimum(sums.addends, 2))
        add(0.7, sums.running)
        add(0.6, in_row(sums.running)[row])
        summed, footed = in_row(sums.summed), (self._footed > 0.5).astype(np.intp)
        totals, feet = np.cumsum(summed == TOTAL), np.cumsum(footed)
        add(0.9, summed[row], np.minimum(totals, 2)[row])
        add(0.7, summed[row], np.minimum(totals, 2)[row], np.minimum(in_row(sums.addends), 2)[row])
        add(0.9, footed[row])
        add(0.9, np.minimum(feet, 1)[row])
        add(0.5, np.minimum(feet, 1)[row], np.minimum(totals, 1)[row], np.full(len(row), int(feet[-1] > 0)))
        guessed = in_row(self.guess) >= 0
        add(
            0.7,
            guessed.astype(np.intp)[row],
            (np.cumsum(guessed[::-1])[::-1] > 0).astype(np.intp)[row],
            np.minimum(np.cumsum(guessed), 1)[row],
        )
        add(0.5, _steps(np.nan_to_num(sums.value, nan=-1e18), -1e17, 0, 1e-9, 1.001, 10, 100, 1000))


@lru_cache(maxsize=50_000)
def _pattern(letters: str) -> int:
    """The kinds of token in a stretch of a row, with a run of words counted once."""
    return _hash(re.sub("w+", "w", letters.replace(" ", "")))
