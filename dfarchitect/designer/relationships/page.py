"""The tab that holds the diagram. It analyses the joins while it is in view."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from dfarchitect.designer.page_parts import notice, stack_up
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.preview.table_model import Record
from dfarchitect.designer.relationships.diagram import Diagram
from dfarchitect.designer.relationships.links import analysed, planned_links
from dfarchitect.designer.wording import MOST_PROBLEMS, located
from dfarchitect.designer.worker.computing import ComputeFirstRow
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.protocol import Ended

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

_INVITATION = "Wire two tables to a Join Analysis node. Each analysed join is drawn here, with its keys."


class RelationshipsPage(QWidget):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__()
        self._tab = tab
        self._figures: dict[str, Record] = {}
        self._failures: dict[str, str] = {}
        self._work = Latest(tab.engine_worker, self._receive)
        self.diagram = Diagram()
        self.warning, self.message = label(role="warning", wrap=True), notice()
        self.message.setText(_INVITATION)
        self._scroller = QScrollArea()
        self._scroller.setWidgetResizable(True)
        self._scroller.setWidget(self.diagram)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self._scroller)
        stack_up(self, self.warning, self._pages)
        tab.checker.outdated.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self._work.busy

    def stop(self) -> None:
        if self._work.abandon():
            self._tab.state_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._failures.clear()  # A connection may have been allowed since.
        self._carry_on()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()

    def _forget(self, ids: Collection[str]) -> None:
        self.stop()
        for node_id in ids:
            self._figures.pop(node_id, None)
            self._failures.pop(node_id, None)
        QTimer.singleShot(0, self, self._carry_on)

    def _carry_on(self) -> None:
        if not self.isVisible():
            return
        document, figures = self._tab.document, self._figures
        links = planned_links(document.job)
        self.diagram.show_links(
            [analysed(link, figures[link.node]) if link.node in figures else link for link in links]
        )
        self._pages.setCurrentWidget(self._scroller if links else self.message)
        failures = list(dict.fromkeys(self._failures[link.node] for link in links if link.node in self._failures))
        self.warning.setText("\n".join(failures[:MOST_PROBLEMS]))
        self.warning.setVisible(bool(failures))
        waiting = [link.node for link in links if link.node not in figures and link.node not in self._failures]
        if waiting and not self.busy:
            request = ComputeFirstRow(document.job, document.path, waiting[0])
            self._work.submit(request)
        self._tab.state_changed.emit()

    def _receive(self, request: ComputeFirstRow, message: object) -> None:
        if isinstance(message, dict):
            self._figures[request.node] = message
        elif isinstance(message, Ended):
            if request.node not in self._figures:
                self._failures[request.node] = (
                    located(message.problems[0], request.job) if message.problems else "Stopped."
                )
            self._carry_on()
