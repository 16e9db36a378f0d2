"""The decisions in force, newest first, with who made each and when."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFileDialog, QHeaderView, QPushButton, QWidget

from dfarchitect.designer.controls import line_edit
from dfarchitect.designer.grids.model import ROOT, Index, TextModel
from dfarchitect.designer.grids.view import Grid
from dfarchitect.designer.page_parts import Bar, stack_up
from dfarchitect.designer.plain_text import ElidedLabel, one_line
from dfarchitect.designer.review.page import RecordName, ReviewPage
from dfarchitect.designer.side_files import write_if_harmless
from dfarchitect.memory.decisions import Recorded
from dfarchitect.memory.exchange import Imported, export_decisions, import_decisions
from dfarchitect.memory.fingerprints import BY_CONTENT
from dfarchitect.phrases import counted

_HEADINGS = ("Decision", "About", "And", "Who", "When")
_VERDICTS = {"same": "Same", "different": "Never merge", "chosen": "Survivor"}


def described(recorded: Recorded, titles: Mapping[RecordName, str]) -> tuple[str, ...]:
    made = recorded.decision
    about, other = (titles.get(name, _bare(name[1])) for name in _names(recorded))
    if made.kind == "value":
        about = f"{made.field}: {made.value}" + (f" (in {about})" if about else "")
        other = "" if made.correction is None else f"→ {made.correction}"
    when = recorded.time.astimezone().strftime("%Y-%m-%d %H:%M:%S")
    return _VERDICTS.get(made.verdict, made.verdict.capitalize()), about, other, recorded.who, when


def _bare(record: str) -> str:
    return "a record known by its content" if record.startswith(BY_CONTENT) else record


def _names(recorded: Recorded) -> tuple[RecordName, RecordName]:
    made = recorded.decision
    return (made.source_1, made.record_1), (made.source_2, made.record_2)


class _Model(TextModel):
    """Describes only the rows that are looked at."""

    decisions: Sequence[Recorded] = ()
    titles: Mapping[RecordName, str] = {}

    def show_decisions(self, decisions: Sequence[Recorded]) -> None:
        self.beginResetModel()
        self.decisions = decisions
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.decisions)

    def text(self, row: int, column: int) -> str:
        return one_line(described(self.decisions[row], self.titles)[column])


class DecisionList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._page: ReviewPage | None = None
        self.model = _Model(self, _HEADINGS)
        self.table, self.search = Grid(self.model, "Decisions"), line_edit("Search", "Search the decisions")
        self.count, self.withdraw = ElidedLabel("help"), QPushButton("Withdraw (Del)")
        self.export, self.bring_in = QPushButton("&Export as CSV…"), QPushButton("&Import CSV…")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(260)
        self.table.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        for column in range(len(_HEADINGS)):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance("0") * 21)
        for column in (1, 2):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        stack_up(self, Bar(self.search, self.count, None, self.withdraw, self.export, self.bring_in), self.table)
        self.setFocusProxy(self.table)
        self.search.textChanged.connect(self._fill)
        self.export.clicked.connect(self._choose_export)
        self.bring_in.clicked.connect(self._choose_import)
        self.withdraw.clicked.connect(self._withdraw)
        delete = QShortcut(QKeySequence("Del"), self.table, self._withdraw, context=Qt.ShortcutContext.WidgetShortcut)
        delete.setAutoRepeat(False)
        self.table.selectionModel().selectionChanged.connect(self._enable)

    def watch(self, page: ReviewPage | None) -> None:
        self._page = page
        if page:
            page.desk.changed.connect(self._reload)
            page.busy_changed.connect(self._reload)
        self._reload()

    def export_to(self, path: Path) -> None:
        assert self._page is not None
        desk = self._page.desk
        tab, memory = desk.tab, desk.memory

        def write() -> None:
            news = f"Exported {counted(export_decisions(memory, path), 'decision')} to {path}."
            if self._page:
                self._page.desk.said.emit(news)

        write_if_harmless(tab, path, write, lambda: tab.review.screen)

    def import_from(self, path: Path) -> None:
        assert self._page is not None
        desk, outcomes = self._page.desk, list[Imported]()

        def write() -> list[int]:
            outcomes.append(import_decisions(desk.memory, path))
            return outcomes[0].actions

        if desk.act(f"Imported {path.name}", write):
            desk.said.emit(f"{path.name}: {outcomes[0]}")

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _choose_export(self) -> None:
        if path := self._choose("Export Decisions", QFileDialog.AcceptMode.AcceptSave):
            self.export_to(path)

    def _choose_import(self) -> None:
        if path := self._choose("Import Decisions", QFileDialog.AcceptMode.AcceptOpen):
            self.import_from(path)

    def _choose(self, title: str, mode: QFileDialog.AcceptMode) -> Path | None:
        assert self._page is not None
        document = self._page.desk.tab.document
        dialog = QFileDialog(self, title, str(document.folder), "CSV files (*.csv);;All files (*)")
        dialog.setAcceptMode(mode)
        if mode == QFileDialog.AcceptMode.AcceptSave:
            dialog.setDefaultSuffix("csv")
            dialog.selectFile(f"{Path(document.name).stem}-decisions.csv")
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        picked = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        return Path(picked[0]) if picked and self._page else None

    def _reload(self) -> None:
        if self.isVisible():
            page = self._page
            names = {name for one in page.desk.in_force for name in _names(one) if name[1]} if page else set()
            self.model.titles = page.describe_records(names) if page and names else {}
            self._fill()

    def _fill(self) -> None:
        made = self._page.desk.in_force[::-1] if self._page else []
        wanted, titles = self.search.text().strip().casefold(), self.model.titles
        rows = [one for one in made if wanted in "\n".join(described(one, titles)).casefold()] if wanted else made
        self.model.show_decisions(rows)
        self.table.selectRow(0)
        self.count.set_text(f"{f'{len(rows):,} of ' if wanted else ''}{counted(len(made), 'decision')} in force")
        self.export.setEnabled(bool(made))
        self._enable()

    def _enable(self) -> None:
        self.withdraw.setEnabled(self.table.selectionModel().hasSelection())

    def _withdraw(self) -> None:
        rows = [index.row() for index in self.table.selectionModel().selectedRows()]
        made = [self.model.decisions[row].decision for row in rows]
        if self._page and self._page.desk.withdraw(made, f"Withdrew {counted(len(made), 'decision')}"):
            self.table.selectRow(min(*rows, len(self.model.decisions) - 1))
