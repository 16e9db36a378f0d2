import gc
import time
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer.canvas.connect_dialog import ConnectDialog
from dfarchitect.designer.canvas.picture import exporting
from dfarchitect.designer.canvas.wires import short_count
from dfarchitect.errors import UserError
from dfarchitect.job import file
from dfarchitect.job.annotations import MAX_NOTE_CHARACTERS
from dfarchitect.job.edits import Part
from dfarchitect.job.model import Job, Source, Wire
from tests.designer.gestures import at, grip_of, popup, title_of
from tests.designer.studio import CTRL, LEFT, matching_job, node, wait_until

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_deleting_disabling_and_duplicating(studio):
    studio.open(matching_job())
    canvas, stack = studio.canvas, studio.document.undo_stack
    canvas.select(["codes", "groups"])
    studio.press(Key.Key_Delete, CTRL)
    assert studio.job.wires() == [Wire(Source("read"), "write")]
    stack.undo()
    canvas.select(["groups"])
    studio.press(Key.Key_Delete)
    assert "Delete and Rejoin" in studio.window.statusBar().currentMessage()
    stack.undo()
    canvas.select(["codes"])
    studio.press(Key.Key_Delete, SHIFT)
    assert studio.job.ids == ["read"]
    stack.undo()

    menu = studio.right_click(studio.point("codes"))
    offered = {action.text().replace("&", ""): action for action in menu.actions()}
    assert {"Run Up To Here", "Delete and Rejoin", "Duplicate"} <= offered.keys()
    menu.close()
    offered["Disable"].trigger()
    assert studio.job.node("codes").disabled and canvas.cards["codes"].is_off
    QApplication.clipboard().setText("kept")
    studio.press(Key.Key_D, CTRL)
    assert studio.job.node("codes_2").disabled and QApplication.clipboard().text() == "kept"
    canvas.select(["codes", "codes_2"])
    studio.press(Key.Key_D, CTRL | SHIFT)
    assert not any(node.disabled for node in studio.job.nodes) and stack.count() == 3


def test_cancelling_panning_boxing_and_cutting(studio):
    studio.open(matching_job())
    canvas, surface, alt = studio.canvas, studio.viewer.viewport(), Qt.KeyboardModifier.AltModifier

    def drag(held, *points):
        QTest.mousePress(surface, LEFT, held, points[0])
        for point in points[1:]:
            QTest.mouseMove(surface, point)
        QTest.mouseRelease(surface, LEFT, held, points[-1])

    QTest.mousePress(surface, LEFT, pos=studio.point("read"))
    QTest.mouseMove(surface, QPoint(30, 30))
    studio.press(Key.Key_Escape)
    QTest.mouseRelease(surface, LEFT, pos=QPoint(30, 30))
    start = studio.point("codes")
    drag(alt, start, start + QPoint(40, 0))
    assert (studio.point("codes") - start - QPoint(40, 0)).manhattanLength() <= 1
    drag(SHIFT, at(studio, 700, 120), at(studio, 650, 40))
    assert canvas.selected_nodes() == ["read", "write"] and not studio.document.modified
    drag(alt | SHIFT, at(studio, 382, -30), at(studio, 382, 90), at(studio, 382, 100))
    assert [wire.node for wire in studio.job.wires()] == ["codes", "write"]
    studio.assert_canvas_shows_job()


def test_no_gesture_on_200_nodes_takes_long(studio):
    """The aim is 100 ms. The limit here leaves room for a slower machine, and still catches quadratic work."""
    studio.open([node("n0", "table_input"), *(node(f"n{at}", "filter", f"n{at - 1}") for at in range(1, 200))])
    canvas, job, stack = studio.canvas, studio.job, studio.document.undo_stack
    gestures = {
        "close": lambda: studio.document.replace(Job(), None),
        "open": lambda: studio.document.replace(job, None),
        "select": canvas.select_all,
        "drag": lambda: studio.drag(studio.point("n100"), studio.point("n100") + QPoint(0, 30)),
        "duplicate": canvas.commands.duplicate,
        "undo": stack.undo,
        "arrange": canvas.arrange,
        "status": lambda: studio.tab.statuses.set_running("n5"),
    }
    for name, perform in gestures.items():
        gc.collect()
        start = time.process_time()
        perform()
        studio.viewer.viewport().repaint()
        assert time.process_time() - start < 0.5, name
    assert stack.count() == 2


