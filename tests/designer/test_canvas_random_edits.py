"""Random edits of every kind, by real gestures wherever those are cheap."""

import random
from collections import Counter
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer.canvas.annotation_items import AnnotationItem
from dfarchitect.designer.canvas.drawing import part_of
from dfarchitect.designer.canvas.items import Piece
from dfarchitect.designer.canvas.wires import WireItem
from dfarchitect.job import edits, file
from dfarchitect.node.registry import node_types
from tests.designer.gestures import drop, files, grip_of, middle_of, node_type, title_of
from tests.designer.studio import CTRL, matching_job

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier
STEPS = 1_000
CROWDED = 22
ARROWS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down)
TITLES = {
    *("Add Node", "Add File", "Insert Node", "Connect", "Disconnect", "Move", "Resize", "Arrange", "Rename"),
    *("Add Note", "Add Frame", "Edit Note", "Edit Frame title", "Colour", "Disable", "Enable"),
    *("Cut", "Paste", "Duplicate", "Delete", "Delete and Rejoin", "Delete with Followers"),
}


class Monkey:
    def __init__(self, studio, seed):
        self.studio, self.canvas, self.chance = studio, studio.canvas, random.Random(seed)
        on_selection = partial(partial, self.press_on_selection)
        self.deletions = [on_selection(Key.Key_Delete, *held) for held in ((), (CTRL,), (SHIFT,))]
        self.deletions.append(on_selection(Key.Key_X, CTRL))
        self.moves = [
            *(self.drop_node, self.drop_file, self.drop_in_wire, self.drag_into_wire, self.pull_loose_wire, self.tab),
            *(self.wire, self.wire, self.wire, self.unwire, self.drag, self.nudge, self.resize, self.rename),
            *(self.write, self.colour, self.paste, self.canvas.arrange, *self.deletions),
            *(on_selection(key, CTRL) for key in (Key.Key_D, Key.Key_M, Key.Key_G)),
            *[on_selection(Key.Key_D, CTRL | SHIFT)] * 2,
        ]

    def act(self):
        self.canvas.fit()
        count = len(self.canvas.drawing.pieces())
        moves = self.deletions if count > CROWDED else self.moves if len(self.canvas.cards) > 2 else [self.drop_node]
        self.chance.choice(moves)()
        QApplication.processEvents()
        if popup := QApplication.activePopupWidget():
            popup.entries.setCurrentRow(self.chance.randrange(len(popup.found)))
            QTest.keyClick(popup.search, Key.Key_Return)
        if editor := self.canvas.annotating.editor:
            QTest.keyClicks(editor, self.chance.choice(("<a", "${", "ok")))
            QTest.keyClick(editor, Key.Key_Escape)

    def some(self, things):
        things = list(things)
        return self.chance.sample(things, min(1, len(things)))

    def anywhere(self):
        size = self.studio.viewer.viewport().size()
        return QPoint(self.chance.randrange(size.width()), self.chance.randrange(size.height()))

    def ports(self, side):
        ports = (port for card in self.canvas.cards.values() for port in getattr(card, side).values())
        return [self.studio.viewer.mapFromScene(port.scenePos()) for port in self.some(ports)]

    def annotations(self):
        return self.some(piece for piece in self.canvas.drawing.pieces() if isinstance(piece, AnnotationItem))

    def select(self):
        pieces = self.canvas.drawing.pieces()
        self.canvas.select_part(part_of(self.chance.sample(pieces, min(len(pieces), self.chance.choice((1, 1, 3))))))

    def press_on_selection(self, *keys):
        self.select()
        self.studio.press(*keys)

    def drop_node(self):
        drop(self.studio, node_type(self.chance.choice(sorted(node_types()))), self.anywhere())

    def drop_file(self):
        drop(self.studio, files(self.studio.folder / "people.csv"), self.anywhere())

    def drop_in_wire(self):
        for wire in self.some(self.studio.job.wires()):
            drop(self.studio, node_type("filter"), middle_of(self.studio, wire))

    def drag_into_wire(self):
        for name in self.some(filter(self.canvas.adding.is_loose, self.canvas.cards)):
            for wire in self.some(self.studio.job.wires()):
                self.studio.drag(self.studio.point(name), middle_of(self.studio, wire))

    def pull_loose_wire(self):
        for start in self.ports(self.chance.choice(("ins", "outs"))):
            self.studio.drag(start, self.anywhere())

    def tab(self):
        self.press_on_selection(Key.Key_Tab)

    def wire(self):
        for ends in zip(self.ports("outs"), self.ports("ins"), strict=False):
            self.studio.drag(*self.chance.sample(ends, 2))

    def unwire(self):
        for wire in self.some(self.studio.job.wires()):
            self.studio.drag(self.studio.point(wire.node, into=wire.port), QPoint(2, 2))

    def drag(self):
        self.select()
        for piece in self.some(self.canvas.drawing.pieces(self.canvas.selection())):
            self.studio.drag(title_of(self.studio, piece), self.anywhere())

    def nudge(self):
        self.press_on_selection(self.chance.choice(ARROWS), self.chance.choice((CTRL, CTRL | SHIFT, SHIFT)))

    def resize(self):
        for item in self.annotations():
            self.studio.drag(grip_of(self.studio, item), self.anywhere())

    def rename(self):
        old, new = self.chance.choice(self.studio.job.ids), f"n{self.chance.randrange(9)}"
        self.canvas.edit("Rename", lambda job: edits.rename_node(job, old, new))

    def write(self):
        for item in self.annotations():
            self.canvas.select_part(part_of([item]))
            self.studio.press(Key.Key_Return)

    def colour(self):
        self.canvas.select_part(part_of(self.annotations()))
        self.chance.choice(self.studio.window.menus.edit.colours.actions()).trigger()

    def paste(self):
        self.press_on_selection(Key.Key_C, CTRL)
        self.studio.press(Key.Key_V, CTRL)


