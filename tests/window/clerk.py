"""Works the real window with real key and mouse events."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from fieldmark.app.window.main import MainWindow
from fieldmark.extraction.document import Span
from fieldmark.extraction.geometry import Place, around
from fieldmark.review.desk.reasons import shown
from fieldmark.review.desk.sheet import Spot

PATIENCE = 60_000
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def span_of(document, text):
    start = document.text.replace("\n", " ").index(text)
    return Span(start, start + len(text))


class Clerk:
    def __init__(self, qtbot, path):
        self.qtbot, self.window = qtbot, MainWindow(path)
        self.window.showNormal()
        self.window.resize(1366, 768)
        self.activate()

    def activate(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def __getattr__(self, name):
        return getattr(self.window, name)

    @property
    def name(self):
        return self.desk.entry.name if self.desk.entry else None

    @property
    def at(self):
        return self.desk.spot.key if self.desk.spot else None

    @property
    def said(self):
        return self.bench.status.message.text()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait_for_values(self):
        self.wait(lambda: self.desk.sheet and self.desk.sheet.record.prediction)

    def stored(self, name=None):
        project = self.desk.project
        return project.record(project.queue.named(name or self.name).id)

    def values(self, name=None):
        return {field: (shown(cell.answer), cell.how) for field, cell in self.stored(name).fields.items()}

    def rows(self, table="items"):
        return [[shown(cell.answer) for cell in row.values()] for row in self.desk.sheet.grids[table]]

    def press(self, *keys):
        for key in keys:
            both = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget() or self.window, both.key(), both.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def tab_to(self, key):
        for _ in range(len(self.desk.sheet.spots) + 1):
            if self.at != key:
                self.press("Tab")
        assert self.desk.spot == Spot(*(int(part) if part.isdecimal() else part for part in key.split("/")))

    def place_of(self, text):
        document = self.desk.sheet.document
        words = document.words_of(span_of(document, text))
        return Place(document.page_of[words[0]], around(document.words[word].box for word in words))

    def rect_of(self, text):
        """In the viewport, after scrolling there."""
        pages, place = self.bench.pages, self.place_of(text)
        pages.reveal([place])
        return pages.stack.rect_of(place).translated(-QPointF(pages.offset))

    def click(self, text, keys=PLAIN):
        QTest.mouseClick(self.bench.pages.viewport(), LEFT, keys, self.rect_of(text).center().toPoint())
        QApplication.processEvents()

    def drag(self, start, end):
        viewport = self.bench.pages.viewport()
        QTest.mousePress(viewport, LEFT, PLAIN, start.toPoint())
        QTest.mouseMove(viewport, end.toPoint())
        QTest.mouseRelease(viewport, LEFT, PLAIN, end.toPoint())

    def drag_over(self, first, last):
        self.drag(self.rect_of(first).center(), self.rect_of(last).center())

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        middle = QPointF(self.window.rect().center())
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(middle, Qt.DropAction.CopyAction, data, LEFT, PLAIN))

    def export(self, path, choose=lambda dialog: None):
        """Through the export dialog and the file chooser."""

        def agree(dialog):
            self.wait(lambda: dialog.ahead)
            choose(dialog)
            QTest.keyClick(dialog, Qt.Key.Key_Return)

        self.through_dialogs("Ctrl+E", agree, typing(path))
        self.wait(lambda: self.said.startswith("Exported") or self.bench.trouble.isVisible())

    def through_dialogs(self, begin, *answers):
        """`begin` is a key or the name of an action. Each answer is given the next dialog, and must close it."""
        waiting, faults = list(answers), []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog and not dialog.isActiveWindow():
                dialog.activateWindow()
            elif dialog and waiting:
                try:
                    waiting.pop(0)(dialog)
                except Exception as fault:
                    faults.append(fault)
                if dialog.isVisible():
                    faults.append(AssertionError(f"{dialog.windowTitle()} stayed open"))
                    dialog.reject()
            elif dialog:
                faults.append(AssertionError(f"{dialog.windowTitle()} was not expected"))
                dialog.reject()

        timer = QTimer(interval=10, timeout=answer)
        timer.start()
        if begin in self.menus.actions:
            self.menus.actions[begin].trigger()
        else:
            self.press(begin)
        timer.stop()
        if faults:
            raise faults[0]
        assert not waiting
        self.activate()


def typing(text):
    """Answers a dialog, such as a file chooser, by filling in its line and pressing Enter."""

    def answer(dialog):
        line = dialog.findChild(QLineEdit)
        line.setText(str(text))
        QTest.keyClick(line, Qt.Key.Key_Return)

    return answer


def pressing(words):
    def answer(dialog):
        [button] = [one for one in dialog.findChildren(QAbstractButton) if one.text().replace("&", "") == words]
        QTest.mouseClick(button, LEFT)

    return answer
