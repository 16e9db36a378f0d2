"""The widgets of a form, laid out for the values that a draft has now: labels, editors, help and errors."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractButton,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.designer import theme
from dfarchitect.designer.forms.draft import Draft
from dfarchitect.designer.forms.editors import (
    ChoiceEditor,
    FlagEditor,
    LinesEditor,
    PathEditor,
    TextEditor,
    as_text,
    can_show,
)
from dfarchitect.designer.forms.expression_editor import ExpressionEditor
from dfarchitect.designer.forms.grid_editor import GridEditor, is_grid
from dfarchitect.designer.forms.list_rows import ListRows, is_wide
from dfarchitect.designer.plain_text import label, tooltip
from dfarchitect.designer.wording import prose
from dfarchitect.errors import SettingPath
from dfarchitect.node.spec import SettingSpec, labelled_place

LABEL_WIDTH = 132
LABEL_GAP = 8
_INNER_LABEL_WIDTH = 96
Change = Callable[[], SettingPath | None]
"""Adds, moves or removes something in the draft, and gives the place to put the cursor."""


def caption(text: str, width: int = LABEL_WIDTH) -> QLabel:
    made = label(text, wrap=True)
    made.setFixedWidth(width)
    made.setAlignment(Qt.AlignmentFlag.AlignTop)
    made.setContentsMargins(0, 3, 0, 0)
    return made


class Page(QWidget):
    exposed = Signal()
    """A list is being painted that has not built all its entries."""

    def __init__(
        self,
        parent: QWidget,
        draft: Draft,
        folder: Path,
        enter: Callable[[SettingPath, Any], None],
        restructure: Callable[[SettingPath, Change], None],
        unfolded: bool,
    ) -> None:
        # Containers are made in their parents, since Qt styles all that is in one anew whenever it moves.
        super().__init__(parent)
        self.draft, self.restructure, self.unfolded = draft, restructure, unfolded
        self._folder, self._enter = folder, enter
        self.editors: dict[SettingPath, QWidget] = {}
        self.errors: dict[SettingPath, QLabel] = {}
        self.add_buttons: dict[SettingPath, QAbstractButton] = {}
        self.remove_buttons: dict[SettingPath, QAbstractButton] = {}
        self.move_buttons: dict[tuple[SettingPath, int], QAbstractButton] = {}
        self.long_lists: list[ListRows] = []
        self.more: QToolButton | None = None
        members = draft.spec.members
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 6, 0)
        layout.setSpacing(10)
        layout.addWidget(self._rows(self, [m for m in members if not m.rare], (), self.unknown(draft.spec, ())))
        if rare := [member for member in members if member.rare]:
            self.more = QToolButton()
            self.more.setText("More options")
            self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self.more.setAutoRaise(True)
            self.more.clicked.connect(self._toggle)
            self._rare = self._rows(self, rare, (), [])
            layout.addWidget(self.more)
            layout.addWidget(self._rare)
            self.unfold(unfolded)
        layout.addStretch(1)

    def unfold(self, unfolded: bool) -> None:
        if self.more:
            self.unfolded = unfolded
            self.more.setIcon(theme.icon("unfolded" if unfolded else "folded"))
            self._rare.setVisible(unfolded)

    def tab_stops(self) -> list[QWidget]:
        """In reading order, which is that of the layouts."""
        return list(_stops_in(self.layout()))

    def editor(self, parent: QWidget, spec: SettingSpec, place: SettingPath) -> QWidget:
        value, report = self.draft.shown(place), partial(self._enter, place)
        editor: QWidget
        if not can_show(spec, value):
            return self.kept(place)
        match spec.kind:
            case "group":
                return self._rows(parent, list(spec.members), place, self.unknown(spec, place))
            case "list" if is_grid(spec, value):
                editor = GridEditor(value, report)
            case "list":
                return ListRows(parent, self, spec, place, value if isinstance(value, list) else [])
            case "flag":
                editor = FlagEditor(spec, value, report)
            case "choice" | "column":
                editor = ChoiceEditor(spec, value, report)
            case "expression":
                aggregates = bool(spec.formula and spec.formula.aggregates)
                editor = ExpressionEditor(value, report, 4 if len(place) == 1 else 1, aggregates=aggregates)
            case "path":
                editor = PathEditor(spec, value, report, self._folder)
            case "text" if spec.many_lines:
                editor = LinesEditor(value, report, 7 if len(place) == 1 else 2)
            case _:
                editor = TextEditor(spec, value, report)
        for part in filter(None, (editor, editor.focusProxy())):
            part.setAccessibleName(labelled_place(self.draft.spec, place))
            part.setAccessibleDescription(prose(spec.help))
        editor.setToolTip(tooltip(prose(spec.help)))
        self.editors[place] = editor
        return editor

    def error(self, place: SettingPath) -> QLabel:
        error = self.errors[place] = label(role="error", wrap=True)
        error.hide()
        return error

    def kept(self, place: SettingPath, prefix: str = "") -> QWidget:
        """A value that no editor fits. It stays as it is unless the user removes it."""
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(prefix + as_text(self.draft.get(place))[:200], wrap=True), 1)
        if isinstance(place[-1], str):  # An entry of a list has its button already.
            layout.addWidget(self.remove_button(place, "Remove this value"))
        return row

    def unknown(self, spec: SettingSpec, place: SettingPath) -> list[str]:
        written, known = self.draft.get(place), [member.name for member in spec.members]
        return [name for name in written if name not in known] if isinstance(written, dict) else []

    def remove_button(self, place: SettingPath, hint: str) -> QToolButton:
        def remove() -> SettingPath | None:
            """The cursor stays in that part of the list, which may be far from its top."""
            self.draft.remove(place)
            left, index = self.draft.get(place[:-1]), place[-1]
            return (*place[:-1], min(index, len(left) - 1)) if isinstance(index, int) and left else None

        button = self.remove_buttons[place] = self.button("remove", hint, place, remove)
        return button

    def button(self, icon: str, hint: str, place: SettingPath, change: Change) -> QToolButton:
        """It changes the entry at `place`."""
        button = QToolButton()
        button.setIcon(theme.icon(icon))
        button.setAutoRaise(True)
        button.setToolTip(tooltip(hint))
        button.setAccessibleName(hint)
        button.clicked.connect(lambda: self.restructure(place[:-1], change))
        return button

    def _toggle(self) -> None:
        self.unfold(not self.unfolded)

    def _rows(self, parent: QWidget, members: list[SettingSpec], place: SettingPath, unknown: list[str]) -> QWidget:
        group = QWidget(parent)
        grid = QGridLayout(group)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(LABEL_GAP)
        grid.setVerticalSpacing(6 if place else 10)
        grid.setColumnStretch(1, 1)
        width = _INNER_LABEL_WIDTH if place else LABEL_WIDTH
        # Later entries of a list repeat the first one's settings, and need not repeat their help.
        is_first = not any(isinstance(part, int) and part for part in place)

        def add_row(title: str, *parts: QWidget) -> None:
            row = grid.rowCount()
            grid.addWidget(caption(title, width), row, 0)
            grid.addLayout(_stacked(*parts), row, 1)

        for member in members:
            at = (*place, member.name)
            editor, error = self.editor(group, member, at), self.error(at)
            helps = [label(prose(member.help), "help", wrap=True)] if member.help and is_first else []
            for line in helps if member.item else ():
                line.setContentsMargins(0, 3, 0, 2)
            if member.item and is_wide(member):
                add_row(member.label, *helps)
                grid.addLayout(_stacked(editor, error), grid.rowCount(), 0, 1, 2)
            elif member.item:
                add_row(member.label, *helps, editor, error)
            else:
                add_row("" if isinstance(editor, FlagEditor) else member.label, editor, error, *helps)
        for name in unknown:
            add_row(name, self.kept((*place, name)), self.error((*place, name)))
        return group


def _stops_in(layout: QLayout | None) -> Iterator[QWidget]:
    if layout is None:
        return
    order = list(range(layout.count()))
    if isinstance(layout, QGridLayout):  # A long list's entries are added in the order in which they were seen.
        order.sort(key=lambda index: layout.getItemPosition(index)[0])
    for item in filter(None, map(layout.itemAt, order)):
        widget = item.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        else:
            yield from _stops_in(widget.layout() if widget else item.layout())


def _stacked(*parts: QWidget) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(2)
    for part in parts:
        layout.addWidget(part)
    return layout
