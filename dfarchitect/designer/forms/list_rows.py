"""A list in a form: a row or a card for each entry, the buttons that change the list, and help for its columns."""

import html
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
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


def is_wide(spec: SettingSpec) -> bool:
    """Whether it holds a table that needs the whole width of the form."""
    rows = (one.item for one in all_specs(spec) if one.item and _is_flat(one.item))
    return any(len(row.members) > _COLUMNS_BESIDE_A_LABEL or _is_rule(row) for row in rows)


class ListRows(QWidget):
    def __init__(
        self, parent: QWidget, page: "Page", spec: SettingSpec, place: SettingPath, entries: Sequence[Any]
    ) -> None:
        super().__init__(parent)
        item = spec.item
        assert item is not None
        self._page, self._item, self._noun = page, item, _noun(spec)
        self._width = len(item.members) if _is_flat(item) else 1
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.setColumnStretch(0, 1)
        has_columns = bool(_is_flat(item) and entries)
        for column, member in enumerate(item.members if has_columns else ()):
            heading = label("" if member.kind == "flag" else member.label)
            grid.addWidget(heading, 0, column)
            grid.setColumnStretch(column, _share_of_width(member, item))
        for index, entry in enumerate(entries):
            self._add_entry((*place, index), entry, len(entries))
        add = page.add_buttons[place] = QPushButton(theme.icon("add"), f"Add {self._noun}")
        add.setAutoDefault(False)
        add.clicked.connect(lambda: page.restructure(place, partial(page.draft.append, place)))
        grid.addWidget(add, grid.rowCount(), 0, 1, self._width, Qt.AlignmentFlag.AlignLeft)
        if has_columns and not any(isinstance(part, int) and part for part in place):
            grid.addWidget(_legend(item), grid.rowCount(), 0, 1, self._width + 1)

    def _add_entry(self, at: SettingPath, entry: Any, count: int) -> None:
        page, grid, item, row = self._page, self._grid, self._item, self._grid.rowCount()
        if _is_flat(item) and can_show(item, entry):
            may_be_tall = any(member.formula or member.many_lines for member in item.members)
            align = Qt.AlignmentFlag.AlignTop if may_be_tall else Qt.AlignmentFlag.AlignVCenter
            for column, member in enumerate(item.members):
                grid.addWidget(page.editor(self, member, (*at, member.name)), row, column, align)
            for name in page.unknown(item, at):
                grid.addWidget(page.kept((*at, name), f"{name}: "), grid.rowCount(), 0, 1, self._width)
        elif item.item or item.members:
            title = f"{self._noun.capitalize()} {int(at[-1]) + 1}"
            grid.addWidget(_card(title, page.editor(self, item, at)), row, 0, 1, self._width)
        else:
            grid.addWidget(page.editor(self, item, at), row, 0)
        grid.addLayout(self._buttons(at, count), row, self._width, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(page.error(at), grid.rowCount(), 0, 1, self._width)

    def _buttons(self, place: SettingPath, count: int) -> QHBoxLayout:
        page, buttons = self._page, QHBoxLayout()
        buttons.setSpacing(0)
        for way, step in (("up", -1), ("down", 1)) if count > 1 else ():
            button = page.button(way, f"Move this {self._noun} {way}", place, partial(page.draft.move, place, step))
            button.setEnabled(0 <= int(place[-1]) + step < count)
            button.setFixedWidth(_ARROW_WIDTH)
            page.move_buttons[place, step] = button
            buttons.addWidget(button)
        buttons.addWidget(page.remove_button(place, f"Remove this {self._noun}"))
        return buttons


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
