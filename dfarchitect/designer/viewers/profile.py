"""A profile with the tables that belong beside it, such as a key's summary above its duplicates."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QTabWidget, QVBoxLayout

from dfarchitect.designer.preview.phrasing import extent_of
from dfarchitect.designer.preview.table_model import RowsModel
from dfarchitect.designer.preview.table_view import RowsView
from dfarchitect.designer.viewers.base import PortViewer, Shown
from dfarchitect.designer.viewers.registry import viewer_of
from dfarchitect.phrases import spoken

_MAIN_SHARE = 0.5


@viewer_of("profile")
class ProfileViewer(PortViewer):
    title = "Overview"

    @classmethod
    def suits(cls, shown: Shown) -> bool:
        """On its own, a profile is best as the table with its bars."""
        return any(table.rowCount() for table in shown.beside.values())

    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        beside = [table for table in shown.beside.values() if table.rowCount()]
        self.views = {table.port.name: self._view(table) for table in (shown.table, *beside)}
        self._main = self.views[shown.table.port.name]
        self._tabs = QTabWidget()
        # The height that the summary is given must not keep the panel from shrinking again.
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        for table in beside:
            self._tabs.addTab(self.views[table.port.name], f"{spoken(table.port.name)}  ·  {extent_of(table)}")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        layout.addWidget(self._main)
        layout.addWidget(self._tabs, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        tallest = max(self._needed(view) for view in self.views.values() if view is not self._main)
        left_over = self.height() - tallest - self._tabs.tabBar().sizeHint().height()
        self._main.setFixedHeight(min(self._needed(self._main), max(left_over, round(self.height() * _MAIN_SHARE))))

    def _view(self, table: RowsModel) -> RowsView:
        view = RowsView()
        view.setAccessibleName(spoken(table.port.name))
        view.show_rows(table)
        view.setMinimumHeight(1)
        view.drilled.connect(self.drilled)
        view.said.connect(self.shown.tab.say)
        return view

    def _needed(self, view: RowsView) -> int:
        across, down = view.horizontalHeader(), view.verticalHeader()
        scrolls = across.length() + down.width() > self.width()
        return across.height() + down.length() + (view.horizontalScrollBar().sizeHint().height() if scrolls else 1)
