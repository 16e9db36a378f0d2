"""A list in a form: a row or a card for each entry, the buttons that change the list, and help for its columns."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.forms.editors import can_show
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.wording import prose
from dfarchitect.errors import SettingPath
from dfarchitect.node.spec import SettingSpec, all_specs

if TYPE_CHECKING:
    from dfarchitect.designer.forms.page import Page

_COLUMNS_BESIDE_A_LABEL = 4
_ARROW_WIDTH = 18
_WIDEST_CHOICE = 26
_MOST_BUILT_AT_ONCE = 12
_MOST_BUILT_IN_A_TURN = 6
_SPACING = 4


def is_wide(spec: SettingSpec) -> bool:
    """Whether it holds a table that needs the whole width of the form."""
    rows = (one.item for one in all_specs(spec) if one.item and _is_flat(one.item))
    return any(len(row.members) > _COLUMNS_BESIDE_A_LABEL or _is_rule(row) for row in rows)


class ListRows(QWidget):
    """A long list only keeps room for most entries, and builds each when it comes into view or gets the cursor."""

    def __init__(
        self, parent: QWidget, page: "Page", spec: SettingSpec, place: SettingPath, entries: Sequence[Any]
    ) -> None:
        super().__init__(parent)
        item = spec.item
        assert item is not None
        self._page, self._item, self._noun = page, item, _noun(spec)
        self._place, self._count = place, len(entries)
        self._unbuilt = set(range(len(entries)))
        self._built: dict[int, list[QWidget]] = {}
        """By entry, its first widget and its error."""
        self._room = 0
        """The height that is kept for an entry."""
        self._width = len(item.members) if _is_flat(item) else 1
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(_SPACING)
        grid.setColumnStretch(0, 1)
        has_columns = bool(_is_flat(item) and entries)
        for column, member in enumerate(item.members if has_columns else ()):
            heading = label("" if member.kind == "flag" else member.label)
            grid.addWidget(heading, 0, column)
            grid.setColumnStretch(column, _share_of_width(member, item))
        # Tab comes into a list at either end.
        self._build(range(self._count) if self._count <= _MOST_BUILT_AT_ONCE else (0, 1, self._count - 1))
        if self._unbuilt:
            page.long_lists.append(self)
            cells = filter(None, (grid.itemAtPosition(_row_of(1), column) for column in range(self._width + 1)))
            self._room = max(cell.sizeHint().height() for cell in cells) + _SPACING
            for index in self._unbuilt:
                grid.setRowMinimumHeight(_row_of(index), self._room)
        add = page.add_buttons[place] = QPushButton(theme.icon("add"), f"Add {self._noun}")
        add.setAutoDefault(False)
        add.clicked.connect(lambda: page.restructure(place, partial(page.draft.append, place)))
        grid.addWidget(add, grid.rowCount(), 0, 1, self._width, Qt.AlignmentFlag.AlignLeft)
        if has_columns and not any(isinstance(part, int) and part for part in place):
            grid.addWidget(_legend(item), grid.rowCount(), 0, 1, self._width + 1)

    def build_within(self, area: QRect) -> bool:
        """Some of the entries in an area of this widget: painting asks for the rest. False if all were there."""
        # The grid's `cellRect` is wrong once a label in it wraps, so the room is added up from the entries above.
        seen, bottom = [], 0
        for index in range(self._count):
            parts = [part.geometry() for part in self._built.get(index, ()) if part.isVisible()]
            top = bottom
            bottom = max(part.bottom() for part in parts) + 1 + _SPACING if parts else top + self._room
            if bottom >= area.top() and top <= area.bottom():
                seen.append(index)
        wanted = range(seen[0] - 1, seen[-1] + 2) if seen else ()  # With the next ones, for Tab to go to.
        return self._build([index for index in wanted if index in self._unbuilt][:_MOST_BUILT_IN_A_TURN])

    def build_at(self, place: SettingPath) -> bool:
        """The entry that holds a place, if one does, and those beside it. False if they were there."""
        depth = len(self._place)
        index = place[depth] if place[:depth] == self._place and len(place) > depth else None
        return isinstance(index, int) and self._build(range(index - 1, index + 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._unbuilt:
            self._page.exposed.emit()

    def _build(self, indexes: Iterable[int]) -> bool:
        wanted = sorted(self._unbuilt.intersection(indexes))
        if not wanted:
            return False
        known = len(self.children())
        self._grid.setEnabled(False)  # Or showing each widget would lay out the whole list.
        for index in wanted:
            self._unbuilt.remove(index)
            self._grid.setRowMinimumHeight(_row_of(index), 0)
            self._add_entry(at := (*self._place, index), _row_of(index))
            first = self._grid.itemAtPosition(_row_of(index), 0)
            self._built[index] = [part for part in (first and first.widget(), self._page.errors[at]) if part]
        if self.isVisible():  # Qt would show them later, and until then Tab would pass them by.
            for part in self.children()[known:]:
                if isinstance(part, QWidget) and part.property("role") != "error":
                    part.show()
        self._grid.setEnabled(True)
        self._grid.activate()
        self.update()
        return True

    def _add_entry(self, at: SettingPath, row: int) -> None:
        page, grid, item = self._page, self._grid, self._item
        entry, under = page.draft.shown(at), QVBoxLayout()
        grid.addLayout(under, row + 1, 0, 1, self._width)
        if _is_flat(item) and can_show(item, entry):
            may_be_tall = any(member.formula or member.many_lines for member in item.members)
            align = Qt.AlignmentFlag.AlignTop if may_be_tall else Qt.AlignmentFlag.AlignVCenter
            for column, member in enumerate(item.members):
                grid.addWidget(page.editor(self, member, (*at, member.name)), row, column, align)
            for name in page.unknown(item, at):
                under.addWidget(page.kept((*at, name), f"{name}: "))
        elif item.item or item.members:
            title = f"{self._noun.capitalize()} {int(at[-1]) + 1}"
            grid.addWidget(_card(title, page.editor(self, item, at)), row, 0, 1, self._width)
        else:
            grid.addWidget(page.editor(self, item, at), row, 0)
        grid.addLayout(self._buttons(at), row, self._width, Qt.AlignmentFlag.AlignTop)
        under.addWidget(page.error(at))

    def _buttons(self, place: SettingPath) -> QHBoxLayout:
        page, count, buttons = self._page, self._count, QHBoxLayout()
        buttons.setSpacing(0)
        for way, step in (("up", -1), ("down", 1)) if count > 1 else ():
            button = page.button(way, f"Move this {self._noun} {way}", place, partial(page.draft.move, place, step))
            button.setEnabled(0 <= int(place[-1]) + step < count)
            button.setFixedWidth(_ARROW_WIDTH)
            page.move_buttons[place, step] = button
            buttons.addWidget(button)
        buttons.addWidget(page.remove_button(place, f"Remove this {self._noun}"))
        return buttons


def _row_of(index: int) -> int:
    """Under the headings, each entry has a row of the grid, and one more for its error and its unknown values."""
    return 1 + 2 * index


def _is_flat(row: SettingSpec) -> bool:
    return bool(row.members) and not any(member.item or member.members for member in row.members)


def _is_rule(row: SettingSpec) -> bool:
    """An expression that shares its row with more than a name."""
    return len(row.members) > 2 and any(member.kind == "expression" for member in row.members)


def _noun(spec: SettingSpec) -> str:
    """What one entry is called: the label in the singular, if it is a plural."""
    if spec.label.endswith("s") and not spec.label.endswith("'s") and len(spec.label.split()) <= 2:
        singular = re.sub("(?<=ss)es$|s$", "", re.sub("ies$", "y", spec.label))
        return re.sub(r"^(?:added|removed|ignored|\w+'s) ", "", singular[0].lower() + singular[1:])
    return "column" if spec.item and spec.item.kind == "column" else "entry"


def _share_of_width(member: SettingSpec, row: SettingSpec) -> int:
    """About as many characters as the column should show."""
    if member.kind == "expression" or member.many_lines:
        return 45
    if member.kind == "flag":
        return 0
    if member.kind in ("integer", "number") or isinstance(member.default, int):
        return 8
    if member.choices and not member.choices.open:
        return min(max((len(text) for _, text in member.choices.options()), default=8), _WIDEST_CHOICE) + 3
    return 22 if member.required or _is_rule(row) or member.kind == "column" else 16


def _legend(row: SettingSpec) -> QLabel:
    lines = (f"<b>{html.escape(m.label)}:</b> {html.escape(prose(m.help))}" for m in row.members if m.help)
    legend = label(role="help", wrap=True)
    legend.setTextFormat(Qt.TextFormat.RichText)
    legend.setText("<br>".join(lines))
    return legend


def _card(title: str, content: QWidget) -> QFrame:
    card = QFrame()
    card.setProperty("role", "card")
    layout = QVBoxLayout(card)
    layout.setSpacing(2)
    layout.addWidget(label(title, "title"))
    layout.addWidget(content)
    return card
