"""The tab that edits the user's definitions, and the user's rules for built-in ones."""

from typing import Any

from PySide6.QtGui import QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QInputDialog,
    QPlainTextEdit,
    QPushButton,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

import qkb
from dfarchitect.designer import theme
from dfarchitect.designer.controls import offer
from dfarchitect.designer.knowledge.session import Session
from dfarchitect.designer.knowledge.table_page import stacked, titled
from dfarchitect.designer.plain_text import Button, ask, label
from qkb.own.built_in_entries import built_in_rules
from qkb.own.folder import POLICY, place_of

_HELP = (
    "A definition of your own names its tokens, rules, standard form and match-code levels; its words go "
    "under Words. Your rules for a built-in definition are tried before its own. Shared matching policies "
    "are listed here too."
)
_FIRST_RULES = """\
# These rules are tried before the built-in ones. Write one like this, without the number signs:
#
# [[rules]]
# match = '{token: classes} {token: classes}'
"""


def _text_box(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setAccessibleName(name)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    box.setProperty("role", "field")
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    box.setTabChangesFocus(True)
    return box


class DefinitionsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.files = QComboBox()
        self.files.setAccessibleName("File")
        self.text, self._built_in = _text_box("Your file"), _text_box("Built-in rules")
        self._built_in.setReadOnly(True)
        self._heading, self._built_in_heading = label(role="title"), label(role="title")
        self._delete = QPushButton("De&lete File")
        self._below = titled(self._built_in_heading, self._built_in)
        top = QHBoxLayout()
        top.addWidget(self.files, 1)
        for text, perform in (("New De&finition…", self._ask_name), ("New &Rules…", self._ask_definition)):
            top.addWidget(button := QPushButton(text))
            button.clicked.connect(perform)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(label(_HELP, "help", wrap=True))
        layout.addWidget(stacked(titled(self._heading, self.text, self._delete), self._below), 1)
        self.files.currentIndexChanged.connect(self.refresh)
        self.text.textChanged.connect(self._take_text)
        self._delete.clicked.connect(self._delete_file)
        session.replaced.connect(self.refresh)
        session.surveyed.connect(self._mark_problems)
        self.refresh()

    def refresh(self) -> None:
        draft = self._session.draft
        places = {file: place for file in draft.names() if (place := place_of(file)) and not place.kind}
        offer(self.files, {file: file for file in places})
        file = self.files.currentData()
        try:
            text, why_not = (draft.text(file), "") if file else ("", "Start with New Definition or New Rules.")
        except qkb.KnowledgeError as error:
            text, why_not = "", str(error)
        self.text.blockSignals(True)
        self.text.setPlainText(text)
        self.text.blockSignals(False)
        self.text.setPlaceholderText(why_not)
        self.text.setReadOnly(bool(why_not))
        for widget in (self.files, self._delete):
            widget.setEnabled(bool(file))
        self._heading.setText(f"Yours: {file}" if file else "Yours")
        locale = (file and places[file].locale) or self._session.locale
        rules = built_in_rules(places[file].name, locale) if file and places[file].path != POLICY else ""
        self._built_in.setPlainText(rules)
        self._built_in_heading.setText(f"Built into {locale}, read-only")
        self._below.setVisible(bool(rules))
        self._mark_problems()

    def go_to(self, file: str, line: int) -> None:
        self.refresh()
        self.files.setCurrentIndex(self.files.findData(file))
        self.text.setTextCursor(self._cursor_at(line))
        self.text.setFocus()

    def start_definition(self, name: str) -> None:
        try:
            file = self._session.draft.start_definition(name)
        except qkb.KnowledgeError as error:
            ask(self, str(error))
        else:
            self._session.note_edit()
            self.go_to(file, 1)

    def start_rules(self, definition: str) -> None:
        file = f"patterns/{definition}.toml"
        if file not in self._session.draft.names():
            self._session.draft.set_text(file, _FIRST_RULES)
            self._session.note_edit()
        self.go_to(file, _FIRST_RULES.count("\n") + 1)

    def _ask_name(self) -> None:
        name, accepted = QInputDialog.getText(self, "New Definition", "Name, such as product:")
        if accepted and name.strip():
            self.start_definition("_".join(name.lower().split()))

    def _ask_definition(self) -> None:
        choices = self._session.survey.by_pattern
        name, accepted = QInputDialog.getItem(self, "New Rules", "For the definition:", choices, 0, False)
        if accepted and name:
            self.start_rules(name)

    def _take_text(self) -> None:
        self._session.draft.set_text(self.files.currentData(), self.text.toPlainText())
        self._session.note_edit()

    def _delete_file(self) -> None:
        file = self.files.currentData()
        if ask(self, f"Delete {file} when you next save?", Button.Yes | Button.No) == Button.Yes:
            self._session.draft.delete(file)
            self._session.note_edit()
            self.refresh()

    def _cursor_at(self, line: int) -> QTextCursor:
        document = self.text.document()
        return QTextCursor(document.findBlockByNumber(min(max(line, 1), document.blockCount()) - 1))

    def _mark_problems(self) -> None:
        marks = []
        for problem in self._session.survey.problems:
            if problem.file == self.files.currentData() and problem.line:
                mark: Any = QTextEdit.ExtraSelection()  # Its stubs lack its attributes.
                mark.cursor = self._cursor_at(problem.line)
                mark.format.setBackground(theme.FAULTY.now)
                mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
                marks.append(mark)
        self.text.setExtraSelections(marks)
