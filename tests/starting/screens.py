"""Works through dialogs that open one another."""

import threading

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLabel

from tests.window.clerk import pressing, typing


def through(clerk, begin, *steps):
    """A step is a kind of dialog and what to do in it. `begin` is an action's name, or a function."""
    waiting, faults = list(steps), []

    def look():
        dialog = QApplication.activeModalWidget()
        if faults and dialog:
            QDialog.reject(dialog)
        if done:
            return
        QTimer.singleShot(5, look)  # Before the step, which returns only when the dialogs that it opens have closed.
        if faults or not dialog or not dialog.windowTitle() or _waiting_for_work():
            return
        if not (waiting and isinstance(dialog, waiting[0][0])):
            patience[0] -= 1
            if not patience[0]:
                faults.append(AssertionError(f"{dialog.windowTitle()} stayed open: {words(dialog)}"))
        elif not dialog.isActiveWindow():
            dialog.activateWindow()
        else:
            patience[0] = 1000
            try:
                waiting.pop(0)[1](dialog)
            except Exception as fault:
                faults.append(fault)

    done, patience = False, [1000]
    QTimer.singleShot(5, look)
    clerk.menus.actions[begin].trigger() if isinstance(begin, str) else begin()
    clerk.wait(lambda: faults or (not waiting and not QApplication.activeModalWidget()))
    done = True
    if faults:
        raise faults[0]
    clerk.activate()


def _waiting_for_work():
    """Her keys are held back meanwhile, which a test's are not."""
    return any(thread.name.startswith("planning") for thread in threading.enumerate())


def keys(*strokes):
    """A stroke in a list is typed as text."""

    def press(dialog=None):
        for stroke in strokes:
            if isinstance(stroke, list):
                QTest.keyClicks(QApplication.focusWidget(), stroke[0])
            else:
                both = QKeySequence(stroke)[0]
                QTest.keyClick(QApplication.focusWidget(), both.key(), both.keyboardModifiers())

    return press


def file(path):
    return QFileDialog, typing(path)


def agreeing(*expected):
    def agree(dialog):
        for text in expected:
            assert text in words(dialog)
        pressing("Change them")(dialog)

    return Question, agree


class _Exactly(type):
    def __instancecheck__(cls, dialog):
        return type(dialog) is QDialog


class Question(metaclass=_Exactly):
    """Stands for a dialog that is none of the screens."""


def words(dialog):
    return " ".join(label.text() for label in dialog.findChildren(QLabel) if label.isVisible())


def choose(box, text):
    box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchStartsWith))
    assert box.currentText().startswith(text)
