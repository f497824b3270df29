"""What these screens share: a dialog that can refuse to close, forms, and waiting without blocking."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QFrame,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QWidget,
)

from fieldmark.app.window import parts, theme
from fieldmark.review.records import Progress
from fieldmark.review.translation import _

T = TypeVar("T")

UNNOTICED = 300
"""Milliseconds of waiting that need no explanation."""


class Screen(QDialog):
    """`hindrance` says what keeps it from being accepted, and is asked when she presses the main button."""

    def __init__(self, parent: QWidget, title: str, agree: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setFont(theme.font())
        self.problem = parts.label(tone="failing", wrap=True)
        self.agree = parts.button(agree, self.accept, "main")
        self.agree.setDefault(True)
        self.agree.setToolTip(parts.tip(agree, parts.key_name("Ctrl+Return")))
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            key(self, keys, self.accept)

    def lay_out(self, advice: str, body: QWidget | QLayout, *left: QWidget, size: tuple[int, int]) -> None:
        head = parts.column(parts.label(self.windowTitle(), scale=1.25, bold=True), gap=3)
        head.addWidget(parts.label(advice, tone="faint", wrap=True))
        cancel = parts.button(_("Cancel"), self.reject)
        foot = parts.row(*left, self.problem, cancel, self.agree)
        foot.setStretchFactor(self.problem, 1)
        layout = parts.column(head, body, foot, margins=(20, 16), gap=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        for control in self.findChildren(QWidget):
            if not control.testAttribute(Qt.WidgetAttribute.WA_SetFont):
                control.setFont(self.font())  # A style sheet keeps a font from passing down.
        self.agree.setParent(None)  # Added last, it is last for Tab too.
        foot.addWidget(self.agree)
        self.agree.setDefault(True)
        room = self.screen().availableSize()
        self.resize(min(size[0], room.width() - 40), min(size[1], room.height() - 60))

    def hindrance(self) -> str:
        return ""

    def complain(self, text: str) -> None:
        self.problem.setText(text)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def accept(self) -> None:
        if text := self.hindrance():
            self.complain(text)
        else:
            super().accept()

    def asked(self) -> bool:
        return self.exec() == QDialog.DialogCode.Accepted


def key(widget: QWidget, keys: str, pressed: Callable[[], object]) -> None:
    shortcut = QShortcut(QKeySequence(keys), widget, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.activated.connect(pressed)


def keyed_button(owner: QWidget, text: str, keys: str, pressed: Callable[[], object]) -> QPushButton:
    button = parts.button(text, pressed)
    button.setToolTip(parts.tip(text, parts.key_name(keys)))
    key(owner, keys, button.click)
    return button


class Form(QFormLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setHorizontalSpacing(14)
        self.setVerticalSpacing(7)

    def add(self, caption: str, widget: QWidget) -> None:
        """The caption is also what a screen reader says."""
        label = parts.label(caption)
        label.setMinimumWidth(0)
        widget.setAccessibleName(widget.accessibleName() or caption)
        self.addRow(label, widget)


def line(edited: Callable[[str], object], placeholder: str = "") -> QLineEdit:
    edit = QLineEdit(placeholderText=placeholder)
    edit.setObjectName("line")
    edit.textEdited.connect(edited)
    return edit


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True


def let_wheel_pass(control: QWidget) -> None:
    """Scrolling a form must not change the value that happens to come under the mouse."""
    control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    control.installEventFilter(_WheelGuard(control))


def chooser(choices: Mapping[str, str], chosen: Callable[[str], object]) -> QComboBox:
    """`chosen` hears only of her own choices, not of those that `offer` makes."""
    box = QComboBox(maxVisibleItems=16)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    box.setMinimumHeight(box.fontMetrics().height() + 12)
    let_wheel_pass(box)
    offer(box, choices)
    box.currentIndexChanged.connect(lambda: chosen(box.currentData()))
    return box


def offer(box: QComboBox, choices: Mapping[str, str], current: str = "") -> None:
    with QSignalBlocker(box):
        box.clear()
        for value, words in choices.items():
            box.addItem(words, value)
        box.setCurrentIndex(max(0, box.findData(current)))


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(parts.styled(QWidget(), "panel", layout))
    return area


class _Busy(QDialog):
    def reject(self) -> None:
        """The work is one transaction or one file, and runs to its end."""


def wait_for(parent: QWidget, doing: str, work: Callable[[Progress], T]) -> T:
    """Does the work on another thread while the window goes on painting, and gives its result or raises its error."""
    busy, bar, state = _Busy(parent, modal=True), QProgressBar(textVisible=False, maximum=0), [0, 0]
    busy.setWindowTitle("Fieldmark")
    bar.setAccessibleName(doing)
    busy.setLayout(parts.column(parts.label(doing), bar, margins=(24, 20), gap=12))
    busy.setMinimumWidth(360)
    loop, tick, late = QEventLoop(), QTimer(interval=10), QTimer(singleShot=True, interval=UNNOTICED)

    def note(done: int, total: int) -> None:
        state[:] = done, total

    def look() -> None:
        bar.setMaximum(state[1])
        bar.setValue(state[0])
        if future.done():
            loop.quit()

    with ThreadPoolExecutor(1, "planning") as thread:
        future = thread.submit(work, note)
        tick.timeout.connect(look)
        late.timeout.connect(busy.show)
        tick.start()
        late.start()
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        tick.stop()
        late.stop()
    busy.hide()
    busy.deleteLater()
    return future.result()
