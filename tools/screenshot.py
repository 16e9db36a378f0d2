"""Makes the manual's pictures by doing what its pages say: uv run python -m tools.screenshot"""

import argparse
import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from dfarchitect.designer import theme
from dfarchitect.designer.window import MainWindow
from dfarchitect.examples import copy_examples, default_folder
from tools.pictures import reference, tutorial
from tools.pictures.camera import SCREEN, Camera


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=Path(__file__).parents[1] / "docs/images", metavar="FOLDER")
    parser.add_argument("--home", type=Path, metavar="FOLDER", help="keep the examples, as the steps leave them, here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        make_pictures(arguments.into.resolve(), (arguments.home or Path(temporary)).resolve())


def make_pictures(into: Path, home: Path) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # An invented user, with none of the real one's settings or recent jobs.
    os.environ.update({f"XDG_{name}_HOME": str(home / name.lower()) for name in ("CONFIG", "DATA", "STATE")})
    os.environ.update(XDG_DOCUMENTS_DIR=str(home), DFARCHITECT_CACHE=str(home / "cache"), LOGNAME="ada")
    if not default_folder().is_relative_to(home):
        raise SystemExit("On this system the steps would change your own examples. Run this on Linux.")
    copy_examples(default_folder())
    application, raised = QApplication([]), list[BaseException]()
    theme.apply(application, "light")
    with chdir(default_folder()):
        window = MainWindow()
        sys.excepthook = lambda _, error, __: raised.append(error)  # Qt would go on after an error in a slot.
        watch = QTimer(window)
        watch.timeout.connect(_refuse_questions)
        watch.start(500)
        try:
            window.resize(SCREEN)
            window.show()
            camera = Camera(window, into, private=(home, Path.home(), Path(__file__).parents[1]))
            for scene in (*tutorial.SCENES, *reference.SCENES):
                scene(camera)
        finally:
            sys.excepthook = sys.__excepthook__
            window.shut_down()
            if raised:
                raise raised[0]


def _refuse_questions() -> None:
    """No step expects one, and it would wait for ever."""
    if isinstance(box := QApplication.activeModalWidget(), QMessageBox | QFileDialog):
        box.reject()
        raise RuntimeError(f"The window asked: {box.text() if isinstance(box, QMessageBox) else box.windowTitle()}")


if __name__ == "__main__":
    main()
