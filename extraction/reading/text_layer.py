"""The words that a PDF page holds as text, with its filled fields and typed annotations."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pymupdf

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.reading.marks import Mark

# Fonts declare heights that have little to do with their ink. These suit nearly all, in font sizes from the baseline.
ASCENT = 0.78
DESCENT = 0.2

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_LIGATURES
_PAINTED = pymupdf.mupdf.FZ_STEXT_FILLED | pymupdf.mupdf.FZ_STEXT_STROKED
_BOLD = re.compile("bold|black|heavy|demi|^cmbx|^sfbx", re.IGNORECASE)
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_SYMBOL_BOXES = {
    "wingdings2": dict.fromkeys("\xa3*", UNTICKED) | dict.fromkeys("QRSTOP", TICKED),
    "wingdings": dict.fromkeys("\xa8opqr", UNTICKED) | dict.fromkeys("x\xfd\xfe", TICKED) | {"\xfb": "✗", "\xfc": "✓"},
    "zapfdingbats": dict.fromkeys("opqr", UNTICKED) | {"3": "✓", "4": "✔", "5": "✕", "6": "✖", "7": "✗", "8": "✘"},
}


class TextLayer(NamedTuple):
    shown: list[Mark]
    hidden: list[Mark]
    """Invisible text, which an earlier OCR laid over a scan."""
    pictures: list[dict[str, Any]]
    """As PyMuPDF's `get_image_info` gives them."""


def as_shown(page: pymupdf.Page) -> tuple[float, ...]:
    """A matrix. PyMuPDF gives places as they are before /Rotate, and its `rotation_matrix` leaves out /UserUnit."""
    width, height = page.rect.width, page.rect.height
    turns = (1, 0, 0, 1, 0, 0), (0, 1, -1, 0, width, 0), (-1, 0, 0, -1, width, height), (0, -1, 1, 0, 0, height)
    return turns[int(page.rotation) // 90]


def read_text_layer(page: pymupdf.Page) -> TextLayer:
    # Most pages have no pictures, and are gone through once. Asking for the spans would decode any that there are.
    text = page.get_textpage(flags=_FLAGS | pymupdf.TEXT_PRESERVE_IMAGES)
    if pictures := text.extractIMGINFO():
        text = page.get_textpage(flags=_FLAGS)
    lines = {
        (block["number"], number): line
        for block in text.extractDICT()["blocks"]
        for number, line in enumerate(block.get("lines", ()))
    }
    words: dict[tuple[int, int], list[Any]] = {}
    for word in text.extractWORDS():
        words.setdefault(word[5:7], []).append(word)
    if any(_ALEF_LAM.search(word[4]) for line_words in words.values() for word in line_words):
        _mend_ligatures(text, words)
    layer = TextLayer([], [], pictures)
    matrix, rotation = as_shown(page), page.rotation
    for run, (key, line_words) in enumerate(words.items()):
        if line := lines.get(key):
            for mark, shown in _marks(line, line_words, run, matrix, rotation):
                (layer.shown if shown else layer.hidden).append(mark)
    return layer


def _mend_ligatures(text: pymupdf.TextPage, words: dict[tuple[int, int], list[Any]]) -> None:
    """MuPDF turns a line from right to left letter by letter, and so also the two letters of the glyph for lam-alef."""
    for block in text.extractRAWDICT()["blocks"]:
        for number, line in enumerate(block.get("lines", ())):
            letters = [letter for span in line["spans"] for letter in span["chars"]]
            read, meant = "".join(letter["c"] for letter in letters), [letter["c"] for letter in letters]
            for pair in _ALEF_LAM.finditer(read):
                x0, y0, x1, y1 = letters[pair.start()]["bbox"]
                if min(x1 - x0, y1 - y0) < 0.01:
                    meant[pair.start() : pair.end()] = pair[0][::-1]
            spellings = dict(zip(read.split(), "".join(meant).split(), strict=True))
            for index, word in enumerate(line_words := words.get((block["number"], number), [])):
                line_words[index] = (*word[:4], spellings.get(word[4], word[4]), *word[5:])


def _marks(
    line: dict[str, Any], words: list[Any], run: int, matrix: tuple[float, ...], rotation: int
) -> Iterator[tuple[Mark, bool]]:
    """Words come without fonts and spans without words; asking for single characters would take three times as long."""
    a, b, c, d, e, f = matrix
    cos, sin = line["dir"]
    angle = round(math.degrees(math.atan2(sin, cos)) + rotation, 1) % 360
    spans = line["spans"]
    ends, passed = [], 0
    for each in spans:
        passed += len("".join(each["text"].split()))
        ends.append(passed)
    index, passed, span = 0, 0, None
    for x0, y0, x1, y1, text, *_ in words:
        while index + 1 < len(spans) and passed + len(text) // 2 >= ends[index]:
            index += 1
        passed += len(text)
        if span is not spans[index]:
            span = spans[index]
            size, ascender, descender = span["size"], span["ascender"], span["descender"]
            extent = max(ascender - descender, 1e-3)
            lift = (ascender + descender) / 2 / extent
            bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD or _BOLD.search(span["font"]))
            shown = bool(span["alpha"] and span["char_flags"] & _PAINTED)
            left, top, right, bottom = span["bbox"]
            below = (span["origin"][1] - (top + bottom) / 2) * cos - (span["origin"][0] - (left + right) / 2) * sin
            mirrored = below < -0.1 * size and abs(below + lift * extent * size) < 0.1 * size and not line["wmode"]
            symbols = _symbols(span["font"])
        if abs(cos) >= abs(sin):
            length = (x1 - x0 - extent * size * abs(sin)) / abs(cos)
            height = (y1 - y0 - length * abs(sin)) / abs(cos)
        else:
            length = (y1 - y0 - extent * size * abs(cos)) / abs(sin)
            height = (x1 - x0 - length * abs(cos)) / abs(sin)
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        if not line["wmode"] and 0.5 * size < height:
            # The size of text that is stretched along its line, as OCR layers are, is not its height.
            em = min(height / max(extent, 1), 1.5 * size)
            drop = (lift * height - (ASCENT - DESCENT) / 2 * em) * (-1 if mirrored else 1)
            x, y, height = x - drop * sin, y + drop * cos, (ASCENT + DESCENT) * em
        if symbols:
            text = "".join(symbols.get(chr(ord(each) & 0xFF), each) if _is_coded(each) else each for each in text)
        x, y = a * x + c * y + e, b * x + d * y + f
        yield Mark(text, x, y, max(length, 0.1), max(height, 0.1), angle, run, 1.0, bold, False, mirrored), shown


def _symbols(font: str) -> dict[str, str] | None:
    if "ding" not in font.lower():
        return None
    name = re.sub(r"\W", "", font).lower()
    return next((boxes for family, boxes in _SYMBOL_BOXES.items() if family in name), None)


def _is_coded(character: str) -> bool:
    """Symbol fonts give their own codes, plain or moved into the private area."""
    return ord(character) >> 8 in (0, 0xF0)
