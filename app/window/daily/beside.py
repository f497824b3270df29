"""Beside the crops: why the value that she is on was chosen or doubted, its other readings, and its page."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.daily.tiles import Tiles
from fieldmark.app.window.fields.crop import paint_crop
from fieldmark.app.window.fields.readings import Readings
from fieldmark.app.window.pages.frames import Frame, aspect
from fieldmark.extraction.geometry import upright
from fieldmark.review.desk import reasons
from fieldmark.review.desk.by_column import column_steps
from fieldmark.review.desk.by_column.screenful import number_of
from fieldmark.review.translation import _

WIDTH = 380


class PagePreview(QWidget):
    def __init__(self, tiles: Tiles) -> None:
        super().__init__()
        self._tiles = tiles
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(_("The page that the value is on"))
        tiles.pictures.arrived.listen(lambda _document: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (sheet := self._tiles.screenful.sheet):
            return
        evidence, own = self._tiles.evidence(sheet)
        places = evidence[-1].places if evidence and own else ()
        number = places[0].page if places else 0
        page = sheet.printed.shown.pages[number]
        tall = self.width() * aspect(page)
        area = QRectF(0, 0, self.width(), min(tall, self.height()))
        middle = upright(places[0].box, page.quarter_turns).centre[1] * tall if places else 0
        top = min(0, max(area.height() - tall, area.height() / 2 - middle))
        frame = Frame(number, page, QPointF(0, top), self.width(), self.devicePixelRatioF())
        self._tiles.pictures.want("its page", frame.view(number_of(sheet), area))
        with QPainter(self) as painter:
            paint_crop(painter, self._tiles.pictures, area, frame, sheet, places, ())


class Beside(Readings):
    def __init__(self, tiles: Tiles, *links: QPushButton) -> None:
        screen = tiles.screenful
        super().__init__(screen, partial(column_steps.take_offer, screen))
        self.name, self._page = parts.label(bold=True), PagePreview(tiles)
        body = (self.name, self.problem, self.values, self.offers, self.why, self._page)
        layout = parts.column(*body, parts.row(*links, parts.STRETCH, gap=2), margins=(12, 10), gap=6)
        parts.styled(self, "panel", layout)
        self.setFixedWidth(WIDTH)
        screen.changed.listen(self._refresh)
        screen.typed.listen(self._refresh)

    def _refresh(self) -> None:
        if typing := self._desk.typing:
            entry = typing.sheet.record.entry
            self.name.setText(entry.name)
            self.name.setToolTip(parts.tip(entry.name))
            self.show_typing(typing, reasons.problems(typing) + [_("Likely a duplicate")] * bool(entry.duplicate_of))
            self._page.update()
