"""A tab that edits one kind of entry, with the built-in ones of that kind below."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QInputDialog,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

import qkb
from dfarchitect.designer.controls import Choices, line_edit, offer
from dfarchitect.designer.grids.model import TextModel
from dfarchitect.designer.grids.view import Grid
from dfarchitect.designer.knowledge.grids import ChoiceDelegate, SheetGrid
from dfarchitect.designer.knowledge.models import SheetModel, fits
from dfarchitect.designer.knowledge.session import Session
from dfarchitect.designer.plain_text import ask, label
from qkb.own.built_in_entries import built_in_entries
from qkb.own.entries import Alias, Entry, PatternOverride, Placeholder, SchemeEntry, ValueOverride, WordEntry
from qkb.own.folder import Place, place_of

_HELP = {
    WordEntry: "A word's class decides how it is parsed. Separate its other spellings with commas. "
    "The tolerance is how many typing errors to forgive.",
    Alias: "An alias is read as its standard: SLO = San Luis Obispo. With the definition city it counts "
    "wherever a city occurs; with none, as a word of any value.",
    Placeholder: "Texts that mean “no value”, and so get no match code. Without definitions, in any column.",
    SchemeEntry: "The Apply Scheme node replaces each value, or each word, with its standard.",
    ValueOverride: "For one value: the token of each word (given given family), its standard form, or both. "
    "The test bench can fill in a row.",
    PatternOverride: "For all values of one pattern, such as FFL: the token of each word. "
    "The test bench can fill in a row.",
}
_WIDTHS = {"class": 70, "tolerance": 80, "definition": 110, "definitions": 130, "pattern": 110, "tokens": 180}


def locale_box() -> QComboBox:
    box = QComboBox()
    box.setAccessibleName("Locales that the file is for")
    offer(box, {"": "For all locales"} | {locale: f"Only for {locale}" for locale in qkb.locales()})
    return box


def titled(heading: QWidget, body: QWidget, *buttons: QWidget) -> QWidget:
    whole, top = QWidget(), QHBoxLayout()
    top.addWidget(heading, 1)
    for button in buttons:
        top.addWidget(button)
    layout = QVBoxLayout(whole)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    layout.addLayout(top)
    layout.addWidget(body, 1)
    return whole


def stacked(*parts: QWidget) -> QSplitter:
    splitter = QSplitter(Qt.Orientation.Vertical)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(8)
    splitter.setProperty("role", "gap")
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes([3000, 2000])
    return splitter


class TablePage(QWidget):
    def __init__(self, session: Session, kind: type[Entry]) -> None:
        super().__init__()
        self.kind, self._session = kind, session
        self.names, self.locales, self.search = QComboBox(), locale_box(), line_edit("Search", "Search")
        self.model = SheetModel(self, kind)
        self.built_in = TextModel(self, kind.columns.names)
        self.grid = SheetGrid(self.model, f"Your {kind.title.lower()}")
        self.remove_button = QPushButton("&Remove Rows")
        self._heading, self._built_in_heading = label(role="title"), label(role="title")
        self._error = label(role="error", wrap=True)
        self._showing: tuple[str, str] | None = None
        self._lay_out()
        for box in (self.names, self.locales):
            box.currentIndexChanged.connect(self.refresh)
        self.search.textChanged.connect(self.refresh)
        self.remove_button.clicked.connect(self._remove)
        self.model.edited.connect(session.note_edit)
        session.replaced.connect(self.refresh)
        session.surveyed.connect(self._on_survey)
        self.refresh()

    @property
    def file(self) -> str:
        return self.kind.file(self.names.currentData() or "", self.locales.currentData())

    def refresh(self) -> None:
        self._list_names()
        search, sheet = self.search.text().strip(), None
        self._showing = self.file, self._session.locale
        self._error.clear()
        try:
            sheet = self._session.draft.sheet(self.file) if place_of(self.file) else None
        except qkb.KnowledgeError as error:
            self._error.setText(f"{error} Mend the file in another program.")
        self._error.setVisible(bool(self._error.text()))
        self.model.show_sheet(sheet, search)
        self._heading.setText(f"Yours: {self.file}" if sheet else "Yours")
        locale = self.locales.currentData() or self._session.locale
        entries = built_in_entries(self.kind, self.names.currentData() or "", locale)
        rows = [list(entry.values().values()) for entry in entries]
        self.built_in.show([row for row in rows if fits(search, row)])
        count = f"{len(self.built_in.rows):,} of {len(rows):,}" if search else f"{len(rows):,}"
        self._built_in_heading.setText(f"Built into {locale}, read-only: {count}")
        self._mark_problems()

    def go_to(self, place: Place, line: int) -> None:
        self.search.clear()
        self._list_names()
        self.locales.setCurrentIndex(self.locales.findData(place.locale))
        self.names.setCurrentIndex(max(self.names.findData(place.name), 0))
        self.refresh()
        if (row := self.model.row_at(line)) is not None:
            self.grid.selectRow(row)
            self.grid.setFocus()

    def put(self, entry: Entry) -> None:
        draft, locale = self._session.draft, self.locales.currentData()
        row = draft.put(entry, locale=locale)
        draft.files()  # Numbers the new row.
        self._session.note_edit()
        self.go_to(Place(self.kind.path, "", locale), row.line)

    def start_scheme(self, name: str) -> None:
        place = Place(self.kind.path, name, self.locales.currentData())
        if place_of(file := self.kind.file(name, place.locale)) != place:
            ask(self, "A scheme's name is that of its file, so it cannot hold signs such as / or :.")
            return
        if file not in self._session.draft.names():
            self._session.draft.sheet(file)
        self.go_to(place, 0)
        self.grid.setCurrentIndex(self.model.index(self.model.rowCount() - 1, 0))
        self.grid.setFocus()

    def _lay_out(self) -> None:
        self.names.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.names.setAccessibleName("Table")
        self.names.setMaxVisibleItems(25)
        self.search.setClearButtonEnabled(True)
        top = QHBoxLayout()
        top.addWidget(self.names)
        if self.kind is SchemeEntry:
            top.addWidget(new := QPushButton("New S&cheme…"))
            new.clicked.connect(self._ask_for_scheme)
        top.addWidget(self.locales)
        top.addWidget(self.search, 1)
        built_in = Grid(self.built_in, f"Built-in {self.kind.title.lower()}")
        for at, column in enumerate(self.kind.columns.names):
            for grid in (self.grid, built_in):
                grid.setColumnWidth(at, _WIDTHS.get(column, 160 if self.kind is ValueOverride else 190))
            if column in ("class", "definition", "definitions"):
                choices = self._classes if column == "class" else self._definitions
                self.grid.setItemDelegateForColumn(at, ChoiceDelegate(self.grid, choices))
        below = titled(self._built_in_heading, built_in)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(label(_HELP[self.kind], "help", wrap=True))
        layout.addWidget(self._error)
        layout.addWidget(stacked(titled(self._heading, self.grid, self.remove_button), below), 1)
        self.names.setVisible("*" in self.kind.path)
        below.setVisible(self.kind not in (ValueOverride, PatternOverride))

    def _classes(self) -> Choices:
        return self._session.survey.word_tables.get(self.names.currentData(), {})

    def _definitions(self) -> Choices:
        survey = self._session.survey
        return dict.fromkeys(survey.by_pattern if self.kind is PatternOverride else sorted(survey.titles), "")

    def _list_names(self) -> None:
        survey, first = self._session.survey, not self.names.count()
        known = {WordEntry: survey.word_tables, SchemeEntry: survey.schemes}.get(self.kind, ())
        places = filter(None, map(place_of, self._session.draft.names()))
        names = {*known, *(place.name for place in places if place.kind is self.kind)}
        offer(self.names, {name: name for name in sorted(names)})
        if first and self.kind is WordEntry and "name" in names:
            self.names.setCurrentIndex(self.names.findData("name"))

    def _on_survey(self) -> None:
        self._list_names()
        if self._showing != (self.file, self._session.locale):
            self.refresh()
        self._mark_problems()

    def _mark_problems(self) -> None:
        self.model.mark({p.line: p.message for p in self._session.survey.problems if p.file == self.file})
        self.grid.viewport().update()

    def _remove(self) -> None:
        self.model.remove(self.grid.selected_rows())

    def _ask_for_scheme(self) -> None:
        name, accepted = QInputDialog.getText(self, "New Scheme", "Name:")
        if accepted and name.strip():
            self.start_scheme(name.strip())
