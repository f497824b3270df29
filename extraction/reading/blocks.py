"""Blocks in reading order: columns of prose one after the other; forms, tables and receipts row by row."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from statistics import median

from fieldmark.extraction.reading.lines import AMOUNT, Borders, Line

Block = list[Line]

SAME_ROW = 0.5
"""In heights of the text, like the next three."""
LINE_PITCH = 1.75
MID_SENTENCE = 2.3
DOUBLE_SPACED = 2.8
LONGEST_ADDRESS = 8

_POSTCODE = re.compile(
    r"^(?:[A-Z]{1,2}[- ])?\d{4,5}(?: ?[A-Z]{2}|-\d{3})? [^\W\d]{3,}\D*$"  # 80333 München, 1012 AB Amsterdam
    r"|[^\W\d]{2}[,.]? \d{5}(?:-\d{4})?$"  # Flint, MI 48504
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]$"  # London EC1A 1BB, Ottawa K1A 0B1
)
_LETTER = re.compile(r"[^\W\d_]")


def find_blocks(lines: list[Line], borders: Borders, *, right_to_left: bool) -> Iterator[Block]:
    """`lines` run from top to bottom."""
    stacks = _stacks(lines, borders)
    if parts := _columns(lines, stacks, right_to_left):
        for part in filter(None, parts):
            yield from find_blocks(part, borders, right_to_left=right_to_left)
        return
    rows = _Rows(lines)
    addresses = {line for stack in stacks if _is_address(stack, rows) for line in stack}
    blocks = [block for stack in stacks for block in _cells(stack, rows, addresses)]
    yield from sorted(blocks, key=lambda block: (rows.number[block[0]], -block[0].x1 if right_to_left else block[0].x0))


class _Rows:
    """Lines that stand side by side."""

    def __init__(self, lines: list[Line]) -> None:
        rows: list[list[Line]] = []
        for line in lines:
            row = rows[-1] if rows else []
            middle = row[len(row) // 2] if row else line
            low, high = sorted((line.height, middle.height))
            near = line.y - middle.y < min(0.65 * high, low)
            if row and near and not any(line.x0 < each.x1 and each.x0 < line.x1 for each in row):
                row.append(line)
            else:
                rows.append([line])
        self.number = {line: number for number, row in enumerate(rows) for line in row}
        self.of = {line: row for row in rows for line in row}
        pairs = [pair for row in rows for pair in pairwise(sorted(row, key=attrgetter("x0")))]
        self.right = dict(pairs)
        self.left = {right: left for left, right in pairs}


def _stacks(lines: list[Line], borders: Borders) -> list[Block]:
    """Lines that stand close under each other, each with no rival for the place."""
    below: dict[Line, list[Line]] = {}
    above: dict[Line, int] = {}
    for index, upper in enumerate(lines):
        found: list[Line] = []
        reach, x0, x1 = upper.y + DOUBLE_SPACED * upper.height, upper.x0, upper.x1
        for after in range(index + 1, len(lines)):
            lower = lines[after]
            if lower.y > reach:
                break
            if lower.x0 < x1 and x0 < lower.x1 and lower.y - upper.y > SAME_ROW * upper.height:
                found.append(lower)
                above[lower] = above.get(lower, 0) + (lower.y - upper.y < LINE_PITCH * upper.height)
                reach = min(reach, lower.y + SAME_ROW * lower.height)
        below[upper] = found
    pairs = [(upper, found[0]) for upper, found in below.items() if len(found) == 1 and above[found[0]] <= 1]
    pitches = [(lower.y - upper.y) / upper.height for upper, lower in pairs if _is_sentence_like(upper)]
    pitch = max(LINE_PITCH, 1.15 * median(pitches)) if len(pitches) >= 5 else LINE_PITCH
    stack_of: dict[Line, Block] = {}
    stacks = []
    follows = {}
    for upper, lower in pairs:
        low, high = sorted((upper.height, lower.height))
        reach = max(pitch, MID_SENTENCE) if lower.text[0].islower() and _is_sentence_like(upper) else pitch
        if lower.y - upper.y < reach * (low + high) / 2 and high < 1.45 * low and not borders.under(upper, lower):
            follows[lower] = upper
    for line in lines:
        if line in follows:
            stack_of[line] = stack_of[follows[line]]
        else:
            stack_of[line] = []
            stacks.append(stack_of[line])
        stack_of[line].append(line)
    return stacks


def _is_sentence_like(line: Line) -> bool:
    return line.x1 - line.x0 > 11 * line.height and len(_LETTER.findall(line.text)) > 0.65 * len(line.text)


def _is_prose(stack: Block) -> bool:
    """Most lines are full of words, and reach the margin."""
    if len(stack) < 3:
        return False
    width = max(line.x1 - line.x0 for line in stack)
    full = [line for line in stack[:-1] if line.x1 - line.x0 > 0.8 * width and _is_sentence_like(line)]
    # The rows of a table start with capitals or figures; most lines of a paragraph start in mid-sentence.
    running = sum(not (line.text[0].isupper() or line.text[0].isdigit()) for line in stack[1:])
    return len(full) >= max(2, 0.6 * (len(stack) - 1)) and running >= 0.4 * (len(stack) - 1)


def _is_address(stack: Block, rows: _Rows) -> bool:
    return (
        1 < len(stack) <= LONGEST_ADDRESS
        and any(_POSTCODE.search(line.text) for line in stack[1:])
        and 2 * sum(_has_amount(rows.of[line]) for line in stack) <= len(stack)
    )


def _columns(lines: list[Line], stacks: list[Block], right_to_left: bool) -> list[list[Line]] | None:
    """What is above, in and below the first two columns of prose."""
    prose = [stack for stack in stacks if _is_prose(stack)]
    for left in prose:
        edge = max(line.x1 for line in left)
        beside = [stack for stack in prose if stack[0].y < left[-1].y and left[0].y < stack[-1].y]
        starts = [start for stack in beside if (start := min(line.x0 for line in stack)) > edge]
        if not starts:
            continue
        gutter = (edge + min(starts)) / 2
        crossing = [line.y for line in lines if line.x0 < gutter < line.x1]
        top = max((y for y in crossing if y < left[0].y), default=float("-inf"))
        bottom = min((y for y in crossing if y > left[-1].y), default=float("inf"))
        inside = [line for line in lines if top < line.y < bottom]
        spanned = [line.y for stack in prose for line in stack if top < line.y < bottom]
        inside = _unbroken(inside, min(spanned), max(spanned))
        sides = [[line for line in inside if (line.x0 < gutter) == side] for side in (not right_to_left, right_to_left)]
        if all(sides):
            return [lines[: lines.index(inside[0])], *sides, lines[lines.index(inside[-1]) + 1 :]]
    return None


def _unbroken(lines: list[Line], top: float, bottom: float) -> list[Line]:
    """The lines between two heights, with the headings and last lines that join on, but not a header or a footer."""
    groups = [[lines[0]]]
    for upper, lower in pairwise(lines):
        if lower.y - upper.y > DOUBLE_SPACED * upper.height and not top <= upper.y < bottom:
            groups.append([])
        groups[-1].append(lower)
    return [line for group in groups if group[0].y <= bottom and top <= group[-1].y for line in group]


def _cells(stack: Block, rows: _Rows, addresses: set[Line]) -> Iterator[Block]:
    """A stack may be one paragraph or address, or a table's column with a cell in every row."""
    labelled = sum(line in rows.left and rows.left[line] not in addresses for line in stack)
    whole = _is_prose(stack) or (stack[0] in addresses and labelled < max(2, 0.6 * len(stack)))
    margin = max(line.x1 for line in stack)
    block = [stack[0]]
    for lower in stack[1:]:
        if _new_paragraph(block, lower, margin) or not (whole or _goes_on(block, lower, rows, margin)):
            yield block
            block = []
        block.append(lower)
    yield block


