"""Times the queue in the real window, on a project of very many made-up documents.

    python benchmarks/large_queue.py PROJECT [--documents 100000]

The project is made if it is not there. Its documents are all predicted, and nothing is learned while it is timed. For
each action it prints how long the answer took, and the longest time for which the window did not respond.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pymupdf
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from fieldmark.app.window.main import MainWindow
from fieldmark.app.window.start import prepare
from fieldmark.extraction.document import Page, Word
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.geometry import Box
from fieldmark.review.files import Incoming
from fieldmark.review.learner import Learner
from fieldmark.review.packing import pack_page
from fieldmark.review.project import Project

WORDS, LAYOUTS = 80, 500


def make(path: Path, count: int) -> None:
    chance, blank = random.Random(0), pymupdf.open()
    blank.new_page()
    pdf = blank.tobytes()
    vocabulary = ["".join(chance.choices("aeioubdfgklmnprst", k=7)) for _ in range(5000)]
    boxes = [Box(n % 8 / 8, n // 8 / 12, (n % 8 + 0.8) / 8, (n // 8 + 0.2) / 12) for n in range(WORDS)]
    with Project.create(path, Schema(fields={"total": Field("total", "amount")})) as project, project.store.writing():
        for number in range(count):
            texts = ["Invoice", f"INV-{number}", "dated", f"{chance.randint(1, 28)}.03.2026"]
            while len(texts) < WORDS:
                texts += [*chance.choices(vocabulary, k=3), f"{chance.uniform(1, 9999):,.2f}"]
            words = tuple(Word(text, boxes[n], n // 8, 0) for n, text in enumerate(texts))
            document = project.files.keep(Incoming(f"scan {number}.pdf", pdf + b"%% %d" % number)).document
            file, _ = project.files.of(document)
            project.files.keep_pages(file, 1, {0: pack_page(Page(595, 842, words))}, 1, None)
            project.files.finish(file)
        project.store.write(
            f"""UPDATE documents SET layout = id * id % {LAYOUTS}, novelty = id % 7 / 7.0, doubts = id % 3,
                identity = id % {count * 99 // 100}, state = iif(id % 4, 'to review', 'confirmed')"""
        )


def timed(app: QApplication, name: str, act: Callable[[], object], done: Callable[[], object]) -> None:
    began, spent, answered = time.perf_counter(), [], None
    while answered is None or time.perf_counter() < answered + 0.5:
        before = time.perf_counter()
        app.processEvents() if spent else act()
        spent.append(time.perf_counter() - before)
        answered = answered or (time.perf_counter() if done() else None)
        time.sleep(0.002)
    figures = {"answer_ms": round(1000 * (answered - began)), "longest_stall_ms": round(1000 * max(spent))}
    print(json.dumps({"action": name, **figures}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--documents", type=int, default=100_000)
    options = parser.parse_args()
    if not options.project.exists():
        make(options.project, options.documents)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    Learner._step = lambda self: False
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        app = QApplication([])
        prepare(app)
        window = MainWindow()
        window.show()
        timed(app, "open", lambda: window.open_project(options.project), lambda: window.desk.entry)
        desk, finding = window.desk, window.bench.queue.finding
        actions = {
            "next document": desk.open_next,
            "filter by doubts": lambda: finding.narrow("With doubts"),
            "filter by duplicates": lambda: finding.narrow("Likely duplicates"),
            "show all": finding.show_all,
            "search for a number": lambda: finding.look_for("INV-47113"),
            "search for two digits": lambda: finding.look_for("20"),
            "search for a word on every document": lambda: finding.look_for("invoice"),
            "next hit": lambda: finding.step(-1),
        }
        for name, act in actions.items():
            timed(app, name, act, lambda: desk.lineup.ready)
        window.close()


if __name__ == "__main__":
    main()
