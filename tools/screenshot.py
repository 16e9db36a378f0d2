"""Makes docs/images/designer.png from the first example job: uv run python tools/screenshot.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from dfarchitect.designer import theme
from dfarchitect.designer.window import MainWindow
from dfarchitect.examples import FIRST_EXAMPLE, copy_examples

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "designer.png"


def main(folder: Path) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.update(DFARCHITECT_CACHE=str(folder / "cache"), XDG_CONFIG_HOME=str(folder / "config"))
    application = QApplication([])
    theme.apply(application)
    copy_examples(folder)
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.files.open(folder / f"{FIRST_EXAMPLE}.dfjob")
    window.canvas.select([next(node.id for node in window.document.job.nodes if node.type == "cluster")])
    for command in (window.run, window.preview):
        command()
        while window.runner.busy or window.previewer.busy:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    application.processEvents()
    if window.preview_panel.shown is None:
        raise SystemExit(window.preview_panel.message.text())
    window.grab().save(str(PICTURE))
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
