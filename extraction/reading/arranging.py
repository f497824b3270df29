"""From marks in any order and direction to a page of words in reading order."""

from collections.abc import Iterator, Sequence

from fieldmark.extraction.document import Page, Word
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.blocks import Block, find_blocks
from fieldmark.extraction.reading.lines import Borders, find_lines
from fieldmark.extraction.reading.marks import SAME_DIRECTION, Mark, Stroke, main_angle, turn_between
from fieldmark.extraction.reading.skew import levelled
from fieldmark.extraction.reading.spelling import filled_in, in_logical_order, reads_from_right, rejoined


def arrange(marks: Sequence[Mark], strokes: Sequence[Stroke], width: float, height: float, *, scanned: bool) -> Page:
    marks = filled_in([mark for mark in marks if 0 <= mark.x <= width and 0 <= mark.y <= height])
    directions = list(_directions(marks, scanned))
    blocks = [block for angle, level in directions for block in _blocks(level, angle, strokes)]
    words: list[Word] = []
    number = 0
    for block_number, block in enumerate(blocks):
        for line in block:
            ordered = in_logical_order(line.marks, line.text)
            for mark in ordered:
                x0, y0, x1, y1 = mark.box
                box = Box(
                    x0 / width if x0 > 0 else 0.0,
                    y0 / height if y0 > 0 else 0.0,
                    x1 / width if x1 < width else 1.0,
                    y1 / height if y1 < height else 1.0,
                )
                tight = mark.tight and mark is not ordered[-1]
                words.append(Word(mark.text, box, number, block_number, mark.confidence, mark.bold, tight))
            number += 1
    return Page(width, height, tuple(rejoined(words)), scanned, directions[0][0] if directions else 0.0)


def _directions(marks: Sequence[Mark], scanned: bool) -> Iterator[tuple[float, list[Mark]]]:
    """The main text first, then what runs another way, such as a stamp in the margin or a watermark."""
    while marks:
        angle = main_angle(marks)
        turns = {each: abs(turn_between(angle, each)) for each in {mark.angle for mark in marks}}
        reach = max(SAME_DIRECTION, min(turns.values()))
        level = [mark for mark in marks if turns[mark.angle] <= reach]
        marks = [mark for mark in marks if turns[mark.angle] > reach]
        yield levelled(level, angle, scanned=scanned), level


def _blocks(marks: Sequence[Mark], angle: float, strokes: Sequence[Stroke]) -> Iterator[Block]:
    borders = Borders(strokes, angle)
    lines = find_lines(marks, angle, borders)
    if 2 * sum([mark.mirrored for mark in marks]) > len(marks):
        lines.reverse()
        for line in lines:
            line.y = -line.y
    return find_blocks(lines, borders, right_to_left=reads_from_right("".join([line.text for line in lines])))
