"""Dealing the words of a printed row out to a table's columns, when she marks the row in one stroke."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from fieldmark.extraction.answers import Answer, Row
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import upright
from fieldmark.review.desk.printed import Print


def divide(printed: Print, columns: Mapping[str, Field], words: Sequence[int]) -> Row:
    """Empty unless the words stand in several columns."""
    document = printed.document
    lines = [list(line) for _, line in groupby(words, lambda word: document.words[word].line)]
    if len(lines) < 2:
        return {}
    turns = document.pages[document.page_of[words[0]]].quarter_turns
    lines.sort(key=lambda line: upright(document.words[line[0]].box, turns).x0)
    texts = [(line, document.printed(document.spans(line))) for line in lines]
    figures = [(line, text) for line, text in texts if _is_figure(text) and "%" not in text]
    wordy = [line for line, text in texts if not _is_figure(text)]
    cells: dict[str, Answer] = {}

    def deal(line: Sequence[int], names: Sequence[str]) -> None:
        for name in names:
            if name not in cells and (value := printed.read(columns[name], document.spans(line))):
                cells[name] = (value,)
                return

    def of_type(*types: str) -> list[str]:
        return [name for kind in types for name, column in columns.items() if column.type == kind]

    if not figures:
        return {}
    if wordy:
        # A wrapped description is several lines, one under the other.
        longest = max(wordy, key=len)
        edge = upright(document.words[longest[0]].box, turns)
        under = [line for line in wordy if abs(upright(document.words[line[0]].box, turns).x0 - edge.x0) < edge.height]
        deal(sorted(word for line in under for word in line), of_type("text"))
        for line in wordy:
            if line not in under:
                deal(line, of_type("date", "choice", "code", "text"))
    # A total stands last and is seldom left out, so figures are dealt from the right. A row's own number, at the
    # far left, then finds the quantity taken.
    for line, text in reversed(figures):
        money = sum(map(str.isdigit, text)) > 2 and not any(char.islower() for char in text)
        kinds = ("amount", "number") if money or line is figures[-1][0] else ("number",)
        deal(
            line,
            of_type("date") + [name for kind in kinds for name in of_type(kind)[::-1]] + of_type("measure", "code"),
        )
    return cells


def _is_figure(text: str) -> bool:
    """Such as 12.50, 2 x or 3 pcs."""
    return any(map(str.isdigit, text)) and sum(map(str.isalpha, text)) <= 3
