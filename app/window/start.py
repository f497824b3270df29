"""Starting the window."""

import gc
import os
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, QSettings, QTranslator, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from fieldmark.app.window import parts, theme
from fieldmark.review.translation import _, speak


class Application(QApplication):
    file_opened = Signal(Path)
    """macOS tells the running program of a file that is opened in the Finder, where other systems give an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def prepare(app: QApplication) -> None:
    """All that a window expects of its application."""
    app.setOrganizationName("Fieldmark")
    app.setApplicationName("Fieldmark")
    app.setDesktopFileName("fieldmark")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    theme.apply_theme()
    # Each call from Qt into Python waits this long for a busy background thread, and one repaint makes hundreds.
    sys.setswitchinterval(0.0002)


def settle_in() -> None:
    """Once the window is built. Sweeping all that was imported for garbage would stop it for 50 ms now and then."""
    gc.freeze()
    gc.enable()


def run(project: Path | None) -> int:
    gc.disable()  # Until it has settled in, nearly all that is made stays.
    from fieldmark.review.background.pictures import start_ahead

    start_ahead()
    # Looking for them reads every installed package's entry points.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    app = Application(sys.argv[:1])
    speak([language.replace("-", "_") for language in QLocale.system().uiLanguages()])
    translator = QTranslator(app)
    if translator.load(QLocale.system(), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
    prepare(app)
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply_theme())

    from fieldmark.app.window.main import MainWindow
    from fieldmark.app.window.remembered import left_open

    window = MainWindow(project or left_open())
    app.file_opened.connect(window.open_from_outside)

    def own_fault(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        if kind is KeyboardInterrupt:
            window.close()
        elif window.opened:
            text = _("Fieldmark went wrong ({fault}). All that you confirmed is stored. Close it and open it again.")
            window.desk.say(text.format(fault=kind.__name__), trouble=True)
        else:
            parts.tell(window, _("Fieldmark went wrong."), f"{kind.__name__}: {error}")

    sys.excepthook = own_fault
    window.show()
    settle_in()
    return app.exec()
