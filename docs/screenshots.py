"""Remakes the pictures in docs/images from the demo: `python docs/screenshots.py`. It needs no display."""

import csv
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from fieldmark.app.window import theme
from fieldmark.app.window.main import MainWindow
from fieldmark.app.window.start import prepare
from fieldmark.extraction.fields import load_schema
from fieldmark.resources import SAMPLES
from fieldmark.review.adding.adding import add_files
from fieldmark.review.learning.extracting import extract
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.importing import import_values

IMAGES = Path(__file__).with_name("images")
INVOICES = SAMPLES / "invoices"
CONFIRMED = 12
"""So many of the demo's documents are done, so that the pictures show what Fieldmark has learned."""


def demo_under_way(folder: Path) -> Path:
    files = sorted((INVOICES / "documents").iterdir())
    done = {file.name for file in files[:CONFIRMED]}
    for truth in INVOICES.glob("truth*.csv"):
        with truth.open(encoding="utf-8-sig", newline="") as source:
            heading, *rows = csv.reader(source)
        with (folder / truth.name).open("w", encoding="utf-8", newline="") as target:
            csv.writer(target).writerows([heading, *(row for row in rows if row[0] in done)])
    with Project.create(folder / "Demo invoices.fieldmark", load_schema(INVOICES / "fields.toml")) as project:
        add_files(project, files)
        import_values(project, folder / "truth.csv")
        extract(project)
    return project.path


def wait(ready: Callable[[], object]) -> None:
    while True:
        loop = QEventLoop()
        QTimer.singleShot(400, loop.quit)
        loop.exec()
        if ready():
            return


def save(widget: QWidget, name: str) -> None:
    path = IMAGES / f"{name}.png"
    widget.grab().save(str(path))
    Image.open(path).convert("RGB").save(path, optimize=True)


def press(*keys: str) -> None:
    for key in keys:
        both = QKeySequence(key)[0]
        QTest.keyClick(QApplication.focusWidget(), both.key(), both.keyboardModifiers())


def photograph(window: MainWindow) -> None:
    bench, desk = window.bench, window.desk

    def shoot(name: str, widget: QWidget = window) -> None:
        wait(lambda: bench.pictures.has("pages", "crop") and str(CONFIRMED) in bench.status.summary.text())
        save(widget, name)

    def go_to(name: str) -> None:
        while not desk.spot or desk.spot.name != name:
            press("Tab")

    press("Ctrl+J", "Ctrl+J")
    go_to("invoice_date")
    shoot("window")
    go_to("gross_total")
    QTest.keyClicks(QApplication.focusWidget(), "1")
    shoot("typing", bench.fields)
    press("Esc", "Ctrl+L")
    wait(lambda: bench.views.currentWidget().screenful.sheets and bench.pictures.has("screenful", "its page"))
    shoot("by-column")
    press("Esc")
    go_to("items")
    press("Down")
    theme.choose_appearance("dark")
    shoot("line-items")


def photograph_clauses(window: MainWindow, folder: Path) -> None:
    contracts = SAMPLES / "contracts"
    with Project.create(folder / "Demo contracts.fieldmark", load_schema(contracts / "fields.toml")) as project:
        add_files(project, [contracts / "reference"], reference=True)
        add_files(project, [contracts / "documents"])
    theme.choose_appearance("light")
    window.open_project(project.path)
    bench = window.bench
    wait(lambda: bench.clauses.point and all(map(bench.clauses.results.latest, bench.desk.lineup.ids)))
    bench.pages.verticalScrollBar().setValue(250)
    wait(lambda: bench.pictures.has("pages"))
    save(window, "clauses")


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        app = QApplication()
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        prepare(app)
        theme.choose_appearance("light")
        window = MainWindow(demo_under_way(Path(folder)))
        window.showNormal()
        window.resize(1366, 860)
        window.activateWindow()
        wait(window.isActiveWindow)
        photograph(window)
        photograph_clauses(window, Path(folder))
        window.close()


if __name__ == "__main__":
    main()
