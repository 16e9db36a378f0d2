"""The menu of a right click on the canvas, or of the menu key."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, Qt

from dfarchitect.designer.menus.menu import Menu
from dfarchitect.designer.plain_text import menu_text
from dfarchitect.job.model import Source

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class ContextMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("", window)
        window.tabs.added.connect(lambda tab: tab.canvas.viewer.menu_wanted.connect(self._offer))

    def _offer(self, position: QPoint, source: object) -> None:
        self.empty()
        canvas = self.tab.canvas
        if isinstance(source, Source):
            self._fill_for_port(source)
        elif canvas.selected_nodes():
            self._fill_for_nodes()
        elif canvas.selection():
            self._fill_for_annotations()
        else:
            self._fill_for_canvas(canvas.point_of_interest(position))
        self.popup(position)

    def _fill_for_nodes(self) -> None:
        menus, commands = self._window.menus, self.tab.canvas.commands
        edit, job = menus.edit, menus.job
        self.add_groups(
            [edit.configure, *[edit.embedded] * commands.embeds_a_job(), edit.rename, edit.disable],
            [job.preview, job.profile, job.run_until, menus.view.statistics, job.review],
            [edit.next_node, edit.wire, edit.note, edit.frame],
            [edit.cut, edit.copy, edit.paste, edit.duplicate],
            [edit.delete, *[edit.rejoin] * commands.is_in_a_chain(), edit.prune],
        )

    def _fill_for_annotations(self) -> None:
        edit = self._window.menus.edit
        self.add_groups(
            [edit.configure, edit.colours.menuAction(), *[edit.disable] * edit.disable.isEnabled()],
            [edit.cut, edit.copy, edit.paste, edit.duplicate, edit.delete],
        )

    def _fill_for_canvas(self, point: QPointF) -> None:
        canvas, menus = self.tab.canvas, self._window.menus
        self.add("Add a &Node Here…", partial(canvas.adding.search_later, point))
        self.add("Add a Stic&ky Note Here", partial(canvas.annotating.add_note, point))
        self.add("Add a Fra&me Here", partial(canvas.annotating.add_frame, point))
        edit, view = menus.edit, menus.view
        self.add_groups([edit.paste, edit.select_all], [view.fit, view.arrange, view.picture])

    def _fill_for_port(self, source: Source) -> None:
        tab = self.tab
        name = menu_text(self.fontMetrics().elidedText(str(source), Qt.TextElideMode.ElideMiddle, 300))
        for text, perform in (
            (f"&Profile ‘{name}’", tab.previews.profile),
            (f"Pre&view ‘{name}’", tab.previews.show_port),
        ):
            self.add(text, partial(perform, source)).setEnabled(not tab.runner.busy)
        if tab.canvas.selected_wires():
            self.addSeparator()
            self.add("&Insert a Node…\tTab", tab.canvas.adding.search_for_next)
            self.addAction(self._window.menus.edit.delete)
