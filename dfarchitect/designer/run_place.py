"""Asks where the designer's runs compute. The choice is the user's, and no part of a job."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QRadioButton, QVBoxLayout, QWidget

from dfarchitect.designer.controls import line_edit
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.preferences import Preferences
from dfarchitect.engine.scheduler_address import LOCAL, checked_scheduler
from dfarchitect.errors import JobError

_Buttons = QDialogButtonBox.StandardButton


class RunPlaceDialog(QDialog):
    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Where to Run")
        self.here = QRadioButton("On &this computer")
        self.local = QRadioButton("On Dask &workers started on this computer")
        self.remote = QRadioButton("On the Dask &cluster whose scheduler is at:")
        self.address = line_edit("Scheduler")
        self.address.setPlaceholderText("tcp://HOST:8786")
        self.address.setMinimumWidth(440)
        self.address.setEnabled(False)
        self.remote.toggled.connect(self.address.setEnabled)
        self.remote.clicked.connect(lambda: self.address.setFocus())
        note = label(
            "This holds for runs of every job. A cluster gets the job's rows, knowledge base and directory. "
            "Previews and reviews always stay on this computer.",
            wrap=True,
        )
        self.error, buttons = label(role="error", wrap=True), QDialogButtonBox(_Buttons.Ok | _Buttons.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        for widget in (self.here, self.local, self.remote, self.address, self.error, note, buttons):
            layout.addWidget(widget)
        self.error.hide()
        scheduler = preferences.scheduler()
        {None: self.here, LOCAL: self.local}.get(scheduler, self.remote).setChecked(True)
        self.address.setText(scheduler if scheduler and scheduler != LOCAL else "")

    def accept(self) -> None:
        scheduler = LOCAL if self.local.isChecked() else ""
        try:
            if self.remote.isChecked():
                if not self.address.text().strip():
                    raise JobError("Type the scheduler's address, such as tcp://HOST:8786.")
                scheduler = checked_scheduler(self.address.text().strip())
        except JobError as error:
            self.error.setText(str(error))
            self.error.show()
            self.address.setFocus()
        else:
            self._preferences.set_scheduler(scheduler)
            super().accept()
