"""The designer's window in the test's own process, worked through Qt's simulated input."""

import time

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer.window import MainWindow
from dfarchitect.job import edits, file
from dfarchitect.job.model import Job

LEFT = Qt.MouseButton.LeftButton
CTRL = Qt.KeyboardModifier.ControlModifier
PEOPLE = "Name,City\nOren Vask,Dover\nAda Quillon,\nMr. Oren Vask,Dover\nIlse Brandt,Salem\nAda Quillon,Reno\n"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if result := condition():
            return result
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.005)


def node(node_id, type_name, source=None, **settings):
    return {"id": node_id, "type": type_name, "inputs": {"in": source} if source else {}, "settings": settings}


def join_analysis(node_id, left, right, key, **settings):
    settings["keys"] = [{"left": key, "right": key}]
    return {"id": node_id, "type": "join_analysis", "inputs": {"left": left, "right": right}, "settings": settings}


def matching_job():
    return [
        node("read", "text_input", path="people.csv"),
        node("codes", "match_codes", "read", fields=[{"column": "Name", "definition": "name"}]),
        node("groups", "cluster", "codes", conditions=[["Name_code"]]),
        node("write", "text_output", "groups", path="out/groups.csv"),
    ]


def answer_next_box(button):
    """Press a standard button, or the one so labelled, in the box that is about to open. The list gets its text."""
    texts = []

    def press():
        box = QApplication.activeModalWidget()
        assert box.textFormat() == Qt.TextFormat.PlainText
        texts.append(box.text())
        labelled = {one.text().replace("&", ""): one for one in box.buttons()}
        (labelled[button] if isinstance(button, str) else box.button(button)).click()

    QTimer.singleShot(0, press)
    return texts


class Studio:
    def __init__(self, folder):
        self.folder = folder
        (folder / "people.csv").write_text(PEOPLE)
        self.window = MainWindow()
        self.window.menus.job.auto_preview.setChecked(False)
        self.window.resize(1366, 768)
        self.window.show()
        self.window.tabs.new()

    @property
    def tab(self):
        return self.window.tab

    @property
    def document(self):
        return self.tab.document

    @property
    def canvas(self):
        return self.tab.canvas

    @property
    def viewer(self):
        return self.canvas.viewer

    @property
    def panel(self):
        return self.tab.preview_panel

    @property
    def job(self):
        return self.document.job

    def open(self, nodes, **parts):
        path = self.folder / "job.dfjob"
        file.save(Job.model_validate({"nodes": nodes, **parts}), path)
        self.load(path)

    def load(self, path):
        """Replace the current tab's job, which is quicker than starting another tab's workers."""
        self.document.replace(file.load(path), path)
        self.window.preferences.remember_job(path)
        self.settle()

    def settle(self):
        wait_until(lambda: self.tab.checker.idle and not self.tab.busy)

    def change(self, node_id, **settings):
        settings = self.job.node(node_id).settings | settings
        self.document.edit("Change", edits.set_settings(self.job, node_id, settings))

    def preview(self, node_id):
        self.canvas.select([node_id])
        self.press(Qt.Key.Key_F5)
        self.settle()
        return self.panel.view.rows

    def status(self, node_id):
        return self.canvas.cards[node_id].status

    def configure(self, node_id):
        dialog = self.tab.configure(node_id)
        wait_until(lambda: dialog.settled)
        return dialog

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.activateWindow()
        self.viewer.setFocus()
        wait_until(self.viewer.hasFocus)
        QTest.keyClick(self.viewer, key, modifier)

    def point(self, node_id, *, out=None, into=None):
        card = self.canvas.cards[node_id]
        item = card.outs[out] if out else card.ins[into] if into else card
        return self.viewer.mapFromScene(item.sceneBoundingRect().center())

    def click(self, point, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(self.viewer.viewport(), LEFT, modifier, point)

    def drag(self, start, end):
        surface = self.viewer.viewport()
        QTest.mousePress(surface, LEFT, pos=start)
        QTest.mouseMove(surface, (QPointF(start + end) / 2).toPoint())
        QTest.mouseMove(surface, end)
        QTest.mouseRelease(surface, LEFT, pos=end)

    def open_mark(self, chart, label):
        """Double-click a mark, given by its label or its number, and give the rows behind it."""
        index = label if isinstance(label, int) else [mark.label for mark in chart.marks].index(label)
        point = chart.place_of(index).center().toPoint()
        (QTest.mouseClick if chart.opens_on_click else QTest.mouseDClick)(chart, LEFT, pos=point)
        return self.drilled()

    def open_cell(self, view, row, column):
        point = view.visualRect(view.rows.index(row, view.rows.names.index(column))).center()
        QTest.mouseClick(view.viewport(), LEFT, pos=point)
        QTest.mouseDClick(view.viewport(), LEFT, pos=point)
        return self.drilled()

    def drilled(self):
        self.settle()
        page = self.panel.drill_page
        return page.view.rows.records() if page.isVisible() and page.view.rows else None

    def go_back(self):
        QTest.mouseClick(self.panel.drill_page.back, LEFT)

    def right_click(self, point):
        surface = self.viewer.viewport()
        QApplication.sendEvent(
            surface, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, surface.mapToGlobal(point))
        )
        return QApplication.activePopupWidget()

    def assert_canvas_shows_job(self):
        assert {name: (card.x(), card.y()) for name, card in self.canvas.cards.items()} == self.job.layout
        assert sorted(item.wire for item in self.canvas.wire_items()) == sorted(self.job.wires())
        assert [card.disabled for card in self.canvas.cards.values()] == [node.disabled for node in self.job.nodes]
        drawing = self.canvas.drawing
        for item, annotation in zip(drawing.notes + drawing.frames, self.job.notes + self.job.frames, strict=True):
            assert item.annotation == annotation
            assert item.sceneBoundingRect().getRect() == (
                annotation.x,
                annotation.y,
                annotation.width,
                annotation.height,
            )

    def close(self):
        self.window.shut_down()
        self.window.deleteLater()
        assert not any(tab.engine_worker.folder.exists() for tab in self.window.tabs.all)
