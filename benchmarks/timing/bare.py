"""The least that a PySide6 window takes. It prints a line once it is painted."""

import os

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow


class Words(QLabel):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        print("painted", flush=True)
        os._exit(0)


if __name__ == "__main__":
    app, window = QApplication([]), QMainWindow()
    window.setCentralWidget(Words("Hello"))
    window.resize(1440, 900)
    window.show()
    app.exec()
