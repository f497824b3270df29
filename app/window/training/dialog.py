"""The Learning dialog: each model, what it has brought, and where it runs."""

from contextlib import suppress

from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QLayout, QLineEdit, QPushButton, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.training.strips import NoteStrip, Progress, Training
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.neural.kinds import ENOUGH, FEWEST, KINDS, ROLES
from fieldmark.review.desk.desk import Desk
from fieldmark.review.documents.models_folder import Shelf
from fieldmark.review.learning.model_choices import understood
from fieldmark.review.training import wording
from fieldmark.review.training.trainer import Survey, Trainer
from fieldmark.review.translation import _, ngettext

WIDTH = 720


class Card(QWidget):
    def __init__(self, trainer: Trainer, kind: str) -> None:
        super().__init__()
        self._trainer, self._kind = trainer, kind
        self.source = parts.label(scale=0.92, tone="faint", wrap=True)
        self.standing, self.result = parts.label(wrap=True), parts.label(wrap=True)
        self.advice = parts.label(scale=0.92, tone="faint", wrap=True)
        self.train = parts.button("", lambda: trainer.start(kind))
        self.download = parts.button(_("Download…"), lambda: trainer.start(kind, train=False))
        self.back = parts.button("", lambda: trainer.go(kind, 1), "quiet")
        self.forward = parts.button("", lambda: trainer.go(kind, -1), "quiet")
        self.change = parts.button(
            _("Start from another…") if KINDS[kind].trained else _("Choose another…"), self._change, "quiet"
        )
        title = parts.label(wording.title(kind).capitalize(), bold=True)
        head = parts.row(title, parts.STRETCH, self.back, self.forward, self.download, self.train)
        source = parts.row(self.source, self.change)
        source.setStretchFactor(self.source, 1)
        lines = (head, self.standing, self.result, self.advice, source)
        parts.styled(self, "card", parts.column(*lines, margins=(14, 8), gap=3))

    def refresh(self, survey: Survey, shelf: Shelf) -> None:
        trainer, kind, trained = self._trainer, self._kind, KINDS[self._kind].trained
        found = {name: survey.here.get(name) for name in trainer.choices.names(kind).values()}
        here, confirmed = all(found.values()), survey.confirmed.get(kind, 0)
        self.source.setText(
            "\n".join(
                _("{name} · {size}, on this computer").format(name=name, size=wording.size(one.size))
                if one
                else _("{name} · not on this computer").format(name=name)
                for name, one in found.items()
            )
        )
        untried = trained and not shelf.latest and not shelf.versions
        self.standing.setText(_("Not trained yet.") if untried else wording.standing(shelf))
        self.result.setText(wording.latest(shelf))
        self.advice.setText(self._advice(confirmed))
        begin = _("Use it") if not trained else _("Train") if untried else _("Train again")
        self.train.setText(_("Go on training") if shelf.unfinished else begin)
        earlier = shelf.steps_back + 1 < len(shelf.versions)
        self.back.setText(_("Go back to the one before") if earlier else _("Stop using it"))
        self.forward.setText(_("Use the later one again") if shelf.in_use else _("Use it again"))
        for widget, shown in (
            (self.result, shelf.latest),
            (
                self.train,
                trained or (here and [one.sources for one in shelf.versions] != [trainer.choices.sources(kind)]),
            ),
            (self.download, not here and confirmed < FEWEST),
            (self.back, shelf.can_step(1)),
            (self.forward, shelf.can_step(-1)),
        ):
            widget.setVisible(bool(shown))
        self.train.setEnabled(not trainer.step and (confirmed >= FEWEST or not trained))
        for button in (self.download, self.change):
            button.setEnabled(not trainer.step)

    def _advice(self, confirmed: int) -> str:
        if not KINDS[self._kind].trained:
            return _("It finds values in sentences before anything is confirmed, and needs no training.")
        count = ngettext(
            "{n} document of this kind is confirmed.", "{n} documents of this kind are confirmed.", confirmed
        )
        if confirmed >= ENOUGH:
            return count
        text = _("Training needs {fewest}, and is likely to help from about {enough}.")
        return f"{count} {text.format(fewest=FEWEST, enough=ENOUGH)}"

    def _change(self) -> None:
        lines = {role: QLineEdit() for role in KINDS[self._kind].roles}
        body: list[QWidget | QLayout] = []
        for role, line in lines.items():
            name, default = self._trainer.choices.name(role), ROLES[role].default
            line.setText(name if name != default else "")
            line.setPlaceholderText(default or "")
            line.setAccessibleName(asked := _(ROLES[role].help))
            body.append(parts.column(parts.label(asked), parts.row(line, self._browse(line)), gap=4))
        advice = _("Give its name on the Hugging Face hub, or a folder. Leave it empty for Fieldmark’s own choice.")
        title = wording.title(self._kind).capitalize()
        if dialogs.ask(self, title, parts.label(advice, tone="faint", wrap=True), *body, agree=_("Take it"), width=520):
            try:
                self._trainer.choose(self._kind, {role: understood(line.text()) for role, line in lines.items()})
            except FieldmarkError as error:
                parts.tell(self, _("That is no model."), str(error))

    def _browse(self, line: QLineEdit) -> QPushButton:
        def choose() -> None:
            mode = QFileDialog.FileMode.Directory
            for folder in dialogs.choose_files(line, _("A model’s folder"), "", mode, dialogs.HER_OWN):
                line.setText(str(folder))

        button = parts.button(_("Folder…"), choose)
        button.setAutoDefault(False)
        return button


