"""A document as a table engine sees it: tokens in printed rows and phrases, with the values they could be."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.engines.tables.printed_rows import levelled, printed_rows, up_the_margin
from fieldmark.extraction.fields import WORDED, Field
from fieldmark.extraction.geometry import Place
from fieldmark.extraction.layout import Floats, Ints, Layout
from fieldmark.extraction.study.tokens import Flags
from fieldmark.extraction.values import conventions, find, parse
from fieldmark.extraction.values.characters import bare

PHRASE_GAP = 0.9
"""In text heights: a wider gap than this parts two phrases."""
IN_LINE = 0.05
"""In text heights: left edges this near were set at one tab stop."""
LOOSE_SPACE = 3
"""In letter widths: two words of one line may stand this far apart, as they do in typewriter print."""
GLUED = re.compile(r"(?<=[^\W\d][:：])(?=\w)|(?<=^\d[xX×@*])(?=\d{3}|\d+[.,])|(?<=^\d\d[xX×@*])(?=\d+[.,])")
"""Where one word holds a key and its value, or a count and a price."""
AMOUNT, NUMBER, DATE = Field("amount", "amount"), Field("number", "number"), Field("date", "date")


class Reading(NamedTuple):
    """Tokens that can be read as a typed value. The span is in `Sheet.text`."""

    tokens: range
    span: Span
    canonical: str


def is_free(column: Field) -> bool:
    """Whether any run of words can be this column's value."""
    return column.type in WORDED or column.many


