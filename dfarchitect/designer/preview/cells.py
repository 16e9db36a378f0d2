"""Draws what a plain cell cannot: a count's bar, the hits of a search, and a changed value beside the old one."""

import re
from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QPainter, QPalette
from PySide6.QtWidgets import QApplication, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import Index
from dfarchitect.designer.plain_text import one_line
from dfarchitect.designer.preview.table_model import MISSING, RowsModel
from dfarchitect.designer.review.match.differences import differing

BAR_ROOM = 110
OLD_GAP = 12
_MARGIN = 4
_COMPARED_CHARACTERS = 120
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
Parts = list[tuple[int, int]]


class Cells(QStyledItemDelegate):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.search = ""
        self.shows_old = True

    def hits(self, text: str) -> Parts:
        found = re.finditer(re.escape(one_line(self.search)), text, re.IGNORECASE) if self.search else ()
        return [hit.span() for hit in found]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, row, column = index.model(), index.row(), index.column()
        assert isinstance(rows, RowsModel)
        has_hit = self.search and self.search.lower() in (rows.value(row, column) or "").lower()
        if has_hit or rows.is_changed(row, column):
            self._paint_marked(painter, QStyleOptionViewItem(option), rows, index)
        else:
            super().paint(painter, option, index)
        if column == rows.bar_column and (share := rows.bar_share(row, column)) > 0:
            cell = option.rect
            length = max(2, round(share * min(BAR_ROOM, cell.width() // 2)))
            painter.fillRect(QRect(cell.left() + 4, cell.top() + 5, length, cell.height() - 10), theme.SOLID_BAR.now)

    def _paint_marked(self, painter: QPainter, option: QStyleOptionViewItem, rows: RowsModel, index: Index) -> None:
        self.initStyleOption(option, index)
        text, option.text = option.text, ""
        # Not `view.style()`: calls through that have crashed PySide 6.8.
        QApplication.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, self._view)
        row, column = index.row(), index.column()
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        is_changed, is_missing = rows.is_changed(row, column), rows.value(row, column) is None
        old = rows.before(row, column) if is_changed else None
        room, width_of = option.rect.adjusted(_MARGIN, 2, -_MARGIN, -2), option.fontMetrics.horizontalAdvance
        shown = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        hits = [] if is_missing else self.hits(shown)
        if self.search and not hits and self.search.lower() in (rows.value(row, column) or "").lower():
            hits = [(len(shown) - 1, len(shown))]  # The hit is in what was cut off.
        if option.displayAlignment & Qt.AlignmentFlag.AlignRight and not (is_changed and self.shows_old):
            room.setLeft(room.right() - width_of(shown))

        def area(start: int, end: int) -> QRect:
            left = width_of(shown[:start])
            return QRect(room.left() + left, room.top(), width_of(shown[:end]) - left, room.height())

        painter.save()
        painter.setClipRect(option.rect)
        ink = option.palette.color(QPalette.ColorRole.HighlightedText if is_selected else QPalette.ColorRole.Text)
        parts = changed_parts(text, one_line(old or "")) if is_changed and not is_missing else []
        for spans, colour in ((parts, theme.DIFFERENT_PART), (hits, theme.HIT)):
            for mark in (area(*span) for span in spans):
                # On the selection's colour, the text could not be read over a mark, so it is underlined.
                painter.fillRect(mark.adjusted(0, mark.height() - 2, 0, 0) if is_selected else mark, colour.now)
        painter.setPen(ink)
        painter.setFont(option.font)
        painter.drawText(room, _ONE_LINE, shown)
        if is_changed and self.shows_old:
            font = QFont(option.font)
            font.setStrikeOut(True)
            font.setItalic(old is None)
            painter.setFont(font)
            painter.setPen(ink if is_selected else theme.FAINT.now)
            rest = room.adjusted(width_of(shown) + OLD_GAP, 0, 0, 0)
            was = MISSING if old is None else one_line(old)
            painter.drawText(
                rest, _ONE_LINE, option.fontMetrics.elidedText(was, Qt.TextElideMode.ElideRight, rest.width())
            )
        painter.restore()


@lru_cache(maxsize=2_000)
def changed_parts(new: str, old: str) -> Parts:
    """The differ passes over capitals and what was taken out. Where that is all, the words that are new."""
    new, old = new[:_COMPARED_CHARACTERS], old[:_COMPARED_CHARACTERS]
    old_words = old.split()
    return differing(new, old) or [word.span() for word in re.finditer(r"\S+", new) if word[0] not in old_words]
