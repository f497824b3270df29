"""Where other documents seem to begin inside the one before her: found in the background, and marked on the pages."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.pages.view import PageView
from fieldmark.extraction.splitting.proposals import Proposal, worth_offering
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.notice import Notice
from fieldmark.review.documents.first_pages import FirstPages
from fieldmark.review.translation import _

PAUSE = 350
"""The document's own pictures come first."""


class Cuts:
    def __init__(
        self, view: PageView, desk: Desk, in_background: Callable[[Callable[[], Any], Callable[[Any], object]], None]
    ) -> None:
        self._view, self._desk, self._in_background = view, desk, in_background
        self._first_pages = FirstPages(desk.project.store)
        self._key: str | None = None
        self._proposals: list[Proposal] | None = None
        self.changed: Notice[[]] = Notice()
        self._pause = QTimer(view, singleShot=True, interval=PAUSE)
        self._pause.timeout.connect(self.look)
        desk.opened.listen(self._opened)
        view.painted.listen(self._paint)
        self.changed.listen(view.viewport().update)

    @property
    def proposals(self) -> list[Proposal] | None:
        """None until they are known."""
        return self._proposals if self._desk.sheet and self._desk.sheet.document.key == self._key else None

    @property
    def offered(self) -> list[Proposal]:
        """A finished document is left in peace unless she asks."""
        entry, proposals = self._desk.entry, self.proposals or []
        return proposals if entry and entry.state in ("to review", "set aside") and worth_offering(proposals) else []

    def _opened(self) -> None:
        self.changed.send()
        if self._desk.entry and self._desk.entry.pages > 1:
            self._pause.start()

    def look(self) -> None:
        sheet = self._desk.sheet
        if sheet and len(sheet.document.pages) > 1 and sheet.document.key != self._key:
            id, document = sheet.record.entry.id, sheet.document
            self._key, self._proposals = document.key, None
            self._in_background(
                lambda: self._first_pages.proposed(id, document), lambda found: self._take(document.key, found)
            )

    def _take(self, key: str, proposals: list[Proposal]) -> None:
        if key == self._key:
            self._proposals = proposals
            self.changed.send()

    def _paint(self, painter: QPainter) -> None:
        stack, area, colours = self._view.stack, self._view.visible, theme.colours()
        if not stack:
            return
        text, font = _("Another document seems to begin here"), theme.font(0.85, bold=True)
        size = QFontMetrics(font).size(0, text)
        for proposal in self.offered:
            y = (stack.frames[proposal.page - 1].rect.bottom() + stack.frames[proposal.page].rect.top()) / 2
            label = QRectF(0, 0, size.width() + 20, size.height() + 4)
            label.moveCenter(QPointF(area.center().x(), y))
            if label.intersects(area):
                painter.setPen(marks.pen(colours.accent, 1.5, Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.accent))
                painter.drawRoundedRect(label, label.height() / 2, label.height() / 2)
                parts.write(painter, label, text, font, colours.on_accent, parts.CENTRE)
