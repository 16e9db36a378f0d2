"""Opens the form of every node, with the settings of the first example that uses it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from dfarchitect.designer.forms.list_rows import is_wide
from dfarchitect.examples import copy_examples, shipped_examples
from dfarchitect.job import edits
from dfarchitect.node.registry import node_types

ROOM = (1366, 768 - 80)


def nodes_by_example():
    left = set(node_types())
    for name, job in shipped_examples().items():
        firsts = {node.type: node.id for node in reversed(job.nodes) if node.type in left}
        left -= firsts.keys()
        if firsts:
            yield name, list(firsts.values())
    assert not left


def faults_of(dialog):
    dialog.form.page.unfold(True)
    dialog.resize(1040 if is_wide(dialog.draft.spec) else dialog.width(), min(dialog.height(), ROOM[1]))
    for _ in range(5):  # Each round lays out one more level.
        QApplication.processEvents()
    least = dialog.minimumSizeHint()
    if least.width() > ROOM[0] or least.height() > ROOM[1] or dialog.height() > dialog.screen().size().height():
        yield "larger than the screen"
    if dialog.form.horizontalScrollBar().maximum():
        yield "scrolls sideways"
    for widget in (widget for widget in dialog.findChildren(QWidget) if widget.isVisible()):
        if isinstance(widget, QLabel) and widget.text():
            need = widget.heightForWidth(widget.width()) if widget.wordWrap() else widget.sizeHint().height()
            words = widget.text().split() if widget.wordWrap() else [widget.text()]
            widest = max(map(widget.fontMetrics().horizontalAdvance, words))
            if need > widget.height() or (widest > widget.width() and widget.textFormat() == Qt.TextFormat.PlainText):
                yield f"clipped: {widget.text()}"
        elif isinstance(widget, QAbstractButton) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            if widget.text() and widget.sizeHint().width() > widget.width():
                yield f"clipped: {widget.text()}"
            if not (widget.text() or widget.accessibleName()):
                yield "a button without a name"
    stops = dialog.form.page.tab_stops()
    if missed := [
        at
        for at, editor in dialog.form.editors.items()
        if (editor.focusProxy() or editor) not in stops and editor not in stops
    ]:
        yield f"out of Tab's reach: {missed}"
    yield from (f"no name: {place}" for place, editor in dialog.form.editors.items() if not editor.accessibleName())


def test_no_form_is_clipped_or_unlabelled_and_ok_changes_nothing_with_or_without_columns(studio):
    copy_examples(studio.folder)
    faults = {}
    for name, ids in nodes_by_example():
        studio.load(studio.folder / f"{name}.dfjob")
        for node_id in ids:
            dialog = studio.configure(node_id)
            faults[name, node_id] = [*faults_of(dialog), *filter(None, (e.text() for e in dialog.form.errors.values()))]
            dialog.accept() if studio.job.node(node_id).settings else dialog.reject()
        assert not studio.document.modified, name

        studio.document.edit("Unwire", unwired := edits.disconnect(studio.job, *studio.job.wires()))
        studio.settle()
        for node_id in ids:
            studio.tab.configure(node_id).accept()
        assert studio.job == unwired, name
    assert "\n".join(f"{form}: {fault}" for form, found in faults.items() for fault in found) == ""
