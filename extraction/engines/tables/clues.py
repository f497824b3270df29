"""Describes each token of a document by a fixed number of hashed clues, for the tagger to weigh."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.arithmetic import TOTAL
from fieldmark.extraction.engines.tables.first_guess import FirstGuess
from fieldmark.extraction.engines.tables.outline import DECIMAL, WHOLE, WORD
from fieldmark.extraction.engines.tables.survey import Survey
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.tokens import hashed
from fieldmark.extraction.values.characters import bare

BITS = 20
Hashes = NDArray[np.int64]


def _hash(text: str) -> int:
    return hashed(text) + 1


@lru_cache(maxsize=10_000)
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
    """The value of another token, phrase or row, where -1 stands for none."""
    return np.where(where >= 0, values[where], -1)


def _steps(values: Floats | Ints, *bounds: float) -> Ints:
    """How many of the bounds each value has reached."""
    return np.searchsorted(bounds, values, "right")


class Clues(Survey):
    """The survey, the first guess, and each token's clues. The order of the clues is part of their hashes."""

    def __init__(self, document: Document, schema: Schema, columns: Sequence[Field]) -> None:
        super().__init__(document, schema, columns)
        guess = FirstGuess(self)
        self.guess, self.backing = guess.tags, guess.backing
        self._word, self._shape, self._rough, self._start, self._end, self._case = np.array(
            [_spelling(text) for text in self.sheet.texts], dtype=np.int64
        ).T
        self._clues: list[tuple[float, Hashes]] = []
        self._token_clues()
        self._row_clues()
        self._phrase_clues()
        self._sum_clues()
        self.strengths = np.array([strength for strength, _ in self._clues], dtype=np.float32)
        """How far each clue is trusted to carry over from one document to the next."""
        hashes = np.stack([clue for _, clue in self._clues], 1)
        self.ids: NDArray[np.int32] = ((hashes >> 30) & ((1 << BITS) - 1)).astype(np.int32)
        del self._clues

    def _add(self, strength: float, *parts: Hashes | Ints) -> None:
        """One clue for every token: the combination of the parts."""
        self._clues.append((strength, _mixed([len(self._clues), *parts])))

    def _add_bag(self, strength: float, several: list[Hashes]) -> None:
        """Clues whose order does not matter."""
        salt = len(self._clues)
        self._clues += [(strength, _mixed([salt, part])) for part in several]

    def _token_clues(self) -> None:
        sheet, kind, add = self.sheet, self.outline.kind, self._add
        own = np.arange(len(sheet))
        left = np.where(np.isinf(sheet.gap), -1, own - 1)
        right = np.append(np.where(left[1:] >= 0, own[1:], -1), -1)
        before = _steps(sheet.gap, 0.9, 2, 5, 1e9)
        after = np.append(before[1:], 4)
        opener, closer = sheet.phrase_starts[sheet.phrase], sheet.phrase_ends[sheet.phrase]
        add(0.7, np.zeros_like(kind))
        add(0.8, kind)
        add(0.9, self._word)
        add(0.7, self._shape)
        add(1.1, self._rough)
        add(0.7, self._start)
        add(0.5, self._end)
        add(0.3, self._case)
        for side, gap in ((left, before), (right, after)):
            add(0.5, kind, _at(self._word, side))
            add(0.5, kind, _at(kind, side))
            add(0.5, kind, _at(kind, side), gap)
        add(0.4, kind, _at(kind, left), _at(kind, right))
        add(0.4, kind, _steps(sheet.size / sheet.height, 0.8, 0.95, 1.05, 1.3))
        add(0.4, np.array([word.bold for word in sheet.document.words], dtype=np.intp)[sheet.word])
        add(0.5, self._word[opener])
        add(0.5, self._word[closer])
        add(0.4, kind, kind[opener], np.minimum(own - opener, 2), np.minimum(closer - own, 2))
        add(0.8, kind, _steps(closer - opener, 1, 2, 4, 7))
        add(0.6, self.guess, np.full(len(own), self.backing))
        add(0.5, self.guess, kind)
        named = self.outline.named(self.columns)
        add(1.7, np.where(named.max(1) > 0.3, named.argmax(1), -1), kind)

    def _row_clues(self) -> None:
        sheet, kind, add, row = self.sheet, self.outline.kind, self._add, self.home
        letters = "".join(" wsnndpw"[one] for one in kind.tolist())
        forms, lefts, rights, words_at = [], [], [], []
        for tokens in sheet.rows:
            pattern = letters[tokens.start : tokens.stop]
            forms.append(_pattern(pattern))
            lefts += [_pattern(pattern[max(0, cut - 12) : cut]) for cut in range(len(pattern))]
            rights += [_pattern(pattern[cut + 1 : cut + 13]) for cut in range(len(pattern))]
            words = [token for token in tokens if letters[token] == "w"]
            words_at.append([*[*words, -1, -1, -1][:3], words[-1] if words else -1])
        form = self.form = np.array(forms)
        """For each printed row, the kinds of token in it."""
        words_in_row, on_left, on_right = np.array(words_at).T, np.array(lefts), np.array(rights)
        first_word = _at(self._start, words_in_row[0])
        add(1.0, form[row])
        add(0.5, kind, form[row])
        add(0.5, kind, on_left)
        add(0.5, kind, on_right)
        add(0.5, kind, on_left, on_right)
        add(1.7, first_word[sheet.row])
        add(1.1, self._rough[sheet.row_starts][row])
        for spelling in (self._start, self._end):
            self._add_bag(0.4, [_at(spelling, words)[sheet.row] for words in words_in_row])
        up, down = np.arange(len(form)) - 1, np.append(np.arange(1, len(form)), -1)
        for other, strength in ((up, 2.0), (down, 0.5)):
            add(0.4, _at(form, other)[row])
            add(0.4, kind, form[row], _at(form, other)[row])
            add(strength, _at(first_word, other)[row])
        add(0.7, _at(first_word, _at(up, up))[row])
        add(0.4, _steps(sheet.row_gaps, 0.9, 1.3, 1.7, 2.3, 3.2, 5, 1e9)[row])
        priced = np.maximum.reduceat((kind == DECIMAL) | (kind == WHOLE), sheet.row_starts)
        above = np.cumsum(priced) - priced
        add(0.5, _steps(above, 1, 2, 3, 5)[row])
        add(0.9, _steps(priced.sum() - above, 1, 2, 3, 4, 6)[row])
        add(1.1, (form == form[priced.argmax()]).astype(np.intp)[row], np.minimum(above, 1)[row], kind)

    def _phrase_clues(self) -> None:
        """A wrapped line is described by the line that it wraps out of, so that by default it shares its tag."""
        sheet, outline, add = self.sheet, self.outline, self._add
        phrase, home = sheet.phrase, self.wrapping.home[sheet.phrase]
        whole = np.array([_hash(re.sub(r"\d+", "0", bare(text))) for text in outline.texts])
        first, last = self._start[sheet.phrase_starts], self._start[sheet.phrase_ends]
        sort = np.where(outline.words > outline.figures, WORD, outline.kind[sheet.phrase_starts])
        heading = _at(first, outline.heading)
        layout = _at(first[phrase[sheet.row_starts]], outline.header)[outline.row]
        previous = np.where(np.diff(outline.row, prepend=-1) == 0, np.arange(len(whole)) - 1, -1)
        following = np.append(np.where(previous[1:] >= 0, previous[1:] + 1, -1), -1)
        for strength, parts in (
            (0.7, [heading]),
            (1.5, [_at(whole, outline.heading)]),
            (0.7, [_at(whole, outline.heading), sort]),
            (0.5, [heading, self.form[outline.row]]),
            (0.7, [layout]),
            (0.6, [outline.in_header[outline.row].astype(np.intp)]),
            (2.8, [_at(last, outline.key)]),
            (0.7, [_at(first, previous)]),
            (0.7, [_at(whole, previous), sort]),
            (1.0, [_at(first, following)]),
            (0.5, [_at(first, outline.chain_top), sort]),
            (0.8, [_at(first, outline.above)]),
            (0.3, [_at(first, outline.below)]),
            (0.5, [sort, _at(sort, outline.above), _at(sort, outline.below)]),
            (0.5, [_at(first, _at(outline.key, outline.above)), _at(first, previous)]),
            (1.6, [sort, _at(sort, previous), _at(sort, following)]),
        ):
            add(strength, _mixed(parts)[home])
        colons = outline.is_key.astype(np.intp)
        add(0.5, whole[phrase])
        add(1.1, colons[phrase], np.maximum(_at(colons, previous), 0)[phrase])
        self._wrap_clues(heading, sort)
        self._place_clues(layout, sort)

    def _wrap_clues(self, heading: Hashes, sort: Ints) -> None:
        sheet, outline, add = self.sheet, self.outline, self._add
        phrase, upper, case = sheet.phrase, outline.above, self._case[sheet.phrase_starts]
        depth, forced = np.clip(self.wrapping.depth, -1, 3), self.wrapping.forced
        drop = (sheet.y[sheet.phrase_starts] - sheet.y[sheet.phrase_starts[upper]]) / sheet.height
        indent = _steps((outline.x0 - outline.x0[upper]) / sheet.height, -1.5, -0.4, 0.4, 1.5)
        stance = _mixed([_steps(drop, 0, 1.1, 1.35, 1.7, 2.5), indent, np.minimum(sort, WORD + 1)])
        for parts in ([depth], [forced], [forced, depth, heading], [np.sign(depth), case, case[self.wrapping.home]]):
            add(0.5, _mixed(parts)[phrase])
        add(0.5, stance[phrase])
        add(0.5, stance[phrase], heading[phrase])
        # A row of nothing but words may go on from the words of the last row that had figures.
        figured = np.bincount(outline.row, outline.figures) > 0
        last = np.maximum.accumulate(np.where(figured, np.arange(len(figured)), 0))
        lettered = outline.kind == WORD
        begins = np.minimum.reduceat(np.where(lettered, sheet.x0, 9), sheet.row_starts)
        ends = np.maximum.reduceat(np.where(lettered, sheet.x1, 0), sheet.row_starts)
        widest = ends[np.isin(np.arange(len(ends)), sheet.row[self.guess >= 0])].max(initial=0)
        needed = (sheet.x1 - sheet.x0)[sheet.row_starts]
        crowded = _steps((np.roll(ends, 1) + needed - widest) / sheet.height, -1, 1)
        shift = _steps((begins - begins[last]) / sheet.height, -0.5, 0.5, 1.5)
        since = np.minimum(np.arange(len(last)) - last, 2)
        add(0.9, np.where(since, _mixed([shift, crowded]), 0)[sheet.row])
        add(0.9, np.where(since, _mixed([shift, since, self.form[last]]), 0)[sheet.row])

    def _place_clues(self, layout: Hashes, sort: Ints) -> None:
        sheet, outline, add = self.sheet, self.outline, self._add
        kind, phrase = outline.kind, sheet.phrase
        left, right = np.quantile(sheet.x0, 0.02), np.quantile(sheet.x1, 0.98)
        start, end, own = ((edge - left) / max(right - left, 1e-3) for edge in (outline.x0, outline.x1, sheet.x1))
        for shift in (0, 0.5):
            add(1.5, (start * 16 + shift).astype(np.intp)[phrase], sort[phrase])
            add(0.7, (end * 16 + shift).astype(np.intp)[phrase], kind)
            add(1.7, (outline.x0 * 40 + shift).astype(np.intp)[phrase], layout[phrase])
            add(1.2, (own * 5 + shift).astype(np.intp), kind)
        edge = np.where(sort == WORD, start, end)
        order = np.argsort(edge)
        in_line = np.empty(len(edge), dtype=np.intp)
        in_line[order] = np.cumsum(np.diff(edge[order], prepend=0) > 0.015)
        self.lanes = _mixed([in_line[phrase], sort[phrase]])
        """Is equal for tokens whose phrases are of one sort and stand in line."""
        self.peers = _mixed([in_line[phrase], self.form[self.home], kind, self.wrapping.forced[phrase]])
        """Is equal for tokens of one kind that stand in line, in rows of one form."""

    def _sum_clues(self) -> None:
        sheet, sums, add = self.sheet, self.arithmetic, self._add
        kind, row = self.outline.kind, self.home
        proof, summed, addends, running, guessed = (
            np.maximum.reduceat(part, sheet.row_starts)
            for part in (sums.proof, sums.summed, sums.addends, sums.running, np.sign(self.guess + 1))
        )
        footed = (self.footed > 0.5).astype(np.intp)
        totals, feet = np.minimum(np.cumsum(summed == TOTAL), 2), np.minimum(np.cumsum(footed), 1)
        add(2.0, sums.factor, sums.proof)
        add(0.6, proof[row], kind, sums.factor)
        add(0.6, np.append(proof[1:], 0)[row], proof[row])
        add(0.7, sums.summed, np.minimum(sums.addends, 2))
        add(0.6, sums.running)
        add(0.5, running[row])
        add(0.5, summed[row], totals[row])
        add(0.4, summed[row], totals[row], np.minimum(addends, 2)[row])
        add(1.5, footed[row])
        add(0.5, feet[row])
        add(0.8, _mixed([guessed, np.maximum.accumulate(guessed), np.maximum.accumulate(guessed[::-1])[::-1]])[row])
        ends = np.append(sheet.row_starts[1:], len(sheet)) - 1
        last = _steps(np.nan_to_num(sums.value[ends], nan=-1e18), -1e17, 0, 1e-9, 100)
        indent = _steps(
            (sheet.x0[sheet.row_starts] - sheet.x0[np.argmax(self.guess >= 0)]) / sheet.height, -0.5, 0.5, 1.5, 4
        )
        add(1.3, last[row], indent[row])
        # The first words under a table tend to be the same on all that one issuer prints, and unlike another's.
        under = np.flatnonzero((kind == WORD) & (sheet.row > sheet.row[self.guess >= 0].max(initial=0)))
        for words in (under[:3], under[-3:]):
            issuer = np.full(len(sheet), _hash(" ".join(sheet.texts[token] for token in words)))
            add(1.2, issuer, self.form[sheet.row], kind, np.sign(self.guess + 1))
        add(0.6, _steps(np.nan_to_num(sums.value, nan=-1e18), -1e17, 0, 1e-9, 1.001, 10, 100, 1000))


@lru_cache(maxsize=10_000)
def _pattern(letters: str) -> int:
    """The kinds of token in a stretch of a row, with a run of words counted once."""
    return _hash(re.sub("w+", "w", letters.replace(" ", "")))
