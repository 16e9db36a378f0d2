"""How Qt's own widgets look: the palette, and a style sheet that knows each widget's `role`."""

from pathlib import Path
from string import Template

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from dfarchitect.designer.theme import colours
from dfarchitect.designer.theme.icons import FOLDER

# $NAME is a colour of colours.py.
_RULES = Template("""
QToolBar { border: 0; border-bottom: 1px solid $LINE; padding: 3px; spacing: 2px; background: $PANEL; }
QToolBar QToolButton { padding: 3px 6px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QSplitter::handle { background: $LINE; }
QLineEdit { padding: 2px 1px; border: 1px solid $EDGE; border-radius: 3px; }
QLineEdit:focus { border-color: $ACCENT; }
QLineEdit:disabled { border-color: $LINE; }
QComboBox QLineEdit, QAbstractSpinBox QLineEdit, QAbstractItemView QLineEdit { padding: 0; border: 0; }
QListWidget { border: 1px solid $LINE; }
QHeaderView { background: $PANEL; }
QHeaderView::section, QTableCornerButton::section {
    padding: 2px 4px; background: $PANEL; border: 0; border-right: 1px solid $LINE; border-bottom: 1px solid $LINE;
}
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator {
    width: 12px; height: 12px; border: 1px solid $FAINT; border-radius: 3px; background: $PAPER;
}
QRadioButton::indicator { border-radius: 7px; }
QCheckBox::indicator:checked, QRadioButton::indicator:checked, QAbstractItemView::indicator:checked {
    border-color: $TICKED; background: $TICKED; image: url("$ICONS/ticked.svg");
}
QRadioButton::indicator:checked { image: url("$ICONS/picked.svg"); }
QCheckBox::indicator:indeterminate, QAbstractItemView::indicator:indeterminate {
    border-color: $TICKED; background: $TICKED; image: url("$ICONS/partly_ticked.svg");
}
QCheckBox::indicator:disabled, QRadioButton::indicator:disabled { border-color: $LINE; }
QCheckBox::indicator:checked:disabled, QRadioButton::indicator:checked:disabled { background: $EDGE; }
QTreeView, QTableView, QPlainTextEdit, QScrollArea, QTabWidget::pane { border: 0; }
QTreeView::item { padding: 2px 0; }
QTreeView[role="palette"] { background: $PANEL; }
QTreeView[role="palette"]::item { padding: 1px 0; }
QTabBar::tab { padding: 5px 14px; border: 0; border-bottom: 2px solid transparent; color: $MUTED; }
QTabBar::tab:selected { border-bottom-color: $ACCENT; color: $INK; }
QTabBar[role="switch"]::tab { padding: 3px 12px; border: 1px solid $LINE; background: $PAPER; }
QTabBar[role="switch"]::tab:selected { border-color: $ACCENT; background: $CHOSEN; color: $ACCENT; }
QStatusBar { border-top: 1px solid $LINE; }
QStatusBar::item { border: 0; }
QLabel[role="title"] { font-weight: bold; }
QLabel[role="help"] { color: $MUTED; }
QLabel[role="error"] { color: $BAD; }
QLabel[role="warning"] { color: $NOTICE_INK; background: $NOTICE; padding: 5px 10px; }
QWidget[role="paper"] { background: $PAPER; }
QPlainTextEdit[role="in_place"] { border: 1px solid $ACCENT; }
QPlainTextEdit[role="field"] { background: $PAPER; border: 1px solid $EDGE; border-radius: 3px; }
QPlainTextEdit[role="field"]:focus { border-color: $ACCENT; }
QTreeView[role="side"] { padding-top: 2px; background: $PANEL; border-right: 1px solid $LINE; }
QTreeView[role="side"]::item { padding: 2px 5px; border: 0; }
QTreeView[role="side"]::item:selected { background: $BAR; color: $INK; }
QToolButton[role="option"] { border: 1px solid $LINE; border-radius: 3px; color: $MUTED; font-size: 11px; }
QToolButton[role="option"]:checked { border-color: $ACCENT; background: $CHOSEN; color: $ACCENT; }
QToolButton[role="option"]:focus { border-color: $ACCENT; }
QLineEdit[role="proposed"], QComboBox[role="proposed"] { background: $BAR; }
QLineEdit[role="faulty"], QComboBox[role="faulty"] { background: $FAULTY; }
QFrame[role="proposals"] { background: $BAR; border-radius: 3px; }
QToolBar[role="chips"] { padding: 2px 8px; spacing: 4px; }
QToolBar[role="chips"] QToolButton { padding: 0 6px; }
QToolButton[role="chip"] { border: 1px solid $BAR; border-radius: 8px; background: $BAR; }
QToolButton[role="toggle"] { border: 1px solid $LINE; border-radius: 3px; padding: 2px 5px; background: $PAPER; }
QToolButton[role="toggle"]::menu-indicator { image: none; }
QToolButton[role="toggle"]:checked { background: $CHOSEN; color: $ACCENT; border-color: $ACCENT; }
QToolButton[role="chip"]:hover, QToolButton[role="chip"]:focus, QToolButton[role="toggle"]:focus { border-color: $INK; }
QFrame[role="card"] { background: $PAPER; border: 1px solid $LINE; border-radius: 5px; }
QFrame[role="ring"] { border: 2px solid $ACCENT; border-radius: 3px; background: transparent; }
QFrame[role="calm"], QFrame[role="pending"], QFrame[role="barred"] { border: 1px solid $LINE; border-radius: 4px; }
QFrame[role="calm"] { background: $NEW_CELL; }
QFrame[role="pending"] { background: $NOTICE; }
QFrame[role="barred"] { background: $FAULTY; }
QTreeView[role="boxed"]::item { padding: 2px 4px; border: 0; }
QTreeView[role="boxed"]::item:selected { background: $BAR; color: $INK; }
QTreeView[role="boxed"] { background: $PAPER; border: 1px solid $LINE; }
QTreeView[role="panel"] { background: $PANEL; }
QTableView { gridline-color: $GRID; }
QTableView[role="boxed"] { border: 1px solid $LINE; }
QFrame[role="guide"] { background: $CHOSEN; border: 0; border-bottom: 1px solid $LINE; }
QFrame[role="guide"] QPushButton { padding: 4px 14px; border: 1px solid $EDGE; border-radius: 4px; background: $PAPER; }
QFrame[role="guide"] QPushButton:flat { border-color: transparent; background: transparent; color: $MUTED; }
QFrame[role="guide"] QPushButton[role="primary"] { border-color: $ACCENT; background: $ACCENT; color: $PAPER; }
QToolTip { color: $INK; background: $PAPER; border: 1px solid $EDGE; padding: 2px; }
QLabel[role="good"], QLabel[role="bad"], QLabel[role="doubtful"], QLabel[role="chosen"] { font-weight: bold; }
QLabel[role="good"] { color: $GOOD; }
QLabel[role="bad"] { color: $BAD; }
QLabel[role="doubtful"] { color: $WARNING; }
QLabel[role="chosen"] { color: $LINK; }
QTableView[role="pale"] { border: 1px solid $LINE; selection-background-color: $BAR; selection-color: $INK; }
QTabBar[role="tight"]::tab { padding: 5px 4px; }
QTabWidget[role="indented"]::tab-bar { left: 9px; }
QSplitter[role="gap"]::handle { background: transparent; }
""")

