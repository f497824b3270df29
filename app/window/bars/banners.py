"""Banners above the pages: trouble, a likely duplicate, and a document that has been exported."""

from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon, Sign
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import exported, reasons
from fieldmark.review.desk.desk import Desk, Message
from fieldmark.review.records import READ
from fieldmark.review.translation import _, ngettext


class Banner(QWidget):
    """A sign, a text and some buttons, hidden until there is something to say. It never takes the keyboard."""

    def __init__(self, desk: Desk, sign: Sign, *buttons: QPushButton) -> None:
        super().__init__()
        self._desk, self._mark, self.text = desk, MarkIcon(sign), parts.label(scale=0.95, wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        parts.styled(self, "banner", parts.row(self._mark, self.text, parts.row(*buttons, gap=0), margins=(12, 6)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def _say(self, text: str) -> None:
        self.text.setText(text)
        self.setAccessibleName(text)
        self.setVisible(bool(text))


class Trouble(Banner):
    """Stays until she closes it."""

    def __init__(self, desk: Desk) -> None:
        more = parts.button("", lambda: self._show_all(), "quiet", focus=False)
        super().__init__(
            desk, "failing", more, parts.button(_("Close (Esc)"), lambda: self.dismiss(), "quiet", focus=False)
        )
        self._more = more
        self.messages: list[Message] = []
        self.setProperty("trouble", True)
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
        self._more.setText(ngettext("{n} more…", "{n} more…", len(messages) - 1))
        self._more.setVisible(len(messages) > 1)
        self._say(messages[-1].text if messages else "")

    def _show_all(self) -> None:
        parts.tell(self, _("The latest troubles"), "\n\n".join(message.text for message in self.messages[-10:]))

    def dismiss(self) -> None:
        self._show([])


class DuplicateNote(Banner):
    def __init__(self, desk: Desk, link: Links) -> None:
        remove = link("remove")
        super().__init__(desk, "duplicate", link("open_duplicate"), remove)
        self._remove = remove
        desk.changed.listen(self._refresh)

    def _refresh(self) -> None:
        entry = self._desk.entry
        self._say(reasons.about_duplicates(self._desk.project, entry) if entry else "")
        self._remove.setVisible(bool(entry and entry.duplicate_of))


class SentNote(Banner):
    """It turns into a warning once the exported document changes."""

    def __init__(self, desk: Desk, link: Links) -> None:
        export = link("export")
        super().__init__(desk, "confirmed", export)
        self._export = export
        desk.opened.listen(self._refresh)
        desk.queue_changed.listen(parts.soon(self, self._refresh, 60))

    def _refresh(self) -> None:
        project, entry, sent = self._desk.project, self._desk.entry, None
        with self._desk.attempt():
            sent = project.batches.sent(entry.id) if entry and not self._desk.on_clauses else None
        self._say(exported.in_full(project.schema, sent) if sent else "")
        if sent:
            self._mark.show_mark("failing" if sent.flagged else "confirmed")
            self._export.setVisible(sent.flagged and sent.finished)
            parts.restyle(self, "trouble", sent.flagged)
