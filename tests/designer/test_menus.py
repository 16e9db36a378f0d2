import gc
import re
from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from dfarchitect.browsing.view import SortKey
from dfarchitect.designer.help.shortcuts import shortcuts_page
from dfarchitect.job import edits
from tests.designer.studio import CTRL, matching_job, wait_until


def repeated(things):
    return sorted(thing for thing, count in Counter(things).items() if count > 1)


def clashes(menu):
    texts = [action.text().replace("&&", "") for action in menu.actions()]
    return repeated(letter.lower() for text in texts for letter in re.findall("&(.)", text))


def note_point(studio):
    return studio.viewer.mapFromScene(studio.canvas.drawing.notes[0].sceneBoundingRect().center())


def command(menu, text):
    menu.aboutToShow.emit()
    return next(action for action in menu.actions() if action.text().replace("&", "") == text)


def test_no_two_commands_share_a_key_or_a_letter(studio):
    window = studio.window
    studio.open(matching_job(), notes=[{"x": 0, "y": 120}])
    studio.preview("codes")
    found = {menu.title(): clashes(menu) for menu in window.findChildren(QMenu)}
    found |= {"bar": clashes(window.menuBar()), "grid": clashes(studio.panel.view)}
    places = {"node": studio.point("codes"), "port": studio.point("codes", out="out"), "note": note_point(studio)}
    for name, point in (places | {"canvas": QPoint(3, 3)}).items():
        menu = studio.right_click(point)
        found[name] = clashes(menu)
        menu.close()
    assert {name: letters for name, letters in found.items() if letters} == {}

    menus = [menu for menu in window.findChildren(QMenu) if menu.menuAction() in window.menuBar().actions()]
    everywhere = Qt.ShortcutContext.WindowShortcut
    keys = [(m, a.shortcutContext(), key.toString()) for m in menus for a in m.actions() for key in a.shortcuts()]
    # The keys of the canvas and those of the grid never work at once.
    for menu in menus:
        assert repeated(key for owner, context, key in keys if owner is menu or context == everywhere) == []


def test_the_menus_outlive_any_number_of_right_clicks(studio):
    studio.open(matching_job(), notes=[{"x": 0, "y": 120}])
    for point in (note_point(studio), *map(studio.point, ("read", "codes", "groups"))):
        studio.right_click(point).close()
        gc.collect()
    assert not command(studio.window.menus.edit, "Colour").isEnabled()
    command(studio.window.menus.edit, "Disable").trigger()
    assert studio.job.node("groups").disabled and studio.window.menus.edit.disable.text() == "Ena&ble"


def test_the_menu_bar_has_the_commands_of_the_table_on_show(studio):
    window, menu = studio.window, studio.window.menus.preview
    studio.open(matching_job())
    assert not command(menu, "Export…").isEnabled() and not command(menu, "Search the Rows\tCtrl+F").isEnabled()
    studio.preview("read")
    command(menu, "Sort Descending").trigger()
    studio.settle()
    first = studio.panel.table
    assert first.browser.view.sort == (SortKey("Name", descending=True),)
    assert "| Sort Ascending | `Ctrl+Up` |" in shortcuts_page(window)

    command(menu, "Search the Rows\tCtrl+F").trigger()
    assert first.search.hasFocus()
    first.view.setFocus()
    QTest.keyClick(first.view, Qt.Key.Key_Up, CTRL)
    assert first.browser.view.sort == (SortKey("Name"),)
    command(menu, "Clear All").trigger()
    assert first.browser.view.is_plain

    studio.document.edit("Disable", edits.set_disabled(studio.job, ["groups"], True))
    studio.preview("groups")
    command(menu, "Show the Input").trigger()
    assert wait_until(lambda: first.input_pane and first.input_pane.view.rows)

    other = window.tabs.new()
    assert command(menu, "Export…") is other.preview_panel.table.commands.export
    window.tabs.close_job(other)
    wait_until(lambda: window.tabs.count() == 1)
    assert command(menu, "Export…") is first.commands.export