def test_notes_and_frames(studio):
    studio.open(matching_job())
    canvas, stack = studio.canvas, studio.document.undo_stack
    canvas.select(["codes"])
    studio.press(Key.Key_M, CTRL)
    editor = canvas.annotating.editor
    QTest.keyClicks(editor, "<b>${x}</b> &")
    QTest.keyClick(editor, Key.Key_Return)
    QTest.keyClicks(editor, "two")
    assert [note.text for note in studio.job.notes] == ["<b>${x}</b> &\ntwo"] and stack.count() == 1
    QTest.keyClick(editor, Key.Key_Escape)
    assert canvas.annotating.editor is None and studio.viewer.hasFocus()

    canvas.select_part(Part(frozenset({"codes", "groups"}), frozenset({0})))
    studio.press(Key.Key_G, CTRL)
    QTest.keyClicks(canvas.annotating.editor, "Match")
    QTest.keyClick(canvas.annotating.editor, Key.Key_Return)
    studio.window.menus.edit.colours.actions()[1].trigger()
    [frame], [note], before = canvas.drawing.frames, canvas.drawing.notes, studio.job
    assert (frame.annotation.title, frame.annotation.colour, stack.count()) == ("Match", "green", 3)
    studio.drag(title_of(studio, frame), title_of(studio, frame) + QPoint(0, 50))
    assert [y for _, y in studio.job.layout.values()] == [0, 50, 50, 0] and note.y() == before.notes[0].y + 50
    stack.undo()
    studio.drag(grip_of(studio, note), grip_of(studio, note) + QPoint(30, -200))
    assert (note.annotation.width, note.annotation.height) == (before.notes[0].width + 30, 40)
    studio.drag(at(studio, 480, 110), at(studio, 460, 40))  # Within a frame, a drag boxes in.
    assert canvas.selection() == Part(frozenset({"groups"}))

    studio.click(title_of(studio, frame))
    studio.press(Key.Key_C, CTRL)
    studio.press(Key.Key_V, CTRL)
    assert canvas.selection() == Part(frozenset({"codes_2", "groups_2"}), frozenset({1}), frozenset({1}))
    assert not frame.sceneBoundingRect().intersects(canvas.drawing.frames[1].sceneBoundingRect())
    canvas.select_part(Part(frames=frozenset({1})))
    studio.press(Key.Key_Delete)
    assert (len(studio.job.nodes), len(studio.job.notes), len(studio.job.frames)) == (6, 2, 1)

    canvas.fit()
    QTest.mouseDClick(studio.viewer.viewport(), LEFT, pos=title_of(studio, note))
    QTest.keyClick(canvas.annotating.editor, Key.Key_Home)
    canvas.annotating.editor.insertPlainText("word " * 2000)
    assert len(studio.job.notes[0].text) == MAX_NOTE_CHARACTERS and studio.job.notes[0].text.endswith("two")
    assert "at most 5,000" in studio.window.statusBar().currentMessage()
    stack.undo()
    assert canvas.annotating.editor is None
    studio.press(Key.Key_S, CTRL)
    assert file.load(studio.document.path) == studio.job
    studio.assert_canvas_shows_job()


