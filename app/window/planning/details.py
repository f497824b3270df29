"""All that can be said about one field, in a clerk's words."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QPlainTextEdit, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.planning.frame import Form, chooser, let_wheel_pass, line, offer
from fieldmark.app.window.planning.lists import choose_list
from fieldmark.extraction.fields_file import ONLY_FOR
from fieldmark.extraction.values import conventions
from fieldmark.review.planning import keys
from fieldmark.review.planning.faults import slot_faults
from fieldmark.review.planning.guessing import guess_field, only_keyed
from fieldmark.review.planning.plan import LISTABLE, Plan, Slot
from fieldmark.review.translation import _, ngettext


class Details(QWidget):
    def __init__(self, plan: Plan, changed: Callable[[], None]) -> None:
        super().__init__()
        self._plan, self._changed = plan, changed
        self._slot: Slot | None = None
        self._unsettled: set[Slot] = set()
        """New fields, whose kind follows their name until she chooses one."""
        self.notice, self.fault = parts.label(tone="faint", wrap=True), parts.label(tone="failing", wrap=True)
        self._form = form = Form()
        self.name = line(self._rename)
        self.kind = chooser({kind: words for kind, (words, _note) in keys.kinds().items()}, self._retype)
        self._kind_note = parts.label(scale=0.88, tone="faint", wrap=True)
        self.choices = QPlainTextEdit(tabChangesFocus=True, placeholderText=_("One on each line"))
        self.choices.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        self.choices.textChanged.connect(lambda: self._set("choices", keys.items_of(self.choices.toPlainText(), "\n")))
        units = _("Such as m², ha. Empty for everyday units")
        self.units = line(lambda text: self._set("units", keys.items_of(text, ",;")), units)
        self.ticks = {key: self._tick(key, words) for key, words in _ticks().items()}
        self._list_note, self._list = parts.label(wrap=True), QWidget()
        self.use_list, self._drop_list = (
            parts.button("", self._choose_list),
            parts.button(_("Stop using it"), self._unlist),
        )
        self._list.setLayout(
            parts.column(self._list_note, parts.row(self.use_list, self._drop_list, parts.STRETCH), gap=5)
        )
        self.limits = {key: line(partial(self._limit, key), _("No limit")) for key in ("min", "max")}
        shape = _("Such as INV-####   (# a digit, @ a letter, * anything)")
        self.shape = line(lambda text: self._set("pattern", keys.pattern_of(text)), shape)
        self.shape.setToolTip(parts.tip(shape, _("A regular expression goes between slashes.")))
        self.checksum = chooser({}, partial(self._set, "checksum"))
        self.threshold = QDoubleSpinBox(suffix=_("% sure"), decimals=1, minimum=1, maximum=100)
        let_wheel_pass(self.threshold)
        self.threshold.valueChanged.connect(lambda percent: self._set("threshold", round(percent / 100, 3)))
        self.question = line(partial(self._set, "question"), _("Such as: By what date is payment due?"))
        self.group = line(lambda text: self._set("group", text.strip()), _("Such as: address, in each of its parts"))
        self.group.setToolTip(parts.tip(_("In contracts and deeds, fields of one group are looked for together.")))
        self.heading = line(lambda text: self._set("name", text.strip()))
        self._checks, self._more = parts.label(_("Checks"), bold=True), parts.label(_("More"), bold=True)
        for heading in (self._checks, self._more):
            heading.setContentsMargins(0, 10, 0, 0)
        self.threshold.setFixedHeight(self.name.sizeHint().height())
        rows: list[tuple[str, QWidget]] = [
            (_("Name"), self.name),
            (_("Kind"), self.kind),
            ("", self._kind_note),
            (_("Choices"), self.choices),
            (_("Units"), self.units),
            *(("", tick) for tick in self.ticks.values()),
            (_("List"), self._list),
            ("", self._checks),
            (_("At least"), self.limits["min"]),
            (_("At most"), self.limits["max"]),
            (_("Must look like"), self.shape),
            (_("Check its digits as"), self.checksum),
            (_("Ask me unless"), self.threshold),
            ("", self._more),
            (_("Put as a question"), self.question),
            (_("Belongs to the group"), self.group),
            (_("Standard heading"), self.heading),
        ]
        for caption, widget in rows:
            if widget in (self._checks, self._more):
                form.addRow(widget)
            else:
                form.add(caption, widget)
        self.ticks["key"].setToolTip(
            parts.tip(_("Documents that agree in all fields with this tick are likely duplicates."))
        )
        self._rows = [widget for _caption, widget in rows]
        self.setLayout(parts.column(self.notice, self.fault, form, parts.STRETCH, margins=(16, 12), gap=8))

    def _tick(self, key: str, words: str) -> QCheckBox:
        tick = QCheckBox(words)
        tick.setAccessibleName(words)
        tick.clicked.connect(lambda: self._set(key, tick.isChecked()))
        return tick

    def show_slot(self, slot: Slot | None, new: bool) -> None:
        self._slot = None  # Filling the form in is no change of hers.
        if slot and not slot.gone:
            self._load(slot)
            self._slot = slot
        self.notice.setText(_notice(slot))
        self.notice.setVisible(not self._slot)
        self._refresh()
        if slot and new:
            self._unsettled.add(slot)
            self.name.setFocus()
            self.name.selectAll()

    def _load(self, slot: Slot) -> None:
        field = slot.field
        self.name.setText(slot.unread.get("label", field.label))
        self.choices.setPlainText("\n".join(field.choices))
        self.units.setText(", ".join(field.units))
        self.shape.setText(keys.shape_of(field.pattern))
        offer(
            self.checksum,
            keys.checksums() | {field.checksum: keys.checksums().get(field.checksum, field.checksum)},
            field.checksum,
        )
        self.threshold.setValue(100 * field.threshold)
        self.question.setText(field.question)
        self.group.setText(field.group)

    def _refresh(self) -> None:
        slot = self._slot
        shown = self._shown(slot) if slot else []
        for widget in self._rows:
            self._form.setRowVisible(widget, widget in shown)
        self.fault.setText("\n".join(slot_faults(self._plan, slot)) if slot else "")
        self.fault.setVisible(bool(self.fault.text()))
        if not slot or slot.is_table:
            return
        with QSignalBlocker(self.kind):
            self.kind.setCurrentIndex(self.kind.findData(slot.field.type))
        self._kind_note.setText(keys.kinds()[slot.field.type][1])
        for key, tick in self.ticks.items():
            tick.setChecked(getattr(slot.field, key))
        texts = {edit: keys.limit_text(slot, key, self._plan.locale) for key, edit in self.limits.items()}
        for edit, text in (texts | {self.heading: slot.field.name}).items():
            if not edit.isModified() or not edit.hasFocus():
                edit.setText(text)
        self._list_note.setText(_about_list(slot))
        self._list_note.setVisible(bool(slot.backing))
        self._drop_list.setVisible(bool(slot.backing))
        self.use_list.setText(_("Change or replace it…") if slot.backing else _("Use a list, such as your suppliers…"))

    def _shown(self, slot: Slot) -> list[QWidget]:
        field = slot.field
        if slot.is_table:
            return [self.name]
        by_key: dict[str, QWidget] = {"choices": self.choices, "units": self.units, "checksum": self.checksum}
        by_key |= {**self.limits, **self.ticks}
        hidden = [by_key[key] for key, kinds in ONLY_FOR.items() if field.type not in kinds]
        hidden += [self.ticks["key"]] if slot.table else []
        hidden += [self.ticks["many"]] if slot.table and not field.many else []
        hidden += [] if slot.backing or (field.type in LISTABLE and not slot.table and not field.many) else [self._list]
        hidden += [] if field.type in LISTABLE or field.pattern else [self.shape]
        hidden += [self.threshold, self.question] if field.keyed else []
        hidden += [self.group] if field.keyed or slot.table else []
        hidden += [self._checks] if {self.shape, self.threshold, self.limits["min"]} <= set(hidden) else []
        return [widget for widget in self._rows if widget not in hidden]

    def _edit(self, change: Callable[[Slot], object]) -> None:
        if self._slot:
            change(self._slot)
            self._refresh()
            self._changed()

    def _set(self, key: str, value: object) -> None:
        self._unsettled.discard(self._slot)
        self._edit(lambda slot: keys.set_key(slot, key, value))

    def _limit(self, key: str, text: str) -> None:
        self._edit(lambda slot: keys.set_limit(slot, key, text, self._plan.locale))

    def _rename(self, label: str) -> None:
        def rename(slot: Slot) -> None:
            self._plan.relabel(slot, label)
            if slot in self._unsettled and not slot.is_table:
                guess = guess_field(label, [], conventions(self._plan.locale))
                slot.field = replace(slot.field, type=guess.type, units=guess.units, keyed=only_keyed(label))

        self._edit(rename)

    def _retype(self, kind: str) -> None:
        self._unsettled.discard(self._slot)
        self._edit(lambda slot: self._plan.retype(slot, kind))

    def _choose_list(self) -> None:
        self._unsettled.discard(self._slot)
        self._edit(lambda slot: choose_list(self, self._plan, slot))

    def _unlist(self) -> None:
        self._edit(lambda slot: setattr(slot, "backing", None))
        self.use_list.setFocus()


def _ticks() -> dict[str, str]:
    return {
        "required": _("It must always be there"),
        "many": _("A document can have several"),
        "keyed": _("I type it myself: it is not printed"),
        "key": _("Use it to spot duplicate documents"),
        "credits_positive": _("CR means plus, as on a bank statement"),
    }


def _notice(slot: Slot | None) -> str:
    if not slot:
        return _("Choose a field on the left, or add one.")
    text = _("{label} is removed. What you confirmed for it is kept, and returns if you bring it back.")
    return (text if slot.origin else _("{label} is removed. You can bring it back.")).format(label=slot.field.label)


def _about_list(slot: Slot) -> str:
    if not slot.backing:
        return ""
    listing = slot.backing.listing
    text = ngettext("{file}, {n} entry.", "{file}, {n} entries.", len(listing.keys)).format(file=listing.file)
    filled = ", ".join(other.field.label for other in slot.backing.fills if not other.removed)
    return f"{text} {_('It fills {fields}.').format(fields=filled)}" if filled else text
