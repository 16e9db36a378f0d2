"""Colours, icons and the style sheet."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from dfarchitect.node.base import Category


@dataclass(frozen=True)
class Colour:
    """One colour in both themes. Ask for `now` when painting, so that a change of theme shows at once."""

    light: str
    dark: str

    def __str__(self) -> str:
        return self.dark if _is_dark else self.light

    @property
    def now(self) -> QColor:
        return QColor(str(self))


_is_dark = False

INK = Colour("#1f2933", "#e4e7eb")
MUTED = Colour("#616e7c", "#a3adb8")
FAINT = Colour("#9aa5b1", "#76818d")
LINE = Colour("#d3d9e0", "#3b434d")
PAPER = Colour("#ffffff", "#1c2127")
PANEL = Colour("#f4f6f8", "#252b33")
CANVAS = Colour("#eceff3", "#14181d")
ACCENT = Colour("#2563eb", "#6ea2ff")
GOOD = Colour("#15803d", "#5fcf8a")
WARNING = Colour("#b45309", "#f0b35c")
BAD = Colour("#c62828", "#ff8585")
NEW_HEADER = Colour("#c9ecd3", "#24503a")
NEW_CELL = Colour("#f0faf3", "#1e2e27")
LINK = Colour("#1d4ed8", "#8ab4ff")
"""Text that leads to rows."""
BAR = Colour("#d3e2fc", "#2b4470")
SOLID_BAR = Colour("#7aa5f3", "#5b8ce6")
ALARMING_BAR = Colour("#fbdfb8", "#5c4320")
SOLID_ALARMING_BAR = Colour("#f0a94b", "#d9943a")
SOLID_GOOD = Colour("#6cc08b", "#4da572")
SOLID_BAD = Colour("#ec8f8f", "#cf6b6b")
SOLID_NEUTRAL = Colour("#b8c2cc", "#5f6a76")
NOVEL = Colour("#8b5cf6", "#a98bfa")
CHOSEN = Colour("#eef3fe", "#232f45")
NOTICE = Colour("#fef6d8", "#3d3519")
NOTICE_INK = Colour("#713f12", "#f3dfa2")
FAULTY = Colour("#fde7e7", "#472527")
DIFFERENT_CELL = Colour("#fff8e6", "#332e1d")
DIFFERENT_PART = Colour("#fbd38d", "#7a5a1c")
BANDS = (Colour("#dce9fd", "#22334f"), Colour("#fdf0d2", "#3a331f"))

_STYLE_SHEET = f"""
QToolBar {{ border: 0; border-bottom: 1px solid {LINE}; padding: 3px; spacing: 2px; background: {PANEL}; }}
QToolBar QToolButton {{ padding: 3px 6px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QSplitter::handle {{ background: {LINE}; }}
QTreeView, QTableView, QPlainTextEdit, QScrollArea, QTabWidget::pane {{ border: 0; }}
QTreeView::item {{ padding: 2px 0; }}
Palette QTreeView::item {{ padding: 1px 0; }}
QTabBar::tab {{ padding: 5px 14px; border: 0; border-bottom: 2px solid transparent; color: {MUTED}; }}
QTabBar::tab:selected {{ border-bottom-color: {ACCENT}; color: {INK}; }}
QTabBar[role="switch"]::tab {{ padding: 3px 12px; border: 1px solid {LINE}; background: {PAPER}; }}
QTabBar[role="switch"]::tab:selected {{ border-color: {ACCENT}; background: {CHOSEN}; color: {ACCENT}; }}
QStatusBar {{ border-top: 1px solid {LINE}; }}
QStatusBar::item {{ border: 0; }}
QLabel[role="title"] {{ font-weight: bold; }}
QLabel[role="help"] {{ color: {MUTED}; }}
QLabel[role="error"] {{ color: {BAD}; }}
QLabel[role="warning"] {{ color: {NOTICE_INK}; background: {NOTICE}; padding: 5px 10px; }}
QWidget[role="paper"] {{ background: {PAPER}; }}
QPlainTextEdit[role="field"] {{ border: 1px solid {LINE}; border-radius: 3px; }}
QPlainTextEdit[role="field"]:focus {{ border-color: {ACCENT}; }}
QTreeView[role="side"] {{ padding-top: 2px; background: {PANEL}; border-right: 1px solid {LINE}; }}
QTreeView[role="side"]::item {{ padding: 2px 5px; border: 0; }}
QTreeView[role="side"]::item:selected {{ background: {BAR}; color: {INK}; }}
QToolButton[role="option"] {{ border: 1px solid {LINE}; border-radius: 3px; color: {MUTED}; font-size: 11px; }}
QToolButton[role="option"]:checked {{ border-color: {ACCENT}; background: {CHOSEN}; color: {ACCENT}; }}
QToolButton[role="option"]:focus {{ border-color: {ACCENT}; }}
QFrame[role="card"] {{ background: {PAPER}; border: 1px solid {LINE}; border-radius: 5px; }}
"""


def apply(application: QApplication) -> None:
    application.setStyle("Fusion")
    palette = QPalette(PANEL.now, PANEL.now)
    role = QPalette.ColorRole
    for part in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(part, INK.now)
        palette.setColor(QPalette.ColorGroup.Disabled, part, FAINT.now)
    for part in (role.Base, role.HighlightedText, role.ToolTipBase):
        palette.setColor(part, PAPER.now)
    palette.setColor(role.Highlight, ACCENT.now)
    palette.setColor(role.PlaceholderText, FAINT.now)
    application.setPalette(palette)
    application.setStyleSheet(_STYLE_SHEET)
    application.setWindowIcon(category_icon(Category.INTEGRATION))


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(files("resources") / "icons" / f"{name}.svg"))


def category_icon(category: Category | None) -> QIcon:
    return icon(category.name.lower() if category else "unknown")