_Part = QPalette.ColorRole
_TEXTS = (_Part.WindowText, _Part.Text, _Part.ButtonText, _Part.ToolTipText)
_PALETTE = {
    **dict.fromkeys(_TEXTS, colours.INK),
    **dict.fromkeys((_Part.Base, _Part.HighlightedText, _Part.ToolTipBase), colours.PAPER),
    **dict.fromkeys((_Part.Highlight, _Part.Accent), colours.ACCENT),
    **dict.fromkeys((_Part.Link, _Part.LinkVisited), colours.LINK),
    _Part.AlternateBase: colours.PANEL,
    _Part.PlaceholderText: colours.FAINT,
    _Part.Mid: colours.EDGE,
}


def style_sheet() -> str:
    return _RULES.substitute(vars(colours), ICONS=Path(str(FOLDER)).as_posix())


def palette() -> QPalette:
    made = QPalette(colours.BUTTON.now, colours.PANEL.now)
    for part, colour in _PALETTE.items():
        made.setColor(part, colour.now)
    for part in _TEXTS:
        made.setColor(QPalette.ColorGroup.Disabled, part, colours.EDGE.now)
    made.setColor(QPalette.ColorGroup.Disabled, _Part.Base, colours.PANEL.now)
    made.setColor(QPalette.ColorGroup.Disabled, _Part.Button, colours.CANVAS.now)
    return made


def set_role(widget: QWidget, role: str) -> None:
    """For a widget that may be on show already: Qt does not notice that a property has changed."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        # Any sheet makes Qt match the rules again. Polishing through `widget.style()` leads to a crash in PySide 6.8.
        widget.setStyleSheet("/**/")