def _new_paragraph(block: Sequence[Line], lower: Line, margin: float) -> bool:
    upper = block[-1]
    if not upper.text.endswith((".", "!", "?", "。")) or margin - upper.x0 < 20 * upper.height:
        return False
    indented = len(block) > 1 and lower.x0 - upper.x0 > 0.8 * upper.height and lower.x1 > margin - 4 * upper.height
    return indented or margin - upper.x1 > lower.marks[0].length + 3 * upper.height


def _goes_on(block: Sequence[Line], lower: Line, rows: _Rows, margin: float) -> bool:
    """Whether a line is the rest of the cell above it, and not a cell of the next row."""
    first, upper = block[0], block[-1]
    beside_first, beside_lower = len(rows.of[first]) - 1, len(rows.of[lower]) - 1
    if not beside_first:
        return not beside_lower
    if beside_lower >= beside_first or 2 * beside_lower > beside_first + 1 or _has_amount(rows.of[lower]):
        return False
    if AMOUNT.fullmatch(upper.text) or not _LETTER.search(upper.text) or upper.text.endswith(":"):
        return False
    if first in rows.right and lower.x1 > rows.right[first].x0:
        return False
    aligned = abs(lower.x0 - upper.x0) < upper.height
    full = upper.x1 + lower.marks[0].length + upper.height > margin
    if _has_amount(rows.of[first]):
        return (aligned and beside_first > 1) or (full and len(upper.marks) > 1) or lower.x0 > upper.x0 + upper.height
    is_value = first in rows.left and lower not in rows.left and aligned
    return is_value or (full and (len(upper.marks) > 2 or lower.text[0].islower() or upper.text.endswith("-")))


def _has_amount(row: Sequence[Line]) -> bool:
    return any(AMOUNT.fullmatch(line.text) for line in row)
