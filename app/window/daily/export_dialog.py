"""The export dialog: what goes out, what she should know before it does, and how the file looks."""

from collections.abc import Iterable

from PySide6.QtCore import QDateTime, QLocale, Qt, Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QPlainTextEdit, QRadioButton, QWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.daily.column_chooser import ColumnChooser
from fieldmark.app.window.daily.export_notes import about_batch, about_export
from fieldmark.review.batches import Batch, Kind
from fieldmark.review.desk.desk import Desk
from fieldmark.review.spreadsheets.exporting import Outlook
from fieldmark.review.translation import _, ngettext


def _described(batch: Batch) -> str:
    at = QDateTime.fromString(batch.at, Qt.DateFormat.ISODate).toLocalTime()
    when = QLocale.system().toString(at, QLocale.FormatType.ShortFormat)
    size = ngettext("{n} document", "{n} documents", batch.documents)
    return " · ".join([_("Batch {number}").format(number=batch.id), when, size])


def _counts(ahead: Outlook) -> dict[Kind, int]:
    return {"new": len(ahead.new), "changed": len(ahead.changed), "all": ahead.finished}


class ExportDialog(QDialog):
    taking_back = Signal(int)

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent)
        self._desk, self._project = desk, desk.project
        self.ahead: Outlook | None = None
        self._batches: list[Batch] = []
        self._titles: dict[Kind | None, str] = {
            "new": _("&Not yet exported"),
            "changed": _("&Changed after they went out"),
            "all": _("&All confirmed documents"),
            None: _("An &earlier batch again"),
        }
        self.kinds = {kind: QRadioButton(title) for kind, title in self._titles.items()}
        self.kinds["new"].setChecked(True)
        self.earlier = QComboBox()
        self.earlier.setAccessibleName(_("Earlier batches"))
        self.hold_back = QCheckBox()
        self.hold_back.setChecked(True)
        self.take_back = parts.button(_("It was never posted: take it back…"), self._take_back, "quiet")
        self.take_back.setAutoDefault(False)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName(_("Before you export"))
        self.notes.setFont(theme.font(0.95))
        self.notes.document().setDocumentMargin(8)
        self.columns, self.problem = ColumnChooser(self._project), parts.label(tone="failing")
        self.go = parts.button("", self.accept, "main")
        self.go.setDefault(True)
        close = parts.button(_("Close"), self.reject)

        what = parts.column(
            parts.label(_("What goes out"), bold=True),
            *self.kinds.values(),
            self.earlier,
            self.notes,
            self.hold_back,
            parts.row(self.take_back, parts.STRETCH),
            gap=8,
        )
        how = parts.column(parts.label(_("How the file looks"), bold=True), self.columns, gap=8)
        halves = parts.row(what, how, gap=28)
        halves.setStretchFactor(what, 4)
        halves.setStretchFactor(how, 5)
        title, buttons = (
            parts.label(_("Export"), scale=1.25, bold=True),
            parts.row(self.problem, parts.STRETCH, close, self.go),
        )
        self.setLayout(parts.column(title, halves, buttons, margins=(20, 16), gap=12))
        self.setWindowTitle(_("Export"))
        self.resize(920, 560)
        for signal in (
            *(one.toggled for one in self.kinds.values()),
            self.hold_back.toggled,
            self.earlier.currentIndexChanged,
            self.columns.changed,
        ):
            signal.connect(self._refresh)
        self.kinds["new"].setFocus()
        self._refresh()

    def show_outlook(self, ahead: Outlook) -> None:
        self.ahead, self._batches = ahead, self._project.batches.all()
        self.earlier.clear()
        self.earlier.addItems([_described(batch) for batch in self._batches])
        for kind, count in _counts(ahead).items():
            self.kinds[kind].setText(f"{self._titles[kind]} ({count})")
        self._refresh()

    @property
    def kind(self) -> Kind | None:
        """None stands for an earlier batch."""
        return next((kind for kind, button in self.kinds.items() if button.isChecked()), None)

    @property
    def batch(self) -> Batch | None:
        return self._batches[self.earlier.currentIndex()] if self._batches and not self.kind else None

    @property
    def _twins(self) -> dict[int, int]:
        return self.ahead.twins if self.ahead and self.kind in ("new", "all") else {}

    @property
    def held_back(self) -> set[int]:
        return set(self._twins) if self.hold_back.isChecked() else set()

    def _count(self) -> int:
        if not (self.ahead and self.kind):
            return self.batch.documents - self.batch.removed if self.batch else 0
        return _counts(self.ahead)[self.kind] - len(self.held_back)

    def _refresh(self) -> None:
        count, problem = self._count(), self.columns.problem if self.kind else ""
        self.go.setText(ngettext("Export {n} document…", "Export {n} documents…", count) if count else _("Export…"))
        self.go.setEnabled(bool(count) and not problem)
        parts.restyle(self.go, "kind", "main" if self.go.isEnabled() else "")
        self.problem.setText(problem)
        self.columns.setEnabled(bool(self.kind))
        self.earlier.setVisible(bool(self.batch))
        self.take_back.setVisible(bool(self.batch))
        words = ngettext("&Hold back {n} likely duplicate", "&Hold back {n} likely duplicates", len(self._twins))
        self.hold_back.setText(words)
        self.hold_back.setVisible(bool(self._twins))
        with self._desk.attempt():
            if not self.ahead:
                self._write([_("Counting…")])
            elif self.kind:
                self._write(about_export(self._project, self.ahead, self.kind, self._batches, self._twins))
            else:
                self._write(about_batch(self.batch))

    def _write(self, notes: Iterable[str]) -> None:
        """The first line of a warning stands out."""
        self.notes.clear()
        cursor, plain, warning = self.notes.textCursor(), QTextCharFormat(), QTextCharFormat()
        warning.setFont(theme.font(0.95, bold=True))
        warning.setForeground(QColor(theme.colours().failing))
        for note in notes:
            first, parted, rest = note.partition("\n")
            cursor.insertText(first, warning if rest else plain)
            cursor.insertText(f"{parted}{rest}\n\n", plain)
        self.notes.moveCursor(QTextCursor.MoveOperation.Start)

    def done(self, result: int) -> None:
        # A heading that is still being typed is taken when its cell is left.
        self.columns.table.setCurrentCell(-1, -1)
        if not (result and self.kind and self.columns.problem):
            super().done(result)

    def _take_back(self) -> None:
        detail = _(
            "Its documents are then offered again. Do this only if its file was never posted, and delete that file."
        )
        batch = self.batch
        if batch and parts.tell(
            self, _("Take batch {number} back?").format(number=batch.id), detail, go_on=_("Take it back")
        ):
            self.taking_back.emit(batch.id)
