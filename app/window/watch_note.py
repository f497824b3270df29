"""The part of the status line that tells of the watched folder."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.parts import Links
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.wording import _, ngettext
from fieldmark.review.events import Watching

WATCHED = "watched folder"
"""The project's setting with that folder's bare name. It serves only to say that the folder is not watched here."""
NAME_WIDTH = 160


class WatchNote(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk = desk
        self._mark, self.text = MarkIcon("failing"), parts.label(scale=0.9, tone="faint")
        self.text.setMinimumWidth(0)
        self._start, self._stop = link("watch"), link("stop_watching")
        self.setLayout(parts.row(self._mark, self.text, self._start, self._stop, gap=4))
        self.hide()

    def reset(self) -> None:
        """Call it when another folder, or none, is watched."""
        if folder := self._desk.background.watched:
            self.hear(Watching(folder))
            return
        name = self._desk.project.settings.get(WATCHED)
        why = _("This project was set to watch it on another computer, or before the project was moved or copied.")
        self._show(_("{name} is not watched here"), str(name), why, watching=False)
        self.setVisible(bool(name))

    def hear(self, state: Watching) -> None:
        if state.folder != self._desk.background.watched:
            return
        words, why = _("Watching {name}"), ""
        if not state.reachable:
            words, why = _("{name} cannot be reached"), _("Its new files are added as soon as it is back.")
        elif state.waiting:
            words = ngettext("Watching {name}: {n} file arriving", "Watching {name}: {n} files arriving", state.waiting)
        self._show(words, state.folder.name or str(state.folder), str(state.folder), why, failing=not state.reachable)
        self.show()

    def _show(self, words: str, name: str, *tip: str, watching: bool = True, failing: bool = False) -> None:
        short = self.text.fontMetrics().elidedText(" ".join(name.split()), Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
        self.text.setText(words.format(name=short))
        self.text.setToolTip(parts.tip(*tip))
        parts.restyle(self.text, "tone", "failing" if failing else "faint")
        self._mark.setVisible(failing)
        self._start.setVisible(not watching)
        self._stop.setVisible(watching)
