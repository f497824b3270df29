"""Trained models."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow


def show(window: "MainWindow") -> None:
    from fieldmark.app.window.training.dialog import LearningDialog

    dialog = LearningDialog(window, window.desk, window.bench.training)
    dialog.exec()
    dialog.deleteLater()
