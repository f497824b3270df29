"""Why a value was chosen or doubted, and who changed what on the document, and when."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QDateTime, QLocale, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.commands import dialogs
from fieldmark.review.desk import changes, reasons
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow


def show(window: "MainWindow") -> None:
    desk, sheet, spot = window.desk, window.desk.sheet, window.desk.spot
    if not sheet:
        return
    body: list[QWidget] = []
    if spot:
        heading, *lines = reasons.account(sheet, spot)
        body += [parts.label(heading, bold=True, wrap=True), parts.label("\n".join(lines), wrap=True)]
    table = QTreeWidget()
    table.setRootIsDecorated(False)
    table.setAlternatingRowColors(True)
    table.setAccessibleName(_("Changes, latest first"))
    table.setHeaderLabels([_("When"), _("Who"), _("What"), _("How"), _("Before"), _("After")])
    table.setMinimumHeight(260)
    for change in reversed(desk.project.history.of(sheet.record.entry.id)):
        at = QDateTime.fromString(change.at, Qt.DateFormat.ISODate).toLocalTime()
        for line in changes.lines(sheet.schema, change):
            cells = [QLocale.system().toString(at, QLocale.FormatType.ShortFormat), change.who, *line]
            item = QTreeWidgetItem(table, cells)
            for column, text in enumerate(cells):
                item.setToolTip(column, parts.tip(text))
                item.setFont(column, theme.font(0.95, bold=bool(spot and change.name == spot.name)))
    for column in range(table.columnCount() - 1):
        table.setColumnWidth(column, min(190, table.sizeHintForColumn(column) + 24))
    nothing = parts.label(_("Nobody has changed anything on this document yet."), tone="faint")
    dialogs.ask(window, _("Why, and who changed it"), *body, table if table.topLevelItemCount() else nothing, width=820)
