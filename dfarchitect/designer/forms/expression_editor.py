"""The editor of an expression: it colours the text, completes names, and underlines a mistake."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtGui import (
    QFontDatabase,
    QKeyEvent,
    QResizeEvent,
    QStandardItem,
    QStandardItemModel,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit, QSizePolicy, QTextEdit

from dfarchitect.designer import theme
from dfarchitect.designer.forms.draft import ABSENT
from dfarchitect.designer.forms.editors import Report, as_text, literal
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.expressions.completion import Completion, completions
from dfarchitect.expressions.mistakes import offset_named
from dfarchitect.expressions.tokens import KEYWORDS, tokens_of

_COLOURS = {"column": theme.ACCENT, "text": theme.GOOD, "number": theme.WARNING, "comment": theme.FAINT}
_MOST_LINES = 8
_WIDEST_POPUP = 620
_TAKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


def _units(text: str) -> int:
    """Qt counts in UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Colouring(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for token in tokens_of(text):
            look = QTextCharFormat()
            if token.kind in _COLOURS:
                look.setForeground(_COLOURS[token.kind].now)
            elif token.key in KEYWORDS:
                look.setFontWeight(700)
            self.setFormat(_units(text[: token.at]), _units(token.text), look)


class ExpressionEditor(QPlainTextEdit):
    """Grows with its text. Names are offered as they are typed, and all of them on Ctrl+Space."""

    def __init__(self, value: Any, report: Report, least_lines: int, *, aggregates: bool = False) -> None:
        super().__init__(as_text(value))
        self._report, self._least_lines, self._reported = report, least_lines, self.toPlainText()
        self._aggregates = aggregates
        self._columns: Sequence[str] = ()
        self._offered: list[Completion] = []
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setProperty("role", "field")
        self.setTabChangesFocus(True)
        self.setPlaceholderText("Type [ for columns, or Ctrl+Space for all names")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        _Colouring(self.document())
        self._names = QStandardItemModel(self)
        self.completer = QCompleter(self._names, self)
        self._popup = QListView()
        self._popup.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._popup.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.completer.setPopup(self._popup)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.setMaxVisibleItems(10)
        self.completer.activated[QModelIndex].connect(self._take)
        self.textChanged.connect(self._on_text)

    def offer_columns(self, names: Sequence[str]) -> None:
        self._columns = names

    def mark(self, messages: Iterable[str]) -> None:
        """Underline the places that errors name."""
        text, marks = self.toPlainText(), []
        for message in messages:
            at = offset_named(message, text)
            # The place counts in the text with its variables replaced, which we do not see.
            if at is None or "${" in text[:at]:
                continue
            token = next((token for token in tokens_of(text) if token.end > at), None)
            mark: Any = QTextEdit.ExtraSelection()
            mark.cursor = self._selection(at, token.end if token else len(text))
            look = QTextCharFormat()
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(theme.BAD.now)
            look.setBackground(theme.FAULTY.now)
            mark.format = look
            marks.append(mark)
        self.setExtraSelections(marks)

    def sizeHint(self) -> QSize:
        lines = min(max(int(self.document().size().height()), self._least_lines), _MOST_LINES)
        margins = 2 * (int(self.document().documentMargin()) + self.frameWidth())
        return QSize(240, lines * self.fontMetrics().lineSpacing() + margins + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """While names are offered, Tab takes one."""
        return not self._popup.isVisible() and super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._popup
        with_control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if popup.isVisible() and event.key() in (*_TAKING_KEYS, Qt.Key.Key_Escape):
            event.ignore()  # The completer acts on it.
        elif event.key() == Qt.Key.Key_Space and with_control:
            self._complete(asked=True)
        else:
            super().keyPressEvent(event)
            if re.fullmatch(r'[\w\["]', event.text()) or (popup.isVisible() and event.text()):
                self._complete(asked=False)
            elif event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control):
                popup.hide()

    def _complete(self, asked: bool) -> None:
        text, popup = self.toPlainText(), self._popup
        before = text.encode("utf-16-le", "surrogatepass")[: 2 * self.textCursor().position()]
        cursor = len(before.decode("utf-16-le", "surrogatepass"))
        self._offered = completions(text, cursor, self._columns, asked=asked, aggregates=self._aggregates)
        if not self._offered:
            popup.hide()
            return
        self._names.clear()
        for offer in self._offered:
            item = QStandardItem(f"{offer.shown}  –  {offer.help}" if offer.help else offer.shown)
            item.setToolTip(tooltip(offer.help))
            self._names.appendRow(item)
        place = self.cursorRect()
        place.translate(0, 4)
        place.setWidth(min(popup.sizeHintForColumn(0) + 30, _WIDEST_POPUP))
        self.completer.complete(place)
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _take(self, index: QModelIndex) -> None:
        offer = self._offered[index.row()]
        cursor = self._selection(offer.start, offer.end)
        cursor.insertText(literal(offer.text))
        self.setTextCursor(cursor)

    def _selection(self, start: int, end: int) -> QTextCursor:
        text, cursor = self.toPlainText(), self.textCursor()
        cursor.setPosition(_units(text[:start]))
        cursor.setPosition(_units(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _on_text(self) -> None:
        self.updateGeometry()
        # Colouring signals a change too.
        if self.toPlainText() != self._reported:
            self._reported = self.toPlainText()
            self.setExtraSelections([])
            # The plain text has spaces for no-break ones, which a name or a constant may need.
            self._report(self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n") or ABSENT)
