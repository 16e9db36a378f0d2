"""The preview: which port it shows, how much of it, its warnings, and its rows or their viewer."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QPushButton, QStackedWidget, QTabBar, QWidget

from dfarchitect.designer.page_parts import Bar, notice, stack_up
from dfarchitect.designer.plain_text import ElidedLabel, label
from dfarchitect.designer.preview.drill_page import DrillPage
from dfarchitect.designer.preview.previewer import Target
from dfarchitect.designer.preview.row_buttons import RowButtons
from dfarchitect.designer.preview.table_link import TableLink
from dfarchitect.designer.preview.table_model import Drill, model_of
from dfarchitect.designer.preview.table_page import KEY_EVENTS, TablePage
from dfarchitect.designer.review.page import reviewable
from dfarchitect.designer.viewers.base import PortViewer, Shown
from dfarchitect.designer.viewers.registry import viewer_for
from dfarchitect.designer.wording import MOST_PROBLEMS, failure, located
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.phrases import counted

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

_INVITATION = "Select a node and press F5 to see its rows."
_VIEWER, _TABLE = 0, 1


class PreviewPanel(QStackedWidget):
    said = Signal(str)
    state_changed = Signal()

    def __init__(self, tab: "JobTab") -> None:
        super().__init__()
        self._tab, self._previewer, self._checker = tab, tab.previewer, tab.checker
        self.shown: Rows | None = None
        self.viewer: PortViewer | None = None
        self._earlier: PortViewer | None = None
        """The last viewer, kept out of sight until its successor has taken its place."""
        self._came_from: QWidget | None = None
        self.title, self.extent = ElidedLabel("title"), ElidedLabel("help")
        self.title.setMaximumWidth(300)
        self.port = QComboBox()
        self.port.setAccessibleName("Output port")
        self.port.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.grouped = QCheckBox("Group clusters")
        self.grouped.setChecked(True)
        self.grouped.setToolTip("Clear this to see the rows in the order of the source.")
        self.load_all, self.keep = QPushButton("Load all rows"), QPushButton("Keep in job")
        self.keep.setToolTip("Add this profile to the job as a node.")
        self.review = QPushButton("Review…")
        self.review.setToolTip("Decide on this node's results (F7).")
        self.look = QTabBar()
        self.look.setAccessibleName("Way of showing")
        self.look.setProperty("role", "switch")
        self.look.setDrawBase(False)
        self.look.setUsesScrollButtons(False)
        self.look.addTab("")
        self.look.addTab("Table")
        self.warning, self.message = label(role="warning", wrap=True), notice()
        self.table = TablePage(tab)
        self.view, self._browser = self.table.view, self.table.browser
        TableLink(tab, self.table)
        self.row_buttons = RowButtons(self.view)
        self.drill_page = DrillPage(tab)
        self._lay_out()
        self._connect()
        self._on_outdated()

    @property
    def busy(self) -> bool:
        """Whether rows are being sorted, filtered or exported."""
        return self._browser.busy or self.drill_page.table.browser.busy

    @property
    def is_exporting(self) -> bool:
        return self.table.commands.is_exporting or self.drill_page.table.commands.is_exporting

    @property
    def table_in_front(self) -> TablePage:
        return self.drill_page.table if self.currentWidget() is self.drill_page else self.table

    def bring_table_forward(self) -> None:
        """From behind another panel, or a viewer."""
        self._tab.panels.setCurrentWidget(self)
        if self.table_in_front is self.table:
            self.look.setCurrentIndex(_TABLE)

    def stop(self) -> None:
        self._browser.stop()
        self.drill_page.table.browser.stop()

    def event(self, event: QEvent) -> bool:
        return (event.type() in KEY_EVENTS and self.table.takes_key(event)) or super().event(event)

    def preview(self, node_id: str) -> None:
        """Show a node, on the same port as before if it is the same node."""
        last = self._previewer.target
        if last and last.node == node_id and node_id not in self._tab.document.job.ids:
            self._again()
            return
        ports = [port.name for port in self._checker.ports(node_id)[1]]
        port = last.port if last and last.node == node_id and last.port in ports else None
        whole = bool(last and last.node == node_id and self._browser.needs_all_rows)
        self._previewer.start(Target(node_id, port, whole, self.grouped.isChecked()))

    def drill(self, drill: Drill) -> None:
        if self.shown and self.shown.extent != "whole":
            self._tab.say("These figures are not from all the rows. You can open them once the true result is here.")
            return
        self._came_from = QApplication.focusWidget()
        self._browser.stop_summarizing()
        self.setCurrentWidget(self.drill_page)
        self.drill_page.open(drill)

    def release_rows(self) -> None:
        self._say("")
        self._drop_earlier()

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.table)
        buttons = (self.row_buttons, self.grouped, self.load_all, self.keep, self.review, self.table.tools, self.look)
        self._bar = Bar(self.title, self.port, self.extent, None, *buttons)
        self._result_page, self._chips = QWidget(), QWidget()
        stack_up(self._chips, self.table.chips)
        stack_up(self._result_page, self._bar, self._chips, self.warning, self._pages)
        self.addWidget(self._result_page)
        self.addWidget(self.drill_page)

    def _connect(self) -> None:
        previewer = self._previewer
        self.port.activated.connect(lambda: self._again(port=self.port.currentText()))
        self.grouped.clicked.connect(lambda: self._again())
        self.load_all.clicked.connect(lambda: self._again(whole=True))
        self.keep.clicked.connect(previewer.keep)
        self.review.clicked.connect(lambda: previewer.target and self._tab.review.open(previewer.target.node))
        self.look.currentChanged.connect(self._switch)
        self.view.drilled.connect(self.drill)
        self.drill_page.left.connect(self._go_back)
        self._browser.changed.connect(self._describe)
        for table in (self.table, self.drill_page.table):
            table.said.connect(self.said)
            table.browser.changed.connect(self.state_changed)
        previewer.started.connect(self._on_start)
        previewer.arrived.connect(self._on_rows)
        previewer.ended.connect(self._on_end)
        previewer.outdated.connect(self._on_outdated)
        # Queued, so that the canvas has drawn a node that was just added.
        previewer.annotated.connect(self._on_annotated, Qt.ConnectionType.QueuedConnection)

    def _again(self, port: str | None = None, *, whole: bool = False) -> None:
        if last := self._previewer.target:
            whole = whole or (last.whole and port is None)
            wanted = last._replace(port=port or last.port, whole=whole, group_clusters=self.grouped.isChecked())
            self._previewer.start(wanted)

    def _on_start(self) -> None:
        target = self._previewer.target
        assert target is not None
        self._show_title()
        self.port.clear()
        self.port.addItems([port.name for port in self._previewer.ports()])
        self.port.setCurrentText(target.port or "")
        self.port.setVisible(self.port.count() > 1)
        self._say("Working…")

    def _show_title(self) -> None:
        if target := self._previewer.target:
            profiled = target.profiled
            self.title.set_text(f"Profile of {profiled}" if profiled else target.node)
            self.keep.setVisible(profiled is not None)
            self.review.setVisible(target.node in reviewable(self._tab.document.job))

    def _on_rows(self, rows: Rows) -> None:
        assert self._previewer.target is not None
        self._put_viewer_away()
        self.shown = rows
        beside = {name: model_of(table) for name, table in rows.beside.items()}
        shown = Shown(self._tab, self._previewer.target.node, model_of(rows), beside)
        self.grouped.setVisible(rows.port.kind == "clusters" and self.port.count() > 0)
        self.load_all.setVisible(rows.extent == "head")
        self._warn(*map(located, rows.warnings))
        self._show_page(self.table)
        self.row_buttons.offer(shown)
        if (viewer_class := viewer_for(rows.port.kind)) and viewer_class.suits(shown):
            self._open_viewer(viewer_class(shown))
        if rows.extent == "sample":
            self._warn("This is a sample, computed from the first rows only. The true result will replace it.")
        self._browser.hold(rows, shown.table)  # Last, since it may start another preview.

    def _show_page(self, page: QWidget) -> None:
        had_focus = self.view.hasFocus() or self.message.hasFocus()
        self._pages.setCurrentWidget(page)
        if had_focus:  # Else it would stray to the bar while the rows are computed again.
            page.setFocus()
        for widget in (self.table.tools, self._chips):  # A viewer draws all the rows, whatever the filters.
            widget.setVisible(page is not self.viewer)

    def _describe(self) -> None:
        if not (model := self._browser.first):
            return
        parts = []
        if self._pages.currentWidget() is self.table:
            new = f", {len(model.added)} new" if model.added else ""
            parts += [self.table.extent(), counted(len(model.names), "column") + new]
            if self._browser.view.sort and self._browser.grouped and model.port.kind == "clusters":
                parts.append("clusters stay together")
        if not self.port.count():
            parts.append("what a run would write")
        if model.drillable:
            parts.append("Double-click anything blue to see its rows")
        self.extent.set_text("  ·  ".join(parts))

    def _open_viewer(self, viewer: PortViewer) -> None:
        earlier = self._earlier
        self.viewer = viewer
        viewer.drilled.connect(self.drill)
        self._pages.addWidget(viewer)
        if earlier and type(earlier) is type(viewer) and earlier.shown.node == viewer.shown.node:
            viewer.take_place_of(earlier)
        else:
            self.look.setCurrentIndex(_VIEWER)
        self._drop_earlier()
        self.look.setTabText(_VIEWER, viewer.title)
        self.look.show()
        self._switch()

    def _switch(self) -> None:
        if self.viewer is None:
            return
        if self.look.currentIndex() == _VIEWER:
            self._show_page(self.viewer)
        elif self._previewer.notes_changed:
            self._again()  # The table has a column of notes.
        else:
            self._show_page(self.table)
        self._describe()

    def _on_annotated(self) -> None:
        target = self._previewer.target
        if target and not target.profiled and not self.keep.isHidden():
            self._tab.canvas.reveal([target.node])
        self._show_title()
        if self._previewer.notes_changed and self._pages.currentWidget() is self.table:
            self._again()

    def _go_back(self) -> None:
        came_from = self._came_from
        self._close_drill()
        self.table.refresh()
        if came_from and self._result_page.isAncestorOf(came_from):
            came_from.setFocus()

    def _close_drill(self) -> None:
        self._came_from = None
        self.setCurrentWidget(self._result_page)
        self.drill_page.clear()

    def _on_end(self, end: Ended) -> None:
        if end.problems:
            self._say(failure("No preview:", end.problems, self._tab.document.job))
        elif end.stopped and (self.shown is None or (self._browser.needs_all_rows and not self._browser.has_all_rows)):
            self._say("Stopped. Press F5 to try again.")
        elif end.stopped and self.shown and self.shown.extent == "sample":
            self._warn("Stopped. This is only a sample, and the true result may differ. Press F5 to get it.")

    def _on_outdated(self) -> None:
        edited = "This node or its input has changed. Press F5 to see its rows."
        self._say(edited if self._previewer.target else _INVITATION)

    def _say(self, text: str) -> None:
        self.shown = None
        self._close_drill()
        self._put_viewer_away()
        self._browser.release()
        self.row_buttons.offer(None)
        self.message.setText(text)
        self._show_page(self.message)
        self._bar.setVisible(self._previewer.target is not None)
        self.extent.set_text("")
        for widget in (self.warning, self.grouped, self.load_all):
            widget.hide()

    def _put_viewer_away(self) -> None:
        self.look.hide()
        if self.viewer:
            self._drop_earlier()
            self._earlier, self.viewer = self.viewer, None
            self._pages.removeWidget(self._earlier)

    def _drop_earlier(self) -> None:
        if self._earlier:
            self._earlier.deleteLater()
            self._earlier = None

    def _warn(self, *lines: str) -> None:
        self.warning.setText("\n".join(lines[:MOST_PROBLEMS]))
        self.warning.setVisible(bool(lines))