def test_the_keyboard_alone(studio):
    studio.open([*matching_job(), node("order", "sort")])
    canvas, stack = studio.canvas, studio.document.undo_stack
    walked = []
    for key in (Key.Key_Right, Key.Key_Right, Key.Key_Right, Key.Key_Left, Key.Key_Down, Key.Key_PageDown):
        studio.press(key)
        walked += canvas.selected_nodes()
    assert walked == ["read", "codes", "groups", "codes", "order", "codes"]
    studio.press(Key.Key_Right, SHIFT)
    studio.press(Key.Key_Right, SHIFT)
    studio.press(Key.Key_Up, CTRL)
    assert [y for _, y in studio.job.layout.values()] == [0, -20, -20, -20, 100] and stack.count() == 1

    canvas.select(["order"])
    studio.press(Key.Key_J, CTRL)
    dialog = wait_until(lambda: studio.window.findChild(ConnectDialog))
    assert dialog.end.currentText() == "order"
    dialog.start.setCurrentText("read › rejects")
    QTest.keyClick(dialog.start, Key.Key_Return)
    assert studio.job.node("order").inputs == {"in": "read.rejects"}
    assert dialog.wires.item(0).text() == "read › rejects  →  order"
    dialog.start.setCurrentText("order")
    assert dialog.remark.text() == "This replaces the wire from read › rejects."
    dialog.add.click()
    assert "cycle" in dialog.error.text()
    dialog.remove.click()
    assert studio.job.node("order").inputs == {} and stack.count() == 3
    QTest.keyClick(dialog, Key.Key_Escape)

    QApplication.sendEvent(studio.viewer, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(1, 1), QPoint()))
    assert studio.window.menus.edit.configure in popup().actions() and canvas.selected_nodes() == ["order"]
    popup().close()
    studio.press(Key.Key_Backtab, SHIFT)
    assert not studio.viewer.hasFocus()
    studio.press(Key.Key_Escape)
    studio.press(Key.Key_Tab)
    assert not (studio.viewer.hasFocus() or QApplication.activePopupWidget() or canvas.selection())


def export(canvas, path):
    list(exporting(canvas, path))


def test_row_counts_zooming_and_pictures(studio):
    studio.open(matching_job(), notes=[{"x": 0, "y": 100, "text": "<i>a</i> & b"}])
    canvas, folder = studio.canvas, studio.folder
    assert {item.label for item in canvas.wire_items()} == {""}
    studio.tab.run()
    studio.settle()
    assert [item.label for item in canvas.wire_items()] == ["5", "5", "5"]
    studio.change("groups", conditions=[["City"]])
    assert [item.label for item in canvas.wire_items()] == ["5", "5", ""]
    studio.settle()

    export(canvas, folder / "plain.png")
    canvas.select(["write"])
    studio.press(Key.Key_2, CTRL)
    assert studio.viewer.zoom == pytest.approx(1.5)
    assert (studio.point("write") - studio.viewer.viewport().rect().center()).manhattanLength() < 4
    dialog = studio.window.menus.view.export_picture()
    dialog.fileSelected.emit(str(folder / "job.png"))
    dialog.reject()
    wait_until((folder / "job.png").exists)
    assert (folder / "job.png").read_bytes() == (folder / "plain.png").read_bytes()
    assert QImage(str(folder / "job.png")).size().toTuple() == (2 * (764 + 48), 2 * (180 + 48))
    assert canvas.selected_nodes() == ["write"]
    export(canvas, folder / "job.svg")
    assert {"codes", "Match Codes", "5"} <= {
        text.strip() for text in ElementTree.parse(folder / "job.svg").getroot().itertext()
    }
    export(canvas, folder / "job.pdf")
    assert (folder / "job.pdf").read_bytes().startswith(b"%PDF")
    for name, fault in (("job.bmp", "names no kind of picture"), ("absent/job.png", "Cannot save the picture")):
        with pytest.raises(UserError, match=fault):
            export(canvas, folder / name)


def test_a_short_count_never_overstates():
    counts = (0, 9_999, 10_000, 12_399, 999_999, 1_000_000, 1_250_000, 3 * 10**9)
    assert list(map(short_count, counts)) == ["0", "9,999", "10k", "12.3k", "999k", "1M", "1.2M", "3G"]
