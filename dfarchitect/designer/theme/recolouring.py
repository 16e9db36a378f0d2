"""After a change of theme, exchanges the shades that list items and text formats were given under the other one."""

from collections.abc import Iterator
from functools import cache

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QBrush, QColor, QSyntaxHighlighter, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from dfarchitect.designer.theme.colours import Colour, named_colours

_ROLES = (Qt.ItemDataRole.ForegroundRole, Qt.ItemDataRole.BackgroundRole)


def recolour(widget: QWidget) -> None:
    if isinstance(widget, QTreeWidget):
        with QSignalBlocker(widget):  # A new colour is no edit.
            for entry in _descendants(widget.invisibleRootItem()):
                for column in range(entry.columnCount()):
                    for role in _ROLES:
                        if shade := _exchanged(entry.data(column, role)):
                            entry.setData(column, role, QBrush(shade))
    elif isinstance(widget, QListWidget):
        with QSignalBlocker(widget):
            for item in map(widget.item, range(widget.count())):
                for role in _ROLES:
                    if shade := _exchanged(item.data(role)):
                        item.setData(role, QBrush(shade))
    elif isinstance(widget, QPlainTextEdit | QTextEdit):
        with QSignalBlocker(widget):
            _recolour_text(widget)


def _recolour_text(box: QPlainTextEdit | QTextEdit) -> None:
    for highlighter in box.findChildren(QSyntaxHighlighter):
        highlighter.rehighlight()
    marks = box.extraSelections()
    for mark in marks:
        mark.format = _exchanged_format(mark.format)
    box.setExtraSelections(marks)
    if box.isReadOnly():
        cursor = QTextCursor(box.document())
        cursor.beginEditBlock()
        for start, length, look in list(_runs(box.document())):
            cursor.setPosition(start)
            cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(_exchanged_format(look))
        cursor.endEditBlock()


def _descendants(parent: QTreeWidgetItem) -> Iterator[QTreeWidgetItem]:
    for child in map(parent.child, range(parent.childCount())):
        yield child
        yield from _descendants(child)


def _runs(document: QTextDocument) -> Iterator[tuple[int, int, QTextCharFormat]]:
    for block in map(document.findBlockByNumber, range(document.blockCount())):
        for run in block.textFormats():
            yield block.position() + run.start, run.length, QTextCharFormat(run.format)


def _exchanged_format(look: QTextCharFormat) -> QTextCharFormat:
    changed = QTextCharFormat(look)
    if shade := _exchanged(look.foreground()):
        changed.setForeground(shade)
    if shade := _exchanged(look.background()):
        changed.setBackground(shade)
    if shade := _exchanged(look.underlineColor()):
        changed.setUnderlineColor(shade)
    return changed


def _exchanged(paint: object) -> QColor | None:
    old = paint.color() if isinstance(paint, QBrush) else paint
    colour = _by_other_shade(Colour.is_dark).get(old.name()) if isinstance(old, QColor) else None
    return colour.now if colour else None


@cache
def _by_other_shade(is_dark: bool) -> dict[str, Colour]:
    return {colour.light if is_dark else colour.dark: colour for colour in reversed(named_colours())}
