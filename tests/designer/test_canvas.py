from itertools import combinations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer.canvas.lettering import fitted_name
from dfarchitect.designer.window import MainWindow
from dfarchitect.job import file
from dfarchitect.job.model import Source, Wire
from dfarchitect.node.base import Category
from tests.designer.studio import CTRL, matching_job, node, wait_until

Key = Qt.Key


def test_each_gesture_is_one_step_to_undo(studio):
    studio.open(matching_job())
    history = [studio.job]

    def took_one_step():
        studio.assert_canvas_shows_job()
        history.append(studio.job)
        return studio.document.undo_stack.count() == len(history) - 1

    studio.drag(studio.point("codes"), studio.point("codes") + QPoint(0, 100))
    assert took_one_step() and studio.job.layout["codes"] == (200, 100)
    studio.drag(studio.point("read", out="rejects"), studio.point("write"))
    assert took_one_step() and studio.job.node("write").inputs == {"in": "read.rejects"}
    studio.drag(studio.point("write", into="in"), QPoint(20, 20))
    assert took_one_step() and studio.job.node("write").inputs == {}
    [wire] = [item for item in studio.canvas.wire_items() if item.wire.node == "groups"]
    studio.click(studio.viewer.mapFromScene(wire.path().pointAtPercent(0.5)))
    studio.press(Key.Key_Delete)
    assert took_one_step() and studio.job.wires() == [Wire(Source("read"), "codes")]
    studio.click(studio.point("read"))
    studio.click(studio.point("write"), CTRL)
    studio.press(Key.Key_Delete)
    assert took_one_step() and studio.job.ids == ["codes", "groups"]

    for earlier in reversed(history[:-1]):
        studio.press(Key.Key_Z, CTRL)
        assert studio.job == earlier
        studio.assert_canvas_shows_job()
    assert not studio.window.isWindowModified()
    studio.press(Key.Key_Y, CTRL)
    assert studio.job == history[1]


def test_a_cycle_is_refused_and_a_click_on_a_port_changes_nothing(studio):
    studio.open(matching_job())
    studio.drag(studio.point("codes", into="in"), studio.point("groups", out="out"))
    assert "would make a cycle" in studio.window.statusBar().currentMessage()
    studio.click(studio.point("groups", into="in"))
    assert not studio.document.modified
    studio.assert_canvas_shows_job()


def test_copy_cut_and_paste(studio):
    studio.open(matching_job())
    studio.canvas.select(["codes", "groups"])
    studio.press(Key.Key_C, CTRL)
    studio.press(Key.Key_V, CTRL)
    assert studio.canvas.selected_nodes() == ["codes_2", "groups_2"]
    assert studio.job.node("groups_2").inputs == {"in": "codes_2"}
    assert studio.job.layout["codes_2"] == (200, 100)
    studio.press(Key.Key_X, CTRL)
    assert len(studio.job.nodes) == 4
    QApplication.clipboard().setText("a shopping list")
    studio.press(Key.Key_V, CTRL)
    assert studio.window.statusBar().currentMessage() == "The clipboard holds no nodes."


def test_the_palette_finds_a_node_and_adds_it_after_the_selected_one(studio):
    studio.open(matching_job())
    palette = studio.window.node_palette
    assert [palette.tree.topLevelItem(index).text(0) for index in range(8)] == list(Category)
    studio.canvas.select(["read"])
    studio.press(Key.Key_F, CTRL)
    assert palette.search.hasFocus()
    QTest.keyClicks(palette.search, "frequ")
    assert palette.entries["cluster"].isHidden()
    QTest.keyClick(palette.search, Key.Key_Return)
    assert studio.job.node("frequency_distribution").inputs == {"in": "read"}
    assert studio.job.layout["frequency_distribution"] == (200, 100)
    studio.settle()
    assert studio.status("frequency_distribution")[:2] == ("invalid", "Double-click to set up")


def test_a_node_of_unknown_type_shows_and_survives(studio):
    odd = node("<b>odd</b>", "from_the_future", "read", depth={"of": [1]})
    studio.open([matching_job()[0], odd, node("write", "text_output", "<b>odd</b>.left", path="x.csv")])
    studio.assert_canvas_shows_job()
    assert "not installed" in studio.status(odd["id"]).text
    assert "&lt;b&gt;odd" in studio.canvas.cards[odd["id"]].description()
    studio.configure(odd["id"]).accept()
    studio.press(Key.Key_S, CTRL)
    assert file.load(studio.document.path).node(odd["id"]).model_dump(exclude_defaults=True) == odd


def test_a_wired_output_that_a_change_removes_is_marked_as_gone(studio):
    def job(*countries):
        return [
            node("route", "country_router", countries=list(countries), country_column="Country"),
            node("write", "text_output", "route.US", path="us.csv"),
        ]

    studio.open(job("US", "GB"))
    wait_until(lambda: list(studio.canvas.cards["route"].outs) == ["US", "GB", "no_match"])
    card = studio.canvas.cards["route"]
    assert not card.gone and card.outs["US"].y() > card.ins["in"].y()
    studio.open(job("CA"))
    wait_until(lambda: list(studio.canvas.cards["route"].outs) == ["CA", "no_match", "US"])
    assert studio.canvas.cards["route"].gone == {"US"}


def test_the_palette_folds_and_remembers_it(studio):
    palette = studio.window.node_palette
    tree, quality, utilities = palette.tree, palette.headings[Category.QUALITY], palette.headings[Category.UTILITIES]
    assert tree.visualItemRect(palette.headings[Category.MONITORING]).bottom() < tree.viewport().height()
    for heading in (quality, utilities):
        QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=tree.visualItemRect(heading).center())
    palette.search.setText("parse")
    assert quality.isExpanded()
    palette.search.clear()
    assert (quality.isExpanded(), utilities.isExpanded()) == (False, True)

    next_time = MainWindow()
    opened = [category for category, heading in next_time.node_palette.headings.items() if heading.isExpanded()]
    next_time.shut_down()
    next_time.deleteLater()
    assert opened == [Category.DATA_INPUTS, Category.UTILITIES]


def test_a_card_with_many_ports_covers_no_other(studio):
    studio.open([matching_job()[0], *(node(name, "column_profile", "read") for name in "ab")])
    studio.canvas.select(["read"])
    studio.canvas.add_node("sort")
    areas = [card.sceneBoundingRect() for card in studio.canvas.cards.values()]
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))


def test_long_names_that_differ_at_the_end_look_different_on_their_cards(application):
    assert fitted_name("read", 110) == ("read", 13)
    assert fitted_name("surviving_record_filter_1", 110) != fitted_name("surviving_record_filter_2", 110)
