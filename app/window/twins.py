"""The strip above a document that is likely a second copy of another."""

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QSizePolicy, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.wording import _

MOST = 2


class Twins(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk = desk
        self.text = parts.label(scale=0.92, wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._remove = link("remove")
        line = (MarkIcon("duplicate"), self.text, parts.row(link("open_duplicate"), self._remove, gap=0))
        parts.styled(self, "banner", parts.row(*line, margins=(12, 5)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()
        desk.changed.listen(self._refresh)

    def _refresh(self) -> None:
        desk, entry = self._desk, self._desk.entry
        twins = desk.project.queue.twins(entry.id, MOST) if entry else []
        self.setVisible(bool(twins))
        if not (entry and twins):
            return
        other, same_file = twins[0]
        keys = QLocale().createSeparatedList([one.label for one in desk.project.schema.fields.values() if one.key])
        opening = (
            _("Likely a duplicate of {name} ({state}).")
            if entry.duplicate_of
            else _("{name} ({state}) is likely a duplicate of this.")
        )
        # Until both are finished, the values may be wrong predictions.
        finished = {entry.state, other.state} <= {"confirmed", "accepted"}
        alike = _("Both have the same {fields}.") if finished else _("Both seem to have the same {fields}.")
        sentences = [
            opening.format(name=other.name, state=reasons.state_name(other.state).lower()),
            _("It is the very same file.") if same_file else alike.format(fields=keys),
            *[_("There are more like it.")] * (len(twins) > 1),
        ]
        self.text.setText(" ".join(sentences))
        self.setAccessibleName(self.text.text())
        self._remove.setVisible(bool(entry.duplicate_of))
