"""Finds a document's headers, footers and page numbers. Light enough for any process to import."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from fieldmark.extraction.document import Document

_EDGE_ROWS = 3
"""A header or footer has at most so many rows."""
_MARGIN, _SAME_PLACE = 0.085, 0.045
"""In shares of the page's height. A scanner shifts each page a little."""
_SMALL_PRINT = 0.88
"""Of the usual height of a line."""
_FULL_LINE = 8
"""In words."""

_PAGE = r"(?:page|pg|p|seite|blatt|p[áa]g(?:ina)?|folha|fls?|blad(?:zijde)?|strona|стр(?:аница)?)\.? ?"
_OF = r" ?(?:of|von|de|sur|van|di|из|/) ?\d{1,3}"
_PAGE_NUMBER = re.compile(
    rf"[-–—(\[ ]*(?:{_PAGE})?(?:(?:[a-z]-)?\d{{1,3}}|[ivx]{{1,4}})(?:{_OF})?[-–—\] ]*|第 ?\d+ ?页.*", re.IGNORECASE
)
_NAMES_PAGE = re.compile(rf"\b{_PAGE}\d{{1,3}}(?:{_OF})?$|^{_PAGE}\d{{1,3}}\b|[-–—|·] \d{{1,3}}(?:{_OF})?$", re.I)
_NUMBERED_HEADING = re.compile(r"\S+ [\d.]+")
"""As "Article 4" or "Annex 2", which may head page after page and still belong to the text."""
_ENDS_PROSE = re.compile(r"\b[a-z]\w+\.$")


@dataclass(frozen=True, eq=False)
class _Line:
    words: range
    text: str
    page: int
    level: float
    """How far down the upright page its middle is, from 0 to 1."""
    height: float
    block_size: int
    """How many lines its block has."""


_Row = list[_Line]


def furniture(document: Document) -> set[int]:
    """The words of its headers, footers and page numbers."""
    pages = [_rows(lines) for lines in _lines(document) if lines]
    if not pages:
        return set()
    usual_height = median(line.height for rows in pages for row in rows for line in row for _ in line.words)
    found: set[_Line] = set()
    repeated: dict[str, list[_Line]] = defaultdict(list)
    for rows in pages:
        numbered = [index for index, row in enumerate(rows) if _numbers_the_page(row, index in (0, len(rows) - 1))]
        found.update(line for index in numbered for row in _with_its_header(rows, index) for line in row)
        for index, row in enumerate(rows):
            from_edge = min(index, len(rows) - 1 - index)
            # A file printed from the web has its old page breaks anywhere, with the old footers around them.
            if from_edge < _EDGE_ROWS or any(abs(index - other) <= 2 for other in numbered):
                for line in (line for line in row if line.block_size <= _EDGE_ROWS or not from_edge):
                    repeated[_pattern(line.text)].append(line)
                    small = line.height < _SMALL_PRINT * usual_height and not document.pages[line.page].scanned
                    if _stands_in_the_margin(line) and (small or _NAMES_PAGE.search(line.text)):
                        found.update(row)
    for same in repeated.values():
        found.update(_regular(same, len(document.pages)))
    beside = (line for rows in pages for row in rows if not found.isdisjoint(row) for line in row)
    found.update([line for line in beside if _PAGE_NUMBER.fullmatch(line.text)])
    return {word for line in found for word in line.words}


def _lines(document: Document) -> Iterator[list[_Line]]:
    """Of each page."""
    first = 0
    for number, page in enumerate(document.pages):
        printed = [list(words) for _, words in groupby(page.words, lambda word: word.line)]
        block_sizes, lines = Counter(words[0].block for words in printed), []
        for words in printed:
            box = words[len(words) // 2].box
            across, down = box.centre
            level = (down, 1 - across, 1 - down, across)[page.quarter_turns]
            height = box.width if page.quarter_turns % 2 else box.height
            text = "".join([word.text if word.tight else word.text + " " for word in words]).rstrip()
            lines.append(
                _Line(range(first, first + len(words)), text, number, level, height, block_sizes[words[0].block])
            )
            first += len(words)
        yield lines


def _rows(lines: list[_Line]) -> list[_Row]:
    """Lines that stand side by side, from top to bottom."""
    rows: list[_Row] = []
    for line in sorted(lines, key=lambda line: line.level):
        if not rows or line.level - rows[-1][0].level >= max(line.height, rows[-1][0].height) / 2:
            rows.append([])
        rows[-1].append(line)
    return rows


def _numbers_the_page(row: _Row, outermost: bool) -> bool:
    """A bare figure may as well be the last line of a paragraph."""
    if len(row) > 1 or not _PAGE_NUMBER.fullmatch(row[0].text):
        return False
    return outermost or row[0].block_size == 1 or bool(_NAMES_PAGE.search(row[0].text))


def _with_its_header(rows: list[_Row], index: int) -> list[_Row]:
    """A page number's row. Above "Page 2", a letter repeats its addressee and its date."""
    above = [line for row in rows[:index] for line in row]
    prose = (len(line.words) >= _FULL_LINE or line.text[0].islower() or _ENDS_PROSE.search(line.text) for line in above)
    heads_a_later_page = index <= _EDGE_ROWS and index < len(rows) - 1 and rows[0][0].page > 0
    is_header = heads_a_later_page and _NAMES_PAGE.search(rows[index][0].text) and not any(prose)
    return rows[0 if is_header else index : index + 1]


def _stands_in_the_margin(line: _Line) -> bool:
    apart = line.block_size == 1 and not line.text.endswith((".", ":", ";", ","))
    return apart and not _MARGIN < line.level < 1 - _MARGIN


def _pattern(text: str) -> str:
    """What stays the same from page to page."""
    if _NUMBERED_HEADING.fullmatch(text) and not _PAGE_NUMBER.fullmatch(text):
        return text
    return re.sub(r"\W+", "", re.sub(r"\d+", "0", text.casefold())) if any(map(str.isalpha, text)) else text


def _regular(same: list[_Line], pages: int) -> list[_Line]:
    """Of lines that say the same near the edges of pages, those that do so too regularly for chance."""
    if len(same) < 2 or len(same[0].text) < 5:
        return []
    alone = [line for line in same if line.block_size <= _EDGE_ROWS]
    if len({line.page for line in alone}) >= max(3, pages / 2):
        return same
    level = [
        line
        for line in same
        if any(other.page != line.page and abs(other.level - line.level) < _SAME_PLACE for other in same[:12])
    ]
    enough = len({line.page for line in level}) >= (2 if alone and pages <= 6 else max(3, pages / 3))
    return level if enough else []
