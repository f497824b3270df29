"""The list of fields, tables and columns in the editor, with the buttons that change it."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.planning.frame import key, keyed_button
from fieldmark.extraction.fields import Field
from fieldmark.review.planning import keys, rule_wording
from fieldmark.review.planning.faults import slot_faults
from fieldmark.review.planning.plan import TABLE, Plan, Slot, kept, name_for
from fieldmark.review.translation import _


class Outline(QWidget):
    def __init__(self, plan: Plan, page: QWidget, chosen: Callable[[Slot | None, bool], None]) -> None:
        """`chosen` is also told whether the slot is new, and so is to be named at once."""
        super().__init__()
        self._plan, self._chosen = plan, chosen
        self._items: dict[Slot, QTreeWidgetItem] = {}
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setObjectName("choices")
        self.tree.setAccessibleName(_("Fields"))
        self.tree.setHeaderLabels([_("Name"), _("Kind")])
        self.tree.setAllColumnsShowFocus(True)
        self.tree.setColumnWidth(0, 215)
        self.tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tree.currentItemChanged.connect(lambda: self._choose(new=False))
        self._add_field = keyed_button(page, _("Add a field"), "Ctrl+N", self.add_field)
        add_table = keyed_button(page, _("Add a table"), "Ctrl+T", self._add_table)
        self._add_column = keyed_button(page, _("Add a column"), "Ctrl+Shift+N", self._new_column)
        self._up = keyed_button(page, _("Move up"), "Alt+Up", lambda: self._move(-1))
        self._down = keyed_button(page, _("Move down"), "Alt+Down", lambda: self._move(1))
        self._remove = keyed_button(self.tree, _("Remove"), "Del", self._remove_or_restore)
        key(self.tree, "Backspace", self._remove.click)
        adding, ordering = (self._add_field, add_table, self._add_column), (self._up, self._down, self._remove)
        self.setLayout(parts.column(self.tree, parts.row(*adding, gap=6), parts.row(*ordering, gap=6), gap=6))

    @property
    def current(self) -> Slot | None:
        return next((slot for slot, item in self._items.items() if item is self.tree.currentItem()), None)

    def rebuild(self, current: Slot | None, *, new: bool = False) -> None:
        with QSignalBlocker(self.tree):
            self.tree.clear()
            self._items = {}
            for slot in kept(self._plan.slots):
                self._items[slot] = QTreeWidgetItem(self.tree)
                self._items.update((column, QTreeWidgetItem(self._items[slot])) for column in kept(slot.columns))
            if removed := [
                slot for slot in self._plan.everything() if slot.removed and not (slot.table and slot.table.removed)
            ]:
                heading = QTreeWidgetItem(self.tree, [_("Removed")])
                heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
                heading.setFont(0, theme.font(0.88, bold=True))
                heading.setForeground(0, QColor(theme.colours().faint))
                self._items.update((slot, QTreeWidgetItem(heading)) for slot in removed)
            self.tree.expandAll()
            if self._items:
                self.tree.setCurrentItem(self._items[current if current in self._items else next(iter(self._items))])
        self.refresh()
        self._choose(new=new)

    def lacks_one(self) -> bool:
        """A list may bring new fields with it."""
        return any(slot not in self._items for slot in self._plan.fields())

    def refresh(self) -> None:
        colours = theme.colours()
        for slot, item in self._items.items():
            faulty = not slot.gone and any(slot_faults(self._plan, slot))
            item.setText(0, ("⚠ " if faulty else "") + (rule_wording.title(slot) if slot.gone else slot.field.label))
            item.setText(1, " · ".join(filter(None, (keys.kind_name(slot.field.type), keys.remarks(slot)))))
            item.setToolTip(1, parts.tip(item.text(1)))
            item.setFont(0, theme.font(bold=slot.is_table, italic=slot.gone))
            item.setForeground(0, QColor(colours.failing if faulty else colours.faint if slot.gone else colours.text))
            item.setForeground(1, QColor(colours.faint))

    def _choose(self, *, new: bool) -> None:
        slot = self.current
        live = slot is not None and not slot.gone
        self._add_column.setEnabled(slot is not None and live and bool(slot.is_table or slot.table))
        self._up.setEnabled(live)
        self._down.setEnabled(live)
        self._remove.setEnabled(slot is not None)
        self._remove.setText(_("Bring back") if slot and not live else _("Remove"))
        self._chosen(slot, new)

    def _added(self, label: str, kind: str, table: Slot | None = None) -> Slot:
        return self._plan.add(Field(name_for(label), kind, label), table, after=self.current)

    def add_field(self) -> None:
        self.rebuild(self._added(_("New field"), "text"), new=True)

    def _add_table(self) -> None:
        table = self._added(_("Items"), TABLE)
        self._added(_("Description"), "text", table)
        self._added(_("Amount"), "amount", table)
        self.rebuild(table, new=True)

    def _new_column(self) -> None:
        if slot := self.current:
            self.rebuild(self._added(_("New column"), "text", slot.table or slot), new=True)

    def _move(self, step: int) -> None:
        if slot := self.current:
            self._plan.move(slot, step)
            self.rebuild(slot)

    def _remove_or_restore(self) -> None:
        if not (slot := self.current):
            return
        if slot.gone:
            self._plan.restore(slot)
            self.rebuild(slot)
            return
        live = [one for one in self._items if not one.gone and one.table is not slot]
        neighbours = live[live.index(slot) + 1 :] or live[: live.index(slot)][::-1]
        self._plan.remove(slot)
        self.rebuild(next(iter(neighbours), slot))
