"""The Help menu."""

import platform
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

import dfarchitect
from dfarchitect.designer.help import manual
from dfarchitect.designer.menus.menu import Menu
from dfarchitect.node.registry import node_types

if TYPE_CHECKING:
    from dfarchitect.designer.help.window import HelpWindow
    from dfarchitect.designer.window import MainWindow


class HelpMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Help", window)
        self.add("Help on This &Node", self._show_node, "F1")
        self.addSeparator()
        self.add("&Tutorial", lambda: self._help().show_page(manual.page("tutorial")))
        self.manual = self.add("&Manual", lambda: self._help().show_page(manual.ROOT / "README.md"))
        self.shortcuts = self.add("&Keyboard Shortcuts", lambda: self._help().show_shortcuts())
        self.addSeparator()
        self.add("&Credits", lambda: self._help().show_page(manual.page("credits")))
        self.about = self.add("&About DF Architect", self._show_about)

    def _help(self) -> "HelpWindow":
        from dfarchitect.designer.help.window import help_over

        return help_over(self._window)

    def _show_node(self) -> None:
        """The palette's if that has the focus, or else the canvas's. With no node, the designer's own page."""
        palette, canvas = self._window.node_palette, self.tab.canvas
        types = [self.tab.document.job.node(node_id).type for node_id in canvas.selected_nodes()]
        if palette.isAncestorOf(QApplication.focusWidget() or self) or not types:
            types = [name for name, entry in palette.entries.items() if entry.isSelected()] + types
        if known := [name for name in types if name in node_types()]:
            self._help().show_node(known[0])
        else:
            self._help().show_page(manual.page("designer"))

    def _show_about(self) -> None:
        parts = f"Python {platform.python_version()}, Qt {version('PySide6-Essentials')}, DuckDB {version('duckdb')}"
        box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("About DF Architect")
        box.setIconPixmap(QApplication.windowIcon().pixmap(56))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"DF Architect {dfarchitect.__version__}\n\nAn open desktop data-quality studio, under the MIT licence. "
            f"Help › Credits names the libraries and the public data that it uses.\n\n{parts}"
        )
        box.open()
