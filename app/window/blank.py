"""What stands in place of the pages when there are none to show. It always says what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon, Sign
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.parts import Links
from fieldmark.review.desk.desk import Desk
from fieldmark.review.records import Entry
from fieldmark.review.translation import _, ngettext

Words = tuple[Sign, str, str, tuple[str, ...]]
"""The sign, the headline, the advice, and the names of the actions that are offered."""
_OFFERS = ("export", "add_files", "add_folder", "watch", "show_export", "show_all", "next_to_review", "remove")


class Blank(QWidget):
    def __init__(self, desk: Desk, pictures: Pictures, link: Links) -> None:
        super().__init__()
        self._desk, self._pictures = desk, pictures
        self._tried: int | None = None
        self._mark = MarkIcon(scale=3)
        self.headline, self.advice = parts.label(scale=1.6, bold=True, wrap=True), parts.label(tone="faint", wrap=True)
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=_("Password"))
        self.password.setAccessibleName(_("Password"))
        self.password.setObjectName("editor")
        self.password.setFixedWidth(260)
        self.password.returnPressed.connect(self._unlock)
        self._buttons = {name: link(name) for name in _OFFERS}
        for name, button in self._buttons.items():
            button.setProperty("kind", "main" if name in ("add_files", "export", "show_all") else "")
        for label in (self.headline, self.advice):
            label.setAlignment(parts.CENTRE)
            label.setFixedWidth(540)
        lines: list[list[QWidget]] = [
            [self._mark],
            [self.headline],
            [self.advice],
            [self.password],
            [*self._buttons.values()],
        ]
        rows = (parts.row(parts.STRETCH, *line, parts.STRETCH) for line in lines)
        parts.styled(self, "panel", parts.column(parts.STRETCH, *rows, 60, parts.STRETCH, gap=14))
        desk.opened.listen(self.password.clear)

    @property
    def locked(self) -> bool:
        """A password is never stored, so it is needed again to show the pages after the project is reopened."""
        entry = self._desk.entry
        problem = self._pictures.problems.get(entry.id) if entry else None
        return bool(entry and (entry.state == "locked" or (problem and problem.needs_password)))

    def refresh(self) -> None:
        mark, headline, advice, offered = self._about(self._desk.entry) if self._desk.entry else self._about_the_pile()
        self._mark.show_mark(mark)
        self.headline.setText(headline)
        self.advice.setText(advice)
        self.password.setVisible(self.locked)
        self.setAccessibleName(f"{headline}. {advice}")
        for name, button in self._buttons.items():
            button.setVisible(name in offered)

    def _about(self, entry: Entry) -> Words:
        if self.locked:
            advice = _("Type it and press Enter. It is kept only until you close the project, and is never stored.")
            if self._tried == entry.id:
                advice = _("That password does not open it. Check the capitals, and try again.")
            return "locked", _("{name} needs its password").format(name=entry.name), advice, ("next_to_review",)
        if entry.state == "unreadable":
            headline = _("{name} cannot be read").format(name=entry.name)
            return "unreadable", headline, entry.note, ("next_to_review", "remove")
        advice = _("It is shown as soon as it is read. You can review the others meanwhile.")
        return "unread", _("{name} is waiting to be read").format(name=entry.name), advice, ("next_to_review",)

    def _about_the_pile(self) -> Words:
        counts = self._desk.project.queue.counts()
        if not counts.total():
            advice = _("PDFs, scans and photos, or whole folders of them. They stay on this computer.")
            watch = () if self._desk.background.watched else ("watch",)
            return "empty", _("Drop your documents here"), advice, ("add_files", "add_folder", *watch)
        if self._desk.lineup.narrowed:
            advice = _("A search or a filter hides other documents. Press Enter to see them all.")
            return "to review", _("Nothing more to review in this list"), advice, ("show_all",)
        if counts["unread"]:
            return "unread", _("Reading your documents"), _("The next one is shown as soon as it is read."), ()
        if counts["to review"]:
            headline = ngettext("{n} document is waiting", "{n} documents are waiting", counts["to review"])
            return "to review", headline, _("Press Enter to go on."), ("next_to_review",)
        done = counts["confirmed"] + counts["accepted"]
        new = len(self._desk.project.batches.new())
        advice = ngettext("{n} document is ready to export.", "{n} documents are ready to export.", new)
        if self._desk.project.only_clauses:
            advice = _("An export lists the findings that are flagged or still open.")
        elif done and not new:
            advice = _("Every confirmed document has been exported.")
        exported = ("show_export",) if done and not new and self._desk.project.batches.all() else ()
        if left := counts.total() - done:
            more = ngettext(
                "{n} more is set aside or could not be read. Choose it in the list to see why.",
                "{n} more are set aside or could not be read. Choose them in the list to see why.",
                left,
            )
            advice = f"{advice} {more}"
        return (
            "confirmed" if done else "to review",
            _("Nothing left to review"),
            advice,
            ("export" if new else "add_files", "add_folder", *exported),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter never exports, since she may press it once too often after the last document."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.locked and not self._desk.entry:
            empty = not self._desk.lineup.ids
            self._buttons[
                "show_all" if self._desk.lineup.narrowed else "add_files" if empty else "next_to_review"
            ].click()
        else:
            super().keyPressEvent(event)

    def _unlock(self) -> None:
        if entry := self._desk.entry:
            with self._desk.attempt():
                self._desk.background.unlock(entry.id, self.password.text())
                self._pictures.try_again(entry.id)
                self._tried = entry.id
                self._desk.open(entry.id)