def assert_nothing_is_stray(studio):
    drawing, shown = studio.canvas.drawing, studio.viewer.scene().items()
    assert {item for item in shown if isinstance(item, Piece | WireItem)} == {
        *drawing.pieces(),
        *drawing.wires.values(),
    }
    for item in drawing.wires.values():
        assert item.isVisible() and not item.is_lit
        assert (item.path().pointAtPercent(0) - item.output_port.scenePos()).manhattanLength() < 0.01
        assert (item.path().currentPosition() - item.input_port.scenePos()).manhattanLength() < 0.01


def test_canvas_and_job_stay_equal_and_undoing_all_gives_the_first_job(studio):
    studio.open(
        matching_job(), notes=[{"x": 0, "y": 120, "text": "First"}], frames=[{"x": 180, "y": -40, "height": 130}]
    )
    # A check may change ports, so it comes at set steps and not whenever the worker answers.
    check, studio.tab.checker.check = studio.tab.checker.check, lambda: None
    monkey, stack = Monkey(studio, seed=10), studio.document.undo_stack
    history, done = [studio.job], Counter()
    while done.total() < STEPS:
        index, luck = stack.index(), monkey.chance.random()
        if luck < 0.3:
            title, key = ("Undo", Key.Key_Z) if luck < 0.18 else ("Redo", Key.Key_Y)
            studio.press(key, CTRL)
        else:
            monkey.act()
            assert stack.index() in (index, index + 1), "One gesture made several steps."
            if stack.index() > index:
                title, history[index + 1 :] = stack.text(index), [studio.job]
        if stack.index() != index:
            done[title] += 1
            if done.total() % 50 == 0:
                check()
                studio.settle()
        assert studio.job == history[stack.index()]
        studio.assert_canvas_shows_job()
        assert_nothing_is_stray(studio)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert done.keys() >= TITLES | {"Undo", "Redo"}
    assert file.loads(file.dumps(studio.job)) == studio.job
    while stack.canUndo():
        stack.undo()
        assert studio.job == history[stack.index()]
    assert studio.job == history[0] and not studio.document.modified
    studio.assert_canvas_shows_job()
    assert_nothing_is_stray(studio)
