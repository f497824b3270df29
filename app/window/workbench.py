"""An open project: the desk, the background that works for it, and the widgets that show it."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.bars.banners import DuplicateNote, SentNote, Trouble
from fieldmark.app.window.bars.heading import Heading
from fieldmark.app.window.bars.status import StatusLine, WatchNote
from fieldmark.app.window.blank import Blank
from fieldmark.app.window.clauses.panel import ClausePanel
from fieldmark.app.window.clauses.tints import Tints
from fieldmark.app.window.fields.grid import ItemGrid
from fieldmark.app.window.fields.panel import FieldsPanel
from fieldmark.app.window.look_ahead import LookAhead
from fieldmark.app.window.pages.cursor import WordCursor
from fieldmark.app.window.pages.hits import Hits
from fieldmark.app.window.pages.mouse import Mouse
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.pages.view import PageView
from fieldmark.app.window.parts import Links
from fieldmark.app.window.queue import QueuePanel
from fieldmark.app.window.splitting.cuts import Cuts
from fieldmark.app.window.training.strips import NoteStrip, Progress, Training
from fieldmark.review import events
from fieldmark.review.background.background import Background
from fieldmark.review.desk.activity import Activity
from fieldmark.review.desk.clauses.desk import ClauseDesk
from fieldmark.review.desk.desk import Desk
from fieldmark.review.project import Project

T = TypeVar("T")

AFTER_THE_FIRST_PAGE = 400
"""Milliseconds."""


class Workbench(QWidget):
    changed_elsewhere = Signal()
    _reported = Signal(object)
    _finished = Signal(object, object)

    def __init__(self, project: Project, link: Links) -> None:
        super().__init__()
        self._closed = False
        self._reported.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self._finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self.desk = desk = Desk(project, Background(project, self._reported.emit))
        parts.soon(self, desk.warm_up, AFTER_THE_FIRST_PAGE)()
        self.activity, self.pictures = Activity(desk), Pictures(desk.background)
        self.queue, self.trouble = QueuePanel(desk, link), Trouble(desk)
        self.status, self.training = StatusLine(desk, self.activity, link), Training(self, desk)
        self.training_note, self.training_progress = NoteStrip(self.training, link("learning")), Progress(self.training)
        self.status.add_note(self.training_progress)
        self.watch_note = WatchNote(desk, link)
        self.status.add_note(self.watch_note)
        self.pages = PageView(desk, self.pictures)
        self.word_cursor = WordCursor(self.pages, desk)
        Mouse(self.pages, desk)
        Hits(self.pages, self.queue.searching)
        self.cuts, self.duplicate_note = Cuts(self.pages, desk, self.in_background), DuplicateNote(desk, link)
        self.heading, self.fields = Heading(desk, self.pages, self.cuts, link), FieldsPanel(desk, self.pictures, link)
        self.grid = ItemGrid(desk, link) if project.schema.tables else None
        self.clauses = ClauseDesk(desk)
        self.findings = ClausePanel(self.clauses, link)
        self.findings.hide()
        Tints(self.pages, self.clauses)
        self.queue.documents.standing = self.clauses.standing
        self.clauses.listed.listen(self.queue.list.viewport().update)
        self.blank = Blank(desk, self.pictures, link)
        self.sent_note = SentNote(desk, link)

        self._lay_out()
        self._look_ahead = LookAhead(desk, self.pictures, self.pages, self.fields.card.crop)
        desk.changed.listen(self._show_view)
        desk.queue_changed.listen(parts.soon(self, self._refresh_blank, 100))
        self.pictures.arrived.listen(lambda document: self._show_view() if self.blank.locked else None)

    def _lay_out(self) -> None:
        middle, beside = QWidget(), QWidget()
        beside.setLayout(parts.column(self.fields, self.findings))
        screen = self.screen().availableSize()
        below: dict[QWidget, int] = {self.grid: max(190, screen.height() // 4)} if self.grid else {}
        upright = _splitter("grid", Qt.Orientation.Vertical, {self.pages: 0, **below})
        middle.setLayout(parts.column(self.heading, self.duplicate_note, self.sent_note, upright))
        wide = max(370, min(470, screen.width() // 4))
        self.work = _splitter("fields", Qt.Orientation.Horizontal, {middle: 0, beside: wide})
        """Keys such as Enter, Tab and the arrows are the desk's only while the focus is in here."""
        self.views = QStackedWidget()
        """The document or the blank. Another view of the project can be added to it."""
        for view in (self.blank, self.work):
            self.views.addWidget(view)
        whole = _splitter("queue", Qt.Orientation.Horizontal, {self.queue: 215, self.views: 0})
        layout = parts.column(self.trouble, whole, self.training_note, self.status)
        layout.setStretchFactor(whole, 1)
        self.setLayout(layout)

    def shut(self) -> None:
        self.desk.keep_draft()
        self._closed = True
        parts.stop_timers(self)
        self.training.shut()
        self.desk.background.close()
        self.desk.project.close()
        self.pictures.clear()  # The first project's widgets are never swept as garbage.

    def in_background(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """`then` is called on the window's thread. An error that she can act on is shown instead."""
        self.when_done(self.desk.background.run(work), then)

    def when_done(self, work: Future[T], then: Callable[[T], object]) -> None:
        work.add_done_callback(lambda future: self._finished.emit(future, then))

    def _finish(self, future: Future[Any], then: Callable[[Any], object]) -> None:
        if not self._closed:
            with self.queue.search_bar.undisturbed(), self.desk.attempt():
                then(future.result())

    def _hear(self, event: events.Event) -> None:
        if self._closed:
            return
        if isinstance(event, events.ChangedElsewhere):
            self.changed_elsewhere.emit()
        with self.queue.search_bar.undisturbed(), self.desk.attempt():
            if isinstance(event, events.Rendered | events.NotRendered):
                self.pictures.hear(event)
            elif isinstance(event, events.ClausesChecked | events.Comparing):
                self.clauses.hear(event)
            elif isinstance(event, events.Watching):
                self.watch_note.hear(event)
            else:
                self.activity.hear(event)
            if isinstance(event, events.ChangedElsewhere) and self.desk.on_clauses:
                self.clauses.reload()
            if isinstance(event, events.Predicted | events.Read):
                self._look_ahead.again()

    def _show_view(self) -> None:
        if self.desk.away:
            return
        spot, blank = self.desk.spot, not self.desk.sheet or self.blank.locked
        self.views.setCurrentWidget(self.blank if blank else self.work)
        self.findings.setVisible(self.desk.on_clauses)
        for part in filter(None, (self.fields, self.grid)):
            part.setVisible(not self.desk.on_clauses)
        if blank:
            self.blank.refresh()
        if self.queue.search_bar.holds_keyboard:
            return
        if blank:
            (self.blank.password if self.blank.locked else self.blank).setFocus()
        elif spot:
            (self.grid.editor if self.grid and spot.in_table else self.fields.card.editor).setFocus()
        else:
            (self.findings if self.desk.on_clauses else self.fields).setFocus()

    def _refresh_blank(self) -> None:
        if self.views.currentWidget() is self.blank:
            with self.desk.attempt():
                self.blank.refresh()


def _splitter(name: str, way: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    """The part whose size is given as 0 takes what the others leave."""
    splitter = QSplitter(way, handleWidth=1, childrenCollapsible=False)
    splitter.setObjectName(name)
    for index, (widget, size) in enumerate(sizes.items()):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 0 if size else 1)
    splitter.setSizes([size or 600 for size in sizes.values()])
    return splitter
