"""Beside the crops: why the value that she is on was chosen or doubted, its other readings, and its page."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.daily.tiles import Tiles
from fieldmark.app.window.fields.card import MOST_REASONS, offer_line
from fieldmark.app.window.fields.crop import paint_crop
from fieldmark.app.window.fields.lines import Line, Lines
from fieldmark.app.window.pages.frames import Frame, aspect
from fieldmark.extraction.geometry import upright
from fieldmark.review.desk import reasons, steps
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


class Beside(QWidget):
    def __init__(self, tiles: Tiles, *links: QPushButton) -> None:
        super().__init__()
        self._screen = screen = tiles.screenful
        self.name, self.why = parts.label(bold=True), parts.label(scale=0.88, tone="faint", wrap=True)
        self.problem = parts.label(tone="failing", wrap=True)
        self.values = Lines(_("Values"), self._remove, bold=True)
        self.offers, self._page = Lines(_("Other readings"), self._take), PagePreview(tiles)
        body = (self.name, self.problem, self.values, self.offers, self.why, self._page)
        layout = parts.column(*body, parts.row(*links, parts.STRETCH, gap=2), margins=(12, 10), gap=6)
        parts.styled(self, "panel", layout)
        self.setFixedWidth(WIDTH)
        screen.changed.listen(self._refresh)
        screen.typed.listen(self._refresh)

    def _take(self, index: int) -> None:
        with self._screen.attempt():
            column_steps.take_offer(self._screen, index)

    def _remove(self, index: int) -> None:
        with self._screen.attempt():
            steps.remove_value(self._screen, index)

    def _refresh(self) -> None:
        if not (typing := self._screen.typing):
            return
        sheet, spot, entry = typing.sheet, typing.spot, typing.sheet.record.entry
        self.name.setText(entry.name)
        self.name.setToolTip(parts.tip(entry.name))
        several = sheet.answer(spot) if typing.field.many else ()
        self.values.show_lines([Line(value.canonical, key=_("Remove")) for value in several])
        self.offers.show_lines([offer_line(typing, offer, n) for n, offer in enumerate(typing.offers)], typing.index)
        problems = reasons.problems(typing) + [_("Likely a duplicate")] * bool(entry.duplicate_of)
        why = [] if typing.touched else reasons.why(sheet, spot)[1:][:MOST_REASONS]
        for label, lines in ((self.problem, problems), (self.why, why)):
            label.setText("\n".join(lines))
            label.setVisible(bool(lines))
        self._page.update()