def runs_leftward(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


class Sheet:
    """Tokens are numbered row by row, from left to right, and arrays are by token.

    A token is a word, or a part of one that glues two. That is coarser than the tokens by which fields are found, since
    a code such as "M8x40" must stay in one column. A phrase is a run of tokens with no wide gap or colon between them.
    """

    def __init__(self, document: Document, locale: str) -> None:
        self.document = document
        self.conventions = conventions(locale, document.text)
        layout = Layout(document)
        self.height = layout.text_height
        boxes = np.stack([layout.x0, layout.y0, layout.x1, layout.y1], 1)
        middles = np.zeros(len(boxes))
        tokens: list[tuple[int, int, int]] = []
        sizes = [0]
        for first, end in pairwise(accumulate((len(page.words) for page in document.pages), initial=0)):
            middles[first:end] = levelled(boxes[first:end], self.height)
            # They get a row of their own under the page, since they would break up every row that they pass.
            aside = up_the_margin(boxes[first:end], layout.line[first:end], self.height)
            middles[first:end][aside] = middles[first:end].max(initial=0) + 5 * self.height
            for row in printed_rows(boxes[first:end], middles[first:end], self.height):
                for word in (row + first).tolist():
                    text = document.words[word].text
                    cuts = [0, *(glue.start() for glue in GLUED.finditer(text)), len(text)]
                    tokens += [(word, *piece) for piece in pairwise(cuts)]
                sizes.append(len(tokens))
        self.word, low, high = np.array(tokens, dtype=np.intp).reshape(-1, 3).T
        self.texts = [document.words[word].text[start:end] for word, start, end in tokens]
        self.origins = [document.starts[word] + start for word, start, _ in tokens]
        """Where each token starts in the document's own text."""
        letter = ((layout.x1 - layout.x0) / [max(1, len(word.text)) for word in document.words])[self.word]
        self.x0: Floats = layout.x0[self.word] + low * letter
        self.x1: Floats = layout.x0[self.word] + high * letter
        self.y: Floats = middles[self.word]
        self.size: Floats = (layout.y1 - layout.y0)[self.word]
        self.page: Ints = layout.page[self.word]
        self.rows = [range(*bounds) for bounds in pairwise(sizes)]
        self.row_starts: Ints = np.array(sizes[:-1], dtype=np.intp)
        self.row: Ints = np.repeat(np.arange(len(self.rows)), np.diff(sizes))
        self.gap: Floats = (self.x0 - np.roll(self.x1, 1)) / self.height
        """To the token on the left, in text heights."""
        self.gap[self.row_starts] = np.inf
        self._readings: dict[Field, list[Reading]] = {}
        self._part_phrases(layout.line[self.word])
        self._join_texts()

    def _part_phrases(self, line: Ints) -> None:
        after_key = np.roll([text.endswith((":", "：")) for text in self.texts], 1).astype(bool)
        other_line = line != np.roll(line, 1)
        letters = (self.x1 - self.x0) / [len(text) for text in self.texts] / self.height
        worded = np.array([text[-1].isalpha() for text in self.texts], dtype=bool)
        loose = np.minimum(letters, np.roll(letters, 1)) * LOOSE_SPACE * (worded & np.roll(worded, 1))
        opens = (self.gap > np.where(other_line, PHRASE_GAP / 2, np.maximum(PHRASE_GAP, loose))) | after_key
        self._part_columns(opens)
        self.phrase: Ints = np.cumsum(opens) - 1
        self.phrase_starts: Ints = np.flatnonzero(opens)
        self.phrases = [range(*bounds) for bounds in pairwise([*self.phrase_starts.tolist(), len(self)])]
        self.phrase_ends: Ints = np.array([phrase[-1] for phrase in self.phrases], dtype=np.intp)

    def _join_texts(self) -> None:
        """`text` is searched for typed values. An empty line between phrases keeps a value within one."""
        opens = np.diff(self.phrase, prepend=-1) > 0
        joints = np.where(opens, "\n\n", np.where(self.gap < 0.05, "", " ")).tolist()
        # A gap of nothing between two words that the reader kept apart is still a space.
        joints = [
            joint or ("" if self.origins[token] == self.origins[token - 1] + len(self.texts[token - 1]) else " ")
            for token, joint in enumerate(joints)
        ]
        self.text = "".join(joint + text for joint, text in zip(joints, self.texts, strict=True))
        lengths = np.array([len(text) for text in self.texts], dtype=np.intp)
        self.starts: Ints = np.cumsum(lengths + np.array([len(joint) for joint in joints], dtype=np.intp)) - lengths

    def _part_columns(self, opens: Flags) -> None:
        """Where a cell fills its column, only the left edges in the row above show where the next one begins."""
        x0, near = self.x0.tolist(), IN_LINE * self.height
        for upper, lower in pairwise(self.rows):
            if not 0 < self.y[lower.start] - self.y[upper.start] < 1.5 * self.height:
                continue
            edges = [x0[token] for token in upper if opens[token]]
            begun = False
            for token in lower if len(edges) > 1 else ():
                under = any(abs(x0[token] - edge) < near for edge in edges)
                if opens[token]:
                    begun = under
                elif begun and under:
                    opens[token] = True

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def bares(self) -> list[str]:
        return [bare(text) for text in self.texts]

    @cached_property
    def row_gaps(self) -> Floats:
        """From the row above to each row, in text heights. The first row of a page has an infinite one."""
        levels = np.add.reduceat(self.y, self.row_starts) / np.bincount(self.row)
        gaps: Floats = np.diff(levels, prepend=0) / self.height
        gaps[np.diff(self.page[self.row_starts], prepend=-1) != 0] = np.inf
        return gaps

    def readings(self, column: Field) -> list[Reading]:
        """Every stretch that can be read as a value of a typed column."""
        kind = Field(
            column.type,
            column.type,
            choices=column.choices,
            units=column.units,
            credits_positive=column.credits_positive,
        )
        if kind not in self._readings:
            found = list(find(kind, self.text, self.conventions))
            firsts = (np.searchsorted(self.starts, [one.start for one in found], "right") - 1).tolist()
            ends = np.searchsorted(self.starts, [one.end for one in found]).tolist()
            self._readings[kind] = [
                Reading(range(first, end), Span(one.start, one.end), one.canonical)
                for first, end, one in zip(firsts, ends, found, strict=True)
            ]
        return self._readings[kind]

    def could_be(self, column: Field) -> Flags:
        """The tokens that can be part of a column's value."""
        possible = np.full(len(self), is_free(column) and not column.keyed)
        if not is_free(column) and not column.keyed:
            possible[[token for reading in self.readings(column) for token in reading.tokens]] = True
        return possible

    def value_of(self, reading: Reading) -> Value:
        spans = self._spans(reading.tokens)
        last = reading.tokens[-1]
        spans[0] = spans[0]._replace(start=spans[0].start + reading.span.start - int(self.starts[reading.tokens[0]]))
        spans[-1] = spans[-1]._replace(
            end=min(spans[-1].end, self.origins[last] + reading.span.end - int(self.starts[last]))
        )
        return Value(reading.canonical, self.document.printed(spans), self.document.places(spans))

    def words_as_value(self, column: Field, tokens: Sequence[int]) -> Value | None:
        if any(runs_leftward(self.texts[token]) for token in tokens):
            tokens = sorted(tokens, key=lambda token: (self.row[token], self.origins[token]))
        spans = self._spans(tokens)
        printed = self.document.printed(spans)
        canonical = parse(column, printed, self.conventions)
        return Value(canonical, printed, self.document.places(spans)) if canonical else None

    def _spans(self, tokens: Sequence[int]) -> list[Span]:
        spans: list[Span] = []
        for token in tokens:
            start, end = self.origins[token], self.origins[token] + len(self.texts[token])
            if spans and 0 <= start - spans[-1].end <= 1 and not self.document.text[spans[-1].end : start].strip():
                start = spans.pop().start
            spans.append(Span(start, end))
        return spans

    @cached_property
    def _viewed(self) -> Floats:
        """Each token's box as a viewer shows the page, which is how places are given."""
        words = self.document.words
        return np.array(
            [
                words[word].box if text == words[word].text else self.document.places(self._spans([token]))[0].box
                for token, (word, text) in enumerate(zip(self.word.tolist(), self.texts, strict=True))
            ]
        ).reshape(-1, 4)

    def tokens_at(self, places: Sequence[Place]) -> list[int]:
        """The tokens under the places. A place may be a whole region or a part of a word."""
        found: list[int] = []
        for page, box in places:
            first, end = np.searchsorted(self.page, [page, page + 1]).tolist()
            low, high = self._viewed[first:end, :2], self._viewed[first:end, 2:]
            centres = (low + high) / 2
            under = ((centres >= box[:2]) & (centres <= box[2:])).all(1)
            if not under.any():
                under = ((low <= box.centre) & (high >= box.centre)).all(1)
            found += (np.flatnonzero(under) + first).tolist()
        return found
