from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer import theme
from dfarchitect.engine.preview import HEAD_ROWS
from dfarchitect.job import file
from dfarchitect.job.model import Source
from tests.designer.studio import CTRL, node, wait_until

Key = Qt.Key
READ = node("read", "text_input", path="shop.csv")
SHOP = "Id,Phone,Total\n1,555-0101,10\n2,555-0102,12\n2,5550103,14\n4,,15\n5,,17\n6,555-0101,9000\n"


def profiled(studio, content=SHOP, **settings):
    (studio.folder / "shop.csv").write_text(content)
    studio.open([READ, node("profile", "column_profile", "read", **settings)])
    studio.preview("profile")
    return studio.panel.viewer


def ids(rows):
    return [row["Id"] for row in rows]


def test_every_blue_mark_opens_as_many_rows_as_it_says(studio):
    viewer, opened = profiled(studio), 0
    for column in (None, "Total"):
        viewer.choose(column)
        for part in (viewer.facts, viewer.values, viewer.patterns, viewer.histogram):
            for index, mark in enumerate(part.chart.marks):
                rows = studio.open_mark(part.chart, index)
                assert (rows is None) == (mark.target is None), mark
                if rows is not None:
                    assert len(rows) == (mark.target.count or len(rows)) > 0, mark
                    assert not studio.panel.drill_page.warning.isVisible()
                    studio.go_back()
                    opened += 1
    assert opened > 20


def test_drilling_by_keyboard_and_coming_back_to_the_same_place(studio):
    viewer, page = profiled(studio), studio.panel.drill_page
    viewer.choose("Phone")
    assert ids(studio.open_mark(viewer.facts.chart, "Missing")) == ["4", "5"]
    assert (page.heading.text(), page.extent.text()) == ("Phone: missing", "2 rows")
    assert page.view.rows.names[page.view.rows.marked] == "Phone"
    studio.go_back()

    chart = viewer.patterns.chart
    chart.setFocus()
    QTest.keyClick(chart, Key.Key_End)
    QTest.keyClick(chart, Key.Key_Return)
    assert studio.drilled() == [{"Id": "2", "Phone": "5550103", "Total": "14"}]
    assert page.heading.text() == "Phone: pattern 9999999"
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Escape)
    assert viewer.isVisible() and chart.hasFocus() and (viewer.chosen, chart.current) == ("Phone", 2)
    viewer.patterns.rarest.click()
    assert chart.marks[0].label == "9999999"

    studio.preview("profile")
    assert studio.panel.viewer is not viewer and studio.panel.viewer.chosen == "Phone"


def test_the_plain_table_is_one_click_away_and_the_panel_can_be_enlarged(studio):
    viewer, view = profiled(studio), studio.panel.view
    studio.press(Key.Key_F11)
    wait_until(lambda: viewer.is_tall)
    assert not studio.viewer.isVisible()
    studio.panel.look.setCurrentIndex(1)
    assert view.isVisible() and not viewer.isVisible()
    inks = [
        view.rows.index(row, view.rows.names.index("missing")).data(Qt.ItemDataRole.ForegroundRole) for row in (0, 1)
    ]
    assert [ink and ink.name() for ink in inks] == [None, theme.LINK.light]
    assert ids(studio.open_cell(view, 1, "missing")) == ["4", "5"]
    studio.tab.panels.button.click()
    assert studio.viewer.isVisible() and studio.window.node_palette.isVisible()


def test_a_summary_shows_its_duplicates_beside_it(studio):
    (studio.folder / "shop.csv").write_text(SHOP)
    studio.open(
        [READ, node("key", "key_check", "read", columns=["Id"]), node("write", "text_output", "key", path="k.csv")]
    )
    studio.preview("key")
    assert [row["Total"] for row in studio.open_cell(studio.panel.viewer.views["duplicates"], 0, "key")] == ["12", "14"]
    assert studio.panel.drill_page.heading.text() == "Key: 2  ·  Count: 2"
    assert not studio.preview("write").drillable and studio.panel.viewer is None


def test_a_sample_is_not_drilled_and_the_true_result_is_drilled_over_all_rows(studio):
    lines = [f"{number},{'' if number % HEAD_ROWS == 7 else 'x'}" for number in range(3 * HEAD_ROWS)]
    seen = []

    def try_to_drill(rows):
        table, viewer = studio.panel.view.rows, studio.panel.viewer
        if rows.extent == "sample":
            studio.panel.drill(table.drill(table.record(1), "missing"))
        blue = any(mark.target for mark in viewer.facts.chart.marks)
        seen.append((rows.extent, blue, studio.tab.driller.busy))

    studio.tab.previewer.arrived.connect(try_to_drill)
    viewer = profiled(studio, "\n".join(["Id,Flag", *lines]))
    assert seen == [("sample", False, False), ("whole", True, False)]
    viewer.choose("Flag")
    assert ids(studio.open_mark(viewer.facts.chart, "Missing")) == ["7", "1007", "2007"]


