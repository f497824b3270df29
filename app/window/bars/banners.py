"""Banners above the pages: trouble, a likely duplicate, and a document that has been exported."""

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QSizePolicy, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import exported, reasons
from fieldmark.review.desk.desk import Desk, Message
from fieldmark.review.records import READ
from fieldmark.review.translation import _, ngettext

MOST = 2
MOST_DIFFERENCES = 3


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


class DuplicateNote(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk = desk
        self.text = parts.label(scale=0.92, wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._remove = link("remove")
        line = (MarkIcon("duplicate"), self.text, parts.row(link("open_duplicate"), self._remove, gap=0))
        parts.styled(self, "banner", parts.row(*line, margins=(12, 5)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()
        desk.changed.listen(self._refresh)

    def _refresh(self) -> None:
        desk, entry = self._desk, self._desk.entry
        twins = desk.project.queue.twins(entry.id, MOST) if entry else []
        self.setVisible(bool(twins))
        if not (entry and twins):
            return
        other, same_file = twins[0]
        keys = QLocale().createSeparatedList([one.label for one in desk.project.schema.fields.values() if one.key])
        opening = (
            _("Likely a duplicate of {name} ({state}).")
            if entry.duplicate_of
            else _("{name} ({state}) is likely a duplicate of this.")
        )
        # Until both are finished, the values may be wrong predictions.
        finished = {entry.state, other.state} <= {"confirmed", "accepted"}
        alike = _("Both have the same {fields}.") if finished else _("Both seem to have the same {fields}.")
        sentences = [
            opening.format(name=other.name, state=reasons.state_name(other.state).lower()),
            _("It is the very same file.") if same_file else alike.format(fields=keys),
            *[_("There are more like it.")] * (len(twins) > 1),
        ]
        self.text.setText(" ".join(sentences))
        self.setAccessibleName(self.text.text())
        self._remove.setVisible(bool(entry.duplicate_of))


class SentNote(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk = desk
        self._mark, self.text, self._export = MarkIcon(), parts.label(scale=0.92, wrap=True), link("export")
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        parts.styled(self, "banner", parts.row(self._mark, self.text, self._export, margins=(12, 5)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()
        desk.opened.listen(self._refresh)
        desk.queue_changed.listen(parts.soon(self, self._refresh, 60))

    def _refresh(self) -> None:
        project, entry, sent = self._desk.project, self._desk.entry, None
        with self._desk.attempt():
            sent = project.batches.sent(entry.id) if entry else None
        self.setVisible(bool(sent))
        if sent:
            lines = exported.differences(project.schema, sent)[:MOST_DIFFERENCES]
            plain = _("Exported in batch {number}. If you change it, correct your books too.").format(number=sent.batch)
            self.text.setText(
                " ".join([_("Changed after it went out in batch {number}.").format(number=sent.batch), *lines])
                if sent.flagged
                else plain
            )
            self._mark.show_mark("failing" if sent.flagged else "confirmed")
            self._export.setVisible(sent.flagged and sent.finished)
            parts.restyle(self, "trouble", sent.flagged)
