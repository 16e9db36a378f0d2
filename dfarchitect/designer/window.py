"""The main window: the menus, the palette and the status bar, around the tabs of the open jobs."""

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar

from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.job_tabs import JobTabs
from dfarchitect.designer.menus.bar import Menus
from dfarchitect.designer.palette import Palette
from dfarchitect.designer.preferences import Preferences
from dfarchitect.designer.preview.page_parts import split

_WINDOW_FRAME = QSize(8, 40)
_MESSAGE_MS = 10_000


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences(self)
        self.tabs = JobTabs(self.preferences)
        self.node_palette = Palette(self.preferences)
        self.progress = QProgressBar()
        self.menus = Menus(self)
        self.node_palette.chosen.connect(self._add_node)
        self.tabs.said.connect(self.say)
        self.tabs.state_changed.connect(self._refresh)
        self._lay_out()
        self.tabs.new()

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
            self.tab.come_forward()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.tabs.may_close():
            event.ignore()
            return
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.sync()
        self.shut_down()

    def shut_down(self) -> None:
        """End the workers and delete their files, asking nothing."""
        self.tabs.shut_down()

    def _lay_out(self) -> None:
        whole = split(Qt.Orientation.Horizontal, {self.node_palette: 210, self.tabs: 1100})
        whole.setStretchFactor(1, 1)
        self.setCentralWidget(whole)
        self.progress.setFixedSize(260, 16)
        self.statusBar().addPermanentWidget(self.progress)
        self.resize((self.screen().availableSize() - _WINDOW_FRAME).boundedTo(QSize(1440, 900)))
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _add_node(self, type_name: str) -> None:
        self.tab.canvas.add_node(type_name)

    def _refresh(self) -> None:
        tab = self.tab
        self.setWindowTitle(f"{tab.document.name.replace('[*]', '[*][*]')}[*] – DF Architect")
        self.setWindowModified(tab.document.modified)
        self.menus.enable()
        self.node_palette.setVisible(not tab.panels.enlarge.isChecked())
        self.progress.setVisible(tab.busy)
        self.progress.setValue(round(tab.progress * 100))
