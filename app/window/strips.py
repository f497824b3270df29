"""The strips around the pages: the document's name above them, trouble that she must see, and the status line."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.pages.cuts import Cuts
from fieldmark.app.window.pages.view import PageView
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import reasons
from fieldmark.review.desk.activity import Activity
from fieldmark.review.desk.desk import Desk, Message
from fieldmark.review.desk.wording import _, ngettext
from fieldmark.review.records import READ

MESSAGE_TIME = 7000


class Heading(QWidget):
    def __init__(self, desk: Desk, pages: PageView, cuts: Cuts, link: Links) -> None:
        super().__init__()
        self._desk, self._pages, self._cuts = desk, pages, cuts
        self._mark, self.name, self.state = MarkIcon(), parts.label(bold=True), parts.label(scale=0.9, tone="faint")
        self._page = parts.label(scale=0.9, tone="faint")
        self._page.setMinimumWidth(0)
        self._offered = [link(name) for name in ("go_back", "reopen")]
        self.split = link("split")
        self.split.setProperty("kind", "hint")
        self.split.hide()
        zoom = [link(name) for name in ("zoom_out", "fit_width", "zoom_in")]
        line = (
            self._mark,
            self.name,
            self.state,
            parts.STRETCH,
            *self._offered,
            self.split,
            self._page,
            parts.row(*zoom, gap=0),
        )
        parts.styled(self, "strip", parts.row(*line, margins=(12, 4)))
        self.setMinimumWidth(1)
        desk.changed.listen(self._refresh)
        pages.moved.listen(self._count_pages)
        cuts.changed.listen(self._offer_split)

    def _offer_split(self) -> None:
        count = len(self._cuts.offered) + 1
        self.split.setText(ngettext("{n} document? Split…", "{n} documents? Split…", count))
        self.split.setVisible(count > 1)

    def _refresh(self) -> None:
        if entry := self._desk.entry:
            self._mark.show_mark(entry.state)
            self.name.setText(self.name.fontMetrics().elidedText(entry.name, Qt.TextElideMode.ElideMiddle, 280))
            self.name.setToolTip(parts.tip(entry.name))
            plain = entry.state == "to review" and not entry.sampled
            self.state.setText("" if plain else reasons.standing(entry))
            self.state.setToolTip(parts.tip(self.state.text()))
            finished = entry.state != "to review" and not self._desk.came_from
            for link, shown in zip(self._offered, (self._desk.came_from, finished), strict=True):
                link.setVisible(bool(shown))

    def _count_pages(self) -> None:
        stack = self._pages.stack
        if stack and len(stack.frames) > 1:
            number = self._pages.page + 1
            self._page.setText(_("Page {number} of {count}").format(number=number, count=len(stack.frames)))
        else:
            self._page.clear()


class Trouble(QWidget):
    """Stays until she closes it, and never takes the keyboard from her."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.messages: list[Message] = []
        self.text, self._more = parts.label(wrap=True), parts.button("", self._show_all, "quiet", focus=False)
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        close = parts.button(_("Close (Esc)"), self.dismiss, "quiet", focus=False)
        parts.styled(self, "banner", parts.row(MarkIcon("failing"), self.text, self._more, close, margins=(14, 8)))
        self.setProperty("trouble", True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()
        desk.said.listen(self._hear)
        desk.queue_changed.listen(parts.soon(self, self._drop_mended, 250))

    def _hear(self, message: Message) -> None:
        if message.trouble:
            self._show([*(other for other in self.messages if other != message), message])

    def _drop_mended(self) -> None:
        if named := [message.held_up for message in self.messages if message.held_up]:
            with self._desk.attempt():
                still = {entry.id for entry in self._desk.project.queue.entries(named) if entry.state not in READ}
                self._show([message for message in self.messages if message.held_up in (None, *still)])

    def _show(self, messages: list[Message]) -> None:
        self.messages = messages
        self.text.setText(messages[-1].text if messages else "")
        self._more.setText(ngettext("{n} more…", "{n} more…", len(messages) - 1))
        self._more.setVisible(len(messages) > 1)
        self.setVisible(bool(messages))

    def _show_all(self) -> None:
        parts.tell(self, _("The latest troubles"), "\n\n".join(message.text for message in self.messages[-10:]))

    def dismiss(self) -> None:
        self._show([])


class StatusLine(QStatusBar):
    def __init__(self, desk: Desk, activity: Activity, link: Links) -> None:
        super().__init__(sizeGripEnabled=False)
        self._desk, self._activity = desk, activity
        self.message, self.summary = parts.label(scale=0.9), parts.label(scale=0.9, tone="faint")
        for label in (self.summary, self.message):
            label.setIndent(10)
        self.addWidget(self.summary)
        self.addWidget(self.message, 1)
        self.addPermanentWidget(link("keys"))
        self._fade = QTimer(self, singleShot=True, interval=MESSAGE_TIME)
        self._fade.timeout.connect(self.message.clear)
        desk.said.listen(self._hear)
        desk.changed.listen(self.message.clear)
        for notice in (desk.queue_changed, desk.opened):
            notice.listen(parts.soon(self, self._refresh, 250))

    def add_note(self, note: QWidget) -> None:
        """At the right, before those that are there. Qt's index also counts the two labels at the left."""
        self.insertPermanentWidget(2, note)

    def _hear(self, message: Message) -> None:
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message.text))
        if not message.trouble:
            self.message.setText(message.text)
            self._fade.start()

    def _refresh(self) -> None:
        with self._desk.attempt():
            self.summary.setText("  ·  ".join(self._activity.summary()))
            self.summary.setVisible(bool(self.summary.text()))
