"""The first screen: recent projects, and the ways to begin."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPushButton, QWidget

from fieldmark.app.window import parts, remembered
from fieldmark.app.window.parts import Links
from fieldmark.resources import ICON
from fieldmark.review.demo import DEMOS
from fieldmark.review.translation import _

WIDTH = 300


class Welcome(QWidget):
    def __init__(self, link: Links, open_project: Callable[[Path], None]) -> None:
        super().__init__()
        icon = parts.label()
        icon.setPixmap(QIcon(str(ICON)).pixmap(72, 72))
        promise = _("Reads the fields from your documents, and learns from each one that you confirm.")
        title = parts.column(parts.label("Fieldmark", scale=2.4, bold=True), parts.label(promise, tone="faint"))
        notes = {
            "new": _("Say which fields you need, then drop in your documents."),
            "open": _("Go on with a .fieldmark file."),
            **{f"demo_{name}": demo.note for name, demo in DEMOS.items()},
        }
        self.begin = [_choice(link(name), note) for name, note in notes.items()]
        self.recent = [
            _choice(parts.button(path.stem, lambda path=path: open_project(path)), str(path.parent))  # type: ignore[misc]
            for path in remembered.recent_projects()
        ]
        nothing = [] if self.recent else [parts.label(_("Projects that you open are listed here."), tone="faint")]
        sides = [
            parts.column(parts.label(heading, bold=True), *choices, parts.STRETCH, gap=8)
            for heading, choices in ((_("Begin"), self.begin), (_("Recent projects"), self.recent or nothing))
        ]
        for side in sides:
            side.addStrut(WIDTH + 60)
        private = parts.label(_("Your documents never leave this computer."), scale=0.9, tone="faint")
        page = parts.column(parts.row(icon, title, parts.STRETCH, gap=18), parts.row(*sides, gap=28), private, gap=32)
        middle = parts.row(parts.STRETCH, page, parts.STRETCH)
        parts.styled(self, "panel", parts.column(parts.STRETCH, middle, 40, parts.STRETCH))
        parts.soon(self, (self.recent or self.begin)[0].setFocus, 0)()


def _choice(button: QPushButton, note: str) -> QPushButton:
    """A tall button, with a line of explanation under its words."""
    title, below = parts.label(button.text().replace("&&", "&"), bold=True), parts.label(scale=0.88, tone="faint")
    below.setText(below.fontMetrics().elidedText(note, Qt.TextElideMode.ElideMiddle, WIDTH + 32))
    button.setAccessibleName(title.text())
    button.setAccessibleDescription(note)
    button.setText("")
    button.setProperty("kind", "")
    button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    button.setAutoDefault(True)
    layout = parts.column(title, below, margins=(14, 9))
    button.setLayout(layout)
    button.setFixedSize(WIDTH + 60, layout.sizeHint().height())
    return button
