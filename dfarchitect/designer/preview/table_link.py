"""Ties the preview's grid to the port on show: what its sorting and filters belong to, and what they need computed."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from dfarchitect.designer.preview.filter_node import with_filter_node
from dfarchitect.designer.preview.table_page import TablePage
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.job.model import Source

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab


class TableLink(QObject):
    def __init__(self, tab: "JobTab", table: TablePage) -> None:
        super().__init__(table)
        self._tab, self._previewer, self._table, self._browser = tab, tab.previewer, table, table.browser
        self._source: Source | None = None
        self._previewer.started.connect(self._on_start)
        self._previewer.ended.connect(self._on_end)
        self._previewer.outdated.connect(self._on_outdated)
        self._browser.changed.connect(self._note_input)
        self._browser.more_wanted.connect(self._get_more)
        table.node_wanted.connect(self._add_filter_node)

    def _on_start(self) -> None:
        target, ports = self._previewer.target, self._previewer.ports()
        assert target is not None
        source = Source(target.node, target.port or (ports[0].name if ports else ""))
        if source != self._source or not target.whole:
            self._table.commands.forget_export()
        if source != self._source:
            self._source = source
            self._browser.start_over()
        # An output node has no port to wire to, and shows its rows in the order in which it would write them.
        self._table.offers_node, self._browser.grouped = bool(ports), target.group_clusters and bool(ports)

    def _on_end(self, end: Ended) -> None:
        if end.problems or end.stopped:
            self._table.commands.forget_export()

    def _on_outdated(self) -> None:
        self._table.commands.forget_export()
        if self._previewer.target is None:
            self._source = None
            self._browser.start_over()

    def _note_input(self) -> None:
        self._previewer.keeps_inputs = self._browser.beside is not None

    def _get_more(self, whole: bool) -> None:
        target, rows = self._previewer.target, self._browser.rows
        is_on_its_way = self._previewer.busy and rows and rows.extent == "sample"
        if target and not is_on_its_way:
            self._previewer.start(target._replace(whole=whole or target.whole))

    def _add_filter_node(self) -> None:
        if self._source and (rows := self._browser.first):
            types = dict(zip(rows.names, rows.types, strict=True))
            job, node_id = with_filter_node(self._previewer.job, self._source, self._browser.view, types)
            self._tab.document.edit("Add Filter", job)
            self._tab.canvas.select([node_id])
            self._tab.canvas.reveal([node_id])
