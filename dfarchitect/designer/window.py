"""The main window: the menus, the palette and the status bar, around the open jobs or the welcome screen."""

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QStackedWidget

from dfarchitect.designer.background_work import WorkButton
from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.job_tabs import JobTabs
from dfarchitect.designer.menus.bar import Menus
from dfarchitect.designer.page_parts import split
from dfarchitect.designer.palette import Palette
from dfarchitect.designer.preferences import Preferences
from dfarchitect.designer.welcome.screen import Welcome

_WINDOW_FRAME = QSize(8, 40)
_MESSAGE_MS = 10_000


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences(self)
        self.tabs = JobTabs(self.preferences)
        self.node_palette = Palette(self.preferences)
        self.welcome = Welcome(self.tabs, self.preferences)
        self._pages = QStackedWidget()
        self.progress = QProgressBar()
        self.work = WorkButton(self)
        self.menus = Menus(self)
        self.node_palette.chosen.connect(self._add_node)
        self.tabs.said.connect(self.say)
        self.tabs.state_changed.connect(self._refresh)
        self._lay_out()
        self.tabs.add_spare()
        self.welcome.setFocus()

    @property
    def tab(self) -> JobTab:
        return self.tabs.current

    def say(self, text: str) -> None:
        self.statusBar().showMessage(text, _MESSAGE_MS)

    def find_node(self) -> None:
        self.tab.panels.shrink()
        self.node_palette.focus_search()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.tabs.come_forward()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.tabs.may_close():
            event.ignore()
            return
        self.tabs.discard_autosaves()
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.sync()
        self.shut_down()

    def shut_down(self) -> None:
        """End the workers and delete their files, asking nothing. Unsaved changes are kept for the next start."""
        self.tabs.shut_down()

    def _lay_out(self) -> None:
        whole = split(Qt.Orientation.Horizontal, {self.node_palette: 210, self.tabs: 1100})
        whole.setStretchFactor(1, 1)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(whole)
        self.setCentralWidget(self._pages)
        self.progress.setFixedSize(260, 16)
        self.statusBar().addPermanentWidget(self.progress)
        self.statusBar().addPermanentWidget(self.work)
        self.resize((self.screen().availableSize() - _WINDOW_FRAME).boundedTo(QSize(1440, 900)))
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _add_node(self, type_name: str) -> None:
        self.tab.canvas.add_node(type_name)

    def _refresh(self) -> None:
        tab = self.tab
        name = f"{tab.document.name.replace('[*]', '[*][*]')}[*] – " if self.tabs.has_job else ""
        self.setWindowTitle(f"{name}DF Architect")
        self.setWindowModified(tab.document.modified)
        self.menus.enable()
        self.node_palette.setVisible(not tab.panels.enlarge.isChecked())
        self.progress.setVisible(tab.busy)
        self.progress.setValue(round(tab.progress * 100))
        if self._pages.currentIndex() != self.tabs.has_job:
            self._turn_page()

    def _turn_page(self) -> None:
        self._pages.setCurrentIndex(int(self.tabs.has_job))
        # At once, since a job that is about to be opened is fitted to the canvas's size.
        for widget in (self, self._pages):
            if layout := widget.layout():
                layout.invalidate()
                layout.activate()
        (self.tab if self.tabs.has_job else self.welcome).setFocus()
