"""One sitting: she drops the files on the window, works through them, and exports."""

import math
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from fieldmark.app.window.main import MainWindow
from fieldmark.app.window.start import prepare, settle_in
from fieldmark.review.spreadsheets.exporting import export_values
from replay.hands import LEFT, PLAIN, Hands
from replay.reviewing import Review
from replay.stopwatch import Stopwatch
from replay.truth import Values, read_values, score

KEYS_A_LOOK = 8
"""So many actions take as long as one look at a stop."""


def drop(window: MainWindow, files: Sequence[Path]) -> None:
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(window.rect().center()), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(window, event)


def work(window: MainWindow, watch: Stopwatch, hands: Hands, true: Mapping[str, Values], thinking: float) -> None:
    desk = window.desk
    for number in range(1, len(true) + 1):
        watch.wait_for(lambda: desk.sheet and desk.sheet.record.prediction)
        sheet, before, ways = desk.sheet, hands.spent.total(), []
        assert sheet
        name = sheet.record.entry.name
        review = Review(window.bench, hands, sheet, true[name])
        while desk.sheet is sheet:
            if not ways or ways[-1] != "moving":
                watch.pause(thinking)
            spent_on, way = review.next_step()
            hands.purpose = spent_on, way.name
            way.do()
            ways.append(way.name)
        print(f"{number} {name}: {hands.spent.total() - before} actions ({', '.join(ways)})", file=sys.stderr)


def peak_memory() -> int | None:
    """Megabytes, of the window's process with the clerk in it. Only Linux tells."""
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024 if status.exists() else None


def replay(project: Path, folder: Path, true: Mapping[str, Values], thinking: float) -> dict[str, object]:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(project.parent))
    prepare(QApplication([]))
    window = MainWindow(project)
    window.show()
    settle_in()
    window.activateWindow()
    watch = Stopwatch(window.bench)
    window.desk.said.listen(lambda message: print(message.text, file=sys.stderr) if message.trouble else None)
    hands = Hands(window.bench.pages, watch, thinking / KEYS_A_LOOK)
    try:
        while not window.isActiveWindow():
            QApplication.processEvents()
        watch.turn(lambda: drop(window, [folder / name for name in true]))
        work(window, watch, hands, true, thinking)
        stall, memory = max(watch.stalls), peak_memory()
        schema, export = window.desk.project.schema, project.with_suffix(".csv")
        export_values(window.desk.project, export)
    finally:
        window.close()
    wrong, values = score(schema, true, read_values(export, schema))
    turns = sorted(watch.next_documents) or [0.0]

    def spent(part: int) -> dict[str, float]:
        sums: Counter[str] = Counter()
        for purpose, actions in hands.spent.items():
            sums[purpose[part] or "document"] += actions
        return {name: round(actions / len(true), 2) for name, actions in sums.most_common()}

    return {
        "documents": len(true),
        "actions_per_document": round(hands.spent.total() / len(true), 2),
        "typed_per_document": round(sum(one.keys_to_type for one in true.values()) / len(true), 2),
        "wrong_left": round(wrong.total() / max(values, 1), 4),
        "next_document_ms": round(1000 * turns[math.ceil(0.95 * len(turns)) - 1]),
        "longest_stall_ms": round(1000 * stall),
        "peak_memory_mb": memory,
        "actions_by_way": spent(1),
        "actions_by_field": spent(0),
        "chords_per_document": round(hands.chords / len(true), 2),
        "values": values,
        "wrong_by_field": dict(wrong),
        "median_next_document_ms": round(1000 * turns[len(turns) // 2]),
        "longest_stall_cpu_ms": round(1000 * watch.longest_work),
        "waited_s": round(watch.waited, 1),
        "thinking_s": thinking,
    }
