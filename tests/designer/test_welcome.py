import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer.window import MainWindow
from dfarchitect.examples import FOR_NEWCOMERS, shipped_examples
from dfarchitect.job import file
from dfarchitect.job.model import Job
from tests.designer.studio import LEFT, PEOPLE, answer_next_box, wait_until


@pytest.fixture
def window(tidy):
    window = MainWindow()
    window.resize(1366, 700)
    window.show()
    yield window
    window.shut_down()
    window.deleteLater()


def drop(widget, url):
    dragged = QMimeData()
    dragged.setUrls([url])
    rest = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, dragged, LEFT, Qt.KeyboardModifier.ShiftModifier)
    entered, dropped = QDragEnterEvent(QPoint(5, 5), *rest), QDropEvent(QPointF(5, 5), *rest)
    QApplication.sendEvent(widget, entered)
    if entered.isAccepted():
        QApplication.sendEvent(widget, dropped)
        assert dropped.dropAction() == Qt.DropAction.CopyAction
    return entered.isAccepted()


def test_every_example_says_what_it_shows():
    examples = shipped_examples()
    assert [name for name, job in examples.items() if not (job.title and 0 < len(job.description) <= 90)] == []
    assert len({job.title for job in examples.values()}) == len(examples)


def test_the_welcome_screen_stands_in_for_a_job_and_keeps_its_workers_warm(window, tmp_path):
    welcome, warm = window.welcome, window.tab.engine_worker.pid
    assert welcome.isVisible() and window.windowTitle() == "DF Architect" and not window.menus.file.save.isEnabled()
    assert [action.text() for action in window.menus.view.actions() if action.isEnabled()] == [
        window.menus.view.themes.title()
    ]
    assert tuple(name for name, card in welcome.examples.items() if card.isVisible()) == FOR_NEWCOMERS
    welcome.more.click()
    QTest.keyClick(welcome.examples["keys"], Qt.Key.Key_Return)
    assert not welcome.isVisible() and window.tab.canvas.viewer.isVisible()
    assert (window.tab.document.name, window.tabs.count(), window.tab.engine_worker.pid) == ("keys.dfjob", 1, warm)

    for number in range(7):
        window.preferences.remember_job(tmp_path / f"gone{number}.dfjob")
    window.menus.file.close_job.trigger()
    welcome.more.click()
    wait_until(lambda: welcome.verticalScrollBar().maximum() == welcome.horizontalScrollBar().maximum() == 0)
    assert (welcome.recent[0].title, welcome.recent[-1].title) == ("gone6.dfjob (not found)", "keys.dfjob")
    for answer, left in (("Keep", 8), ("Remove from the List", 7)):
        answer_next_box(answer)
        welcome.recent[0].click()
        assert len(welcome.recent) == left
    welcome.recent[-1].click()
    assert window.tab.document.name == "keys.dfjob"
    window.menus.file.close_job.trigger()
    welcome.blank.click()
    assert window.windowTitle().startswith("Untitled") and window.tabs.count() == 1


def test_dropped_data_starts_new_from_data_and_a_dropped_job_opens(window, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    file.save(Job(), tmp_path / "job.dfjob")
    surface = window.welcome.viewport()
    assert not drop(surface, QUrl("mailto:ada@example.com"))
    assert drop(surface, QUrl.fromLocalFile(tmp_path / "people.csv"))
    dialog = wait_until(QApplication.activeModalWidget)
    assert dialog.first.path == tmp_path / "people.csv"
    dialog.reject()
    assert window.welcome.isVisible() and drop(surface, QUrl.fromLocalFile(tmp_path / "job.dfjob"))
    wait_until(lambda: window.tab.document.name == "job.dfjob")
