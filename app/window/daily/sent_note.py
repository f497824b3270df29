"""A line above the pages of a document that has gone out, which turns into a warning once it changes."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import going_out
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.wording import _

MOST_DIFFERENCES = 3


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
            lines = going_out.differences(project.schema, sent)[:MOST_DIFFERENCES]
            plain = _("Exported in batch {number}. If you change it, correct your books too.").format(number=sent.batch)
            self.text.setText(
                " ".join([_("Changed after it went out in batch {number}.").format(number=sent.batch), *lines])
                if sent.flagged
                else plain
            )
            self._mark.show_mark("failing" if sent.flagged else "confirmed")
            self._export.setVisible(sent.flagged and sent.finished)
            parts.restyle(self, "trouble", sent.flagged)
