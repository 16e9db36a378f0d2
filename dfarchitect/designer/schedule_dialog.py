"""Gives the cron line or the Windows task that runs the saved job. It installs nothing."""

import sys
from datetime import time
from pathlib import Path

from PySide6.QtCore import Qt, QTime
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QTimeEdit,
    QVBoxLayout,
)

from dfarchitect.designer.controls import button, choice_box, in_line, line_edit
from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.side_files import save_text
from dfarchitect.designer.wording import located
from dfarchitect.designer.worker.debounced import Debounced
from dfarchitect.designer.worker.scheduling import CheckSchedule
from dfarchitect.errors import Problem, UserError
from dfarchitect.job.relocation import path_from
from dfarchitect.job.variable_edits import uses_in
from dfarchitect.job.variables import RUN_DATE
from dfarchitect.scheduling import task_scheduler
from dfarchitect.scheduling.cron import cron_line
from dfarchitect.scheduling.entry import DAYS, LAST_DAY, Entry, Timetable
from dfarchitect.scheduling.needs import needs

_PERIODS = {"day": "Daily", "weekday": "On weekdays", "week": "Weekly", "month": "Monthly", "hour": "Hourly"}
_TYPING_PAUSE_MS = 200
_SYSTEMS = {"cron": "cron (Linux, macOS)", "windows": "Task Scheduler (Windows)"}


