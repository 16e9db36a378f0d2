"""Starts the designer as its command does, and says where things are on screen. It changes nothing.

Each line on standard input is answered with a line of JSON.
"""

import json
import os
import sys

from PySide6.QtCore import QEvent, QPoint, QSocketNotifier
from PySide6.QtWidgets import QApplication

from dfarchitect.cli.main import main
from dfarchitect.designer.charts.chart import Chart
from dfarchitect.designer.forms.node_dialog import NodeDialog
from dfarchitect.designer.preview.table_view import RowsView
from dfarchitect.designer.viewers.side_list import SideList
from dfarchitect.designer.window import MainWindow


def on_screen(widget, point=None):
    return widget.mapToGlobal(widget.rect().center() if point is None else point).toTuple()


def describe_form(dialog):
    def by_place(widgets):
        return {"/".join(map(str, place)): widget for place, widget in widgets.items()}

    editors = by_place(dialog.form.editors) | {"name": dialog.name}
    return {
        "settled": dialog.settled,
        "settings": dialog.draft.values,
        "editors": {place: on_screen(widget) for place, widget in editors.items()},
        "add": {place: on_screen(button) for place, button in by_place(dialog.form.add_buttons).items()},
        "suggest": on_screen(dialog.suggest),
        "clear": on_screen(dialog.proposals.clear) if dialog.proposals.isVisible() else None,
        "ok": on_screen(dialog.buttons.button(dialog.buttons.StandardButton.Ok)),
    }


def describe_dots(viewer):
    scatter = viewer.scatter
    return {
        "first": on_screen(scatter, scatter.place_of(0).toPoint()),
        "scale": scatter.view.scale,
        "listed": viewer.rows.rows.records() if viewer.rows.rows else None,
    }


def describe_viewer(window):
    panel, page, popup = window.tab.preview_panel, window.tab.preview_panel.drill_page, QApplication.activePopupWidget()
    return {
        "marks": {
            chart.accessibleName(): {
                mark.label: on_screen(chart, chart.place_of(index).center().toPoint())
                for index, mark in enumerate(chart.marks)
            }
            for chart in filter(Chart.isVisible, window.findChildren(Chart))
        },
        "listed": {
            entry.text(0): on_screen(side.viewport(), side.visualItemRect(entry).center())
            for side in filter(SideList.isVisible, window.findChildren(SideList))
            for entry in side.entries
        },
        "first_cells": {
            view.rows.port.name: on_screen(view.viewport(), view.visualRect(view.rows.index(0, 0)).center())
            for view in filter(RowsView.isVisible, panel.findChildren(RowsView))
            if view.rows
        },
        "tabs": {
            window.tab.panels.tabText(index): on_screen(
                window.tab.panels.tabBar(), window.tab.panels.tabBar().tabRect(index).center()
            )
            for index in range(window.tab.panels.count())
        },
        "dots": describe_dots(panel.viewer) if hasattr(panel.viewer, "scatter") else None,
        "note": on_screen(panel.viewer.note) if hasattr(panel.viewer, "note") else None,
        "heading": page.heading.text() if page.view.rows else None,
        "drilled": page.view.rows.records() if page.view.rows else None,
        "menu": popup and [action.text() for action in popup.actions()],
        "enlarged": window.tab.panels.enlarge.isChecked(),
    }


def describe_match(window):
    screen = window.tab.review.screen
    if not (screen and screen.page and hasattr(screen.page, "sitting")):
        return None
    page, chart = screen.page, screen.page.overview.cutoffs.chart
    view, records = page.lists.view, page.sitting.records if page.sitting else []
    return {
        "settled": not page.busy and window.tab.checker.idle and (page.why.why is not None or len(records) < 2),
        "list": view.accessibleName(),
        "row": view.row,
        "states": [view.entry(row).state.value for row in range(min(view.length, 20))],
        "records": [record.identity.record for record in records],
        "decisions": screen.show_decisions.iconText(),
        "why": [mark.label for mark in page.why.chart.marks],
        "cutoffs": {name: on_screen(chart, QPoint(round(chart.x_of(at)), 60)) for name, at in chart.cutoffs.items()},
        "effect": page.overview.cutoffs.effect.text(),
    }


def describe():
    window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow))
    viewer, tree, active = window.tab.canvas.viewer, window.node_palette.tree, QApplication.activeWindow()

    def centre(item):
        return on_screen(viewer.viewport(), viewer.mapFromScene(item.sceneBoundingRect().center()))

    rows = window.tab.preview_panel.view.rows
    return {
        **describe_viewer(window),
        "review": describe_match(window),
        "engine_loaded": "duckdb" in sys.modules or "dfarchitect.engine.executor" in sys.modules,
        "title": window.windowHandle().title(),
        "active": type(active).__name__,
        "busy": window.tab.busy or window.tab.previews.is_scheduled or not window.tab.checker.idle,
        "canvas": on_screen(viewer, viewer.rect().topLeft()),
        "palette": {
            name: on_screen(tree.viewport(), tree.visualItemRect(entry).center())
            for name, entry in window.node_palette.entries.items()
            if not entry.isHidden()
        },
        "search": on_screen(window.node_palette.search),
        "searched": window.node_palette.search.text(),
        "nodes": {
            name: {"at": centre(card), **{port: centre(item) for port, item in (card.ins | card.outs).items()}}
            for name, card in window.tab.canvas.cards.items()
        },
        "selected": window.tab.canvas.selected_nodes(),
        "wires": [[str(item.wire.source), item.wire.node] for item in window.tab.canvas.wire_items()],
        "form": describe_form(active) if isinstance(active, NodeDialog) else None,
        "previewed": window.tab.preview_panel.title.text() if rows else None,
        "result": rows and window.tab.preview_panel.shown.file.name,
        "rows": rows.table.slice(0, 10).to_pylist() if rows else None,
        "log": window.tab.run_log.toPlainText(),
    }


def answer():
    if os.read(0, 1):
        for _ in range(8):  # A change of layout climbs one parent at a time.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        print(json.dumps(describe()), flush=True)
    else:
        QApplication.exit(1)


if __name__ == "__main__":
    application = QApplication([])
    questions = QSocketNotifier(0, QSocketNotifier.Type.Read)
    questions.activated.connect(answer)
    sys.exit(main())
