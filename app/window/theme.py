"""Colours and type, in light and dark."""

from dataclasses import asdict, dataclass
from typing import Literal

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

Appearance = Literal["system", "light", "dark"]


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    backdrop: str
    line: str
    text: str
    faint: str
    accent: str
    on_accent: str
    wash: str
    """The accent, thinned, behind what is chosen."""
    doubtful: str
    sure: str
    confirmed: str
    accepted: str
    failing: str


LIGHT = Colours(
    window="#f5f6f8",
    panel="#ffffff",
    backdrop="#e3e6eb",
    line="#d9dde4",
    text="#1b2330",
    faint="#606b7b",
    accent="#1f5fbf",
    on_accent="#ffffff",
    wash="#e6eefb",
    doubtful="#ad6200",
    sure="#3f7391",
    confirmed="#187a45",
    accepted="#7150b5",
    failing="#c22f2f",
)
DARK = Colours(
    window="#1e2126",
    panel="#262a31",
    backdrop="#141619",
    line="#3a404a",
    text="#e7eaef",
    faint="#9aa4b2",
    accent="#79aaf7",
    on_accent="#10203a",
    wash="#2a3850",
    doubtful="#f0b04a",
    sure="#86b6d1",
    confirmed="#5cc98b",
    accepted="#b59cf0",
    failing="#f58585",
)
PAPER = LIGHT
"""For what is drawn on a page, which is white in any theme."""

_SHEET = """
QSplitter::handle {{ background: {line}; }}
QMenuBar {{ background: {window}; border-bottom: 1px solid {line}; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ color: {text}; background: {panel}; border: 1px solid {line}; padding: 4px; }}
QLabel[tone="faint"] {{ color: {faint}; }}
QLabel[tone="failing"] {{ color: {failing}; }}
#panel {{ background: {panel}; }}
#strip {{ background: {window}; border-bottom: 1px solid {line}; }}
#card {{ background: {window}; border: 1px solid {line}; border-radius: 8px; }}
#banner {{ background: {wash}; border-bottom: 1px solid {line}; }}
#banner[trouble="true"] {{ background: {panel}; border-bottom: 2px solid {failing}; }}
#editor {{ background: {panel}; border: 2px solid {accent}; border-radius: 6px; padding: 2px 4px;
           selection-background-color: {wash}; selection-color: {text}; }}
#editor:!focus {{ border-color: {line}; }}
#search {{ background: {panel}; border: 1px solid {line}; border-radius: 6px; padding: 3px 4px; }}
#search:focus {{ border: 2px solid {accent}; padding: 2px 3px; }}
#editor[cell="true"] {{ border-radius: 0; padding: 0 2px; }}
#editor[wrong="true"] {{ border-color: {failing}; }}
QPushButton {{ background: {panel}; border: 1px solid {line}; border-radius: 6px; padding: 6px 14px; outline: none; }}
QPushButton:hover {{ background: {wash}; }}
QPushButton:focus {{ border-color: {accent}; }}
QPushButton:disabled {{ color: {faint}; }}
QPushButton[kind="main"] {{ background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: 600; }}
QPushButton[kind="main"]:focus {{ border-color: {text}; }}
QPushButton[kind="quiet"] {{ background: transparent; border-color: transparent; color: {accent}; padding: 3px 6px; }}
QPushButton[kind="quiet"]:hover, QPushButton[kind="quiet"]:focus {{ background: {wash}; }}
QPushButton[kind="quiet"]:disabled {{ color: {faint}; }}
#choices {{ background: {panel}; border: 1px solid {line}; border-radius: 6px; padding: 3px; outline: none; }}
#line {{ background: {panel}; border: 1px solid {line}; border-radius: 4px; padding: 4px; }}
#choices:focus, #line:focus {{ border-color: {accent}; }}
#choices::item {{ padding: 5px 6px; border: none; }}
#choices::item:selected, #choices::branch:selected {{ background: {wash}; color: {text}; }}
QTabWidget::pane {{ border: 1px solid {line}; top: -1px; }}
QTabBar::tab {{ padding: 6px 16px; border: none; border-bottom: 2px solid transparent; color: {faint}; }}
QTabBar::tab:selected {{ border-bottom-color: {accent}; color: {text}; }}
QTabBar::tab:focus {{ background: {wash}; }}
QPushButton[kind="hint"] {{ background: {accent}; color: {on_accent}; border-color: {accent}; padding: 3px 10px; }}
QRadioButton::indicator {{ width: 13px; height: 13px; border: 1px solid {faint}; border-radius: 7px; }}
QRadioButton:focus {{ text-decoration: underline; }}
QRadioButton::indicator:checked {{ width: 7px; height: 7px; border: 4px solid {accent}; }}
QCheckBox::indicator:unchecked,
QTableWidget::indicator:unchecked {{ width: 12px; height: 12px; border: 1px solid {faint}; }}
QProgressBar {{ background: {line}; border: none; border-radius: 2px; max-height: 4px; }}
QProgressBar::chunk {{ background: {confirmed}; border-radius: 2px; }}
QHeaderView {{ background: {panel}; }}
QHeaderView::section, QTableCornerButton::section {{
    background: {panel}; color: {faint}; border: none; border-bottom: 1px solid {line}; padding: 3px 8px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; margin: 2px; min-height: 30px; min-width: 30px; }}
QScrollBar::handle:vertical {{ min-width: 0; }}
QScrollBar::handle:horizontal {{ min-height: 0; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
"""

_current: Colours | None = None


def colours() -> Colours:
    return _current or LIGHT


def appearance() -> str:
    return str(QSettings().value("appearance", "system"))


def choose_appearance(wanted: Appearance) -> None:
    QSettings().setValue("appearance", wanted)
    apply_theme()


def apply_theme() -> None:
    global _current
    app, hints = QApplication.instance(), QGuiApplication.styleHints()
    assert isinstance(app, QApplication)
    # The scheme also sets the title bar and native dialogs, on the systems that heed it.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints.setColorScheme(schemes.get(appearance(), Qt.ColorScheme.Unknown))
    wanted = DARK if schemes.get(appearance(), hints.colorScheme()) == Qt.ColorScheme.Dark else LIGHT
    if wanted != _current:
        _current = wanted
        app.setPalette(_palette(wanted))
        app.setStyleSheet(_SHEET.format(**asdict(wanted)))


def _palette(theme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText)
    for roles, colour in (
        (texts, theme.text),
        ((role.Base, role.ToolTipBase), theme.panel),
        ((role.AlternateBase,), theme.window),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
        ((role.PlaceholderText,), theme.faint),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette


def thinned(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def font(scale: float = 1.0, *, bold: bool = False, italic: bool = False) -> QFont:
    """The system's own type, a little larger or smaller."""
    result = QApplication.font()
    result.setPointSizeF(max(result.pointSizeF(), 10) * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setItalic(italic)
    return result
