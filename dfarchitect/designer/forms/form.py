"""A form generated from a settings spec. It edits a draft, and is built anew when a list changes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.forms.draft import Draft
from dfarchitect.designer.forms.editors import ChoiceEditor, PathEditor, as_text, literal
from dfarchitect.designer.forms.expression_editor import ExpressionEditor
from dfarchitect.designer.forms.page import Page
from dfarchitect.designer.pauses import pause_before
from dfarchitect.errors import Problem, SettingPath
from dfarchitect.node.settings import FEEDERS, OWN_OUTPUT
from dfarchitect.node.spec import labelled_place, spec_at


class Form(QScrollArea):
    edited = Signal()
    laid_out = Signal()
    """It has other widgets, or shows more of them."""
    entered = Signal(tuple, object)
    """The place at which the user has entered a value, and the value before it."""
    restructured = Signal(tuple)
    """The place of a list to which the user has added an entry, or in which one was moved or removed."""

    def __init__(self, draft: Draft, folder: Path) -> None:
        super().__init__()
        self._draft, self._folder = draft, folder
        self.columns: Mapping[str, Sequence[str]] = {}
        """By port."""
        self._options: Mapping[str, Sequence[tuple[Any, str]]] = {}
        self._faulty: set[SettingPath] = set()
        self._problems: list[Problem] | None = None
        """Those last shown on this page."""
        self._exposure = pause_before(self._build_in_view, self)
        # Pages come and go in a holder: Qt would style every widget anew of one that it takes out of the area.
        self._holder = QWidget(self.viewport())
        self._pages = QVBoxLayout(self._holder)
        self._pages.setContentsMargins(0, 0, 0, 0)
        self.setWidget(self._holder)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._show_page(any(member.rare and member.name in draft.values for member in draft.spec.members))

    def rebuild(self, focus: SettingPath | None = None) -> None:
        """Without a place to focus on, the cursor stays where it is."""
        scrolled, focused = self.verticalScrollBar().value(), self.focusWidget()
        at = next((at for at, editor in self.editors.items() if focused in (editor, _line_of(editor))), None)
        old = _line_of(self.editors[at]) if at else None
        # The rest of a completed name is selected, and must still give way to the next letter.
        selection = (old.selectionStart(), old.selectionLength()) if old and old.hasSelectedText() else None
        selection = selection or (old.cursorPosition() if old else 0, 0)
        self.page.long_lists.clear()  # It shows an older draft, so it must build no more.
        self.page.hide()
        self.page.deleteLater()  # One of its buttons may be what called us.
        self._show_page(self.page.unfolded)
        self.verticalScrollBar().setValue(scrolled)
        if at and focus is None:
            self._build_at(at)
        if focus is not None:
            self.focus_on(focus)
        elif at in self.editors:
            self.editors[at].setFocus()
            if line := _line_of(self.editors[at]):
                start, length = selection if old and old.text() == line.text() else (0, len(line.text()))
                line.setSelection(start, length) if length else line.setCursorPosition(start)

    def focus_on(self, place: SettingPath) -> None:
        """Put the cursor in the first editor at or under a place."""
        if place and spec_at(self._draft.spec, place[:1]).rare:
            self.page.unfold(True)
        self._build_at(place)
        if editor := next((e for at, e in self.editors.items() if at[: len(place)] == place), None):
            editor.setFocus()
            QTimer.singleShot(0, editor, lambda: self.ensureWidgetVisible(editor))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if focused := self.focusWidget():
            self._build_behind(focused)
        return super().focusNextPrevChild(forwards)

    def offer(self, columns: Mapping[str, Sequence[str]], options: Mapping[str, Sequence[tuple[Any, str]]]) -> None:
        """Columns by port, and other choices by the name of their setting."""
        # A half-filled row makes the node's own columns unknown just when they are wanted.
        own = columns.get(OWN_OUTPUT) or self.columns.get(OWN_OUTPUT) or columns.get("in", ())
        self.columns = {**columns, OWN_OUTPUT: own}
        options = self._options = {**self._options, **{name: found for name, found in options.items() if found}}
        named = {port: [(literal(name), name) for name in names] for port, names in self.columns.items()}
        for place, editor in self.editors.items():
            spec = spec_at(self._draft.spec, place)
            if isinstance(editor, ChoiceEditor) and spec.column_of:
                editor.offer(named.get(spec.column_of.port, ()))
            elif isinstance(editor, ExpressionEditor) and spec.formula:
                given = columns.get(spec.formula.port, ())
                editor.offer_columns([*dict.fromkeys([*given, *self._columns_above(place)])])
            elif isinstance(editor, ChoiceEditor) and options.get(spec.name):
                editor.offer(options[spec.name])

    def show_problems(self, problems: Iterable[Problem]) -> list[Problem]:
        """Write each beside its field, and return those that belong to none."""
        lines: dict[SettingPath, list[str]] = {}
        self._problems = list(problems)
        homeless, problems = [], list(self._problems)
        self._faulty = {problem.setting for problem in problems}
        problems += [problem for problem in self._lost_columns() if problem.setting not in self._faulty]
        self._faulty = {problem.setting for problem in problems}
        for at, editor in self.editors.items():
            if isinstance(editor, ExpressionEditor):
                editor.mark(problem.message for problem in problems if problem.setting == at)
        for problem in problems:
            place = problem.setting
            while place and place not in self.errors:
                place = place[:-1]
            if not place:
                homeless.append(problem)
                continue
            if spec_at(self._draft.spec, place[:1]).rare:
                self.page.unfold(True)
            within = labelled_place(spec_at(self._draft.spec, place), problem.setting[len(place) :])
            lines.setdefault(place, []).append(f"{within}: {problem.message}" if within else problem.message)
        for place, error in self.errors.items():
            error.setText("\n".join(lines.get(place, ())))
            error.setVisible(place in lines)
        self.tint()
        return homeless

    def tint(self) -> None:
        """Colour the fields that are wrong, and those that hold a proposal."""
        for place, editor in self.editors.items():
            if line := _line_of(editor):
                is_wrong = place in self._faulty and bool(line.text())
                role = "faulty" if is_wrong else "proposed" if place in self._draft.proposed else ""
                for part in (editor, line):  # A drop-down's line is painted by the drop-down's rule.
                    theme.set_role(part, role)

    def _show_page(self, unfolded: bool) -> None:
        page = self.page = Page(self._holder, self._draft, self._folder, self._set, self._restructure, unfolded)
        self.editors, self.errors, self.more = page.editors, page.errors, page.more
        self.add_buttons, self.remove_buttons, self.move_buttons = (
            page.add_buttons,
            page.remove_buttons,
            page.move_buttons,
        )
        self._faulty, self._problems = set(), None
        page.exposed.connect(self._exposure.start)
        self._pages.addWidget(page)
        page.show()
        QApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))  # So that the scroll bar fits it at once.
        self.offer(self.columns, self._options)
        self.tint()
        if page.more:
            page.more.clicked.connect(self.laid_out)
        self.laid_out.emit()

    def _build_in_view(self) -> None:
        self._build_behind(self.viewport())

    def _build_behind(self, part: QWidget) -> None:
        corner, shown = part.mapToGlobal(QPoint()), [rows for rows in self.page.long_lists if rows.isVisible()]
        if [rows for rows in shown if rows.build_within(QRect(rows.mapFromGlobal(corner), part.size()))]:
            self._fit_out_new_entries()

    def _build_at(self, place: SettingPath) -> None:
        if [rows for rows in self.page.long_lists if rows.build_at(place)]:
            self._fit_out_new_entries()

    def _fit_out_new_entries(self) -> None:
        self.offer(self.columns, self._options)
        if self._problems is not None:
            self.show_problems(self._problems)  # Until now, theirs were written under the list.
        self.tint()
        self.laid_out.emit()

    def _lost_columns(self) -> list[Problem]:
        """The worker names these only once all other settings are valid."""
        return [
            Problem(f"There is no column '{editor.currentText()}'.", None, place)
            for place, editor in self.editors.items()
            if isinstance(editor, ChoiceEditor) and editor.holds_unlisted
            if (named := spec_at(self._draft.spec, place).column_of) and named.port not in (OWN_OUTPUT, FEEDERS)
        ]

    def _columns_above(self, place: SettingPath) -> list[str]:
        """The columns that earlier rows of the same list define."""
        row = spec_at(self._draft.spec, place[:-1])
        naming = [member.name for member in row.members if member.new_name and member.new_name.replaces]
        places = [(*place[:-2], above, name) for name in naming if len(place) > 2 for above in range(int(place[-2]))]
        return [name for at in places if (name := as_text(self._draft.get(at)).strip())]

    def _restructure(self, place: SettingPath, change: Callable[[], SettingPath | None]) -> None:
        self.rebuild(focus=change() or place)
        self.restructured.emit(place)
        self.edited.emit()

    def _set(self, place: SettingPath, value: Any) -> None:
        before = self._draft.get(place)
        self._draft.set(place, value)
        self._faulty.discard(place)
        self.entered.emit(place, before)
        self.tint()
        self.edited.emit()


def _line_of(editor: QWidget) -> QLineEdit | None:
    if isinstance(editor, QComboBox):
        return editor.lineEdit()
    return editor.text if isinstance(editor, PathEditor) else editor if isinstance(editor, QLineEdit) else None
