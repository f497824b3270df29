"""A document's lines, without its headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.document import Document, Word
from fieldmark.extraction.layout import Layout

EDGE_ROWS = 3
"""A header or footer has at most so many rows."""
MARGIN = 0.085
"""Of the page's height."""
WIDEST_SPACE = 4
"""In heights of the line."""
SAME_PLACE = 0.06
"""In page widths. A scanner shifts each page a little."""

_NO_SPACE_AFTER = re.compile("[\u3000-\u30ff\u3400-\u9fff，；：]")
_PAGE = rf"(?:{'|'.join(sorted(vocabulary.PAGES))})\.? ?"
_OF = r" ?(?:of|von|de|sur|van|di|из|/) ?\d{1,3}"
_PAGE_NUMBER = re.compile(
    rf"[-–—(\[ ]*(?:{_PAGE})?(?:(?:[a-z]-)?\d{{1,3}}|[ivx]{{1,4}})(?:{_OF})?[-–—\] ]*|第 ?\d+ ?页.*", re.IGNORECASE
)
_NAMES_PAGE = re.compile(rf"\b{_PAGE}\d{{1,3}}(?:{_OF})?$|^{_PAGE}\d{{1,3}}\b|[-–—|·] \d{{1,3}}(?:{_OF})?$", re.I)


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
    layout = Layout(document)
    row_of = {line: number for number, row in enumerate(layout.rows) for line in row}
    lines = []
    for number, (span, (x0, y0, x1, y1)) in enumerate(zip(layout.lines, layout.line_boxes.tolist(), strict=True)):
        words = list(document.words[span.start : span.stop])
        if _NO_SPACE_AFTER.match(words[-1].text[-1]):
            words[-1] = words[-1]._replace(tight=True)
        page, block = document.page_of[span.start], int(layout.block[span.start])
        lines.append(Line(words, page, row_of[number], block, x0, y0, x1, y1, printed(words)))
    furniture = _furniture(document, lines)
    return _mended([line for line in lines if line not in furniture])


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


def _furniture(document: Document, lines: list[Line]) -> set[Line]:
    rows = [list(row) for _, row in groupby(sorted(lines, key=lambda line: line.row), lambda line: line.row)]
    block_sizes = Counter(line.block for line in lines)
    usual_height = median(line.height for line in lines for _ in line.words) if lines else 0
    found: set[Line] = set()
    repeated: dict[str, list[Line]] = defaultdict(list)
    for number, on_page in groupby(rows, lambda row: row[0].page):
        page, page_rows = document.pages[number], list(on_page)
        height = page.width / page.height if page.quarter_turns % 2 else page.height / page.width
        numbered = [
            index
            for index, row in enumerate(page_rows)
            if len(row) == 1
            and _PAGE_NUMBER.fullmatch(row[0].text)
            and (block_sizes[row[0].block] == 1 or index in (0, len(page_rows) - 1))
        ]
        found.update(page_rows[index][0] for index in numbered)
        for index, row in enumerate(page_rows):
            from_edge = min(index, len(page_rows) - 1 - index)
            # A file printed from the web has its old page breaks anywhere, with the old footers around them.
            if from_edge >= EDGE_ROWS and all(abs(index - other) > 2 for other in numbered):
                continue
            for line in row:
                if block_sizes[line.block] > EDGE_ROWS and from_edge:
                    continue
                repeated[_pattern(line.text)].append(line)
                in_margin = not MARGIN < (line.y0 + line.y1) / 2 / height < 1 - MARGIN
                apart = block_sizes[line.block] == 1 and not line.text.endswith((".", ":", ";", ","))
                small = line.height < 0.88 * usual_height and not page.scanned
                if in_margin and apart and (small or _NAMES_PAGE.search(line.text)):
                    found.update(row)
    for same in repeated.values():
        found.update(_running(same, len(document.pages), block_sizes))
    for row in rows:
        if not found.isdisjoint(row):
            found.update(line for line in row if _PAGE_NUMBER.fullmatch(line.text))
    return found


def _pattern(text: str) -> str:
    """What stays the same from page to page. The number of a chapter or an annex is not a page's."""
    first = text.split()[0].casefold().rstrip(".")
    if first in vocabulary.DIVISIONS | vocabulary.ANNEXES | {"§"} and len(text.split()) <= 2:
        return text
    return re.sub(r"\W+", "", re.sub(r"\d+", "0", text.casefold())) if any(map(str.isalpha, text)) else text


def _running(same: list[Line], pages: int, block_sizes: Counter[int]) -> list[Line]:
    """Of lines that say the same near the edges of pages, those that do so too regularly for chance."""
    if len(same) < 2 or len(same[0].text) < 5:
        return []
    alone = [line for line in same if block_sizes[line.block] <= EDGE_ROWS]
    if len({line.page for line in alone}) >= max(3, pages / 2):
        return same
    level = [
        line
        for line in same
        if any(other.page != line.page and abs(other.y0 - line.y0) < SAME_PLACE for other in same[:12])
    ]
    enough = len({line.page for line in level}) >= (2 if alone and pages <= 6 else max(3, pages / 3))
    return level if enough else []
