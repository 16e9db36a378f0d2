from itertools import combinations

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.job import file
from dfarchitect.job.model import Job, Source, Wire
from tests.designer.gestures import at, drop, files, hover, middle_of, node_type, popup, search_for
from tests.designer.studio import CTRL, LEFT, PEOPLE, matching_job, node, wait_until

Key = Qt.Key


def feeders(studio):
    return {node.id: node.inputs.get("in") for node in studio.job.nodes}


def none_covers_another(studio):
    areas = [card.sceneBoundingRect() for card in studio.canvas.cards.values()]
    return not any(one.intersects(other) for one, other in combinations(areas, 2))


def test_dropped_files_become_inputs_and_jobs_open(studio):
    studio.open([], variables={"inner": "inner"})
    (studio.folder / "in").mkdir()
    paths = [studio.folder / name for name in ("in/Q1 v2.1 ${x}.CSV", "~draft.csv", "people.csv")]
    for path in paths:
        path.write_text(PEOPLE)
    drop(studio, files(*paths, studio.folder / "letter.docx", studio.folder / "in"), at(studio, 0, 0))
    assert {node.id: node.settings["path"] for node in studio.job.nodes} == {
        "Q1 v2_1 ${x}": "in/Q1 v2.1 $${x}.CSV",
        "~draft": "./~draft.csv",
        "people": "people.csv",
    }
    message = studio.window.statusBar().currentMessage()
    assert message.startswith("'letter.docx' is not a kind of file") and message.endswith("1 more could not be added.")
    assert studio.document.undo_stack.count() == 1 and none_covers_another(studio)
    studio.settle()
    assert {studio.status(name).state for name in studio.job.ids} == {"ready"}
    drop(studio, files(studio.folder / "people.xlsx"), at(studio, 300, 0))
    assert studio.job.node("people_2").type == "excel_input"
    link = QMimeData()
    link.setUrls([QUrl("https://example.org/people.csv")])
    assert not hover(studio, link, at(studio, 0, 0))

    outer, inner = studio.tab, studio.folder / "inner.dfjob"
    file.save(Job(), inner)
    studio.canvas.add_node("embedded_job", (600, 0))
    studio.press(Key.Key_Return, CTRL)
    assert "names no job yet" in studio.window.statusBar().currentMessage()
    studio.change("embedded_job", path="${inner}.dfjob")
    studio.press(Key.Key_Return, CTRL)
    assert studio.document.path == inner and studio.window.tabs.count() == 2
    studio.window.tabs.setCurrentWidget(outer)
    drop(studio, files(inner), at(studio, 0, 0))
    wait_until(lambda: studio.document.path == inner)


def test_a_loose_wire_or_tab_searches_for_the_next_node(studio):
    studio.open(matching_job()[:3])
    stack = studio.document.undo_stack
    studio.drag(studio.point("groups", out="out"), at(studio, 620, 121))
    assert popup().found[0] == "surviving_record" and "text_input" not in popup().found
    QTest.keyClick(popup().search, Key.Key_Escape)
    assert not QApplication.activePopupWidget() and stack.count() == 0
    studio.drag(studio.point("groups", out="out"), at(studio, 620, 121))
    search_for("csv")
    assert feeders(studio)["text_output"] == "groups" and studio.job.layout["text_output"] == (620, 100)

    studio.canvas.select(["read"])
    studio.press(Key.Key_Tab)
    search_for("vlookup merge join")
    assert studio.job.node("join").inputs == {"left": "read"} and none_covers_another(studio)
    studio.drag(studio.point("join", into="right"), at(studio, 150, 171))
    assert popup().found[0] == "text_input" and "text_output" not in popup().found
    QTest.keyClick(popup().search, Key.Key_Down)
    search_for("")
    assert studio.job.node("join").inputs == {"left": "read", "right": "excel_input"}

    QTest.mouseDClick(studio.viewer.viewport(), LEFT, pos=at(studio, 500, -60))
    search_for("no such thing")
    assert popup().summary.text() == "No node matches."
    popup().close()
    assert stack.count() == 3
    studio.assert_canvas_shows_job()


def test_a_node_dropped_on_a_wire_goes_into_it(studio):
    frames = [{"x": -20, "y": -40, "width": 610, "height": 140}]
    studio.open([*matching_job(), node("loose", "sort")], frames=frames)
    first, wire = studio.job, Wire(Source("codes"), "groups")
    hover(studio, node_type("text_output"), middle_of(studio, wire))
    assert not studio.canvas.drawing.wires[wire].is_lit
    hover(studio, node_type("filter"), middle_of(studio, wire))
    assert studio.canvas.drawing.wires[wire].is_lit
    drop(studio, node_type("filter"), middle_of(studio, wire))
    assert (feeders(studio)["filter"], feeders(studio)["groups"]) == ("codes", "filter")
    assert [studio.job.layout[name] for name in ("codes", "filter", "groups", "write")] == [
        (x, 0) for x in (200, 400, 600, 800)
    ]
    assert studio.job.frames[0].width == 810

    studio.canvas.fit()
    wire, surface = Wire(Source("read"), "codes"), studio.viewer.viewport()
    end = middle_of(studio, wire)
    QTest.mousePress(surface, LEFT, pos=studio.point("loose"))
    QTest.mouseMove(surface, end)
    assert studio.canvas.drawing.wires[wire].is_lit
    QTest.mouseRelease(surface, LEFT, pos=end)
    assert (feeders(studio)["loose"], feeders(studio)["codes"]) == ("read", "loose") and none_covers_another(studio)

    studio.canvas.fit()
    wired = feeders(studio)
    studio.drag(studio.point("loose"), middle_of(studio, Wire(Source("groups"), "write")))
    assert feeders(studio) == wired
    studio.click(middle_of(studio, Wire(Source("filter"), "groups")))
    studio.press(Key.Key_Tab)
    search_for("distinct")
    assert (feeders(studio)["distinct"], feeders(studio)["groups"]) == ("filter", "distinct")
    for _ in range(4):
        studio.press(Key.Key_Z, CTRL)
    assert studio.job == first
