"""Remakes the pictures in docs/images from the demo: `python docs/screenshots.py`. It needs no display."""

import csv
import faulthandler
import os
import sys
import tempfile
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from fieldmark.app.window import theme
from fieldmark.app.window.main import MainWindow
from fieldmark.app.window.start import prepare
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.resources import SAMPLES
from fieldmark.review.adding.adding import add_files
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.importing import import_values

IMAGES = Path(__file__).with_name("images")
INVOICES, CONTRACTS = SAMPLES / "invoices", SAMPLES / "contracts"
CONFIRMED = 12
"""So many of the demo's invoices are done, so that the pictures show what Fieldmark has learned."""
SIZE = 1366, 860
EXACT_COLOURS = 24
SHOWN = "0506 Brightwell.pdf"
PATIENCE_SECONDS = 900
"""If the window has changed so that a picture never comes, the script then ends and says where it waited."""


def invoices_under_way(folder: Path) -> Path:
    files = sorted((INVOICES / "documents").iterdir())
    done = {file.name for file in files[:CONFIRMED]}
    for truth in INVOICES.glob("truth*.csv"):
        with truth.open(encoding="utf-8-sig", newline="") as source:
            heading, *rows = csv.reader(source)
        with (folder / truth.name).open("w", encoding="utf-8", newline="") as target:
            csv.writer(target).writerows([heading, *(row for row in rows if row[0] in done)])
    with Project.create(folder / "Demo invoices.fieldmark", read_fields_file(INVOICES / "fields.toml")) as project:
        add_files(project, files)
        import_values(project, folder / "truth.csv")
    return project.path


def contracts(folder: Path) -> Path:
    with Project.create(folder / "Demo contracts.fieldmark", read_fields_file(CONTRACTS / "fields.toml")) as project:
        add_files(project, [CONTRACTS / "reference"], reference=True)
        add_files(project, [CONTRACTS / "documents"])
    return project.path


def wait(ready: Callable[[], object]) -> None:
    while True:
        loop = QEventLoop()
        QTimer.singleShot(300, loop.quit)
        loop.exec()
        if ready():
            return


def press(*keys: str) -> None:
    for key in keys:
        both = QKeySequence(key)[0]
        QTest.keyClick(QApplication.focusWidget(), both.key(), both.keyboardModifiers())


def press_until(key: str, there: Callable[[], object]) -> None:
    wait(lambda: there() or press(key))


def save(picture: QWidget, name: str) -> None:
    """A palette makes it a third of the size. The commonest colours stay exact, or pale panels would turn white."""
    image = ImageQt.fromqpixmap(picture.grab()).convert("RGB")
    exact = [colour for _, colour in sorted(image.getcolors(1 << 24), reverse=True)[:EXACT_COLOURS]]
    rough = image.quantize(256 - EXACT_COLOURS, Image.Quantize.FASTOCTREE)
    pixels, indices = np.array(image), np.array(rough) + EXACT_COLOURS
    for index, colour in enumerate(exact):
        indices[(pixels == colour).all(axis=2)] = index
    small = Image.fromarray(indices)
    small.putpalette([*chain.from_iterable(exact), *rough.getpalette()])
    small.save(IMAGES / f"{name}.png", optimize=True)


def save_dialog(window: MainWindow, key: str, name: str, height: int, ready: Callable[[QWidget], object]) -> None:
    """The key returns only when its dialog is closed, so the picture is taken from inside the dialog's event loop."""

    def inside() -> None:
        if (dialog := QApplication.activeModalWidget()) and ready(dialog):
            timer.stop()
            dialog.resize(920, height)  # It has fitted itself to a screen that is not there.
            wait(dialog.isActiveWindow)
            save(dialog, name)
            dialog.reject()

    timer = QTimer(interval=300, timeout=inside)
    timer.start()
    press(key)
    if timer.isActive():
        sys.exit(f"{key} did not open the dialog for {name}.png.")
    window.activateWindow()
    wait(window.isActiveWindow)


def beginning(window: MainWindow) -> None:
    window.resize(920, 600)
    wait(window.isActiveWindow)
    save(window, "welcome")
    window.resize(*SIZE)
    save_dialog(window, "Ctrl+N", "new-project", 600, lambda dialog: dialog.windowTitle() == "New project")


def reviewing(window: MainWindow) -> None:
    bench, desk = window.bench, window.desk

    def shoot(name: str, widget: QWidget = window) -> None:
        wait(lambda: bench.pictures.has("pages", "crop"))
        save(widget, name)

    def go_to(name: str) -> None:
        press_until("Tab", lambda: desk.spot and desk.spot.name == name)

    def predicted() -> bool:
        records = desk.project.records(desk.lineup.ids)
        return all(record.answers() for record in records)

    wait(lambda: f"Learned from {CONFIRMED}" in bench.status.summary.text() and predicted())
    press_until("Ctrl+J", lambda: desk.entry.name == SHOWN)
    go_to("invoice_date")
    shoot("window")
    go_to("gross_total")
    QTest.keyClicks(QApplication.focusWidget(), "1")
    shoot("typing", bench.fields.card)
    press("Esc")
    window.resize(SIZE[0], 700)
    press("Ctrl+L")
    wait(lambda: bench.views.currentWidget().screenful.sheets and bench.pictures.has("screenful", "its page"))
    shoot("by-column")
    press("Esc")
    window.resize(*SIZE)
    save_dialog(window, "Ctrl+E", "export", 560, lambda dialog: dialog.ahead)
    save_dialog(window, "Ctrl+,", "field-editor", 740, lambda dialog: dialog.windowTitle() == "Fields and rules")
    go_to("items")
    press("Down")
    theme.choose_appearance("dark")
    shoot("line-items")
    theme.choose_appearance("light")


def checking_clauses(window: MainWindow) -> None:
    bench = window.bench
    wait(lambda: bench.clauses.point and all(map(bench.clauses.results.latest, bench.desk.lineup.ids)))
    wait(lambda: bench.pictures.has("pages"))
    save(window, "clauses")


def main() -> None:
    faulthandler.dump_traceback_later(PATIENCE_SECONDS, exit=True)
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5", QT_LOGGING_RULES="default.warning=false")
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        app, folder = QApplication(sys.argv[:1]), Path(name)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, name)
        prepare(app)
        theme.choose_appearance("light")
        window = MainWindow()
        window.showNormal()
        window.activateWindow()
        try:
            beginning(window)
            window.open_project(invoices_under_way(folder))
            reviewing(window)
            window.open_project(contracts(folder))
            checking_clauses(window)
        finally:
            window.close()


if __name__ == "__main__":
    main()