class LearningDialog(QDialog):
    def __init__(self, parent: QWidget, desk: Desk, training: Training) -> None:
        super().__init__(parent)
        self._desk, self._trainer = desk, training.trainer
        self._shown: object = None
        self.cards = {kind: Card(self._trainer, kind) for kind in KINDS}
        self.note, self.progress = NoteStrip(training, focus=True), Progress(training, focus=True)
        self._waiting = parts.label(_("Looking at the documents…"), tone="faint")
        self.device = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.device.setAccessibleName(_("Where models run"))
        self.device.activated.connect(self._choose_device)
        self._close = parts.button(_("Close"), self.accept, "main")
        self._close.setDefault(True)
        about = _(
            "Fieldmark learns from each document as you confirm it. A model can add to that. "
            "It works on this computer, and you can go on reviewing while it is trained."
        )
        layout = parts.column(
            parts.label(_("Learning"), scale=1.25, bold=True),
            parts.label(about, wrap=True),
            self._waiting,
            *self.cards.values(),
            parts.row(parts.label(_("Models run on")), self.device, parts.STRETCH),
            self.note,
            parts.STRETCH,
            parts.row(self.progress, parts.STRETCH, self._close),
            margins=(20, 16),
            gap=12,
        )
        layout.addStrut(WIDTH)
        self.setLayout(layout)
        self.setWindowTitle(_("Learning"))
        training.changed.connect(self._refresh)
        for refresh in (self.note.refresh, self.progress.refresh, self._refresh, self._trainer.make_survey):
            refresh()
        self._close.setFocus()

    def _refresh(self) -> None:
        trainer, shelves = self._trainer, {}
        with suppress(FieldmarkError):  # Learning has said so, and so does each button.
            shelves = trainer.folder.shelves()
        state = trainer.survey, trainer.devices, trainer.note, bool(trainer.step), shelves
        if state == self._shown:
            return
        self._shown, focused = state, self.focusWidget()
        self._waiting.setVisible(not trainer.survey)
        for kind, card in self.cards.items():
            shelf = shelves.get(kind, Shelf())
            card.setVisible(bool(trainer.survey and (kind in trainer.survey.kinds or shelf.everything())))
            if trainer.survey:
                card.refresh(trainer.survey, shelf)
        self._show_devices()
        if self.note.go_on.isVisible():
            self.note.go_on.setFocus()
        elif focused and not (focused.isVisible() and focused.isEnabled()):
            self._close.setFocus()  # Qt would move on to the next button, where a second Enter may do harm.
        self._fit()

    def _fit(self) -> None:
        """It grows as the answers come in, and must stay on the screen."""
        width = max(self.width(), self.minimumSizeHint().width())
        self.resize(width, self.heightForWidth(width))
        if (
            self.isVisible()
            and (over := self.frameGeometry().bottom() - self.screen().availableGeometry().bottom()) > 0
        ):
            self.move(self.x(), max(self.screen().availableGeometry().top(), self.y() - over))

    def _show_devices(self) -> None:
        devices, chosen = self._trainer.devices, self._trainer.choices.device
        titles = {name: title[0].upper() + title[1:] for name, title in devices.items()}
        best = _("The quickest here: {device}").format(device=devices["auto"]) if devices else _("Looking…")
        if devices and chosen not in devices:
            titles[chosen] = _("{wanted}, which is missing here, so {device}").format(
                wanted=chosen, device=devices["auto"]
            )
        self.device.clear()
        for name, title in (titles | {"auto": best}).items():
            self.device.addItem(title, name)
        self.device.setCurrentIndex(max(0, self.device.findData(chosen)))
        self.device.setEnabled(bool(devices))

    def _choose_device(self) -> None:
        with self._desk.attempt():
            self._trainer.choices.choose_device(self.device.currentData())
