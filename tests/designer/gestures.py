"""Gestures on the canvas that Qt's simulated input lacks."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer.drops import NODE_TYPE_MIME
from tests.designer.studio import LEFT, wait_until

_ACTIONS = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
_NO_KEY = Qt.KeyboardModifier.NoModifier


def node_type(type_name):
    content = QMimeData()
    content.setData(NODE_TYPE_MIME, type_name.encode())
    return content


def files(*paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    return content


def hover(studio, content, point):
    for kind in (QDragEnterEvent, QDragMoveEvent):
        event = kind(point, _ACTIONS, content, LEFT, _NO_KEY)
        QApplication.sendEvent(studio.viewer.viewport(), event)
    return event.isAccepted()


def drop(studio, content, point):
    assert hover(studio, content, point)
    event = QDropEvent(QPointF(point), _ACTIONS, content, LEFT, _NO_KEY)
    QApplication.sendEvent(studio.viewer.viewport(), event)
    assert event.dropAction() == Qt.DropAction.CopyAction


def at(studio, x, y):
    return studio.viewer.mapFromScene(QPointF(x, y))


def middle_of(studio, wire):
    return studio.viewer.mapFromScene(studio.canvas.drawing.wires[wire].path().pointAtPercent(0.5))


def title_of(studio, item):
    return studio.viewer.mapFromScene(item.pos() + QPointF(20, 10))


def grip_of(studio, item):
    return studio.viewer.mapFromScene(item.mapToScene(item.grip().center())) - QPoint(1, 1)


def popup():
    return wait_until(QApplication.activePopupWidget, 10)


def search_for(words):
    search = popup().search
    QTest.keyClicks(search, words)
    QTest.keyClick(search, Qt.Key.Key_Return)
