"""A form generated from a settings spec. It edits a draft, and is built anew when a list changes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QAbstractButton,
    QFormLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.columns import name_key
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
    literal,
)
from dfarchitect.designer.forms.expression_editor import ExpressionEditor
from dfarchitect.designer.forms.grid_editor import GridEditor, is_grid
from dfarchitect.designer.plain_text import label, tooltip
from dfarchitect.designer.wording import explained, prose
from dfarchitect.errors import Problem, SettingPath
from dfarchitect.node.settings import OWN_OUTPUT
from dfarchitect.node.spec import SettingSpec, all_specs, spec_at

LABEL_WIDTH = 110
LABEL_GAP = 8
_COLUMNS_BESIDE_A_LABEL = 6
_ARROW_WIDTH = 18


def is_wide(spec: SettingSpec) -> bool:
    """Whether it holds a table that needs the whole width of the form."""
    rows = (one.item for one in all_specs(spec) if one.item)
    return any(len(row.members) > _COLUMNS_BESIDE_A_LABEL or _is_rule(row) for row in rows)


def _is_rule(row: SettingSpec) -> bool:
    """An expression that shares its row with more than a name."""
    return len(row.members) > 2 and any(member.kind == "expression" for member in row.members)


class Form(QScrollArea):
    edited = Signal()

    def __init__(self, draft: Draft, folder: Path) -> None:
        super().__init__()
        self._draft, self._folder = draft, folder
        self._columns: Mapping[str, Sequence[str]] = {}
        self._options: Mapping[str, Sequence[tuple[Any, str]]] = {}
        self._unfolded = any(member.rare and member.name in draft.values for member in draft.spec.members)
        self.more: QToolButton | None = None
        self.editors: dict[SettingPath, QWidget] = {}
        self.errors: dict[SettingPath, QLabel] = {}
        self.add_buttons: dict[SettingPath, QAbstractButton] = {}
        self.remove_buttons: dict[SettingPath, QAbstractButton] = {}
        self.move_buttons: dict[tuple[SettingPath, int], QAbstractButton] = {}
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rebuild()

    def rebuild(self, focus: SettingPath | None = None) -> None:
        scrolled = self.verticalScrollBar().value()
        self.editors, self.errors, self.add_buttons, self.remove_buttons, self.move_buttons = {}, {}, {}, {}, {}
        if old := self.takeWidget():
            old.deleteLater()  # One of its buttons may be what called us.
        page = self._group(self._draft.spec, ())
        page.setContentsMargins(0, 0, 6, 0)
        self.setWidget(page)
        self.offer(self._columns, self._options)
        self.verticalScrollBar().setValue(scrolled)
        if focus is not None:
            self.focus_on(focus)

    def focus_on(self, place: SettingPath) -> None:
        """Put the cursor in the first editor at or under a place."""
        if editor := next((e for at, e in self.editors.items() if at[: len(place)] == place), None):
            editor.setFocus()
            QTimer.singleShot(0, editor, lambda: self.ensureWidgetVisible(editor))

    def offer(self, columns: Mapping[str, Sequence[str]], options: Mapping[str, Sequence[tuple[Any, str]]]) -> None:
        """Columns by port, and other choices by the name of their setting."""
        # A half-filled row makes the node's own columns unknown just when they are wanted.
        own = columns.get(OWN_OUTPUT) or self._columns.get(OWN_OUTPUT) or columns.get("in", ())
        self._columns, self._options = {**columns, OWN_OUTPUT: own}, options
        for place, editor in self.editors.items():
            spec = spec_at(self._draft.spec, place)
            if isinstance(editor, ChoiceEditor) and spec.column_of:
                editor.offer_columns(self._columns.get(spec.column_of.port, ()))
            elif isinstance(editor, ExpressionEditor) and spec.formula:
                given = columns.get(spec.formula.port, ())
                editor.offer_columns([*dict.fromkeys([*given, *self._columns_above(place)])])
            elif isinstance(editor, ChoiceEditor) and options.get(spec.name):
                editor.offer(options[spec.name])

    def show_problems(self, problems: Iterable[Problem]) -> list[Problem]:
        """Write each beside its field, and return those that belong to none."""
        lines: dict[SettingPath, list[str]] = {}
        homeless, problems = [], list(problems)
        for at, editor in self.editors.items():
            if isinstance(editor, ExpressionEditor):
                editor.mark(problem.message for problem in problems if problem.setting == at)
        for problem in problems:
            place = problem.setting
            while place and place not in self.errors:
                place = place[:-1]
            if place and self.more and not self._unfolded and spec_at(self._draft.spec, place[:1]).rare:
                self.more.click()
            if place:
                lines.setdefault(place, []).append(
                    explained(Problem(problem.message, None, problem.setting[len(place) :]))
                )
            else:
                homeless.append(problem)
        for place, error in self.errors.items():
            error.setText("\n".join(lines.get(place, ())))
            error.setVisible(place in lines)
        return homeless

    def _columns_above(self, place: SettingPath) -> list[str]:
        """The columns that earlier rows of a list of `columns` define."""
        rows = range(int(place[1])) if place[0] == "columns" else ()
        return [name for row in rows if (name := as_text(self._draft.get(("columns", row, "name"))).strip())]

    def _editor(self, spec: SettingSpec, place: SettingPath) -> QWidget:
        value, report = self._draft.shown(place), partial(self._set, place)
        editor: QWidget
        if not can_show(spec, value):
            return self._kept(place)
        match spec.kind:
            case "group":
                return self._group(spec, place)
            case "list" if is_grid(spec, value):
                editor = GridEditor(value, report)
            case "list":
                return self._list(spec, place, value if isinstance(value, list) else [])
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
                editor = LinesEditor(value, report)
            case _:
                editor = TextEditor(spec, value, report)
        editor.setAccessibleName(spec.label or spec.kind)
        editor.setToolTip(tooltip(prose(spec.help)))
        self.editors[place] = editor
        return editor

    def _group(self, spec: SettingSpec, place: SettingPath) -> QWidget:
        group = QWidget()
        layout = QFormLayout(group)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setHorizontalSpacing(LABEL_GAP)
        layout.setVerticalSpacing(10)
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

        def add_row(title: str, *parts: QWidget) -> None:
            caption = label(title)
            caption.setMinimumWidth(0 if place else LABEL_WIDTH)
            layout.addRow(caption, _stacked(*parts))

        folded: list[int] = []
        for member in spec.members:
            if member.rare and not place:
                if not folded:
                    layout.addRow(self._more_button(layout, folded))
                folded.append(layout.rowCount())
            at = (*place, member.name)
            editor = self._editor(member, at)
            helps = [label(prose(member.help), "help", wrap=True)] if member.help else []
            if member.item and is_wide(member):
                heading = QHBoxLayout()
                heading.setSpacing(2 * LABEL_GAP)
                heading.setContentsMargins(0, 0, 0, 4)
                heading.addWidget(label(member.label))
                for line in helps:
                    heading.addWidget(line, 1)
                stack = _stacked(editor, self._error(at))
                stack.insertLayout(0, heading)
                layout.addRow(stack)
            elif member.item:
                for line in helps:
                    line.setContentsMargins(0, 4, 0, 2)
                add_row(member.label, *helps, editor, self._error(at))
            else:
                add_row("" if isinstance(editor, FlagEditor) else member.label, editor, self._error(at), *helps)
        for row in folded:
            layout.setRowVisible(row, self._unfolded)
        for name in self._unknown(spec, place):
            add_row(name, self._kept((*place, name)), self._error((*place, name)))
        return group

    def _more_button(self, layout: QFormLayout, rows: Sequence[int]) -> QToolButton:
        button = self.more = QToolButton()
        button.setText("More options")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setAutoRaise(True)

        def show(unfolded: bool) -> None:
            self._unfolded = unfolded
            button.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
            for row in rows:
                layout.setRowVisible(row, unfolded)

        show(self._unfolded)
        button.clicked.connect(lambda: show(not self._unfolded))
        return button

    def _list(self, spec: SettingSpec, place: SettingPath, entries: Sequence[Any]) -> QWidget:
        item = spec.item
        assert item is not None
        box = QWidget()
        grid = QGridLayout(box)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        in_columns = bool(item.members) and not any(m.item or m.members for m in item.members)
        width = len(item.members) if in_columns else 1
        for column, member in enumerate(item.members if in_columns and entries else ()):
            heading = label("" if member.kind == "flag" else member.label)
            heading.setToolTip(tooltip(prose(member.help)))
            grid.addWidget(heading, 0, column)
            grid.setColumnStretch(column, _share_of_width(member, item, is_wide(spec)))
        noun = re.sub("(?<=ss)es$|s$", "", spec.label.lower()) or ("column" if item.kind == "column" else "entry")
        for index, entry in enumerate(entries):
            at, row = (*place, index), grid.rowCount()
            if in_columns and can_show(item, entry):
                for column, member in enumerate(item.members):
                    grid.addWidget(self._editor(member, (*at, member.name)), row, column)
                for name in self._unknown(item, at):
                    grid.addWidget(self._kept((*at, name), f"{name}: "), grid.rowCount(), 0, 1, width)
            elif item.item or item.members:
                grid.addWidget(_card(f"{noun.capitalize()} {index + 1}", self._editor(item, at)), row, 0, 1, width)
            else:
                grid.addWidget(self._editor(item, at), row, 0)
            grid.addLayout(self._entry_buttons(at, noun, len(entries)), row, width, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(self._error(at), grid.rowCount(), 0, 1, width)
        add = self.add_buttons[place] = QPushButton(theme.icon("add"), f"Add {noun}")
        add.setAutoDefault(False)
        add.clicked.connect(self._restructuring(lambda: self._draft.append(place)))
        grid.addWidget(add, grid.rowCount(), 0, 1, width, Qt.AlignmentFlag.AlignLeft)
        return box

    def _kept(self, place: SettingPath, prefix: str = "") -> QWidget:
        """A value that no editor fits. It stays as it is unless the user removes it."""
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(prefix + as_text(self._draft.get(place))[:200], wrap=True), 1)
        if isinstance(place[-1], str):  # An entry of a list has its button already.
            layout.addWidget(self._remove_button(place, "Remove this value"))
        return row

    def _unknown(self, spec: SettingSpec, place: SettingPath) -> list[str]:
        written, known = self._draft.get(place), [member.name for member in spec.members]
        return [name for name in written if name not in known] if isinstance(written, dict) else []

    def _entry_buttons(self, place: SettingPath, noun: str, count: int) -> QHBoxLayout:
        buttons = QHBoxLayout()
        buttons.setSpacing(0)
        for way, step in (("up", -1), ("down", 1)) if count > 1 else ():
            button = self._button(way, f"Move this {noun} {way}", partial(self._draft.move, place, step))
            button.setEnabled(0 <= int(place[-1]) + step < count)
            button.setFixedWidth(_ARROW_WIDTH)
            self.move_buttons[place, step] = button
            buttons.addWidget(button)
        buttons.addWidget(self._remove_button(place, f"Remove this {noun}"))
        return buttons

    def _remove_button(self, place: SettingPath, hint: str) -> QToolButton:
        button = self.remove_buttons[place] = self._button("remove", hint, partial(self._draft.remove, place))
        return button

    def _button(self, icon: str, hint: str, change: Callable[[], SettingPath | None]) -> QToolButton:
        button = QToolButton()
        button.setIcon(theme.icon(icon))
        button.setAutoRaise(True)
        button.setToolTip(tooltip(hint))
        button.setAccessibleName(hint)
        button.clicked.connect(self._restructuring(change))
        return button

    def _restructuring(self, change: Callable[[], SettingPath | None]) -> Callable[[], None]:
        def restructure() -> None:
            self.rebuild(focus=change())
            self.edited.emit()

        return restructure

    def _error(self, place: SettingPath) -> QLabel:
        error = self.errors[place] = label(role="error", wrap=True)
        error.hide()
        return error

    def _set(self, place: SettingPath, value: Any) -> None:
        before = self._draft.get(place)
        self._draft.set(place, value)
        if place[-1] == "left":
            self._follow_left_column((*place[:-1], "right"), before, value)
        self.edited.emit()

    def _follow_left_column(self, place: SettingPath, before: Any, name: Any) -> None:
        """A key's right column is the one of the same name, until the user picks another."""
        if not isinstance(editor := self.editors.get(place), ChoiceEditor):
            return
        spec, chosen = spec_at(self._draft.spec, place), as_text(self._draft.get(place))
        if spec.column_of and spec.required and name_key(chosen) in ("", name_key(as_text(before))):
            offered = self._columns.get(spec.column_of.port, ())
            editor.setEditText(next((one for one in offered if name_key(literal(one)) == name_key(as_text(name))), ""))


def _share_of_width(member: SettingSpec, row: SettingSpec, is_crowded: bool) -> int:
    is_number = isinstance(member.default, int)
    if _is_rule(row):
        return {"expression": 13, "text": 7, "choice": 4}.get(member.kind, 2)
    if is_crowded:
        return 3 if is_number else 4 if member.nullable else 9 if member.required else 6
    return 2 if is_number else 10 if member.kind == "expression" else 3


def _stacked(*parts: QWidget) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(2)
    for part in parts:
        layout.addWidget(part)
    return layout


def _card(title: str, content: QWidget) -> QFrame:
    card = QFrame()
    card.setProperty("role", "card")
    card.setLayout(_stacked(label(title, "title"), content))
    return card
