"""The Edit menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QCursor, QKeySequence
from PySide6.QtWidgets import QMenu

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.canvas import Canvas
from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.menus.menu import Menu, add_command
from dfarchitect.job.annotations import TINTS, Tint

if TYPE_CHECKING:
    from PySide6.QtCore import QPointF

    from dfarchitect.designer.canvas.connect_dialog import ConnectDialog
    from dfarchitect.designer.window import MainWindow


class EditMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Edit", window)
        window.tabs.added.connect(self._attach)
        self._add_history()
        self.addSeparator()
        self.cut = self.add("Cu&t", lambda: self._canvas.commands.cut(), "Ctrl+X")
        self.copy = self.add("&Copy", lambda: self._canvas.commands.copy(), "Ctrl+C")
        self.paste = self.add("&Paste", lambda: self._canvas.commands.paste(), "Ctrl+V")
        self.duplicate = self.add("Dupl&icate", lambda: self._canvas.commands.duplicate(), "Ctrl+D")
        self.delete = self.add("&Delete", lambda: self._canvas.commands.delete())
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.rejoin = self.add("Delete and Re&join", lambda: self._canvas.commands.delete_and_rejoin(), "Ctrl+Del")
        self.prune = self.add(
            "Delete wit&h All That Follows", lambda: self._canvas.commands.delete_with_followers(), "Shift+Del"
        )
        self.select_all = self.add("Select &All", lambda: self._canvas.select_all(), "Ctrl+A")
        self.addSeparator()
        self.configure = self.add("Confi&gure Node…", lambda: self._open(self.tab.configure))
        self.configure.setShortcuts([QKeySequence("Return"), QKeySequence("Enter")])
        self.rename = self.add("Re&name Node…", lambda: self._open(self.tab.rename), "F2")
        self.disable = self.add("Disa&ble", lambda: self._canvas.commands.toggle_disabled(), "Ctrl+Shift+D")
        self.wire = self.add("C&onnect…", self.choose_wires, "Ctrl+J")
        self.embedded = self.add("Open &Embedded Job", lambda: self._canvas.commands.open_embedded_job(), "Ctrl+Return")
        self.addSeparator()
        self.add("&Find a Node to Add", window.find_node, "Ctrl+F")
        # Tab is no shortcut of the action, since after Escape it has to move the focus.
        self.next_node = self.add("Add the Ne&xt Node…\tTab", lambda: self._canvas.adding.search_for_next())
        self.note = self.add("Add a Stic&ky Note", lambda: self._canvas.annotating.add_note(self._here()), "Ctrl+M")
        self.frame = self.add("Add a Fra&me", lambda: self._canvas.annotating.add_frame(self._here()), "Ctrl+G")
        self.colours = QMenu("Co&lour", self)
        self.addMenu(self.colours)
        for tint in TINTS:
            add_command(self.colours, tint.title(), partial(self._colour, tint)).setIcon(
                theme.dot(theme.TINTS[tint][1])
            )
        self.keep_to_canvas(self.cut, self.copy, self.paste, self.duplicate, self.delete, self.rejoin, self.prune)
        self.keep_to_canvas(self.select_all, self.configure, self.embedded, self.disable, self.note, self.frame)

    def enable(self) -> None:
        canvas = self._canvas
        part, commands = canvas.selection(), canvas.commands
        is_text = not part.nodes and len(part.notes) + len(part.frames) == 1
        self.configure.setText("Chan&ge the Text" if is_text else "Confi&gure Node…")
        self.disable.setText("Ena&ble" if commands.is_disabled() else "Disa&ble")
        for action, is_enabled in {
            **dict.fromkeys((self.configure, self.rename), is_text or len(part.nodes) == 1),
            **dict.fromkeys((self.cut, self.copy, self.duplicate), bool(part)),
            **dict.fromkeys((self.rejoin, self.prune), bool(part.nodes)),
            self.delete: bool(part or canvas.selected_wires()),
            self.disable: bool(part.nodes or part.frames),
            self.wire: len(canvas.cards) > 1,
            self.embedded: commands.embeds_a_job(),
            self.colours.menuAction(): bool(part.notes or part.frames),
        }.items():
            action.setEnabled(is_enabled)

    def choose_wires(self) -> "ConnectDialog":
        from dfarchitect.designer.canvas.connect_dialog import ConnectDialog

        dialog = ConnectDialog(self._canvas)
        dialog.open()
        return dialog

    @property
    def _canvas(self) -> Canvas:
        return self.tab.canvas

    def _add_history(self) -> None:
        histories = self._window.tabs.histories
        self.undo, self.redo = histories.createUndoAction(self, "&Undo"), histories.createRedoAction(self, "&Redo")
        for action, name, keys in ((self.undo, "undo", ["Ctrl+Z"]), (self.redo, "redo", ["Ctrl+Y", "Ctrl+Shift+Z"])):
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setIcon(theme.icon(name))
            action.setIconText(name.capitalize())
            self.addAction(action)

    def _attach(self, tab: JobTab) -> None:
        tab.canvas.job_wanted.connect(self._open_job)

    def _open_job(self, path: Path) -> None:
        self._window.tabs.open(path)

    def _open(self, form: Callable[[], object]) -> None:
        """The selected node's form, or else the text of the selected note or frame."""
        annotating = self._canvas.annotating
        form() if self._canvas.selected_nodes() else annotating.write_on(annotating.selected()[0])

    def _here(self) -> "QPointF":
        return self._canvas.point_of_interest(QCursor.pos())

    def _colour(self, tint: Tint) -> None:
        self._canvas.annotating.colour(tint)
