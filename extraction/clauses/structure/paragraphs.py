"""Lines joined into paragraphs, across columns and pages, each with its number."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.structure.lines import Line, printed
from fieldmark.extraction.document import Word
from fieldmark.extraction.reading.running_text import ends_sentence

LONGEST_HEADING = 14
"""In words."""

_ROMAN = r"(?:[IVXL]{1,7}|[ivxl]{1,7})"
_DIVISION = "|".join(sorted(word for word in vocabulary.DIVISIONS if not word.endswith("s")))
_NUMBER = re.compile(
    rf"(?:(?P<named>(?:(?=[^a-z])(?i:{_DIVISION})\.? |§ ?)"
    rf"(?:\d{{1,3}}(?:\.\d\d?)*[a-zº]?|[IVXL]{{1,7}})[.:)]?(?: ?[-–—:])?)"
    r"|(?P<chinese>第[一二三四五六七八九十百\d]+[条章])"
    rf"|(?P<item>\((?:\d\d?|[A-Za-z]|{_ROMAN}|([a-z])\4)\)|(?:\d\d?|[A-Za-z]|{_ROMAN})\)|[•●▪◦·■*–-])"
    rf"|(?P<dotted>(?:\d{{1,3}}|[A-Za-z]|{_ROMAN})\.|\d\d?(?:\.\d\d?)+\.?)"
    r"|(?P<bare>\d\d?))(?: |$|(?<=[条章]))"
)
_LEADS_ON = vocabulary.DIVISIONS | {"in", "of", "to", "under", "this", "with", "by", "see", "gemäß", "nach", "dans"}
"""What follows one of these is a cross-reference."""
_LIST_GOES_ON = re.compile(r"(?:[;:]|[;,] (?:and|or|and/or|und|oder|et|ou|y|o))$")


@dataclass
class Paragraph:
    number: str
    lines: list[Line] = field(default_factory=list)

    @property
    def words(self) -> list[tuple[int, Word]]:
        """With their pages, and without the number."""
        words = [(line.page, word) for line in self.lines for word in line.words]
        left = len(self.number.replace(" ", ""))
        while words and left >= len(words[0][1].text):
            left -= len(words.pop(0)[1].text)
        return words


def is_title(words: Sequence[Word]) -> bool:
    """Short, and bold or with a capital on every word that matters."""
    if not 0 < len(words) <= LONGEST_HEADING:
        return False
    if all(word.bold for word in words) or printed(words).isupper():
        return len(words) <= 8 or not words[-1].text.endswith(".")
    texts = [text for word in words if (text := word.text.strip("“”\"'()[].,;:"))[:1].isalpha()]
    small = [text for text in texts if not text[0].isupper()]
    verbs = vocabulary.MODALS | {"is", "are", "has", "ist", "sind", "hat", "wird", "est"}
    fits = all((len(text) <= 3 or text in vocabulary.STOP_WORDS or text == "against") for text in small)
    return bool(texts) and texts[0][0].isupper() and fits and not verbs.intersection(small)


def paragraphs(lines: list[Line]) -> list[Paragraph]:
    margins = _margins(lines)
    found: list[Paragraph] = []
    index = 0
    while index < len(lines):
        if found and (skipped := _interruption(found[-1], lines, index, margins)):
            index += skipped
            found[-1].lines.append(lines[index])
        else:
            line = lines[index]
            number = _number(line, lines[index + 1] if index + 1 < len(lines) else None)
            if found and _goes_on(found[-1], line, number, margins):
                if number and not found[-1].words:
                    found[-1].number += " " + number
                found[-1].lines.append(line)
            else:
                found.append(Paragraph(number, [line]))
        index += 1
    return found


def _number(line: Line, after: Line | None) -> str:
    found = _NUMBER.match(line.text)
    if not found:
        return ""
    rest = line.text[found.end() :] or (after.text if after else "")
    if found["bare"]:
        alone = len(line.words) == 1 and after is not None and after.row == line.row
        return found["bare"] if rest[:1].isupper() and (alone or is_title(line.words[1:])) else ""
    if (found["named"] or (found["dotted"] or "a")[0].isdigit()) and (rest[:1].islower() and found[0][-2:] != ". "):
        return ""
    more = _NUMBER.match(line.text, found.end())
    return line.text[: more.end() if more and more["item"] else found.end()].strip()


def _margins(lines: list[Line]) -> dict[Line, float]:
    """How far to the right each line could have run."""
    blocks: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        blocks[line.block].append(line)
    prose = [
        (min(line.x0 for line in block), max(line.x1 for line in block))
        for block in blocks.values()
        if len(block) > 1 and any(len(line.text) >= 25 for line in block)
    ]
    margins: dict[Line, float] = {}
    for block in blocks.values():
        right = max(line.x1 for line in block)
        if len(block) < 4 or sum(len(line.text) for line in block) < 25 * len(block):
            around = sorted(x1 for x0, x1 in prose if x0 - 0.1 < block[0].x0 < x1)
            right = max(right, around[len(around) * 3 // 4] if around else 0.85)
        margins |= dict.fromkeys(block, right)
    return margins


def _is_full(line: Line, after: Line, margins: dict[Line, float]) -> bool:
    """Whether the next word would not have fitted. Lines wrapped by counting letters are ragged, hence the slack."""
    needed = (after.x1 - after.x0) * len(after.words[0].text) / len(after.text)
    return margins[line] - line.x1 < needed + 0.16 * (margins[line] - line.x0)


def _goes_on(paragraph: Paragraph, line: Line, number: str, margins: dict[Line, float]) -> bool:
    last = paragraph.lines[-1]
    words = [word for _, word in paragraph.words] if len(paragraph.lines) <= 3 else None
    if words == []:
        return not number or line.row == last.row
    same_block, full = line.block == last.block, _is_full(last, line, margins)
    ended = ends_sentence(last.words[-1], line.words[0]) or bool(number and last.text[-1] == ".")
    titled = words is not None and is_title(words)
    if number:
        if full and not ended and last.words[-1].text.casefold() in _LEADS_ON:
            return True
        if ended or titled or not full:
            return False
        # A number at the start of a line may have got there by chance: "thirty / (30) days", "Section / 4. The".
        if _LIST_GOES_ON.search(last.text):
            return (same_block or line.page != last.page) and number[0] == "(" and line.x0 < last.x0 + last.height
        return same_block or number[0] == "("
    if last.words[-1].tight and full and not ended:
        return True
    if line.text[0].islower() and (same_block or last.text[-1] not in ".:"):
        return same_block or full or not titled
    if line.row == last.row:
        return not ended and not titled and len(last.words) + len(line.words) >= 6
    if titled and last.words[-1].bold != line.words[0].bold:
        return False
    if same_block:
        return full or not (ended or titled or last.text[-1] in ":;" or len(last.words) < 5 or is_title(line.words))
    if is_title(line.words) and line.words[0].bold and not last.words[-1].bold:
        return False
    if words is None or len(words) >= 15:
        return (last.text[-1].isalpha() and not is_title(line.words)) or (full and not ended and last.text[-1] != ":")
    near = line.page != last.page or line.y0 - last.y1 < last.height or len(last.words) >= 10
    return full and near and not ended and not titled and last.text[-1] != ":"


def _interruption(paragraph: Paragraph, lines: list[Line], index: int, margins: dict[Line, float]) -> int:
    """How many lines stand in the middle of a sentence that goes on in the next page: a footer or header seen once."""
    last = paragraph.lines[-1]
    if last.text[-1] in ".:;!?" or len(last.words) < 6 or lines[index].block == last.block:
        return 0
    for skipped, line in enumerate(lines[index : index + 5]):
        if line.text[0].islower() and not _NUMBER.match(line.text):
            starts_block = skipped and line.block != lines[index + skipped - 1].block
            return skipped if starts_block and line.page != last.page and _is_full(last, line, margins) else 0
        if len(line.words) > LONGEST_HEADING or (line.text[-1] in ".:;," and not is_title(line.words)):
            break
    return 0
