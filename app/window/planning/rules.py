"""Writing rules. Each is checked as she types, and its fields can be picked instead of spelled."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QListWidget, QWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.planning.frame import Form, chooser, key, keyed_button, line, offer
from fieldmark.review.planning import rule_wording
from fieldmark.review.planning.plan import Plan, Slot, Wording
from fieldmark.review.translation import _


class Rules(QWidget):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self.list = QListWidget()
        self.list.setObjectName("choices")
        self.list.ensurePolished()
        self.list.setAccessibleName(_("Rules"))
        self.list.currentRowChanged.connect(self._load)
        add = keyed_button(self, _("Add a rule"), "Ctrl+N", self._add)
        self._remove = keyed_button(self.list, _("Remove"), "Del", self._drop)
        self.text = line(self._edited, _("Such as: Net + Tax = Total"))
        self.text.setFont(theme.font(1.1))
        self.verdict = parts.label(wrap=True)
        self.picker = chooser({}, lambda words: None)
        self.picker.setAccessibleName(_("Put in a field"))
        self.picker.activated.connect(self._pick)
        self.picker.installEventFilter(self)
        key(self, "Ctrl+Space", self.picker.showPopup)
        self.picker.setToolTip(parts.tip(_("Put in a field"), parts.key_name("Ctrl+Space")))
        signs = [parts.button(sign, partial(self._insert, f" {sign} "), focus=False) for sign in "+−×÷=≠≤≥"]
        for sign in signs:
            sign.setFixedWidth(42)
        form = Form()
        form.add(_("Rule"), self.text)
        form.addRow("", parts.row(self.picker, *signs, gap=4))
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.verdict.setFixedHeight(2 * self.verdict.fontMetrics().lineSpacing() + 4)
        form.addRow("", self.verdict)
        form.addRow(parts.label(_("Examples"), tone="faint"), parts.label(_examples(), scale=0.9, tone="faint"))
        advice = _("When a document breaks a rule, you are shown its values however sure they look.")
        body = (parts.label(advice, wrap=True), self.list, parts.row(add, self._remove, parts.STRETCH, gap=6), form)
        layout = parts.column(*body, margins=(14, 12), gap=10)
        layout.setStretchFactor(self.list, 1)
        parts.styled(self, "panel", layout)

    def rebuild(self, current: int | None = None) -> None:
        """The fields may have been renamed or removed since the rules were last shown."""
        row = max(0, self.list.currentRow()) if current is None else current
        titles = [rule_wording.title(slot) for slot in self._plan.everything() if not slot.gone and not slot.is_table]
        fields = {f"[{title}]": title for title in titles}
        for slot in self._plan.everything():
            if not slot.gone and (slot.table or slot.field.many) and slot.field.type in ("amount", "number"):
                title = rule_wording.title(slot)
                fields[f"sum([{title}])"] = _("The sum of {field}").format(field=title)
        offer(self.picker, {"": _("Put in a field…")} | fields)
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([""] * len(self._plan.rules))
            self.list.setCurrentRow(min(row, len(self._plan.rules) - 1))
        for index in range(len(self._plan.rules)):
            self._show(index)
        self._load()

    def _judged(self, rule: Wording) -> tuple[str, bool]:
        """What to say about a rule, and whether it has to be mended."""
        if gone := [part.field.label for part in rule if isinstance(part, Slot) and part.gone]:
            return _("It uses {field}, which is removed, so it will be dropped.").format(field=gone[0]), False
        if not rule:
            return "", False
        fault = rule_wording.fault(self._plan, rule)
        return fault or _("✓ This rule is understood."), bool(fault)

    def _show(self, index: int) -> None:
        rule, colours = self._plan.rules[index], theme.colours()
        faulty, live = self._judged(rule)[1], rule in self._plan.live_rules()
        item = self.list.item(index)
        item.setText(("⚠ " if faulty else "") + (rule_wording.spoken(rule) or _("New rule")))
        item.setForeground(QColor(colours.failing if faulty else colours.text if live else colours.faint))
        item.setFont(theme.font(italic=not live))

    def _load(self) -> None:
        index = self.list.currentRow()
        self._remove.setEnabled(index >= 0)
        self.text.setText(rule_wording.spoken(self._plan.rules[index]) if index >= 0 else "")
        self._judge(self._plan.rules[index] if index >= 0 else ())

    def _judge(self, rule: Wording) -> None:
        text, faulty = self._judged(rule)
        self.verdict.setText(text)
        self.text.setAccessibleDescription(text)
        parts.restyle(self.verdict, "tone", "failing" if faulty else "")

    def _edited(self, text: str) -> None:
        if self.list.currentRow() < 0:
            self._plan.rules.append(())
            with QSignalBlocker(self.list):
                self.list.addItem("")
                self.list.setCurrentRow(self.list.count() - 1)
            self._remove.setEnabled(True)
        index = self.list.currentRow()
        self._plan.rules[index] = rule_wording.heard(self._plan, text)
        self._show(index)
        self._judge(self._plan.rules[index])

    def _insert(self, words: str) -> None:
        self.text.setFocus()
        self.text.insert(words)

    def _pick(self) -> None:
        words = self.picker.currentData()
        self.picker.setCurrentIndex(0)
        self._insert(words)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # On a closed list an arrow would put in the first field at once.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Down:
            self.picker.showPopup()
            return True
        return False

    def _add(self) -> None:
        self._plan.rules.append(())
        self.rebuild(len(self._plan.rules) - 1)
        self.text.setFocus()

    def _drop(self) -> None:
        del self._plan.rules[self.list.currentRow()]
        self.rebuild()


def _examples() -> str:
    return _(
        "Net × 19% = Tax\n"
        "Due date ≤ Invoice date + 30   (days; you can type <= for ≤)\n"
        "sum(Line total) = Net\n"
        "Currency = 'EUR' or Tax = 0"
    )
