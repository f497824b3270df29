"""Putting a list behind a field: which column holds its values, and which other fields the list fills."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.planning.frame import Form, Screen, chooser, offer, scrolling, wait_for
from fieldmark.app.window.planning.sheets import SHOWN_COLUMNS, Preview, choose_sheets
from fieldmark.review.lists.listing import Listing
from fieldmark.review.planning import backing
from fieldmark.review.planning.plan import Plan, Slot
from fieldmark.review.spreadsheets.headed import Cells, Headed
from fieldmark.review.translation import _, ngettext

NEW = "|new"
"""Stands for a field that is yet to be made. No field has such a name."""


def choose_list(parent: QWidget, plan: Plan, slot: Slot | None) -> bool:
    """Changes the plan if she agrees. Without a slot, she also chooses the field."""
    slot = slot or next((one for one in plan.fields() if one.backing), None)
    sheets = [] if slot and slot.backing else choose_sheets(parent, _("Choose the list"), plan.locale)
    if not sheets and not (slot and slot.backing):
        return False
    screen = ListScreen(parent, plan, slot, sheets)
    agreed = screen.asked()
    screen.deleteLater()
    return agreed


class ListScreen(Screen):
    def __init__(self, parent: QWidget, plan: Plan, slot: Slot | None, sheets: list[Cells]) -> None:
        super().__init__(parent, _("A list behind a field"), _("Use the list"))
        self._plan, self._file = plan, slot.backing.listing.file if slot and slot.backing else ""
        self._slots = {one.field.name: one for one in ([slot] if slot else backing.listable(plan))}
        self.preview = Preview(self._offer_columns)
        self.field = chooser(
            {name: one.field.label for name, one in self._slots.items()}, lambda name: self._offer_columns("")
        )
        self.column = chooser({}, lambda heading: self._offer_fills())
        self.fills: dict[str, QComboBox] = {}
        top, self._others = Form(), Form()
        self._source = parts.label(wrap=True)
        top.add(_("The list"), self._source)
        top.add(_("The field"), self.field)
        top.add(_("Takes its values from"), self.column)
        self.field.setEnabled(len(self._slots) > 1)
        heading = parts.label(_("With each entry, also fill in"), bold=True)
        side = scrolling(parts.column(top, 8, heading, self._others, parts.STRETCH, margins=(14, 12), gap=8))
        side.setFixedWidth(420)
        advice = _("The list completes what you type. The project keeps a copy, so replace it when yours changes.")
        another = parts.button(_("Replace it with a newer file…"), self._replace)
        self.lay_out(advice, parts.row(self.preview, side, gap=16), another, size=(1040, 540))
        if sheets:
            self._take(sheets)
        elif slot and slot.backing:
            columns = slot.backing.listing.columns
            self.preview.show_stored(Headed(tuple(columns), list(zip(*columns.values(), strict=True))))
        self.column.setFocus()

    @property
    def _slot(self) -> Slot:
        return self._slots[self.field.currentData()]

    def _take(self, sheets: list[Cells]) -> None:
        self._file = sheets[0].file
        self.preview.show_sheets(sheets)

    def _replace(self) -> None:
        if sheets := choose_sheets(self, _("Choose the list"), self._plan.locale):
            self._take(sheets)

    def _offer_columns(self, trouble: str) -> None:
        self.complain(trouble)
        headed = self.preview.headed or Headed((), [])
        text = ngettext("{file}, {n} row", "{file}, {n} rows", len(headed.rows))
        self._source.setText(text.format(file=self._file))
        self._source.setAccessibleName(self._source.text())
        offer(self.column, {heading: heading for heading in headed.headings}, backing.own_heading(self._slot, headed))
        self._offer_fills()

    def _offer_fills(self) -> None:
        while self._others.rowCount():
            self._others.removeRow(0)
        own, before = self.column.currentData(), self.column
        headings = [one for one in (self.preview.headed or Headed((), [])).headings[:SHOWN_COLUMNS] if one != own]
        others = {other.field.name: other.field.label for other in backing.fillable(self._plan, self._slot)}
        likely, self.fills = backing.likely_fills(self._plan, self._slot, headings), {}
        for heading in headings:
            self.fills[heading] = box = chooser({}, lambda name: self.problem.clear())
            choices = {"": _("Nothing"), NEW: _("A new field of this name"), **others}
            offer(box, choices, likely[heading].field.name if heading in likely else "")
            box.setAccessibleName(_("The field that {heading} fills").format(heading=heading))
            self._others.add(self.fontMetrics().elidedText(heading, Qt.TextElideMode.ElideRight, 150), box)
            self.setTabOrder(before, box)
            before = box
        if lost := backing.lost_fills(self._slot, likely):
            self.complain(
                _("This list has no column for {fields}. Choose one, or it is no longer filled.").format(fields=lost)
            )

    def _chosen_fills(self) -> dict[str, str]:
        return {heading: box.currentData() for heading, box in self.fills.items() if box.currentData()}

    def accept(self) -> None:
        headed, heading = self.preview.headed, self.column.currentData()
        named = [name for name in self._chosen_fills().values() if name != NEW]
        if not headed or not heading:
            self.complain(self.problem.text() or _("There is nothing in that row or below it. Choose another."))
        elif len(set(named)) < len(named):
            self.complain(_("Two columns fill the same field. Choose only one for it."))
        else:
            self._use(headed, heading)

    def _use(self, headed: Headed, heading: str) -> None:
        doing = _("Reading {file}…").format(file=self._file)
        listing = wait_for(self, doing, lambda progress: Listing.of(self._file, headed.headings, headed.rows, heading))
        if not listing.keys:
            self.complain(_("The column {heading} is empty. Choose another.").format(heading=heading))
            return
        slots = {slot.field.name: slot for slot in self._plan.fields()}
        fills = {heading: slots.get(name) for heading, name in self._chosen_fills().items()}
        backing.back(self._plan, self._slot, listing, fills)
        super().accept()
