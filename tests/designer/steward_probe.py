"""Like probe.py, for the windows of the steward's desk: what the active window shows, by its names and labels."""

import sys

import probe
from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLabel,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from dfarchitect.designer.window import MainWindow


def rows_of(view):
    model = view.model()
    columns = range(model.columnCount() if view.inherits("QTableView") or view.inherits("QTreeView") else 1)
    return [
        {
            "cells": [(model.index(row, column).data() or "").strip() for column in columns],
            "at": probe.on_screen(view.viewport(), view.visualRect(model.index(row, 0)).center()),
        }
        for row in range(min(model.rowCount(), 40))
    ]


def is_busy(window):
    editor, page = window.tab.knowledge.editor, window.tab.review.screen and window.tab.review.screen.page
    reviewing = window.tab.review.screen and not (page and page.result.settled and not page.records.busy)
    return bool(window.tab.busy or not window.tab.checker.idle or (editor and not editor.domains.idle) or reviewing)


def describe():
    window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow))
    active, focused = QApplication.activeWindow(), QApplication.focusWidget()

    def shown(kind):
        return (
            [one for one in active.findChildren(kind) if one.isVisible() and one.window() is active] if active else []
        )

    places = {one.accessibleName(): probe.on_screen(one) for one in shown(QWidget) if one.accessibleName()}
    places |= {one.text().replace("&", ""): probe.on_screen(one) for one in shown(QAbstractButton) if one.isEnabled()}
    tabs = [(bar, at) for bar in shown(QTabBar) for at in range(bar.count()) if bar.isTabVisible(at)]
    places |= {bar.tabText(at): probe.on_screen(bar, bar.tabRect(at).center()) for bar, at in tabs}
    texts = [one.text() for one in shown(QLabel)] + [one.toPlainText() for one in shown(QPlainTextEdit)]
    return {
        "active": type(active).__name__,
        "busy": is_busy(window),
        "engine_loaded": "duckdb" in sys.modules,
        "size": active and active.frameGeometry().size().toTuple(),
        "focus": focused and focused.accessibleName(),
        "places": places,
        "rows": {view.accessibleName(): rows_of(view) for view in shown(QAbstractItemView) if view.accessibleName()},
        "text": "\n".join([*texts, active.statusBar().currentMessage() if hasattr(active, "statusBar") else ""]),
    }


if __name__ == "__main__":
    application = QApplication([])
    probe.describe = describe
    questions = QSocketNotifier(0, QSocketNotifier.Type.Read)
    questions.activated.connect(probe.answer)
    sys.exit(probe.main())
