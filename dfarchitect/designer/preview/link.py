"""Decides what the preview shows: what F5, F6 or a port's menu asks for, or the selected node by itself."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.preview.previewer import Target
from dfarchitect.job.model import Source

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

AUTOMATIC = "auto_preview"
"""The preference that has a node previewed whenever it is selected or changed."""
_PAUSE_MS = 150


class PreviewLink(QObject):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__(tab)
        self._tab = tab
        self._pause = pause_before(self._show_automatically, self)
        self._asked_for_profile = False
        """Since the selection last changed. Auto-preview then leaves the profile on show."""
        tab.canvas.selection_changed.connect(self._on_selection)
        tab.previewer.outdated.connect(self.schedule)
        tab.panels.currentChanged.connect(self._on_panel)

    @property
    def is_scheduled(self) -> bool:
        return self._pause.isActive()

    def show(self, *, may_ask: bool = True) -> None:
        tab = self._tab
        selected, last = tab.canvas.selected_nodes(), tab.previewer.target
        if self._asked_for_profile and last and not tab.previewer.current:
            selected = []  # It is the outdated profile that is wanted again, not the node's rows.
        else:
            self._asked_for_profile = False
        if len(selected) == 1 or (last and not selected):
            node_id = selected[0] if selected or not last else last.node
            read = last.profiled.node if last and last.profiled and not selected else node_id
            if may_ask and not tab.connections.may_connect(read):
                return
            tab.panels.setCurrentWidget(tab.preview_panel)
            tab.preview_panel.preview(node_id)
        else:
            tab.say("Select one node to preview.")

    def show_port(self, source: Source) -> None:
        if self._make_way_for(source.node):
            self._tab.canvas.select([source.node])
            self._asked_for_profile = False
            self._tab.previewer.start(Target(*source, group_clusters=self._tab.preview_panel.grouped.isChecked()))

    def profile(self, source: Source | None = None) -> None:
        """Profile a port. By default it is the selected node's first output, or else what reaches that node."""
        tab = self._tab
        if source is None:
            node = tab.document.job.node(tab.canvas.selected_nodes()[0])
            own = [Source(node.id, port.name) for port in tab.checker.ports(node.id)[1]]
            source = next(iter([*own, *(wire.source for wire in node.wires())]), None)
        if source is None:
            tab.say("No rows reach this node.")
        elif self._make_way_for(source.node):
            tab.canvas.select([source.node])
            self._asked_for_profile = True
            tab.previewer.profile(source)

    def schedule(self) -> None:
        """Preview the selected node shortly, if Auto-preview is on."""
        self._pause.start(_PAUSE_MS)

    def unschedule(self) -> None:
        self._pause.stop()

    def shut_down(self) -> None:
        self._pause.stop()
        self._pause.blockSignals(True)

    def _show_automatically(self) -> None:
        tab = self._tab
        selected, last = tab.canvas.selected_nodes(), tab.previewer.target
        if not tab.preferences.value(AUTOMATIC, True, bool) or tab.runner.busy or len(selected) != 1:
            return
        if tab.review.in_use:
            return  # Every decision would start a run.
        if tab.panels.currentWidget() in (tab.statistics, tab.relationships):
            return  # The user is reading these, which follow the canvas by themselves.
        if not (last and (self._asked_for_profile or (last.node == selected[0] and tab.previewer.current))):
            self.show(may_ask=False)

    def _on_selection(self) -> None:
        self._asked_for_profile = False
        self.schedule()

    def _on_panel(self) -> None:
        if self._tab.panels.currentWidget() is self._tab.preview_panel:
            self.schedule()

    def _make_way_for(self, node_id: str) -> bool:
        allowed = self._tab.connections.may_connect(node_id)
        if allowed:
            self._tab.panels.setCurrentWidget(self._tab.preview_panel)
        return allowed
