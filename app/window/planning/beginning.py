"""The first screen of a new project: where its fields come from, and the documents' language."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.planning.frame import Form, Screen
from fieldmark.app.window.planning.language import LanguageRows
from fieldmark.resources.presets import PRESETS, load_preset, preset_title
from fieldmark.review.planning.from_project import plan_from_schema
from fieldmark.review.planning.plan import Plan
from fieldmark.review.translation import _

MARKING, SPREADSHEET, BY_HAND, FIELDS_FILE = ":marking", ":spreadsheet", ":by hand", ":fields file"
"""The sources of fields that are no preset."""
CLAUSES = ":clauses"


class Beginning(Screen):
    def __init__(self, parent: QWidget, locale: str) -> None:
        super().__init__(parent, _("New project"), _("Next"))
        self.sources = QListWidget()
        self.sources.setObjectName("choices")
        self.sources.setAccessibleName(_("Where the fields come from"))
        self.sources.setFixedWidth(290)
        self.sources.ensurePolished()  # Or its rows are laid out without their padding.
        self._title, self._note = parts.label(scale=1.1, bold=True, wrap=True), parts.label(wrap=True)
        self._notes = _own_notes()
        self._section(
            _("Ready-made fields"), {name: preset_title(name) for name in sorted(PRESETS, key=_invoices_first)}
        )
        own = {
            SPREADSHEET: _("From my spreadsheet"),
            MARKING: _("By marking a document"),
            BY_HAND: _("By typing their names"),
            FIELDS_FILE: _("From a fields file"),
        }
        self._section(_("Your own fields"), own)
        self._section(_("No fields"), {CLAUSES: _("Only check contracts’ clauses")})
        self._form = Form()
        self.language = LanguageRows(self._form, locale, lambda locale: None)
        about = parts.styled(
            QWidget(), "card", parts.column(self._title, self._note, parts.STRETCH, margins=(16, 14), gap=8)
        )
        right = parts.column(about, self._form, gap=14)
        right.setStretch(0, 1)
        advice = _("A field is a value that you need from each document. You can change the fields at any time.")
        self.lay_out(advice, parts.row(self.sources, right, gap=18), size=(820, 640))
        self.sources.currentItemChanged.connect(self._describe)
        self.sources.itemDoubleClicked.connect(self.accept)
        self.sources.setCurrentRow(1)
        self.sources.setFocus()

    @property
    def source(self) -> str:
        return str(self.sources.currentItem().data(Qt.ItemDataRole.UserRole))

    def _section(self, heading: str, sources: dict[str, str]) -> None:
        item = QListWidgetItem(heading, self.sources)
        item.setSizeHint(QSize(0, 2 * self.fontMetrics().height()))
        item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(theme.font(0.88, bold=True))
        for source, words in sources.items():
            QListWidgetItem(words, self.sources).setData(Qt.ItemDataRole.UserRole, source)

    def _describe(self) -> None:
        self._title.setText(self.sources.currentItem().text())
        self._note.setText(self._notes.get(self.source) or _contents(plan_from_schema(load_preset(self.source))))
        self.sources.setAccessibleDescription(self._note.text())
        for box in (self.language.language, self.language.country):
            box.setEnabled(self.source != FIELDS_FILE)


def _invoices_first(name: str) -> tuple[bool, bool]:
    return name != "invoice", name != "receipt"


def _own_notes() -> dict[str, str]:
    return {
        SPREADSHEET: _(
            "Choose the Excel or CSV file that you fill in today. Each of its headings becomes a field, and the rows "
            "below show which are dates, money or codes.\n\nThe file itself is not changed."
        ),
        MARKING: _(
            "Drop in your documents, and click each value that you need on the first one. Fieldmark guesses its name "
            "and its kind from the page, and then finds it on the other documents."
        ),
        CLAUSES: _(
            "Drop in contracts of one kind. Fieldmark compares them with each other, and shows the unusual, reworded "
            "and missing clauses in each.\n\nThere is nothing to set up. You can add fields later."
        ),
        BY_HAND: _("Begin with no fields, and add each one by its name."),
        FIELDS_FILE: _(
            "Use fields that you or a colleague saved from another project. The file names its own language."
        ),
    }


def _contents(plan: Plan) -> str:
    tables = (
        _("{table} (a table): {columns}").format(
            table=slot.field.label, columns=", ".join(column.field.label for column in slot.columns)
        )
        for slot in plan.slots
        if slot.is_table
    )
    fields = "\n".join(f"•  {slot.field.label}" for slot in plan.fields())
    return "\n\n".join([fields, *tables])
