"""The Run tab: the runs since the job was opened, and what the chosen one did."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QFont, QGuiApplication, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QHBoxLayout, QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.controls import button
from dfarchitect.designer.page_parts import Bar, stack_up
from dfarchitect.designer.plain_text import ElidedLabel
from dfarchitect.designer.run_account import Line, Link, RunAccount, node_line
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.control import Progress

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

MOST_RUNS = 100


class RunLog(QWidget):
    node_chosen = Signal(str)
    said = Signal(str)

    def __init__(self, tab: "JobTab") -> None:
        super().__init__()
        runner, document = tab.runner, tab.document
        self._tab, self._runner, self._document = tab, runner, document
        self.accounts: list[RunAccount] = []
        """The latest first."""
        self._targets: list[str | Path] = []
        self.runs = QTreeWidget()
        self.runs.setAccessibleName("Runs")
        self.runs.setProperty("role", "side")
        self.runs.setColumnCount(2)
        self.runs.setHeaderHidden(True)
        self.runs.setRootIsDecorated(False)
        digit = self.fontMetrics().horizontalAdvance("0")
        self.runs.setFixedWidth(26 * digit)
        self.runs.setColumnWidth(0, 12 * digit)
        self.text = QTextBrowser()
        self.text.setAccessibleName("Run log")
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.text.setOpenLinks(False)
        self.text.setPlaceholderText("Press F9 to run the whole job, or Ctrl+F9 to run up to the selected node.")
        self.title = ElidedLabel("title")
        self.copy = button("Copy", self._copy, "Copy this run's log.")
        self.save = button("Save…", self._save, "Save the log of all these runs as a text file.")
        self._bar, body = Bar(self.title, None, self.copy, self.save), QWidget()
        right = QWidget()
        stack_up(right, self._bar, self.text)
        line = QHBoxLayout(body)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(0)
        line.addWidget(self.runs)
        line.addWidget(right, 1)
        stack_up(self, body)
        self.runs.currentItemChanged.connect(self._show)
        self.text.anchorClicked.connect(self._follow)
        runner.started.connect(self._on_start)
        runner.progressed.connect(self._on_progress)
        runner.ended.connect(self._on_end)
        document.replaced.connect(self._forget)
        self._show()

    @property
    def shown(self) -> RunAccount | None:
        row = self.runs.currentIndex().row()
        return self.accounts[row] if 0 <= row < len(self.accounts) else None

    def toPlainText(self) -> str:
        return self.text.toPlainText()

    def _on_start(self) -> None:
        number = self.accounts[0].number + 1 if self.accounts else 1
        self.accounts.insert(0, RunAccount(number, self._document.job, self._runner.scheduler, self._runner.until))
        self.runs.insertTopLevelItem(0, item := QTreeWidgetItem([f"{self.accounts[0].started:%H:%M:%S}"]))
        self._mark_latest()
        self.runs.setCurrentItem(item)
        del self.accounts[MOST_RUNS:]
        self.runs.takeTopLevelItem(MOST_RUNS)

    def _on_progress(self, progress: Progress) -> None:
        # An output that does its work last of all is told of twice.
        if self.accounts and (node := progress.report) and all(node.id != one.id for one in self.accounts[0].nodes):
            self.accounts[0].nodes.append(node)
            if self.shown is self.accounts[0]:
                bar = self.text.verticalScrollBar()
                follows = bar.value() == bar.maximum()
                self._write([node_line(node)])
                if follows:
                    bar.setValue(bar.maximum())

    def _on_end(self, end: Ended) -> None:
        if self.accounts:
            self.accounts[0].report, self.accounts[0].end = self._runner.report, end
            self._mark_latest()
            if self.shown is self.accounts[0]:
                self._show()

    def _forget(self) -> None:
        self.accounts = []
        self.runs.clear()
        self._show()

    def _mark_latest(self) -> None:
        if item := self.runs.topLevelItem(0):
            word, colour = self.accounts[0].outcome()
            item.setText(1, word)
            item.setForeground(1, colour.now)

    def _show(self) -> None:
        self.text.clear()
        self.text.document().setDocumentMargin(10)
        self._targets = []
        for part in (self.runs, self._bar):
            part.setVisible(bool(self.accounts))
        if account := self.shown:
            self.title.set_text(f"Run {account.number}, started {account.started:%Y-%m-%d %H:%M:%S}")
            self._write(account.lines())
            self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _write(self, lines: Iterable[Line]) -> None:
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for line in lines:
            for part in (*line.parts, "\n"):
                look = QTextCharFormat()
                look.setForeground((theme.LINK if isinstance(part, Link) else line.colour).now)
                look.setFontWeight(QFont.Weight.Bold if line.bold else QFont.Weight.Normal)
                if isinstance(part, Link):
                    look.setAnchor(True)
                    look.setAnchorHref(f"#{len(self._targets)}")  # A number, so that no user's text is read as a URL.
                    look.setFontUnderline(isinstance(part.target, Path))
                    self._targets.append(part.target)
                cursor.insertText(part.text if isinstance(part, Link) else part, look)
        cursor.endEditBlock()

    def _follow(self, url: QUrl) -> None:
        target = self._targets[int(url.fragment())]
        if isinstance(target, str):
            self.node_chosen.emit(target)
        elif not target.exists():
            self.said.emit(f"{target} is no longer there.")
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(str(target))):
            self.said.emit(f"No program is set up to open {target}.")

    def _copy(self) -> None:
        if account := self.shown:
            QGuiApplication.clipboard().setText(account.text())
            self.said.emit(f"Copied the log of run {account.number}.")

    def _save(self) -> None:
        from dfarchitect.designer.side_files import save_text

        text = "\n".join(account.text() for account in reversed(self.accounts))
        save_text(self._tab, "the log", text, self._document.folder / f"{Path(self._document.name).stem} runs.txt")
