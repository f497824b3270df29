"""A document's lines, without its headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fieldmark.extraction.document import Document, Word
from fieldmark.extraction.layout import Layout
from fieldmark.extraction.reading.furniture import furniture

WIDEST_SPACE = 4
"""In heights of the line."""

_NO_SPACE_AFTER = re.compile("[\u3000-\u30ff\u3400-\u9fff，；：]")


@dataclass(frozen=True, eq=False)
class Line:
    """Its box is upright, and in page widths."""

    words: Sequence[Word]
    page: int
    row: int
    """Counts through the document, from top to bottom."""
    block: int
    x0: float
    y0: float
    x1: float
    y1: float
    text: str

    @property
    def height(self) -> float:
        return self.y1 - self.y0


def body_lines(document: Document) -> list[Line]:
    """In reading order."""
    layout, left_out = Layout(document), furniture(document)
    row_of = {line: number for number, row in enumerate(layout.rows) for line in row}
    lines = []
    for number, (span, (x0, y0, x1, y1)) in enumerate(zip(layout.lines, layout.line_boxes.tolist(), strict=True)):
        if span.start in left_out:
            continue
        words = list(document.words[span.start : span.stop])
        if _NO_SPACE_AFTER.match(words[-1].text[-1]):
            words[-1] = words[-1]._replace(tight=True)
        page, block = document.page_of[span.start], int(layout.block[span.start])
        lines.append(Line(words, page, row_of[number], block, x0, y0, x1, y1, printed(words)))
    return _mended(lines)


def _mended(lines: list[Line]) -> list[Line]:
    """A justified line may have gaps so wide that it was read as cells, and some of them out of turn."""
    rows: dict[int, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.x0):
        rows[line.row].append(line)
    whole = {line: line for line in lines}
    for number, (first, *rest) in rows.items():
        near = [line for row in range(number - 2, number + 3) for line in rows.get(row, ()) if len(line.words) >= 5]
        for piece in rest:
            left = whole[first]
            bridged = any(
                line.page == left.page
                and abs(line.y0 - left.y0) < 2 * left.height
                and line.x0 < left.x1 < piece.x0 < line.x1
                for line in near
            )
            if bridged and len(piece.words) <= 3 and piece.x0 - left.x1 < WIDEST_SPACE * left.height:
                words = [*left.words, *whole.pop(piece).words]
                whole[first] = replace(left, words=words, x1=piece.x1, text=printed(words))
            else:
                first = piece
    return list(whole.values())


def printed(words: Sequence[Word]) -> str:
    return "".join(word.text + " " * (not word.tight) for word in words).rstrip()
