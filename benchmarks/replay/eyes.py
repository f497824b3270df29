"""Finding a true value on the page. She has her own copy of the print, so that she warms nothing up for the window."""

import re
from bisect import bisect_right
from copy import copy
from itertools import accumulate

from PySide6.QtCore import QPointF

from fieldmark.app.window.workbench import Workbench
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk.printed import Print
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.desk.typing import Typing
from replay.truth import alike, letters


class Eyes:
    def __init__(self, bench: Workbench, sheet: Sheet) -> None:
        self._bench, self._sheet, self.document = bench, sheet, sheet.document
        self.printed = Print(sheet.document, sheet.schema.locale)
        words = [letters(word.text) for word in self.document.words]
        self._letters, self._starts = "".join(words), list(accumulate(map(len, words), initial=0))

    def trial(self, spot: Spot) -> Typing:
        """An editor in her head, which tells what the real one would offer."""
        sheet, desk = copy(self._sheet), self._bench.desk
        sheet.printed, sheet.drafts = self.printed, {}
        return Typing(sheet, spot, desk.typing.earlier if desk.typing else (), desk.project.lists)

    def prints_of(self, field: Field, wanted: str) -> list[range]:
        """The runs of words in which the value is printed or, for a text, nearly so."""
        if field.type != "text":
            hits = self.printed.found(field)
            runs = [self.document.words_of(span) for span, canonical in hits if alike(field, [canonical], [wanted])]
            if runs or field.type != "code":
                return runs
        matches = re.finditer(re.escape(letters(wanted)), self._letters) if letters(wanted) else ()
        runs = [
            range(bisect_right(self._starts, m.start()) - 1, bisect_right(self._starts, m.end() - 1)) for m in matches
        ]
        near = None if runs else self.printed.like(wanted)
        return [self.document.words_of(near)] if near else runs

    def place(self, word: int) -> Place:
        return Place(self.document.page_of[word], self.document.words[word].box)

    def middle(self, place: Place) -> QPointF:
        assert self._bench.pages.stack
        return self._bench.pages.stack.rect_of(place).center()

    def point(self, word: int) -> QPointF:
        return self.middle(self.place(word))

    def under_chip(self, point: QPointF) -> bool:
        return bool(self._bench.pages.outlines and self._bench.pages.outlines.chip_at(point))
