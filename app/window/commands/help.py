"""The F1 sheet, and the program's version and licence."""

from typing import TYPE_CHECKING, get_args

from PySide6.QtWidgets import QLayout

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.marks import MarkIcon
from fieldmark.review.desk import reasons
from fieldmark.review.desk.sheet import Mark
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow

COLUMNS = 3
ON_THE_PAGE = [
    (_("Take the whole value"), _("Click")),
    (_("Take words, or a region"), _("Drag")),
    (_("Take just one word"), _("Ctrl+click")),
    (_("Add a word, or leave it out"), _("Shift+click")),
    (_("After F2: move, and select"), _("Arrows, Shift+arrows")),
]


def about(window: "MainWindow") -> None:
    from importlib.metadata import version

    licence = _(
        "Fieldmark is free software under the GNU Affero General Public License, version 3 or later, and comes with "
        "no warranty. Your documents stay on this computer."
    )
    dialogs.ask(window, f"Fieldmark {version('fieldmark')}", parts.label(licence, wrap=True))


def show_keys(window: "MainWindow") -> None:
    from fieldmark.app.window.daily import by_column

    sections = {
        title.replace("&", ""): [
            (action.title.rstrip("…"), action.key) for action in actions.values() if action.keys and action.listed
        ]
        for title, actions in window.menus.menus.items()
    }
    sections[_("On the page")] = ON_THE_PAGE
    sections[_("Review by column")] = [(key.title, key.key) for key in by_column.KEYS.values() if key.title]
    columns: list[list[QLayout]] = [[] for _column in range(COLUMNS)]
    for title, lines in sorted(sections.items(), key=lambda section: -len(section[1])):
        min(columns, key=len).extend([parts.row(parts.label(title, bold=True), margins=(0, 5)), *map(_line, lines)])
    signs = [(MarkIcon(mark), reasons.mark_name(mark)) for mark in get_args(Mark)]
    signs.append((MarkIcon("sure"), _("Not on this document")))
    signs[-1][0].show_mark("sure", absent=True)
    legend = parts.row(
        *(parts.row(icon, parts.label(words, scale=0.92), 14, gap=6) for icon, words in signs), parts.STRETCH
    )
    sheet = parts.row(*(parts.column(*lines, parts.STRETCH, gap=1) for lines in columns), gap=36)
    dialogs.ask(window, _("Keys and signs"), sheet, legend, width=980)


def _line(line: tuple[str, str]) -> QLayout:
    return parts.row(parts.label(line[0], scale=0.92), parts.STRETCH, parts.label(line[1], scale=0.92, tone="faint"))
