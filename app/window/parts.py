"""Small widgets that show any text as text. Qt would otherwise take a file called `<b>.pdf` for markup."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeySequence, QPainter
from PySide6.QtWidgets import QBoxLayout, QLabel, QLayout, QMessageBox, QPushButton, QWidget

from fieldmark.app.window import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
END, MIDDLE = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle
STRETCH = None
TOP = QModelIndex()

Index = QModelIndex | QPersistentModelIndex
Links = Callable[[str], QPushButton]
"""Gives a button for the action of that name."""


def label(
    text: str = "",
    *,
    scale: float = 1.0,
    bold: bool = False,
    tone: Literal["", "faint", "failing"] = "",
    wrap: bool = False,
) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setFont(theme.font(scale, bold=bold))
    result.setProperty("tone", tone)
    result.setWordWrap(wrap)
    # Long text is cut or wrapped. It must never widen the window.
    result.setMinimumWidth(1)
    return result


def button(
    text: str, pressed: Callable[[], object], kind: Literal["", "main", "quiet"] = "", *, focus: bool = True
) -> QPushButton:
    result = QPushButton(literal(text))
    result.setProperty("kind", kind)
    result.setFont(theme.font(0.92 if kind == "quiet" else 1))
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.setAutoDefault(focus)
    if not focus:
        result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    result.clicked.connect(lambda: pressed())
    return result


def literal(text: str) -> str:
    """For buttons and menus, where an ampersand marks a key."""
    return text.replace("&", "&&")


def tip(*lines: str) -> str:
    """A tooltip has no plain mode, so its text is escaped."""
    return "<qt>" + "<br>".join(html.escape(line) for line in lines if line) + "</qt>"


def key_name(keys: str) -> str:
    """As this system writes it, such as ⌘Z."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


def tell(parent: QWidget, headline: str, detail: str, *, go_on: str = "") -> bool:
    """A message box. With `go_on` it is a question, and says whether she chose that over cancelling."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Fieldmark", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{headline}\n\n{detail}")
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel if go_on else QMessageBox.StandardButton.Ok))
    agree = box.addButton(literal(go_on), QMessageBox.ButtonRole.AcceptRole) if go_on else None
    box.exec()
    box.deleteLater()
    return agree is not None and box.clickedButton() is agree


def column(*items: QWidget | QLayout | int | None, margins: tuple[int, int] = (0, 0), gap: int = 0) -> QBoxLayout:
    """Widgets and layouts from top to bottom. A number is a space, and `STRETCH` takes what is left."""
    layout = QBoxLayout(QBoxLayout.Direction.TopToBottom)
    layout.setContentsMargins(*margins, *margins)
    layout.setSpacing(gap)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        elif item is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(item)
    return layout


def row(*items: QWidget | QLayout | int | None, margins: tuple[int, int] = (0, 0), gap: int = 8) -> QBoxLayout:
    layout = column(*items, margins=margins, gap=gap)
    layout.setDirection(QBoxLayout.Direction.LeftToRight)
    return layout


def styled(widget: QWidget, name: str, layout: QLayout | None = None) -> QWidget:
    """Gives a widget the look that the theme keeps under a name."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    if layout:
        widget.setLayout(layout)
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def write(
    painter: QPainter,
    area: QRect | QRectF,
    text: str,
    font: QFont,
    colour: str,
    align: Qt.AlignmentFlag = LEFT,
    cut: Qt.TextElideMode = END,
) -> int:
    """Paints one line, cut short to fit, and gives its width."""
    metrics = QFontMetrics(font)
    fitted = metrics.elidedText(text, cut, int(area.width()))
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(QRectF(area), int(align) | int(Qt.TextFlag.TextSingleLine), fitted)
    return metrics.horizontalAdvance(fitted)


def soon(parent: QObject, work: Callable[[], object], milliseconds: int) -> Callable[[], None]:
    """A call that has the work done once after a moment, however often it is made meanwhile."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(work)
    return lambda: None if timer.isActive() else timer.start()


def stop_timers(parent: QObject) -> None:
    for timer in parent.findChildren(QTimer):
        timer.stop()
        timer.blockSignals(True)