class ScheduleDialog(QDialog):
    def __init__(self, tab: JobTab) -> None:
        super().__init__(tab)
        self._tab, document = tab, tab.document
        assert document.path is not None
        self._document, self._path, self._scheduler = document, document.path, tab.preferences.scheduler()
        job, self._text = document.job, ""
        self.checking = Debounced(self, tab.planning_worker, self._warn, self._refuse)
        self._saved = dict.fromkeys((name for name in uses_in(job) if name != RUN_DATE), "") | job.variables
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Schedule")
        self.resize(760, 620)
        self.every, self.weekday = choice_box("How often", _PERIODS), choice_box("Day", {day: day for day in DAYS})
        self.day, self.minute, self.at = QSpinBox(), QSpinBox(), QTimeEdit(QTime(Timetable.at.hour, 0))
        self.day.setRange(1, LAST_DAY)
        self.day.setPrefix("on day ")
        self.minute.setRange(0, 59)
        self.minute.setPrefix("minute ")
        self.at.setDisplayFormat("HH:mm")
        self.variables = QTableWidget(len(self._saved), 2)
        self.report, self.log = line_edit("Report file", "None"), line_edit("Log file", "None")
        self.log.setText(f"{self._path.stem}.log")
        self.system = choice_box("Scheduler", _SYSTEMS)
        self.system.setCurrentIndex(int(sys.platform == "win32"))
        self.text, self.command = QPlainTextEdit(), line_edit("Command that adds it")
        self.how, self.needs, self.error = (label(role=role, wrap=True) for role in ("", "help", "error"))
        self.copy, self.save = button("&Copy", self._copy), button("&Save…", self._save)
        self._fill_variables()
        self._lay_out()
        for box in (self.every, self.weekday, self.system):
            box.currentIndexChanged.connect(self._refresh)
        changes = (self.day.valueChanged, self.minute.valueChanged, self.at.timeChanged, self.variables.itemChanged)
        for change in (*changes, self.report.textChanged, self.log.textChanged):
            change.connect(self._refresh)
        self._refresh()

    def entry(self) -> Entry:
        every, chosen = self.every.currentData(), self.at.time()
        at = time(0, self.minute.value()) if every == "hour" else time(chosen.hour(), chosen.minute())
        cells = (self.variables.item(row, 1) for row in range(len(self._saved)))
        values = {name: cell.text() for name, cell in zip(self._saved, cells, strict=True) if cell}
        # Those that are left alone follow later changes to the job.
        changed = {name: value for name, value in values.items() if value != self._saved[name]}
        when = Timetable(every, at, self.weekday.currentIndex(), self.day.value())
        return Entry(self._path, when, changed, self.report.text().strip(), self.log.text().strip(), self._scheduler)

    def done(self, result: int) -> None:
        self.checking.drop()
        super().done(result)

    def _fill_variables(self) -> None:
        table = self.variables
        table.horizontalHeader().hide()
        table.verticalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        table.setColumnWidth(0, 150)
        table.setTabKeyNavigation(False)
        table.setProperty("role", "boxed")
        for row, (name, value) in enumerate(self._saved.items()):
            table.setItem(row, 0, caption := QTableWidgetItem(name))
            caption.setFlags(Qt.ItemFlag.ItemIsEnabled)
            table.setItem(row, 1, QTableWidgetItem(value))
        table.setFixedHeight(min(len(self._saved), 3) * table.verticalHeader().defaultSectionSize() + 4)

    def _lay_out(self) -> None:
        named = {self.day: "Day of the month", self.minute: "Minute", self.at: "Time", self.text: "Entry"}
        for widget, name in (*named.items(), (self.variables, "Variables")):
            widget.setAccessibleName(name)
        self.text.setReadOnly(True)
        self.text.setProperty("role", "field")
        self.text.setTabChangesFocus(True)
        self.command.setReadOnly(True)
        for widget in (self.text, self.command):
            widget.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        form = QFormLayout()
        form.addRow("When", in_line(self.every, self.weekday, self.day, label("at"), self.at, self.minute, None))
        if self._saved:
            form.addRow("&Variables", self.variables)
        form.addRow("Report file", self._with_browse(self.report))
        form.addRow("Log file", self._with_browse(self.log))
        form.addRow("", label(f"Paths start at the job's folder. ${{{RUN_DATE}}} gives each day its own file.", "help"))
        form.addRow("For", in_line(self.system, None, self.copy, self.save))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSpacing(8)
        layout.addLayout(form)
        for part in (self.text, self.error, self.how, self.command, self.needs, buttons):
            layout.addWidget(part, int(part is self.text))

    def _with_browse(self, field: QLineEdit) -> QHBoxLayout:
        def browse() -> None:
            start, options = self._path.parent / field.text(), QFileDialog.Option.DontConfirmOverwrite
            if picked := QFileDialog.getSaveFileName(self, field.accessibleName(), str(start), options=options)[0]:
                field.setText(path_from(self._path.parent, Path(picked)))

        browser = button("Browse…", browse)
        browser.setAccessibleName(f"Browse for the {field.accessibleName().lower()}")
        return in_line(field, browser, stretching=field)

    @property
    def _is_cron(self) -> bool:
        return bool(self.system.currentData() == "cron")

    def _refresh(self) -> None:
        every, entry = self.every.currentData(), self.entry()
        for widget, period in ((self.weekday, "week"), (self.day, "month"), (self.minute, "hour")):
            widget.setVisible(every == period)
        self.at.setVisible(every != "hour")
        try:
            text, fault = f"{cron_line(entry)}\n" if self._is_cron else task_scheduler.task_xml(entry), ""
        except UserError as error:
            text, fault = "", str(error)
        self._offer(text, fault)
        if fault:
            self.checking.drop()
        else:
            self.checking.send(lambda: CheckSchedule(entry, self._document.job), _TYPING_PAUSE_MS)
        if self._is_cron:
            how = "Copy the line, run this command in a terminal, and paste the line at the end:"
        else:
            how = "Save the task, and choose Import Task in Task Scheduler, or run this command in its folder:"
        self.how.setText(f"{entry.timetable}. Nothing is scheduled yet. {how}")
        self.command.setText("crontab -e" if self._is_cron else task_scheduler.schtasks_command(entry))
        self.needs.setText("\n".join(f"• {need}" for need in needs(entry, self._document.job)))

    def _offer(self, text: str, fault: str) -> None:
        self._text = text
        self.text.setPlainText(text)
        self.error.setText(fault)
        self.error.setVisible(bool(fault))
        for control in (self.copy, self.save):
            control.setEnabled(bool(text))

    def _refuse(self, problem: Problem) -> None:
        self._offer("", problem.message)

    def _warn(self, problems: list[Problem]) -> None:
        """The entry is still given, since tonight's input need not be there yet."""
        if problems:
            cause = located(problems[0], self._document.job)
            self._offer(self._text, f"As things stand, the run would fail. {cause}")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text)
        self.text.selectAll()

    def _save(self) -> None:
        if self._is_cron:
            save_text(self._tab, "the entry", self._text, self._path.with_suffix(".cron"))
        else:
            proposed = self._path.with_name(f"{task_scheduler.task_name(self.entry())}.xml")
            save_text(self._tab, "the entry", self._text, proposed, task_scheduler.ENCODING)