def test_counts_of_a_file_that_has_changed_lead_nowhere(studio):
    viewer = profiled(studio)
    (studio.folder / "shop.csv").write_text(SHOP + "7,,1\n")
    assert studio.open_mark(viewer.facts.chart, "Rows") is None
    assert "has changed" in studio.panel.message.text()


def test_notes_are_saved_as_typed_and_undone_without_profiling_again(studio):
    viewer = profiled(studio, notes=[{"text": "From the old till"}])
    text, starts = " Costs ${price} or $${more}, <b>", []
    studio.tab.previewer.started.connect(lambda: starts.append(True))
    viewer.choose(None)
    assert viewer.note.toPlainText() == "From the old till"
    viewer.choose("Total")
    viewer.note.setFocus()
    QTest.keyClicks(viewer.note, text)
    studio.settle()
    assert studio.panel.viewer is viewer and not starts and studio.document.undo_stack.count() == 1
    assert not studio.tab.checker.outlines["profile"].problems

    QTest.keyClick(viewer.note, Key.Key_Z, CTRL)
    assert viewer.note.toPlainText() == "" and not studio.document.modified
    QTest.keyClick(viewer.note, Key.Key_Y, CTRL)
    QTest.keyClick(viewer.note, Key.Key_S, CTRL)
    assert file.load(studio.document.path) == studio.job and viewer.note.toPlainText() == text

    studio.panel.look.setCurrentIndex(1)
    studio.settle()
    assert [row["note"] for row in studio.panel.view.rows.records()] == [None, None, text]
    studio.change("profile", top=5)
    assert studio.panel.shown is None


def test_any_port_can_be_profiled_without_changing_the_job(studio):
    (studio.folder / "shop.csv").write_text(SHOP + "a,b,c,d\n")
    studio.open([READ, node("write", "text_output", "read", path="copy.csv")])
    studio.window.menus.job.auto_preview.setChecked(True)
    before, panel = studio.job, studio.panel
    for point, source in (
        (studio.point("read", out="rejects"), "read.rejects"),
        (studio.point("write", into="in"), "read"),
    ):
        menu = studio.right_click(point)
        assert menu.actions()[0].text() == f"&Profile ‘{source}’"
        menu.actions()[0].trigger()
        menu.close()
        studio.settle()
        assert panel.title.text() == f"Profile of {source}"
    viewer = panel.viewer
    assert ids(studio.open_mark(viewer.values.chart, "2")) == ["2", "2"]
    studio.go_back()
    assert studio.job == before and not studio.document.modified

    panel.keep.click()
    wait_until(panel.keep.isHidden)
    assert studio.job.node("read_profile").inputs == {"in": "read"}
    studio.assert_canvas_shows_job()
    studio.document.undo_stack.undo()
    wait_until(panel.keep.isVisible)
    assert studio.job == before and panel.viewer is viewer

    QTest.keyClicks(viewer.note, "Not unique")
    assert studio.job.node("read_profile").settings == {"notes": [{"column": "Id", "text": "Not unique"}]}
    assert panel.viewer is viewer


def test_a_profiled_node_stays_selected_so_that_the_next_node_follows_it(studio):
    (studio.folder / "shop.csv").write_text(SHOP)
    studio.open([READ])
    studio.window.menus.job.auto_preview.setChecked(True)
    studio.canvas.select(["read"])
    studio.tab.previews.profile()
    QTest.qWait(400)  # Longer than auto-preview's pause.
    studio.settle()
    assert studio.panel.title.text() == "Profile of read"
    studio.canvas.add_node("sort")
    assert studio.job.node("sort").inputs == {"in": "read"}
    wait_until(lambda: studio.tab.previewer.target.node == "sort")


def test_a_profile_on_show_goes_with_its_port(studio):
    profiled(studio)
    studio.tab.previews.profile(Source("read"))
    studio.settle()
    studio.change("read", path="people.csv")
    assert studio.panel.viewer is None
    studio.press(Key.Key_F5)
    studio.settle()
    assert studio.panel.viewer.chosen == "Name"
    studio.canvas.select(["read"])
    studio.canvas.commands.delete()
    assert studio.tab.previewer.target is None and studio.panel.viewer is None


def test_a_table_with_no_rows_has_a_profile(studio):
    viewer = profiled(studio, "Id,Phone\n")
    for column in (None, "Phone"):
        viewer.choose(column)
        assert not viewer.grab().isNull()
        assert (viewer.facts.chart.marks[0].figure, studio.open_mark(viewer.facts.chart, "Rows")) == ("0", None)
