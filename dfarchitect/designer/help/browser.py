"""Shows a page of Markdown, with its pictures at the window's width and its headings as anchors."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import (
    QImage,
    QImageReader,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from dfarchitect.designer import theme

_MARGIN = 16
_RESIZE_PAUSE_MS = 100
_PICTURES_KEPT = 8


class _Page(QTextDocument):
    """It reads a picture only when that is painted, and then at the width at which it is shown."""

    def __init__(self, parent: QTextBrowser) -> None:
        super().__init__(parent)
        self.pictures: dict[QUrl, tuple[Path, int]] = {}
        """By address, the file and its width in pixels."""
        self._scaled = lru_cache(_PICTURES_KEPT)(_scaled)

    def loadResource(self, kind: int, address: QUrl | str) -> QImage | None:
        known = self.pictures.get(QUrl(address))
        return self._scaled(*known) if known else None


class Browser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._folder, self._page = Path(), _Page(self)
        self.setDocument(self._page)
        self.setAccessibleName("Help page")
        self._resized = QTimer(self)
        self._resized.setSingleShot(True)
        self._resized.setInterval(_RESIZE_PAUSE_MS)
        self._resized.timeout.connect(self._fit_pictures)
        self.setOpenLinks(False)
        self.document().setUndoRedoEnabled(False)

    def show_markdown(self, text: str, folder: Path, anchor: str = "") -> None:
        """Its pictures' paths start at `folder`."""
        self._folder, document = folder, self.document()
        document.setBaseUrl(QUrl.fromLocalFile(f"{folder}/"))
        document.setLayoutEnabled(False)  # Or Qt would read every picture for its size.
        self.setMarkdown(text)
        document.setDocumentMargin(_MARGIN)
        editing = QTextCursor(document)
        editing.beginEditBlock()  # So that it is laid out once.
        self._unescape_bars()
        self._dress()
        self._fit_pictures()
        editing.endEditBlock()
        document.setLayoutEnabled(True)
        headings = (block for block in self._blocks() if block.blockFormat().headingLevel())
        heading = next((block for block in headings if _slug(block.text()) == anchor), None)
        document.size()  # Finishes the layout, which Qt would put off.
        top = document.documentLayout().blockBoundingRect(heading).top() if heading else 0
        self.verticalScrollBar().setValue(int(top))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _unescape_bars(self) -> None:
        """A table's cell must escape a bar, even in code, where Qt would show the backslash."""
        found = QTextCursor(self.document())
        while not (found := self.document().find("\\|", found)).isNull():
            if found.currentTable():
                found.insertText("|")

    def _dress(self) -> None:
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorder(0)
                look.setCellPadding(5)
                look.setTopMargin(6)
                look.setBottomMargin(10)
                table.setFormat(look)
                for row, column in product(range(table.rows()), range(table.columns())):
                    cell = table.cellAt(row, column)
                    ruled = cell.format().toTableCellFormat()
                    ruled.setBottomBorder(1)
                    ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                    ruled.setBottomBorderBrush(theme.LINE.now)
                    cell.setFormat(ruled)
        for block in self._blocks():
            spacing = block.blockFormat()
            if spacing.headingLevel():
                spacing.setTopMargin(14)
                spacing.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(spacing)
            elif spacing.nonBreakableLines():  # A block of code, which would otherwise widen the whole page.
                spacing.setNonBreakableLines(False)
                spacing.setBackground(theme.PANEL.now)
                QTextCursor(block).setBlockFormat(spacing)

    def _fit_pictures(self) -> None:
        room = self.viewport().width() - 3 * _MARGIN
        for block in self._blocks():
            for found in re.finditer("\ufffc", block.text()):
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + found.start())
                cursor.setPosition(block.position() + found.end(), QTextCursor.MoveMode.KeepAnchor)
                picture = cursor.charFormat().toImageFormat()
                file = self._folder / picture.name()
                if picture.isValid() and not (size := QImageReader(str(file)).size()).isEmpty():
                    depth = listed.format().indent() if (listed := block.textList()) else block.blockFormat().indent()
                    width = max(1, min(size.width(), room - round(depth * self._page.indentWidth())))
                    address = self._page.baseUrl().resolved(QUrl(picture.name()))
                    self._page.pictures[address] = (file, round(width * self.devicePixelRatioF()))
                    picture.setWidth(width)
                    picture.setHeight(round(size.height() * width / size.width()))
                    cursor.setCharFormat(picture)


def _scaled(file: Path, pixels: int) -> QImage:
    """Left to itself, Qt would drop rows of pixels, and text in a screenshot could not be read."""
    return QImage(str(file)).scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)


def _slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
