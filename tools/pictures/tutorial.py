"""The steps of docs/tutorial.md, in its order."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget
from python_calamine import CalamineWorkbook

from dfarchitect.designer.forms.node_dialog import NodeDialog
from dfarchitect.designer.new_from_data import NewFromDataDialog
from dfarchitect.designer.review.match.page import MatchPage
from dfarchitect.designer.review.window import ReviewWindow
from tools.pictures.camera import SCREEN, Camera, click, press, visible, wait_for

WORKBOOK = "data/messy_customers.xlsx"


def deduplicate(camera: Camera) -> None:
    window = camera.window
    camera.take("tutorial_welcome", window, "New from Data…", "Blank Job", "Find duplicate customers")
    with _picking(WORKBOOK):
        click(window, "New from Data…")
    dialog = visible(NewFromDataDialog)
    wait_for(lambda: dialog.settled, "the workbook to be read")
    camera.take("tutorial_columns", dialog, "Full name", "Not compared: a row id", "messy_customers_deduplicated.xlsx")
    click(dialog, "Create Job")
    camera.settle()
    camera.take("tutorial_job", window, "review 2 doubtful pairs", "Quillon, Peggy")

    click(window, "1  Review")
    screen = visible(ReviewWindow)
    screen.resize(SCREEN)
    page = visible(MatchPage, screen)
    wait_for(lambda: page.sitting and page.why.why, "the first pair")
    camera.take("tutorial_review", screen, "KD40417 against Customer No KD41054")  # Margaret and Margret.
    press(page.lists.view, "A")
    press(page.lists.view, "R")
    screen.close()
    camera.settle()

    click(window, "2  Run")
    camera.settle()
    camera.tab.canvas.select(["write best"])
    camera.press("F5")
    camera.take("tutorial_result", window, "holds 38 records, made from 52 rows")
    with patch.object(QDesktopServices, "openUrl") as opened:
        click(window, "3  Open Result")
    with CalamineWorkbook.from_path(opened.call_args.args[0].toLocalFile()) as book:
        names = [str(row[1]) for row in book.get_sheet_by_index(0).to_python()]
    if (names.count("Lucia Ferrante"), sum("Quillon" in name for name in names)) != (2, 2):
        raise SystemExit(f"The result does not follow the decisions: {names}")


def build_by_hand(camera: Camera) -> None:
    camera.press("Ctrl+N")
    camera.close_other_jobs()
    _drop(Path(WORKBOOK), camera.tab.canvas.viewer.viewport())
    wait_for(lambda: camera.tab.canvas.selected_nodes(), "the workbook's node")
    camera.settle()

    form = _add(camera, "standardize")
    camera.take("tutorial_form", form, "Name", "Street", "Phone")
    click(form, "OK")
    camera.settle()

    click(_add(camera, "excel output"), "OK")
    with _picking("tidy.dfjob"):
        camera.press("Ctrl+S")
    camera.tab.canvas.select(["standardize"])
    camera.press("F5")
    camera.take("tutorial_preview", camera.window, "Tova Machado", "05401")


def _add(camera: Camera, words: str) -> NodeDialog:
    camera.press("Ctrl+F")
    QTest.keyClicks(camera.window.node_palette.search, words)
    press(camera.window.node_palette.search, "Return")
    camera.settle()
    camera.press("Return")
    form = visible(NodeDialog)
    wait_for(lambda: form.settled, f"the form of {words}")
    return form


@contextmanager
def _picking(name: str) -> Iterator[None]:
    """Stands in for the system's file dialog."""
    answers = {"getOpenFileName": (name, ""), "exec": True, "selectedFiles": [name]}
    with ExitStack() as patches:
        for method, answer in answers.items():
            patches.enter_context(patch.object(QFileDialog, method, return_value=answer))
        yield


def _drop(file: Path, target: QWidget) -> None:
    content, point = QMimeData(), target.rect().center() / 3
    content.setUrls([QUrl.fromLocalFile(file.resolve())])
    how = (Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(target, QDragEnterEvent(point, *how))
    QApplication.sendEvent(target, QDropEvent(QPointF(point), *how))


SCENES = (deduplicate, build_by_hand)
