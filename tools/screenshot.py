"""Makes the pictures of the designer in docs/images from the example jobs: uv run python tools/screenshot.py"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from dfarchitect.designer import theme
from dfarchitect.designer.review.match.page import MatchPage
from dfarchitect.designer.viewers.column_profile import ColumnProfileViewer
from dfarchitect.designer.window import MainWindow
from dfarchitect.examples import FIRST_EXAMPLE, copy_examples
from dfarchitect.job.model import Source

PICTURES = Path(__file__).parents[1] / "docs" / "images"


def main(folder: Path) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.update(DFARCHITECT_CACHE=str(folder / "cache"), XDG_CONFIG_HOME=str(folder / "config"))
    application = QApplication([])
    theme.apply(application)
    copy_examples(folder)
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.tabs.open(folder / f"{FIRST_EXAMPLE}.dfjob")
    window.tab.canvas.select([next(node.id for node in window.tab.document.job.nodes if node.type == "cluster")])
    for command in (window.tab.run, window.tab.previews.show):
        command()
        wait(window)
    take(window, "designer")
    window.tabs.open(folder / "investigate.dfjob")
    window.tab.panels.enlarge.setChecked(True)
    window.tab.previews.profile(Source("orders"))
    wait(window)
    if isinstance(viewer := window.tab.preview_panel.viewer, ColumnProfileViewer):
        viewer.choose("Sales")
    take(window, "profile_viewer")
    window.tabs.open(folder / "mailing.dfjob")
    take_review(window)
    window.close()


def take_review(window: MainWindow) -> None:
    screen = window.tab.review.open()
    assert screen is not None
    screen.resize(1366, 768)
    wait_until(lambda: screen.page is not None and not screen.page.busy)
    page = screen.page
    if not (isinstance(page, MatchPage) and page.sitting):
        raise SystemExit("The example has no match to review.")
    page.lists.view.go_to(1)
    page.buttons["A"].click()
    page.lists.view.go_to(0)
    wait_until(lambda: window.tab.engine_worker.idle)
    QApplication.processEvents()
    screen.grab().save(str(PICTURES / "review_screen.png"))


def wait(window: MainWindow) -> None:
    wait_until(lambda: not window.tab.busy)


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def take(window: MainWindow, name: str) -> None:
    QApplication.processEvents()
    if window.tab.preview_panel.shown is None:
        raise SystemExit(window.tab.preview_panel.message.text())
    window.grab().save(str(PICTURES / f"{name}.png"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
