import shutil
import subprocess
import sys

FINDER = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from fieldmark.app.window import start

def open_files():
    [window] = [one for one in QApplication.topLevelWidgets() if one.isVisible()]
    for path in sys.argv[1:]:
        before = window.opened
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(path))
        print(window.opened and window.desk.project.path.stem, window.opened is not before)
    window.close()

start.settle_in = lambda: QTimer.singleShot(0, open_files)
start.run(None)
"""


def test_the_window_opens_a_project_that_macos_hands_it_and_nothing_else(project):
    other = shutil.copy(project.path, project.path.with_name("other.FIELDMARK"))
    command = [sys.executable, "-c", FINDER, "demo", project.path, project.path, other]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    assert done.stdout.splitlines() == ["None False", "pile True", "pile False", "other True"]
