"""A PDF form's tick boxes, combs and values that are too long for their box. Its other fields read like any text."""

from collections.abc import Sequence

import pymupdf

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.geometry import Box, around
from fieldmark.extraction.reading.marks import NO_RUN, Mark, main_angle
from fieldmark.extraction.reading.text_layer import as_shown

_BOXES = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_HIDDEN = 1


def with_widgets(page: pymupdf.Page, words: Sequence[Mark]) -> list[Mark]:
    marks = list(words)
    angle = main_angle(marks) if page.first_widget else 0.0
    for widget in page.widgets():
        box = Box(*(widget.rect * pymupdf.Matrix(as_shown(page))))
        is_text = widget.field_type == pymupdf.mupdf.PDF_WIDGET_TYPE_TEXT
        is_comb = is_text and widget.field_flags & pymupdf.PDF_TX_FIELD_IS_COMB
        if is_text and not is_comb:
            marks = _in_full(marks, box, widget.field_value or "")
        if widget.field_display == _HIDDEN or not (is_comb or widget.field_type in _BOXES):
            continue
        inside = [mark for mark in marks if box.holds(mark.x, mark.y) and len(mark.text) == 1]
        if not is_comb:
            side = min(box.width, box.height)
            new = Mark(TICKED if _is_on(page, widget) else UNTICKED, *box.centre, side, side, angle, NO_RUN)
        elif len(inside) > 1 and "".join(mark.text for mark in inside) == widget.field_value:
            # A comb gives each character a cell of its own.
            ink = around(mark.box for mark in inside)
            x, y = ink.centre
            new = inside[0]._replace(text=widget.field_value, x=x, y=y, length=max(ink.width, ink.height))
        else:
            continue
        marks = [*(mark for mark in marks if mark not in inside), new]
    return marks


def _in_full(marks: list[Mark], box: Box, value: str) -> list[Mark]:
    """What is cut off takes its place in the last word that is shown."""
    inside = [index for index, mark in enumerate(marks) if box.holds(mark.x, mark.y)] if value else []
    shown, words = [marks[index].text for index in inside], value.split()
    rest = words[len(shown) - 1 :]
    is_cut_off = shown and rest and shown != words and " ".join(words).startswith(" ".join(shown))
    if not is_cut_off:
        return marks
    last = marks[inside[-1]]
    parts = [last.part(word, n / len(rest), (n + 1) / len(rest), tight=False) for n, word in enumerate(rest)]
    return [*marks[: inside[-1]], *parts, *marks[inside[-1] + 1 :]]


def _is_on(page: pymupdf.Page, widget: pymupdf.Widget) -> bool:
    """The buttons of a group share one value, so only the state that each shows tells them apart."""
    kind, state = page.parent.xref_get_key(widget.xref, "AS")
    return (state.lstrip("/") if kind == "name" else widget.field_value) not in ("Off", "", None, False)
