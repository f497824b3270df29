"""Short lists of values under the editor: the other readings, and the values of a field that has several."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fieldmark.app.window import parts, theme
from fieldmark.app.window.parts import Index


class Line(NamedTuple):
    text: str
    note: str = ""
    key: str = ""
    faint: bool = False


class Lines(QListWidget):
    def __init__(self, name: str, clicked: Callable[[int], object], *, bold: bool = False) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self.chosen, self.bold = -1, bold
        self.setAccessibleName(name)
        self.setItemDelegate(_Painter(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda index: clicked(index.row()))

    def show_lines(self, lines: Sequence[Line], chosen: int = -1) -> None:
        self.chosen = chosen
        if lines != self.lines:
            self.lines = lines
            self.clear()
            for line in lines:
                QListWidgetItem(line.text, self).setToolTip(parts.tip(line.text, line.note))
            self.setFixedHeight(len(lines) * self.sizeHintForRow(0))
        self.setCurrentRow(chosen)
        self.setVisible(bool(lines))


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: Lines) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(10, self._owner.fontMetrics().height() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, colours, area = self._owner.lines[index.row()], theme.colours(), QRectF(option.rect)
        chosen = index.row() == self._owner.chosen
        if chosen or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent if chosen else colours.wash))
            painter.drawRoundedRect(area, 5, 5)
        faint, strong = (colours.on_accent,) * 2 if chosen else (colours.faint, colours.text)
        area.adjust(8, 0, -8, 0)
        area.adjust(0, 0, -parts.write(painter, area, line.key, theme.font(0.82), faint, parts.RIGHT) - 8, 0)
        font = theme.font(italic=line.faint, bold=self._owner.bold)
        small = theme.font(0.85)
        for_the_note = min(QFontMetrics(small).horizontalAdvance(line.note) + 10, area.width() / 3) if line.note else 0
        # Long readings mostly differ in where they begin or end.
        room, colour = area.adjusted(0, 0, -for_the_note, 0), faint if line.faint else strong
        used = parts.write(painter, room, line.text, font, colour, cut=parts.MIDDLE)
        parts.write(painter, area.adjusted(used + 8, 0, 0, 0), line.note, small, faint)
