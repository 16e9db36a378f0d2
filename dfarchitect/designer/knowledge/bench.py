"""The test bench: everything that a definition makes of one value, with the unsaved edits."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

import qkb
from dfarchitect.designer.controls import offer
from dfarchitect.designer.grids.model import TextModel
from dfarchitect.designer.grids.view import Grid
from dfarchitect.designer.knowledge.session import Session
from dfarchitect.designer.plain_text import label
from qkb.bench import Examination
from qkb.definition import LONGEST_VALUE
from qkb.own.entries import Entry, PatternOverride, ValueOverride

_TOKEN_COLUMN = 3


class _TokenBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the words, and must not change a token on its way.


class Bench(QWidget):
    override_wanted = Signal(Entry)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.examination: Examination | None = None
        self.value, self.standard = QLineEdit(), QLineEdit()
        self.locales, self.definitions = QComboBox(), QComboBox()
        self.words = TextModel(self, ("word", "class", "listed as", "token"))
        self.codes = TextModel(self, ("level", "code", "made from"))
        self.token_boxes: dict[int, QComboBox] = {}
        self.facts = {name: label(wrap=True) for name in ("Pattern", "Tokens", "Override")}
        self.override_value = QPushButton("Override This &Value")
        self.override_pattern = QPushButton("Override This &Pattern")
        self._word_grid, self._code_grid = Grid(self.words, "Words"), Grid(self.codes, "Match codes")
        offer(self.locales, {locale: locale for locale in qkb.locales()})
        self.locales.setCurrentIndex(self.locales.findData(session.locale))
        self._lay_out()
        self.value.textChanged.connect(self._ask)
        for box in (self.locales, self.definitions):
            box.currentIndexChanged.connect(self._ask)
        self.override_value.clicked.connect(self._override_value)
        self.override_pattern.clicked.connect(self._override_pattern)
        session.surveyed.connect(self._list_definitions)
        session.examined.connect(self._show)
        session.not_examined.connect(self._clear)
        self._enable(None)

    def _lay_out(self) -> None:
        self.value.setPlaceholderText("Type a value, such as Dr. Oren T. Vask Jr.")
        self.value.setClearButtonEnabled(True)
        self.value.setMaxLength(4 * LONGEST_VALUE)
        self.definitions.setMaxVisibleItems(30)
        self.standard.setAccessibleName("Standard form")
        for widget, name in ((self.value, "Value"), (self.locales, "Locale"), (self.definitions, "Definition")):
            widget.setAccessibleName(name)
        self.override_value.setToolTip("Always give this value the tokens and the standard form chosen above.")
        self.override_pattern.setToolTip("Give every value of this pattern the tokens chosen above.")
        top, buttons, facts = QHBoxLayout(), QHBoxLayout(), QFormLayout()
        top.addWidget(label("Test bench", "title"))
        top.addWidget(self.definitions, 1)
        top.addWidget(self.locales)
        facts.setVerticalSpacing(3)
        for name, fact in self.facts.items():
            fact.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            fact.setMinimumWidth(1)  # A long word must not widen the window.
            facts.addRow(label(name, "help"), fact)
        facts.addRow(label("Standard form", "help"), self.standard)
        buttons.addStretch()
        buttons.addWidget(self.override_value)
        buttons.addWidget(self.override_pattern)
        for column, width in enumerate((105, 185, 85)):
            self._word_grid.setColumnWidth(column, width)
        self._word_grid.setMinimumWidth(520)  # So that the tokens can be chosen without scrolling.
        self._code_grid.fit_columns()
        self._code_grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        rows = len(qkb.SENSITIVITIES) * self._code_grid.verticalHeader().defaultSectionSize()
        self._code_grid.setMaximumHeight(rows + self._code_grid.horizontalHeader().sizeHint().height() + 18)
        self._code_grid.setHorizontalScrollMode(Grid.ScrollMode.ScrollPerPixel)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self.value)
        layout.addWidget(self._word_grid, 2)
        layout.addLayout(facts)
        layout.addLayout(buttons)
        layout.addWidget(self._code_grid, 3)

    def _list_definitions(self) -> None:
        first = not self.definitions.count()
        offer(self.definitions, self._session.survey.titles)
        if first:
            self.definitions.setCurrentIndex(self.definitions.findData(self._session.definition))
        if self.definitions.currentData() != self._session.definition:
            self._ask()

    def _ask(self) -> None:
        self._enable(None)  # What is shown is no longer what would be overridden.
        definition = self.definitions.currentData() or self._session.definition
        self._session.try_out(self.locales.currentData(), definition, self.value.text())

    def _enable(self, found: Examination | None) -> None:
        self.examination = found
        self.override_value.setEnabled(bool(found and found.words))
        self.override_pattern.setEnabled(bool(found and found.by_pattern))

    def _clear(self) -> None:
        self._enable(None)
        self.token_boxes = {}
        for model in (self.words, self.codes):
            model.show([])
        for fact in self.facts.values():
            fact.clear()
        self.standard.clear()

    def _show(self, found: Examination) -> None:
        self._enable(found)
        analysis = found.analysis
        self.words.show([(w.text, f"{w.kind}  {w.meaning}".strip(), w.standard, "") for w in found.words])
        self.token_boxes = {}
        for row, word in enumerate(found.words):
            if word.text != ",":
                self.token_boxes[row] = box = _TokenBox()
                box.setAccessibleName(f"Token of {word.text}")
                box.addItems(list(analysis.tokens))
                box.setCurrentIndex(box.findText(word.token))
                self._word_grid.setIndexWidget(self.words.index(row, _TOKEN_COLUMN), box)
        grounds = [analysis.pattern, f"confidence {analysis.confidence:g}"]
        grounds += [f"reason {analysis.reason}"] if analysis.reason else []
        grounds += [f"unhandled: {' '.join(analysis.unhandled)}"] if analysis.unhandled else []
        texts = {
            "Pattern": "   ·   ".join(filter(None, grounds)),
            "Tokens": ";  ".join(f"{name}: {text}" for name, text in analysis.tokens.items() if text),
            "Override": analysis.override or "none",
        }
        for name, text in texts.items():
            self.facts[name].setText(text[:LONGEST_VALUE] if found.value else "")
        self.standard.setText(found.standard or "")
        self.standard.setCursorPosition(0)
        codes = [(str(level), code or "no code", made_from) for level, code, made_from in found.codes]
        self.codes.show(codes if found.value else [])

    def _chosen_tokens(self) -> list[str]:
        return [box.currentText() for box in self.token_boxes.values()]

    def _override_value(self) -> None:
        if not (found := self.examination):
            return
        tokens = self._chosen_tokens()
        standard = " ".join(self.standard.text().split())
        fixes_standard = standard != found.standard or found.standard_is_overridden or not all(tokens)
        listed = " ".join(tokens) if all(tokens) else ""
        self.override_wanted.emit(
            ValueOverride(self._session.definition, found.value, listed, standard if fixes_standard else "")
        )

    def _override_pattern(self) -> None:
        if found := self.examination:
            tokens = " ".join(token or "unhandled" for token in self._chosen_tokens())
            self.override_wanted.emit(PatternOverride(self._session.definition, found.analysis.pattern, tokens))
