"""The piece of the page that a value comes from, enlarged, right under its editor."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.pages.frames import Frame, aspect, line_height, slant, text_height
from fieldmark.app.window.pages.outlines import paint_outline, tint
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.extraction.answers import Answer
from fieldmark.extraction.geometry import Box, Place, around, upright
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.sheet import Sheet
from fieldmark.review.events import View
from fieldmark.review.translation import _

HEIGHT, PITCH, MOST_LINES = 76, 23, 6
"""A value of several lines makes the crop higher by `PITCH` for each."""
LINE = 18
"""How many pixels high a line of the value is shown, if the whole value then fits."""
SMALLEST_LINE = 11
"""The print is made as small as this, but no smaller, to bring the value's label into view."""
EDGE = 8


def _boxes(sheet: Sheet, places: Sequence[Place]) -> list[Box]:
    """Upright, and on the value's first page."""
    number, outline = places[0].page, sheet.printed.outline
    turns = sheet.document.pages[number].quarter_turns
    return [upright(outline(place).box, turns) for place in places if place.page == number]


def crop_frame(sheet: Sheet, places: Sequence[Place], size: QSize, ratio: float, line: int = LINE) -> Frame:
    """The page at the size and position that show a value, and if possible its label, in an area of this size."""
    number, boxes = places[0].page, _boxes(sheet, places)
    page, whole, room = sheet.document.pages[number], around(boxes), size.width() - 2 * EDGE
    tall, words = aspect(page), sheet.document.words
    labelled = around(
        [whole, *(upright(words[i].box, page.quarter_turns) for i in sheet.printed.label_words(places[0]))]
    )
    # OCR gives too high a box to print that is circled or struck, so the page's usual print sets a limit.
    height = min(line_height(boxes[0].width, boxes[0].height * tall, slant(page)), 1.3 * text_height(page))
    width = min(
        max(min(line / max(height, 0.004), room / max(labelled.width, 1e-3)), SMALLEST_LINE / max(height, 0.004)),
        room / max(whole.width, 1e-3),
        (size.height() - EDGE) / max(whole.height * tall, 1e-3),
    )
    left = min(size.width() / 2 - labelled.centre[0] * width, EDGE + room - whole.x1 * width)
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
    boxes = (sheet.printed.outline(place).box for place in places if place.page == frame.number)
    rects = [frame.rect_of(box).adjusted(-1, -1, 1, 1) for box in boxes]
    paint_outline(painter, rects, "doubtful", focused=taken, slope=slant(frame.page))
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
            notice.listen(self._refresh)
        pictures.arrived.listen(lambda _document: self.update())

    def _refresh(self) -> None:
        self.setFixedHeight(_height(self._desk.typing.places if self._desk.typing else ()))
        self.update()

    def strips(self, sheet: Sheet, places: Sequence[Place]) -> list[tuple[QRectF, Frame]]:
        """One, unless the value ends one line and begins the next. All that lies between would make it too small."""
        pieces = [places]
        if len(places) == 2:
            boxes = _boxes(sheet, places)
            if len(boxes) == 1 or boxes[1].x1 < boxes[0].x0:
                pieces = [places[:1], places[1:]]
        size, strips = QSize(self.width(), _height(places) // len(pieces)), []
        for at, piece in enumerate(pieces):
            area = QRectF(QPointF(0, at * size.height()), size)
            frame = crop_frame(sheet, piece, size, self.devicePixelRatioF())
            strips.append((area, frame.moved(area.topLeft())))
        return strips

    def views(self, sheet: Sheet, places: Sequence[Place]) -> list[View]:
        strips = self.strips(sheet, places) if places else []
        return [view for area, frame in strips for view in frame.view(sheet.record.entry.id, area)]

    def paintEvent(self, event: QPaintEvent) -> None:
        typing, colours = self._desk.typing, theme.colours()
        if not typing:
            return
        sheet, places = typing.sheet, typing.places
        with QPainter(self) as painter:
            if places:
                self._pictures.want("crop", self.views(sheet, places))
                for area, frame in self.strips(sheet, places):
                    in_prose = () if typing.spot.in_table else typing.answer or ()
                    paint_crop(painter, self._pictures, area, frame, sheet, places, in_prose)
            else:
                area = QRectF(self.rect())
                text = _("Not from the page") if typing.answer else _("Click or drag on the page, or type")
                parts.write(painter, area, text, theme.font(0.92), colours.faint, parts.CENTRE)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.strokePath(_border(area), marks.pen(colours.line, 1, Qt.PenStyle.DashLine))


def _height(places: Sequence[Place]) -> int:
    return max(HEIGHT, PITCH * (min(len(places), MOST_LINES) + 1))
