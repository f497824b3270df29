"""Fixes per document as the work went on, and for each field how that has changed."""

import math

from PySide6.QtCore import QDateTime, QEvent, QLocale, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QToolTip, QTreeWidget, QTreeWidgetItem, QWidget

from fieldmark.app.window import marks, parts, theme
from fieldmark.review.overview import MOST_BARS, Curve, Stretch
from fieldmark.review.translation import _

HEIGHT = 200
WIDEST_BAR = 44


def figure(rate: float) -> str:
    return QLocale.system().toString(rate, "f", 2)


def day(at: str) -> str:
    date = QDateTime.fromString(at, Qt.DateFormat.ISODate).toLocalTime().date()
    return QLocale.system().toString(date, QLocale.FormatType.ShortFormat)


def _numbers(bar: Stretch) -> str:
    return str(bar.first) if bar.documents == 1 else f"{bar.first}–{bar.first + bar.documents - 1}"


class Bars(QWidget):
    """Each bar is all fixes, and its filled part those of the chosen field."""

    def __init__(self) -> None:
        super().__init__()
        self.curve: Curve | None = None
        self.name: str | None = None
        self.setAccessibleName(_("Chart of fixes per document"))

    def _plot(self) -> QRectF:
        line = QFontMetrics(theme.font(0.82)).height()
        return QRectF(self.rect()).adjusted(30, line / 2 + 2, -4, -2 * line - 6)

    def _slots(self) -> list[tuple[Stretch, QRectF]]:
        bars, plot = self.curve.bars if self.curve else (), self._plot()
        width = plot.width() / max(len(bars), MOST_BARS / 2)
        return [(bar, QRectF(plot.left() + n * width, plot.top(), width, plot.height())) for n, bar in enumerate(bars)]

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, plot, slots, font = theme.colours(), self._plot(), self._slots(), theme.font(0.82)
        line = QFontMetrics(font).height()
        with QPainter(self) as painter:
            if not slots:
                empty = _("Confirm a few documents, and you will see here how the fixes become fewer.")
                words = empty if self.curve else _("Counting…")
                parts.write(painter, self.rect(), words, theme.font(), colours.faint, parts.CENTRE)
                return
            highest = max(bar.rate(None) for bar, _slot in slots)
            step = 0.25 if highest <= 0.5 else 0.5 if highest <= 1 else math.ceil(highest / 4)
            levels = max(1, math.ceil(highest / step))
            for level in range(levels + 1):
                y = round(plot.bottom() - plot.height() * level / levels)
                painter.fillRect(
                    QRectF(plot.left(), y, plot.width(), 1), theme.thinned(colours.line, 0.6 if level else 1)
                )
                text = QLocale.system().toString(float(level * step))
                parts.write(
                    painter, QRectF(-4, y - line / 2, plot.left(), line), text, font, colours.faint, parts.RIGHT
                )
            every = math.ceil((QFontMetrics(font).horizontalAdvance(_numbers(slots[-1][0])) + 12) / slots[0][1].width())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, (bar, slot) in enumerate(slots):
                self._paint_bar(painter, bar, slot, levels * step)
                if number % every == 0:
                    under = QRectF(slot.center().x() - 50, plot.bottom() + 3, 100, line)
                    parts.write(painter, under, _numbers(bar), font, colours.faint, parts.CENTRE)
            days = " – ".join(dict.fromkeys((day(slots[0][0].at), day(slots[-1][0].at))))
            caption = _("Documents in the order in which they were confirmed, {days}").format(days=days)
            parts.write(
                painter, QRectF(plot.left(), self.height() - line, plot.width(), line), caption, font, colours.faint
            )

    def _paint_bar(self, painter: QPainter, bar: Stretch, slot: QRectF, top: float) -> None:
        colours, width = theme.colours(), min(WIDEST_BAR, slot.width() * 0.7)
        for name, filled in ((None, False), (self.name, True)):
            height = slot.height() * bar.rate(name) / top
            painter.setPen(marks.pen(colours.accent if filled else colours.faint, 1))
            painter.setBrush(QColor(colours.accent if filled else colours.panel))
            if height:
                painter.drawRoundedRect(
                    QRectF(slot.center().x() - width / 2, slot.bottom() - height, width, height), 2, 2
                )
        if not bar.fixes:
            # A bar of no height is the best result there is, and would look like a gap.
            marks.paint_mark(painter, QPointF(slot.center().x(), slot.bottom() - marks.SIZE / 2 - 2), "sure", colours)

    def told(self, bar: Stretch) -> str:
        text = _("Documents {numbers}, {day}: {rate} fixes per document")
        return text.format(numbers=_numbers(bar), day=day(bar.at), rate=figure(bar.rate(self.name)))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            lines = [self.told(bar) for bar, slot in self._slots() if slot.contains(QPointF(event.pos()))]
            QToolTip.showText(event.globalPos(), parts.tip(*lines) if lines else "", self)
            return True
        return super().event(event)


class Chart(QWidget):
    def __init__(self, labels: dict[str, str]) -> None:
        super().__init__()
        self._labels: dict[str | None, str] = {None: _("All fields")}
        self._labels.update(labels.items())
        self.bars, self.title = Bars(), parts.label(bold=True)
        self.fields = QTreeWidget(columnCount=3)
        self.fields.setRootIsDecorated(False)
        self.fields.setAllColumnsShowFocus(True)
        self.fields.setAccessibleName(_("Fixes per document, by field"))
        self.fields.setFrameShape(QFrame.Shape.NoFrame)
        self.fields.setFixedWidth(380)
        header = self.fields.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.lines = [QTreeWidgetItem(self.fields, [label]) for label in self._labels.values()]
        for line in (self.fields.headerItem(), *self.lines):
            line.setTextAlignment(1, parts.RIGHT)
            line.setTextAlignment(2, parts.RIGHT)
        self.fields.setHeaderLabels([_("Field"), "", ""])
        self.fields.currentItemChanged.connect(self._choose)
        self.fields.setCurrentItem(self.lines[0])
        left = parts.column(self.title, self.bars, gap=4)
        left.setStretchFactor(self.bars, 1)
        parts.styled(self, "panel", parts.row(left, self.fields, margins=(14, 8), gap=24))
        self.setFixedHeight(HEIGHT)

    def show_curve(self, curve: Curve) -> None:
        self.bars.curve = curve
        self.fields.setVisible(bool(curve.bars))
        words = (_("First {count}"), _("Latest {count}"))
        for column, (title, end) in enumerate(zip(words, curve.ends or (None, None), strict=True), 1):
            self.fields.headerItem().setText(column, title.format(count=end.documents) if end else "")
            for name, line in zip(self._labels, self.lines, strict=True):
                line.setText(column, figure(end.rate(name)) if end else "")
        self._choose()

    def _choose(self) -> None:
        self.bars.name = name = list(self._labels)[self.fields.currentIndex().row()]
        of_one = _("Fixes per document: {field} (filled) among all fields (outlined)").format(field=self._labels[name])
        self.title.setText(of_one if name else _("Fixes per document"))
        self.bars.setAccessibleDescription(
            ". ".join(map(self.bars.told, self.bars.curve.bars if self.bars.curve else ()))
        )
        self.bars.update()
