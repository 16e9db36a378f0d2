"""The line that names each sort key and filter, so that none is at work unseen. A click removes one."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar

from dfarchitect.browsing.view import View
from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import menu_text, one_line, tooltip
from dfarchitect.designer.preview.phrasing import filter_text

_WIDEST = 260


class Chips(QToolBar):
    chosen = Signal(View)

    def __init__(self, *commands: QAction) -> None:
        """The commands follow the chips."""
        super().__init__()
        self.setAccessibleName("Sorting and filters")
        self.setProperty("role", "chips")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.chips: list[QAction] = []
        self._view = View()
        self._end = self.addSeparator()
        for command in commands:
            self.addAction(command)
            self.widgetForAction(command).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hide()

    def show_view(self, view: View) -> None:
        if view == self._view:
            return
        self._view = view
        for chip in self.chips:
            self.removeAction(chip)
            chip.deleteLater()
        self.chips = []
        for key in view.sort:
            others = tuple(other for other in view.sort if other != key)
            self._add(f"{'↓' if key.descending else '↑'} {key.column}", replace(view, sort=others))
        for one in view.filters:
            self._add(filter_text(one), replace(view, filters=tuple(other for other in view.filters if other != one)))
        if view.search:
            self._add(f"Any column contains “{view.search}”", replace(view, search=""))
        if view.only_changed:
            self._add("Only changed rows", replace(view, only_changed=False))
        self.setVisible(bool(self.chips))

    def _add(self, text: str, without: View) -> None:
        short = self.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideMiddle, _WIDEST)
        chip = QAction(menu_text(f"{short}  ×"), self)
        chip.setIconText(chip.text())  # Left to itself, Qt would take the dots out of a value.
        chip.setToolTip(tooltip(f"{text}\nClick to remove."))
        chip.triggered.connect(lambda: self.chosen.emit(without))
        self.insertAction(self._end, chip)
        button = self.widgetForAction(chip)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(f"Remove {text}")
        theme.set_role(button, "chip")
        self.chips.append(chip)
