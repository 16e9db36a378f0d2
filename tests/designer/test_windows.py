"""Opens every viewer, editor and dialog on the examples, and inspects it."""

import shutil
from importlib.resources import files

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPushButton, QTabBar, QVBoxLayout

from dfarchitect.connections import kinds, store
from dfarchitect.designer.connections.browser import TableBrowser
from dfarchitect.designer.viewers.base import Shown
from dfarchitect.designer.viewers.registry import row_actions_for
from dfarchitect.designer.viewers.side_list import SideList
from dfarchitect.job.model import Source
from qkb.domains.model import Composite
from tests.designer.inspection import faults_of
from tests.designer.reviewing import Reviewer
from tests.designer.studio import wait_until


class Tour:
    def __init__(self, studio):
        self.studio, self.faults = studio, []
        self.folder = shutil.copytree(files("resources") / "examples", studio.folder / "examples")

    def load(self, example):
        self.studio.load(self.folder / f"{example}.dfjob")
        return self.studio.tab

    def inspect(self, part, name):
        self.faults += faults_of(part, name)

    def inspect_dialog(self, dialog, name):
        self.inspect(dialog, name)
        dialog.done(0)

    def preview(self, node, port):
        self.studio.tab.previews.show_port(Source(node, port))
        self.studio.settle()
        return self.studio.panel


@pytest.fixture
def tour(studio):
    return Tour(studio)


def test_the_inspection_finds_faults(tidy):
    dialog, squeezed = QDialog(), QPushButton("A long caption")
    layout = QVBoxLayout(dialog)
    layout.addWidget(QLineEdit())
    layout.addWidget(squeezed)
    squeezed.setFixedWidth(30)
    dialog.setMinimumHeight(800)
    dialog.show()
    assert [fault.split()[-1] for fault in faults_of(dialog, "faulty")] == ["800", "name", "clipped"]
    dialog.deleteLater()


def test_viewers(tour):
    viewed = {
        "investigate": ["customer_profile", "customer_id_check", "orders_to_customers", "customer_checks"],
        "enrich": ["geocode"],
        "monitor": ["watch"],
    }
    for example, nodes in viewed.items():
        tab = tour.load(example)
        if example == "monitor":
            for _ in range(2):
                tab.run()
                tour.studio.settle()
        for node in nodes:
            ports = tab.checker.ports(node)[1]
            port = next(one for one in sorted(ports, key=lambda one: one.kind != "trend") if one.kind != "rows")
            panel = tour.preview(node, port.name)
            for size in ("small", "large"):
                tour.inspect(panel.viewer or panel.view, f"{node}-{size}")
                tab.panels.enlarge.toggle()
            if node == "customer_profile":
                columns = panel.viewer.findChild(SideList)
                for name, place in (("whole-table", 0), ("histogram", len(columns.entries) - 2)):
                    columns.go_to(place)
                    tour.inspect(panel.viewer, name)
        if example == "investigate":
            tab.panels.setCurrentWidget(tab.relationships)
            wait_until(lambda tab=tab: not tab.relationships.busy)
            for size in ("small", "large"):
                tour.inspect(tab.relationships, f"relationships-{size}")
                tab.panels.enlarge.toggle()
    assert not tour.faults, "\n".join(tour.faults)


@pytest.mark.parametrize("example", ["policy", "mailing"])
def test_match_review(tour, example):
    tab = tour.load(example)
    reviewer = Reviewer(tour.studio)
    node = reviewer.screen.node
    tabs = reviewer.page.lists.tabs
    for at in range(tabs.count()):
        tabs.setCurrentIndex(at)
        reviewer.settle()
        tour.inspect(reviewer.screen, f"{example}-{at}")
    tabs.setCurrentIndex(1)
    reviewer.settle()
    charts = reviewer.page.overview.findChild(QTabBar)
    for at in filter(charts.isTabVisible, range(charts.count())):
        charts.setCurrentIndex(at)
        tour.inspect(reviewer.screen, f"{example}-overview-{at}")
    reviewer.page.buttons["A"].click()
    reviewer.screen.show_decisions.setChecked(True)
    tour.inspect(reviewer.screen, "decisions")
    tab.review.shut_down()
    tab.run()
    tour.studio.settle()
    tour.studio.canvas.select([node])
    tab.panels.setCurrentWidget(tab.statistics)
    tour.studio.settle()
    tour.inspect(tab.statistics, "statistics")
    assert not tour.faults, "\n".join(tour.faults)


def test_cleansing_review(tour):
    screen = tour.load("cleanse").review.open("cleanse")
    page = wait_until(lambda: screen.page)
    for at in reversed(range(page.tabs.count())):
        page.tabs.setCurrentIndex(at)
        wait_until(lambda: page.result.settled and not page.records.busy)
        tour.inspect(screen, f"cleansing-{at}")
    tour.inspect_dialog(page.deciding.ask_for_correction(), "correction")
    tour.inspect_dialog(page.ask_for_export(), "export")
    assert not tour.faults, "\n".join(tour.faults)


def test_knowledge_editor(tour):
    editor = tour.load("cleanse").knowledge.open()
    tab = editor.domains
    names = tab.session.state.base.names
    tab.session.apply(lambda draft: draft.put(Composite("Both", tuple(names[:2]))), "Both")
    for name in (names[0], "Both"):
        tab.domains.go_to(name)
        for at in filter(tab.pages.isTabVisible, range(tab.pages.count())):
            tab.pages.setCurrentIndex(at)
            tab.try_out.lines[0].value.setText("Dovr")
            wait_until(lambda: tab.idle)
            tour.inspect(editor, f"domain-{at}")
    tour.inspect_dialog(tab.domains.ask_for_new(), "new-domain")
    (values := tour.folder / "values.csv").write_text("Value,Synonym\nDover,Dovr\n")
    importing = tab.pages.import_from(values)
    wait_until(lambda: not importing.reading.busy)
    tour.inspect_dialog(importing, "import-values")
    editor.bench.value.setText("Dr. Oren J. Vask Jr")
    for at in range(1, editor.tabs.count()):
        editor.tabs.setCurrentIndex(at)
        wait_until(lambda: editor.session.idle)
        tour.inspect(editor, f"knowledge-{at}")
    assert not tour.faults, "\n".join(tour.faults)


def test_dialogs(tour):
    tab = tour.load("words")
    for port, column in (("out", "known"), ("patterns", "handled")):
        rows = tour.preview("streets", port).view.rows
        (action,) = row_actions_for(rows.port.kind)
        action.perform(Shown(tab, "streets", rows, {}), next(filter(action.offered, rows.records())))
        dialog = QApplication.activeModalWidget()
        wait_until(dialog.add.isEnabled)
        tour.inspect_dialog(dialog, f"lesson-{column}")
    database = next(tour.folder.rglob("*.sqlite"))
    store.save("shop", kinds.Database(kind="sqlite", database=str(database)))
    dialog = tab.connections.open()
    tour.inspect(dialog, "connections")
    for kind in ("postgresql", "mail", "webhook"):
        dialog.start_new(kind)
        tour.inspect(dialog, f"connections-{kind}")
    dialog.done(0)
    browser = TableBrowser(tab, tab.connections.worker, database)
    browser.open()
    wait_until(browser.columns.topLevelItemCount)
    tour.inspect_dialog(browser, "tables")
    dialog = tour.load("enrich").import_directory()
    wait_until(lambda: dialog.settled)
    tour.inspect_dialog(dialog, "directory")
    tour.inspect_dialog(tour.studio.window.menus.job.choose_run_place(), "run-place")
    assert not tour.faults, "\n".join(tour.faults)
