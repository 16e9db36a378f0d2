import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import dfarchitect
from dfarchitect.designer.help import manual
from dfarchitect.designer.help.browser import Browser
from dfarchitect.designer.help.shortcuts import shortcuts_page
from dfarchitect.designer.help.window import HelpWindow
from dfarchitect.job import file
from dfarchitect.job.model import Job
from dfarchitect.node.registry import node_types
from dfarchitect.node.spec import all_specs, describe
from tests.designer.studio import PEOPLE, matching_job, wait_until


def press_f1(widget):
    owner = widget.window()
    owner.activateWindow()
    widget.setFocus()
    wait_until(widget.hasFocus)
    QTest.keyClick(widget, Qt.Key.Key_F1)
    return owner.findChild(HelpWindow)


def close(window):
    owner = window.parent()
    window.close()
    wait_until(lambda: not owner.findChild(HelpWindow))


def test_f1_shows_the_node_from_the_canvas_the_palette_and_the_form(studio):
    studio.open(matching_job())
    studio.canvas.select(["codes"])
    window = press_f1(studio.viewer)
    text = window.browser.toPlainText()
    assert text.startswith("Match Codes") and "Input in" in text and "Find duplicate customers" in text
    close(window)

    studio.window.node_palette.search.setText("verify phone")
    window = press_f1(studio.window.node_palette.search)
    assert window.topic.page == "verify_phone"
    close(window)

    dialog = studio.configure("groups")
    window = press_f1(dialog.name)
    assert window.topic.page == "cluster"
    for type_name, node_class in node_types().items():
        window.show_node(type_name)
        text = " ".join(window.browser.toPlainText().split())
        for spec in all_specs(describe(node_class.settings_model)):
            assert spec.label in text and spec.help.replace("`", "") in text, (type_name, spec.name)
    dialog.reject()


def test_the_help_menu_has_the_manual_the_shortcuts_and_about(studio, monkeypatch):
    menu = studio.window.menus.help
    studio.document.edit("Describe Job", Job(title="Mailing"))
    assert "| Undo | `Ctrl+Z`" in shortcuts_page(studio.window)
    menu.shortcuts.trigger()
    window = studio.window.findChild(HelpWindow)
    assert re.search(r"Save\s+Ctrl\+S", window.browser.toPlainText())

    menu.manual.trigger()
    window.follow(QUrl("docs/forms.md#renaming-a-column"))
    assert window.topic.page == manual.page("forms") and window.browser.verticalScrollBar().value() > 0
    assert window.browser.cursorForPosition(window.browser.rect().topLeft()).position() > 0
    window.follow(QUrl("nodes.md#verify-phone"))
    assert window.topic.page == "verify_phone"
    window.back.click()
    assert window.topic.page == manual.page("forms")

    window.show_page(manual.page("review-screen"))
    document = window.browser.document()
    assert document.resource(document.ResourceType.ImageResource, QUrl("images/review_screen.png"))
    wait_until(lambda: window.browser.horizontalScrollBar().maximum() == 0, seconds=10)

    window.search.setText("Surviving")
    QTest.keyClick(window.search, Qt.Key.Key_Return)
    wait_until(lambda: not window.searching.busy)
    assert window.topic.page == "surviving_record"

    opened = []
    monkeypatch.setattr(studio.window.tabs, "open_example", opened.append)
    window.follow(QUrl("../resources/examples/deduplicate.dfjob"))
    assert opened == ["deduplicate"]

    menu.about.trigger()
    box = QApplication.activeModalWidget()
    assert isinstance(box, QMessageBox) and dfarchitect.__version__ in box.text()
    box.accept()


def test_help_can_be_used_over_a_form_in_a_real_window(desktop, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    file.save(Job.model_validate({"nodes": matching_job()}), tmp_path / "job.dfjob")
    desktop.launch("job.dfjob")
    desktop.click(desktop.wait(lambda seen: "codes" in seen["nodes"])["nodes"]["codes"]["at"], times=2)
    desktop.wait(lambda seen: seen["active"] == "NodeDialog")
    for active, key in (("HelpWindow", "F1"), ("NodeDialog", "Escape"), ("MainWindow", "Escape"), ("HelpWindow", "F1")):
        desktop.key(key)
        desktop.wait(lambda seen, active=active: seen["active"] == active)
    assert "Traceback" not in (tmp_path / "stderr.txt").read_text()


def test_a_bar_in_a_table_shows_without_its_escape(application, tmp_path):
    browser = Browser()
    browser.show_markdown("| Value |\n|---|\n| Bar (`\\|`) |\n\n`a\\|b`", tmp_path)
    assert "Bar (|)" in browser.toPlainText() and "a\\|b" in browser.toPlainText()
