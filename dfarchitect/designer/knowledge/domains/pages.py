"""The pages about the chosen domain, each edit of which goes into the draft."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QTabWidget

from dfarchitect.designer.knowledge.domains.discovery_page import DiscoveryPage
from dfarchitect.designer.knowledge.domains.import_dialog import ImportDialog
from dfarchitect.designer.knowledge.domains.part import Part
from dfarchitect.designer.knowledge.domains.replacements_page import ReplacementsPage
from dfarchitect.designer.knowledge.domains.requests import ExportValues, Fault
from dfarchitect.designer.knowledge.domains.rules_page import CrossRulesPage, RulesPage
from dfarchitect.designer.knowledge.domains.session import DomainSession
from dfarchitect.designer.knowledge.domains.settings_page import MembersPage, SettingsPage
from dfarchitect.designer.knowledge.domains.source_page import TABLE_FILES, SourcePage
from dfarchitect.designer.knowledge.domains.values_page import ValuesPage
from dfarchitect.designer.plain_text import ask
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.debounced import Debounced
from qkb import KnowledgeError
from qkb.domains.importing import Imported
from qkb.domains.model import Composite, Domain, Thresholds


class DomainPages(QTabWidget):
    said = Signal(str)

    def __init__(self, session: DomainSession, worker: Worker) -> None:
        super().__init__()
        self._session, self._worker = session, worker
        self._subject: Domain | Composite | None = None
        self.values, self.replacements = ValuesPage(), ReplacementsPage()
        self.rules, self.settings, self.source = RulesPage(), SettingsPage(), SourcePage(session, worker)
        self.discovery = DiscoveryPage(session, worker)
        self.members, self.cross_rules = MembersPage(), CrossRulesPage()
        self.exporting = Debounced(
            self, worker, lambda path: self.said.emit(f"Wrote {path}."), lambda problem: self.said.emit(problem.message)
        )
        self.tabBar().setProperty("role", "switch")
        self.setProperty("role", "indented")
        self._parts: dict[Part[Any], str] = {
            self.values: "Values",
            self.discovery: "Discover",
            self.replacements: "Word Replacements",
            self.rules: "Rules",
            self.settings: "Settings",
            self.source: "Source",
            self.members: "Fields",
            self.cross_rules: "Rules Across Fields",
        }
        for part, title in self._parts.items():
            self.addTab(part, title)
            part.edited.connect(self._put)
            part.said.connect(self.said)
        self.values.import_wanted.connect(self._choose_import)
        self.values.export_wanted.connect(self._choose_export)
        self.settings.defaults_edited.connect(self._put_defaults)
        self.currentChanged.connect(self._fill_current)

    def present(self, subject: Domain | Composite) -> None:
        old, self._subject = self._subject, subject
        if old and old.name != subject.name:
            self.values.clear_filter()
        suiting = [part for part in self._parts if isinstance(subject, type(part.subject))]
        if self.currentWidget() not in suiting:
            self.setCurrentWidget(suiting[0])
        self.blockSignals(True)
        current = self.currentIndex()
        for at, (part, title) in enumerate(self._parts.items()):
            if self.isTabVisible(at) != (part in suiting):
                self.setTabVisible(at, part in suiting)
            self.setTabText(at, f"{title} ({size:,})" if (size := self._size(part)) else title)
        self.setCurrentIndex(current)
        self.blockSignals(False)
        self._fill_current()

    def mark(self, faults: Sequence[Fault]) -> None:
        own = [fault for fault in faults if self._subject and fault.domain == self._subject.name]
        for page, part in ((self.values, "values"), (self.replacements, "replacements")):
            page.model.faults = {fault.entry: fault.message for fault in own if fault.part == part}
            page.grid.viewport().update()

    def go_to(self, fault: Fault) -> None:
        if isinstance(self._subject, Composite):
            self.setCurrentWidget(self.cross_rules if fault.part == "rules" else self.members)
        elif fault.part:
            self.setCurrentWidget(getattr(self, fault.part))
        if fault.part == "values":
            self.values.go_to(fault.entry)
            self.values.grid.setFocus()

    def import_from(self, path: Path) -> ImportDialog:
        dialog = ImportDialog(self, self._worker, self.values.subject, path)
        dialog.imported.connect(partial(self._take_import, self.values.subject))
        dialog.open()
        return dialog

    def export_to(self, path: Path) -> None:
        self.exporting.send(partial(ExportValues, replace(self.values.subject), path))

    def _size(self, part: object) -> int:
        names = {self.values: "values", self.replacements: "replacements", self.members: "domains"}
        name = "rules" if part in (self.rules, self.cross_rules) else names.get(part, "")
        return len(getattr(self._subject, name, ()))

    def _fill_current(self) -> None:
        """The other pages wait until they are looked at."""
        part = self.currentWidget()
        if not (isinstance(part, Part) and isinstance(self._subject, type(part.subject))):
            return
        part.present(self._subject, self._session.writable)
        if part is self.members:
            self.members.offer(self._session.state.base.names)
        elif part is self.settings:
            try:
                self.settings.present_defaults(self._session.state.base.thresholds)
            except KnowledgeError as error:
                self.said.emit(str(error))

    def _put(self, domain: Any, typed_in: object = None) -> None:
        try:
            self._session.put(domain, typed_in)
        except KnowledgeError as error:
            self._refuse(error)

    def _put_defaults(self, thresholds: Thresholds) -> None:
        try:
            self._session.apply(lambda draft: draft.set_thresholds(thresholds), self.settings.subject.name, self)
        except KnowledgeError as error:
            self._refuse(error)

    def _refuse(self, error: KnowledgeError) -> None:
        self._fill_current()
        ask(self, str(error))

    def _take_import(self, before: Domain, imported: Imported) -> None:
        if self._subject != before:
            ask(self, "The domain has changed meanwhile. Import the file again.")
        else:
            self._put(imported.domain)
            self.said.emit(imported.summary())

    def _start(self) -> Path:
        return (self._session.folder or Path.cwd()).parent

    def _choose_import(self) -> None:
        if picked := QFileDialog.getOpenFileName(self, "Import Values", str(self._start()), TABLE_FILES)[0]:
            self.import_from(Path(picked))

    def _choose_export(self) -> None:
        start = str(self._start() / "values.xlsx")
        if picked := QFileDialog.getSaveFileName(self, "Export Values", start, "Excel or CSV (*.xlsx *.csv *.tsv)")[0]:
            self.export_to(Path(picked))
