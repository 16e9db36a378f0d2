"""The Edit menu."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from dfarchitect.designer import theme
from dfarchitect.designer.menus.menu import Menu

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class EditMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Edit", window)
        histories = window.tabs.histories
        self.undo, self.redo = histories.createUndoAction(self, "&Undo"), histories.createRedoAction(self, "&Redo")
        for action, name, keys in ((self.undo, "undo", ["Ctrl+Z"]), (self.redo, "redo", ["Ctrl+Y", "Ctrl+Shift+Z"])):
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setIcon(theme.icon(name))
            action.setIconText(name.capitalize())
            self.addAction(action)
        self.addSeparator()
        self.cut = self.add("Cu&t", lambda: self.tab.cut(), "Ctrl+X")
        self.copy = self.add("&Copy", lambda: self.tab.copy(), "Ctrl+C")
        self.paste = self.add("&Paste", lambda: self.tab.paste(), "Ctrl+V")
        self.delete = self.add("&Delete", lambda: self.tab.canvas.delete_selection())
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        select_all = self.add("Select &All", lambda: self.tab.canvas.select(self.tab.canvas.cards), "Ctrl+A")
        self.addSeparator()
        self.add("&Find a Node to Add", window.find_node, "Ctrl+F")
        self.configure = self.add("Con&figure Node…", lambda: self.tab.configure(), "Return")
        self.rename = self.add("Re&name Node…", lambda: self.tab.rename(), "F2")
        self.keep_to_canvas(self.cut, self.copy, self.paste, self.delete, select_all, self.configure)

    def enable(self) -> None:
        nodes = self.tab.canvas.selected_nodes()
        for action in (self.configure, self.rename):
            action.setEnabled(len(nodes) == 1)
        for action in (self.cut, self.copy):
            action.setEnabled(bool(nodes))
        self.delete.setEnabled(bool(nodes or self.tab.canvas.selected_wires()))
