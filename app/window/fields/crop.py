"""The piece of the page that a value comes from, enlarged, right under its editor."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.pages.frames import Frame, aspect, line_height, slant
from fieldmark.app.window.pages.outlines import paint_outline, tint
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.extraction.answers import Answer
from fieldmark.extraction.geometry import Place, around, upright
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.sheet import Sheet
from fieldmark.review.events import View
from fieldmark.review.translation import _

HEIGHT = 76
LINE = 18
"""How many pixels high a line of the value is shown, if the whole value then fits."""
EDGE = 8


def crop_frame(sheet: Sheet, places: Sequence[Place], size: QSize, ratio: float, line: int = LINE) -> Frame:
    number = places[0].page
    page = sheet.document.pages[number]
    boxes = [upright(sheet.printed.outline(place).box, page.quarter_turns) for place in places if place.page == number]
    whole, tall = around(boxes), aspect(page)
    width = min(
        line / max(line_height(boxes[0].width, boxes[0].height * tall, slant(page)), 0.004),
        (size.width() - 2 * EDGE) / max(whole.width, 1e-3),
        (size.height() - EDGE) / max(whole.height * tall, 1e-3),
    )
    # What names a value usually stands to its left, so most of the spare room goes there.
    left = EDGE + (size.width() - 2 * EDGE - whole.width * width) * 0.85 - whole.x0 * width
    left = min(0, max(left, size.width() - width)) if width > size.width() else (size.width() - width) / 2
    top = size.height() / 2 - whole.centre[1] * tall * width
    return Frame(number, page, QPointF(left, top), width, ratio)


def paint_crop(
    painter: QPainter,
    pictures: Pictures,
    area: QRectF,
    frame: Frame,
    sheet: Sheet,
    places: Sequence[Place],
    answer: Answer,
    *,
    taken: bool = True,
) -> None:
    """The places are outlined, with dashes unless they are `taken`, and in prose the answer's sentence is tinted."""
    colours, border = theme.colours(), _border(area)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setClipPath(border)
    painter.fillRect(area, QColor(colours.backdrop))
    pictures.paint(painter, frame, frame.view(sheet.record.entry.id, area))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for place in sheet.printed.sentence_places(answer[-1]) if answer else ():
        if place.page == frame.number:
            tint(painter, frame.rect_of(place.box), 0.3)
    for place in places:
        if place.page == frame.number:
            rect = frame.rect_of(sheet.printed.outline(place).box).adjusted(-1, -1, 1, 1)
            paint_outline(painter, rect, "doubtful", focused=taken, slope=slant(frame.page))
    painter.setClipping(False)
    painter.strokePath(border, marks.pen(colours.line, 1))
    painter.restore()


def _border(area: QRectF) -> QPainterPath:
    border = QPainterPath()
    border.addRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    return border


class Crop(QWidget):
    def __init__(self, desk: Desk, pictures: Pictures) -> None:
        super().__init__()
        self._desk, self._pictures = desk, pictures
        self.setFixedHeight(HEIGHT)
        self.setAccessibleName(_("The value as it is printed"))
        for notice in (desk.changed, desk.typed):
            notice.listen(self.update)
        pictures.arrived.listen(lambda _document: self.update())

    def _frame(self, sheet: Sheet, places: Sequence[Place]) -> Frame:
        return crop_frame(sheet, places, self.size(), self.devicePixelRatioF())

    def views(self, sheet: Sheet, places: Sequence[Place]) -> list[View]:
        return self._frame(sheet, places).view(sheet.record.entry.id, QRectF(self.rect())) if places else []

    def paintEvent(self, event: QPaintEvent) -> None:
        typing, colours, area = self._desk.typing, theme.colours(), QRectF(self.rect())
        if not typing:
            return
        sheet, places = typing.sheet, typing.places
        with QPainter(self) as painter:
            if places:
                self._pictures.want("crop", self.views(sheet, places))
                paint_crop(
                    painter, self._pictures, area, self._frame(sheet, places), sheet, places, typing.answer or ()
                )
            else:
                text = _("Not from the page") if typing.answer else _("Click or drag on the page, or type")
                parts.write(painter, area, text, theme.font(0.92), colours.faint, parts.CENTRE)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.strokePath(_border(area), marks.pen(colours.line, 1, Qt.PenStyle.DashLine))
